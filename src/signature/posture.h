// Guesses from a model's shape which way is up and forward, and how large it is.
#pragma once

#include "signature/signature.h"

// As an object's keys of these names.
typedef struct Posture {
    Axis up, forward;
    double scale;
} Posture;

// Takes the model to be of that kind. A building keeps +x as its front.
bool posture_guess(const Model *model, SignatureKind kind, Posture *posture, Report *report);
