// A dataset on disk: the names of its files, its manifest, and the records that mark frames as whole.
#pragma once

#include "base/report.h"

#include <jansson.h>
#include <limits.h>

enum { STEM_DIGITS = 6 };

// The files of a frame, in the order that they are written.
typedef enum Part {
    PART_IMAGE,
    PART_TEMPERATURE,
    PART_IDS,
    PART_DEPTH,
    PART_CLASSES,
    PART_NORMALS,
    PART_FLOW,
    PART_LABELS,
    PART_RECORD,
    PART_COUNT
} Part;

typedef struct DatasetFolder {
    const char *path;
    const json_t *recipe;
    uint64_t recipe_hash;
    unsigned extras; // a bit for each of the parts from depth to flow that it has
    bool is_claimed;
} DatasetFolder;

static inline bool dataset_folder_has(const DatasetFolder *folder, Part part)
{
    return part < PART_DEPTH || part > PART_FLOW || folder->extras >> part & 1;
}

// Whether a dataset may write a file or a folder of this name.
bool dataset_uses_name(const char *name);

// Refuses a folder that holds anything but this recipe's dataset. It need not exist, and nothing is written.
bool dataset_folder_check(const DatasetFolder *folder, Report *report);

// Makes the folders and the manifest, unless they are there. Any number of processes may do so at once.
bool dataset_folder_claim(DatasetFolder *folder, Report *report);

// For a folder that has passed its check.
void dataset_folder_name(const DatasetFolder *folder, Part part, uint64_t frame, char path[PATH_MAX]);

// Call it once the frame's other files stand. The record gets the members of `contents`.
bool record_write(const DatasetFolder *folder, uint64_t frame, json_t *contents, Report *report);

// *record is NULL unless the frame is whole: with a record, and files of the sizes that this gives. The record of
// another dataset is an error.
bool record_read(const DatasetFolder *folder, uint64_t frame, json_t **record, Report *report);

// Removes what killed runs left half-written.
void dataset_folder_sweep(const DatasetFolder *folder);
