// What all commands share: reading their arguments, --help, opening a scene and printing errors.
#pragma once

#include "app/shell/frame_ranges.h"
#include "base/report.h"
#include "io/syntax/json_values.h"

typedef struct Option {
    const char *name;        // "--output"
    const char *alias;       // "-o", or NULL
    const char *placeholder; // "FILE", or NULL for a switch
    const char *help;
    const char **value; // gets the argument, or a switch's name; starts as NULL
} Option;

typedef struct OptionList {
    const Option *items;
    size_t count;
} OptionList;

// The arguments that are not options.
typedef struct Operands {
    const char **values; // room for the most
    size_t least, most;
} Operands;

#define CAMERA_OVERRIDE "scene.camera="

// --set, --camera, --threads, --isa and --defaults. All zero is none of them.
typedef struct SceneOptions {
    const char **overrides; // in argv
    size_t override_count;
    const char *threads, *isa, *defaults;
    char camera_override[256]; // what --camera stands for
} SceneOptions;

typedef struct Usage {
    const char *program;     // NULL for bolo
    const char *synopsis;    // "texture IN -o OUT"
    const char *description; // a paragraph, without the last newline
    const char *example;     // one or more command lines, likewise
    OptionList options;
    SceneOptions *scene; // NULL for a command that reads no scene
    Operands operands;
} Usage;

// Fills in what `usage` points to, once in a process. False if the command is over, after --help or an error, with
// *status to return.
bool parse_arguments(const Usage *usage, int argc, char **argv, int *status);

// Reads an option's number into *number, which a NULL `text` leaves alone. False after printing an error.
bool option_number(const char *name, const char *text, double low, double high, double *number);
bool option_integer(const char *name, const char *text, double low, double high, double *number);

// The same for --shard I/N, which leaves the only shard there is without a `text`, and cannot go with --merge.
bool option_shard(const char *text, const char *merge, Shard *shard);

// A renderer that prints its warnings, with `options` in force and the scene or model at `path` loaded unless that is
// NULL. Returns NULL after printing an error. api/renderer.h opens it up.
bolo_renderer *open_renderer(const SceneOptions *options, const char *path);

// Adds the files that the scene at `path` reads to the report's log, for a command that writes before it has loaded its
// last scene. It leaves a pipe unread, and says nothing of a scene that cannot be loaded.
void note_scene_files(const SceneOptions *options, const char *path, Report *report);

// Prints "bolo: MESSAGE" to standard error and returns EXIT_BAD_INPUT.
PRINTF_LIKE(1) int print_error(const char *format, ...);

// For a Report: {.warning_handler = print_warning}.
void print_warning(const char *message, void *user);

// Takes over `json`, which is NULL if memory ran out. False after printing an error.
bool print_json(json_t *json);
