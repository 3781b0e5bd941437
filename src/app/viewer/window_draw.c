// What the window shows.
#include "app/session/daytime.h"
#include "app/viewer/window_state.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

// ---- The console's pane ---------------------------------------------------------------------------------------------

// The console in the window: its keys, and staying awake while its code runs.

#define LOOK_SECONDS 0.1

static const char PROMPT[] = "> ", MORE_PROMPT[] = ">> ";

typedef struct EditBinding {
    SDL_Keycode key;
    bool with_control;
    EditKey edit;
} EditBinding;

static const EditBinding EDIT_BINDINGS[] = {
    {SDLK_LEFT, false, EDIT_LEFT},
    {SDLK_RIGHT, false, EDIT_RIGHT},
    {SDLK_LEFT, true, EDIT_WORD_LEFT},
    {SDLK_RIGHT, true, EDIT_WORD_RIGHT},
    {SDLK_HOME, false, EDIT_HOME},
    {SDLK_a, true, EDIT_HOME},
    {SDLK_END, false, EDIT_END},
    {SDLK_e, true, EDIT_END},
    {SDLK_BACKSPACE, false, EDIT_BACKSPACE},
    {SDLK_DELETE, false, EDIT_DELETE},
    {SDLK_BACKSPACE, true, EDIT_KILL_WORD_LEFT},
    {SDLK_w, true, EDIT_KILL_WORD_LEFT},
    {SDLK_DELETE, true, EDIT_KILL_WORD_RIGHT},
    {SDLK_u, true, EDIT_KILL_TO_START},
    {SDLK_k, true, EDIT_KILL_TO_END},
    {SDLK_y, true, EDIT_YANK},
    {SDLK_UP, false, EDIT_OLDER},
    {SDLK_DOWN, false, EDIT_NEWER},
};

static void write_output(const char *text, bool is_error, void *user)
{
    Viewer *viewer = user;
    scrollback_add(&viewer->pane.scrollback, text, is_error);
    viewer->is_stale = true;
    fprintf(is_error ? stderr : stdout, "%s\n", text); // where it can be copied from
    fflush(stdout);
}

// ---- While code runs, events stay in the queue, so that what is typed ahead is not lost.

static bool is_interrupt(const SDL_Event *event)
{
    const SDL_Keysym *key = &event->key.keysym;
    return event->type == SDL_KEYDOWN && (key->sym == SDLK_ESCAPE || (key->sym == SDLK_c && key->mod & KMOD_CTRL));
}

static int find_interrupt(void *found, SDL_Event *event)
{
    *(bool *)found |= is_interrupt(event);
    return 1;
}

// As in a terminal, an interrupt also throws away what was typed before it.
static int drop_up_to_interrupt(void *passed, SDL_Event *event)
{
    bool keep = *(bool *)passed || (event->type != SDL_KEYDOWN && event->type != SDL_TEXTINPUT);
    find_interrupt(passed, event);
    return keep;
}

static bool look_for_interrupt(void *user)
{
    Viewer *viewer = user;
    ConsolePane *pane = &viewer->pane;
    if (pane->is_interrupted || clock_seconds() < pane->next_look)
        return pane->is_interrupted;
    SDL_PumpEvents();
    SDL_FilterEvents(find_interrupt, &pane->is_interrupted);
    if (pane->is_interrupted)
        SDL_FilterEvents(drop_up_to_interrupt, &(bool){false});
    pane->is_interrupted |= SDL_HasEvent(SDL_QUIT);
    viewer->is_stale |= SDL_HasEvent(SDL_WINDOWEVENT);
    SDL_FlushEvent(SDL_WINDOWEVENT);
    viewer_draw(viewer);
    pane->next_look = clock_seconds() + LOOK_SECONDS;
    return pane->is_interrupted;
}

static ConsoleResult run(Viewer *viewer, ConsoleResult (*runner)(Console *, const char *), const char *input)
{
    ConsolePane *pane = &viewer->pane;
    pane->is_running = viewer->is_stale = true;
    pane->is_interrupted = false;
    pane->next_look = clock_seconds() + LOOK_SECONDS;
    ConsoleResult result = runner(pane->console, input);
    pane->is_running = false;
    pane->needs_more = result == CONSOLE_NEEDS_MORE;
    viewer->is_stale = true;
    return result;
}

bool pane_create(Viewer *viewer, Report *report)
{
    viewer->pane.console =
        console_create(viewer->session, "console", (ConsoleHost){write_output, look_for_interrupt, viewer});
    scrollback_add(&viewer->pane.scrollback, "help() lists the commands. Tab completes, and Esc closes.", false);
    return viewer->pane.console || FAIL_MEMORY(report);
}

void pane_run_script(Viewer *viewer, const char *path)
{
    viewer->pane.is_open = run(viewer, console_run_file, path) == CONSOLE_FAILED;
}

// ---- Showing

static size_t line_count(const Scrollback *scrollback)
{
    return scrollback->total < SCROLLBACK_LINES ? scrollback->total : SCROLLBACK_LINES;
}

static OverlayConsoleLine line_at(const void *scrollback, size_t index)
{
    const ScrollbackLine *line = scrollback_line(scrollback, line_count(scrollback) - 1 - index);
    if (line->is_error)
        return (OverlayConsoleLine){line->text, OVERLAY_LINE_ERROR};
    return (OverlayConsoleLine){line->text, *line->text == *PROMPT ? OVERLAY_LINE_TYPED : OVERLAY_LINE_OUTPUT};
}

static OverlayConsole pane_view(const ConsolePane *pane)
{
    const char *prompt = pane->needs_more ? MORE_PROMPT : PROMPT;
    return (OverlayConsole){.line = line_at,
                            .user = &pane->scrollback,
                            .line_count = line_count(&pane->scrollback),
                            .scroll = pane->scroll,
                            .prompt = pane->is_running ? "running; Ctrl+C stops it " : prompt,
                            .input = pane->editor.text,
                            .cursor = pane->editor.cursor};
}

// ---- Typing

static ConsoleResult submit(Viewer *viewer)
{
    ConsolePane *pane = &viewer->pane;
    char line[EDITOR_LINE_SIZE], echo[EDITOR_LINE_SIZE + sizeof MORE_PROMPT];
    line_editor_submit(&pane->editor, line);
    snprintf(echo, sizeof echo, "%s%s", pane->needs_more ? MORE_PROMPT : PROMPT, line);
    scrollback_add(&pane->scrollback, echo, false);
    pane->scroll = 0;
    return run(viewer, console_feed, line);
}

void pane_type(Viewer *viewer, const char *text)
{
    viewer->pane.scroll = 0;
    do // later lines may count on an earlier one, so an error ends a paste
        text = line_editor_insert(&viewer->pane.editor, text);
    while (text && submit(viewer) != CONSOLE_FAILED);
}

static void paste(Viewer *viewer)
{
    char *text = SDL_GetClipboardText();
    if (text)
        pane_type(viewer, text);
    SDL_free(text);
}

void pane_scroll(ConsolePane *pane, int lines)
{
    double oldest = (double)pane_view(pane).line_count - 1;
    pane->scroll = (size_t)fmax(0, fmin((double)pane->scroll + lines, oldest));
}

static void abandon(ConsolePane *pane)
{
    line_editor_key(&pane->editor, EDIT_CLEAR);
    console_abandon(pane->console);
    pane->needs_more = false;
}

bool pane_press(Viewer *viewer, const SDL_Keysym *key)
{
    enum { PAGE_LINES = 8 };
    ConsolePane *pane = &viewer->pane;
    bool control = key->mod & KMOD_CTRL;
    for (const EditBinding *binding = EDIT_BINDINGS; binding < EDIT_BINDINGS + COUNT_OF(EDIT_BINDINGS); binding++)
        if (binding->key == key->sym && binding->with_control == control) {
            line_editor_key(&pane->editor, binding->edit);
            return true;
        }
    if (key->sym == SDLK_RETURN || key->sym == SDLK_KP_ENTER)
        submit(viewer);
    else if (key->sym == SDLK_TAB && !(key->mod & KMOD_ALT))
        line_editor_complete(&pane->editor, pane->console, &pane->scrollback);
    else if (key->sym == SDLK_ESCAPE)
        pane->is_open = false;
    else if (key->sym == SDLK_PAGEUP || key->sym == SDLK_PAGEDOWN)
        pane_scroll(pane, key->sym == SDLK_PAGEUP ? PAGE_LINES : -PAGE_LINES);
    else if ((key->sym == SDLK_v && control) || (key->sym == SDLK_INSERT && key->mod & KMOD_SHIFT))
        paste(viewer);
    else if (key->sym == SDLK_c && control)
        abandon(pane);
    else
        return !(key->mod & (KMOD_CTRL | KMOD_ALT));
    return true;
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

// NULL once the pixel that was clicked shows something else.
static const bolo_pixel *current_probe(Viewer *viewer, const bolo_frame *frame)
{
    ProbeMark *probe = &viewer->probe;
    if (!probe->is_set || probe->x >= frame->width || probe->y >= frame->height ||
        frame->ids[(size_t)probe->y * (size_t)frame->width + (size_t)probe->x] != session_selected(viewer->session))
        return NULL;
    uint64_t revision = session_revision(viewer->session);
    if (!probe->pixel || probe->revision != revision) {
        probe->revision = revision;
        if (bolo_probe(session_renderer(viewer->session), NULL, probe->x, probe->y, &probe->pixel))
            probe->pixel = NULL;
    }
    return probe->pixel;
}

static void add_instruments(Viewer *viewer, OverlayView *view)
{
    static const char *const DRAG_NAMES[] = {
        [DRAG_ORBIT] = "orbit", [DRAG_LOOK] = "look", [DRAG_PAN] = "pan", [DRAG_TIME] = NULL};
    const Mouse *mouse = &viewer->mouse;
    view->instruments = bolo_get_temperature_histogram(session_renderer(viewer->session), &view->histogram) == BOLO_OK;
    view->sensor = &session_renderer(viewer->session)->through.sensor;
    view->frame_seconds = session_frame_seconds(viewer->session);
    view->mode = mouse->has_moved ? DRAG_NAMES[mouse->drag] : NULL;
    view->has_clock = true;
    view->hours = daytime_hours(viewer->session);
    view->slider_held = mouse->drag == DRAG_TIME;
    view->has_cursor = mouse->is_inside;
    view->cursor_x = mouse->x;
    view->cursor_y = mouse->y;
    view->selected = session_selected(viewer->session);
    view->probe = current_probe(viewer, view->frame);
    view->probe_x = viewer->probe.x;
    view->probe_y = viewer->probe.y;
}

static void add_notices(Notices *notices, OverlayView *view)
{
    if (*notices->passing && notices->until == 0)
        notices->until = clock_seconds() + notices->seconds;
    notices->unseen_warnings = 0;
    view->message = *notices->passing ? notices->passing : NULL;
    view->error = *notices->lasting ? notices->lasting : NULL;
}

// Draws straight into the window's pixels, unless the display has an unusual format. A surface that cannot be had, as
// in the middle of a resize, is tried again with the next event.
static void present(Viewer *viewer, const OverlayView *view)
{
    SDL_Surface *screen = SDL_GetWindowSurface(viewer->window), *canvas = screen;
    if (screen && screen->format->format != SDL_PIXELFORMAT_RGB888 &&
        screen->format->format != SDL_PIXELFORMAT_ARGB8888)
        canvas = SDL_CreateRGBSurfaceWithFormat(0, screen->w, screen->h, 32, SDL_PIXELFORMAT_RGB888);
    if (!canvas)
        return;
    const CameraSpec camera = viewer_settings(viewer).camera;
    viewer->layout = overlay_layout(canvas->w, canvas->h, camera.width, camera.height);
    overlay_draw(viewer->overlay, &(Pixmap){canvas->pixels, canvas->w, canvas->h, canvas->pitch / (int)sizeof(Colour)},
                 view);
    if (canvas != screen) {
        SDL_BlitSurface(canvas, NULL, screen, NULL);
        SDL_FreeSurface(canvas);
    }
    SDL_UpdateWindowSurface(viewer->window);
}

void viewer_draw(Viewer *viewer)
{
    const Notices *notices = &viewer->notices;
    if (notices->until > 0 && clock_seconds() > notices->until)
        viewer_clear_message(viewer);
    if (!viewer->is_stale && viewer->drawn_revision == session_revision(viewer->session))
        return;

    OverlayView view = {.frame = session_frame(viewer->session)};
    if (view.frame && !viewer->hides_instruments)
        add_instruments(viewer, &view);
    add_notices(&viewer->notices, &view);
    if (!view.frame && !viewer->pane.is_running) // a statement may pass through settings that do not fit together
        view.error = session_error(viewer->session);
    if (viewer->lists_keys) {
        view.keys = keys_list(&view.key_count);
        view.error = NULL; // a small window has no room for both
    }
    OverlayConsole console = pane_view(&viewer->pane);
    view.console = viewer->pane.is_open ? &console : NULL;
    present(viewer, &view);
    viewer->is_stale = false;
    viewer->drawn_revision = session_revision(viewer->session);
}
