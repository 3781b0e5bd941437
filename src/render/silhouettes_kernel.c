#include "raster/cull_kernel.h"
#include "raster/visibility_kernel.h"
#include "render/silhouettes.h"
#include "render/stages_kernel.h"

// Leaves in each pixel's first sample how many of its samples are covered.
static void count_samples(const Tile *tile)
{
    FOR_EACH_BLOCK (x, y, tile_rect(tile)) {
        vint count = vi_splat(0);
        for (int sample = 0; sample < tile->view->samples; sample++)
            count += vi_min(vi_load(tile->surface + tile_offset(tile, sample, x, y)), vi_splat(1));
        vi_store(tile->surface + tile_offset(tile, 0, x, y), count);
    }
}

static void add_window(const Camera *camera, const Tile *tile, Silhouette *silhouette)
{
    const Frame *frame = &camera->frame;
    const int samples = frame->shading.view.samples, width = tile->width;
    const bolo_id id = silhouette->id;
    count_samples(tile);
    per_isa(tile_copy_out)(tile, tile->surface, tile->triangle, (size_t)width); // the triangles are not needed
    uint32_t pixels = 0, inner = 0, hidden = 0, flags = 0;
    for (int y = 0; y < tile->height; y++) {
        size_t first = (size_t)(tile->top + y) * (size_t)frame->shading.view.width + (size_t)tile->left;
        const int32_t *covered = tile->triangle + (ptrdiff_t)y * width;
        const uint16_t *picks = camera->picks.items + frame_pane_offset(frame) + first;
        const bolo_id *ids = frame->drawn.ids + first;
#pragma omp simd reduction(+ : pixels, inner, hidden) reduction(| : flags)
        for (int x = 0; x < width; x++) {
            uint32_t picked = picks[x] & -(uint32_t)(covered[x] > 0), weight = picked % PICKED_BY_BORDER;
            uint32_t inner_weight = weight & -(uint32_t)(covered[x] == samples);
            flags |= picked;
            pixels += weight;
            inner += inner_weight;
            hidden += inner_weight & -(uint32_t)(ids[x] != id);
        }
    }
    silhouette->pixels += pixels;
    silhouette->inner_pixels += inner;
    silhouette->hidden_inner_pixels += hidden;
    silhouette->touches_border |= flags >= PICKED_BY_BORDER;
}

static Rect find_bounds(const View *view, const DrawCall *draw)
{
    const Box *box = &draw->model->meshlets.box;
    BoxBounds bounds = bound_boxes(view, draw->to_screen, &(Boxes){vf3_splat(box->centre), vf3_splat(box->extent)},
                                   (Rect){0, 0, view->width, view->height});
    BoundsList list;
    store_bounds(&list, 0, &bounds);
    return bounds_rect(&list, 0);
}

static double find_distance(const Frame *frame, const DrawCall *draw)
{
    Affine to_screen = affine_from_rows(draw->to_screen);
    Vec3 centre = affine_apply(&to_screen, vec3_from_floats(draw->model->meshlets.box.centre));
    return vec3_length(mat3_apply(&frame->shading.screen_to_world, centre));
}

void per_isa(draw_silhouette)(void *context, size_t index, int worker_index)
{
    const Tracing *tracing = context;
    const Frame *frame = &tracing->camera->frame;
    Tile *tile = &frame->workers.items[worker_index]->shaded.tile;
    Silhouette *silhouette = &tracing->silhouettes[index];
    DrawCall draw = instance_draw(frame->shot.world, &frame->shading.view,
                                  scene_instance_index(frame->shot.world->scene, silhouette->id));
    silhouette->distance = find_distance(frame, &draw);

    Rect bounds = find_bounds(&frame->shading.view, &draw);
    int size = frame->bins.tile_size;
    while (size > CELL_SIZE && size / 2 >= max_int(rect_width(bounds), rect_height(bounds)))
        size /= 2; // less to clear
    for (int top = bounds.top; top < bounds.bottom; top += size) {
        for (int left = bounds.left; left < bounds.right; left += size) {
            tile_begin_unbinned(tile, &frame->shading.view, size,
                                rect_intersect(bounds, (Rect){left, top, left + size, top + size}));
            per_isa(tile_clear)(tile);
            per_isa(draw_model)(tile, &draw);
            per_isa(finish_patches)(tile);
            if (tile->surfaces.count > FIRST_MESH_SURFACE)
                add_window(tracing->camera, tile, silhouette);
        }
    }
}
