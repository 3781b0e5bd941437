#include "app/shell/options.h"

#include "api/renderer.h"
#include "app/shell/commands.h"
#include "base/limits.h"
#include "base/memory.h"
#include "io/text/text.h"
#include "io/text/value.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("bolo: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

void print_warning(const char *message, void *user)
{
    (void)user;
    fprintf(stderr, "bolo: warning: %s\n", message);
}

enum { MAX_OPTIONS = 32 };

// What getopt_long returns for an operand, and for the first option by its long name.
enum { CODE_OPERAND = 1, CODE_FIRST_NAME = 256 };

// A command's own options and the shared ones.
typedef struct Parser {
    const Usage *usage;
    Option options[MAX_OPTIONS];
    size_t option_count, operand_count;
    const char *override, *camera, *help;
} Parser;

static void add_options(Parser *parser, const Option *options, size_t count)
{
    for (size_t i = 0; i < count && parser->option_count < MAX_OPTIONS; i++)
        parser->options[parser->option_count++] = options[i];
}

static void gather_options(Parser *parser)
{
    SceneOptions *scene = parser->usage->scene;
    add_options(parser, parser->usage->options.items, parser->usage->options.count);
    if (scene) {
        const Option shared[] = {
            {"--set", NULL, "SECTION.KEY=VALUE", "set a key as if the scene said so; may be repeated",
             &parser->override},
            {"--camera", NULL, "NAME", "look through the scene's [camera NAME]", &parser->camera},
            {"--threads", NULL, "N", "use N threads (default: all cores)", &scene->threads},
            {"--isa", NULL, "NAME", "scalar, avx2, avx512 or neon (default: the fastest usable)", &scene->isa},
            {"--defaults", NULL, "DIR", "read thermal.cfg, thermal_mats.cfg and sensors.cfg from DIR",
             &scene->defaults},
        };
        add_options(parser, shared, COUNT_OF(shared));
    }
    add_options(parser, &(Option){"--help", "-h", NULL, "show this help", &parser->help}, 1);
}

static const char *program_of(const Usage *usage)
{
    return usage->program ? usage->program : "bolo";
}

static void print_help(const Parser *parser)
{
    printf("Usage: %s %s\n\n%s\n\nOptions:\n", program_of(parser->usage), parser->usage->synopsis,
           parser->usage->description);
    for (const Option *option = parser->options; option < parser->options + parser->option_count; option++) {
        int width = printf("  %s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "", option->name,
                           option->placeholder ? option->placeholder : "");
        printf("%*s %s\n", width < 26 ? 26 - width : 0, "", option->help);
    }
    printf("\nExample:\n");
    for (const char *line = parser->usage->example; *line; line += *line == '\n') {
        line += strspn(line, " ");
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
}

// The options as getopt_long takes them.
typedef struct GetoptTables {
    struct option names[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
} GetoptTables;

static GetoptTables getopt_tables(const Parser *parser)
{
    GetoptTables tables = {.letters = "-:"}; // operands come in their turn, and the messages are ours
    for (size_t i = 0; i < parser->option_count; i++) {
        const Option *option = &parser->options[i];
        tables.names[i] =
            (struct option){option->name + strlen("--"), option->placeholder != NULL, .val = CODE_FIRST_NAME + (int)i};
        if (option->alias)
            snprintf(strchr(tables.letters, '\0'), sizeof "o:", "%c%s", option->alias[1],
                     option->placeholder ? ":" : "");
    }
    return tables;
}

// The option that getopt_long found in `word`, unless that only starts its name: `render --frame 3` is not --frames.
static const Option *find_option(const Parser *parser, int code, const char *word)
{
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < parser->option_count; i++) {
        const Option *option = &parser->options[i];
        if (code == CODE_FIRST_NAME + (int)i ? strcmp(name, option->name) == 0
                                             : option->alias && code == option->alias[1])
            return option;
        suggestion_offer(&suggestion, option->name);
    }
    print_error("unknown option '%s'%s", name, suggestion_hint(&suggestion));
    return NULL;
}

// `code` is what getopt_long has just made of `word`.
static bool take_option(Parser *parser, int code, const char *word)
{
    bool is_faulty = code == '?' || code == ':';
    const Option *option = find_option(parser, is_faulty ? optopt : code, word);
    if (!option)
        return false;
    const char *value = option->placeholder && !is_faulty ? optarg : option->name;
    if (value == word + strlen("-o") && *value == '=')
        value++;
    else if (option->placeholder && !strchr(word, '=') && strncmp(value, "--", 2) == 0)
        is_faulty = true; // the next option, which getopt_long takes for the value
    if (is_faulty) {
        print_error("%.*s %s%s", (int)strcspn(word, "="), word,
                    option->placeholder ? "needs a value: " : "takes no value",
                    option->placeholder ? option->placeholder : "");
        return false;
    }
    *option->value = value;
    SceneOptions *scene = parser->usage->scene;
    if (option->value == &parser->camera) {
        snprintf(scene->camera_override, sizeof scene->camera_override, CAMERA_OVERRIDE "%s", value);
        value = scene->camera_override;
    }
    if (option->value == &parser->override || option->value == &parser->camera)
        scene->overrides[scene->override_count++] = value;
    return true;
}

static bool take_operand(Parser *parser, const char *word)
{
    const Usage *usage = parser->usage;
    if (parser->operand_count < usage->operands.most) {
        usage->operands.values[parser->operand_count++] = word;
        return true;
    }
    print_error("unexpected argument '%s' (a value with spaces needs quotes); usage: %s %s", word, program_of(usage),
                usage->synopsis);
    return false;
}

static bool read_arguments(Parser *parser, int argc, char **argv)
{
    const Usage *usage = parser->usage;
    if (usage->scene)
        usage->scene->overrides = (const char **)argv; // over the words that have been read
    GetoptTables tables = getopt_tables(parser);
    bool ok = true;
    while (ok && !parser->help) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, tables.letters, tables.names, NULL);
        if (code == -1)
            break;
        ok = code == CODE_OPERAND ? take_operand(parser, word) : take_option(parser, code, word);
    }
    while (ok && !parser->help && optind < argc) // after "--"
        ok = take_operand(parser, argv[optind++]);
    if (!ok || parser->help || parser->operand_count >= usage->operands.least)
        return ok;
    print_error("too few arguments; usage: %s %s", program_of(usage), usage->synopsis);
    return false;
}

bool parse_arguments(const Usage *usage, int argc, char **argv, int *status)
{
    Parser parser = {.usage = usage};
    gather_options(&parser);
    bool ok = read_arguments(&parser, argc, argv);
    if (ok && parser.help)
        print_help(&parser);
    *status = ok ? EXIT_SUCCESS : EXIT_BAD_INPUT;
    return ok && !parser.help;
}

static bool read_number(const char *name, const char *text, Range range, bool whole, double *number)
{
    if (!text || (text_to_number(text, number) && *number >= range.low && *number <= range.high &&
                  (!whole || *number == floor(*number))))
        return true;
    print_error("%s needs a %snumber from %s to %s, not '%s'", name, whole ? "whole " : "",
                text_from_number(range.low).text, text_from_number(range.high).text, text);
    return false;
}

bool option_number(const char *name, const char *text, double low, double high, double *number)
{
    return read_number(name, text, (Range){low, high}, false, number);
}

bool option_integer(const char *name, const char *text, double low, double high, double *number)
{
    return read_number(name, text, (Range){low, high}, true, number);
}

bool option_shard(const char *text, const char *merge, Shard *shard)
{
    double index = 0, count = 1;
    const char *slash = text ? text_scan_number(text, &index) : NULL;
    if (text && !(slash && *slash == '/' && text_to_number(slash + 1, &count) && index == floor(index) &&
                  count == floor(count) && index >= 0 && index < count && count <= MAX_FRAMES)) {
        print_error("--shard needs I/N with I from 0 to N - 1, as in 0/4, not '%s'", text);
        return false;
    }
    if (text && merge) {
        print_error("--merge comes after all shards, in a command without --shard");
        return false;
    }
    *shard = (Shard){(uint32_t)index, (uint32_t)count};
    return true;
}

bolo_renderer *open_renderer(const SceneOptions *options, const char *path)
{
    double threads = 0;
    if (!option_integer("--threads", options->threads, 0, LIMIT_THREADS, &threads))
        return NULL;
    bolo_renderer *renderer = bolo_create();
    if (!renderer) {
        print_error("out of memory");
        return NULL;
    }
    bolo_set_warning_handler(renderer, print_warning, NULL);
    renderer->has_whole_scenes = true;
    if (bolo_set_threads(renderer, (int)threads) || bolo_set_isa(renderer, options->isa) ||
        (options->defaults && bolo_load_defaults(renderer, options->defaults)) ||
        (path && bolo_load_scene(renderer, path, options->overrides, options->override_count))) {
        print_error("%s", bolo_error_message(renderer));
        bolo_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void note_scene_files(const SceneOptions *options, const char *path, Report *report)
{
    file_log_note(report->files, path);
    bolo_renderer *renderer = file_stamp(path).inode ? bolo_create() : NULL;
    if (!renderer)
        return;
    if (options->defaults)
        bolo_load_defaults(renderer, options->defaults);
    bolo_load_scene(renderer, path, options->overrides, options->override_count);
    file_log_add(report->files, &renderer->files);
    bolo_destroy(renderer);
}

bool print_json(json_t *json)
{
    // Nine digits hold every bit of a float.
    char *text = json ? json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) : NULL;
    json_decref(json);
    if (!text) {
        print_error("out of memory");
        return false;
    }
    puts(text);
    free(text);
    return true;
}
