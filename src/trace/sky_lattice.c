#include "trace/sky_lattice.h"

enum { MOST_DIRECTIONS = 32, MOST_CELLS = 255 };

// The points that large triangles share out, beside the vertices. Like the rays for each, they go with the time that
// such a model takes to load.
static double spare_points(size_t triangles)
{
    return clamp_double(6.0 * (double)triangles, 1500, 8000) + 0.1 * (double)triangles;
}

static int direction_count(size_t points)
{
    return points < 20000 ? MOST_DIRECTIONS : points < 100000 ? 20 : 12;
}

// A golden-angle spiral over the half of all directions that is up.
static void spread_directions(Vec3 up, int count, float directions[][3])
{
    Vec3 x = vec3_normalize(vec3_cross(up, fabs(up.x) < 0.5 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0})),
         y = vec3_cross(up, x);
    for (int k = 0; k < count; k++) {
        double height = (k + 0.5) / count, width = sqrt(1 - height * height), turn = 137.508 * k + 20;
        Vec3 level = vec3_along(vec3_scale(x, cos_degrees(turn)), y, sin_degrees(turn));
        vec3_to_floats(vec3_along(vec3_scale(up, height), level, width), directions[k]);
    }
}

// The lengths of the two shorter edges. Returns the corner between them.
static int shorter_edges(const Mesh *mesh, uint32_t triangle, double lengths[2])
{
    double opposite[3];
    int corner = 0;
    for (int k = 0; k < 3; k++) {
        opposite[k] =
            vec3_length(vec3_sub(mesh_corner(mesh, triangle, (k + 1) % 3), mesh_corner(mesh, triangle, (k + 2) % 3)));
        corner = opposite[k] > opposite[corner] ? k : corner;
    }
    lengths[0] = opposite[(corner + 2) % 3];
    lengths[1] = opposite[(corner + 1) % 3];
    return corner;
}

// At which the lattices have about `spare` points between them: a / spacing² + b / spacing = spare.
static double choose_spacing(const Solid *solid, size_t count, double spare)
{
    double a = 0, b = 0, lengths[2];
    for (size_t i = 0; i < count; i++) {
        shorter_edges(solid->mesh, solid->order[i], lengths);
        a += lengths[0] * lengths[1] / 2;
        b += (lengths[0] + lengths[1]) / 2;
    }
    return (b + sqrt(b * b + 4 * a * spare)) / (2 * spare);
}

// Returns the number of values.
static size_t size_lattices(SkyLattice *lattice, const Solid *solid, size_t count, double spacing)
{
    size_t values = 0;
    for (size_t i = 0; i < count; i++) {
        double lengths[2];
        TriangleLattice *own = &lattice->triangles[solid->order[i]];
        own->corner = (uint8_t)shorter_edges(solid->mesh, solid->order[i], lengths);
        own->first = (uint32_t)values;
        for (int k = 0; k < 2; k++)
            own->cells[k] = (uint8_t)clamp_double(lengths[k] / spacing + 0.7, 1, MOST_CELLS);
        values += (size_t)(own->cells[0] + 1) * (size_t)(own->cells[1] + 1);
    }
    return values;
}

typedef struct Survey {
    const Mesh *mesh;
    ARRAY(Vertex) points;
    uint32_t *point_of_value;
    uint32_t *point_of_vertex; // plus one, for the triangles of one cell, which share their corners' points
} Survey;

// `u` and `v` run along the lattice's edges. A point is drawn in from them, or it could not tell which side of a
// neighbouring wall it is on.
static bool add_point(Survey *survey, uint32_t triangle, const TriangleLattice *own, double u, double v, Report *report)
{
    const double inset = 0.15 / max_int(own->cells[0], own->cells[1]), scale = (1 - inset) / max_double(u + v, 1);
    double shares[3];
    shares[(own->corner + 1) % 3] = u * scale + inset / 3;
    shares[(own->corner + 2) % 3] = v * scale + inset / 3;
    shares[own->corner] = 1 - (u + v) * scale - 2 * inset / 3;
    return ARRAY_PUSH(survey->points, mesh_point(survey->mesh, triangle, shares[1], shares[2]), report);
}

static bool survey_triangle(Survey *survey, uint32_t triangle, const TriangleLattice *own, Report *report)
{
    const int columns = own->cells[0], rows = own->cells[1];
    uint32_t *point = survey->point_of_value + own->first, unshared;
    for (int j = 0; j <= rows; j++) {
        for (int i = 0; i <= columns; i++, point++) {
            // No cell that the triangle reaches has this corner, or the half of the cell that has is outside.
            if ((i - 1) * rows + (j - 1) * columns + min_int(rows, columns) >= rows * columns && i && j) {
                *point = point[-1];
                continue;
            }
            unshared = 0;
            uint32_t *known =
                rows * columns > 1
                    ? &unshared
                    : &survey->point_of_vertex[survey->mesh->triangles[triangle].corner[(own->corner + i + 2 * j) % 3]];
            if (!*known) {
                if (!add_point(survey, triangle, own, (double)i / columns, (double)j / rows, report))
                    return false;
                *known = (uint32_t)survey->points.count;
            }
            *point = *known - 1;
        }
    }
    return true;
}

static bool look_up_from(SkyLattice *lattice, const Solid *solid, const Survey *survey, size_t value_count, Vec3 up,
                         Crew crew, Report *report)
{
    float directions[MOST_DIRECTIONS][3];
    const Lookouts lookouts = {*solid,
                               survey->points.items,
                               survey->points.count,
                               (const float(*)[3])directions,
                               direction_count(survey->points.count),
                               memory_alloc(survey->points.count, sizeof(Outlook), report)};
    if (!lookouts.outlooks)
        return false;
    spread_directions(up, lookouts.direction_count, directions);
    outlooks_find(&lookouts, crew);
    for (size_t i = 0; i < value_count; i++)
        lattice->values[i] = lookouts.outlooks[survey->point_of_value[i]];
    memory_free(lookouts.outlooks);
    return true;
}

bool sky_lattice_build(SkyLattice *lattice, const Solid *solid, size_t drawable_count, Vec3 up, Crew crew,
                       Report *report)
{
    const Mesh *mesh = solid->mesh;
    if (!(lattice->triangles = memory_alloc(mesh->triangle_count, sizeof *lattice->triangles, report)))
        return false;
    const size_t value_count = size_lattices(lattice, solid, drawable_count,
                                             choose_spacing(solid, drawable_count, spare_points(drawable_count)));
    Survey survey = {.mesh = mesh};
    bool ok = (lattice->values = memory_alloc(value_count, sizeof *lattice->values, report)) &&
              (survey.point_of_value = memory_alloc(value_count, sizeof(uint32_t), report)) &&
              (survey.point_of_vertex = memory_alloc(mesh->vertex_count, sizeof(uint32_t), report));
    for (size_t i = 0; ok && i < drawable_count; i++)
        ok = survey_triangle(&survey, solid->order[i], &lattice->triangles[solid->order[i]], report);
    ok = ok && look_up_from(lattice, solid, &survey, value_count, up, crew, report);
    ARRAY_FREE(survey.points);
    memory_free(survey.point_of_value);
    memory_free(survey.point_of_vertex);
    return ok;
}

void sky_lattice_free(SkyLattice *lattice)
{
    memory_free(lattice->triangles);
    memory_free(lattice->values);
    *lattice = (SkyLattice){0};
}
