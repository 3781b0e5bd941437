// Labels as a frame's record holds them, and the files that are made from all the records of a set.
#pragma once

#include "base/bytes.h"
#include "io/os/output_file.h"
#include "label/classes.h"
#include "sensor/canvas.h"

#include <jansson.h>

// Appends the frame's labels/STEM.txt, which is empty if it shows nothing.
bool labels_to_yolo(const json_t *labels, Bytes *text, Report *report);

// A folder whose frames are all there, with their pictures as images/STEM.png.
typedef struct LabelledSet {
    const char *folder;
    uint64_t count;  // at least 1; frames are numbered from 0
    int stem_digits; // a stem is the frame's number, with zeros before it up to this length
    const LabelClasses *classes;
    // Returns a new reference to what labels_record gave for a frame, or NULL after an error.
    json_t *(*read_labels)(void *context, uint64_t index, Report *report);
    void *context;
    uint64_t clip; // frames in each clip, of which `count` is a multiple; 0 for stills
    double fps;
} LabelledSet;

// The merge steps. They hold one record at a time, and each file appears whole or not at all.
bool coco_write(const LabelledSet *set, Report *report);          // coco.json
bool yolo_write(const LabelledSet *set, Report *report);          // train.txt, val.txt and data.yaml
bool contact_sheet_write(const LabelledSet *set, Report *report); // contact_sheet.png
bool mot_write(const LabelledSet *set, Report *report);           // mot/, for clips
bool class_names_write(const LabelledSet *set, Report *report);   // classes.json

// ---- For those ------------------------------------------------------------------------------------------------------

// Both borrow from the JSON that they were read from.
typedef struct FrameLabels {
    int width, height;
    const json_t *objects;
    size_t count;
} FrameLabels;

typedef struct StoredLabel {
    const json_t *json;
    int class_index, area;
    Rect box;
} StoredLabel;

// Refuses labels that lack what frame_label reads, or whose classes are not below `class_count`.
bool frame_labels_open(const json_t *json, size_t class_count, FrameLabels *labels, Report *report);
StoredLabel frame_label(const FrameLabels *labels, size_t index);

// Reads and opens those of one frame. The caller releases the result, which is NULL after an error.
json_t *set_read_labels(const LabelledSet *set, uint64_t index, FrameLabels *labels, Report *report);

typedef struct PictureName {
    char text[48];
} PictureName;

// "000012" and "images/000012.png"
PictureName set_stem(const LabelledSet *set, uint64_t index);
PictureName set_picture_name(const LabelledSet *set, uint64_t index);

// A file of the set's folder that is written in pieces. After a failure the pieces are dropped, and closing fails.
typedef struct SetFile {
    OutputFile output;
    Bytes pending;
    Report *report;
    bool ok;
} SetFile;

SetFile set_file_open(const LabelledSet *set, const char *name, Report *report);
PRINTF_LIKE(2) void set_file_print(SetFile *file, const char *format, ...); // up to 255 bytes

// Takes over `json`, which is NULL if memory ran out. Writes ASCII alone, whatever a reader takes the encoding to be.
void set_file_json(SetFile *file, json_t *json);

// Gives the file its name if all went well.
bool set_file_close(SetFile *file);
