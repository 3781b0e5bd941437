#include "shade/pixels_kernel.h"

#include "shade/mesh_points_kernel.h"
#include "thermal/planck_kernel.h"

// ---- Sorting blocks by surface --------------------------------------------------------------------------------------

SIMD_INLINE Fragments block_fragments(const Tile *tile, int offset)
{
    return (Fragments){vi_load(tile->surface + offset), vi_load(tile->triangle + offset)};
}

typedef struct Listing {
    ShadeJob *jobs;
    JobLists *lists;
    uint32_t count;
} Listing;

SIMD_INLINE void add_job(Listing *listing, int32_t surface, JobKind kind, uint32_t bits, int offset)
{
    uint32_t *first = &listing->lists[surface].first[kind];
    if (bits) {
        listing->jobs[listing->count] = (ShadeJob){*first, bits, offset};
        *first = listing->count++;
    }
}

// A block's samples that have a bit in `left`.
SIMD_INLINE void list_lanes(Listing *listing, const int32_t *surfaces, int offset, unsigned left)
{
    while (left) {
        int32_t surface = surfaces[offset + __builtin_ctz(left)];
        unsigned lanes = left & vm_bits(vi_equal(vi_load(surfaces + offset), vi_splat(surface)));
        add_job(listing, surface, JOBS_PARTIAL, lanes, offset);
        left &= ~lanes;
    }
}

SIMD_INLINE bool all_equal(const int32_t *block, int32_t value)
{
    return vm_bits(vi_equal(vi_load(block), vi_splat(value))) == ALL_LANES;
}

// The first samples of the blocks from `offset` up to `end`, in runs of one surface.
SIMD_INLINE void list_row(Listing *listing, const Tile *tile, int offset, int end)
{
    const int32_t *surfaces = tile->surface, *triangles = tile->triangle;
    while (offset < end) {
        const int32_t surface = surfaces[offset], first = offset, last = min_int(end, first + 32 * LANES);
        uint32_t bit = 1, plain = 0;
        if (surface < FIRST_MESH_SURFACE)
            for (; offset < last && all_equal(surfaces + offset, surface); offset += LANES)
                bit <<= 1;
        else
            for (; offset < last && all_equal(surfaces + offset, surface); offset += LANES, bit <<= 1)
                plain |= bit & -(uint32_t)all_equal(triangles + offset, triangles[offset]);
        if (offset == first) {
            list_lanes(listing, surfaces, offset, ALL_LANES);
            offset += LANES;
        } else {
            add_job(listing, surface, JOBS_PLAIN, plain, first);
            add_job(listing, surface, JOBS_WHOLE, (bit - 1) & ~plain, first);
        }
    }
}

// The other samples, where they see what no earlier one does.
SIMD_INLINE void list_later_samples(Listing *listing, const Tile *tile, int offset, int end)
{
    for (const int plane = tile_offset(tile, 1, 0, 0); offset < end; offset += LANES) {
        Fragments seen[MAX_SAMPLES] = {block_fragments(tile, offset)};
        UNROLL
        for (int sample = 1; sample < MAX_SAMPLES; sample++) {
            seen[sample] = block_fragments(tile, offset + sample * plane);
            unsigned left = ALL_LANES;
            UNROLL
            for (int earlier = 0; earlier < sample; earlier++)
                left &= ~vm_bits(same_fragments(seen[sample], seen[earlier]));
            list_lanes(listing, tile->surface, offset + sample * plane, left);
        }
    }
}

// From the last row, so that each list comes out from the first.
void per_isa(list_jobs)(ShadedTile *shaded)
{
    const Tile *tile = &shaded->tile;
    memset(shaded->lists.items, 0, tile->surfaces.count * sizeof *shaded->lists.items);
    Listing listing = {shaded->jobs.items, shaded->lists.items, .count = 1};
    for (int y = (tile->height - 1) & -BLOCK_HEIGHT; y >= 0; y -= BLOCK_HEIGHT) {
        int first = tile_offset(tile, 0, 0, y), end = tile_offset(tile, 0, tile->width, y);
        list_row(&listing, tile, first, end);
        if (tile->view->samples > 1)
            list_later_samples(&listing, tile, first, end);
    }
}

// ---- Batches --------------------------------------------------------------------------------------------------------

// What ShadedTile.room holds.
typedef struct Room {
    TileBatch samples;
    union {
        MeshPoints mesh;
        GroundPoints ground;
    };
} Room;

_Static_assert(sizeof(Room) <= sizeof((ShadedTile *)NULL)->room, "a batch fits");

// What is left of each of a surface's lists: its first job, which may be partly done.
typedef struct JobsLeft {
    ShadeJob first[JOB_KINDS];
} JobsLeft;

static JobsLeft all_jobs(const ShadedTile *shaded, size_t surface)
{
    JobsLeft left;
    for (JobKind kind = 0; kind < JOB_KINDS; kind++)
        left.first[kind] = shaded->jobs.items[shaded->lists.items[surface].first[kind]]; // job 0 has no bits
    return left;
}

// Returns the new count of vectors.
SIMD_INLINE int take_blocks(const ShadedTile *shaded, ShadeJob *left, TileBatch *restrict samples, int count)
{
    static const float STEPS[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    ShadeJob job = *left;
    while (job.bits && count < BATCH) {
        const PixelCentres first = tile_pixels(&shaded->tile, vi_lane_numbers() + job.offset);
        for (int end = min_int(count + __builtin_popcount(job.bits), BATCH); count < end;
             count++, job.bits &= job.bits - 1) {
            int block = __builtin_ctz(job.bits);
            samples->offsets[count] = job.offset + block * LANES;
            samples->pixels[count] =
                (PixelCentres){vf_fma(vf_splat(STEPS[block]), vf_splat(BLOCK_WIDTH), first.x), first.y};
        }
        if (!job.bits)
            job = shaded->jobs.items[job.next];
    }
    *left = job;
    return count;
}

// Takes the next batch off a surface's lists. False at their end.
SIMD_APART bool next_batch(const ShadedTile *shaded, JobsLeft *left, TileBatch *restrict samples)
{
    Batch *batch = &samples->batch;
    samples->tile = &shaded->tile;
    samples->plain = take_blocks(shaded, &left->first[JOBS_PLAIN], samples, 0);
    samples->whole = take_blocks(shaded, &left->first[JOBS_WHOLE], samples, samples->plain);
    for (int i = 0; INSPECT && i < samples->whole; i++)
        vi_store(batch->place[i], vi_lane_numbers() + samples->offsets[i]);

    int points = samples->whole * LANES;
    ShadeJob job = left->first[JOBS_PARTIAL];
    for (; job.bits && points <= (BATCH - 1) * LANES; job = shaded->jobs.items[job.next]) {
        vi_append(batch->place, points, vm_choice(vm_from_bits(job.bits)), vi_lane_numbers() + job.offset);
        points += __builtin_popcount(job.bits);
    }
    left->first[JOBS_PARTIAL] = job;
    samples->points = points;
    batch_round_up(batch, points);
    for (int i = samples->whole, count = batch->count; i < count; i++)
        samples->pixels[i] = tile_pixels(&shaded->tile, vi_load(batch->place[i]));
    return points > 0;
}

// What a plane holds for a vector of the batch: at its own samples, or with a `sample` from 0 at that one of their
// pixels.
enum { OWN_SAMPLES = -1 };

SIMD_INLINE vint read_plane(const TileBatch *samples, int vector, const void *plane, int sample)
{
    if (vector < samples->whole) // these are first samples
        return vi_load((const uint32_t *)plane + samples->offsets[vector] +
                       tile_offset(samples->tile, max_int(sample, 0), 0, 0));
    vint own = vi_load(samples->batch.place[vector]);
    return vi_gather(plane, sample == OWN_SAMPLES ? own : TILE_OTHER_SAMPLE(samples->tile, own, sample));
}

SIMD_INLINE void store_results(const Shading *shading, const TileBatch *samples, float *values)
{
    const Batch *batch = &samples->batch;
    for (int i = 0, whole = samples->whole; i < whole; i++)
        vf_store(values + samples->offsets[i], batch->result[i]);
    for (int i = samples->whole, count = batch->count; i < count; i++) {
        UNROLL
        for (int lane = 0; lane < LANES; lane++)
            memcpy(values + batch->place[i][lane], (const float *)&batch->result[i] + lane, sizeof *values);
    }
    if (TAKES_NOTES(shading))
        per_isa(report_batch)(shading, samples);
}

// ---- Points from depths ---------------------------------------------------------------------------------------------

static void find_sight(const Shading *shading, Sight sight, TileBatch *samples)
{
    const float(*rows)[4] = shading->to_ray;
    const vfloat3 per_x = vf3_splat((float[]){rows[0][0], rows[1][0], rows[2][0]});
    const vfloat3 per_y = vf3_splat((float[]){rows[0][1], rows[1][1], rows[2][1]});
    const vfloat3 ahead = vf3_splat((float[]){rows[0][2], rows[1][2], rows[2][2]});
    const float *plane = samples->tile->nearness;
    const bool orthographic = shading->view.orthographic;
    Batch *batch = &samples->batch;
    const int count = batch->count;
    for (int i = 0; i < count && sight >= SIGHT_RAYS; i++) {
        vfloat3 ray = vf3_fma(per_x, samples->pixels[i].x, vf3_fma(per_y, samples->pixels[i].y, ahead));
        batch->ray[i] = ray;
        batch->length[i] = vf3_safe_length(ray);
    }
    for (int i = 0; i < count && sight >= SIGHT_RANGES; i++) {
        vfloat nearness = vf_from_bits(read_plane(samples, i, plane, OWN_SAMPLES));
        batch->range[i] = orthographic ? vf_abs(nearness) * batch->length[i] : batch->length[i] / nearness;
    }
}

// The lanes whose fragment is also seen by this sample of their pixel.
SIMD_INLINE vmask is_seen_by(const TileBatch *samples, int vector, int sample)
{
    const Tile *tile = samples->tile;
    return same_fragments((Fragments){read_plane(samples, vector, tile->surface, OWN_SAMPLES),
                                      read_plane(samples, vector, tile->triangle, OWN_SAMPLES)},
                          (Fragments){read_plane(samples, vector, tile->surface, sample),
                                      read_plane(samples, vector, tile->triangle, sample)});
}

// With four samples, the middle of those that see this fragment: the pixel's centre, if all do.
SIMD_INLINE vfloat centre_of_samples(const TileBatch *samples, int vector, PixelCentres *pixels)
{
    const Tile *tile = samples->tile;
    if (tile->view->samples == 1)
        return vf_from_bits(read_plane(samples, vector, tile->nearness, OWN_SAMPLES));

    vfloat count = vf_splat(0), nearness = count, x = count, y = count;
    UNROLL
    for (int sample = 0; sample < MAX_SAMPLES; sample++) {
        vmask same = is_seen_by(samples, vector, sample);
        count = vf_select(same, count + 1.0F, count);
        nearness =
            vf_select(same, nearness + vf_from_bits(read_plane(samples, vector, tile->nearness, sample)), nearness);
        x = vf_select(same, x + (float)tile_sample_sixteenths(tile, sample, 0) / 16, x);
        y = vf_select(same, y + (float)tile_sample_sixteenths(tile, sample, 1) / 16, y);
    }
    vfloat share = 1.0F / count;
    *pixels = (PixelCentres){vf_fma(x, share, pixels->x), vf_fma(y, share, pixels->y)};
    return nearness * share;
}

// Offsets from the eye, for any surface. `spread` is what a pixel offset is multiplied by in screen space.
static void find_positions(const Shading *shading, const TileBatch *samples, vfloat3 position[BATCH],
                           vfloat spread[BATCH])
{
    const bool orthographic = shading->view.orthographic;
    for (int i = 0; i < samples->batch.count; i++) {
        PixelCentres pixels = samples->pixels[i];
        const vfloat nearness =
            HAS_LEEWAY(shading) && shading->leeway->ground_nearness
                ? vf_from_bits(read_plane(samples, i, shading->leeway->ground_nearness, OWN_SAMPLES))
                : centre_of_samples(samples, i, &pixels);
        const vfloat distance = orthographic ? -nearness : 1.0F / nearness;
        spread[i] = orthographic ? vf_splat(1) : distance;
        position[i] = vf3_transform_direction(shading->from_screen,
                                              (vfloat3){pixels.x * spread[i], pixels.y * spread[i], distance});
    }
}

// A GPU's ray may come from an interpolated position, and the sky's formula is steep at the horizon.
SIMD_INLINE void move_rays(const Shading *shading, TileBatch *samples)
{
    for (int i = 0; HAS_LEEWAY(shading) && i < samples->batch.count; i++) {
        samples->pixels[i].x += leeway_pixels(shading->leeway, DOUBT_PIXEL_X);
        samples->pixels[i].y += leeway_pixels(shading->leeway, DOUBT_PIXEL_Y);
    }
}

static void shade_land(const Shading *shading, ShadedTile *shaded, size_t surface)
{
    const Shaders *shaders = shaders_of(shading);
    TileBatch *samples = &((Room *)shaded->room)->samples;
    GroundPoints *ground = &((Room *)shaded->room)->ground;
    for (JobsLeft left = all_jobs(shaded, surface); next_batch(shaded, &left, samples);) {
        if (surface == NO_SURFACE) {
            move_rays(shading, samples);
            find_sight(shading, SIGHT_RAYS, samples);
            shaders->sky(shading, &samples->batch);
        } else if (surface == WATER_SURFACE) {
            find_sight(shading, shaders->land_sight, samples);
            if (shaders->land_sight != SIGHT_NONE)
                find_positions(shading, samples, ground->points.position, ground->spread);
            shaders->water(shading, ground, &samples->batch);
        } else {
            find_positions(shading, samples, ground->points.position, ground->spread);
            per_isa(find_ground)(shading, samples->batch.count, ground);
            find_sight(shading, shaders->land_sight, samples);
            shaders->ground(shading, ground, &samples->batch);
        }
        store_results(shading, samples, shaded->values.items);
    }
}

// ---- Points from triangles ------------------------------------------------------------------------------------------

SIMD_INLINE void list_batch_triangles(const TileBatch *samples, TriangleTable *table)
{
    const Batch *batch = &samples->batch;
    const int32_t *plane = samples->tile->triangle, *triangles[BATCH];
    int32_t packed[BATCH][LANES];
    const int whole = samples->whole, count = batch->count;
    ASSUME(count > 0 && 0 <= samples->plain && samples->plain <= whole && whole <= count);
    int i = 0;
    for (; i < whole; i++)
        triangles[i] = plane + samples->offsets[i];
    for (; i < count; i++) {
        vi_store(packed[i], vi_gather((const uint32_t *)plane, vi_load(batch->place[i])));
        triangles[i] = packed[i];
    }
    list_triangles(triangles, samples->plain, count, table);
}

SIMD_APART void find_samples(const TileBatch *samples, vint bits[BATCH])
{
    for (int i = 0; i < samples->batch.count; i++) {
        vint seen = vi_splat(0);
        UNROLL
        for (int sample = 0; sample < MAX_SAMPLES; sample++)
            seen = vi_select(is_seen_by(samples, i, sample), seen | vi_splat(1 << sample), seen);
        bits[i] = seen;
    }
}

static void shade_triangles(const Shading *shading, ShadedTile *shaded, size_t index)
{
    const Surface *surface = &shaded->tile.surfaces.items[index];
    const Instance *instance = drawn_instance(shading->world, &surface->draw);
    MeshShader shader;
    per_isa(start_mesh_shader)(&shader, shading, instance, surface->material);
    const MeshNeeds *needs = &shader.needs;
    TileBatch *samples = &((Room *)shaded->room)->samples;
    MeshPoints *points = &((Room *)shaded->room)->mesh;
    PlacedMesh mesh;
    per_isa(place_mesh)(&mesh, &shader, &surface->draw, points);
    for (JobsLeft left = all_jobs(shaded, index); next_batch(shaded, &left, samples);) {
        vfloat spread[BATCH];
        if (needs->normal) {
            list_batch_triangles(samples, shading->table);
            per_isa(interpolate_pixels)(&mesh, samples->pixels, samples->plain, samples->batch.count, points);
        }
        if (needs->ray_end)
            find_positions(shading, samples, points->ray_end, spread);
        if (needs->samples)
            find_samples(samples, points->samples);
        if (needs->sight != SIGHT_NONE)
            move_rays(shading, samples);
        find_sight(shading, needs->sight, samples);
        per_isa(shade_mesh)(&shader, points, &samples->batch);
        store_results(shading, samples, shaded->values.items);
    }
}

void per_isa(shade_surface)(const Shading *shading, ShadedTile *shaded, size_t surface)
{
    (surface < FIRST_MESH_SURFACE ? shade_land : shade_triangles)(shading, shaded, surface);
}

void per_isa(shade_tile)(const Shading *shading, ShadedTile *shaded)
{
    per_isa(list_jobs)(shaded);
    for (size_t surface = 0; surface < shaded->tile.surfaces.count; surface++)
        if (has_jobs(&shaded->lists.items[surface]))
            per_isa(shade_surface)(shading, shaded, surface);
}

// ---- From samples to pixels -----------------------------------------------------------------------------------------

// Leaves each pixel's mean in its first sample. A sample that was not shaded has an earlier one's temperature.
static void average_samples(const Tile *tile, float *temperatures)
{
    FOR_EACH_BLOCK (x, y, tile_rect(tile)) {
        vfloat value[MAX_SAMPLES];
        Fragments seen[MAX_SAMPLES];
        UNROLL
        for (int sample = 0; sample < MAX_SAMPLES; sample++) {
            int offset = tile_offset(tile, sample, x, y);
            value[sample] = vf_load(temperatures + offset);
            seen[sample] = block_fragments(tile, offset);
            for (int earlier = 0; earlier < sample; earlier++)
                value[sample] = vf_select(same_fragments(seen[sample], seen[earlier]), value[earlier], value[sample]);
        }
        vf_store(temperatures + tile_offset(tile, 0, x, y), ((value[0] + value[1]) + (value[2] + value[3])) * 0.25F);
    }
}

// The planes hold what no sample was shaded for too, which the conversions take without harm.
void per_isa(resolve_samples)(const Shading *shading, ShadedTile *shaded, bool as_radiance)
{
    const Tile *tile = &shaded->tile;
    const Planck *planck = shading->planck;
    const bool is_radiance = world_is_physical(shading->world) && !shading->wants_surface_temperature;
    float *values = shaded->values.items;
    for (int sample = 0; as_radiance && !is_radiance && sample < tile->view->samples; sample++) {
        FOR_EACH_BLOCK (x, y, tile_rect(tile)) {
            float *block = values + tile_offset(tile, sample, x, y);
            vf_store(block, radiance_of(planck, vf_load(block)));
        }
    }
    if (tile->view->samples > 1)
        average_samples(tile, values);
    if (!as_radiance && is_radiance) {
        FOR_EACH_BLOCK (x, y, tile_rect(tile)) {
            float *block = values + tile_offset(tile, 0, x, y);
            vf_store(block, temperature_of(planck, vf_load(block)));
        }
    }
}
