#include "io/frame/exr_file.h"

#include "base/half.h"
#include "base/invariants.h"
#include "io/os/guard.h"

#include <tinyexr.h>

static const uint8_t MAGIC[] = {0x76, 0x2f, 0x31, 0x01};

bool is_exr(const uint8_t *data, size_t size)
{
    return size >= sizeof MAGIC && memcmp(data, MAGIC, sizeof MAGIC) == 0;
}

// ---- Reading, under the guard ---------------------------------------------------------------------------------------

typedef struct Layout {
    int64_t width, height;
    int channel;
    size_t item_size;  // of that channel
    size_t pixel_size; // of all channels, which tinyexr unpacks together
} Layout;

static size_t item_size_of(const EXRChannelInfo *channel)
{
    return channel->pixel_type == TINYEXR_PIXELTYPE_HALF ? sizeof(uint16_t) : sizeof(float);
}

// Frees tinyexr's `message`, which may be NULL.
static bool check_status(int status, const char *message, Report *report)
{
    if (status == TINYEXR_ERROR_UNSUPPORTED_FORMAT)
        report_error(report, BOLO_ERROR_UNSUPPORTED, "its compression must be none, RLE, ZIP or PIZ; others lose bits");
    else if (status != TINYEXR_SUCCESS)
        report_error(report, BOLO_ERROR_INPUT, "the OpenEXR file is damaged or cut short");
    FreeEXRErrorMessage(message);
    return status == TINYEXR_SUCCESS;
}

static bool parse_header(const Bytes *file, EXRHeader *header, Report *report)
{
    EXRVersion version;
    const char *message = NULL;
    if (!check_status(ParseEXRVersionFromMemory(&version, file->items, file->count), NULL, report))
        return false;
    if (version.multipart || version.non_image)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "it is deep or has several parts; save one flat image");
    int status = ParseEXRHeaderFromMemory(header, &version, file->items, file->count, &message);
    // This is only the order in which blocks are stored, but tinyexr would turn the image over for it.
    header->line_order = 0;
    return check_status(status, message, report);
}

// The one channel with this name, or with `in_layers` this name after a dot; or -1.
static int find_channel(const EXRHeader *header, const char *name, bool in_layers)
{
    int found = -1, count = 0;
    for (int i = 0; i < header->num_channels; i++) {
        const char *own = header->channels[i].name, *dot = strrchr(own, '.');
        if (strcmp(in_layers && dot ? dot + 1 : own, name) == 0) {
            found = i;
            count++;
        }
    }
    return count == 1 ? found : -1;
}

static bool find_layout(const EXRHeader *header, Layout *layout, Report *report)
{
    const EXRBox2i box = header->data_window;
    *layout = (Layout){(int64_t)box.max_x - box.min_x + 1, (int64_t)box.max_y - box.min_y + 1, .channel = -1};
    const int choices[] = {find_channel(header, "R", false), find_channel(header, "Y", false),
                           header->num_channels == 1 ? 0 : -1, find_channel(header, "R", true)};
    for (size_t i = 0; i < COUNT_OF(choices) && layout->channel < 0; i++)
        layout->channel = choices[i];
    if (layout->channel < 0)
        return FAIL(report, BOLO_ERROR_INPUT, "none of its %d channels is R or Y, or the R of its only layer",
                    header->num_channels);
    if (header->channels[layout->channel].pixel_type == TINYEXR_PIXELTYPE_UINT)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "its values are integers; save floats or halves");
    layout->item_size = item_size_of(&header->channels[layout->channel]);
    for (const EXRChannelInfo *channel = header->channels; channel < header->channels + header->num_channels;
         channel++) {
        if (channel->x_sampling != 1 || channel->y_sampling != 1)
            return FAIL(report, BOLO_ERROR_UNSUPPORTED, "it has subsampled channels; save it as RGB");
        layout->pixel_size += item_size_of(channel);
    }
    return true;
}

static bool measure(const void *file, Bytes *result, Report *report)
{
    EXRHeader header = {0};
    Layout layout;
    bool ok = parse_header(file, &header, report) && find_layout(&header, &layout, report) &&
              bytes_append(result, &layout, sizeof layout, report);
    FreeEXRHeader(&header);
    return ok;
}

// The rows of the chosen channel. An image of scan lines is one large tile.
static bool join_tiles(const EXRHeader *header, const EXRImage *image, const Layout *layout, Bytes *rows,
                       Report *report)
{
    const EXRTile whole = {.width = image->width, .height = image->height, .images = image->images};
    const EXRTile *tiles = header->tiled ? image->tiles : &whole;
    const int64_t tile_width = header->tiled ? header->tile_size_x : image->width;
    const size_t item = layout->item_size, size = (size_t)(layout->width * layout->height) * item;
    if (!ARRAY_RESERVE(*rows, size, report))
        return false;
    memset(rows->items, 0xff, rows->count = size); // NaN, where a tile is missing
    for (const EXRTile *tile = tiles; tile < tiles + (header->tiled ? image->num_tiles : 1); tile++) {
        int64_t left = tile->offset_x * tile_width, top = (int64_t)tile->offset_y * header->tile_size_y;
        if (left < 0 || top < 0 || tile->width < 0 || left + tile->width > layout->width ||
            top + tile->height > layout->height)
            return check_status(TINYEXR_ERROR_INVALID_DATA, NULL, report);
        for (int y = 0; y < tile->height; y++)
            memcpy(rows->items + (size_t)((top + y) * layout->width + left) * item,
                   tile->images[layout->channel] + (size_t)(y * tile_width) * item, (size_t)tile->width * item);
    }
    return true;
}

static bool unpack(const void *context, Bytes *rows, Report *report)
{
    const Bytes *file = context;
    EXRHeader header = {0};
    EXRImage image = {0};
    Layout layout;
    bool ok = parse_header(file, &header, report) && find_layout(&header, &layout, report);
    if (ok) {
        const char *message = NULL;
        int status = LoadEXRImageFromMemory(&image, &header, file->items, file->count, &message);
        ok = check_status(status, message, report);
    }
    if (ok) { // after a failure, tinyexr has freed the image
        ok = join_tiles(&header, &image, &layout, rows, report);
        FreeEXRImage(&image);
    }
    FreeEXRHeader(&header);
    return ok;
}

// ---- Reading, in the host -------------------------------------------------------------------------------------------

static bool run_guarded(const GuardedCall *call, size_t result_size, Bytes *result, Report *report)
{
    return guard_run(call, result, report) &&
           (result->count == result_size || check_status(TINYEXR_ERROR_INVALID_DATA, NULL, report));
}

// The header is read on its own, since what it claims sets the guard's limits for the pixels.
static bool read_layout(GuardedCall *call, Layout *layout, Report *report)
{
    Bytes result = {0};
    bool ok = run_guarded(call, sizeof *layout, &result, report);
    if (ok)
        memcpy(layout, result.items, sizeof *layout);
    ARRAY_FREE(result);
    if (!ok || !check_image_size(layout->width < 0 ? 0 : (uint64_t)layout->width,
                                 layout->height < 0 ? 0 : (uint64_t)layout->height, report))
        return false;
    // The guard's limits are made for models, which take far more for each byte than unpacked pixels do.
    enum { UNPACKED_PER_STORED = 16 };
    size_t stored = call->size, unpacked = (size_t)(layout->width * layout->height) * layout->pixel_size;
    call->size += unpacked / UNPACKED_PER_STORED;
    return check_file_length(stored, unpacked / DEFLATE_BEST_RATIO, report);
}

bool decode_exr(const Bytes *file, const char *path, Reading *reading, Report *report)
{
    GuardedCall call = {"tinyexr", path, file->count, measure, file};
    Layout layout;
    if (!read_layout(&call, &layout, report))
        return false;
    const size_t count = (size_t)(layout.width * layout.height);
    const bool in_halves = layout.item_size != sizeof(float);
    call.job = unpack;
    Bytes rows = {0};
    float *values = run_guarded(&call, count * (in_halves ? sizeof(uint16_t) : sizeof(float)), &rows, report)
                        ? memory_alloc(count, sizeof *values, report)
                        : NULL;
    if (values && !in_halves)
        memcpy(values, rows.items, rows.count);
    for (size_t i = 0; values && in_halves && i < count; i++)
        values[i] = half_to_float((uint16_t)read_little_endian(rows.items + i * sizeof(uint16_t), sizeof(uint16_t)));
    ARRAY_FREE(rows);
    *reading = (Reading){(int)layout.width, (int)layout.height, values, .in_halves = in_halves};
    return values != NULL;
}

// ---- Writing --------------------------------------------------------------------------------------------------------

// tinyexr's writer would end the host when memory runs out. This follows "OpenEXR File Layout".

static bool append_attribute(Bytes *file, const char *name, const char *type, const void *value, size_t size,
                             Report *report)
{
    return bytes_append(file, name, strlen(name) + 1, report) && bytes_append(file, type, strlen(type) + 1, report) &&
           bytes_append(file, &(uint32_t){(uint32_t)size}, sizeof(uint32_t), report) &&
           bytes_append(file, value, size, report);
}

// Channels are stored by name, so blue comes first.
static bool append_channels(Bytes *file, int count, Report *report)
{
    const int32_t traits[] = {TINYEXR_PIXELTYPE_FLOAT, 0, 1, 1}; // the type, flags, and the sampling in x and y
    enum { NAME = 2, ENTRY = NAME + sizeof traits };
    uint8_t list[3 * ENTRY + 1] = {0}, *entry = list;
    for (int channel = count - 1; channel >= 0; channel--, entry += ENTRY) {
        entry[0] = (uint8_t)(count == 1 ? "Y" : "RGB")[channel];
        memcpy(entry + NAME, traits, sizeof traits);
    }
    return append_attribute(file, "channels", "chlist", list, (size_t)(entry - list) + 1, report);
}

static bool append_header(const Pixels *pixels, const char *description, Bytes *file, Report *report)
{
    const int32_t version = 2, window[] = {0, 0, pixels->width - 1, pixels->height - 1};
    const float one = 1, centre[2] = {0};
    const uint8_t zero = 0;
    return bytes_append(file, MAGIC, sizeof MAGIC, report) && bytes_append(file, &version, sizeof version, report) &&
           append_channels(file, pixels->channels, report) &&
           append_attribute(file, "comments", "string", description, strlen(description), report) &&
           append_attribute(file, "compression", "compression", &zero, sizeof zero, report) &&
           append_attribute(file, "dataWindow", "box2i", window, sizeof window, report) &&
           append_attribute(file, "displayWindow", "box2i", window, sizeof window, report) &&
           append_attribute(file, "lineOrder", "lineOrder", &zero, sizeof zero, report) &&
           append_attribute(file, "pixelAspectRatio", "float", &one, sizeof one, report) &&
           append_attribute(file, "screenWindowCenter", "v2f", centre, sizeof centre, report) &&
           append_attribute(file, "screenWindowWidth", "float", &one, sizeof one, report) &&
           append_attribute(file, "software", "string", SOFTWARE_NAME, strlen(SOFTWARE_NAME), report) &&
           bytes_append(file, &zero, sizeof zero, report);
}

bool encode_exr(const Pixels *pixels, const char *description, Bytes *file, Report *report)
{
    ASSERT(pixels->bits == 32 && pixels->channels <= 3);
    const size_t start = file->count, width = (size_t)pixels->width, channels = (size_t)pixels->channels;
    const size_t row_size = width * channels * sizeof(float);
    bool ok = append_header(pixels, description, file, report);
    uint64_t offset = file->count - start + (size_t)pixels->height * sizeof offset;
    for (int y = 0; ok && y < pixels->height; y++, offset += 2 * sizeof(int32_t) + row_size)
        ok = bytes_append(file, &offset, sizeof offset, report);
    const float *row = pixels->values;
    for (int y = 0; ok && y < pixels->height; y++, row += width * channels) {
        ok = bytes_append(file, (int32_t[]){y, (int32_t)row_size}, 2 * sizeof(int32_t), report);
        for (size_t channel = channels; channel-- > 0;)
            for (size_t x = 0; ok && x < width; x++)
                ok = bytes_append(file, &row[x * channels + channel], sizeof(float), report);
    }
    return ok;
}
