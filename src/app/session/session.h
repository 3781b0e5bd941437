// A scene that someone is looking at and tuning: what the window and the console share. Needs neither SDL nor Lua.
#pragma once

#include "io/keys/named_cameras.h"

typedef struct Session Session;

// Loads `path` into `renderer`, which the session borrows. The overrides, which must outlast the session, also hold
// for each reload. Here and below, a call that fails changes nothing, and session_error says why; after a failed
// session_create, bolo_error_message does.
Session *session_create(bolo_renderer *renderer, const char *path, const char *const *overrides, size_t override_count);
void session_destroy(Session *session);

// For queries. Changes go through the calls below, or the session cannot know of them.
bolo_renderer *session_renderer(const Session *session);
const char *session_path(const Session *session);
const char *session_error(const Session *session);

// ---- Changes. Each outlasts a reload, unless the file's own value for that key is what changed.

bool session_set(Session *session, const char *key, const char *value);
bool session_set_numbers(Session *session, const char *key, const double *values, size_t count);
bool session_set_matrix(Session *session, const char *key,
                        const double matrix[16]); // OpenGL's, whatever [matrices] says
bool session_set_internal_temperature(Session *session, bolo_id id, int source, double celsius);
bool session_set_heat_flow(Session *session, bolo_id id, int source, double watts_per_m2);
bool session_enable_external_heating(Session *session, bolo_id id, bool on);

// A key of [camera] or [sensor], as that of the camera on show.
KeyPath session_own_key(const Session *session, const char *key);

// Makes the changes between these two all or nothing. They do not nest. session_commit refuses settings that contradict
// each other, such as black equal to white, or a scene that cannot be built, and then rolls back. A
// reload or session_open between them keeps the changes so far, and begins anew.
void session_begin(Session *session);
bool session_commit(Session *session);
void session_roll_back(Session *session);

// Back to what the file and the overrides say.
bool session_forget_changes(Session *session);

// The same for the camera alone. Not between session_begin and its end.
void session_forget_camera(Session *session);

// Rises with each change, reload and selection.
uint64_t session_revision(const Session *session);

// ---- Looking

// With depth and ids. Renders only if something has changed. NULL on failure.
const bolo_frame *session_frame(Session *session);
// The same with its surface temperatures, which cost a second shading.
const bolo_frame *session_frame_with_surface(Session *session);

// How long the latest frame took to render.
double session_frame_seconds(const Session *session);

// 0 for none. A selection follows its object through a reload.
void session_select(Session *session, bolo_id id);
bolo_id session_selected(const Session *session);

// The scene's first instance, or 0 if it has none.
bolo_id session_first_object(const Session *session);

// ---- Files

// Replaces the scene with another file's, without the overrides and changes of this one.
bool session_open(Session *session, const char *path);

// Whether a file that the latest load read, or looked for in vain, has since changed and come to rest. Cheap enough to
// ask a few times a second. True once for each change.
bool session_files_changed(Session *session);
bool session_reload(Session *session);
