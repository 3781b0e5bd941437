// A scene as it lies on the GPU: its meshes with their materials, and where its objects stand.
#pragma once

#include "bounds.h"
#include "ground.h"
#include "meshes.h"
#include "textures.h"
#include "world/world.h"

enum { NO_SUN = -1 };

// The triangles of one material.
typedef struct Part {
    size_t first_cluster, end_cluster;
    Variant variant; // with every feature that the material may need
    GLuint block, textures[UNIT_MASK + 1];
    int suns[2]; // of its finish and its mask's, among the stage's lags; or NO_SUN
    bool two_sided;
} Part;

// What copies have in common: an object, or one level of detail of a plant.
typedef struct Prop {
    GlMesh mesh;
    ARRAY(Part) parts;
    ARRAY(int) suns; // all that its parts use
    GLuint spots;
} Prop;

typedef struct Placed {
    size_t prop;
    bool visible;
    Affine to_world;
    Bounds bounds;
} Placed;

// Whatever changes this calls for stage_build.
typedef struct StageStamp {
    uint64_t revision, object_revision;
    size_t instance_count;
    bolo_id last_id;
    double dirt_sun_lag, road_sun_lag;
} StageStamp;

// All zero is an empty one.
typedef struct GlStage {
    const Scene *scene; // NULL until it is built
    World world;
    Meadow meadow;
    Scenery scenery;
    StageStamp stamp;
    GlMeshes meshes;
    GlImages images;
    ARRAY(Prop) props;
    size_t first_tree_prop, first_tuft_prop; // MAX_PLANT_PARTS for each species
    Ground ground;
    int ground_suns[2];   // of dirt and roads
    ARRAY(double) lags;   // each once
    ARRAY(Placed) placed; // as the scene's instances
    ARRAY(Bounds) moved;  // where objects came or went in the latest stage_place_objects
} GlStage;

bool stage_is_current(const GlStage *stage, const Scene *scene);

// The world and the scenery are those of `scene`. Meshes and images that an earlier build uploaded are used again.
bool stage_build(GlStage *stage, const Scene *scene, Report *report);
bool stage_place_objects(GlStage *stage, Report *report);
void stage_free(GlStage *stage);
