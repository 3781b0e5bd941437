# Looks for the packages that the goals need. This happens while make reads, so that all flags are computed after an
# install. `make -n` and NO_INSTALL=1 only name what is missing.
PYTHON_FILES := setup.py $(shell find $(wildcard src tests examples bench tools) -name '*.py')

NEEDS_demo := build $(if $(NO_WINDOW),,view)
NEEDS_readme-picture := build assets
NEEDS_assets := build assets
NEEDS_test := build test $(if $(NO_WINDOW),,view x11)
NEEDS_gl := build gl
NEEDS_test-gl := build test gl
NEEDS_test-webgl := build webgl
NEEDS_test-gltf := build npm
NEEDS_sweep-gl := build test gl
NEEDS_test-mutants := build gl assets
NEEDS_bench := build gl embree
NEEDS_bench-kernels := build test
NEEDS_bench-transfer := build transfer
NEEDS_test-cluster := build cluster
NEEDS_test-python := build pytest
NEEDS_test-docs := build pytest
NEEDS_deb := build deb $(if $(NO_WINDOW),,view)
NEEDS_test-install := $(NEEDS_deb) pytest install
NEEDS_test-released := build pytest
NEEDS_released := build pytest
NEEDS_hashes := build test
NEEDS_test-faults := build test
NEEDS_test-soak := build test
NEEDS_fuzz := build clang fuzz
NEEDS_test-arm := arm
NEEDS_test-avx512 := build test simde
NEEDS_lint := build view test gl embree lint clang $(if $(PYTHON_FILES),python)
NEEDS := $(sort $(foreach goal,$(MAKECMDGOALS),$(NEEDS_$(goal))))

ALWAYS_NEEDED := build $(if $(filter-out %/libbolo.a %/libbolo.so,$(or $(MAKECMDGOALS),all)),program)

DRY_RUN := $(findstring n,$(filter-out -%,$(firstword $(MAKEFLAGS))))
PACKAGE_ACTION := $(if $(NEEDS),$(if $(DRY_RUN)$(NO_INSTALL),check,install),check)

ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
ifneq ($(shell CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' CPPFLAGS='$(CPPFLAGS)' \
               mk/packages.sh $(PACKAGE_ACTION) $(ALWAYS_NEEDED) $(NEEDS) >&2 && echo found),found)
$(error packages are missing)
endif
endif
