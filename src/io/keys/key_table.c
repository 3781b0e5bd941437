// The table of sections and keys. docs/architecture.md says how to add one.
#include "base/limits.h"
#include "io/keys/keys.h"
#include "render/frame.h"
#include "scene/scene.h"
#include "sensor/optics_blur.h"
#include "thermal/planck.h"
#include "thermal/site.h"

// ---- What a key's range cannot say ----------------------------------------------------------------------------------

static CameraSpec *camera_of(void *settings)
{
    return &((Settings *)settings)->camera;
}

static Environment *environment_of(void *settings)
{
    return &((Settings *)settings)->environment;
}

// A finishing step that records which of the keys that say the same thing was given last.
#define CHOOSE(function, member, choice)                 \
    static bool function(void *settings, Report *report) \
    {                                                    \
        (void)report;                                    \
        ((Settings *)settings)->member = choice;         \
        return true;                                     \
    }

CHOOSE(use_projection, camera.lens, LENS_PROJECTION_MATRIX)
CHOOSE(use_focal_length, camera.lens, LENS_FOCAL_LENGTH)
CHOOSE(use_mount, camera.has_pose, true)
CHOOSE(use_calibration, camera.optics.is_calibrated, true)
CHOOSE(use_cx, camera.optics.has_cx, true)
CHOOSE(use_cy, camera.optics.has_cy, true)
CHOOSE(use_water_temperature, environment.has_water_temperature, true)
CHOOSE(use_sun_angles, environment.sun_source, SUN_FROM_ANGLES)

static bool use_fov(void *settings, Report *report)
{
    CameraSpec *camera = camera_of(settings);
    camera->lens = LENS_FOV;
    camera->optics.is_calibrated = false;
    return camera->optics.fisheye || value_check_range(camera->fov, (Range){0.001, WIDEST_PINHOLE}, report) ||
           FAIL_AT(report, "unless sensor.fisheye is set first, ");
}

static bool use_aim(CameraSpec *camera, CameraAim aim)
{
    camera->aim = aim;
    camera->has_pose = true;
    camera->on_path &= ~(unsigned)PATH_ROTATION;
    return true;
}

static bool use_look_at(void *settings, Report *report)
{
    (void)report;
    return use_aim(camera_of(settings), AIM_LOOK_AT);
}

static bool use_rotation(void *settings, Report *report)
{
    (void)report;
    return use_aim(camera_of(settings), AIM_ROTATION);
}

static bool use_path(void *settings, Report *report)
{
    CameraSpec *camera = camera_of(settings);
    camera->has_pose = true;
    camera->on_path = camera->path ? camera->path->parts & (PATH_POSITION | PATH_ROTATION) : 0;
    return !camera->path || camera->on_path ||
           FAIL(report, BOLO_ERROR_INPUT, "the file has neither positions nor rotations for the camera");
}

// Also sets the position and rotation, so that either can be changed later while the other stays.
static bool use_view_matrix(void *settings, Report *report)
{
    (void)report;
    CameraSpec *camera = camera_of(settings);
    const Vec3 *eye_axis = camera->view_matrix.linear.row;
    Mat3 ahead_left_up = {{vec3_normalize(vec3_scale(eye_axis[2], -1)), vec3_normalize(vec3_scale(eye_axis[0], -1)),
                           vec3_normalize(eye_axis[1])}};
    camera->aim = AIM_VIEW_MATRIX;
    camera->has_pose = true;
    camera->on_path = 0;
    camera->rotation = mat3_transpose(&ahead_left_up);
    camera->position = affine_inverse(&camera->view_matrix).offset;
    return true;
}

static bool use_position(void *settings, Report *report)
{
    (void)report;
    CameraSpec *camera = camera_of(settings);
    camera->has_pose = true;
    camera->on_path &= ~(unsigned)PATH_POSITION;
    if (camera->aim == AIM_VIEW_MATRIX)
        camera->aim = AIM_ROTATION;
    return true;
}

static bool use_clip_distance(void *settings, Report *report)
{
    if (camera_of(settings)->lens == LENS_PROJECTION_MATRIX)
        report_warning(report, "near and far have no effect while the camera has a projection_matrix");
    return true;
}

static bool check_samples(void *settings, Report *report)
{
    int samples = camera_of(settings)->samples;
    return samples == 1 || samples == 4 || FAIL(report, BOLO_ERROR_INPUT, "must be 1 or 4, not %d", samples);
}

static bool check_band(void *settings, Report *report)
{
    const double *band = ((Settings *)settings)->sensor.band;
    return band[1] - band[0] > 0.999 * BAND_NARROWEST ||
           FAIL(report, BOLO_ERROR_INPUT, "the second wavelength must be at least 0.01 µm longer than the first");
}

static bool use_sun_direction(void *settings, Report *report)
{
    Environment *environment = environment_of(settings);
    environment->sun_source = SUN_FROM_DIRECTION;
    return vec3_length(environment->sun_direction) > 0 || FAIL(report, BOLO_ERROR_INPUT, "0 0 0 is no direction");
}

static bool check_gain_region(void *settings, Report *report)
{
    const double *edges = ((Settings *)settings)->sensor.gain_region;
    return (edges[0] < edges[2] && edges[1] < edges[3]) ||
           FAIL(report, BOLO_ERROR_INPUT, "is left top right bottom, so left must be below right and top below bottom");
}

static bool use_site(void *settings, Report *report)
{
    return site_settle(environment_of(settings), DEFAULT_LATITUDE, report);
}

bool settings_use_time(void *settings, Report *report)
{
    environment_of(settings)->sun_source = SUN_FROM_TIME;
    return use_site(settings, report);
}

static bool use_latitude(void *settings, Report *report)
{
    environment_of(settings)->has_latitude = true;
    return use_site(settings, report);
}

static bool use_longitude(void *settings, Report *report)
{
    environment_of(settings)->has_longitude = true;
    return use_site(settings, report);
}

static bool use_cutout_map(void *material, Report *report)
{
    (void)report;
    MaterialSpec *spec = material;
    if (spec->cutout_map.image && !(spec->given & MATERIAL_CUTOUT)) {
        spec->cutout = true;
        spec->given |= MATERIAL_CUTOUT;
    }
    return true;
}

static bool check_forward(void *object, Report *report)
{
    Axis forward = ((ObjectSpec *)object)->forward;
    return (forward != AXIS_Z && forward != AXIS_MINUS_Z) ||
           FAIL(report, BOLO_ERROR_INPUT,
                "must be x, y, -x or -y, the level axis that the model faces once it is upright "
                "(a y-up model that faces z then faces -y)");
}

static bool check_scale(void *object, Report *report)
{
    Vec3 scale = ((ObjectSpec *)object)->scale;
    return value_check_scale(scale.x, report) && value_check_scale(scale.y, report) &&
           value_check_scale(scale.z, report);
}

static bool use_size(void *terrain, Report *report)
{
    (void)report;
    ((TerrainSpec *)terrain)->has_size = true;
    return true;
}

static bool use_heightmap(void *terrain, Report *report)
{
    (void)report;
    ((TerrainSpec *)terrain)->relief = 0;
    return true;
}

static bool use_relief(void *terrain, Report *report)
{
    (void)report;
    TerrainSpec *spec = terrain;
    shared_release(spec->heightmap);
    spec->heightmap = NULL;
    return true;
}

// ---- When a key is valid but has no effect --------------------------------------------------------------------------

// In all that the scene can draw, so never if [vary] decides it.
bool scene_keeps_model(const Scene *scene, ThermalModel model)
{
    return scene->settings.environment.model == model &&
           !draw_sections_vary(scene->draw_sections, "environment", "model");
}

static const char *if_classic(const Scene *scene)
{
    return scene_keeps_model(scene, MODEL_CLASSIC)
               ? "under the classic model; set environment.model = physical to use it"
               : NULL;
}

static const char *if_physical(const Scene *scene)
{
    return scene_keeps_model(scene, MODEL_PHYSICAL) ? "under the physical model; it is a key of the classic one" : NULL;
}

static const char *if_weather_file(const Scene *scene)
{
    return scene->settings.environment.weather && !draw_sections_vary(scene->draw_sections, "environment", "weather")
               ? "while a weather file gives the air's temperature"
               : NULL;
}

// The classic model knows no radiance, but a lens and a detector work in it.
static const char *if_no_radiance(const Scene *scene)
{
    return scene_keeps_model(scene, MODEL_CLASSIC) && !scene->settings.named_camera_count &&
                   !camera_wants_radiance(&scene->settings.camera, &scene->settings.sensor) &&
                   !draw_sections_vary(scene->draw_sections, "sensor", NULL)
               ? "under the classic model, unless there is blur, distortion or a detector's noise"
               : NULL;
}

static const char *why_idle_on_map(const TerrainSpec *spec, Fields field)
{
    if (!spec->heightmap)
        return "without a heightmap";
    if (!spec->heightmap->is_normalised)
        return field == TERRAIN_HEIGHT_RANGE ? "on a TIFF, which takes height_scale" : NULL;
    if (field == TERRAIN_NODATA && spec->nodata != 0 && spec->nodata != 1)
        return "on an image, unless it is 0 for black or 1 for white";
    return field == TERRAIN_HEIGHT_SCALE ? "on an image, which takes height_range" : NULL;
}

const char *terrain_key_idle(const TerrainSpec *spec, const Key *key)
{
    Fields field = key->fields;
    const char *no_forest = spec->forest_image || spec->forest > 0 ? NULL : "while forest is 0";
    switch (field & spec->given) {
    case TERRAIN_HEIGHT_RANGE:
    case TERRAIN_HEIGHT_SCALE:
        return why_idle_on_map(spec, field);
    case TERRAIN_NODATA:
        return spec->has_nodata ? why_idle_on_map(spec, field) : NULL;
    case TERRAIN_TREES:
        return spec->trees == TREES_NONE || (spec->planted && spec->trees == TREES_MODEL) ? NULL : no_forest;
    case TERRAIN_TREES_PER_HECTARE:
    case TERRAIN_TREE_SCALE:
        return spec->trees == TREES_NONE ? "while trees is none" : no_forest;
    case TERRAIN_TUFTS:
        return spec->tufts_per_square_metre > 0 && (spec->cover == COVER_DIRT || spec->cover == COVER_ROAD)
                   ? "while the cover has no grass"
                   : NULL;
    default:
        return NULL;
    }
}

// ---- The table ------------------------------------------------------------------------------------------------------

// clang-format off
#define CELSIUS   .range = {MIN_CELSIUS, MAX_CELSIUS}
#define KELVINS   .range = {-1000, 1000}
#define METRES    .range = {-MAX_LENGTH, MAX_LENGTH}
#define DISTANCE  .range = {1e-6, MAX_LENGTH}
#define FRACTION  .range = {0, 1}
#define HEIGHTS   .range = {-LIMIT_TERRAIN_HEIGHT, LIMIT_TERRAIN_HEIGHT}
#define NOISE     .range = {0, 100}
#define PIXELS    .range = {1, LIMIT_IMAGE_SIDE}

// The keys that only one thermal model reads.
#define CLASSIC   .idle = if_physical
#define PHYSICAL  .idle = if_classic

#define SPELT(number)  #number
#define TEXT_OF(macro) SPELT(macro)

// A key's name and place, from its member.
#define MATRICES(member)    #member, offsetof(Settings, matrices.member)
#define CAMERA(member)      #member, offsetof(Settings, camera.member)
#define ENVIRONMENT(member) #member, offsetof(Settings, environment.member)
#define THERMAL(member)     #member, offsetof(Settings, thermal.member)
#define SENSOR(member)      #member, offsetof(Settings, sensor.member)
#define OPTICS(member)      #member, offsetof(Settings, camera.optics.member)
#define DISTORTION(member)  #member, offsetof(Settings, camera.optics.distortion.member)
#define MATERIAL(member)    #member, offsetof(MaterialSpec, member)
#define FINISH(member)      #member, offsetof(MaterialSpec, finish.member)
#define SUBSTANCE(member)   #member, offsetof(MaterialSpec, finish.substance.member)
#define OBJECT(member)      #member, offsetof(ObjectSpec, member)
#define CONDITION(member) #member, offsetof(ObjectSpec, condition.member)
#define TERRAIN(member)     #member, offsetof(TerrainSpec, member)
#define ROAD(member)        #member, offsetof(RoadSpec, member)

enum { SAYS_PLACE = 1, SAYS_AIM = 2, SAYS_FOV = 4, SAYS_NEAR = 8, SAYS_FAR = 16, SAYS_CARRIER = 32 };
enum { SAYS_AZIMUTH = 1, SAYS_ELEVATION = 2 };

static const char *const LAYOUT_NAMES[] = {"columns", "rows", NULL};
static const char *const WORLD_NAMES[] = {"z_up", "y_up", "y_up_left", "z_up_left", NULL};
static const char *const FORWARD_NAMES[] = {"-z", "z", NULL};
static const char *const CLIP_Y_NAMES[] = {"up", "down", NULL};
static const char *const CLIP_DEPTH_NAMES[] = {"-1..1", "0..1", "1..0", "1..-1", NULL};
static const char *const GROUND_NAMES[] = {"false", "true", "tilt", NULL};
static const char *const PATH_AXES_NAMES[] = {"body", "optical", NULL};
static const char *const PATH_START_NAMES[] = {"time", "first_row", NULL};
static const char *const MODEL_NAMES[] = {"classic", "physical", NULL};
static const char *const SEASON_NAMES[] = {"auto", "summer", "winter", NULL};
static const char *const PALETTE_NAMES[] = {"iron", "rainbow", "uniform", NULL};
static const char *const GAIN_NAMES[] = {"linear", "plateau", NULL};
static const char *const ORIGIN_NAMES[] = {"centre", "file", NULL};
static const char *const COVER_NAMES[] = {"dirt", "grass", "road", "mixed", NULL};
static const char *const ROAD_LAYOUT_NAMES[] = {"lanes", "bays", "court", "plain", NULL};
static const char *const TRAFFIC_NAMES[] = {"right", "left", NULL};
static const char *const TREE_NAMES[] = {"mixed", "conifer", "broadleaf", "none", NULL};

static const Key SCENE_KEYS[] = {
    {"format", 0, VALUE_FORMAT, "1", "The version of this file format", .range = {SCENE_FORMAT, SCENE_FORMAT}},
    {"base", 0, VALUE_BASE, NULL, "Another scene, which this one adds to and overrides", .fields = 0},
    {"camera", offsetof(Settings, chosen_camera), VALUE_NAME, NULL,
     "The [named camera](robots.md#rigs) that takes the frames, as `--camera` says too", .fields = 0},
};

static const Key MATRICES_KEYS[] = {
    {MATRICES(layout), VALUE_CHOICE, "columns", "The translation is numbers 13 to 15; or 4, 8 and 12",
     .choices = LAYOUT_NAMES},
    {MATRICES(world), VALUE_CHOICE, "z_up", "The up axis of their world, and whether it is left-handed",
     .choices = WORLD_NAMES},
    {MATRICES(view_forward), VALUE_CHOICE, "-z", "Where the eye looks in view space; `z` is left-handed",
     .choices = FORWARD_NAMES},
    {MATRICES(clip_y), VALUE_CHOICE, "up", "Where clip y points in the picture; `down` in Vulkan",
     .choices = CLIP_Y_NAMES},
    {MATRICES(clip_depth), VALUE_CHOICE, "-1..1", "Clip z / w from the near plane to the far one, which may be infinite",
     .choices = CLIP_DEPTH_NAMES},
};

static const Key CAMERA_KEYS[] = {
    {CAMERA(position), VALUE_VECTOR, "0 -10 2", "Where the eye is",
     METRES, .fields = SAYS_PLACE, .finish = use_position},
    {"look_at", offsetof(Settings, camera), VALUE_TARGET, "0 0 0",
     "The point or the object at the centre of the picture. Straight down has north up",
     METRES, .fields = SAYS_AIM, .finish = use_look_at},
    {CAMERA(rotation), VALUE_ANGLES, NULL, "As an object's: 0 0 0 looks along +x, and positive pitch looks down",
     .fields = SAYS_AIM, .finish = use_rotation},
    {"quaternion", offsetof(Settings, camera.rotation), VALUE_QUATERNION, NULL, "The same rotation as a quaternion",
     .fields = SAYS_AIM, .finish = use_rotation},
    {CAMERA(view_matrix), VALUE_AFFINE, NULL, "The world-to-eye matrix, which gives position and aim",
     .fields = SAYS_PLACE | SAYS_AIM, .finish = use_view_matrix},
    {"extrinsics", 0, VALUE_CALIBRATION, NULL, "A calibration file, which gives both [in a rig](robots.md#calibrated-rigs)",
     .fields = SAYS_PLACE | SAYS_AIM},
    {CAMERA(on_ground), VALUE_CHOICE, "false", "Whether the z of `position` and of `look_at` count from the ground",
     .choices = GROUND_NAMES},
    {CAMERA(path), VALUE_PATH, NULL, "Position and rotation [over time](motion.md)", .finish = use_path},
    {CAMERA(path_axes), VALUE_CHOICE, "body", "`optical` if its rotations are of axes with x right, y down and z forward",
     .choices = PATH_AXES_NAMES},
    {CAMERA(mounted_on), VALUE_NAME, NULL, "An object that it rides on, or `camera` [in a rig](robots.md#rigs). Its pose is then in that frame",
     .fields = SAYS_CARRIER, .finish = use_mount},
    {CAMERA(fov), VALUE_NUMBER, "45", "Horizontal field of view, under 180 but for a fisheye",
     .range = {0.001, 360}, .fields = SAYS_FOV, .finish = use_fov},
    {CAMERA(near), VALUE_NUMBER, "0.1", "Nothing nearer is drawn",
     DISTANCE, .fields = SAYS_NEAR, .finish = use_clip_distance},
    {CAMERA(far), VALUE_NUMBER, "50000", "Nothing farther is drawn",
     DISTANCE, .fields = SAYS_FAR, .finish = use_clip_distance},
    {CAMERA(projection_matrix), VALUE_MATRIX, NULL, "Perspective or orthographic. Gives near and far too",
     .fields = SAYS_FOV | SAYS_NEAR | SAYS_FAR, .finish = use_projection},
    {CAMERA(width), VALUE_INTEGER, "640", "Pixels across", PIXELS},
    {CAMERA(height), VALUE_INTEGER, "512", "Pixels down", PIXELS},
    {CAMERA(samples), VALUE_INTEGER, "1", "Samples a pixel: 1, or 4 at the standard MSAA positions",
     .range = {1, 4}, .finish = check_samples},
};

static const Key ENVIRONMENT_KEYS[] = {
    {ENVIRONMENT(model), VALUE_CHOICE, "classic", "The thermal model", .choices = MODEL_NAMES},
    {ENVIRONMENT(sun_azimuth), VALUE_NUMBER, "180", "Clockwise from north",
     .range = {-720, 720}, .fields = SAYS_AZIMUTH, .finish = use_sun_angles},
    {ENVIRONMENT(sun_elevation), VALUE_NUMBER, "45", "Above the horizon; negative at night",
     .range = {-90, 90}, .fields = SAYS_ELEVATION, .finish = use_sun_angles},
    {ENVIRONMENT(sun_direction), VALUE_VECTOR, NULL, "A vector to the sun, of any length",
     METRES, .fields = SAYS_AZIMUTH | SAYS_ELEVATION, .finish = use_sun_direction},
    {"time", offsetof(Settings, environment), VALUE_TIME, NULL,
     "Puts the sun where it is at this time, latitude and longitude",
     .fields = SAYS_AZIMUTH | SAYS_ELEVATION, .finish = settings_use_time},
    {ENVIRONMENT(time_rate), VALUE_NUMBER, "1", "Seconds of sun and weather in each second of a sequence",
     .range = {0, 1e9}},
    {ENVIRONMENT(path_start), VALUE_CHOICE, "time", "Where frame 0 is in [paths with dates](motion.md#recorded-trajectories)",
     .choices = PATH_START_NAMES},
    {ENVIRONMENT(latitude), VALUE_NUMBER, TEXT_OF(DEFAULT_LATITUDE), "Degrees north. Also tilts the path of the lagging sun",
     .range = {-90, 90}, .finish = use_latitude},
    {ENVIRONMENT(longitude), VALUE_NUMBER, "0",
     "Degrees east, for `time`. Unless given, the weather file's or the middle of the time's zone",
     .range = {-180, 360}, .finish = use_longitude},
    {ENVIRONMENT(weather), VALUE_WEATHER, NULL, "The weather at `time`, which wins over these keys. A file may bring its site",
     .finish = use_site},
    {ENVIRONMENT(relative_humidity), VALUE_NUMBER, "60", "In percent, for the physical model", .range = {0, 100},
     PHYSICAL},
    {ENVIRONMENT(wind_speed), VALUE_NUMBER, "2", "In m/s, 2 m above the ground, for the physical model", .range = {0, 100},
     PHYSICAL},
    {ENVIRONMENT(cloud_cover), VALUE_NUMBER, "0", "The share of the sky under cloud, for the physical model", FRACTION,
     PHYSICAL},
    {ENVIRONMENT(rain), VALUE_NUMBER, "0", "In mm an hour, for the physical model. It brings cloud and damp air",
     .range = {0, 500}, PHYSICAL},
    {ENVIRONMENT(visibility), VALUE_NUMBER_OR_AUTO, "auto", "Physical model: metres that the eye sees through haze or fog",
     .range = {1, 1e6}, PHYSICAL},
    {ENVIRONMENT(air_temperature), VALUE_NUMBER, "10", "With the sun on the horizon", CELSIUS, .idle = if_weather_file},
    {ENVIRONMENT(air_temperature_daytime_coef), VALUE_NUMBER, "5", "What the air gains with the sun overhead", KELVINS,
     .idle = if_weather_file},
    {ENVIRONMENT(water_temperature), VALUE_NUMBER, "5",
     "Of `water` surfaces. Unless given, the physical model takes the past days' mean air", CELSIUS,
     .finish = use_water_temperature},
    {ENVIRONMENT(sun_strength), VALUE_NUMBER, "1", "Multiplies all sunlight", .range = {0, 100}},
    {ENVIRONMENT(sun_extinction), VALUE_NUMBER, "0.14", "How fast sunlight fades as the sun sinks", .range = {0, 100}},
    {ENVIRONMENT(sky_drop), VALUE_NUMBER, "40", "How much colder than the air the zenith is", KELVINS, CLASSIC},
    {ENVIRONMENT(sky_temperature), VALUE_NUMBER_OR_AUTO, "auto", "Physical model: a uniform sky, not the weather's",
     CELSIUS, PHYSICAL},
    {ENVIRONMENT(extinction), VALUE_NUMBER_OR_AUTO, "auto", "Physical model: the air's per km, not the weather's",
     .range = {0, 10000}, PHYSICAL},
    {ENVIRONMENT(season), VALUE_CHOICE, "auto", "Broadleaf trees are bare in `winter`. Else [by the date](terrain.md#trees-and-grass)",
     .choices = SEASON_NAMES},
    {ENVIRONMENT(shadows), VALUE_SWITCH, "true", "Whether hills, plants and objects block the sun", .fields = 0},
};

static const Key THERMAL_KEYS[] = {
    {THERMAL(road_max_temperature), VALUE_NUMBER, "25", "What a road gains in full sun", KELVINS, CLASSIC},
    {THERMAL(road_sun_lag), VALUE_NUMBER, "0.1", "How far a road trails the sun, in days", FRACTION, CLASSIC},
    {THERMAL(road_temperature_offset), VALUE_NUMBER, "2", "Added to a road at all hours", KELVINS, CLASSIC},
    {THERMAL(dirt_max_temperature), VALUE_NUMBER, "18", "What dirt gains in full sun", KELVINS, CLASSIC},
    {THERMAL(dirt_sun_lag), VALUE_NUMBER, "0.05", "How far dirt trails the sun, in days", FRACTION, CLASSIC},
    {THERMAL(ideal_grass_temperature), VALUE_NUMBER, "16", "What grass tends to", CELSIUS, CLASSIC},
    {THERMAL(ideal_tree_temperature), VALUE_NUMBER, "17", "What leaves and trunks tend to", CELSIUS, CLASSIC},
    {THERMAL(trunk_temperature_deviation), VALUE_NUMBER, "0.8", "How closely trunks follow the air", FRACTION, CLASSIC},
    {THERMAL(leaves_temperature_deviation), VALUE_NUMBER, "0.55", "How closely leaves and grass do", FRACTION, CLASSIC},
    {THERMAL(forest_shade), VALUE_NUMBER, "0.7", "The share of sunlight that dense forest takes", FRACTION, CLASSIC},
    {THERMAL(view_falloff), VALUE_NUMBER, "1", "How far objects tend to 0 °C as they turn from the eye", FRACTION,
     CLASSIC},
    {THERMAL(heat_transfer_coef), VALUE_NUMBER, "10", "W/(m² K): turns a heat flow into a rise",
     .range = {0.01, 100000}},
};

static const Key SENSOR_KEYS[] = {
    {"preset", 0, VALUE_PRESET, NULL, "A camera by name, which sets the keys that the file does not", .fields = 0},
    {"calibration", 0, VALUE_CALIBRATION, NULL, "[Sets](sensor.md#calibration-files) the size, intrinsics and distortion likewise",
     .finish = use_calibration},
    {OPTICS(fx), VALUE_NUMBER, NULL, "OpenCV's focal length across, in pixels. The later of it and `camera.fov` counts",
     .range = {0.1, 1e9}, .finish = use_focal_length},
    {OPTICS(fy), VALUE_NUMBER, NULL, "And down. Given alone, either stands for both",
     .range = {0.1, 1e9}, .finish = use_focal_length},
    {OPTICS(cx), VALUE_NUMBER, NULL, "OpenCV's principal point. Unless given, the centre: (width - 1) / 2",
     .range = {-1e5, 1e5}, .finish = use_cx},
    {OPTICS(cy), VALUE_NUMBER, NULL, "Likewise, down from the centre of the top row",
     .range = {-1e5, 1e5}, .finish = use_cy},
    {OPTICS(fisheye), VALUE_SWITCH, "false", "OpenCV's [fisheye](sensor.md#fisheye), with `k1` to `k4`. Its depth is range", .fields = 0},
    {DISTORTION(k1), VALUE_NUMBER, "0", "OpenCV's radial distortion; negative for a barrel", .range = {-1e6, 1e6}},
    {DISTORTION(k2), VALUE_NUMBER, "0", "Its second coefficient", .range = {-1e6, 1e6}},
    {DISTORTION(k3), VALUE_NUMBER, "0", "Its third, which OpenCV lists after `p2`", .range = {-1e6, 1e6}},
    {DISTORTION(k4), VALUE_NUMBER, "0", "The first of the rational model's divisor, or a fisheye's fourth", .range = {-1e6, 1e6}},
    {DISTORTION(k5), VALUE_NUMBER, "0", "The divisor's second", .range = {-1e6, 1e6}},
    {DISTORTION(k6), VALUE_NUMBER, "0", "Its third", .range = {-1e6, 1e6}},
    {DISTORTION(p1), VALUE_NUMBER, "0", "OpenCV's tangential distortion", .range = {-1e6, 1e6}},
    {DISTORTION(p2), VALUE_NUMBER, "0", "Its second coefficient", .range = {-1e6, 1e6}},
    {OPTICS(blur), VALUE_NUMBER, "0", "The standard deviation of the lens's spot, in pixels",
     .range = {0, MAX_BLUR}},
    {OPTICS(small_targets), VALUE_INTEGER, "1000000", "With `blur`, the most objects of a few pixels that are drawn again finely",
     .range = {0, LIMIT_OBJECTS}},
    {OPTICS(supersampling), VALUE_INTEGER, "1", "Draws the whole frame this many times finer each way",
     .range = {1, MAX_FINENESS}},
    {SENSOR(netd), VALUE_NUMBER, "0", "Each pixel's noise, new in every frame: a standard deviation in K", NOISE},
    {SENSOR(fixed_pattern_noise), VALUE_NUMBER, "0", "Each pixel's offset, the same in every frame, likewise", NOISE},
    {SENSOR(row_noise), VALUE_NUMBER, "0", "Each row's offset, new in every frame, likewise", NOISE},
    {SENSOR(column_noise), VALUE_NUMBER, "0", "Each column's offset, the same in every frame, likewise", NOISE},
    {SENSOR(drift), VALUE_NUMBER, "0", "What pixels and columns have drifted by when the shutter resets them, likewise", NOISE},
    {SENSOR(shutter_period), VALUE_NUMBER, "180", "Seconds between those resets. `seed` says when the first is", .range = {0.001, 1e9}},
    {SENSOR(dead_pixels), VALUE_NUMBER, "0", "The share of pixels that are stuck cold or hot", FRACTION},
    {SENSOR(time_constant), VALUE_NUMBER, "0", "The detector's lag in a sequence, in seconds", .range = {0, 1}},
    {SENSOR(exposure), VALUE_NUMBER, "0", "Seconds over which what moves on a path is smeared", .range = {0, 1}},
    {SENSOR(band), VALUE_INTERVAL, "8 14", "The shortest and longest wavelength seen, in µm",
     .range = {BAND_SHORTEST, BAND_LONGEST}, .finish = check_band, .idle = if_no_radiance},
    {SENSOR(autogain), VALUE_SWITCH, "true", "Takes the picture's range from each frame's histogram", .fields = 0},
    {SENSOR(gain), VALUE_CHOICE, "linear", "Autogain's curve: straight, or equalised as a camera does it",
     .choices = GAIN_NAMES},
    {SENSOR(plateau), VALUE_NUMBER, "0.01", "For `plateau`: the largest share of pixels that counts in each 1/16 K",
     .range = {1e-6, 1}},
    {SENSOR(max_gain), VALUE_NUMBER, "40", "For `plateau`: the most grey levels for one kelvin", .range = {0.01, 10000}},
    {SENSOR(linear_share), VALUE_NUMBER, "0.2", "For `plateau`: how much of the curve is straight", FRACTION},
    {SENSOR(detail), VALUE_NUMBER, "0", "For `plateau`: how much [fine detail](sensor.md#enhancement) is added", .range = {0, 10}},
    {SENSOR(local_contrast), VALUE_NUMBER, "0", "For `plateau`: how far even parts of the picture are stretched", FRACTION},
    {SENSOR(corner_shading), VALUE_NUMBER, "0", "For `plateau`: the kelvin by which the picture's corners look warmer",
     .range = {-100, 100}},
    {SENSOR(tail_rejection), VALUE_NUMBER, "0.005", "The share of pixels that autogain ignores at each end",
     .range = {0, 0.49}},
    {SENSOR(gain_region), VALUE_RATIOS, "0 0 1 1", "What autogain looks at: left, top, right and bottom, as shares",
     FRACTION, .finish = check_gain_region},
    {SENSOR(gain_damping), VALUE_NUMBER, "0", "Autogain's time constant in a sequence, in seconds", .range = {0, 1000}},
    {SENSOR(sensor_temperature_black), VALUE_NUMBER, "10", "Shown as black. Above white, it gives black-hot", CELSIUS},
    {SENSOR(sensor_temperature_white), VALUE_NUMBER, "60", "Shown as white. With autogain only their order counts",
     CELSIUS},
    {SENSOR(scientific_mode), VALUE_SWITCH, "false", "Colours the picture with the palette", .fields = 0},
    {SENSOR(palette), VALUE_CHOICE, "iron", "`uniform` is perceptually uniform", .choices = PALETTE_NAMES},
    {SENSOR(scale_bar), VALUE_SWITCH, "false", "Draws a scale in °C on the picture", .fields = 0},
    {SENSOR(amplify), VALUE_NUMBER, "1", "Multiplies the picture, whose values run from 0 to 1", .range = {-1000, 1000}},
    {SENSOR(contrast), VALUE_NUMBER, "0", "Is then added to it", .range = {-1000, 1000}},
    {SENSOR(noise), VALUE_NUMBER, "0", "The width of the uniform noise added to it", .range = {0, 1000}},
    {SENSOR(seed), VALUE_SEED, "0", "With the frame number, decides the noise", .fields = 0},
};

static const Key TERRAIN_KEYS[] = {
    {TERRAIN(origin), VALUE_CHOICE, "centre", "Its centre is at x = y = 0; or a projected GeoTIFF keeps its coordinates",
     .choices = ORIGIN_NAMES},
    {TERRAIN(offset), VALUE_VECTOR, "0 0 0", "Moves the ground from there. Roads and `water_level` stay in the world",
     HEIGHTS},
    {TERRAIN(size), VALUE_SIDES, "1000 1000", "West to east and south to north. Unless given, a GeoTIFF brings its own",
     .range = {0.001, LIMIT_TERRAIN_SIZE}, .finish = use_size},
    {TERRAIN(heightmap), VALUE_HEIGHT_MAP, NULL, "The heights, north up",
     .fields = TERRAIN_HEIGHTS, .finish = use_heightmap},
    {TERRAIN(relief), VALUE_NUMBER, "0", "Or the height of generated hills",
     .range = {0, LIMIT_TERRAIN_HEIGHT}, .fields = TERRAIN_HEIGHTS, .finish = use_relief},
    {TERRAIN(seed), VALUE_SEED, "1", "Decides the hills, `mixed` cover and where plants stand", .fields = 0},
    {TERRAIN(height_range), VALUE_INTERVAL, "0 120", "The heights of an image's black and of its white",
     HEIGHTS, .fields = TERRAIN_HEIGHT_RANGE},
    {TERRAIN(height_scale), VALUE_NUMBER, NULL,
     "Multiplies a TIFF's stored values, in place of any unit, scale and offset that it declares",
     HEIGHTS, .fields = TERRAIN_HEIGHT_SCALE},
    {"nodata", 0, VALUE_NODATA, NULL, "The value that marks a hole, beside any that a GeoTIFF declares",
     .range = {-3.4028235e38, 3.4028235e38}, .fields = TERRAIN_NODATA},
    {"cover", 0, VALUE_COVER, "dirt", "In an image red is road, green grass, blue water and the rest dirt",
     .choices = COVER_NAMES},
    {"forest", 0, VALUE_FOREST, "0", "The density of the forest, which shades the ground and grows trees", FRACTION},
    {TERRAIN(water_level), VALUE_NUMBER, "-1000", "Water stands wherever the ground is lower", HEIGHTS},
    {"trees", 0, VALUE_TREES, "mixed", "What grows in the forest", .choices = TREE_NAMES, .fields = TERRAIN_TREES},
    {TERRAIN(trees_per_hectare), VALUE_NUMBER, "300", "Where the forest's density is 1",
     .range = {0, 10000}, .fields = TERRAIN_TREES_PER_HECTARE},
    {TERRAIN(tree_scale), VALUE_NUMBER, "1", "Multiplies the size of every tree",
     .range = {0.0001, 1000}, .fields = TERRAIN_TREE_SCALE},
    {TERRAIN(bushes_per_hectare), VALUE_NUMBER, "0", "In the mean. They stand in thickets", .range = {0, 10000}},
    {TERRAIN(hedges), VALUE_NUMBER, "0", "The share of the roadsides that hedges line", FRACTION},
    {TERRAIN(tufts_per_square_metre), VALUE_NUMBER, "4", "Of grass near the camera, where the cover is all grass",
     .range = {0, 100}, .fields = TERRAIN_TUFTS},
    {TERRAIN(traffic), VALUE_CHOICE, "right", "The side that it keeps to, for stop lines and scatters",
     .choices = TRAFFIC_NAMES},
};

static const Key ROAD_KEYS[] = {
    {ROAD(points), VALUE_POINTS, NULL, "Its centre line, through two points or more", METRES},
    {ROAD(width), VALUE_NUMBER, "7", "From edge to edge, or from kerb to kerb", .range = {0.01, 1000}},
    {ROAD(pavement), VALUE_NUMBER, "0", "The width of a [footway](terrain.md#streets) on each side, beyond `width`",
     .range = {0, 100}},
    {ROAD(layout), VALUE_CHOICE, "lanes", "A road, a car park, a sports court, or paving without marks",
     .choices = ROAD_LAYOUT_NAMES},
};

static const Key MATERIAL_KEYS[] = {
    {MATERIAL(thermal), VALUE_TEMPLATE, NULL, "A template, which gives the keys down to `unevenness` unless they stand beside it",
     .fields = MATERIAL_THERMAL},
    {FINISH(surface), VALUE_CHOICE, "object", "Which formula gives the temperature",
     .choices = SURFACE_NAMES, .fields = MATERIAL_SURFACE},
    {FINISH(temperature), VALUE_NUMBER, "20", "Of a `fixed` surface", CELSIUS, .fields = MATERIAL_TEMPERATURE},
    {FINISH(sun_lag), VALUE_NUMBER, "0", "How far it trails the sun, in days", FRACTION, .fields = MATERIAL_SUN_LAG,
     CLASSIC},
    {FINISH(max_temperature_black), VALUE_NUMBER, "40", "What it gains in full sun where it is black",
     KELVINS, .fields = MATERIAL_MAX_TEMPERATURE_BLACK, CLASSIC},
    {FINISH(max_temperature_white), VALUE_NUMBER, "20", "And where it is white",
     KELVINS, .fields = MATERIAL_MAX_TEMPERATURE_WHITE, CLASSIC},
    {SUBSTANCE(emissivity), VALUE_NUMBER, NULL, "Face on. This and the next eleven are the physical model's; else by `surface`",
     FRACTION, .fields = MATERIAL_EMISSIVITY, PHYSICAL},
    {SUBSTANCE(specular), VALUE_NUMBER, NULL, "0 reflects as a rough surface and 1 as a mirror",
     FRACTION, .fields = MATERIAL_SPECULAR, PHYSICAL},
    {SUBSTANCE(absorptivity_black), VALUE_NUMBER, NULL, "The share of sunlight that it absorbs where it is black",
     FRACTION, .fields = MATERIAL_ABSORPTIVITY_BLACK, PHYSICAL},
    {SUBSTANCE(absorptivity_white), VALUE_NUMBER, NULL, "And where it is white",
     FRACTION, .fields = MATERIAL_ABSORPTIVITY_WHITE, PHYSICAL},
    {SUBSTANCE(conductivity), VALUE_NUMBER, NULL, "In W/m K",
     .range = {0.001, 10000}, .fields = MATERIAL_CONDUCTIVITY, PHYSICAL},
    {SUBSTANCE(heat_capacity), VALUE_NUMBER, NULL, "Density times specific heat, in J/m³ K",
     .range = {1000, 1e8}, .fields = MATERIAL_HEAT_CAPACITY, PHYSICAL},
    {SUBSTANCE(thickness), VALUE_NUMBER, NULL, "In metres",
     .range = {1e-5, 1000}, .fields = MATERIAL_THICKNESS, PHYSICAL},
    {SUBSTANCE(back_transfer), VALUE_NUMBER, NULL, "From its back to what is behind, in W/m² K; 0 is insulated",
     .range = {0, 10000}, .fields = MATERIAL_BACK_TRANSFER, PHYSICAL},
    {SUBSTANCE(interior_temperature), VALUE_INTERIOR, NULL, "Of what is behind it, such as a room",
     CELSIUS, .fields = MATERIAL_INTERIOR_TEMPERATURE, PHYSICAL},
    {SUBSTANCE(evaporation), VALUE_NUMBER, NULL, "0 is dry and 1 is wet. Between, it dries out in dry weather",
     FRACTION, .fields = MATERIAL_EVAPORATION, PHYSICAL},
    {SUBSTANCE(convection), VALUE_NUMBER, NULL, "How much heat the air takes from it, against a smooth plate",
     .range = {0.1, 100}, .fields = MATERIAL_CONVECTION, PHYSICAL},
    {SUBSTANCE(unevenness), VALUE_NUMBER, NULL, "How much those vary from place to place: 0 not at all, and 1 as on concrete",
     .range = {0, 10}, .fields = MATERIAL_UNEVENNESS, PHYSICAL},
    {MATERIAL(thermal_map), VALUE_IMAGE, NULL, "Red, green, blue and alpha scale heat sources 0 to 3",
     .fields = MATERIAL_THERMAL_MAP},
    {MATERIAL(heat_ratio), VALUE_RATIOS, NULL, "Scales sources 0 to 3, and takes those it uses from unmapped materials",
     .range = {0, 100}, .fields = MATERIAL_HEAT_RATIO},
    {MATERIAL(albedo), VALUE_TRIPLE, NULL, "Linear grey or RGB. Else the model's; 0.5 without one, or 1 under a map",
     FRACTION, .fields = MATERIAL_ALBEDO},
    {MATERIAL(albedo_map), VALUE_IMAGE, NULL, "An sRGB texture that multiplies the albedo",
     .fields = MATERIAL_ALBEDO_MAP},
    {MATERIAL(normal_map), VALUE_IMAGE, NULL, "In tangent space, green up. The physical model shows its grooves",
     .fields = MATERIAL_NORMAL_MAP},
    {MATERIAL(two_sided), VALUE_SWITCH, "true", "Whether back faces are drawn. A glTF file has its own flag",
     .fields = MATERIAL_TWO_SIDED},
    {MATERIAL(cutout), VALUE_SWITCH, NULL, "Cuts holes by alpha. Else on for leaves, grass, `map_d` and a model's alpha",
     .fields = MATERIAL_CUTOUT},
    {MATERIAL(cutout_map), VALUE_IMAGE, NULL, "Turns `cutout` on, by this alpha or grey and not the albedo map's alpha",
     .fields = MATERIAL_CUTOUT_MAP, .finish = use_cutout_map},
    {MATERIAL(cutout_threshold), VALUE_NUMBER, "0.5", "Alpha under this is a hole",
     FRACTION, .fields = MATERIAL_CUTOUT_THRESHOLD},
    {MATERIAL(mask), VALUE_IMAGE, NULL, "Where it is over 0.5, `mask_thermal` applies", .fields = MATERIAL_MASK},
    {MATERIAL(mask_thermal), VALUE_TEMPLATE, NULL, "The template under the mask", .fields = MATERIAL_MASK_THERMAL},
};

static const Key OBJECT_KEYS[] = {
    {OBJECT(model), VALUE_MODEL, NULL, "A model file, or `box`, `sphere`, `cylinder`, `capsule`, `cone` or `plane`",
     .fields = OBJECT_MODEL},
    {OBJECT(material), VALUE_NAME, NULL, "The name of a built-in shape's material. Else the object's name",
     .fields = OBJECT_MATERIAL},
    {OBJECT(materials), VALUE_MATERIALS, NULL, "A further material library, Wavefront or Outerra",
     .fields = OBJECT_MATERIALS},
    {"class", offsetof(ObjectSpec, class_name), VALUE_NAME, NULL, "Takes the keys of `[class NAME]`, if there is one",
     .fields = OBJECT_CLASS},
    {OBJECT(label), VALUE_SWITCH, "true", "Whether a dataset labels it, if it has a class", .fields = OBJECT_LABEL},
    {OBJECT(label_min_area), VALUE_INTEGER, "1", "The visible pixels that it needs for a label",
     .range = {1, 1e9}, .fields = OBJECT_LABEL_MIN_AREA},
    {OBJECT(up), VALUE_CHOICE, NULL, "The file's up axis. Else what it declares; y for OBJ, z for STL and PLY",
     .choices = AXIS_NAMES, .fields = OBJECT_UP},
    {OBJECT(forward), VALUE_CHOICE, "x", "The level axis that the upright model faces, which is turned to +x",
     .choices = AXIS_NAMES, .fields = OBJECT_FORWARD, .finish = check_forward},
    {OBJECT(scale), VALUE_TRIPLE, "1", "Not 0. Negative mirrors", METRES, .fields = OBJECT_SCALE, .finish = check_scale},
    {OBJECT(rotation), VALUE_ANGLES, "0 0 0", "About the fixed x, y and z axes in turn, as in ROS",
     .fields = OBJECT_ROTATION},
    {"quaternion", offsetof(ObjectSpec, rotation), VALUE_QUATERNION, NULL, "The same rotation as a quaternion",
     .fields = OBJECT_ROTATION},
    {OBJECT(position), VALUE_VECTOR, "0 0 0", "Where the model's origin goes", METRES, .fields = OBJECT_POSITION},
    {"matrix", 0, VALUE_POSE, NULL, "An affine matrix in place of rotation and position",
     .fields = OBJECT_POSITION | OBJECT_ROTATION},
    {OBJECT(on_ground), VALUE_CHOICE, "false", "Whether z counts from the ground; `tilt` also leans with its slope",
     .choices = GROUND_NAMES, .fields = OBJECT_ON_GROUND},
    {OBJECT(path), VALUE_PATH, NULL, "Position, rotation and heat sources [over time](motion.md)", .fields = OBJECT_PATH},
    {OBJECT(mounted_on), VALUE_NAME, NULL, "An object that it [rides on](motion.md#following-and-riding)",
     .fields = OBJECT_MOUNTED_ON},
    {OBJECT(stood), VALUE_NUMBER_OR_AUTO, "auto",
     "Seconds that it has stood there. Else for days, or 0 for [what moves](thermal-models.md#shade)",
     .range = {0, 1e9}, .fields = OBJECT_STOOD},
    {OBJECT(visible), VALUE_SWITCH, "true", "A hidden object keeps its id", .fields = OBJECT_VISIBLE},
    {OBJECT(instances), VALUE_INSTANCES, NULL, "One copy for each row", .fields = OBJECT_INSTANCES},
    {OBJECT(animation), VALUE_NAME, NULL, "The model's [animation](motion.md#animation), by name or index from 0",
     .fields = OBJECT_ANIMATION},
    {OBJECT(animation_phase), VALUE_NUMBER, "0", "The share of its loop that has passed at time 0", .range = {0, 1},
     .fields = OBJECT_ANIMATION_PHASE},
    {OBJECT(animation_speed), VALUE_NUMBER, "1", "Times the file's speed. 0 holds the pose, and negative plays backwards",
     .range = {-1e6, 1e6}, .fields = OBJECT_ANIMATION_SPEED},
    {OBJECT(signature), VALUE_SIGNATURE, "none", "Finds its parts, and gives them [materials and heat](signatures.md)",
     .choices = SIGNATURE_NAMES, .fields = OBJECT_SIGNATURE},
    {CONDITION(driven), VALUE_NUMBER, "1800", "Of a vehicle: seconds that it had been running when it stopped, or by now",
     .range = {0, 1e9}, .fields = OBJECT_DRIVEN},
    {CONDITION(electric), VALUE_SWITCH, "false", "Of a vehicle: it has no hot engine or exhaust", .fields = OBJECT_ELECTRIC},
    {CONDITION(clothing), VALUE_NUMBER_OR_AUTO, "auto", "Of a person, in clo: 0.4 for summer, 1 a suit, 2 for frost. Else by the weather",
     .range = {0, 5}, .fields = OBJECT_CLOTHING},
    {CONDITION(insulation), VALUE_NUMBER, "0.4", "Of a building: 0 for solid brick and single glass, and 1 for a passive house",
     .range = {0, 1}, .fields = OBJECT_INSULATION},
    {CONDITION(heated), VALUE_SWITCH, "true", "Of a building: whether its rooms are kept at about 21 °C", .fields = OBJECT_HEATED},
    {OBJECT(external_heating), VALUE_SWITCH, "true", "Whether the sun warms it", .fields = OBJECT_EXTERNAL_HEATING},
    {OBJECT(night_only), VALUE_SWITCH, "false", "Its heat sources are off while the sun is up, as a street lamp's",
     .fields = OBJECT_NIGHT_ONLY},
    {"internal_temperature", offsetof(ObjectSpec, heat), VALUE_SOURCE_TEMPERATURE, NULL, "A heat source's temperature",
     CELSIUS, .fields = OBJECT_HEAT_0, .source_stride = sizeof(HeatSource)},
    {"heat_flow", offsetof(ObjectSpec, heat), VALUE_SOURCE_FLOW, NULL, "Or its heat flow, in W/m²",
     .range = {-MAX_HEAT_FLOW, MAX_HEAT_FLOW}, .fields = OBJECT_HEAT_0, .source_stride = sizeof(HeatSource)},
    {"heat_spot", offsetof(ObjectSpec, spots), VALUE_SPOTS, NULL, "Confines the source to balls in the object's frame",
     METRES, .fields = OBJECT_SPOTS_0, .source_stride = sizeof(HeatSpots *)},
};

const Section SECTIONS[] = {
    {"scene",       TARGET_SETTINGS, SCENE_KEYS,       .key_count = COUNT_OF(SCENE_KEYS)},
    {"matrices",    TARGET_SETTINGS, MATRICES_KEYS,    .key_count = COUNT_OF(MATRICES_KEYS)},
    {"camera",      TARGET_SETTINGS, CAMERA_KEYS,      COUNT_OF(CAMERA_KEYS), .is_of_camera = true},
    {"environment", TARGET_SETTINGS, ENVIRONMENT_KEYS, .key_count = COUNT_OF(ENVIRONMENT_KEYS)},
    {"thermal",     TARGET_SETTINGS, THERMAL_KEYS,     .key_count = COUNT_OF(THERMAL_KEYS)},
    {"sensor",      TARGET_SETTINGS, SENSOR_KEYS,      COUNT_OF(SENSOR_KEYS), .is_of_camera = true},
    {"terrain",     TARGET_TERRAIN,  TERRAIN_KEYS,     .key_count = COUNT_OF(TERRAIN_KEYS)},
    {"road",        TARGET_ROAD,     ROAD_KEYS,        .key_count = COUNT_OF(ROAD_KEYS)},
    {"material",    TARGET_MATERIAL, MATERIAL_KEYS,    .key_count = COUNT_OF(MATERIAL_KEYS)},
    {"object",      TARGET_OBJECT,   OBJECT_KEYS,      .key_count = COUNT_OF(OBJECT_KEYS)},
    {"class",       TARGET_CLASS,    OBJECT_KEYS,      .key_count = COUNT_OF(OBJECT_KEYS)},
    {0},
};
// clang-format on

_Static_assert(COUNT_OF(CAMERA_KEYS) + COUNT_OF(SENSOR_KEYS) <= MAX_CAMERA_KEYS, "a KeyTrail has room for all");

const char *material_key_name(size_t index)
{
    return index < COUNT_OF(MATERIAL_KEYS) ? MATERIAL_KEYS[index].name : NULL;
}
