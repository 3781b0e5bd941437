# The demo's pictures and its generated files. See CONTRIBUTING.md.
PYTHON ?= python3

RENDER_DEMO = $(BUILD)/bolo render data/demo.ini
LARGE := --set camera.width=1280 --set camera.height=1024
SCIENTIFIC := --set sensor.scientific_mode=true --set sensor.scale_bar=true
CAMERA := --set environment.model=physical --set sensor.preset=boson640 --set camera.fov=56 \
          --set terrain.bushes_per_hectare=12 --set environment.cloud_cover=0.2
NIGHT := --set environment.time=2024-08-10T23:00+02:00

demo: $(BUILD)/bolo
	$(RENDER_DEMO) $(LARGE) -o $(BUILD)/demo.png
	$(RENDER_DEMO) $(LARGE) $(SCIENTIFIC) -o $(BUILD)/demo-scientific.png
	$(RENDER_DEMO) $(CAMERA) -o $(BUILD)/demo-day.png
	$(RENDER_DEMO) $(CAMERA) $(NIGHT) -o $(BUILD)/demo-night.png
	@echo "$(BUILD)/demo-day.png and $(BUILD)/demo-night.png show the physical model through a camera,"
	@echo "and $(BUILD)/demo.png and $(BUILD)/demo-scientific.png the classic one"

# These two rewrite files that are committed.
readme-picture: $(BUILD)/bolo
	$(RENDER_DEMO) --set camera.width=1024 --set camera.height=624 $(SCIENTIFIC) -o docs/images/demo.png
	$(RENDER_DEMO) $(CAMERA) -o docs/images/day.png
	$(RENDER_DEMO) $(CAMERA) $(NIGHT) -o docs/images/night.png
	$(BUILD)/bolo render data/street.ini --draw 40 --seed 1 -o docs/images/street.png
	$(BUILD)/bolo render data/aerial.ini --draw 4 --seed 1 -o docs/images/aerial.png
	BOLO_PROGRAM=$(abspath $<) $(PYTHON) -B tests/docs/pictures.py

assets: $(BUILD)/bolo
	$(PYTHON) -B -m tools.assets $(BUILD)/bolo data

.PHONY: demo readme-picture assets
