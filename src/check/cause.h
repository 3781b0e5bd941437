// Why a candidate fails. Each cause is a guess that is put to the test: undo it, and count the pixels that still fail.
#pragma once

#include "check/survey.h"
#include "io/text/text.h"

// What a scene can tell beyond its ranges.
typedef struct Witness {
    const Clue *clues;
    Camera *camera; // to draw it again
    const Shot *shot;
    Gpu gpu;
} Witness;

// Sets comparison->cause, which stays CAUSE_NONE without strong evidence. `witness` is NULL against an image.
bool cause_find(Comparison *comparison, const Witness *witness, Report *report);

// To two decimals, whatever the locale.
NumberText cause_number(double number);
