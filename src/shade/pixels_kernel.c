#include "shade/pixels_kernel.h"

#include "shade/shaders_kernel.h"
#include "thermal/planck_kernel.h"

// ---- Sorting blocks by surface --------------------------------------------------------------------------------------

SIMD_INLINE Fragments block_fragments(const Tile *tile, int offset)
{
    return (Fragments){vi_load(tile->surface + offset), vi_load(tile->triangle + offset)};
}

typedef struct Listing {
    const int32_t *surfaces, *triangles;
    ShadeJob *jobs;
    JobLists *lists;
    uint32_t count;
    // The surface of the latest whole block, and the first of its plain and its other whole ones, for `lists` to get.
    int32_t surface;
    uint32_t plain, whole;
} Listing;

SIMD_INLINE void turn_to_surface(Listing *listing, int32_t surface)
{
    uint32_t *old = listing->lists[listing->surface].first, *next = listing->lists[surface].first;
    old[JOBS_PLAIN] = listing->plain;
    old[JOBS_WHOLE] = listing->whole;
    listing->surface = surface;
    listing->plain = next[JOBS_PLAIN];
    listing->whole = next[JOBS_WHOLE];
}

// Its samples that have a bit in `left`.
SIMD_INLINE void list_block(Listing *listing, int offset, Fragments seen, unsigned left)
{
    int32_t surface = listing->surfaces[offset];
    if ((left & vm_bits(vi_equal(seen.surface, vi_splat(surface)))) == ALL_LANES) {
        if (surface != listing->surface)
            turn_to_surface(listing, surface);
        // Without a branch, which would often be mispredicted.
        uint32_t is_plain =
            surface < FIRST_MESH_SURFACE
                ? 0
                : -(uint32_t)(vm_bits(vi_equal(seen.triangle, vi_splat(listing->triangles[offset]))) == ALL_LANES);
        uint32_t next = (listing->plain & is_plain) | (listing->whole & ~is_plain), change = next ^ listing->count;
        listing->jobs[listing->count++] = (ShadeJob){next, ALL_LANES, (uint16_t)offset};
        listing->plain ^= change & is_plain;
        listing->whole ^= change & ~is_plain;
        return;
    }
    while (left) {
        surface = listing->surfaces[offset + __builtin_ctz(left)];
        unsigned lanes = left & vm_bits(vi_equal(seen.surface, vi_splat(surface)));
        uint32_t *first = &listing->lists[surface].first[JOBS_PARTIAL];
        listing->jobs[listing->count] = (ShadeJob){*first, (uint16_t)lanes, (uint16_t)offset};
        *first = listing->count++;
        left &= ~lanes;
    }
}

// Backward, so that each list comes out in the order of the image.
SIMD_INLINE void list_blocks(ShadedTile *shaded, int samples)
{
    const Tile *tile = &shaded->tile;
    Listing listing = {tile->surface, tile->triangle, shaded->jobs.items, shaded->lists.items, .count = 1};
    const int last_x = (tile->width - 1) & -BLOCK_WIDTH, plane = tile_offset(tile, 1, 0, 0);
    for (int y = (tile->height - 1) & -BLOCK_HEIGHT; y >= 0; y -= BLOCK_HEIGHT) {
        for (int offset = tile_offset(tile, 0, last_x, y), row = tile_offset(tile, 0, 0, y); offset >= row;
             offset -= LANES) {
            Fragments seen[MAX_SAMPLES];
            UNROLL
            for (int sample = 0; sample < samples; sample++) {
                int own = offset + sample * plane;
                seen[sample] = (Fragments){vi_load(listing.surfaces + own), vi_load(listing.triangles + own)};
                unsigned left = ALL_LANES;
                for (int earlier = 0; earlier < sample; earlier++)
                    left &= ~vm_bits(same_fragments(seen[sample], seen[earlier]));
                if (left)
                    list_block(&listing, own, seen[sample], left);
            }
        }
    }
    turn_to_surface(&listing, NO_SURFACE);
}

void per_isa(list_jobs)(ShadedTile *shaded)
{
    memset(shaded->lists.items, 0, shaded->tile.surfaces.count * sizeof *shaded->lists.items);
    if (shaded->tile.view->samples == 1)
        list_blocks(shaded, 1);
    else
        list_blocks(shaded, MAX_SAMPLES);
}

// ---- Batches --------------------------------------------------------------------------------------------------------

// Returns the new count of vectors.
SIMD_INLINE int take_blocks(const ShadedTile *shaded, uint32_t *job, TileBatch *restrict samples, int count)
{
    const ShadeJob *jobs = shaded->jobs.items;
    uint32_t next = *job;
    for (; next && count < BATCH; next = jobs[next].next, count++) {
        vint offsets = vi_lane_numbers() + jobs[next].offset;
        vi_store(samples->batch.place[count], offsets);
        samples->pixels[count] = tile_pixels(&shaded->tile, offsets);
    }
    *job = next;
    return count;
}

// Takes the next batch off a surface's lists. False at their end.
SIMD_APART bool next_batch(const ShadedTile *shaded, JobLists *lists, TileBatch *restrict samples)
{
    const ShadeJob *jobs = shaded->jobs.items;
    Batch *batch = &samples->batch;
    samples->tile = &shaded->tile;
    samples->plain = take_blocks(shaded, &lists->first[JOBS_PLAIN], samples, 0);
    samples->whole = take_blocks(shaded, &lists->first[JOBS_WHOLE], samples, samples->plain);

    uint32_t *places = (uint32_t *)batch->place, next = lists->first[JOBS_PARTIAL];
    int points = samples->whole * LANES;
    for (; next && points <= BATCH_POINTS - LANES; next = jobs[next].next) {
        vi_append(places, points, vm_choice(vm_from_bits(jobs[next].lanes)), vi_lane_numbers() + jobs[next].offset);
        points += __builtin_popcount(jobs[next].lanes);
    }
    lists->first[JOBS_PARTIAL] = next;
    samples->points = points;
    batch->count = divide_up(points, LANES);
    if (points % LANES) {
        uint32_t *last = batch->place[points / LANES];
        vi_store(last, vi_select(vm_first(points % LANES), vi_load(last), vi_splat((int32_t)last[0])));
    }
    for (int i = samples->whole, count = batch->count; i < count; i++)
        samples->pixels[i] = tile_pixels(&shaded->tile, vi_load(batch->place[i]));
    return points > 0;
}

// `offsets` are those of the batch's vector number `vector`, in any sample's plane.
SIMD_INLINE vint read_plane(const TileBatch *samples, int vector, const void *plane, vint offsets)
{
    return vector < samples->whole ? vi_load((const uint32_t *)plane + vi_first(offsets)) : vi_gather(plane, offsets);
}

SIMD_INLINE void store_results(const Shading *shading, const TileBatch *samples, float *values)
{
    const Batch *batch = &samples->batch;
    for (int i = 0, whole = samples->whole; i < whole; i++)
        vf_store(values + batch->place[i][0], batch->result[i]);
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
        vfloat nearness = vf_from_bits(read_plane(samples, i, plane, vi_load(batch->place[i])));
        batch->range[i] = orthographic ? vf_abs(nearness) * batch->length[i] : batch->length[i] / nearness;
    }
}

// With four samples, the middle of those that see this fragment: the pixel's centre, if all do.
SIMD_INLINE vfloat centre_of_samples(const TileBatch *samples, int vector, PixelCentres *pixels)
{
    const Tile *tile = samples->tile;
    const vint own = vi_load(samples->batch.place[vector]);
    if (tile->view->samples == 1)
        return vf_from_bits(read_plane(samples, vector, tile->nearness, own));

    const Fragments seen = {read_plane(samples, vector, tile->surface, own),
                            read_plane(samples, vector, tile->triangle, own)};
    vfloat count = vf_splat(0), nearness = count, x = count, y = count;
    for (int sample = 0; sample < MAX_SAMPLES; sample++) {
        vint other = TILE_OTHER_SAMPLE(tile, own, sample);
        vmask same = same_fragments(seen, (Fragments){read_plane(samples, vector, tile->surface, other),
                                                      read_plane(samples, vector, tile->triangle, other)});
        count = vf_select(same, count + 1.0F, count);
        nearness =
            vf_select(same, nearness + vf_from_bits(read_plane(samples, vector, tile->nearness, other)), nearness);
        x = vf_select(same, x + (float)SAMPLE_SIXTEENTHS[sample][0] / 16, x);
        y = vf_select(same, y + (float)SAMPLE_SIXTEENTHS[sample][1] / 16, y);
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
        vfloat nearness = centre_of_samples(samples, i, &pixels), distance = orthographic ? -nearness : 1.0F / nearness;
        if (HAS_LEEWAY(shading) && shading->leeway->ground_sample) {
            distance = per_isa(distance_to_centre)(shading, samples, i, distance);
            pixels = samples->pixels[i];
        }
        spread[i] = orthographic ? vf_splat(1) : distance;
        position[i] = vf3_transform_direction(shading->from_screen,
                                              (vfloat3){pixels.x * spread[i], pixels.y * spread[i], distance});
    }
}

static void shade_land(const Shading *shading, ShadedTile *shaded, size_t surface)
{
    const Shaders *shaders = shaders_of(shading);
    TileBatch samples;
    GroundPoints ground;
    for (JobLists lists = shaded->lists.items[surface]; next_batch(shaded, &lists, &samples);) {
        if (surface == NO_SURFACE) {
            for (int i = 0; HAS_LEEWAY(shading) && i < samples.batch.count;
                 i++) { // its formula is steep at the horizon
                samples.pixels[i].x += leeway_pixels(shading->leeway, DOUBT_PIXEL_X);
                samples.pixels[i].y += leeway_pixels(shading->leeway, DOUBT_PIXEL_Y);
            }
            find_sight(shading, SIGHT_RAYS, &samples);
            shaders->sky(shading, &samples.batch);
        } else if (surface == WATER_SURFACE) {
            find_sight(shading, shaders->land_sight, &samples);
            shaders->water(shading, &samples.batch);
        } else {
            find_positions(shading, &samples, ground.points.position, ground.spread);
            per_isa(find_ground)(shading, samples.batch.count, &ground);
            find_sight(shading, shaders->land_sight, &samples);
            shaders->ground(shading, &ground, &samples.batch);
        }
        store_results(shading, &samples, shaded->values.items);
    }
}

// ---- Points from triangles ------------------------------------------------------------------------------------------

// One surface's mesh before the eye.
typedef struct PlacedMesh {
    const Shading *shading;
    const DrawCall *draw;
    const Model *rest;    // the draw's model in its rest pose
    float to_world[3][4]; // from the mesh to offsets from the eye
    float normal_to_world[3][4];
} PlacedMesh;

static void place_mesh(PlacedMesh *mesh)
{
    Affine to_screen = affine_from_rows(mesh->draw->to_screen);
    Affine to_world = affine_mul(&(Affine){.linear = mesh->shading->screen_to_world}, &to_screen);
    affine_to_rows(&to_world, mesh->to_world);
    affine_to_rows(&(Affine){.linear = mat3_inverse_transpose(&to_world.linear)}, mesh->normal_to_world);
}

// Floats round the far corners of a large mesh, differently for the camera and for a shadow map.
static float rounding_slack(const PlacedMesh *mesh)
{
    const Box *box = &mesh->draw->model->meshlets.box;
    float reach = 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            reach += fabsf(mesh->to_world[i][k]) * (fabsf(box->centre[k]) + box->extent[k]);
    return 3e-7F * reach;
}

SIMD_INLINE void list_batch_triangles(const TileBatch *samples, TriangleTable *table)
{
    const Batch *batch = &samples->batch;
    const int32_t *plane = samples->tile->triangle, *triangles[BATCH];
    int32_t packed[BATCH][LANES];
    const int whole = samples->whole, count = batch->count;
    ASSUME(count > 0 && whole >= 0);
    for (int i = 0; i < whole; i++)
        triangles[i] = plane + batch->place[i][0];
    for (int i = whole; i < count; i++) {
        vi_store(packed[i], vi_gather((const uint32_t *)plane, vi_load(batch->place[i])));
        triangles[i] = packed[i];
    }
    list_triangles(triangles, samples->plain, count, table);
}

// Into the world, and to the side that is seen: `side` is negative for the back.
SIMD_INLINE vfloat3 turn_normal(const PlacedMesh *mesh, vfloat3 normal, vfloat side)
{
    return vf3_transform_direction(
        mesh->normal_to_world,
        (vfloat3){vf_times_sign(normal.x, side), vf_times_sign(normal.y, side), vf_times_sign(normal.z, side)});
}

SIMD_APART void set_up_triangles(const PlacedMesh *mesh, const MeshNeeds *needs, const TileBatch *samples,
                                 TriangleTable *restrict table)
{
    const Mesh *source = &mesh->draw->model->mesh;
    list_batch_triangles(samples, table);
    list_corners(source, table);
    for (int first = 0; first < table->count; first += LANES) {
        const vfloat side = vf_from_bits(vi_load(table->numbers + first));
        const Corners corners = load_corners(source->vertices, table, first);
        const Span3 position = corners.position, normal = corners.normal;
        store_span(table, COLUMN_U, first, corners.u);
        store_span(table, COLUMN_V, first, corners.v);
        store_span3(table, COLUMN_NORMAL, first,
                    (Span3){turn_normal(mesh, normal.base, side), turn_normal(mesh, normal.to_second, side),
                            turn_normal(mesh, normal.to_third, side)});
        store_shares(table, first, &mesh->shading->view, mesh->draw, position);
        if (needs->receivers) {
            vfloat3 face = turn_normal(mesh, vf3_cross(position.to_second, position.to_third), side);
            store_vector(table, COLUMN_FACE_NORMAL, first, vf3_scale(face, 1.0F / vf3_safe_length(face)));
            store_span3(table, COLUMN_POSITION, first, span3_transform(mesh->to_world, position));
        }
    }
}

// What few meshes need.
SIMD_APART void set_up_rest(const PlacedMesh *mesh, const MeshNeeds *needs, TriangleTable *table)
{
    const Mesh *source = &mesh->rest->mesh;
    for (int first = 0; first < table->count && needs->position; first += LANES)
        store_span3(table, COLUMN_REST_POSITION, first, load_corners(source->vertices, table, first).position);
    for (int first = 0; first < table->count && needs->shade; first += LANES) {
        vfloat shades[3];
        for (int k = 0; k < 3; k++) {
            vuint vertex = (vuint)vi_load(table->corners[k] + first) / (uint32_t)(sizeof(Vertex) / ADDRESS_UNIT);
            shades[k] = vf_from_bits(vi_gather((const uint32_t *)source->shades, (vint)vertex));
        }
        store_span(table, COLUMN_SHADE, first, span_of(shades[0], shades[1], shades[2]));
    }
}

SIMD_INLINE void interpolate_vectors(bool are_plain, Leeway *leeway, MeshNeeds needs, const TriangleTable *table,
                                     const TileBatch *samples, MeshPoints *points)
{
    const bool has_rest = needs.position || needs.shade;
    for (int i = are_plain ? 0 : samples->plain, end = are_plain ? samples->plain : samples->batch.count; i < end;
         i++) {
        Pick pick = pick_triangles(table, i, are_plain);
        Barycentrics at = locate(leeway, pick, samples->pixels[i]);
        points->normal[i] = span3_at(pick, COLUMN_NORMAL, &at);
        if (needs.uv)
            points->uv[i] = texture_coordinates(pick, &at);
        if (needs.receivers) {
            points->receivers.position[i] = span3_at(pick, COLUMN_POSITION, &at);
            points->receivers.normal[i] = pick_vector(pick, COLUMN_FACE_NORMAL);
        }
        if (__builtin_expect(has_rest, 0)) {
            if (needs.position)
                points->position[i] = span3_at(pick, COLUMN_REST_POSITION, &at);
            if (needs.shade)
                points->shade[i] = span_at(pick_span(pick, COLUMN_SHADE), &at);
        }
    }
}

SIMD_APART void interpolate(const PlacedMesh *mesh, const MeshNeeds *needs, const TileBatch *samples,
                            MeshPoints *points)
{
    TriangleTable table;
    set_up_triangles(mesh, needs, samples, &table);
    if (needs->position || needs->shade)
        set_up_rest(mesh, needs, &table);
    interpolate_vectors(true, mesh->shading->leeway, *needs, &table, samples, points);
    interpolate_vectors(false, mesh->shading->leeway, *needs, &table, samples, points);
    // A loop of its own: a square root and two divisions in one chain would keep its turns from overlapping.
    for (int i = 0, count = samples->batch.count; i < count; i++)
        points->normal[i] = vf3_scale(points->normal[i], 1.0F / vf3_safe_length(points->normal[i]));
}

static void shade_triangles(const Shading *shading, ShadedTile *shaded, size_t index)
{
    const Surface *surface = &shaded->tile.surfaces.items[index];
    const Instance *instance = drawn_instance(shading->world, &surface->draw);
    MeshShader shader;
    per_isa(start_mesh_shader)(&shader, shading, instance, surface->material);
    const MeshNeeds *needs = &shader.needs;
    PlacedMesh mesh = {shading, &surface->draw,
                       .rest = instance ? instance->object->merged.model : surface->draw.model};
    if (needs->normal)
        place_mesh(&mesh);
    TileBatch samples;
    MeshPoints points;
    // Half a texel is for the curve of a surface between one texel and the next.
    receivers_init(&points.receivers, 0.5F, needs->receivers ? rounding_slack(&mesh) : 0);
    for (JobLists lists = shaded->lists.items[index]; next_batch(shaded, &lists, &samples);) {
        vfloat spread[BATCH];
        if (needs->normal)
            interpolate(&mesh, needs, &samples, &points);
        if (needs->ray_end)
            find_positions(shading, &samples, points.ray_end, spread);
        find_sight(shading, needs->sight, &samples);
        per_isa(shade_mesh)(&shader, &points, &samples.batch);
        store_results(shading, &samples, shaded->values.items);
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
