#include "world/suns.h"

#include "base/invariants.h"
#include "thermal/sun.h"

#include <stdlib.h>

// A texel is in shade or it is not, so a map that followed the sun would flip them one by one. Maps are drawn for
// moments this many seconds apart instead, counted from the scene's time, and a frame between two blends them. The
// physical model's present sun stands for two minutes of it.
static const double CLASSIC_STEP = 10, PHYSICAL_STEP = 120;

// Steps in a second of a sequence. Any faster, and each frame would draw two maps where the sun outruns a texel anyway.
static const double MOST_STEPS = 6;

static SunStep step_of_sun(const Environment *environment, double seconds, double step)
{
    double from = step * floor(seconds / step);
    if (from >= seconds || environment->time_rate > MOST_STEPS * step)
        return (SunStep){sun_direction(environment, seconds), sun_direction(environment, seconds), 0};
    return (SunStep){sun_direction(environment, from), sun_direction(environment, from + step),
                     (seconds - from) / step};
}

static int compare_lags(const void *a, const void *b)
{
    double left = ((const Sun *)a)->light.lag, right = ((const Sun *)b)->light.lag;
    return (left > right) - (left < right);
}

static bool list_suns(Suns *suns, const Scene *scene, const Climate *climate, Report *report)
{
    if (!ARRAY_RESERVE(suns->list, scene->finishes.count + 1, report))
        return false;
    Sun *list = suns->list.items;
    size_t count = 0;
    for (size_t i = 0; i < scene->finishes.count; i++)
        if (surface_takes_sun(scene->finishes.items[i].surface))
            list[count++].light.lag = finish_sun_lag(climate->constants, &scene->finishes.items[i]);
    qsort(list, count, sizeof *list, compare_lags);
    suns->list.count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || list[i].light.lag != list[suns->list.count - 1].light.lag)
            list[suns->list.count++] = (Sun){climate_lagged_sun(climate, list[i].light.lag), NO_SHADOW_MAP};
    return true;
}

// The owner of a map whose lag is nearest, and how near.
static const Sun *nearest_owner(const Sun *const owners[], int count, const Sun *sun, double *gap)
{
    const Sun *nearest = NULL;
    *gap = INFINITY;
    for (int i = 0; i < count; i++) {
        ASSERT(owners[i]);
        if (fabs(owners[i]->light.lag - sun->light.lag) < *gap) {
            nearest = owners[i];
            *gap = fabs(nearest->light.lag - sun->light.lag);
        }
    }
    return nearest;
}

// Gives each map to the risen sun that is farthest from those with one, so that any left over have one close by.
static int choose_owners(Suns *suns, const Sun *owners[MAX_LAGGED_MAPS])
{
    int count = 0;
    for (; count < MAX_LAGGED_MAPS; count++) {
        Sun *farthest = NULL;
        double widest = 0, gap;
        for (Sun *sun = suns->list.items; sun < suns->list.items + suns->list.count; sun++) {
            nearest_owner(owners, count, sun, &gap);
            if (sun->light.attenuation > 0 && gap > widest) {
                farthest = sun;
                widest = gap;
            }
        }
        if (!farthest)
            break;
        farthest->shadow_map = count;
        owners[count] = farthest;
    }
    return count;
}

static void share_maps(Suns *suns, const Sun *const owners[], int count, const Report *report)
{
    size_t sharing = 0;
    double widest = 0, gap;
    for (Sun *sun = suns->list.items; sun < suns->list.items + suns->list.count; sun++) {
        const Sun *owner = nearest_owner(owners, count, sun, &gap);
        if (owner && owner != sun && sun->light.attenuation > 0) {
            sun->shadow_map = owner->shadow_map;
            widest = max_double(widest, gap);
            sharing++;
        }
    }
    if (sharing && suns->list.count != suns->lags_warned_of) {
        report_warning(report,
                       "the scene uses %zu different values of sun_lag, but only %d get shadows of their own; the "
                       "others share those of the nearest lag, up to %d minutes away",
                       suns->list.count, MAX_LAGGED_MAPS, (int)ceil(widest * 24 * 60));
        suns->lags_warned_of = suns->list.count;
    }
}

bool plan_classic_shadows(Suns *suns, const Scene *scene, const Climate *climate, double seconds, ShadowPlan *plan,
                          Report *report)
{
    if (!list_suns(suns, scene, climate, report))
        return false;
    const Sun *owners[MAX_LAGGED_MAPS] = {NULL};
    const Environment *environment = climate->environment;
    *plan = (ShadowPlan){.count = environment->shadows ? choose_owners(suns, owners) : 0};
    share_maps(suns, owners, plan->count, report);
    SunStep sun = step_of_sun(environment, seconds, CLASSIC_STEP);
    for (int i = 0; i < plan->count; i++) {
        ASSERT(owners[i]);
        plan->suns[i] = (SunStep){sun_lagged(sun.from, environment->latitude, owners[i]->light.lag),
                                  sun_lagged(sun.to, environment->latitude, owners[i]->light.lag), sun.share};
    }
    return true;
}

ShadowPlan plan_physical_shadows(const Balances *balances, const Environment *environment, double seconds)
{
    ShadowPlan plan = {.count = environment->shadows ? MAX_SHADOW_MAPS : 0};
    plan.suns[MAP_STANDING] = plan.suns[MAP_NEWCOMERS] = step_of_sun(environment, seconds, PHYSICAL_STEP);
    plan.castings[MAP_STANDING].least_stay = SHORTEST_STAY;
    plan.castings[MAP_NEWCOMERS].only_newcomers = true;
    for (const SunMark *mark = balances->marks; mark < balances->marks + SUN_MARKS; mark++) {
        plan.suns[MAP_FIRST_MARK + mark->slot] = (SunStep){mark->sun, mark->sun, 0};
        plan.castings[MAP_FIRST_MARK + mark->slot] = (Casting){mark->stay, .only_wide = mark->rung > 0};
    }
    return plan;
}
