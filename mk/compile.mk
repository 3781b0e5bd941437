# How sources become objects. A *_kernel.c file becomes one object for each back end, or two: see INSPECT in simd.h.
OBJECTS ?= $(BUILD)

# $(call under,FOLDERS,PATTERNS): the files that match, at any depth.
under = $(sort $(foreach folder,$1,$(foreach depth,/ /*/ /*/*/ /*/*/*/,$(wildcard $(addprefix $(folder)$(depth),$2)))))
modules = $(shell awk '$$1 == "$1" && $$3 == "module" { print $$4 }' mk/packages.txt)
pkg_config = $(shell $(PKG_CONFIG) $1 2>/dev/null)

# The libraries build without the program's modules, and pkg-config says nothing of any if one is missing.
MODULES := $(call modules,build) $(if $(call pkg_config,--libs $(call modules,program)),$(call modules,program))

# Without SDL2 the program has no `view`.
NO_WINDOW ?= $(if $(call pkg_config,--modversion sdl2),,1)
MODULES += $(if $(NO_WINDOW),,sdl2)

# 1 or 0: see src/base/invariants.h. Unless it is given, `make test` makes a build of its own with 1.
ASSERTIONS ?= $(if $(findstring -fsanitize,$(CFLAGS)),1)
FEATURES := $(if $(NO_WINDOW),-DBOLO_NO_WINDOW) $(if $(NO_AVX512),-DBOLO_NO_AVX512) \
            $(if $(filter 1,$(ASSERTIONS)),-DASSERTIONS=1)

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)
# These come after CFLAGS, since the same bits everywhere depend on them. Where gcc 12 packs scalar code into vectors,
# it can drop the rounding of a double to a float and back.
EXACT := -fno-fast-math -ffp-contract=off -fno-tree-slp-vectorize -fno-math-errno
INCLUDES := -Iinclude -Isrc -Itests $(patsubst -I%,-isystem %,$(call pkg_config,--cflags $(MODULES)))
LANGUAGE := -std=c17 -D_GNU_SOURCE -fopenmp $(FEATURES)
ANY_LANGUAGE = $(CPPFLAGS) $(CFLAGS) $(EXACT) -fPIC -fvisibility=hidden -MMD -MP
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(ANY_LANGUAGE)
# For the shim around Draco. The C compiler's driver takes it too, so that one CC chooses the toolchain. Without type
# information, the sanitizers need none of their C++ runtime.
CXX_LANGUAGE := -std=c++17 -fno-rtti
COMPILE_CXX = $(CC) $(CXX_LANGUAGE) $(INCLUDES) $(filter-out %-prototypes,$(WARNINGS)) $(ANY_LANGUAGE)
LINK = $(CC) -fopenmp $(CFLAGS) -Wl,--as-needed $(LDFLAGS)
libs = $(call pkg_config,--libs $1) -lgeotiff -ltinyexr -lmeshoptimizer -lstdc++ -lm
LIBS := $(call libs,$(MODULES))
LIBRARY_LIBS := $(call libs,$(call modules,build))

ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
BACK_ENDS_x86_64 := avx2 $(if $(NO_AVX512),,avx512)
BACK_ENDS_aarch64 := neon
BACK_ENDS := scalar $(BACK_ENDS_$(ARCH))
FLAGS_avx2 := -DSIMD_AVX2 -mavx2 -mfma -mbmi -mbmi2
FLAGS_avx512 := -DSIMD_AVX512 -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl -mfma -mbmi -mbmi2
FLAGS_neon := -DSIMD_NEON
# avx512.h over SIMDe, for emulate.mk. Optimising less keeps that build quick.
FLAGS_simde := $(patsubst -DSIMD_AVX2,-DSIMD_AVX512,$(FLAGS_avx2)) -Itests/simde -Wno-psabi -O1 -g0

# Rays take no notes, so one compilation of them serves both.
INSPECTED := $(addprefix src/,raster/% shadow/% shade/% inspect/%)
kernel_objects = $(patsubst %.c,$(OBJECTS)/%.$2.o,$(filter-out src/inspect/%,$1)) \
                 $(patsubst %.c,$(OBJECTS)/%.inspect.$2.o,$(filter-out %/sightline_kernel.c,$(filter $(INSPECTED),$1)))

# The objects of some sources. Only emulate.mk sets EMULATED_SOURCES.
objects = $(patsubst %.c,$(OBJECTS)/%.o,$(filter-out %.cpp %_kernel.c $(EMULATED_SOURCES),$1)) \
          $(patsubst %.cpp,$(OBJECTS)/%.o,$(filter %.cpp,$1)) \
          $(patsubst %.c,$(OBJECTS)/%.simde.o,$(filter $(EMULATED_SOURCES),$1)) \
          $(foreach isa,$(BACK_ENDS),$(call kernel_objects,$(filter %_kernel.c,$1),$(isa)))

# $(call remember,FILE,VARIABLE): FILE is rewritten when the variable's value changes, and so is what depends on it.
define remember
ifneq ($$(strip $$(file <$1)),$$(strip $$($2)))
$1: FORCE
endif
$1:
	@mkdir -p $$(@D) && printf '%s\n' '$$(subst ','\'',$$($2))' >$$@
endef

ALL_FLAGS = $(COMPILE) $(COMPILE_CXX) $(foreach isa,avx2 avx512 neon simde,$(FLAGS_$(isa))) $(LINK) $(LIBS)
$(eval $(call remember,$(OBJECTS)/flags.txt,ALL_FLAGS))

# Prints a short line in place of the command, unless V=1.
step = @mkdir -p $(@D)$(if $(V),; set -x,$(if $(findstring s,$(filter-out -%,$(firstword $(MAKEFLAGS)))),,; echo '$1 $@'));

$(OBJECTS)/%.o: %.c $(OBJECTS)/flags.txt
	$(call step,compile) $(COMPILE) -c $< -o $@

$(OBJECTS)/%.o: %.cpp $(OBJECTS)/flags.txt
	$(call step,compile) $(COMPILE_CXX) -c $< -o $@

define kernel_rule
$(OBJECTS)/%.$1.o: %.c $(OBJECTS)/flags.txt
	$$(call step,compile) $$(COMPILE) $$(FLAGS_$1) -c $$< -o $$@
$(OBJECTS)/%.inspect.$1.o: %.c $(OBJECTS)/flags.txt
	$$(call step,compile) $$(COMPILE) $$(FLAGS_$1) -DINSPECT=1 -c $$< -o $$@
endef
$(foreach isa,$(BACK_ENDS),$(eval $(call kernel_rule,$(isa))))

# The assembler includes these, which the compiler's dependency files miss.
$(OBJECTS)/src/io/keys/defaults.o: $(wildcard defaults/*)
$(OBJECTS)/src/app/conform/conformance_set.o: $(wildcard data/conformance/*.ini data/conformance/assets/*)
$(OBJECTS)/src/app/bench/bench_scenes.o: $(wildcard data/demo.ini data/models/* data/valley/*)

-include $(call under,$(OBJECTS)/src $(OBJECTS)/tests $(OBJECTS)/bench,*.d)
