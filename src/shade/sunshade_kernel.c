// How much of each spell's sunshine shadows have taken.
//
// The maps at a spell's two marks say whether a point was shaded at each end. Where they differ, an edge has crossed
// the point in between, and halving finds when: a ray toward a slightly different sun passes the caster that much to
// the side, which the same map can be asked about. So an edge is smeared as far as it has moved, and as the material
// remembers it.
#include "shade/lighting_kernel.h"

// The farther apart a rung's marks are, the more their shadows are smeared anyway.
static const struct {
    int level_bias;
    float least_texel; // metres
} SOFTNESS[SUN_RUNGS] = {{1, 0.04F}, {2, 0.18F}, {2, 0.36F}};

// A halving is left out if the step that it would smooth is under these kelvin, or is a texel wide.
enum { HALVINGS = 3 };
static const float FAINTEST_STEP = 0.4F;

// A leaf is lit if nothing is well above it: its neighbours in the same texel do not count.
static void look_up(const Lighting *lighting, Receivers *receivers, int map, const unsigned wanted[BATCH],
                    vfloat open[BATCH])
{
    const Shading *shading = lighting->shading;
    for (int i = 0; i < lighting->count && !lighting->normal; i++)
        receivers->normal[i] = vf3_splat(shading->shadows->maps[map].to_light[2]);
    per_isa(find_occlusion)(shading->shadows, shading->shadow_worker, map, receivers, wanted, lighting->count, open);
}

SIMD_INLINE const vfloat3 *normal_at(const Lighting *lighting, int i)
{
    return lighting->normal ? &lighting->normal[i] : NULL;
}

// How squarely a point faces the sun of a map.
SIMD_INLINE vfloat facing_map(const Lighting *lighting, int map, int i)
{
    return lighting->normal ? vf3_dot(lighting->normal[i], vf3_splat(lighting->shading->shadows->maps[map].to_light[2]))
                            : vf_splat(1);
}

// The lanes that face a map's sun and lie in a finish that feels any of `spells`. False if there are none.
static bool choose_lanes(const Lighting *lighting, uint32_t spells, int map, unsigned wanted[BATCH])
{
    unsigned any = 0;
    memset(wanted, 0, (size_t)lighting->count * sizeof *wanted);
    for (const Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++)
        for (int i = 0; i < lighting->count && (finish->balance->shaded & spells || spells == UINT32_MAX); i++)
            wanted[i] |= finish->lanes[i];
    for (int i = 0; i < lighting->count; i++)
        any |= wanted[i] &= vm_bits(vf_less(vf_splat(0), facing_map(lighting, map, i)));
    return any;
}

// ---- Now ------------------------------------------------------------------------------------------------------------

// The sun is half a degree wide, so from close by a far caster's edge is several texels soft. Such a point reads a map
// with these texels, more and more as its caster's distance goes from the first of these to the second. Metres.
static const float PENUMBRA_TEXEL = 0.18F, PENUMBRA_ONSET[2] = {4, 14};

SIMD_INLINE vfloat penumbra_share(const Lighting *lighting, int i, vfloat distance)
{
    return vf_clamp(vf_fma(lighting->pixel[i], vf_splat(-4 / PENUMBRA_TEXEL), vf_splat(2)), 0, 1) *
           vf_clamp((distance - PENUMBRA_ONSET[0]) * (1 / (PENUMBRA_ONSET[1] - PENUMBRA_ONSET[0])), 0, 1);
}

// The sharp map may yet find a far caster that is too thin for the soft one.
static void look_up_with_penumbra(Lighting *lighting, int map, unsigned wanted[BATCH], vfloat open[BATCH])
{
    Receivers *receivers = lighting->receivers;
    vfloat *soft = lighting->scratch.shade[0], *distance = receivers->distances = lighting->scratch.distance[0];
    unsigned near[BATCH];
    ASSUME(lighting->count > 0);
    for (int i = 0; i < lighting->count; i++) {
        near[i] = wanted[i] & vm_bits(vf_less(vf_splat(0), penumbra_share(lighting, i, vf_splat(PENUMBRA_ONSET[1]))));
        distance[i] = vf_splat(0);
    }
    receivers->least_texel = PENUMBRA_TEXEL;
    look_up(lighting, receivers, map, near, soft);
    for (int i = 0; i < lighting->count; i++)
        wanted[i] &= vm_bits(vf_less(penumbra_share(lighting, i, distance[i]), vf_splat(1)));
    receivers->least_texel = 0;
    look_up(lighting, receivers, map, wanted, open);
    for (int i = 0; i < lighting->count; i++)
        open[i] = weigh_radiance(penumbra_share(lighting, i, distance[i]), soft[i], open[i]);
}

// A map of the present sun. False if it is not needed.
static bool look_up_now(Lighting *lighting, int map, uint32_t spells, vfloat open[BATCH])
{
    unsigned wanted[BATCH];
    if (!choose_lanes(lighting, lighting->shading->surroundings->has_sun ? UINT32_MAX : spells, map, wanted))
        return false;
    lighting->receivers->level_bias = lighting->shading->is_mirrored ? 2 : 0;
    lighting->receivers->least_texel = 0;
    lighting->receivers->distances = NULL;
    if (map == MAP_STANDING && !lighting->shading->is_mirrored)
        look_up_with_penumbra(lighting, map, wanted, open);
    else
        look_up(lighting, lighting->receivers, map, wanted, open);
    return true;
}

// Takes from each finish what `open` does not leave of some spells' beams.
static void shade_spells(Lighting *lighting, uint32_t spells, const vfloat open[BATCH])
{
    for (Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++) {
        FOR_EACH_LANE (spell, spells & finish->balance->shaded) {
            const Beam *beam = &finish->balance->beams[spell];
            for (int i = 0; i < lighting->count; i++)
                finish->sun[i] =
                    vf_fma(beam_on(beam, normal_at(lighting, i)), (open[i] - 1.0F) * beam->felt, finish->sun[i]);
        }
    }
}

// Traffic leaves no shadow on what it passes, but it carries its own along. And it has felt the shade that it is in for
// a moment only, until it has settled there.
static void shade_newcomers(Lighting *lighting)
{
    const float MOMENT = 10; // seconds
    const World *world = lighting->shading->world;
    const double stood = lighting->instance == NO_INSTANCE
                             ? INFINITY
                             : world_stood(world, world_instance(world, (size_t)lighting->instance));
    vfloat *open = lighting->scratch.open;
    if (!world->has_newcomers)
        return;
    const bool is_shaded = look_up_now(lighting, MAP_NEWCOMERS, isfinite(stood) ? 1U : 0U, open);
    for (int i = 0; i < lighting->count && isfinite(stood); i++) {
        Basking *finish = lighting->finishes;
        const vfloat passing =
            vf_mix(vf_splat(1), lighting->sun_open[i], settled_share(MOMENT, lighting->half_time[i]));
        const vfloat arriving =
            balance_sun(finish->balance, normal_at(lighting, i)) * (is_shaded ? passing * open[i] : passing);
        finish->sun[i] = vf_mix(arriving, finish->sun[i],
                                settled_share((float)max_double(stood - SHORTEST_STAY, 0), lighting->half_time[i]));
    }
    for (int i = 0; i < lighting->count && is_shaded; i++)
        lighting->sun_open[i] = vf_min(lighting->sun_open[i], open[i]);
}

// ---- Earlier --------------------------------------------------------------------------------------------------------

static int map_of(const Lighting *lighting, int mark)
{
    return MAP_FIRST_MARK + lighting->shading->world->balances.marks[mark].slot;
}

// Leaves its shade, and the distances to what casts it, in the scratch of its parity. False if there is none.
static bool look_up_mark(Lighting *lighting, int mark)
{
    const int map = map_of(lighting, mark), rung = lighting->shading->world->balances.marks[mark].rung;
    vfloat *shade = lighting->scratch.shade[mark % 2];
    unsigned wanted[BATCH];
    const bool is_needed = choose_lanes(lighting, (3U << mark) & ~1U, map, wanted);
    lighting->receivers->level_bias = SOFTNESS[rung].level_bias;
    lighting->receivers->least_texel = SOFTNESS[rung].least_texel;
    lighting->receivers->distances = lighting->scratch.distance[mark % 2];
    memset(lighting->receivers->distances, 0, (size_t)lighting->count * sizeof(vfloat));
    if (is_needed)
        look_up(lighting, lighting->receivers, map, wanted, shade);
    bool any = false;
    for (int i = 0; i < lighting->count; i++) {
        shade[i] = is_needed ? 1.0F - shade[i] : vf_splat(0);
        any |= vm_any(vf_less(vf_splat(0), shade[i]));
    }
    return any;
}

// For the lanes in `crossed`, which `mark` finds more shaded than `other` does: the share of the way from the one to
// the other for which they stay so. Without a look it is a half.
static void find_crossing(Lighting *lighting, int mark, int other, int count, const unsigned crossed[BATCH])
{
    const ShadowMap *maps = lighting->shading->shadows->maps;
    const vfloat3 sun = vf3_splat(maps[map_of(lighting, mark)].to_light[2]);
    const vfloat3 swing = vf3_sub(vf3_splat(maps[map_of(lighting, other)].to_light[2]), sun);
    const vfloat *distance = lighting->scratch.distance[mark % 2];
    const Receivers *points = lighting->receivers;
    Receivers *probes = &lighting->scratch.probes;
    receivers_init(probes, points->slack_texels, points->slack_metres);
    probes->level_bias = points->level_bias;
    probes->least_texel = points->least_texel;
    vfloat *part = lighting->scratch.part, *open = lighting->scratch.open;
    const vfloat *worth = lighting->scratch.worth;
    memcpy(probes->normal, points->normal, (size_t)count * sizeof *points->normal);
    for (int halving = 0; halving < HALVINGS; halving++) {
        const float least_worth = (float)(1 << halving);
        unsigned wanted[BATCH], any = 0;
        for (int i = 0; i < count; i++) {
            any |= wanted[i] = crossed[i] & vm_bits(vf_less(vf_splat(least_worth), worth[i]));
            // From half way to the caster, or the surface itself might stand in the way.
            probes->position[i] =
                vf3_fma(vf3_fma(swing, part[i], vf3_scale(sun, vf_splat(0.5F))), distance[i], points->position[i]);
        }
        if (!any)
            return;
        look_up(lighting, probes, map_of(lighting, mark), wanted, open);
        // The steps add up to a half, so that what is only just shaded, or not, has all or nothing.
        const float step = (float)(1 << (HALVINGS - 1 - halving)) / (2 * ((1 << HALVINGS) - 1));
        for (int i = 0; i < count; i++) {
            const vfloat taken = vf_clamp(vf_fma(worth[i], vf_splat(2 / least_worth), vf_splat(-2)), 0, 1) * step;
            part[i] = vf_select(vm_from_bits(wanted[i]),
                                vf_fma(vf_fma(open[i], vf_splat(-2), vf_splat(1)), taken, part[i]), part[i]);
        }
    }
}

// The shade at a spell's two ends. A mark that a point turns its back on says nothing, and the other speaks for both.
typedef struct Ends {
    vfloat later, earlier;
} Ends;

SIMD_INLINE Ends shade_at_ends(const Lighting *lighting, int mark, int i)
{
    const vfloat later = lighting->scratch.shade[mark % 2][i], earlier = lighting->scratch.shade[(mark + 1) % 2][i];
    return (Ends){vf_mix(earlier, later, vf_clamp(10.0F * facing_map(lighting, map_of(lighting, mark), i), 0, 1)),
                  vf_mix(later, earlier, vf_clamp(10.0F * facing_map(lighting, map_of(lighting, mark + 1), i), 0, 1))};
}

// The most kelvin that a spell's shadow takes from any of a point's finishes.
SIMD_INLINE vfloat strongest_beam(const Lighting *lighting, int spell, int i)
{
    vfloat most = vf_splat(0);
    for (const Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++) {
        const Beam *beam = &finish->balance->beams[spell];
        most = vf_select(vm_from_bits(finish->lanes[i]),
                         vf_max(most, beam_on(beam, normal_at(lighting, i)) * beam->felt), most);
    }
    return most;
}

// In how many steps an edge's passing over a point would show: those that are deep enough, and a texel apart.
SIMD_INLINE vfloat steps_worth_finding(const Lighting *lighting, int mark, float swept, vfloat change, int i)
{
    const Receivers *points = lighting->receivers;
    const vfloat texel = vf_max(lighting->pixel[i] * (float)(1 << points->level_bias), vf_splat(points->least_texel));
    const vfloat distance = vf_select(vf_less(vf_splat(0), change), lighting->scratch.distance[mark % 2][i],
                                      lighting->scratch.distance[(mark + 1) % 2][i]);
    return vf_min(vf_abs(change) * strongest_beam(lighting, 1 + mark, i) * (1 / FAINTEST_STEP),
                  distance * (swept / 1.5F) / texel);
}

// The spell that runs back from `mark`.
static void shade_spell(Lighting *lighting, int mark)
{
    const ShadowMap *maps = lighting->shading->shadows->maps;
    const float swept = (float)vec3_length(vec3_sub(vec3_from_floats(maps[map_of(lighting, mark)].to_light[2]),
                                                    vec3_from_floats(maps[map_of(lighting, mark + 1)].to_light[2])));
    const int count = lighting->count, spell = 1 + mark;
    Scratch *scratch = &lighting->scratch;
    unsigned crossed[2][BATCH], any[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        const Ends ends = shade_at_ends(lighting, mark, i);
        const vfloat change = scratch->change[i] = ends.later - ends.earlier;
        scratch->throughout[i] = vf_min(ends.later, ends.earlier);
        scratch->part[i] = vf_splat(0.5F);
        scratch->worth[i] = steps_worth_finding(lighting, mark, swept, change, i);
        const unsigned shows = vm_bits(vf_less(vf_splat(1), scratch->worth[i])),
                       came = vm_bits(vf_less(vf_splat(0), change));
        any[0] |= crossed[0][i] = shows & came;
        any[1] |= crossed[1][i] = shows & ~came;
    }
    for (int end = 0; end < 2; end++)
        if (any[end])
            find_crossing(lighting, mark + end, mark + 1 - end, count, crossed[end]);

    for (Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++) {
        const Beam *beam = &finish->balance->beams[spell];
        for (int i = 0; i < count && finish->balance->shaded >> spell & 1; i++) {
            const vfloat change = scratch->change[i], part = scratch->part[i];
            const vmask came = vf_less(vf_splat(0), change);
            const vfloat gathered = beam_gathered(beam, vf_select(came, part, 1.0F - part));
            const vfloat taken = vf_fma(change, vf_select(came, gathered, gathered - 1.0F), scratch->throughout[i]);
            finish->sun[i] = vf_fma(beam_on(beam, normal_at(lighting, i)), taken * -beam->felt, finish->sun[i]);
        }
    }
}

static void shade_earlier(Lighting *lighting, uint32_t spells)
{
    int known = -1; // the mark that was looked up last
    bool has_shade[2] = {false, false};
    FOR_EACH_LANE (spell, spells & ~1U) {
        const int mark = (int)spell - 1;
        for (known = max_int(known + 1, mark); known <= mark + 1; known++)
            has_shade[known % 2] = look_up_mark(lighting, known);
        known--;
        if (has_shade[0] || has_shade[1])
            shade_spell(lighting, mark);
    }
}

// ---- Both -----------------------------------------------------------------------------------------------------------

static void note_earlier_sun(const Lighting *lighting)
{
    for (const Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++) {
        NOTE_ONLY(lighting->shading, finish->lanes);
        for (int i = 0; i < lighting->count && finish->balance->shaded; i++)
            NOTE(lighting->shading, TERM_OPEN_EARLIER, i,
                 (finish->sun[i] + 1e-9F) / (balance_sun(finish->balance, normal_at(lighting, i)) + 1e-9F));
    }
    NOTE_ONLY(lighting->shading, lighting->wanted);
}

void per_isa(find_sunshine)(Lighting *lighting)
{
    const Shading *shading = lighting->shading;
    uint32_t spells = 0;
    for (Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++) {
        spells |= finish->balance->shaded;
        for (int i = 0; i < lighting->count; i++)
            finish->sun[i] = finish->lanes[i] ? balance_sun(finish->balance, normal_at(lighting, i)) : vf_splat(0);
    }
    for (int i = 0; i < lighting->count; i++)
        lighting->sun_open[i] = vf_splat(1);
    if (!shading->shadows->plan.count)
        return;

    // In a mirror, the present shadow stands for those of the last minutes too, and no others are looked for.
    const uint32_t now = shading->is_mirrored && shading->world->balances.weather.direct_normal > 0 ? spells | 1 : 1;
    if (look_up_now(lighting, MAP_STANDING, 1, lighting->sun_open))
        shade_spells(lighting, now, lighting->sun_open);
    if (!shading->is_mirrored)
        shade_earlier(lighting, spells);
    for (Basking *finish = lighting->finishes; finish < lighting->finishes + lighting->finish_count; finish++)
        for (int i = 0; i < lighting->count; i++)
            finish->sun[i] = vf_max(finish->sun[i], vf_splat(0));
    shade_newcomers(lighting);
    for (int i = 0; i < lighting->count; i++)
        NOTE(shading, TERM_OPEN_NOW, i, lighting->sun_open[i]);
    if (TAKES_NOTES(shading))
        note_earlier_sun(lighting);
}
