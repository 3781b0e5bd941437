# The demo's pictures and its generated files. See docs/examples.md.
PYTHON ?= python3

RENDER_DEMO = $(BUILD)/bolo render data/demo.ini
LARGE := --set camera.width=1280 --set camera.height=1024
SCIENTIFIC := --set sensor.scientific_mode=true --set sensor.scale_bar=true

demo: $(BUILD)/bolo
	$(RENDER_DEMO) $(LARGE) -o $(BUILD)/demo.png
	$(RENDER_DEMO) $(LARGE) $(SCIENTIFIC) -o $(BUILD)/demo-scientific.png
	@echo "The pictures are $(BUILD)/demo.png and $(BUILD)/demo-scientific.png"

# These two rewrite files that are committed.
readme-picture: $(BUILD)/bolo
	$(RENDER_DEMO) --set camera.width=1024 --set camera.height=624 $(SCIENTIFIC) -o docs/images/demo.png

assets: $(BUILD)/bolo
	$(PYTHON) -B -m tools.assets $(BUILD)/bolo data

.PHONY: demo readme-picture assets
