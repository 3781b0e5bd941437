# Has readers that are not ours take exports: a browser, and Khronos's validator of glTF.

# SwiftShader has 4 subpixel bits, and examples/webgl/README.md says why it fails this. RULES='shadows sky' runs those.
SWIFTSHADER_FAILS := sample_depths
RULES ?= $(filter-out $(SWIFTSHADER_FAILS),$(basename $(notdir $(wildcard data/conformance/*.ini))))

test-webgl: $(BUILD)/bolo
	@$< conform --run 'examples/webgl/draw.py {export} {out}' --format f32 --flip-y --subpixel-bits 4 $(RULES)

GLTF_MODULES := $(BUILD)/gltf-validator/node_modules
GLTF_SCENES ?= $(wildcard data/conformance/*.ini tests/app/export/files/*.ini) tests/shade/files/tinted.ini \
               data/examples/thermal_map.ini data/demo.ini data/town.ini

$(GLTF_MODULES)/gltf-validator/package.json:
	@npm install --silent --no-save --ignore-scripts --prefix $(dir $(GLTF_MODULES)) gltf-validator@2.0.0-dev.3.10

test-gltf: $(BUILD)/bolo $(GLTF_MODULES)/gltf-validator/package.json
	@NODE_PATH=$(GLTF_MODULES) node tests/app/export/validate_glb.js $< $(BUILD)/validated.glb $(GLTF_SCENES)

.PHONY: test-webgl test-gltf
