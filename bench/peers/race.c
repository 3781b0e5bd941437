#include "race.h"

#include "app/bench/bench_scenes.h"
#include "app/bench/bench_statistics.h"
#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Engine *const ENGINES[LANE_COUNT] = {&BOLO_ENGINE, &BOLO_ENGINE, &BOLO_ENGINE, &LLVMPIPE_ENGINE,
                                                  &EMBREE_ENGINE};

typedef struct Runner {
    const Engine *engine; // NULL in an empty lane
    Contender contender;
    ARRAY(double) seconds;
} Runner;

void let_threads_rest(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

static bool enter(Runner *runner, Lane lane, const char *scene, const Rules *rules, Report *report)
{
    if ((lane == LANE_AVX2 && (isa_best() == ISA_AVX2 || !isa_is_usable(ISA_AVX2))) ||
        (lane == LANE_ONE_THREAD && rules->threads == 1))
        return true;
    runner->engine = ENGINES[lane];
    runner->contender = (Contender){bolo_create(), lane == LANE_ONE_THREAD ? 1 : rules->threads,
                                    lane == LANE_AVX2 ? ISA_AVX2 : isa_best(), .frame = bolo_default_frame_def()};
    if (!runner->contender.renderer)
        return FAIL_MEMORY(report);
    return bench_scene_load(runner->contender.renderer, scene, NULL, 0, report) &&
           runner->engine->open(&runner->contender, report);
}

static void leave(Runner *runner)
{
    if (runner->engine && runner->engine->close)
        runner->engine->close(&runner->contender);
    bolo_destroy(runner->contender.renderer);
    ARRAY_FREE(runner->seconds);
}

// A turn's first frame is not counted: it wakes the threads and refills the caches, and at first loads and compiles.
static bool take_turn(Runner *runner, const char *scene, int round, int frames, Report *report)
{
    const Engine *engine = runner->engine;
    Contender *contender = &runner->contender;
    let_threads_rest();
    for (int i = 0; i <= frames; i++) {
        contender->frame.number = (uint64_t)round * (uint64_t)(frames + 1) + (uint64_t)i;
        if (!bench_scene_step(contender->renderer, scene, contender->frame.number, &contender->frame.time, report) ||
            (engine->prepare && !engine->prepare(contender, report)))
            return false;
        double start = clock_seconds();
        if (!engine->draw(contender, report))
            return false;
        double seconds = clock_seconds() - start;
        if (i > 0 && !ARRAY_PUSH(runner->seconds, seconds, report))
            return false;
    }
    return true;
}

// Holds everyone's last frame against Bolo's, which is drawn once more for its depths.
static bool judge(Runner *runners, Result *result, Report *report)
{
    Contender *bolo = &runners[LANE_BOLO].contender;
    const bolo_frame *reference;
    bolo->frame.depth = true;
    if (!bench_check(bolo->renderer, bolo_render(bolo->renderer, &bolo->frame, &reference), report))
        return false;
    result->width = reference->width;
    result->height = reference->height;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        Runner *runner = &runners[lane];
        result->seconds[lane] =
            runner->seconds.count ? sort_for_median(runner->seconds.items, runner->seconds.count) : NAN;
        memcpy(result->about[lane], runner->contender.about, ABOUT_SIZE);
        if (runner->engine && !runner->engine->compare(&runner->contender, reference, &result->likeness[lane], report))
            return false;
    }
    return true;
}

static void name_result(Result *result, const char *scene)
{
    const char *slash = strrchr(scene, '/'), *name = slash ? slash + 1 : scene;
    snprintf(result->name, sizeof result->name, "%.*s", (int)strcspn(name, ".<&|"), name); // fit for SVG and tables
    for (const char *const *built_in = BENCH_SCENE_NAMES; *built_in; built_in++)
        result->is_built_in |= strcmp(*built_in, scene) == 0;
}

bool race_run(const char *scene, const Rules *rules, Result *result, Report *report)
{
    *result = (Result){0};
    name_result(result, scene);
    Runner runners[LANE_COUNT] = {0};
    bool ok = true;
    for (Lane lane = 0; ok && lane < LANE_COUNT; lane++)
        ok = enter(&runners[lane], lane, scene, rules, report);
    for (int round = 0; round < rules->rounds; round++)
        for (int lane = 0; ok && lane < LANE_COUNT; lane++)
            ok = !runners[lane].engine || take_turn(&runners[lane], scene, round, rules->frames, report);
    ok = ok && judge(runners, result, report);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        leave(&runners[lane]);
    return ok || FAIL_AT(report, "%s: ", result->name);
}
