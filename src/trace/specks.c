#include "trace/specks.h"

enum { SPECKS = 2048 };

static double area_of(const Solid *solid, size_t place)
{
    return vec3_length(mesh_face_cross(solid->mesh, solid->order[place])) / 2;
}

// Number `index` of those in one triangle, by the plastic number's sequence, which leaves no gaps.
static Speck make_speck(const Mesh *mesh, uint32_t triangle, size_t index)
{
    double a = 0.5 + 0.7548776662 * (double)index, b = 0.5 + 0.5698402910 * (double)index;
    a = sqrt(a - floor(a));
    b -= floor(b);
    Speck speck = {triangle_point(mesh, triangle, a * b, a * (1 - b)), .material = mesh->triangles[triangle].material};
    vec3_to_floats(mesh_face_normal(mesh, triangle), speck.point.normal);
    return speck;
}

static bool is_in_hole(const Solid *solid, const Speck *speck)
{
    const Material *material = solid->materials ? &solid->materials[speck->material] : NULL;
    return material && material->opacity_map &&
           texture_nearest(material->opacity_map, speck->point.u, speck->point.v, 0) < material->cutout_threshold;
}

static bool look_out_from(Specks *specks, const Solid *solid, Crew crew, Report *report)
{
    const size_t count = specks->list.count;
    Vertex *points = memory_alloc(count, sizeof *points, report);
    Outlook *outlooks = points ? memory_alloc(count, sizeof *outlooks, report) : NULL;
    if (outlooks) {
        for (size_t i = 0; i < count; i++)
            points[i] = specks->list.items[i].point;
        outlooks_find(&(Lookouts){*solid, points, count, .outlooks = outlooks}, crew);
        for (size_t i = 0; i < count; i++)
            specks->list.items[i].outlook = outlooks[i];
    }
    memory_free(points);
    memory_free(outlooks);
    return outlooks != NULL;
}

bool specks_strew(Specks *specks, const Solid *solid, size_t drawable_count, Crew crew, Report *report)
{
    const size_t count = SPECKS;
    double whole = 0, covered = 0;
    for (size_t i = 0; i < drawable_count; i++)
        whole += area_of(solid, i);
    specks->area = whole / (double)count;
    if (!ARRAY_RESERVE(specks->list, count, report))
        return false;
    for (size_t i = 0, next = 0; i < drawable_count; i++) {
        covered += area_of(solid, i);
        for (; next < count && ((double)next + 0.5) * specks->area <= covered; next++) {
            Speck speck = make_speck(solid->mesh, solid->order[i], next);
            if (!is_in_hole(solid, &speck))
                specks->list.items[specks->list.count++] = speck;
        }
    }
    return look_out_from(specks, solid, crew, report);
}
