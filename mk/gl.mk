# The OpenGL port in bench/gl, and its checks. Nothing else needs OpenGL.
GL_OBJECTS := $(call objects,$(filter-out %/main.c,$(wildcard bench/gl/*.c)))
GL_LIBS := $(call pkg_config,--libs egl opengl)

# The assembler includes these, which the compiler's dependency files miss.
$(OBJECTS)/bench/gl/programs.o: $(wildcard bench/gl/shaders/*)

$(BUILD)/bolo-gl: $(call objects,bench/gl/main.c src/app/shell/options.c) $(GL_OBJECTS) $(BUILD)/internal.a
	$(call step,link) $(LINK) $^ $(LIBS) $(GL_LIBS) -o $@

gl: $(BUILD)/bolo-gl

GL_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard bench/gl/tests/*_test.c))

$(GL_TESTS): $(BUILD)/%: $(OBJECTS)/%.o $(call objects,bench/gl/tests/judge.c) $(GL_OBJECTS) \
                         $(BUILD)/support.a $(BUILD)/internal.a
	$(call step,link) $(LINK) $^ $(LIBS) $(GL_LIBS) $(CHECK_LIBS) -o $@

# Finding the ranges of a hundred scenes takes longer than a suite usually may.
$(GL_TESTS:=.log): TEST_TIMEOUT = 400
$(GL_TESTS:=.log): %.log: % FORCE
	@$(RUN_TEST) $<

test-gl: gl $(GL_TESTS:=.log)
	@$(call sum_logs,$(GL_TESTS:=.log))

# The same suite as in test-gl, with many more views of each scene.
SWEEP_VIEWS ?= 80
sweep-gl: $(BUILD)/bench/gl/tests/sweep_test
	BOLO_SWEEP_VIEWS=$(SWEEP_VIEWS) $<

$(BUILD)/try_mutants: $(call objects,bench/gl/tests/try_mutants.c src/app/conform/conformance_set.c \
                                     src/app/shell/options.c) $(GL_OBJECTS) $(BUILD)/internal.a
	$(call step,link) $(LINK) $^ $(LIBS) $(GL_LIBS) -o $@

# The frames are too small for llvmpipe's threads. ONLY=TEXT tries the mutants with that in their names.
test-mutants: $(BUILD)/try_mutants
	LP_NUM_THREADS=0 $(PYTHON) -B -m tools.mutants $< --only '$(ONLY)'

.PHONY: gl test-gl sweep-gl test-mutants
