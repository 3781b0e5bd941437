#include "render/silhouettes.h"

#include <string.h>

static bool update_picks(Camera *camera, Report *report)
{
    const Frame *frame = &camera->frame;
    const Lens *lens = &frame->lens;
    if (lens_equal(lens, &camera->picked_lens))
        return true;
    size_t pixels = (size_t)lens->drawn_width * (size_t)lens->drawn_height;
    if (!ARRAY_RESERVE(camera->picks, pixels, report))
        return false;
    memset(camera->picks.items, 0, pixels * sizeof *camera->picks.items);
    for (int y = 0; y < lens->height; y++) {
        for (int x = 0; x < lens->width; x++) {
            bool on_border = x == 0 || y == 0 || x == lens->width - 1 || y == lens->height - 1;
            uint16_t *picks = &camera->picks.items[lens_map_nearest(&frame->lens_map, lens, x, y)];
            *picks = (uint16_t)((*picks + 1) | (on_border ? PICKED_BY_BORDER : 0));
        }
    }
    camera->picked_lens = *lens;
    return true;
}

bool camera_silhouettes(Camera *camera, Silhouette *silhouettes, size_t count, Report *report)
{
    Frame *frame = &camera->frame;
    const Lens *lens = &frame->lens;
    for (size_t i = 0; i < count; i++)
        silhouettes[i] = (Silhouette){.id = silhouettes[i].id};
    bool ok = count == 0 || update_picks(camera, report);
    for (int i = 0; ok && count && i < lens->pane_count; i++) {
        ok = lens->pane_count == 1 || frame_open_pane(frame, &lens->panes[i], report);
        frame_aim_tiles(frame);
        ok = ok && frame_run(frame, &frame->bins, count, camera->kernels->draw_silhouette,
                             &(Tracing){camera, silhouettes}, report);
    }
    return ok;
}

// As it shows in the pane that has its centre, if it is one there.
static const SmallTarget *find_small_target(const Camera *camera, size_t instance)
{
    const Lens *lens = &camera->frame.lens;
    for (int i = 0; i < lens->pane_count; i++) {
        const SmallTarget *target = small_targets_find(&camera->targets[i], instance);
        if (target && rect_holds(lens->panes[i].part, (int)clamp_double(target->centre.x, 0, lens->width - 1),
                                 (int)clamp_double(target->centre.y, 0, lens->height - 1)))
            return target;
    }
    return NULL;
}

double silhouette_hidden_share(const Camera *camera, const Silhouette *silhouette, uint32_t visible_pixels)
{
    const SmallTarget *target =
        find_small_target(camera, scene_instance_index(camera->frame.shot.world->scene, silhouette->id));
    if (target && target->shows)
        return target->hidden_share;
    // A pixel's id is that of its nearest sample, so with four samples the ground at an object's foot takes pixels of
    // the outline without hiding anything. An object that is mostly outline has nothing else to go by.
    bool keeps_its_inside = silhouette->hidden_inner_pixels == 0 && 2 * silhouette->inner_pixels >= silhouette->pixels;
    return keeps_its_inside || visible_pixels >= silhouette->pixels ? 0
                                                                    : 1 - (double)visible_pixels / silhouette->pixels;
}
