#include "vary/footprint.h"

#include "scene/placement.h"

// A fixed object whose top is less than this above a copy's bottom is something to stand on.
#define STEP_HEIGHT 0.15

static const Vec3 EAST = {1, 0, 0};

Footprint footprint_at(Vec3 centre, Vec3 ahead, Vec3 half, double gap)
{
    return (Footprint){centre, ahead, half, gap, .reach = sqrt(half.x * half.x + half.y * half.y) + gap};
}

// Around a box in the instance's mesh.
static Footprint footprint_of_part(const Instance *instance, const Landscape *landscape, Vec3 middle, Vec3 half,
                                   double gap)
{
    Affine to_world = instance_to_world(instance, landscape);
    Vec3 ahead = vec3_normalize((Vec3){instance->rotation[0][0], instance->rotation[1][0], 0});
    if (vec3_length(ahead) == 0)
        ahead = EAST;
    Mat3 to_box = {{ahead, {-ahead.y, ahead.x, 0}, {0, 0, 1}}}, turned = mat3_mul(&to_box, &to_world.linear);
    Mat3 widest = {{vec3_abs(turned.row[0]), vec3_abs(turned.row[1]), vec3_abs(turned.row[2])}};
    return footprint_at(affine_apply(&to_world, middle), ahead, mat3_apply(&widest, half), gap);
}

Footprint footprint_of_instance(const Instance *instance, const Landscape *landscape, double gap)
{
    const Model *model = instance->object->merged.model;
    Vec3 middle = vec3_sub(vec3_scale(vec3_add(model->low, model->high), 0.5), model->origin);
    return footprint_of_part(instance, landscape, middle, vec3_scale(vec3_sub(model->high, model->low), 0.5), gap);
}

typedef struct Foot {
    Vec3 up;    // metres of height for each unit of the mesh
    double top; // the height at which it ends
    Vec3 low, high;
} Foot;

static void add_edge(Foot *foot, Vec3 from, Vec3 to)
{
    double start = vec3_dot(from, foot->up), end = vec3_dot(to, foot->up);
    if (start > end) {
        add_edge(foot, to, from);
    } else if (start <= foot->top) {
        if (end > foot->top)
            to = vec3_along(from, vec3_sub(to, from), (foot->top - start) / (end - start));
        foot->low = vec3_min(foot->low, vec3_min(from, to));
        foot->high = vec3_max(foot->high, vec3_max(from, to));
    }
}

static Box measure_foot(const Object *object)
{
    const Model *model = object->merged.model;
    Vec3 low = vec3_sub(model->low, model->origin), high = vec3_sub(model->high, model->origin);
    Foot foot = {vec3_scale(object->upright.row[2], object->merged.scale.z), .low = high, .high = low};
    foot.top = min_double(vec3_dot(low, foot.up), vec3_dot(high, foot.up)) + FOOT_HEIGHT;
    for (size_t i = 0; i < model->mesh.triangle_count; i++)
        for (int k = 0; k < 3 && mesh_triangle_is_drawable(&model->mesh, i); k++)
            add_edge(&foot, mesh_corner(&model->mesh, i, k), mesh_corner(&model->mesh, i, (k + 1) % 3));
    Vec3 upward = vec3_abs(object->upright.row[2]); // one axis of the mesh, along which it takes the whole model
    return box_around(vec3_add(foot.low, vec3_mul(upward, vec3_sub(low, foot.low))),
                      vec3_add(foot.high, vec3_mul(upward, vec3_sub(high, foot.high))));
}

void object_find_foot(Object *object)
{
    if (object->borrows_look) {
        object_find_foot(object->parent);
        object->foot = object->parent->foot;
    } else if (!object->knows_foot) {
        object->foot = measure_foot(object);
        object->knows_foot = true;
    }
}

Footprint footprint_of_foot(const Instance *instance, const Landscape *landscape, double gap)
{
    object_find_foot(instance->object);
    const Box *foot = &instance->object->foot;
    return footprint_of_part(instance, landscape, vec3_from_floats(foot->centre), vec3_from_floats(foot->extent), gap);
}

bool footprint_is_aloft(const Footprint *footprint, const Landscape *landscape)
{
    Vec3 centre = footprint->centre;
    return centre.z - footprint->half.z > landscape_height(landscape, centre.x, centre.y) + FOOT_HEIGHT;
}

// Half the width of its shadow on a level axis.
static double half_along(const Footprint *footprint, Vec3 axis)
{
    return footprint->half.x * fabs(vec3_dot(footprint->ahead, axis)) +
           footprint->half.y * fabs(vec3_dot(footprint_across(footprint), axis));
}

// Two rectangles are apart if one of their four axes parts them.
bool footprints_collide(const Footprint *newcomer, const Footprint *other)
{
    Vec3 offset = vec3_sub(newcomer->centre, other->centre);
    double reach = newcomer->reach + other->reach;
    if (offset.x * offset.x + offset.y * offset.y > 2 * reach * reach)
        return false;
    double step = other->object && offset.z > 0 ? min_double(STEP_HEIGHT, newcomer->half.z / 2) : 0;
    if (fabs(offset.z) > newcomer->half.z + other->half.z - step)
        return false;
    const Vec3 axes[] = {newcomer->ahead, footprint_across(newcomer), other->ahead, footprint_across(other)};
    bool are_in_line = newcomer->line && newcomer->line == other->line;
    double gap = are_in_line ? -newcomer->slack : max_double(newcomer->gap, other->gap);
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (fabs(vec3_dot(offset, axes[i])) >= half_along(newcomer, axes[i]) + half_along(other, axes[i]) + gap)
            return false;
    return true;
}
