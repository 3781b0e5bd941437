#include "io/model/mtl_file.h"

#include "io/syntax/cfg.h"
#include "io/text/path.h"
#include "io/text/text.h"
#include "io/text/words.h"

#include <stdio.h>
#include <string.h>

// ---- What the two kinds of file share -------------------------------------------------------------------------------

typedef struct MtlReader {
    const char *path, *folder;
    int line; // that is being read
    MaterialLibrary *library;
    Tilings *tilings; // one for each of the library's materials
    const Resolver *resolver;
    Report *report;
} MtlReader;

// Errors in this part lack the file and the line, which the caller adds.
static bool set_key(const MtlReader *reader, MaterialSpec *spec, const char *key, const char *value)
{
    return reader->resolver->set_key(spec, key, value, reader->resolver->context, reader->folder, reader->report);
}

static bool is_key(const MtlReader *reader, const char *word)
{
    const char *name;
    for (size_t i = 0; (name = reader->resolver->key_name(i)) && !text_equal_fold(name, word);)
        i++;
    return name != NULL;
}

static MaterialSpec *mtl_add_material(MtlReader *reader, const char *name)
{
    if (!ARRAY_PUSH(*reader->tilings, NO_TILING, reader->report))
        return NULL;
    return material_library_add(reader->library, name, reader->report);
}

// One number, or red, green, blue and perhaps an alpha, which is ignored. Values are clamped to 0..1.
static bool mtl_parse_colour(const char *key, const char *text, Vec3 *colour, Report *report)
{
    // Commas separate the numbers, unless they are the decimal commas of "0,5 0,5 0,5".
    bool decimal_commas = strpbrk(text, BLANKS) && !strstr(text, ", ") && !strchr(text, '.');
    const char *separators = decimal_commas ? BLANKS : BLANKS ",", *at = text;
    double values[4];
    size_t count = 0;
    for (size_t length; count < COUNT_OF(values) && (length = strcspn(at, separators)); count++) {
        if (!word_to_number(at, length, &values[count]))
            break;
        values[count] = clamp_double(values[count], 0, 1);
        at += length + strspn(at + length, separators);
    }
    if (*at || count == 0 || count == 2)
        return FAIL(report, BOLO_ERROR_INPUT, "%s must be one number or three, not '%.80s'", key, text);
    *colour = count == 1 ? (Vec3){values[0], values[0], values[0]} : (Vec3){values[0], values[1], values[2]};
    return true;
}

bool forgive_texture(const char *place, const char *material, Report *report)
{
    if (report->status == BOLO_ERROR_MEMORY || report->status == BOLO_ERROR_LIMIT)
        return false;
    report_warning(report, "%s: material '%s' goes without its texture: %s", place, material, report->message);
    return true;
}

static ImageUse *map_of(MaterialSpec *spec, Fields field)
{
    return field == MATERIAL_THERMAL_MAP  ? &spec->thermal_map
           : field == MATERIAL_ALBEDO_MAP ? &spec->albedo_map
           : field == MATERIAL_NORMAL_MAP ? &spec->normal_map
                                          : &spec->cutout_map;
}

// Sets any of those but the thermal map. An image that cannot be read is only a warning.
static bool mtl_set_optional_map(MtlReader *reader, MaterialSpec *spec, Fields field, const char *name)
{
    const Image *image = resolve_image(reader->resolver, reader->folder, name, reader->report);
    if (!image) {
        char place[sizeof reader->report->message / 2];
        snprintf(place, sizeof place, "%s:%d", reader->path, reader->line);
        return forgive_texture(place, spec->name, reader->report);
    }
    SHARED_ASSIGN(map_of(spec, field)->image, image);
    spec->given |= field;
    return true;
}

// Applies the rules that need all of a material's keys. `names_texture` holds even if the albedo map was not found.
static void mtl_finish_material(MaterialSpec *spec, bool names_texture)
{
    // Exporters write black to mean that the texture alone gives the colour.
    if (names_texture && vec3_length(spec->albedo) == 0)
        spec->given &= ~MATERIAL_ALBEDO;

    // Some repeat the albedo map as the opacity even where it has no alpha. Its dark parts are no holes.
    const Image *opacity = spec->cutout_map.image;
    if (opacity && opacity == spec->albedo_map.image && !image_has_alpha(opacity)) {
        shared_release(opacity);
        spec->cutout_map.image = NULL;
        spec->given &= ~MATERIAL_CUTOUT_MAP;
    }
    if (spec->cutout_map.image && !(spec->given & MATERIAL_CUTOUT)) {
        spec->cutout = true;
        spec->given |= MATERIAL_CUTOUT;
    }
}

// ---- Wavefront's ----------------------------------------------------------------------------------------------------

// Wavefront's .mtl, with Bolo's material keys as further statements.

typedef struct Wavefront {
    MtlReader *reader;
    MaterialSpec *spec; // NULL before the first newmtl
    bool names_texture; // whether it has a map_Kd
    bool has_tiling;    // whether one of its maps has set the tiling
} Wavefront;

typedef struct MapOptions {
    Tiling tiling;
    Wrap wrap;
} MapOptions;

// Takes up to three numbers and keeps two. The last word of a line is always the file's name.
static void read_option_numbers(char **cursor, double kept[2])
{
    double number;
    for (int i = 0; i < 3; i++) {
        size_t length = strcspn(*cursor, BLANKS);
        if (!(*cursor)[length] || !word_to_number(*cursor, length, &number))
            return;
        word_next(cursor);
        if (i < 2)
            kept[i] = number;
    }
}

static bool next_word_is(const char *text, const char *word)
{
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && strspn(text + length, BLANKS) > 0;
}

static bool next_word_is_any(const char *text, const char *const *words)
{
    while (*words && !next_word_is(text, *words))
        words++;
    return *words != NULL;
}

// Leaves *cursor at the file's name, which may hold blanks.
static MapOptions read_map_options(char **cursor)
{
    static const char *const WITH_NUMBERS[] = {"-s", "-o", "-t", "-mm", NULL};
    static const char *const WITH_A_WORD[] = {"-blendu",     "-blendv",  "-bm",     "-boost", "-cc", "-clamp",
                                              "-colorspace", "-imfchan", "-texres", "-type",  NULL};
    MapOptions options = {NO_TILING, WRAP_REPEAT};
    for (;;) {
        if (next_word_is_any(*cursor, WITH_NUMBERS)) {
            char letter = word_next(cursor)[1];
            double unused[2];
            read_option_numbers(cursor, letter == 's'   ? options.tiling.scale
                                        : letter == 'o' ? options.tiling.offset
                                                        : unused);
        } else if (next_word_is_any(*cursor, WITH_A_WORD)) {
            const char *option = word_next(cursor), *value = word_next(cursor);
            if (strcmp(option, "-clamp") == 0 && text_equal_fold(value, "on"))
                options.wrap = WRAP_CLAMP;
        } else {
            return options;
        }
    }
}

static bool same_tiling(const Tiling *a, const Tiling *b)
{
    return a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] && a->offset[0] == b->offset[0] &&
           a->offset[1] == b->offset[1];
}

// A vertex has one pair of texture coordinates, so all of a material's maps lie as its first does.
static void set_tiling(Wavefront *file, Tiling tiling)
{
    MtlReader *reader = file->reader;
    Tiling *current = &reader->tilings->items[reader->tilings->count - 1];
    if (!file->has_tiling)
        *current = tiling;
    else if (!same_tiling(current, &tiling))
        report_warning(reader->report, "%s:%d: the maps of material '%s' differ in -s or -o; all use the first one's",
                       reader->path, reader->line, file->spec->name);
    file->has_tiling = true;
}

static bool read_map(Wavefront *file, Fields field, char *arguments)
{
    MapOptions options = read_map_options(&arguments);
    const char *name = text_unquote(arguments);
    if (!*name)
        return true;
    file->names_texture = file->names_texture || field == MATERIAL_ALBEDO_MAP;
    if (field != MATERIAL_NORMAL_MAP) // which matters least, and takes the others' place
        set_tiling(file, options.tiling);

    MaterialSpec *spec = file->spec;
    ImageUse *use = map_of(spec, field);
    bool ok = field == MATERIAL_THERMAL_MAP ? set_key(file->reader, file->spec, "thermal_map", name)
                                            : mtl_set_optional_map(file->reader, spec, field, name);
    use->wrap_u = use->wrap_v = options.wrap;
    return ok;
}

static bool read_diffuse(Wavefront *file, char *arguments)
{
    MtlReader *reader = file->reader;
    if (next_word_is(arguments, "spectral") || next_word_is(arguments, "xyz")) {
        report_warning(reader->report, "%s:%d: ignoring a Kd that is not RGB", reader->path, reader->line);
        return true;
    }
    arguments[strcspn(arguments, "#")] = '\0';
    file->spec->given |= MATERIAL_ALBEDO;
    return mtl_parse_colour("Kd", text_trim(arguments), &file->spec->albedo, reader->report);
}

// Programs add statements of their own, so an unknown one is no error. One that is nearly ours gets a warning.
static void warn_if_misspelt(const MtlReader *reader, const char *key)
{
    if (strlen(key) <= 5) // as most of Wavefront's own are
        return;
    Suggestion suggestion = {.wrong = key};
    suggestion_offer(&suggestion, "map_thermal");
    for (size_t i = 0; reader->resolver->key_name(i); i++)
        suggestion_offer(&suggestion, reader->resolver->key_name(i));
    if (suggestion.nearest && suggestion.distance <= 2)
        report_warning(reader->report, "%s:%d: ignoring '%s'; did you mean '%s'?", reader->path, reader->line, key,
                       suggestion.nearest);
}

static bool read_statement(Wavefront *file, char *line)
{
    enum { NEWMTL, KD, MAP_KD, MAP_D, MAP_THERMAL, NORM, MAP_BUMP, BUMP };
    static const char *const STATEMENTS[] = {"newmtl", "Kd",       "map_Kd", "map_d", "map_thermal",
                                             "norm",   "map_Bump", "bump",   NULL};
    size_t length = strcspn(line, BLANKS "=:");
    if (line[length])
        line[length] = ' '; // "thermal=glass", as a scene has it, would be passed over as unknown
    const char *key = word_next(&line);
    line += *line == '=' ? 1 + strspn(line + 1, BLANKS) : 0;
    int statement = text_find_name(STATEMENTS, key);
    double opacity;
    if (file->spec && (text_equal_fold(key, "d") || text_equal_fold(key, "Tr")) &&
        word_to_number(line, strcspn(line, BLANKS), &opacity))
        file->spec->is_clear |= opacity_is_partial(opacity);
    if (statement < 0 && !is_key(file->reader, key)) {
        warn_if_misspelt(file->reader, key);
        return true;
    }
    if (statement != NEWMTL && !file->spec)
        return FAIL(file->reader->report, BOLO_ERROR_INPUT, "%s comes before the first newmtl", key);

    switch (statement) {
    case NEWMTL:
        if (file->spec)
            mtl_finish_material(file->spec, file->names_texture);
        *file = (Wavefront){.reader = file->reader, .spec = mtl_add_material(file->reader, text_unquote(line))};
        return file->spec != NULL;
    case KD:
        return read_diffuse(file, line);
    case MAP_KD:
        return read_map(file, MATERIAL_ALBEDO_MAP, line);
    case MAP_D:
        return read_map(file, MATERIAL_CUTOUT_MAP, line);
    case MAP_THERMAL:
        return read_map(file, MATERIAL_THERMAL_MAP, line);
    case NORM:
    case MAP_BUMP:
    case BUMP:
        return read_map(file, MATERIAL_NORMAL_MAP, line);
    default:
        return set_key(file->reader, file->spec, key, text_unquote(line));
    }
}

static bool mtl_read_wavefront(MtlReader *reader, char *text)
{
    Wavefront file = {.reader = reader};
    for (char *line; (line = text_next_line(&text));) {
        reader->line++;
        if (!read_statement(&file, words_without_comment(line)))
            return FAIL_AT(reader->report, "%s:%d: ", reader->path, reader->line);
    }
    if (file.spec)
        mtl_finish_material(file.spec, file.names_texture);
    return true;
}

// ---- Outerra's ------------------------------------------------------------------------------------------------------

// Outerra's .mtl: JSON with comments, whose "mats" list holds a group for each material.

enum { COLOR, COLOR_MULTIPLIER, COLOR_DEFAULT, TEX_ALBEDO, TEX_OPACITY, TEX_THERMAL };
static const char *const OWN_KEYS[] = {
    "color", "color_multiplier", "color_default", "tex_albedo", "tex_opacity", "tex_thermal", NULL};

// The exporter writes these even beside a template, which therefore wins over them.
static const char *const ALWAYS_WRITTEN[] = {"sun_lag", "max_temperature_black", "max_temperature_white", NULL};

static bool is_set(const CfgNode *member)
{
    return member && (member->kind != CFG_TEXT || (*member->text && strcmp(member->text, "null") != 0));
}

static bool multiply_albedo(MaterialSpec *spec, const char *key, const char *value, Report *report)
{
    Vec3 colour;
    if (!mtl_parse_colour(key, value, &colour, report))
        return false;
    spec->albedo = spec->given & MATERIAL_ALBEDO ? vec3_mul(spec->albedo, colour) : colour;
    spec->given |= MATERIAL_ALBEDO;
    return true;
}

static bool read_value(MtlReader *reader, MaterialSpec *spec, const CfgNode *group, const char *key, const char *value)
{
    switch (text_find_name(OWN_KEYS, key)) {
    case COLOR_DEFAULT: // stands in for the texture
        return is_set(cfg_find(group, "tex_albedo")) || is_set(cfg_find(group, "color")) ||
               multiply_albedo(spec, key, value, reader->report);
    case COLOR:
    case COLOR_MULTIPLIER:
        return multiply_albedo(spec, key, value, reader->report);
    case TEX_ALBEDO:
        return mtl_set_optional_map(reader, spec, MATERIAL_ALBEDO_MAP, value);
    case TEX_OPACITY:
        return mtl_set_optional_map(reader, spec, MATERIAL_CUTOUT_MAP, value);
    case TEX_THERMAL:
        return set_key(reader, spec, "thermal_map", value);
    default:
        return (text_find_name(ALWAYS_WRITTEN, key) >= 0 && is_set(cfg_find(group, "thermal"))) ||
               set_key(reader, spec, key, value);
    }
}

static bool read_material(MtlReader *reader, const CfgNode *group)
{
    if (!cfg_expect(group, CFG_GROUP, reader->path, reader->report))
        return false;
    const CfgNode *name = cfg_find(group, "name");
    if (!name || !*name->text)
        return FAIL(reader->report, BOLO_ERROR_INPUT, "%s:%d: this material has no name", reader->path, group->line);
    MaterialSpec *spec = mtl_add_material(reader, name->text);
    if (!spec)
        return false;

    CFG_FOR_EACH(member, group)
    {
        if (!is_set(member) || (text_find_name(OWN_KEYS, member->key) < 0 && !is_key(reader, member->key)))
            continue;
        reader->line = member->line;
        if (!cfg_expect(member, CFG_TEXT, reader->path, reader->report))
            return false;
        if (!read_value(reader, spec, group, member->key, member->text))
            return FAIL_AT(reader->report, "%s:%d: ", reader->path, member->line);
    }

    // An opacity map there mostly makes glass see-through, which in the thermal band it is not.
    const CfgNode *coverage = cfg_find(group, "alpha_coverage");
    bool cuts = coverage && strcmp(coverage->text, "true") == 0;
    if (!(spec->given & MATERIAL_CUTOUT) && (cuts || spec->cutout_map.image)) {
        spec->cutout = cuts;
        spec->given |= MATERIAL_CUTOUT;
    }
    mtl_finish_material(spec, is_set(cfg_find(group, "tex_albedo")));
    return true;
}

static bool read_materials(MtlReader *reader, const CfgNode *root)
{
    const CfgNode *list = cfg_find(root, "mats");
    if (!list)
        return FAIL(reader->report, BOLO_ERROR_INPUT, "%s: a JSON material file needs a \"mats\" list", reader->path);
    if (!cfg_expect(list, CFG_LIST, reader->path, reader->report))
        return false;
    CFG_FOR_EACH(group, list)
    if (!read_material(reader, group))
        return false;
    return true;
}

static bool mtl_read_outerra(MtlReader *reader, const char *text)
{
    Cfg cfg;
    bool ok = cfg_parse(&cfg, text, reader->path, reader->report) && read_materials(reader, cfg.nodes.items);
    cfg_free(&cfg);
    return ok;
}

// ---- Either ---------------------------------------------------------------------------------------------------------

bool mtl_append(MaterialLibrary *library, Tilings *tilings, const char *path, const Resolver *resolver, Report *report)
{
    char *text = text_read(path, report);
    char *folder = text ? path_folder(path, report) : NULL;
    MtlReader reader = {
        .path = path, .folder = folder, .library = library, .tilings = tilings, .resolver = resolver, .report = report};
    bool ok =
        folder && (cfg_starts_with_brace(text) ? mtl_read_outerra(&reader, text) : mtl_read_wavefront(&reader, text));
    memory_free(folder);
    memory_free(text);
    return ok;
}

MaterialLibrary *mtl_read(const char *path, const Resolver *resolver, Report *report)
{
    MaterialLibrary *library = material_library_create(report);
    Tilings tilings = {0};
    bool ok = library && mtl_append(library, &tilings, path, resolver, report);
    ARRAY_FREE(tilings);
    if (ok && library->specs.count == 0)
        report_warning(report, "%s defines no material", path);
    if (ok)
        return library;
    shared_release(library);
    return NULL;
}
