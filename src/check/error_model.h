// A guess at every pixel's error, fitted to the errors and then tested on them.
#pragma once

#include "check/cause.h"

typedef struct ErrorModel ErrorModel;

// `clue` is NULL against an image.
typedef double PixelValue(const ErrorModel *model, const Clue *clue, double reference);

enum { CURVE_KNOTS = 24 };

// error = term * factor, where the factor is a number, or a curve over `argument` if there is one.
struct ErrorModel {
    PixelValue *term, *argument;
    PixelValue *other_error; // one that would do as well, at any pixel; or NULL
    int index, other_index;  // for those functions, as is the name
    const char *name;
    double factor;
    double slack; // kelvin by which it may miss; 0 for a small share of the error
    struct {
        float argument, factor;
    } knots[CURVE_KNOTS];
    int knot_count;
};

// Sets the factor or the curve, by medians. False if the pixels do not tell enough.
bool error_model_fit(ErrorModel *model, const Inquiry *inquiry);

// The share of the failed pixels that taking the model's error away mends; 0 if that is far from enough.
double error_model_test(const ErrorModel *model, const Inquiry *inquiry);
