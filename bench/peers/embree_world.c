#include "embree_world.h"

#include "raster/plant_detail.h"
#include "scene/placement.h"

#include <string.h>

typedef struct Buffers {
    float (*positions)[3];
    uint32_t (*corners)[3];
} Buffers;

static bool check_device(RTCDevice device, Report *report)
{
    enum RTCError error = rtcGetDeviceError(device);
    return error == RTC_ERROR_NONE || FAIL(report, BOLO_ERROR_UNSUPPORTED, "Embree failed with error %d", (int)error);
}

static RTCScene new_scene(RTCDevice device)
{
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    return scene;
}

static void release_scene(RTCScene scene)
{
    if (scene)
        rtcReleaseScene(scene);
}

static void attach(RTCScene scene, RTCGeometry geometry)
{
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

// The caller fills the buffers before the scene is committed.
static bool add_triangles(RTCDevice device, RTCScene scene, size_t vertex_count, size_t triangle_count,
                          Buffers *buffers, Report *report)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    buffers->positions = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                 sizeof *buffers->positions, vertex_count);
    buffers->corners = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                               sizeof *buffers->corners, triangle_count);
    attach(scene, geometry);
    return check_device(device, report);
}

static bool add_mesh(RTCDevice device, RTCScene scene, const Mesh *mesh, const Affine *map, Report *report)
{
    Buffers buffers;
    if (!add_triangles(device, scene, mesh->vertex_count, mesh->triangle_count, &buffers, report))
        return false;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        vec3_to_floats(affine_apply(map, vec3_from_floats(mesh->vertices[i].position)), buffers.positions[i]);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        memcpy(buffers.corners[i], mesh->triangles[i].corner, sizeof *buffers.corners);
    return true;
}

static bool add_grid(RTCDevice device, RTCScene scene, const float *heights, uint32_t columns, uint32_t rows,
                     const double cell[2], Report *report)
{
    Buffers buffers;
    if (!add_triangles(device, scene, (size_t)columns * rows, (size_t)2 * (columns - 1) * (rows - 1), &buffers, report))
        return false;
    for (uint32_t y = 0, i = 0; y < rows; y++)
        for (uint32_t x = 0; x < columns; x++, i++) {
            vec3_to_floats((Vec3){x * cell[0], y * cell[1], heights[i]}, buffers.positions[i]);
            if (x + 1 == columns || y + 1 == rows)
                continue;
            const uint32_t halves[2][3] = {{i, i + 1, i + columns + 1}, {i, i + columns + 1, i + columns}};
            memcpy(buffers.corners, halves, sizeof halves);
            buffers.corners += 2;
        }
    return true;
}

static bool build_terrain(EmbreeWorld *world, const Terrain *terrain, Report *report)
{
    world->terrain = new_scene(world->device);
    float level = (float)terrain->water_level;
    const float water[] = {level, level, level, level};
    const double size[] = {terrain_size(terrain, 0), terrain_size(terrain, 1)};
    if (!add_grid(world->device, world->terrain, terrain->heights, (uint32_t)terrain->columns, (uint32_t)terrain->rows,
                  terrain->cell, report) ||
        (level > terrain_root(terrain)->low && !add_grid(world->device, world->terrain, water, 2, 2, size, report)))
        return false;
    rtcCommitScene(world->terrain);
    return true;
}

static void add_instance(const EmbreeWorld *world, RTCScene prototype, const Affine *map)
{
    float rows[3][4];
    affine_to_rows(map, rows);
    RTCGeometry geometry = rtcNewGeometry(world->device, RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, prototype);
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows);
    attach(world->top, geometry);
}

static bool add_copy(EmbreeWorld *world, const Model *model, const Affine *map, Report *report)
{
    size_t i = 0;
    while (i < world->prototypes.count && world->prototypes.items[i].model != model)
        i++;
    if (i == world->prototypes.count) {
        if (!ARRAY_PUSH(world->prototypes, ((Prototype){model, new_scene(world->device)}), report) ||
            !add_mesh(world->device, world->prototypes.items[i].scene, &model->mesh, &(Affine){.linear = MAT3_IDENTITY},
                      report))
            return false;
        rtcCommitScene(world->prototypes.items[i].scene);
    }
    add_instance(world, world->prototypes.items[i].scene, map);
    return true;
}

static bool stands_once(const Scene *scene, const Model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->model == model)
            count += scene->objects.items[i]->live_count;
    return count == 1;
}

// A model that stands once goes straight into the top tree, which spares its rays a transform.
static bool add_objects(EmbreeWorld *world, const World *instant, Report *report)
{
    const Scene *scene = instant->scene;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const Model *model = world_model(instant, i);
        Affine map = world_transform(instant, i);
        map.offset = vec3_sub(map.offset, world->origin);
        if (instance->visible &&
            !(model->pose || stands_once(scene, model) ? add_mesh(world->device, world->top, &model->mesh, &map, report)
                                                       : add_copy(world, model, &map, report)))
            return false;
    }
    return true;
}

static bool add_plants(EmbreeWorld *world, const Plants *plants, const View *view, Vec3 eye, bool fades, Report *report)
{
    for (size_t i = 0; i < plants->plants.count; i++) {
        const Plant *plant = &plants->plants.items[i];
        const Species *species = &plants->species[plant->species];
        PlantPiece pieces[MAX_PLANT_PIECES];
        for (int k = plant_pieces(view, eye, species, plant, fades, pieces); k-- > 0;)
            if (!add_copy(world, species->details[pieces[k].part].model, &pieces[k].from_mesh, report))
                return false;
    }
    return true;
}

static bool add_landscape(EmbreeWorld *world, const Scenery *scenery, const View *view, Report *report)
{
    const Terrain *terrain = scenery->terrain;
    if (!world->terrain && !build_terrain(world, terrain, report))
        return false;
    Vec3 eye = vec3_sub(view->eye, (Vec3){terrain->corner[0], terrain->corner[1], 0});
    add_instance(world, world->terrain, &(Affine){MAT3_IDENTITY, vec3_scale(eye, -1)});
    return add_plants(world, scenery->trees.plants, view, eye, false, report) &&
           add_plants(world, scenery->tufts.plants, view, eye, true, report);
}

bool embree_world_build(EmbreeWorld *world, const World *instant, const Scenery *scenery, const View *view,
                        Report *report)
{
    release_scene(world->top);
    world->top = new_scene(world->device);
    world->origin = view->eye;
    if (!add_objects(world, instant, report) || (scenery->terrain && !add_landscape(world, scenery, view, report)))
        return false;
    rtcCommitScene(world->top);
    return check_device(world->device, report);
}

void embree_world_free(EmbreeWorld *world)
{
    release_scene(world->top);
    release_scene(world->terrain);
    for (size_t i = 0; i < world->prototypes.count; i++)
        release_scene(world->prototypes.items[i].scene);
    ARRAY_FREE(world->prototypes);
    meadow_free(&world->meadow);
    if (world->device)
        rtcReleaseDevice(world->device);
}
