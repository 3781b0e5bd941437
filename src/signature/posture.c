#include "signature/posture.h"

#include <stdlib.h>

enum { CELLS = 14 };

static Vec3 axis_vector(Axis axis)
{
    return vec3_scale(MAT3_IDENTITY.row[axis % 3], axis >= AXIS_MINUS_X ? -1 : 1);
}

static double size_along(const Specimen *specimen, Axis axis)
{
    return fabs(vec3_dot(specimen->size, axis_vector(axis)));
}

// From -1 to 1 across its bounds.
static double place_along(const Specimen *specimen, const Locus *locus, Axis axis)
{
    const Vec3 centred = {locus->at.x, locus->at.y, locus->at.z - specimen->size.z / 2};
    return 2 * vec3_dot(centred, axis_vector(axis)) / max_double(size_along(specimen, axis), 1e-30);
}

// How much of its surface has no mirror image along an axis, in samples. More for the one that its file says is up.
static double lopsidedness(const Specimen *specimen, Axis axis)
{
    int balance[CELLS * CELLS * CELLS] = {0};
    FOR_EACH_SAMPLE (locus, specimen) {
        int cell[3];
        for (Axis k = AXIS_X; k <= AXIS_Z; k++) {
            const double place = place_along(specimen, locus, k);
            cell[k] = (int)clamp_double(CELLS * ((k == axis ? fabs(place) : place) + 1) / 2, 0, CELLS - 1);
        }
        balance[(cell[0] * CELLS + cell[1]) * CELLS + cell[2]] += place_along(specimen, locus, axis) < 0 ? -1 : 1;
    }
    int sum = 0;
    for (size_t i = 0; i < COUNT_OF(balance); i++)
        sum += abs(balance[i]);
    return axis == specimen->model->up % 3 ? 1.5 * sum : sum;
}

// Where one slice along `axis` lies along `other`.
typedef struct Spread {
    double mean, variance, most;
} Spread;

static Spread spread_of(const Specimen *specimen, Axis axis, double from, double to, Axis other)
{
    double count = 1e-9, sum = 0, squares = 0, most = -1;
    FOR_EACH_SAMPLE (locus, specimen) {
        const double place = place_along(specimen, locus, axis), value = place_along(specimen, locus, other);
        if (place >= from && place <= to) {
            count++;
            sum += value;
            squares += value * value;
            most = max_double(most, value);
        }
    }
    return (Spread){sum / count, squares / count - sum * sum / (count * count), most};
}

static Axis opposite(Axis axis)
{
    return (axis + 3) % 6;
}

// Wheels and feet stand further apart than what is on top. In doubt, the file is believed.
static double stance(const Specimen *specimen, Axis up, Axis side, Axis along)
{
    return (up == specimen->model->up ? 4 : 1) *
           (spread_of(specimen, up, -1, -0.9, side).variance + 0.3 * spread_of(specimen, up, -1, -0.9, along).variance);
}

// How far forward the few points lie that stick out high on its sides, from -1 to 1.
static double place_of_mirrors(const Specimen *specimen, Axis up, Axis forward)
{
    const Axis side = 3 - up % 3 - forward % 3;
    double count = 0, sum = 0;
    FOR_EACH_SAMPLE (locus, specimen) {
        if (fabs(place_along(specimen, locus, side)) > 0.94 && place_along(specimen, locus, up) > 0) {
            count++;
            sum += place_along(specimen, locus, forward);
        }
    }
    return count > 0 && count < 0.01 * (double)specimen->samples.count ? sum / count : 0;
}

// Toes point forward, and an animal leans forward, since its head outweighs its tail. A vehicle's front has the
// mirrors, is lower than its back and overhangs less.
static double forwardness(const Specimen *specimen, SignatureKind kind, Axis up, Axis forward)
{
    if (kind == SIGNATURE_PERSON)
        return spread_of(specimen, up, -1, -0.95, forward).mean - spread_of(specimen, up, -0.85, -0.7, forward).mean;
    if (kind == SIGNATURE_ANIMAL)
        return spread_of(specimen, up, 0.3, 1, forward).mean - spread_of(specimen, up, -1, 0.3, forward).mean;
    return 3 * spread_of(specimen, up, -1, -0.95, forward).most - spread_of(specimen, forward, 0.85, 1, up).mean -
           0.3 * spread_of(specimen, up, 0.8, 1, forward).mean + place_of_mirrors(specimen, up, forward);
}

// Shoulders are wider than they are deep, in any pose.
static double breadth_of_shoulders(const Specimen *specimen, Axis up, Axis across)
{
    return sqrt(max_double(spread_of(specimen, up, 0.35, 0.65, across).variance, 0)) * size_along(specimen, across);
}

// Its roof slopes upward, or its floor is missing. Failing both, its file is believed.
static Axis top_of_building(const Specimen *specimen)
{
    Axis best = specimen->model->up;
    double most = 0.02 * (double)specimen->samples.count;
    for (Axis axis = AXIS_X; axis <= AXIS_MINUS_Z; axis++) {
        double sum = 0;
        FOR_EACH_SAMPLE (locus, specimen) {
            const double rise = vec3_dot(locus->normal, axis_vector(axis));
            sum += fabs(rise) < 0.98 ? 2 * rise : rise;
        }
        best = sum > most ? axis : best;
        most = max_double(most, sum);
    }
    return best;
}

// A person's height, and else its length. That is its longest axis, unless the second is a better guess.
static Axis main_axis(const Specimen *specimen, SignatureKind kind, Axis most_symmetric)
{
    Axis longest = AXIS_X;
    for (Axis axis = AXIS_Y; axis <= AXIS_Z; axis++)
        longest = size_along(specimen, axis) > size_along(specimen, longest) ? axis : longest;
    const Axis next = (longest + 1) % 3, last = (longest + 2) % 3, files_up = specimen->model->up % 3;
    const Axis second = size_along(specimen, next) > size_along(specimen, last) ? next : last;
    const double length = size_along(specimen, longest);
    // One who sits may be longer than tall, but is thin in no direction.
    if (kind == SIGNATURE_PERSON && second == files_up && size_along(specimen, 3 - longest - second) > 0.35 * length)
        return second;
    // Outstretched arms may span more than a person's height, and antlers more than a deer's length.
    const Axis doubtful = kind == SIGNATURE_PERSON ? most_symmetric : files_up;
    return longest == doubtful && length < 1.3 * size_along(specimen, second) ? second : longest;
}

// Of the two beside its main axis, the more symmetric runs from side to side.
static Posture guess_axes(const Specimen *specimen, SignatureKind kind)
{
    if (kind == SIGNATURE_BUILDING)
        return (Posture){top_of_building(specimen), .forward = AXIS_X};
    Axis side = AXIS_X;
    for (Axis axis = AXIS_Y; axis <= AXIS_Z; axis++)
        side = lopsidedness(specimen, axis) < lopsidedness(specimen, side) ? axis : side;
    const Axis longest = main_axis(specimen, kind, side);
    if (side == longest)
        side = lopsidedness(specimen, (side + 1) % 3) < lopsidedness(specimen, (side + 2) % 3) ? (side + 1) % 3
                                                                                               : (side + 2) % 3;
    const Axis third = 3 - side - longest;
    Axis up = kind == SIGNATURE_PERSON ? longest : third, forward = kind == SIGNATURE_PERSON ? third : longest;
    up = stance(specimen, up, side, forward) >= stance(specimen, opposite(up), side, forward) ? up : opposite(up);
    if (kind == SIGNATURE_PERSON &&
        breadth_of_shoulders(specimen, up, third) > breadth_of_shoulders(specimen, up, side))
        forward = side;
    forward = forwardness(specimen, kind, up, forward) >= forwardness(specimen, kind, up, opposite(forward))
                  ? forward
                  : opposite(forward);

    // The key names that axis as it lies once the model is upright.
    const Mat3 raise = model_upright(up, AXIS_X);
    const Vec3 ahead = mat3_apply(&raise, axis_vector(forward));
    return (Posture){up, .forward = ahead.x > 0.5    ? AXIS_X
                                    : ahead.x < -0.5 ? AXIS_MINUS_X
                                    : ahead.y > 0    ? AXIS_Y
                                                     : AXIS_MINUS_Y};
}

// Metres if they make sense, or a customary unit that is near the likeliest, or else that.
static double guess_scale(const Physique *physique, Vec3 size)
{
    static const double UNITS[] = {0.001, 0.01, 0.0254, 0.1, 0.3048};
    const double usual = physique->usual_metres(size);
    if (physique_fits(physique, size))
        return 1;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (usual > UNITS[i] / 1.3 && usual < 1.3 * UNITS[i])
            return UNITS[i];
    return usual;
}

bool posture_guess(const Model *model, SignatureKind kind, Posture *posture, Report *report)
{
    Specimen specimen;
    const bool ok = specimen_create(&specimen, model, &MAT3_IDENTITY, 1, report);
    if (ok) {
        *posture = guess_axes(&specimen, kind);
        const Mat3 upright = model_upright(posture->up, posture->forward);
        posture->scale = guess_scale(PHYSIQUES[kind], model_size(model, &upright));
    }
    specimen_free(&specimen);
    return ok;
}
