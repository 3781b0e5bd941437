// An export as one binary glTF file, which docs/export.md describes.
#pragma once

#include "base/bytes.h"

#include <jansson.h>

// `manifest` is an export.json, and `files` are the contents of those that it lists, in that order. Appends a whole
// file to *file, which the caller frees even after a failure.
bool encode_glb(json_t *manifest, const Bytes *files, Bytes *file, Report *report);
