#include "api/renderer.h"
#include "inspect/ground_path.h"
#include "support/rendering.h"

START_TEST(a_triangles_number_tells_its_node_in_the_largest_terrain)
{
    Terrain terrain = {.cell = {2, 3}, .level_count = MAX_TERRAIN_LEVELS};
    for (int level = 0; level < MAX_TERRAIN_LEVELS; level++)
        terrain.levels[level].columns = terrain.levels[level].rows = 1 << (MAX_TERRAIN_LEVELS - 1 - level);
    for (int i = 0; i < 1000; i++) {
        const int level = (int)(random_bits() % MAX_TERRAIN_LEVELS), index = (int)(random_bits() % NODE_TRIANGLES);
        const uint64_t side = (uint64_t)terrain.levels[level].rows;
        const NodePlace node = {level, (int)(random_bits() % side), (int)(random_bits() % side)};
        const double cells = PATCH_CELLS << level, astray = random_between(-100, 100);
        const Vec3 point = {(node.column + astray) * 2 * cells, (node.row - astray) * 3 * cells, 0};
        int found_index;
        const NodePlace found = node_of_triangle(&terrain, first_triangle_number(node) + index, point, &found_index);
        ck_assert(found.level == level && found.column == node.column && found.row == node.row && found_index == index);
    }
}

// From 2 m up with a focal length of 100 pixels, level ground y pixels below the horizon is 200 / y metres away.
START_TEST(a_path_grows_as_the_ground_is_seen_edge_on)
{
    bolo_renderer *renderer = renderer_from("[terrain]\nsize = 10000\n");
    render_frame(renderer);
    const Terrain *terrain = renderer->scene->landscape->terrain;
    const View view = {.eye = {0, 0, 2},
                       .to_screen = {{{100, 0, 0}, {0, 0, -100}, {0, 1, 0}}},
                       .near = 0.1F,
                       .far = 1e5F,
                       .focal_length = 100,
                       .width = 100,
                       .height = 100,
                       .samples = 1,
                       .reach = 2};
    PathFinder finder;
    path_finder_init(&finder, terrain, &view);
    // The one north of the diagonal, in a cell that reaches from behind the eye to the terrain's far edge.
    const int32_t triangle = first_triangle_number(root_place(terrain)) + 1;
    for (int halvings = 0; halvings < 7; halvings++) {
        const double y = ldexp(8, -halvings);
        const GroundPath path = find_ground_path(&finder, triangle, (float)(y / 200), 0, y, true);
        ck_assert_double_eq_tol(path.middle, y / 200, 1e-7);
        ck_assert_double_eq_tol(path.least, (y - 1.0 / 256) / 200, 1e-7);
        ck_assert_double_eq_tol(path.most, (y + 1.0 / 256) / 200, 1e-7);
        ck_assert_double_eq_tol(path.length, 100 / (256 * y), 1e-3);
    }
    ck_assert(find_ground_path(&finder, triangle, 1e-3F, 0, -0.5, false).middle < 0); // above the horizon
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_triangles_number_tells_its_node_in_the_largest_terrain);
    tcase_add_test(tests, a_path_grows_as_the_ground_is_seen_edge_on);
}
