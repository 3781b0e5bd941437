#include "app/run/reach.h"

#include "io/keys/named_cameras.h"
#include "scene/weather_file.h"
#include "sensor/detector.h"
#include "thermal/classic.h"
#include "thermal/planck_kernel.h"
#include "thermal/radiance_kernel.h"

// A set of heat sources has a bit for each.
enum { SOURCE_SETS = 1 << BOLO_HEAT_SOURCES };

static const double NOISE_DEVIATIONS = 7;
static const double WALL_MARGIN = 15; // K by which a slope may be warmer than the level surface that is worked out
static const double BRIGHTEST_WEATHER = 1.2;  // a weather file's sunshine, over that of the scene's keys
static const double GRAZING_EMISSIVITY = 0.5; // the share of it that is left some 80° off the normal

// ---- The hottest weather --------------------------------------------------------------------------------------------

typedef struct Extremes {
    const Scene *scene;
    const Sensor *sensor;
    bool is_physical, any_sun;
    Climate coldest, warmest; // by their air
    double noise;             // K
    Surroundings noon;        // where the band sees reflected sunlight
} Extremes;

static void find_air(Extremes *extremes)
{
    const Settings *settings = &extremes->scene->settings;
    const Environment *environment = &settings->environment;
    Climate climate = {environment, .constants = &settings->thermal};
    if (!extremes->any_sun)
        climate = climate_at(settings, 0);
    extremes->coldest = extremes->warmest = climate;
    if (environment->weather) {
        const Track *air = &environment->weather->tracks[QUANTITY_AIR];
        extremes->coldest.air = extremes->warmest.air = air->items[0].value;
        for (size_t i = 1; i < air->count; i++) {
            extremes->coldest.air = min_double(extremes->coldest.air, air->items[i].value);
            extremes->warmest.air = max_double(extremes->warmest.air, air->items[i].value);
        }
    } else if (extremes->any_sun) {
        extremes->coldest.air = environment->air_temperature - fabs(environment->air_temperature_daytime_coef);
        extremes->warmest.air = environment->air_temperature + fabs(environment->air_temperature_daytime_coef);
    }
}

// Noon on the equator in the warmest air, unless the sun stays down. The result borrows from the scene.
static Settings hottest_settings(const Extremes *extremes)
{
    Settings settings = extremes->scene->settings;
    Environment *environment = &settings.environment;
    if (!extremes->any_sun && extremes->warmest.sun.z <= 0)
        return settings;
    if (environment->weather) {
        environment->wind_speed = environment->cloud_cover = 0;
        environment->sun_strength = BRIGHTEST_WEATHER;
        const Track *water = &environment->weather->tracks[QUANTITY_WATER];
        environment->has_water_temperature |= water->count > 0;
        environment->water_temperature = max_double(environment->water_temperature, track_largest(water));
    }
    environment->weather = NULL;
    environment->site_weather = NULL;
    environment->sun_source = SUN_FROM_DIRECTION;
    environment->sun_direction = (Vec3){0, 0, 1};
    environment->latitude = environment->air_temperature_daytime_coef = 0;
    environment->air_temperature = extremes->warmest.air;
    return settings;
}

// Runs each finish, at its darkest, through those days.
static bool run_hottest_days(Reach *reach, Extremes *extremes, Report *report)
{
    const Scene *scene = extremes->scene;
    Settings settings = hottest_settings(extremes);
    Finish *finishes = memory_copy(scene->finishes.items, scene->finishes.count, sizeof *finishes, report);
    if (!finishes)
        return false;
    for (size_t i = 0; i < scene->finishes.count; i++) {
        Substance *substance = &finishes[i].substance;
        substance->absorptivity_black = substance->absorptivity_white =
            max_double(substance->absorptivity_black, substance->absorptivity_white);
    }
    bool ok = balances_update(&reach->balances, &settings, finishes, scene->finishes.count, 0, report) &&
              (reach->planck || (reach->planck = memory_alloc(1, sizeof *reach->planck, report)));
    memory_free(finishes);
    if (ok) {
        planck_prepare(reach->planck, extremes->sensor->band);
        surroundings_update(&extremes->noon, reach->planck, &settings.environment, &reach->balances.weather, 0,
                            reach->balances.ground, scene->landscape != NULL);
    }
    return ok;
}

// ---- Heat sources ---------------------------------------------------------------------------------------------------

// The most that an object's copies have.
typedef struct Heating {
    double celsius[BOLO_HEAT_SOURCES], flow[BOLO_HEAT_SOURCES];
    bool takes_sun, is_seen;
} Heating;

static const Heating NO_HEATING = {.celsius = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static void add_source(Heating *heating, int source, bool is_flow, double value)
{
    double *most = is_flow ? &heating->flow[source] : &heating->celsius[source];
    *most = max_double(*most, value);
}

static void add_copy(Heating *heating, const Instance *copy)
{
    heating->is_seen = true;
    heating->takes_sun |= copy->external_heating;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (copy->heat[source].kind != HEAT_UNSET)
            add_source(heating, source, copy->heat[source].kind == HEAT_FLOW, copy->heat[source].value);
        else if (copy->object->anatomy)
            add_source(heating, source, false, HOTTEST_SIGNATURE);
}

// A path never overshoots its rows. `parts` are the PathParts that copies take from it.
static void add_path(Heating *heating, const Path *path, unsigned parts)
{
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        for (size_t row = 0; parts >> source & PATH_HEAT_0 && row < path->count; row++)
            add_source(heating, source, path->form.is_flow[source], path->rows[row].point.heat[source]);
}

static Heating heating_of(const Scene *scene, const Object *object)
{
    Heating heating = NO_HEATING;
    unsigned on_path = 0;
    for (size_t row = 0; row < object->ids.count; row++) {
        const Instance *copy = scene_find_instance(scene, object->ids.items[row]);
        if (copy && copy->visible) {
            add_copy(&heating, copy);
            on_path |= copy->on_path;
        }
    }
    if (object->merged.path)
        add_path(&heating, object->merged.path, on_path);
    return heating;
}

// For each set of sources, the most that their shares add up to in one texel of a thermal map.
typedef struct MapPeaks {
    const Image *image; // owned; NULL without a map
    double sums[SOURCE_SETS];
} MapPeaks;

static MapPeaks measure_map(const Image *image)
{
    unsigned most[SOURCE_SETS] = {0}, sums[SOURCE_SETS] = {0};
    int channels = heat_channel_count(image);
    for (int level = 0; level < image->level_count; level++) {
        size_t count = (size_t)mip_side(image->width, level) * (size_t)mip_side(image->height, level);
        for (size_t pixel = 0; pixel < count; pixel++) {
            for (unsigned set = 1; set < 1U << channels; set++) {
                sums[set] = sums[set & (set - 1)] + image_value(image, level, pixel, __builtin_ctz(set));
                most[set] = sums[set] > most[set] ? sums[set] : most[set];
            }
        }
    }
    MapPeaks peaks = {.image = shared_retain(image)};
    for (unsigned set = 1; set < SOURCE_SETS; set++)
        peaks.sums[set] = (double)most[set & ((1U << channels) - 1)] / UINT16_MAX;
    return peaks;
}

static bool find_peaks(Reach *reach, const Texture *map, MapPeaks *peaks, Report *report)
{
    *peaks = (MapPeaks){0};
    for (unsigned set = 1; set < SOURCE_SETS; set++)
        peaks->sums[set] = __builtin_popcount(set);
    if (!map)
        return true;
    size_t i = 0;
    while (i < reach->maps.count && reach->maps.items[i].image != map->recipe.source.image)
        i++;
    if (i == reach->maps.count && !ARRAY_PUSH(reach->maps, measure_map(map->recipe.source.image), report))
        return false;
    *peaks = reach->maps.items[i];
    return true;
}

// A source without spots is everywhere.
static bool spots_meet(const HeatSpots *first, const HeatSpots *second)
{
    if (!first || !second)
        return true;
    for (const HeatSpot *a = first->items; a < first->items + first->count; a++)
        for (const HeatSpot *b = second->items; b < second->items + second->count; b++)
            if (vec3_length(vec3_sub(a->centre, b->centre)) < a->radius + b->radius)
                return true;
    return false;
}

// The largest sum of `rises`, each times its share of a texel, over the sources in `set`. It is taken in layers: all
// the sources up to the least rise, then the others up to the next, and so on.
static double layered_sum(const double rises[BOLO_HEAT_SOURCES], const MapPeaks *peaks, unsigned set)
{
    double sum = 0, level = 0;
    while (set) {
        int least = __builtin_ctz(set);
        for (int source = least + 1; source < BOLO_HEAT_SOURCES; source++)
            least = set >> source & 1 && rises[source] < rises[least] ? source : least;
        sum += (rises[least] - level) * peaks->sums[set];
        level = rises[least];
        set &= ~(1U << least);
    }
    return sum;
}

// Sources that lie apart, in the map or by their spots, do not add up.
static double largest_overlap(const double rises[BOLO_HEAT_SOURCES], const MapPeaks *peaks, const Object *object)
{
    unsigned apart[BOLO_HEAT_SOURCES] = {0};
    for (int a = 0; a < BOLO_HEAT_SOURCES; a++)
        for (int b = 0; b < a; b++)
            apart[a] |= (unsigned)!spots_meet(object->merged.spots[a], object->merged.spots[b]) << b;
    double largest = 0;
    for (unsigned set = 1; set < SOURCE_SETS; set++) {
        bool can_meet = true;
        for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
            can_meet &= !(set >> source & 1 && set & apart[source]);
        if (can_meet)
            largest = max_double(largest, layered_sum(rises, peaks, set));
    }
    return largest;
}

// What each source adds to a material at its full share, and the most that all can add together.
static double find_rises(const Extremes *extremes, const Climate *climate, const Heating *heating,
                         const Material *material, double rises[BOLO_HEAT_SOURCES])
{
    double sum = 0, flows = 0, hottest = 0;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        double ratio = material->heat_ratio[source];
        double flow = heat_source_rise(climate, (HeatSource){HEAT_FLOW, (float)heating->flow[source]});
        double set = heat_source_rise(climate, (HeatSource){HEAT_TEMPERATURE, (float)heating->celsius[source]});
        rises[source] = max_double(ratio * max_double(flow, set), 0);
        sum += rises[source];
        flows += ratio * flow;
        hottest = max_double(hottest, max_double(ratio, 1) * set);
    }
    return extremes->is_physical ? min_double(sum, hottest + flows) : sum;
}

// ---- Surfaces -------------------------------------------------------------------------------------------------------

// One finish of a material, or of the terrain, which has neither material nor object.
typedef struct Patch {
    const Finish *finish;
    const Material *material;
    const Object *object;
    const Heating *heating;
} Patch;

static double classic_sun_gain(const Extremes *extremes, const Patch *patch)
{
    const Finish *finish = patch->finish;
    const Climate *climate = &extremes->warmest;
    if (!surface_takes_sun(finish->surface) || (finish->surface == SURFACE_OBJECT && !patch->heating->takes_sun))
        return 0;
    double gain = ground_max_sun(climate, finish->surface);
    if (finish->surface == SURFACE_OBJECT && patch->material) {
        const Material *material = patch->material;
        bool is_mapped = material->luminance_map || (material->heat_map && material->heat_map->recipe.albedo);
        double black = finish->max_temperature_black;
        double lightest = mix(black, finish->max_temperature_white, material->luminance);
        gain = is_mapped ? max_double(black, lightest) : lightest;
    }
    double sun = extremes->any_sun
                     ? climate->environment->sun_strength
                     : climate_lagged_sun(climate, finish_sun_lag(climate->constants, finish)).attenuation;
    return max_double(gain * sun, 0);
}

// Without heat sources.
static double unheated(const Reach *reach, const Extremes *extremes, const Climate *climate, const Patch *patch)
{
    SurfaceKind surface = patch->finish->surface;
    if (!extremes->is_physical || surface == SURFACE_FIXED)
        return finish_base_temperature(climate, patch->finish) + classic_sun_gain(extremes, patch);
    double level = reach->balances.items.items[scene_finish_index(extremes->scene, patch->finish)].level;
    if (surface == SURFACE_WATER)
        return level;
    double warmth = max_double(level - extremes->warmest.air, 0) + WALL_MARGIN;
    bool is_sheltered =
        surface == SURFACE_OBJECT && !patch->heating->takes_sun && isnan(patch->finish->substance.interior_temperature);
    return climate->air + (is_sheltered ? 0 : warmth);
}

// What the camera reads of a surface at `celsius`, with the sun's glint on it if that is the brighter.
static double reading(const Reach *reach, const Extremes *extremes, const Finish *finish, double celsius)
{
    if (extremes->noon.has_sun) {
        vfloat3 sun = vf3_splat(extremes->noon.sun);
        double glint = vf_first(sun_reflection(&extremes->noon, vf_splat((float)finish->substance.specular), sun, sun));
        double own = planck_radiance(reach->planck, celsius), emissivity = finish->substance.emissivity;
        double radiance = max_double(mix(glint, own, emissivity), mix(glint, own, GRAZING_EMISSIVITY * emissivity));
        celsius = max_double(celsius, vf_first(temperature_of(reach->planck, vf_splat((float)radiance))));
    }
    return celsius + extremes->noise;
}

static bool add_patch_in(Reach *reach, const Extremes *extremes, const Climate *climate, const Patch *patch,
                         Report *report)
{
    double base = unheated(reach, extremes, climate, patch), rises[BOLO_HEAT_SOURCES] = {0};
    bool is_heated = patch->material && patch->finish->surface == SURFACE_OBJECT;
    double rise = is_heated ? find_rises(extremes, climate, patch->heating, patch->material, rises) : 0;
    double celsius = reading(reach, extremes, patch->finish, base + rise);
    reach->total += celsius + KELVIN_AT_0_CELSIUS;
    if (celsius > reach->hottest && is_heated && rise > 0) {
        MapPeaks peaks;
        if (!find_peaks(reach, patch->material->heat_map, &peaks, report))
            return false;
        rise = min_double(rise, largest_overlap(rises, &peaks, patch->object));
        celsius = reading(reach, extremes, patch->finish, base + rise);
    }
    reach->hottest = max_double(reach->hottest, celsius);
    return true;
}

// Where the shares of sources add up to more than 1, the coldest air gives the hottest surface.
static bool add_patch(Reach *reach, const Extremes *extremes, Patch patch, Report *report)
{
    return add_patch_in(reach, extremes, &extremes->warmest, &patch, report) &&
           add_patch_in(reach, extremes, &extremes->coldest, &patch, report);
}

static bool add_object(Reach *reach, const Extremes *extremes, const Object *object, Heating heating, Report *report)
{
    for (size_t i = 0; heating.is_seen && i < object->materials.count; i++) {
        const Material *material = &object->materials.items[i];
        if (!add_patch(reach, extremes, (Patch){&material->finish, material, object, &heating}, report) ||
            (material->mask &&
             !add_patch(reach, extremes, (Patch){&material->mask_finish, material, object, &heating}, report)))
            return false;
    }
    return true;
}

static bool add_landscape(Reach *reach, const Extremes *extremes, Report *report)
{
    const Scene *scene = extremes->scene;
    Heating outdoors = NO_HEATING;
    outdoors.takes_sun = outdoors.is_seen = true;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(COVER_SURFACES); i++)
        ok = add_patch(reach, extremes, (Patch){scene_cover_finish(scene, COVER_SURFACES[i]), .heating = &outdoors},
                       report);
    for (int kind = 0; ok && kind < FLORA_KINDS; kind++)
        ok = !scene->plants->owners[kind] || add_object(reach, extremes, scene->plants->owners[kind], outdoors, report);
    return ok;
}

static void add_sky_and_sensor(Reach *reach, const Extremes *extremes)
{
    const Settings *settings = &extremes->scene->settings;
    double sky = extremes->warmest.air;
    if (!extremes->is_physical)
        sky -= min_double(settings->environment.sky_drop, 0);
    else if (settings->environment.sky_temperature > sky)
        sky = settings->environment.sky_temperature;
    double hottest = max_double(sky + extremes->noise, extremes->sensor->dead_pixels > 0 ? DEAD_PIXEL_HOT : -INFINITY);
    reach->total += hottest + KELVIN_AT_0_CELSIUS;
    reach->hottest = max_double(reach->hottest, hottest);
}

static bool add_scene_through(Reach *reach, const Scene *scene, const char *camera, const Instance *copies,
                              size_t copy_count, Report *report)
{
    const Environment *environment = &scene->settings.environment;
    const Sensor sensor = settings_through(&scene->settings, camera).sensor;
    Extremes extremes = {scene, &sensor, .is_physical = environment->model == MODEL_PHYSICAL,
                         .any_sun = reach->any_sun || environment->sun_source == SUN_FROM_TIME || environment->weather,
                         .noise = NOISE_DEVIATIONS *
                                  (sensor.netd + sensor.fixed_pattern_noise + sensor.row_noise + sensor.column_noise)};
    find_air(&extremes);
    add_sky_and_sensor(reach, &extremes);
    bool ok = (!extremes.is_physical || run_hottest_days(reach, &extremes, report)) &&
              (!scene->landscape || add_landscape(reach, &extremes, report));
    for (size_t i = 0; ok && i < scene->objects.count; i++)
        ok = add_object(reach, &extremes, scene->objects.items[i], heating_of(scene, scene->objects.items[i]), report);
    for (const Instance *copy = copies; ok && copy_count--; copy++) {
        Heating heating = NO_HEATING;
        add_copy(&heating, copy);
        ok = add_object(reach, &extremes, copy->object, heating, report);
    }
    return ok;
}

bool reach_add_scene(Reach *reach, const Scene *scene, const Instance *copies, size_t copy_count, Report *report)
{
    const Settings *settings = &scene->settings;
    reach->total = 0;
    bool ok = !settings_have_plain_camera(settings) || add_scene_through(reach, scene, "", copies, copy_count, report);
    for (size_t i = 0; ok && i < settings->named_camera_count; i++)
        ok = add_scene_through(reach, scene, settings->named_cameras[i]->name, copies, copy_count, report);
    return ok;
}

void reach_free(Reach *reach)
{
    for (size_t i = 0; i < reach->maps.count; i++)
        shared_release(reach->maps.items[i].image);
    ARRAY_FREE(reach->maps);
    balances_free(&reach->balances);
    memory_free(reach->planck);
    reach->planck = NULL;
}
