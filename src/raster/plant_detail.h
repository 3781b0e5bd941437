// How one view sees a plant: whole at one level of detail, or as its wood and its sprays.
//
// A whole plant changing its detail would pop. So around each change, the sprays change one by one; and from close by
// single leaves grow out of them.
#pragma once

#include "land/meadow.h"
#include "raster/view.h"

// A change of detail is spread over sizes from this many times below its own to as many above.
#define DETAIL_BAND 1.12

// A spray's leaves begin to grow when it spans its habit's `leaf_pixels`, and have taken over at so many times that.
#define LEAF_BAND 1.4

// A shadow shows no more of a plant than a blurred outline, so it has the detail of one this many times smaller.
#define SHADOW_COARSENESS 2.0

typedef struct PlantSight {
    Affine from_mesh;     // to offsets from the eye
    double scale, pixels; // the second of its height
    int detail;
    bool is_in_pieces;
} PlantSight;

// Off the axis, a metre spans more pixels. A point may be well outside the picture, hence the bound.
static inline double distance_for_detail(const View *view, Vec3 offset)
{
    return view->orthographic ? 1
                              : max_double(vec3_dot(view->to_screen.row[2], offset),
                                           vec3_length(offset) * (1 / view_corner_stretch(view)));
}

static inline int detail_at(const Species *species, double pixels)
{
    int detail = 0;
    for (int i = 0; i < MAX_PLANT_DETAILS - 1; i++) // they fall, and the last one's is 0
        detail += pixels < species->details[i].min_pixels;
    return detail;
}

// `eye` is in the terrain's frame. With `fades`, the plant shrinks to nothing as it nears TUFT_RANGE. False if it is
// not drawn.
static inline __attribute__((always_inline)) bool plant_sight(const View *view, Vec3 eye, const Species *species,
                                                              const Plant *plant, bool fades, PlantSight *sight)
{
    Vec3 foot = vec3_sub(vec3_from_floats(plant->position), eye);
    double scale = plant->scale;
    if (fades)
        scale *= min_double((TUFT_RANGE - vec3_length(foot)) / (0.4 * TUFT_RANGE), 1);
    if (scale < 0.01 * plant->scale)
        return false;
    sight->from_mesh = plant_to_terrain(species, plant, foot, scale);
    sight->scale = scale;
    sight->pixels = species->height * scale * view->focal_length /
                    (view->is_shadow ? SHADOW_COARSENESS : distance_for_detail(view, foot));
    sight->detail = detail_at(species, sight->pixels);
    // At its finest, some spray may be much nearer than its foot.
    sight->is_in_pieces = species->sprays && !view->is_shadow &&
                          sight->pixels * DETAIL_BAND >= species->details[1].min_pixels &&
                          (sight->pixels < species->details[1].min_pixels * DETAIL_BAND ||
                           sight->pixels * DETAIL_BAND >= species->details[0].min_pixels);
    return true;
}

// One model of the species, in one place.
typedef struct PlantPiece {
    int part;
    Affine from_mesh;
} PlantPiece;

enum { MAX_PLANT_PIECES = 1 + 2 * MAX_SPRAYS };

// The plant, or its wood if it is in pieces.
static inline PlantPiece plant_main_piece(const PlantSight *sight)
{
    return (PlantPiece){sight->detail + (sight->is_in_pieces ? FIRST_WOOD_PART : 0), sight->from_mesh};
}

// Gives up to two pieces for a spray of a plant that is in pieces, and returns their number.
int spray_pieces(const View *view, const Species *species, const PlantSight *sight, int index, PlantPiece pieces[2]);

// All that is drawn for a plant. Returns their number.
int plant_pieces(const View *view, Vec3 eye, const Species *species, const Plant *plant, bool fades,
                 PlantPiece pieces[MAX_PLANT_PIECES]);
