#include "world/figures.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>

// A body outlives its last use by so many steps, since a dataset's next draws may want it again.
enum { IDLE_STEPS = 64 };

typedef struct KeptBody {
    const Body *body;          // owned, like the next
    ARRAY(Material) materials; // that cut its holes, so that no other texture takes the address of one
    uint64_t step;             // the latest that needed it
    char name[80];
} KeptBody;

static void destroy_kept(KeptBody *kept)
{
    for (size_t i = 0; i < kept->materials.count; i++)
        material_free(&kept->materials.items[i]);
    ARRAY_FREE(kept->materials);
    shared_release(kept->body);
    memory_free(kept);
}

// A figure that has lain idle as long forgets its body.
void figures_age(Figures *figures)
{
    figures->step++;
    size_t count = 0;
    for (size_t i = 0; i < figures->bodies.count; i++) {
        KeptBody *kept = figures->bodies.items[i];
        if (kept->step + IDLE_STEPS >= figures->step && !shared_has_one_owner(kept->body->model)) {
            figures->bodies.items[count++] = kept;
        } else {
            name_map_remove(&figures->bodies_by_name, kept->name);
            destroy_kept(kept);
        }
    }
    figures->bodies.count = count;
}

static bool prepare_trees(Figures *figures, const Landscape *landscape, Report *report)
{
    if (landscape == figures->landscape)
        return true;
    SHARED_ASSIGN(figures->landscape, NULL);
    const Flora *flora = landscape ? landscape->floras[FLORA_TREES] : NULL;
    for (int i = 0; flora && i < flora->count; i++)
        if (!triangle_tree_build(&figures->trees[i], flora->species[i].stand_in, report))
            return false;
    SHARED_ASSIGN(figures->landscape, landscape);
    return true;
}

bool figures_begin(Figures *figures, const Scene *scene, Report *report)
{
    return (scene->objects.count <= figures->list.count || ARRAY_RESIZE(figures->list, scene->objects.count, report)) &&
           prepare_trees(figures, scene->landscape, report);
}

// The axis of its mesh that points most nearly up.
static Axis upward_axis(const Instance *instance)
{
    const Mat3 pose = instance_pose(instance).linear, to_object = instance_mesh_to_object(instance).linear;
    const Mat3 axes = mat3_mul(&pose, &to_object), columns = mat3_transpose(&axes);
    Axis best = AXIS_Z;
    double highest = 0;
    for (Axis axis = AXIS_X; axis <= AXIS_Z; axis++) {
        double height = vec3_normalize(columns.row[axis]).z;
        if (fabs(height) > highest) {
            highest = fabs(height);
            best = height > 0 ? axis : axis + AXIS_MINUS_X;
        }
    }
    return best;
}

// 0 if it has none.
static uint64_t hash_holes(const Object *object)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < object->materials.count; i++) {
        const Material *material = &object->materials.items[i];
        if (material->opacity_map)
            hash = hash_bytes(hash_combine(hash_combine(hash, i), (uintptr_t)material->opacity_map),
                              &material->cutout_threshold, sizeof material->cutout_threshold) |
                   1;
    }
    return hash;
}

static bool make_body(KeptBody *kept, const Object *object, const Figure *figure, bool with_sky, Crew crew,
                      Report *report)
{
    for (size_t i = 0; figure->has_holes && i < object->materials.count; i++) {
        if (!ARRAY_PUSH(kept->materials, object->materials.items[i], report))
            return false;
        material_retain_textures(&kept->materials.items[i]);
    }
    kept->body = body_create(object->model, kept->materials.items, figure->up, with_sky, crew, report);
    return kept->body != NULL;
}

static KeptBody *find_body(Figures *figures, const Object *object, const Figure *figure, bool with_sky, Crew crew,
                           Report *report)
{
    KeptBody wanted = {.step = figures->step};
    snprintf(wanted.name, sizeof wanted.name, "%p %d %d %" PRIx64, (const void *)object->model, (int)figure->up,
             with_sky, hash_holes(object));
    KeptBody *kept = name_map_find(&figures->bodies_by_name, wanted.name);
    if (kept || !(kept = memory_copy(&wanted, 1, sizeof wanted, report)))
        return kept;
    if (make_body(kept, object, figure, with_sky, crew, report) &&
        ARRAY_RESERVE(figures->bodies, figures->bodies.count + 1, report) &&
        name_map_insert(&figures->bodies_by_name, kept->name, kept, report))
        return figures->bodies.items[figures->bodies.count++] = kept;
    destroy_kept(kept);
    return NULL;
}

static bool has_fixed_part(const Object *object)
{
    for (const Material *material = object->materials.items;
         material < object->materials.items + object->materials.count; material++)
        if (material->finish.surface == SURFACE_FIXED || material->mask_finish.surface == SURFACE_FIXED)
            return true;
    return false;
}

// The first copy to come says which way is up for them all.
static bool renew_figure(Figures *figures, Figure *figure, const Instance *instance, bool with_sky, Crew crew,
                         Report *report)
{
    const Object *object = instance->object;
    const Axis up = upward_axis(instance);
    if (figure->revision != object->revision || figure->step + IDLE_STEPS < figures->step || figure->up != up ||
        (figure->body->sky.values != NULL) != with_sky) {
        *figure = (Figure){.up = up,
                           .has_holes = hash_holes(object) != 0,
                           .has_fixed_part = has_fixed_part(object),
                           .embers = figure->embers};
        figure->embers.count = 0;
        if (!(figure->kept = find_body(figures, object, figure, with_sky, crew, report)))
            return false;
        figure->body = figure->kept->body;
        figure->revision = object->revision;
    }
    figure->step = figure->kept->step = figures->step;
    return true;
}

static bool is_heated(const Instance *instance)
{
    for (int source = 0; source < BOLO_HEAT_SOURCES; source++)
        if (instance->heat[source].kind != HEAT_UNSET)
            return true;
    return instance->object->anatomy != NULL;
}

const Figure *figures_need(Figures *figures, const Scene *scene, const Instance *instance, Crew crew, Report *report)
{
    Figure *figure = &figures->list.items[instance->object->place];
    if (figure->step != figures->step &&
        !renew_figure(figures, figure, instance, scene->settings.environment.shadows, crew, report))
        return NULL;
    if (!figure->knows_embers && (figure->has_fixed_part || is_heated(instance)) &&
        !(figure->knows_embers = embers_find(&figure->embers, instance->object, &figure->body->specks, report)))
        return NULL;
    return figure;
}

void figures_free(Figures *figures)
{
    for (size_t i = 0; i < figures->list.count; i++)
        ARRAY_FREE(figures->list.items[i].embers);
    for (size_t i = 0; i < figures->bodies.count; i++)
        destroy_kept(figures->bodies.items[i]);
    for (size_t i = 0; i < COUNT_OF(figures->trees); i++)
        triangle_tree_free(&figures->trees[i]);
    ARRAY_FREE(figures->list);
    ARRAY_FREE(figures->bodies);
    name_map_free(&figures->bodies_by_name);
    shared_release(figures->landscape);
    *figures = (Figures){0};
}
