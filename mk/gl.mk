# The OpenGL port in bench/gl, and its checks. Nothing else needs OpenGL.
GL_OBJECTS := $(call objects,$(filter-out %/main.c %_test.c,$(wildcard bench/gl/*.c)))
GL_LIBS := $(call pkg_config,--libs egl opengl)

# The assembler includes these, which the compiler's dependency files miss.
$(OBJECTS)/bench/gl/programs.o: $(wildcard bench/gl/shaders/*)

$(BUILD)/bolo-gl: $(call objects,bench/gl/main.c src/cli/options.c) $(GL_OBJECTS) $(BUILD)/internal.a
	$(call step,link) $(LINK) $^ $(LIBS) $(GL_LIBS) -o $@

gl: $(BUILD)/bolo-gl

-include $(wildcard $(OBJECTS)/bench/gl/*.d)

.PHONY: gl
