#include "io/frame/frame_file.h"

#include "base/maths.h"
#include "io/frame/array_formats.h"
#include "io/frame/exr_file.h"
#include "io/frame/frame_json.h"
#include "io/image/image_formats.h"
#include "io/text/path.h"
#include "io/text/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum Format {
    FORMAT_NONE = 0,
    FORMAT_PNG = 1,
    FORMAT_NPY = 2,
    FORMAT_TIFF = 4,
    FORMAT_CSV = 8,
    FORMAT_FLO = 16,
    FORMAT_JSON = 32,
    FORMAT_EXR = 64
} Format;

static const struct {
    const char *name, *extensions;
    int formats;
} KINDS[] = {
    [BOLO_OUTPUT_IMAGE] = {"the picture", ".png", FORMAT_PNG},
    [BOLO_OUTPUT_TEMPERATURE] = {"temperatures", ".npy, .tif, .exr or .png",
                                 FORMAT_NPY | FORMAT_EXR | FORMAT_TIFF | FORMAT_PNG},
    [BOLO_OUTPUT_DEPTH] = {"depth", ".npy, .tif or .exr", FORMAT_NPY | FORMAT_EXR | FORMAT_TIFF},
    [BOLO_OUTPUT_IDS] = {"ids", ".npy or .png", FORMAT_NPY | FORMAT_PNG},
    [BOLO_OUTPUT_HISTOGRAM] = {"the histogram", ".csv", FORMAT_CSV},
    [BOLO_OUTPUT_SURFACE_TEMPERATURE] = {"surface temperatures", ".npy, .tif, .exr or .png",
                                         FORMAT_NPY | FORMAT_EXR | FORMAT_TIFF | FORMAT_PNG},
    [BOLO_OUTPUT_CLASSES] = {"classes", ".npy or .png", FORMAT_NPY | FORMAT_PNG},
    [BOLO_OUTPUT_NORMALS] = {"normals", ".npy, .exr or .png", FORMAT_NPY | FORMAT_EXR | FORMAT_PNG},
    [BOLO_OUTPUT_FLOW] = {"flow", ".npy, .exr or .flo", FORMAT_NPY | FORMAT_EXR | FORMAT_FLO},
    [BOLO_OUTPUT_LABELS] = {"labels", ".json", FORMAT_JSON},
};

void frame_def_ask(bolo_frame_def *def, bolo_output kind, double interval)
{
    def->depth |= kind == BOLO_OUTPUT_DEPTH;
    def->ids |= kind == BOLO_OUTPUT_IDS;
    def->surface_temperature |= kind == BOLO_OUTPUT_SURFACE_TEMPERATURE;
    def->classes |= kind == BOLO_OUTPUT_CLASSES;
    def->normals |= kind == BOLO_OUTPUT_NORMALS;
    def->labels |= kind == BOLO_OUTPUT_LABELS;
    def->flow = kind == BOLO_OUTPUT_FLOW ? interval : def->flow;
}

// A device, such as /dev/stdout, needs no extension for a kind that has only one format.
static Format format_of(const FrameOutput *output)
{
    static const char *const EXTENSIONS[] = {".png", ".npy", ".tif", ".tiff", ".csv", ".flo", ".json", ".exr", NULL};
    static const Format FORMATS[] = {FORMAT_PNG, FORMAT_NPY, FORMAT_TIFF, FORMAT_TIFF,
                                     FORMAT_CSV, FORMAT_FLO, FORMAT_JSON, FORMAT_EXR};
    int allowed = KINDS[output->kind].formats, index = text_find_name(EXTENSIONS, path_extension(output->path));
    if (index >= 0)
        return (Format)((int)FORMATS[index] & allowed);
    bool is_device = strncmp(output->path, "/dev/", strlen("/dev/")) == 0 && !*path_extension(output->path);
    return is_device && !(allowed & (allowed - 1)) ? (Format)allowed : FORMAT_NONE;
}

bool frame_output_is_in_steps(const FrameOutput *output)
{
    Format format = format_of(output);
    return (output->kind == BOLO_OUTPUT_TEMPERATURE || output->kind == BOLO_OUTPUT_SURFACE_TEMPERATURE) &&
           (format == FORMAT_PNG || (format == FORMAT_TIFF && output->whole_numbers));
}

bool frame_output_check(const FrameOutput *output, Report *report)
{
    if ((size_t)output->kind >= COUNT_OF(KINDS))
        return FAIL(report, BOLO_ERROR_INPUT, "%d is no bolo_output", (int)output->kind);
    Format format = format_of(output);
    if (!format)
        return FAIL(report, BOLO_ERROR_INPUT, "cannot write %s to '%s': the name must end in %s",
                    KINDS[output->kind].name, output->path, KINDS[output->kind].extensions);
    if (frame_output_is_in_steps(output) && !(output->resolution >= 0 && isfinite(output->resolution)))
        return FAIL(report, BOLO_ERROR_INPUT, "the resolution must be a number above 0, in kelvin");
    return true;
}

static double resolution_of_frame(const float *celsius, size_t count, const Report *report)
{
    double hottest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        hottest = max_double(hottest, celsius[i]);
    return resolution_choose(hottest, "the frame reaches", report);
}

static bool temperatures_to_steps(const float *celsius, double resolution, bool must_fit, uint16_t *steps, size_t count,
                                  Report *report)
{
    for (size_t i = 0; i < count; i++) {
        double step = (celsius[i] + KELVIN_AT_0_CELSIUS) / resolution + 0.5;
        if (must_fit && !(step >= 0 && step < UINT16_MAX + 1))
            return FAIL(report, BOLO_ERROR_LIMIT,
                        "a pixel at %s °C does not fit 16 bits of %s K, which hold 0 K to %s °C; write floats, or give "
                        "a --resolution, at whose ends pixels saturate",
                        text_from_number(roundf(celsius[i])).text, text_from_number(resolution).text,
                        text_from_number(floor(resolution_ceiling(resolution))).text);
        steps[i] = (uint16_t)clamp_double(step, 0, UINT16_MAX);
    }
    return true;
}

static bool ids_to_steps(const bolo_frame *frame, uint16_t *steps, size_t count, Report *report)
{
    for (size_t i = 0; i < count; i++) {
        if (frame->ids[i] > UINT16_MAX)
            return FAIL(report, BOLO_ERROR_LIMIT, "id %u is past %d, the most that a PNG holds; use .npy",
                        frame->ids[i], UINT16_MAX);
        steps[i] = (uint16_t)frame->ids[i];
    }
    return true;
}

static bool encode_16_bits(const FrameOutput *output, const bolo_frame *frame, const void *source, Bytes *file,
                           Report *report)
{
    size_t count = (size_t)frame->width * (size_t)frame->height;
    uint16_t *steps = memory_alloc(count, sizeof *steps, report);
    if (!steps)
        return false;
    ResolutionText description = {"object ids"};
    bool ok;
    if (output->kind == BOLO_OUTPUT_IDS) {
        ok = ids_to_steps(frame, steps, count, report);
    } else {
        bool is_given = output->resolution > 0;
        double resolution = is_given ? output->resolution : resolution_of_frame(source, count, report);
        ok = temperatures_to_steps(source, resolution, output->must_fit || !is_given, steps, count, report);
        description = resolution_describe(resolution);
    }
    Pixels pixels = {frame->width, frame->height, 1, 16, steps};
    ok = ok && (format_of(output) == FORMAT_TIFF ? encode_tiff : encode_png)(&pixels, description.text, file, report);
    memory_free(steps);
    return ok;
}

static bool encode_histogram(const bolo_histogram *histogram, Bytes *file, Report *report)
{
    static const char HEADER[] = "low,high,count\n";
    bool ok = bytes_append(file, HEADER, strlen(HEADER), report);
    NumberText low = text_from_number(histogram->low);
    for (size_t i = 0; ok && i < histogram->bin_count; i++) {
        NumberText high = text_from_number(histogram->low + (double)(i + 1) * histogram->bin_width);
        char row[3 * sizeof(NumberText)];
        int length = snprintf(row, sizeof row, "%s,%s,%u\n", low.text, high.text, histogram->counts[i]);
        ok = bytes_append(file, row, (size_t)length, report);
        low = high;
    }
    return ok;
}

// With 8 bits, if those hold every class of the scene.
static bool encode_classes(const bolo_frame *frame, Pixels pixels, Bytes *file, Report *report)
{
    if (frame->class_count > UINT8_MAX + 1)
        return encode_png(&pixels, "classes", file, report);
    const size_t count = (size_t)frame->width * (size_t)frame->height;
    uint8_t *narrow = memory_alloc(count, sizeof *narrow, report);
    for (size_t i = 0; narrow && i < count; i++)
        narrow[i] = (uint8_t)frame->classes[i];
    const bool ok = narrow && encode_png(&(Pixels){frame->width, frame->height, 1, 8, narrow}, "classes", file, report);
    memory_free(narrow);
    return ok;
}

static bool encode_normals(const bolo_frame *frame, Bytes *file, Report *report)
{
    const size_t count = 3 * (size_t)frame->width * (size_t)frame->height;
    uint16_t *steps = memory_alloc(count, sizeof *steps, report);
    for (size_t i = 0; steps && i < count; i++)
        steps[i] = (uint16_t)clamp_double((frame->normals[i] + 1.0) * (UINT16_MAX / 2.0) + 0.5, 0, UINT16_MAX);
    const bool ok = steps && encode_png(&(Pixels){frame->width, frame->height, 3, 16, steps},
                                        "normals in the world, from -1 to 1", file, report);
    memory_free(steps);
    return ok;
}

static bool encode_labels(const bolo_frame *frame, Bytes *file, Report *report)
{
    json_t *record =
        json_pack("{si so so so}", "format", 1, "camera", camera_record(frame), "class_names",
                  names_record(frame->labels->class_names, frame->labels->class_count), "labels", labels_record(frame));
    const bool is_whole =
        !frame->classes ||
        json_object_set_new(record, "pixel_classes", names_record(frame->class_names, frame->class_count)) == 0;
    char *text = is_whole ? json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    const bool ok = text ? bytes_append(file, text, strlen(text), report) && bytes_append(file, "\n", 1, report)
                         : FAIL_MEMORY(report);
    free(text);
    json_decref(record);
    return ok;
}

static const char *describe_floats(bolo_output kind, const bolo_frame *frame)
{
    const bool is_range = frame->camera && strcmp(frame->camera->distortion_model, "equidistant") == 0;
    return kind == BOLO_OUTPUT_NORMALS ? "normals in the world"
           : kind == BOLO_OUTPUT_FLOW  ? "pixels to the right and down"
           : kind != BOLO_OUTPUT_DEPTH ? "degrees Celsius"
           : is_range                  ? "metres from the eye"
                                       : "metres along the optical axis";
}

static bool encode_output(const FrameOutput *output, const bolo_frame *frame, const bolo_histogram *histogram,
                          Bytes *file, Report *report)
{
    const struct {
        const void *values;
        const char *type; // NumPy's
        int channels, bits;
    } sources[OUTPUT_KINDS] = {
        [BOLO_OUTPUT_IMAGE] = {frame->image, "|u1", frame->channels, 8},
        [BOLO_OUTPUT_TEMPERATURE] = {frame->temperature, "<f4", 1, 32},
        [BOLO_OUTPUT_DEPTH] = {frame->depth, "<f4", 1, 32},
        [BOLO_OUTPUT_IDS] = {frame->ids, "<u4", 1, 32},
        [BOLO_OUTPUT_HISTOGRAM] = {.values = histogram},
        [BOLO_OUTPUT_SURFACE_TEMPERATURE] = {frame->surface_temperature, "<f4", 1, 32},
        [BOLO_OUTPUT_CLASSES] = {frame->classes, "<u2", 1, 16},
        [BOLO_OUTPUT_NORMALS] = {frame->normals, "<f4", 3, 32},
        [BOLO_OUTPUT_FLOW] = {frame->flow, "<f4", 2, 32},
        [BOLO_OUTPUT_LABELS] = {.values = frame->labels},
    };
    const bolo_output kind = output->kind;
    const Pixels pixels = {frame->width, frame->height, sources[kind].channels, sources[kind].bits,
                           sources[kind].values};
    if (!pixels.values)
        return FAIL(report, BOLO_ERROR_INPUT, "the frame was rendered without %s", KINDS[kind].name);
    switch (format_of(output)) {
    case FORMAT_NPY:
        return encode_npy(&pixels, sources[kind].type, file, report);
    case FORMAT_TIFF:
        return frame_output_is_in_steps(output) ? encode_16_bits(output, frame, pixels.values, file, report)
                                                : encode_tiff(&pixels, describe_floats(kind, frame), file, report);
    case FORMAT_EXR:
        return encode_exr(&pixels, describe_floats(kind, frame), file, report);
    case FORMAT_CSV:
        return encode_histogram(histogram, file, report);
    case FORMAT_FLO:
        return encode_flo(&pixels, file, report);
    case FORMAT_JSON:
        return encode_labels(frame, file, report);
    default:
        return kind == BOLO_OUTPUT_IMAGE     ? encode_png(&pixels, NULL, file, report)
               : kind == BOLO_OUTPUT_CLASSES ? encode_classes(frame, pixels, file, report)
               : kind == BOLO_OUTPUT_NORMALS ? encode_normals(frame, file, report)
                                             : encode_16_bits(output, frame, pixels.values, file, report);
    }
}

static bool check_outputs(const FrameOutput *outputs, size_t count, Report *report)
{
    for (size_t i = 0; i < count; i++)
        if (!frame_output_check(&outputs[i], report))
            return false;
    return true;
}

bool frame_save(const FrameOutput *outputs, size_t count, const bolo_frame *frame, const bolo_histogram *histogram,
                Report *report)
{
    OutputFile *files = check_outputs(outputs, count, report) ? memory_alloc(count, sizeof *files, report) : NULL;
    if (!files)
        return false;
    Bytes bytes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        bytes.count = 0;
        ok = (encode_output(&outputs[i], frame, histogram, &bytes, report) ||
              FAIL_AT(report, "cannot write '%s': ", outputs[i].path)) &&
             output_open(&files[i], outputs[i].path, report) &&
             output_write(&files[i], bytes.items, bytes.count, report);
    }
    ok = ok && output_commit(files, count, report);
    output_discard(files, count);
    memory_free(files);
    ARRAY_FREE(bytes);
    return ok;
}
