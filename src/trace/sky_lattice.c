#include "trace/sky_lattice.h"

enum { MOST_CELLS = 255 };

// The points that large triangles share out, beside the vertices. They go with the time that
// such a model takes to load.
static double spare_points(size_t triangles)
{
    return clamp_double(10.0 * (double)triangles, 1500, 15000) + 0.1 * (double)triangles;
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

// At which the lattices have about their spare points between them: a / spacing² + b / spacing = spare.
static double choose_spacing(const Model *model)
{
    const size_t count = model->meshlets.triangle_numbers.count;
    const double spare = spare_points(count);
    double a = 0, b = 0, lengths[2];
    for (size_t i = 0; i < count; i++) {
        shorter_edges(&model->mesh, model->meshlets.triangle_numbers.items[i], lengths);
        a += lengths[0] * lengths[1] / 2;
        b += (lengths[0] + lengths[1]) / 2;
    }
    return (b + sqrt(b * b + 4 * a * spare)) / (2 * spare);
}

// Returns the number of values.
static size_t size_lattices(SkyLattice *lattice, const Model *model, double spacing)
{
    const size_t count = model->meshlets.triangle_numbers.count;
    size_t values = 0;
    for (size_t i = 0; i < count; i++) {
        double lengths[2];
        TriangleLattice *own = &lattice->triangles[model->meshlets.triangle_numbers.items[i]];
        own->corner = (uint8_t)shorter_edges(&model->mesh, model->meshlets.triangle_numbers.items[i], lengths);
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
    double shares[3] = {0};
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

// A point that sees no sky at all beside one that does is mostly buried, as under a window's frame, and would darken
// the wall around it. It takes its neighbours' mean.
static void fill_lattice(const TriangleLattice *own, const Outlook *outlooks, const uint32_t *points, Outlook *values)
{
    const int width = own->cells[0] + 1, count = width * (own->cells[1] + 1);
    for (int i = 0; i < count; i++) {
        values[i] = outlooks[points[i]];
        if (values[i].open[0] || count == 4)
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

bool sky_lattice_build(SkyLattice *lattice, const Model *model, const Material *materials, Vec3 up, Crew crew,
                       Report *report)
{
    const Mesh *mesh = &model->mesh;
    const uint32_t *drawable = model->meshlets.triangle_numbers.items;
    if (!(lattice->triangles = memory_alloc(mesh->triangle_count, sizeof *lattice->triangles, report)))
        return false;
    const size_t value_count = size_lattices(lattice, model, choose_spacing(model));
    Survey survey = {.mesh = mesh};
    bool ok = (lattice->values = memory_alloc(value_count, sizeof *lattice->values, report)) &&
              (survey.point_of_value = memory_alloc(value_count, sizeof(uint32_t), report)) &&
              (survey.point_of_vertex = memory_alloc(mesh->vertex_count, sizeof(uint32_t), report));
    for (size_t i = 0; ok && i < model->meshlets.triangle_numbers.count; i++)
        ok = survey_triangle(&survey, drawable[i], &lattice->triangles[drawable[i]], report);
    Outlook *outlooks = ok ? memory_alloc(survey.points.count, sizeof *outlooks, report) : NULL;
    ok = outlooks &&
         outlooks_to_sky(model, materials, up, survey.points.items, survey.points.count, outlooks, crew, report);
    for (size_t i = 0; ok && i < model->meshlets.triangle_numbers.count; i++) {
        const TriangleLattice *own = &lattice->triangles[drawable[i]];
        fill_lattice(own, outlooks, survey.point_of_value + own->first, lattice->values + own->first);
    }
    memory_free(outlooks);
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
