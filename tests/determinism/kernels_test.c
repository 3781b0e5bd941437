// Each kernel of each back end against the scalar one, on random input. A stage gets the scalar result of the stage
// before it, so a failure names the kernel at fault. Buffers have exact sizes, for AddressSanitizer.
#include "kernels.h"

#include "api/renderer.h"
#include "base/hash.h"
#include "render/camera.h"
#include "support/random_scene.h"

#include <float.h>
#include <stdlib.h>

static const BackEnd *const SCALAR = &back_end_scalar;

static float random_temperature(bool special)
{
    static const float SPECIAL[] = {0, 1e-45F, 0.0625F, 128, 1536, 3e9F, FLT_MAX, INFINITY, NAN};
    if (special && random_bits() % 4 == 0)
        return copysignf(SPECIAL[random_bits() % COUNT_OF(SPECIAL)], (float)random_between(-1, 1));
    return (float)random_between(-40, 120);
}

// In runs whose typical length differs from call to call.
static float *random_temperatures(size_t count)
{
    float *temperatures = malloc(count * sizeof *temperatures);
    uint64_t run = 1 << random_bits() % 9;
    bool special = random_bits() % 2;
    for (size_t i = 0; i < count; i++)
        temperatures[i] = i && random_bits() % run ? temperatures[i - 1] : random_temperature(special);
    return temperatures;
}

// ---- The stages of a frame ------------------------------------------------------------------------------------------

// Leaves a new camera as the scalar kernels do, for the others to go on from.
static Frame *scalar_frame(bolo_renderer *renderer)
{
    Station *station = renderer_station(renderer, "", &renderer->report);
    camera_destroy(station->camera);
    renderer->camera = station->camera = camera_create(&renderer->report);
    renderer->options.tile_size = TEST_TILE_SIZE;
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1));
    ck_assert(use_isa(renderer, ISA_SCALAR));
    render_frame(renderer);
    return &renderer->camera->frame;
}

// The order of a tile's entries is free, so their hashes are summed.
static uint64_t bin_scene(const BackEnd *run, Camera *camera)
{
    Report report = {0};
    Frame *frame = &camera->frame;
    Bins *bins = &frame->bins;
    size_t jobs = (size_t)divide_up((int)frame->shot.world->scene->instances.count, INSTANCES_PER_JOB);
    ASSERT_OK(
        bins_fill(bins, &frame->shading.view, TEST_TILE_SIZE, 1, jobs, run->stages->bin_instances, camera, &report),
        report);
    uint64_t sum = 0;
    for (size_t tile = 0; tile < bins_tile_count(bins); tile++) {
        for (uint32_t i = bins->workers.items[0].lists[tile].first; i; i = bins->entries.items[i].next) {
            BinEntry entry = bins->entries.items[i];
            entry.next = 0;
            entry.draw = bins->draws.items[entry.draw].order;
            sum += hash_bytes(tile, &entry, sizeof entry);
        }
    }
    return sum;
}

// Back ends may meet surfaces in different orders, so these are named by draw order and material.
static uint64_t cover_tile(const BackEnd *run, const Frame *frame, size_t index, Samples *seen)
{
    run->cover(frame, index, seen);
    const Tile *tile = &frame->workers.items[0]->shaded.tile;
    ck_assert(!tile->out_of_surfaces);
    uint64_t hash = hash_bytes(0, seen->nearness, sizeof seen->nearness);
    for (size_t i = 0; i < COUNT_OF(seen->surface); i++) {
        hash = hash_combine(hash, (uint64_t)min_int(seen->surface[i], FIRST_MESH_SURFACE));
        if (seen->surface[i] < FIRST_MESH_SURFACE)
            continue;
        const Surface *surface = &tile->surfaces.items[seen->surface[i]];
        hash = hash_combine(hash, (uint64_t)surface->draw.order << 32 | (uint32_t)seen->triangle[i]);
        hash = hash_combine(hash, (uintptr_t)surface->material);
    }
    return hash;
}

static uint64_t shade_tile(const BackEnd *run, const Frame *frame, const Samples *seen)
{
    static float temperatures[TEST_TILE_SAMPLES];
    run->shade(frame, seen, temperatures);
    ck_assert(!frame->shading.shadows->out_of_pages);
    return hash_bytes(0, temperatures, sizeof temperatures);
}

static uint64_t resolve_tile(const BackEnd *run, const Frame *frame, const Samples *seen, const float *temperatures)
{
    Histogram *histogram = &frame->workers.items[0]->histogram;
    histogram_clear(histogram);
    void *images[] = {frame->drawn.temperature, frame->drawn.depth, frame->drawn.ids};
    size_t bytes = (size_t)frame->shading.view.width * (size_t)frame->shading.view.height * sizeof(float);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        memset(images[i], 7, bytes);
    run->resolve(frame, seen, temperatures);
    uint64_t hash = hash_bytes(0, histogram->counts, sizeof histogram->counts);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        hash = hash_bytes(hash, images[i], bytes);
    return hash;
}

static void compare_tile(const BackEnd *run, const Frame *frame, size_t tile, int variant)
{
    static Samples seen;
    static float temperatures[TEST_TILE_SAMPLES];
    uint64_t covered = cover_tile(run, frame, tile, &seen);
    ck_assert_msg(covered == cover_tile(SCALAR, frame, tile, &seen), "coverage: scene %d, tile %zu", variant, tile);
    ck_assert_msg(shade_tile(run, frame, &seen) == shade_tile(SCALAR, frame, &seen), "shaders: scene %d, tile %zu",
                  variant, tile);
    for (size_t i = 0; i < COUNT_OF(temperatures); i++)
        temperatures[i] = random_temperature(false);
    ck_assert_msg(resolve_tile(run, frame, &seen, temperatures) == resolve_tile(SCALAR, frame, &seen, temperatures),
                  "resolve: scene %d, tile %zu", variant, tile);
}

START_TEST(binning_coverage_shaders_and_resolve_match_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (int variant = 0; variant < RANDOM_SCENE_VARIANTS; variant++) {
        bolo_renderer *renderer = random_scene(variant);
        set_key(renderer, "camera.width", "%d", 61 + variant);
        set_key(renderer, "camera.height", "%d", 57 - variant);
        Frame *frame = scalar_frame(renderer);
        uint64_t binned = bin_scene(BACK_ENDS[_i].run, renderer->camera);
        ck_assert_msg(binned && binned == bin_scene(SCALAR, renderer->camera), "binning: scene %d", variant);
        for (size_t tile = 0; tile < bins_tile_count(&frame->bins); tile++)
            compare_tile(BACK_ENDS[_i].run, frame, tile, variant);
        bolo_destroy(renderer);
    }
}

// ---- Kernels that take points ---------------------------------------------------------------------------------------

static Texture *random_texture(int channels, Wrap wrap)
{
    Report report = {0};
    int width = 1 + (int)(random_bits() % 70), height = 1 + (int)(random_bits() % 70);
    Texture *texture = texture_create(width, height, channels, wrap, &report);
    ASSERT_OK(texture, report);
    for (int y = 0; y < height; y++)
        for (int i = 0; i < width * channels; i++)
            texture_texel(texture, 0, 0, y)[i] = (uint16_t)(random_bits() % (TEXEL_ONE + 1));
    texture_finish(texture);
    return texture;
}

// Some are on an edge, and some are what a degenerate triangle gives.
static float random_coordinate(double reach)
{
    static const float SPECIAL[] = {0, 1, -1, 0.5F, -1e-9F, 1e-45F, 3e9F, INFINITY, -INFINITY, NAN};
    return random_bits() % 16 ? (float)random_between(-reach, reach) : SPECIAL[random_bits() % COUNT_OF(SPECIAL)];
}

START_TEST(sampling_matches_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (int round = 0; round < 180; round++) {
        Texture *texture = random_texture(1 << round % 3, (Wrap)(round / 3 % 3));
        Points at, got = {0}, want = {0};
        for (int row = 0; row < 6; row++)
            for (int i = 0; i < TEST_POINTS; i++)
                at.rows[row][i] = random_coordinate(row < 2 ? 3 : ldexp(1, -round % 10));
        BACK_ENDS[_i].run->sample(texture, &at, &got);
        SCALAR->sample(texture, &at, &want);
        ck_assert_msg(memcmp(&got, &want, sizeof got) == 0, "round %d", round);
        shared_release(texture);
    }
}

// The camera is new, so it is this back end that draws the pages.
static void find_occlusion(const BackEnd *run, bolo_renderer *renderer, const Points *receivers, float *occlusion)
{
    const Frame *frame = scalar_frame(renderer);
    for (;;) {
        run->occlude(frame, receivers, occlusion);
        if (!frame->shading.shadows->out_of_pages)
            return;
        ASSERT_OK(shadows_grow(frame->shading.shadows, &renderer->report), renderer->report);
    }
}

START_TEST(occlusion_matches_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    int lit = 0, shaded = 0;
    for (int variant = 0; variant < RANDOM_SCENE_VARIANTS; variant += 3) {
        bolo_renderer *renderer = random_scene(variant);
        set_key(renderer, "camera.height", "1");
        Points receivers;
        for (int i = 0; i < TEST_POINTS; i++) {
            Vec3 normal = vec3_normalize((Vec3){random_between(-1, 1), random_between(-1, 1), random_between(0.1, 1)});
            double values[] = {
                random_between(-8, 8), random_between(5, 35), random_between(-5, 0), normal.x, normal.y, normal.z};
            for (int row = 0; row < 6; row++)
                receivers.rows[row][i] = (float)values[row];
        }
        float got[TEST_POINTS], want[TEST_POINTS];
        find_occlusion(BACK_ENDS[_i].run, renderer, &receivers, got);
        find_occlusion(SCALAR, renderer, &receivers, want);
        ck_assert_mem_eq(got, want, sizeof got);
        for (int i = 0; i < TEST_POINTS; i++) {
            lit += want[i] == 1;
            shaded += want[i] < 1;
        }
        bolo_destroy(renderer);
    }
    ck_assert_msg(lit > 50 && shaded > 50, "%d points are lit and %d shaded", lit, shaded);
}

// ---- The sensor -----------------------------------------------------------------------------------------------------

START_TEST(histograms_match_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    static Histogram got, want;
    for (size_t round = 1; round < 300; round++) {
        size_t count = round < 140 ? round : 1 + random_bits() % 2000;
        float *temperatures = random_temperatures(count);
        BACK_ENDS[_i].run->histogram_add(&got, temperatures, count);
        histogram_add_scalar(&want, temperatures, count);
        free(temperatures);
        ck_assert_msg(memcmp(&got, &want, sizeof got) == 0, "%zu pixels in round %zu", count, round);
        histogram_clear(&got);
        histogram_clear(&want);
    }
}
END_TEST

START_TEST(pictures_match_scalar)
{
    if (!can_test_isa(BACK_ENDS[_i].isa))
        return;
    for (unsigned round = 0; round < 800; round++) {
        Sensor sensor = {
            .sensor_temperature_black = random_between(-40, 120),
            .sensor_temperature_white = random_between(-40, 120),
            .scientific_mode = round & 1,
            .amplify = round & 2 ? random_between(-1, 3) : 1,
            .contrast = round & 4 ? random_between(-1, 1) : 0,
            .noise = round & 8 ? random_between(0, 1) : 0,
            .palette = (Palette)(round % 3),
            .seed = random_bits(),
        };
        Display display;
        display_prepare(&display, &sensor, NULL, round);
        size_t first = random_bits() % 40, count = random_bits() % 200, pixels = first + count + 1;
        size_t bytes = pixels * (size_t)display.channels;
        float *temperatures = random_temperatures(pixels);
        uint8_t *got = memset(malloc(bytes), 7, bytes), *want = memset(malloc(bytes), 7, bytes);
        BACK_ENDS[_i].run->display_map(&display, temperatures, first, count, got);
        display_map_scalar(&display, temperatures, first, count, want);
        ck_assert_mem_eq(got, want, bytes);
        free(temperatures);
        free(got);
        free(want);
    }
}
END_TEST

START_TEST(kernels_are_timed)
{
    print_kernel_times();
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, binning_coverage_shaders_and_resolve_match_scalar, 1, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, sampling_matches_scalar, 1, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, occlusion_matches_scalar, 1, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, histograms_match_scalar, 1, COUNT_OF(BACK_ENDS));
    tcase_add_loop_test(tests, pictures_match_scalar, 1, COUNT_OF(BACK_ENDS));
    if (getenv("BOLO_TIME_KERNELS"))
        tcase_add_test(tests, kernels_are_timed);
}
