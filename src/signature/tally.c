#include "signature/tally.h"

enum { CORNERS = 8 };

// The cells round a point, and their shares of it.
typedef struct Surround {
    size_t cells[CORNERS];
    double shares[CORNERS];
} Surround;

static Surround surround_of(const Specimen *specimen, Vec3 at)
{
    const double side = longest_side(specimen->size), places[3] = {at.x / side + 0.5, at.y / side + 0.5, at.z / side};
    Surround surround = {.shares = {1}};
    for (int axis = 0, count = 1; axis < 3; axis++, count *= 2) {
        const double place = clamp_double(places[axis], 0, 0.999) * (TALLY_CELLS - 1), rest = place - (int)place;
        for (int i = 0; i < count; i++) {
            surround.cells[i] = surround.cells[i] * TALLY_CELLS + (size_t)place;
            surround.cells[count + i] = surround.cells[i] + 1;
            surround.shares[count + i] = surround.shares[i] * rest;
            surround.shares[i] *= 1 - rest;
        }
    }
    return surround;
}

void tally_add(Tally *tally, const Specimen *specimen, Vec3 at, Vec3 value)
{
    const Surround surround = surround_of(specimen, at);
    for (int i = 0; i < CORNERS; i++) {
        float *sum = tally->cells[surround.cells[i]].sum;
        vec3_to_floats(vec3_along(vec3_from_floats(sum), value, surround.shares[i]), sum);
        tally->cells[surround.cells[i]].weight += (float)surround.shares[i];
    }
}

Vec3 tally_mean(const Tally *tally, const Specimen *specimen, Vec3 at)
{
    const Surround surround = surround_of(specimen, at);
    Vec3 sum = {0};
    double weight = 1e-9;
    for (int i = 0; i < CORNERS; i++) {
        sum = vec3_along(sum, vec3_from_floats(tally->cells[surround.cells[i]].sum), surround.shares[i]);
        weight += surround.shares[i] * tally->cells[surround.cells[i]].weight;
    }
    return vec3_scale(sum, 1 / weight);
}
