#include "shadow/shadows_kernel.h"

#include "base/clock.h"
#include "base/hash.h"
#include "raster/cull_kernel.h"
#include "raster/visibility_kernel.h"

// ---- Checking and drawing a page ------------------------------------------------------------------------------------

// A bit for each ball that reaches into the page's column. `to_screen` is from the anchor, and makes at most
// `per_metre` texels of a metre.
static unsigned balls_in_page(const CasterBalls *balls, const float to_screen[3][4], float per_metre)
{
    float margin = 0.5F * PAGE_SIDE + 1e-6F * (fabsf(to_screen[0][3]) + fabsf(to_screen[1][3]));
    unsigned inside = 0;
    for (unsigned first = 0; first < CASTER_GROUP; first += LANES) {
        vfloat3 centre = load_columns(balls->centre, first);
        vfloat off_axis = vf_max(vf_abs(vf3_affine(to_screen[0], centre)), vf_abs(vf3_affine(to_screen[1], centre)));
        vfloat reach = vf_load(balls->radius + first) * per_metre + margin;
        inside |= vm_bits(vf_less_equal(off_axis, reach)) << first;
    }
    return inside;
}

// Under a metre in two directions, as people and posts are. Asked of the rest pose, so that a stride changes nothing.
static bool is_slight(const Box *box, const Affine *to_world)
{
    Mat3 axes = mat3_transpose(&to_world->linear);
    int wide = 0;
    for (int i = 0; i < 3; i++)
        wide += 2 * box->extent[i] * vec3_length(axes.row[i]) >= 1;
    return wide < 2;
}

// Under four texels either way. In a town, those have a quarter of the triangles.
static bool is_speck(const Box *box, const float to_screen[3][4])
{
    bool is_small = true;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = to_screen[axis];
        is_small &=
            fabsf(row[0]) * box->extent[0] + fabsf(row[1]) * box->extent[1] + fabsf(row[2]) * box->extent[2] < 2;
    }
    return is_small;
}

// Adds an instance to the signature if it reaches into the page, and then draws it if there is a tile.
static uint64_t visit_caster(const Shadows *shadows, size_t index, const View *view, int map, Tile *tile,
                             uint64_t signature)
{
    const Instance *instance = world_instance(shadows->world, index);
    const Casting *casting = &shadows->plan.castings[map];
    const double stood = world_stood(shadows->world, instance);
    if (stood < casting->least_stay || (casting->only_newcomers && isinf(stood)))
        return signature;
    const Object *object = instance->object;
    DrawCall draw = {.model = world_model(shadows->world, index), .materials = object->materials.items};
    Affine to_world = world_transform(shadows->world, index);
    if (casting->only_wide && is_slight(&object->merged.model->meshlets.box, &to_world))
        return signature;
    view_place(view, &to_world, draw.to_screen);
    const DrawCall *placed = &draw; // C17 does not add const to a pointer to arrays
    if (casting->only_wide && is_speck(&draw.model->meshlets.box, placed->to_screen))
        return signature;
    if (!box_may_show(view, placed->to_screen, &draw.model->meshlets.box, (Rect){0, 0, PAGE_SIDE, PAGE_SIDE}))
        return signature;
    if (tile)
        per_isa(draw_model)(tile, &draw);
    return hash_bytes(hash_combine(signature, object->revision + draw.model->pose), draw.to_screen,
                      sizeof draw.to_screen);
}

static uint64_t visit_casters(const Shadows *shadows, const Page *page, const View *view, Tile *tile)
{
    DrawCall anchor;
    view_place(view, &(Affine){MAT3_IDENTITY, shadows->anchor}, anchor.to_screen);
    const float(*to_screen)[4] = ((const DrawCall *)&anchor)->to_screen;
    float per_metre = (float)max_double(vec3_length(view->to_screen.row[0]), vec3_length(view->to_screen.row[1]));
    int map = page->key.grid / 2;
    uint64_t signature = 0;
    for (size_t first = 0; first < shadows->casters.count; first += CASTER_GROUP) {
        FOR_EACH_LANE (i, balls_in_page(&shadows->groups.items[first / CASTER_GROUP], to_screen, per_metre)) {
            if (first + i >= shadows->casters.count)
                break;
            FOR_EACH_LANE (k, balls_in_page(&shadows->casters.items[first + i], to_screen, per_metre))
                signature = visit_caster(shadows, (first + i) * CASTER_GROUP + k, view, map, tile, signature);
        }
    }
    return signature;
}

// Terrain and trees change only with the scene's revision, but the window of grass moves.
static uint64_t tuft_signature(const Shadows *shadows, const View *view)
{
    return view_gets_tuft_shadows(view) ? shadows->scenery->tuft_window : 0;
}

static uint64_t page_signature(const Shadows *shadows, const View *view, uint64_t casters)
{
    return hash_combine(casters, tuft_signature(shadows, view)) | 1;
}

static void draw_landscape(Tile *tile, const Scenery *scenery)
{
    per_isa(draw_terrain)(tile, scenery->terrain);
    per_isa(draw_plants)(tile, scenery, view_gets_tuft_shadows(tile->view));
    per_isa(finish_patches)(tile);
}

// A page that is drawn a second time is likely to be again, so from then on it keeps a copy of its landscape.
static void lay_landscape(Shadows *shadows, Tile *tile, Page *page)
{
    float *copy = shadows->land_texels.items + (page - shadows->pages.items) * PAGE_TEXELS;
    uint64_t signature = hash_combine(LANES, tuft_signature(shadows, tile->view)) | 1; // blocks differ by back end
    if (page->land_signature == signature) {
        memcpy(tile->nearness, copy, PAGE_TEXELS * sizeof *copy);
        return;
    }
    draw_landscape(tile, shadows->scenery);
    if (page->signature) {
        memcpy(copy, tile->nearness, PAGE_TEXELS * sizeof *copy);
        page->land_signature = signature;
    }
}

static void update_page(Shadows *shadows, ShadowWorker *worker, Page *page, float *texels)
{
    View view = shadows_page_view(shadows, &page->key);
    if (page->signature && page->signature == page_signature(shadows, &view, visit_casters(shadows, page, &view, NULL)))
        return;

    Tile *tile = &worker->tile;
    tile->view = &view;
    tile->width = tile->height = tile->size = PAGE_SIDE;
    tile->depth_only = true;
    tile->nearness = worker->plane;
    per_isa(tile_clear)(tile);
    if (shadows->scenery->terrain && !shadows->plan.castings[page->key.grid / 2].only_newcomers)
        lay_landscape(shadows, tile, page);
    page->signature = page_signature(shadows, &view, visit_casters(shadows, page, &view, tile));
    per_isa(finish_patches)(tile);
    if (ASSERTIONS)
        per_isa(tile_validate)(tile);
    per_isa(tile_copy_out)(tile, tile->nearness, texels, PAGE_SIDE);
    tile->view = NULL;
    atomic_fetch_add_explicit(&shadows->pages_drawn, 1, memory_order_relaxed);
}

// Where the page's texels start, once it is up to date. If there is no room for it, some other page's.
SIMD_APART int32_t fetch_page(Shadows *shadows, ShadowWorker *worker, const PageKey *key)
{
    bool must_update = false;
    Page *page = shadows_claim(shadows, key, &must_update);
    if (!page)
        return 0;
    int32_t start = (int32_t)(page - shadows->pages.items) * PAGE_TEXELS;
    if (must_update) {
        double began = worker->is_timed ? clock_seconds() : 0;
        update_page(shadows, worker, page, shadows->texels.items + start);
        worker->seconds += worker->is_timed ? clock_seconds() - began : 0;
        shadows_publish(shadows, page);
    }
    return start;
}

// ---- Reading a map --------------------------------------------------------------------------------------------------

// A page's place packs its level, and its column and row counted from the eye's page.
enum { PLACE_BITS = 13, PLACE_MIDDLE = 1 << (PLACE_BITS - 1), PLACE_MASK = (1 << PLACE_BITS) - 1 };
#define PLACE_OF_SLIVERS INT32_MIN

// The columns or rows from the eye's page that a place can count.
static const double MAX_TEXELS = (PLACE_MIDDLE - 2.0) * PAGE_STEP;

// Texels are never so small that a point would be more of them from the eye than this, which leaves room for the slant
// of a grid.
static const double FARTHEST_TEXELS = 0.99 * MAX_TEXELS;

// The four texels around each point.
typedef struct Taps {
    vint place, storey;    // the page
    uint32_t texel[LANES]; // the first tap within it
    vfloat weight_x, weight_y;
    vfloat nearness;         // of the point, to the sun
    vfloat slope_x, slope_y; // of its plane, for each texel
} Taps;

// The level whose texels are one to two pixels wide. It follows the distance, so turning the camera changes nothing.
SIMD_INLINE vint choose_level(vfloat3 position, float squared_per_distance, float least_squared)
{
    vfloat squared = vf_max(vf3_dot(position, position) * squared_per_distance, vf_splat(least_squared));
    vint level = ((vf_bits(squared) >> 23) + (2 - 127 - 2 * FINEST_TEXEL_LOG2)) >> 1;
    return vi_min(vi_max(level, vi_splat(0)), vi_splat(SHADOW_LEVELS - 1));
}

// Splits a coordinate into its page, its texel there and the fraction.
SIMD_INLINE vfloat split_coordinate(vfloat x, vint *page, vfloat *texel)
{
    x = vf_clamp(x, (float)-MAX_TEXELS, (float)MAX_TEXELS);
    vfloat whole = vf_floor(x), pages = vf_floor(vf_fma(whole, vf_splat(1.0F / PAGE_STEP), vf_splat(0.5F / PAGE_STEP)));
    *page = vf_truncate(pages);
    *texel = vf_fma(pages, vf_splat(-PAGE_STEP), whole);
    return x - whole;
}

// In texels of the level: from the eye's page, but the nearness from the eye. Also sets the taps' storey and plane.
SIMD_INLINE vfloat3 place_receiver(const ShadowGrid *grid, const Receivers *receivers, int i, vint level, Taps *taps)
{
    vfloat per_metre = vf_from_bits((127 - FINEST_TEXEL_LOG2 - level) * (1 << 23));
    const float *first_eye = grid->eye_texel[vi_first(level)];
    vfloat eye[4] = {vf_splat(first_eye[0]), vf_splat(first_eye[1]), vf_splat(first_eye[2])};
    if (vm_bits(vi_equal(level, vi_splat(vi_first(level)))) != ALL_LANES)
        vf_gather_records(grid->eye_texel, level, sizeof *grid->eye_texel, eye);
    vfloat3 normal = vf3_transform_direction(grid->normals_to_texels, receivers->normal[i]);
    vfloat steepness = -1.0F / vf_max(normal.z, vf_splat(0.01F));
    taps->slope_x = normal.x * steepness;
    taps->slope_y = normal.y * steepness;

    // Lifting the point off its surface, unlike moving it toward the sun, opens no gap at a caster's foot.
    vfloat lift = vf_fma(per_metre, vf_splat(receivers->slack_metres), vf_splat(receivers->slack_texels));
    vfloat3 point = vf3_fma(receivers->position[i], per_metre, vf3_scale(receivers->normal[i], lift));
    vfloat storey = vf_floor((point.z + eye[2]) * (1.0F / STOREY));
    taps->storey = vf_truncate(storey);
    vfloat3 lowered = {point.x, point.y, vf_fma(storey, vf_splat(-STOREY), point.z)};
    const float(*rows)[4] = grid->points_to_texels;
    return (vfloat3){vf3_dot(vf3_splat(rows[0]), lowered) + eye[0], vf3_dot(vf3_splat(rows[1]), lowered) + eye[1],
                     vf3_dot(vf3_splat(rows[2]), point)};
}

SIMD_INLINE void locate_taps(vfloat3 point, vint level, int32_t kind, Taps *taps)
{
    vint column, row;
    vfloat x, y;
    taps->weight_x = split_coordinate(point.x, &column, &x);
    taps->weight_y = split_coordinate(point.y, &row, &y);
    taps->place = (level * (1 << 2 * PLACE_BITS) + row * (1 << PLACE_BITS) + column +
                   (PLACE_MIDDLE << PLACE_BITS | PLACE_MIDDLE)) |
                  kind;
    vi_store(taps->texel, vf_truncate(vf_fma(y, vf_splat(PAGE_SIDE), x)));
    taps->nearness = point.z;
}

SIMD_INLINE vmask lie_in_page(const Taps *taps, const RecentPage *page)
{
    return vi_equal((taps->place ^ page->place) | (taps->storey ^ page->storey), vi_splat(0));
}

SIMD_APART RecentPage look_up_page(Shadows *shadows, ShadowWorker *worker, int grid, int32_t place, int32_t storey)
{
    PageKey key = shadows->grids[grid].eye_page[place >> 2 * PLACE_BITS & (SHADOW_LEVELS - 1)];
    key.reach = place & PLACE_OF_SLIVERS ? SUBPIXELS / 2 : 0;
    key.column += (place & PLACE_MASK) - PLACE_MIDDLE;
    key.row += (place >> PLACE_BITS & PLACE_MASK) - PLACE_MIDDLE;
    key.storey += storey;
    return (RecentPage){place, storey, fetch_page(shadows, worker, &key), shadows_eye_nearness(shadows, &key)};
}

// Of one lane. Nearly always, the worker has used it a moment ago.
SIMD_INLINE const RecentPage *recent_page(Shadows *shadows, ShadowWorker *worker, int grid, const Taps *taps, int lane)
{
    uint32_t place, storey;
    memcpy(&place, (const uint32_t *)&taps->place + lane, sizeof place);
    memcpy(&storey, (const uint32_t *)&taps->storey + lane, sizeof storey);
    RecentPage *page =
        &worker->recent[grid][(place + (place >> PLACE_BITS) * 17 + (place >> 2 * PLACE_BITS) * 83 + (storey << 7)) %
                              RECENT_PAGES];
    if (__builtin_expect(page->place != (int32_t)place || page->storey != (int32_t)storey, 0))
        *page = look_up_page(shadows, worker, grid, (int32_t)place, (int32_t)storey);
    return page;
}

// Moves the wanted lanes' taps into their pages, and the others' into the first of those.
SIMD_INLINE void enter_pages(Shadows *shadows, ShadowWorker *worker, int grid, unsigned wanted, Taps *taps)
{
    const RecentPage *page = recent_page(shadows, worker, grid, taps, __builtin_ctz(wanted));
    vint start = vi_splat(page->start);
    vfloat eye_nearness = vf_splat(page->eye_nearness);
    for (unsigned missing = wanted & ~vm_bits(lie_in_page(taps, page)); missing;) {
        page = recent_page(shadows, worker, grid, taps, __builtin_ctz(missing));
        vmask same = lie_in_page(taps, page);
        start = vi_select(same, vi_splat(page->start), start);
        eye_nearness = vf_select(same, vf_splat(page->eye_nearness), eye_nearness);
        missing &= ~vm_bits(same);
    }
    vi_store(taps->texel, vi_load(taps->texel) + start);
    const Addresses texels =
        two_rows(addresses_of(shadows->texels.items, taps->texel, sizeof(float)), PAGE_SIDE * sizeof(float));
    UNROLL
    for (int i = 0; i < 4; i++)
        __builtin_prefetch(address_at(texels, i / 2 * (LANES - 1), i % 2));
    taps->nearness += eye_nearness;
}

// In rows, from the upper left.
SIMD_INLINE void load_casters(const float *texels, const Taps *taps, vfloat casters[4])
{
    vint words[4];
    vi_load_pairs(two_rows(addresses_of(texels, taps->texel, sizeof *texels), PAGE_SIDE * sizeof *texels), words);
    UNROLL
    for (int k = 0; k < 4; k++)
        casters[k] = vf_from_bits(words[k]);
}

// A tap is lit unless a caster is above both the point and its plane, so a surface cannot shade itself.
SIMD_INLINE vfloat tap_is_lit(vfloat caster, vfloat nearness, vfloat plane_rise)
{
    return vf_select(vf_less_equal(caster, nearness + vf_max(plane_rise, vf_splat(0))), vf_splat(1), vf_splat(0));
}

// `distance`, unless it is NULL, gets the mean of the texels toward the sun to those casters that shade the point.
SIMD_INLINE vfloat filter_taps(const float *texels, const Taps *taps, vfloat *distance)
{
    vfloat rise = -vf_fma(taps->slope_x, taps->weight_x, taps->slope_y * taps->weight_y), casters[4], lit[2], gaps[2];
    load_casters(texels, taps, casters);
    UNROLL
    for (size_t row = 0; row < 2; row++) {
        const vfloat left = tap_is_lit(casters[2 * row], taps->nearness, rise);
        const vfloat right = tap_is_lit(casters[2 * row + 1], taps->nearness, rise + taps->slope_x);
        lit[row] = vf_mix(left, right, taps->weight_x);
        gaps[row] = vf_mix((1.0F - left) * vf_clamp(casters[2 * row] - taps->nearness, 0, 1e9F),
                           (1.0F - right) * vf_clamp(casters[2 * row + 1] - taps->nearness, 0, 1e9F), taps->weight_x);
        rise += taps->slope_y;
    }
    const vfloat open = vf_mix(lit[0], lit[1], taps->weight_y);
    if (distance)
        *distance = vf_mix(gaps[0], gaps[1], taps->weight_y) / vf_max(1.0F - open, vf_splat(1e-3F));
    return open;
}

SIMD_INLINE vmask casters_meet(const float *texels, const Taps *taps)
{
    vfloat casters[4];
    load_casters(texels, taps, casters);
    vfloat nearest = vf_max(vf_max(casters[0], casters[1]), vf_max(casters[2], casters[3]));
    return vf_less(vf_min(vf_min(casters[0], casters[1]), vf_min(casters[2], casters[3])) + LEEWAY_CASTER_STEP,
                   nearest);
}

static void read_grid(Shadows *shadows, ShadowWorker *worker, int grid, const Receivers *receivers,
                      const vint levels[BATCH], const unsigned wanted[BATCH], int count, vfloat occlusion[BATCH])
{
    Taps taps[BATCH];
    vfloat3 points[BATCH];
    const int32_t kind = INSPECT && receivers->sees_slivers ? PLACE_OF_SLIVERS : 0;
    for (int i = 0; i < count; i++)
        if (wanted[i])
            points[i] = place_receiver(&shadows->grids[grid], receivers, i, levels[i], &taps[i]);
    for (int i = 0; i < count; i++)
        if (wanted[i])
            locate_taps(points[i], levels[i], kind, &taps[i]);
    for (int i = 0; i < count; i++)
        if (wanted[i])
            enter_pages(shadows, worker, grid, wanted[i], &taps[i]);
    for (int i = 0; i < count && !receivers->distances; i++)
        occlusion[i] = wanted[i] ? vf_select(vm_from_bits(wanted[i]),
                                             filter_taps(shadows->texels.items, &taps[i], NULL), vf_splat(1))
                                 : vf_splat(1);
    for (int i = 0; i < count && receivers->distances; i++) {
        vfloat texels = vf_splat(0), texel = vf_from_bits((127 + FINEST_TEXEL_LOG2 + levels[i]) * (1 << 23));
        occlusion[i] = wanted[i] ? vf_select(vm_from_bits(wanted[i]),
                                             filter_taps(shadows->texels.items, &taps[i], &texels), vf_splat(1))
                                 : vf_splat(1);
        receivers->distances[i] =
            vf_select(vf_less(occlusion[i], vf_splat(1)), texels * texel, receivers->distances[i]);
    }
    for (int i = 0; INSPECT && receivers->sees_gaps && i < count; i++)
        if (wanted[i])
            occlusion[i] = vf_select(casters_meet(shadows->texels.items, &taps[i]),
                                     vf_max(occlusion[i], vf_splat(0.5F)), occlusion[i]);
}

void per_isa(find_occlusion)(Shadows *shadows, ShadowWorker *worker, int map, const Receivers *receivers,
                             const unsigned wanted[BATCH], int count, vfloat occlusion[BATCH])
{
    if (worker->pass != shadows->pass) {
        memset(worker->recent, 0, 2 * (size_t)shadows->plan.count * sizeof *worker->recent); // no page has the place 0
        worker->pass = shadows->pass;
    }
    const View *camera = shadows->view;
    double bias = ldexp(1, receivers->level_bias), least = view_pixel_size(camera, 0);
    double wide_lens = view_magnification(camera);
    double per_distance = max_double((view_pixel_size(camera, 1) - least) * bias / wide_lens, 1 / FARTHEST_TEXELS);
    least = max_double(least * bias, receivers->least_texel);
    vint levels[BATCH];
    ASSUME(count > 0);
    for (int i = 0; i < count; i++)
        levels[i] = choose_level(receivers->position[i], (float)(per_distance * per_distance), (float)(least * least));

    const ShadowMap *grids = &shadows->maps[map];
    read_grid(shadows, worker, grids->from, receivers, levels, wanted, count, occlusion);
    if (grids->share == 0)
        return;
    vfloat later[BATCH];
    read_grid(shadows, worker, grids->to, receivers, levels, wanted, count, later);
    for (int i = 0; i < count; i++)
        occlusion[i] = vf_fma(later[i] - occlusion[i], vf_splat(grids->share), occlusion[i]);
}
