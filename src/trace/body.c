#include "trace/body.h"

static void destroy_body(void *self)
{
    Body *body = self;
    sky_lattice_free(&body->sky);
    ARRAY_FREE(body->specks.list);
    triangle_tree_free(&body->tree);
    shared_release(body->model);
    memory_free(body);
}

Body *body_create(const Model *model, const Material *materials, Axis up, bool with_sky, Crew crew, Report *report)
{
    Body *body = memory_alloc(1, sizeof *body, report);
    if (!body)
        return NULL;
    shared_init(&body->shared, destroy_body);
    body->model = shared_retain(model);
    body->up = model_upright(up, AXIS_X).row[2];
    if (triangle_tree_build(&body->tree, model, report)) {
        const Solid solid = solid_of(model, &body->tree, materials);
        if (specks_strew(&body->specks, model, &solid, crew.isa, report) &&
            (!with_sky || sky_lattice_build(&body->sky, model, materials, body->up, crew, report))) {
            body->hull = hull_fit(&body->specks, (int)up % 3, up >= AXIS_MINUS_X);
            return body;
        }
    }
    shared_release(body);
    return NULL;
}
