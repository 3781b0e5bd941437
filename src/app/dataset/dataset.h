// Varied, labelled frames in a folder.
#pragma once

#include "api/renderer.h"
#include "app/dataset/dataset_folder.h"
#include "app/run/recipe.h"
#include "app/shell/frame_ranges.h"

#include <stdio.h>

typedef enum DatasetTask {
    DATASET_WHOLE, // the frames that are missing, and then the merge
    DATASET_SHARD, // those that are missing of `shard`
    DATASET_FRAME, // `frame`, even if it is there
    DATASET_MERGE, // the files that cover all frames
} DatasetTask;

typedef struct DatasetOrder {
    DatasetTask task;
    const char *folder;
    uint64_t seed, count, frame; // it is the draws that are counted
    uint64_t clip;               // the frames of each; 0 for stills
    double fps;
    Shard shard;
    unsigned extras;   // as a DatasetFolder's
    double resolution; // kelvin for each step of the temperatures; 0 to choose one
    FILE *progress;
} DatasetOrder;

// The report's log is that of `sources`, and gets the files that frames draw on. Afterwards the renderer may have a
// frame's scene instead.
bool dataset_make(bolo_renderer *renderer, const Sources *sources, const DatasetOrder *order, Report *report);
