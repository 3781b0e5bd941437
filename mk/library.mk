# The libraries and the program.
SOURCES := $(filter-out $(if $(NO_WINDOW),src/app/viewer/window%),$(call under,src,*.c *.cpp))
PROGRAM_SOURCES := $(filter src/app/%,$(SOURCES))
LIBRARY_OBJECTS := $(call objects,$(filter-out $(PROGRAM_SOURCES),$(SOURCES)))
PROGRAM_OBJECTS := $(call objects,$(filter-out %/main.c,$(PROGRAM_SOURCES)))

VERSION := $(shell sed -n 's/.*define BOLO_VERSION "\(.*\)"/\1/p' include/bolo/bolo.h)
SONAME := libbolo.so.$(firstword $(subst ., ,$(VERSION)))

# So that the object of a deleted source leaves the libraries.
$(eval $(call remember,$(BUILD)/objects.txt,SOURCES))

# So that the program and the libraries find the data as installed ones do: see src/io/os/shipped.c.
$(BUILD)/internal.a $(BUILD)/bolo.o: | $(BUILD)/share/bolo/data
$(BUILD)/share/bolo/data:
	$(call step,symlink) ln -sfnr data $@

# Every internal symbol, for the program and the tests.
$(BUILD)/internal.a: $(LIBRARY_OBJECTS) $(BUILD)/objects.txt
	$(call step,archive) rm -f $@ && $(AR) qcs $@ $(LIBRARY_OBJECTS)

# All of the program but its main function, for it and the tests.
$(BUILD)/program.a: $(PROGRAM_OBJECTS) $(BUILD)/objects.txt
	$(call step,archive) rm -f $@ && $(AR) qcs $@ $(PROGRAM_OBJECTS)

# One object whose internal symbols are local, so that they cannot clash with a user's. C++ leaves its templates
# visible, and in groups that a later link would swap for the user's, so those are dissolved first.
$(BUILD)/bolo.o: $(LIBRARY_OBJECTS) $(BUILD)/objects.txt
	$(call step,link) $(CC) -r -nostdlib -Wl,--force-group-allocation $(LIBRARY_OBJECTS) -o $@ && \
	    $(OBJCOPY) --localize-hidden --wildcard --localize-symbol='_Z*' $@

$(BUILD)/libbolo.a: $(BUILD)/bolo.o
	$(call step,archive) rm -f $@ && $(AR) qcs $@ $<

$(BUILD)/$(SONAME): $(BUILD)/bolo.o mk/exports.map
	$(call step,link) $(LINK) -shared -Wl,-soname,$(SONAME),--version-script=mk/exports.map $< $(LIBRARY_LIBS) -o $@

$(BUILD)/libbolo.so: $(BUILD)/$(SONAME)
	$(call step,symlink) ln -sf $(SONAME) $@

# For whatever links src/app/bench/bench_machine.c.
COUNT_ALLOCATIONS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc

$(BUILD)/bolo: private LINK += $(COUNT_ALLOCATIONS)
$(BUILD)/bolo: $(call objects,src/app/cli/main.c) $(BUILD)/program.a $(BUILD)/internal.a
	$(call step,link) $(LINK) $^ $(LIBS) -o $@
