#include "thermal/spells.h"

#include "base/calendar.h"
#include "base/invariants.h"
#include "base/memory.h"
#include "thermal/sun.h"

#define MINUTE 60.0

// Its first mark is the next one to come.
typedef struct Rung {
    double spacing; // seconds
    int marks;
    double onset[2]; // the ages over which it takes over from the rung before
} Rung;

static const Rung RUNGS[SUN_RUNGS] = {
    {15 * MINUTE, 4, {1 * MINUTE, 3 * MINUTE}},
    {45 * MINUTE, 4, {12 * MINUTE, 27 * MINUTE}},
    {120 * MINUTE, 14, {40 * MINUTE, 80 * MINUTE}},
};

// The sine of a mark's least elevation. A lower sun gives little heat, and its maps would hold a whole forest.
static const double LOWEST_MARK = 0.1;

// The share of sunshine of this age that is left to a rung and those after it.
static double left_to(int rung, double age)
{
    return rung < SUN_RUNGS ? smooth_step(RUNGS[rung].onset[0], RUNGS[rung].onset[1], age) : 0;
}

static Vec3 lifted(Vec3 sun)
{
    if (sun.z >= LOWEST_MARK)
        return sun;
    return vec3_normalize(vec3_along((Vec3){0, 0, LOWEST_MARK}, vec3_normalize((Vec3){sun.x, sun.y, 0}), 1));
}

// Returns the seconds until its first mark.
static double lay_marks(SunMark *marks, int first, int index, const Environment *environment, double seconds)
{
    const Rung *rung = &RUNGS[index];
    const bool moves = environment->sun_source == SUN_FROM_TIME;
    const double clock = moves ? environment->time + seconds : 0, next = floor(clock / rung->spacing) + 1;
    for (int k = 0; k < rung->marks; k++) {
        double number = next - k, time = number * rung->spacing;
        // Not counted back from the frame, so that every frame finds the very same direction.
        Vec3 sun = moves ? sun_direction(environment, time - environment->time) : sun_before(environment, 0, -time);
        double onset = index ? (rung->onset[0] + rung->onset[1]) / 2 : SHORTEST_STAY;
        marks[first + k] = (SunMark){lifted(sun), max_double(clock - time + rung->spacing / 2, onset), index,
                                     first + (int)(number - rung->marks * floor(number / rung->marks))};
    }
    return next * rung->spacing - clock;
}

static void add_share(Spells *spells, int step, int spell, int part, double share)
{
    ASSERT(spells->share_count < (int)COUNT_OF(spells->shares) && spell < SPELLS);
    if (share > 0)
        spells->shares[spells->share_count++] =
            (SpellShare){(uint8_t)step, (uint8_t)spell, (uint8_t)part, (float)share};
}

// Spreads `share` evenly over the ages from `young` to `old`, which lie within a day.
static void spread(Spells *spells, int step, int first_spell, const Rung *rung, double lead, const double ages[2],
                   double share_a_second)
{
    const double length = rung->spacing / SPELL_PARTS, from = (ages[0] + lead) / length, to = (ages[1] + lead) / length;
    for (int part = (int)from; part < to; part++) {
        int within = min_int(part, (rung->marks - 1) * SPELL_PARTS - 1);
        add_share(spells, step, first_spell + within / SPELL_PARTS, within % SPELL_PARTS,
                  (min_double(to, part + 1) - max_double(from, part)) * length * share_a_second);
    }
}

void spells_lay(Spells *spells, const Step steps[SLAB_STEPS], const Environment *environment, double seconds)
{
    spells->share_count = 0;
    add_share(spells, SLAB_NOW, 0, 0, 1);
    for (int index = 0, first = 0; index < SUN_RUNGS; first += RUNGS[index++].marks) {
        double lead = lay_marks(spells->marks, first, index, environment, seconds);
        for (int n = 1; n < SLAB_NOW; n++) {
            // A step's weather is that of its end, and so stands for the time around that.
            double share = left_to(index, steps[n].before) - left_to(index + 1, steps[n].before);
            double length = (steps[n].length + steps[n + 1].length) / 2;
            double young = fmod(steps[n].before - steps[n + 1].length / 2, SECONDS_A_DAY), old = young + length;
            if (share <= 0)
                continue;
            spread(spells, n, 1 + first, &RUNGS[index], lead, (double[]){young, min_double(old, SECONDS_A_DAY)},
                   share / length);
            if (old > SECONDS_A_DAY)
                spread(spells, n, 1 + first, &RUNGS[index], lead, (double[]){0, old - SECONDS_A_DAY}, share / length);
        }
    }
}
