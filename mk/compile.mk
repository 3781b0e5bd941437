# How sources become objects. A *_kernel.c file becomes one object for each back end.
PACKAGES := assimp inih libpng libjpeg libtiff-4 stb

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla $(if $(WERROR),-Werror)
# These come after CFLAGS, since the same bits everywhere depend on them.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno
INCLUDES := -Iinclude -Isrc -Itests -I$(BUILD) $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
LANGUAGE := -std=c17 -D_GNU_SOURCE -fopenmp
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) -fPIC -fvisibility=hidden -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lmeshoptimizer -lm

ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
BACK_ENDS_x86_64 := avx2 avx512
BACK_ENDS_aarch64 := neon
BACK_ENDS := scalar $(BACK_ENDS_$(ARCH))
FLAGS_avx2 := -DSIMD_AVX2 -mavx2 -mfma -mbmi -mbmi2
FLAGS_avx512 := -DSIMD_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mbmi -mbmi2
FLAGS_neon := -DSIMD_NEON

objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_kernel.c,$1)) \
          $(foreach isa,$(BACK_ENDS),$(patsubst %.c,$(BUILD)/%.$(isa).o,$(filter %_kernel.c,$1)))

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define kernel_rule
$(BUILD)/%.$1.o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $$(FLAGS_$1) -c $$< -o $$@
endef
$(foreach isa,$(BACK_ENDS),$(eval $(call kernel_rule,$(isa))))

-include $(shell find $(BUILD)/src $(BUILD)/tests -name '*.d' 2>/dev/null)
