// A folder for each clip, as the MOTChallenge lays its sequences out. Frames and pixels count from 1 there.
#include "app/dataset/label_records.h"
#include "io/os/folder.h"
#include "io/text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

static bool create_folder(const LabelledSet *set, uint64_t clip, const char *name, Report *report)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/mot/%s/%s", set->folder, set_stem(set, clip).text, name);
    return folder_create(path, report);
}

static SetFile open_file(const LabelledSet *set, uint64_t clip, const char *name, Report *report)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "mot/%s/%s", set_stem(set, clip).text, name);
    return set_file_open(set, path, report);
}

// Leaves the clip's size in *size.
static bool write_tracks(const LabelledSet *set, uint64_t clip, FrameLabels *size, Report *report)
{
    SetFile file = open_file(set, clip, "gt/gt.txt", report);
    for (uint64_t frame = 0; file.ok && frame < set->clip; frame++) {
        json_t *json = set_read_labels(set, clip * set->clip + frame, size, report);
        file.ok = json != NULL;
        for (size_t i = 0; json && i < size->count; i++) {
            const StoredLabel label = frame_label(size, i);
            const double hidden = json_number_value(json_object_get(label.json, "occluded_share"));
            set_file_print(&file, "%" PRIu64 ",%" JSON_INTEGER_FORMAT ",%d,%d,%d,%d,1,%d,%s\n", frame + 1,
                           json_integer_value(json_object_get(label.json, "instance_id")), label.box.left + 1,
                           label.box.top + 1, rect_width(label.box), rect_height(label.box), label.class_index + 1,
                           text_from_number(rint((1 - hidden) * 1e4) / 1e4).text);
        }
        json_decref(json);
    }
    return set_file_close(&file);
}

static bool write_description(const LabelledSet *set, uint64_t clip, const FrameLabels *size, Report *report)
{
    SetFile file = open_file(set, clip, "seqinfo.ini", report);
    set_file_print(&file,
                   "[Sequence]\nname=%s\nimDir=img1\nframeRate=%s\nseqLength=%" PRIu64
                   "\nimWidth=%d\nimHeight=%d\nimExt=.png\n",
                   set_stem(set, clip).text, text_from_number(set->fps).text, set->clip, size->width, size->height);
    return set_file_close(&file);
}

static bool link_pictures(const LabelledSet *set, uint64_t clip, Report *report)
{
    for (uint64_t frame = 0; frame < set->clip; frame++) {
        char link[PATH_MAX], picture[PATH_MAX];
        snprintf(link, sizeof link, "%s/mot/%s/img1/%06" PRIu64 ".png", set->folder, set_stem(set, clip).text,
                 frame + 1);
        snprintf(picture, sizeof picture, "../../../%s", set_picture_name(set, clip * set->clip + frame).text);
        if (symlink(picture, link) != 0 && errno != EEXIST)
            return FAIL(report, BOLO_ERROR_FILE, "cannot link '%s' to its picture: %s", link, strerror(errno));
    }
    return true;
}

// The links come last, so that a disk without any still gets all else.
bool mot_write(const LabelledSet *set, Report *report)
{
    const uint64_t clips = set->count / set->clip;
    bool ok = true;
    for (uint64_t clip = 0; ok && clip < clips; clip++) {
        FrameLabels size = {0};
        ok = create_folder(set, clip, "gt", report) && write_tracks(set, clip, &size, report) &&
             write_description(set, clip, &size, report);
    }
    for (uint64_t clip = 0; ok && clip < clips; clip++)
        ok = create_folder(set, clip, "img1", report) && link_pictures(set, clip, report);
    return ok;
}
