#include "support/rendering.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bolo_renderer *renderer_from(const char *scene)
{
    bolo_renderer *renderer = bolo_create();
    ck_assert_ptr_nonnull(renderer);
    bolo_set_warning_handler(renderer, collect_warning, NULL);
    ASSERT_CALL(renderer, bolo_load_scene(renderer, scratch_text("scene.ini", scene), NULL, 0));
    return renderer;
}

void set_key(bolo_renderer *renderer, const char *key, const char *format, ...)
{
    char value[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    ASSERT_CALL(renderer, bolo_set(renderer, key, value));
}

void look_at_pixels(bolo_renderer *renderer, int width, int height)
{
    set_key(renderer, "camera.width", "%d", width);
    set_key(renderer, "camera.height", "%d", height);
    set_key(renderer, "camera.position", "%g %g 100", width / 2.0, -height / 2.0);
    set_key(renderer, "camera.look_at", "%g %g 0", width / 2.0, -height / 2.0);
    set_key(renderer, "camera.projection_matrix", "%.17g 0 0 0  0 %.17g 0 0  0 0 -0.01 0  0 0 -1 1", 2.0 / width,
            2.0 / height);
}

bolo_id add_triangles(bolo_renderer *renderer, const char *name, const float *positions, const float *uvs, size_t count)
{
    bolo_model_def model = bolo_default_model_def();
    model.vertex_count = 3 * count;
    model.triangle_count = count;
    model.positions = positions;
    model.uvs = uvs;
    ASSERT_CALL(renderer, bolo_add_model(renderer, name, &model));
    bolo_object_def object = bolo_default_object_def();
    object.model = object.name = name;
    bolo_id id = 0;
    ASSERT_CALL(renderer, bolo_add_objects(renderer, &object, &id));
    return id;
}

void add_image(bolo_renderer *renderer, const char *name, int width, int height, int channels, const uint8_t *pixels)
{
    bolo_image_def image = bolo_default_image_def();
    image.width = width;
    image.height = height;
    image.channels = channels;
    image.pixels = pixels;
    ASSERT_CALL(renderer, bolo_add_image(renderer, name, &image));
}

const bolo_frame *render_frame(bolo_renderer *renderer)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.depth = def.ids = true;
    const bolo_frame *frame = NULL;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return frame;
}

bool use_isa(bolo_renderer *renderer, Isa isa)
{
#define OR_IS(suffix, built) || isa == (built)
    if (!(false FOR_EACH_BACK_END(OR_IS)) || !can_test_isa(isa))
        return false;
    ASSERT_CALL(renderer, bolo_set_isa(renderer, ISA_NAMES[isa]));
    return true;
}

double term_of(const bolo_fragment *fragment, const char *name)
{
    for (size_t i = 0; i < fragment->term_count; i++)
        if (strcmp(fragment->terms[i].name, name) == 0)
            return fragment->terms[i].value;
    ck_abort_msg("no term is called %s", name);
}

double probed_term(bolo_renderer *renderer, int x, int y, const char *name)
{
    const bolo_pixel *pixel;
    ASSERT_CALL(renderer, bolo_probe(renderer, NULL, x, y, &pixel));
    return term_of(pixel->fragments[0], name);
}

const bolo_frame *render_after(bolo_renderer *renderer, double seconds)
{
    bolo_frame_def def = bolo_default_frame_def();
    def.surface_temperature = def.depth = def.ids = true;
    def.time = seconds;
    const bolo_frame *frame;
    ASSERT_CALL(renderer, bolo_render(renderer, &def, &frame));
    return frame;
}

Spread spread_of(const bolo_frame *frame, const float *values)
{
    const int count = frame->width * frame->height;
    double mean = 0, variance = 0;
    for (int i = 0; i < count; i++)
        mean += (double)values[i] / count;
    for (int i = 0; i < count; i++)
        variance += (values[i] - mean) * (values[i] - mean) / count;
    return (Spread){mean, sqrt(variance)};
}
