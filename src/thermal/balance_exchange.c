#include "thermal/balance_exchange.h"

#include "thermal/physics.h"

#define PSYCHROMETRIC_CONSTANT 0.66 // hPa/K
#define AIR_HEAT_CAPACITY 1200.0    // J/m³ K
#define WET_CONDUCTANCE 0.02        // m/s of vapour through a surface with an evaporation of 1
#define RAIN_TRANSFER 1.16          // W/m² K that rain carries off, for each mm an hour
#define DRYING_DEFICIT 3.0          // hPa

// Free convection's transfer is the root of this times the excess over the air: 1.52 ΔT^(1/3) W/m² K at 20 K.
#define BUOYANCY 0.85

static Moment moment_of(Weather weather)
{
    double saturation = saturation_pressure(weather.air);
    double light = weather.direct_normal * max_double(weather.sun.z, 0) + weather.diffuse_horizontal;
    return (Moment){
        weather,
        .air_infrared = black_body_infrared(weather.air),
        .ground_light = GROUND_ALBEDO * light,
        .wind_transfer = 2.8 + 3 * weather.wind, // Watmuff, Charters and Proctor (1977)
        .deficit = saturation * (1 - weather.humidity),
        .vapour_slope = saturation_pressure(weather.air + 1) - saturation,
        .stomata = (light + 5) / (light + 100),
    };
}

// Days near saturation keep things damp, and stand in for rain that the weather does not tell of. Never quite 0.
static double dampness(const Past *past)
{
    double sum = 0;
    for (int n = 1; n < SLAB_STEPS; n++)
        sum += portable_exp(-past->moments[n].deficit / DRYING_DEFICIT) * past->steps[n].length;
    return mix(0.01, 1, sum / past->steps[0].before);
}

// Ponds and rivers keep near the mean of the air, until they freeze.
static double water_temperature(const Past *past)
{
    double given = past->moments[SLAB_NOW].weather.water, sum = 0;
    if (!isnan(given))
        return given;
    for (int n = 1; n < SLAB_STEPS; n++)
        sum += past->moments[n].weather.air * past->steps[n].length;
    return max_double(sum / past->steps[0].before, 0);
}

void past_recall(Past *past, const Environment *environment, double seconds)
{
    slab_lay_steps(past->steps);
    for (int n = 1; n < SLAB_STEPS; n++)
        past->moments[n] = moment_of(weather_at(environment, seconds, past->steps[n].before));
    rain_recall(past->wetting, past->steps, environment, seconds);
    past->dampness = dampness(past);
    past->water = water_temperature(past);

    Finish dirt = finish_of_surface(SURFACE_DIRT);
    Face face = face_of_reference(past, &dirt); // which sees no ground itself
    SlabHistory ground;
    face_run(&face, &ground);
    for (int n = 1; n < SLAB_STEPS; n++)
        past->moments[n].ground_infrared =
            mix(past->moments[n].weather.sky_infrared, black_body_infrared(ground.front[n]), dirt.substance.emissivity);
    past->ground = ground.front[SLAB_NOW];
}

Face face_of_reference(const Past *past, const Finish *finish)
{
    const Substance *substance = &finish->substance;
    return (Face){past, finish, {0, 0, 1}, (substance->absorptivity_black + substance->absorptivity_white) / 2};
}

static Flux radiation(const Face *face, const Moment *moment, double celsius)
{
    const Weather *weather = &moment->weather;
    double sky_view = (1 + face->normal.z) / 2, emissivity = face->finish->substance.emissivity;
    double light = weather->direct_normal * max_double(vec3_dot(face->normal, weather->sun), 0) +
                   mix(moment->ground_light, weather->diffuse_horizontal, sky_view);
    double infrared = mix(moment->ground_infrared, weather->sky_infrared, sky_view);
    double kelvin = celsius + KELVIN_AT_0_CELSIUS, per_kelvin = STEFAN_BOLTZMANN * kelvin * kelvin * kelvin;
    return (Flux){face->absorptivity * light + emissivity * (infrared - per_kelvin * kelvin),
                  4 * emissivity * per_kelvin};
}

// Plants open with the light. Anything else dries out in dry weather, the sooner the less wet it is.
static double wetness(const Face *face, int step)
{
    const Wetting *rain = &face->past->wetting[step];
    double evaporation = face->finish->substance.evaporation;
    double left = evaporation * mix(face->past->dampness, 1, rain->soak);
    bool is_plant = face->finish->surface == SURFACE_GRASS || face->finish->surface == SURFACE_LEAVES;
    return mix(is_plant ? evaporation * face->past->moments[step].stomata : left / (1 - evaporation + left), 1,
               rain->film);
}

// Penman and Monteith: vapour passes the surface and then the air beside it. `convection` is in W/m² K. Rain falls as
// cold as a wet bulb.
static Flux evaporation(const Face *face, int step, double excess, double convection)
{
    const Moment *moment = &face->past->moments[step];
    double pores = wetness(face, step) * WET_CONDUCTANCE * AIR_HEAT_CAPACITY;
    double per_pressure = pores * convection / ((pores + convection) * PSYCHROMETRIC_CONSTANT);
    double rain = RAIN_TRANSFER * moment->weather.rain;
    return (Flux){-per_pressure * (moment->deficit + moment->vapour_slope * excess) -
                      rain * (excess + moment->deficit / (moment->vapour_slope + PSYCHROMETRIC_CONSTANT)),
                  per_pressure * moment->vapour_slope + rain};
}

Exchange face_exchange(const Face *face, int step, double celsius)
{
    const Moment *moment = &face->past->moments[step];
    const Substance *substance = &face->finish->substance;
    double excess = celsius - moment->weather.air, rising = BUOYANCY * max_double(excess, 0);
    double plate = sqrt(moment->wind_transfer * moment->wind_transfer + rising);
    double convection = substance->convection * plate;
    bool is_moist = substance->evaporation > 0 || face->past->wetting[step].film > 0 || moment->weather.rain > 0;
    return (Exchange){radiation(face, moment, celsius),
                      {-convection * excess, convection + substance->convection * rising / (2 * plate)},
                      is_moist ? evaporation(face, step, excess, convection) : (Flux){0}};
}

Flux face_flux(const Face *face, int step, double celsius)
{
    Exchange heat = face_exchange(face, step, celsius);
    return (Flux){heat.radiation.gain + heat.convection.gain + heat.evaporation.gain,
                  heat.radiation.transfer + heat.convection.transfer + heat.evaporation.transfer};
}

static Flux front_of_face(const void *face, int step, double celsius)
{
    return face_flux(face, step, celsius);
}

void face_run(const Face *face, SlabHistory *history)
{
    const Substance *substance = &face->finish->substance;
    SlabLoad load = {.front = front_of_face, .context = face};
    for (int n = 1; n < SLAB_STEPS; n++)
        load.behind[n] = isnan(substance->interior_temperature) ? face->past->moments[n].weather.air
                                                                : substance->interior_temperature;
    slab_run(substance, face->past->steps, &load, history);
}
