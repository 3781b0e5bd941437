// Builds a scene from arrays, with no file, then moves, adds and removes objects between frames.
// With a folder as its argument, it also saves each frame there.
#include <bolo/bolo.h>

#include <stdio.h>
#include <stdlib.h>

static bolo_renderer *renderer;

static void check(bolo_status status)
{
    if (status != BOLO_OK) {
        fprintf(stderr, "%s\n", bolo_error_message(renderer));
        exit(EXIT_FAILURE);
    }
}

static bolo_id add(const char *model, const char *name, double x, double y, double z)
{
    bolo_pose pose = {.position = {x, y, z}, .quaternion = {0, 0, 0, 1}};
    bolo_object_def def = bolo_default_object_def();
    def.model = model;
    def.name = name;
    def.poses = &pose;
    bolo_id id;
    check(bolo_add_objects(renderer, &def, &id));
    return id;
}

static void add_pyramid_model(void)
{
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, 0, 0, 2};
    static const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    bolo_model_def def = bolo_default_model_def();
    def.vertex_count = 5;
    def.positions = positions;
    def.triangle_count = 4;
    def.indices = indices;
    check(bolo_add_model(renderer, "pyramid", &def));
}

int main(int argc, char **argv)
{
    renderer = bolo_create();
    add_pyramid_model();
    add("plane", "ground", 0, 0, 0);
    check(bolo_set(renderer, "object ground.scale", "200"));
    check(bolo_set(renderer, "material ground.surface", "grass"));
    bolo_id tent = add("pyramid", "tent", 0, 3, 0), ball = add("sphere", "ball", 0, 0, 0.5);
    check(bolo_set_internal_temperature(renderer, ball, 0, 70));

    for (int number = 0; number < 4; number++) {
        bolo_pose pose = {.position = {2 * number - 3, 0, 0.5}, .quaternion = {0, 0, 0, 1}};
        check(bolo_move_objects(renderer, &ball, 1, &pose));
        if (number == 1)
            check(bolo_set_heat_flow(renderer, add("box", "stove", 3, 3, 0.5), 0, 900));
        if (number == 3)
            check(bolo_remove_objects(renderer, &tent, 1));

        const bolo_frame *frame;
        check(bolo_render(renderer, NULL, &frame));
        printf("frame %d runs from %.1f to %.1f C\n", number, frame->black, frame->white);
        if (argc > 1) {
            char path[4096];
            snprintf(path, sizeof path, "%s/frame%d.png", argv[1], number);
            check(bolo_save(renderer, BOLO_OUTPUT_IMAGE, path));
        }
    }
    bolo_destroy(renderer);
    return EXIT_SUCCESS;
}
