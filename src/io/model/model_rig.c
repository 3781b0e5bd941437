#include "io/model/model_rig.h"

#include "base/limits.h"

#include <stdlib.h>

// ---- Joints ---------------------------------------------------------------------------------------------------------

static bool add_joint(RigBuilder *builder, RigJoint joint, Report *report)
{
    Affine placing = affine_mul(&builder->nodes[joint.node], &joint.to_node);
    return ARRAY_PUSH(builder->rig->joints, joint, report) && ARRAY_PUSH(builder->placings, placing, report);
}

// Keeps the heaviest, in order.
static void add_weight(VertexBinding *binding, uint32_t joint, float weight)
{
    for (int i = BINDING_JOINTS - 1; i >= 0 && weight > binding->weight[i]; i--) {
        if (i + 1 < BINDING_JOINTS) {
            binding->joint[i + 1] = binding->joint[i];
            binding->weight[i + 1] = binding->weight[i];
        }
        binding->joint[i] = joint;
        binding->weight[i] = weight;
    }
}

// A vertex without weights goes with `own_joint`.
static void normalise(VertexBinding *binding, uint32_t own_joint)
{
    if (binding->weight[0] == 0)
        add_weight(binding, own_joint, 1);
    double total = 0;
    for (int i = 0; i < BINDING_JOINTS; i++)
        total += binding->weight[i];
    for (int i = 0; i < BINDING_JOINTS; i++)
        binding->weight[i] = (float)(binding->weight[i] / total);
}

static bool bind_to_joints(RigBuilder *builder, const RawPart *part, VertexBinding *bindings, Report *report)
{
    const RawMesh *mesh = &builder->scene->meshes.items[part->mesh];
    uint32_t own_joint = (uint32_t)builder->rig->joints.count;
    if (!add_joint(builder, (RigJoint){part->node, {.linear = MAT3_IDENTITY}}, report))
        return false;
    for (size_t i = 0; part->skin != RAW_NONE && i < mesh->influences.count; i++) {
        RawInfluence influence = mesh->influences.items[i];
        if (raw_influence_counts(influence, &builder->scene->skins.items[part->skin]))
            add_weight(&bindings[influence.vertex], builder->skins[part->skin] + influence.joint, influence.weight);
    }
    for (size_t i = 0; i < mesh->positions.count; i++)
        normalise(&bindings[i], own_joint);
    return true;
}

// ---- Morph targets --------------------------------------------------------------------------------------------------

// Adds each face's area vector to its vertices, with the positions moved by `target` if there is one.
static void sum_face_normals(const RawMesh *mesh, const RawTarget *target, Vec3 *sums)
{
    memset(sums, 0, mesh->positions.count * sizeof *sums);
    const uint32_t *corners = mesh->corners.items;
    for (size_t face = 0; face < mesh->faces.count; corners += mesh->faces.items[face++].size) {
        Vec3 points[3];
        for (int k = 0; k < 3; k++) {
            points[k] = vec3_from_floats(mesh->positions.items[corners[k]].xyz);
            if (target)
                points[k] = vec3_add(points[k], vec3_from_floats(target->positions.items[corners[k]].xyz));
        }
        Vec3 area = triangle_area_vector(points[0], points[1], points[2]);
        for (size_t k = 0; k < mesh->faces.items[face].size; k++)
            sums[corners[k]] = vec3_add(sums[corners[k]], area);
    }
}

// A mesh without normals has them computed, so they must turn with its faces: this says how for each target.
static bool derive_normal_shifts(RawMesh *mesh, Report *report)
{
    size_t count = mesh->positions.count;
    if (mesh->normals.count > 0 || mesh->targets.count == 0)
        return true;
    Vec3 *before = memory_alloc(2 * count, sizeof *before, report);
    if (!before)
        return false;
    Vec3 *after = before + count;
    sum_face_normals(mesh, NULL, before);
    bool ok = true;
    for (RawTarget *target = mesh->targets.items; ok && target < mesh->targets.items + mesh->targets.count; target++) {
        if (target->positions.count == 0)
            continue;
        sum_face_normals(mesh, target, after);
        ok = ARRAY_RESERVE(target->normals, count, report);
        target->normals.count = ok ? count : 0;
        for (size_t i = 0; i < target->normals.count; i++)
            vec3_to_floats(vec3_sub(vec3_normalize(after[i]), vec3_normalize(before[i])), target->normals.items[i].xyz);
    }
    memory_free(before);
    return ok;
}

// Returns whether there is anything to it. What is not finite counts as nothing.
static bool copy_shift(const RawVector *shifts, size_t count, size_t vertex, float xyz[3])
{
    Vec3 shift = count ? vec3_from_floats(shifts[vertex].xyz) : (Vec3){0};
    if (!vec3_is_finite(shift) || vec3_dot(shift, shift) == 0)
        return false;
    vec3_to_floats(shift, xyz);
    return true;
}

// Most targets move few vertices, so only the shifts that do something are kept.
static bool bind_to_targets(RigBuilder *builder, const RawPart *part, VertexBinding *bindings, Report *report)
{
    const RawMesh *mesh = &builder->scene->meshes.items[part->mesh];
    Rig *rig = builder->rig;
    for (size_t i = 0; i < mesh->positions.count; i++) {
        size_t first = rig->shifts.count;
        for (uint32_t k = 0; k < mesh->targets.count; k++) {
            const RawTarget *target = &mesh->targets.items[k];
            RigShift shift = {.weight = part->first_weight + k};
            bool moves = copy_shift(target->positions.items, target->positions.count, i, shift.position);
            bool turns = copy_shift(target->normals.items, target->normals.count, i, shift.normal);
            if ((moves || turns) && builder->is_weight_moved[shift.weight] && !ARRAY_PUSH(rig->shifts, shift, report))
                return false;
        }
        if (rig->shifts.count > LIMIT_MODEL_TRIANGLES)
            return FAIL(report, BOLO_ERROR_LIMIT, "its morph targets are past the limit of %d shifts of a vertex",
                        LIMIT_MODEL_TRIANGLES);
        bindings[i].shift_count = (uint32_t)(rig->shifts.count - first);
        bindings[i].first_shift = bindings[i].shift_count ? (uint32_t)first : 0; // so that still vertices can merge
    }
    return true;
}

// ---- The rig --------------------------------------------------------------------------------------------------------

static bool opens_node(const RawScene *scene, const RigTrack *track)
{
    return track->channel == CHANNEL_SCALE && mat3_determinant(&scene->nodes.items[track->node].rest.linear) == 0;
}

void rig_open_nodes(const RawScene *scene, Affine *nodes)
{
    for (size_t i = 0; i < scene->nodes.count; i++)
        nodes[i] = scene->nodes.items[i].rest;
    for (size_t i = 0; i < scene->animations.count; i++) {
        const Animation *animation = &scene->animations.items[i];
        for (size_t k = 0; k < animation->tracks.count; k++) {
            const RigTrack *track = &animation->tracks.items[k];
            if (!opens_node(scene, track))
                continue;
            RigNode node = scene->nodes.items[track->node];
            node.channels[CHANNEL_SCALE] = (ChannelValue){{1, 1, 1}};
            nodes[track->node] = rig_compose(node.channels);
        }
    }
}

static bool close_nodes(Model *model, Report *report)
{
    const Rig *rig = model->rig;
    RigPose rest = {memory_alloc(rig_matrix_count(rig), sizeof(Affine), report),
                    memory_alloc(rig->weights.count, sizeof(double), report)};
    bool ok = rest.matrices && rest.morphs;
    if (ok) {
        rig_pose(rig, &(Animation){0}, 0, model->origin, rest);
        rig_skin(rig, model->mesh.bindings, rest, 0, model->mesh.vertex_count, model->mesh.vertices);
        model_refit(model);
    }
    memory_free(rest.matrices);
    memory_free(rest.morphs);
    return ok;
}

static bool add_skins(RigBuilder *builder, Report *report)
{
    bool ok = true;
    for (size_t i = 0; ok && i < builder->scene->skins.count; i++) {
        const RawSkin *skin = &builder->scene->skins.items[i];
        builder->skins[i] = (uint32_t)builder->rig->joints.count;
        for (size_t k = 0; ok && k < skin->joints.count; k++)
            ok = add_joint(builder, skin->joints.items[k], report);
    }
    return ok;
}

static void take_animation(RigBuilder *builder, Animation animation)
{
    for (size_t i = 0; i < animation.tracks.count; i++) {
        const RigTrack *track = &animation.tracks.items[i];
        builder->has_opened_nodes |= opens_node(builder->scene, track);
        for (size_t k = 0; track->channel == CHANNEL_WEIGHTS && k < track->width; k++)
            builder->is_weight_moved[track->first_weight + k] = true;
    }
    builder->rig->animations.items[builder->rig->animations.count++] = animation;
}

bool rig_builder_start(RigBuilder *builder, RawScene *scene, const Affine *nodes, Report *report)
{
    if (scene->animations.count == 0)
        return true;
    *builder = (RigBuilder){
        .rig = rig_create(report),
        .scene = scene,
        .nodes = nodes,
        .skins = memory_alloc(scene->skins.count, sizeof(uint32_t), report),
        .is_weight_moved = memory_alloc(scene->morph_weights.count, sizeof(bool), report),
    };
    Rig *rig = builder->rig;
    bool ok = rig && builder->skins && builder->is_weight_moved && add_skins(builder, report);
    for (size_t i = 0; ok && i < scene->nodes.count; i++)
        ok = ARRAY_PUSH(rig->nodes, scene->nodes.items[i], report);
    for (size_t i = 0; ok && i < scene->morph_weights.count; i++)
        ok = ARRAY_PUSH(rig->weights, scene->morph_weights.items[i], report);
    for (size_t i = 0; ok && i < scene->meshes.count; i++)
        ok = derive_normal_shifts(&scene->meshes.items[i], report);
    if (!ok || !ARRAY_RESERVE(rig->animations, scene->animations.count, report))
        return false;
    for (size_t i = 0; i < scene->animations.count; i++)
        take_animation(builder, scene->animations.items[i]);
    scene->animations.count = 0;
    return true;
}

void rig_builder_free(RigBuilder *builder)
{
    shared_release(builder->rig);
    memory_free(builder->skins);
    memory_free(builder->is_weight_moved);
    ARRAY_FREE(builder->placings);
}

bool rig_builder_add_part(RigBuilder *builder, const RawPart *part, VertexBinding *bindings, Report *report)
{
    return bind_to_joints(builder, part, bindings, report) && bind_to_targets(builder, part, bindings, report);
}

bool rig_builder_finish(RigBuilder *builder, Model *model, Report *report)
{
    for (size_t i = 0; i < builder->placings.count; i++)
        builder->placings.items[i].offset = vec3_sub(builder->placings.items[i].offset, model->origin);
    model->rig = builder->rig;
    builder->rig = NULL;
    return !model->rig || (rig_bind(model->rig, &model->mesh, builder->placings.items, report) &&
                           (!builder->has_opened_nodes || close_nodes(model, report)));
}
