// The inside of a bolo_renderer, for the public calls and for our own program. Not installed.
#pragma once

#include "base/float_mode.h"
#include "io/keys/named_cameras.h"
#include "label/truth.h"
#include "vary/variation.h"

// What one of a scene's cameras keeps from frame to frame.
typedef struct Station {
    char name[LIMIT_CAMERA_NAME + 1];
    Camera *camera;
    Truth truth;
} Station;

struct bolo_renderer {
    Report report;                            // of the call in progress, which may recover from what it holds
    char error[sizeof((Report *)0)->message]; // of the latest call that failed
    Assets *assets;
    Scene *scene;
    char *folder;              // of the loaded scene, where bolo_set looks for files first; NULL without one
    bool has_whole_scenes;     // that get no objects after loading, as a command's: see Document
    FileLog files;             // the report's: all that the scene has read since it was loaded, and the next
    FileLog lasting_files;     // those that belong to no one scene, such as defaults and scripts
    World world;               // the scene at the latest frame's time
    World later;               // posed for the end of its flow, if it has any
    ARRAY(Station *) stations; // of the cameras that have been used
    Camera *camera;            // that of the latest frame
    bolo_camera described;     // likewise
    Settings through;          // those of the latest shot: see settings_through
    Shared *comparison;        // the latest of bolo_compare, or NULL
    Shared *probe;             // likewise, of bolo_probe
    Camera *labeller;          // for bolo_get_labels, like the next; or NULL
    Labels labels;
    Variation *variation; // for bolo_draw; or NULL
    bool is_drawn;        // the scene is a dataset's frame, and these are of the one that it was drawn from:
    LabelClasses classes;
    RenderOptions options; // of the latest frame; the instruction set, threads and tile size hold for the next
};

bolo_status renderer_conclude(bolo_renderer *renderer, bool succeeded);

// The settings through the scene's usual camera, until it next changes.
static inline Settings renderer_settings(const bolo_renderer *renderer)
{
    return settings_through(&renderer->scene->settings, NULL);
}

// Checks and prepares the scene, and steps the world to `time`. The shot is through the camera of that name, or the
// usual one for NULL, and lasts until the next.
bool renderer_aim(bolo_renderer *renderer, const char *camera, double time, Shot *shot, Report *report);

// That of a name which renderer_aim has accepted. It is made at its first use.
Station *renderer_station(bolo_renderer *renderer, const char *camera, Report *report);

// Clears the lag and damping of every camera's sensor.
void renderer_forget_frames(bolo_renderer *renderer);

// Keeps the renderer's writers off a file, whatever scene it goes on to load.
void renderer_note_lasting_file(bolo_renderer *renderer, const char *path);

// Takes over `scene`, which was read from `path`, even when it fails. The earlier scene's files are forgotten, so the
// report must be filling a log of its own.
bool renderer_adopt_scene(bolo_renderer *renderer, Scene *scene, const char *path);

// Takes over an earlier copy of its scene.
void renderer_restore_scene(bolo_renderer *renderer, Scene *copy);

// Of its scene as it is now. Destroy it before the renderer.
Variation *renderer_variation(bolo_renderer *renderer, Report *report);

// Brings `classes` up to date.
bool renderer_list_classes(bolo_renderer *renderer, Report *report);

// Takes a scene from draw_scene in place of its own, and clears the sensor's lag and damping.
bool renderer_draw(bolo_renderer *renderer, const Variation *variation, uint64_t seed, uint64_t index, Draws *draws,
                   Report *report);

// The body of a public call: evaluates `work`, which is true for success, in the default float mode. The files of
// a call that fails are not the scene's.
#define RETURN_STATUS(renderer, work)                             \
    do {                                                          \
        if (!(renderer))                                          \
            return BOLO_ERROR_INPUT;                              \
        FloatMode host_mode = float_mode_enter();                 \
        FileLog earlier_files = (renderer)->files;                \
        bool succeeded = (work);                                  \
        if (!succeeded)                                           \
            file_log_go_back(&(renderer)->files, &earlier_files); \
        float_mode_leave(&host_mode);                             \
        return renderer_conclude(renderer, succeeded);            \
    } while (0)

// Refuses a NULL argument by its name.
#define REQUIRE(argument, report) ((argument) || FAIL(report, BOLO_ERROR_INPUT, "%s is NULL", #argument))

// Where the file names in a call's arguments lead, and how its matrices are read.
static inline KeyContext renderer_key_context(const bolo_renderer *renderer)
{
    return (KeyContext){renderer->assets, renderer->folder, .or_current_folder = true,
                        .matrices = renderer->scene->settings.matrices};
}
