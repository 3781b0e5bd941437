#include "io/scene/document.h"

#include "base/limits.h"
#include "io/keys/draw_keys.h"
#include "io/os/file.h"
#include "io/scene/likeness.h"
#include "io/text/text.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

// ---- Sections and keys ----------------------------------------------------------------------------------------------

void document_free(Document *document)
{
    for (size_t i = 0; i < document->texts.count; i++)
        memory_free(document->texts.items[i]);
    for (size_t i = 0; i < document->blocks.count; i++) {
        ARRAY_FREE(document->blocks.items[i]->entries);
        memory_free(document->blocks.items[i]);
    }
    ARRAY_FREE(document->texts);
    ARRAY_FREE(document->blocks);
    name_map_free(&document->objects);
    name_map_free(&document->classes);
    name_map_free(&document->roads);
    name_map_free(&document->patterns);
    name_map_free(&document->cameras);
    name_map_free(&document->sensors);
    name_map_free(&document->unnamed);
    shared_release(document->draw_sections);
}

// `text` is NULL after a failure, which is passed on.
static char *take_over(Document *document, char *text, Report *report)
{
    if (text && ARRAY_PUSH(document->texts, text, report))
        return text;
    memory_free(text);
    return NULL;
}

char *document_keep(Document *document, const char *text, Report *report)
{
    return take_over(document, memory_copy_text(text, report), report);
}

bool document_add_source(Document *document, char *path, Report *report)
{
    if (!take_over(document, path, report))
        return false;
    for (int i = 0; i < document->source_count; i++)
        if (file_is_same(path, document->sources[i].path))
            return FAIL(report, BOLO_ERROR_INPUT, "%s would be its own base", path);
    if (document->source_count > LIMIT_BASE_DEPTH)
        return FAIL(report, BOLO_ERROR_LIMIT, "past the limit of %d bases under one scene", LIMIT_BASE_DEPTH);
    const char *folder = take_over(document, path_folder(path, report), report);
    if (folder)
        document->sources[document->source_count++] = (SceneSource){path, folder};
    return folder != NULL;
}

static NameMap *blocks_of(Document *document, const Section *section, const char *name)
{
    if (section->is_of_camera && *name)
        return strcmp(section->name, "camera") == 0 ? &document->cameras : &document->sensors;
    switch (section->target) {
    case TARGET_OBJECT:
        return &document->objects;
    case TARGET_CLASS:
        return &document->classes;
    case TARGET_ROAD:
        return &document->roads;
    case TARGET_MATERIAL:
        return &document->patterns;
    default:
        return &document->unnamed;
    }
}

static const char *heading_name(const Section *section, const char *name)
{
    return *name ? name : section->name;
}

static Block *add_block(Document *document, Block heading, Report *report)
{
    Block *block = memory_copy(&heading, 1, sizeof heading, report);
    if (!block || !ARRAY_PUSH(document->blocks, block, report)) {
        memory_free(block);
        return NULL;
    }
    NameMap *blocks = blocks_of(document, block->section, block->name);
    const char *name = heading_name(block->section, block->name);
    name_map_remove(blocks, name);
    return name_map_insert(blocks, name, block, report) ? block : NULL;
}

Block *document_begin_block(Document *document, const Section *section, const char *name, Origin origin, Report *report)
{
    bool is_new_layer = section->target == TARGET_MATERIAL && !origin.override;
    Block *block = is_new_layer ? NULL : name_map_find(blocks_of(document, section, name), heading_name(section, name));
    if (!block && section->target == TARGET_CLASS && document->classes.count == LIMIT_DEFINITIONS) {
        report_error(report, BOLO_ERROR_LIMIT, "past the limit of %d classes", LIMIT_DEFINITIONS);
        return NULL;
    }
    if (!block)
        return add_block(document, (Block){.section = section, .name = name, .origin = origin, .latest = origin},
                         report);
    if (origin.override)
        return block;
    if ((section->target != TARGET_OBJECT && section->target != TARGET_ROAD) || origin.depth != block->latest.depth) {
        block->latest = origin;
        return block;
    }
    report_error(report, BOLO_ERROR_INPUT, "[%s %s] is given twice, on line %zu and line %zu", section->name, name,
                 block->latest.line, origin.line);
    return NULL;
}

static bool is_same_key(KeyUse a, KeyUse b)
{
    return a.key == b.key && a.source == b.source;
}

static bool replace_entries(Block *block, Entry entry, Report *report)
{
    size_t kept = 0;
    for (size_t i = 0; i < block->entries.count; i++) {
        KeyUse earlier = block->entries.items[i].use;
        bool covered = key_fields(earlier) && !(key_fields(earlier) & ~key_fields(entry.use));
        bool outranks = block->entries.items[i].origin.depth < entry.origin.depth; // as a [scene] above its `base`
        if (outranks || (!covered && !is_same_key(earlier, entry.use)))
            block->entries.items[kept++] = block->entries.items[i];
    }
    block->entries.count = kept;
    return ARRAY_PUSH(block->entries, entry, report);
}

bool document_add_entry(Block *block, Entry entry, Report *report)
{
    for (size_t i = 0; i < block->entries.count; i++) {
        const Entry *earlier = &block->entries.items[i];
        if (earlier->origin.depth != entry.origin.depth)
            continue;
        if (is_same_key(earlier->use, entry.use))
            return FAIL(report, BOLO_ERROR_INPUT, "%s is given twice, on line %zu and line %zu",
                        key_name(entry.use).text, earlier->origin.line, entry.origin.line);
        if (key_fields(earlier->use) & key_fields(entry.use))
            return FAIL(report, BOLO_ERROR_INPUT, "%s on line %zu and %s on line %zu set the same thing; keep one",
                        key_name(earlier->use).text, earlier->origin.line, key_name(entry.use).text, entry.origin.line);
    }
    return replace_entries(block, entry, report);
}

static bool apply_override(Document *document, Origin origin, Report *report)
{
    char *path = document_keep(document, origin.override, report);
    if (!path)
        return false;
    char *equals = strchr(path, '=');
    if (!equals)
        return FAIL(report, BOLO_ERROR_INPUT, "write it as SECTION.KEY=VALUE, such as camera.fov=30");
    *equals = '\0';
    Entry entry = {.value = text_unquote(equals + 1), .origin = origin};
    if (is_draw_section(path))
        return draw_sections_override(&document->draw_sections, path, entry.value,
                                      document_place(document, origin).text, report);
    const char *name;
    if (!key_parse_path(path, &entry.use, &name, report))
        return false;
    Block *block = document_begin_block(document, entry.use.section, name, origin, report);
    return block && replace_entries(block, entry, report);
}

bool document_override(Document *document, const char *override, Report *report)
{
    Origin origin = {.override = override};
    return apply_override(document, origin, report) || FAIL_IN(document, origin, report);
}

const Entry *block_find(const Block *block, const char *key)
{
    for (size_t i = 0; block && i < block->entries.count; i++)
        if (strcmp(block->entries.items[i].use.key->name, key) == 0)
            return &block->entries.items[i];
    return NULL;
}

const Entry *document_find(const Document *document, const char *section, const char *key)
{
    return block_find(name_map_find(&document->unnamed, section), key);
}

Place document_place(const Document *document, Origin origin)
{
    Place place = {""}; // for a model shown by itself, whose errors name it already
    if (origin.override)
        snprintf(place.text, sizeof place.text, "override '%.200s': ", origin.override);
    else if (origin.line)
        snprintf(place.text, sizeof place.text, "%.480s:%zu: ", document->sources[origin.depth].path, origin.line);
    return place;
}

// ---- The INI syntax -------------------------------------------------------------------------------------------------

// inih's options are global, so they stay as the host has them, and the reader below makes up for their defaults. inih
// would take an indented line for more of the last value, pass over an empty section, and cut headings at 50 bytes and
// lines at 200. So the reader trims lines and deals with headings, and values are taken from its own, whole line.

typedef struct IniReader {
    Document *document;
    Report *report;
    bool failed, base_failed; // a base's errors have their place already
    bool is_past_base;        // where one could be named
    char *cursor, *line;
    const char *inih_line; // inih's copy of the start of `line`
    Origin origin;         // of `line`
    Block *block;
    DrawSection *draw_section; // in place of the block
} IniReader;

static Place place_of_line(const IniReader *reader)
{
    return document_place(reader->document, reader->origin);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

// After a space and outside a quoted value, ';' starts a comment. So does '#' before another space, which leaves
// names like "Material #25" whole.
static void cut_comment(char *line)
{
    char *value = line + strcspn(line, "=:;");
    value += *value == ';' ? 0 : strspn(value, "=: \t");
    char *closing_quote = *value && strchr("\"'", *value) ? strchr(value + 1, *value) : NULL;
    for (char *c = closing_quote ? closing_quote : line + 1; *c; c++) {
        if (is_blank(c[-1]) && (*c == ';' || (*c == '#' && (!c[1] || is_blank(c[1]))))) {
            *c = '\0';
            return;
        }
    }
}

// The first bracket with only a comment after it, since a material's name may hold others.
static char *find_heading_end(char *line)
{
    char *end = strchr(line, ']');
    while (end && !strchr(";#", end[1 + strspn(end + 1, " \t")]))
        end = strchr(end + 1, ']');
    return end;
}

static bool read_heading(IniReader *reader)
{
    char *end = find_heading_end(reader->line);
    if (!end)
        return FAIL(reader->report, BOLO_ERROR_INPUT, "a [section] heading must end in ']', on a line of its own");
    *end = '\0';
    reader->draw_section = NULL;
    if (is_draw_section(reader->line + 1)) {
        reader->is_past_base = true;
        reader->draw_section = draw_section_begin(&reader->document->draw_sections, reader->line + 1,
                                                  place_of_line(reader).text, reader->report);
        return reader->draw_section != NULL;
    }
    const char *name;
    const Section *section = section_parse_heading(reader->line + 1, &name, reader->report);
    reader->is_past_base |= section && strcmp(section->name, "scene") != 0;
    reader->block =
        section ? document_begin_block(reader->document, section, name, reader->origin, reader->report) : NULL;
    return reader->block != NULL;
}

// Like fgets, for inih. It gets an empty line in place of a heading or a comment, so that its count stays right.
static char *next_line(char *buffer, int size, void *user)
{
    IniReader *reader = user;
    char *line = reader->failed ? NULL : text_next_line(&reader->cursor);
    if (!line)
        return NULL;
    reader->origin.line++;
    line = reader->line = text_trim(line);
    if (*line == '[')
        reader->failed = !read_heading(reader);
    bool is_entry = !strchr("[;#", *line);
    if (is_entry)
        cut_comment(line);
    snprintf(buffer, (size_t)size - 1, "%s", is_entry ? line : "");
    reader->inih_line = buffer;
    return buffer;
}

// It is read on the spot, so that all else in the file follows it.
static bool read_base(IniReader *reader, const char *name)
{
    Document *document = reader->document;
    Report *report = reader->report;
    if (reader->is_past_base)
        return FAIL(report, BOLO_ERROR_INPUT, "base: give it once, before any section but [scene]");
    reader->is_past_base = true;
    if (!*name)
        return FAIL(report, BOLO_ERROR_INPUT, "base: the value is missing");
    const int depth = reader->origin.depth;
    if (!document_add_source(document, file_find_asset(document->sources[depth].folder, name, report), report))
        return FAIL_AT(report, "base: ");
    reader->base_failed = !ini_read(document, report);
    return !reader->base_failed &&
           draw_sections_inherit(document->draw_sections, document->sources[depth + 1].folder, report);
}

static bool read_draw_line(IniReader *reader, const char *key, const char *value)
{
    Document *document = reader->document;
    if (!text_equal_fold(key, "like"))
        return draw_section_add_line(reader->draw_section, key, value, place_of_line(reader).text, reader->report);
    reader->draw_section = draw_section_liken(document->draw_sections, reader->draw_section, value,
                                              document->sources[reader->origin.depth].folder, reader->report);
    return reader->draw_section != NULL;
}

static bool read_entry(IniReader *reader, const char *key, const char *value)
{
    if (!reader->block && !reader->draw_section)
        return FAIL(reader->report, BOLO_ERROR_INPUT, "'%s' stands before any [section] heading", key);
    Entry entry = {.value = value ? text_unquote(reader->line + (value - reader->inih_line)) : "",
                   .origin = reader->origin};
    if (reader->draw_section)
        return read_draw_line(reader, key, entry.value);
    if (!key_find(reader->block->section, key, &entry.use, reader->report))
        return false;
    return entry.use.key->type == VALUE_BASE ? read_base(reader, entry.value)
                                             : document_add_entry(reader->block, entry, reader->report);
}

static int handle_entry(void *user, const char *section, const char *key, const char *value)
{
    (void)section;
    IniReader *reader = user;
    reader->failed = !read_entry(reader, key, value);
    return true; // inih's result is then the first line with bad syntax
}

// By a glance at the headings, since reading so many sections would take seconds and a gigabyte.
static bool check_object_count(const char *text, const char *path, Report *report)
{
    size_t objects = 0, line = 1;
    for (; *text; text += *text == '\n', line++) {
        char word[sizeof "object"] = "";
        text += strspn(text, " \t");
        if (*text == '[') {
            text += 1 + strspn(text + 1, " \t");
            memcpy(word, text, strnlen(text, sizeof word - 1));
        }
        if (text_equal_fold(word, "object") && ++objects > LIMIT_OBJECTS)
            return FAIL(report, BOLO_ERROR_LIMIT, "%s:%zu: the sections pass the limit of %d objects", path, line,
                        LIMIT_OBJECTS);
        text += strcspn(text, "\n");
    }
    return true;
}

bool ini_read(Document *document, Report *report)
{
    const int depth = document->source_count - 1;
    const char *path = document->sources[depth].path;
    char *text = take_over(document, text_read(path, report), report);
    if (!text)
        return false;
    if (!*text)
        report_warning(report, "%s is empty", path);
    if (!check_object_count(text, path, report))
        return false;
    IniReader reader = {.document = document, .report = report, .cursor = text, .origin.depth = depth};
    int bad_line = ini_parse_stream(next_line, &reader, handle_entry, &reader);
    if (bad_line < 0)
        return FAIL(report, BOLO_ERROR_MEMORY, "out of memory reading %s", path);
    if (bad_line)
        return FAIL(report, BOLO_ERROR_INPUT, "%s:%d: expected '[section]' or 'key = value'", path, bad_line);
    return !reader.failed || (!reader.base_failed && FAIL_IN(document, reader.origin, report));
}
