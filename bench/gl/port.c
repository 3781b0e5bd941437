#include "port.h"

#include "io/keys/named_cameras.h"
#include "render/viewpoint.h"
#include "sunlight.h"
#include "thermal/sun.h"

#include <string.h>

typedef struct Target {
    int width, height, samples;
    GLuint texture, resolved;          // the result, and its framebuffer
    GLuint colour, depth, framebuffer; // what is drawn into; `colour` only with several samples
} Target;

// As `Climate` in inputs.glsl.
typedef struct ClimateBlock {
    float values[20];
} ClimateBlock;

struct GlPort {
    Scene *scene;
    GlStage stage;
    Painter painter;
    Sunlight sunlight;
    DrawList seen;
    Target target;
    ClimateBlock climate; // that the suns were found for
    GLuint climate_block;
};

static void free_target(Target *target)
{
    glDeleteFramebuffers(2, (GLuint[]){target->resolved, target->framebuffer});
    glDeleteRenderbuffers(2, (GLuint[]){target->colour, target->depth});
    glDeleteTextures(1, &target->texture);
}

static GLuint attach_storage(const Target *target, GLenum attachment, GLenum format)
{
    GLuint storage;
    glCreateRenderbuffers(1, &storage);
    glNamedRenderbufferStorageMultisample(storage, target->samples > 1 ? target->samples : 0, format, target->width,
                                          target->height);
    glNamedFramebufferRenderbuffer(target->framebuffer, attachment, GL_RENDERBUFFER, storage);
    return storage;
}

static void fit_target(Target *target, const View *view)
{
    if (target->width == view->width && target->height == view->height && target->samples == view->samples)
        return;
    free_target(target);
    *target = (Target){.width = view->width, .height = view->height, .samples = view->samples};
    glCreateTextures(GL_TEXTURE_2D, 1, &target->texture);
    glTextureStorage2D(target->texture, 1, GL_R32F, view->width, view->height);
    glCreateFramebuffers(1, &target->framebuffer);
    target->depth = attach_storage(target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    if (view->samples > 1) {
        target->colour = attach_storage(target, GL_COLOR_ATTACHMENT0, GL_R32F);
        glCreateFramebuffers(1, &target->resolved);
    }
    glNamedFramebufferTexture(view->samples > 1 ? target->resolved : target->framebuffer, GL_COLOR_ATTACHMENT0,
                              target->texture, 0);
}

static ClimateBlock climate_block(const Settings *settings, double seconds)
{
    const Environment *e = &settings->environment;
    const ThermalConstants *t = &settings->thermal;
    Vec3 sun = sun_direction(e, seconds);
    const double rows[][4] = {
        {sun.x, sun.y, sun.z, e->latitude},
        {e->air_temperature, e->air_temperature_daytime_coef, e->water_temperature, e->sky_drop},
        {e->sun_strength, e->sun_extinction, t->view_falloff, t->heat_transfer_coef},
        {t->ideal_grass_temperature, t->ideal_tree_temperature, t->leaves_temperature_deviation,
         t->trunk_temperature_deviation},
        {t->road_max_temperature, t->road_temperature_offset, t->dirt_max_temperature, t->forest_shade},
    };
    ClimateBlock block;
    for (size_t i = 0; i < COUNT_OF(block.values); i++)
        block.values[i] = (float)rows[i / 4][i % 4];
    return block;
}

static bool update_climate(GlPort *port, double seconds, bool is_new_stage, Report *report)
{
    ClimateBlock climate = climate_block(&port->scene->settings, seconds);
    bool changed = is_new_stage;
    for (size_t i = 0; i < COUNT_OF(climate.values); i++)
        changed |= climate.values[i] != port->climate.values[i];
    port->climate = climate;
    buffer_stream(&port->climate_block, &climate, sizeof climate);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_CLIMATE, port->climate_block);
    return !changed || sunlight_move(&port->sunlight, &port->stage, &port->painter.programs, report);
}

static bool update_stage(GlPort *port, double seconds, Report *report)
{
    bool is_new = !stage_is_current(&port->stage, port->scene);
    if (is_new &&
        !(stage_build(&port->stage, port->scene, report) && sunlight_reset(&port->sunlight, &port->stage, report)))
        return false;
    return stage_place_objects(&port->stage, report) && update_climate(port, seconds, is_new, report);
}

static bool draw_camera(GlPort *port, Report *report)
{
    Target *target = &port->target;
    fit_target(target, &port->seen.view);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (!painter_draw(&port->painter, &port->seen, (Rect){0, 0, target->width, target->height},
                      port->sunlight.bindings.items, report))
        return false;
    if (target->samples > 1)
        glBlitNamedFramebuffer(target->framebuffer, target->resolved, 0, 0, target->width, target->height, 0, 0,
                               target->width, target->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    GLenum error = glGetError();
    return !error ||
           FAIL(report, BOLO_ERROR_UNSUPPORTED, "%s could not draw the frame: OpenGL error 0x%04x%s",
                (const char *)glGetString(GL_RENDERER), error, error == GL_OUT_OF_MEMORY ? ", out of memory" : "");
}

bool gl_port_draw(GlPort *port, double seconds, Report *report)
{
    Scene *scene = port->scene;
    const Settings through = settings_through(&scene->settings, NULL);
    View view;
    GlStage *stage = &port->stage;
    if (!scene_prepare(scene, report) || !world_step(&stage->world, scene, seconds, (Crew){.threads = 1}, report) ||
        !camera_view(&through.camera, scene, seconds, &view, report) ||
        !world_scenery(&stage->world, &stage->meadow, view.eye, 1, &stage->scenery, report))
        return false;
    bool ok = update_stage(port, environment_seconds(&scene->settings.environment, seconds), report) &&
              draw_list_fill(&port->seen, &port->stage, &view, false, report) &&
              sunlight_prepare(&port->sunlight, &port->painter, &port->seen, report) && draw_camera(port, report);
    if (!ok)
        gl_port_forget(port); // so that the next frame trusts nothing that this one left
    return ok;
}

void gl_port_forget(GlPort *port)
{
    port->stage.scene = NULL;
}

GlPort *gl_port_create(Scene *scene, const char *shader_folder, Report *report)
{
    GlPort *port = memory_alloc(1, sizeof *port, report);
    if (!port)
        return NULL;
    port->scene = scene;
    if (!shader_folder || programs_override(&port->painter.programs, shader_folder, report))
        return port;
    gl_port_destroy(port);
    return NULL;
}

void gl_port_destroy(GlPort *port)
{
    if (!port)
        return;
    free_target(&port->target);
    glDeleteBuffers(1, &port->climate_block);
    draw_list_free(&port->seen);
    sunlight_free(&port->sunlight);
    painter_free(&port->painter);
    stage_free(&port->stage);
    memory_free(port);
}

unsigned gl_port_texture(const GlPort *port)
{
    return port->target.texture;
}

void gl_port_read(const GlPort *port, float *temperatures)
{
    size_t size = (size_t)port->target.width * (size_t)port->target.height * sizeof *temperatures;
    glGetTextureImage(gl_port_texture(port), 0, GL_RED, GL_FLOAT, (GLsizei)size, temperatures);
}

size_t gl_port_shadow_maps_drawn(const GlPort *port)
{
    return port->sunlight.maps_drawn;
}
