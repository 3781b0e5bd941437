#include "inspect/probe.h"

#include "thermal/planck_kernel.h"

#include <string.h>

static const char *const SUBJECT_NAMES[] = {[SUBJECT_SKY] = "sky",
                                            [SUBJECT_TERRAIN] = "terrain",
                                            [SUBJECT_WATER] = "water",
                                            [SUBJECT_PLANT] = "plant",
                                            [SUBJECT_OBJECT] = "object"};

// `user` has a Fragment for each sample.
static void keep_fragment(void *user, const Fragment *fragment)
{
    for (int sample = 0; sample < MAX_SAMPLES; sample++)
        if (fragment->samples >> sample & 1)
            ((Fragment *)user)[sample] = *fragment;
}

// In the order in which a frame adds them, so that the bits agree.
static float mean_of_samples(const Fragment seen[MAX_SAMPLES], int samples, Term term)
{
    if (samples == 1)
        return seen[0].terms[term];
    return ((seen[0].terms[term] + seen[1].terms[term]) + (seen[2].terms[term] + seen[3].terms[term])) * 0.25F;
}

static const char *object_name(const Fragment *fragment)
{
    return fragment->instance ? fragment->instance->object->name : NULL;
}

static const char *material_name(const Fragment *fragment)
{
    return fragment->material ? fragment->material->name : NULL;
}

static size_t name_size(const char *name)
{
    return name ? strlen(name) + 1 : 0;
}

static const char *keep_name(const char *name, char **room)
{
    if (!name)
        return NULL;
    char *copy = memcpy(*room, name, name_size(name));
    *room += name_size(name);
    return copy;
}

static void add_fragment(Probe *probe, const Fragment *seen, char **room)
{
    size_t index = probe->pixel.fragment_count++;
    bolo_fragment *fragment = &probe->fragments[index];
    probe->list[index] = fragment;
    *fragment = (bolo_fragment){
        .samples = seen->samples,
        .depth = seen->depth,
        .subject = SUBJECT_NAMES[seen->subject],
        .id = seen->instance ? seen->instance->id : 0,
        .temperature = seen->terms[TERM_TEMPERATURE],
        .surface_temperature = seen->terms[TERM_SURFACE_TEMPERATURE],
        .terms = probe->terms[index],
    };
    fragment->object = keep_name(object_name(seen), room);
    fragment->material = keep_name(material_name(seen), room);
    if (seen->material) {
        fragment->surface = SURFACE_NAMES[seen->surface];
        fragment->triangle = seen->triangle;
        fragment->back_face = seen->back_face;
        fragment->masked = seen->masked;
    }
    for (int term = 0; term < TERM_COUNT; term++)
        if (!isnan(seen->terms[term]))
            probe->terms[index][fragment->term_count++] = (bolo_term){TERM_NAMES[term], seen->terms[term]};
}

static Probe *make_probe(const Fragment seen[MAX_SAMPLES], int samples, Report *report)
{
    size_t name_bytes = 0;
    for (int i = 0; i < samples; i++)
        name_bytes += name_size(object_name(&seen[i])) + name_size(material_name(&seen[i]));
    Probe *probe = shared_create_block(sizeof *probe, name_bytes, 1, report);
    if (!probe)
        return NULL;
    probe->pixel = (bolo_pixel){mean_of_samples(seen, samples, TERM_TEMPERATURE),
                                mean_of_samples(seen, samples, TERM_SURFACE_TEMPERATURE), 0, probe->list};
    char *room = probe->names;
    for (int i = 0; i < samples; i++)
        if (!(seen[i].samples & ((1U << i) - 1)))
            add_fragment(probe, &seen[i], &room);
    return probe;
}

Probe *probe_pixel(Camera *camera, const Shot *shot, int x, int y, Report *report)
{
    const CameraSpec *spec = shot->spec;
    if (x < 0 || x >= spec->width || y < 0 || y >= spec->height) {
        report_error(report, BOLO_ERROR_INPUT,
                     "pixel (%d, %d) is outside the picture, whose x runs from 0 to %d and y from 0 to %d", x, y,
                     spec->width - 1, spec->height - 1);
        return NULL;
    }
    Lens lens;
    if (!lens_plan(spec, &lens, report))
        return NULL;
    int column = x, row = y;
    lens_nearest(&lens, &column, &row);
    const Pane *pane = lens_pane_at(&lens, row);
    if (!pane) {
        report_error(report, BOLO_ERROR_INPUT, "pixel (%d, %d) is beyond the fisheye's rim, and sees nothing", x, y);
        return NULL;
    }
    Fragment seen[MAX_SAMPLES] = {0};
    if (!inspect_fragments(camera, shot, rect_sized(column, row, 1, 1), keep_fragment, seen, report))
        return NULL;
    for (int sample = 0; sample < MAX_SAMPLES; sample++)
        seen[sample].depth *= (float)pane_stretch(&lens, pane, pane_place(&lens, pane, column, row));
    Probe *probe = make_probe(seen, spec->samples, report);
    if (probe && world_is_physical(shot->world))
        probe->pixel.temperature =
            temperature_of(&camera->frame.planck, mean_of_samples(seen, spec->samples, TERM_RADIANCE));
    return probe;
}
