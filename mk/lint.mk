# Formatting and static checks. $(BUILD)/lint/FILE.c.tidy checks one file.

# A folder of src/ includes only from itself and those before it. docs/architecture.md says what each holds.
ROOMS := base simd asset signature flora land raster trace scene thermal world sensor shadow shade render inspect label \
    $(addprefix io/,text os syntax image elevation frame weather model model/assimp model/gltf assets keys scene) \
    vary check api $(addprefix app/,paint shell run dataset export conform bench session console viewer cli)

C_FILES := $(call under,include src tests examples bench,*.c *.h *.cpp)
TIDY_INPUTS := $(filter %.h,$(C_FILES)) mk/lint.mk $(wildcard .clang-tidy */.clang-tidy)
# A sixth of the analyzer's usual budget for each function, or it would take half of CI's time.
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=40000
TIDY = clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(ANALYZER) -fno-caret-diagnostics

# Kernels are one source for all back ends, so they are checked over scalar.h. The file that uses every vector
# operation is also checked over the other back ends' headers.
TIDIED := $(patsubst %,$(BUILD)/lint/%.tidy,$(filter %.c %.cpp,$(C_FILES)) $(BACK_ENDS_$(ARCH)))

$(BUILD)/lint/%.c.tidy: %.c $(TIDY_INPUTS)
	$(call step,tidy) $(TIDY) && touch $@

# With all of their code switched on.
$(BUILD)/lint/%.tidy: LANGUAGE += -DASSERTIONS=1
$(INSPECTED:%=$(BUILD)/lint/%_kernel.c.tidy): LANGUAGE += -DINSPECT=1
$(BUILD)/lint/%.cpp.tidy: LANGUAGE := $(CXX_LANGUAGE)
$(BUILD)/lint/%.cpp.tidy: %.cpp $(TIDY_INPUTS)
	$(call step,tidy) $(TIDY) && touch $@

$(BACK_ENDS_$(ARCH):%=$(BUILD)/lint/%.tidy): $(BUILD)/lint/%.tidy: tests/simd/operations_kernel.c $(TIDY_INPUTS)
	$(call step,tidy) $(TIDY) $(FLAGS_$*) && touch $@

lint-text:
	@clang-format --dry-run --Werror $(C_FILES)
	@mk/check_layers.sh $(ROOMS)
	@shellcheck .ci/run $(call under,mk packaging tests examples,*sh *.sbatch)
	@NODE_PATH=/usr/share/nodejs eslint --format unix $(call under,examples tests,*.js)
	@tsc --noEmit --allowJs --checkJs --strict --target es2020 --module es2020 --skipDefaultLibCheck \
	    $(call under,examples,*.js *.d.ts)
ifneq ($(PYTHON_FILES),)
	@flake8 --max-line-length=120 $(PYTHON_FILES)
	@mypy --cache-dir=$(BUILD)/lint/mypy $(filter-out tests/%,$(PYTHON_FILES))
endif

lint: lint-text $(TIDIED)

.PHONY: lint lint-text
