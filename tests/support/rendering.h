// Scenes and frames for tests of what the renderer draws. Any error fails the test.
#pragma once

#include "simd/isa.h"
#include "support/support.h"

// The air in WORKED_ENVIRONMENT, which is that of the worked values in docs/thermal-models.md.
#define WORKED_AIR 14.330127
#define WORKED_ENVIRONMENT "[environment]\nlatitude = 45\nsun_azimuth = 180\nsun_elevation = 60\n"

#define ASSERT_CALL(renderer, call) ck_assert_msg((call) == BOLO_OK, "%s", bolo_error_message(renderer))

// From the text of a scene file.
bolo_renderer *renderer_from(const char *scene);

PRINTF_LIKE(3) void set_key(bolo_renderer *renderer, const char *key, const char *format, ...);

// Looks straight down from z = 100 without perspective. World (x, -y) is then pixel position (x, y).
void look_at_pixels(bolo_renderer *renderer, int width, int height);

// Adds an object, and a model and a material, all called `name`. `uvs` may be NULL.
bolo_id add_triangles(bolo_renderer *renderer, const char *name, const float *positions, const float *uvs,
                      size_t count);
void add_image(bolo_renderer *renderer, const char *name, int width, int height, int channels, const uint8_t *pixels);

// With depth and ids.
const bolo_frame *render_frame(bolo_renderer *renderer);

// One of a probe's terms, which must be there.
double term_of(const bolo_fragment *fragment, const char *name);

// That of a pixel's first fragment.
double probed_term(bolo_renderer *renderer, int x, int y, const char *name);

// With the true temperatures too, so many seconds into a sequence.
const bolo_frame *render_after(bolo_renderer *renderer, double seconds);

typedef struct Spread {
    double mean, deviation;
} Spread;

// Of one of a frame's planes.
Spread spread_of(const bolo_frame *frame, const float *values);

// Switches to `isa`, or says that the test is skipped.
bool use_isa(bolo_renderer *renderer, Isa isa);

static inline float temperature_at(const bolo_frame *frame, int x, int y)
{
    return frame->temperature[y * frame->width + x];
}

static inline float centre_temperature(const bolo_frame *frame)
{
    return temperature_at(frame, frame->width / 2, frame->height / 2);
}
