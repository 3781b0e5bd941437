// The sections of a scene that exist once. Members are named as their keys, whose table in io/ gives their defaults
// and ranges.
#pragma once

#include "base/limits.h"
#include "base/linear.h"
#include "base/shared.h"

#include <stdint.h>

// Which of the keys that say the same thing was given last.
typedef enum CameraAim { AIM_LOOK_AT, AIM_ROTATION, AIM_VIEW_MATRIX } CameraAim;
typedef enum CameraLens { LENS_FOV, LENS_PROJECTION_MATRIX, LENS_FOCAL_LENGTH } CameraLens;
typedef enum SunSource { SUN_FROM_ANGLES, SUN_FROM_DIRECTION, SUN_FROM_TIME } SunSource;

typedef enum MatrixLayout { LAYOUT_COLUMNS, LAYOUT_ROWS } MatrixLayout;
typedef enum WorldAxes { WORLD_Z_UP, WORLD_Y_UP, WORLD_Y_UP_LEFT, WORLD_Z_UP_LEFT } WorldAxes;
typedef enum ViewForward { FORWARD_MINUS_Z, FORWARD_Z } ViewForward;
typedef enum ClipY { CLIP_Y_UP, CLIP_Y_DOWN } ClipY;
typedef enum ClipDepth {
    DEPTH_MINUS_ONE_TO_ONE,
    DEPTH_ZERO_TO_ONE,
    DEPTH_ONE_TO_ZERO,
    DEPTH_ONE_TO_MINUS_ONE
} ClipDepth;

// How the matrices that come in are to be read. They are kept as OpenGL has them, which all zero stands for.
typedef struct MatrixConventions {
    MatrixLayout layout;
    WorldAxes world;
    ViewForward view_forward;
    ClipY clip_y;
    ClipDepth clip_depth;
} MatrixConventions;

typedef enum PathAxes { AXES_OF_BODY, AXES_OPTICAL } PathAxes;

typedef enum GroundContact { GROUND_IGNORE, GROUND_STAND, GROUND_TILT } GroundContact;

// OpenCV's coefficients. All zero is none.
typedef struct Distortion {
    double k1, k2, p1, p2, k3, k4, k5, k6;
} Distortion;

static inline bool distortion_is_rational(const Distortion *distortion)
{
    return distortion->k4 != 0 || distortion->k5 != 0 || distortion->k6 != 0;
}

// Keys of [sensor] that decide where a pixel looks. They count in pixels, with centres on whole numbers as in OpenCV.
typedef struct Optics {
    double fx, fy; // for LENS_FOCAL_LENGTH; 0 if not given
    double cx, cy;
    bool has_cx, has_cy, fisheye;
    bool is_calibrated; // a file has given the lens, and no field of view has replaced it
    Distortion distortion;
    double blur;
    int small_targets, supersampling;
} Optics;

#define WIDEST_PINHOLE 179.9 // degrees

typedef struct CameraSpec {
    CameraAim aim;
    Vec3 position, look_at;
    Mat3 rotation;      // the identity looks along +x with z up
    Affine view_matrix; // OpenGL's: world to eye, which looks along -z with y up
    GroundContact on_ground;
    PathAxes path_axes;
    CameraLens lens;
    double fov, near, far;
    double projection_matrix[16]; // OpenGL's, column by column; brings its own near and far
    int width, height, samples;
    Optics optics;
    const struct Path *path;       // or NULL. Owned, like the next two: see settings_copy
    const struct Name *target;     // the object that stands for `look_at`, or NULL
    const struct Name *mounted_on; // the object in whose frame the pose is given, or NULL
    unsigned on_path;              // the PathParts of the pose that no key has taken back from the path
    bool has_pose;                 // whether any key has given it one
    bool is_named;                 // then it may be mounted on [camera]
} CameraSpec;

static inline bool camera_moves(const CameraSpec *camera)
{
    return camera->on_path || camera->mounted_on || (camera->target && camera->aim == AIM_LOOK_AT);
}

typedef enum ThermalModel { MODEL_CLASSIC, MODEL_PHYSICAL } ThermalModel;

typedef enum PathStart { PATHS_BY_DATE, PATHS_FROM_FIRST_ROW } PathStart;

typedef enum Season { SEASON_BY_DATE, SEASON_SUMMER, SEASON_WINTER } Season;

typedef struct Environment {
    Season season;
    ThermalModel model;
    SunSource sun_source;
    PathStart path_start;
    double sun_azimuth, sun_elevation;
    Vec3 sun_direction; // of any length but 0
    double time;        // seconds since 1970-01-01T00:00Z
    int time_zone;      // seconds ahead of UTC on the clock that `time` was given in
    double time_rate;   // seconds of sun and weather for each second of a frame's time
    double latitude, longitude;
    bool has_latitude, has_longitude;       // whether the scene gave them; else a weather file may
    const struct WeatherFile *weather;      // or NULL. Owned, like the next: see settings_copy
    const struct SiteWeather *site_weather; // follows from the file and the site
    double relative_humidity, wind_speed, cloud_cover, rain;
    double air_temperature, air_temperature_daytime_coef, water_temperature;
    bool has_water_temperature; // whether the scene gave it
    double sun_strength, sun_extinction, sky_drop;
    double sky_temperature, extinction, visibility; // NaN leaves each to the weather
    bool shadows;
} Environment;

#define MAX_FRAME_TIME 1e11 // seconds: some three thousand years

// How far the sun and the weather have gone on at a frame's time. They stop at the same limit.
static inline double environment_seconds(const Environment *environment, double time)
{
    return clamp_double(time * environment->time_rate, -MAX_FRAME_TIME, MAX_FRAME_TIME);
}

// The keys of thermal.cfg.
typedef struct ThermalConstants {
    double road_max_temperature, road_sun_lag, road_temperature_offset;
    double dirt_max_temperature, dirt_sun_lag;
    double ideal_grass_temperature, ideal_tree_temperature;
    double trunk_temperature_deviation, leaves_temperature_deviation;
    double forest_shade, view_falloff, heat_transfer_coef;
} ThermalConstants;

typedef enum Palette { PALETTE_IRON, PALETTE_RAINBOW, PALETTE_UNIFORM } Palette;

typedef enum GainMode { GAIN_LINEAR, GAIN_PLATEAU } GainMode;

typedef struct Sensor {
    bool autogain, scientific_mode, scale_bar;
    Palette palette;
    double sensor_temperature_black, sensor_temperature_white;
    double band[2]; // µm
    double amplify, contrast, noise;
    double netd, fixed_pattern_noise, row_noise, column_noise; // K
    double drift, shutter_period;
    double dead_pixels, time_constant, exposure;
    GainMode gain;
    double plateau, max_gain, linear_share, tail_rejection, gain_damping;
    double detail, local_contrast, corner_shading;
    double gain_region[4]; // left, top, right, bottom, as shares of the picture
    uint64_t seed;
} Sensor;

enum { MAX_CAMERA_KEYS = 96 };

// Keys of [camera] and [sensor] in the order that they were last given.
typedef struct KeyTrail {
    const struct Key *keys[MAX_CAMERA_KEYS];
    size_t count;
} KeyTrail;

// A [camera NAME] and its [sensor NAME]: the keys that they lay over [camera] and [sensor]. It never changes.
typedef struct NamedCamera {
    Shared shared;
    KeyTrail given;
    CameraSpec camera; // these two have the values of those keys
    Sensor sensor;
    char name[LIMIT_CAMERA_NAME + 1];
} NamedCamera;

// Becomes an owner of all that `camera` points to.
NamedCamera *named_camera_create(const char *name, const CameraSpec *camera, const Sensor *sensor, Report *report);

typedef struct Settings {
    MatrixConventions matrices;
    CameraSpec camera;
    Environment environment;
    ThermalConstants thermal;
    Sensor sensor;
    const NamedCamera *named_cameras[LIMIT_CAMERAS]; // owned, like the next
    size_t named_camera_count;
    const struct Name *chosen_camera; // or NULL
} Settings;

// Settings own shares of files and names, so a copy that may outlive a change of keys is made and dropped with these.
Settings settings_copy(const Settings *settings);
void settings_free(Settings *settings);
void settings_assign(Settings *settings, const Settings *value);

// NULL if there is none.
const NamedCamera *settings_find_camera(const Settings *settings, const char *name);
