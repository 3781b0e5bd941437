#include "label/truth.h"

#include "label/flow.h"

void truth_set_options(const bolo_frame_def *def, RenderOptions *options)
{
    const bool has_images = def->classes || def->normals || def->flow != 0;
    options->frame_number = def->number;
    options->depth = def->depth || has_images;
    options->ids = def->ids || has_images || def->labels;
    options->surface_temperature = def->surface_temperature;
    options->surface_kinds = def->classes;
    options->normals = def->normals;
    options->triangles = has_images;
}

// The context of a row's job.
typedef struct Finding {
    Truth *truth;
    const Camera *camera;
    const LabelClasses *classes;
} Finding;

static size_t count_pixels(const Camera *camera)
{
    return (size_t)camera->result.width * (size_t)camera->result.height;
}

// ---- Classes --------------------------------------------------------------------------------------------------------

static uint16_t class_of_surface(const Images *images, size_t pixel)
{
    static const uint16_t BY_KIND[] = {
        [SURFACE_OBJECT] = BOLO_CLASS_OBJECT, [SURFACE_GRASS] = BOLO_CLASS_GRASS, [SURFACE_LEAVES] = BOLO_CLASS_TREES,
        [SURFACE_TRUNK] = BOLO_CLASS_TREES,   [SURFACE_DIRT] = BOLO_CLASS_DIRT,   [SURFACE_ROAD] = BOLO_CLASS_ROAD,
        [SURFACE_WATER] = BOLO_CLASS_WATER,   [SURFACE_FIXED] = BOLO_CLASS_OBJECT};
    const float depth = images->depth[pixel];
    return isnan(depth)   ? BOLO_CLASS_NONE
           : isinf(depth) ? BOLO_CLASS_SKY
                          : BY_KIND[(int)images->aspects[ASPECT_SURFACE_KIND][pixel]];
}

// BOLO_CLASS_NONE for one without.
static uint16_t class_of_object(const Finding *finding, bolo_id id)
{
    const Name *name = scene_find_instance(finding->camera->frame.shot.world->scene, id)->object->merged.class_name;
    const size_t place = name ? name_map_find_index(&finding->classes->places, name->text) : NO_INDEX;
    return place == NO_INDEX ? BOLO_CLASS_NONE : (uint16_t)(BOLO_FIRST_SCENE_CLASS + place);
}

static void classify_row(void *context, size_t row, int worker)
{
    (void)worker;
    const Finding *finding = context;
    const Images *images = &finding->camera->images;
    const size_t width = (size_t)finding->camera->result.width;
    bolo_id id = 0;
    uint16_t own = BOLO_CLASS_NONE;
    for (size_t pixel = row * width; pixel < (row + 1) * width; pixel++) {
        if (images->ids[pixel] != id) {
            id = images->ids[pixel];
            own = id ? class_of_object(finding, id) : BOLO_CLASS_NONE;
        }
        finding->truth->classes.items[pixel] = own ? own : class_of_surface(images, pixel);
    }
}

static bool find_classes(Finding *finding, bolo_frame *result, Report *report)
{
    Truth *truth = finding->truth;
    texts_free(&truth->class_names);
    if (!ARRAY_RESERVE(truth->classes, count_pixels(finding->camera), report) ||
        !label_classes_list_all(finding->classes, &truth->class_names, report))
        return false;
    parallel_for(finding->camera->frame.threads, (size_t)result->height, classify_row, finding);
    result->classes = truth->classes.items;
    result->class_count = truth->class_names.count;
    result->class_names = (const char *const *)truth->class_names.items;
    return true;
}

// ---- Normals --------------------------------------------------------------------------------------------------------

// An object that has claimed a pixel is too small to show a shape.
static Vec3 toward_eye(const Frame *frame, size_t x, size_t y)
{
    const Mat3 to_world = mat3_inverse(&frame->view.to_screen);
    const ImagePoint place = {(double)x + 0.5 * (1 - frame->lens.width), (double)y + 0.5 * (1 - frame->lens.height)};
    const Vec3 ray = frame->view.orthographic ? (Vec3){0, 0, 1} : lens_ray(&frame->lens, place);
    return vec3_scale(vec3_normalize(mat3_apply(&to_world, ray)), -1);
}

static void gather_normals(void *context, size_t row, int worker)
{
    (void)worker;
    const Finding *finding = context;
    const Images *images = &finding->camera->images;
    const size_t width = (size_t)finding->camera->result.width;
    for (size_t pixel = row * width; pixel < (row + 1) * width; pixel++) {
        float *normal = finding->truth->normals.items + 3 * pixel;
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = images->aspects[ASPECT_NORMAL_X + axis][pixel];
        if (images->ids[pixel] && images->triangles[pixel] == CLAIMED)
            vec3_to_floats(toward_eye(&finding->camera->frame, pixel - row * width, row), normal);
    }
}

static bool find_normals(Finding *finding, bolo_frame *result, Report *report)
{
    if (!ARRAY_RESERVE(finding->truth->normals, 3 * count_pixels(finding->camera), report))
        return false;
    parallel_for(finding->camera->frame.threads, (size_t)result->height, gather_normals, finding);
    result->normals = finding->truth->normals.items;
    return true;
}

// ---- All of it ------------------------------------------------------------------------------------------------------

bool truth_find(Truth *truth, Camera *camera, const bolo_frame_def *def, const LabelClasses *classes,
                const World *later, Report *report)
{
    bolo_frame *result = &camera->result;
    Finding finding = {truth, camera, classes};
    labels_free(&truth->labels);
    camera->has_result = (!def->classes || find_classes(&finding, result, report)) &&
                         (!def->normals || find_normals(&finding, result, report)) &&
                         (def->flow == 0 || (ARRAY_RESERVE(truth->flow, 2 * count_pixels(camera), report) &&
                                             flow_find(camera, later, truth->flow.items, report))) &&
                         (!def->labels || labels_find(camera, classes, &truth->labels, report));
    result->depth = def->depth ? result->depth : NULL;
    result->ids = def->ids ? result->ids : NULL;
    result->flow = def->flow != 0 ? truth->flow.items : NULL;
    result->labels = def->labels ? &truth->labels.list : NULL;
    return camera->has_result;
}

void truth_free(Truth *truth)
{
    ARRAY_FREE(truth->classes);
    texts_free(&truth->class_names);
    ARRAY_FREE(truth->normals);
    ARRAY_FREE(truth->flow);
    labels_free(&truth->labels);
}
