#include "app/conform/compare_report.h"

#include "io/text/text.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

static size_t index_of(const Comparison *comparison, const WorstPixel *pixel)
{
    return (size_t)pixel->y * (size_t)comparison->width + (size_t)pixel->x;
}

static void print_shell_word(FILE *stream, const char *word)
{
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";
    fprintf(stream, " %s", quote);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", stream) : fputc(*word, stream);
    fputs(quote, stream);
}

static void print_probe_command(FILE *stream, const CompareReport *report, const WorstPixel *pixel)
{
    fputs("bolo probe", stream);
    print_shell_word(stream, report->reference);
    fprintf(stream, " %d %d", pixel->x, pixel->y);
    for (size_t i = 0; i < report->scene->override_count; i++) {
        fputs(" --set", stream);
        print_shell_word(stream, report->scene->overrides[i]);
    }
    if (report->time != 0)
        fprintf(stream, " --time %s", text_from_number(report->time).text);
    if (report->scene->defaults) {
        fputs(" --defaults", stream);
        print_shell_word(stream, report->scene->defaults);
    }
}

// ---- Words ----------------------------------------------------------------------------------------------------------

static double per_cent(size_t part, size_t whole)
{
    return 100.0 * (double)part / (double)whole;
}

static void print_verdict(FILE *stream, const CompareReport *report, const char *unit)
{
    const Comparison *c = report->comparison;
    const bolo_comparison *summary = &c->summary;
    fputs(summary->passed ? "PASS: " : "FAIL: ", stream);
    if (summary->failed)
        fprintf(stream, "%zu of %zu pixels (%.3g%%) are outside ", summary->failed, summary->judged,
                per_cent(summary->failed, summary->judged));
    else
        fprintf(stream, "all %zu pixels are within ", summary->judged);
    if (report->scene)
        fputs("their allowed ranges", stream);
    if (!report->scene || c->tolerance > 0)
        fprintf(stream, "%s %g %s", report->scene ? ", widened by" : "the tolerance of", c->tolerance, unit);
    if (c->allowed)
        fprintf(stream, "; up to %zu may fail", c->allowed);
    fputc('\n', stream);
}

static void print_statistics(FILE *stream, const Comparison *c, const char *unit)
{
    const bolo_comparison *summary = &c->summary;
    if (c->cause.kind != CAUSE_NONE)
        fprintf(stream, "Likely cause: %s (explains %.0f%% of the failures)\n", c->cause.text,
                100 * c->cause.explained);
    fprintf(stream, "Error:   mean %+.3f, rms %.3f, largest %+.3f %s (candidate minus reference)\n",
            summary->mean_error, summary->rms_error, summary->max_error, unit);
    if (!c->in_levels)
        fprintf(stream, "Ranges:  median width %.3f K; %.1f%% of the pixels have over %g K of play\n",
                summary->median_range, 100 * summary->loose_share, LOOSE_RANGE);
    if (c->regions.judged)
        fprintf(
            stream,
            "Judged:  %.1f%% of the pixels singly, and %.1f%% only in regions of shade or light; %.1f%% prove little\n",
            100 * (1 - summary->loose_share), 100 * summary->region_share,
            100 * (summary->loose_share - summary->region_share));
    if (c->mirrors_samples)
        fputs("Samples: upside down, as with OpenGL's default origin; probe shows them the usual way up\n", stream);
    if (c->unreadable)
        fprintf(stream, "Invalid: %zu of the pixels are NaN, infinite, or no colour of the display\n", c->unreadable);
    if (summary->judged < comparison_size(c))
        fprintf(stream, "Ignored: %zu of the pixels\n", comparison_size(c) - summary->judged);
}

static void print_parts(FILE *stream, const char *title, const WorstParts *worst)
{
    int width = 24;
    for (size_t i = 0; i < worst->count; i++)
        width = max_int(width, (int)strlen(worst->items[i].name));
    if (worst->count)
        fprintf(stream, "\n%-*s %9s %9s %10s %10s\n", width + 2, title, "failed", "of", "mean K", "largest K");
    for (const Part *part = worst->items; part < worst->items + worst->count; part++)
        fprintf(stream, "  %-*s %9zu %9zu %+10.3f %+10.3f\n", width, part->name, part->failed, part->judged,
                part->mean_error, part->max_error);
}

static const char *lack_of(const Shortfall *shortfall)
{
    return shortfall->is_light ? "light" : "shade";
}

static void print_regions(FILE *stream, const Regions *regions)
{
    if (regions->failed)
        fprintf(stream, "\nWorst regions, of %zu that fail and whose pixels so lose their play\n", regions->failed);
    for (size_t i = 0; i < regions->worst_count; i++) {
        const Shortfall *region = &regions->worst[i];
        fprintf(stream, "  (%d, %d) to (%d, %d) has %.1f pixels of %s, and needs %.1f\n", region->bounds.left,
                region->bounds.top, region->bounds.right - 1, region->bounds.bottom - 1, region->found, lack_of(region),
                region->required);
    }
}

static void print_pixels(FILE *stream, const CompareReport *report)
{
    const Comparison *c = report->comparison;
    if (c->pixel_count)
        fputs("\nWorst pixels\n", stream);
    for (const WorstPixel *pixel = c->pixels; pixel < c->pixels + c->pixel_count; pixel++) {
        size_t i = index_of(c, pixel);
        fprintf(stream, "  (%d, %d) is %.3f, not %.3f (allowed: %.3f to %.3f)", pixel->x, pixel->y, c->candidate[i],
                c->reference[i], c->low[i], c->high[i]);
        if (report->scene) {
            fprintf(stream, ": object %s, material %s\n    ", pixel->object, pixel->material);
            print_probe_command(stream, report, pixel);
        }
        fputc('\n', stream);
    }
}

void print_comparison(FILE *stream, const CompareReport *report)
{
    const Comparison *comparison = report->comparison;
    const char *unit = comparison->in_levels ? "levels" : "K";
    print_verdict(stream, report, unit);
    print_statistics(stream, comparison, unit);
    print_parts(stream, "Worst objects", &comparison->objects);
    print_parts(stream, "Worst materials", &comparison->materials);
    print_regions(stream, &comparison->regions);
    print_pixels(stream, report);
}

// ---- JSON -----------------------------------------------------------------------------------------------------------

static json_t *probe_json(const CompareReport *report, const WorstPixel *pixel)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    print_probe_command(stream, report, pixel);
    json_t *json = fclose(stream) == 0 ? json_from_text(text) : NULL;
    free(text);
    return json;
}

// A NULL anywhere makes the whole NULL, as it does in json_pack.
static json_t *with_item(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *parts_json(const WorstParts *worst)
{
    json_t *array = json_array();
    for (const Part *part = worst->items; part < worst->items + worst->count; part++)
        array = with_item(array, json_pack("{so sI sI so so}", "name", json_from_text(part->name), "judged",
                                           (json_int_t)part->judged, "failed", (json_int_t)part->failed, "mean_error",
                                           json_from_number(part->mean_error), "max_error",
                                           json_from_number(part->max_error)));
    return array;
}

static json_t *pixels_json(const CompareReport *report)
{
    const Comparison *c = report->comparison;
    json_t *array = json_array();
    for (const WorstPixel *pixel = c->pixels; pixel < c->pixels + c->pixel_count; pixel++) {
        size_t i = index_of(c, pixel);
        array = with_item(array,
                          json_pack("{si si so so so so so so so}", "x", pixel->x, "y", pixel->y, "candidate",
                                    json_from_number(c->candidate[i]), "reference", json_from_number(c->reference[i]),
                                    "low", json_from_number(c->low[i]), "high", json_from_number(c->high[i]), "object",
                                    report->scene ? json_from_text(pixel->object) : json_null(), "material",
                                    report->scene ? json_from_text(pixel->material) : json_null(), "probe",
                                    report->scene ? probe_json(report, pixel) : json_null()));
    }
    return array;
}

static json_t *regions_json(const Regions *regions)
{
    json_t *array = json_array();
    for (size_t i = 0; i < regions->worst_count; i++) {
        const Shortfall *region = &regions->worst[i];
        array =
            with_item(array, json_pack("{si si si si ss sf sf}", "x", region->bounds.left, "y", region->bounds.top,
                                       "width", rect_width(region->bounds), "height", rect_height(region->bounds),
                                       "lacks", lack_of(region), "found", region->found, "required", region->required));
    }
    return array;
}

static json_t *cause_json(const Cause *cause)
{
    return cause->kind == CAUSE_NONE ? json_null()
                                     : json_pack("{ss so sf}", "kind", CAUSE_NAMES[cause->kind], "text",
                                                 json_from_text(cause->text), "explained", cause->explained);
}

json_t *comparison_json(const CompareReport *report)
{
    const Comparison *c = report->comparison;
    const bolo_comparison *summary = &c->summary;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"passed", json_boolean(summary->passed)},
        {"reference", json_from_text(report->reference)},
        {"candidate", json_from_text(report->candidate)},
        {"width", json_integer(c->width)},
        {"height", json_integer(c->height)},
        {"unit", json_string(c->in_levels ? "levels" : "K")},
        {"tolerance", json_from_number(c->tolerance)},
        {"mirrored_samples", json_boolean(c->mirrors_samples)},
        {"judged", json_integer((json_int_t)summary->judged)},
        {"failed", json_integer((json_int_t)summary->failed)},
        {"allowed", json_integer((json_int_t)c->allowed)},
        {"unreadable", json_integer((json_int_t)c->unreadable)},
        {"mean_error", json_from_number(summary->mean_error)},
        {"rms_error", json_from_number(summary->rms_error)},
        {"max_error", json_from_number(summary->max_error)},
        {"median_range", json_from_number(summary->median_range)},
        {"loose_share", json_from_number(summary->loose_share)},
        {"region_share", json_from_number(summary->region_share)},
        {"cause", cause_json(&c->cause)},
        {"objects", parts_json(&c->objects)},
        {"materials", parts_json(&c->materials)},
        {"regions", regions_json(&c->regions)},
        {"pixels", pixels_json(report)},
    };
    json_t *object = json_object();
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(members); i++)
        ok &= json_object_set_new(object, members[i].key, members[i].value) == 0;
    if (!ok)
        json_decref(object);
    return ok ? object : NULL;
}
