#include "shadow/shadows.h"

#include "base/hash.h"
#include "base/invariants.h"

#include <sched.h>
#include <string.h>

// Pages are counted from the multiple of ANCHOR_STEP metres that is nearest to the eye, which keeps numbers small. The
// texels do not depend on it.
//
// A grid's columns and rows for each metre are multiples of 1 / AXIS_STEPS. Texels of up to 16 m then repeat from one
// anchor to the next, and a scene at map coordinates has the very shadows that it has at the origin.
enum { ANCHOR_STEP = 10000, AXIS_STEPS = ANCHOR_STEP / 16 };

// The sine of the lowest elevation, which is about the sun's own radius. Rays must meet the floors.
static const double LOWEST_SUN = 1.0 / 256;

// Texels from a storey's bottom to its floor. It is no round number, or rounding would scatter the points of a level
// roof over two storeys.
static const double FLOOR_HEIGHT = 0.5 * STOREY + 0.137;

void shadows_init(Shadows *shadows)
{
    *shadows = (Shadows){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void shadows_free(Shadows *shadows)
{
    ARRAY_FREE(shadows->casters);
    ARRAY_FREE(shadows->groups);
    ARRAY_FREE(shadows->pages);
    ARRAY_FREE(shadows->texels);
    ARRAY_FREE(shadows->land_texels);
    ARRAY_FREE(shadows->slots);
}

// The slot that holds the page, or the free one where it belongs.
static uint32_t *find_slot(const Shadows *shadows, const PageKey *key)
{
    for (size_t slot = hash_bytes(0, key, sizeof *key);; slot++) {
        uint32_t *number = &shadows->slots.items[slot & (shadows->slots.count - 1)];
        if (!*number || memcmp(&shadows->pages.items[*number - 1].key, key, sizeof *key) == 0)
            return number;
    }
}

// Frees the pages that no pass from `oldest_pass` on has needed, and those of the grids with a bit in `stale_grids`.
static void drop_pages(Shadows *shadows, uint64_t oldest_pass, uint64_t stale_grids)
{
    memset(shadows->slots.items, 0, shadows->slots.count * sizeof *shadows->slots.items);
    shadows->used_pages = shadows->next_free = 0;
    for (size_t i = 0; i < shadows->pages.count; i++) {
        Page *page = &shadows->pages.items[i];
        if (page->claimed_pass < oldest_pass || stale_grids >> page->key.grid & 1) {
            page->claimed_pass = 0;
        } else {
            *find_slot(shadows, &page->key) = (uint32_t)i + 1;
            shadows->used_pages++;
        }
    }
}

// Most of it is never touched, and so takes no memory. Growing drops the copies rather than touch it all.
static bool reserve_land_texels(Shadows *shadows, size_t pages, Report *report)
{
    if (!shadows->scenery->terrain || pages * PAGE_TEXELS <= shadows->land_texels.capacity)
        return true;
    ARRAY_FREE(shadows->land_texels);
    for (size_t i = 0; i < shadows->pages.count; i++)
        shadows->pages.items[i].land_signature = 0;
    return ARRAY_RESERVE(shadows->land_texels, pages * PAGE_TEXELS, report);
}

bool shadows_grow(Shadows *shadows, Report *report)
{
    enum { FEWEST_PAGES = 256, MAX_PAGES = INT32_MAX / PAGE_TEXELS };
    size_t count = shadows->pages.count ? 2 * shadows->pages.count : FEWEST_PAGES;
    while (count * 256 < (size_t)shadows->view->width * (size_t)shadows->view->height && count < 4096)
        count *= 2;
    if (count > MAX_PAGES)
        return FAIL(report, BOLO_ERROR_LIMIT, "the shadows pass the limit of 4 GB; use a smaller image or no shadows");
    if (!ARRAY_RESERVE(shadows->texels, count * PAGE_TEXELS, report) || !ARRAY_RESERVE(shadows->pages, count, report) ||
        !reserve_land_texels(shadows, count, report) || !ARRAY_RESERVE(shadows->slots, 2 * count, report))
        return false;
    shadows->pages.count = count;
    shadows->slots.count = 2 * count;
    drop_pages(shadows, 1, 0);
    shadows->out_of_pages = false;
    shadows->pass++;
    return true;
}

static double texel_size(int level)
{
    return (double)(UINT32_C(1) << level) / (1 << -FINEST_TEXEL_LOG2);
}

// Columns and rows for each texel along a floor, in steps of 1 / AXIS_STEPS. They suit a sun near this one, so that
// seen from it texels are square within an eighth, and change only when it has moved by several degrees.
static void choose_floor_axes(Vec3 sun, Vec3 steps[2])
{
    int exponent = 0;
    double mantissa = frexp(sun.z, &exponent), sine = ldexp(rint(8 * mantissa) / 8, exponent);
    double turns = ceil(4 * sqrt(1 - sine * sine) / sine); // in an eighth of a circle; none near the zenith
    Vec3 ahead = {0, -1, 0};
    if (turns > 0) {
        double scale = turns / max_double(fabs(sun.x), fabs(sun.y));
        ahead = vec3_normalize((Vec3){rint(sun.x * scale), rint(sun.y * scale), 0});
    }
    ahead = vec3_scale(ahead, AXIS_STEPS);
    steps[0] = (Vec3){rint(-ahead.y), rint(ahead.x), 0};
    steps[1] = (Vec3){rint(-ahead.x * sine), rint(-ahead.y * sine), 0};
}

static void lay_grid(ShadowGrid *grid, Vec3 sun, Vec3 anchor)
{
    grid->sun = sun;
    if (sun.z < LOWEST_SUN)
        sun = vec3_normalize((Vec3){sun.x, sun.y, LOWEST_SUN});
    Vec3 steps[2];
    choose_floor_axes(sun, steps);
    Mat3 on_floor = MAT3_IDENTITY;
    for (int i = 0; i < 2; i++) {
        Vec3 axis = on_floor.row[i] = vec3_scale(steps[i], 1.0 / AXIS_STEPS);
        grid->to_texels.row[i] = (Vec3){axis.x, axis.y, -vec3_dot(axis, sun) / sun.z};
        double metres = vec3_dot(steps[i], anchor) / AXIS_STEPS; // exact
        for (int level = 0; level < SHADOW_LEVELS; level++)
            grid->anchor_texel[level][i] = metres / texel_size(level) - floor(metres / texel_size(level));
    }
    grid->to_texels.row[2] = sun;
    grid->onto_floor = mat3_inverse(&on_floor);
    affine_to_rows(&(Affine){.linear = grid->to_texels}, grid->points_to_texels);
    affine_to_rows(&(Affine){.linear = mat3_inverse_transpose(&grid->to_texels)}, grid->normals_to_texels);
}

// `eye` is from the anchor.
static void place_eye(ShadowGrid *grid, int index, Vec3 eye)
{
    for (int level = 0; level < SHADOW_LEVELS; level++) {
        Vec3 offset = vec3_scale(eye, 1 / texel_size(level));
        double storey = floor((offset.z + FLOOR_HEIGHT) / STOREY);
        offset.z -= storey * STOREY;
        double x = vec3_dot(grid->to_texels.row[0], offset) + grid->anchor_texel[level][0] - 0.5;
        double y = vec3_dot(grid->to_texels.row[1], offset) + grid->anchor_texel[level][1] - 0.5;
        double column = floor(x / PAGE_STEP), row = floor(y / PAGE_STEP);
        grid->eye_page[level] =
            (PageKey){(int64_t)column, (int64_t)row, (int64_t)storey, (int16_t)index, (int16_t)level, 0};
        vec3_to_floats((Vec3){x - column * PAGE_STEP, y - row * PAGE_STEP, offset.z + FLOOR_HEIGHT},
                       grid->eye_texel[level]);
    }
}

// Returns the grid's bit if its pages were drawn for another sun.
static uint64_t aim_grid(Shadows *shadows, int index, Vec3 sun)
{
    ShadowGrid *grid = &shadows->grids[index];
    uint64_t stale = (uint64_t)!vec3_equal(sun, grid->sun) << index;
    lay_grid(grid, sun, shadows->anchor);
    place_eye(grid, index, vec3_sub(shadows->view->eye, shadows->anchor));
    return stale;
}

static Mat3 axes_toward(Vec3 sun)
{
    Vec3 across = fabs(sun.x) + fabs(sun.y) > 1e-9 ? vec3_normalize((Vec3){-sun.y, sun.x, 0}) : (Vec3){1, 0, 0};
    return (Mat3){{across, vec3_cross(sun, across), sun}};
}

// Returns a bit for each grid whose pages no longer hold.
static uint64_t aim_map(Shadows *shadows, int index, const SunStep *sun)
{
    ShadowMap *map = &shadows->maps[index];
    // One step starts where the last ended, and takes over that grid with its pages.
    map->from = 2 * index + vec3_equal(sun->from, shadows->grids[2 * index + 1].sun);
    map->to = map->from ^ 1;
    map->share = vec3_equal(sun->from, sun->to) ? 0 : (float)sun->share;
    Vec3 now = vec3_add(sun->from, vec3_scale(vec3_sub(sun->to, sun->from), sun->share));
    affine_to_rows(&(Affine){.linear = axes_toward(vec3_normalize(now))}, map->to_light);
    return aim_grid(shadows, map->from, sun->from) | (map->share > 0 ? aim_grid(shadows, map->to, sun->to) : 0);
}

bool shadows_begin_frame(Shadows *shadows, const World *world, const Scenery *scenery, const View *view, int views,
                         Report *report)
{
    const Scene *scene = world->scene;
    const ShadowPlan *plan = &world->shadows;
    size_t groups = (scene->instances.count + CASTER_GROUP - 1) / CASTER_GROUP;
    size_t group_groups = (groups + CASTER_GROUP - 1) / CASTER_GROUP;
    shadows->world = world;
    shadows->scenery = scenery;
    shadows->view = view;
    if (plan->count &&
        (!ARRAY_RESERVE(shadows->casters, groups, report) || !ARRAY_RESERVE(shadows->groups, group_groups, report) ||
         (!shadows->pages.count && !shadows_grow(shadows, report))))
        return false;
    if (!reserve_land_texels(shadows, shadows->pages.count, report))
        return false;
    shadows->casters.count = groups;

    Vec3 steps = vec3_scale(view->eye, 1.0 / ANCHOR_STEP);
    Vec3 anchor = vec3_scale((Vec3){rint(steps.x), rint(steps.y), 0}, ANCHOR_STEP);
    bool is_winter = scene->landscape && world->trees != &scene->landscape->trees;
    bool holds = shadows->scene_revision == scene->revision && shadows->was_winter == is_winter &&
                 vec3_equal(anchor, shadows->anchor) && plan->count == shadows->plan.count;
    shadows->scene_revision = scene->revision;
    shadows->was_winter = is_winter;
    shadows->anchor = anchor;
    shadows->plan = *plan;
    uint64_t stale_grids = holds ? 0 : UINT64_MAX;
    for (int i = 0; i < plan->count; i++)
        stale_grids |= aim_map(shadows, i, &plan->suns[i]);
    if (shadows->used_pages > (stale_grids ? 0 : shadows->pages.count / 2))
        drop_pages(shadows, shadows->pass >= (uint64_t)views ? shadows->pass + 1 - (uint64_t)views : 1, stale_grids);
    shadows->pass++;
    shadows->out_of_pages = false;
    atomic_store(&shadows->pages_drawn, 0);
    return true;
}

static void set_ball(CasterBalls *balls, size_t index, Vec3 low, Vec3 high)
{
    Vec3 centre = vec3_scale(vec3_add(low, high), 0.5);
    balls->centre[0][index] = (float)centre.x;
    balls->centre[1][index] = (float)centre.y;
    balls->centre[2][index] = (float)centre.z;
    balls->radius[index] = (float)(0.501 * vec3_length(vec3_sub(high, low)) + 1e-6 * vec3_length(centre));
}

void shadows_note_casters(Shadows *shadows, size_t group, const Affine to_world[CASTER_GROUP], unsigned casting)
{
    CasterBalls *balls = &shadows->casters.items[group], *parent = &shadows->groups.items[group / CASTER_GROUP];
    Vec3 all_low = {INFINITY, INFINITY, INFINITY}, all_high = vec3_scale(all_low, -1);
    for (size_t i = 0; i < CASTER_GROUP; i++) {
        balls->radius[i] = -INFINITY;
        if (!(casting >> i & 1))
            continue;
        const Box *box = &world_model(shadows->world, group * CASTER_GROUP + i)->meshlets.box;
        const Vec3 *row = to_world[i].linear.row;
        Mat3 reach = {{vec3_abs(row[0]), vec3_abs(row[1]), vec3_abs(row[2])}};
        Vec3 centre = vec3_sub(affine_apply(&to_world[i], vec3_from_floats(box->centre)), shadows->anchor);
        Vec3 extent = mat3_apply(&reach, vec3_from_floats(box->extent));
        set_ball(balls, i, vec3_sub(centre, extent), vec3_add(centre, extent));
        all_low = vec3_min(all_low, vec3_sub(centre, extent));
        all_high = vec3_max(all_high, vec3_add(centre, extent));
    }
    parent->radius[group % CASTER_GROUP] = -INFINITY;
    if (casting)
        set_ball(parent, group % CASTER_GROUP, all_low, all_high);
}

static Page *find_or_add(Shadows *shadows, const PageKey *key)
{
    uint32_t *slot = find_slot(shadows, key);
    if (*slot)
        return &shadows->pages.items[*slot - 1];
    if (shadows->used_pages == shadows->pages.count) {
        shadows->out_of_pages = true;
        return NULL;
    }
    while (shadows->pages.items[shadows->next_free].claimed_pass)
        shadows->next_free++;
    Page *page = &shadows->pages.items[shadows->next_free++];
    *slot = (uint32_t)shadows->next_free;
    shadows->used_pages++;
    page->key = *key;
    page->signature = page->land_signature = 0;
    return page;
}

Page *shadows_claim(Shadows *shadows, const PageKey *key, bool *must_update)
{
    pthread_mutex_lock(&shadows->lock);
    Page *page = find_or_add(shadows, key);
    *must_update = page && page->claimed_pass != shadows->pass;
    if (*must_update)
        page->claimed_pass = shadows->pass;
    pthread_mutex_unlock(&shadows->lock);
    // Whoever draws a page needs no other, so the wait is short and cannot be circular.
    while (page && !*must_update && atomic_load_explicit(&page->ready_pass, memory_order_acquire) != shadows->pass)
        sched_yield();
    return page;
}

void shadows_publish(const Shadows *shadows, Page *page)
{
    ASSERT(page->claimed_pass == shadows->pass && page->signature);
    atomic_store_explicit(&page->ready_pass, shadows->pass, memory_order_release);
}

// On its floor, from the anchor. The page's texels count nearness from there.
static Vec3 page_centre(const ShadowGrid *grid, const PageKey *key)
{
    const double *anchor = grid->anchor_texel[key->level];
    Vec3 texel = {(double)key->column * PAGE_STEP + 0.5 * PAGE_SIDE - anchor[0],
                  (double)key->row * PAGE_STEP + 0.5 * PAGE_SIDE - anchor[1], (double)key->storey * STOREY};
    return vec3_scale(mat3_apply(&grid->onto_floor, texel), texel_size(key->level));
}

float shadows_eye_nearness(const Shadows *shadows, const PageKey *key)
{
    const ShadowGrid *grid = &shadows->grids[key->grid];
    Vec3 eye = vec3_sub(vec3_sub(shadows->view->eye, shadows->anchor), page_centre(grid, key));
    return (float)(vec3_dot(grid->to_texels.row[2], eye) / texel_size(key->level));
}

View shadows_page_view(const Shadows *shadows, const PageKey *key)
{
    const ShadowGrid *grid = &shadows->grids[key->grid];
    const Vec3 *row = grid->to_texels.row;
    double size = texel_size(key->level);
    return (View){
        .eye = vec3_add(shadows->anchor, page_centre(grid, key)),
        .to_screen = {{vec3_scale(row[0], 1 / size), vec3_scale(row[1], 1 / size), vec3_scale(row[2], -1 / size)}},
        .orthographic = true,
        .is_shadow = true,
        .near = -1e30F,
        .far = 1e30F,
        .focal_length = 1 / size,
        .width = PAGE_SIDE,
        .height = PAGE_SIDE,
        .samples = 1,
        .reach = key->reach};
}

void shadows_validate(const Shadows *shadows)
{
    size_t claimed = 0, listed = 0;
    for (size_t i = 0; i < shadows->pages.count; i++) {
        const Page *page = &shadows->pages.items[i];
        ASSERT(page->claimed_pass || i >= shadows->next_free);
        if (!page->claimed_pass)
            continue;
        claimed++;
        ASSERT(page->claimed_pass <= shadows->pass && page->ready_pass == page->claimed_pass && page->signature);
        ASSERT(page->key.grid < 2 * shadows->plan.count && page->key.level < SHADOW_LEVELS);
        ASSERT(*find_slot(shadows, &page->key) == i + 1);
    }
    for (size_t i = 0; i < shadows->slots.count; i++)
        listed += shadows->slots.items[i] != 0;
    ASSERT(claimed == shadows->used_pages && listed == claimed);
}
