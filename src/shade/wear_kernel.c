// The ground's mottle, and what traffic and repairs add to a road's. All of it is in the mottle's deviations, so the
// heat balance decides how strongly it shows.
#include "land/road_course.h"
#include "shade/lighting_kernel.h"

// From 230 m down to 7 m, and from there to 1.5 cm, with as much at each scale.
static const Grain FIELD_GRAIN = {230, 5, 0.36F, 1, .seed = 7}, SOD_GRAIN = {2.9, 7, 0.33F, 1, .seed = 1};

// Along a road, all is drawn out this many times.
static const float STREAK_STRETCH = 26;
static const Grain STREAK_GRAIN = {1.1, 4, 0.55F, 0.85F, .seed = 2};
static const Grain CRACK_GRAIN = {7, 3, 1, 0.3F, .seed = 4};

// Soil and sward change in patches with edges, as well as by degrees, and some patches are far more even than others.
SIMD_INLINE Mottle with_patches(Mottle field, Mottle sod)
{
    const vfloat side = vf_clamp(vf_fma(field.dense, vf_splat(25), 1.2F * sod.dark), -1, 1);
    const vfloat rank = vf_clamp(vf_fma(field.dark, vf_splat(16), 1.2F * sod.dense), -1, 1);
    const vfloat roughness = vf_clamp(vf_fma(field.dark + field.dense, vf_splat(0.5F), vf_splat(0.75F)), 0.3F, 1.4F);
    return (Mottle){vf_fma(sod.dark, roughness, vf_fma(side, vf_splat(0.55F), 0.6F * field.dark)),
                    vf_fma(sod.dense, roughness, vf_fma(rank, vf_splat(0.55F), 0.6F * field.dense))};
}

void per_isa(find_ground_mottle)(Lighting *lighting)
{
    const Vec3 eye = lighting->shading->view.eye;
    const vfloat3 *place = lighting->receivers->position;
    Mottle *field = lighting->mottle, *sod = lighting->road_mottle;
    per_isa(find_mottle)(&FIELD_GRAIN, eye, place, lighting->size, lighting->count, field, NULL);
    per_isa(find_mottle)(&SOD_GRAIN, eye, place, lighting->size, lighting->count, sod, NULL);
    for (int i = 0; i < lighting->count; i++) {
        const Mottle plain = {field[i].dark + sod[i].dark, field[i].dense + sod[i].dense};
        lighting->mottle[i] = with_patches(field[i], sod[i]);
        lighting->road_mottle[i] = plain;
    }
}

// ---- Where on a road ------------------------------------------------------------------------------------------------

// A vector of points on the road whose edge they are farthest within, or nearest to. Metres.
typedef struct OnRoad {
    vfloat along, aside;
    vfloat half_width, lanes;
    vfloat within;        // from its edge; negative outside
    vfloat half_pixel[2]; // along it and across
    vint road;
} OnRoad;

_Static_assert(sizeof(OnRoad[BATCH]) <= sizeof((Scratch *)NULL)->values, "they fit");

static OnRoad find_road(const Shading *shading, const GroundPoints *ground, int i)
{
    const Roads *roads = &shading->terrain->roads;
    const vfloat x = ground->points.position[i].x + (float)shading->eye_on_terrain.x;
    const vfloat y = ground->points.position[i].y + (float)shading->eye_on_terrain.y;
    const vfloat zero = vf_splat(0);
    OnRoad best = {zero, zero, vf_splat(1), vf_splat(1), vf_splat(-ROAD_REACH), {zero, zero}, vi_splat(0)};
    vfloat east = vf_splat(1), north = zero;
    uint32_t cells[LANES];
    for (unsigned left = find_road_cells(roads, x, y, cells); left;) {
        const uint32_t cell = cells[__builtin_ctz(left)];
        const vmask in_cell = vi_equal(vi_load(cells), vi_splat((int32_t)cell));
        for (uint32_t k = roads->first[cell]; k < roads->first[cell + 1]; k++) {
            const RoadPiece *piece = &roads->pieces[roads->listed[k]];
            const OnPiece on = place_on_piece(piece, x, y);
            const vfloat distance = vf_sqrt(on.squared_distance), within = piece->half_width - distance;
            const vmask wins = vm_and(in_cell, vf_less(best.within, within));
            if (!vm_any(wins))
                continue;
            best.along = vf_select(wins, on.along + piece->mileage, best.along);
            best.aside = vf_select(wins, on.aside, best.aside);
            best.half_width = vf_select(wins, vf_splat(piece->half_width), best.half_width);
            best.lanes = vf_select(wins, vf_splat((float)road_lane_count(2 * piece->half_width)), best.lanes);
            best.within = vf_select(wins, within, best.within);
            best.road = vi_select(wins, vi_splat((int32_t)piece->road), best.road);
            east = vf_select(wins, vf_splat(piece->direction[0]), east);
            north = vf_select(wins, vf_splat(piece->direction[1]), north);
        }
        left &= ~vm_bits(in_cell);
    }
    best.half_pixel[0] = half_footprint(ground, i, east, north);
    best.half_pixel[1] = half_footprint(ground, i, -north, east);
    return best;
}

// ---- What is on it --------------------------------------------------------------------------------------------------

// Some of a road's length, in one of its lanes.
typedef struct Stint {
    vfloat along;    // from its middle
    vfloat draws[4]; // its own, from -0.5 to 0.5
} Stint;

SIMD_INLINE Stint find_stint(const OnRoad *on, vfloat lane, float length, uint32_t salt)
{
    const vfloat number = vf_floor(on->along * (1 / length));
    const vuint key =
        (vuint)vf_truncate(number) * 0x9e3779b1U + ((vuint)on->road * 64U + (vuint)vf_truncate(lane)) * 0x7feb352dU;
    const vuint bits = scrambled(scrambled(key + salt));
    Stint stint = {.along = vf_fma(number + 0.5F, vf_splat(-length), on->along)};
    UNROLL
    for (int k = 0; k < 4; k++)
        stint.draws[k] = vi_to_float((vint)(bits >> 8 * k & 255U)) * (1.0F / 255) - 0.5F;
    return stint;
}

SIMD_INLINE void add_mark(Mottle *mottle, vfloat share, float dark, float dense)
{
    mottle->dark = vf_fma(share, vf_splat(dark), mottle->dark);
    mottle->dense = vf_fma(share, vf_splat(dense), mottle->dense);
}

// 1 while a feature of this size spans a pixel or two, and 0 once it is lost in one.
SIMD_INLINE vfloat still_shows(vfloat half_pixel, float size)
{
    return vf_clamp(vf_fma(half_pixel, vf_splat(-3 / size), vf_splat(1.5F)), 0, 1);
}

// Each lane is laid in stretches of different age, and mended in rectangles. Tar seals the joints.
SIMD_INLINE void add_repairs(const OnRoad *on, vfloat lane, vfloat in_lane, vfloat lane_width, Mottle grit,
                             Mottle *mottle)
{
    const float STRETCH = 61, PLOT = 13;
    const Stint age = find_stint(on, lane, STRETCH, 1), plot = find_stint(on, lane, PLOT, 2);
    const vfloat inside = band_coverage(vf_abs(age.along), vf_splat(STRETCH / 2), on->half_pixel[0]);
    add_mark(mottle, age.draws[0] * inside * still_shows(on->half_pixel[1], 3), 1.6F, 1.2F);
    add_mark(mottle, band_coverage(STRETCH / 2 - vf_abs(age.along), vf_splat(0.04F), on->half_pixel[0]), 3, 3);

    const vfloat half_length = vf_fma(plot.draws[1], vf_splat(3), vf_splat(2));
    const vfloat half_width = lane_width * vf_fma(plot.draws[2], vf_splat(0.22F), vf_splat(0.23F));
    const vfloat aside =
        vf_abs(vf_fma(grit.dark, vf_splat(0.04F), in_lane) - plot.draws[3] * (lane_width - 2.0F * half_width));
    const vfloat along = vf_abs(vf_fma(grit.dense, vf_splat(0.08F), plot.along) - 4.0F * plot.draws[2]);
    const vfloat patch =
        band_coverage(along, half_length, on->half_pixel[0]) * band_coverage(aside, half_width, on->half_pixel[1]);
    const vfloat sealed = band_coverage(along, half_length + 0.05F, on->half_pixel[0]) *
                          band_coverage(aside, half_width + 0.05F, on->half_pixel[1]);
    const vfloat is_mended = vf_select(vf_less(plot.draws[0], vf_splat(-0.2F)), vf_splat(1), vf_splat(0));
    add_mark(mottle, patch * is_mended * vf_fma(plot.draws[3], vf_splat(3), vf_splat(0.6F)), 1.6F, 1.2F);
    add_mark(mottle, (sealed - patch) * is_mended * vf_clamp(grit.dark + 0.6F, 0, 1), 2, 2);
}

// Dashes between the lanes, and lines along the edges of a road that has several.
SIMD_INLINE vfloat paint_coverage(const OnRoad *on, vfloat to_divide)
{
    const float PERIOD = 9, DASH = 3, HALF_LINE = 0.06F;
    const vfloat in_period = vf_abs(vf_fma(vf_floor(on->along * (1 / PERIOD)) + 0.5F, vf_splat(-PERIOD), on->along));
    const vfloat dash = vf_mix(vf_splat(DASH / PERIOD), band_coverage(in_period, vf_splat(DASH / 2), on->half_pixel[0]),
                               still_shows(on->half_pixel[0], 2 * PERIOD));
    const vfloat lines = vf_fma(band_coverage(to_divide, vf_splat(HALF_LINE), on->half_pixel[1]), dash,
                                band_coverage(vf_abs(on->within - 0.4F), vf_splat(HALF_LINE), on->half_pixel[1]));
    return vf_select(vf_less(vf_splat(1), on->lanes), lines, vf_splat(0));
}

// `grit` is the ground's own mottle.
SIMD_INLINE Mottle mottle_of_road(const OnRoad *on, Mottle grit, Mottle streak, Mottle crack)
{
    const vfloat lane_width = 2.0F * on->half_width / on->lanes, across = (on->aside + on->half_width) / lane_width;
    const vfloat lane = vf_min(vf_max(vf_floor(across), vf_splat(0)), on->lanes - 1.0F);
    const vfloat in_lane = (across - lane - 0.5F) * lane_width;
    const vfloat divide = vf_min(vf_max(vf_floor(across + 0.5F), vf_splat(1)), on->lanes - 1.0F);
    const vfloat from_divide =
        vf_select(vf_less(vf_splat(1), on->lanes), (across - divide) * lane_width, vf_splat(100));
    Mottle mottle = {vf_fma(grit.dark, vf_splat(0.6F), 0.65F * streak.dark),
                     vf_fma(grit.dense, vf_splat(0.6F), 0.65F * streak.dense)};

    // Wheels press and polish two tracks in each lane. The 0.3 is their mean.
    const vfloat off_track = (vf_abs(vf_fma(streak.dark, vf_splat(0.06F), in_lane)) - 0.8F) * (1 / 0.48F);
    const vfloat track = vf_max(vf_fma(-off_track, off_track, vf_splat(1)), vf_splat(0));
    add_mark(&mottle,
             vf_fma(track, track, vf_splat(-0.3F)) * still_shows(on->half_pixel[1], 0.9F) *
                 vf_fma(crack.dense, vf_splat(0.3F), vf_splat(1)),
             1.5F, 1.3F);

    add_repairs(on, lane, in_lane, lane_width, grit, &mottle);
    const vfloat seam = vf_abs(vf_fma(grit.dense, vf_splat(0.02F), from_divide - 0.22F));
    add_mark(&mottle, band_coverage(seam, vf_splat(0.025F), on->half_pixel[1]), 3, 3);
    // Cracks run where one field is 0, in the places that the other picks. Its slope is about a quarter for a metre.
    const vfloat to_crack = vf_abs(vf_fma(grit.dark, vf_splat(0.035F), crack.dark)) * 3.5F;
    const vfloat crack_pixel = 0.5F * (on->half_pixel[0] + on->half_pixel[1]);
    add_mark(&mottle,
             band_coverage(to_crack, vf_splat(0.025F), crack_pixel) * vf_clamp(3.0F * crack.dense - 0.3F, 0, 1), 3,
             3.5F);
    const vfloat unworn = vf_clamp(vf_fma(grit.dense + streak.dense, vf_splat(0.22F), vf_splat(0.6F)), 0, 1);
    add_mark(&mottle, paint_coverage(on, vf_abs(from_divide)) * unworn, -7, -1);
    return mottle;
}

// Grass creeps over the asphalt in places, and in others wheels have worn a strip of it away.
SIMD_INLINE void fray_edge(const OnRoad *on, Mottle grit, Mottle streak, GroundPoints *ground, int i)
{
    vfloat(*weights)[BATCH] = ground->weights;
    const vfloat per_pixel = 0.5F / (on->half_pixel[1] + 0.03F), shows = still_shows(on->half_pixel[1], 2);
    const vfloat crumbled =
        vf_clamp(vf_fma(grit.dense, vf_splat(0.09F), vf_fma(streak.dark, vf_splat(0.03F), vf_splat(0.1F))), 0, 0.35F);
    const vfloat worn =
        vf_clamp(vf_fma(grit.dark, vf_splat(0.25F), vf_fma(streak.dense, vf_splat(0.1F), vf_splat(0.2F))), -1, 1.5F);
    const vfloat is_near = vf_select(vf_less(vf_splat(-2), on->within), shows, vf_splat(0));
    const vfloat lost = weights[COVER_CHANNEL_ROAD][i] * is_near *
                        vf_clamp(vf_fma(crumbled - on->within, per_pixel, vf_splat(0.5F)), 0, 1) *
                        vf_clamp(vf_fma(on->within, per_pixel, vf_splat(1)), 0, 1);
    const vfloat bared = weights[COVER_CHANNEL_GRASS][i] * is_near * 0.8F *
                         vf_clamp(vf_fma(on->within + worn, vf_min(per_pixel, vf_splat(4)), vf_splat(0.5F)), 0, 1);
    weights[COVER_CHANNEL_ROAD][i] -= lost;
    weights[COVER_CHANNEL_GRASS][i] -= bared;
    weights[COVER_CHANNEL_DIRT][i] += lost + bared;
}

static void wear_roads(Lighting *lighting, GroundPoints *ground)
{
    Scratch *scratch = &lighting->scratch;
    OnRoad *on = (OnRoad *)scratch->values;
    const int count = lighting->count;
    bool is_near[BATCH], any = false;
    for (int i = 0; i < count; i++) {
        on[i] = find_road(lighting->shading, ground, i);
        any |= is_near[i] = vm_any(vf_less(vf_splat(-2), on[i].within));
    }
    for (int kind = 0; kind < 2 && any; kind++) {
        const float stretch = kind ? 1.6F : STREAK_STRETCH;
        for (int i = 0; i < count; i++) {
            scratch->place[i] = (vfloat3){on[i].along * (1 / stretch),
                                          vf_fma(vi_to_float(on[i].road & 63), vf_splat(37), on[i].aside), vf_splat(0)};
            // Cracks keep their place from afar, and fade by their width alone.
            scratch->size[i] = !is_near[i] ? vf_splat(1e9F)
                               : kind      ? vf_splat(0.1F)
                                           : vf_max(on[i].half_pixel[0] * (1.4F / stretch), 2.0F * on[i].half_pixel[1]);
        }
        per_isa(find_mottle)(kind ? &CRACK_GRAIN : &STREAK_GRAIN, (Vec3){0}, scratch->place, scratch->size, count,
                             scratch->mottle[kind], NULL);
    }
    for (int i = 0; i < count; i++) {
        if (!is_near[i])
            continue;
        const Mottle grit = lighting->road_mottle[i],
                     worn = mottle_of_road(&on[i], grit, scratch->mottle[0][i], scratch->mottle[1][i]);
        const vmask is_on = vf_less(vf_splat(-2), on[i].within);
        lighting->road_mottle[i] =
            (Mottle){vf_select(is_on, worn.dark, grit.dark), vf_select(is_on, worn.dense, grit.dense)};
        fray_edge(&on[i], grit, scratch->mottle[0][i], ground, i);
    }
}

void per_isa(find_wear)(Lighting *lighting, GroundPoints *ground)
{
    per_isa(find_ground_mottle)(lighting);
    if (lighting->shading->terrain->roads.piece_count && lighting->shading->world->covers[SURFACE_ROAD]->is_uneven)
        wear_roads(lighting, ground);
}
