// Fails the library's allocations, one for each trial, during every public call that makes any.
// A few of each call's are tried, or with BOLO_ALL_FAULTS set, all of them.
#include "base/hash.h"
#include "base/memory.h"
#include "faults/ledger.h"

#include "support/rendering.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES "tests/faults/files/"
#define FORMATS "tests/determinism/files/"
#define GLTF "tests/io/model/files/"

enum { QUICK_TRIALS = 4, WIDTH = 32, HEIGHT = 24 };

typedef struct Case Case;

// Adds what it returns to *result.
typedef bolo_status Call(bolo_renderer *renderer, const Case *self, uint64_t *result);

struct Case {
    const char *scene; // loaded first, unless NULL
    int frames;        // then rendered
    Call *call;
    const char *subject, *value;
    const char *changed; // a key that is set to 2 before the call
    bool is_drawn;       // after it is loaded
};

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text));
}

static bolo_status render_at(bolo_renderer *renderer, double time, bool with_layers, uint64_t *result)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.time = time;
    def.depth = def.ids = def.surface_temperature = with_layers;
    const bolo_frame *frame;
    bolo_status status = bolo_render(renderer, &def, &frame);
    if (status)
        return status;
    size_t bytes = with_layers ? (size_t)frame->width * (size_t)frame->height * sizeof(float) : 0;
    *result = hash_combine(*result, bolo_hash_frame(frame));
    const void *layers[] = {frame->depth, frame->ids, frame->surface_temperature};
    for (size_t i = 0; bytes && i < COUNT_OF(layers); i++)
        *result = hash_bytes(*result, layers[i], bytes);
    return status;
}

// ---- The calls

static bolo_status render(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self;
    return render_at(renderer, 0.2, true, result);
}

static bolo_status load(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)result;
    return bolo_load_scene(renderer, self->subject, &self->value, self->value != NULL);
}

static bolo_status load_defaults(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)result;
    return bolo_load_defaults(renderer, self->subject);
}

static bolo_status set(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)result;
    return bolo_set(renderer, self->subject, self->value);
}

static bolo_status set_display(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self, (void)result;
    return bolo_set_thermal_params(renderer, 50, 0, 25, 9, 3);
}

static bolo_status add_model(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)result;
    bolo_model_def def = bolo_default_model_def();
    def.vertex_count = 3;
    def.triangle_count = def.material_count = 1;
    def.positions = (const float[]){0, 0, 0, 2, 0, 0, 0, 0, 2};
    def.material_names = &self->subject;
    return bolo_add_model(renderer, self->subject, &def);
}

static bolo_status add_texture(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)result;
    bolo_image_def def = bolo_default_image_def();
    def.width = def.height = def.channels = 1;
    def.pixels = "x";
    return bolo_add_image(renderer, self->subject, &def);
}

static bolo_status add_objects(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    bolo_object_def def = {self->subject, "added", "camp", 9, NULL};
    bolo_id first = 0;
    bolo_status status = bolo_add_objects(renderer, &def, &first);
    *result += first;
    return status;
}

static bolo_status get_height(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self;
    double height = 0;
    bolo_status status = bolo_get_ground_height(renderer, 1, 2, &height);
    *result = hash_bytes(*result, &height, sizeof height);
    return status;
}

static bolo_status probe(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self;
    const bolo_pixel *pixel;
    bolo_status status = bolo_probe(renderer, NULL, WIDTH / 2, HEIGHT / 2, &pixel);
    if (!status)
        *result = hash_bytes(pixel->fragment_count, &pixel->temperature, sizeof pixel->temperature);
    return status;
}

static bolo_status render_truth(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self;
    const bolo_frame *frame;
    const bolo_frame_def def = {.time = 0.3, .classes = true, .normals = true, .labels = true, .flow = 0.1};
    const bolo_status status = bolo_render(renderer, &def, &frame);
    if (!status)
        *result = hash_bytes(frame->labels->count + frame->class_count, frame->flow,
                             sizeof(float[2]) * (size_t)frame->width * (size_t)frame->height);
    return status;
}

static bolo_status get_labels(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self;
    const bolo_labels *labels;
    const bolo_status status = bolo_get_labels(renderer, NULL, &labels);
    for (size_t i = 0; !status && i < labels->count; i++)
        *result = hash_text(*result, labels->items[i].mask);
    return status;
}

static bolo_status draw(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self, (void)result;
    return bolo_draw(renderer, 3, 1);
}

static bolo_status compare(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    (void)self;
    static const float FREEZING[WIDTH * HEIGHT];
    bolo_compare_def def = bolo_default_compare_def();
    def.width = WIDTH;
    def.height = HEIGHT;
    def.temperature = FREEZING;
    const bolo_comparison *found;
    bolo_status status = bolo_compare(renderer, &def, &found);
    if (!status)
        *result = hash_bytes(hash_text(found->failed, found->cause), found->miss, sizeof FREEZING);
    return status;
}

// A save that fails must leave its folder empty.
static bolo_status save(bolo_renderer *renderer, const Case *self, uint64_t *result)
{
    const char *path = scratch_path(self->subject);
    bolo_status status = bolo_save(renderer, (bolo_output)(*self->value - '0'), path);
    FILE *file = status ? NULL : fopen(path, "rb");
    for (int byte; file && (byte = getc(file)) != EOF;)
        *result = hash_combine(*result, (uint64_t)byte);
    ck_assert(status || (file && fclose(file) == 0 && unlink(path) == 0));
    ck_assert(rmdir(scratch_path("")) == 0 && mkdir(scratch_path(""), 0700) == 0);
    return status;
}

#define CAMP FILES "camp.ini"
#define HILLS FILES "hills.ini"
#define LENS FILES "lens.ini"
#define MODELS FILES "models.ini"
#define SIGNATURES FILES "signatures.ini"
#define SURVEY FILES "survey.ini"

static const Case CASES[] = {
    {LENS, 1, .call = load, CAMP, "object tent.scale=1.2"},
    {NULL, 0, .call = load, HILLS},
    {NULL, 0, .call = load, LENS},
    {NULL, 0, .call = load, MODELS},
    {NULL, 0, .call = load, SIGNATURES},
    {NULL, 0, .call = load, FILES "rows.ini", "row tents.fill=0.9"},
    {FILES "rows.ini", 1, .call = set, "object tents.material", "canvas"},
    {NULL, 0, .call = load, SURVEY, "terrain.trees=sphere"},
    {NULL, 0, .call = load, FILES "tent.obj", "camera.width=8"},
    {NULL, 0, .call = load, GLTF "dome-meshopt.glb", "camera.width=8"},
    {NULL, 0, .call = load, GLTF "worm-draco.glb", "camera.width=8"},
    {NULL, 0, .call = load, GLTF "webp/m.gltf", "camera.width=8"},
    {NULL, 0, .call = load, "tests/shade/files/tinted.ini"},
    {NULL, 0, .call = load, FORMATS "heights.tif", "camera.width=8"},
    {LENS, 0, .call = load_defaults, FILES "defaults"},
    {CAMP, 0, .call = render},
    {HILLS, 0, .call = render},
    {LENS, 0, .call = render},
    {LENS, 2, .call = render},
    {MODELS, 0, .call = render},
    {SURVEY, 0, .call = render},
    {LENS, 1, .call = set, "object spark.model", "tent.obj"},
    {LENS, 1, .call = set, "object wall.model", "flag.gltf"},
    {LENS, 1, .call = set, "object wall.model", "sheet.stl"},
    {LENS, 1, .call = set, "object wall.instances", "crates.csv"},
    {LENS, 1, .call = set, "object wall.path", "cart.csv"},
    {LENS, 1, .call = set, "object spark.heat_spot.0", "0 0 0 0.1, 1 1 1 1"},
    {LENS, 1, .call = set, "material wall.albedo_map", FORMATS "rgb.png"},
    {LENS, 1, .call = set, "class new.materials", "outerra.mtl"},
    {LENS, 1, .call = set, "camera.look_at", "spark"},
    {LENS, 1, .call = set, "sensor.preset", "lepton3"},
    {LENS, 1, .call = set, "terrain.heightmap", FORMATS "heights.png"},
    {LENS, 1, .call = set, "road new.points", "0 -9, 0 9"},
    {FILES "strip.ini", 0, .call = set, "terrain.cover", FORMATS "rgb.png"},
    {CAMP, 1, .call = set, "class camp.instances", "crates.csv"},
    {SURVEY, 0, .call = set, "environment.weather", "day.epw"},
    {LENS, 1, .call = set_display},
    {LENS, 0, .call = add_model, "given"},
    {LENS, 0, .call = add_texture, "given"},
    {LENS, 1, .call = add_objects, "tent.obj"},
    {FILES "strip.ini", 0, .call = get_height, .changed = "terrain.relief"},
    {SURVEY, 1, .call = render, .changed = "terrain.seed"},
    {FILES "traffic.ini", 0, .call = draw},
    {FILES "traffic.ini", 0, .call = render_truth, .is_drawn = true},
    {FILES "traffic.ini", 1, .call = get_labels, .is_drawn = true},
    {LENS, 1, .call = set, "sensor.calibration", "fisheye.yaml"},
    {CAMP, 0, .call = probe},
    {SURVEY, 0, .call = probe},
    {CAMP, 1, .call = compare},
    {LENS, 1, .call = save, "picture.png", "0"},
    {LENS, 1, .call = save, "temperature.png", "1"},
    {LENS, 1, .call = save, "temperature.tif", "1"},
    {LENS, 1, .call = save, "depth.npy", "2"},
    {LENS, 1, .call = save, "ids.png", "3"},
    {LENS, 1, .call = save, "histogram.csv", "4"},
};

// ---- Trials

static void hash_warning(const char *message, void *hash)
{
    *(uint64_t *)hash = hash_text(*(uint64_t *)hash, message);
}

static bolo_renderer *set_up(const Case *self)
{
    uint64_t unused = 0;
    bolo_renderer *renderer = bolo_create();
    ASSERT_CALL(renderer, bolo_set_threads(renderer, 1)); // so that allocations come in one order
    if (self->scene)
        ASSERT_CALL(renderer, bolo_load_scene(renderer, self->scene, NULL, 0));
    else
        ASSERT_CALL(renderer, bolo_set(renderer, "camera.width", "4"));
    if (self->is_drawn)
        ASSERT_CALL(renderer, bolo_draw(renderer, 0, 0));
    for (int i = 0; i < self->frames; i++)
        ASSERT_CALL(renderer, render_at(renderer, 0.05 * i, true, &unused));
    if (self->changed)
        set_key(renderer, self->changed, "2");
    return renderer;
}

// What can be seen of a renderer. Its frame is later than any that a call makes, so that the sensor's memory shows.
static uint64_t look(bolo_renderer *renderer, double time)
{
    uint64_t hash = bolo_list_objects(renderer, NULL, 0);
    ASSERT_CALL(renderer, render_at(renderer, time, true, &hash));
    return hash;
}

typedef struct Outcome {
    size_t allocations;
    uint64_t at_once;       // the result, the warnings and a look, if the call succeeds
    uint64_t before, after; // else a look, and then the result of another try and a look
} Outcome;

// With `refused` at SIZE_MAX nothing fails, and `skips` then leaves the first try out.
static Outcome try_call(const Case *self, size_t refused, bool skips)
{
    size_t blocks = ledger_holdings().blocks;
    bolo_renderer *renderer = set_up(self);
    uint64_t result = 0, warnings = 0;
    bolo_set_warning_handler(renderer, hash_warning, &warnings);
    ledger_refuse(refused);
    bolo_status status = skips ? BOLO_OK : self->call(renderer, self, &result);
    Outcome outcome = {.allocations = ledger_stop_refusing()};
    const char *message = bolo_error_message(renderer);
    ck_assert_msg(!status || (status == BOLO_ERROR_MEMORY && strstr(message, "out of memory")),
                  "without allocation %zu: status %d, %s", refused, status, message);
    if (status || skips) {
        outcome.before = look(renderer, 0.3);
        result = 0;
        ASSERT_CALL(renderer, self->call(renderer, self, &result));
        outcome.after = hash_combine(result, look(renderer, 0.4));
    } else {
        result = hash_combine(result, warnings);
        outcome.at_once = hash_combine(result, look(renderer, 0.4));
    }
    bolo_destroy(renderer);
    ck_assert_msg(ledger_holdings().blocks == blocks, "without allocation %zu: a leak", refused);
    return outcome;
}

START_TEST(a_call_without_memory_fails_cleanly_or_does_the_same)
{
    const Case *self = &CASES[_i];
    Outcome direct = try_call(self, SIZE_MAX, false), late = try_call(self, SIZE_MAX, true);
    size_t count = direct.allocations, failures = 0;
    ck_assert_uint_gt(count, 0);
    size_t stride = getenv("BOLO_ALL_FAULTS") ? 1 : (count + QUICK_TRIALS - 1) / QUICK_TRIALS;
    for (size_t refused = hash_mix((uint64_t)_i) % stride; refused < count; refused += stride) {
        Outcome outcome = try_call(self, refused, false);
        ck_assert_uint_gt(outcome.allocations, refused);
        failures += !outcome.at_once;
        if (outcome.at_once)
            ck_assert_msg(outcome.at_once == direct.at_once, "without allocation %zu: another result", refused);
        else
            ck_assert_msg(outcome.before == late.before && outcome.after == late.after,
                          "without allocation %zu: the failed call changed %s", refused,
                          outcome.before == late.before ? "the next one" : "the frame");
    }
    if (stride == 1)
        printf("case %d: %zu allocations, of which it can do without %zu\n", _i, count, count - failures);
}

START_TEST(a_renderer_is_made_whole_or_not_at_all)
{
    size_t blocks = ledger_holdings().blocks;
    for (size_t refused = 0;; refused++) {
        ledger_refuse(refused);
        bolo_renderer *renderer = bolo_create();
        bool was_refused = ledger_stop_refusing() > refused;
        ck_assert_msg(!renderer == was_refused, "without allocation %zu: a renderer", refused);
        bolo_destroy(renderer);
        ck_assert_uint_eq(ledger_holdings().blocks, blocks);
        if (!was_refused)
            break;
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_renderer_is_made_whole_or_not_at_all);
    tcase_add_loop_test(tests, a_call_without_memory_fails_cleanly_or_does_the_same, 0, COUNT_OF(CASES));
}
