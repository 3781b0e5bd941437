#include "app/dataset/dataset_folder.h"

#include "app/run/recipe.h"
#include "io/os/file.h"
#include "io/os/folder.h"
#include "io/os/output_file.h"
#include "io/text/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { RECORD_FORMAT = 1, ROOM_FOR_NAMES = 64 };

static const char MANIFEST[] = "manifest.json", TRACKS[] = "mot";
static const char *const SUMMARIES[] = {"coco.json",         "data.yaml",    "train.txt", "val.txt",
                                        "contact_sheet.png", "classes.json", NULL};

static const struct {
    const char *folder, *extension;
} PARTS[PART_COUNT] = {
    [PART_IMAGE] = {"images", ".png"},    [PART_TEMPERATURE] = {"temperature", ".tif"},
    [PART_IDS] = {"ids", ".png"},         [PART_DEPTH] = {"depth", ".tif"},
    [PART_CLASSES] = {"classes", ".png"}, [PART_NORMALS] = {"normals", ".png"},
    [PART_FLOW] = {"flow", ".flo"},       [PART_LABELS] = {"labels", ".txt"},
    [PART_RECORD] = {"frames", ".json"},
};

static const char *name_within(const DatasetFolder *folder, const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", folder->path, name);
    return path;
}

void dataset_folder_name(const DatasetFolder *folder, Part part, uint64_t frame, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s/%0*" PRIu64 "%s", folder->path, PARTS[part].folder, STEM_DIGITS, frame,
             PARTS[part].extension);
}

// -1 if there is none.
static json_int_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

// *json is NULL for a file that is damaged. The dataset's own files are no inputs, so they stay out of the report's
// log.
static bool read_json(const char *path, json_t **json, Report *report)
{
    Bytes bytes;
    Report own = {0};
    if (!file_read(path, &bytes, &own))
        return FAIL(report, own.status, "%s", own.message);
    *json = json_loadb((const char *)bytes.items, bytes.count, 0, NULL);
    ARRAY_FREE(bytes);
    return true;
}

typedef bool Save(const char *path, const void *data, size_t size, Report *report);

static bool save_json(Save *save, const char *path, const json_t *json, size_t flags, Report *report)
{
    char *text = json_dumps(json, flags);
    if (!text)
        return FAIL(report, BOLO_ERROR_MEMORY, "cannot write '%s': out of memory", path);
    size_t length = strlen(text);
    text[length] = '\n';
    bool ok = save(path, text, length + 1, report);
    free(text);
    return ok;
}

static bool check_manifest(const DatasetFolder *folder, const char *path, Report *report)
{
    json_t *manifest;
    if (!read_json(path, &manifest, report))
        return false;
    bool ok = json_is_array(json_object_get(manifest, "inputs"))
                  ? recipe_check_same(manifest, folder->recipe, report)
                  : FAIL(report, BOLO_ERROR_INPUT, "its %s is damaged, or not Bolo's", MANIFEST);
    json_decref(manifest);
    if (ok)
        return true;
    Report cause = *report;
    return FAIL(report, BOLO_ERROR_INPUT, "%s holds another dataset: %s; give another --out, or remove the folder",
                folder->path, cause.message);
}

// The first name that is taken of those that a dataset would write to, or NULL.
static const char *find_taken_name(const DatasetFolder *folder)
{
    char path[PATH_MAX];
    for (Part part = 0; part < PART_COUNT; part++)
        if (folder_exists(name_within(folder, PARTS[part].folder, path)))
            return PARTS[part].folder;
    for (size_t i = 0; SUMMARIES[i]; i++)
        if (file_exists(name_within(folder, SUMMARIES[i], path)))
            return SUMMARIES[i];
    return folder_exists(name_within(folder, TRACKS, path)) ? TRACKS : NULL;
}

bool dataset_uses_name(const char *name)
{
    for (Part part = 0; part < PART_COUNT; part++)
        if (text_equal_fold(name, PARTS[part].folder))
            return true;
    return text_find_name(SUMMARIES, name) >= 0 || text_equal_fold(name, MANIFEST) || text_equal_fold(name, TRACKS);
}

bool dataset_folder_check(const DatasetFolder *folder, Report *report)
{
    if (!*folder->path || strlen(folder->path) > PATH_MAX - ROOM_FOR_NAMES)
        return FAIL(report, BOLO_ERROR_INPUT, "the name of the folder is %s", *folder->path ? "too long" : "empty");
    if (file_exists(folder->path))
        return FAIL(report, BOLO_ERROR_FILE, "%s is a file, not a folder", folder->path);
    // In this order, since a shard that starts just now writes its manifest before all else.
    const char *taken = find_taken_name(folder);
    char path[PATH_MAX];
    json_int_t size = file_size(name_within(folder, MANIFEST, path));
    if (size > 0)
        return check_manifest(folder, path, report);
    // A power cut can leave the manifest empty. The records then still tell whose they are.
    return size == 0 || !taken ||
           FAIL(report, BOLO_ERROR_INPUT, "%s has '%s' but no %s, so it is no dataset of Bolo's; give another --out",
                folder->path, taken, MANIFEST);
}

bool dataset_folder_claim(DatasetFolder *folder, Report *report)
{
    if (folder->is_claimed)
        return true;
    char path[PATH_MAX];
    json_int_t size = file_size(name_within(folder, MANIFEST, path));
    Save *save = size == 0 ? output_save : output_save_once;
    if (!folder_create(folder->path, report) ||
        (size <= 0 && !save_json(save, path, folder->recipe, JSON_INDENT(2), report)) ||
        !check_manifest(folder, path, report))
        return false;
    for (Part part = 0; part < PART_COUNT; part++)
        if (dataset_folder_has(folder, part) && !folder_create(name_within(folder, PARTS[part].folder, path), report))
            return false;
    folder->is_claimed = true;
    return true;
}

// By the names of their folders. NULL without memory.
static json_t *measure_files(const DatasetFolder *folder, uint64_t frame)
{
    json_t *sizes = json_object();
    for (Part part = 0; sizes && part < PART_RECORD; part++) {
        char path[PATH_MAX];
        dataset_folder_name(folder, part, frame, path);
        if (dataset_folder_has(folder, part) &&
            json_object_set_new(sizes, PARTS[part].folder, json_integer(file_size(path)))) {
            json_decref(sizes);
            sizes = NULL;
        }
    }
    return sizes;
}

bool record_write(const DatasetFolder *folder, uint64_t frame, json_t *contents, Report *report)
{
    json_t *record =
        json_pack("{s:i, s:s, s:I, s:o}", "format", RECORD_FORMAT, "dataset", text_from_hash(folder->recipe_hash).text,
                  "frame", (json_int_t)frame, "sizes", measure_files(folder, frame));
    char path[PATH_MAX];
    dataset_folder_name(folder, PART_RECORD, frame, path);
    bool ok = (json_object_update(record, contents) == 0 || FAIL_MEMORY(report)) &&
              save_json(output_save, path, record, JSON_COMPACT | JSON_REAL_PRECISION(15), report);
    json_decref(record);
    return ok;
}

static bool describes_files(const DatasetFolder *folder, uint64_t frame, const json_t *record)
{
    json_t *sizes = measure_files(folder, frame);
    bool matches = json_equal(sizes, json_object_get(record, "sizes")) &&
                   json_integer_value(json_object_get(record, "frame")) == (json_int_t)frame;
    json_decref(sizes);
    return matches;
}

bool record_read(const DatasetFolder *folder, uint64_t frame, json_t **record, Report *report)
{
    char path[PATH_MAX];
    dataset_folder_name(folder, PART_RECORD, frame, path);
    json_t *found = *record = NULL;
    if (file_exists(path) && !read_json(path, &found, report))
        return false;
    const char *owner = json_string_value(json_object_get(found, "dataset"));
    bool is_foreign = owner && strcmp(owner, text_from_hash(folder->recipe_hash).text) != 0;
    if (owner && !is_foreign && describes_files(folder, frame, found))
        *record = found;
    else
        json_decref(found);
    return !is_foreign ||
           FAIL(report, BOLO_ERROR_INPUT,
                "%s is of a dataset from another scene, seed or version; remove it, or give another --out", path);
}

void dataset_folder_sweep(const DatasetFolder *folder)
{
    output_sweep_folder(folder->path);
    for (Part part = 0; part < PART_COUNT; part++) {
        char path[PATH_MAX];
        output_sweep_folder(name_within(folder, PARTS[part].folder, path));
    }
}
