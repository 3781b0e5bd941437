#include "check/cause.h"

#include "asset/texture.h"
#include "base/maths.h"
#include "check/verdict.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- The inquiry ----------------------------------------------------------------------------------------------------

enum { MIN_EVIDENCE = 12 }; // failed pixels: fewer fit many a story

// The share of the failed pixels that a guess must mend, less those that it breaks.
#define STRONG_EVIDENCE 0.85
// Less for a shift, since what lay between the pixels is not known.
#define SHIFT_EVIDENCE 0.6

typedef struct Inquiry {
    const Comparison *comparison;
    const Clue *clues;
    Cause *best;
    float *scratch; // a float for each pixel
} Inquiry;

const char *const CAUSE_NAMES[CAUSE_COUNT] = {
    [CAUSE_NONE] = "none",
    [CAUSE_UNREADABLE] = "unreadable",
    [CAUSE_BLANK] = "blank",
    [CAUSE_KELVIN] = "kelvin",
    [CAUSE_RESOLUTION] = "resolution",
    [CAUSE_FLIPPED] = "flipped",
    [CAUSE_SHIFTED] = "shifted",
    [CAUSE_SUBPIXEL_BITS] = "subpixel_bits",
    [CAUSE_OFFSET] = "offset",
    [CAUSE_SUN] = "sun",
    [CAUSE_SUN_LAG] = "sun_lag",
    [CAUSE_SHADOW] = "shadow",
    [CAUSE_LUMINANCE] = "luminance",
    [CAUSE_HEAT_SOURCE] = "heat_source",
    [CAUSE_SWAPPED_SOURCES] = "swapped_sources",
    [CAUSE_VIEW_ANGLE] = "view_angle",
    [CAUSE_SKY] = "sky",
};

// Takes a cause that explains enough, and clearly more than those before it. So the plainest guesses go first.
PRINTF_LIKE(4)
static void inquiry_offer(const Inquiry *inquiry, CauseKind kind, double explained, const char *format, ...)
{
    const double clearly_more = 0.03;
    const double enough = kind == CAUSE_SHIFTED ? SHIFT_EVIDENCE : STRONG_EVIDENCE;
    Cause *best = inquiry->best;
    if (!(explained >= enough && explained > best->explained + clearly_more))
        return;
    best->kind = kind;
    best->explained = explained;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(best->text, sizeof best->text, format, arguments);
    va_end(arguments);
}

// The share that is mended if `remaining` pixels fail in place of `failed`.
static double share_mended(size_t failed, size_t remaining)
{
    return 1 - (double)remaining / (double)failed;
}

NumberText cause_number(double number)
{
    return text_from_number(rint(number * 100) / 100 + 0.0); // the sum turns -0 into 0
}

// ---- Fitting an error -----------------------------------------------------------------------------------------------

// A guess at every pixel's error, fitted to the errors and then tested on them.

typedef struct ErrorModel ErrorModel;

// `clue` is all zero against an image.
typedef double PixelValue(const ErrorModel *model, const Clue *clue, double reference);

enum { CURVE_KNOTS = 24 };

// error = term * factor, where the factor is a number, or a curve over `argument` if there is one.
struct ErrorModel {
    PixelValue *term, *argument;
    PixelValue *within;      // a share that the term is multiplied by; or NULL
    PixelValue *other_error; // one that would do as well, at any pixel; or NULL
    int index, other_index;  // for those functions, as is the name
    const char *name;
    double factor;
    double slack; // kelvin by which it may miss; 0 for a small share of the error
    struct {
        float argument, factor;
    } knots[CURVE_KNOTS];
    int knot_count;
};

enum {
    MAX_FITTED_SAMPLES = 20000, // pixels that a curve is fitted to
    MIN_CURVE_EVIDENCE = 100,   // failed pixels
    MIN_KNOTS = 3,              // two make a line through anything
};

// The share of its own size by which a predicted error may miss.
static const double FACTOR_SLACK = 0.03, CURVE_SLACK = 0.15;

// A smaller term would magnify rounding.
static const double MIN_TERM = 0.05;

static double value_at(PixelValue *function, const ErrorModel *model, const Inquiry *inquiry, size_t pixel)
{
    static const Clue NO_CLUE;
    return function(model, inquiry->clues ? &inquiry->clues[pixel] : &NO_CLUE, inquiry->comparison->reference[pixel]);
}

// A curve is for a map that is misread, so it leaves alone the materials that pass.
static double term_at(const ErrorModel *model, const Inquiry *inquiry, size_t pixel)
{
    if (model->argument && !inquiry->clues[pixel].material->failed)
        return 0;
    return value_at(model->term, model, inquiry, pixel) *
           (model->within ? value_at(model->within, model, inquiry, pixel) : 1);
}

// The factor that would be right for this pixel, or NaN if it has no say.
static double own_factor(const ErrorModel *model, const Inquiry *inquiry, size_t pixel)
{
    const Comparison *c = inquiry->comparison;
    double term = c->ignored[pixel] ? 0 : term_at(model, inquiry, pixel);
    bool is_saturated = isinf(c->most[pixel] - c->least[pixel]);
    return fabs(term) < MIN_TERM || is_saturated ? NAN : comparison_error_at(c, pixel) / term;
}

static bool fit_factor(ErrorModel *model, const Inquiry *inquiry)
{
    const Comparison *c = inquiry->comparison;
    size_t count = 0, failed = 0, stride = c->summary.failed / MAX_FITTED_SAMPLES + 1;
    for (size_t i = 0; i < comparison_size(c); i++) {
        double factor = comparison_fails_at(c, i) && failed++ % stride == 0 ? own_factor(model, inquiry, i) : NAN;
        if (!isnan(factor))
            inquiry->scratch[count++] = (float)factor;
    }
    if (count)
        model->factor = median_of(inquiry->scratch, count);
    return count > 0;
}

// From the pixels whose argument, which runs from 0 to 1, is in that knot's part of the range. Passing pixels count
// too.
static void fit_knot(ErrorModel *model, const Inquiry *inquiry, int knot, size_t stride)
{
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < comparison_size(inquiry->comparison); i += stride) {
        double argument = value_at(model->argument, model, inquiry, i);
        bool belongs = rint(clamp_double(argument, 0, 1) * (CURVE_KNOTS - 1)) == knot;
        double factor = belongs ? own_factor(model, inquiry, i) : NAN;
        if (!isnan(factor)) {
            inquiry->scratch[count++] = (float)factor;
            sum += argument;
        }
    }
    if (count < MIN_EVIDENCE / 2)
        return;
    model->knots[model->knot_count].argument = (float)(sum / (double)count);
    model->knots[model->knot_count++].factor = median_of(inquiry->scratch, count);
}

// Sets the factor or the curve, by medians. False if the pixels do not tell enough.
static bool error_model_fit(ErrorModel *model, const Inquiry *inquiry)
{
    size_t failed = inquiry->comparison->summary.failed;
    if (!model->argument)
        return fit_factor(model, inquiry);
    for (int knot = 0; knot < CURVE_KNOTS && failed >= MIN_CURVE_EVIDENCE; knot++)
        fit_knot(model, inquiry, knot, failed / MAX_FITTED_SAMPLES | 1); // odd, so as not to keep to a few columns
    return model->knot_count >= MIN_KNOTS;
}

static double curve_at(const ErrorModel *model, double argument)
{
    int next = 1;
    while (next < model->knot_count - 1 && model->knots[next].argument < argument)
        next++;
    double from = model->knots[next - 1].argument, to = model->knots[next].argument;
    return mix(model->knots[next - 1].factor, model->knots[next].factor,
               clamp_double((argument - from) / (to - from), 0, 1));
}

static bool passes_without(const ErrorModel *model, const Comparison *c, size_t pixel, double error)
{
    if (error == 0)
        return !comparison_fails_at(c, pixel);
    double slack = model->slack > 0 ? model->slack : fabs(error) * (model->argument ? CURVE_SLACK : FACTOR_SLACK);
    return fabs(range_miss(c->low[pixel], c->high[pixel], c->least[pixel] - error, c->most[pixel] - error)) <= slack;
}

// The share of the failed pixels that taking the model's error away mends; 0 if that is far from enough.
static double error_model_test(const ErrorModel *model, const Inquiry *inquiry)
{
    const Comparison *c = inquiry->comparison;
    size_t remaining = 0;
    for (size_t i = 0; i < comparison_size(c); i++) {
        if (c->ignored[i])
            continue;
        double factor = model->argument ? curve_at(model, value_at(model->argument, model, inquiry, i)) : model->factor;
        if (passes_without(model, c, i, factor * term_at(model, inquiry, i)) ||
            (model->other_error && passes_without(model, c, i, value_at(model->other_error, model, inquiry, i))))
            continue;
        if (share_mended(c->summary.failed, ++remaining) < STRONG_EVIDENCE)
            return 0;
    }
    return share_mended(c->summary.failed, remaining);
}

// ---- Guesses that the candidate is the right image in the wrong place -----------------------------------------------

enum { FURTHEST_SHIFT = 4 }; // pixels

// The candidate's pixel (x, y) shows what the reference has at (x - right, y - down), once mirrored.
typedef struct Move {
    bool mirror_x, mirror_y;
    int right, down;
    bool halved; // `right` and `down` are -1, 0 or 1, and count half pixels
} Move;

// Between pixels, anything that those around allow. False beyond the edge.
static bool find_range(const Comparison *c, Move move, int x, int y, float *low, float *high)
{
    int from_x = (move.mirror_x ? c->width - 1 - x : x) - move.right;
    int from_y = (move.mirror_y ? c->height - 1 - y : y) - move.down;
    if (from_x < 0 || from_x >= c->width || from_y < 0 || from_y >= c->height)
        return false;
    const int around[] = {from_y * c->width + from_x, from_y * c->width + x, y * c->width + from_x, y * c->width + x};
    *low = c->low[around[0]];
    *high = c->high[around[0]];
    for (size_t i = 1; move.halved && i < COUNT_OF(around); i++) {
        *low = fminf(*low, c->low[around[i]]);
        *high = fmaxf(*high, c->high[around[i]]);
    }
    return !isnan(*low);
}

// What has moved in from beyond the edge counts neither way.
static double explained_by(const Comparison *c, Move move)
{
    size_t failed = 0, remaining = 0, pixel = 0;
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++, pixel++) {
            float low, high;
            if (c->ignored[pixel] || !find_range(c, move, x, y, &low, &high))
                continue;
            failed += range_miss(c->low[pixel], c->high[pixel], c->least[pixel], c->most[pixel]) != 0;
            remaining += range_miss(low, high, c->least[pixel], c->most[pixel]) != 0;
        }
        if (remaining > c->summary.failed)
            return 0;
    }
    return failed < MIN_EVIDENCE || failed < c->summary.failed / 4 ? 0 : share_mended(failed, remaining);
}

typedef struct ShiftText {
    char text[32];
} ShiftText;

static ShiftText describe_step(int step, bool halved, const char *forward, const char *backward)
{
    ShiftText words = {""};
    const char *direction = step > 0 ? forward : backward;
    if (step && halved)
        snprintf(words.text, sizeof words.text, "half a pixel %s", direction);
    else if (step)
        snprintf(words.text, sizeof words.text, "%d pixel%s %s", abs(step), abs(step) > 1 ? "s" : "", direction);
    return words;
}

static void offer_shift(const Inquiry *inquiry, Move move, double explained)
{
    inquiry_offer(inquiry, CAUSE_SHIFTED, explained, "the candidate is shifted %s%s%s%s",
                  describe_step(move.right, move.halved, "right", "left").text, move.right && move.down ? " and " : "",
                  describe_step(move.down, move.halved, "down", "up").text,
                  move.halved ? "; a pixel's centre is at x + 0.5, y + 0.5" : "");
}

static void guess_shifts_at_distance(const Inquiry *inquiry, int distance)
{
    for (int down = -FURTHEST_SHIFT; down <= FURTHEST_SHIFT; down++) {
        for (int right = -FURTHEST_SHIFT; right <= FURTHEST_SHIFT; right++) {
            Move move = {.right = right, .down = down};
            double explained = abs(right) + abs(down) == distance ? explained_by(inquiry->comparison, move) : 0;
            if (explained >= STRONG_EVIDENCE)
                offer_shift(inquiry, move, explained);
        }
    }
}

static void guess_flips_and_shifts(const Inquiry *inquiry)
{
    static const struct {
        Move move;
        const char *text;
    } FLIPS[] = {
        {{.mirror_y = true}, "vertically; add or drop --flip-y"},
        {{.mirror_x = true}, "horizontally"},
        {{.mirror_x = true, .mirror_y = true}, "vertically and horizontally"},
    };
    for (size_t i = 0; i < COUNT_OF(FLIPS); i++)
        inquiry_offer(inquiry, CAUSE_FLIPPED, explained_by(inquiry->comparison, FLIPS[i].move),
                      "the candidate is flipped %s", FLIPS[i].text);
    for (int distance = 1; distance <= 2 * FURTHEST_SHIFT; distance++)
        guess_shifts_at_distance(inquiry, distance);
}

static bool is_on_outline(const Clue *clue, ptrdiff_t width)
{
    return clue[-1].object != clue[1].object || clue[-width].object != clue[width].object;
}

// The shift in pixels that fits the errors to the reference's slopes by least squares, as in optical flow. Each pixel's
// say is limited, so that a few hot edges do not decide it.
static void estimate_shift(const Inquiry *inquiry, bool on_outlines, double *right, double *down)
{
    const Comparison *c = inquiry->comparison;
    double xx = 1, xy = 0, yy = 1, xe = 0, ye = 0; // the ones hold an axis without slopes at 0
    for (int y = 1; y < c->height - 1; y++) {
        for (int x = 1; x < c->width - 1; x++) {
            size_t pixel = (size_t)y * (size_t)c->width + (size_t)x;
            const float *at = c->reference + pixel;
            double dx = (at[1] - at[-1]) / 2.0, dy = (at[c->width] - at[-c->width]) / 2.0;
            double error = comparison_error_at(c, pixel), weight = 1 / (1 + dx * dx + dy * dy);
            if (c->ignored[pixel] || !isfinite(error * weight) ||
                (on_outlines && !is_on_outline(&inquiry->clues[pixel], c->width)))
                continue;
            xx += weight * dx * dx;
            xy += weight * dx * dy;
            yy += weight * dy * dy;
            xe -= weight * dx * error;
            ye -= weight * dy * error;
        }
    }
    double determinant = xx * yy - xy * xy;
    *right = (xe * yy - ye * xy) / determinant;
    *down = (ye * xx - xe * xy) / determinant;
}

static int half_steps(double shift)
{
    const double least = 0.2; // detail finer than a pixel makes the estimate fall short
    return (shift > least) - (shift < -least);
}

static Move estimate_half_steps(const Inquiry *inquiry, bool on_outlines)
{
    double right, down;
    estimate_shift(inquiry, on_outlines, &right, &down);
    return (Move){.right = half_steps(right), .down = half_steps(down), .halved = true};
}

// Wider ranges mend some pixels whatever is wrong, so the opposite shift has to do much worse. A map that is filtered
// otherwise seems to move too, but leaves the outlines of objects where they were.
static void guess_half_pixel_shifts(const Inquiry *inquiry)
{
    const Move move = estimate_half_steps(inquiry, false);
    const Move outlines = inquiry->clues ? estimate_half_steps(inquiry, true) : move;
    if (move.right * outlines.right + move.down * outlines.down <= 0)
        return;
    Move opposite = {.right = -move.right, .down = -move.down, .halved = true};
    double explained = explained_by(inquiry->comparison, move);
    if (1 - explained_by(inquiry->comparison, opposite) > 2 * (1 - explained) + 0.1)
        offer_shift(inquiry, move, explained);
}

// Wider ranges mend some pixels whatever is wrong, so hardly any may be left. Three at an edge are no longer chance.
static bool guess_subpixel_bits(const Inquiry *inquiry, const Witness *witness, Report *report)
{
    const Comparison *c = inquiry->comparison;
    if (witness->gpu.subpixel_bits == LEAST_SUBPIXEL_BITS || c->summary.failed < 3 || c->regions.failed)
        return true;
    Ranges ranges = {inquiry->scratch, memory_alloc(comparison_size(c), sizeof(float), report)};
    bool ok = ranges.high &&
              inspect_begin(witness->camera, witness->shot, (Gpu){LEAST_SUBPIXEL_BITS, c->mirrors_samples}, report) &&
              inspect_envelope(witness->camera, c->miss, ranges, report);
    size_t remaining = 0;
    for (size_t i = 0; ok && i < comparison_size(c); i++)
        remaining +=
            comparison_fails_at(c, i) &&
            range_miss(ranges.low[i] - c->tolerance, ranges.high[i] + c->tolerance, c->least[i], c->most[i]) != 0;
    if (ok && remaining <= c->summary.failed / 100)
        inquiry_offer(inquiry, CAUSE_SUBPIXEL_BITS, share_mended(c->summary.failed, remaining),
                      "edges are off by up to 1/16 pixel; if the GPU snaps so coarsely, as SwiftShader does, give "
                      "--subpixel-bits 4");
    memory_free(ranges.high);
    return ok;
}

// ---- Terms that may be wrong: each is a PixelValue ------------------------------------------------------------------

#define PIXEL_VALUE(function, value)                                                    \
    static double function(const ErrorModel *model, const Clue *clue, double reference) \
    {                                                                                   \
        (void)model, (void)clue, (void)reference;                                       \
        return value;                                                                   \
    }

static double heat_of(const float ratio[BOLO_HEAT_SOURCES], const Clue *clue)
{
    double sum = 0;
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        sum += (double)ratio[source] * clue->rise[source];
    return sum;
}

// The error that comes of using other ratios.
static double error_of_ratios(const float ratio[BOLO_HEAT_SOURCES], const Clue *clue)
{
    return (max_double(heat_of(ratio, clue), 0) - max_double(heat_of(clue->ratio, clue), 0)) * clue->view_factor;
}

static double error_of_swap(const Clue *clue, int a, int b)
{
    float ratio[BOLO_HEAT_SOURCES];
    memcpy(ratio, clue->ratio, sizeof ratio);
    ratio[a] = clue->ratio[b];
    ratio[b] = clue->ratio[a];
    return error_of_ratios(ratio, clue);
}

// A GPU does not decode alpha.
static double error_of_decoding(const Clue *clue)
{
    float ratio[BOLO_HEAT_SOURCES];
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        ratio[source] = source < 3 ? (float)srgb_to_linear(clue->ratio[source]) : clue->ratio[source];
    return error_of_ratios(ratio, clue);
}

PIXEL_VALUE(one, 1)
PIXEL_VALUE(kelvin, reference + KELVIN_AT_0_CELSIUS)
PIXEL_VALUE(on_material, strcmp(clue->material->name, model->name) == 0 ? clue->material_share : 0)
PIXEL_VALUE(on_object, strcmp(clue->object->name, model->name) == 0)
PIXEL_VALUE(sun, clue->sun * clue->view_factor)
PIXEL_VALUE(sun_shaded, -clue->sun * clue->view_factor)
PIXEL_VALUE(sun_unshaded, (clue->unshaded_sun[model->index] - clue->sun) * clue->view_factor)
PIXEL_VALUE(sunlight, clue->sunlight * clue->view_factor)
PIXEL_VALUE(luminance, clue->luminance)
PIXEL_VALUE(source_ratio, clue->ratio[model->index])
PIXEL_VALUE(source_rise, clue->rise[model->index] * clue->view_factor)
PIXEL_VALUE(source_heat, clue->ratio[model->index] * clue->rise[model->index] * clue->view_factor)
PIXEL_VALUE(sources_swapped, error_of_swap(clue, model->index, model->other_index))
PIXEL_VALUE(ratios_decoded, error_of_decoding(clue))
PIXEL_VALUE(below_air, min_double(heat_of(clue->ratio, clue), 0) * clue->view_factor)
PIXEL_VALUE(in_sky, clue->subject == SUBJECT_SKY)
PIXEL_VALUE(sky_depth, sqrt(max_double(clue->ray_z, 0)))
PIXEL_VALUE(surface, clue->surface)
PIXEL_VALUE(view_factor, clue->view_factor)
PIXEL_VALUE(view_loss, clue->surface *(1 - clue->view_factor))

// ---- Guesses that the right things are in the right places, at the wrong temperatures -------------------------------

static double test(const Inquiry *inquiry, ErrorModel model)
{
    return error_model_test(&model, inquiry);
}

static double fit_and_test(const Inquiry *inquiry, ErrorModel *model)
{
    return error_model_fit(model, inquiry) ? error_model_test(model, inquiry) : 0;
}

static void guess_units(const Inquiry *inquiry)
{
    const double slack = 5; // it stands out even among other faults
    inquiry_offer(inquiry, CAUSE_KELVIN,
                  test(inquiry, (ErrorModel){one, .factor = KELVIN_AT_0_CELSIUS, .slack = slack}),
                  "the candidate is in kelvin, not Celsius: 273.15 too high");
    inquiry_offer(inquiry, CAUSE_KELVIN,
                  test(inquiry, (ErrorModel){one, .factor = -KELVIN_AT_0_CELSIUS, .slack = slack}),
                  "the candidate is in Celsius where kelvin is expected: 273.15 too low");

    double step = inquiry->comparison->step;
    ErrorModel scale = {kelvin, .slack = LOOSE_RANGE};
    double explained = step > 0 ? fit_and_test(inquiry, &scale) : 0;
    if (fabs(scale.factor) > 0.25 && scale.factor > -1)
        inquiry_offer(inquiry, CAUSE_RESOLUTION, explained,
                      "the candidate's steps are %s times as large as --resolution says",
                      cause_number(1 / (1 + scale.factor)).text);
}

static void guess_slips_in_the_sun(const Inquiry *inquiry)
{
    // Another sun casts other shadows, so any pixel may be lit or not.
    ErrorModel lit = {sun_unshaded, .other_error = sun_shaded, .index = LAG_RIGHT, .factor = 1};
    inquiry_offer(inquiry, CAUSE_SUN, test(inquiry, (ErrorModel){sun, .factor = -1}), "the sun's heat is missing");
    inquiry_offer(inquiry, CAUSE_SHADOW, test(inquiry, (ErrorModel){sun_unshaded, .index = LAG_RIGHT, .factor = 1}),
                  "shadows are missing");
    inquiry_offer(inquiry, CAUSE_SHADOW, test(inquiry, lit),
                  "pixels are lit that should be shaded, or the reverse; check shadows and normals");
    lit.index = LAG_REVERSED;
    inquiry_offer(inquiry, CAUSE_SUN_LAG, test(inquiry, lit), "the sun's lag has the wrong sign");
    lit.index = LAG_IGNORED;
    inquiry_offer(inquiry, CAUSE_SUN_LAG, test(inquiry, lit), "the sun's lag is not applied");
    lit.index = LAG_SWAPPED;
    inquiry_offer(inquiry, CAUSE_SUN_LAG, test(inquiry, lit), "the sun's lags of dirt and road are swapped");
}

static void guess_slips_in_the_sources(const Inquiry *inquiry)
{
    for (int a = 0; a < BOLO_HEAT_SOURCES; a++)
        inquiry_offer(inquiry, CAUSE_HEAT_SOURCE, test(inquiry, (ErrorModel){source_heat, .index = a, .factor = -1}),
                      "heat source %d is missing", a);
    for (int a = 0; a < BOLO_HEAT_SOURCES; a++)
        for (int b = a + 1; b < BOLO_HEAT_SOURCES; b++)
            inquiry_offer(inquiry, CAUSE_SWAPPED_SOURCES,
                          test(inquiry, (ErrorModel){sources_swapped, .index = a, .other_index = b, .factor = 1}),
                          "heat sources %d and %d are swapped", a, b);
    inquiry_offer(inquiry, CAUSE_HEAT_SOURCE, test(inquiry, (ErrorModel){below_air, .factor = 1}),
                  "a cold heat source takes the surface below the air: max(internal, air) is missing");
    inquiry_offer(inquiry, CAUSE_HEAT_SOURCE, test(inquiry, (ErrorModel){ratios_decoded, .factor = 1}),
                  "the heat sources' ratios are decoded as sRGB; a thermal map is used as stored");
}

// These have nothing to fit, so that a match is the strongest evidence.
static void guess_slips_in_the_formula(const Inquiry *inquiry)
{
    guess_slips_in_the_sun(inquiry);
    guess_slips_in_the_sources(inquiry);
    inquiry_offer(inquiry, CAUSE_VIEW_ANGLE, test(inquiry, (ErrorModel){view_loss, .factor = 1}),
                  "the falloff with view angle is missing");
}

// Where the sun is even, any mistake in it looks like an offset. Then nothing is named, nor any guess that does no
// better.
static void guess_offset_on(const Inquiry *inquiry, PixelValue *term, const char *kind, const char *name)
{
    ErrorModel model = {term, .name = name}, rival = {sun, .within = term, .name = name};
    const double explained = fit_and_test(inquiry, &model);
    const double telling = (double)MIN_EVIDENCE / (double)inquiry->comparison->summary.failed;
    const double by_the_sun = explained > 0 && inquiry->clues ? fit_and_test(inquiry, &rival) : 0;
    if (by_the_sun > 0 && by_the_sun > explained - telling) {
        if (by_the_sun < explained + telling)
            inquiry_offer(inquiry, CAUSE_NONE, explained, "%s", "");
        return;
    }
    inquiry_offer(inquiry, CAUSE_OFFSET, explained, "a constant offset of %s%s %s%s%s", model.factor > 0 ? "+" : "",
                  cause_number(model.factor).text, inquiry->comparison->in_levels ? "levels" : "K", kind, name);
}

static void guess_offset(const Inquiry *inquiry)
{
    guess_offset_on(inquiry, one, "", "");
}

static void guess_wrong_factors(const Inquiry *inquiry)
{
    ErrorModel model = {.term = sun};
    double explained = fit_and_test(inquiry, &model);
    inquiry_offer(inquiry, CAUSE_SUN, explained, "the error follows the sun, whose heat is %s times the reference's",
                  cause_number(1 + model.factor).text);
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++) {
        model = (ErrorModel){source_heat, .index = source};
        explained = fit_and_test(inquiry, &model);
        inquiry_offer(inquiry, CAUSE_HEAT_SOURCE, explained,
                      "the error follows heat source %d, whose heat is %s times the reference's", source,
                      cause_number(1 + model.factor).text);
    }
}

static void guess_wrong_curves(const Inquiry *inquiry)
{
    inquiry_offer(inquiry, CAUSE_LUMINANCE, fit_and_test(inquiry, &(ErrorModel){sunlight, .argument = luminance}),
                  "the error follows luminance in sunlight; is the albedo map decoded from sRGB, and weighted right?");
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        inquiry_offer(inquiry, CAUSE_HEAT_SOURCE,
                      fit_and_test(inquiry, &(ErrorModel){source_rise, .argument = source_ratio, .index = source}),
                      "the error follows the ratio of heat source %d", source);
    inquiry_offer(inquiry, CAUSE_VIEW_ANGLE, fit_and_test(inquiry, &(ErrorModel){surface, .argument = view_factor}),
                  "the error follows the view angle");
    inquiry_offer(inquiry, CAUSE_SKY, fit_and_test(inquiry, &(ErrorModel){in_sky, .argument = sky_depth}),
                  "the error follows the height in the sky");
}

static void guess_wrong_terms(const Inquiry *inquiry)
{
    guess_offset_on(inquiry, on_material, " on material ", inquiry->comparison->materials.items[0].name);
    guess_offset_on(inquiry, on_object, " on object ", inquiry->comparison->objects.items[0].name);
    guess_wrong_factors(inquiry);
    guess_wrong_curves(inquiry);
}

// ---- All of them, the plainest first --------------------------------------------------------------------------------

static void guess_blank(const Inquiry *inquiry)
{
    const Comparison *c = inquiry->comparison;
    float coldest = INFINITY, hottest = -INFINITY, highest_low = -INFINITY, lowest_high = INFINITY;
    for (size_t i = 0; i < comparison_size(c); i++) {
        if (c->ignored[i])
            continue;
        coldest = fminf(coldest, c->most[i]);
        hottest = fmaxf(hottest, c->least[i]);
        highest_low = fmaxf(highest_low, c->low[i]);
        lowest_high = fminf(lowest_high, c->high[i]);
    }
    bool one_value_would_do = highest_low <= lowest_high;
    if (hottest <= coldest && !one_value_would_do && !c->unreadable)
        inquiry_offer(inquiry, CAUSE_BLANK, 1, "the candidate is blank, with one value all over; was it drawn?");
}

// Much of the sky fails, and the rest, of which there is enough to tell, does not.
static void guess_sky(const Inquiry *inquiry)
{
    const Comparison *c = inquiry->comparison;
    double judged[2] = {0}, failed[2] = {0};
    for (size_t i = 0; i < comparison_size(c); i++) {
        bool is_sky = inquiry->clues[i].subject == SUBJECT_SKY;
        judged[is_sky] += !c->ignored[i];
        failed[is_sky] += comparison_fails_at(c, i);
    }
    if (failed[true] >= judged[true] / 2 && judged[false] >= MIN_EVIDENCE && failed[false] <= judged[false] / 20)
        inquiry_offer(inquiry, CAUSE_SKY, failed[true] / (double)c->summary.failed,
                      "the sky differs, and little else; --ignore leaves out a renderer's own sky");
}

static void make_guesses(const Inquiry *inquiry)
{
    const Comparison *c = inquiry->comparison;
    inquiry_offer(
        inquiry, CAUSE_UNREADABLE, (double)c->unreadable / (double)c->summary.failed,
        "the failed pixels hold no temperature: NaN, infinity, or colours that the [sensor] keys do not give");
    if (!c->in_levels)
        guess_units(inquiry);
    if (c->summary.failed < MIN_EVIDENCE)
        return;
    if (inquiry->clues)
        guess_slips_in_the_formula(inquiry);
    guess_blank(inquiry);
    guess_offset(inquiry);
    guess_flips_and_shifts(inquiry);
    if (inquiry->clues) {
        guess_sky(inquiry);
        guess_wrong_terms(inquiry);
    }
}

bool cause_find(Comparison *comparison, const Witness *witness, Report *report)
{
    if (!comparison->summary.failed)
        return true;
    Inquiry inquiry = {comparison, witness ? witness->clues : NULL, &comparison->cause,
                       memory_alloc(comparison_size(comparison), sizeof(float), report)};
    if (!inquiry.scratch)
        return false;
    make_guesses(&inquiry);
    // These two only widen the ranges, which is the weakest evidence.
    bool ok = inquiry.best->explained > 0 || !witness || guess_subpixel_bits(&inquiry, witness, report);
    if (inquiry.best->explained == 0)
        guess_half_pixel_shifts(&inquiry);
    memory_free(inquiry.scratch);
    return ok;
}
