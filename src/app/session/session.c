// Changes to a session's scene, and its frame.
#include "app/session/session.h"

#include "app/session/session_state.h"
#include "base/clock.h"
#include "base/hash.h"
#include "io/keys/defaults.h"
#include "io/text/text.h"
#include "vary/furnish.h"

// ---- Changes --------------------------------------------------------------------------------------------------------

bolo_renderer *session_renderer(const Session *session)
{
    return session->renderer;
}

const char *session_error(const Session *session)
{
    return bolo_error_message(session->renderer);
}

// Passes `succeeded` on, and after a failure makes the renderer's report the error.
static bool session_conclude(Session *session, bool succeeded)
{
    renderer_conclude(session->renderer, succeeded);
    return succeeded;
}

uint64_t session_revision(const Session *session)
{
    return session->revision;
}

static void note_change(Session *session)
{
    session->revision++;
    session->frame = NULL;
}

// Takes the renderer's scene as the one that was loaded.
static void session_mark_loaded(Session *session)
{
    snapshot_take(&session->loaded, session->renderer);
    note_change(session);
}

// Goes back to it, and empties the journal.
static void session_return_to_loaded(Session *session)
{
    snapshot_restore(&session->loaded, session->renderer);
    journal_free(&session->journal);
    note_change(session);
}

// ---- Transactions

void session_begin(Session *session)
{
    Transaction *transaction = &session->transaction;
    if (transaction->is_open)
        return;
    *transaction = (Transaction){.is_open = true, .selected_before = session->selected};
    snapshot_take(&transaction->before, session->renderer);
}

static void end_transaction(Transaction *transaction)
{
    snapshot_free(&transaction->before);
    journal_free(&transaction->journal);
    *transaction = (Transaction){0};
}

void session_roll_back(Session *session)
{
    Transaction *transaction = &session->transaction;
    if (transaction->has_changes) {
        snapshot_restore(&transaction->before, session->renderer);
        note_change(session);
    }
    if (transaction->is_open)
        session_select(session, transaction->selected_before);
    end_transaction(transaction);
}

// Moves the open transaction's changes into the journal, which has room for them.
static void session_keep_changes(Session *session)
{
    if (session->transaction.forgets) {
        journal_free(&session->journal);
        session->journal = session->transaction.journal;
        session->transaction.journal = (Journal){0};
    }
    journal_absorb(&session->journal, &session->transaction.journal);
    end_transaction(&session->transaction);
}

// Whether the scene as it stands can be rendered.
static bool session_check(Session *session)
{
    bolo_renderer *renderer = session->renderer;
    return check_cameras(&renderer->scene->settings, &renderer->report) &&
           scene_prepare(renderer->scene, &renderer->report);
}

bool session_commit(Session *session)
{
    bool ok = !session->transaction.has_changes || session_check(session);
    if (ok)
        session_keep_changes(session);
    else
        session_roll_back(session);
    return session_conclude(session, ok);
}

// A change on its own is a transaction of its own. Returns whether one was open already.
static bool begin_change(Session *session)
{
    bool was_open = session->transaction.is_open;
    session_begin(session);
    return was_open;
}

static bool end_change(Session *session, bool was_open, bool succeeded)
{
    if (succeeded) {
        session->transaction.has_changes = true;
        note_change(session);
    }
    if (!was_open && succeeded)
        return session_commit(session);
    if (!was_open)
        session_roll_back(session);
    return session_conclude(session, succeeded);
}

// ---- Changes

static bool keep_what_changes(Snapshot *snapshot, bolo_renderer *renderer, const Change *change)
{
    if (!change->is_of_copy)
        return change->use.section->target == TARGET_SETTINGS || snapshot_keep_scene(snapshot, renderer);
    bolo_id id = copy_name_find(renderer->scene, (CopyName){change->name, change->row});
    const Instance *instance = scene_find_instance(renderer->scene, id);
    return !instance || snapshot_keep_instance(snapshot, renderer, instance);
}

// Makes the change, without a word to the journal.
static bool session_apply(Session *session, const Change *change)
{
    bolo_renderer *renderer = session->renderer;
    if (!keep_what_changes(&session->loaded, renderer, change) ||
        (session->transaction.is_open && !keep_what_changes(&session->transaction.before, renderer, change)))
        return false;
    FileLog files = {0}, *outer = file_log_begin(&files, &renderer->report);
    bool ok = change_apply(change, renderer);
    renderer->report.files = outer;
    file_log_add(&session->watch.log, &files);
    if (ok)
        file_log_add(outer, &files);
    file_log_free(&files);
    return ok;
}

static bool make_change(Session *session, const Change *change)
{
    Report *report = &session->renderer->report;
    bool was_open = begin_change(session);
    Journal *pending = &session->transaction.journal;
    JournalEntry *entry = journal_prepare(pending, change, report);
    bool ok = entry && journal_reserve(&session->journal, pending->by_key.count + 1, report) &&
              session_apply(session, change);
    if (ok)
        journal_add(pending, entry);
    else
        memory_free(entry);
    return end_change(session, was_open, ok);
}

// Takes over `value`, which is NULL if memory ran out.
static bool set_key(Session *session, const char *key, char *value, MatrixConventions matrices)
{
    Report *report = &session->renderer->report;
    char *path = value ? memory_copy_text(key, report) : NULL;
    Change change = {.value = value ? text_unquote(value) : NULL, .matrices = matrices};
    bool ok = path && key_parse_path(path, &change.use, &change.name, report) && make_change(session, &change);
    memory_free(path);
    memory_free(value);
    return session_conclude(session, ok);
}

bool session_set(Session *session, const char *key, const char *value)
{
    bolo_renderer *renderer = session->renderer;
    return set_key(session, key, memory_copy_text(value, &renderer->report), renderer->scene->settings.matrices);
}

bool session_set_numbers(Session *session, const char *key, const double *values, size_t count)
{
    bolo_renderer *renderer = session->renderer;
    return set_key(session, key, text_from_numbers(values, count, &renderer->report),
                   renderer->scene->settings.matrices);
}

bool session_set_matrix(Session *session, const char *key, const double matrix[16])
{
    return set_key(session, key, text_from_numbers(matrix, 16, &session->renderer->report), (MatrixConventions){0});
}

static bool change_copy(Session *session, bolo_id id, const char *key, int source, double number)
{
    bolo_renderer *renderer = session->renderer;
    double celsius;
    if (bolo_get_internal_temperature(renderer, id, source, &celsius)) // which refuses a wrong id or source
        return false;
    CopyName copy = copy_name_of(renderer->scene, id);
    Change change = {.name = copy.object, .value = "", .is_of_copy = true, .row = copy.row, .number = number};
    key_find(section_find("object", &renderer->report), key, &change.use, &renderer->report);
    change.use.source = source;
    return make_change(session, &change);
}

bool session_set_internal_temperature(Session *session, bolo_id id, int source, double celsius)
{
    return change_copy(session, id, "internal_temperature.0", source, celsius);
}

bool session_set_heat_flow(Session *session, bolo_id id, int source, double watts_per_m2)
{
    return change_copy(session, id, "heat_flow.0", source, watts_per_m2);
}

bool session_enable_external_heating(Session *session, bolo_id id, bool on)
{
    return change_copy(session, id, "external_heating", 0, on);
}

bool session_forget_changes(Session *session)
{
    bolo_renderer *renderer = session->renderer;
    bool was_open = begin_change(session);
    bool ok = (snapshot_has_settings_alone(&session->loaded) ||
               snapshot_keep_scene(&session->transaction.before, renderer)) &&
              snapshot_restore_copy(&session->loaded, renderer);
    if (ok) {
        journal_free(&session->transaction.journal);
        session->transaction.forgets = true;
    }
    return end_change(session, was_open, ok);
}

// Those of [camera], and the optics of [sensor].
static bool is_camera_key(KeyUse use)
{
    return use.key->offset - offsetof(Settings, camera) < sizeof(CameraSpec);
}

void session_forget_camera(Session *session)
{
    settings_assign(&session->renderer->scene->settings, &session->loaded.settings);
    for (JournalEntry *entry = session->journal.first, *next; entry; entry = next) {
        next = entry->later;
        const Change *change = &entry->change;
        if (change->use.section->target == TARGET_SETTINGS &&
            (is_camera_key(change->use) || !session_apply(session, change)))
            journal_remove(&session->journal, entry);
    }
    note_change(session);
}

KeyPath session_own_key(const Session *session, const char *key)
{
    return usual_camera_key(&session->renderer->scene->settings, key);
}

// ---- Looking

static const bolo_frame *draw_frame(Session *session, bool with_surface)
{
    session->frame = NULL;
    bolo_frame_def def = bolo_default_frame_def();
    def.depth = def.ids = true;
    def.surface_temperature = with_surface;
    double start = clock_seconds();
    if (bolo_render(session->renderer, &def, &session->frame) == BOLO_OK)
        session->frame_seconds = clock_seconds() - start;
    return session->frame;
}

const bolo_frame *session_frame(Session *session)
{
    return session->frame ? session->frame : draw_frame(session, false);
}

const bolo_frame *session_frame_with_surface(Session *session)
{
    return session->frame && session->frame->surface_temperature ? session->frame : draw_frame(session, true);
}

double session_frame_seconds(const Session *session)
{
    return session->frame_seconds;
}

void session_select(Session *session, bolo_id id)
{
    session->revision += id != session->selected;
    session->selected = id;
}

bolo_id session_selected(const Session *session)
{
    return scene_find_instance(session->renderer->scene, session->selected) ? session->selected : 0;
}

bolo_id session_first_object(const Session *session)
{
    const Scene *scene = session->renderer->scene;
    for (size_t i = 0; i < scene->instances.count; i++)
        if (scene->instances.items[i].object)
            return scene->instances.items[i].id;
    return 0;
}

// ---- Loading and watching -------------------------------------------------------------------------------------------

// How long a changed file must stay as it is. One that is empty or gone is most likely in the middle of being saved.
static const double REST_SECONDS = 0.1, EMPTY_REST_SECONDS = 1;

const char *session_path(const Session *session)
{
    return session->source.path;
}

static void source_free(Source *source)
{
    document_free(&source->document);
    memory_free(source->path);
}

// The renderer's own, unless the cfg files have changed: models hold on to what their templates said.
static Assets *current_assets(bolo_renderer *renderer, Report *report)
{
    Assets *old = renderer->assets;
    if (file_log_is_current(&old->defaults_files)) {
        file_log_add(report->files, &old->defaults_files);
        assets_forget_changed_files(old);
        return old;
    }
    Assets *assets = assets_create(report);
    if (assets && defaults_read_builtin(assets, report) && defaults_read_folder(assets, old->defaults_folder, report))
        return assets;
    assets_destroy(assets);
    return NULL;
}

// Gives the renderer the scene, or leaves it as it was. Either way `files` gets all that was touched.
static bool load(bolo_renderer *renderer, Source *source, const char *path, FileLog *files)
{
    Report *report = &renderer->report;
    FileLog *outer = file_log_begin(files, report);
    source->document.path = source->path = memory_copy_text(path, report);
    source->document.furnish = scene_furnish;
    Assets *assets = source->path ? current_assets(renderer, report) : NULL;
    bool described = assets && scene_describe(&source->document, source->overrides, source->override_count, report);
    Scene *scene = described ? scene_build(&source->document, renderer->options.threads, assets, report) : NULL;
    bool ok = scene && renderer_adopt_scene(renderer, scene, path);
    file_log_end(outer, report);
    if (assets != renderer->assets)
        assets_destroy(ok ? renderer->assets : assets);
    if (ok)
        renderer->assets = assets;
    else
        source_free(source);
    return ok;
}

static void watch_files(Watch *watch, FileLog files)
{
    file_log_free(&watch->log);
    *watch = (Watch){.log = files};
}

// Drops the changes on whose subject the files now say something else.
static void yield_to_files(Session *session, const Document *document)
{
    const ThermalConstants *old = &session->loaded.settings.thermal, *now = &session->renderer->scene->settings.thermal;
    for (JournalEntry *entry = session->journal.first, *next; entry; entry = next) {
        next = entry->later;
        if (change_subject_in(&entry->change, &session->source.document, old) !=
            change_subject_in(&entry->change, document, now))
            journal_remove(&session->journal, entry);
    }
}

static void make_changes_again(Session *session)
{
    const Report *report = &session->renderer->report;
    for (JournalEntry *entry = session->journal.first, *next; entry; entry = next) {
        next = entry->later;
        if (!session_apply(session, &entry->change)) {
            report_warning(report, "dropped the change to %s: %s", key_name(entry->change.use).text, report->message);
            journal_remove(&session->journal, entry);
        }
    }
    if (!session_check(session)) {
        report_warning(report, "dropped all changes, which no longer fit the scene: %s", report->message);
        session_return_to_loaded(session);
    }
}

// Follows the renderer to the scene that it has just loaded, and takes over `source` and `files`.
static void follow_load(Session *session, Source source, FileLog files, bool keeps_changes, CopyName selected)
{
    bool was_open = session->transaction.is_open;
    session_keep_changes(session);
    if (keeps_changes)
        yield_to_files(session, &source.document);
    else
        journal_free(&session->journal);
    source_free(&session->source);
    session->source = source;
    watch_files(&session->watch, files);
    session_mark_loaded(session);
    make_changes_again(session);
    assets_forget_unused_files(session->renderer->assets);
    session_select(session, copy_name_find(session->renderer->scene, selected));
    if (was_open)
        session_begin(session);
}

static bool open_source(Session *session, Source source, const char *path)
{
    FileLog files = {0};
    bool ok = load(session->renderer, &source, path, &files);
    if (ok)
        follow_load(session, source, files, false, (CopyName){0});
    else
        file_log_free(&files);
    return session_conclude(session, ok);
}

bool session_open(Session *session, const char *path)
{
    return open_source(session, (Source){0}, path);
}

bool session_reload(Session *session)
{
    bolo_renderer *renderer = session->renderer;
    CopyName selected = copy_name_of(renderer->scene, session->selected);
    if (selected.object) {
        selected.object = memory_copy_text(selected.object, &renderer->report); // its scene is about to go
        if (!selected.object)
            return session_conclude(session, false);
    }
    Source source = {.overrides = session->source.overrides, .override_count = session->source.override_count};
    FileLog files = {0};
    bool ok = load(renderer, &source, session->source.path, &files);
    if (ok) {
        follow_load(session, source, files, true, selected);
    } else { // the load stopped short of some files, which still count
        file_log_add(&files, &session->watch.log);
        watch_files(&session->watch, files);
    }
    memory_free(selected.object);
    return session_conclude(session, ok);
}

Session *session_create(bolo_renderer *renderer, const char *path, const char *const *overrides, size_t override_count)
{
    Session *session = memory_alloc(1, sizeof *session, &renderer->report);
    if (!session) {
        renderer_conclude(renderer, false);
        return NULL;
    }
    session->renderer = renderer;
    if (open_source(session, (Source){.overrides = overrides, .override_count = override_count}, path))
        return session;
    session_destroy(session);
    return NULL;
}

void session_destroy(Session *session)
{
    if (!session)
        return;
    session_roll_back(session);
    snapshot_free(&session->loaded);
    journal_free(&session->journal);
    file_log_free(&session->watch.log);
    source_free(&session->source);
    memory_free(session);
}

// A hash of how the files differ from the log, or 0. Sets how long they must stay so.
static uint64_t look_for_changes(const FileLog *log, double *rest)
{
    uint64_t hash = 0;
    *rest = REST_SECONDS;
    for (size_t i = 0; i < log->files.count; i++) {
        FileStamp stamp = file_stamp(log->files.items[i].path);
        if (file_stamps_equal(stamp, log->files.items[i].stamp))
            continue;
        hash = hash_bytes(hash + i, &stamp, sizeof stamp) | 1;
        if (stamp.size == 0)
            *rest = EMPTY_REST_SECONDS;
    }
    return hash;
}

bool session_files_changed(Session *session)
{
    Watch *watch = &session->watch;
    double rest, now = clock_seconds();
    uint64_t seen = look_for_changes(&watch->log, &rest);
    if (seen != watch->seen)
        watch->seen_since = now;
    watch->seen = seen;
    if (!seen || now - watch->seen_since < rest)
        return false;
    for (size_t i = 0; i < watch->log.files.count; i++)
        watch->log.files.items[i].stamp = file_stamp(watch->log.files.items[i].path);
    watch->seen = 0;
    return true;
}
