// Turns one run of a level, mid-grey slab into a formula for every normal, luminance and shade.
//
// One adjoint run, backward, gives the weight of each past step's heat in the present temperature. Another normal or
// absorptivity changes the heat of each step, so its temperature is a weighted sum: a line in normal.z for sky and
// ground, and max(0, normal . beam) for each beam. One quadratic term makes up for what is not linear.
#include "thermal/balance.h"

#include "thermal/balance_exchange.h"

#include <string.h>

#define HOUR 3600.0

typedef struct BalanceInputs {
    Settings settings; // they own their weather, so that no other can take its address
    double seconds;
    ARRAY(Finish) finishes;
    Past past;
    Spells spells;
    double memory[SLAB_STEPS]; // 1 now, and less for the steps that heavy things are forgetting
} BalanceInputs;

static void recall_weather(Balances *balances, const Settings *settings, double seconds)
{
    BalanceInputs *inputs = balances->inputs;
    settings_assign(&inputs->settings, settings);
    inputs->seconds = seconds;
    past_recall(&inputs->past, &settings->environment, seconds);
    spells_lay(&inputs->spells, inputs->past.steps, &settings->environment, seconds);
    for (int n = 1; n < SLAB_STEPS; n++)
        inputs->memory[n] = portable_exp(-inputs->past.steps[n].before / (4 * HOUR));
    balances->weather = inputs->past.moments[SLAB_NOW].weather;
    balances->ground = inputs->past.ground;
    memcpy(balances->marks, inputs->spells.marks, sizeof balances->marks);
}

// Kelvin now, for a surface that would absorb all of each kind of radiation over the whole past.
typedef struct Sums {
    double sky_infrared, ground_infrared, air_infrared, sky_light, ground_light;
    double weight, recent_weight; // K per W/m²
} Sums;

static Sums weigh_past(const BalanceInputs *inputs, const SlabHistory *history)
{
    Sums sums = {0};
    for (int n = 1; n < SLAB_STEPS; n++) {
        const Moment *moment = &inputs->past.moments[n];
        double weight = history->weight[n];
        sums.sky_infrared += weight * moment->weather.sky_infrared;
        sums.ground_infrared += weight * moment->ground_infrared;
        sums.air_infrared += weight * moment->air_infrared;
        sums.sky_light += weight * moment->weather.diffuse_horizontal;
        sums.ground_light += weight * moment->ground_light;
        sums.recent_weight += weight * inputs->memory[n];
        sums.weight += weight;
    }
    return sums;
}

static void set_beam(Beam *beam, Vec3 toward, const double parts[SPELL_PARTS], const Finish *finish)
{
    double kelvin = vec3_length(toward), whole = 0, later = 0;
    vec3_to_floats(toward, beam->toward);
    // A sward takes the sun as level ground does, a tree's leaves as the upper half of a ball, and its wood as a whole
    // one.
    beam->on_crown =
        (float)(finish->surface == SURFACE_GRASS ? toward.z
                                                 : (kelvin + (finish->surface == SURFACE_TRUNK ? 0 : toward.z)) / 4);
    for (int part = 0; part < SPELL_PARTS; part++)
        whole += parts[part];
    for (int part = 0; part < SPELL_PARTS; part++) {
        later += parts[part];
        float share = whole > 0 ? (float)(later / whole) : 0;
        memcpy(&beam->gathered[part + 1], &share, sizeof share);
    }
}

// About the most kelvin that its shadow can take. The ground is never steep.
static double shadow_depth(const Beam *beam, const Finish *finish)
{
    const Vec3 toward = vec3_from_floats(beam->toward);
    const bool is_ground =
        finish->surface == SURFACE_GRASS || finish->surface == SURFACE_DIRT || finish->surface == SURFACE_ROAD;
    return max_double(finish->substance.absorptivity_black, finish->substance.absorptivity_white) *
           (is_ground ? 0.85 * toward.z + 0.15 * vec3_length(toward) : vec3_length(toward));
}

// A look-up is dear, so a spell's shadow fades out as its depth falls from twice the faintest to that. The others are
// deepened for it, or lasting shade would get some sun.
static void choose_shadows(Balance *balance, const Finish *finish)
{
    const double FAINTEST_KELVIN = 0.08, FAINTEST_SHARE = 0.04;
    double whole = 0, felt = 0;
    for (int spell = 0; spell < SPELLS; spell++)
        whole += shadow_depth(&balance->beams[spell], finish);
    const double faintest = max_double(FAINTEST_KELVIN, FAINTEST_SHARE * whole);
    for (int spell = 0; spell < SPELLS; spell++) {
        Beam *beam = &balance->beams[spell];
        beam->felt = (float)smooth_step(faintest, 2 * faintest, shadow_depth(beam, finish));
        balance->shaded |= (uint32_t)(beam->felt > 0) << spell;
        felt += beam->felt * shadow_depth(beam, finish);
    }
    for (int spell = 0; spell < SPELLS && felt > 0; spell++)
        balance->beams[spell].felt *= (float)min_double(whole / felt, 1.5);
}

static void set_beams(Balance *balance, const BalanceInputs *inputs, const SlabHistory *history, const Finish *finish)
{
    Vec3 toward[SPELLS] = {{0}};
    double parts[SPELLS][SPELL_PARTS] = {{0}};
    for (const SpellShare *of = inputs->spells.shares; of < inputs->spells.shares + inputs->spells.share_count; of++) {
        const Weather *weather = &inputs->past.moments[of->step].weather;
        double kelvin = history->weight[of->step] * weather->direct_normal * of->share;
        toward[of->spell] = vec3_along(toward[of->spell], weather->sun, kelvin);
        parts[of->spell][of->part] += fabs(kelvin);
    }
    for (int spell = 0; spell < SPELLS; spell++) {
        if (toward[spell].z <= 0 || vec3_length(toward[spell]) < 0.002)
            continue;
        set_beam(&balance->beams[spell], toward[spell], parts[spell], finish);
        balance->lit |= 1U << spell;
        balance->level_sun += (float)toward[spell].z;
    }
    choose_shadows(balance, finish);
    balance->crown_up = finish->surface == SURFACE_GRASS ? 1 : finish->surface == SURFACE_TRUNK ? 0 : 0.5F;
}

// Radiation and free convection both grow faster than the temperature, so large departures fall short of linear.
static void set_bend(Balance *balance, const Face *face, const Sums *sums)
{
    const double span = 15;
    double curvature =
        (2 * face_flux(face, SLAB_NOW, balance->level).gain - face_flux(face, SLAB_NOW, balance->level + span).gain -
         face_flux(face, SLAB_NOW, balance->level - span).gain) /
        (span * span);
    double bend = max_double(curvature * sums->recent_weight / 2, 1e-6);
    balance->bend = (float)bend;
    balance->bend_limit = (float)(0.2 / bend);
}

static double half_time(const Past *past, const SlabHistory *history, double weight)
{
    double left = weight / 2;
    int n = SLAB_NOW;
    for (; n > 1 && left > history->weight[n]; n--)
        left -= history->weight[n];
    return max_double(past->steps[n].before + past->steps[n].length * clamp_double(left / history->weight[n], 0, 1), 1);
}

// The deviations of a material's properties over their means, at an unevenness of 1. Estimates, which give asphalt the
// spread that real frames show.
static const struct {
    double absorptivity, reflectance, storage, convection, moisture;
} SPREAD = {0.022, 0.05, 0.05, 0.03, 0.08};

// Changing a property by some share changes its heat at each step by that share, and the weights do the rest.
static void set_unevenness(Balance *balance, const Face *face, const SlabHistory *history)
{
    double stored = 0, convected = 0, evaporated = 0, amount = face->finish->substance.unevenness;
    for (int n = 1; n < SLAB_STEPS && amount > 0; n++) {
        Exchange heat = face_exchange(face, n, history->front[n]);
        stored += history->weight[n] * (heat.radiation.gain + heat.convection.gain + heat.evaporation.gain);
        convected += history->weight[n] * heat.convection.gain;
        evaporated += history->weight[n] * heat.evaporation.gain;
    }
    double sun = face->absorptivity * balance->level_sun, moisture = SPREAD.moisture * evaporated / 2;
    balance->is_uneven = amount > 0;
    balance->uneven = (Unevenness){
        .absorbed = (float)(amount * SPREAD.absorptivity),
        .reflected = (float)(amount * SPREAD.reflectance),
        .dark = (float)(amount * -moisture),
        .dense = (float)(amount * (SPREAD.convection * convected - SPREAD.storage * stored + moisture)),
        .sunny = (float)(0.8 * sun / (sun + 6)),
    };
}

// Plants shed the film, and soil drinks much of it.
static float shining_share(const Past *past, SurfaceKind surface)
{
    double share = surface == SURFACE_GRASS || surface == SURFACE_LEAVES || surface == SURFACE_TRUNK ? 0
                   : surface == SURFACE_DIRT                                                         ? 0.3
                                                                                                     : 1;
    return (float)(share * past->wetting[SLAB_NOW].film);
}

static double level_with_interior(const Past *past, Finish finish, double interior_temperature)
{
    finish.substance.interior_temperature = interior_temperature;
    Face face = face_of_reference(past, &finish);
    SlabHistory history;
    face_run(&face, &history);
    return history.front[SLAB_NOW];
}

// What lies behind is a heat source like an object's own, whose ratio is the share of a change that reaches the front.
static void set_interior(Balance *balance, const Past *past, const Finish *finish, double level)
{
    double interior = finish->substance.interior_temperature;
    if (isnan(interior))
        return;
    double share = min_double(level_with_interior(past, *finish, interior + 1) - level, 1);
    if (share < 1e-6)
        return;
    balance->interior_share = (float)share;
    balance->interior_rise = (float)((level - level_with_interior(past, *finish, NAN)) / share);
}

static Balance solve_balance(const BalanceInputs *inputs, const Finish *finish)
{
    if (finish->surface == SURFACE_FIXED || finish->surface == SURFACE_WATER)
        return (Balance){.level = (float)(finish->surface == SURFACE_FIXED ? finish->temperature : inputs->past.water),
                         .half_time = 1};

    Face face = face_of_reference(&inputs->past, finish);
    SlabHistory history;
    face_run(&face, &history);
    Sums sums = weigh_past(inputs, &history);

    const Substance *substance = &finish->substance;
    Balance balance = {
        .level = (float)history.front[SLAB_NOW],
        .absorptivity_black = (float)substance->absorptivity_black,
        .absorptivity_span = (float)(substance->absorptivity_white - substance->absorptivity_black),
        .per_up = {(float)(substance->emissivity * (sums.sky_infrared - sums.ground_infrared) / 2),
                   (float)((sums.sky_light - sums.ground_light) / 2)},
        .covered = {(float)(substance->emissivity * (sums.air_infrared - sums.sky_infrared)), (float)-sums.sky_light},
        .per_flux = (float)(substance->emissivity * sums.weight),
        .half_time = (float)half_time(&inputs->past, &history, sums.weight),
        .wet = shining_share(&inputs->past, finish->surface),
    };
    set_beams(&balance, inputs, &history, finish);
    balance.upright =
        (Warmth){(float)(-balance.per_up.infrared - face.absorptivity * (sums.sky_light + balance.level_sun)),
                 (float)((sums.sky_light + sums.ground_light) / 2)};
    set_bend(&balance, &face, &sums);
    set_unevenness(&balance, &face, &history);
    set_interior(&balance, &inputs->past, finish, history.front[SLAB_NOW]);
    return balance;
}

static bool has_weather_of(const BalanceInputs *inputs, const Environment *environment, double seconds)
{
    // Bytes that differ in padding alone only cost the work again.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    return inputs->seconds == seconds && memcmp(&inputs->settings.environment, environment, sizeof *environment) == 0;
}

bool balances_update(Balances *balances, const Settings *settings, const Finish *finishes, size_t count, double seconds,
                     Report *report)
{
    if (!balances->inputs) {
        balances->inputs = memory_alloc(1, sizeof *balances->inputs, report);
        if (!balances->inputs)
            return false;
        balances->inputs->seconds = NAN;
    }
    BalanceInputs *inputs = balances->inputs;
    if (!ARRAY_RESERVE(balances->items, count, report) || !ARRAY_RESERVE(inputs->finishes, count, report))
        return false;
    if (!has_weather_of(inputs, &settings->environment, seconds)) {
        recall_weather(balances, settings, seconds);
        inputs->finishes.count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (i < inputs->finishes.count && finishes_compare(&inputs->finishes.items[i], &finishes[i]) == 0)
            continue;
        inputs->finishes.items[i] = finishes[i];
        balances->items.items[i] = solve_balance(inputs, &finishes[i]);
    }
    balances->items.count = inputs->finishes.count = count;
    return true;
}

void balances_free(Balances *balances)
{
    if (balances->inputs) {
        settings_free(&balances->inputs->settings);
        ARRAY_FREE(balances->inputs->finishes);
    }
    memory_free(balances->inputs);
    ARRAY_FREE(balances->items);
    *balances = (Balances){0};
}
