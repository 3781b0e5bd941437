#include "flora/sketch.h"

// A texture that a user gives the material repeats this often in a metre. From afar it so shows its mean.
static const double REPEATS_PER_METRE = 4;

uint32_t sketch_copy_vertex(Sketch *sketch, Vertex vertex)
{
    sketch->failed = sketch->failed || !ARRAY_PUSH(sketch->vertices, vertex, sketch->report);
    return (uint32_t)sketch->vertices.count - 1;
}

uint32_t sketch_vertex(Sketch *sketch, Vec3 position, Vec3 normal)
{
    if (sketch->placing) {
        position = affine_apply(sketch->placing, position);
        normal = mat3_apply(&sketch->placing->linear, normal);
    }
    Vertex vertex = {.u = (float)(REPEATS_PER_METRE * (position.x + position.y)),
                     .v = (float)(REPEATS_PER_METRE * (position.y - position.z))};
    vec3_to_floats(position, vertex.position);
    vec3_to_floats(normal, vertex.normal);
    return sketch_copy_vertex(sketch, vertex);
}

void sketch_triangle(Sketch *sketch, uint32_t a, uint32_t b, uint32_t c)
{
    Triangle triangle = {{a, b, c}, sketch->material};
    sketch->failed = sketch->failed || !ARRAY_PUSH(sketch->triangles, triangle, sketch->report);
}

// The vertices around one joint. A point has one.
typedef struct Ring {
    uint32_t first, count;
} Ring;

static void join_rings(Sketch *sketch, Ring below, Ring above, uint32_t sides)
{
    for (uint32_t k = 0; k < sides; k++) {
        uint32_t low = below.first + k % below.count, next_low = below.first + (k + 1) % below.count;
        uint32_t high = above.first + k % above.count, next_high = above.first + (k + 1) % above.count;
        if (low != next_low)
            sketch_triangle(sketch, low, next_low, high);
        if (high != next_high)
            sketch_triangle(sketch, next_low, next_high, high);
    }
}

void sketch_tube(Sketch *sketch, const Joint *joints, int count, int sides, double twist)
{
    Vec3 axis = vec3_normalize(vec3_sub(joints[count - 1].centre, joints[0].centre));
    Vec3 x = vec3_normalize(vec3_cross(fabs(axis.y) < 0.9 ? (Vec3){0, 1, 0} : (Vec3){1, 0, 0}, axis));
    Vec3 y = vec3_cross(axis, x);
    double widen = PI / (sides * sin_degrees(180.0 / sides)); // a convex shape's mean width is its perimeter over pi
    Ring below = {0};
    for (int i = 0; i < count; i++) {
        Ring ring = {(uint32_t)sketch->vertices.count, joints[i].radius > 0 ? (uint32_t)sides : 1};
        for (uint32_t k = 0; k < ring.count; k++) {
            Vec3 around = level_direction(360 * (k + i * twist) / sides);
            Vec3 out = ring.count > 1 ? vec3_along(vec3_scale(x, around.x), y, around.y) : vec3_scale(axis, i ? 1 : -1);
            sketch_vertex(sketch, vec3_along(joints[i].centre, out, widen * joints[i].radius), out);
        }
        if (i > 0)
            join_rings(sketch, below, ring, (uint32_t)sides);
        below = ring;
    }
}

Model *sketch_finish(Sketch *sketch, const MaterialLibrary *materials, const Affine *to_mesh)
{
    Mesh mesh = {sketch->vertices.items, sketch->triangles.items, sketch->vertices.count, sketch->triangles.count,
                 .shades = sketch->shades.items};
    bool failed = sketch->failed;
    *sketch = (Sketch){.report = sketch->report};
    if (failed) {
        mesh_free(&mesh);
        return NULL;
    }
    for (size_t i = 0; to_mesh && i < mesh.vertex_count; i++) {
        Vertex *vertex = &mesh.vertices[i];
        vec3_to_floats(affine_apply(to_mesh, vec3_from_floats(vertex->position)), vertex->position);
        vec3_to_floats(mat3_apply(&to_mesh->linear, vec3_from_floats(vertex->normal)), vertex->normal);
    }
    return model_create(&mesh, materials, (Vec3){0}, AXIS_Z, sketch->report);
}
