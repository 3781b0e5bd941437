// What a camera is asked to draw.
#pragma once

#include "render/profile.h"
#include "simd/isa.h"
#include "world/world.h"

// Only the first changes what a frame shows.
typedef struct RenderOptions {
    uint64_t frame_number;
    bool depth, ids, surface_temperature;
    bool surface_kinds, normals, triangles; // further images, for label/
    Isa isa;                                // must be usable
    int threads;                            // 0 for all cores
    int tile_size;                          // 16, 32, 64 or 128; 0 to choose one
    FrameProfile *profile;                  // that has been begun, for camera_render to fill; or NULL
} RenderOptions;

// Its keys are such as render_check_settings accepts.
typedef struct Shot {
    const World *world;
    const CameraSpec *spec;
    const Sensor *sensor;
    RenderOptions options;
} Shot;
