#include "signature/build.h"

#include "signature/complexion.h"

static const double SKIRT_STEP = 0.12;

// Unless it stands, an arm may be beside it.
bool is_on_head(const Build *build, Vec3 at)
{
    return at.z > build->neck &&
           (build->figure.stands ? fabs(at.y) < 0.25 : vec3_length(vec3_sub(at, (Vec3){0, 0, 1.62})) < 0.175);
}

double sideways(const Build *build, Vec3 at)
{
    return fabs(at.y) - (at.z < build->hem + 0.15 ? build->stoutness[at.y < 0] : 0);
}

double from_neck(const Build *build, Vec3 at)
{
    return vec3_length(vec3_sub(at, (Vec3){0, 0, build->neck}));
}

// The narrowest place between the shoulders and the face. A low one must be much narrower, or a waist would beat a neck
// under long hair.
static double find_neck(const Build *build)
{
    enum { SLICES = 16 };
    const double lowest = 1.15, step = 0.028;
    Extent slices[SLICES] = {0};
    FOR_EACH_SAMPLE (locus, build->specimen) {
        const Vec3 at = on_figure(build, locus->at);
        const double slice = (at.z - lowest) / step;
        if (slice >= 0 && slice < SLICES && fabs(at.y) < 0.25)
            extent_add(&slices[(int)slice], at);
    }
    double neck = 1.5, least = INFINITY;
    for (int i = 0; i < SLICES; i++) {
        const Vec3 size = extent_size(&slices[i]);
        const double height = lowest + i * step, girth = (size.x + size.y) * (1 + 4 * max_double(1.4 - height, 0));
        if (size.y > 0 && girth < least) {
            least = girth;
            neck = height;
        }
    }
    return neck;
}

// Toward the side of the head that looks most like skin, or in doubt ahead. On one who stands, what seems so at the
// back is hair.
static Vec3 find_gaze(const Build *build)
{
    Vec3 all = {0}, skin = {0};
    double count = 1e-9, weights = 1e-9;
    FOR_EACH_SAMPLE (locus, build->specimen) {
        const Vec3 at = on_figure(build, locus->at), out = {at.x, at.y, 0};
        if (!is_on_head(build, at) || at.z > FIGURE_HEIGHT - 0.07 || !(vec3_length(out) > 0.04))
            continue;
        const double weight = likeness_to_skin(colour_at(build->patches, locus));
        all = vec3_add(all, vec3_normalize(out));
        skin = vec3_along(skin, vec3_normalize(out), weight);
        count++;
        weights += weight;
    }
    const Vec3 lean = vec3_along(vec3_scale(skin, 1 / weights), all, -1 / count);
    const bool is_backward = build->figure.stands && lean.x < -0.4 * vec3_length(lean);
    const bool is_plain = weights < 0.01 * count || vec3_length(lean) < 0.1;
    return is_plain || is_backward ? (Vec3){1, 0, 0} : vec3_normalize(vec3_add(lean, (Vec3){0.08, 0, 0}));
}

// Of a hat, which stands out far over the face and the ears.
static bool is_on_brim(const Build *build, Vec3 at)
{
    const Vec3 out = vec3_sub(vec3_abs(vec3_sub(on_head(build, at), extent_middle(&build->jaw))),
                              vec3_scale(extent_size(&build->jaw), 0.5));
    return build->jaw.has_any && max_double(out.x, out.y) > 0.06;
}

void build_measure(Build *build, const Patches *patches, bool names_face, int bag)
{
    *build = (Build){patches->specimen, patches, .figure = figure_find(patches->specimen)};
    const Specimen *specimen = build->specimen;
    build->neck = build->figure.stands && !(build->figure.caricature.neck > 0) ? find_neck(build) : FIGURE_NECK;
    build->hem = 0.6 * build->neck;
    build->gaze = names_face ? (Vec3){1, 0, 0} : find_gaze(build);
    const bool seeks_face = build->figure.stands && !names_face;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 at = on_figure(build, locus->at);
        if (seeks_face && is_on_head(build, at) && at.z < build->neck + 0.1)
            extent_add(&build->jaw, on_head(build, at));
        double *stoutness = &build->stoutness[at.y < 0];
        if (build->figure.stands && fabs(at.z - 0.58) < 0.05) // under the fingertips
            *stoutness = clamp_double(fabs(at.y) - 0.16, *stoutness, 0.1);
    }
    Extent trunk = {0};
    extent_add(&build->head, (Vec3){0, 0, FIGURE_HEIGHT});
    extent_add(&build->head, (Vec3){0.01, 0.01, build->neck});
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 at = on_figure(build, locus->at);
        if (fabs(at.y) >= 0.15 || at.z <= build->hem || specimen_named_part(specimen, locus) == bag)
            continue;
        if (is_on_head(build, at) && !is_on_brim(build, at))
            extent_add(&build->head, on_head(build, at));
        else if (!is_on_head(build, at) && (build->figure.stands || fabs(at.x) < 0.2))
            extent_add(&trunk, at);
    }
    build->chest = (Vec3){extent_middle(&trunk).x, 0, build->neck - 0.22};
    build->waistline = build->hem;
    build->skirt_hem = INFINITY;
}

bool is_under_hair(const Build *build, Vec3 at)
{
    const Vec3 size = extent_size(&build->head);
    const double ahead = (on_head(build, at).x - build->head.low.x) / size.x, up = (at.z - build->head.low.z) / size.z;
    return up > 0.3 + 0.5 * smooth_step(0.3, 0.72, ahead) || is_on_brim(build, at);
}

bool is_front_of_face(const Build *build, Vec3 at)
{
    const Vec3 turned = on_head(build, at);
    return is_on_head(build, at) && fabs(turned.y) < 0.05 && turned.x > build->head.high.x - 0.08 &&
           !is_under_hair(build, at);
}

// Where the colours round the trunk change most, if they plainly do. A shirt between lapels changes only its front.
static double find_waistline(const Build *build)
{
    enum { SLICES = 15, REACH = 3 };
    const double step = 0.03, lowest = build->hem - REACH * step;
    Vec3 sums[2][SLICES] = {0};
    double counts[2][SLICES] = {0};
    FOR_EACH_SAMPLE (locus, build->specimen) {
        const Vec3 at = on_figure(build, locus->at), colour = colour_at(build->patches, locus);
        const double slice = (at.z - lowest) / step;
        if (build->figure.stands && slice >= 0 && slice < SLICES && fabs(at.y) < 0.15) {
            const bool is_front = at.x > build->chest.x;
            sums[is_front][(int)slice] = vec3_add(sums[is_front][(int)slice], colour_as_seen(colour));
            counts[is_front][(int)slice]++;
        }
    }
    double waistline = build->hem, most = 0.2;
    for (int i = REACH; i <= SLICES - REACH; i++) {
        Vec3 changes[2] = {0};
        for (int side = 0; side < 2; side++)
            for (int k = -REACH; k < REACH; k++)
                changes[side] =
                    vec3_along(changes[side], sums[side][i + k], (k < 0 ? -1 : 1) / (REACH * counts[side][i + k]));
        const double change = vec3_length(vec3_add(changes[0], changes[1])); // no number across a gap
        if (change > most && vec3_length(changes[0]) > 0.2 * change) {
            most = change;
            waistline = lowest + i * step;
        }
    }
    return waistline;
}

// Whether cloth spans both legs evenly under a height. Trousers leave a gap, or a cleft deeper than `slack` of a leg.
static bool is_skirted_under(const Build *build, double height, double slack)
{
    Extent middle = {0}, sides[2] = {0};
    int count = 0;
    FOR_EACH_SAMPLE (locus, build->specimen) {
        const Vec3 at = on_figure(build, locus->at);
        if (at.z > height || at.z < height - SKIRT_STEP || fabs(specimen_facing(build->specimen, locus).x) < 1 - slack)
            continue;
        count += fabs(at.y) < 0.02;
        if (fabs(at.y) < 0.02 || fabs(fabs(at.y) - 0.07) < 0.02)
            extent_add(fabs(at.y) < 0.02 ? &middle : &sides[at.y < 0], at);
    }
    const double depth = extent_size(&middle).x, left = extent_size(&sides[0]).x, right = extent_size(&sides[1]).x;
    return count > 14 && depth > (1 - slack) * max_double(left, right) &&
           min_double(left, right) > (0.8 - slack) * depth;
}

// A cartoon's legs may touch all the way down.
static double find_skirt_hem(const Build *build)
{
    const double crotch = 0.74;
    const int most_steps =
        build->figure.stands && !(build->figure.caricature.neck > 0) ? (int)(crotch / SKIRT_STEP) : 0;
    int steps = 0;
    while (steps < most_steps &&
           is_skirted_under(build, crotch - steps * SKIRT_STEP, steps ? 0.35 : 0.1)) // a robe has folds
        steps++;
    if (steps > 2) // what covers the knees is taken to reach the feet
        return 0;
    return steps ? crotch - (steps + 0.7) * SKIRT_STEP : INFINITY;
}

void build_find_hems(Build *build)
{
    build->waistline = find_waistline(build);
    build->skirt_hem = find_skirt_hem(build);
}
