#include "asset/shapes.h"

#include <string.h>

const char *const SHAPE_NAMES[] = {"box", "sphere", "cylinder", "plane", "capsule", "cone", NULL};

// With this many segments to a circle, the outline is within 0.12% of the radius.
enum { SEGMENTS = 64 };

// The vertex at (u, v), both in 0..1. From the front, u runs to the right and v down, as in an image.
typedef Vertex Surface(int side, double u, double v);

// `sides` grids of cells on one surface.
typedef struct ShapeGrid {
    Surface *surface;
    int sides, columns, rows;
} ShapeGrid;

static Vertex make_vertex(Vec3 position, Vec3 normal, double u, double v)
{
    Vertex vertex = {.u = (float)u, .v = (float)v};
    vec3_to_floats(position, vertex.position);
    vec3_to_floats(normal, vertex.normal);
    return vertex;
}

static Vertex plane_surface(int side, double u, double v)
{
    (void)side;
    return make_vertex((Vec3){u - 0.5, 0.5 - v, 0}, (Vec3){0, 0, 1}, u, v);
}

// Every side shows the whole texture: upright on the walls, north up on the top and the bottom.
static Vertex box_surface(int side, double u, double v)
{
    static const Vec3 NORMALS[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    Vec3 normal = NORMALS[side], up = normal.z == 0 ? (Vec3){0, 0, 1} : (Vec3){0, 1, 0};
    Vec3 across = vec3_add(vec3_scale(vec3_cross(up, normal), u - 0.5), vec3_scale(up, 0.5 - v));
    return make_vertex(vec3_add(vec3_scale(normal, 0.5), across), normal, u, v);
}

// The level direction for u, with the seam on -x. Both ends give the same bits, which keeps the seam closed.
static Vec3 around(double u)
{
    return (Vec3){-cos_degrees(360 * u), -sin_degrees(360 * u), 0};
}

static Vertex sphere_surface(int side, double u, double v)
{
    (void)side;
    Vec3 normal = vec3_add(vec3_scale(around(u), sin_degrees(180 * v)), (Vec3){0, 0, cos_degrees(180 * v)});
    return make_vertex(vec3_scale(normal, 0.5), normal, u, v);
}

static Vertex cylinder_wall(int side, double u, double v)
{
    (void)side;
    return make_vertex(vec3_add(vec3_scale(around(u), 0.5), (Vec3){0, 0, 0.5 - v}), around(u), u, v);
}

// Side 0 runs from the top's centre to its rim, side 1 from the bottom's rim to its centre. Textured as the box is.
static Vertex cylinder_cap(int side, double u, double v)
{
    Vec3 normal = {0, 0, side == 0 ? 1 : -1};
    Vec3 position = vec3_scale(vec3_add(vec3_scale(around(u), side == 0 ? v : 1 - v), normal), 0.5);
    return make_vertex(position, normal, 0.5 + position.x * normal.z, 0.5 - position.y);
}

// The rows of a sphere, with one more for the wall between its halves. That wall has the texture's middle half.
static Vertex capsule_surface(int side, double u, double v)
{
    const int half = SEGMENTS / 4, row = (int)(v * (2 * half + 1) + 0.5);
    const bool is_upper = row <= half;
    const double down = (double)(is_upper ? row : row - 1) / (2 * half);
    Vertex vertex = sphere_surface(side, u, down);
    vertex.position[2] += is_upper ? 0.5F : -0.5F;
    vertex.v = (float)(down + !is_upper) / 2;
    return vertex;
}

// The tip is at v = 0.
static Vertex cone_wall(int side, double u, double v)
{
    (void)side;
    Vec3 normal = vec3_normalize(vec3_add(around(u), (Vec3){0, 0, 0.5}));
    return make_vertex(vec3_add(vec3_scale(around(u), v / 2), (Vec3){0, 0, 0.5 - v}), normal, u, v);
}

static Vertex cone_base(int side, double u, double v)
{
    (void)side;
    return cylinder_cap(1, u, v);
}

// In the order of SHAPE_NAMES. A grid that a shape does not need has no sides.
enum { GRIDS = 2 };
static const ShapeGrid SHAPES[][GRIDS] = {
    {{box_surface, 6, 1, 1}},
    {{sphere_surface, 1, SEGMENTS, SEGMENTS / 2}},
    {{cylinder_wall, 1, SEGMENTS, 1}, {cylinder_cap, 2, SEGMENTS, 1}},
    {{plane_surface, 1, 1, 1}},
    {{capsule_surface, 1, SEGMENTS, SEGMENTS / 2 + 1}},
    {{cone_wall, 1, SEGMENTS, 1}, {cone_base, 1, SEGMENTS, 1}},
};

// Leaves out the triangles that collapse at a pole.
static void add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    mesh->triangles[mesh->triangle_count] = (Triangle){.corner = {a, b, c}};
    mesh->triangle_count += mesh_triangle_is_drawable(mesh, mesh->triangle_count);
}

static void add_grid(Mesh *mesh, const ShapeGrid *grid, int side)
{
    for (int row = 0; row <= grid->rows; row++) {
        for (int column = 0; column <= grid->columns; column++) {
            uint32_t here = (uint32_t)mesh->vertex_count++;
            mesh->vertices[here] = grid->surface(side, (double)column / grid->columns, (double)row / grid->rows);
            if (row > 0 && column > 0) {
                uint32_t above = here - (uint32_t)grid->columns - 1;
                add_triangle(mesh, above - 1, here - 1, here);
                add_triangle(mesh, above - 1, here, above);
            }
        }
    }
}

static bool build_mesh(Mesh *mesh, const ShapeGrid *grids, Report *report)
{
    size_t points = 0;
    for (const ShapeGrid *grid = grids; grid < grids + GRIDS; grid++)
        points += (size_t)grid->sides * (size_t)(grid->columns + 1) * (size_t)(grid->rows + 1);
    if (!mesh_create(mesh, points, 2 * points, report))
        return false;
    mesh->vertex_count = mesh->triangle_count = 0;
    for (const ShapeGrid *grid = grids; grid < grids + GRIDS; grid++)
        for (int side = 0; side < grid->sides; side++)
            add_grid(mesh, grid, side);
    return true;
}

static const ShapeGrid *find_shape(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        if (strcmp(name, SHAPE_NAMES[i]) == 0)
            return SHAPES[i];
    return NULL;
}

bool is_shape_name(const char *name)
{
    return find_shape(name) != NULL;
}

Model *shape_create(const char *name, Report *report)
{
    const ShapeGrid *grids = find_shape(name);
    if (!grids) {
        report_error(report, BOLO_ERROR_INPUT,
                     "'%s' is no built-in shape: use box, sphere, cylinder, capsule, cone or plane", name);
        return NULL;
    }
    MaterialLibrary *materials = material_library_create(report);
    Model *model = NULL;
    Mesh mesh;
    if (materials && material_library_add(materials, "", report) && build_mesh(&mesh, grids, report))
        model = model_create(&mesh, materials, (Vec3){0}, AXIS_Z, report);
    shared_release(materials);
    return model;
}
