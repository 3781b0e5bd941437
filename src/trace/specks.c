#include "trace/specks.h"

enum { SPECKS = 2048 };

static bool is_in_hole(const Solid *solid, const Speck *speck)
{
    const Material *material = solid->materials ? &solid->materials[speck->material] : NULL;
    return material && material->opacity_map &&
           texture_nearest(material->opacity_map, speck->point.u, speck->point.v, 0) < material->cutout_threshold;
}

typedef struct Strewing {
    const Solid *solid;
    Specks *specks;
} Strewing;

static void add_speck(void *context, uint32_t triangle, double second, double third)
{
    const Strewing *strewing = context;
    const Mesh *mesh = strewing->solid->mesh;
    const Triangle *own = &mesh->triangles[triangle];
    Speck speck = {mesh_point(mesh, triangle, second, third), .material = own->material};
    vec3_to_floats(mesh_face_normal(mesh, triangle), speck.point.normal);
    const double shares[3] = {1 - second - third, second, third};
    for (int source = 0; mesh->heats && source < BOLO_HEAT_SOURCES; source++)
        for (int k = 0; k < 3; k++)
            speck.heats[source] += (float)(shares[k] * heats_share(mesh->heats[own->corner[k]], source));
    if (!is_in_hole(strewing->solid, &speck))
        strewing->specks->list.items[strewing->specks->list.count++] = speck;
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
    if (!ARRAY_RESERVE(specks->list, SPECKS, report))
        return false;
    specks->area = mesh_strew(solid->mesh, solid->order, drawable_count, SPECKS, add_speck, &(Strewing){solid, specks});
    return look_out_from(specks, solid, crew, report);
}
