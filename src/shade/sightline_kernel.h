// Rays through the whole scene, in offsets from the eye.
#pragma once

#include "shade/shading.h"
#include "trace/rays_kernel.h"

// A hit's `thing` is a number among the vicinity's things, or one of these. A tree adds its species.
enum { THING_GROUND = 1 << 30, THING_WATER, THING_TREES };

// All objects but the instance `skipped`, which may be any number.
void with_isa(trace_things)(const Vicinity *vicinity, const Rays *rays, int32_t skipped, bool any, RayHits *hits);

// The terrain, its water and its trees, for rays of unit length. `blur` is the roughness that they come off: what it
// would smear out is looked for less closely. For a ray that hits nothing, it returns the share of its blur that
// the skyline takes.
vfloat with_isa(trace_land)(const Shading *shading, const Rays *rays, vfloat blur, RayHits *hits);
