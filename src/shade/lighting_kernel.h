// What the physical shaders find out about a batch of points, and the steps that find it. Each step has a file.
#pragma once

#include "shade/mottle_kernel.h"
#include "shade/shaders_kernel.h"
#include "thermal/radiance_kernel.h"

enum { NO_INSTANCE = INT32_MAX };

// One finish of those that the points are made of.
typedef struct Basking {
    const Balance *balance;
    const unsigned *lanes; // that it lies in
    vfloat sun[BATCH];     // kelvin of its beams, after their shadows
} Basking;

// Room for the steps' own use. Nothing in it outlasts one.
typedef union Scratch {
    struct {
        vfloat3 place[BATCH];
        vfloat size[BATCH], shown[BATCH];
        Mottle mottle[2][BATCH];
        vfloat values[16][BATCH];
    };
    struct {
        Receivers probes;
        vfloat shade[2][BATCH], distance[2][BATCH], open[BATCH];
        vfloat throughout[BATCH], change[BATCH], part[BATCH], worth[BATCH];
    };
    struct Mirroring {
        vfloat3 origin[BATCH], direction[BATCH];
        vfloat distance[BATCH], second[BATCH], third[BATCH], seen[BATCH], sum[BATCH], rays[BATCH];
        vint thing[BATCH], triangle[BATCH], material[BATCH];
        Batch batch;
        vfloat shares[2][BATCH], footprint[BATCH];
        vint triangles[BATCH];
        union {
            MeshPoints mesh;
            GroundPoints ground;
        };
    } mirroring;
} Scratch;

// It lies in Shading.bench, since it is too much for a stack.
typedef struct Lighting {
    // The caller gives these:
    const Shading *shading;
    const Batch *batch;
    int count;
    const unsigned *wanted;
    int32_t instance;      // that the points lie on, or NO_INSTANCE
    Receivers *receivers;  // where they are
    Receivers leaves;      // room for those of foliage
    const vfloat3 *normal; // NULL for foliage, which faces every way
    const vint *samples;   // as in MeshPoints; NULL if each point stands for a whole pixel
    const vfloat *waves;   // how high they are, from 1 on open water; NULL where there is none
    bool is_wet_street;
    vfloat3 ray[BATCH];  // unit
    vfloat pixel[BATCH]; // metres that one spans
    vfloat size[BATCH];  // metres that a pixel blurs over
    vfloat half_time[BATCH];
    Basking finishes[COVER_COUNT];
    int finish_count;
    Emitter emitter[BATCH];
    vfloat roughness[BATCH]; // the deviation of the slopes that are too small to see
    // The steps find these. What has not stood for long counts less for warmth than for reflections:
    Mottle mottle[BATCH], road_mottle[BATCH];
    vfloat3 wavy_normal[BATCH];
    vfloat sun_open[BATCH];                  // now
    vfloat sky_open[BATCH], sky_seen[BATCH]; // for warmth, and for reflections
    bool has_glow;                           // whether the next two are set
    vfloat flux[BATCH], glow[BATCH];         // from hot things: W/m² for warmth, and the radiance that white would get
    Scratch scratch;
} Lighting;

_Static_assert(sizeof(Lighting) <= BENCH_BYTES, "it fits the bench");

// sunshade_kernel.c: sets `sun_open`, and each finish's `sun`.
void per_isa(find_sunshine)(Lighting *lighting);

// cover_kernel.c: multiplies `sky_open` and `sky_seen` by what other things and trees leave of the sky.
void per_isa(find_sky_cover)(Lighting *lighting);

// glow_kernel.c: sets `has_glow`, `flux` and `glow`.
void per_isa(find_glow)(Lighting *lighting);

// mirror_kernel.c: puts in `radiance`, which leaves the points, what they mirror in place of plain sky and ground.
void per_isa(add_mirrored)(Lighting *lighting, vfloat radiance[BATCH]);

// wear_kernel.c: sets `mottle` and `road_mottle` for the ground, frays its roads' edges, and hides sky at kerbs.
void per_isa(find_wear)(Lighting *lighting, GroundPoints *ground);

// Sets both for the ground below the points, without what traffic adds.
void per_isa(find_ground_mottle)(Lighting *lighting);

// open_air_kernel.c: the sky with its clouds, along `ray`.
void per_isa(find_sky)(Lighting *lighting, vfloat radiance[BATCH]);

// Points `normal` to one with waves, and adds to `roughness` those that are too small.
void per_isa(add_waves)(Lighting *lighting);

// How much of its full effect a thing has had that has stood for so many seconds.
SIMD_INLINE vfloat settled_share(float stood, vfloat half_time)
{
    return stood < FOR_EVER ? stood / (half_time + stood) : vf_splat(1);
}

// The lanes whose points lie in a box.
SIMD_INLINE vmask lie_within(const Aabb *bounds, vfloat3 point)
{
    const vfloat3 above = vf3_sub(point, vf3_splat(bounds->low)), below = vf3_sub(vf3_splat(bounds->high), point);
    return vf_less_equal(vf_splat(0),
                         vf_min(vf_min(vf_min(above.x, below.x), vf_min(above.y, below.y)), vf_min(above.z, below.z)));
}

// A search for the items whose boxes hold any of a vector of points. They come in an order that no lane bears on.
typedef struct PointSearch {
    const ItemTree *tree;
    vfloat3 point;
    Aabb around;
    int waiting;
    int32_t stack[WIDE_TREE_WAITING];
} PointSearch;

SIMD_INLINE void search_begin(PointSearch *search, const ItemTree *tree, vfloat3 point)
{
    search->tree = tree;
    search->point = point;
    search->around = (Aabb){{vf_least(point.x), vf_least(point.y), vf_least(point.z)},
                            {vf_greatest(point.x), vf_greatest(point.y), vf_greatest(point.z)}};
    search->waiting = tree->wide.nodes.count > 0;
    search->stack[0] = 0;
}

SIMD_INLINE unsigned overlapping_children(const WideNode *node, const Aabb *box)
{
    unsigned overlapping = 0;
    UNROLL
    for (int first = 0; first < WIDE; first += LANES) {
        vfloat gap = vf_splat(0);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            gap = vf_max(gap, vf_max(vf_load(node->planes[0][axis] + first) - box->high[axis],
                                     box->low[axis] - vf_load(node->planes[1][axis] + first)));
        overlapping |= vm_bits(vf_equal(gap, vf_splat(0))) << first;
    }
    return overlapping;
}

// The next one's number, or -1.
SIMD_INLINE int32_t next_around(PointSearch *search)
{
    const WideTree *tree = &search->tree->wide;
    while (search->waiting) {
        const int32_t child = search->stack[--search->waiting];
        if (child >= 0) {
            FOR_EACH_LANE (k, overlapping_children(&tree->nodes.items[child], &search->around))
                search->stack[search->waiting++] = tree->nodes.items[child].children[k];
        } else if (vm_any(lie_within(&tree->leaves.items[~child].bounds, search->point))) {
            return (int32_t)item_in_leaf(search->tree, ~child);
        }
    }
    return -1;
}
