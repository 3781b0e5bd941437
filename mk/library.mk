# The libraries and the program.
LIBRARY_OBJECTS := $(call objects,$(filter-out src/cli/%,$(wildcard src/*/*.c)))
PROGRAM_OBJECTS := $(call objects,$(wildcard src/cli/*.c))

# Every internal symbol, for the program and the tests.
$(BUILD)/internal.a: $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

# One object whose internal symbols are local, so that they cannot clash with a user's.
$(BUILD)/libbolo.a: $(LIBRARY_OBJECTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/bolo.o
	$(OBJCOPY) --localize-hidden $(BUILD)/bolo.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/bolo.o

$(BUILD)/libbolo.so: $(LIBRARY_OBJECTS)
	$(LINK) -shared $^ $(LIBS) -o $@

$(BUILD)/bolo: $(PROGRAM_OBJECTS) $(BUILD)/internal.a
	$(LINK) $^ $(LIBS) -o $@
