// Reflections of other things. A point sends one ray if it is a true mirror, and otherwise a few, each off a facet that
// leans by the surface's roughness. What they hit is shaded by the same shaders, but reflects nothing in its turn.
#include "shade/lighting_kernel.h"
#include "shade/mesh_points_kernel.h"
#include "shade/sightline_kernel.h"
#include "thermal/planck_kernel.h"

typedef struct Mirroring Mirroring;

enum { THING_SKY = THING_GROUND - 1, THING_DONE = -1 };

// ---- Sending rays ---------------------------------------------------------------------------------------------------

SIMD_INLINE vfloat mirrored_share(const Lighting *lighting, int i)
{
    const Emitter emitter = lighting->emitter[i];
    return (1.0F - emissivity_toward(emitter, vf_abs(vf3_dot(lighting->normal[i], lighting->ray[i])))) *
           emitter.specular;
}

// How far rays take the place of plain sky and ground: not at all where it mirrors too little, or too dully, to show
// them.
SIMD_INLINE vfloat traced_share(const Lighting *lighting, int i, vfloat mirrored)
{
    const vfloat specular = lighting->emitter[i].specular, clarity = vf_min(2.0F * specular * specular, vf_splat(1));
    return vf_clamp(vf_fma(mirrored * clarity, vf_splat(50), vf_splat(-1.5F)), 0, 1);
}

SIMD_INLINE vmask is_rough(const Lighting *lighting, int i)
{
    return vf_less(vf_splat(0.002F), lighting->roughness[i]);
}

// The more a point mirrors, the more their noise would show. The triangles in one pixel share its rays out. 0 for a
// point that shows too little.
SIMD_INLINE vfloat ray_count(const Lighting *lighting, int i)
{
    const vfloat share = mirrored_share(lighting, i);
    const vmask is_wanted =
        vm_and(vm_from_bits(lighting->wanted[i]), vf_less(vf_splat(0), traced_share(lighting, i, share)));
    vint quarters = vi_splat(MAX_SAMPLES);
    if (lighting->samples) {
        const vint pairs = (lighting->samples[i] & 5) + (lighting->samples[i] >> 1 & 5);
        quarters = (pairs & 3) + (pairs >> 2);
    }
    const vmask is_polished =
        vm_and(vf_less(lighting->emitter[i].emissivity, vf_splat(0.7F)), vf_less(vf_splat(0.5F), share));
    vint rough =
        vi_select(is_polished, quarters, vi_select(vf_less(share, vf_splat(0.2F)), vi_splat(1), (quarters + 1) >> 1));
    if (lighting
            ->is_wet_street) // lamps and windows would show in speckles: one ray up to a share of 8%, eight from 20%
        rough = vf_truncate(vf_clamp(vf_fma(share, vf_splat(50), vf_splat(-2)), 1, 8));
    return vf_select(is_wanted, vf_select(is_rough(lighting, i), vi_to_float(rough), vf_splat(1)), vf_splat(0));
}

SIMD_INLINE vfloat fraction_of(vfloat x)
{
    return x - vf_floor(x);
}

// The leans of a point's facet number `k` of `rays`, from -0.5 to 0.5. Neighbouring pixels take leans that lie between
// each other's, by Roberts's sequence, so that the lens's blur averages them out. On water only rows differ, which then
// pass for ripples.
SIMD_INLINE void choose_leans(const Lighting *lighting, int i, int k, vfloat rays, vfloat leans[2])
{
    const View *view = &lighting->shading->view;
    float to_screen[3][4];
    affine_to_rows(&(Affine){.linear = view->to_screen}, to_screen);
    const vfloat3 screen = vf3_transform_direction((const float(*)[4])to_screen, lighting->receivers->position[i]);
    const vfloat scale = view->orthographic ? vf_splat(1) : 1.0F / screen.z;
    const vfloat own = lighting->samples ? vi_to_float(lighting->samples[i]) * 7.0F : vf_splat(0);
    const vfloat x = vf_floor(vf_fma(screen.x, scale, vf_splat(0.25F))) + own;
    const vfloat y = vf_floor(vf_fma(screen.y, scale, vf_splat(0.25F)));
    const vfloat across = lighting->waves ? vf_select(vf_less(vf_splat(0), lighting->waves[i]), vf_splat(0), x) : x;
    const vfloat first = fraction_of(vf_fma(across, vf_splat(0.7548777F), y * 0.5698403F));
    const vfloat second = fraction_of(
        vf_fma(across, vf_splat(0.381966F), vf_fma(y, vf_splat(0.7236068F), vf_splat((float)k * 0.618034F))));
    leans[0] = vf_select(is_rough(lighting, i), (first + (float)k) / rays - 0.5F, vf_splat(0));
    leans[1] = vf_select(is_rough(lighting, i), second - 0.5F, vf_splat(0));
}

SIMD_INLINE vfloat3 unit(vfloat3 v)
{
    return vf3_scale(v, 1.0F / vf3_safe_length(v));
}

// It never runs into the surface's own plane.
SIMD_INLINE vfloat3 mirrored_ray(const Lighting *lighting, int i, const vfloat leans[2])
{
    const vfloat3 normal = lighting->normal[i], ray = lighting->ray[i], plane = lighting->receivers->normal[i];
    const vfloat3 askew = vf3_sub(ray, vf3_splat((float[]){1e-3F, 2e-3F, 3e-3F})); // for a ray along the normal
    const vfloat3 sideways = unit(vf3_cross(normal, askew)), ahead = vf3_cross(sideways, normal);
    const vfloat width = lighting->roughness[i] * 3.4641F; // of an even spread with that deviation
    const vfloat3 facet = unit(vf3_fma(ahead, leans[0] * width, vf3_fma(sideways, leans[1] * width, normal)));
    const vfloat3 mirrored = vf3_fma(facet, -2.0F * vf3_dot(facet, ray), ray);
    return unit(vf3_fma(plane, vf_max(-2.0F * vf3_dot(plane, mirrored), vf_splat(0)), mirrored));
}

// Glossy paint blurs the sky by about a degree. So its rays that get there take the middle of their spread, or the
// edge of each cloud would show their pattern. On water it passes for ripples.
SIMD_INLINE vfloat3 steadied_ray(const Lighting *lighting, int i, vmask is_to_sky, vfloat3 ray)
{
    const vfloat roughness =
        lighting->waves ? vf_select(vf_less(vf_splat(0), lighting->waves[i]), vf_splat(1), lighting->roughness[i])
                        : lighting->roughness[i];
    const vmask is_glossy = vm_and(is_to_sky, vm_and(is_rough(lighting, i), vf_less(roughness, vf_splat(0.012F))));
    if (!vm_any(is_glossy))
        return ray;
    const vfloat3 middle = mirrored_ray(lighting, i, (vfloat[]){vf_splat(0), vf_splat(0)});
    const vmask moves = vm_and(is_glossy, vf_less(vf_splat(0), middle.z));
    return (vfloat3){vf_select(moves, middle.x, ray.x), vf_select(moves, middle.y, ray.y),
                     vf_select(moves, middle.z, ray.z)};
}

// The material of each hit on a mesh.
static vint find_materials(const Shading *shading, const RayHits *hits)
{
    int32_t things[LANES], triangles[LANES], materials[LANES] = {0};
    vi_store(things, hits->thing);
    vi_store(triangles, hits->triangle & INT32_MAX);
    FOR_EACH_LANE (lane, vm_bits(rays_hit(hits))) {
        if (things[lane] == THING_GROUND || things[lane] == THING_WATER)
            continue;
        const Mesh *mesh = things[lane] < THING_GROUND
                               ? shading->vicinity->things.items[things[lane]].solid.mesh
                               : &shading->world->trees->species[things[lane] - THING_TREES].stand_in->mesh;
        materials[lane] = (int32_t)mesh->triangles[triangles[lane]].material;
    }
    return vi_load(materials);
}

// Ray number `k` of each point that has so many. False if none has.
static bool send_rays(Lighting *lighting, int k)
{
    const Shading *shading = lighting->shading;
    Mirroring *room = &lighting->scratch.mirroring;
    bool any = false;
    for (int i = 0; i < lighting->count; i++) {
        const vmask wanted = vf_less(vf_splat((float)k), room->rays[i]);
        room->thing[i] = vi_splat(THING_DONE);
        room->material[i] = vi_splat(0);
        if (!vm_any(wanted))
            continue;
        any = true;
        vfloat leans[2];
        choose_leans(lighting, i, k, room->rays[i], leans);
        const vfloat lift =
            vf_fma(lighting->batch->range[i], vf_splat(1e-4F), vf_splat(1e-4F + lighting->receivers->slack_metres));
        room->origin[i] = vf3_fma(lighting->receivers->normal[i], lift, lighting->receivers->position[i]);
        room->direction[i] = mirrored_ray(lighting, i, leans);
        const Rays rays = make_rays(room->origin[i], room->direction[i]);
        RayHits hits = no_hits(wanted, vf_splat(1e9F));
        with_isa(trace_things)(shading->vicinity, &rays, NO_INSTANCE, false, &hits);
        const vfloat skyline =
            shading->terrain ? with_isa(trace_land)(shading, &rays, lighting->roughness[i], &hits) : vf_splat(0);
        room->material[i] = find_materials(shading, &hits);
        room->thing[i] = vi_select(
            wanted, vi_select(rays_hit(&hits), vi_min(hits.thing, vi_splat(THING_TREES)), vi_splat(THING_SKY)),
            room->thing[i]);
        room->direction[i] =
            steadied_ray(lighting, i, vi_equal(room->thing[i], vi_splat(THING_SKY)), room->direction[i]);
        room->distance[i] = hits.distance;
        room->triangle[i] = hits.triangle;
        room->second[i] = vf_select(rays_hit(&hits), hits.second, skyline);
        room->third[i] = hits.third;
    }
    return any;
}

// ---- Shading what they hit ------------------------------------------------------------------------------------------

// Of a list with a vector for each of the points', the values at a vector of the batch's places.
SIMD_INLINE vfloat pick(const void *list, const Batch *batch, int i)
{
    return vf_from_bits(vi_gather(list, vi_load(batch->place[i])));
}

SIMD_INLINE vfloat3 pick3(const vfloat3 *list, const Batch *batch, int i)
{
    const vint place = vi_load(batch->place[i]), first = place + 2 * (place & -LANES);
    const uint32_t *words = (const uint32_t *)list;
    return (vfloat3){vf_from_bits(vi_gather(words, first)), vf_from_bits(vi_gather(words + LANES, first)),
                     vf_from_bits(vi_gather(words + 2 * (ptrdiff_t)LANES, first))};
}

// Makes a batch of the rays, from vector `from` on, that hit one thing's material, and marks them done. Returns their
// number.
static int gather_hits(const Lighting *lighting, Mirroring *room, int from, int32_t thing, int32_t material)
{
    Batch *batch = &room->batch;
    int points = 0;
    for (int i = from; i < lighting->count; i++) {
        const vmask same =
            vm_and(vi_equal(room->thing[i], vi_splat(thing)), vi_equal(room->material[i], vi_splat(material)));
        vi_append(batch->place, points, vm_choice(same), vi_lane_numbers() + i * LANES);
        points += vm_count(same);
        room->thing[i] = vi_select(same, vi_splat(THING_DONE), room->thing[i]);
    }
    batch_round_up(batch, points);
    for (int i = 0; i < batch->count; i++) {
        batch->ray[i] = pick3(room->direction, batch, i);
        batch->length[i] = vf_splat(1);
        batch->range[i] = pick(room->distance, batch, i);
    }
    return points;
}

// Where the batch's rays end, and how far they have come from the eye.
static void find_ends(const Lighting *lighting, const Mirroring *room, vfloat3 position[BATCH], vfloat way[BATCH])
{
    const Batch *batch = &room->batch;
    for (int i = 0; i < batch->count; i++) {
        position[i] = vf3_fma(batch->ray[i], batch->range[i], pick3(room->origin, batch, i));
        way[i] = lighting->shading->view.orthographic ? vf_splat(1)
                                                      : pick(lighting->batch->range, batch, i) + batch->range[i];
    }
}

static void shade_object(const Lighting *lighting, const Shading *beyond, Mirroring *room, uint32_t index,
                         int32_t material)
{
    const Instance *instance = world_instance(beyond->world, index);
    const DrawCall draw = instance_draw(beyond->world, &beyond->view, index);
    MeshShader shader;
    per_isa(start_mesh_shader)(&shader, beyond, instance, &draw.materials[material]);
    Batch *batch = &room->batch;
    find_ends(lighting, room, room->mesh.ray_end, room->footprint);
    for (int i = 0; i < batch->count; i++) {
        room->triangles[i] = vf_bits(pick(room->triangle, batch, i));
        room->shares[0][i] = pick(room->second, batch, i);
        room->shares[1][i] = pick(room->third, batch, i);
        room->footprint[i] *= (float)(1 / beyond->view.focal_length);
    }
    PlacedMesh mesh;
    per_isa(place_mesh)(&mesh, &shader, &draw, &room->mesh);
    if (shader.needs.normal)
        per_isa(interpolate_hits)(&mesh,
                                  &(MeshHits){room->triangles, room->shares[0], room->shares[1], room->footprint},
                                  batch->count, &room->mesh);
    per_isa(shade_mesh)(&shader, &room->mesh, batch);
}

static void shade_tree(const Lighting *lighting, const Shading *beyond, Mirroring *room, int32_t material)
{
    Material plain = beyond->world->scene->plants->solid.items[material];
    plain.mask = NULL;
    MeshShader shader;
    per_isa(start_mesh_shader)(&shader, beyond, NULL, &plain);
    find_ends(lighting, room, room->mesh.ray_end, room->footprint);
    per_isa(shade_mesh)(&shader, &room->mesh, &room->batch);
}

static void shade_batch(const Lighting *lighting, const Shading *beyond, Mirroring *room, int32_t thing,
                        int32_t material)
{
    const Shaders *shaders = shaders_of(beyond);
    Batch *batch = &room->batch;
    if (thing == THING_SKY) {
        shaders->sky(beyond, batch);
        for (int i = 0; i < batch->count; i++)
            batch->result[i] =
                vf_mix(batch->result[i], vf_splat(beyond->surroundings->ground), pick(room->second, batch, i));
    } else if (thing == THING_TREES) {
        shade_tree(lighting, beyond, room, material);
    } else if (thing < THING_SKY) {
        shade_object(lighting, beyond, room, beyond->vicinity->things.items[thing].instance, material);
    } else {
        find_ends(lighting, room, room->ground.points.position, room->ground.spread);
        if (thing == THING_GROUND)
            per_isa(find_ground)(beyond, batch->count, &room->ground);
        (thing == THING_GROUND ? shaders->ground : shaders->water)(beyond, &room->ground, batch);
    }
}

// Fills `seen`, for the rays that were sent.
static void shade_hits(Lighting *lighting)
{
    Mirroring *room = &lighting->scratch.mirroring;
    Shading beyond = *lighting->shading;
    beyond.is_mirrored = true;
    beyond.bench += BENCH_BYTES;
    beyond.notes = NULL;
    for (int i = 0; i < lighting->count; i++) {
        for (unsigned left; (left = vm_bits(vi_not_negative(room->thing[i])));) {
            int32_t things[LANES], materials[LANES];
            vi_store(things, room->thing[i]);
            vi_store(materials, room->material[i]);
            const int32_t thing = things[__builtin_ctz(left)], material = materials[__builtin_ctz(left)];
            const int points = gather_hits(lighting, room, i, thing, material);
            shade_batch(lighting, &beyond, room, thing, material);
            for (int k = 0; k < points; k++)
                memcpy((float *)room->seen + room->batch.place[k / LANES][k % LANES],
                       (const float *)room->batch.result + k, sizeof(float));
        }
    }
}

void per_isa(add_mirrored)(Lighting *lighting, vfloat radiance[BATCH])
{
    const Shading *shading = lighting->shading;
    Mirroring *room = &lighting->scratch.mirroring;
    const int count = lighting->count;
    for (int i = 0; i < count; i++) {
        room->rays[i] = ray_count(lighting, i);
        room->sum[i] = vf_splat(0);
    }
    for (int k = 0; send_rays(lighting, k); k++) {
        shade_hits(lighting);
        for (int i = 0; i < count; i++)
            room->sum[i] =
                vf_select(vf_less(vf_splat((float)k), room->rays[i]), room->sum[i] + room->seen[i], room->sum[i]);
    }
    for (int i = 0; i < count; i++) {
        const vmask was_sent = vf_less(vf_splat(0), room->rays[i]);
        if (!vm_any(was_sent))
            continue;
        const vfloat3 normal = lighting->normal[i], ray = lighting->ray[i];
        const vfloat share = mirrored_share(lighting, i), seen = room->sum[i] / room->rays[i];
        vfloat plain = mirror_reflection(shading->surroundings, vf_fma(normal.z, -2.0F * vf3_dot(normal, ray), ray.z),
                                         lighting->sky_seen[i]);
        plain = lighting->has_glow ? plain + lighting->glow[i] : plain;
        radiance[i] = vf_select(was_sent, vf_fma(share * traced_share(lighting, i, share), seen - plain, radiance[i]),
                                radiance[i]);
        NOTE(shading, TERM_MIRRORED, i, vf_select(was_sent, temperature_of(shading->planck, seen), vf_splat(NAN)));
    }
}
