#include "app/run/recipe.h"

#include "base/hash.h"
#include "io/os/file.h"
#include "io/syntax/json_values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { RECIPE_FORMAT = 1 };

HashText text_from_hash(uint64_t hash)
{
    HashText text;
    snprintf(text.text, sizeof text.text, "%016" PRIx64, hash);
    return text;
}

bool hash_file(const char *path, uint64_t *hash, Report *report)
{
    FILE *file = fopen(path, "rb");
    char block[1 << 16];
    for (size_t size; file && (size = fread(block, 1, sizeof block, file));)
        *hash = hash_bytes(*hash, block, size);
    bool ok = (file && !ferror(file)) || FAIL(report, BOLO_ERROR_FILE, "cannot read '%s': %s", path, strerror(errno));
    if (file)
        fclose(file);
    return ok;
}

// A log also has the places where a file was sought in vain, and may spell one file's path in several ways.
static bool is_new_input(const FileLog *log, const LoggedFile *file)
{
    return file->real_path && name_map_find(&log->real_paths, file->real_path) == file->path;
}

// The longest of the log's absolute paths that `text` starts with, or NULL.
static const LoggedFile *find_path_at(const char *text, const FileLog *log)
{
    const LoggedFile *found = NULL;
    for (const LoggedFile *file = log->files.items; *text == '/' && file < log->files.items + log->files.count; file++)
        if (strncmp(text, file->path, strlen(file->path)) == 0 && (!found || strlen(file->path) > strlen(found->path)))
            found = file;
    return found;
}

static bool append_short_name(Bytes *text, const LoggedFile *file, const FileLog *log, Report *report)
{
    const char *name = path_name(file->path);
    int number = 1;
    for (const LoggedFile *earlier = log->files.items; file->real_path && earlier < file; earlier++) {
        if (earlier->real_path && strcmp(earlier->real_path, file->real_path) == 0)
            break;
        number += is_new_input(log, earlier) && strcmp(path_name(earlier->path), name) == 0;
    }
    char suffix[16] = "";
    if (number > 1)
        snprintf(suffix, sizeof suffix, "#%d", number);
    return bytes_append(text, name, strlen(name), report) && bytes_append(text, suffix, strlen(suffix), report);
}

static bool starts_absolute_path(const char *value, const char *at)
{
    return *at == '/' && (at == value || strchr(" \t,\"'", at[-1]));
}

// For a path that was never opened, since a later line replaced it. It ends with the value, an item of a list or where
// the next starts.
static const char *skip_folders(const char *value, const char *at)
{
    const char *name = at + 1;
    for (at++; *at && *at != ',' && !starts_absolute_path(value, at); at++)
        name = *at == '/' ? at + 1 : name;
    return name;
}

json_t *recipe_text(const char *text, size_t key_length, const FileLog *files)
{
    Report ignored = {0};
    Bytes result = {0};
    bool ok = bytes_append(&result, text, key_length, &ignored);
    for (const char *value = text + key_length, *at = value; ok && *at;) {
        const LoggedFile *file = find_path_at(at, files);
        if (file) {
            ok = append_short_name(&result, file, files, &ignored);
            at += strlen(file->path);
        } else if (starts_absolute_path(value, at)) {
            at = skip_folders(value, at);
        } else {
            ok = bytes_append(&result, at++, 1, &ignored);
        }
    }
    json_t *json = ok && bytes_append(&result, "", 1, &ignored) ? json_from_text((const char *)result.items) : NULL;
    ARRAY_FREE(result);
    return json;
}

static bool add_inputs(json_t *inputs, const FileLog *log, Report *report)
{
    for (size_t i = 0; i < log->files.count; i++) {
        const LoggedFile *file = &log->files.items[i];
        uint64_t hash = 0;
        if (!is_new_input(log, file))
            continue;
        if (!hash_file(file->path, &hash, report))
            return false;
        if (!file_stamps_equal(file->stamp, file_stamp(file->path)))
            return FAIL(report, BOLO_ERROR_FILE, "%s changed while the scene was being read; try again", file->path);
        if (json_array_append_new(inputs, json_pack("{s:o, s:s}", "name", json_from_text(path_name(file->path)), "hash",
                                                    text_from_hash(hash).text)) != 0)
            return FAIL_MEMORY(report);
    }
    return true;
}

json_t *recipe_create(json_t *options, const Sources *sources, Report *report)
{
    json_t *set = json_array();
    bool ok = !sources->files->has_gaps;
    for (size_t i = 0; ok && i < sources->override_count; i++) {
        const char *line = sources->overrides[i];
        ok = json_array_append_new(set, recipe_text(line, strcspn(line, "=") + 1, sources->files)) == 0;
    }
    ok = json_object_set_new(options, "set", set) == 0 && ok;
    json_t *recipe = json_pack("{s:i, s:s, s:o, s:[]}", "format", RECIPE_FORMAT, "version", BOLO_VERSION, "options",
                               options, "inputs");
    if (((ok && recipe) || FAIL_MEMORY(report)) &&
        add_inputs(json_object_get(recipe, "inputs"), sources->files, report))
        return recipe;
    json_decref(recipe);
    return NULL;
}

const char *recipe_find_stream(const FileLog *files)
{
    for (const LoggedFile *file = files->files.items; file < files->files.items + files->files.count; file++)
        if (file_stamps_equal(file->stamp, (FileStamp){0}) && file_exists(file->path))
            return file->path;
    return NULL;
}

static int hash_piece(const char *text, size_t size, void *hash)
{
    for (size_t i = 0; i < size; i++) // singly, since where the pieces break is up to the library
        *(uint64_t *)hash = hash_combine(*(uint64_t *)hash, (uint8_t)text[i]);
    return 0;
}

static const json_t *input_member(const json_t *recipe, size_t index, const char *member)
{
    return json_object_get(json_array_get(json_object_get(recipe, "inputs"), index), member);
}

uint64_t recipe_hash(const json_t *recipe)
{
    const size_t flags = JSON_ENCODE_ANY | JSON_COMPACT;
    uint64_t hash = 0;
    json_dump_callback(json_object_get(recipe, "version"), hash_piece, &hash, flags);
    json_dump_callback(json_object_get(recipe, "options"), hash_piece, &hash, flags);
    for (size_t i = 0; input_member(recipe, i, "hash"); i++)
        json_dump_callback(input_member(recipe, i, "hash"), hash_piece, &hash, flags);
    return hash;
}

static bool check_member(const json_t *before, const json_t *now, const char *name, const char *prefix, Report *report)
{
    const json_t *old = json_object_get(before, name), *current = json_object_get(now, name);
    if (json_equal(old, current))
        return true;
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    char *old_text = json_dumps(old, flags), *current_text = json_dumps(current, flags);
    report_error(report, BOLO_ERROR_INPUT, "it was made with %s%s %.600s, not %.600s", prefix, name,
                 old_text ? old_text : "unset", current_text ? current_text : "unset");
    free(old_text);
    free(current_text);
    return false;
}

static bool check_inputs(const json_t *before, const json_t *now, Report *report)
{
    for (size_t i = 0; input_member(before, i, "hash") || input_member(now, i, "hash"); i++) {
        if (json_equal(input_member(before, i, "hash"), input_member(now, i, "hash")))
            continue;
        const char *old = json_string_value(input_member(before, i, "name"));
        const char *current = json_string_value(input_member(now, i, "name"));
        if (old && current && strcmp(old, current) == 0)
            return FAIL(report, BOLO_ERROR_INPUT, "it was made from another scene: %s has changed", old);
        return FAIL(report, BOLO_ERROR_INPUT, "it was made from another scene, which read %s where this one reads %s",
                    old ? old : "nothing", current ? current : "nothing");
    }
    return true;
}

bool recipe_check_same(const json_t *before, const json_t *now, Report *report)
{
    if (!check_member(before, now, "version", "Bolo ", report) || !check_member(before, now, "format", "", report))
        return false;
    json_t *const options[] = {json_object_get(before, "options"), json_object_get(now, "options")};
    for (int i = 1; i >= 0; i--) // either may leave out one that is off
        for (void *option = json_object_iter(options[i]); option; option = json_object_iter_next(options[i], option))
            if (!check_member(options[0], options[1], json_object_iter_key(option), "--", report))
                return false;
    return check_inputs(before, now, report);
}
