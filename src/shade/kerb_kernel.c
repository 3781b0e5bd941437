// What shows on pavements and their kerbs, from the distances to the two nearest roads. land/kerbs.h has their shape.
#include "land/kerbs.h"
#include "shade/paving_kernel.h"

static const float KERB_WIDTH = 0.18F, GUTTER_WIDTH = 0.3F;

// How points lie to one road's kerb.
typedef struct Kerb {
    vfloat within, along;
    vfloat east, north; // the unit vector away from the carriageway
    vfloat half_width, pavement;
    vfloat beyond; // the piece's end
    vint road;
} Kerb;

SIMD_INLINE Kerb kerb_select(vmask mask, const Kerb *yes, const Kerb *no)
{
    return (Kerb){vf_select(mask, yes->within, no->within),
                  vf_select(mask, yes->along, no->along),
                  vf_select(mask, yes->east, no->east),
                  vf_select(mask, yes->north, no->north),
                  vf_select(mask, yes->half_width, no->half_width),
                  vf_select(mask, yes->pavement, no->pavement),
                  vf_select(mask, yes->beyond, no->beyond),
                  vi_select(mask, yes->road, no->road)};
}

SIMD_INLINE Kerb kerb_of_piece(const RoadPiece *piece, const GroundSpot *spot, const Nearest *nearest)
{
    const OnPiece on = place_on_piece(piece, spot->x, spot->y);
    const vfloat beyond = on.along - vf_clamp(on.along, 0, piece->length);
    const vfloat distance = vf_max(vf_sqrt(on.squared_distance), vf_splat(1e-6F));
    const vmask is_at_end = vf_less(within_ends(piece, on.along), piece->half_width - distance); // a square one
    const vfloat ahead = vf_select(
        is_at_end, vf_times_sign(vf_splat(1), on.along - (piece->ends[0] + piece->ends[1]) / 2), beyond / distance);
    const vfloat left = vf_select(is_at_end, vf_splat(0), on.aside / distance);
    return (Kerb){nearest->within,
                  vf_select(is_at_end, on.aside, on.along + piece->mileage),
                  vf_fma(ahead, vf_splat(piece->direction[0]), left * -piece->direction[1]),
                  vf_fma(ahead, vf_splat(piece->direction[1]), left * piece->direction[0]),
                  vf_splat(piece->half_width),
                  vf_splat(piece->pavement),
                  vf_abs(beyond),
                  nearest->road};
}

static Kerb find_kerb(const GroundSpot *spot, const Nearest *nearest)
{
    Kerb kerb = {.within = nearest->within, .east = vf_splat(1)};
    vmask lanes;
    for (unsigned left = lanes_with_piece(nearest); left;) {
        const Kerb own = kerb_of_piece(take_piece(spot->roads, nearest->piece, &left, &lanes), spot, nearest);
        kerb = kerb_select(lanes, &own, &kerb);
    }
    return kerb;
}

// Joins two kerbs by the arc of past_corner.
SIMD_INLINE Kerb round_corner(Kerb kerb, const Kerb *other)
{
    const vfloat cosine = vf_fma(kerb.east, other->east, kerb.north * other->north);
    const vfloat radius = vf_min(CORNER_SHARE * (kerb.pavement + other->pavement), vf_splat(LARGEST_CORNER)) *
                          vf_min(cosine + 1.0F, vf_splat(1));
    // The way from the point to the arc's centre is so much of each kerb's outward vector.
    const vfloat a = radius + kerb.within, b = radius + other->within;
    const vfloat per_sine_squared = 1.0F / vf_max(vf_fma(-cosine, cosine, vf_splat(1)), vf_splat(0.01F));
    const vfloat own = vf_fma(-b, cosine, a) * per_sine_squared, others = vf_fma(-a, cosine, b) * per_sine_squared;
    const vfloat east = vf_fma(own, kerb.east, others * other->east);
    const vfloat north = vf_fma(own, kerb.north, others * other->north);
    const vfloat distance = vf_max(vf_sqrt(vf_fma(east, east, north * north)), vf_splat(1e-6F));
    const vmask is_round =
        vm_and(vm_and(vf_less(vf_splat(0), vf_min(own, others)), vf_less(kerb.within, distance - radius)),
               vf_less(vf_max(kerb.beyond, other->beyond), vf_splat(CORNER_REACH)));
    kerb.within = vf_select(is_round, distance - radius, kerb.within);
    kerb.east = vf_select(is_round, east / distance, kerb.east);
    kerb.north = vf_select(is_round, north / distance, kerb.north);
    return kerb;
}

// Along the kerb, and across it.
SIMD_INLINE void find_half_pixel(const GroundSpot *spot, const Kerb *kerb, vfloat half_pixel[2])
{
    half_pixel[0] = half_footprint(spot->ground, spot->i, -kerb->north, kerb->east);
    half_pixel[1] = half_footprint(spot->ground, spot->i, kerb->east, kerb->north);
}

// Concrete slabs, which are lighter than asphalt, laid in stretches of different age.
SIMD_INLINE Mottle mottle_of_pavement(const Kerb *kerb, const vfloat half_pixel[2], Mottle grit)
{
    static const Slabs SLABS = {{0.9F, 0.6F}, 0.02F, 2.4F, 0.5F};
    const float STRETCH = 17;
    Mottle mottle = mottle_scaled(grit, 0.8F);
    const Stint age = find_stint(kerb->road, kerb->along, one_if(vf_less(kerb->east, 0.7F * kerb->north)), STRETCH, 6);
    add_mark(&mottle, vf_fma(age.draws[0], 0.4F * still_shows(half_pixel[0], STRETCH), vf_splat(1)), -7, -1.5F);
    add_slabs(&mottle, &SLABS, grit, kerb->road, kerb->along, -KERB_WIDTH - kerb->within, half_pixel);
    return mottle;
}

// The share of a pixel between two distances outside the kerb.
SIMD_INLINE vfloat strip_coverage(const Kerb *kerb, vfloat from, vfloat to, vfloat half_pixel)
{
    return span_coverage(-kerb->within - from, to + kerb->within, half_pixel);
}

// Along the gutter: the slots of its drains' gratings.
SIMD_INLINE vfloat slot_coverage(const Kerb *kerb, vfloat half_pixel)
{
    return stripe_coverage(kerb->along, 21, 0.5F, half_pixel) * stripe_coverage(kerb->along, 0.1F, 0.06F, half_pixel);
}

// Where a kerb faces the eye, follows each point's ray on down to the level of the road. There the face is a strip like
// any other, whose share of a pixel is known however thin it is. Returns that strip's width.
SIMD_INLINE vfloat flatten_kerb(Kerb *kerb, const Lighting *lighting, const GroundSpot *spot)
{
    const Shading *shading = lighting->shading;
    const vfloat3 ray = lighting->ray[spot->i];
    const vfloat3 point = {spot->x, spot->y,
                           spot->ground->points.position[spot->i].z + (float)shading->eye_on_terrain.z};
    const vfloat rise = vf_clamp(height_above_ground(shading->terrain, point), 0, KERB_HEIGHT);
    const vfloat descent = vf_max(-vf3_dot(ray, lighting->normal[spot->i]), vf_splat(1e-3F));
    const vfloat outward = vf_clamp(vf_fma(ray.x, kerb->east, ray.y * kerb->north) / descent, 0, 50);
    const vfloat height = vf_select(vf_less(kerb->within, vf_splat(-KERB_FIT)), rise, vf_splat(KERB_HEIGHT));
    kerb->within = vf_fma(-outward, rise, kerb->within);
    return outward * height;
}

// The kerb's face sees half the sky, its foot most of it and a drain little, which keeps all three warm at night.
// Returns the share of the sky that is left.
SIMD_INLINE vfloat add_kerb(const Kerb *kerb, const vfloat half_pixel[2], vfloat face_width, Mottle grit,
                            vfloat is_there, Mottle *mottle)
{
    const float STONE = 0.9F;
    const vfloat foot = vf_splat(0);
    const vfloat face = strip_coverage(kerb, foot, face_width, half_pixel[1]) * is_there;
    const vfloat top = strip_coverage(kerb, face_width, face_width + KERB_WIDTH, half_pixel[1]) * is_there;
    const vfloat gutter = strip_coverage(kerb, vf_splat(-GUTTER_WIDTH), foot, half_pixel[1]) * is_there;
    const vfloat joint = stripe_coverage(kerb->along, STONE, 0.02F, half_pixel[0]);
    const vfloat drain = gutter * slot_coverage(kerb, half_pixel[0]);
    const vfloat nook =
        strip_coverage(kerb, vf_splat(-KERB_HEIGHT), vf_splat(KERB_HEIGHT), half_pixel[1] + KERB_HEIGHT) *
        edge_coverage(kerb->within, half_pixel[1]) * is_there;
    add_mark(mottle, face * (1.0F - joint), -9, 3);
    add_mark(mottle, top * (1.0F - joint), -10, 3);
    add_mark(mottle, gutter * vf_clamp(grit.dense + 0.4F, -0.5F, 1), -3, -2); // dust lies in drifts
    add_mark(mottle, drain, -28, 0);                                          // the sun does not reach down it
    return vf_max(1.0F - vf_fma(face, vf_splat(0.5F), vf_fma(nook, vf_splat(0.4F), 0.7F * drain)), vf_splat(0));
}

vfloat per_isa(lay_pavements)(Lighting *lighting, const GroundSpot *spot, const Paved *paved, Mottle grit,
                              Mottle *mottle)
{
    const Kerb own = find_kerb(spot, &paved->way.nearest), other = find_kerb(spot, &paved->other);
    Kerb kerb = round_corner(own, &other);
    const vfloat face_width = flatten_kerb(&kerb, lighting, spot);
    // The nearest road may be a drive without a pavement, which crosses the other's.
    const Kerb paver =
        kerb_select(vm_or(vf_less(own.within + own.pavement, vf_min(other.within + other.pavement, vf_splat(0))),
                          vf_equal(own.pavement, vf_splat(0))),
                    &other, &own);
    vfloat at_kerb[2], on_slabs[2];
    find_half_pixel(spot, &kerb, at_kerb);
    find_half_pixel(spot, &paver, on_slabs);
    const vfloat carriageway =
        band_coverage(vf_max(kerb.half_width - kerb.within, vf_splat(0)), kerb.half_width, at_kerb[1]);
    const vfloat street = span_coverage(paved->footway, 2.0F * (paver.half_width + paver.pavement), on_slabs[1]);
    const vfloat covered = vf_max(carriageway, street), per_covered = 1.0F / vf_max(covered, vf_splat(1e-6F));
    *mottle = mottle_mix(*mottle, mottle_of_pavement(&paver, on_slabs, grit), (covered - carriageway) * per_covered);

    const vfloat has_kerb =
        one_if(vm_and(vi_not_negative(paved->way.nearest.piece), vf_less(-on_slabs[1], paved->footway)));
    const vfloat open = add_kerb(&kerb, at_kerb, face_width, grit, has_kerb, mottle);
    lighting->sky_open[spot->i] *= open;
    lighting->sky_seen[spot->i] *= open;
    return covered;
}
