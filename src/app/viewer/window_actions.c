// What the window does besides changing the scene: it tells, opens, saves and prints.
#include "app/session/navigation_pose.h"
#include "app/viewer/window_state.h"
#include "io/frame/frame_file.h"
#include "io/text/path.h"
#include "io/text/text.h"
#include "sensor/optics.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// ---- Notices --------------------------------------------------------------------------------------------------------

// Tells the user things: over the picture, and in the terminal where they are worth keeping.

enum { HINT_SECONDS = 2, NEWS_SECONDS = 4, WARNING_SECONDS = 8 };

static void show(Viewer *viewer, const char *text, double seconds)
{
    Notices *notices = &viewer->notices;
    if (notices->unseen_warnings) // they matter more than "reloaded"
        return;
    snprintf(notices->passing, sizeof notices->passing, "%s", text);
    notices->seconds = seconds;
    notices->until = 0;
    viewer->is_stale = true;
}

void viewer_clear_message(Viewer *viewer)
{
    show(viewer, "", 0);
}

void viewer_hint(Viewer *viewer, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (!viewer->hides_instruments)
        show(viewer, text, HINT_SECONDS);
}

// News that also goes to the terminal.
PRINTF_LIKE(2) static void viewer_announce(Viewer *viewer, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    fprintf(stderr, "bolo: %s\n", text);
    show(viewer, text, NEWS_SECONDS);
}

bool viewer_check(Viewer *viewer, bool succeeded)
{
    const char *error = session_error(viewer->session);
    if (!succeeded && strcmp(error, viewer->notices.passing) != 0) // a drag would repeat it at every step
        viewer_announce(viewer, "%s", error);
    return succeeded;
}

bool viewer_commit(Viewer *viewer, bool succeeded)
{
    if (viewer_check(viewer, succeeded))
        return viewer_check(viewer, session_commit(viewer->session));
    session_roll_back(viewer->session);
    return false;
}

void viewer_show_error(Viewer *viewer, const char *error)
{
    if (strcmp(error, viewer->notices.lasting) == 0)
        return;
    if (*error)
        fprintf(stderr, "bolo: %s\n", error);
    snprintf(viewer->notices.lasting, sizeof viewer->notices.lasting, "%s", error);
    viewer->is_stale = true;
}

void viewer_warn(const char *message, void *user)
{
    Viewer *viewer = user;
    Notices *notices = &viewer->notices;
    char text[MESSAGE_SIZE];
    snprintf(text, sizeof text, "warning: %s", message);
    fprintf(stderr, "bolo: %s\n", text);
    scrollback_add(&viewer->pane.scrollback, text, true);
    show(viewer, text, WARNING_SECONDS);
    if (++notices->unseen_warnings == 2) {
        size_t used = strlen(notices->passing);
        snprintf(notices->passing + used, sizeof notices->passing - used, " (Alt+C shows more)");
    }
}

// ---- Files ----------------------------------------------------------------------------------------------------------

void viewer_set_title(Viewer *viewer)
{
    char title[NAME_MAX + 16];
    snprintf(title, sizeof title, "%s - Bolo", path_name(session_path(viewer->session)));
    SDL_SetWindowTitle(viewer->window, title);
}

static bool conclude_load(Viewer *viewer, bool succeeded, const char *verb)
{
    viewer_show_error(viewer, succeeded ? "" : session_error(viewer->session));
    if (succeeded)
        viewer_hint(viewer, "%s %s", verb, path_name(session_path(viewer->session)));
    return succeeded;
}

void viewer_open(Viewer *viewer, const char *path)
{
    if (!conclude_load(viewer, session_open(viewer->session, path), "opened"))
        return;
    viewer->navigation = (Navigation){0};
    viewer->probe = (ProbeMark){0};
    viewer_set_title(viewer);
}

void viewer_reload(Viewer *viewer)
{
    conclude_load(viewer, session_reload(viewer->session), "reloaded");
}

static bool is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

void viewer_save_screenshot(Viewer *viewer)
{
    enum { LONGEST_STEM = 200 };
    const bolo_frame *frame = session_frame(viewer->session);
    if (!viewer_check(viewer, frame))
        return;
    const char *name = path_name(session_path(viewer->session));
    int stem = min_int((int)(path_extension(name) - name), LONGEST_STEM), number = 0;
    char picture[NAME_MAX], temperatures[NAME_MAX];
    do {
        number++;
        snprintf(picture, sizeof picture, "%.*s-%04d.png", stem, name, number);
        snprintf(temperatures, sizeof temperatures, "%.*s-%04d.npy", stem, name, number);
    } while (is_taken(picture) || is_taken(temperatures));

    const FrameOutput outputs[] = {{BOLO_OUTPUT_IMAGE, .path = picture},
                                   {BOLO_OUTPUT_TEMPERATURE, .path = temperatures}};
    Report report = {.files = &session_renderer(viewer->session)->files};
    if (frame_save(outputs, COUNT_OF(outputs), frame, NULL, &report))
        viewer_announce(viewer, "saved %s and %s", picture, temperatures);
    else
        viewer_announce(viewer, "%s", report.message);
}

// ---- The camera -----------------------------------------------------------------------------------------------------

// Turns the camera that someone has flown into lines for the scene file.

typedef struct CameraLines {
    Session *session;
    char text[1024];
    bool ok;
} CameraLines;

// The camera takes each value as it is written, so that the lines give exactly the picture on show.
static void add_line(CameraLines *lines, const char *key, const char *value)
{
    char path[32];
    size_t used = strlen(lines->text);
    snprintf(path, sizeof path, "camera.%s", key);
    snprintf(lines->text + used, sizeof lines->text - used, "%s = %s\n", key, value);
    lines->ok = lines->ok && session_set(lines->session, session_own_key(lines->session, path).text, value);
}

static void add_heading(CameraLines *lines, const char *section)
{
    const char *name = usual_camera(&session_renderer(lines->session)->scene->settings);
    size_t used = strlen(lines->text);
    snprintf(lines->text + used, sizeof lines->text - used, "[%s%s%s]\n", section, *name ? " " : "", name);
}

static NumberText rounded(double number)
{
    return text_from_number(round(number * 1e5) / 1e5 + 0.0); // the sum is never -0
}

static void add_vector(CameraLines *lines, const char *key, Vec3 v)
{
    char value[3 * sizeof(NumberText)];
    snprintf(value, sizeof value, "%s %s %s", rounded(v.x).text, rounded(v.y).text, rounded(v.z).text);
    add_line(lines, key, value);
}

// Zooming changes the field of view or the focal lengths, and framing may raise the far distance.
static void add_lens(CameraLines *lines, const CameraSpec *camera)
{
    if (camera->lens == LENS_FOV)
        add_line(lines, "fov", rounded(camera->fov).text);
    if (camera->lens != LENS_PROJECTION_MATRIX)
        add_line(lines, "far", text_from_number(camera->far).text);
    if (camera->lens != LENS_FOCAL_LENGTH)
        return;
    ImagePoint focal_length = camera_intrinsics(camera).focal_length;
    add_heading(lines, "sensor");
    size_t used = strlen(lines->text);
    snprintf(lines->text + used, sizeof lines->text - used, "fx = %s\nfy = %s\n", text_from_number(focal_length.x).text,
             text_from_number(focal_length.y).text);
}

void viewer_print_camera(Viewer *viewer)
{
    Stance stance;
    if (!viewer_check(viewer, stance_take(viewer->session, &stance)))
        return;
    CameraSpec camera = viewer_settings(viewer).camera;
    CameraLines lines = {viewer->session, .ok = true};
    add_heading(&lines, "camera");
    session_begin(viewer->session);
    if (camera.mounted_on)
        add_line(&lines, "mounted_on", "none");
    if (camera_moves(&camera)) // the lines hold it still where it is
        camera = (CameraSpec){AIM_ROTATION, stance.pose.eye, .on_ground = GROUND_IGNORE};
    add_vector(&lines, "position",
               camera.aim == AIM_VIEW_MATRIX ? affine_inverse(&camera.view_matrix).offset : camera.position);
    if (camera.aim == AIM_LOOK_AT)
        add_vector(&lines, "look_at", camera.look_at);
    else
        add_vector(&lines, "rotation", stance.pose.angles);
    add_line(&lines, "on_ground", camera.on_ground == GROUND_IGNORE ? "false" : "true"); // the angles hold any tilt
    camera = viewer_settings(viewer).camera;
    add_lens(&lines, &camera);
    if (!viewer_commit(viewer, lines.ok))
        return;
    fputs(lines.text, stdout);
    fflush(stdout);
    SDL_SetClipboardText(lines.text);
    scrollback_add(&viewer->pane.scrollback, text_trim(lines.text), false);
    viewer_hint(viewer, "the camera's lines are in the terminal and on the clipboard");
}
