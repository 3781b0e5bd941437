// Random scenes give the scalar back end's bits with every instruction set, thread count and tile size.
#include "api/renderer.h"
#include "base/hash.h"
#include "support/random_scene.h"

static uint64_t hash_all_outputs(bolo_renderer *renderer)
{
    const bolo_frame *frame = render_frame(renderer);
    const bolo_histogram *histogram = NULL;
    ASSERT_CALL(renderer, bolo_get_temperature_histogram(renderer, &histogram));
    size_t pixels = (size_t)frame->width * (size_t)frame->height, counted = 0;
    for (size_t bin = 0; bin < histogram->bin_count; bin++)
        counted += histogram->counts[bin];
    ck_assert_uint_eq(counted, pixels);
    uint64_t hash = hash_bytes(bolo_hash_frame(frame), frame->depth, pixels * sizeof(float));
    hash = hash_bytes(hash, frame->ids, pixels * sizeof(bolo_id));
    return hash_bytes(hash, histogram->counts, histogram->bin_count * sizeof(uint32_t));
}

START_TEST(every_configuration_gives_the_same_bits)
{
    static const int TILE_SIZES[] = {16, 32, 64, 128}, THREADS[] = {3, 16, 2, 1};
    bolo_renderer *renderer = random_scene(_i);
    ck_assert(use_isa(renderer, ISA_SCALAR));
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1));
    uint64_t expected = hash_all_outputs(renderer);
    for (Isa isa = 0; isa < ISA_COUNT; isa++) {
        if (!use_isa(renderer, isa))
            continue;
        for (int i = 0; i < 4; i++) {
            renderer->options.tile_size = TILE_SIZES[i];
            ASSERT_CALL(renderer, bolo_set_threads(renderer, THREADS[i]));
            ck_assert_msg(hash_all_outputs(renderer) == expected, "%s, tiles of %d", ISA_NAMES[isa], TILE_SIZES[i]);
        }
    }
    bolo_destroy(renderer);
}
END_TEST

// Each object drawn alone has nothing to hide behind, so the nearest of those is what occlusion culling must leave.
START_TEST(occlusion_culling_changes_no_pixel)
{
    enum { PIXELS = 173 * 139 };
    bolo_renderer *renderer = random_scene(4 * _i);
    static float nearest[PIXELS], together[PIXELS];
    memcpy(together, render_frame(renderer)->depth, sizeof together);
    for (int i = 0; i < PIXELS; i++)
        nearest[i] = INFINITY;
    bolo_id last = renderer->scene->last_id;
    for (bolo_id shown = 1; shown <= last; shown++) {
        for (bolo_id id = 1; id <= last; id++)
            ASSERT_CALL(renderer, bolo_show_objects(renderer, &id, 1, id == shown));
        const bolo_frame *frame = render_frame(renderer);
        for (int i = 0; i < PIXELS; i++)
            nearest[i] = fminf(nearest[i], frame->depth[i]);
    }
    ck_assert_mem_eq(nearest, together, sizeof together);
    bolo_destroy(renderer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_configuration_gives_the_same_bits, 0, RANDOM_SCENE_VARIANTS);
    tcase_add_loop_test(tests, occlusion_culling_changes_no_pixel, 0, 2);
}
