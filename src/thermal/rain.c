// Two buckets, which the rain fills and the weather dries. They are run on ticks that are fixed to the clock, since the
// slab's steps slide with the frame, and would catch a shower in one frame and miss it in the next.
#include "thermal/rain.h"

#include "scene/weather_file.h"
#include "thermal/physics.h"

#include <string.h>

enum { TICK = SECONDS_AN_HOUR / 2 };

// Millimetres.
static const double FILM_DEPTH = 0.4, SOAK_DEPTH = 8;

// Seconds over which the oldest rain fades in, so that none drops out of the past at once.
static const double FADE = 6.0 * SECONDS_AN_HOUR;

// Millimetres an hour from a wet surface, in Penman's form: what the sunshine and what the dry wind can carry off.
static double drying_rate(const Weather *weather)
{
    double light = weather->direct_normal * max_double(weather->sun.z, 0) + weather->diffuse_horizontal;
    double deficit = saturation_pressure(weather->air) * (1 - weather->humidity);
    return 0.02 + 0.0008 * light + 0.011 * (1 + 0.54 * weather->wind) * deficit;
}

static Wetting after_tick(Wetting before, const Weather *weather, double rain_share)
{
    const double hours = (double)TICK / SECONDS_AN_HOUR;
    double fallen = weather->rain * rain_share * hours, dried = drying_rate(weather) * hours;
    return (Wetting){clamp_double(before.film + (fallen - dried) / FILM_DEPTH, 0, 1),
                     clamp_double(before.soak + (fallen - dried * before.soak) / SOAK_DEPTH, 0, 1)};
}

void rain_recall(Wetting wetting[SLAB_STEPS], const Step steps[SLAB_STEPS], const Environment *environment,
                 double seconds)
{
    memset(wetting, 0, SLAB_STEPS * sizeof *wetting);
    if (environment->rain <= 0 && !(environment->weather && environment->weather->tracks[QUANTITY_RAIN].count))
        return;
    const double clock = environment->sun_source == SUN_FROM_TIME ? environment->time + seconds : 0;
    const double phase = clock - TICK * floor(clock / TICK), span = steps[0].before;
    Wetting before = {0};
    // Each tick has the weather of its start. The last one ends after the frame.
    for (int tick = (int)ceil(span / TICK), n = 1; tick >= 0; tick--) {
        double start = phase + (double)tick * TICK;
        Weather weather = weather_at(environment, seconds, start);
        Wetting after = after_tick(before, &weather, clamp_double((span - start) / FADE, 0, 1));
        for (; n < SLAB_STEPS && steps[n].before >= start - TICK; n++) {
            double share = (start - steps[n].before) / TICK;
            wetting[n] = (Wetting){mix(before.film, after.film, share), mix(before.soak, after.soak, share)};
        }
        before = after;
    }
}
