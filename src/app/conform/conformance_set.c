#include "app/conform/conformance_set.h"

#include "app/shell/embedded_files.h"
#include "io/os/folder.h"
#include "io/os/output_file.h"
#include "io/text/path.h"
#include "io/text/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#define SCENES                                                                                                      \
    "pixel_centres, clipping, depth_order, back_faces, four_samples, air, sky, surface_kinds, heat_flow, "          \
    "never_below_air, heat_ratio, heat_spots, view_falloff, sun_direction, sun_attenuation, sun_lag, normals, "     \
    "luminance, materials, srgb_albedo, thermal_map_as_data, heat_channels, uv_layout, perspective_uvs, "           \
    "mip_levels, mip_blend, bc1, mask, cutout, shadows, lagging_shadows, terrain, forest, lens, object_terms, "     \
    "surface_terms, copies, image_kinds, albedo_factors, heat_factors, vertex_heats, mask_terms, sample_terms, "    \
    "sample_depths, shadow_casters, copy_shadows, cutout_shadows, shadow_receivers, shadow_depths, close_shadows, " \
    "dusk, all_terms, cover_map, mixed_cover, distant_cover, steep_ground, roads, distant_roads, forest_map, "      \
    "distant_trees, undergrowth, terrain_shadows, unseen_hill, plant_shadows, sample_ground, night, "               \
    "frost_and_fire, orthographic, mirrored_view"
#define ASSETS                                                                                              \
    "bent.obj, channels.png, chequers.png, copies.csv, cover.png, faint.png, flat_levels.dds, forest.png, " \
    "greys.png, letter.png, levels.png, parts.obj, quilt.png, quilt_grey.png, quilt_odd.png, ramps.dds, "   \
    "ridge.png, slats.obj, swatches.obj, tiled.obj, tree.obj, white_grey.png, white_rgb.png, wraps.gltf"

EMBED_SET(BUILTIN_SET, EMBED_FILES("data/conformance", ASSETS, "assets/\\name")
                           EMBED_FILES("data/conformance", SCENES, "\\name\\().ini"));

static char *read_statement(const char *path, Report *report)
{
    char *text = text_read(path, report), *cursor = text;
    if (!text)
        return NULL;
    char *line = text_next_line(&cursor);
    char *statement = memory_copy_text(line && (*line == ';' || *line == '#') ? text_trim(line + 1) : "", report);
    memory_free(text);
    return statement;
}

// Passes over a file that is no scene.
static bool add_rule(const char *folder, const char *file, Rules *rules, Report *report)
{
    if (*file == '.' || !path_has_extension(file, ".ini"))
        return true;
    if (!ARRAY_PUSH(*rules, (Rule){0}, report))
        return false;
    Rule *rule = &rules->items[rules->count - 1];
    rule->name = format_text(report, "%.*s", (int)(path_extension(file) - file), file);
    rule->path = path_join(folder, file, report);
    rule->statement = rule->name && rule->path ? read_statement(rule->path, report) : NULL;
    return rule->statement != NULL;
}

bool rules_unpack(const char *folder, Rules *rules, Report *report)
{
    char *assets = path_join(folder, "assets", report);
    bool ok = assets && folder_create(assets, report);
    memory_free(assets);
    EmbeddedFile file;
    for (const char *cursor = BUILTIN_SET; ok && embedded_next(&cursor, &file);) {
        char *path = path_join(folder, file.name, report);
        ok = path && output_save(path, file.contents, file.size, report) && add_rule(folder, file.name, rules, report);
        memory_free(path);
    }
    return ok;
}

bool rules_read(const char *folder, Rules *rules, Report *report)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL(report, BOLO_ERROR_FILE, "%s: cannot read the folder: %s", folder, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_rule(folder, entries[i]->d_name, rules, report);
        free(entries[i]);
    }
    free((void *)entries);
    return ok && (rules->count || FAIL(report, BOLO_ERROR_INPUT, "%s holds no .ini scene", folder));
}

void rules_free(Rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        memory_free(rules->items[i].name);
        memory_free(rules->items[i].path);
        memory_free(rules->items[i].statement);
    }
    ARRAY_FREE(*rules);
}
