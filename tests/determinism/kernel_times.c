// Times each kernel of each back end on one thread, on input small enough for the caches. The back ends take turns,
// and the best of each is kept: a load can only add to it.
#include "kernels.h"

#include "api/renderer.h"
#include "support/rendering.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, PIXELS = SIDE * SIDE, MAP_SIDE = 256, ROUNDS = 40 };

typedef struct Trial Trial;
typedef double Stopwatch(const Trial *trial, bolo_renderer *renderer, const BackEnd *run); // seconds

struct Trial {
    const char *kernel, *unit;
    int units;
    Stopwatch *time;
    int detail;             // a Stage, or the texels that ten pixels span
    int quads, copies;      // of the sheet: its squares a side, and how many times it is laid a side
    const char *keys[3][2]; // up to a NULL
};

// ---- A sheet that fills the picture ---------------------------------------------------------------------------------

// It is wavy, so that it has depths to sort and shadows to cast.
static void add_sheet(bolo_renderer *renderer, int quads, float side)
{
    uint32_t pitch = (uint32_t)quads + 1;
    size_t vertices = (size_t)pitch * pitch;
    float *positions = calloc(vertices, 3 * sizeof(float)), *uvs = calloc(vertices, 2 * sizeof(float));
    uint32_t *indices = calloc(vertices, 6 * sizeof(uint32_t));
    bolo_model_def model = bolo_default_model_def();
    for (uint32_t i = 0; i < vertices; i++) {
        uint32_t column = i % pitch, row = i / pitch, below = i + pitch;
        float x = side * (float)column / (float)quads, y = side * (float)row / (float)quads;
        memcpy(&positions[3 * (size_t)i], (float[]){x, -y, 4 * sinf(x / 9) * sinf(y / 7)}, 3 * sizeof(float));
        memcpy(&uvs[2 * (size_t)i], (float[]){(x + y / 4) / (1.4F * SIDE), (y - x / 4) / (1.4F * SIDE)},
               2 * sizeof(float));
        if (column + 1 < pitch && row + 1 < pitch) {
            memcpy(&indices[3 * model.triangle_count], (uint32_t[]){i, below, i + 1, i + 1, below, below + 1},
                   6 * sizeof(uint32_t));
            model.triangle_count += 2;
        }
    }
    model.vertex_count = vertices;
    model.positions = positions;
    model.uvs = uvs;
    model.indices = indices;
    ASSERT_CALL(renderer, bolo_add_model(renderer, "sheet", &model));
    free(positions);
    free(uvs);
    free(indices);
}

static void lay_sheets(bolo_renderer *renderer, int copies)
{
    bolo_object_def object = bolo_default_object_def();
    object.count = (size_t)copies * (size_t)copies;
    bolo_pose *poses = calloc(object.count, sizeof *poses);
    for (int row = 0; row < copies; row++)
        for (int column = 0; column < copies; column++)
            poses[row * copies + column] =
                (bolo_pose){{(double)SIDE * column / copies, -(double)SIDE * row / copies, 0}, {0, 0, 0, 1}};
    object.model = object.name = "sheet";
    object.poses = poses;
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &object, NULL));
    free(poses);
}

static bolo_renderer *sheet_for(const Trial *trial)
{
    static uint8_t texels[3 * MAP_SIDE * MAP_SIDE];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)random_bits();
    bolo_renderer *renderer = renderer_from("[camera]\nsamples = 1\n[environment]\nshadows = false\n");
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1));
    look_at_pixels(renderer, SIDE, SIDE);
    add_image(renderer, "map", MAP_SIDE, MAP_SIDE, 3, texels);
    add_sheet(renderer, trial->quads, (float)SIDE / (float)trial->copies);
    lay_sheets(renderer, trial->copies);
    set_key(renderer, "material *.albedo_map", "map");
    set_key(renderer, "material *.thermal_map", "map");
    set_key(renderer, "object sheet.internal_temperature.0", "50");
    for (size_t i = 0; i < COUNT_OF(trial->keys) && trial->keys[i][0]; i++)
        set_key(renderer, trial->keys[i][0], "%s", trial->keys[i][1]);
    return renderer;
}

// ---- Stopwatches ----------------------------------------------------------------------------------------------------

static double time_stage(const Trial *trial, bolo_renderer *renderer, const BackEnd *run)
{
    (void)run;
    FrameProfile profile = {0};
    renderer->options.profile = &profile;
    ASSERT_CALL(renderer, bolo_render(renderer, NULL, NULL));
    renderer->options.profile = NULL;
    ARRAY_FREE(profile.tiles);
    return profile.stage_seconds[trial->detail];
}

static double time_under_a_new_sun(const Trial *trial, bolo_renderer *renderer, const BackEnd *run)
{
    set_key(renderer, "environment.sun_azimuth", "%g", random_between(150, 210));
    return time_stage(trial, renderer, run);
}

// Points come as shading has them: in blocks of 4 by 4, here eight to a row.
static float column_of(int point)
{
    return (float)(point % 4 + (point >> 4) % 8 * 4);
}

static float row_of(int point)
{
    return (float)((point >> 2) % 4 + (point >> 7) * 4);
}

static double time_sampling(const Trial *trial, bolo_renderer *renderer, const BackEnd *run)
{
    Texture *texture = texture_create(MAP_SIDE, MAP_SIDE, 4, WRAP_REPEAT, &renderer->report);
    ASSERT_OK(texture, renderer->report);
    texture_finish(texture);
    static Points at, channels;
    const float step = (float)trial->detail / 10 / MAP_SIDE;
    for (int i = 0; i < TEST_POINTS; i++) {
        const float members[] = {step * column_of(i), step * row_of(i), step, 0, 0, step};
        for (int member = 0; member < 6; member++)
            at.rows[member][i] = members[member];
    }
    double start = clock_seconds();
    for (int done = 0; done < PIXELS; done += TEST_POINTS)
        run->sample(texture, &at, &channels);
    double seconds = clock_seconds() - start;
    shared_release(texture);
    return seconds;
}

static double time_occlusion(const Trial *trial, bolo_renderer *renderer, const BackEnd *run)
{
    (void)trial;
    render_frame(renderer);
    static Points receivers;
    for (int i = 0; i < TEST_POINTS; i++) {
        const float members[] = {column_of(i) / 4 - 4, row_of(i) / 4 - 4, -100, 0, 0, 1};
        for (int member = 0; member < 6; member++)
            receivers.rows[member][i] = members[member];
    }
    float occlusion[TEST_POINTS];
    double start = clock_seconds();
    for (int done = 0; done < PIXELS; done += TEST_POINTS)
        run->occlude(&renderer->camera->frame, &receivers, occlusion);
    return clock_seconds() - start;
}

static double time_histogram(const Trial *trial, bolo_renderer *renderer, const BackEnd *run)
{
    (void)trial;
    static Histogram histogram;
    const float *temperatures = render_frame(renderer)->temperature;
    histogram_clear(&histogram);
    double start = clock_seconds();
    run->histogram_add(&histogram, temperatures, PIXELS);
    return clock_seconds() - start;
}

// ---- The table ------------------------------------------------------------------------------------------------------

// clang-format off
#define A_PIXEL "pixel", PIXELS
#define SHADOWS {"environment.shadows", "true"}, {"environment.sun_elevation", "25"}

static const Trial TRIALS[] = {
    {"binning", "instance", 64 * 64, time_stage, STAGE_BIN, 1, 64, {{NULL}}},
    {"coverage, triangles of 512 pixels", A_PIXEL, time_stage, STAGE_VISIBILITY, 8, 1, {{NULL}}},
    {"coverage, triangles of 8 pixels", "triangle", 2 * 64 * 64, time_stage, STAGE_VISIBILITY, 64, 1, {{NULL}}},
    {"coverage, triangles of 1/8 pixel", "triangle", 2 * 512 * 512, time_stage, STAGE_VISIBILITY, 64, 8, {{NULL}}},
    {"shadow pages", A_PIXEL, time_under_a_new_sun, STAGE_SHADOWS, 64, 1, {SHADOWS}},
    {"classic shading, triangles of 512 pixels", A_PIXEL, time_stage, STAGE_SHADE, 8, 1, {{NULL}}},
    {"classic shading, triangles of 1/2 pixel", A_PIXEL, time_stage, STAGE_SHADE, 256, 1, {{NULL}}},
    {"physical shading, triangles of 512 pixels", A_PIXEL, time_stage, STAGE_SHADE, 8, 1,
     {{"environment.model", "physical"}}},
    {"sampling four channels, magnified", A_PIXEL, time_sampling, 7, 1, 1, {{NULL}}},
    {"sampling four channels, between two mips", A_PIXEL, time_sampling, 14, 1, 1, {{NULL}}},
    {"occlusion", A_PIXEL, time_occlusion, 0, 64, 1, {SHADOWS}},
    {"resolve and histogram", A_PIXEL, time_stage, STAGE_RESOLVE, 8, 1, {{NULL}}},
    {"resolve and histogram, four samples", A_PIXEL, time_stage, STAGE_RESOLVE, 8, 1, {{"camera.samples", "4"}}},
    {"histogram", A_PIXEL, time_histogram, 0, 8, 1, {{NULL}}},
    {"blur and detector", A_PIXEL, time_stage, STAGE_SENSOR, 8, 1, {{"sensor.blur", "0.55"}, {"sensor.netd", "0.05"}}},
    {"display", A_PIXEL, time_stage, STAGE_DISPLAY, 8, 1, {{NULL}}},
};
// clang-format on

static void print_trial(const Trial *trial)
{
    bolo_renderer *renderer = sheet_for(trial);
    double best[COUNT_OF(BACK_ENDS)];
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(BACK_ENDS); i++) {
            if (bolo_set_isa(renderer, ISA_NAMES[BACK_ENDS[i].isa]) != BOLO_OK)
                continue;
            double seconds = trial->time(trial, renderer, BACK_ENDS[i].run);
            best[i] = round ? min_double(best[i], seconds) : seconds;
        }
    }
    printf("%-42s %-9s", trial->kernel, trial->unit);
    for (size_t i = 0; i < COUNT_OF(BACK_ENDS); i++)
        if (isa_is_usable(BACK_ENDS[i].isa))
            printf(i ? " %8.2f (%4.1fx)" : " %8.2f", 1e9 * best[i] / trial->units, best[0] / best[i]);
    putchar('\n');
    bolo_destroy(renderer);
}

void print_kernel_times(void)
{
    printf("%-42s %-9s", "kernel", "ns for a");
    for (size_t i = 0; i < COUNT_OF(BACK_ENDS); i++)
        if (isa_is_usable(BACK_ENDS[i].isa))
            printf(" %*s", i ? 16 : 8, ISA_NAMES[BACK_ENDS[i].isa]);
    putchar('\n');
    for (size_t i = 0; i < COUNT_OF(TRIALS); i++)
        print_trial(&TRIALS[i]);
}
