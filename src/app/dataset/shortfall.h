// What found no room in a dataset's draws.
#pragma once

#include "app/dataset/dataset_folder.h"
#include "app/shell/frame_ranges.h"

#include <stdio.h>

// Prints a line for each scatter that left something out of those frames, unless `stream` is NULL. It goes by their
// records, so frames that other processes or earlier runs made count too.
bool shortfall_print(const DatasetFolder *folder, FrameRange range, FILE *stream, Report *report);
