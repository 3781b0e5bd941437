# make                the program and both libraries, in $(BUILD)
# make install        installs them under $(DESTDIR)$(PREFIX); `make uninstall` removes them
# make deb            a Debian package, in $(BUILD)
# make demo           renders a valley to $(BUILD)/demo*.png, under both models
# make test           runs the test suites and the examples
# make test-arm       the same on NEON, under qemu
# make test-avx512    the same on emulated AVX-512
# make test-python    the Python package, and its installation by pip
# make test-docs      runs the commands and examples that the manual shows
# make test-install   the package, an installation from a clone, and test-released
# make test-released  checks that nothing released is gone; `make released` lists what is new
# make test-cluster   a sharded dataset on a private Slurm, as root
# make test-coco      checks a dataset's labels with pycocotools
# make test-ros       writes ROS 2 bags, and reads them back with rosbags
# make test-gazebo    converts worlds, and serves images beside a running Gazebo
# make test-faults    fails each allocation of the library in turn
# make test-soak      checks that memory stays flat over 100,000 frames
# make fuzz           runs libFuzzer on the parsers
# make gl             the OpenGL port, as $(BUILD)/bolo-gl
# make test-gl        checks it against Bolo, and that planted faults are caught
# make sweep-gl       checks that it passes at 480 seeded sizes, cameras and suns
# make test-mutants   checks that the conformance set catches each mutant of its shaders
# make test-webgl     runs the WebGL2 example through `conform`, in headless Chromium
# make test-gltf      has Khronos's validator, from npm, check exported glTF files
# make bench          times Bolo beside llvmpipe and Embree
# make bench-kernels  checks and times each kernel on each back end
# make bench-loading  times the loading of OBJ files, beside the program BASE
# make assets         writes the demo's models and maps again; `make readme-picture` the manual's pictures
# make hashes         rewrites the hashes of the determinism scenes
# make lint           formatting and static checks
# All but the first two install missing Debian packages. See docs/building.md and tests/README.md.
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
NM ?= nm
MAKEFLAGS += --no-builtin-rules --no-print-directory

all: $(BUILD)/bolo $(BUILD)/libbolo.a $(BUILD)/libbolo.so

include mk/packages.mk
include mk/compile.mk
include mk/library.mk
include mk/test.mk
include mk/faults.mk
include mk/fuzz.mk
include mk/python.mk
include mk/docs.mk
include mk/emulate.mk
include mk/lint.mk
include mk/demo.mk
include mk/gl.mk
include mk/export.mk
include mk/bench.mk
include mk/coco.mk
include mk/gazebo.mk
include mk/install.mk
include mk/released.mk

clean:
	rm -rf $(BUILD)

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
