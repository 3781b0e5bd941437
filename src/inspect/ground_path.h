// Where a GPU may shade the ground. It extends each triangle to the pixel's centre, so on one that is seen edge on, a
// snapped corner moves that point far along the ray.
#pragma once

#include "raster/terrain_detail.h"

// Along the ray through a pixel's centre, in nearness. It is negative where the ray meets the plane behind the eye.
typedef struct GroundPath {
    float least, middle, most;
    float length; // the longer way from the middle, in the metres that a pixel spans there
} GroundPath;

// Keeps the latest node, since neighbouring pixels mostly see the same.
typedef struct PathFinder {
    TerrainView view;
    Mat3 to_world; // from the screen
    int32_t node;  // that `mesh` is of
    NodeMesh mesh;
} PathFinder;

void path_finder_init(PathFinder *finder, const Terrain *terrain, const View *view);

// For a `triangle` of a peeled layer, which a sample of the pixel sees at about that `nearness`. (x, y) is the pixel's
// centre, from the image's. If it `is_covered`, the path stays within the triangle.
GroundPath find_ground_path(PathFinder *finder, int32_t triangle, float nearness, double x, double y, bool is_covered);
