#include "asset/pace.h"

#include "base/maths.h"

#include <stdlib.h>

enum { MOMENTS = 31 }; // a prime, so that they do not keep step with the spokes of a wheel

static const double TREADING = 0.01; // of its height: how far above its lowest a foot still counts as down

// The lowest vertex at one moment.
typedef struct Tread {
    double height, speed; // backward
} Tread;

typedef struct Stride {
    const Model *model;
    const Animation *animation;
    const Mat3 *upright;
    RigPose pose;
    Vertex *vertices;
} Stride;

static void skin(const Stride *stride, double time, size_t first, size_t end)
{
    const Model *model = stride->model;
    rig_pose(model->rig, stride->animation, time, model->origin, stride->pose);
    rig_skin(model->rig, model->mesh.bindings, stride->pose, first, end, stride->vertices);
}

static Vec3 place_of(const Stride *stride, size_t vertex)
{
    return mat3_apply(stride->upright, vec3_from_floats(stride->vertices[vertex].position));
}

static Tread find_tread(const Stride *stride, double time, double interval)
{
    const size_t count = stride->model->mesh.vertex_count;
    size_t lowest = 0;
    skin(stride, time, 0, count);
    for (size_t i = 1; i < count; i++)
        lowest = place_of(stride, i).z < place_of(stride, lowest).z ? i : lowest;
    const Vec3 before = place_of(stride, lowest);
    skin(stride, time + interval, lowest, lowest + 1);
    const double speed = (before.x - place_of(stride, lowest).x) / interval;
    return (Tread){before.z, isfinite(speed) ? speed : 0};
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median over the moments at which a foot is down.
static double measure(const Stride *stride)
{
    const double step = stride->animation->duration / MOMENTS;
    Tread treads[MOMENTS];
    double ground = INFINITY, speeds[MOMENTS] = {0};
    for (int i = 0; i < MOMENTS; i++) {
        treads[i] = find_tread(stride, i * step, step / 8);
        ground = min_double(ground, treads[i].height);
    }
    size_t count = 0;
    for (int i = 0; i < MOMENTS; i++)
        if (treads[i].height <= ground + TREADING * model_size(stride->model, stride->upright).z)
            speeds[count++] = treads[i].speed;
    qsort(speeds, count, sizeof *speeds, compare_numbers);
    return speeds[count / 2];
}

bool model_find_pace(const Model *model, const Animation *animation, const Mat3 *upright, double *pace, Report *report)
{
    Stride stride = {model, animation, .upright = upright};
    const bool ok = (stride.pose.matrices = memory_alloc(rig_matrix_count(model->rig), sizeof(Affine), report)) &&
                    (stride.pose.morphs = memory_alloc(model->rig->weights.count, sizeof(double), report)) &&
                    (stride.vertices = memory_alloc(model->mesh.vertex_count, sizeof(Vertex), report));
    *pace = ok && animation->duration > 0 ? measure(&stride) : 0;
    memory_free(stride.pose.matrices);
    memory_free(stride.pose.morphs);
    memory_free(stride.vertices);
    return ok;
}
