// Finds the hands that stick out from a figure, by their shape.
#pragma once

#include "signature/figure.h"
#include "signature/skeleton.h"

// Points are in the figure's frame.
typedef struct Hands {
    int count;          // of those that were found
    Vec3 tips[2];       // of the fingers; far away for a hand that was not found
    bool *has_triangle; // for each of the model's, whether it reaches into a hand
} Hands;

// `collar` is where the neck meets the trunk. Free them even after a failure.
bool hands_find(Hands *hands, const Figure *figure, const Skeleton *skeleton, Vec3 collar, Report *report);
void hands_free(Hands *hands);

double distance_to_fingertips(const Hands *hands, Vec3 at);
bool is_on_hand(const Hands *hands, uint32_t triangle, Vec3 at);
