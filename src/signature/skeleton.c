#include "signature/skeleton.h"

// The one that moves its triangle's first corner most.
static uint32_t node_at(const Specimen *specimen, const Locus *locus)
{
    const Model *model = specimen->model;
    const VertexBinding *binding = &model->mesh.bindings[model->mesh.triangles[locus->triangle].corner[0]];
    return model->rig->joints.items[binding->joint[0]].node;
}

static Limb later_of(Limb a, Limb b)
{
    return a > b ? a : b;
}

bool skeleton_find(Skeleton *skeleton, const Specimen *specimen, Report *report)
{
    *skeleton = (Skeleton){.specimen = specimen};
    const Rig *rig = specimen->model->rig;
    if (!rig)
        return true;
    Limb *limbs = skeleton->limbs = memory_alloc(rig->nodes.count, sizeof *limbs, report);
    if (!limbs)
        return false;
    FOR_EACH_SAMPLE (locus, specimen) {
        const double height = locus->at.z / specimen->size.z;
        Limb *limb = &limbs[node_at(specimen, locus)];
        *limb = later_of(*limb, height > 0.97 ? LIMB_SPINE : height < 0.1 ? LIMB_LEG : LIMB_ARM);
    }
    unsigned found = 0;
    for (size_t node = rig->nodes.count; node-- > 1;) {
        Limb *parent = &limbs[rig->nodes.items[node].parent];
        *parent = later_of(*parent, limbs[node]);
        found |= 1U << limbs[node];
    }
    if (!(found >> LIMB_ARM & found >> LIMB_LEG & found >> LIMB_SPINE & 1))
        skeleton_free(skeleton);
    return true;
}

void skeleton_free(Skeleton *skeleton)
{
    memory_free(skeleton->limbs);
    skeleton->limbs = NULL;
}

Limb limb_at(const Skeleton *skeleton, const Locus *locus)
{
    return skeleton->limbs ? skeleton->limbs[node_at(skeleton->specimen, locus)] : LIMB_UNKNOWN;
}
