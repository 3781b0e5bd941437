// How one view sees a plant.
#pragma once

#include "land/meadow.h"
#include "raster/view.h"

// `eye` is in the terrain's frame. With `fades`, the plant shrinks to nothing as it nears TUFT_RANGE. Returns its
// level of detail, or -1 if it is not drawn, and sets the map from its model's mesh to offsets from the eye.
static inline __attribute__((always_inline)) int plant_detail(const View *view, Vec3 eye, const Species *species,
                                                              const Plant *plant, bool fades, Affine *from_mesh)
{
    Vec3 foot = vec3_sub(vec3_from_floats(plant->position), eye);
    double scale = plant->scale;
    if (fades)
        scale *= min_double((TUFT_RANGE - vec3_length(foot)) / (0.4 * TUFT_RANGE), 1);
    if (scale < 0.01 * plant->scale)
        return -1;
    *from_mesh = plant_to_terrain(species, plant, foot, scale);

    // Off the axis, a metre spans more pixels. A plant's foot may be well outside the picture, hence the bound.
    double distance = view->orthographic ? 1
                                         : max_double(vec3_dot(view->to_screen.row[2], foot),
                                                      vec3_length(foot) * (1 / view_corner_stretch(view)));
    int detail = 0;
    for (int i = 0; i < MAX_PLANT_DETAILS - 1; i++) // they fall, and the last one's is 0
        detail += species->height * scale * view->focal_length < species->details[i].min_pixels * distance;
    return detail;
}
