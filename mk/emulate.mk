# The test suites on back ends that this CPU may not have.
EMULATED_TIMEOUT := TEST_TIMEOUT=600

ARM := aarch64-linux-gnu
ARM_PACKAGES := libgomp1 $(shell awk '$$1 ~ /^(build|program|test)$$/ && $$3 ~ /module|header/ { print $$2 }' \
                                 mk/packages.txt)
# Named after what it holds, so that a change of packages or of Debian release gets a new one.
ARM_SYSROOT ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/bolo/arm64-$(firstword \
               $(shell echo $(ARM_PACKAGES) $$(cat /etc/debian_version) | cksum))
ARM_MODULES = $(ARM_SYSROOT)/usr/lib/$(ARM)/pkgconfig:$(ARM_SYSROOT)/usr/share/pkgconfig

test-arm:
	@mk/arm_sysroot.sh $(ARM_SYSROOT) $(ARM_PACKAGES)
	@echo "Testing NEON, emulated by qemu."
	@$(MAKE) test NO_INSTALL=1 NO_WINDOW=1 BUILD=$(BUILD)/arm ASSERTIONS=$(or $(ASSERTIONS),1) $(EMULATED_TIMEOUT) \
	    CC='$(ARM)-gcc --sysroot=$(ARM_SYSROOT)' AR=$(ARM)-ar NM=$(ARM)-nm OBJCOPY=$(ARM)-objcopy \
	    PKG_CONFIG='env PKG_CONFIG_SYSROOT_DIR=$(ARM_SYSROOT) PKG_CONFIG_LIBDIR=$(ARM_MODULES) $(PKG_CONFIG)' \
	    EMULATOR='qemu-aarch64 -cpu cortex-a72 -L $(ARM_SYSROOT)'

# Only the AVX-512 kernels and the CPU detection are compiled anew. The other objects are the ordinary build's, and
# are made first so that no two makes write the same one.
SHARED_TESTS := $(patsubst $(BUILD)/%,%.c,$(or $(CHOSEN_PROGRAMS),$(TEST_PROGRAMS)))
SHARED_SOURCES := $(SOURCES) $(wildcard tests/support/*.c $(SHARED_TESTS) $(SHARED_TESTS:_test.c=_kernel.c)) \
                  tests/determinism/kernel_times.c
SHARED_OBJECTS := $(filter-out %.avx512.o,$(call objects,$(SHARED_SOURCES)))

$(OBJECTS)/src/simd/isa.simde.o: FLAGS_simde := -include tests/simde/cpu.h

test-avx512: $(SHARED_OBJECTS)
	@if [ $(ARCH) = x86_64 ] && grep -qw avx2 /proc/cpuinfo; then \
	    echo "Testing AVX-512, emulated by SIMDe: no AVX-512 instruction runs."; \
	    $(MAKE) test BUILD=$(BUILD)/simde OBJECTS=$(BUILD) BACK_ENDS='scalar avx2 simde' \
	        EMULATED_SOURCES=src/simd/isa.c ASSERTIONS=$(or $(ASSERTIONS),0) $(EMULATED_TIMEOUT); \
	else echo "skipped: emulating AVX-512 needs a CPU with AVX2"; fi

.PHONY: test-arm test-avx512
