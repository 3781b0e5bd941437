#include "app/export/export_scene.h"

#include "app/export/export_glb.h"
#include "app/shell/options.h"
#include "base/parallel.h"
#include "io/assets/assets.h"
#include "io/frame/array_formats.h"
#include "io/image/image_formats.h"
#include "io/keys/conventions.h"
#include "io/keys/keys.h"
#include "io/os/folder.h"
#include "io/os/output_file.h"
#include "io/text/path.h"
#include "raster/plant_detail.h"
#include "raster/terrain_detail.h"
#include "raster/view.h"
#include "render/viewpoint.h"
#include "world/world.h"

#include <dirent.h>
#include <stdlib.h>

// ---- The exporter ---------------------------------------------------------------------------------------------------

// An export in progress. Its parts write their files and return their piece of the manifest, or NULL after a failure.
// The first failure sticks, so that they need not test each step.

#define MANIFEST_NAME "export.json"

typedef struct Exporter {
    const World *world;
    View view;
    Scenery scenery;
    const Assets *assets;
    const char *folder; // or NULL, to keep the files in memory
    ARRAY(Bytes) kept;
    json_t *files, *suns, *images, *meshes, *draws; // the manifest's lists
    json_t *places;                                 // of what is in them, by its address
    ARRAY(const char *) sources;                    // for each of `images`, the path of its file or NULL
    bool failed;
    Report *report;
} Exporter;

// Gives the place of `thing` in `list`, to which `describe` adds it the first time.
typedef json_t *Describer(Exporter *exporter, const void *thing);

static void check_json(Exporter *exporter, int status)
{
    if (status != 0 && !exporter->failed)
        report_error(exporter->report, BOLO_ERROR_MEMORY, "out of memory");
    exporter->failed |= status != 0;
}

// These two take over `value`, which is NULL after a failure. The second gives its place in the list.
static void export_set(Exporter *exporter, json_t *object, const char *key, json_t *value)
{
    check_json(exporter, json_object_set_new(object, key, value));
}

static json_int_t export_append(Exporter *exporter, json_t *list, json_t *value)
{
    check_json(exporter, json_array_append_new(list, value));
    return (json_int_t)json_array_size(list) - 1;
}

typedef struct Address {
    char text[32];
} Address;

static Address address_of(const void *thing)
{
    Address address;
    snprintf(address.text, sizeof address.text, "%p", thing);
    return address;
}

// That place, or NULL for a thing that is in no list.
static json_t *export_place(const Exporter *exporter, const void *thing)
{
    return json_object_get(exporter->places, address_of(thing).text);
}

static json_t *export_once(Exporter *exporter, json_t *list, const void *thing, Describer *describe)
{
    if (!export_place(exporter, thing))
        export_set(exporter, exporter->places, address_of(thing).text,
                   json_integer(export_append(exporter, list, describe(exporter, thing))));
    return json_incref(export_place(exporter, thing));
}

static void export_bytes(Exporter *exporter, Bytes *bytes, const void *data, size_t size)
{
    exporter->failed = exporter->failed || !bytes_append(bytes, data, size, exporter->report);
}

static bool store(Exporter *exporter, const char *name, const void *data, size_t size)
{
    Report *report = exporter->report;
    if (!exporter->folder)
        return ARRAY_PUSH(exporter->kept, (Bytes){0}, report) &&
               bytes_append(&exporter->kept.items[exporter->kept.count - 1], data, size, report);
    char *path = path_join(exporter->folder, name, report);
    bool ok = path && output_save(path, data, size, report);
    memory_free(path);
    return ok;
}

static json_t *save(Exporter *exporter, const char *name, const char *extension, const void *data, size_t size)
{
    char numbered[96];
    snprintf(numbered, sizeof numbered, "%03zu_%s%s", json_array_size(exporter->files), name, extension);
    exporter->failed = exporter->failed || !store(exporter, numbered, data, size);
    export_append(exporter, exporter->files, json_string(numbered));
    return exporter->failed ? NULL : json_string(numbered);
}

// These three write NUMBER_NAME, with the extension added by the last two, and give that name. `type` is "<f4" or
// "<u4".
static json_t *export_file(Exporter *exporter, const char *name, const void *data, size_t size)
{
    return save(exporter, name, "", data, size);
}

static json_t *export_table(Exporter *exporter, const char *name, const char *type, int columns, const void *data,
                            size_t size)
{
    Bytes file = {0};
    int rows = (int)(size / sizeof(float) / (size_t)columns);
    exporter->failed =
        exporter->failed || !encode_npy(&(Pixels){columns, rows, 1, 32, data}, type, &file, exporter->report);
    json_t *saved = save(exporter, name, ".npy", file.items, file.count);
    ARRAY_FREE(file);
    return saved;
}

static json_t *export_png(Exporter *exporter, const char *name, const Pixels *pixels)
{
    Bytes file = {0};
    exporter->failed = exporter->failed || !encode_png(pixels, NULL, &file, exporter->report);
    json_t *saved = save(exporter, name, ".png", file.items, file.count);
    ARRAY_FREE(file);
    return saved;
}

static json_t *json_from_floats(const float *numbers, size_t count)
{
    double wide[4];
    for (size_t i = 0; i < count; i++)
        wide[i] = numbers[i];
    return json_from_doubles(wide, count);
}

// ---- Materials ------------------------------------------------------------------------------------------------------

// Materials with all their layers applied, their suns, and their images as the files had them.

static const char *const WRAP_NAMES[] = {[WRAP_REPEAT] = "repeat", [WRAP_CLAMP] = "clamp", [WRAP_MIRROR] = "mirror"};

static json_int_t export_sun(Exporter *exporter, double lag)
{
    for (size_t i = 0; i < json_array_size(exporter->suns); i++)
        if (json_real_value(json_object_get(json_array_get(exporter->suns, i), "lag")) == lag)
            return (json_int_t)i;
    LaggedSun sun = climate_lagged_sun(&exporter->world->climate, lag);
    return export_append(exporter, exporter->suns,
                         json_pack("{s:f, s:o, s:f}", "lag", lag, "direction", json_from_floats(sun.direction, 3),
                                   "attenuation", (double)sun.attenuation));
}

static json_t *export_finish(Exporter *exporter, const Finish *finish)
{
    json_t *json = json_pack("{s:s}", "surface", SURFACE_NAMES[finish->surface]);
    if (surface_takes_sun(finish->surface))
        export_set(exporter, json, "sun",
                   json_integer(export_sun(exporter, finish_sun_lag(exporter->world->climate.constants, finish))));
    if (finish->surface == SURFACE_FIXED)
        export_set(exporter, json, "temperature", json_real(finish->temperature));
    if (finish->surface == SURFACE_OBJECT) {
        export_set(exporter, json, "max_temperature_black", json_real(finish->max_temperature_black));
        export_set(exporter, json, "max_temperature_white", json_real(finish->max_temperature_white));
    }
    return json;
}

static json_t *describe_image(Exporter *exporter, const void *thing)
{
    const Image *image = thing;
    json_t *levels = json_array(), *blocks = json_array();
    for (int level = 0; level < image->level_count; level++) {
        Pixels pixels = {mip_side(image->width, level), mip_side(image->height, level), image->channels, image->bits,
                         image->levels[level]};
        export_append(exporter, levels, export_png(exporter, "image", &pixels));
        size_t block_bytes = 8 * (size_t)divide_up(pixels.width, 4) * (size_t)divide_up(pixels.height, 4);
        if (image->bc1_blocks[level])
            export_append(exporter, blocks, export_file(exporter, "image.bc1", image->bc1_blocks[level], block_bytes));
    }
    return json_pack("{s:i, s:i, s:i, s:i, s:o, s:o}", "width", image->width, "height", image->height, "channels",
                     image->channels, "bits", image->bits, "levels", levels, "bc1_levels", blocks);
}

// `channels` are those of the image, widened to RGBA, that count.
static json_t *export_map(Exporter *exporter, ImageUse use, const char *encoding, const char *channels)
{
    return json_pack("{s:o, s:s, s:s, s:[s, s]}", "image",
                     export_once(exporter, exporter->images, use.image, describe_image), "encoding", encoding,
                     "channels", channels, "wrap", WRAP_NAMES[use.wrap_u], WRAP_NAMES[use.wrap_v]);
}

static json_t *export_data_map(Exporter *exporter, const Texture *texture)
{
    if (!texture)
        return json_null();
    static const char *const HEAT_CHANNELS[] = {[1] = "r", [3] = "rgb", [4] = "rgba"};
    ImageUse use = texture->recipe.source;
    const char *channels = HEAT_CHANNELS[heat_channel_count(use.image)];
    if (texture->recipe.kind == TEXTURE_OPACITY)
        channels = image_has_alpha(use.image) ? "a" : "r";
    return export_map(exporter, use, "linear", texture->recipe.kind == TEXTURE_MASK ? "r" : channels);
}

// A Material keeps only the luminance of a plain colour. `object` knows the colour, and plants do without.
static Vec3 plain_albedo(const Exporter *exporter, const Material *material, const Object *object)
{
    Vec3 albedo = {material->luminance, material->luminance, material->luminance};
    if (!object)
        return albedo;
    MaterialSpec spec =
        object_material_spec(object, (size_t)(material - object->materials.items), exporter->world->scene->rules);
    albedo = spec.given & MATERIAL_ALBEDO ? spec.albedo : albedo;
    material_spec_free(&spec);
    return albedo;
}

static void add_albedo(Exporter *exporter, json_t *json, const Material *material, const Object *object)
{
    const Texture *packed = material->heat_map && material->heat_map->recipe.albedo ? material->heat_map : NULL;
    const Texture *texture = packed ? packed : material->luminance_map;
    if (!texture) {
        export_set(exporter, json, "albedo", json_from_vec3(plain_albedo(exporter, material, object)));
        export_set(exporter, json, "albedo_map", json_null());
        return;
    }
    ImageUse use = texture->recipe.source;
    use.image = packed ? packed->recipe.albedo : use.image;
    export_set(exporter, json, "albedo",
               json_from_vec3(vec3_scale(vec3_from_floats(texture->recipe.tint), material->luminance)));
    export_set(exporter, json, "albedo_map", export_map(exporter, use, "srgb", "rgb"));
}

static json_t *describe_material(Exporter *exporter, const Material *material, const Object *object)
{
    json_t *json = json_pack("{s:o, s:b}", "name", json_from_text(material->name), "two_sided", material->two_sided);
    export_set(exporter, json, "finish", export_finish(exporter, &material->finish));
    add_albedo(exporter, json, material, object);
    export_set(exporter, json, "shaded", json_boolean(material->is_shaded));
    export_set(exporter, json, "heat_ratio", json_from_floats(material->heat_ratio, BOLO_HEAT_SOURCES));
    export_set(exporter, json, "painted_sources", json_integer(material->painted_sources));
    export_set(exporter, json, "thermal_map", export_data_map(exporter, material->heat_map));
    export_set(exporter, json, "cutout_map", export_data_map(exporter, material->opacity_map));
    export_set(exporter, json, "cutout_threshold", json_real(material->cutout_threshold));
    export_set(exporter, json, "mask", export_data_map(exporter, material->mask));
    export_set(exporter, json, "mask_finish",
               material->mask ? export_finish(exporter, &material->mask_finish) : json_null());
    return json;
}

// `object` is NULL for the materials of plants.
static json_t *export_materials(Exporter *exporter, const Material *materials, size_t count, const Object *object)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        export_append(exporter, list, describe_material(exporter, &materials[i], object));
    return list;
}

// ---- Objects and plants ---------------------------------------------------------------------------------------------

// Objects and plants, as instanced draws of meshes.

static json_t *describe_mesh(Exporter *exporter, const void *thing)
{
    const Mesh *mesh = thing;
    Bytes vertices = {0};
    for (const Vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        const float *p = vertex->position, *n = vertex->normal;
        const float row[] = {p[0], p[1], p[2], n[0], n[1], n[2], vertex->u, vertex->v};
        export_bytes(exporter, &vertices, row, sizeof row);
    }
    json_t *json = json_object();
    export_set(exporter, json, "vertices",
               export_table(exporter, "vertices", "<f4", 8, vertices.items, vertices.count));
    export_set(exporter, json, "triangles",
               export_table(exporter, "triangles", "<u4", 4, mesh->triangles, mesh->triangle_count * sizeof(Triangle)));
    if (mesh->shades)
        export_set(exporter, json, "shades",
                   export_table(exporter, "shades", "<f4", 1, mesh->shades, mesh->vertex_count * sizeof(float)));
    if (mesh->heats)
        export_set(exporter, json, "heats",
                   export_table(exporter, "heats", "<u4", 1, mesh->heats, mesh->vertex_count * sizeof(uint32_t)));
    ARRAY_FREE(vertices);
    return json;
}

static void add_matrix(Exporter *exporter, Bytes *table, const Affine *affine)
{
    double columns[16];
    float row[16];
    affine_to_columns(affine, columns);
    for (int i = 0; i < 16; i++)
        row[i] = (float)columns[i];
    export_bytes(exporter, table, row, sizeof row);
}

// Frees the table.
static void set_table(Exporter *exporter, json_t *draw, const char *name, const char *type, int columns, Bytes *table)
{
    export_set(exporter, draw, name, export_table(exporter, name, type, columns, table->items, table->count));
    ARRAY_FREE(*table);
}

static json_t *begin_draw(Exporter *exporter, const char *kind, const Model *model, const Material *materials,
                          const Object *object, Bytes *matrices)
{
    json_t *draw = json_pack("{s:s, s:o}", "kind", kind, "name", json_from_text(object ? object->name : NULL));
    export_set(exporter, draw, "mesh", export_once(exporter, exporter->meshes, &model->mesh, describe_mesh));
    export_set(exporter, draw, "materials",
               export_materials(exporter, materials, model->materials->specs.count, object));
    set_table(exporter, draw, "matrices", "<f4", 16, matrices);
    return draw;
}

static json_t *describe_spots(Exporter *exporter, const Object *object)
{
    json_t *sources = json_array();
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        const HeatSpots *spots = object->merged.spots[source];
        json_t *balls = json_array();
        for (size_t i = 0; spots && i < spots->count; i++) {
            Vec3 centre = spots->items[i].centre;
            export_append(exporter, balls,
                          json_from_doubles((double[]){centre.x, centre.y, centre.z, spots->items[i].radius}, 4));
        }
        export_append(exporter, sources, balls);
    }
    return sources;
}

// Each has a row for every copy.
typedef struct CopyTables {
    Bytes matrices, spot_matrices, rises, copies;
} CopyTables;

static void add_copy(Exporter *exporter, const Instance *instance, CopyTables *tables)
{
    Affine to_eye = instance_to_world(instance, exporter->world->scene->landscape);
    to_eye.offset = vec3_sub(to_eye.offset, exporter->view.eye);
    add_matrix(exporter, &tables->matrices, &to_eye);
    Affine to_object = instance_mesh_to_object(instance);
    add_matrix(exporter, &tables->spot_matrices, &to_object);

    HeatSource heat[BOLO_HEAT_SOURCES];
    world_heat(exporter->world, instance, heat);
    float rises[BOLO_HEAT_SOURCES];
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        rises[source] = (float)heat_source_rise(&exporter->world->climate, heat[source]);
    export_bytes(exporter, &tables->rises, rises, sizeof rises);
    const uint32_t copy[] = {instance->id, instance->external_heating};
    export_bytes(exporter, &tables->copies, copy, sizeof copy);
}

// The visible ones of the copies in rows `first` up to `end`, which are all in one pose.
static void export_copies(Exporter *exporter, const Object *object, size_t first, size_t end)
{
    CopyTables tables = {0};
    const World *world = exporter->world;
    const Model *model = NULL;
    for (size_t i = first; i < end; i++) {
        const Instance *instance = scene_find_instance(world->scene, object->ids.items[i]);
        if (instance && instance->visible) {
            size_t index = (size_t)(instance - world->scene->instances.items);
            add_copy(exporter, world_instance(world, index), &tables);
            model = world_model(world, index);
        }
    }
    if (!model)
        return;
    json_t *draw = begin_draw(exporter, "object", model, object->materials.items, object, &tables.matrices);
    set_table(exporter, draw, "copies", "<u4", 2, &tables.copies);
    set_table(exporter, draw, "rises", "<f4", BOLO_HEAT_SOURCES, &tables.rises);
    export_set(exporter, draw, "spots", describe_spots(exporter, object));
    set_table(exporter, draw, "spot_matrices", "<f4", 16, &tables.spot_matrices);
    export_append(exporter, exporter->draws, draw);
}

// Each copy of an animated object is a draw, since it may have a pose of its own.
static void export_object(Exporter *exporter, const Object *object)
{
    size_t step = object->animation ? 1 : object->ids.count;
    for (size_t first = 0; first < object->ids.count; first += step)
        export_copies(exporter, object, first, first + step);
}

// One draw for each species and part of it in use.
static void export_plants(Exporter *exporter, const Planting *planting, bool is_grass)
{
    const Plants *plants = planting->plants;
    const double *corner = exporter->scenery.terrain->corner;
    Vec3 eye = vec3_sub(exporter->view.eye, (Vec3){corner[0], corner[1], 0});
    Bytes matrices[SEASON_SPECIES][MAX_PLANT_PARTS] = {0};
    for (size_t i = 0; i < plants->plants.count; i++) {
        const Plant *plant = &plants->plants.items[i];
        PlantPiece pieces[MAX_PLANT_PIECES];
        int count = plant_pieces(&exporter->view, eye, &plants->species[plant->species], plant, is_grass, pieces);
        for (int k = 0; k < count; k++)
            add_matrix(exporter, &matrices[plant->species][pieces[k].part], &pieces[k].from_mesh);
    }
    for (size_t species = 0; species < COUNT_OF(matrices); species++) {
        for (int level = 0; level < MAX_PLANT_PARTS; level++) {
            if (!matrices[species][level].count)
                continue;
            const PlantDetail *detail = &plants->species[species].details[level];
            export_append(exporter, exporter->draws,
                          begin_draw(exporter, is_grass ? "grass" : "trees", detail->model,
                                     planting->materials[detail->is_solid], NULL, &matrices[species][level]));
        }
    }
}

// Adds objects and plants to `draws`.
static void export_draws(Exporter *exporter)
{
    const Scene *scene = exporter->world->scene;
    for (size_t i = 0; i < scene->objects.count; i++)
        export_object(exporter, scene->objects.items[i]);
    if (scene->landscape) {
        export_plants(exporter, &exporter->scenery.trees, false);
        export_plants(exporter, &exporter->scenery.tufts, true);
    }
}

// ---- Terrain --------------------------------------------------------------------------------------------------------

// The terrain at the camera's levels of detail, with its maps and roads.

typedef struct GroundMesh {
    Bytes positions, triangles;
    uint32_t vertex_count;
} GroundMesh;

static void add_mesh(Exporter *exporter, const NodeMesh *mesh, GroundMesh *sheet)
{
    for (int i = 0; i < mesh->vertex_count; i++)
        export_bytes(exporter, &sheet->positions, (float[]){mesh->x[i], mesh->y[i], mesh->z[i]}, 3 * sizeof(float));
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t index = sheet->vertex_count + mesh->triangles[i / 3].corner[i % 3];
        export_bytes(exporter, &sheet->triangles, &index, sizeof index);
    }
    sheet->vertex_count += (uint32_t)mesh->vertex_count;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_node(Exporter *exporter, const TerrainView *view, NodePlace node, NodeMesh *mesh, GroundMesh *sheet)
{
    if (!terrain_node_splits(view, node)) {
        terrain_node_mesh(view, node, mesh);
        add_mesh(exporter, mesh, sheet);
        return;
    }
    NodePlace children[4];
    for (int i = 0, count = terrain_children(view->terrain, node, children); i < count; i++)
        add_node(exporter, view, children[i], mesh, sheet);
}

static void add_pavements(Exporter *exporter, const TerrainView *view, NodeMesh *mesh, GroundMesh *sheet)
{
    const Model *pavements = view->terrain->pavements;
    for (size_t i = 0; pavements && i < pavements->meshlets.clusters.count; i++) {
        const Cluster *cluster = &pavements->meshlets.clusters.items[i];
        for (size_t k = 0; k < cluster->meshlet_count; k++) {
            terrain_pavement_mesh(view, cluster->meshlets[k], mesh);
            add_mesh(exporter, mesh, sheet);
        }
    }
}

// Frees the sheet.
static json_t *export_sheet(Exporter *exporter, GroundMesh *sheet)
{
    if (sheet->vertex_count == 0)
        return json_null();
    json_t *json = json_object();
    export_set(exporter, json, "positions",
               export_table(exporter, "positions", "<f4", 3, sheet->positions.items, sheet->positions.count));
    export_set(exporter, json, "triangles",
               export_table(exporter, "triangles", "<u4", 3, sheet->triangles.items, sheet->triangles.count));
    ARRAY_FREE(sheet->positions);
    ARRAY_FREE(sheet->triangles);
    return json;
}

// As 16-bit grey or RGB, so that no viewer takes a channel for alpha.
static json_t *export_texels(Exporter *exporter, const char *name, const Texture *texture)
{
    if (!texture)
        return json_null();
    int channels = texture->channels == 1 ? 1 : 3;
    Bytes values = {0};
    for (int y = 0; y < texture->height; y++) {
        for (int x = 0; x < texture->width; x++) {
            uint16_t pixel[3] = {0};
            for (int c = 0; c < min_int(channels, texture->channels); c++)
                pixel[c] = (uint16_t)((texture_texel(texture, 0, x, y)[c] * 65535U + TEXEL_ONE / 2) / TEXEL_ONE);
            export_bytes(exporter, &values, pixel, (size_t)channels * sizeof *pixel);
        }
    }
    json_t *saved = export_png(exporter, name, &(Pixels){texture->width, texture->height, channels, 16, values.items});
    ARRAY_FREE(values);
    return saved;
}

static void set_map(Exporter *exporter, json_t *json, const char *name, const TerrainMap *map)
{
    export_set(exporter, json, name,
               !map->texture
                   ? json_null()
                   : json_pack("{s:o, s:o, s:o}", "file", export_texels(exporter, name, map->texture), "scale",
                               json_from_doubles(map->scale, 2), "offset", json_from_doubles(map->offset, 2)));
}

// Some floats of each piece's outline, from the member at `offset` on.
static json_t *export_roads(Exporter *exporter, const char *name, const Roads *roads, size_t offset, int columns)
{
    if (roads->piece_count == 0)
        return json_null();
    Bytes table = {0};
    for (size_t i = 0; i < roads->piece_count; i++) {
        const RoadOutline outline = road_piece_outline(&roads->pieces[i]);
        export_bytes(exporter, &table, (const char *)&outline + offset, (size_t)columns * sizeof(float));
    }
    json_t *saved = export_table(exporter, name, "<f4", columns, table.items, table.count);
    ARRAY_FREE(table);
    return saved;
}

static json_t *export_terrain(Exporter *exporter, const Terrain *terrain)
{
    TerrainView view = terrain_view(terrain, &exporter->view, false);
    NodeMesh mesh;
    GroundMesh ground = {0}, water = {0};
    node_mesh_init(&mesh);
    add_node(exporter, &view, root_place(terrain), &mesh, &ground);
    add_pavements(exporter, &view, &mesh, &ground);
    if (terrain_water_mesh(&view, &mesh))
        add_mesh(exporter, &mesh, &water);

    json_t *json = json_object();
    export_set(exporter, json, "eye", json_from_vec3(view.eye));
    export_set(exporter, json, "ground", export_sheet(exporter, &ground));
    export_set(exporter, json, "water", export_sheet(exporter, &water));
    export_set(exporter, json, "dirt_finish", export_finish(exporter, &(Finish){.surface = SURFACE_DIRT}));
    export_set(exporter, json, "road_finish", export_finish(exporter, &(Finish){.surface = SURFACE_ROAD}));
    set_map(exporter, json, "normal_map", &terrain->normals);
    set_map(exporter, json, "cover_map", &terrain->cover);
    export_set(exporter, json, "cover", json_from_floats(terrain->uniform_cover, COVER_CHANNELS));
    export_set(exporter, json, "detail", export_texels(exporter, "detail", terrain->detail));
    set_map(exporter, json, "forest_map", &terrain->forest);
    export_set(exporter, json, "forest", json_real(terrain->uniform_forest));
    export_set(exporter, json, "roads", export_roads(exporter, "roads", &terrain->roads, 0, 6));
    export_set(exporter, json, "road_ends",
               terrain->roads.is_urban
                   ? export_roads(exporter, "road_ends", &terrain->roads, offsetof(RoadOutline, ends), 2)
                   : json_null());
    return json;
}

// ---- The manifest ---------------------------------------------------------------------------------------------------

enum { EXPORT_FORMAT = 1 };

// Splits the view into a turn to OpenGL's eye space and OpenGL's projection, however the scene gave it.
static void find_matrices(const View *view, double view_matrix[16], double projection[16])
{
    const Vec3 *row = view->to_screen.row;
    Vec3 back = vec3_normalize(vec3_scale(row[2], -1)), up = vec3_normalize(vec3_cross(back, row[0]));
    Mat3 to_eye = {{vec3_cross(up, back), up, back}};
    affine_to_columns(&(Affine){.linear = to_eye}, view_matrix);

    double near = view->near, far = view->far;
    Vec3 distance = {0, 0, -vec3_length(row[2])};
    Affine to_clip = {{{vec3_scale(mat3_apply(&to_eye, row[0]), 2.0 / view->width),
                        vec3_scale(mat3_apply(&to_eye, row[1]), -2.0 / view->height),
                        vec3_scale(distance, (view->orthographic ? 2 : far + near) / (far - near))}},
                      {0, 0, -(view->orthographic ? far + near : 2 * far * near) / (far - near)}};
    affine_to_columns(&to_clip, projection);
    if (!view->orthographic) {
        projection[11] = distance.z;
        projection[15] = 0;
    }
}

static json_t *describe_camera(const View *view)
{
    double view_matrix[16], projection[16];
    find_matrices(view, view_matrix, projection);
    return json_pack("{s:i, s:i, s:i, s:o, s:b, s:f, s:f, s:f, s:o, s:o}", "width", view->width, "height", view->height,
                     "samples", view->samples, "eye", json_from_vec3(view->eye), "orthographic", view->orthographic,
                     "near", (double)view->near, "far", (double)view->far, "focal_length", view->focal_length,
                     "view_matrix", json_from_doubles(view_matrix, 16), "projection_matrix",
                     json_from_doubles(projection, 16));
}

static json_t *describe_environment(const Climate *climate)
{
    const Environment *given = climate->environment;
    return json_pack("{s:f, s:o, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:b}", "air", climate->air, "sun_direction",
                     json_from_vec3(climate->sun), "latitude", given->latitude, "air_temperature",
                     given->air_temperature, "air_temperature_daytime_coef", given->air_temperature_daytime_coef,
                     "water_temperature", given->water_temperature, "sun_strength", given->sun_strength,
                     "sun_extinction", given->sun_extinction, "sky_drop", given->sky_drop, "shadows", given->shadows);
}

static json_t *describe_constants(Exporter *exporter)
{
    const Section *section = section_find("thermal", exporter->report);
    json_t *json = json_object();
    for (const Key *key = section->keys; key < section->keys + section->key_count; key++) {
        double number;
        memcpy(&number, (const char *)&exporter->world->scene->settings + key->offset, sizeof number);
        if (key->type == VALUE_NUMBER)
            export_set(exporter, json, key->name, json_real(number));
    }
    return json;
}

static void note_source(const void *image, const char *path, void *context)
{
    Exporter *exporter = context;
    const json_t *place = export_place(exporter, image);
    if (place)
        exporter->sources.items[json_integer_value(place)] = path;
}

// The manifest gets only the files' names, since it goes to other machines.
static void name_sources(Exporter *exporter)
{
    for (size_t i = 0; !exporter->failed && i < json_array_size(exporter->images); i++)
        exporter->failed = !ARRAY_PUSH(exporter->sources, NULL, exporter->report);
    if (exporter->failed)
        return;
    assets_visit_files(exporter->assets, ASSET_IMAGE, note_source, exporter);
    for (size_t i = 0; i < exporter->sources.count; i++) {
        const char *path = exporter->sources.items[i];
        export_set(exporter, json_array_get(exporter->images, i), "source",
                   path ? json_from_text(path_name(path)) : json_null());
    }
}

// A model may name any file on the machine, so whoever passes the export on must be able to see what is in it.
static void list_sources(const Exporter *exporter, const char *scene_folder, FILE *listing)
{
    char home[PATH_MAX];
    size_t length = realpath(scene_folder && *scene_folder ? scene_folder : ".", home) ? strlen(home) : 0;
    for (size_t i = 0; i < exporter->sources.count; i++) {
        const char *path = exporter->sources.items[i];
        if (!path)
            continue;
        bool is_outside = length > 1 && (strncmp(path, home, length) != 0 || path[length] != '/');
        fprintf(listing, "copied %s%s\n", path, is_outside ? " (from outside the scene's folder)" : "");
    }
}

static json_t *export_parts(Exporter *exporter)
{
    const Landscape *landscape = exporter->world->scene->landscape;
    json_t *json = json_pack("{s:i, s:s}", "format", EXPORT_FORMAT, "generator", SOFTWARE_NAME);
    export_set(exporter, json, "camera", describe_camera(&exporter->view));
    export_set(exporter, json, "environment", describe_environment(&exporter->world->climate));
    export_set(exporter, json, "thermal", describe_constants(exporter));
    export_set(exporter, json, "suns", exporter->suns = json_array());
    export_set(exporter, json, "draws", exporter->draws = json_array());
    export_set(exporter, json, "meshes", exporter->meshes = json_array());
    export_set(exporter, json, "images", exporter->images = json_array());
    export_set(exporter, json, "files", exporter->files = json_array());
    if (exporter->failed) // and the lists may be gone
        return json;
    export_draws(exporter);
    export_set(exporter, json, "terrain", landscape ? export_terrain(exporter, landscape->terrain) : json_null());
    name_sources(exporter);
    return json;
}

static bool write_files(Exporter *exporter)
{
    json_t *manifest = export_parts(exporter);
    char *text = exporter->failed ? NULL : json_dumps(manifest, JSON_INDENT(1));
    bool ok = !exporter->failed && (text || FAIL_MEMORY(exporter->report)) &&
              store(exporter, MANIFEST_NAME, text, strlen(text));
    free(text);
    json_decref(manifest);
    return ok;
}

static bool write_glb(Exporter *exporter, const char *path, Report *report)
{
    json_t *manifest = export_parts(exporter);
    Bytes file = {0};
    bool ok = !exporter->failed && encode_glb(manifest, exporter->kept.items, &file, report) &&
              output_save(path, file.items, file.count, report);
    ARRAY_FREE(file);
    for (size_t i = 0; i < exporter->kept.count; i++)
        ARRAY_FREE(exporter->kept.items[i]);
    ARRAY_FREE(exporter->kept);
    json_decref(manifest);
    return ok;
}

// The names in an earlier export, as the keys of an object.
static json_t *read_exported_names(const char *folder, Report *report)
{
    char *path = path_join(folder, MANIFEST_NAME, report);
    json_t *manifest = path ? json_load_file(path, 0, NULL) : NULL, *files = json_object_get(manifest, "files");
    json_t *names = json_pack("{s:n, s:n}", ".", "..");
    if (files && json_object_get(manifest, "camera"))
        json_object_set_new(names, MANIFEST_NAME, json_null());
    for (size_t i = 0; i < json_array_size(files); i++)
        json_object_set_new(names, json_string_value(json_array_get(files, i)), json_null());
    json_decref(manifest);
    memory_free(path);
    return names;
}

static bool check_not_input(const char *folder, const char *name, Report *report)
{
    char *path = path_join(folder, name, report);
    bool ok = path && outputs_check((const char *[]){path}, 1, report);
    memory_free(path);
    return ok;
}

static bool check_replaceable(const char *folder, Report *report)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return true;
    json_t *exported = read_exported_names(folder, report);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(entries));)
        ok = json_object_get(exported, entry->d_name)
                 ? check_not_input(folder, entry->d_name, report)
                 : FAIL(report, BOLO_ERROR_FILE, "%s holds '%s', which no export wrote; name a new or empty folder",
                        folder, entry->d_name);
    json_decref(exported);
    closedir(entries);
    return ok;
}

// The files gather beside `target`, so that one rename makes them appear.
static bool write_folder(Exporter *exporter, const char *folder, Report *report)
{
    char *target = folder_resolve(folder, report);
    char *prefix = target && check_replaceable(folder, report) ? format_text(report, "%s.partial-", target) : NULL;
    char *stage = prefix ? folder_create_unique(prefix, report) : NULL;
    char *fresh = stage ? path_join(stage, "export", report) : NULL; // unlike `stage`, with the usual permissions
    exporter->folder = fresh;
    bool ok = fresh && folder_create(fresh, report) && write_files(exporter) && folder_replace(fresh, target, report);
    if (stage)
        folder_remove(stage);
    memory_free(fresh);
    memory_free(stage);
    memory_free(prefix);
    memory_free(target);
    return ok;
}

bool export_scene(bolo_renderer *renderer, double time, const char *path, FILE *listing, Report *report)
{
    Shot shot;
    Exporter exporter = {&renderer->world, .assets = renderer->assets, .report = report};
    if (!renderer_aim(renderer, NULL, time, &shot, report) || !render_check_classic_pinhole(&shot, "export", report) ||
        !camera_view(shot.spec, renderer->scene, time, &exporter.view, report))
        return false;
    Meadow meadow = {0};
    exporter.places = json_object();
    bool ok = world_scenery(shot.world, &meadow, exporter.view.eye, parallel_thread_count(shot.options.threads),
                            &exporter.scenery, report) &&
              (path_has_extension(path, ".glb") ? write_glb : write_folder)(&exporter, path, report);
    json_decref(exporter.places);
    meadow_free(&meadow);
    if (ok && listing)
        list_sources(&exporter, renderer->folder, listing);
    ARRAY_FREE(exporter.sources);
    return ok;
}
