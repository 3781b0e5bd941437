#include "check/compare.h"

#include "base/half.h"
#include "base/maths.h"
#include "check/cause.h"
#include "check/regions.h"
#include "check/verdict.h"
#include "io/frame/frame_file.h"
#include "io/image/image_file.h"
#include "render/viewpoint.h"
#include "sensor/histogram.h"
#include "sensor/scale_bar.h"

#include <string.h>

// ---- The candidate's values -----------------------------------------------------------------------------------------

// What a reading says about temperature, in three images.
// A pixel stands for the temperatures from `least` to `most`, of which `value` is the likeliest. An end
// is infinite where the format saturates, and `value` is then the other end. All are NaN where it is no temperature.
typedef struct Meaning {
    float *value, *least, *most;
} Meaning;

// Red, green or blue, also of a grey picture.
static inline int picture_channel(const Image *picture, size_t pixel, int channel)
{
    const uint8_t *values = picture->levels[0];
    return values[pixel * (size_t)picture->channels + (size_t)(picture->channels < 3 ? 0 : channel)];
}

// In steps. Direct3D lets a float that is stored as an integer be this far off, and no specification is stricter.
static const double ROUNDING = 0.6;

typedef struct ValueSpan {
    double least, most;
} ValueSpan;

static const ValueSpan NOTHING = {NAN, NAN};

static void store(Meaning meaning, size_t pixel, ValueSpan span)
{
    double value = isinf(span.least) ? span.most : isinf(span.most) ? span.least : (span.least + span.most) / 2;
    meaning.value[pixel] = (float)value;
    meaning.least[pixel] = (float)span.least;
    meaning.most[pixel] = (float)span.most;
}

// What may have been rounded, and clamped, to `stored`.
static ValueSpan before_rounding(double stored, double top, double slack)
{
    return (ValueSpan){stored <= 0 ? -INFINITY : stored - slack, stored >= top ? INFINITY : stored + slack};
}

// (span + before) * factor + after
static ValueSpan transform(ValueSpan span, double before, double factor, double after)
{
    double a = (span.least + before) * factor + after, b = (span.most + before) * factor + after;
    return factor < 0 ? (ValueSpan){b, a} : (ValueSpan){a, b};
}

// Of a reading with values. `step` is in kelvin, for one that is in steps.
static void meaning_of_values(const Reading *reading, double step, Meaning meaning)
{
    for (size_t i = 0; i < (size_t)reading->width * (size_t)reading->height; i++) {
        double value = reading->values[i];
        if (reading->in_steps)
            store(meaning, i, transform(before_rounding(value, UINT16_MAX, ROUNDING), 0, step, -KELVIN_AT_0_CELSIUS));
        else if (reading->in_halves && isfinite(value)) // a GPU may round to either neighbour
            store(meaning, i, (ValueSpan){value - half_step(value), value + half_step(value)});
        else
            store(meaning, i, isfinite(value) ? (ValueSpan){value, value} : NOTHING);
    }
}

// The values of one channel, before `amplify`, `contrast` and `noise`, that may have come out as `shown`.
static ValueSpan before_effects(const Display *display, int shown)
{
    ValueSpan span = before_rounding(shown, WHITE_LEVEL, ROUNDING + fabs((double)display->noise) / 2);
    if (display->amplify != 0)
        return transform(span, -display->contrast, 1.0 / display->amplify, 0);
    return span.least <= display->contrast && display->contrast <= span.most ? (ValueSpan){-INFINITY, INFINITY}
                                                                             : NOTHING;
}

static ValueSpan grey_levels(const ValueSpan channels[3])
{
    ValueSpan levels = channels[0];
    for (int i = 1; i < 3; i++)
        levels = (ValueSpan){max_double(levels.least, channels[i].least), min_double(levels.most, channels[i].most)};
    if (!(levels.least <= levels.most && levels.least <= WHITE_LEVEL && levels.most >= 0))
        return NOTHING;
    return (ValueSpan){levels.least <= 0 ? -INFINITY : levels.least,
                       levels.most >= WHITE_LEVEL ? INFINITY : levels.most};
}

static bool colour_fits(uint32_t colour, const ValueSpan channels[3])
{
    for (int i = 0; i < 3; i++, colour >>= 8)
        if (!(channels[i].least <= (colour & 0xff) && (colour & 0xff) <= channels[i].most))
            return false;
    return true;
}

static ValueSpan palette_levels(const Display *display, const ValueSpan channels[3])
{
    int first = 0, last = WHITE_LEVEL;
    while (first <= last && !colour_fits(display->colours[first], channels))
        first++;
    if (first > last)
        return NOTHING;
    while (!colour_fits(display->colours[last], channels))
        last--;
    return (ValueSpan){before_rounding(first, WHITE_LEVEL, ROUNDING).least,
                       before_rounding(last, WHITE_LEVEL, ROUNDING).most};
}

// Undoes `display`, whose black and white may each have been off by `range_error` kelvin.
static void meaning_of_picture(const Image *picture, const Display *display, double range_error, Meaning meaning)
{
    ValueSpan undone[PALETTE_SIZE];
    for (int shown = 0; shown <= WHITE_LEVEL; shown++)
        undone[shown] = before_effects(display, shown);
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        ValueSpan channels[3];
        for (int channel = 0; channel < 3; channel++)
            channels[channel] = undone[picture_channel(picture, i, channel)];
        ValueSpan levels = display->channels == 1 ? grey_levels(channels) : palette_levels(display, channels);
        ValueSpan span = {display_temperature_at(display, levels.least), display_temperature_at(display, levels.most)};
        if (display->black > display->white)
            span = (ValueSpan){span.most, span.least};
        store(meaning, i, (ValueSpan){span.least - range_error, span.most + range_error});
    }
}

// A picture's own levels, the mean of its colours, for want of temperatures.
static void meaning_in_levels(const Image *picture, Meaning meaning)
{
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        double sum = picture_channel(picture, i, 0) + picture_channel(picture, i, 1) + picture_channel(picture, i, 2);
        store(meaning, i, (ValueSpan){sum / 3, sum / 3});
    }
}

// ---- Comparing ------------------------------------------------------------------------------------------------------

// How closely, in kelvin, autogain has to find each percentile.
static const double AUTOGAIN_ERROR = 0.1;

enum { FLOAT_IMAGES = 7 };

// The images follow the struct, in one block.
static Comparison *comparison_create(int width, int height, Report *report)
{
    size_t size = (size_t)width * (size_t)height;
    Comparison *comparison = shared_create_block(sizeof *comparison, size, FLOAT_IMAGES * sizeof(float) + 2, report);
    if (!comparison)
        return NULL;
    comparison->width = width;
    comparison->height = height;
    float **images[FLOAT_IMAGES] = {&comparison->reference, &comparison->low,   &comparison->high,
                                    &comparison->candidate, &comparison->least, &comparison->most,
                                    &comparison->miss};
    float *next = (float *)(comparison + 1);
    for (int i = 0; i < FLOAT_IMAGES; i++, next += size)
        *images[i] = next;
    comparison->ignored = (uint8_t *)next;
    comparison->in_region = comparison->ignored + size;
    return comparison;
}

static Comparison *keep_if(bool ok, Comparison *comparison)
{
    if (!ok)
        shared_release(comparison);
    return ok ? comparison : NULL;
}

static bool check_size(const char *what, int width, int height, int wanted_width, int wanted_height, Report *report)
{
    return (width == wanted_width && height == wanted_height) ||
           FAIL(report, BOLO_ERROR_INPUT, "the %s is %dx%d, but the reference is %dx%d%s", what, width, height,
                wanted_width, wanted_height,
                width == wanted_height && height == wanted_width ? "; are width and height swapped?" : "");
}

// ---- What is left out -----------------------------------------------------------------------------------------------

static bool is_marked(const Image *mask, size_t pixel)
{
    int colours = mask->channels - image_has_alpha(mask);
    unsigned any = 0;
    for (int channel = 0; channel < colours; channel++)
        any |= image_value(mask, 0, pixel, channel);
    return any && (!image_has_alpha(mask) || image_value(mask, 0, pixel, colours));
}

static bool read_mask(Comparison *comparison, const CompareOptions *options, Report *report)
{
    if (options->ignore)
        memcpy(comparison->ignored, options->ignore, comparison_size(comparison));
    if (!options->ignore_path)
        return true;
    Image *mask = image_read(options->ignore_path, report);
    bool ok = mask && (check_size("mask", mask->width, mask->height, comparison->width, comparison->height, report) ||
                       FAIL_AT(report, "%s: ", options->ignore_path));
    for (size_t i = 0; ok && i < comparison_size(comparison); i++)
        comparison->ignored[i] |= is_marked(mask, i);
    shared_release(mask);
    return ok;
}

// ---- The candidate --------------------------------------------------------------------------------------------------

// What a file says of itself counts before the option, which may be meant for the other file.
static double resolution_of(const Reading *reading, const CompareOptions *options)
{
    double own = resolution_described(reading->description);
    return own > 0 ? own : options->resolution > 0 ? options->resolution : DEFAULT_RESOLUTION;
}

bool comparison_display(const Comparison *comparison, const Sensor *sensor, Display *display, Report *report)
{
    Histogram *histogram = memory_alloc(1, sizeof *histogram, report);
    if (!histogram)
        return false;
    Rect region = gain_region(sensor, comparison->width, comparison->height);
    for (int y = region.top; y < region.bottom; y++)
        histogram_add_scalar(histogram, comparison->reference + (size_t)y * (size_t)comparison->width + region.left,
                             (size_t)rect_width(region));
    display_prepare(display, sensor, histogram, 0);
    memory_free(histogram);
    return true;
}

static bool take_picture(Comparison *comparison, const Image *picture, const Sensor *sensor, Meaning meaning,
                         Report *report)
{
    Display display;
    if (!comparison_display(comparison, sensor, &display, report))
        return false;
    meaning_of_picture(picture, &display, sensor->autogain ? AUTOGAIN_ERROR : 0, meaning);
    if (sensor->scale_bar)
        canvas_fill(&(Canvas){comparison->ignored, comparison->width, 1},
                    scale_bar_area(&display, comparison->width, comparison->height), &(uint8_t){1});
    return true;
}

static size_t flipped(const Comparison *comparison, size_t pixel)
{
    size_t width = (size_t)comparison->width;
    return ((size_t)comparison->height - 1 - pixel / width) * width + pixel % width;
}

static void flip(const Comparison *comparison, float *image)
{
    for (size_t i = 0; i < (size_t)(comparison->height / 2) * (size_t)comparison->width; i++) {
        float upper = image[i];
        image[i] = image[flipped(comparison, i)];
        image[flipped(comparison, i)] = upper;
    }
}

static bool take_candidate(Comparison *comparison, const Reading *candidate, const Sensor *sensor,
                           const CompareOptions *options, Report *report)
{
    Meaning meaning = {comparison->candidate, comparison->least, comparison->most};
    comparison->step = candidate->in_steps ? resolution_of(candidate, options) : 0;
    if (candidate->values)
        meaning_of_values(candidate, comparison->step, meaning);
    else if (comparison->in_levels)
        meaning_in_levels(candidate->picture, meaning);
    else if (!take_picture(comparison, candidate->picture, sensor, meaning, report))
        return false;
    if (options->flip_y) {
        flip(comparison, meaning.value);
        flip(comparison, meaning.least);
        flip(comparison, meaning.most);
    }
    return true;
}

// Widens each range by the tolerance, and holds the candidate against it.
static void judge(Comparison *c)
{
    for (size_t i = 0; i < comparison_size(c); i++) {
        c->ignored[i] = c->ignored[i] || isnan(c->reference[i]);
        c->low[i] = (float)(c->low[i] - c->tolerance);
        c->high[i] = (float)(c->high[i] + c->tolerance);
        c->miss[i] = c->ignored[i] ? 0 : (float)range_miss(c->low[i], c->high[i], c->least[i], c->most[i]);
        // A saturated pixel has no error for as long as the reference is beyond the same end.
        if (isinf(c->least[i]) || isinf(c->most[i]))
            c->candidate[i] = (float)clamp_double(c->reference[i], c->least[i], c->most[i]);
    }
}

// ---- Against a scene ------------------------------------------------------------------------------------------------

static bool draw_reference(Comparison *comparison, Camera *camera, const Shot *shot, Report *report)
{
    if (!camera_render(camera, shot, report))
        return false;
    memcpy(comparison->reference, camera_frame(camera)->temperature, comparison_size(comparison) * sizeof(float));
    return true;
}

static bool judge_pixels(Comparison *comparison, const Witness *witness, Report *report)
{
    if (!inspect_begin(witness->camera, witness->shot, witness->gpu, report) ||
        !inspect_envelope(witness->camera, NULL, (Ranges){comparison->low, comparison->high}, report))
        return false;
    judge(comparison);
    return true;
}

// Where two pictures differ, each pixel that is all but the same as one of them has a vote.
static bool is_nearer_to(const Comparison *c, const float *other)
{
    ptrdiff_t lead = 0;
    for (size_t i = 0; i < comparison_size(c); i++) {
        double near = 0.1 * fabs((double)other[i] - c->reference[i]);
        if (!c->ignored[i] && near > LEEWAY_KELVIN)
            lead += (fabs(range_miss(other[i], other[i], c->least[i], c->most[i])) < near) -
                    (fabs(range_miss(c->reference[i], c->reference[i], c->least[i], c->most[i])) < near);
    }
    return lead > 0;
}

// Whether more than half of the failed pixels, which are few, differ in the other picture by a fair part of their miss.
static bool fails_where_it_differs(const Comparison *c, const float *other)
{
    size_t failed = 0, differing = 0;
    for (size_t i = 0; i < comparison_size(c); i++) {
        failed += comparison_fails_at(c, i);
        differing += comparison_fails_at(c, i) && 4 * fabsf(other[i] - c->reference[i]) > fabsf(c->miss[i]);
    }
    return 2 * differing > failed && failed < comparison_size(c) / 100;
}

// Swaps the reference with the `other` picture, whose samples lie the other way up.
static void turn_samples(Comparison *comparison, Witness *witness, float *other)
{
    witness->gpu.mirrors_samples = comparison->mirrors_samples = !comparison->mirrors_samples;
    for (size_t i = 0; i < comparison_size(comparison); i++) {
        float own = comparison->reference[i];
        comparison->reference[i] = other[i];
        other[i] = own;
    }
}

static size_t count_failed(const Comparison *comparison)
{
    size_t failed = 0;
    for (size_t i = 0; i < comparison_size(comparison); i++)
        failed += comparison_fails_at(comparison, i);
    return failed;
}

// The order of its rows does not tell which way up the candidate's samples lie, since its maker may have turned them.
// Edges that may fall either way can outvote the few that tell, but then those fail.
static bool judge_either_way_up(Comparison *comparison, Witness *witness, float *other, Report *report)
{
    if (is_nearer_to(comparison, other))
        turn_samples(comparison, witness, other);
    if (!judge_pixels(comparison, witness, report))
        return false;
    if (!fails_where_it_differs(comparison, other))
        return true;
    size_t failed = count_failed(comparison);
    turn_samples(comparison, witness, other);
    if (!judge_pixels(comparison, witness, report))
        return false;
    if (count_failed(comparison) < failed)
        return true;
    turn_samples(comparison, witness, other);
    return judge_pixels(comparison, witness, report);
}

static bool judge_four_samples(Comparison *comparison, Witness *witness, Report *report)
{
    float *mirrored = memory_alloc(comparison_size(comparison), sizeof *mirrored, report);
    bool ok = mirrored &&
              inspect_begin(witness->camera, witness->shot, (Gpu){witness->gpu.subpixel_bits, true}, report) &&
              inspect_picture(witness->camera, mirrored, report) &&
              judge_either_way_up(comparison, witness, mirrored, report);
    memory_free(mirrored);
    return ok;
}

static bool look_into_failures(Comparison *comparison, Witness witness, Report *report)
{
    Survey survey = {0};
    bool ok = survey_take(&survey, comparison, witness.camera, report);
    witness.clues = survey.clues;
    ok = ok && cause_find(comparison, &witness, report);
    survey_free(&survey);
    return ok;
}

Comparison *compare_reading_to_scene(const Shot *shot, const Reading *candidate, const CompareOptions *options,
                                     Report *report)
{
    const CameraSpec *spec = shot->spec;
    if (!render_check_classic_pinhole(shot, "compare", report) ||
        !check_size("candidate", candidate->width, candidate->height, spec->width, spec->height, report))
        return NULL;
    Comparison *comparison = comparison_create(spec->width, spec->height, report);
    Camera *camera = comparison ? camera_create(report) : NULL; // its own, so that the caller's frame stays
    if (!camera)
        return keep_if(false, comparison);
    comparison->tolerance = options->has_tolerance ? options->tolerance : 0;
    Witness witness = {
        NULL, camera, shot, {.subpixel_bits = options->subpixel_bits ? options->subpixel_bits : SUBPIXEL_BITS}};
    bool ok = read_mask(comparison, options, report) && draw_reference(comparison, camera, shot, report) &&
              take_candidate(comparison, candidate, shot->sensor, options, report) &&
              (spec->samples > 1 ? judge_four_samples(comparison, &witness, report)
                                 : judge_pixels(comparison, &witness, report)) &&
              regions_judge(comparison, camera, report) && verdict_reach(comparison, options, report) &&
              (!comparison->summary.failed || look_into_failures(comparison, witness, report));
    camera_destroy(camera);
    return keep_if(ok, comparison);
}

static bool read_candidate(const char *path, int width, int height, Reading *candidate, Report *report)
{
    return reading_read(path, width, height, candidate, report) &&
           (check_size("candidate", candidate->width, candidate->height, width, height, report) ||
            FAIL_AT(report, "%s: ", path));
}

Comparison *compare_file_to_scene(const Shot *shot, const char *candidate, const CompareOptions *options,
                                  Report *report)
{
    Reading reading;
    bool ok = read_candidate(candidate, shot->spec->width, shot->spec->height, &reading, report);
    Comparison *comparison = ok ? compare_reading_to_scene(shot, &reading, options, report) : NULL;
    reading_free(&reading);
    return comparison;
}

// ---- Against an image -----------------------------------------------------------------------------------------------

// Colours of one mean level may still differ.
static void judge_colours(Comparison *comparison, const Image *reference, const Image *candidate, bool flip_y)
{
    for (size_t i = 0; i < comparison_size(comparison); i++) {
        double miss = 0;
        for (int channel = 0; channel < 3; channel++) {
            int wanted = picture_channel(reference, i, channel);
            int given = picture_channel(candidate, flip_y ? flipped(comparison, i) : i, channel);
            double own = range_miss(wanted - comparison->tolerance, wanted + comparison->tolerance, given, given);
            miss = fabs(own) > fabs(miss) ? own : miss;
        }
        comparison->miss[i] = comparison->ignored[i] ? 0 : (float)miss;
    }
}

static Comparison *compare_readings(const Reading *reference, const Reading *candidate, const Sensor *sensor,
                                    const CompareOptions *options, Report *report)
{
    Comparison *comparison = comparison_create(reference->width, reference->height, report);
    if (!comparison)
        return NULL;
    Meaning meaning = {comparison->reference, comparison->low, comparison->high};
    comparison->in_levels = !reference->values;
    if (comparison->in_levels)
        meaning_in_levels(reference->picture, meaning);
    else
        meaning_of_values(reference, resolution_of(reference, options), meaning);
    double usual_tolerance = comparison->in_levels ? DEFAULT_LEVEL_TOLERANCE : DEFAULT_TOLERANCE;
    comparison->tolerance = options->has_tolerance ? options->tolerance : usual_tolerance;
    if (!read_mask(comparison, options, report) || !take_candidate(comparison, candidate, sensor, options, report))
        return keep_if(false, comparison);
    judge(comparison);
    if (comparison->in_levels)
        judge_colours(comparison, reference->picture, candidate->picture, options->flip_y);
    return keep_if(verdict_reach(comparison, options, report) && cause_find(comparison, NULL, report), comparison);
}

// A raw file takes its size from the other.
static bool read_both(const char *reference_path, const char *candidate_path, Reading *reference, Reading *candidate,
                      Report *report)
{
    if (is_raw_reading_path(reference_path))
        return reading_read(candidate_path, 0, 0, candidate, report) &&
               reading_read(reference_path, candidate->width, candidate->height, reference, report);
    return reading_read(reference_path, 0, 0, reference, report) &&
           read_candidate(candidate_path, reference->width, reference->height, candidate, report);
}

Comparison *compare_files(const char *reference, const char *candidate, const Sensor *sensor,
                          const CompareOptions *options, Report *report)
{
    Reading wanted = {0}, given = {0};
    bool ok = read_both(reference, candidate, &wanted, &given, report) &&
              (wanted.values || given.picture ||
               FAIL(report, BOLO_ERROR_INPUT,
                    "%s: an 8-bit picture cannot judge temperatures; give its scene as the reference", reference));
    Comparison *comparison = ok ? compare_readings(&wanted, &given, sensor, options, report) : NULL;
    reading_free(&wanted);
    reading_free(&given);
    return comparison;
}
