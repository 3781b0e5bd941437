#include "trace/sky_lattice.h"

enum { MOST_CELLS = 255 };

// The points that large triangles share out, beside the vertices. They go with the time that
// such a model takes to load.
static double spare_points(size_t triangles)
{
    return clamp_double(10.0 * (double)triangles, 1500, 15000) + 0.1 * (double)triangles;
}

// The lengths of the two shorter edges. Returns the corner between them.
static inline int shorter_edges(const Mesh *mesh, size_t triangle, double lengths[2])
{
    const Vec3 a = mesh_corner(mesh, triangle, 0), b = mesh_corner(mesh, triangle, 1),
               c = mesh_corner(mesh, triangle, 2);
    const Vec3 sides[3] = {vec3_sub(b, c), vec3_sub(c, a), vec3_sub(a, b)};
    const double squares[3] = {vec3_dot(sides[0], sides[0]), vec3_dot(sides[1], sides[1]),
                               vec3_dot(sides[2], sides[2])};
    const int of_two = squares[1] > squares[0], corner = of_two + (squares[2] > squares[of_two]) * (2 - of_two);
    lengths[0] = sqrt(squares[(corner + 2) % 3]);
    lengths[1] = sqrt(squares[(corner + 1) % 3]);
    return corner;
}

// Gives one cell to each triangle that is drawn. All later passes can then keep to the mesh's own order, as caches
// like.
static void mark_drawn(SkyLattice *lattice, const Meshlets *meshlets)
{
    for (size_t i = 0; i < meshlets->triangle_numbers.count; i++)
        lattice->triangles[meshlets->triangle_numbers.items[i]].cells[0] = 1;
}

// At which the lattices have about `spare` points between them: a / spacing² + b / spacing = spare.
static double choose_spacing(const SkyLattice *lattice, const Mesh *mesh, double spare)
{
    double a = 0, b = 0, lengths[2];
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (!lattice->triangles[i].cells[0])
            continue;
        shorter_edges(mesh, i, lengths);
        a += lengths[0] * lengths[1] / 2;
        b += (lengths[0] + lengths[1]) / 2;
    }
    return (b + sqrt(b * b + 4 * a * spare)) / (2 * spare);
}

static size_t count_values(const TriangleLattice *own)
{
    return (size_t)(own->cells[0] + 1) * (size_t)(own->cells[1] + 1);
}

// A triangle of one cell shares its corners' points with its neighbours.
static bool has_own_points(const TriangleLattice *own)
{
    return own->cells[0] * own->cells[1] > 1;
}

static void size_lattices(SkyLattice *lattice, SkyPlan *plan, double spacing)
{
    const double per_length = 1 / spacing;
    plan->most_points = plan->mesh->vertex_count;
    for (size_t i = 0; i < plan->mesh->triangle_count; i++) {
        TriangleLattice *own = &lattice->triangles[i];
        if (!own->cells[0])
            continue;
        double lengths[2];
        const int corner = shorter_edges(plan->mesh, i, lengths);
        const TriangleLattice sized = {(uint32_t)plan->value_count,
                                       {(uint8_t)clamp_double(lengths[0] * per_length + 0.7, 1, MOST_CELLS),
                                        (uint8_t)clamp_double(lengths[1] * per_length + 0.7, 1, MOST_CELLS)},
                                       .corner = (uint8_t)corner};
        *own = sized;
        plan->value_count += count_values(&sized);
        plan->most_points += has_own_points(&sized) * count_values(&sized);
    }
}

// `u` and `v` run along the lattice's edges. A point is drawn in from them, or it could not tell which side of a
// neighbouring wall it is on. Returns its number.
static uint32_t add_point(SkyPlan *plan, uint32_t triangle, const TriangleLattice *own, double u, double v)
{
    const double inset = 0.15 / max_int(own->cells[0], own->cells[1]), scale = (1 - inset) / max_double(u + v, 1);
    double shares[3] = {0};
    shares[(own->corner + 1) % 3] = u * scale + inset / 3;
    shares[(own->corner + 2) % 3] = v * scale + inset / 3;
    shares[own->corner] = 1 - (u + v) * scale - 2 * inset / 3;
    const Vertex point = mesh_point(plan->mesh, triangle, shares[1], shares[2]);
    sky_points_set(plan->points, plan->point_count, &point);
    return (uint32_t)plan->point_count++;
}

static void plan_corners(SkyPlan *plan, uint32_t triangle, const TriangleLattice *own)
{
    uint32_t *points = plan->point_of_value + own->first;
    for (int k = 0; k < 3; k++) {
        uint32_t *known = &plan->point_of_vertex[plan->mesh->triangles[triangle].corner[(own->corner + k) % 3]];
        if (!*known)
            *known = 1 + add_point(plan, triangle, own, k == 1, k == 2);
        points[k] = *known - 1;
    }
    points[3] = points[2];
}

static void plan_cells(SkyPlan *plan, uint32_t triangle, const TriangleLattice *own)
{
    const int columns = own->cells[0], rows = own->cells[1];
    uint32_t *point = plan->point_of_value + own->first;
    for (int j = 0; j <= rows; j++) {
        for (int i = 0; i <= columns; i++, point++) {
            // No cell that the triangle reaches has this corner, or the half of the cell that has is outside.
            const bool is_outside =
                (i - 1) * rows + (j - 1) * columns + min_int(rows, columns) >= rows * columns && i && j;
            *point = is_outside ? point[-1] : add_point(plan, triangle, own, (double)i / columns, (double)j / rows);
        }
    }
}

// A point that sees no sky at all beside one that does is mostly buried, as under a window's frame, and would darken
// the wall around it. It takes its neighbours' mean.
static void fill_lattice(const TriangleLattice *own, const Outlook *outlooks, const uint32_t *points, Outlook *values)
{
    const int width = own->cells[0] + 1, count = (int)count_values(own);
    for (int i = 0; i < count; i++) {
        values[i] = outlooks[points[i]];
        if (!has_own_points(own) || values[i].open[0])
            continue;
        const int beside[4] = {i % width ? i - 1 : i, (i + 1) % width ? i + 1 : i, i >= width ? i - width : i,
                               i + width < count ? i + width : i};
        int sum = 0, seeing = 0;
        for (int k = 0; k < 4; k++) {
            sum += outlooks[points[beside[k]]].open[0];
            seeing += outlooks[points[beside[k]]].open[0] > 0;
        }
        values[i].open[0] = (uint8_t)(sum / max_int(seeing, 1));
    }
}

bool sky_lattice_lay_out(SkyLattice *lattice, SkyPlan *plan, const Model *model, Report *report)
{
    const Mesh *mesh = plan->mesh = &model->mesh;
    if (!(lattice->triangles = memory_alloc(mesh->triangle_count, sizeof *lattice->triangles, report)))
        return false;
    mark_drawn(lattice, &model->meshlets);
    size_lattices(lattice, plan, choose_spacing(lattice, mesh, spare_points(model->meshlets.triangle_numbers.count)));
    if (!(lattice->values = memory_alloc(plan->value_count, sizeof *lattice->values, report)) ||
        !(plan->points = memory_alloc(plan->most_points / WIDE + 1, sizeof *plan->points, report)) ||
        !(plan->point_of_value = memory_alloc(plan->value_count, sizeof(uint32_t), report)) ||
        !(plan->point_of_vertex = memory_alloc(mesh->vertex_count, sizeof(uint32_t), report)))
        return false;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (has_own_points(&lattice->triangles[i]))
            plan_cells(plan, i, &lattice->triangles[i]);
        else if (lattice->triangles[i].cells[0])
            plan_corners(plan, i, &lattice->triangles[i]);
    }
    return true;
}

bool sky_lattice_fill(SkyLattice *lattice, const SkyPlan *plan, const Model *model, const Material *materials, Vec3 up,
                      Crew crew, Report *report)
{
    Outlook *outlooks = memory_alloc(plan->point_count, sizeof *outlooks, report);
    const bool ok =
        outlooks && outlooks_to_sky(model, materials, up, plan->points, plan->point_count, outlooks, crew, report);
    for (size_t i = 0; ok && i < plan->mesh->triangle_count; i++) {
        const TriangleLattice *own = &lattice->triangles[i];
        if (own->cells[0])
            fill_lattice(own, outlooks, plan->point_of_value + own->first, lattice->values + own->first);
    }
    memory_free(outlooks);
    return ok;
}

void sky_plan_free(SkyPlan *plan)
{
    memory_free(plan->points);
    memory_free(plan->point_of_value);
    memory_free(plan->point_of_vertex);
}

void sky_lattice_free(SkyLattice *lattice)
{
    memory_free(lattice->triangles);
    memory_free(lattice->values);
    *lattice = (SkyLattice){0};
}
