// Every scene in scenes/ gives the hashes in hashes.txt, with each back end, thread count and float mode of the host.
// `make hashes` rewrites that file. See tests/README.md.
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "support/float_modes.h"
#include "support/rendering.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define SCENES "tests/determinism/scenes/"
#define HASHES "tests/determinism/hashes.txt"
#define HEADING \
    "%-16s %-16s %-16s %-16s %-16s %-16s %s\n", "scene", "temperature", "image", "depth", "ids", "histogram", "truth"

enum { LINE_SIZE = 200 };

typedef struct Host {
    int threads, rounding;
    unsigned flushing;
} Host;

static const Host HOSTS[] = {
    {1, FE_TONEAREST, 0},
    {2, FE_TONEAREST, FLUSH_TO_ZERO},
    {3, FE_UPWARD, DENORMALS_ARE_ZERO},
    {16, FE_TOWARDZERO, FLUSH_TO_ZERO | DENORMALS_ARE_ZERO},
};

static glob_t scenes;
static char committed[1 << 16];

// The host's own OpenMP threads are the library's too.
static void set_host_mode(int threads, int rounding, unsigned flushing)
{
#pragma omp parallel num_threads(threads)
    set_float_mode(rounding, flushing);
}

static bool all_threads_have(int threads, uint64_t controls)
{
    bool same = true;
#pragma omp parallel num_threads(threads) reduction(&& : same)
    same = float_controls() == controls;
    return same;
}

// A scene's line of hashes.txt. It is loaded anew, since terrain and shadow pages must be made with these settings.
static void describe_scene(const char *path, int threads, Isa isa, char line[LINE_SIZE])
{
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_set_threads(renderer, threads));
    ASSERT_CALL(renderer, bolo_set_isa(renderer, ISA_NAMES[isa]));
    ASSERT_CALL(renderer, bolo_load_scene(renderer, path, NULL, 0));
    bolo_frame_def def = {
        .number = 7, .time = 90.5, .depth = true, .ids = true, .classes = true, .normals = true, .flow = 0.1};
    const bolo_frame *frame = NULL;
    const bolo_histogram *histogram = NULL;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    ASSERT_CALL(renderer, bolo_get_temperature_histogram(renderer, &histogram));

    size_t pixels = (size_t)frame->width * (size_t)frame->height;
    uint64_t range = hash_bytes(0, (double[]){frame->black, frame->white}, 2 * sizeof(double));
    uint64_t hashes[] = {
        hash_bytes(0, frame->temperature, pixels * sizeof *frame->temperature),
        hash_bytes(range, frame->image, pixels * (size_t)frame->channels),
        hash_bytes(0, frame->depth, pixels * sizeof *frame->depth),
        hash_bytes(0, frame->ids, pixels * sizeof *frame->ids),
        hash_bytes(0, histogram->counts, histogram->bin_count * sizeof *histogram->counts),
        hash_bytes(hash_bytes(hash_bytes(0, frame->classes, pixels * sizeof *frame->classes), frame->normals,
                              3 * pixels * sizeof *frame->normals),
                   frame->flow, 2 * pixels * sizeof *frame->flow),
    };
    bolo_destroy(renderer);

    const char *name = path + strlen(SCENES);
    int used = snprintf(line, LINE_SIZE, "%-16.*s", min_int((int)strcspn(name, "."), 60), name);
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        used += snprintf(line + used, (size_t)(LINE_SIZE - used), " %016llx", (unsigned long long)hashes[i]);
}

static void rewrite_hashes(void)
{
    int used = snprintf(committed, sizeof committed, HEADING);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        char line[LINE_SIZE];
        describe_scene(scenes.gl_pathv[i], 1, ISA_SCALAR, line);
        used += snprintf(committed + used, sizeof committed - (size_t)used, "%s\n", line);
        ck_assert_uint_lt((size_t)used, sizeof committed);
    }
    FILE *file = fopen(HASHES, "w");
    ck_assert(file && fputs(committed, file) >= 0 && fclose(file) == 0);
}

static void set_up(void)
{
    set_float_mode(FE_TONEAREST, 0);
    if (scenes.gl_pathc)
        return;
    ck_assert_int_eq(glob(SCENES "*.ini", 0, NULL, &scenes), 0);
    if (getenv("BOLO_UPDATE_HASHES"))
        rewrite_hashes();
    FILE *file = fopen(HASHES, "r");
    ck_assert(file && fread(committed, 1, sizeof committed - 1, file) && fclose(file) == 0);
}

static void check_scenes(const Host *host, Isa isa)
{
    char mismatches[3000] = "";
    set_host_mode(host->threads, host->rounding, host->flushing);
    uint64_t controls = float_controls();
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        char line[LINE_SIZE];
        describe_scene(scenes.gl_pathv[i], host->threads, isa, line);
        size_t used = strlen(mismatches);
        if (!strstr(committed, line) && used + LINE_SIZE < sizeof mismatches)
            snprintf(mismatches + used, sizeof mismatches - used, "%s\n", line);
    }
    bool restored = float_controls() == controls && all_threads_have(host->threads, controls);
    set_host_mode(host->threads, FE_TONEAREST, 0);
    ck_assert_msg(!mismatches[0], "%s on %d threads differs from " HASHES ":\n%s", ISA_NAMES[isa], host->threads,
                  mismatches);
    ck_assert_msg(restored, "the host's float mode was not put back");
}

START_TEST(each_back_end_gives_the_hashes)
{
    if (can_test_isa((Isa)_i))
        check_scenes(&HOSTS[0], (Isa)_i);
}

START_TEST(threads_and_float_modes_change_nothing)
{
    check_scenes(&HOSTS[_i], isa_best());
}

START_TEST(no_hash_has_lost_its_scene)
{
    size_t lines = 0;
    for (const char *c = committed; *c; c++)
        lines += *c == '\n';
    ck_assert_uint_eq(lines, 1 + scenes.gl_pathc);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    if (getenv("BOLO_ONE_PASS")) { // for an emulator, where each takes a minute
        tcase_add_loop_test(tests, threads_and_float_modes_change_nothing, 2, 3);
    } else {
        tcase_add_loop_test(tests, each_back_end_gives_the_hashes, 0, ISA_COUNT);
        tcase_add_loop_test(tests, threads_and_float_modes_change_nothing, 1, COUNT_OF(HOSTS));
    }
    tcase_add_test(tests, no_hash_has_lost_its_scene);
}
