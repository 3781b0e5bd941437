// Rewrites an OBJ file as the plain subset that Assimp reads rightly: one object, so that faces keep their order;
// numbers in one spelling, about an origin near them; and materials by number, since their files are read here.
#include "io/file.h"
#include "io/model_source.h"
#include "io/text.h"
#include "io/words.h"

#include <stdio.h>
#include <stdlib.h>

// The three lists that a face's corner indexes, in the order of v/vt/vn.
enum { POSITIONS, UVS, NORMALS, LIST_COUNT };
static const char *const LIST_KEYS[] = {"v", "vt", "vn", NULL};

typedef struct List {
    long long count;
    long long highest_index; // that a face has used, which may lie further down the file
    int highest_line;
} List;

typedef struct Obj {
    ModelSource *source;
    Report *report;
    int line;
    Bytes out;
    List lists[LIST_COUNT];
    MaterialLibrary *defined; // by all its mtllib statements
    Tilings defined_tilings;
    NameMap libraries; // that have been read
    bool lacks_library;
    const char *next_material; // named by a usemtl that no face has followed yet
} Obj;

static bool put(Obj *obj, const char *text)
{
    return bytes_append(&obj->out, text, strlen(text), obj->report);
}

static bool put_coordinate(Obj *obj, const char *word, double origin)
{
    double number;
    if (word_is_not_finite(word))
        return put(obj, " nan");
    if (!word_to_number(word, strlen(word), &number))
        return FAIL(obj->report, BOLO_ERROR_INPUT, "expected a number, but found '%.40s'", word);
    const char *digits = word + (*word == '-');
    bool is_plain = origin == 0 && fabs(number) < 1e15 && *digits != '.' && !digits[strspn(digits, "0123456789.")];
    return put(obj, " ") && put(obj, is_plain ? word : text_from_number(number - origin).text);
}

// Drops any weight or colour after the coordinates.
static bool rewrite_vertex(Obj *obj, int list, char *words)
{
    Vec3 origin = list == POSITIONS ? obj->source->origin : (Vec3){0};
    obj->lists[list].count++;
    if (!put(obj, LIST_KEYS[list]) || !put_coordinate(obj, word_next(&words), origin.x))
        return false;
    if (list == UVS)
        return put_coordinate(obj, *words ? word_next(&words) : "0", 0) && put(obj, "\n");
    return put_coordinate(obj, word_next(&words), origin.y) && put_coordinate(obj, word_next(&words), origin.z) &&
           put(obj, "\n");
}

static bool fail_index(const Obj *obj, int list, long long index)
{
    return FAIL(obj->report, BOLO_ERROR_INPUT, "a face uses %s number %lld, but there are %lld, counted from 1",
                LIST_KEYS[list], index, obj->lists[list].count);
}

static bool check_corner(Obj *obj, const char *corner)
{
    const char *at = corner;
    for (int i = 0; i < LIST_COUNT && *at; i++) {
        char *end;
        long long index = strtoll(at, &end, 10);
        List *list = &obj->lists[i];
        if (end == at && i == POSITIONS)
            break;
        if (end > at && (index == 0 || index < -list->count))
            return fail_index(obj, i, index);
        if (index > list->highest_index)
            *list = (List){list->count, index, obj->line};
        at = end + (*end == '/');
    }
    return !*at || FAIL(obj->report, BOLO_ERROR_INPUT, "expected a corner such as 1/2/3, but found '%.40s'", corner);
}

// Exporters leave out a whole list and still index it, which Assimp takes for normals and UVs.
static bool check_highest_indices(Obj *obj)
{
    for (int i = 0; i < LIST_COUNT; i++) {
        const List *list = &obj->lists[i];
        if (list->highest_index > list->count && (i == POSITIONS || list->count > 0)) {
            obj->line = list->highest_line;
            return fail_index(obj, i, list->highest_index);
        }
    }
    return true;
}

static bool put_material(Obj *obj, const char *name)
{
    MaterialLibrary *used = obj->source->materials;
    MaterialSpec *spec = material_library_find(used, name);
    if (!spec)
        spec = material_library_add(used, name, obj->report);
    if (!spec)
        return false;
    char statement[40];
    snprintf(statement, sizeof statement, "usemtl %td\n", spec - used->specs.items);
    return put(obj, statement);
}

static bool rewrite_face(Obj *obj, char *words)
{
    if (obj->next_material && !put_material(obj, obj->next_material))
        return false;
    obj->next_material = NULL;
    size_t start = obj->out.count, corners = 0;
    bool ok = put(obj, "f");
    for (; ok && *words && *words != '#'; corners++) {
        const char *corner = word_next(&words);
        ok = check_corner(obj, corner) && put(obj, " ") && put(obj, corner);
    }
    if (corners < 3)
        obj->out.count = start;
    return ok && put(obj, "\n");
}

// Sets *found, and fails only for a file that is there.
static bool read_library(Obj *obj, const char *name, bool *found)
{
    char *path = file_find_asset(obj->source->folder, name, obj->report);
    *found = path != NULL;
    bool ok = path ? mtl_append(obj->defined, &obj->defined_tilings, path, obj->source->assets, obj->report)
                   : obj->report->status != BOLO_ERROR_MEMORY;
    memory_free(path);
    return ok;
}

// Cuts off the first of several names, or returns all of `*names`. Names hold blanks, so only ".mtl " parts them.
static char *next_library_name(char **names)
{
    char *name = *names, *end = strstr(name, ".mtl ");
    *names = end ? end + strlen(".mtl ") : name + strlen(name);
    if (end)
        (*names)[-1] = '\0';
    return text_unquote(name);
}

static bool read_libraries(Obj *obj, char *names)
{
    while (*names) {
        char *name = next_library_name(&names);
        bool found;
        if (name_map_find(&obj->libraries, name))
            continue;
        if (!name_map_insert(&obj->libraries, name, name, obj->report) || !read_library(obj, name, &found))
            return false;
        if (!found)
            report_warning(obj->report, "%s:%d: the model goes without its materials: %s", obj->source->path, obj->line,
                           obj->report->message);
        obj->lacks_library = obj->lacks_library || !found;
    }
    return true;
}

static bool rewrite_statement(Obj *obj, char *line)
{
    const char *key = word_next(&line);
    int list = text_find_name(LIST_KEYS, key);
    if (list >= 0)
        return rewrite_vertex(obj, list, line);
    if (text_equal_fold(key, "f"))
        return rewrite_face(obj, line);
    if (text_equal_fold(key, "mtllib"))
        return read_libraries(obj, line);
    if (text_equal_fold(key, "usemtl"))
        obj->next_material = *line ? text_unquote(line) : UNNAMED_MATERIAL;
    return true;
}

// Gives the materials that faces use what the libraries say of them.
static bool define_materials(Obj *obj)
{
    ModelSource *source = obj->source;
    for (size_t i = 0; i < source->materials->specs.count; i++) {
        MaterialSpec *spec = &source->materials->specs.items[i];
        const MaterialSpec *definition = material_library_find(obj->defined, spec->name);
        Tiling tiling = definition ? obj->defined_tilings.items[definition - obj->defined->specs.items] : NO_TILING;
        if (!ARRAY_PUSH(source->tilings, tiling, obj->report))
            return false;
        if (definition)
            material_spec_apply(spec, definition);
        else if (obj->libraries.count > 0 && !obj->lacks_library && strcmp(spec->name, UNNAMED_MATERIAL) != 0)
            report_warning(obj->report, "%s: no mtllib defines material '%s'", source->path, spec->name);
    }
    return true;
}

// Samples positions from all along the text.
static Vec3 find_origin(const char *text)
{
    Vec3 samples[ORIGIN_SAMPLES];
    size_t count = 0, length = strlen(text);
    for (const char *line = text; *line && count < ORIGIN_SAMPLES;) {
        const char *at = line + strspn(line, BLANKS);
        double xyz[3] = {NAN, NAN, NAN};
        if (at[0] == 'v' && strspn(++at, BLANKS) > 0) {
            for (int k = 0; k < 3; k++) {
                at += strspn(at, BLANKS);
                size_t word_length = strcspn(at, BLANKS "\n");
                if (!word_to_number(at, word_length, &xyz[k]))
                    xyz[k] = NAN;
                at += word_length;
            }
            samples[count++] = (Vec3){xyz[0], xyz[1], xyz[2]};
            at += strnlen(at, length / ORIGIN_SAMPLES);
        }
        line = strchrnul(at, '\n');
        line += *line == '\n';
    }
    return choose_origin(samples, count);
}

// Joins a line that ends in a backslash with the next. The line break moves behind them, so that numbering holds.
static void join_continued_lines(char *text)
{
    for (char *at = strstr(text, "\\\n"); at; at = strstr(at, "\\\n")) {
        const char *line = at;
        while (line > text && line[-1] != '\n')
            line--;
        if (memchr(line, '#', (size_t)(at - line))) { // such as a Windows folder in a comment
            at += 2;
            continue;
        }
        char *out = at;
        for (; *at && *at != '\n'; at++) {
            bool joins = at[0] == '\\' && at[1] == '\n';
            *out++ = (char)(joins ? ' ' : *at);
            at += joins;
        }
        memset(out, '\n', (size_t)(at - out));
    }
}

static bool rewrite(Obj *obj, char *text)
{
    join_continued_lines(text);
    obj->source->origin = find_origin(text);
    if (!put(obj, "# for Assimp\no model\n"))
        return false;
    for (char *line; (line = text_next_line(&text));) {
        obj->line++;
        if (!rewrite_statement(obj, words_without_comment(line)))
            return false;
    }
    return check_highest_indices(obj) && define_materials(obj);
}

bool obj_prepare(ModelSource *source, Report *report)
{
    char *text = text_decode(source->bytes.items, source->bytes.count, source->path, report);
    if (!text)
        return false;
    ARRAY_FREE(source->bytes);
    source->materials = material_library_create(report);
    Obj obj = {.source = source,
               .report = report,
               .defined = material_library_create(report),
               .next_material = UNNAMED_MATERIAL};
    bool ok =
        source->materials && obj.defined && (rewrite(&obj, text) || FAIL_AT(report, "%s:%d: ", source->path, obj.line));
    if (ok && source->materials->specs.count == 0)
        ok = FAIL(report, BOLO_ERROR_INPUT, "%s: there are no faces in it; points, lines and curves are not drawn",
                  source->path);
    source->bytes = obj.out;
    name_map_free(&obj.libraries);
    ARRAY_FREE(obj.defined_tilings);
    shared_release(obj.defined);
    memory_free(text);
    return ok;
}
