# `make` builds the program and both libraries into $(BUILD).
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

all: $(BUILD)/bolo $(BUILD)/libbolo.a $(BUILD)/libbolo.so

include mk/compile.mk
include mk/library.mk
include mk/test.mk

clean:
	rm -rf $(BUILD)

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
