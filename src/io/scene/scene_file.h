// Scenes from files.
#pragma once

#include "io/scene/document.h"
#include "scene/scene.h"

// No objects, and every key at its default.
Scene *scene_create_default(const Assets *assets, Report *report);

// Reads a scene file, or frames a TIFF or a model file, which becomes an object named as the file without its
// extension. Each override is "SECTION.KEY=VALUE". The scene comes back prepared, with settings that
// check_cameras accepts.
Scene *scene_read(const char *path, const char *const *overrides, size_t override_count, int threads, Assets *assets,
                  Report *report);

// The same from a document that has only its `path`, and perhaps `is_whole` and `furnish`.
Scene *scene_read_document(Document document, const char *const *overrides, size_t override_count, int threads,
                           Assets *assets, Report *report);

// Its two halves, for a caller that keeps what the file said. Free the document even after a failure.
bool scene_describe(Document *document, const char *const *overrides, size_t override_count, Report *report);
Scene *scene_build(const Document *document, int threads, Assets *assets, Report *report);
