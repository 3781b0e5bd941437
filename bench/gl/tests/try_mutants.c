// try_mutants SCENES ORDERS: judges mutants of the shaders on a folder of scenes, as `bolo conform` would.
// Each line of ORDERS has a mutant's number and the folder of shaders that hold it: see tools/mutants.
#include "../context.h"
#include "../opengl.h"
#include "../port.h"
#include "api/renderer.h"
#include "app/conform/conformance_set.h"
#include "app/shell/options.h"
#include "check/compare.h"
#include "io/text/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_MUTATION = 7 };

// A frame that is nowhere further from the unmutated one, in kelvin, needs no judging.
static const double ROUNDING = 1e-3;

typedef struct Exam {
    const Rule *rule;
    bolo_renderer *renderer;
    GlPort *port;
    Reading frame;
    Comparison *unmutated; // with the scene's ranges
} Exam;

typedef struct Session {
    ARRAY(Exam) exams; // the latest that a mutant failed comes first, since its neighbours mostly fail it too
    const char *shaders;
    GLuint block;
} Session;

typedef struct Outcome {
    bool fails;
    double change; // the largest at any pixel
} Outcome;

// Nothing is left of the frame before, which was another mutant's.
static bool draw(Exam *exam, const char *shaders, Report *report)
{
    if (exam->port) {
        gl_port_forget(exam->port);
        glClearTexImage(gl_port_texture(exam->port), 0, GL_RED, GL_FLOAT, NULL);
    } else if (!(exam->port = gl_port_create(exam->renderer->scene, shaders, report))) {
        return false;
    }
    if (!gl_port_draw(exam->port, 0, report))
        return false;
    gl_port_read(exam->port, exam->frame.values);
    return true;
}

static Comparison *judge(const Exam *exam, Report *report)
{
    Shot shot;
    return renderer_aim(exam->renderer, NULL, 0, &shot, report)
               ? compare_reading_to_scene(&shot, &exam->frame, &(CompareOptions){0}, report)
               : NULL;
}

// A pixel out of its range settles it. Only a frame that is changed within them needs the whole judgement.
static bool sit(Exam *exam, const char *shaders, Outcome *outcome, Report *report)
{
    if (!draw(exam, shaders, report))
        return false;
    const Comparison *known = exam->unmutated;
    *outcome = (Outcome){0};
    for (size_t i = 0; i < comparison_size(known); i++) {
        double value = exam->frame.values[i];
        outcome->fails |= range_miss(known->low[i], known->high[i], value, value) != 0;
        outcome->change = max_double(outcome->change, fabs(value - known->candidate[i]));
    }
    if (outcome->fails || outcome->change <= ROUNDING)
        return true;
    Comparison *comparison = judge(exam, report);
    if (!comparison)
        return false;
    outcome->fails = !comparison->summary.passed;
    shared_release(comparison);
    return true;
}

static bool try_mutant(Session *session, int mutant, Report *report)
{
    buffer_stream(&session->block, (int32_t[4]){mutant}, sizeof(int32_t[4]));
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_MUTATION, session->block);
    Exam *exams = session->exams.items;
    double change = 0;
    const char *changed = "any scene";
    for (size_t i = 0; i < session->exams.count; i++) {
        Outcome outcome;
        if (!sit(&exams[i], session->shaders, &outcome, report))
            return false;
        if (outcome.fails) {
            Exam failed = exams[i];
            memmove(exams + 1, exams, i * sizeof *exams);
            exams[0] = failed;
            printf("%d fails %s\n", mutant, failed.rule->name);
            return true;
        }
        if (outcome.change > change)
            change = outcome.change, changed = exams[i].rule->name;
    }
    printf("%d passes with changes of up to %.3f K in %s\n", mutant, change, changed);
    return true;
}

static void use_shaders(Session *session, const char *folder)
{
    if (session->shaders && strcmp(session->shaders, folder) == 0)
        return;
    session->shaders = folder;
    for (size_t i = 0; i < session->exams.count; i++) {
        gl_port_destroy(session->exams.items[i].port);
        session->exams.items[i].port = NULL;
    }
}

static bool add_exam(Session *session, const Rule *rule, Report *report)
{
    if (!ARRAY_PUSH(session->exams, ((Exam){.rule = rule}), report))
        return false;
    Exam *exam = &session->exams.items[session->exams.count - 1];
    if (!(exam->renderer = open_renderer(&(SceneOptions){.threads = "1"}, rule->path)))
        return FAIL(report, BOLO_ERROR_INPUT, "%s could not be read", rule->path);
    const CameraSpec *camera = &exam->renderer->scene->settings.camera;
    exam->frame = (Reading){.width = camera->width, .height = camera->height};
    exam->frame.values = memory_alloc((size_t)camera->width * (size_t)camera->height, sizeof(float), report);
    return exam->frame.values && draw(exam, NULL, report) && (exam->unmutated = judge(exam, report)) &&
           (exam->unmutated->summary.passed || FAIL(report, BOLO_ERROR_INPUT, "the port fails %s", rule->name));
}

static bool try_mutants(const Rules *rules, char *orders, Report *report)
{
    Session session = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < rules->count; i++)
        ok = add_exam(&session, &rules->items[i], report);
    for (char *line; ok && (line = text_next_line(&orders)) && *line;) {
        int mutant = (int)strtol(line, &line, 10);
        use_shaders(&session, text_trim(line));
        ok = try_mutant(&session, mutant, report);
        fflush(stdout);
    }
    for (Exam *exam = session.exams.items; exam < session.exams.items + session.exams.count; exam++) {
        shared_release(exam->unmutated);
        reading_free(&exam->frame);
        gl_port_destroy(exam->port);
        bolo_destroy(exam->renderer);
    }
    ARRAY_FREE(session.exams);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return print_error("usage: try_mutants SCENES ORDERS");
    Report report = {0};
    Rules rules = {0};
    GlContext context = {0};
    char *orders = text_read(argv[2], &report);
    bool ok = orders && rules_read(argv[1], &rules, &report) && gl_context_open(&context, &report) &&
              try_mutants(&rules, orders, &report);
    gl_context_close(&context);
    rules_free(&rules);
    memory_free(orders);
    return ok ? EXIT_SUCCESS : print_error("%s", report.message);
}
