# libFuzzer on Bolo's own parsers, with a build of its own in $(BUILD)/fuzz. See tests/README.md.
FUZZ_TARGETS ?= cfg mtl dds values scene weather paths calibration npy exr obj ply stl gltf others
FUZZ_SECONDS ?= 300

# Clang's check of pointers also refuses NULL + 0, which is where an empty ARRAY ends.
FUZZ_CFLAGS := -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize=pointer-overflow \
               -fno-sanitize-recover=all -fsanitize-coverage-allowlist=tests/fuzz/guided.txt \
               -Wno-pass-failed -Qunused-arguments
# The targets render with the scalar back end, so AVX2 need only link.
FUZZ_SETTINGS := CC=clang CFLAGS='$(FUZZ_CFLAGS)' FLAGS_avx2='$(FLAGS_avx2) -O0 -fno-sanitize=all' \
                 NO_AVX512=1 NO_WINDOW=1

# The calls that tests/fuzz/sandbox.c stands in for.
FUZZ_WRAPPED := open access stat opendir memory_alloc

$(BUILD)/bolo-fuzz: $(call objects,$(wildcard tests/fuzz/*.c)) $(BUILD)/internal.a
	$(call step,link) $(LINK) -fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%) $^ $(LIBS) -o $@

fuzz-program:
	@$(MAKE) $(BUILD)/fuzz/bolo-fuzz BUILD=$(BUILD)/fuzz $(FUZZ_SETTINGS)

FUZZ_RUNS := $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_RUNS): fuzz-%: fuzz-program
	@tests/fuzz/run.sh $(BUILD)/fuzz/bolo-fuzz $* $(FUZZ_SECONDS) $(BUILD)/fuzz/$*

fuzz: $(FUZZ_RUNS)

.PHONY: fuzz fuzz-program $(FUZZ_RUNS)
