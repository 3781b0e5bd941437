#include "inspect/ground_path.h"

#include "asset/model.h"
#include "raster/leeway.h"

void path_finder_init(PathFinder *finder, const Terrain *terrain, const View *view)
{
    finder->view = terrain_view(terrain, view, false);
    finder->to_world = mat3_inverse(&view->to_screen);
    finder->node = -1;
    node_mesh_init(&finder->mesh);
}

// As offsets from the eye.
static void find_corners(PathFinder *finder, int32_t triangle, Vec3 near_point, Vec3 corners[3])
{
    const TerrainView *view = &finder->view;
    if (!is_node_triangle(triangle)) {
        for (int k = 0; k < 3; k++)
            corners[k] = vec3_sub(mesh_corner(&view->terrain->pavements->mesh, (size_t)triangle, k), view->eye);
        return;
    }
    int index;
    const NodePlace node = node_of_triangle(view->terrain, triangle, vec3_add(view->eye, near_point), &index);
    NodeMesh *mesh = &finder->mesh;
    if (finder->node != node_number(node))
        terrain_node_mesh(view, node, mesh);
    finder->node = node_number(node);
    for (int k = 0; k < 3; k++) {
        int vertex = mesh->triangles[index].corner[k];
        corners[k] = (Vec3){mesh->x[vertex], mesh->y[vertex], mesh->z[vertex]};
    }
}

GroundPath find_ground_path(PathFinder *finder, int32_t triangle, float nearness, double x, double y, bool is_covered)
{
    const View *view = finder->view.view;
    const bool orthographic = view->orthographic;
    const double distance = view_nearness(view, nearness), spread = orthographic ? 1 : distance;
    Vec3 corners[3];
    find_corners(finder, triangle & INT32_MAX, mat3_apply(&finder->to_world, (Vec3){x * spread, y * spread, distance}),
                 corners);

    // In homogeneous pixels, where the inverse of the corners gives their shares: Olano and Greer (1997).
    Mat3 screen;
    double depths[3], farthest = INFINITY, nearest = -INFINITY;
    for (int k = 0; k < 3; k++) {
        screen.row[k] = mat3_apply(&view->to_screen, corners[k]);
        depths[k] = screen.row[k].z;
        screen.row[k].z = orthographic ? 1 : depths[k];
        double own = view_nearness(view, (float)max_double(depths[k], view->near));
        farthest = min_double(farthest, own);
        nearest = max_double(nearest, own);
    }
    const Mat3 shares = mat3_inverse_transpose(&screen);
    const Vec3 centre = {x, y, 1};
    Vec3 plane = {0};
    double lever = 0; // outside a triangle, its corners' errors grow
    for (int k = 0; k < 3; k++) {
        plane = vec3_add(plane, vec3_scale(shares.row[k], orthographic ? -depths[k] : 1));
        lever += fabs(vec3_dot(shares.row[k], centre) * screen.row[k].z);
    }
    if (!vec3_is_finite(plane))
        return (GroundPath){nearness, nearness, nearness, 0};

    const double snap = (view->reach - 1.0) / SUBPIXELS; // these corners are not snapped by us
    const double reach = (is_covered ? 1 : min_double(lever, LEEWAY_LEVER)) * snap * (fabs(plane.x) + fabs(plane.y));
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = vec3_dot(plane, centre) + (k - 1) * reach;
        along[k] = is_covered ? clamp_double(along[k], farthest, nearest) : along[k];
    }
    const double longer = max_double(along[1] - along[0], along[2] - along[1]);
    return (GroundPath){(float)along[0], (float)along[1], (float)along[2],
                        (float)(view->focal_length * longer / (orthographic ? 1 : fabs(along[1]) + 1e-30))};
}
