# Bolo beside its peers, in bench/peers. Nothing else needs Embree. See bench/README.md.
BENCH := $(BUILD)/bench
BENCH_MODELS := $(abspath $(wildcard $(or $(BOLO_TEST_DATA),../shared/data)/models))
MODEL_SCENES := $(if $(BENCH_MODELS),$(patsubst %,$(BENCH)/scenes/%.ini,sponza koala traffic))
SCENES ?= closeup instances dense street valley valley_sun $(MODEL_SCENES)

# A newer Mesa brings its own C++ library. All other libraries stay the system's, as they are for Bolo's users.
MESA_LIB = $(abspath $(MESA))/lib
MESA_VENDOR = {"file_format_version": "1.0.0", "ICD": {"library_path": "$(MESA_LIB)/libEGL_mesa.so.0"}}
WITH_MESA = $(if $(MESA),__EGL_VENDOR_LIBRARY_FILENAMES=$(BENCH)/mesa.json LD_PRELOAD=$(MESA_LIB)/libstdc++.so.6)

PEERS_SOURCES := $(wildcard bench/peers/*.c src/app/bench/bench_scenes.c src/app/bench/bench_statistics.c src/app/shell/*.c)

$(BUILD)/bolo-peers: $(call objects,$(PEERS_SOURCES)) $(GL_OBJECTS) $(BUILD)/internal.a
	$(call step,link) $(LINK) $^ $(LIBS) $(GL_LIBS) -lembree3 -o $@

bench: $(BUILD)/bolo-peers
	@mkdir -p $(BENCH) && cp -R bench/peers/scenes $(BENCH)
	@$(if $(BENCH_MODELS),ln -sfn $(BENCH_MODELS) $(BENCH)/scenes/models)
	@$(if $(MESA),echo '$(MESA_VENDOR)' >$(BENCH)/mesa.json)
	@$(WITH_MESA) $< $(SCENES) --json $(BENCH)/peers.json --markdown $(BENCH)/peers.md --chart $(BENCH)/peers.svg \
	              $(BENCH_FLAGS)

bench-kernels: $(BUILD)/tests/determinism/kernels_test
	@BOLO_TIME_KERNELS=1 $<

# BASE names another build of the program, such as a release's.
bench-loading: $(BUILD)/bolo
	@python3 -m tools.bench_loading $< $(BASE)

# Trains on three datasets of RECIPE, and tests on the folders in REAL. Debian's modules are for its own Python.
RECIPE ?= data/aerial.ini
REAL ?= $(wildcard $(or $(BOLO_TEST_DATA),../shared/data)/thermal/hit_uav)

bench-transfer: $(BUILD)/bolo
	$(if $(REAL),,$(error give REAL, a folder of real frames with a coco.json))
	@for seed in 1 2 3; do \
	    rm -rf $(BENCH)/transfer && $< dataset $(RECIPE) --count 200 --seed $$seed --out $(BENCH)/transfer && \
	    /usr/bin/python3 -B -m bench.transfer $(BENCH)/transfer --test $(REAL) || exit; \
	done

# The manual's chart, from the latest `make bench`.
bench-chart: $(filter bench,$(MAKECMDGOALS))
	cp $(BENCH)/peers.svg docs/images/bench.svg

.PHONY: bench bench-kernels bench-loading bench-transfer bench-chart
