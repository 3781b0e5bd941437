#include "trace/specks.h"

typedef struct Strewing {
    const Solid *solid;
    Specks *specks;
    double lift; // off the surface, past rounding and decals
    Isa isa;
} Strewing;

static void add_speck(void *context, uint32_t triangle, double second, double third)
{
    const Strewing *strewing = context;
    if (solid_has_hole_at(strewing->solid, triangle, second, third))
        return;
    const Mesh *mesh = strewing->solid->mesh;
    const Triangle *own = &mesh->triangles[triangle];
    Speck speck = {mesh_point(mesh, triangle, second, third), .material = own->material};
    vec3_to_floats(mesh_face_normal(mesh, triangle), speck.point.normal);
    const double shares[3] = {1 - second - third, second, third};
    for (int source = 0; mesh->heats && source < BOLO_HEAT_SOURCES; source++)
        for (int k = 0; k < 3; k++)
            speck.heats[source] += (float)(shares[k] * heats_share(mesh->heats[own->corner[k]], source));
    speck.outlook = outlook_ahead(strewing->solid, &speck.point, strewing->lift, strewing->isa);
    strewing->specks->list.items[strewing->specks->list.count++] = speck;
}

bool specks_strew(Specks *specks, const Model *model, const Solid *solid, Isa isa, Report *report)
{
    if (!ARRAY_RESERVE(specks->list, MOST_SPECKS, report))
        return false;
    const Meshlets *meshlets = &model->meshlets;
    Strewing strewing = {solid, specks, 1e-4 * vec3_length(vec3_from_floats(meshlets->box.extent)), isa};
    specks->area = mesh_strew(&model->mesh, meshlets->triangle_numbers.items, meshlets->triangle_numbers.count,
                              MOST_SPECKS, add_speck, &strewing);
    return true;
}
