#include "sunlight.h"

#include <string.h>

// As `Sun` in inputs.glsl.
typedef struct SunBlock {
    Light light;
    Mat4 to_light;
    float first_level, last_level, first_layer, layers;
    float cascades[CASCADE_LEVELS][4], cascade_sizes[CASCADE_LEVELS][4];
} SunBlock;

// Under a sun that stands still, maps get this share to spare on each side, so that they outlast a few frames of
// travel.
static const double SPARE = 0.06;

static void drop_suns(Sunlight *sunlight)
{
    for (size_t i = 0; i < sunlight->bindings.count; i++) {
        glDeleteBuffers(1, &sunlight->bindings.items[i].block);
        glDeleteTextures(1, &sunlight->bindings.items[i].shadow_map);
    }
    sunlight->suns.count = sunlight->bindings.count = 0;
}

bool sunlight_reset(Sunlight *sunlight, const GlStage *stage, Report *report)
{
    drop_suns(sunlight);
    for (size_t i = 0; i < stage->lags.count; i++)
        if (!ARRAY_PUSH(sunlight->suns, (ShadowedSun){0}, report) ||
            !ARRAY_PUSH(sunlight->bindings, (SunBinding){0}, report))
            return false;
    return true;
}

static void forget_maps(ShadowedSun *sun)
{
    memset(sun->drawn, 0, sizeof sun->drawn);
}

bool sunlight_move(Sunlight *sunlight, const GlStage *stage, Programs *programs, Report *report)
{
    size_t count = stage->lags.count;
    if (!count)
        return true;
    Light *lights = memory_alloc(count, sizeof *lights, report);
    bool ok = lights && programs_use(programs, &(Variant){.kind = PROGRAM_SUNS}, report);
    if (ok) {
        for (size_t i = 0; i < count; i++)
            lights[i].direction[0] = (float)stage->lags.items[i];
        buffer_stream(&sunlight->lags, lights, count * sizeof *lights);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, sunlight->lags);
        glDispatchCompute((GLuint)count, 1, 1);
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetNamedBufferSubData(sunlight->lags, 0, (GLsizeiptr)(count * sizeof *lights), lights);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ShadowedSun *sun = &sunlight->suns.items[i];
        Vec3 step = vec3_sub(vec3_from_floats(sun->light.direction), vec3_from_floats(lights[i].direction));
        if (vec3_length(step) > 0) {
            sun->has_moved = sun->layers > 0;
            sun->aim = (Vec3){0};
        }
        sun->light = lights[i];
    }
    memory_free(lights);
    return ok;
}

// A slice of the view is long and thin behind a long lens, so the maps' first axis follows the camera's. They are
// turned anew once the camera has turned by half its field.
static void aim_maps(ShadowedSun *sun, const View *camera)
{
    Vec3 ahead = vec3_normalize(camera->to_screen.row[2]);
    double tangent = camera->orthographic ? 0.1 : min_double(0.5 * camera->width / camera->focal_length, 0.9);
    if (vec3_length(vec3_sub(ahead, sun->aim)) < tangent)
        return;
    Vec3 up = vec3_normalize(vec3_from_floats(sun->light.direction)), side = vec3_cross(up, ahead);
    side = vec3_normalize(vec3_length(side) > 1e-3 ? side : vec3_cross(up, camera->to_screen.row[0]));
    sun->axes = (Mat3){{vec3_cross(side, up), side, up}};
    sun->aim = ahead;
    forget_maps(sun);
}

static void note_changes(ShadowedSun *sun, const GlStage *stage, bool tufts_moved)
{
    for (int layer = 0; layer < sun->layers; layer++) {
        Cascade *cascade = &sun->drawn[layer];
        if (cascade->texel == 0)
            continue;
        Rect *stale = &sun->stale[layer];
        for (size_t i = 0; i < stage->moved.count; i++) {
            Rect window = cascade_window(cascade, &sun->axes, &stage->moved.items[i]);
            if (!rect_is_empty(window))
                *stale = rect_is_empty(*stale) ? window : rect_union(*stale, window);
        }
        View view = cascade_view(cascade, &sun->axes);
        if (tufts_moved && view_gets_tuft_shadows(&view))
            *cascade = (Cascade){0};
    }
}

static void reserve_texture(ShadowedSun *sun, GLuint *texture, int width, int height, int layers)
{
    if (*texture && width <= sun->width && height <= sun->height && layers <= sun->layers)
        return;
    enum { STEP = 64 };
    sun->width = max_int(sun->width, divide_up(width, STEP) * STEP);
    sun->height = max_int(sun->height, divide_up(height, STEP) * STEP);
    sun->layers = max_int(sun->layers, layers);
    glDeleteTextures(1, texture);
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, texture);
    glTextureStorage3D(*texture, 1, GL_DEPTH_COMPONENT16, sun->width, sun->height, sun->layers);
    glTextureParameteri(*texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(*texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTextureParameteri(*texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(*texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    forget_maps(sun);
}

// The cascades that the camera needs, by slice. Those outside first..last, and unused ones between, are all zero.
typedef struct Wanted {
    Cascade cascades[CASCADE_LEVELS];
    int first, last, width, height;
    double spare;
} Wanted;

static Wanted find_wanted(const ShadowedSun *sun, int index, const DrawList *camera)
{
    Slice slices[CASCADE_LEVELS];
    slice_receivers(camera, index, slices);
    Wanted wanted = {.first = CASCADE_LEVELS, .last = -1, .spare = sun->has_moved ? 0 : SPARE};
    for (int i = 0; i < CASCADE_LEVELS; i++) {
        if (!slices[i].is_used)
            continue;
        wanted.cascades[i] = cascade_fit(&camera->view, &slices[i], FINEST_LEVEL + i, &sun->axes);
        Cascade padded = cascade_padded(&wanted.cascades[i], wanted.spare);
        View view = cascade_view(&padded, &sun->axes);
        wanted.width = max_int(wanted.width, view.width);
        wanted.height = max_int(wanted.height, view.height);
        wanted.first = min_int(wanted.first, i);
        wanted.last = i;
    }
    return wanted;
}

// Its stale texels.
static bool draw_map(Sunlight *sunlight, Painter *painter, const GlStage *stage, int index, int layer, Report *report)
{
    ShadowedSun *sun = &sunlight->suns.items[index];
    if (!sunlight->framebuffer) {
        glCreateFramebuffers(1, &sunlight->framebuffer);
        glNamedFramebufferDrawBuffer(sunlight->framebuffer, GL_NONE);
    }
    glNamedFramebufferTextureLayer(sunlight->framebuffer, GL_DEPTH_ATTACHMENT,
                                   sunlight->bindings.items[index].shadow_map, 0, layer);
    glBindFramebuffer(GL_FRAMEBUFFER, sunlight->framebuffer);
    const Rect window = sun->stale[layer];
    const Cascade part = cascade_part(&sun->drawn[layer], window);
    const View view = cascade_view(&part, &sun->axes);
    sun->stale[layer] = (Rect){0};
    return draw_list_fill(&sunlight->casters, stage, &view, true, report) &&
           painter_draw(painter, &sunlight->casters, window, NULL, report);
}

static void describe_cascade(const Cascade *cascade, Vec3 eye_on_axes, float place[4])
{
    Vec3 from_corner = vec3_add(vec3_sub(eye_on_axes, cascade->centre), cascade->extent);
    vec3_to_floats(vec3_scale(from_corner, 1 / cascade->texel), place);
    place[3] = (float)(1 / cascade->texel);
}

static bool update_maps(Sunlight *sunlight, Painter *painter, const DrawList *camera, int index, SunBlock *block,
                        Report *report)
{
    ShadowedSun *sun = &sunlight->suns.items[index];
    aim_maps(sun, &camera->view);
    Wanted wanted = find_wanted(sun, index, camera);
    if (wanted.last < 0)
        return true;
    reserve_texture(sun, &sunlight->bindings.items[index].shadow_map, wanted.width, wanted.height,
                    wanted.last - wanted.first + 1);
    *block = (SunBlock){sun->light,
                        mat4_from_affine(&(Affine){.linear = sun->axes}),
                        (float)(FINEST_LEVEL + wanted.first),
                        (float)(FINEST_LEVEL + wanted.last),
                        (float)(wanted.first % sun->layers),
                        .layers = (float)sun->layers};
    for (int i = wanted.first; i <= wanted.last; i++) {
        Cascade *drawn = &sun->drawn[i % sun->layers];
        Rect *stale = &sun->stale[i % sun->layers];
        if (wanted.cascades[i].texel == 0)
            continue;
        if (!cascade_holds(drawn, &wanted.cascades[i])) {
            *drawn = cascade_padded(&wanted.cascades[i], wanted.spare);
            View whole = cascade_view(drawn, &sun->axes);
            *stale = (Rect){0, 0, whole.width, whole.height};
            sunlight->maps_drawn++;
        }
        if (!rect_is_empty(*stale) && !draw_map(sunlight, painter, camera->stage, index, i % sun->layers, report)) {
            forget_maps(sun);
            return false;
        }
        describe_cascade(drawn, mat3_apply(&sun->axes, camera->view.eye), block->cascades[i - wanted.first]);
        vec3_to_floats(vec3_scale(drawn->extent, 2 / drawn->texel), block->cascade_sizes[i - wanted.first]);
    }
    return true;
}

bool sunlight_prepare(Sunlight *sunlight, Painter *painter, const DrawList *camera, Report *report)
{
    const Scene *scene = camera->stage->scene;
    uint64_t tuft_window = camera->stage->scenery.tuft_window;
    for (size_t i = 0; i < sunlight->suns.count; i++)
        note_changes(&sunlight->suns.items[i], camera->stage, tuft_window != sunlight->tuft_window);
    sunlight->tuft_window = tuft_window;
    sunlight->maps_drawn = 0;
    glBindTextures(UNIT_SHADOWS, 2, NULL); // they are about to be drawn into

    for (size_t i = 0; i < sunlight->suns.count; i++) {
        ShadowedSun *sun = &sunlight->suns.items[i];
        SunBinding *binding = &sunlight->bindings.items[i];
        SunBlock block = {.light = sun->light};
        binding->is_up = sun->light.attenuation > 0;
        if (!scene->settings.environment.shadows) {
            glDeleteTextures(1, &binding->shadow_map);
            binding->shadow_map = 0;
        } else if (binding->is_up && !update_maps(sunlight, painter, camera, (int)i, &block, report)) {
            return false;
        }
        sun->has_moved = false;
        buffer_stream(&binding->block, &block, sizeof block);
    }
    return true;
}

void sunlight_free(Sunlight *sunlight)
{
    drop_suns(sunlight);
    ARRAY_FREE(sunlight->suns);
    ARRAY_FREE(sunlight->bindings);
    draw_list_free(&sunlight->casters);
    glDeleteFramebuffers(1, &sunlight->framebuffer);
    glDeleteBuffers(1, &sunlight->lags);
}
