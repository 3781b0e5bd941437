// What each layout of road has on it: lane marks and crossings, parking bays, a court's lines, a yard's panels.
#include "shade/paving_kernel.h"

typedef struct Paint {
    float dark, dense;
    float left, patchiness; // the share that has not worn away, and how that varies
} Paint;

// A town's is thick, and often renewed. It takes in less sun but keeps it longer, so that little of it shows at night.
static const Paint THIN_PAINT = {-7, -1, 0.6F, 0.22F}, THICK_PAINT = {-13, 8, 0.78F, 0.17F};

static const float LINE_WIDTH = 0.12F;

typedef struct Marking {
    const RoadPiece *piece;
    Traffic traffic;
    const OnRoad *on;
    const RoadGrain *grain;
    vfloat to_divide, other;
} Marking;

SIMD_INLINE void add_paint(const Marking *at, vfloat coverage, Paint paint, Mottle *mottle)
{
    const vfloat unworn = vf_clamp(
        vf_fma(at->grain->grit.dense + at->grain->streak.dense, vf_splat(paint.patchiness), vf_splat(paint.left)), 0,
        1);
    add_mark(mottle, coverage * unworn, paint.dark, paint.dense);
}

// ---- Lanes ----------------------------------------------------------------------------------------------------------

// From a junction's edge.
static const float STOP_LINE = 7.2F, SOLID_LINE = 22;

SIMD_INLINE vfloat dash_coverage(const OnRoad *on)
{
    return stripe_coverage(on->along, 9, 3, on->half_pixel[0]);
}

// Negative in the junction.
SIMD_INLINE vfloat past_junction(const Marking *at)
{
    const Junction *junction = &at->piece->junction;
    return junction->half_length > 0 ? vf_abs(at->on->along - junction->middle) - junction->half_length
                                     : vf_splat(1e6F);
}

// Dashes between the lanes, and lines along the edges.
SIMD_INLINE void mark_country_road(const Marking *at, Mottle *mottle)
{
    const OnRoad *on = at->on;
    if (at->piece->lanes < 2)
        return;
    const vfloat lines = vf_fma(line_coverage(at->to_divide, LINE_WIDTH, on->half_pixel[1]), dash_coverage(on),
                                line_coverage(on->nearest.within - 0.4F, LINE_WIDTH, on->half_pixel[1]));
    add_paint(at, vf_select(vf_less(vf_splat(0), past_junction(at)), lines, vf_splat(0)), THIN_PAINT, mottle);
}

// A zebra, and a stop line before it for those who drive into the junction.
SIMD_INLINE vfloat crossing_coverage(const Marking *at, vfloat past)
{
    const OnRoad *on = at->on;
    const vfloat half_width = on->half_width - 0.35F;
    const vfloat zebra = line_coverage(past - CROSSING_MIDDLE, CROSSING_LENGTH, on->half_pixel[0]) *
                         stripe_coverage(on->aside, 1, 0.5F, on->half_pixel[1]);
    const vfloat to_their_right = vf_times_sign(on->aside, on->along - at->piece->junction.middle);
    const vfloat inbound =
        at->piece->lanes < 2
            ? vf_splat(1)
            : edge_coverage(at->traffic == TRAFFIC_LEFT ? -to_their_right : to_their_right, on->half_pixel[1]);
    return vf_fma(line_coverage(past - STOP_LINE, 0.4F, on->half_pixel[0]), inbound, zebra) *
           band_coverage(vf_abs(on->aside), half_width, on->half_pixel[1]);
}

// Iron covers, which the sun heats more than asphalt, each in a collar of mortar.
SIMD_INLINE void add_manholes(const OnRoad *on, Mottle *mottle)
{
    const float SPACING = 23, RADIUS = 0.33F;
    const Stint stint = find_stint(on->nearest.road, on->along, vf_splat(0), SPACING, 4);
    const vfloat along = vf_fma(stint.draws[0], vf_splat(SPACING - 4), stint.along);
    const vfloat aside = vf_fma(stint.draws[1], 1.4F * on->half_width, on->aside);
    const vfloat is_there = one_if(vf_less(stint.draws[2], vf_splat(0.2F)));
    add_mark(mottle, disc_coverage(along, aside, RADIUS + 0.12F, on->half_pixel) * is_there, -5, 0);
    add_mark(mottle, disc_coverage(along, aside, RADIUS, on->half_pixel) * is_there, 12, 4);
    add_mark(mottle, ring_coverage(along, aside, RADIUS - 0.07F, 0.03F, on->half_pixel) * is_there, -8, 0);
}

// The lines between lanes are solid on the way to a crossing, as is the middle one of a wide street.
SIMD_INLINE void mark_street(const Marking *at, Mottle *mottle)
{
    const OnRoad *on = at->on;
    const Junction *junction = &at->piece->junction;
    const vfloat past = past_junction(at);
    const vmask has_crossing =
        vf_less(vf_splat(0), vf_select(vf_less(on->along, vf_splat(junction->middle)),
                                       vf_splat(junction->has_crossing[0]), vf_splat(junction->has_crossing[1])));
    vfloat paint = vf_splat(0);
    if (at->piece->lanes > 1) {
        const vmask is_solid = vm_or(vm_and(has_crossing, vf_less(past, vf_splat(SOLID_LINE))),
                                     vf_less(vf_abs(on->aside), vf_splat(at->piece->lanes > 2 ? 1 : 0)));
        paint = line_coverage(at->to_divide, LINE_WIDTH, on->half_pixel[1]) *
                vf_select(is_solid, vf_splat(1), dash_coverage(on)) *
                edge_coverage(past - vf_select(has_crossing, vf_splat(STOP_LINE), vf_splat(2)), on->half_pixel[0]);
    }
    const vmask is_near = vm_and(has_crossing, vf_less(past - on->half_pixel[0], vf_splat(STOP_LINE + 1)));
    if (vm_any(is_near))
        paint = vf_select(is_near, vf_max(paint, crossing_coverage(at, past)), paint);
    add_paint(at, paint, THICK_PAINT, mottle);
    add_manholes(on, mottle);
}

// ---- Areas with square ends -----------------------------------------------------------------------------------------

SIMD_INLINE vfloat from_first_point(const Marking *at)
{
    return at->on->along - (at->piece->mileage + at->piece->ends[0]);
}

static float area_length(const RoadPiece *piece)
{
    return piece->ends[1] - piece->ends[0];
}

// Each bay has oil where engines stand, and some the cool ghost of a car that has left.
SIMD_INLINE void add_bay_marks(const Marking *at, vfloat along, vfloat depth, vfloat is_bay, Mottle *mottle)
{
    const OnRoad *on = at->on;
    const Stint bay = find_stint(on->nearest.road, along, one_if(vf_less(on->aside, vf_splat(0))), BAY_WIDTH, 5);
    const vfloat shows = is_bay * still_shows(vf_max(on->half_pixel[0], on->half_pixel[1]), 2);
    const vfloat sideways = vf_fma(bay.draws[0], vf_splat(0.5F), bay.along);
    const vfloat inward = vf_fma(bay.draws[1], vf_splat(1.2F), depth - 1.5F) * 0.7F;
    const vfloat spread = vf_sqrt(vf_fma(sideways, sideways, inward * inward));
    const vfloat stain = vf_clamp(
        vf_fma(at->grain->grit.dense, vf_splat(0.3F), vf_fma(spread, vf_splat(-2.4F), bay.draws[2] + 1.1F)), 0, 1);
    add_mark(mottle, stain * shows, 4.5F, 2);
    const vfloat ghost = line_coverage(sideways, 1.7F, on->half_pixel[0] + 0.2F) *
                         line_coverage(depth - 2.5F, 4.1F, on->half_pixel[1] + 0.3F);
    add_mark(mottle, ghost * shows * vf_max(bay.draws[3] - 0.2F, vf_splat(0)), -25, 0);
}

// Only whole bays are painted, and none where another road comes in.
SIMD_INLINE Mottle mottle_of_bays(const Marking *at)
{
    const OnRoad *on = at->on;
    const vfloat along = from_first_point(at), depth = on->half_width - vf_abs(on->aside);
    const float row = floorf(area_length(at->piece) / BAY_WIDTH + 1e-3F) * BAY_WIDTH;
    const vfloat is_bay = edge_coverage(BAY_DEPTH + LINE_WIDTH / 2 - depth, on->half_pixel[1]) *
                          edge_coverage(row + LINE_WIDTH / 2 - along, on->half_pixel[0]) *
                          vf_clamp(-4.0F * at->other, 0, 1);
    Mottle mottle = mottle_mix(mottle_scaled(at->grain->streak, 0.6F), mottle_scaled(at->grain->crack, 0.3F), is_bay);
    add_mark(&mottle, at->grain->grit.dark, 0.7F, 0);
    add_mark(&mottle, at->grain->grit.dense, 0, 0.7F);
    add_mark(&mottle, is_bay, -1, -1); // wheels press the aisle, and leave rubber on it
    add_bay_marks(at, along, depth, is_bay, &mottle);
    const vfloat sides = stripe_coverage(along + BAY_WIDTH / 2, BAY_WIDTH, LINE_WIDTH, on->half_pixel[0]);
    add_paint(at, sides * is_bay, THICK_PAINT, &mottle);
    return mottle;
}

// Concrete, cast in panels that fit its width.
SIMD_INLINE Mottle mottle_of_panels(const Marking *at, float tone)
{
    const float PANEL = 4, width = 2 * at->piece->half_width, side = width / ceilf(width / PANEL);
    Mottle mottle = mottle_scaled(at->grain->grit, 0.8F);
    add_slabs(&mottle, &(Slabs){{fmaxf(side, 1), side}, 0.03F, tone, 0}, at->grain->grit, at->on->nearest.road,
              from_first_point(at), at->on->aside + at->on->half_width, at->on->half_pixel);
    return mottle;
}

// A basketball court's lines, at a point that is given from its middle, lengthwise and then across.
SIMD_INLINE void add_court(const Marking *at, const vfloat place[2], const vfloat half_pixel[2], Mottle *mottle)
{
    const float HALF_LENGTH = 14, HALF_WIDTH = 7.5F, KEY_LENGTH = 5.8F, HALF_KEY = 2.45F, BASKET = 1.575F;
    const float CIRCLE = 1.8F, ARC = 6.75F, LINE = 0.08F;
    const vfloat aside = vf_abs(place[1]), from_end = HALF_LENGTH - vf_abs(place[0]);
    const vfloat in_length = edge_coverage(from_end + LINE / 2, half_pixel[0]);
    const vfloat in_width = edge_coverage(HALF_WIDTH + LINE / 2 - aside, half_pixel[1]);
    const vfloat key = in_length * edge_coverage(KEY_LENGTH - from_end, half_pixel[0]) *
                       band_coverage(aside, vf_splat(HALF_KEY), half_pixel[1]);
    const vfloat lines[] = {
        (line_coverage(from_end, LINE, half_pixel[0]) + line_coverage(place[0], LINE, half_pixel[0])) * in_width,
        line_coverage(aside - HALF_WIDTH, LINE, half_pixel[1]) * in_length,
        ring_coverage(place[0], aside, CIRCLE, LINE, half_pixel),
        ring_coverage(from_end - KEY_LENGTH, aside, CIRCLE, LINE, half_pixel),
        ring_coverage(vf_max(from_end - BASKET, vf_splat(0)), aside, ARC, LINE, half_pixel) * in_length,
    };
    vfloat paint = vf_splat(0);
    for (size_t k = 0; k < COUNT_OF(lines); k++)
        paint = vf_max(paint, lines[k]);
    add_mark(mottle, key, -3, 0);
    add_paint(at, paint, THICK_PAINT, mottle);
}

// As many courts as fit, whichever way round gives more. A single one shrinks to fit.
SIMD_INLINE Mottle mottle_of_courts(const Marking *at)
{
    const float PLOT[2] = {30, 17}; // a court with its margin
    const float size[2] = {area_length(at->piece), 2 * at->piece->half_width};
    const vfloat from_corner[2] = {from_first_point(at), at->on->aside + at->on->half_width};
    const float along = floorf(size[0] / PLOT[0]) * floorf(size[1] / PLOT[1]);
    const float across = floorf(size[1] / PLOT[0]) * floorf(size[0] / PLOT[1]);
    const int turn = along == across ? size[1] > size[0] : across > along;
    const float enlarged = fmaxf(1, fmaxf(PLOT[0] / fmaxf(size[turn], 1), PLOT[1] / fmaxf(size[!turn], 1)));
    vfloat place[2], half_pixel[2];
    for (int k = 0; k < 2; k++) {
        const int axis = k ^ turn;
        const float count = fmaxf(floorf(size[axis] / PLOT[k]), 1), plot = fmaxf(size[axis], 1) / count;
        const vfloat number = vf_clamp(vf_floor(from_corner[axis] * (1 / plot)), 0, count - 1);
        place[k] = vf_fma(number + 0.5F, vf_splat(-plot), from_corner[axis]) * enlarged;
        half_pixel[k] = at->on->half_pixel[axis] * enlarged;
    }
    Mottle mottle = mottle_of_panels(at, 0.8F);
    add_court(at, place, half_pixel, &mottle);
    return mottle;
}

// ---- All ------------------------------------------------------------------------------------------------------------

SIMD_INLINE Mottle marked(const Marking *at, Mottle mottle)
{
    switch (at->piece->layout) {
    case ROAD_BAYS:
        return mottle_of_bays(at);
    case ROAD_COURT:
        return mottle_of_courts(at);
    case ROAD_PLAIN:
        mottle = mottle_of_panels(at, 2);
        add_mark(&mottle, vf_splat(1), -3, 0);
        return mottle;
    default:
        if (at->piece->pavement > 0)
            mark_street(at, &mottle);
        else
            mark_country_road(at, &mottle);
        return mottle;
    }
}

void per_isa(mark_roads)(const Roads *roads, const OnRoad *on, const RoadGrain *grain, vfloat to_divide, vfloat other,
                         Mottle *mottle)
{
    vmask lanes;
    for (unsigned left = lanes_with_piece(&on->nearest); left;) {
        const Marking at = {
            take_piece(roads, on->nearest.piece, &left, &lanes), roads->traffic, on, grain, to_divide, other};
        const Mottle own = marked(&at, *mottle);
        *mottle = mottle_select(lanes, own, *mottle);
    }
}
