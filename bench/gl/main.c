// bolo-gl: draws a scene with OpenGL and writes its temperatures.
#include "api/renderer.h"
#include "app/shell/commands.h"
#include "app/shell/options.h"
#include "context.h"
#include "io/frame/array_formats.h"
#include "io/os/output_file.h"
#include "opengl.h"
#include "port.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct Job {
    const char *output, *shaders;
    double repeats;
} Job;

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool save(const char *path, const float *temperatures, const CameraSpec *camera, Report *report)
{
    if (has_extension(path, ".f32"))
        return output_save(path, temperatures, (size_t)camera->width * (size_t)camera->height * sizeof(float), report);
    Bytes file = {0};
    bool ok = encode_npy(&(Pixels){camera->width, camera->height, 1, 32, temperatures}, "<f4", &file, report) &&
              output_save(path, file.items, file.count, report);
    ARRAY_FREE(file);
    return ok;
}

static bool draw_frames(GlPort *port, const Job *job, float *temperatures, Report *report)
{
    double fastest = INFINITY;
    for (int i = 0; i <= (int)job->repeats; i++) {
        double start = omp_get_wtime();
        if (!gl_port_draw(port, 0, report))
            return false;
        gl_port_read(port, temperatures);
        fastest = min_double(fastest, omp_get_wtime() - start);
    }
    if (job->repeats > 0)
        printf("%s: %.2f ms for the fastest frame, read back\n", (const char *)glGetString(GL_RENDERER), 1e3 * fastest);
    return true;
}

static bool run(Scene *scene, const Job *job, Report *report)
{
    GlContext context;
    if (!gl_context_open(&context, report))
        return false;
    const CameraSpec camera = settings_through(&scene->settings, NULL).camera;
    float *temperatures = memory_alloc((size_t)camera.width * (size_t)camera.height, sizeof(float), report);
    GlPort *port = temperatures ? gl_port_create(scene, job->shaders, report) : NULL;
    bool ok = port && draw_frames(port, job, temperatures, report) && save(job->output, temperatures, &camera, report);
    gl_port_destroy(port);
    memory_free(temperatures);
    gl_context_close(&context);
    return ok;
}

int main(int argc, char **argv)
{
    Job job = {0};
    const char *path = NULL, *repeats = NULL;
    SceneOptions scene = {0};
    const Option options[] = {
        {"--output", "-o", "FILE", "the .npy or .f32 file to write: °C, top row first", &job.output},
        {"--shaders", NULL, "DIR", "use the shaders in DIR in place of the compiled-in ones", &job.shaders},
        {"--repeat", NULL, "N", "draw the frame N more times, and print the fastest time", &repeats},
    };
    const Usage usage = {
        .program = "bolo-gl",
        .synopsis = "SCENE -o OUT",
        .description = "Draws a Bolo scene with OpenGL 4.5, on a GPU or on Mesa's llvmpipe, without a window.",
        .example = "bolo-gl data/demo.ini -o gl.npy\nbolo compare data/demo.ini gl.npy",
        .options = {options, COUNT_OF(options)},
        .scene = &scene,
        .operands = {&path, .least = 1, .most = 1},
    };
    int status = EXIT_SUCCESS;
    if (!parse_arguments(&usage, argc, argv, &status))
        return status;
    if (!job.output || !(has_extension(job.output, ".npy") || has_extension(job.output, ".f32")))
        return print_error("bolo-gl needs a file to write: add -o OUT.npy or -o OUT.f32");
    bolo_renderer *renderer =
        option_integer("--repeat", repeats, 0, 1e6, &job.repeats) ? open_renderer(&scene, path) : NULL;
    if (!renderer)
        return EXIT_BAD_INPUT;
    Report report = {.warning_handler = print_warning};
    status = run(renderer->scene, &job, &report) ? EXIT_SUCCESS : print_error("%s", report.message);
    bolo_destroy(renderer);
    return status;
}
