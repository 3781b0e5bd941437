#include "shade/vicinity.h"

#include "thermal/physics.h"
#include "thermal/planck_kernel.h"

// What spans fewer pixels than this is left out, with its reach, or in a mirror, where it is farther off still.
static const double LEAST_PIXELS = 2;

// A screen reaches this many times the root of its area. On level ground it hides under 2% of the sky there.
static const double SCREEN_REACH = 2;

// W/m² at which a patch has faded out. They warm asphalt by a thirtieth of a kelvin.
static const double FAINTEST_FLUX = 0.6;

typedef struct Layout {
    Vicinity *vicinity;
    const World *world;
    const View *view;
    const Planck *planck;
    double air_flux, air_radiance;
    Report *report;
} Layout;

// One instance.
typedef struct Placed {
    uint32_t index;
    const Instance *instance;
    const Figure *figure;
    Affine to_eye;
    float stood;
    double rises[BOLO_HEAT_SOURCES];
} Placed;

static bool is_too_small(const View *view, Vec3 centre, double radius)
{
    return !(2 * radius >= LEAST_PIXELS * view_pixel_size(view, vec3_length(centre) - radius));
}

// Whether any point that the camera sees may lie in a ball. A lens's margin or a small target's window may look a
// little past the image.
static bool is_in_view(const View *view, Vec3 centre, double radius)
{
    const Vec3 *row = view->to_screen.row;
    for (int side = 0; side < 4; side++) {
        double half = 0.5 * (side / 2 ? view->height : view->width) + 32;
        Vec3 outward = vec3_along(vec3_scale(row[side / 2], side % 2 ? 1 : -1), row[2], view->orthographic ? 0 : -half);
        if (vec3_dot(outward, centre) - radius * vec3_length(outward) > (view->orthographic ? half : 0))
            return false;
    }
    return !is_too_small(view, centre, radius);
}

// Whether what lies within `reach` of an instance may be in view. That is in the units of its mesh.
static bool reaches_view(const Layout *layout, const Placed *placed, double reach)
{
    const Box *box = &placed->figure->body->model->meshlets.box;
    const Vec3 *row = placed->to_eye.linear.row;
    const double stretch = sqrt(vec3_dot(row[0], row[0]) + vec3_dot(row[1], row[1]) + vec3_dot(row[2], row[2]));
    return is_in_view(layout->view, affine_apply(&placed->to_eye, vec3_from_floats(box->centre)),
                      stretch * (vec3_length(vec3_from_floats(box->extent)) + reach));
}

// Lists item `number` for its tree, unless floats cannot hold it.
static bool add_item(const Layout *layout, ItemTree *tree, Vec3 low, Vec3 high, size_t number)
{
    const double FARTHEST = 1e15;
    return !(vec3_length(low) + vec3_length(high) < FARTHEST) ||
           ARRAY_PUSH(tree->boxes, ((BoxItem){aabb_between(low, high), (uint32_t)number}), layout->report);
}

// How far a box with these half sides reaches along each row of a map.
static Vec3 reach_of(const Mat3 *map, Vec3 half)
{
    return (Vec3){vec3_dot(vec3_abs(map->row[0]), half), vec3_dot(vec3_abs(map->row[1]), half),
                  vec3_dot(vec3_abs(map->row[2]), half)};
}

static bool add_thing(const Layout *layout, const Placed *placed)
{
    Vicinity *vicinity = layout->vicinity;
    const Box *box = &world_model(layout->world, placed->index)->meshlets.box;
    const Vec3 centre = affine_apply(&placed->to_eye, vec3_from_floats(box->centre));
    Vec3 half = reach_of(&placed->to_eye.linear, vec3_from_floats(box->extent));
    if (is_too_small(layout->view, centre, vec3_length(half)))
        return true;
    const double rounding = 1e-6 * vec3_length(centre);
    half = vec3_add(half, (Vec3){rounding, rounding, rounding});
    Thing thing = {.solid = world_solid(layout->world, placed->index), .instance = placed->index};
    const Affine to_mesh = affine_inverse(&placed->to_eye);
    affine_to_rows(&to_mesh, thing.to_mesh);
    return add_item(layout, &vicinity->thing_tree, vec3_sub(centre, half), vec3_add(centre, half),
                    vicinity->things.count) &&
           ARRAY_PUSH(vicinity->things, thing, layout->report);
}

static double half_area(Vec3 size)
{
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// A box that leans is taken as the upright one around it, shrunk to its own area.
static bool add_screen(const Layout *layout, const Placed *placed, const HullBox *box)
{
    const Vec3 size = aabb_size(&box->bounds);
    const Vec3 centre = affine_apply(&placed->to_eye, vec3_along(vec3_from_floats(box->bounds.low), size, 0.5));
    const Mat3 sides = mat3_scale_columns(&placed->to_eye.linear, vec3_scale(size, 0.5)),
               edges = mat3_transpose(&sides);
    Vec3 along = {0};
    for (int k = 0; k < 3; k++) {
        Vec3 level = {edges.row[k].x, edges.row[k].y, 0};
        along = vec3_length(level) > vec3_length(along) ? level : along;
    }
    along = vec3_length(along) > 0 ? vec3_normalize(along) : (Vec3){1, 0, 0};
    const Mat3 to_own = {{along, {-along.y, along.x, 0}, {0, 0, 1}}}, own_sides = mat3_mul(&to_own, &sides);
    const Vec3 outer = reach_of(&own_sides, (Vec3){1, 1, 1});
    const Vec3 own = {vec3_length(edges.row[0]), vec3_length(edges.row[1]), vec3_length(edges.row[2])};
    const Vec3 half = vec3_scale(outer, sqrt(min_double(half_area(own) / max_double(half_area(outer), 1e-300), 1)));
    const double reach = 2 * SCREEN_REACH * sqrt(box->opacity * (half.z * half.x + 0.4 * half.x * half.y));
    if (!(reach > 0) || !is_in_view(layout->view, centre, vec3_length(half) + reach))
        return true;

    const Screen screen = {{(float)centre.x, (float)centre.y},
                           {(float)along.x, (float)along.y},
                           {(float)half.x, (float)half.y},
                           (float)(centre.z - half.z),
                           (float)(centre.z + half.z),
                           box->opacity,
                           (float)(1 / max_double(half.x, max_double(half.y, half.z))),
                           (float)(1 / reach),
                           placed->stood,
                           placed->index};
    const Vec3 around = vec3_add(reach_of(&to_own, half), (Vec3){1.001 * reach, 1.001 * reach, 1.001 * reach});
    const Vec3 high = {centre.x + around.x, centre.y + around.y, centre.z + half.z};
    return add_item(layout, &layout->vicinity->screen_tree, vec3_sub(centre, around), high,
                    layout->vicinity->screens.count) &&
           ARRAY_PUSH(layout->vicinity->screens, screen, layout->report);
}

// One that is posed has a single box, which follows its limbs.
static bool add_screens(const Layout *layout, const Placed *placed)
{
    const Hull *hull = &placed->figure->body->hull;
    const Model *model = world_model(layout->world, placed->index);
    if (model->pose) {
        const Vec3 centre = vec3_from_floats(model->meshlets.box.centre),
                   half = vec3_from_floats(model->meshlets.box.extent);
        return add_screen(
            layout, placed,
            &(HullBox){aabb_between(vec3_sub(centre, half), vec3_add(centre, half)), hull->whole_opacity});
    }
    if (!reaches_view(layout, placed, 2 * SCREEN_REACH * vec3_length(vec3_from_floats(model->meshlets.box.extent))))
        return true;
    Placed turned = *placed;
    turned.to_eye.linear = mat3_mul(&placed->to_eye.linear, &hull->to_mesh);
    for (int i = 0; i < hull->count; i++)
        if (!add_screen(layout, &turned, &hull->boxes[i]))
            return false;
    return true;
}

static double ember_celsius(const Layout *layout, const Placed *placed, const Ember *ember)
{
    const Climate *climate = &layout->world->climate;
    if (ember->source == FIXED_SOURCE)
        return ember->level;
    return max_double(climate->air + ember->level * placed->rises[ember->source], -KELVIN_AT_0_CELSIUS);
}

// Its reach is 0 if it is as warm as the air.
static GlowPatch place_ember(const Layout *layout, const Placed *placed, const Mat3 *to_areas, const Ember *ember,
                             double *reach)
{
    const double celsius = ember_celsius(layout, placed, ember);
    *reach = 0;
    if (celsius == layout->world->climate.air)
        return (GlowPatch){0};
    const Vec3 facing = vec3_from_floats(ember->facing), turned = mat3_apply(to_areas, vec3_normalize(facing));
    const double flatness = min_double(vec3_length(facing), 1), area = ember->area * vec3_length(turned);
    const double flux = ember->emissivity * (black_body_infrared(celsius) - layout->air_flux);
    *reach = sqrt(fabs(flux) * area / (PI * FAINTEST_FLUX));
    GlowPatch patch = {
        .area = (float)area,
        .curvature = (float)((1 - flatness * flatness) / 2),
        .flux = (float)flux,
        .radiance = (float)(ember->emissivity *
                            (vf_first(radiance_of(layout->planck, vf_splat((float)celsius))) - layout->air_radiance)),
        .per_reach_squared = (float)(1 / max_double(*reach * *reach, 1e-30))};
    vec3_to_floats(affine_apply(&placed->to_eye, vec3_from_floats(ember->centre)), patch.centre);
    vec3_to_floats(vec3_scale(vec3_normalize(turned), flatness), patch.facing);
    return patch;
}

// Without placing each ember: none reaches farther than the strongest.
static bool may_glow_into_view(const Layout *layout, const Placed *placed)
{
    const Embers *embers = &placed->figure->embers;
    double most = 0;
    for (const Ember *ember = embers->items; ember < embers->items + embers->count; ember++)
        most = max_double(most, ember->area *
                                    fabs(black_body_infrared(ember_celsius(layout, placed, ember)) - layout->air_flux));
    return reaches_view(layout, placed, sqrt(most / (PI * FAINTEST_FLUX)));
}

static bool add_patch(const Layout *layout, Glow *glow, const GlowPatch *patch)
{
    Vicinity *vicinity = layout->vicinity;
    if (!glow->count || vicinity->patch_groups.items[glow->first + glow->count - 1].count == WIDE) {
        if (!ARRAY_PUSH(vicinity->patch_groups, (PatchGroup){0}, layout->report))
            return false;
        glow->count++;
    }
    PatchGroup *group = &vicinity->patch_groups.items[glow->first + glow->count - 1];
    for (int axis = 0; axis < 3; axis++)
        group->centre[axis][group->count] = patch->centre[axis];
    group->per_reach_squared[group->count] = patch->per_reach_squared;
    group->patches[group->count++] = *patch;
    return true;
}

static bool add_glow(const Layout *layout, Placed *placed)
{
    Vicinity *vicinity = layout->vicinity;
    const Embers *embers = &placed->figure->embers;
    if (!embers->count)
        return true;
    HeatSource heat[BOLO_HEAT_SOURCES];
    world_heat(layout->world, placed->instance, heat);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        placed->rises[source] = heat_source_rise(&layout->world->climate, heat[source]);
    if (!may_glow_into_view(layout, placed))
        return true;
    const double volume = fabs(mat3_determinant(&placed->to_eye.linear));
    const Mat3 to_normals = mat3_inverse_transpose(&placed->to_eye.linear),
               to_areas = mat3_scale_columns(&to_normals, (Vec3){volume, volume, volume});
    Glow glow = {(uint32_t)vicinity->patch_groups.count, 0, placed->stood, placed->index};
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (const Ember *ember = embers->items; ember < embers->items + embers->count; ember++) {
        double reach;
        const GlowPatch patch = place_ember(layout, placed, &to_areas, ember, &reach);
        const Vec3 centre = vec3_from_floats(patch.centre), around = {1.001 * reach, 1.001 * reach, 1.001 * reach};
        if (!(reach > 0) || !is_in_view(layout->view, centre, reach))
            continue;
        if (!add_patch(layout, &glow, &patch))
            return false;
        low = vec3_min(low, vec3_sub(centre, around));
        high = vec3_max(high, vec3_add(centre, around));
    }
    return !glow.count || (add_item(layout, &vicinity->glow_tree, low, high, vicinity->glows.count) &&
                           ARRAY_PUSH(vicinity->glows, glow, layout->report));
}

static bool add_instance(const Layout *layout, size_t index)
{
    const World *world = layout->world;
    const Instance *instance = world_instance(world, index);
    if (!instance->visible)
        return true;
    Placed placed = {(uint32_t)index, instance, world_figure(world, instance), world_transform(world, index),
                     .stood = (float)min_double(world_stood(world, instance), FOR_EVER)};
    placed.to_eye.offset = vec3_sub(placed.to_eye.offset, layout->view->eye);
    return add_thing(layout, &placed) && (!world->climate.environment->shadows || add_screens(layout, &placed)) &&
           add_glow(layout, &placed);
}

static bool build_tree(ItemTree *tree, Report *report)
{
    return box_tree_build(&tree->binary, tree->boxes.items, tree->boxes.count, 1, report) &&
           wide_tree_build(&tree->wide, &tree->binary, report);
}

bool vicinity_lay_out(Vicinity *vicinity, const World *world, const View *view, const Planck *planck, Report *report)
{
    const double air = world->climate.air;
    const Layout layout = {
        vicinity, world, view, planck, black_body_infrared(air), vf_first(radiance_of(planck, vf_splat((float)air))),
        report};
    vicinity->things.count = vicinity->screens.count = vicinity->glows.count = vicinity->patch_groups.count = 0;
    vicinity->thing_tree.boxes.count = vicinity->screen_tree.boxes.count = vicinity->glow_tree.boxes.count = 0;
    for (size_t i = 0; i < world->scene->instances.count; i++)
        if (!add_instance(&layout, i))
            return false;
    return build_tree(&vicinity->thing_tree, report) && build_tree(&vicinity->screen_tree, report) &&
           build_tree(&vicinity->glow_tree, report);
}

static void free_tree(ItemTree *tree)
{
    ARRAY_FREE(tree->boxes);
    box_tree_free(&tree->binary);
    wide_tree_free(&tree->wide);
}

void vicinity_free(Vicinity *vicinity)
{
    ARRAY_FREE(vicinity->things);
    ARRAY_FREE(vicinity->screens);
    ARRAY_FREE(vicinity->glows);
    ARRAY_FREE(vicinity->patch_groups);
    free_tree(&vicinity->thing_tree);
    free_tree(&vicinity->screen_tree);
    free_tree(&vicinity->glow_tree);
}
