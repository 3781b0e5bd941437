// The ground's mottle, which roads lie where, and what traffic and repairs add to a road's. All of it is in the
// mottle's deviations, so the heat balance decides how strongly it shows.
#include "shade/paving_kernel.h"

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

_Static_assert(sizeof(Paved[BATCH]) <= sizeof((Scratch *)NULL)->values, "they fit");

// Metres from a road within which the ground is worn by it.
static const float VERGE = 2;

static GroundSpot spot_at(const Shading *shading, const GroundPoints *ground, int i)
{
    return (GroundSpot){&shading->terrain->roads, ground, i,
                        ground->points.position[i].x + (float)shading->eye_on_terrain.x,
                        ground->points.position[i].y + (float)shading->eye_on_terrain.y};
}

SIMD_INLINE Nearest nearest_select(vmask mask, Nearest yes, Nearest no)
{
    return (Nearest){vi_select(mask, yes.piece, no.piece), vi_select(mask, yes.road, no.road),
                     vf_select(mask, yes.within, no.within)};
}

// Of two yards that both cover a point, the later lies on top.
SIMD_INLINE void offer_yard(Paved *paved, vmask in_cell, Nearest offer)
{
    const vmask covers = vm_and_not(vf_less(vf_splat(0), offer.within), vi_equal(paved->yard.road, offer.road));
    const vmask wins = vm_or(covers, vf_less(paved->yard.within, offer.within));
    paved->yard = nearest_select(vm_and(in_cell, wins), offer, paved->yard);
}

// Comes before the offer is tried for `way`. The loser of the two may be the next nearest.
SIMD_INLINE void offer_other(Paved *paved, vmask in_cell, Nearest offer)
{
    const Nearest way = paved->way.nearest, loser = nearest_select(vf_less(way.within, offer.within), way, offer);
    const vmask wins = vm_and_not(vf_less_equal(paved->other.within, loser.within), vi_equal(way.road, offer.road));
    paved->other = nearest_select(vm_and(in_cell, wins), loser, paved->other);
}

SIMD_INLINE void offer_piece(Paved *paved, const GroundSpot *spot, vmask in_cell, uint32_t index)
{
    const RoadPiece *piece = &spot->roads->pieces[index];
    const OnPiece on = place_on_piece(piece, spot->x, spot->y);
    Nearest offer = {vi_splat((int32_t)index), vi_splat((int32_t)piece->road),
                     piece->half_width - vf_sqrt(on.squared_distance)};
    if (road_piece_has_square_end(piece))
        offer.within = vf_min(offer.within, within_ends(piece, on.along));
    if (road_piece_is_yard(piece)) {
        offer_yard(paved, in_cell, offer);
        return;
    }
    if (piece->pavement > 0)
        paved->footway = vf_select(in_cell, vf_max(paved->footway, offer.within + piece->pavement), paved->footway);
    if (spot->roads->is_urban)
        offer_other(paved, in_cell, offer);
    Nearest *way = &paved->way.nearest;
    *way = nearest_select(vm_and(in_cell, vf_less(way->within, offer.within)), offer, *way);
}

static OnRoad place_on_road(const GroundSpot *spot, Nearest nearest)
{
    OnRoad on = {.half_width = vf_splat(1), .lanes = vf_splat(1), .nearest = nearest};
    vfloat east = vf_splat(1), north = vf_splat(0);
    vmask lanes;
    for (unsigned left = lanes_with_piece(&nearest); left;) {
        const RoadPiece *piece = take_piece(spot->roads, nearest.piece, &left, &lanes);
        const OnPiece place = place_on_piece(piece, spot->x, spot->y);
        on.along = vf_select(lanes, place.along + piece->mileage, on.along);
        on.aside = vf_select(lanes, place.aside, on.aside);
        on.half_width = vf_select(lanes, vf_splat(piece->half_width), on.half_width);
        on.lanes = vf_select(lanes, vf_splat((float)piece->lanes), on.lanes);
        east = vf_select(lanes, vf_splat(piece->direction[0]), east);
        north = vf_select(lanes, vf_splat(piece->direction[1]), north);
    }
    on.half_pixel[0] = half_footprint(spot->ground, spot->i, east, north);
    on.half_pixel[1] = half_footprint(spot->ground, spot->i, -north, east);
    return on;
}

SIMD_INLINE vmask is_by(vfloat within)
{
    return vf_less(vf_splat(-VERGE), within);
}

static void find_paving(const GroundSpot *spot, Paved *paved)
{
    const Roads *roads = spot->roads;
    const Nearest none = {vi_splat(NO_PIECE), vi_splat(NO_PIECE), vf_splat(-1000)};
    paved->way.nearest = paved->other = paved->yard = none;
    paved->footway = none.within;
    uint32_t cells[LANES];
    for (unsigned left = find_road_cells(roads, spot->x, spot->y, cells); left;) {
        const uint32_t cell = cells[__builtin_ctz(left)];
        const vmask in_cell = vi_equal(vi_load(cells), vi_splat((int32_t)cell));
        for (uint32_t k = roads->first[cell]; k < roads->first[cell + 1]; k++)
            offer_piece(paved, spot, in_cell, roads->listed[k]);
        left &= ~vm_bits(in_cell);
    }
    paved->yard = nearest_select(is_by(paved->yard.within), paved->yard, none);
    const vmask is_near = is_by(vf_max(paved->way.nearest.within, paved->footway));
    paved->way = place_on_road(spot, nearest_select(is_near, paved->way.nearest, none));
}

// ---- What is on it --------------------------------------------------------------------------------------------------

// Each lane is laid in stretches of different age, and mended in rectangles. Tar seals the joints.
SIMD_INLINE void add_repairs(const OnRoad *on, vfloat lane, vfloat in_lane, vfloat lane_width, Mottle grit,
                             Mottle *mottle)
{
    const float STRETCH = 61, PLOT = 13;
    const Stint age = find_stint(on->nearest.road, on->along, lane, STRETCH, 1),
                plot = find_stint(on->nearest.road, on->along, lane, PLOT, 2);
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
    const vfloat is_mended = one_if(vf_less(plot.draws[0], vf_splat(-0.2F)));
    add_mark(mottle, patch * is_mended * vf_fma(plot.draws[3], vf_splat(3), vf_splat(0.6F)), 1.6F, 1.2F);
    add_mark(mottle, (sealed - patch) * is_mended * vf_clamp(grit.dark + 0.6F, 0, 1), 2, 2);
}

// Where two roads overlap, the marks of one's traffic fade out before the other's begin.
SIMD_INLINE Mottle mottle_of_road(const Roads *roads, const Paved *paved, const RoadGrain *grain)
{
    const OnRoad *on = &paved->way;
    const Mottle grit = grain->grit, streak = grain->streak, crack = grain->crack;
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
    if (roads->is_urban)
        mottle = mottle_mix(mottle_scaled(grit, 0.8F), mottle,
                            vf_clamp((on->nearest.within - paved->other.within) * 0.4F, 0, 1));
    per_isa(mark_roads)(roads, on, grain, from_divide, paved->other.within, &mottle);
    return mottle;
}

// Grass creeps over the asphalt in places, and in others wheels have worn a strip of it away.
SIMD_INLINE void fray_edge(const OnRoad *on, vmask frays, Mottle grit, Mottle streak, GroundPoints *ground, int i)
{
    vfloat(*weights)[BATCH] = ground->weights;
    const vfloat per_pixel = 0.5F / (on->half_pixel[1] + 0.03F), shows = still_shows(on->half_pixel[1], 2);
    const vfloat crumbled =
        vf_clamp(vf_fma(grit.dense, vf_splat(0.09F), vf_fma(streak.dark, vf_splat(0.03F), vf_splat(0.1F))), 0, 0.35F);
    const vfloat worn =
        vf_clamp(vf_fma(grit.dark, vf_splat(0.25F), vf_fma(streak.dense, vf_splat(0.1F), vf_splat(0.2F))), -1, 1.5F);
    const vfloat is_near = vf_select(frays, shows, vf_splat(0));
    const vfloat lost = weights[COVER_CHANNEL_ROAD][i] * is_near *
                        vf_clamp(vf_fma(crumbled - on->nearest.within, per_pixel, vf_splat(0.5F)), 0, 1) *
                        vf_clamp(vf_fma(on->nearest.within, per_pixel, vf_splat(1)), 0, 1);
    const vfloat bared =
        weights[COVER_CHANNEL_GRASS][i] * is_near * 0.8F *
        vf_clamp(vf_fma(on->nearest.within + worn, vf_min(per_pixel, vf_splat(4)), vf_splat(0.5F)), 0, 1);
    weights[COVER_CHANNEL_ROAD][i] -= lost;
    weights[COVER_CHANNEL_GRASS][i] -= bared;
    weights[COVER_CHANNEL_DIRT][i] += lost + bared;
}

// The lanes whose road has neither kerbs nor square ends, and lies by no other paving.
SIMD_INLINE vmask is_in_country(const Roads *roads, const Paved *paved)
{
    vmask lanes, has_lanes = vm_from_bits(0);
    for (unsigned left = lanes_with_piece(&paved->way.nearest); left;)
        if (take_piece(roads, paved->way.nearest.piece, &left, &lanes)->layout == ROAD_LANES)
            has_lanes = vm_or(has_lanes, lanes);
    const vfloat elsewhere = vf_max(vf_max(paved->footway, paved->yard.within), paved->other.within);
    return vm_and(has_lanes, vf_less(elsewhere, vf_splat(-0.5F)));
}

// Yards lie lowest, then carriageways and pavements. Each counts by its share of the pixel's road cover.
static Mottle mottle_of_town(Lighting *lighting, const GroundSpot *spot, const Paved *paved, Mottle grit, Mottle road)
{
    Mottle below = grit;
    if (lanes_with_piece(&paved->yard)) {
        const OnRoad yard = place_on_road(spot, paved->yard);
        per_isa(mark_roads)(spot->roads, &yard, &(RoadGrain){.grit = grit}, vf_splat(0), vf_splat(0), &below);
    }
    if (!lanes_with_piece(&paved->way.nearest))
        return below;
    const vfloat street = per_isa(lay_pavements)(lighting, spot, paved, grit, &road);
    const vfloat all = vf_max(spot->ground->weights[COVER_CHANNEL_ROAD][spot->i], vf_splat(1e-6F));
    return mottle_select(vi_not_negative(paved->way.nearest.piece),
                         mottle_mix(below, road, vf_min(street / all, vf_splat(1))), below);
}

// Leaves the streaks in the scratch's first mottle, and the cracks in its second.
static void find_road_grain(Lighting *lighting, const Paved paved[BATCH])
{
    Scratch *scratch = &lighting->scratch;
    for (int kind = 0; kind < 2; kind++) {
        const float stretch = kind ? 1.6F : STREAK_STRETCH;
        for (int i = 0; i < lighting->count; i++) {
            const OnRoad *on = &paved[i].way;
            scratch->place[i] =
                (vfloat3){on->along * (1 / stretch),
                          vf_fma(vi_to_float(on->nearest.road & 63), vf_splat(37), on->aside), vf_splat(0)};
            // Cracks keep their place from afar, and fade by their width alone.
            scratch->size[i] = !lanes_with_piece(&on->nearest) ? vf_splat(1e9F)
                               : kind                          ? vf_splat(0.1F)
                                      : vf_max(on->half_pixel[0] * (1.4F / stretch), 2.0F * on->half_pixel[1]);
        }
        per_isa(find_mottle)(kind ? &CRACK_GRAIN : &STREAK_GRAIN, (Vec3){0}, scratch->place, scratch->size,
                             lighting->count, scratch->mottle[kind], NULL);
    }
}

static void wear_vector(Lighting *lighting, GroundPoints *ground, int i, const Paved *paved)
{
    const GroundSpot spot = spot_at(lighting->shading, ground, i);
    const Mottle grit = lighting->road_mottle[i];
    Mottle mottle = grit, streak = grit;
    vmask frays = vi_not_negative(paved->way.nearest.piece);
    if (vm_any(frays)) {
        streak = lighting->scratch.mottle[0][i];
        const RoadGrain grain = {grit, streak, lighting->scratch.mottle[1][i]};
        mottle = mottle_select(frays, mottle_of_road(spot.roads, paved, &grain), grit);
    }
    if (spot.roads->is_urban) {
        mottle = mottle_of_town(lighting, &spot, paved, grit, mottle);
        frays = is_in_country(spot.roads, paved);
    }
    lighting->road_mottle[i] = mottle;
    if (vm_any(frays))
        fray_edge(&paved->way, frays, grit, streak, ground, i);
}

static void wear_roads(Lighting *lighting, GroundPoints *ground)
{
    Paved *paved = (Paved *)lighting->scratch.values;
    unsigned by_road = 0;
    for (int i = 0; i < lighting->count; i++) {
        const GroundSpot spot = spot_at(lighting->shading, ground, i);
        find_paving(&spot, &paved[i]);
        by_road |= lanes_with_piece(&paved[i].way.nearest);
    }
    if (by_road)
        find_road_grain(lighting, paved);
    for (int i = 0; i < lighting->count; i++)
        if (lanes_with_piece(&paved[i].way.nearest) | lanes_with_piece(&paved[i].yard))
            wear_vector(lighting, ground, i, &paved[i]);
}

void per_isa(find_wear)(Lighting *lighting, GroundPoints *ground)
{
    per_isa(find_ground_mottle)(lighting);
    if (lighting->shading->terrain->roads.piece_count && lighting->shading->world->covers[SURFACE_ROAD]->is_uneven)
        wear_roads(lighting, ground);
}
