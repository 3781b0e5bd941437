#include "trace/body.h"

#include "base/parallel.h"

static void destroy_body(void *self)
{
    Body *body = self;
    sky_lattice_free(&body->sky);
    ARRAY_FREE(body->specks.list);
    triangle_tree_free(&body->tree);
    shared_release(body->model);
    memory_free(body);
}

// The two parts that need nothing of each other, which are made side by side.
enum { FOR_RAYS, FOR_SKY, PARTS };

typedef struct Making {
    Body *body;
    const Material *materials;
    Axis up;
    Isa isa;
    SkyPlan plan;
    Report reports[PARTS];
} Making;

static void prepare_for_rays(const Making *making, Report *report)
{
    Body *body = making->body;
    if (!triangle_tree_build(&body->tree, body->model, report))
        return;
    const Solid solid = solid_of(body->model, &body->tree, making->materials);
    if (specks_strew(&body->specks, body->model, &solid, making->isa, report))
        body->hull = hull_fit(&body->specks, (int)making->up % 3, making->up >= AXIS_MINUS_X);
}

static void make_part(void *context, size_t part, int worker)
{
    (void)worker;
    Making *making = context;
    if (part == FOR_RAYS)
        prepare_for_rays(making, &making->reports[part]);
    else
        sky_lattice_lay_out(&making->body->sky, &making->plan, making->body->model, &making->reports[part]);
}

Body *body_create(const Model *model, const Material *materials, Axis up, bool with_sky, Crew crew, Report *report)
{
    Body *body = memory_alloc(1, sizeof *body, report);
    if (!body)
        return NULL;
    shared_init(&body->shared, destroy_body);
    body->model = shared_retain(model);
    body->up = model_upright(up, AXIS_X).row[2];

    Making making = {body, materials, up, .isa = crew.isa};
    parallel_for(parallel_thread_count(crew.threads), with_sky ? PARTS : 1, make_part, &making);
    const Report *worst = &making.reports[making.reports[FOR_RAYS].status == BOLO_OK ? FOR_SKY : FOR_RAYS];
    const bool ok = worst->status != BOLO_OK ? FAIL(report, worst->status, "%s", worst->message)
                                             : !with_sky || sky_lattice_fill(&body->sky, &making.plan, model, materials,
                                                                             body->up, crew, report);
    sky_plan_free(&making.plan);
    if (ok)
        return body;
    shared_release(body);
    return NULL;
}
