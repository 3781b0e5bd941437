// Opens the window, and waits for what happens to it.
#include "app/viewer/window.h"

#include "app/viewer/window_state.h"
#include "base/clock.h"
#include "base/memory.h"
#include "io/text/text.h"

#include <signal.h>
#include <stdlib.h>

enum { WATCH_MILLISECONDS = 100, STEP_MILLISECONDS = 8, COMFORTABLE_WIDTH = 1280 };

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool window_connect(Report *report)
{
    static const char *const UNSEEN_DRIVERS[] = {"offscreen", "dummy", "evdev", NULL};
    // Left to itself, SDL would take over the machine's own screen, which is not where a remote user sits.
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER"))
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "DISPLAY is not set");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "%s", SDL_GetError());
    const char *driver = SDL_GetCurrentVideoDriver();
    if (text_find_name(UNSEEN_DRIVERS, driver) >= 0)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "SDL found only its %s driver", driver);
    if (text_equal_fold(driver, "x11")) // SDL has no way around OpenGL on the others
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    return true;
}

// Enlarges the sensor's picture by a whole factor, which keeps its pixels square, or shrinks it to fit the screen.
static double opening_scale(const CameraSpec *camera)
{
    SDL_Rect screen;
    if (SDL_GetDisplayUsableBounds(0, &screen) != 0)
        return 1;
    double fit = fmin((double)screen.w / camera->width, 0.97 * screen.h / camera->height);
    return fit < 1 ? fit : fmax(1, floor(fmin(fit, (double)COMFORTABLE_WIDTH / camera->width)));
}

static bool open_window(Viewer *viewer, const WindowOptions *options, Report *report)
{
    const CameraSpec camera = viewer_settings(viewer).camera;
    double scale = opening_scale(&camera);
    int width = options->width ? options->width : (int)ceil(camera.width * scale);
    int height = options->height ? options->height : (int)ceil(camera.height * scale);
    viewer->window =
        SDL_CreateWindow("Bolo", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height, SDL_WINDOW_RESIZABLE);
    if (!viewer->window || !SDL_GetWindowSurface(viewer->window))
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "cannot open a window: %s", SDL_GetError());
    viewer_set_title(viewer);
    return true;
}

static void press_key(Viewer *viewer, const SDL_KeyboardEvent *event)
{
    viewer->keyboard.modifiers = event->keysym.mod;
    viewer->keyboard.was_command = false;
    if (!viewer->pane.is_open || !pane_press(viewer, &event->keysym))
        viewer->keyboard.was_command = keys_press(viewer, event);
}

static void handle_event(Viewer *viewer, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        viewer->quits = true;
        break;
    case SDL_WINDOWEVENT:
        viewer->mouse.is_inside &= event->window.event != SDL_WINDOWEVENT_LEAVE;
        break;
    case SDL_KEYDOWN:
        press_key(viewer, &event->key);
        break;
    case SDL_KEYUP:
        viewer->keyboard.modifiers = event->key.keysym.mod;
        keys_release(viewer, event->key.keysym.sym);
        break;
    case SDL_TEXTINPUT:
        if (viewer->pane.is_open && !viewer->keyboard.was_command)
            pane_type(viewer, event->text.text);
        break;
    case SDL_MOUSEBUTTONDOWN:
        mouse_press(viewer, &event->button);
        break;
    case SDL_MOUSEBUTTONUP:
        mouse_release(viewer, &event->button);
        break;
    case SDL_MOUSEMOTION:
        mouse_move(viewer, &event->motion);
        break;
    case SDL_MOUSEWHEEL:
        mouse_turn_wheel(viewer, &event->wheel);
        break;
    case SDL_DROPFILE:
        viewer_open(viewer, event->drop.file);
        SDL_free(event->drop.file);
        break;
    default:
        return;
    }
    viewer->is_stale = true;
}

// All that has queued up comes before the next frame, so that a slow scene skips frames and does not lag.
static void handle_events(Viewer *viewer)
{
    SDL_Event event;
    int patience = viewer->keyboard.held_count ? STEP_MILLISECONDS : WATCH_MILLISECONDS;
    if (!SDL_WaitEventTimeout(NULL, patience))
        return;
    SDL_PumpEvents();
    while (!viewer->quits && SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1)
        handle_event(viewer, &event);
}

static void run_until_quit(Viewer *viewer)
{
    double next_watch = 0;
    while (!viewer->quits) {
        keys_step(viewer);
        if (clock_seconds() >= next_watch) {
            if (session_files_changed(viewer->session))
                viewer_reload(viewer);
            next_watch = clock_seconds() + 0.5e-3 * WATCH_MILLISECONDS;
        }
        viewer_draw(viewer);
        handle_events(viewer);
    }
}

// SDL turns Ctrl+C in the terminal into an event, which would have to wait for a load that may take minutes.
static Session *load_interruptibly(bolo_renderer *renderer, const WindowOptions *options)
{
    struct sigaction as_event;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_DFL}, &as_event);
    Session *session = session_create(renderer, options->path, options->overrides, options->override_count);
    sigaction(SIGINT, &as_event, NULL);
    return session;
}

static bool prepare(Viewer *viewer, bolo_renderer *renderer, const WindowOptions *options, Report *report)
{
    viewer->session = load_interruptibly(renderer, options);
    if (!viewer->session)
        return FAIL(report, BOLO_ERROR_INPUT, "%s", bolo_error_message(renderer));
    if (!session_frame(viewer->session))
        return FAIL(report, BOLO_ERROR_INPUT, "%s", session_error(viewer->session));
    viewer->overlay = overlay_create();
    if (!viewer->overlay)
        return FAIL_MEMORY(report);
    return pane_create(viewer, report) && open_window(viewer, options, report);
}

bool window_run(bolo_renderer *renderer, const WindowOptions *options, Report *report)
{
    Viewer *viewer = memory_alloc(1, sizeof *viewer, report);
    if (!viewer)
        return false;
    bolo_set_warning_handler(renderer, viewer_warn, viewer);
    bool ok = prepare(viewer, renderer, options, report);
    if (ok) {
        viewer_hint(viewer, "F1 lists the keys");
        viewer_draw(viewer);
        if (options->script)
            pane_run_script(viewer, options->script);
        run_until_quit(viewer);
    }
    console_destroy(viewer->pane.console);
    overlay_destroy(viewer->overlay);
    session_destroy(viewer->session);
    bolo_set_warning_handler(renderer, NULL, NULL);
    memory_free(viewer);
    return ok;
}
