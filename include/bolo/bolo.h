// Bolo: a thermal camera that needs no GPU. A scene file becomes a picture and temperatures like this:
//
//     bolo_renderer *renderer = bolo_create();
//     const bolo_frame *frame;
//     if (bolo_load_scene(renderer, "street.ini", NULL, 0) || bolo_render(renderer, NULL, &frame))
//         fprintf(stderr, "%s\n", bolo_error_message(renderer));
//     else
//         printf("top left pixel: %.2f C\n", frame->temperature[0]);
//     bolo_destroy(renderer);
//
// Change anything between frames, and the next one shows it:
//
//     bolo_set(renderer, "camera.position", "0 -20 5");
//     bolo_set_internal_temperature(renderer, bolo_find_object(renderer, "truck"), 0, 90);
//     bolo_render(renderer, NULL, &frame);
//     bolo_save(renderer, BOLO_OUTPUT_IMAGE, "truck.png");
//
// The first three sections are all that most programs need. <bolo/inspect.h> explains pixels and judges GPUs.
//
// Units     Degrees Celsius, metres, seconds, degrees of angle. The world is right-handed: x east, y north, z up.
// Errors    A call that fails returns a status other than BOLO_OK, leaves a message and changes nothing.
//           The library itself never prints, exits or aborts. OpenMP and meshoptimizer do when threads or memory run
//           out, so it first makes sure that there is room for them: only a host that takes that room away meets this.
// Memory    Arguments are copied. What a call returns belongs to the renderer.
// Threads   One thread at a time may use a renderer. Separate renderers share nothing.
// Releases  Structs and enums may grow, so start each `_def` struct from its `bolo_default_` function. A release that
//           changes a struct has a new major number and soname: source stays as it is, and is built again.
#ifndef BOLO_BOLO_H
#define BOLO_BOLO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BOLO_VERSION "2.0.0"
#define BOLO_API __attribute__((visibility("default")))

// ---- The renderer ---------------------------------------------------------------------------------------------------

// A scene, its cameras, and the latest frame.
typedef struct bolo_renderer bolo_renderer;

// Objects count from 1 in order of creation, and a scene never uses an id again. 0 is no object.
typedef uint32_t bolo_id;

typedef enum bolo_status {
    BOLO_OK = 0,
    BOLO_ERROR_INPUT,       // a bad argument, or bad contents of a file
    BOLO_ERROR_FILE,        // a file could not be read or written
    BOLO_ERROR_LIMIT,       // past one of the documented limits
    BOLO_ERROR_MEMORY,      // out of memory; the renderer still works
    BOLO_ERROR_UNSUPPORTED, // valid, but not for this build or this CPU
} bolo_status;

// A renderer with an empty scene and every setting at its default, or NULL if memory runs out.
BOLO_API bolo_renderer *bolo_create(void);
BOLO_API void bolo_destroy(bolo_renderer *renderer);

// Why the latest failed call failed, with file and line where there is one.
BOLO_API const char *bolo_error_message(const bolo_renderer *renderer);

// Warnings, such as a missing albedo texture, go to `handler` on the calling thread. Without one they are dropped.
typedef void bolo_warning_handler(const char *message, void *user);
BOLO_API void bolo_set_warning_handler(bolo_renderer *renderer, bolo_warning_handler *handler, void *user);

// ---- Scene files and keys -------------------------------------------------------------------------------------------

// Replaces the scene with a scene file's, or with a model or GeoTIFF framed under a default sun. Each of the
// `overrides` is "SECTION.KEY=VALUE" and counts as if the file said so.
BOLO_API bolo_status bolo_load_scene(bolo_renderer *renderer, const char *path, const char *const *overrides,
                                     size_t override_count);

// Sets any key of a scene file: "camera.fov", "material window*.thermal", "object truck.heat_spot.0". Keys that only
// conflict with each other, such as a `look_at` equal to `position`, are refused by the next bolo_render. A
// position, rotation or heat source set here leaves the `path` that it followed.
BOLO_API bolo_status bolo_set(bolo_renderer *renderer, const char *key, const char *value);
BOLO_API bolo_status bolo_set_numbers(bolo_renderer *renderer, const char *key, const double *values, size_t count);

// Reads thermal.cfg, thermal_mats.cfg and sensors.cfg from `folder`, over the built-in ones. Call it before building a
// scene.
BOLO_API bolo_status bolo_load_defaults(bolo_renderer *renderer, const char *folder);

// ---- Cameras --------------------------------------------------------------------------------------------------------

typedef struct bolo_pose {
    double position[3];
    double quaternion[4]; // x, y, z, w; normalised for you
} bolo_pose;

// A camera at one time. Its intrinsics are OpenCV's: pixels, with the centre of the top left one at (0, 0).
typedef struct bolo_camera {
    const char *name; // "" for [camera]
    int width, height;
    bolo_pose pose;               // into the world, from axes with x forward, y left and z up
    double optical_quaternion[4]; // the same turn, from axes with x right, y down and z forward
    bool orthographic;            // then fx and fy are pixels for a metre
    double fx, fy, cx, cy;
    const char *distortion_model; // by ROS's names: "plumb_bob", "rational_polynomial" or "equidistant"
    size_t distortion_count;      // 5, 8 or 4
    double distortion[8];         // in OpenCV's order for that model
} bolo_camera;

// The names of the [camera NAME] sections, in order. It returns how many there are and stores the first `capacity`,
// which may be 0. A name lasts until the scene next changes.
BOLO_API size_t bolo_list_cameras(const bolo_renderer *renderer, const char **names, size_t capacity);

// Where a frame at `time` would be taken from. `name` is as a bolo_frame_def's `camera`.
BOLO_API bolo_status bolo_get_camera(bolo_renderer *renderer, const char *name, double time, bolo_camera *camera);

// ---- Frames ---------------------------------------------------------------------------------------------------------

typedef struct bolo_frame_def {
    bool depth, ids, surface_temperature; // also make these images
    uint64_t number;                      // seeds the noise
    double time;                          // seconds after the scene's `time`
    const char *camera;            // the NAME of a [camera NAME], "" for [camera], or NULL for that of "scene.camera"
    bool classes, normals, labels; // also find these
    double flow;                   // unless 0, also find the flow to a frame that is this many seconds later
} bolo_frame_def;

static inline bolo_frame_def bolo_default_frame_def(void)
{
    bolo_frame_def def = {false, false, false, 0, 0.0, NULL, false, false, false, 0.0};
    return def;
}

// A copy of an object with a class, as far as it shows. The numbers are those that a dataset records.
typedef struct bolo_label {
    bolo_id id;
    const char *object; // its name, or NULL
    const char *class_name;
    size_t class_index; // as YOLO counts them
    int box[4];         // left, top, width and height of its pixels
    size_t area;        // their count
    const char *mask;   // the same pixels, as COCO's compressed run lengths
    double distance;    // from the camera to the centre of its bounds
    double occluded_share;
    bool truncated;            // by the picture's border
    bolo_pose pose;            // of the object's frame, in the world
    double centre[3], size[3]; // of the box around it as it is posed: in the world, and along the axes of that frame
} bolo_label;

typedef struct bolo_labels {
    size_t count;
    const bolo_label *items; // by rising id
    size_t class_count;
    const char *const *class_names;
} bolo_labels;

// In a frame's `classes`. The scene's follow: the labelled ones by their `class_index`, and then the others.
typedef enum bolo_class {
    BOLO_CLASS_NONE, // beyond a fisheye's rim
    BOLO_CLASS_SKY,
    BOLO_CLASS_DIRT,
    BOLO_CLASS_ROAD,
    BOLO_CLASS_GRASS,
    BOLO_CLASS_WATER,
    BOLO_CLASS_TREES,
    BOLO_CLASS_OBJECT, // one without a class, unless its surface is of a kind above
    BOLO_FIRST_SCENE_CLASS,
} bolo_class;

// Images are rows from the top, without padding. Those that a bolo_frame_def asks for are otherwise NULL.
typedef struct bolo_frame {
    int width, height;
    int channels;                     // of `image`: 1, or 3 (RGB) in scientific mode
    const uint8_t *image;             // the picture
    const float *temperature;         // as the camera reads it
    const float *depth;               // along the optical axis, or a fisheye's range; infinity for sky
    const bolo_id *ids;               // the object that each pixel sees
    const float *surface_temperature; // as a contact thermometer would read it
    double black, white;              // the temperatures at the two ends of the picture's range
    const double *levels;             // the temperature shown as each of the 256 grey levels; NULL if evenly spaced
    const bolo_camera *camera;
    const uint16_t *classes; // of what each pixel sees, as an index into `class_names`
    size_t class_count;
    const char *const *class_names;
    const float *normals; // x, y, z for each pixel: a unit vector in the world, or zeros for the sky
    const float *flow;    // for each pixel, how many to the right and down its point goes; NaN if past the lens's reach
    const bolo_labels *labels;
} bolo_frame;

// A frame depends on the scene and on `def` (NULL for the defaults) alone. *frame lasts until the next bolo_render.
// `frame` may be NULL.
BOLO_API bolo_status bolo_render(bolo_renderer *renderer, const bolo_frame_def *def, const bolo_frame **frame);

// The exceptions are "sensor.time_constant" and "sensor.gain_damping", which blend in a few frames of earlier `time`. A
// frame at the latest one's time takes its place. One at an earlier time, of another size or of a newly loaded scene
// starts afresh, and so does the first after this call: make it at a cut. Each camera has its own earlier frames.
BOLO_API bolo_status bolo_reset_sensor(bolo_renderer *renderer);

typedef enum bolo_output {
    BOLO_OUTPUT_IMAGE,               // .png
    BOLO_OUTPUT_TEMPERATURE,         // .npy, .tif or .exr as float32; .png as 16 bits of kelvin
    BOLO_OUTPUT_DEPTH,               // .npy, .tif or .exr
    BOLO_OUTPUT_IDS,                 // .npy or 16-bit .png
    BOLO_OUTPUT_HISTOGRAM,           // .csv
    BOLO_OUTPUT_SURFACE_TEMPERATURE, // as the temperature
    BOLO_OUTPUT_CLASSES,             // .npy or .png
    BOLO_OUTPUT_NORMALS,             // .npy, .exr, or 16-bit .png from -1 to 1
    BOLO_OUTPUT_FLOW,                // .npy, .exr or Middlebury's .flo
    BOLO_OUTPUT_LABELS,              // .json, with the camera
} bolo_output;

// Writes one output of the latest frame, in the format that the extension names: the whole file or none of it.
// A file that the scene has read is refused, by any name. A 16-bit temperature has steps of 0.01 K, doubled until they
// hold the frame's hottest pixel; the file's description records them, and any others than 0.01 K bring a warning.
BOLO_API bolo_status bolo_save(bolo_renderer *renderer, bolo_output output, const char *path);

// Bin i counts the pixels in [low + i * bin_width, low + (i + 1) * bin_width); the end bins also take what lies beyond.
typedef struct bolo_histogram {
    size_t bin_count;
    double low, bin_width;
    const uint32_t *counts;
} bolo_histogram;

// The latest frame's histogram, which lasts until the next bolo_render.
BOLO_API bolo_status bolo_get_temperature_histogram(bolo_renderer *renderer, const bolo_histogram **histogram);

// A hash of the frame's temperatures and picture, the same on every machine. It reads nothing of `frame` past
// `temperature`, so a frame that you have filled in will do.
BOLO_API uint64_t bolo_hash_frame(const bolo_frame *frame);

// ---- Training data --------------------------------------------------------------------------------------------------

// Makes the scene that of frame `index` in `bolo dataset --seed SEED`, which a frame of number 0 at time 0 then equals.
// Every draw starts from the scene as it was before the first, so later changes last only until the next.
BOLO_API bolo_status bolo_draw(bolo_renderer *renderer, uint64_t index, uint64_t seed);

// The labels of the frame `def`, at the cost of rendering it. The latest frame and the sensor's history stay; *labels
// lasts until the next bolo_get_labels.
BOLO_API bolo_status bolo_get_labels(bolo_renderer *renderer, const bolo_frame_def *def, const bolo_labels **labels);

// ---- Objects --------------------------------------------------------------------------------------------------------

typedef struct bolo_object_def {
    const char *model;      // a file, a name given to bolo_add_model, or a built-in shape such as "box"
    const char *name;       // for "object NAME.KEY", which reaches every copy; may be NULL
    const char *class_name; // takes the keys of "class NAME"; may be NULL
    size_t count;           // copies, 1 by default. Each has its own id, pose and heat sources
    const bolo_pose *poses; // one for each copy, or NULL for the origin
} bolo_object_def;

static inline bolo_object_def bolo_default_object_def(void)
{
    bolo_object_def def = {NULL, NULL, NULL, 1, NULL};
    return def;
}

// The copies get consecutive ids from *first_id. `first_id` may be NULL.
BOLO_API bolo_status bolo_add_objects(bolo_renderer *renderer, const bolo_object_def *def, bolo_id *first_id);
BOLO_API bolo_status bolo_remove_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count);
BOLO_API bolo_status bolo_show_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count, bool visible);

// A moved object's position and rotation leave its `path`, if it has one. Its heat sources stay on it.
BOLO_API bolo_status bolo_move_objects(bolo_renderer *renderer, const bolo_id *ids, size_t count,
                                       const bolo_pose *poses);

// As bolo_move_objects, with 16 numbers for each object: an affine matrix, read as the "matrices" keys say. By
// default that is column by column, as OpenGL has it.
BOLO_API bolo_status bolo_set_object_matrices(bolo_renderer *renderer, const bolo_id *ids, size_t count,
                                              const double *matrices);

// The id of the named object, or of its first remaining copy; 0 if there is none.
BOLO_API bolo_id bolo_find_object(const bolo_renderer *renderer, const char *name);

// The names of the objects that have one, and the ids of one's remaining copies, in order of creation. Each returns how
// many there are and stores the first `capacity`, which may be 0. A name lasts until the scene next changes.
BOLO_API size_t bolo_list_objects(const bolo_renderer *renderer, const char **names, size_t capacity);
BOLO_API size_t bolo_list_copies(const bolo_renderer *renderer, const char *name, bolo_id *ids, size_t capacity);

// The height at (x, y) of the ground, or of the water over it: where `on_ground` counts from. Beyond the terrain it is
// that of the nearest edge, and without terrain 0.
BOLO_API bolo_status bolo_get_ground_height(bolo_renderer *renderer, double x, double y, double *height);

// The corners of a box along the world's axes around the object's rest pose at time 0: tight unless it is turned.
BOLO_API bolo_status bolo_get_object_bounds(bolo_renderer *renderer, bolo_id id, double low[3], double high[3]);

// ---- Heat -----------------------------------------------------------------------------------------------------------

#define BOLO_HEAT_SOURCES 4

// `source` is 0 to 3. A source has either a temperature or a heat flow: the later call replaces the earlier. Either
// takes that source, and nothing else, off the object's `path`.
BOLO_API bolo_status bolo_set_internal_temperature(bolo_renderer *renderer, bolo_id id, int source, double celsius);
BOLO_API bolo_status bolo_set_heat_flow(bolo_renderer *renderer, bolo_id id, int source, double watts_per_m2);

// The temperature that the source has at the scene's time: the air's, if it was never set.
BOLO_API bolo_status bolo_get_internal_temperature(bolo_renderer *renderer, bolo_id id, int source, double *celsius);

// Whether the sun warms the object.
BOLO_API bolo_status bolo_enable_external_heating(bolo_renderer *renderer, bolo_id id, bool on);

// ---- Display --------------------------------------------------------------------------------------------------------

// These are short for "sensor" and "environment" keys of the same meaning.

// `black` and `white` are the temperatures shown as such; black above white gives black-hot. With autogain on, only
// their order counts.
BOLO_API bolo_status bolo_set_thermal_params(bolo_renderer *renderer, double black, double white,
                                             double air_temperature, double water_temperature,
                                             double air_temperature_daytime_coef);

// picture = colour * amplify + random * noise + contrast, with colour in 0..1 and random in -0.5..0.5.
BOLO_API bolo_status bolo_set_ir_params(bolo_renderer *renderer, double contrast, double amplify, double noise);
BOLO_API bolo_status bolo_enable_thermal_autogain(bolo_renderer *renderer, bool on);
BOLO_API bolo_status bolo_enable_thermal_scientific_mode(bolo_renderer *renderer, bool on);

// ---- Models and images from memory ----------------------------------------------------------------------------------

typedef struct bolo_model_def {
    size_t vertex_count;
    const float *positions; // x, y, z for each vertex, z up
    const float *normals;   // x, y, z for each vertex, or NULL to have them computed
    const float *uvs;       // u, v for each vertex, with (0, 0) the image's top left corner; or NULL
    bool uvs_from_bottom;   // (0, 0) is the bottom left corner instead, as in OBJ files and most OpenGL programs
    size_t triangle_count;
    const uint32_t *indices; // three for each triangle, counter-clockwise from the front; NULL for 0, 1, 2, 3...
    size_t material_count;   // 0 for a single material, named as the model is
    const char *const *material_names;  // what "material NAME.KEY" refers to
    const uint32_t *triangle_materials; // an index into material_names for each triangle; NULL for all 0
} bolo_model_def;

typedef struct bolo_image_def {
    int width, height;
    int channels;       // 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA
    int bits;           // 8 (the default) or 16 a channel, in the machine's byte order
    const void *pixels; // rows from the top, without padding
} bolo_image_def;

static inline bolo_model_def bolo_default_model_def(void)
{
    bolo_model_def def = {0, NULL, NULL, NULL, false, 0, NULL, 0, NULL, NULL};
    return def;
}

static inline bolo_image_def bolo_default_image_def(void)
{
    bolo_image_def def = {0, 0, 0, 8, NULL};
    return def;
}

// From here on, `name` can stand wherever a key or a bolo_object_def takes a model's or an image's file name.
// Using a name again changes what it means from then on; objects and materials keep what they have.
BOLO_API bolo_status bolo_add_model(bolo_renderer *renderer, const char *name, const bolo_model_def *def);
BOLO_API bolo_status bolo_add_image(bolo_renderer *renderer, const char *name, const bolo_image_def *def);

// ---- How it runs ----------------------------------------------------------------------------------------------------

// Neither of these changes a pixel. 0 threads means every core that the process may use. `isa` is "scalar", "avx2",
// "avx512", "neon", or NULL for the best one that the CPU has.
BOLO_API bolo_status bolo_set_threads(bolo_renderer *renderer, int threads);
BOLO_API bolo_status bolo_set_isa(bolo_renderer *renderer, const char *isa);

// The version of the library in use, which may be later than BOLO_VERSION.
BOLO_API const char *bolo_version(void);

#ifdef __cplusplus
}
#endif

#endif
