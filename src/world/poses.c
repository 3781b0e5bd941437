#include "world/poses.h"

#include "base/hash.h"
#include "base/invariants.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "scene/placement.h"

#include <string.h>

typedef struct PoseKey {
    const Model *rest;
    const Animation *animation;
    double time; // within the loop
} PoseKey;

typedef struct PosedModel {
    PoseKey key; // an owner of `rest`. All zero where the pose holds nothing
    bool is_used;
    Model model; // what does not move is borrowed from `rest`, and the rest lies in the arrays below
    ARRAY(Affine) matrices;
    ARRAY(double) morphs;
    ARRAY(Vertex) vertices;
    ARRAY(Cluster) clusters;
    ARRAY(float) positions;
    const TriangleTree *rest_tree; // while `tree` waits to be fitted
    TriangleTree tree;             // empty until rays need it
} PosedModel;

static void forget_key(PosedModel *pose)
{
    shared_release(pose->key.rest);
    pose->key = (PoseKey){0};
    pose->tree.nodes.count = 0;
    pose->rest_tree = NULL;
}

void poses_free(Poses *poses)
{
    for (size_t i = 0; i < poses->all.count; i++) {
        PosedModel *pose = poses->all.items[i];
        forget_key(pose);
        ARRAY_FREE(pose->matrices);
        ARRAY_FREE(pose->morphs);
        ARRAY_FREE(pose->vertices);
        ARRAY_FREE(pose->clusters);
        ARRAY_FREE(pose->positions);
        triangle_tree_free(&pose->tree);
        memory_free(pose);
    }
    ARRAY_FREE(poses->models);
    ARRAY_FREE(poses->all);
    ARRAY_FREE(poses->stale);
    ARRAY_FREE(poses->unfitted);
    ARRAY_FREE(poses->slots);
    poses->bytes = 0;
}

// ---- Which instance gets which pose ---------------------------------------------------------------------------------

static bool is_animated(const Instance *instance)
{
    return instance->object->animation && instance->visible;
}

static PoseKey key_at(const Instance *instance, double time)
{
    const Object *object = instance->object;
    double duration = object->animation->duration;
    double loops = instance->animation_phase + (duration > 0 ? time * object->merged.animation_speed / duration : 0);
    return (PoseKey){object->model, object->animation, clamp_double(loops - floor(loops), 0, 1) * duration};
}

static uint64_t hash_key(const PoseKey *key)
{
    return hash_bytes((uint64_t)(key->animation - key->rest->rig->animations.items), &key->time, sizeof key->time);
}

// The slot that leads to the pose, or the free one where it belongs.
static uint32_t *find_slot(const Poses *poses, const PoseKey *key)
{
    for (size_t slot = hash_key(key);; slot++) {
        uint32_t *number = &poses->slots.items[slot & (poses->slots.count - 1)];
        const PoseKey *held = *number ? &poses->all.items[*number - 1]->key : NULL;
        if (!held || (held->rest == key->rest && held->animation == key->animation && held->time == key->time))
            return number;
    }
}

// Lists the poses at hand, with room for `more`.
static bool fill_slots(Poses *poses, size_t more, Report *report)
{
    size_t count = 2;
    while (count < 2 * (poses->all.count + more))
        count *= 2;
    if (!ARRAY_RESERVE(poses->slots, count, report))
        return false;
    poses->slots.count = count;
    memset(poses->slots.items, 0, count * sizeof *poses->slots.items);
    for (size_t i = 0; i < poses->all.count; i++) {
        PosedModel *pose = poses->all.items[i];
        pose->is_used = false;
        if (pose->key.rest)
            *find_slot(poses, &pose->key) = (uint32_t)i + 1;
    }
    return true;
}

static size_t pose_bytes(const PosedModel *pose)
{
    return pose->matrices.capacity * sizeof(Affine) + pose->morphs.capacity * sizeof(double) +
           pose->vertices.capacity * sizeof(Vertex) + pose->clusters.capacity * sizeof(Cluster) +
           pose->positions.capacity * sizeof(float);
}

static bool reserve_arrays(Poses *poses, PosedModel *pose, const Model *rest, Report *report)
{
    size_t before = pose_bytes(pose);
    bool ok = ARRAY_RESERVE(pose->matrices, rig_matrix_count(rest->rig), report) &&
              ARRAY_RESERVE(pose->morphs, rest->rig->weights.count, report) &&
              ARRAY_RESERVE(pose->vertices, rest->mesh.vertex_count, report) &&
              ARRAY_RESERVE(pose->clusters, rest->meshlets.clusters.count, report) &&
              ARRAY_RESERVE(pose->positions, rest->meshlets.positions.count, report);
    poses->bytes += pose_bytes(pose) - before;
    return ok && (poses->bytes >> 30 < LIMIT_POSE_GIGABYTES ||
                  FAIL(report, BOLO_ERROR_LIMIT,
                       "the poses of the animated objects pass the limit of %d GB; let copies share their phases",
                       LIMIT_POSE_GIGABYTES));
}

// Gives `pose` a new key, and lists it for skinning.
static bool renew_pose(Poses *poses, PosedModel *pose, const PoseKey *key, Report *report)
{
    const Model *rest = key->rest;
    forget_key(pose);
    if (!reserve_arrays(poses, pose, rest, report) || !ARRAY_PUSH(poses->stale, pose, report))
        return false;
    pose->key = *key;
    shared_retain(rest);
    pose->model = (Model){.mesh = rest->mesh,
                          .meshlets = rest->meshlets,
                          .materials = rest->materials,
                          .origin = rest->origin,
                          .up = rest->up,
                          .pose = hash_key(key) | 1};
    pose->model.mesh.vertices = pose->vertices.items;
    pose->model.meshlets.clusters.items = pose->clusters.items;
    pose->model.meshlets.positions.items = pose->positions.items;
    return true;
}

// Moves *next on to a pose that no instance uses, adding one if need be.
static bool find_unused(Poses *poses, size_t *next, Report *report)
{
    while (*next < poses->all.count && poses->all.items[*next]->is_used)
        ++*next;
    if (*next < poses->all.count)
        return true;
    PosedModel *pose = memory_alloc(1, sizeof *pose, report);
    if (pose && ARRAY_PUSH(poses->all, pose, report))
        return true;
    memory_free(pose);
    return false;
}

// Serves the instances that have no pose yet from those at hand, and with `may_add` from new ones too.
static bool hand_out(Poses *poses, const Scene *scene, double time, bool may_add, Report *report)
{
    for (size_t i = 0, next = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        if (poses->models.items[i] || !is_animated(instance))
            continue;
        PoseKey key = key_at(instance, instance_clock(scene, instance, time));
        uint32_t *number = find_slot(poses, &key);
        if (!*number && may_add) {
            if (!find_unused(poses, &next, report) || !renew_pose(poses, poses->all.items[next], &key, report))
                return false;
            *number = (uint32_t)next + 1;
        }
        if (*number) {
            poses->all.items[*number - 1]->is_used = true;
            poses->models.items[i] = &poses->all.items[*number - 1]->model;
        }
    }
    return true;
}

// Returns how many are animated.
static size_t put_to_rest(Poses *poses, const Scene *scene)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        poses->models.items[i] = NULL;
        count += is_animated(&scene->instances.items[i]);
    }
    return count;
}

// ---- Skinning -------------------------------------------------------------------------------------------------------

// Where the poses are fewer than the threads, each is cut into slices.
typedef struct Skinning {
    PosedModel *const *poses;
    size_t slices;
} Skinning;

static size_t slice_start(const Skinning *skinning, size_t slice, size_t count)
{
    return count * slice / skinning->slices;
}

static RigPose rig_pose_of(const PosedModel *pose)
{
    return (RigPose){pose->matrices.items, pose->morphs.items};
}

static void place_joints(void *context, size_t index, int worker)
{
    (void)worker;
    PosedModel *pose = ((const Skinning *)context)->poses[index];
    const PoseKey *key = &pose->key;
    rig_pose(key->rest->rig, key->animation, key->time, key->rest->origin, rig_pose_of(pose));
}

static void skin_slice(void *context, size_t index, int worker)
{
    (void)worker;
    const Skinning *skinning = context;
    PosedModel *pose = skinning->poses[index / skinning->slices];
    const Mesh *mesh = &pose->model.mesh;
    size_t slice = index % skinning->slices;
    rig_skin(pose->key.rest->rig, mesh->bindings, rig_pose_of(pose), slice_start(skinning, slice, mesh->vertex_count),
             slice_start(skinning, slice + 1, mesh->vertex_count), mesh->vertices);
}

static void refit_slice(void *context, size_t index, int worker)
{
    (void)worker;
    const Skinning *skinning = context;
    PosedModel *pose = skinning->poses[index / skinning->slices];
    size_t slice = index % skinning->slices, count = pose->model.meshlets.clusters.count;
    for (size_t i = slice_start(skinning, slice, count); i < slice_start(skinning, slice + 1, count); i++) {
        pose->clusters.items[i] = pose->key.rest->meshlets.clusters.items[i];
        meshlets_refit_cluster(&pose->model.meshlets, &pose->model.mesh, i);
    }
}

static void bound_model(Model *model)
{
    const Box *box = &model->meshlets.box;
    model->meshlets.box = meshlets_box(&model->meshlets);
    if (ASSERTIONS)
        meshlets_validate(&model->meshlets, &model->mesh);
    Vec3 centre = vec3_add(model->origin, vec3_from_floats(box->centre));
    model->low = vec3_sub(centre, vec3_from_floats(box->extent));
    model->high = vec3_add(centre, vec3_from_floats(box->extent));
}

static void skin_stale(const Poses *poses, int threads)
{
    size_t count = poses->stale.count;
    if (!count)
        return;
    Skinning skinning = {poses->stale.items, (2 * (size_t)threads + count - 1) / count};
    parallel_for(threads, count, place_joints, &skinning);
    parallel_for(threads, count * skinning.slices, skin_slice, &skinning);
    parallel_for(threads, count * skinning.slices, refit_slice, &skinning);
    for (size_t i = 0; i < count; i++)
        bound_model(&poses->stale.items[i]->model);
}

bool poses_update(Poses *poses, const Scene *scene, double time, int threads, Report *report)
{
    for (size_t i = 0; i < poses->unfitted.count; i++) // a step may have failed before it fitted their trees
        poses->unfitted.items[i]->rest_tree = NULL;
    poses->stale.count = poses->unfitted.count = 0;
    // Poses that still serve are claimed first, so that none of them is overwritten.
    bool is_posed = scene->is_animated && ARRAY_RESIZE(poses->models, scene->instances.count, report) &&
                    fill_slots(poses, put_to_rest(poses, scene), report) &&
                    hand_out(poses, scene, time, false, report) && hand_out(poses, scene, time, true, report);
    if (is_posed)
        skin_stale(poses, parallel_thread_count(threads));
    else
        poses_free(poses);
    return is_posed || !scene->is_animated;
}

// ---- Trees for rays -------------------------------------------------------------------------------------------------

static PosedModel *pose_of(const Model *posed)
{
    return (PosedModel *)((const char *)posed - offsetof(PosedModel, model));
}

bool poses_want_tree(Poses *poses, const Model *posed, const TriangleTree *rest_tree, Report *report)
{
    PosedModel *pose = pose_of(posed);
    if (pose->tree.nodes.count || pose->rest_tree)
        return true;
    if (!ARRAY_RESERVE(pose->tree.nodes, rest_tree->nodes.count, report) ||
        !ARRAY_RESERVE(pose->tree.blocks, rest_tree->blocks.count, report) ||
        !ARRAY_PUSH(poses->unfitted, pose, report))
        return false;
    pose->rest_tree = rest_tree;
    return true;
}

static void fit_tree(void *context, size_t index, int worker)
{
    (void)worker;
    PosedModel *pose = ((Poses *)context)->unfitted.items[index];
    triangle_tree_refit(pose->rest_tree, &pose->model.mesh, &pose->tree);
}

void poses_fit_trees(Poses *poses, int threads)
{
    if (poses->unfitted.count)
        parallel_for(parallel_thread_count(threads), poses->unfitted.count, fit_tree, poses);
}

const TriangleTree *posed_tree(const Model *posed)
{
    return &pose_of(posed)->tree;
}
