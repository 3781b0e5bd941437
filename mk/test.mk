# Each tests/FOLDER/NAME_test.c is a program, with tests/FOLDER/NAME_kernel.c if there is one.
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/*_test.c))

$(BUILD)/support.a: $(call objects,$(wildcard tests/support/*.c))
	rm -f $@
	$(AR) qcs $@ $^

.SECONDEXPANSION:
$(TEST_PROGRAMS): $(BUILD)/%_test: $(BUILD)/%_test.o $$(call objects,$$(wildcard $$*_kernel.c)) \
                                   $(BUILD)/support.a $(BUILD)/internal.a
	$(LINK) $^ $(LIBS) $(shell $(PKG_CONFIG) --libs check) -o $@

test: all $(TEST_PROGRAMS)
	set -e; for program in $(TEST_PROGRAMS); do $$program; done

.PHONY: test
