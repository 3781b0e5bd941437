// bolo info: what a scene, model, material library, texture or height map holds, or what this build can do.
#include "api/renderer.h"
#include "app/cli/draw_option.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "io/elevation/height_map_file.h"
#include "io/image/image_file.h"
#include "io/model/model_file.h"
#include "io/model/mtl_file.h"
#include "io/os/file.h"
#include "io/os/shipped.h"
#include "signature/posture.h"
#include "simd/isa.h"
#include "world/world.h"

#include <stdio.h>

// ---- Images ---------------------------------------------------------------------------------------------------------

static void print_image_format(const Image *image)
{
    static const char *const CHANNELS[] = {"grey", "grey and alpha", "RGB", "RGBA"};
    printf("%d x %d, %d-bit %s", image->width, image->height, image->bits, CHANNELS[image->channels - 1]);
}

// The percentage of pixels whose alpha is under a half.
static double transparent_percent(const Image *image)
{
    size_t pixels = (size_t)image->width * (size_t)image->height, count = 0;
    for (size_t i = 0; image_has_alpha(image) && i < pixels; i++)
        count += image_value(image, 0, i, image->channels - 1) <= UINT16_MAX / 2;
    return 100.0 * (double)count / (double)pixels;
}

static void print_channel_range(const Image *image, int channel)
{
    static const char *const NAMES[][4] = {
        {"grey"}, {"grey", "alpha"}, {"red", "green", "blue"}, {"red", "green", "blue", "alpha"}};
    double low = 1, high = 0;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
        double value = image_value(image, 0, i, channel) / (double)UINT16_MAX;
        low = min_double(low, value);
        high = max_double(high, value);
    }
    printf("%s: %.3g to %.3g\n", NAMES[image->channels - 1][channel], low, high);
}

static bool print_image_file(const char *path, Report *report)
{
    Image *image = image_read(path, report);
    if (!image)
        return false;
    printf("texture: %s\nsize: ", path);
    print_image_format(image);
    printf("\nmip levels in the file: %d\n", image->level_count);
    for (int channel = 0; channel < image->channels; channel++)
        print_channel_range(image, channel);
    if (image_has_alpha(image))
        printf("`cutout = true` would cut away %.3g%% of it\n", transparent_percent(image));
    shared_release(image);
    return true;
}

// ---- Materials ------------------------------------------------------------------------------------------------------

static void print_substance(const Substance *substance, bool has_balance)
{
    printf("      physical: emissivity %g, specular %g", substance->emissivity, substance->specular);
    if (has_balance)
        printf(", conductivity %g, heat_capacity %g, thickness %g", substance->conductivity, substance->heat_capacity,
               substance->thickness);
    if (has_balance && !isnan(substance->interior_temperature))
        printf(", interior_temperature %g", substance->interior_temperature);
    putchar('\n');
}

static void print_finish(const char *label, const char *template, Finish finish)
{
    printf("    %s: %s%s", label, template, *template ? ": " : "");
    if (finish.surface == SURFACE_OBJECT)
        printf("sun_lag %g, max_temperature_black %g, max_temperature_white %g\n", finish.sun_lag,
               finish.max_temperature_black, finish.max_temperature_white);
    else if (finish.surface == SURFACE_FIXED)
        printf("surface fixed, temperature %g\n", finish.temperature);
    else
        printf("surface %s\n", SURFACE_NAMES[finish.surface]);
    print_substance(&finish.substance, finish.surface != SURFACE_FIXED && finish.surface != SURFACE_WATER);
}

static void print_map(const char *label, const Image *image)
{
    if (!image)
        return;
    printf("    %s: ", label);
    print_image_format(image);
    printf("\n");
}

// Alpha is often not opacity, so it is only pointed out.
static void print_cutout(const MaterialSpec *spec)
{
    const Image *opacity = material_spec_opacity(spec).image;
    print_map("cut out by", opacity);
    double percent = !opacity && spec->albedo_map.image ? transparent_percent(spec->albedo_map.image) : 0;
    if (percent > 0)
        printf("    note: its alpha is not used; `cutout = true` would cut away %.3g%% of the texture\n", percent);
}

static void print_material(const char *name, const MaterialSpec *spec)
{
    printf("  material \"%s\"\n", name);
    print_finish("thermal", spec->thermal.name, material_spec_finish(spec));
    print_map("thermal_map", spec->thermal_map.image);
    const double *ratio = spec->heat_ratio;
    if (spec->given & MATERIAL_HEAT_RATIO)
        printf("    heat_ratio: %g %g %g %g\n", ratio[0], ratio[1], ratio[2], ratio[3]);
    print_map("mask", spec->mask.image);
    if (spec->given & MATERIAL_MASK_THERMAL)
        print_finish("mask_thermal", spec->mask_thermal.name, material_spec_mask_finish(spec));
    if (spec->given & MATERIAL_ALBEDO)
        printf("    albedo: %.3g %.3g %.3g\n", spec->albedo.x, spec->albedo.y, spec->albedo.z);
    print_map("albedo_map", spec->albedo_map.image);
    print_map("normal_map", spec->normal_map.image);
    if (spec->painted_sources)
        printf("    times the signature's pattern\n");
    if (spec->is_shaded)
        printf("    times the colours of its vertices\n");
    print_cutout(spec);
    if (spec->is_clear)
        printf("    clear to the eye, which a signature takes for glass\n");
    if (spec->given & MATERIAL_TWO_SIDED && !spec->two_sided)
        printf("    two_sided: false\n");
}

static void print_library(const MaterialLibrary *library)
{
    printf("materials: %zu\n", library->specs.count);
    for (size_t i = 0; i < library->specs.count; i++)
        print_material(library->specs.items[i].name, &library->specs.items[i]);
}

static bool print_library_file(const char *path, Assets *assets, Report *report)
{
    MaterialLibrary *library = mtl_read(path, &assets->resolver, report);
    if (!library)
        return false;
    printf("material library: %s\n", path);
    print_library(library);
    shared_release(library);
    return true;
}

// ---- The ground -----------------------------------------------------------------------------------------------------

static void print_grid(const char *indent, int columns, int rows, const double size[2])
{
    printf("%ssamples: %d x %d\n", indent, columns, rows);
    if (size[0] > 0)
        printf("%ssize: %.6g x %.6g m\n%scell: %.4g x %.4g m\n", indent, size[0], size[1], indent,
               size[0] / (columns - 1), size[1] / (rows - 1));
    else
        printf("%ssize: not in the file; set terrain.size\n", indent);
}

static void print_bounds(const char *label, const double corner[2], const double size[2])
{
    printf("%s: x %.3f to %.3f, y %.3f to %.3f\n", label, corner[0], corner[0] + size[0], corner[1],
           corner[1] + size[1]);
}

static void print_range(HeightUnit unit, float low, float high)
{
    double from = low * unit.scale + unit.offset, to = high * unit.scale + unit.offset;
    if (!unit.is_declared)
        printf("values: %.7g to %.7g\n", low, high);
    else if (isnan(unit.scale))
        printf("values: %.7g to %.7g, in a unit that is no known length; set terrain.height_scale\n", low, high);
    else
        printf("values: %.7g to %.7g m, stored as %.7g to %.7g\n", fmin(from, to), fmax(from, to), low, high);
}

static void print_values(const HeightMap *map)
{
    size_t count = (size_t)map->columns * (size_t)map->rows, holes = 0, lowest_count = 0;
    float low = INFINITY, high = -INFINITY;
    for (const float *value = map->values; value < map->values + count; value++) {
        holes += isnan(*value) != 0;
        lowest_count = *value < low ? 1 : lowest_count + (*value == low);
        low = fminf(low, *value);
        high = fmaxf(high, *value);
    }
    if (holes < count)
        print_range(map->unit, low, high);
    printf("holes: %zu\n", holes);
    // An untagged mark for holes is nearly always the lowest value, and a round one.
    if (low < high && low <= 0 && low == floorf(low) && lowest_count > 1)
        printf("note: %zu samples are %.7g; if that means no data, set terrain.nodata\n", lowest_count, low);
}

static bool print_height_map_file(const char *path, Report *report)
{
    HeightMap *map = height_map_read(path, report);
    if (!map)
        return false;
    printf("height map: %s\n", path);
    print_grid("", map->columns, map->rows, map->size);
    if (map->is_projected && !map->is_distorted)
        print_bounds("bounds with origin = file", map->south_west, map->map_size);
    if (map->north != 0)
        printf("true north: %.2f degrees clockwise from +y\n", map->north);
    print_values(map);
    shared_release(map);
    return true;
}

static void print_terrain(const Terrain *terrain)
{
    const double size[2] = {terrain->cell[0] * (terrain->columns - 1), terrain->cell[1] * (terrain->rows - 1)};
    const TerrainNode *whole = terrain->levels[terrain->level_count - 1].nodes;
    printf("terrain\n");
    print_grid("  ", terrain->columns, terrain->rows, size);
    print_bounds("  bounds", terrain->corner, size);
    printf("  heights: %.6g to %.6g m\n", whole->low, whole->high);
    if (terrain->water_level > whole->low)
        printf("  water_level: %g\n", terrain->water_level);
}

static void print_road(const RoadSpec *road)
{
    double length = 0;
    for (size_t i = 1; i < road->points->count; i++) {
        const double *from = road->points->points[i - 1], *to = road->points->points[i];
        length += vec3_length((Vec3){to[0] - from[0], to[1] - from[1], 0});
    }
    printf("road \"%s\"\n  points: %zu\n  length: %.6g m\n  width: %g m\n", road->name, road->points->count, length,
           road->width);
    if (road->pavement > 0)
        printf("  pavement: %g m\n", road->pavement);
}

// As the patterns that reach them alone.
static void print_plant_materials(const PlantMaterials *plants)
{
    for (int kind = 0; kind < FLORA_KINDS; kind++) {
        const Object *owner = plants->owners[kind];
        for (size_t k = 0; owner && k < owner->materials.count; k++)
            printf("  material \"%s/%s\": surface %s\n", owner->name, owner->materials.items[k].name,
                   SURFACE_NAMES[owner->materials.items[k].finish.surface]);
    }
}

// The scene is prepared, and has a landscape.
static void print_landscape(const Scene *scene)
{
    print_terrain(scene->landscape->terrain);
    printf("  trees: %zu\n", scene->landscape->trees.plants.count);
    print_plant_materials(scene->plants);
    for (size_t i = 0; i < scene->roads.count; i++)
        print_road(&scene->roads.items[i]);
}

// ---- The command ----------------------------------------------------------------------------------------------------

static void print_build(const Assets *assets)
{
    printf("bolo %s\ninstruction sets:", bolo_version());
    for (Isa isa = ISA_SCALAR; isa < ISA_COUNT; isa++)
        if (isa_is_usable(isa))
            printf(" %s", ISA_NAMES[isa]);
    printf(" (%s unless --isa names another)\ntemplates:", ISA_NAMES[isa_best()]);
    Report ignored;
    for (size_t i = 0; i < assets->templates.count; i++) {
        const Template *template = &assets->templates.items[i];
        if (assets_template(assets, template->name, &ignored) == template) // not one that a later one replaced
            printf(" %s", template->name);
    }
    printf("\n");
}

// ---- Models and scenes ----------------------------------------------------------------------------------------------

static void print_size(const char *label, Vec3 size)
{
    printf("%s: %.4g x %.4g x %.4g m (x, y, height)\n", label, size.x, size.y, size.z);
}

static void print_animations(const Rig *rig)
{
    printf("animations: %zu\n", rig->animations.count);
    for (size_t i = 0; i < rig->animations.count; i++) {
        const Animation *animation = &rig->animations.items[i];
        printf("  %zu", i);
        if (*animation->name)
            printf(" \"%s\"", animation->name);
        if (animation->fault)
            printf(": cannot be played: %s\n", animation->fault);
        else
            printf(": %.4g s\n", animation->duration);
    }
}

static bool print_posture(const char *label, const Model *model, SignatureKind kind, Report *report)
{
    Posture posture;
    if (!posture_guess(model, kind, &posture, report))
        return false;
    printf("%ssignature = %s: up = %s, forward = %s, scale = %.3g\n", label, SIGNATURE_NAMES[kind],
           AXIS_NAMES[posture.up], AXIS_NAMES[posture.forward], posture.scale);
    return true;
}

static bool print_model_file(const char *path, Assets *assets, Report *report)
{
    Model *model = model_read(path, &assets->resolver, report);
    if (!model)
        return false;
    Mat3 upright = model_upright(model->up, AXIS_X);
    printf("model: %s\nup: %s%s\n", path, AXIS_NAMES[model->up],
           model_path_declares_frame(path) ? "" : " (assumed, as are metres: this format states neither)");
    print_size("size", model_size(model, &upright));
    Vec3 a = mat3_apply(&upright, model->low), b = mat3_apply(&upright, model->high);
    Vec3 low = vec3_min(a, b), high = vec3_max(a, b);
    printf("bounds: x %.3f to %.3f, y %.3f to %.3f, z %.3f to %.3f\n", low.x, high.x, low.y, high.y, low.z, high.z);

    size_t undrawn = 0;
    for (size_t i = 0; i < model->mesh.triangle_count; i++)
        undrawn += !mesh_triangle_is_drawable(&model->mesh, i);
    printf("triangles: %zu", model->mesh.triangle_count);
    if (undrawn > 0)
        printf(" (%zu of them are not drawn: they have no area or are not finite)", undrawn);
    printf("\nvertices: %zu\n", model->mesh.vertex_count);
    if (model->rig)
        print_animations(model->rig);
    print_library(model->materials);
    printf("suggested keys, by what it is:\n");
    bool ok = true;
    for (SignatureKind kind = 0; ok && kind < SIGNATURE_KINDS; kind++)
        ok = print_posture("  ", model, kind, report);
    shared_release(model);
    return ok;
}

static void print_parts(const Anatomy *anatomy)
{
    const Physique *physique = PHYSIQUES[anatomy->kind];
    for (int part = 0; part < physique->part_count; part++) {
        double areas[2] = {0}; // found, and named
        for (const Organ *organ = anatomy->organs.items; organ < anatomy->organs.items + anatomy->organs.count; organ++)
            areas[organ->is_named] += organ->part == part ? organ->area : 0;
        if (areas[0] + areas[1] > 0)
            printf("    part \"%s\": %.3g m2, by %s\n", physique->parts[part].name, areas[0] + areas[1],
                   areas[1] > areas[0] ? "name" : "shape and colour");
    }
}

// The sources are those of its first copy, in the first frame.
static bool print_signature(const Scene *scene, const Object *object, Report *report)
{
    const Anatomy *anatomy = object->anatomy;
    printf("  signature: %s\n", SIGNATURE_NAMES[anatomy->kind]);
    print_parts(anatomy);
    const Instance *instance = scene_find_instance(scene, object->ids.items[0]);
    const World world = {scene, .climate = climate_at(&scene->settings, 0)};
    HeatSource heat[BOLO_HEAT_SOURCES] = {0};
    if (instance)
        world_heat(&world, instance, heat);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (heat[source].kind != HEAT_UNSET && PHYSIQUES[anatomy->kind]->sources[source])
            printf("    source %d, %s: %.1f K over the air\n", source, PHYSIQUES[anatomy->kind]->sources[source],
                   heat_source_rise(&world.climate, heat[source]));
    return print_posture("    suggested for ", object->merged.model, anatomy->kind, report);
}

// Those of rows, and in a drawn frame those of scatters.
static void print_placed_copies(const Scene *scene, const Object *object)
{
    size_t count = 0;
    bolo_id first = 0, last = 0;
    for (size_t rank = 0; rank < object_copy_count(object); rank++) {
        const Instance *copy = scene_find_instance(scene, object_copy_id(object, rank));
        if (!copy || !copy->section)
            continue;
        first = count++ && first < copy->id ? first : copy->id;
        last = last > copy->id ? last : copy->id;
    }
    if (count)
        printf("  placed copies: %zu, with ids from %u to %u\n", count, first, last);
}

static bool print_object(const Scene *scene, const Object *object, Report *report)
{
    const ObjectSpec *spec = &object->merged;
    printf("object \"%s\"\n  id: %u", object->name ? object->name : "", object->ids.items[0]);
    if (spec->instances && object->ids.count > 1)
        printf(" to %u (%zu copies)", object->ids.items[object->ids.count - 1], object->ids.count);
    printf("\n");
    print_placed_copies(scene, object);
    if (spec->class_name)
        printf("  class: %s\n", spec->class_name->text);
    printf("  position: %.10g %.10g %.10g\n", spec->position.x, spec->position.y, spec->position.z);
    print_size("  size", vec3_abs(vec3_mul(model_size(spec->model, &object->upright), spec->scale)));
    printf("  triangles: %zu", object->model->mesh.triangle_count);
    if (object->anatomy)
        printf(", cut by its signature from %zu", spec->model->mesh.triangle_count);
    printf("\n");
    if (object->animation)
        printf("  animation: %s (%.4g s)\n", spec->animation->text, object->animation->duration);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (spec->heat[source].kind != HEAT_UNSET)
            printf("  %s.%d: %g\n", spec->heat[source].kind == HEAT_FLOW ? "heat_flow" : "internal_temperature", source,
                   spec->heat[source].value);
    if (object->anatomy && !print_signature(scene, object, report))
        return false;
    for (size_t i = 0; i < object->materials.count; i++) {
        MaterialSpec material = object_material_spec(object, i, scene->rules);
        print_material(object_material_name(object, i), &material);
        if (object->anatomy)
            printf("    as part \"%s\"\n", object_part_name(object, i));
        material_spec_free(&material);
    }
    return true;
}

static bool print_scene(const char *path, Scene *scene, Report *report)
{
    if (!scene_prepare(scene, report))
        return false;
    size_t triangles = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        triangles += scene->instances.items[i].object->model->mesh.triangle_count;
    const CameraSpec camera = settings_through(&scene->settings, NULL).camera;
    printf("scene: %s\nimage: %d x %d\nobjects: %zu\ntriangles: %zu\n", path, camera.width, camera.height,
           scene->instances.count, triangles);
    for (size_t i = 0; i < scene->settings.named_camera_count; i++)
        printf("camera: %s\n", scene->settings.named_cameras[i]->name);
    if (scene->landscape)
        print_landscape(scene);
    for (size_t i = 0; i < scene->objects.count; i++)
        if (!scene->objects.items[i]->parent && !print_object(scene, scene->objects.items[i], report))
            return false;
    return true;
}

// ---- The command ----------------------------------------------------------------------------------------------------

typedef enum InfoKind { BUILD, IMAGE, HEIGHT_MAP, LIBRARY, MODEL, SCENE } InfoKind;

static InfoKind find_subject(const char *path, const SceneOptions *options)
{
    if (!path)
        return BUILD;
    if (is_image_path(path))
        return IMAGE;
    if (path_has_extension(path, ".mtl"))
        return LIBRARY;
    if (options->override_count) // they need a scene to act on
        return SCENE;
    return is_model_path(path) ? MODEL : is_height_map_path(path) ? HEIGHT_MAP : SCENE;
}

static bool print_subject(InfoKind subject, const char *path, bolo_renderer *renderer)
{
    switch (subject) {
    case IMAGE:
        return print_image_file(path, &renderer->report);
    case HEIGHT_MAP:
        return print_height_map_file(path, &renderer->report);
    case LIBRARY:
        return print_library_file(path, renderer->assets, &renderer->report);
    case MODEL:
        return print_model_file(path, renderer->assets, &renderer->report);
    case SCENE:
        return print_scene(path, renderer->scene, &renderer->report);
    default:
        print_build(renderer->assets);
        return true;
    }
}

int info_command(int argc, char **argv)
{
    const char *path = NULL;
    SceneOptions options = {0};
    DrawOption draw = {0};
    const Option own[] = {DRAW_OPTIONS(draw)};
    Usage usage = {
        .synopsis = "info [FILE]",
        .description = "Lists what a scene, model, .mtl file, texture or GeoTIFF holds: sizes in metres, and\n"
                       "materials by the names that [material] sections match. Without a file: the version, the\n"
                       "instruction sets that this machine can use, and the material templates.",
        .example = "bolo info truck.glb",
        .options = {own, COUNT_OF(own)},
        .scene = &options,
        .operands = {&path, .most = 1},
    };
    int status = 0;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    InfoKind subject = find_subject(path, &options);
    bolo_renderer *renderer = open_drawn_renderer(&options, &draw, subject == SCENE ? path : NULL);
    if (!renderer)
        return EXIT_BAD_INPUT;
    char *file = path ? shipped_resolve(path, &renderer->report) : NULL;
    bool is_printed = (file || !path) && print_subject(subject, file, renderer);
    status = is_printed ? 0 : print_error("%s", renderer->report.message);
    memory_free(file);
    bolo_destroy(renderer);
    return status;
}
