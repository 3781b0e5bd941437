#include "app/session/daytime.h"
#include "app/viewer/window_state.h"
#include "base/clock.h"
#include "base/memory.h"
#include "io/keys/keys.h"
#include "sensor/optics.h"

#include <stdlib.h>

// ---- Keys -----------------------------------------------------------------------------------------------------------

// One table says what every key does, and is the list that the user sees.

#define LONGEST_STEP 0.25 // seconds, so that one slow frame does not throw the camera away
#define TAP_STEP 0.02

// For each second that a key is down.
enum { TURN_DEGREES = 70, DOLLY_NOTCHES = 8, HURRY = 5 };
enum { MAX_BINDING_KEYS = 6, CLOCK_STEPS_PER_HOUR = 6 };

// `which` counts within `keys`. A row without keys only describes the mouse.
struct Binding {
    OverlayKey label;
    SDL_Keycode keys[MAX_BINDING_KEYS];
    int modifier;
    bool repeats;
    void (*press)(Viewer *viewer);
    bool (*hold)(Viewer *viewer, int which, double seconds);
};

// ---- Keys that are held. They come in pairs, one for each axis: back and then forth.

static double along(int axis, int which, double amount)
{
    return which / 2 != axis ? 0 : which % 2 ? amount : -amount;
}

static bool orbit(Viewer *viewer, int which, double seconds)
{
    double degrees = -TURN_DEGREES * seconds; // the camera goes the arrow's way, so the view turns the other
    return navigation_orbit(&viewer->navigation, viewer->session, along(0, which, degrees), along(1, which, degrees));
}

static double field_of_view(const Viewer *viewer)
{
    const CameraSpec camera = viewer_settings(viewer).camera;
    return camera_field_of_view(&camera);
}

static bool look(Viewer *viewer, int which, double seconds)
{
    double degrees = field_of_view(viewer) * seconds;
    return navigation_look(&viewer->navigation, viewer->session, along(0, which, degrees), along(1, which, degrees));
}

static bool pan(Viewer *viewer, int which, double seconds)
{
    double pixels = 0.5 * viewer->layout.sensor_width * seconds;
    return navigation_pan(&viewer->navigation, viewer->session, -along(0, which, pixels), along(1, which, pixels));
}

static bool dolly(Viewer *viewer, int which, double seconds)
{
    return navigation_dolly(&viewer->navigation, viewer->session, along(0, which % 2, DOLLY_NOTCHES * seconds));
}

static bool zoom(Viewer *viewer, int which, double seconds)
{
    return navigation_zoom(viewer->session, along(0, which, DOLLY_NOTCHES * seconds));
}

static bool fly(Viewer *viewer, int which, double seconds)
{
    seconds *= viewer->keyboard.modifiers & KMOD_SHIFT ? HURRY : 1;
    return navigation_fly(&viewer->navigation, viewer->session, along(0, which, seconds), along(1, which, seconds),
                          along(2, which, seconds));
}

// ---- Keys that are pressed

static void frame_selection(Viewer *viewer)
{
    viewer_check(viewer, navigation_frame(&viewer->navigation, viewer->session, session_selected(viewer->session)));
}

static void reset_view(Viewer *viewer)
{
    session_forget_camera(viewer->session);
    viewer->navigation = (Navigation){0};
}

static void forget_changes(Viewer *viewer)
{
    if (!viewer_check(viewer, session_forget_changes(viewer->session)))
        return;
    viewer->navigation = (Navigation){0};
    viewer_hint(viewer, "back to what the file says");
}

static void step_clock(Viewer *viewer, int steps)
{
    double hours = daytime_hours(viewer->session) + (double)steps / CLOCK_STEPS_PER_HOUR;
    viewer_check(viewer, daytime_set(viewer->session, fmod(hours + 24, 24)));
}

static void go_earlier(Viewer *viewer)
{
    step_clock(viewer, -1);
}

static void go_later(Viewer *viewer)
{
    step_clock(viewer, 1);
}

static bool set_gain(Viewer *viewer, bool autogain, double black, double white)
{
    Session *session = viewer->session;
    session_begin(session);
    bool ok =
        session_set(session, session_own_key(session, "sensor.autogain").text, autogain ? "true" : "false") &&
        session_set_numbers(session, session_own_key(session, "sensor.sensor_temperature_black").text, &black, 1) &&
        session_set_numbers(session, session_own_key(session, "sensor.sensor_temperature_white").text, &white, 1);
    return viewer_commit(viewer, ok);
}

static void switch_autogain(Viewer *viewer)
{
    const bolo_frame *frame = session_frame(viewer->session);
    if (!viewer_settings(viewer).sensor.autogain) {
        if (viewer_check(
                viewer, session_set(viewer->session, session_own_key(viewer->session, "sensor.autogain").text, "true")))
            viewer_hint(viewer, "autogain");
    } else if (viewer_check(viewer, frame)) {
        double black = frame->black, white = frame->white;
        if (set_gain(viewer, false, black, white))
            viewer_hint(viewer, "range held at %.1f to %.1f °C", fmin(black, white), fmax(black, white));
    }
}

static void switch_polarity(Viewer *viewer)
{
    Sensor was = viewer_settings(viewer).sensor;
    if (set_gain(viewer, was.autogain, was.sensor_temperature_white, was.sensor_temperature_black))
        viewer_hint(viewer, "%s-hot", was.sensor_temperature_white > was.sensor_temperature_black ? "black" : "white");
}

static void switch_scientific_mode(Viewer *viewer)
{
    bool on = !viewer_settings(viewer).sensor.scientific_mode;
    if (viewer_check(viewer,
                     session_set(viewer->session, session_own_key(viewer->session, "sensor.scientific_mode").text,
                                 on ? "true" : "false")))
        viewer_hint(viewer, "scientific mode %s", on ? "on" : "off");
}

// A grey picture has no palette to change, so the first press colours it.
static void next_palette(Viewer *viewer)
{
    Sensor was = viewer_settings(viewer).sensor;
    Report report = {0};
    KeyUse use;
    if (!was.scientific_mode) {
        switch_scientific_mode(viewer);
    } else if (key_find(section_find("sensor", &report), "palette", &use, &report)) {
        const char *const *names = use.key->choices, *name = names[names[was.palette + 1] ? was.palette + 1 : 0];
        if (viewer_check(viewer,
                         session_set(viewer->session, session_own_key(viewer->session, "sensor.palette").text, name)))
            viewer_hint(viewer, "palette %s", name);
    }
}

static void next_camera(Viewer *viewer)
{
    const Settings *settings = &session_renderer(viewer->session)->scene->settings;
    size_t next = 0;
    for (size_t i = 0; i < settings->named_camera_count; i++)
        if (strcmp(settings->named_cameras[i]->name, usual_camera(settings)) == 0)
            next = i + 1;
    const char *name = next < settings->named_camera_count ? settings->named_cameras[next]->name : "none";
    if (!viewer_check(viewer, session_set(viewer->session, "scene.camera", name)))
        return;
    viewer->navigation = (Navigation){0};
    viewer->probe = (ProbeMark){0};
    name = usual_camera(&session_renderer(viewer->session)->scene->settings);
    viewer_hint(viewer, "[camera%s%s]", *name ? " " : "", name);
}

static void switch_instruments(Viewer *viewer)
{
    viewer->hides_instruments = !viewer->hides_instruments;
    viewer_clear_message(viewer);
}

static void switch_key_list(Viewer *viewer)
{
    viewer->lists_keys = !viewer->lists_keys;
    viewer_clear_message(viewer);
}

static void switch_console(Viewer *viewer)
{
    viewer->pane.is_open = !viewer->pane.is_open;
    viewer->lists_keys = false;
}

static void switch_full_screen(Viewer *viewer)
{
    bool is_full = SDL_GetWindowFlags(viewer->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(viewer->window, is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void dismiss(Viewer *viewer)
{
    viewer_clear_message(viewer);
    if (viewer->lists_keys) {
        viewer->lists_keys = false;
    } else if (viewer->probe.is_set || session_selected(viewer->session)) {
        viewer->probe = (ProbeMark){0};
        session_select(viewer->session, 0);
    } else {
        viewer_show_error(viewer, "");
    }
}

static void quit(Viewer *viewer)
{
    viewer->quits = true;
}

#define ARROWS                                    \
    {                                             \
        SDLK_LEFT, SDLK_RIGHT, SDLK_DOWN, SDLK_UP \
    }

// Where two rows fit, as with and without Shift, the later one counts.
static const Binding BINDINGS[] = {
    {{"Drag, Arrows", "Orbit"}, ARROWS, .hold = orbit},
    {{"Shift + those", "Pan; or middle drag"}, ARROWS, KMOD_SHIFT, .hold = pan},
    {{"Ctrl + those", "Look around; or right drag"}, ARROWS, KMOD_CTRL, .hold = look},
    {{"Wheel, + -", "Go nearer, farther"},
     {SDLK_MINUS, SDLK_PLUS, SDLK_KP_MINUS, SDLK_KP_PLUS, SDLK_UNDERSCORE, SDLK_EQUALS},
     .hold = dolly},
    {{"Z X", "Zoom in, out; or Ctrl+wheel"}, {SDLK_x, SDLK_z}, .hold = zoom},
    {{"W A S D E Q", "Fly; faster with Shift"}, {SDLK_s, SDLK_w, SDLK_a, SDLK_d, SDLK_q, SDLK_e}, .hold = fly},
    {.label = {"Click", "Select and probe"}},
    {{"F", "Frame the selection, or all"}, {SDLK_f}, .press = frame_selection},
    {{"Home", "Reset the view"}, {SDLK_HOME}, .press = reset_view},
    {{"Shift+Home", "Forget every change"}, {SDLK_HOME}, KMOD_SHIFT, .press = forget_changes},
    {{"C", "Print and copy the camera"}, {SDLK_c}, .press = viewer_print_camera},
    {{"V", "Next camera of a rig"}, {SDLK_v}, .press = next_camera},
    {{"Comma", "10 minutes earlier"}, {SDLK_COMMA}, .repeats = true, .press = go_earlier},
    {{"Period", "10 minutes later"}, {SDLK_PERIOD}, .repeats = true, .press = go_later},
    {{"G", "Autogain, or hold the range"}, {SDLK_g}, .press = switch_autogain},
    {{"I", "White-hot or black-hot"}, {SDLK_i}, .press = switch_polarity},
    {{"M", "Scientific mode"}, {SDLK_m}, .press = switch_scientific_mode},
    {{"P", "Next palette"}, {SDLK_p}, .press = next_palette},
    {{"Ctrl+S", "Save picture and temperatures"}, {SDLK_s}, KMOD_CTRL, .press = viewer_save_screenshot},
    {{"Alt+C", "Console"}, {SDLK_c}, KMOD_ALT, .press = switch_console},
    {{"H", "Hide the instruments"}, {SDLK_h}, .press = switch_instruments},
    {{"F1, ?", "This list"}, {SDLK_F1, SDLK_SLASH, SDLK_QUESTION}, .press = switch_key_list},
    {{"F11", "Full screen"}, {SDLK_F11}, .press = switch_full_screen},
    {{"Esc", "Close, deselect"}, {SDLK_ESCAPE}, .press = dismiss},
    {{"Ctrl+Q", "Quit"}, {SDLK_q}, KMOD_CTRL, .press = quit},
};

const OverlayKey *keys_list(size_t *count)
{
    static OverlayKey labels[COUNT_OF(BINDINGS)];
    for (*count = 0; *count < COUNT_OF(BINDINGS); ++*count)
        labels[*count] = BINDINGS[*count].label;
    return labels;
}

static bool modifier_fits(int wanted, int modifiers)
{
    return (!wanted || modifiers & wanted) && !(modifiers & (KMOD_CTRL | KMOD_ALT | KMOD_GUI) & ~wanted);
}

static HeldKey find_binding(const SDL_Keysym *key)
{
    HeldKey found = {0};
    for (const Binding *binding = BINDINGS; binding < BINDINGS + COUNT_OF(BINDINGS); binding++)
        for (int which = 0; which < MAX_BINDING_KEYS && binding->keys[which]; which++)
            if (binding->keys[which] == key->sym && modifier_fits(binding->modifier, key->mod))
                found = (HeldKey){binding, which};
    return found;
}

static void move_for(Viewer *viewer, HeldKey key, double seconds)
{
    viewer_check(viewer, key.binding->hold(viewer, key.which, seconds));
}

// The first step comes at once, so that the shortest tap counts.
static void start_holding(Viewer *viewer, HeldKey key)
{
    Keyboard *keyboard = &viewer->keyboard;
    if (keyboard->held_count == MAX_HELD_KEYS)
        return;
    if (!keyboard->held_count) {
        keyboard->last_step = clock_seconds();
        if (viewer->mouse.drag == DRAG_NONE)
            navigation_grab_centre(&viewer->navigation, viewer->session);
    }
    keyboard->held[keyboard->held_count++] = key;
    move_for(viewer, key, TAP_STEP);
}

bool keys_press(Viewer *viewer, const SDL_KeyboardEvent *event)
{
    HeldKey key = find_binding(&event->keysym);
    if (!key.binding)
        return false;
    if (event->repeat && !key.binding->repeats)
        return true;
    if (key.binding->press)
        key.binding->press(viewer);
    else if (!viewer->pane.is_open)
        start_holding(viewer, key);
    return true;
}

void keys_release(Viewer *viewer, SDL_Keycode key)
{
    Keyboard *keyboard = &viewer->keyboard;
    for (size_t i = keyboard->held_count; i-- > 0;)
        if (keyboard->held[i].binding->keys[keyboard->held[i].which] == key)
            keyboard->held[i] = keyboard->held[--keyboard->held_count];
}

void keys_step(Viewer *viewer)
{
    Keyboard *keyboard = &viewer->keyboard;
    double now = clock_seconds(), seconds = fmin(now - keyboard->last_step, LONGEST_STEP);
    keyboard->last_step = now;
    for (size_t i = 0; i < keyboard->held_count; i++)
        move_for(viewer, keyboard->held[i], seconds);
}

// ---- The mouse ------------------------------------------------------------------------------------------------------

enum { CLICK_SLACK = 3, ORBIT_DEGREES = 240, LINES_PER_NOTCH = 3 }; // the degrees are for a drag across the picture

static void grab_at(Viewer *viewer, int x, int y)
{
    int sensor_x, sensor_y;
    if (overlay_sensor_pixel(&viewer->layout, x, y, &sensor_x, &sensor_y))
        navigation_grab(&viewer->navigation, viewer->session, sensor_x + 0.5, sensor_y + 0.5);
    else
        navigation_grab_centre(&viewer->navigation, viewer->session);
}

static void select_at(Viewer *viewer, int x, int y)
{
    const bolo_frame *frame = session_frame(viewer->session);
    ProbeMark probe = {0};
    probe.is_set = frame && overlay_sensor_pixel(&viewer->layout, x, y, &probe.x, &probe.y) && probe.x < frame->width &&
                   probe.y < frame->height;
    viewer->probe = probe;
    session_select(viewer->session,
                   probe.is_set ? frame->ids[(size_t)probe.y * (size_t)frame->width + (size_t)probe.x] : 0);
}

static Drag choose_drag(const Viewer *viewer, const SDL_MouseButtonEvent *event)
{
    if (event->button != SDL_BUTTON_LEFT)
        return event->button == SDL_BUTTON_RIGHT    ? DRAG_LOOK
               : event->button == SDL_BUTTON_MIDDLE ? DRAG_PAN
                                                    : DRAG_NONE;
    if (!viewer->hides_instruments && overlay_slider_hit(&viewer->layout, event->x, event->y))
        return DRAG_TIME;
    int modifiers = viewer->keyboard.modifiers;
    return modifiers & KMOD_SHIFT ? DRAG_PAN : modifiers & KMOD_CTRL ? DRAG_LOOK : DRAG_ORBIT;
}

static bool drag_by(Viewer *viewer, int dx, int dy)
{
    const OverlayLayout *layout = &viewer->layout;
    double across = (double)dx / rect_width(layout->picture), down = (double)dy / rect_width(layout->picture);
    double fov = field_of_view(viewer);
    switch (viewer->mouse.drag) {
    case DRAG_ORBIT:
        return navigation_orbit(&viewer->navigation, viewer->session, across * ORBIT_DEGREES, -down * ORBIT_DEGREES);
    case DRAG_LOOK:
        return navigation_look(&viewer->navigation, viewer->session, across * 2 * fov, -down * 2 * fov);
    case DRAG_PAN:
        return navigation_pan(&viewer->navigation, viewer->session, across * layout->sensor_width,
                              down * layout->sensor_width);
    default:
        return daytime_set(viewer->session, overlay_slider_hours(layout, viewer->mouse.x));
    }
}

void mouse_press(Viewer *viewer, const SDL_MouseButtonEvent *event)
{
    Mouse *mouse = &viewer->mouse;
    if (mouse->drag != DRAG_NONE && mouse->button != event->button)
        return;
    *mouse = (Mouse){true, event->x, event->y, choose_drag(viewer, event), event->button, false, event->x, event->y};
    if (mouse->drag == DRAG_TIME) {
        mouse->has_moved = true;
        viewer_check(viewer, drag_by(viewer, 0, 0));
    }
}

void mouse_release(Viewer *viewer, const SDL_MouseButtonEvent *event)
{
    Mouse *mouse = &viewer->mouse;
    if (event->button != mouse->button)
        return;
    if (mouse->drag == DRAG_ORBIT && !mouse->has_moved)
        select_at(viewer, mouse->held_x, mouse->held_y);
    mouse->drag = DRAG_NONE;
}

void mouse_move(Viewer *viewer, const SDL_MouseMotionEvent *event)
{
    Mouse *mouse = &viewer->mouse;
    mouse->is_inside = true;
    mouse->x = event->x;
    mouse->y = event->y;
    int dx = mouse->x - mouse->held_x, dy = mouse->y - mouse->held_y;
    if (mouse->drag == DRAG_NONE || (!mouse->has_moved && abs(dx) + abs(dy) <= CLICK_SLACK))
        return;
    if (!mouse->has_moved)
        grab_at(viewer, mouse->held_x, mouse->held_y);
    mouse->has_moved = true;
    mouse->held_x = mouse->x;
    mouse->held_y = mouse->y;
    viewer_check(viewer, drag_by(viewer, dx, dy));
}

void mouse_turn_wheel(Viewer *viewer, const SDL_MouseWheelEvent *event)
{
    if (viewer->pane.is_open) {
        pane_scroll(&viewer->pane, event->y * LINES_PER_NOTCH);
    } else if (viewer->keyboard.modifiers & KMOD_CTRL) {
        viewer_check(viewer, navigation_zoom(viewer->session, event->preciseY));
    } else {
        // Taking hold needs a frame. One that is not drawn yet would cost a render for each notch of a fast turn.
        if (viewer->drawn_revision == session_revision(viewer->session))
            grab_at(viewer, viewer->mouse.x, viewer->mouse.y);
        viewer_check(viewer, navigation_dolly(&viewer->navigation, viewer->session, event->preciseY));
    }
}
