#include "render/small_targets.h"

#include "sensor/optics_blur.h"

#include <stdlib.h>
#include <string.h>

enum { RANKS = 32, LARGEST_STAMP = TARGET_LONGEST + 2 + 8 * MAX_BLUR };

static const double NARROWEST = 1.0 / 256; // pixels that a window spans; floats could not place a finer one

bool small_targets_begin(SmallTargets *targets, const Frame *frame, Report *report)
{
    const Optics *optics = &frame->shot.spec->optics;
    size_t instances = frame->shot.world->scene->instances.count;
    targets->most =
        optics->blur > 0 && !frame->shading.view.orthographic && instances ? (size_t)optics->small_targets : 0;
    targets->chosen.count = 0;
    if (!targets->most)
        return true;
    if (!ARRAY_RESERVE(targets->ranks, instances, report))
        return false;
    memset(targets->ranks.items, 0, instances);
    return true;
}

// False unless the draw is a small target in the view.
static bool find_bounds(const View *view, const DrawCall *draw, TargetBounds *bounds)
{
    const Box *box = &draw->model->meshlets.box;
    Affine to_screen = affine_from_rows(draw->to_screen);
    Vec3 centre = vec3_from_floats(box->centre), extent = vec3_from_floats(box->extent);
    *bounds = (TargetBounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, INFINITY, 0};
    ImagePoint *low = &bounds->low, *high = &bounds->high;
    for (int i = 0; i < 8; i++) {
        Vec3 signs = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        Vec3 corner = affine_apply(&to_screen, vec3_add(centre, vec3_mul(extent, signs)));
        if (!(corner.z >= view->near && corner.z <= view->far))
            return false;
        bounds->nearest = min_double(bounds->nearest, corner.z);
        bounds->farthest = max_double(bounds->farthest, corner.z);
        ImagePoint place = {corner.x / corner.z, corner.y / corner.z};
        *low = (ImagePoint){min_double(low->x, place.x), min_double(low->y, place.y)};
        *high = (ImagePoint){max_double(high->x, place.x), max_double(high->y, place.y)};
        if (!(max_double(high->x - low->x, high->y - low->y) <= TARGET_LONGEST))
            return false;
    }
    return min_double(high->x - low->x, high->y - low->y) <= TARGET_WIDEST &&
           2 * max_double(low->x, -high->x) < view->width && 2 * max_double(low->y, -high->y) < view->height;
}

// Where their number is bounded, objects with few copies go first, so that a field of stones cannot crowd out the one
// drone. An order by size or distance would change as things move, and make them flicker after all.
void small_targets_note(const SmallTargets *targets, const Frame *frame, const DrawCall *draw)
{
    TargetBounds bounds;
    if (find_bounds(&frame->shading.view, draw, &bounds))
        targets->ranks.items[draw->order] =
            (uint8_t)(32 - __builtin_clz((unsigned)drawn_instance(frame->shot.world, draw)->object->live_count));
}

static void widen(double *low, double *high)
{
    double lack = max_double(NARROWEST - (*high - *low), 0);
    *low -= lack / 2;
    *high += lack / 2;
}

// The stamp's first column, or row, and the one after its last.
static void span_stamp(double centre, double size, int reach, int *first, int *end)
{
    *first = (int)floor(centre - size / 2) - reach;
    *end = min_int((int)ceil(centre + size / 2), *first + reach + TARGET_LONGEST + 2) + reach;
}

// Leaves it empty if the lens does not show the target.
static void place_stamp(const Frame *frame, SmallTarget *target)
{
    const Lens *lens = &frame->lens;
    ImagePoint low = target->bounds.low, high = target->bounds.high, size = {high.x - low.x, high.y - low.y};
    ImagePoint centre, along_x, along_y;
    if (!lens_project(lens, frame->pane, (ImagePoint){low.x + size.x / 2, low.y + size.y / 2}, &centre, &along_x,
                      &along_y) ||
        max_double(fabs(centre.x) - lens->width, fabs(centre.y) - lens->height) > LARGEST_STAMP)
        return;
    target->centre = (ImagePoint){centre.x + 0.5 * lens->width, centre.y + 0.5 * lens->height};
    target->size = (ImagePoint){size.x * along_x.x, size.y * along_y.y};
    target->area = size.x * size.y * (along_x.x * along_y.y - along_x.y * along_y.x);
    Rect *stamp = &target->stamp_pixels;
    int reach = blur_reach(frame->shot.spec->optics.blur);
    span_stamp(target->centre.x, fabs(target->size.x), reach, &stamp->left, &stamp->right);
    span_stamp(target->centre.y, fabs(target->size.y), reach, &stamp->top, &stamp->bottom);
}

static void place_target(const Frame *frame, SmallTarget *target, uint32_t instance)
{
    const View *view = &frame->shading.view;
    DrawCall draw = instance_draw(frame->shot.world, view, instance);
    *target = (SmallTarget){.instance = instance};
    find_bounds(view, &draw, &target->bounds);
    ImagePoint *low = &target->bounds.low, *high = &target->bounds.high;
    widen(&low->x, &high->x);
    widen(&low->y, &high->y);
    double x = 0.5 * view->width, y = 0.5 * view->height;
    Rect touched = {(int)floor(low->x + x), (int)floor(low->y + y), (int)ceil(high->x + x), (int)ceil(high->y + y)};
    target->pixels = rect_intersect(touched, (Rect){0, 0, view->width, view->height});
    place_stamp(frame, target);
}

static size_t stamp_length(const SmallTarget *target)
{
    Rect stamp = target->stamp_pixels;
    return (size_t)rect_width(stamp) * (size_t)rect_height(stamp);
}

static bool reserve_stamps(SmallTargets *targets, Report *report)
{
    size_t length = 0;
    for (size_t i = 0; i < targets->chosen.count; i++)
        length += stamp_length(&targets->chosen.items[i]);
    if (!ARRAY_RESERVE(targets->stamps, length + 1, report))
        return false;
    float *next = targets->stamps.items;
    for (size_t i = 0; i < targets->chosen.count; i++) {
        targets->chosen.items[i].stamp = next;
        next += stamp_length(&targets->chosen.items[i]);
    }
    return true;
}

bool small_targets_choose(SmallTargets *targets, Frame *frame, Report *report)
{
    size_t instances = targets->most ? frame->shot.world->scene->instances.count : 0, room[RANKS] = {0}, count = 0;
    uint8_t *ranks = targets->ranks.items;
    for (size_t i = 0; i < instances; i++)
        if (ranks[i])
            room[ranks[i]]++;
    for (int rank = 1; rank < RANKS; rank++) {
        room[rank] = room[rank] < targets->most - count ? room[rank] : targets->most - count;
        count += room[rank];
    }
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(targets->chosen, count, report))
        return false;
    for (size_t i = 0; i < instances; i++) {
        if (!room[ranks[i]])
            continue;
        room[ranks[i]]--;
        ranks[i] = TARGET_CHOSEN;
        place_target(frame, &targets->chosen.items[targets->chosen.count++], (uint32_t)i);
    }
    bins_remove_draws(&frame->bins, ranks, TARGET_CHOSEN);
    return reserve_stamps(targets, report) &&
           target_tree_build(&targets->tree, &targets->chosen.items->bounds, sizeof(SmallTarget), count, report);
}

static int compare_to_target(const void *instance, const void *target)
{
    size_t left = *(const size_t *)instance, right = ((const SmallTarget *)target)->instance;
    return (left > right) - (left < right);
}

const SmallTarget *small_targets_find(const SmallTargets *targets, size_t instance)
{
    if (!is_small_target(targets, instance))
        return NULL;
    return bsearch(&instance, targets->chosen.items, targets->chosen.count, sizeof(SmallTarget), compare_to_target);
}

// How the light of each of a window's columns, or rows, falls on the `count` of a stamp. `centre` counts from its edge.
static void spread_window(double centre, double size, double blur, int count,
                          float shares[TARGET_WINDOW][LARGEST_STAMP])
{
    double step = size / TARGET_WINDOW, deviation = sqrt(blur * blur + step * step / 12);
    for (int i = 0; i < TARGET_WINDOW; i++)
        blur_spot(centre - size / 2 + (i + 0.5) * step, deviation, count, shares[i]);
}

void small_target_stamp(const Frame *frame, const SmallTarget *target, const float *excess)
{
    Rect stamp = target->stamp_pixels;
    int width = rect_width(stamp), height = rect_height(stamp);
    float across[TARGET_WINDOW][LARGEST_STAMP], down[TARGET_WINDOW][LARGEST_STAMP];
    spread_window(target->centre.x - stamp.left, target->size.x, frame->shot.spec->optics.blur, width, across);
    spread_window(target->centre.y - stamp.top, target->size.y, frame->shot.spec->optics.blur, height, down);

    float area = (float)(target->area / (TARGET_WINDOW * TARGET_WINDOW)); // of one of the window's pixels
    memset(target->stamp, 0, stamp_length(target) * sizeof(float));
    for (int row = 0; row < TARGET_WINDOW; row++) {
        float line[LARGEST_STAMP] = {0};
        for (int column = 0; column < TARGET_WINDOW; column++)
            for (int x = 0; x < width; x++)
                line[x] += excess[row * TARGET_WINDOW + column] * across[column][x];
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                target->stamp[y * width + x] += line[x] * (down[row][y] * area);
    }
}

void small_targets_erase(const SmallTargets *targets, const Frame *frame)
{
    for (size_t i = 0; i < targets->chosen.count; i++) {
        const SmallTarget *target = &targets->chosen.items[i];
        Rect rect = target->pixels;
        int width = rect_width(rect);
        for (ptrdiff_t y = rect.top; y < rect.bottom && target->was_hit; y++)
            memcpy(frame->drawn.temperature + y * frame->shading.view.width + rect.left,
                   target->background + (y - rect.top) * width, (size_t)width * sizeof(float));
    }
}

void small_targets_free(SmallTargets *targets)
{
    ARRAY_FREE(targets->ranks);
    ARRAY_FREE(targets->chosen);
    ARRAY_FREE(targets->stamps);
    target_tree_free(&targets->tree);
}
