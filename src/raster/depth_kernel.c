#include "raster/depth_kernel.h"

#include "raster/leeway_kernel.h"

// Equal depths go to the earlier draw, then to the earlier triangle, so the order of drawing never shows.
static bool wins_tie(const Tile *tile, int offset, int32_t surface, int32_t triangle)
{
    if (tile->surface[offset] == NO_SURFACE)
        return false;
    const Surface *surfaces = tile->surfaces.items;
    uint32_t order = surfaces[surface].draw.order, other = surfaces[tile->surface[offset]].draw.order;
    return order != other ? order < other : (triangle & INT32_MAX) < (tile->triangle[offset] & INT32_MAX);
}

unsigned per_isa(break_ties)(const Tile *tile, int offset, unsigned lanes, int32_t surface, int32_t triangle)
{
    unsigned winners = 0;
    FOR_EACH_LANE (lane, lanes)
        winners |= (unsigned)wins_tie(tile, offset + (int)lane, surface, triangle) << lane;
    return winners;
}

static void find_coordinates(const Target *target, int vectors, TextureCoordinates coordinates[BATCH])
{
    const Tile *tile = target->tile;
    const Mesh *mesh = &target->draw->model->mesh;
    ASSUME(vectors > 0);
    const int32_t *triangles[BATCH];
    for (int i = 0; i < vectors; i++)
        triangles[i] = tile->samples.triangle + (ptrdiff_t)i * LANES;
    TriangleTable *table = &target->tile->table;
    list_triangles(triangles, 0, vectors, table);
    list_corners(mesh, table);
    for (int first = 0; first < table->count; first += LANES) {
        const Corners corners = load_corners(mesh->vertices, table, first);
        store_span(table, COLUMN_U, first, corners.u);
        store_span(table, COLUMN_V, first, corners.v);
        store_shares(table, first, tile->view, target->draw, corners.position);
    }
    for (int i = 0; i < vectors; i++) {
        Pick pick = pick_triangles(table, i, false);
        PixelCentres pixels = tile_pixels(tile, vi_load(tile->samples.offset + (ptrdiff_t)i * LANES));
        Barycentrics at = locate_pixels(pick, pixels, ATTRIBUTE_REACH);
        coordinates[i] = texture_coordinates(pick, &at);
    }
}

// Drops the queued samples that lie in holes. Opacity is taken at the pixel's centre, as a GPU's discard does.
static void drop_transparent(const Target *target, SampleQueue *queue)
{
    const int vectors = divide_up(queue->count, LANES), last = (vectors - 1) * LANES;
    ASSUME(vectors > 0);
    vi_store(queue->triangle + last, vi_select(vm_first(queue->count - last), vi_load(queue->triangle + last),
                                               vi_splat(queue->triangle[last])));
    TextureCoordinates coordinates[BATCH];
    find_coordinates(target, vectors, coordinates);
    vfloat opacity[1][BATCH], threshold = vf_splat(target->material->cutout_threshold);
    sample_map(target->tile->leeway, DOUBT_OPACITY, target->material->opacity_map, coordinates, vectors, opacity);

    int kept = 0;
    for (int first = 0; first < queue->count; first += LANES) {
        vmask opaque = vm_and(vm_first(queue->count - first), vf_less_equal(threshold, opacity[0][first / LANES]));
        const vchoice choice = vm_choice(opaque);
        vi_append(queue->offset, kept, choice, vi_load(queue->offset + first));
        vi_append(queue->nearness, kept, choice, vi_load(queue->nearness + first));
        vi_append(queue->triangle, kept, choice, vi_load(queue->triangle + first));
        kept += vm_count(opaque);
    }
    queue->count = kept;
}

void per_isa(flush_samples)(const Target *target)
{
    Tile *tile = target->tile;
    SampleQueue *queue = &tile->samples;
    ASSERT(queue->count <= BATCH * LANES);
    if (target->material)
        drop_transparent(target, queue);
    if (IS_PEELING(tile))
        per_isa(drop_peeled)(tile->leeway, target->draw->order, queue);
    const Planes planes = target_planes(target);
    const WriteMode mode = tile->depth_only ? WRITE_DEPTH : WRITE_VISIBILITY;
    const int32_t surface = target->surface_index;
    for (int i = 0, count = queue->count; i < count; i++)
        write_sample(mode, &planes, (uint32_t)queue->offset[i], queue->nearness[i], surface, queue->triangle[i]);
    queue->count = 0;
}
