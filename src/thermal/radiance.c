#include "thermal/radiance.h"

#include "base/maths.h"
#include "base/memory.h"
#include "thermal/physics.h"

#include <string.h>

// ---- Clear air ------------------------------------------------------------------------------------------------------

// How much clear air absorbs and emits over a band: a coarse model of a few dozen spectral intervals.

enum { AIR_INTERVALS = 30 };

// The part of one interval that lies in the band.
typedef struct AirInterval {
    double shortest, longest; // µm
    double share;             // of the band's radiance at the air's temperature
    double water, gases;      // their lines: the squares of the optical depths of 1 km
    double continuum, haze;   // the optical depths of 1 km
} AirInterval;

typedef struct Air {
    AirInterval intervals[AIR_INTERVALS];
    int count;
    double kelvin; // at the ground
    double murk;   // the optical depth of 1 km of its fog and rain
} Air;

// Each runs from the end of the one before. Water's lines from 4.55 to 8.6 µm and beyond 10 µm are regrouped from
// Rodgers and Walshaw, "The computation of infra-red cooling rate in planetary atmospheres" (1966), as open-source
// programs quote it. The gases from 8.6 to 10 and to 12.5 µm are fitted to LOWTRAN, as are the haze's height and the
// continuum's factor. The rest are our estimates.
static const struct {
    double end;   // µm
    double water; // of the lines of 10 mm of precipitable water
    double gases; // of 1 km of dry air
} SPECTRUM[AIR_INTERVALS] = {
    // clang-format off
    {1.1,  0.02, 0},    {1.17, 0.45, 0},    {1.33, 0.1,  0.01}, {1.49, 3,    0},     // water at 1.13 and 1.38
    {1.78, 0.04, 0.01}, {1.97, 3.5,  0.02}, {2.08, 0.15, 0.2},  {2.4,  0.08, 0.03},  // water at 1.87, CO2 at 2.0
    {2.52, 0.8,  0.02}, {2.9,  12,   2},    {3.3,  1.4,  0.03}, {3.5,  0.4,  0.08},  // both at 2.7, methane at 3.3
    {4.17, 0.05, 0.03}, {4.42, 0.05, 12},   {4.55, 0.15, 0.45}, {4.88, 0.41, 0.06},  // CO2 at 4.3, N2O at 4.5
    {5.13, 0.96, 0.02}, {5.41, 2.4,  0.01}, {7.4,  11,   0},    {8,    1.5,  0.25},  // water at 6.3, methane at 7.7
    {8.6,  0.2,  0.03}, {10,   0.05, 0.054}, {12.5, 0.04, 0.023},                    // the long-wave window
    {13.3, 0.12, 0.12}, {13.9, 0.16, 0.8},  {16.7, 0.41, 8},                         // CO2 at 15
    {18,   0.9,  0.4},  {20,   1.5,  0},    {26.3, 3.4,  0},    {BAND_LONGEST, 9, 0}, // water's rotation
    // clang-format on
};

static const double HAZE = 0.015;       // per km
static const double WINDOW_START = 7.4; // µm, from which the continuum counts

// Kilometres over which each absorber thins by e. The haze's also stands for the trace gases that the spectrum lacks.
static const double WATER_HEIGHT = 2.2, GAS_HEIGHT = 6.25, CONTINUUM_HEIGHT = 1.25, HAZE_HEIGHT = 3.6;
static const double PRESSURE_HEIGHT = 8.4;

static const double LAPSE_RATE = 5, TROPOPAUSE = 11;                 // K/km, km
static const double LAYER_TOPS[] = {0.1, 0.4, 1, 2, 3.5, 6, 10, 30}; // km above the ground

// Of water vapour at 296 K, in cm²/(g atm): the fit of Roberts, Selby and Biberman, "Infrared continuum absorption by
// atmospheric water vapor in the 8-12 µm window" (1976), as it is quoted. It is a tenth over LOWTRAN's.
static double continuum_coefficient(double wavelength)
{
    return wavelength < WINDOW_START ? 0 : 0.9 * (4.18 + 5578 * portable_exp(-78.7 / wavelength));
}

// Fog: Koschmieder's law, carried to the band as by Kim, McArthur and Korevaar, "Comparison of laser beam propagation
// at 785 nm and 1550 nm in fog and haze" (2001). Rain: the law that LOWTRAN has for Marshall and Palmer's drops.
static double murk_of(const double band[2], double visibility, double rain)
{
    double km = visibility / 1000, power = km > 6 ? 1.3 : km > 1 ? 0.16 * km + 0.34 : max_double(km - 0.5, 0);
    double fog = isnan(km) ? 0 : 3.912 / km * portable_pow((band[0] + band[1]) / 2 / 0.55, -power);
    return fog + 0.365 * portable_pow(rain, 0.63);
}

static void air_prepare(Air *air, const double band[2], const Weather *weather)
{
    double celsius = clamp_double(weather->air, -100, 100), kelvin = celsius + KELVIN_AT_0_CELSIUS;
    double pressure = weather->humidity * saturation_pressure(celsius);
    double vapour = 216.7 * pressure / kelvin; // g/m³, which is mm of precipitable water in each km
    double atmospheres = pressure / 1013.25 * portable_exp(1800 * (1 / kelvin - 1 / 296.0)) + 0.002;
    double whole = planck_integral(band[0], band[1], kelvin);
    double thinning = portable_exp(-weather->elevation / 1000 / PRESSURE_HEIGHT); // which also narrows the lines
    double haze = HAZE * portable_exp(-weather->elevation / 1000 / HAZE_HEIGHT);

    air->kelvin = kelvin;
    air->count = 0;
    for (int i = 0; i < AIR_INTERVALS; i++) {
        double shortest = max_double(i ? SPECTRUM[i - 1].end : BAND_SHORTEST, band[0]);
        double longest = min_double(SPECTRUM[i].end, band[1]);
        if (shortest < longest)
            air->intervals[air->count++] = (AirInterval){
                .shortest = shortest,
                .longest = longest,
                .share = planck_integral(shortest, longest, kelvin) / whole,
                .water = SPECTRUM[i].water * SPECTRUM[i].water * vapour / 10 * thinning,
                .gases = SPECTRUM[i].gases * SPECTRUM[i].gases * thinning * thinning,
                .continuum = continuum_coefficient((shortest + longest) / 2) * vapour / 10 * atmospheres,
                .haze = haze,
            };
    }
}

// Goody's random band: depth grows with the path until the centres of the lines are black, and then with its root.
static double line_depth(double squared)
{
    return squared / sqrt(squared + 0.002);
}

// Kilometres of the air at the ground that hold as much of each absorber as a path does.
typedef struct Amounts {
    double water, gases, continuum, haze;
} Amounts;

// `stretch` multiplies the amounts.
static double transmission(const AirInterval *interval, Amounts km, double stretch)
{
    return portable_exp(-line_depth(interval->water * km.water * stretch) -
                        line_depth(interval->gases * km.gases * stretch) -
                        (interval->continuum * km.continuum + interval->haze * km.haze) * stretch);
}

// Of a level path.
static double air_transmission(const Air *air, double metres)
{
    double sum = 0;
    for (int i = 0; i < air->count; i++)
        sum += air->intervals[i].share * transmission(&air->intervals[i], (Amounts){1, 1, 1, 1}, metres / 1000);
    return sum;
}

// Of the whole atmosphere, along a ray whose z is `height`.
static double air_slant_transmission(const AirInterval *interval, double height)
{
    return transmission(interval, (Amounts){WATER_HEIGHT, GAS_HEIGHT, CONTINUUM_HEIGHT, HAZE_HEIGHT}, 1 / height);
}

static double amount_below(double top, double scale_height)
{
    return scale_height * (1 - portable_exp(-top / scale_height));
}

// Each layer emits what it takes away from the path's transmission.
// The sky's radiance along such a ray, over that of a black body as warm as the air at the ground.
static double air_clear_sky(const Air *air, double height)
{
    double sum = 0, bottom = 0, absorbed[AIR_INTERVALS] = {0};
    for (size_t layer = 0; layer < COUNT_OF(LAYER_TOPS); layer++) {
        double top = LAYER_TOPS[layer];
        double kelvin = air->kelvin - LAPSE_RATE * min_double((bottom + top) / 2, TROPOPAUSE);
        Amounts below = {amount_below(top, WATER_HEIGHT), amount_below(top, GAS_HEIGHT),
                         amount_below(top, CONTINUUM_HEIGHT), amount_below(top, HAZE_HEIGHT)};
        for (int i = 0; i < air->count; i++) {
            const AirInterval *interval = &air->intervals[i];
            double emissivity = 1 - transmission(interval, below, 1 / height) - absorbed[i];
            sum += interval->share * emissivity *
                   planck_ratio((interval->shortest + interval->longest) / 2, kelvin, air->kelvin);
            absorbed[i] += emissivity;
        }
        bottom = top;
    }
    return sum;
}

// ---- The sky --------------------------------------------------------------------------------------------------------

static const double MURK_HEIGHT = 0.25; // km
static const double CLOUD_DROP = 4;     // K by which an overcast zenith is colder than the air at the ground
static const double LOW_SKY = 0.35;     // the z at which the sky's curve is fitted, beside horizon and zenith
static const double LOW_CLOUD = 0.68;   // the share of that drop there
// The z at which the sky is as bright as its mean over an upright surface's view, and over a level one's.
static const double WALL_HEIGHT = 0.3, LEVEL_HEIGHT = 0.6;

static float sky_at(const Surroundings *around, double height)
{
    return (float)((double)around->horizon + (double)around->sky.rise * height / (height + (double)around->sky.bend));
}

// `shortfalls` are the shares by which the zenith and LOW_SKY fall short of the horizon.
static SkyCurve fit_sky(double horizon, const double shortfalls[2])
{
    // The limits keep the curve falling, and positive after rounding.
    double zenith = clamp_double(shortfalls[0], 1e-9, 0.9999);
    double reached = clamp_double(shortfalls[1] / zenith, 1.05 * LOW_SKY, 0.99);
    double bend = LOW_SKY * (1 - reached) / (reached - LOW_SKY);
    return (SkyCurve){(float)(-horizon * zenith * (1 + bend)), (float)bend};
}

static void set_weather_sky(Surroundings *around, const Planck *planck, const Air *air, const Weather *weather)
{
    const double horizon = (double)around->air, cover = weather->cloud;
    const double cloud = 1 - planck_radiance(planck, weather->air - CLOUD_DROP) / horizon;
    double clear[2], overcast[2], mean[2];
    for (int k = 0; k < 2; k++) {
        double height = k ? LOW_SKY : 1, through = portable_exp(-air->murk * MURK_HEIGHT / height);
        clear[k] = (1 - air_clear_sky(air, height)) * through;
        overcast[k] = cloud * (k ? LOW_CLOUD : 1) * through;
        mean[k] = mix(clear[k], overcast[k], cover);
    }
    around->horizon = around->cover = around->air;
    around->sky = fit_sky(horizon, mean);
    // The logistic function is within 0.01 of the normal distribution's.
    double odds = (1 - clamp_double(cover, 1e-6, 1 - 1e-6)) / clamp_double(cover, 1e-6, 1 - 1e-6);
    around->clouds = (Clouds){fit_sky(horizon, clear), fit_sky(horizon, overcast), (float)cover,
                              .threshold = (float)(portable_log(odds) / 1.702)};
}

static void set_uniform_sky(Surroundings *around, double radiance)
{
    around->horizon = around->cover = (float)radiance;
    around->sky = (SkyCurve){0, 1};
    around->clouds = (Clouds){.clear = around->sky, .overcast = around->sky};
}

// The wind is a westerly, and stronger aloft. That of the scene's own time keeps blowing, or a lull would carry the
// clouds back. Scenes at other times start with other clouds.
static void set_drift(Clouds *clouds, const Environment *environment, double seconds)
{
    static const double ALOFT = 3, USUAL_SPEED = 6, HEADING[2] = {0.94, 0.34};
    double start = environment->sun_source == SUN_FROM_TIME ? environment->time * USUAL_SPEED : 0;
    double metres = start + ALOFT * weather_at(environment, 0, 0).wind * seconds;
    clouds->drift[0] = HEADING[0] * metres;
    clouds->drift[1] = HEADING[1] * metres;
}

// Cox and Munk's mean square slope (1954), for the wind at 12.5 m, but glassy in a calm. The length is an estimate.
static void set_waves(Surroundings *around, double wind)
{
    around->wave_slope = (float)(smooth_step(0, 2, wind) * sqrt((0.003 + 0.00512 * 1.38 * wind) / 2));
    around->wave_length = (float)min_double(0.5 + 0.5 * wind * wind, 80);
}

// ---- The sun --------------------------------------------------------------------------------------------------------

static const double SUN_KELVIN = 5772;
static const double SUNLIGHT_END = 6; // µm. Beyond it, reflected sun adds a fraction of a kelvin to most things

// In W/m² on a surface that faces the sun.
static double sunlight_in_band(const Air *air, const Weather *weather)
{
    double height = max_double(weather->sun.z, 0.1), passed = 0;
    for (int i = 0; i < air->count; i++) {
        const AirInterval *interval = &air->intervals[i];
        passed += planck_integral(interval->shortest, interval->longest, SUN_KELVIN) *
                  air_slant_transmission(interval, height);
    }
    // Meinel's transmission of all sunlight leads from the weather's beam back to the one above the air.
    double above_air = weather->direct_normal / portable_pow(0.7, portable_pow(height, -0.678));
    return above_air * passed / planck_integral(0.1, 1000, SUN_KELVIN);
}

static void set_sun(Surroundings *around, const Planck *planck, const Air *air, const Weather *weather)
{
    around->has_sun = planck->band[0] < SUNLIGHT_END && weather->direct_normal > 0;
    around->sunlight = around->has_sun ? (float)(sunlight_in_band(air, weather) / PI) : 0;
    vec3_to_floats(weather->sun, around->sun);
}

// ---- The path -------------------------------------------------------------------------------------------------------

static const double LN_2 = 0.6931471805599453;

static void set_depth_piece(Surroundings *around, int piece, double offset, double slope)
{
    float halvings[2] = {(float)(offset / LN_2), (float)(slope / LN_2)};
    memcpy(&around->depth_offset[piece], &halvings[0], sizeof *halvings);
    memcpy(&around->depth_slope[piece], &halvings[1], sizeof *halvings);
}

static void set_weather_path(Surroundings *around, const Air *air)
{
    double start = 0, depth_at_start = 0;
    for (int piece = 0; piece < DEPTH_PIECES; piece++) {
        double end = 2 * start + 2;
        double depth_at_end = -portable_log(max_double(air_transmission(air, end), 1e-30)) + air->murk * end / 1000;
        double slope = (depth_at_end - depth_at_start) / (end - start);
        set_depth_piece(around, piece, depth_at_start - slope * start, slope);
        start = end;
        depth_at_start = depth_at_end;
    }
}

static void set_uniform_path(Surroundings *around, double extinction)
{
    for (int piece = 0; piece < DEPTH_PIECES; piece++)
        set_depth_piece(around, piece, 0, extinction / 1000);
}

// ---- All of it ------------------------------------------------------------------------------------------------------

static const double GROUND_EMISSIVITY = 0.95;

static float ground_radiance(const Surroundings *around, const Planck *planck, double celsius)
{
    double from_above = (double)around->level_sky + (double)around->sunlight * max_double((double)around->sun[2], 0);
    return (float)mix(from_above, planck_radiance(planck, celsius), GROUND_EMISSIVITY);
}

void surroundings_update(Surroundings *surroundings, const Planck *planck, const Environment *environment,
                         const Weather *weather, double seconds, double ground_celsius, bool has_terrain)
{
    Air air;
    air_prepare(&air, planck->band, weather);
    air.murk = murk_of(planck->band, environment->visibility, weather->rain);
    surroundings->air = (float)planck_radiance(planck, weather->air);

    bool sky_is_uniform = !isnan(environment->sky_temperature);
    if (sky_is_uniform)
        set_uniform_sky(surroundings, planck_radiance(planck, environment->sky_temperature));
    else
        set_weather_sky(surroundings, planck, &air, weather);
    surroundings->wall_sky = sky_at(surroundings, WALL_HEIGHT);
    surroundings->level_sky = sky_at(surroundings, LEVEL_HEIGHT);

    set_drift(&surroundings->clouds, environment, seconds);
    set_waves(surroundings, weather->wind);
    set_sun(surroundings, planck, &air, weather);
    surroundings->ground =
        sky_is_uniform && !has_terrain ? surroundings->horizon : ground_radiance(surroundings, planck, ground_celsius);

    if (isnan(environment->extinction))
        set_weather_path(surroundings, &air);
    else
        set_uniform_path(surroundings, environment->extinction);
}
