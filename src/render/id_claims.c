#include "render/id_claims.h"

#include "sensor/optics_blur.h"

#include <stdlib.h>

// A claim on each pixel at and next to the target that it changes visibly. The weaker serve if another takes the first.
static bool claim_for_target(IdClaims *claims, const Frame *frame, const Pane *pane, const SmallTarget *target,
                             Report *report)
{
    const Lens *lens = &frame->lens;
    Rect stamp = target->stamp_pixels, image = pane->part;
    int reach = blur_reach(frame->shot.spec->optics.blur);
    if (!rect_overlaps(rect_inset(stamp, reach, reach), image))
        return true;
    const TargetBounds *bounds = &target->bounds;
    const double stretch = pane_stretch(
        lens, pane, (ImagePoint){(bounds->low.x + bounds->high.x) / 2, (bounds->low.y + bounds->high.y) / 2});
    Rect near = rect_intersect(rect_inset(stamp, reach - 1, reach - 1), image);
    for (int y = near.top; y < near.bottom; y++) {
        for (int x = near.left; x < near.right; x++) {
            float glow = fabsf(target->stamp[(y - stamp.top) * rect_width(stamp) + x - stamp.left]);
            Claim claim = {target->instance,
                           (uint32_t)(y * lens->width + x),
                           glow,
                           (float)(target->depth * stretch),
                           (float)(bounds->nearest * stretch),
                           (float)(bounds->farthest * stretch)};
            if (glow >= target->least_glow && !ARRAY_PUSH(claims->open, claim, report))
                return false;
        }
    }
    return true;
}

static bool claim_for_targets(IdClaims *claims, const Frame *frame, const SmallTargets *targets, Report *report)
{
    for (int pane = 0; pane < frame->lens.pane_count; pane++) {
        for (size_t i = 0; i < targets[pane].chosen.count; i++) {
            const SmallTarget *target = &targets[pane].chosen.items[i];
            if (target->shows &&
                spec_is_labelled(&frame->shot.world->scene->instances.items[target->instance].object->merged) &&
                !claim_for_target(claims, frame, &frame->lens.panes[pane], target, report))
                return false;
        }
    }
    return true;
}

// Leaves unserved only the labelled instances that have no pixel and are no small targets. False if there are none.
static bool find_missing(const Frame *frame, const SmallTargets *targets, bool *is_served)
{
    const Scene *scene = frame->shot.world->scene;
    bolo_id latest = 0;
    memset(is_served, 0, scene->instances.count * sizeof *is_served);
    for (int y = 0; y < frame->lens.height; y++) {
        for (int x = 0; x < frame->lens.width; x++) {
            bolo_id id = frame->whole.ids[lens_map_nearest(&frame->lens_map, &frame->lens, x, y)];
            if (id && id != latest)
                is_served[scene_instance_index(frame->shot.world->scene, latest = id)] = true;
        }
    }
    bool any = false;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        is_served[i] |= !instance->visible || !spec_is_labelled(&instance->object->merged);
        for (int pane = 0; pane < frame->lens.pane_count; pane++)
            is_served[i] |= is_small_target(&targets[pane], i);
        any |= !is_served[i];
    }
    return any;
}

// A claim of strength 1 on the sensor's pixel that a drawn one falls in, if there is one.
static bool claim_for_drawn_pixel(IdClaims *claims, const Frame *frame, uint32_t instance, int x, int y, Report *report)
{
    const Lens *lens = &frame->lens;
    const Pane *pane = lens_pane_at(lens, y);
    ImagePoint place, along_x, along_y;
    if (!lens_project(lens, pane, pane_place(lens, pane, x, y), &place, &along_x, &along_y))
        return true;
    double column = floor(place.x + 0.5 * lens->width), row = floor(place.y + 0.5 * lens->height);
    if (column < pane->part.left || column >= pane->part.right || row < pane->part.top || row >= pane->part.bottom)
        return true;
    Claim claim = {instance, (uint32_t)(row * lens->width + column), 1, .nearest = INFINITY};
    if (frame->whole.depth)
        claim.depth = frame->whole.depth[(size_t)y * (size_t)lens->drawn_width + (size_t)x];
    return ARRAY_PUSH(claims->open, claim, report);
}

static int compare_numbers(double left, double right)
{
    return (left > right) - (left < right);
}

static int compare_places(const void *a, const void *b)
{
    const Claim *left = a, *right = b;
    return left->instance != right->instance ? compare_numbers(left->instance, right->instance)
                                             : compare_numbers(left->pixel, right->pixel);
}

static int compare_strengths(const void *a, const void *b)
{
    int order = compare_numbers(((const Claim *)b)->strength, ((const Claim *)a)->strength);
    return order ? order : compare_places(a, b);
}

// Makes one of the claims that an instance has on one pixel.
static void merge_claims(IdClaims *claims)
{
    Claim *items = claims->open.items;
    size_t count = 1;
    qsort(items, claims->open.count, sizeof *items, compare_places);
    for (size_t i = 1; i < claims->open.count; i++) {
        Claim *last = &items[count - 1];
        if (compare_places(last, &items[i]) != 0) {
            items[count++] = items[i];
        } else {
            last->strength += items[i].strength;
            last->depth = fminf(last->depth, items[i].depth);
        }
    }
    claims->open.count = count;
}

// For those that were drawn, but only in pixels that none of the sensor's takes its id from.
static bool claim_for_missing(IdClaims *claims, const Frame *frame, const SmallTargets *targets, Report *report)
{
    if (!find_missing(frame, targets, claims->is_served.items))
        return true;
    const bolo_id *id = frame->whole.ids;
    bolo_id latest = 0;
    uint32_t instance = 0;
    for (int y = 0; y < frame->lens.drawn_height && lens_pane_at(&frame->lens, y); y++) {
        for (int x = 0; x < frame->lens.drawn_width; x++, id++) {
            if (*id && *id != latest)
                instance = (uint32_t)scene_instance_index(frame->shot.world->scene, latest = *id);
            if (*id && !claims->is_served.items[instance] &&
                !claim_for_drawn_pixel(claims, frame, instance, x, y, report))
                return false;
        }
    }
    if (claims->open.count)
        merge_claims(claims);
    return true;
}

static bool has_labelled_objects(const Scene *scene)
{
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->live_count && spec_is_labelled(&scene->objects.items[i]->merged))
            return true;
    return false;
}

static size_t count_pixels(const Lens *lens)
{
    return (size_t)lens->width * (size_t)lens->height;
}

bool id_claims_gather(IdClaims *claims, const Frame *frame, const SmallTargets *targets, Report *report)
{
    bool resamples = lens_resamples(&frame->lens);
    claims->open.count = 0;
    if ((!frame->whole.ids && !frame->whole.depth) || (!targets[0].chosen.count && !resamples) ||
        !has_labelled_objects(frame->shot.world->scene))
        return true;
    return ARRAY_RESERVE(claims->is_served, frame->shot.world->scene->instances.count, report) &&
           ARRAY_RESERVE(claims->is_taken, count_pixels(&frame->lens), report) &&
           (!resamples || claim_for_missing(claims, frame, targets, report)) &&
           claim_for_targets(claims, frame, targets, report);
}

// Gives each instance the strongest of its claims whose pixel is still free.
void id_claims_serve(IdClaims *claims, const Frame *frame, const Images *results)
{
    if (claims->open.count == 0)
        return;
    memset(claims->is_served.items, 0, frame->shot.world->scene->instances.count * sizeof(bool));
    memset(claims->is_taken.items, 0, count_pixels(&frame->lens) * sizeof(bool));
    qsort(claims->open.items, claims->open.count, sizeof(Claim), compare_strengths);
    for (const Claim *claim = claims->open.items; claim < claims->open.items + claims->open.count; claim++) {
        if (claims->is_served.items[claim->instance] || claims->is_taken.items[claim->pixel])
            continue;
        claims->is_served.items[claim->instance] = claims->is_taken.items[claim->pixel] = true;
        const bolo_id id = frame->shot.world->scene->instances.items[claim->instance].id;
        const bool was_own = results->ids && results->ids[claim->pixel] == id;
        if (results->ids)
            results->ids[claim->pixel] = id;
        if (results->triangles && !was_own)
            results->triangles[claim->pixel] = CLAIMED;
        float *depth = results->depth ? &results->depth[claim->pixel] : NULL;
        if (depth && (*depth < claim->nearest || *depth > claim->farthest))
            *depth = claim->depth;
    }
}

void id_claims_free(IdClaims *claims)
{
    ARRAY_FREE(claims->open);
    ARRAY_FREE(claims->is_served);
    ARRAY_FREE(claims->is_taken);
}
