#include "io/frame/reading.h"

#include "base/half.h"
#include "io/elevation/tiff_heights.h"
#include "io/frame/exr_file.h"
#include "io/os/file.h"
#include "io/os/file_log.h"
#include "io/text/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// ---- NumPy ----------------------------------------------------------------------------------------------------------

static const char MAGIC[] = "\x93NUMPY";
static const char SPACE[] = " \t\r\n";

enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION_BYTES = 2, MAX_AXES = 3, MAX_CHANNELS = 4 };

typedef struct Header {
    size_t item_size;
    bool big_endian, fortran_order;
    uint64_t shape[MAX_AXES]; // rows, columns, channels
} Header;

bool is_npy(const uint8_t *data, size_t size)
{
    return size >= MAGIC_BYTES && memcmp(data, MAGIC, MAGIC_BYTES) == 0;
}

// Where the value of `key` starts in the text of a Python dictionary; "" if it has none.
static const char *find_value(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, SPACE) : "";
}

static bool fail_in_header(const char *key, Report *report)
{
    return FAIL(report, BOLO_ERROR_INPUT, "bad .npy header: its '%s' is missing or damaged", key);
}

static bool read_type(const char *text, Header *header, Report *report)
{
    const char *value = find_value(text, "descr");
    if (*value != '\'' && *value != '"')
        return fail_in_header("descr", report);
    size_t length = strcspn(++value, "'\"");
    if (length != 3 || !strchr("<>=", value[0]) || value[1] != 'f' || !strchr("248", value[2]))
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "its values are of type '%.*s'; save float16, 32 or 64",
                    length < 16 ? (int)length : 16, value);
    header->big_endian = value[0] == '>';
    header->item_size = (size_t)(value[2] - '0');
    return true;
}

static bool read_order(const char *text, Header *header, Report *report)
{
    const char *value = find_value(text, "fortran_order");
    header->fortran_order = strncmp(value, "True", strlen("True")) == 0;
    return header->fortran_order || strncmp(value, "False", strlen("False")) == 0 ||
           fail_in_header("fortran_order", report);
}

static bool read_shape(const char *text, Header *header, Report *report)
{
    const char *at = find_value(text, "shape");
    if (*at++ != '(')
        return fail_in_header("shape", report);
    size_t axes = 0;
    header->shape[2] = 1;
    for (; *(at += strspn(at, " \t\r\n,L")) != ')'; axes++) { // Python 2 wrote 480L
        double side;
        at = text_scan_number(at, &side);
        if (!at || side < 0 || side > 1e18 || side != floor(side))
            return fail_in_header("shape", report);
        if (axes < MAX_AXES)
            header->shape[axes] = (uint64_t)side;
    }
    if (axes < 2 || axes > MAX_AXES)
        return FAIL(report, BOLO_ERROR_INPUT,
                    "its array is %zu-dimensional; the shape must be (height, width) or (height, width, channels)",
                    axes);
    if (header->shape[2] < 1 || header->shape[2] > MAX_CHANNELS)
        return FAIL(report, BOLO_ERROR_INPUT, "its last axis has %" PRIu64 " channels, not 1 to %d", header->shape[2],
                    MAX_CHANNELS);
    return check_image_size(header->shape[1], header->shape[0], report);
}

// *end is where the values start.
static bool read_header(const uint8_t *data, size_t size, Header *header, size_t *end, Report *report)
{
    size_t start = MAGIC_BYTES + VERSION_BYTES;
    if (!check_file_length(size, start + sizeof(uint32_t), report))
        return false;
    int version = data[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "it is of .npy version %d, not 1 to 3", version);
    size_t length_bytes = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    size_t length = read_little_endian(data + start, length_bytes);
    *end = start + length_bytes + length;
    char *text = check_file_length(size, *end, report) ? memory_alloc(length + 1, 1, report) : NULL;
    if (!text)
        return false;
    memcpy(text, data + start + length_bytes, length);
    bool ok = read_type(text, header, report) && read_order(text, header, report) && read_shape(text, header, report);
    memory_free(text);
    return ok;
}

static float read_item(const Header *header, const uint8_t *at)
{
    union {
        uint64_t bits;
        float single;
        double wide;
    } item = {read_little_endian(at, header->item_size)};
    if (header->big_endian)
        item.bits = __builtin_bswap64(item.bits) >> (64 - 8 * header->item_size);
    return header->item_size == sizeof(uint16_t) ? half_to_float((uint16_t)item.bits)
           : header->item_size == sizeof(float)  ? item.single
                                                 : (float)item.wide;
}

// The first channel of an array that is all there.
static bool read_values(const Header *header, const uint8_t *items, Reading *reading, Report *report)
{
    size_t rows = header->shape[0], columns = header->shape[1], channels = header->shape[2];
    *reading = (Reading){(int)columns, (int)rows, .values = memory_alloc(rows * columns, sizeof(float), report),
                         .in_halves = header->item_size == sizeof(uint16_t)};
    for (size_t y = 0; reading->values && y < rows; y++) {
        for (size_t x = 0; x < columns; x++) {
            size_t index = header->fortran_order ? x * rows + y : (y * columns + x) * channels;
            reading->values[y * columns + x] = read_item(header, items + index * header->item_size);
        }
    }
    return reading->values != NULL;
}

// Of float16, 32 or 64, in either byte order and either order of axes.
bool decode_npy(const uint8_t *data, size_t size, Reading *reading, Report *report)
{
    Header header = {0};
    size_t start;
    if (!read_header(data, size, &header, &start, report))
        return false;
    size_t count = header.shape[0] * header.shape[1] * header.shape[2];
    return check_file_length(size, start + count * header.item_size, report) &&
           read_values(&header, data + start, reading, report);
}

// ---- Any format -----------------------------------------------------------------------------------------------------

bool is_reading_path(const char *path)
{
    static const char *const EXTENSIONS[] = {".npy", ".tif", ".tiff", ".png", ".exr", ".f32", ".f16", NULL};
    return text_find_name(EXTENSIONS, path_extension(path)) >= 0;
}

bool is_raw_reading_path(const char *path)
{
    return path_has_extension(path, ".f32") || path_has_extension(path, ".f16");
}

static bool make_values(Reading *reading, int width, int height, Report *report)
{
    *reading = (Reading){width, height, .values = memory_alloc((size_t)width * (size_t)height, sizeof(float), report)};
    return reading->values != NULL;
}

// A target of halves is often read back or saved as float32. It shows by values that are all halves, of which some need
// every bit: round numbers alone, such as 20 and 40, prove nothing.
static void notice_halves(Reading *reading)
{
    bool uses_last_bit = false;
    for (size_t i = 0; i < (size_t)reading->width * (size_t)reading->height; i++) {
        if (!isfinite(reading->values[i]))
            continue;
        double steps = reading->values[i] / half_step(reading->values[i]);
        if (steps != floor(steps))
            return;
        uses_last_bit |= (int)steps % 2 != 0;
    }
    reading->in_halves |= uses_last_bit;
}

bool reading_from_floats(const void *floats, int width, int height, int channels, Reading *reading, Report *report)
{
    const Header header = {sizeof(float), .shape = {(uint64_t)height, (uint64_t)width, (uint64_t)channels}};
    if (!read_values(&header, floats, reading, report))
        return false;
    notice_halves(reading);
    return true;
}

static bool decode_raw(const Bytes *file, size_t item_size, int width, int height, Reading *reading, Report *report)
{
    size_t plane = (size_t)width * (size_t)height * item_size;
    if (!plane)
        return FAIL(report, BOLO_ERROR_INPUT, "raw floats do not say their size, so the other file must");
    if (file->count != plane && file->count != 4 * plane)
        return FAIL(report, BOLO_ERROR_INPUT, "it has %zu bytes, but %dx%d pixels of float%zu take %zu, or %zu as RGBA",
                    file->count, width, height, 8 * item_size, plane, 4 * plane);
    const Header header = {item_size, .shape = {(uint64_t)height, (uint64_t)width, file->count / plane}};
    return read_values(&header, file->items, reading, report);
}

// A chunk is its data's length in four bytes, its type in four, the data, and a check sum in four.
static void copy_png_description(const Bytes *file, Reading *reading)
{
    static const char START[] = "tEXtDescription"; // the type, and a keyword with its NUL
    enum { SIGNATURE = 8, FIELD = 4, OVERHEAD = 3 * FIELD, KEYWORD = sizeof START - FIELD };
    for (size_t at = SIGNATURE, length; at + OVERHEAD <= file->count; at += OVERHEAD + length) {
        const uint8_t *chunk = file->items + at;
        length = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (length > KEYWORD && length < sizeof reading->description && at + OVERHEAD + length <= file->count &&
            memcmp(chunk + FIELD, START, sizeof START) == 0)
            snprintf(reading->description, sizeof reading->description, "%.*s", (int)(length - KEYWORD),
                     (const char *)chunk + FIELD + sizeof START);
    }
}

static bool decode_png_reading(const Bytes *file, Reading *reading, Report *report)
{
    Image *image = decode_png(file->items, file->count, report);
    if (!image)
        return false;
    if (image->bits == 8) {
        *reading = (Reading){image->width, image->height, .picture = image};
        return true;
    }
    bool ok = make_values(reading, image->width, image->height, report);
    reading->in_steps = true;
    copy_png_description(file, reading);
    for (size_t i = 0; ok && i < (size_t)image->width * (size_t)image->height; i++)
        reading->values[i] = (float)image_value(image, 0, i, 0);
    shared_release(image);
    return ok;
}

static bool decode(const Bytes *file, const char *path, Reading *reading, Report *report)
{
    if (is_npy(file->items, file->count))
        return decode_npy(file->items, file->count, reading, report);
    if (is_exr(file->items, file->count))
        return decode_exr(file, path, reading, report);
    if (is_png(file->items, file->count))
        return decode_png_reading(file, reading, report);
    return FAIL(report, BOLO_ERROR_INPUT, "%s",
                file->count ? "not a .npy, OpenEXR, TIFF or PNG file; raw floats need a name that ends in .f32 or .f16"
                            : "the file is empty");
}

static bool read_any(const char *path, int width, int height, Reading *reading, Report *report)
{
    bool is_raw = is_raw_reading_path(path);
    if (!is_raw && is_tiff_file(path))
        return tiff_read_temperatures(path, reading, report) || FAIL_AT(report, "%s: ", path);
    Bytes file;
    if (!file_read(path, &file, report))
        return false;
    size_t raw_size = path_has_extension(path, ".f16") ? sizeof(uint16_t) : sizeof(float);
    bool ok = is_raw ? decode_raw(&file, raw_size, width, height, reading, report)
                     : check_not_piped_tiff(&file, report) && decode(&file, path, reading, report);
    ARRAY_FREE(file);
    return ok || FAIL_AT(report, "%s: ", path);
}

bool reading_read(const char *path, int width, int height, Reading *reading, Report *report)
{
    *reading = (Reading){0};
    file_log_note(report->files, path);
    if (!read_any(path, width, height, reading, report))
        return false;
    if (reading->values && !reading->in_steps)
        notice_halves(reading);
    return true;
}

void reading_free(Reading *reading)
{
    memory_free(reading->values);
    shared_release(reading->picture);
    *reading = (Reading){0};
}
