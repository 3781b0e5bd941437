// Checks a PLY file against its header, since Assimp aborts or hangs on one that falls short, and rewrites its text in
// the one layout that Assimp reads rightly.
#include "io/model_source.h"
#include "io/text.h"
#include "io/words.h"

typedef enum Encoding { ASCII, LITTLE_ENDIAN_BINARY, BIG_ENDIAN_BINARY } Encoding;
static const char *const ENCODINGS[] = {"ascii", "binary_little_endian", "binary_big_endian", NULL};

// Each type has two names.
static const char *const TYPES[] = {"char",  "int8", "uchar",  "uint8", "short",   "int16",  "ushort",  "uint16", "int",
                                    "int32", "uint", "uint32", "float", "float32", "double", "float64", NULL};
static const size_t TYPE_BYTES[] = {1, 1, 2, 2, 4, 4, 4, 8};
enum { FIRST_FLOAT_TYPE = 6, NO_LIST = -1 };

typedef struct Property {
    int type, length_type;
    bool is_corners;
} Property;

typedef struct Element {
    const char *name;
    size_t count, first_property, property_count;
} Element;

typedef struct Ply {
    int encoding;
    ARRAY(Element) elements;
    ARRAY(Property) properties;
    size_t vertex_count, face_count;
    const uint8_t *at, *end; // in the body
    Bytes out;
    Report *report;
} Ply;

static bool put(Ply *ply, const char *text)
{
    return bytes_append(&ply->out, text, strlen(text), ply->report);
}

// Assimp does not step over elements that it does not know, so all others are left out.
static bool is_kept(const Element *element)
{
    return strcmp(element->name, "vertex") == 0 || strcmp(element->name, "face") == 0;
}

static bool read_element(Ply *ply, char *words)
{
    const char *name = word_next(&words);
    double count;
    if (!text_to_number(words, &count) || count < 0 || count > UINT32_MAX || count != floor(count))
        return FAIL(ply->report, BOLO_ERROR_INPUT, "element %s has a count of '%.40s'", name, words);
    Element element = {.name = name, .count = (size_t)count, .first_property = ply->properties.count};
    if (strcmp(name, "vertex") == 0)
        ply->vertex_count = element.count;
    if (strcmp(name, "face") == 0)
        ply->face_count = element.count;
    return ARRAY_PUSH(ply->elements, element, ply->report);
}

static bool read_type(Ply *ply, const char *word, int *type)
{
    int index = text_find_name(TYPES, word);
    *type = index / 2;
    return (index >= 0 && strcmp(word, TYPES[index]) == 0) ||
           FAIL(ply->report, BOLO_ERROR_INPUT, "'%.40s' is no PLY type", word);
}

static bool read_property(Ply *ply, char *words)
{
    if (ply->elements.count == 0)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "a property comes before the first element");
    Element *element = &ply->elements.items[ply->elements.count - 1];
    Property property = {.length_type = NO_LIST};
    const char *word = word_next(&words);
    if (strcmp(word, "list") == 0) {
        if (!read_type(ply, word_next(&words), &property.length_type))
            return false;
        word = word_next(&words);
        property.is_corners = strcmp(element->name, "face") == 0 && strncmp(words, "vertex_ind", 10) == 0;
    }
    element->property_count++;
    return read_type(ply, word, &property.type) && ARRAY_PUSH(ply->properties, property, ply->report);
}

static bool read_header_line(Ply *ply, char *line)
{
    bool is_remark = !*line || strncmp(line, "comment", 7) == 0 || strncmp(line, "obj_info", 8) == 0;
    if (is_remark && !strstr(line, "comment TextureFile "))
        return true;
    size_t start = ply->out.count;
    if (!put(ply, line) || !put(ply, "\n"))
        return false;
    const char *key = word_next(&line);
    bool is_element = strcmp(key, "element") == 0;
    if (is_element || strcmp(key, "property") == 0) {
        bool ok = is_element ? read_element(ply, line) : read_property(ply, line);
        if (ok && !is_kept(&ply->elements.items[ply->elements.count - 1]))
            ply->out.count = start;
        return ok;
    }
    if (strcmp(key, "format") == 0) {
        ply->encoding = text_find_name(ENCODINGS, word_next(&line));
        return true;
    }
    if (is_remark || text_equal_fold(key, "ply"))
        return true;
    // Some exporters write remarks without the keyword. A damaged declaration must not pass for one.
    ply->out.count = start;
    return !(strstr(key, "property") || strstr(key, "element")) ||
           FAIL(ply->report, BOLO_ERROR_INPUT, "a line of the header starts with '%.40s', which is no keyword", key);
}

static bool read_header(Ply *ply, char *text)
{
    for (char *line; (line = strsep(&text, "\r\n"));)
        if (!read_header_line(ply, text_trim(line)))
            return false;
    if (ply->encoding < 0)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "the header names no known format");
    if (ply->face_count == 0)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "there are no faces in it; points and strips are not drawn");
    // After a bare \n, Assimp would swallow a first byte of binary data that happens to be another.
    return put(ply, "end_header\r\n");
}

static bool copy_word(Ply *ply, int type, double *value)
{
    const char *word = (const char *)ply->at;
    word += strspn(word, BLANKS "\r\n");
    size_t length = strcspn(word, BLANKS "\r\n");
    ply->at = (const uint8_t *)word + length;
    if (length == 0)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "the file is cut short");
    if (type >= FIRST_FLOAT_TYPE && word_is_not_finite(word))
        return put(ply, "nan ");
    if (!word_to_number(word, length, value) ||
        (type < FIRST_FLOAT_TYPE && (*value != floor(*value) || fabs(*value) > UINT32_MAX)))
        return FAIL(ply->report, BOLO_ERROR_INPUT, "expected a number of type %s, but found '%.*s'",
                    TYPES[2 * (size_t)type], length < 40 ? (int)length : 40, word);
    return put(ply, text_from_number(*value).text) && put(ply, " ");
}

// *value is of use only for whole numbers; a negative one in a binary file comes out large.
static bool copy_value(Ply *ply, int type, double *value)
{
    *value = 0;
    if (ply->encoding == ASCII)
        return copy_word(ply, type, value);
    size_t size = TYPE_BYTES[type];
    if (size > (size_t)(ply->end - ply->at))
        return FAIL(ply->report, BOLO_ERROR_INPUT, "the file is cut short");
    for (size_t i = 0; i < size; i++)
        *value = *value * 256 + ply->at[ply->encoding == BIG_ENDIAN_BINARY ? i : size - 1 - i];
    ply->at += size;
    return bytes_append(&ply->out, ply->at - size, size, ply->report);
}

static bool copy_property(Ply *ply, const Property *property)
{
    double length = 1, value;
    if (property->length_type != NO_LIST && !copy_value(ply, property->length_type, &length))
        return false;
    if (length < 0 || length > UINT32_MAX)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "a list has a length of %s", text_from_number(length).text);
    for (size_t i = 0; i < (size_t)length; i++) {
        if (!copy_value(ply, property->type, &value))
            return false;
        if (property->is_corners && (value < 0 || value >= (double)ply->vertex_count))
            return FAIL(ply->report, BOLO_ERROR_INPUT, "it uses vertex %s, but there are %zu, counted from 0",
                        text_from_number(value).text, ply->vertex_count);
    }
    return true;
}

static bool copy_element(Ply *ply, const Element *element)
{
    if (element->property_count == 0 && element->count > 0)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "element %s has no properties", element->name);
    size_t start = ply->out.count;
    for (size_t i = 0; i < element->count; i++) {
        for (size_t k = 0; k < element->property_count; k++)
            if (!copy_property(ply, &ply->properties.items[element->first_property + k]))
                return FAIL_AT(ply->report, "at %s %zu of %zu: ", element->name, i + 1, element->count);
        if (ply->encoding == ASCII && !put(ply, "\n"))
            return false;
    }
    if (!is_kept(element))
        ply->out.count = start;
    return true;
}

static bool rewrite(Ply *ply, char *text)
{
    if (strncmp(text, "ply", 3) != 0 && strncmp(text, "PLY", 3) != 0)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "this is no PLY file: it does not start with 'ply'");
    char *header_end = strstr(text, "end_header"), *body = header_end ? strpbrk(header_end, "\r\n") : NULL;
    if (!body)
        return FAIL(ply->report, BOLO_ERROR_INPUT, "the file is cut short: it lacks 'end_header'");
    *header_end = '\0';
    ply->at = (const uint8_t *)body + (strncmp(body, "\r\n", 2) == 0 ? 2 : 1);
    if (!read_header(ply, text))
        return false;
    for (size_t i = 0; i < ply->elements.count; i++)
        if (!copy_element(ply, &ply->elements.items[i]))
            return false;
    return true;
}

bool ply_prepare(ModelSource *source, Report *report)
{
    model_source_drop_byte_order_mark(source);
    Ply ply = {.encoding = -1, .end = source->bytes.items + source->bytes.count, .report = report};
    bool ok = rewrite(&ply, (char *)source->bytes.items) || FAIL_AT(report, "%s: ", source->path);
    ARRAY_FREE(ply.elements);
    ARRAY_FREE(ply.properties);
    ARRAY_FREE(source->bytes);
    source->bytes = ply.out;
    return ok;
}
