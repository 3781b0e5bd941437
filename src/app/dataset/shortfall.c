#include "app/dataset/shortfall.h"

#include "base/name_map.h"

#include <inttypes.h>

// Of one scatter, over the frames read.
typedef struct Tally {
    char *name;
    uint64_t wanted, left_out;
    uint64_t short_frames;
} Tally;

typedef struct Shortfall {
    ARRAY(Tally) tallies;
    NameMap tallies_by_name;
    uint64_t frames, frames_without_camera;
    bool has_camera;
} Shortfall;

static Tally *find_tally(Shortfall *shortfall, const char *name, Report *report)
{
    size_t index = name_map_find_index(&shortfall->tallies_by_name, name);
    if (index != NO_INDEX)
        return &shortfall->tallies.items[index];
    Tally tally = {.name = memory_copy_text(name, report)};
    if (!tally.name || !ARRAY_PUSH(shortfall->tallies, tally, report)) {
        memory_free(tally.name);
        return NULL;
    }
    index = shortfall->tallies.count - 1;
    return name_map_set_index(&shortfall->tallies_by_name, tally.name, index, report) ? &shortfall->tallies.items[index]
                                                                                      : NULL;
}

static bool count_frame(Shortfall *shortfall, const json_t *drawn, Report *report)
{
    const json_t *placed = json_object_get(json_object_get(drawn, "camera"), "placed");
    shortfall->frames++;
    shortfall->has_camera |= placed != NULL;
    shortfall->frames_without_camera += json_is_false(placed);

    json_t *scatters = json_object_get(drawn, "scatters");
    for (void *at = json_object_iter(scatters); at; at = json_object_iter_next(scatters, at)) {
        Tally *tally = find_tally(shortfall, json_object_iter_key(at), report);
        if (!tally)
            return false;
        const json_t *scatter = json_object_iter_value(at);
        uint64_t wanted = (uint64_t)json_integer_value(json_object_get(scatter, "wanted"));
        uint64_t left_out = wanted - json_array_size(json_object_get(scatter, "copies"));
        tally->wanted += wanted;
        tally->left_out += left_out;
        tally->short_frames += left_out > 0;
    }
    return true;
}

// Every frame lists every scatter, so one frame tells whether the others need reading.
static bool may_fall_short(const Shortfall *shortfall)
{
    return !shortfall->frames || shortfall->has_camera || shortfall->tallies.count;
}

static void print(const Shortfall *shortfall, FILE *stream)
{
    if (shortfall->frames_without_camera)
        fprintf(stream,
                "bolo: [scatter camera] found no room in %" PRIu64 " of %" PRIu64
                " frames, which have the scene's own camera\n",
                shortfall->frames_without_camera, shortfall->frames);
    for (size_t i = 0; i < shortfall->tallies.count; i++) {
        const Tally *tally = &shortfall->tallies.items[i];
        if (tally->left_out)
            fprintf(stream,
                    "bolo: %" PRIu64 " of %" PRIu64 " copies of [scatter %s] found no room, in %" PRIu64 " of %" PRIu64
                    " frames\n",
                    tally->left_out, tally->wanted, tally->name, tally->short_frames, shortfall->frames);
    }
}

bool shortfall_print(const DatasetFolder *folder, FrameRange range, FILE *stream, Report *report)
{
    Shortfall shortfall = {0};
    bool ok = true;
    for (uint64_t frame = range.first; ok && frame < range.end && may_fall_short(&shortfall); frame++) {
        json_t *record;
        ok = record_read(folder, frame, &record, report) &&
             (!record || count_frame(&shortfall, json_object_get(record, "drawn"), report));
        json_decref(record);
    }
    if (ok && stream)
        print(&shortfall, stream);
    for (size_t i = 0; i < shortfall.tallies.count; i++)
        memory_free(shortfall.tallies.items[i].name);
    ARRAY_FREE(shortfall.tallies);
    name_map_free(&shortfall.tallies_by_name);
    return ok;
}
