#include "signature/complexion.h"

static bool is_near(double a, double b, double factor)
{
    return a < factor * b && b < factor * a;
}

// A warm hue like the face's, in light or in shade.
static bool matches(const Complexion *complexion, const Locus *locus)
{
    const Vec3 own = colour_at(complexion->patches, locus), face = complexion->colour;
    return own.x > 1.25 * own.z && is_near(own.x, face.x, 2.6) && is_near(own.x * face.y, face.x * own.y, 1.35) &&
           is_near(own.x * face.z, face.x * own.z, 1.8);
}

// One of the eight around a point, and its share of that point.
static size_t ballot_near(const Specimen *specimen, Vec3 at, int corner, double *share)
{
    const double side = max_double(specimen->size.x, max_double(specimen->size.y, specimen->size.z));
    const double places[3] = {at.x / side + 0.5, at.y / side + 0.5, at.z / side};
    size_t index = 0;
    *share = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double place = clamp_double(places[axis], 0, 0.999) * (COMPLEXION_CELLS - 1);
        const double cell = floor(place) + (corner >> axis & 1);
        index = index * COMPLEXION_CELLS + (size_t)cell;
        *share *= 1 - fabs(place - cell);
    }
    return index;
}

void complexion_find(Complexion *complexion, const Patches *patches, Vec3 face_colour)
{
    complexion->patches = patches;
    complexion->colour = face_colour;
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        const bool is_aye = matches(complexion, locus);
        for (int corner = 0; corner < 8; corner++) {
            double share;
            Ballot *ballot = &complexion->ballots[ballot_near(patches->specimen, locus->at, corner, &share)];
            ballot->ayes += (float)(is_aye * share);
            ballot->votes += (float)share;
        }
    }
}

// Its own colour decides where the vote is close, which keeps a hem sharp.
bool complexion_is_at(const Complexion *complexion, const Locus *locus)
{
    if (!patch_at(complexion->patches, locus)->is_in_texture)
        return matches(complexion, locus);
    double ayes = 0, votes = 0;
    for (int corner = 0; corner < 8; corner++) {
        double share;
        const Ballot *ballot =
            &complexion->ballots[ballot_near(complexion->patches->specimen, locus->at, corner, &share)];
        ayes += share * ballot->ayes;
        votes += share * ballot->votes;
    }
    return ayes > (matches(complexion, locus) ? 0.35 : 0.55) * votes;
}
