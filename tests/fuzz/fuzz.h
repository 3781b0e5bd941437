// The fuzz targets, which are one libFuzzer program. See tests/README.md.
#pragma once

#include "api/renderer.h"

// Ends the run, so that libFuzzer keeps the input.
#define EXPECT(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *what);

typedef struct Input {
    const uint8_t *data;
    size_t size;
} Input;

// ---- The targets ----------------------------------------------------------------------------------------------------

void fuzz_cfg(Input input);
void fuzz_mtl(Input input);
void fuzz_values(Input input);
void fuzz_scene(Input input);
void fuzz_weather(Input input);
void fuzz_calibration(Input input);
void fuzz_paths(Input input);
void fuzz_dds(Input input);
void fuzz_npy(Input input);
void fuzz_exr(Input input);
void fuzz_obj(Input input);
void fuzz_ply(Input input);
void fuzz_stl(Input input);
void fuzz_gltf(Input input);
void fuzz_others(Input input);

// ---- sandbox.c ------------------------------------------------------------------------------------------------------

// Makes a temporary folder with copies of the small files that seeds name.
void sandbox_create(void);
void sandbox_remove(void);

// While it is on, that folder is the current one and the library finds no file outside it.
void sandbox_confine(bool on);

// Makes larger allocations fail, for input that may rightly ask for much. Lasts until the confinement ends.
void sandbox_limit_allocations(size_t bytes);

// Returns `name`.
const char *sandbox_write(const char *name, Input input);

// ---- trial.c --------------------------------------------------------------------------------------------------------

// Returns `succeeded`. A failure must have left a status and a message.
bool accepted(bool succeeded, const Report *report);

// A frame costs as much as a hundred parses, so one input in 16 gets one.
bool is_due_a_frame(Input input);

// One renderer serves all inputs, so what an earlier scene left in it is tried too.
bolo_renderer *trial_renderer(void);

// Loads a scene for frames of a few pixels. `override` may be NULL.
bool trial_load(bolo_renderer *renderer, const char *path, const char *override);

// The frame must be refused with a message, or hold numbers only.
void trial_render(bolo_renderer *renderer, double time);

// Loads one of the scenes in tests/fuzz/stages, and renders it at two times.
void trial_stage(bolo_renderer *renderer, const char *path, const char *override);

// ---- mutate.c -------------------------------------------------------------------------------------------------------

// Changes that blind mutation is slow to find. Each returns the new size, or 0 if it has changed nothing.
typedef size_t Mutation(uint8_t *data, size_t size, size_t room, uint64_t seed);

Mutation mutate_number;    // to one at the edge of some type or range
Mutation add_setting_line; // SECTION.KEY=VALUE, for any key in the table
Mutation add_scene_lines;  // the same as a scene file says it, or as a line of [vary]
