#include "signature/cabin.h"

static const double TALLEST_CAR = 1.75; // metres. A van is taller

static bool may_be_window(const Cabin *cabin, const Patch *patch)
{
    const Coachwork *body = cabin->body;
    const double height = body->height, low = patch->extent.low.z, high = patch->extent.high.z;
    if (cabin->is_cab && patch->extent.high.x < 0.5 - body->front)
        return false;
    const bool is_bonnet = patch->level > 0.7 && patch->extent.high.x > body->front - 0.45;
    const bool is_ragged = patch->is_in_texture && patch->fill < 0.45;
    return !is_bonnet && !is_ragged && patch->area > 0.05 && patch->sides[0] > 0.14 && patch->level < 0.93 &&
           low > coachwork_belt(body) && low < 0.82 * height && high > body->nose + 0.3 && high - low > 0.12 &&
           high - low < 2.3;
}

// Reflections break a photographed window into specks.
static bool is_bit_of_glass(const Patches *patches, const Patch *patch, const Locus *locus)
{
    return patch->is_in_texture && !patch->is_chosen && (patch->area < 0.05 || patch->sides[0] <= 0.14) &&
           colour_looks_like_glass(colour_at(patches, locus), patches->main_luminance);
}

// Some are painted like the body, and only their frames tell them.
static void choose_windows(const Cabin *cabin)
{
    const Patches *patches = cabin->patches;
    for (Patch *patch = patches->list.items; patch < patches->list.items + patches->list.count; patch++) {
        const bool is_framed = patch->framing > 0.5 && extent_size(&patch->extent).z > 0.6 && cabin->body->front > 4;
        patch->is_chosen = (is_framed || patch_looks_like_glass(patches, patch)) && may_be_window(cabin, patch);
    }
}

// By the side windows of its back half, as they are drawn so far. It takes more of them to believe that of a tall one.
static bool has_rear_seats(const Cabin *cabin)
{
    const Specimen *specimen = cabin->body->specimen;
    double area = 0;
    FOR_EACH_SAMPLE (locus, specimen)
        if (locus->at.x < 0 && facing_of(locus) == FACING_SIDE && cabin_has_glass_at(cabin, locus))
            area += specimen->sample_area;
    return area > 0.1 * cabin->body->front * (cabin->is_cab ? 5 : 1);
}

// Of any colour but a warm one, if most of it is where glass would be, and it is on the front and on the sides.
static bool choose_swatch_of_glass(const Cabin *cabin)
{
    const Coachwork *body = cabin->body;
    const Patches *patches = cabin->patches;
    double areas[MOST_SWATCHES + 1] = {0}, in_place[MOST_SWATCHES + 1][FACINGS] = {0};
    FOR_EACH_SAMPLE (locus, body->specimen) {
        const Patch *facet = facet_at(patches, locus);
        const bool is_in_place = facet->extent.low.z > coachwork_belt(body) && facet->level < 0.93 &&
                                 facet->sides[0] > 0.14 && !colour_is_warm(facet->colour);
        areas[facet->swatch] += body->specimen->sample_area;
        in_place[facet->swatch][facing_of(locus)] += is_in_place ? body->specimen->sample_area : 0;
    }
    int best = 0;
    double most = 0.7;
    for (int i = 1; i <= MOST_SWATCHES; i++) {
        const double *own = in_place[i], share = (own[FACING_SIDE] + own[FACING_FRONT] + own[FACING_BACK]) / areas[i];
        if (own[FACING_SIDE] > 0.2 && own[FACING_FRONT] > 0.3 && share > most) {
            best = i;
            most = share;
        }
    }
    for (Patch *facet = patches->list.items; best && facet < patches->list.items + patches->facets.extents.count;
         facet++)
        facet->is_chosen = facet->swatch == best && facet->extent.high.z > body->nose + 0.1;
    return best;
}

static bool is_drawn(const Cabin *cabin, const Locus *locus, Outline outline)
{
    return outline == BY_OPENINGS ? is_in_opening(&cabin->openings, locus, 0) && may_be_glass(cabin->body, locus)
                                  : is_shaped_like_glass(cabin->body, locus, cabin->is_cab);
}

// One that is much smaller than a car's windows are is only their darkest part.
static bool is_opening_ample(const Cabin *cabin, int facing)
{
    int by_opening = 0, by_shape = 0;
    FOR_EACH_SAMPLE (locus, cabin->body->specimen) {
        by_opening += facing_of(locus) == facing && is_drawn(cabin, locus, BY_OPENINGS);
        by_shape += facing_of(locus) == facing && is_drawn(cabin, locus, BY_SHAPE);
    }
    return by_opening > (cabin->body->height < TALLEST_CAR ? 0.55 * by_shape : 0);
}

// Patches follow a painted window best, but only if they have nearly all of it and little else. A van's back may well
// have no glass.
static Outline choose_outline(const Cabin *cabin, int facing)
{
    const Openings *openings = &cabin->openings;
    const Outline other = is_opening_ample(cabin, facing) ? BY_OPENINGS : BY_SHAPE;
    double zone = 0, found = 0, missed = 0, stray = 0;
    FOR_EACH_SAMPLE (locus, cabin->body->specimen) {
        if (facing_of(locus) != facing || (facing == FACING_BACK && locus->at.x > 0))
            continue;
        const Patch *patch = patch_at(cabin->patches, locus);
        const double area = cabin->body->specimen->sample_area, within = is_drawn(cabin, locus, other) ? area : 0;
        zone += within;
        found += patch->is_chosen ? within : 0;
        if (other == BY_OPENINGS) {
            missed += within > 0 && !patch->is_chosen && !is_like_paint(openings->paintwork, locus) ? 1.5 * area : 0;
            stray += patch->is_chosen && !is_in_opening(openings, locus, 0.2) ? area : 0;
        } else {
            missed += is_bit_of_glass(cabin->patches, patch, locus) ? within : 0;
        }
    }
    const double least_of_car = cabin->body->height < TALLEST_CAR ? 0.35 * zone : 0;
    const double least = max_double(facing == FACING_SIDE ? 0.3 : clamp_double(0.3 * zone, 0.15, 0.5), least_of_car);
    if (found > max_double(least, 2 * missed) && stray < 0.15 * found)
        return BY_PATCHES;
    const bool is_blind = facing == FACING_BACK && other == BY_SHAPE && cabin->body->height > TALLEST_CAR &&
                          cabin->outlines[FACING_SIDE] != BY_SHAPE && !has_rear_seats(cabin);
    return is_blind ? NO_OUTLINE : other;
}

// Whether the surface goes on flat all round a locus, as on a pane and not on a bar.
static bool is_broad_at(const Specimen *specimen, const Locus *middle)
{
    const double radius = 0.16;
    const Vec3 out = specimen_facing(specimen, middle);
    double area = 0;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 offset = vec3_sub(locus->at, middle->at);
        if (vec3_dot(offset, offset) < radius * radius && fabs(vec3_dot(offset, out)) < 0.025 &&
            vec3_dot(specimen_facing(specimen, locus), out) > 0.9)
            area += specimen->sample_area;
    }
    return area > 0.75 * PI * radius * radius;
}

// Whether what is drawn as glass so far is a cage, seats or mudguards. Shape alone needs more proof than colour.
static bool is_open(const Cabin *cabin)
{
    enum { TRIES = 80 };
    const Specimen *specimen = cabin->body->specimen;
    int count = 0, seen = 0, tried = 0, broad = 0;
    FOR_EACH_SAMPLE (locus, specimen)
        count += cabin_has_glass_at(cabin, locus);
    FOR_EACH_SAMPLE (locus, specimen) {
        if (cabin_has_glass_at(cabin, locus) && seen++ * TRIES >= tried * count) {
            tried++;
            broad += is_broad_at(specimen, locus);
        }
    }
    return broad < (cabin->outlines[FACING_SIDE] == BY_SHAPE ? 0.52 : 0.32) * tried;
}

void cabin_find(Cabin *cabin, const Coachwork *body, const Paintwork *paintwork)
{
    cabin->body = body;
    cabin->patches = paintwork->patches;
    cabin->is_cab = body->carries_goods;
    if (choose_swatch_of_glass(cabin))
        return;
    choose_windows(cabin);
    if (cabin->is_cab && !body->has_box && has_rear_seats(cabin)) {
        cabin->is_cab = false;
        choose_windows(cabin);
    }
    patches_close_chosen(cabin->patches);
    openings_fit(&cabin->openings, body, paintwork);
    for (int facing = 0; facing < FACINGS; facing++)
        cabin->outlines[facing] = choose_outline(cabin, facing);
    cabin->is_open = is_open(cabin);
}

// Unless some are painted, one stands under the middle of the roof, and more every 1.4 m.
static bool is_on_pillar(const Cabin *cabin, const Locus *locus)
{
    if (cabin->openings.has_pillars)
        return is_on_painted_pillar(&cabin->openings, locus);
    const double pitch = 1.4, pitches = (locus->at.x - cabin->body->roof_middle) / pitch;
    return !cabin->is_cab && facing_of(locus) == FACING_SIDE && pitch * fabs(pitches - rint(pitches)) < 0.06;
}

// A window that is painted as a hole, to show the seats.
static bool is_cut_out_pane(const Coachwork *body, const Locus *locus)
{
    return locus->at.z > 0.9 * coachwork_belt(body) && locus->at.z < body->height && fabs(locus->normal.z) < 0.93 &&
           specimen_has_hole(body->specimen, locus);
}

bool cabin_has_glass_at(const Cabin *cabin, const Locus *locus)
{
    if (cabin->is_open)
        return is_cut_out_pane(cabin->body, locus);
    const Outline outline = cabin->outlines[facing_of(locus)];
    if (outline == BY_PATCHES)
        return patch_at(cabin->patches, locus)->is_chosen;
    return outline != NO_OUTLINE && is_drawn(cabin, locus, outline) && !is_on_pillar(cabin, locus);
}
