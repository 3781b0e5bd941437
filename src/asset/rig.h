// What moves a model: a tree of nodes, the joints that tie its vertices to them, morph targets, and the animations of
// the nodes and of the targets' weights.
#pragma once

#include "asset/mesh.h"
#include "base/memory.h"
#include "base/shared.h"

typedef enum RigChannel { CHANNEL_TRANSLATION, CHANNEL_ROTATION, CHANNEL_SCALE, CHANNEL_WEIGHTS } RigChannel;
enum { NODE_CHANNELS = CHANNEL_WEIGHTS }; // those that place a node

typedef enum Interpolation { INTERPOLATION_LINEAR, INTERPOLATION_STEP, INTERPOLATION_CUBIC } Interpolation;

// x, y, z, and w for a rotation.
typedef struct ChannelValue {
    double at[4];
} ChannelValue;

// Of one of the NODE_CHANNELS.
static inline size_t channel_width(RigChannel channel)
{
    return channel == CHANNEL_ROTATION ? 4 : 3;
}

// Scales, then turns, then moves.
Affine rig_compose(const ChannelValue channels[NODE_CHANNELS]);

typedef struct RigNode {
    uint32_t parent;                      // an earlier node; the root's is not used
    Affine rest;                          // to its parent's frame, where no track moves it
    ChannelValue channels[NODE_CHANNELS]; // where a track moves it, what those without one hold
} RigNode;

typedef struct RigJoint {
    uint32_t node;
    Affine to_node; // from where the vertices were bound
} RigJoint;

// What a morph target does to one vertex for each unit that its weight is above its weight at rest.
typedef struct RigShift {
    uint32_t weight; // which of the rig's
    float position[3], normal[3];
} RigShift;

// The keys of one channel of one node.
typedef struct RigTrack {
    uint32_t node;
    RigChannel channel;
    uint32_t first_weight, width; // for CHANNEL_WEIGHTS: the morph weights that it moves
    Interpolation interpolation;
    size_t key_count; // at least 1
    float *times;     // seconds, never falling
    float *values;    // for each key its value, or if cubic the tangent before it, its value and the tangent after it
} RigTrack;

// How many numbers make one of its values.
static inline size_t track_width(const RigTrack *track)
{
    return track->channel == CHANNEL_WEIGHTS ? track->width : channel_width(track->channel);
}

typedef struct Animation {
    char *name;             // may be empty
    char *fault;            // why it cannot be played, or NULL
    double duration;        // seconds from 0 to its last key
    ARRAY(RigTrack) tracks; // in order of node
} Animation;

void animation_free(Animation *animation);

typedef struct Rig {
    Shared shared;
    const struct Rig *lender; // a share of the rig that owns all of this one but `bound`; or NULL
    ARRAY(RigNode) nodes;
    ARRAY(RigJoint) joints;
    ARRAY(float) weights; // of the morph targets, at rest
    ARRAY(RigShift) shifts;
    ARRAY(Animation) animations;
    Vertex *bound; // the mesh's vertices as they were bound, from rig_bind
} Rig;

// Empty. Release it with shared_release, like the next.
Rig *rig_create(Report *report);

// The same joints and animations for another mesh. The caller fills `bound`.
Rig *rig_borrow(const Rig *lender, size_t vertex_count, Report *report);

// Sets `bound` from a mesh that has bindings, and the matrix for each joint that has put its vertices there.
bool rig_bind(Rig *rig, const Mesh *mesh, const Affine *matrices, Report *report);

// By its name, or else its index. `rig` may be NULL. The error lists those that there are.
const Animation *rig_find_animation(const Rig *rig, const char *name, Report *report);

static inline size_t rig_matrix_count(const Rig *rig)
{
    return rig->joints.count + rig->nodes.count;
}

// One instant of an animation.
typedef struct RigPose {
    Affine *matrices; // rig_matrix_count, of which the first take each joint's bound vertices to the model
    double *morphs;   // how far each of the rig's weights is above its value at rest
} RigPose;

// Fills the pose's arrays. Its matrices take `origin` off.
void rig_pose(const Rig *rig, const Animation *animation, double time, Vec3 origin, RigPose pose);

// Vertices `first` up to `end` in that pose.
void rig_skin(const Rig *rig, const VertexBinding *bindings, RigPose pose, size_t first, size_t end, Vertex *vertices);
