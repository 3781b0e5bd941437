#include "trace/outlook.h"

#include "base/parallel.h"
#include "trace/sky_survey.h"

#define LIST_OUTLOOKS(suffix, isa) [isa] = {look_down_##suffix, sum_sky_##suffix, look_ahead_##suffix},
static const struct {
    ParallelJob *look_down;
    void (*sum_sky)(const SkySurvey *survey, Outlook *outlooks, size_t count);
    Outlook (*look_ahead)(const Solid *solid, const Vertex *point, double lift);
} KERNELS[ISA_COUNT] = {FOR_EACH_BACK_END(LIST_OUTLOOKS)};

Outlook outlook_ahead(const Solid *solid, const Vertex *point, double lift, Isa isa)
{
    return KERNELS[isa].look_ahead(solid, point, lift);
}

// A golden-angle spiral.
static void spread_directions(Vec3 up, int count, Vec3 directions[])
{
    Vec3 x = vec3_normalize(vec3_cross(up, fabs(up.x) < 0.5 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0})),
         y = vec3_cross(up, x);
    for (int k = 0; k < count; k++) {
        double height = (k + 0.5) / count, width = sqrt(1 - height * height), turn = 137.508 * k + 20;
        Vec3 level = vec3_along(vec3_scale(x, cos_degrees(turn)), y, sin_degrees(turn));
        directions[k] = vec3_along(vec3_scale(up, height), level, width);
    }
}

static bool make_room(SkySurvey *survey, Report *report)
{
    const size_t workers = (size_t)survey->worker_count;
    return (survey->workers = memory_alloc(workers, sizeof(SkyWorker), report)) &&
           (survey->texels = memory_alloc(workers * (size_t)(survey->side * survey->side), sizeof(float), report)) &&
           (survey->open_bits = memory_alloc(workers * survey->room, sizeof(uint32_t), report));
}

// The directions and the texels go with the time that such a model takes to load.
bool outlooks_to_sky(const Model *model, const Material *materials, Vec3 up, const SkyPoints *points, size_t count,
                     Outlook *outlooks, Crew crew, Report *report)
{
    Material *plain = materials ? NULL : memory_alloc(model->materials->specs.count, sizeof *plain, report);
    SkySurvey survey = {model,
                        materials ? materials : plain,
                        .direction_count = count < 20000    ? MOST_SKY_DIRECTIONS
                                           : count < 100000 ? 20
                                                            : 12,
                        .side = MAX_TILE_SIZE * (count < 50000 ? 2 : 4),
                        .room = (count + WIDE - 1) / WIDE * WIDE,
                        .points = points};
    survey.worker_count = min_int(parallel_thread_count(crew.threads), survey.direction_count);
    const bool ok = survey.materials && make_room(&survey, report);
    if (ok) {
        spread_directions(up, survey.direction_count, survey.directions);
        parallel_for(survey.worker_count, (size_t)survey.direction_count, KERNELS[crew.isa].look_down, &survey);
        KERNELS[crew.isa].sum_sky(&survey, outlooks, count);
    }
    memory_free(plain);
    memory_free(survey.workers);
    memory_free(survey.texels);
    memory_free(survey.open_bits);
    return ok;
}
