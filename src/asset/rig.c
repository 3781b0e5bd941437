#include "asset/rig.h"

#include "base/limits.h"

#include <stdio.h>
#include <string.h>

void animation_free(Animation *animation)
{
    for (size_t i = 0; i < animation->tracks.count; i++) {
        memory_free(animation->tracks.items[i].times);
        memory_free(animation->tracks.items[i].values);
    }
    ARRAY_FREE(animation->tracks);
    memory_free(animation->name);
    memory_free(animation->fault);
}

static void destroy_rig(void *self)
{
    Rig *rig = self;
    if (!rig->lender) {
        for (size_t i = 0; i < rig->animations.count; i++)
            animation_free(&rig->animations.items[i]);
        ARRAY_FREE(rig->animations);
        ARRAY_FREE(rig->shifts);
        ARRAY_FREE(rig->weights);
        ARRAY_FREE(rig->joints);
        ARRAY_FREE(rig->nodes);
    }
    shared_release(rig->lender);
    memory_free(rig->bound);
    memory_free(rig);
}

Rig *rig_create(Report *report)
{
    Rig *rig = memory_alloc(1, sizeof *rig, report);
    if (rig)
        shared_init(&rig->shared, destroy_rig);
    return rig;
}

Rig *rig_borrow(const Rig *lender, size_t vertex_count, Report *report)
{
    Rig *rig = memory_copy(lender, 1, sizeof *rig, report);
    if (!rig)
        return NULL;
    shared_init(&rig->shared, destroy_rig);
    rig->lender = shared_retain(lender);
    if ((rig->bound = memory_alloc(vertex_count, sizeof *rig->bound, report)))
        return rig;
    shared_release(rig);
    return NULL;
}

// ---- Choosing an animation ------------------------------------------------------------------------------------------

static const Animation *look_up(const Rig *rig, const char *name)
{
    for (size_t i = 0; i < rig->animations.count; i++)
        if (strcmp(rig->animations.items[i].name, name) == 0)
            return &rig->animations.items[i];
    for (size_t i = 0; i < rig->animations.count; i++) {
        char index[24];
        snprintf(index, sizeof index, "%zu", i);
        if (strcmp(index, name) == 0)
            return &rig->animations.items[i];
    }
    return NULL;
}

static void report_unknown(const Rig *rig, const char *name, Report *report)
{
    char list[1024] = "";
    size_t length = 0;
    for (size_t i = 0; i < rig->animations.count && length < sizeof list; i++) {
        const char *own = rig->animations.items[i].name;
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%zu (%s)", i ? ", " : "", i,
                                   *own ? own : "unnamed");
    }
    report_error(report, BOLO_ERROR_INPUT, "the model has no animation '%.200s'; it has %s%s", name, list,
                 length < sizeof list ? "" : "...");
}

const Animation *rig_find_animation(const Rig *rig, const char *name, Report *report)
{
    const Animation *animation = rig ? look_up(rig, name) : NULL;
    if (animation && !animation->fault)
        return animation;
    if (animation)
        report_error(report, BOLO_ERROR_INPUT, "animation '%.200s' cannot be played: %s", name, animation->fault);
    else if (rig)
        report_unknown(rig, name, report);
    else
        report_error(report, BOLO_ERROR_INPUT,
                     "the model has no animation '%.200s', nor any other; they are read from glTF files", name);
    return NULL;
}

// ---- Between keys, by the formulas of glTF 2.0, appendix C ----------------------------------------------------------

// Up to four of a track's numbers, from number `first` of each value on.
typedef struct Curve {
    const RigTrack *track;
    size_t first;
} Curve;

static ChannelValue stored_value(Curve curve, size_t index)
{
    ChannelValue value = {0};
    size_t width = track_width(curve.track);
    for (size_t i = 0; i < COUNT_OF(value.at) && curve.first + i < width; i++)
        value.at[i] = curve.track->values[index * width + curve.first + i];
    return value;
}

static ChannelValue key_value(Curve curve, size_t key)
{
    return stored_value(curve, curve.track->interpolation == INTERPOLATION_CUBIC ? 3 * key + 1 : key);
}

static ChannelValue combine(ChannelValue a, double a_share, ChannelValue b, double b_share)
{
    for (int i = 0; i < 4; i++)
        a.at[i] = a.at[i] * a_share + b.at[i] * b_share;
    return a;
}

static double dot(ChannelValue a, ChannelValue b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

// The short way round. The quaternions may have any length but 0.
static ChannelValue slerp(ChannelValue a, ChannelValue b, double k)
{
    double a_scale = 1 / sqrt(dot(a, a)), b_scale = (dot(a, b) < 0 ? -1 : 1) / sqrt(dot(b, b));
    double cosine = dot(a, b) * a_scale * b_scale, sine = sqrt(max_double(1 - cosine * cosine, 0));
    if (sine < 1e-4)
        return combine(a, a_scale * (1 - k), b, b_scale * k);
    double angle = atan2_degrees(sine, cosine);
    return combine(a, a_scale * sin_degrees((1 - k) * angle) / sine, b, b_scale * sin_degrees(k * angle) / sine);
}

static ChannelValue hermite(Curve curve, size_t key, double k, double seconds)
{
    double rise = k * k * (3 - 2 * k);
    ChannelValue values = combine(key_value(curve, key), 1 - rise, key_value(curve, key + 1), rise);
    ChannelValue tangents = combine(stored_value(curve, 3 * key + 2), k * (k - 1) * (k - 1),
                                    stored_value(curve, 3 * key + 3), k * k * (k - 1));
    return combine(values, 1, tangents, seconds);
}

// Before its first key and after its last, a track holds still.
static ChannelValue value_at(Curve curve, double time)
{
    const RigTrack *track = curve.track;
    // Times in a file are floats: 0.1 s must reach a step at 0.1F.
    size_t key = 0;
    for (size_t count = track->key_count; count > 1; count -= count / 2)
        if (track->times[key + count / 2] <= (float)time)
            key += count / 2;
    if (key + 1 == track->key_count || time <= track->times[key] || track->interpolation == INTERPOLATION_STEP)
        return key_value(curve, key);
    double seconds = (double)track->times[key + 1] - track->times[key], k = (time - track->times[key]) / seconds;
    if (track->interpolation == INTERPOLATION_CUBIC)
        return hermite(curve, key, k, seconds);
    ChannelValue from = key_value(curve, key), to = key_value(curve, key + 1);
    return track->channel == CHANNEL_ROTATION ? slerp(from, to, k) : combine(from, 1 - k, to, k);
}

// ---- Posing ---------------------------------------------------------------------------------------------------------

Affine rig_compose(const ChannelValue channels[NODE_CHANNELS])
{
    const double *move = channels[CHANNEL_TRANSLATION].at, *scale = channels[CHANNEL_SCALE].at;
    Mat3 rotation = MAT3_IDENTITY; // which stays where a spline passes through zero
    mat3_from_quaternion(channels[CHANNEL_ROTATION].at, &rotation);
    return (Affine){mat3_scale_columns(&rotation, (Vec3){scale[0], scale[1], scale[2]}), {move[0], move[1], move[2]}};
}

// A node in its parent's frame. Moves *next past the node's tracks.
static Affine place_node(const Rig *rig, size_t index, const Animation *animation, double time, size_t *next)
{
    RigNode node = rig->nodes.items[index];
    bool is_moved = false;
    for (; *next < animation->tracks.count && animation->tracks.items[*next].node == index; ++*next) {
        const RigTrack *track = &animation->tracks.items[*next];
        if (track->channel == CHANNEL_WEIGHTS)
            continue;
        node.channels[track->channel] = value_at((Curve){track, 0}, time);
        is_moved = true;
    }
    return is_moved ? rig_compose(node.channels) : node.rest;
}

static void place_joints(const Rig *rig, const Animation *animation, double time, Vec3 origin, Affine *matrices)
{
    Affine *nodes = matrices + rig->joints.count;
    const Affine model = {MAT3_IDENTITY, vec3_scale(origin, -1)};
    for (size_t i = 0, next_track = 0; i < rig->nodes.count; i++) {
        Affine local = place_node(rig, i, animation, time, &next_track);
        nodes[i] = affine_mul(i ? &nodes[rig->nodes.items[i].parent] : &model, &local);
    }
    for (size_t i = 0; i < rig->joints.count; i++)
        matrices[i] = affine_mul(&nodes[rig->joints.items[i].node], &rig->joints.items[i].to_node);
}

static void move_weights(const Rig *rig, const RigTrack *track, double time, double *morphs)
{
    ChannelValue value = {0};
    for (size_t i = 0; i < track->width; i++) {
        if (i % COUNT_OF(value.at) == 0)
            value = value_at((Curve){track, i}, time);
        size_t weight = track->first_weight + i;
        morphs[weight] = value.at[i % COUNT_OF(value.at)] - rig->weights.items[weight];
    }
}

void rig_pose(const Rig *rig, const Animation *animation, double time, Vec3 origin, RigPose pose)
{
    place_joints(rig, animation, time, origin, pose.matrices);
    for (size_t i = 0; i < rig->weights.count; i++)
        pose.morphs[i] = 0;
    for (size_t i = 0; i < animation->tracks.count; i++)
        if (animation->tracks.items[i].channel == CHANNEL_WEIGHTS)
            move_weights(rig, &animation->tracks.items[i], time, pose.morphs);
}

// Adds to the first joint how the others differ, so that the weights' rounding cannot scale a vertex.
static Affine blend_joints(const VertexBinding *binding, const Affine *matrices)
{
    const Affine *first = &matrices[binding->joint[0]];
    Affine blend = *first;
    for (int i = 1; i < BINDING_JOINTS && binding->weight[i] > 0; i++) {
        const Affine *other = &matrices[binding->joint[i]];
        double weight = binding->weight[i];
        for (int k = 0; k < 3; k++)
            blend.linear.row[k] =
                vec3_add(blend.linear.row[k], vec3_scale(vec3_sub(other->linear.row[k], first->linear.row[k]), weight));
        blend.offset = vec3_add(blend.offset, vec3_scale(vec3_sub(other->offset, first->offset), weight));
    }
    return blend;
}

// Whatever the keys say, the result is finite.
static void store_position(Vec3 position, Vertex *vertex)
{
    const Vec3 most = {LIMIT_MODEL_EXTENT, LIMIT_MODEL_EXTENT, LIMIT_MODEL_EXTENT};
    vec3_to_floats(vec3_min(vec3_max(position, vec3_scale(most, -1)), most), vertex->position);
}

static Vertex move_vertex(const Affine *map, Vertex vertex)
{
    store_position(affine_apply(map, vec3_from_floats(vertex.position)), &vertex);
    // The cofactors are the inverse transpose but for a factor, of which only the sign matters.
    const Vec3 *row = map->linear.row;
    Mat3 cofactors = {{vec3_cross(row[1], row[2]), vec3_cross(row[2], row[0]), vec3_cross(row[0], row[1])}};
    Vec3 normal = mat3_apply(&cofactors, vec3_from_floats(vertex.normal));
    double length = vec3_length(normal);
    if (isnormal(length))
        vec3_to_floats(vec3_scale(normal, (vec3_dot(row[0], cofactors.row[0]) < 0 ? -1 : 1) / length), vertex.normal);
    return vertex;
}

static Vertex morph_vertex(const Rig *rig, const VertexBinding *binding, const double *morphs, Vertex vertex)
{
    Vec3 position = vec3_from_floats(vertex.position), normal = vec3_from_floats(vertex.normal);
    const RigShift *shifts = &rig->shifts.items[binding->first_shift];
    for (const RigShift *shift = shifts; shift < shifts + binding->shift_count; shift++) {
        position = vec3_add(position, vec3_scale(vec3_from_floats(shift->position), morphs[shift->weight]));
        normal = vec3_add(normal, vec3_scale(vec3_from_floats(shift->normal), morphs[shift->weight]));
    }
    store_position(position, &vertex);
    if (isnormal(vec3_length(normal)))
        vec3_to_floats(vec3_normalize(normal), vertex.normal);
    return vertex;
}

void rig_skin(const Rig *rig, const VertexBinding *bindings, RigPose pose, size_t first, size_t end, Vertex *vertices)
{
    for (size_t i = first; i < end; i++) {
        Affine blend = blend_joints(&bindings[i], pose.matrices);
        Vertex bound = rig->bound[i];
        vertices[i] =
            move_vertex(&blend, bindings[i].shift_count ? morph_vertex(rig, &bindings[i], pose.morphs, bound) : bound);
    }
}

// Working back from the mesh gives the normals that mesh_repair has made, too. Where the rest pose flattens a part,
// its vertices cannot be found again, and gather at their joint.
bool rig_bind(Rig *rig, const Mesh *mesh, const Affine *matrices, Report *report)
{
    rig->bound = memory_alloc(mesh->vertex_count, sizeof *rig->bound, report);
    for (size_t i = 0; rig->bound && i < mesh->vertex_count; i++) {
        Affine blend = blend_joints(&mesh->bindings[i], matrices);
        Affine back = isnormal(mat3_determinant(&blend.linear)) ? affine_inverse(&blend) : (Affine){0};
        rig->bound[i] = move_vertex(&back, mesh->vertices[i]);
    }
    return rig->bound != NULL;
}
