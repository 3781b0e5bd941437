// What the parts of the window share.
#pragma once

#include "api/renderer.h"
#include "app/console/line_editor.h"
#include "app/session/navigation.h"
#include "app/viewer/overlay.h"

#include <SDL.h>

enum { MESSAGE_SIZE = sizeof((Report *)0)->message, MAX_HELD_KEYS = 8 };

typedef struct Binding Binding;

typedef struct HeldKey {
    const Binding *binding;
    int which; // of the binding's keys
} HeldKey;

typedef struct Keyboard {
    int modifiers;    // as of the event in hand: SDL's own state may be ahead of it
    bool was_command; // the latest key, whose text must then not be typed
    HeldKey held[MAX_HELD_KEYS];
    size_t held_count;
    double last_step;
} Keyboard;

typedef enum Drag { DRAG_NONE, DRAG_ORBIT, DRAG_LOOK, DRAG_PAN, DRAG_TIME } Drag;

typedef struct Mouse {
    bool is_inside;
    int x, y;
    Drag drag;
    int button;     // that began the drag
    bool has_moved; // far enough that it is no click
    int held_x, held_y;
} Mouse;

typedef struct ProbeMark {
    bool is_set;
    int x, y; // in the sensor's pixels
    const bolo_pixel *pixel;
    uint64_t revision; // of the session, when `pixel` was taken
} ProbeMark;

typedef struct Notices {
    char passing[MESSAGE_SIZE], lasting[MESSAGE_SIZE];
    double seconds, until;  // for `passing`, whose time starts when it is first drawn
    size_t unseen_warnings; // since the last drawing
} Notices;

typedef struct ConsolePane {
    Console *console;
    LineEditor editor;
    Scrollback scrollback;
    size_t scroll;
    bool is_open, needs_more, is_running, is_interrupted;
    double next_look; // at the events, while code runs
} ConsolePane;

typedef struct Viewer {
    Session *session;
    Overlay *overlay;
    SDL_Window *window;
    OverlayLayout layout; // as last drawn
    Navigation navigation;
    Keyboard keyboard;
    Mouse mouse;
    ProbeMark probe;
    Notices notices;
    ConsolePane pane;
    bool hides_instruments, lists_keys;
    bool is_stale; // something other than the scene has changed since the last drawing
    uint64_t drawn_revision;
    bool quits;
} Viewer;

static inline Settings viewer_settings(const Viewer *viewer)
{
    return renderer_settings(session_renderer(viewer->session));
}

// ---- window_draw.c, which also has the console's pane: that draws while its code runs

// Does nothing unless something has changed.
void viewer_draw(Viewer *viewer);

bool pane_create(Viewer *viewer, Report *report);
void pane_run_script(Viewer *viewer, const char *path);

// False for a key that is left to keys_press.
bool pane_press(Viewer *viewer, const SDL_Keysym *key);
void pane_type(Viewer *viewer, const char *text);
void pane_scroll(ConsolePane *pane, int lines);

// ---- window_actions.c

// A hint that passes, and that hides with the instruments.
PRINTF_LIKE(2) void viewer_hint(Viewer *viewer, const char *format, ...);

// Announces the session's error unless `succeeded`, which it returns.
bool viewer_check(Viewer *viewer, bool succeeded);

// Likewise, and ends the changes since session_begin one way or the other.
bool viewer_commit(Viewer *viewer, bool succeeded);

// An error that stays until a load succeeds.
void viewer_show_error(Viewer *viewer, const char *error);

// A bolo_warning_handler, whose `user` is the viewer.
void viewer_warn(const char *message, void *user);

void viewer_clear_message(Viewer *viewer);

void viewer_set_title(Viewer *viewer);
void viewer_open(Viewer *viewer, const char *path);
void viewer_reload(Viewer *viewer);
void viewer_save_screenshot(Viewer *viewer);

// As lines of a scene file, to standard output and the clipboard.
void viewer_print_camera(Viewer *viewer);

// ---- window_input.c

// False if the key means nothing.
bool keys_press(Viewer *viewer, const SDL_KeyboardEvent *event);
void keys_release(Viewer *viewer, SDL_Keycode key);

// Moves the camera for the keys that are down.
void keys_step(Viewer *viewer);
const OverlayKey *keys_list(size_t *count);

void mouse_press(Viewer *viewer, const SDL_MouseButtonEvent *event);
void mouse_release(Viewer *viewer, const SDL_MouseButtonEvent *event);
void mouse_move(Viewer *viewer, const SDL_MouseMotionEvent *event);
void mouse_turn_wheel(Viewer *viewer, const SDL_MouseWheelEvent *event);
