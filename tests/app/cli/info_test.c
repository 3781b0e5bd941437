#include "support/geotiff.h"
#include "support/models.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>

// Returns all that `bolo info` prints, on both streams. `file` is in the test's folder, or "" for none.
static const char *info(const char *file, int status)
{
    return run_program(status, "info %s", *file ? scratch_path(file) : "");
}

static void write_model(void)
{
    scratch_image("paint.tga", 9, true);
    scratch_text("car.mtl", "newmtl body\nmap_Kd paint.tga\nnewmtl window\nthermal glass\n");
    scratch_text("car.obj",
                 "mtllib car.mtl\nv 0 0 0\nv 4 0 0\nv 0 1.5 2\nusemtl body\nf 1 2 3\nusemtl window\nf 3 2 1\n");
}

START_TEST(alone_it_describes_the_build)
{
    const char *output = info("", 0);
    ASSERT_CONTAINS(output, "bolo " BOLO_VERSION "\ninstruction sets: scalar");
    ASSERT_CONTAINS(output, " glass ");
}

START_TEST(a_model_has_its_upright_size_and_its_materials)
{
    write_model();
    const char *output = info("car.obj", 0);
    ASSERT_CONTAINS(output, "size: 4 x 2 x 1.5 m");
    ASSERT_CONTAINS(output, "triangles: 2\n");
    ASSERT_CONTAINS(output, "\"window\"\n    thermal: glass: sun_lag 0.1, max_temperature_black 45");
    ASSERT_CONTAINS(output, "physical: emissivity 0.88, specular 1, conductivity 1, heat_capacity 1.9e+06");
    ASSERT_CONTAINS(output, "its alpha is not used; `cutout = true` would cut away 100%");
}

START_TEST(a_scene_has_its_objects_with_all_layers_applied)
{
    write_model();
    scratch_text("a.ini", "[material body]\nthermal = leaves\n[object car]\nmodel = car.obj\nscale = 2\n");
    const char *output = info("a.ini", 0);
    ASSERT_CONTAINS(output, "object \"car\"\n  id: 1\n");
    ASSERT_CONTAINS(output, "size: 8 x 4 x 3 m");
    ASSERT_CONTAINS(output, "thermal: leaves: surface leaves");
    ck_assert_ptr_null(strstr(output, "alpha is not used"));
}

START_TEST(textures_and_libraries_are_described)
{
    write_model();
    ASSERT_CONTAINS(info("paint.tga", 0), "size: 2 x 2, 8-bit RGBA");
    ASSERT_CONTAINS(info("car.mtl", 0), "materials: 2\n");
}

START_TEST(a_file_cut_short_gives_status_2)
{
    scratch_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nelement face 1\n"
                          "property list uchar int vertex_indices\nend_header\n0\n");
    ASSERT_CONTAINS(info("a.ply", 2), "a.ply: the file is cut short: it is too small for 3 of element vertex");
    scratch_text("b.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\n"
                          "property float y\nproperty float z\nelement face 1\n"
                          "property list uchar int vertex_indices\nend_header\ncut");
    ASSERT_CONTAINS(info("b.ply", 2), "b.ply: the file is cut short: it is too small for 3 of element vertex");
}

START_TEST(a_height_map_has_its_size_range_and_holes)
{
    scratch_geotiff("dem.tif", &(Geotiff){.width = 3,
                                          .height = 2,
                                          .values = (double[]){0, 0, 7, -99, 8, 9.5},
                                          .nodata = "-99",
                                          .scale = {30, 20},
                                          .tie = {0, 0, 0, 1000, 2000}});
    const char *output = info("dem.tif", 0);
    ASSERT_CONTAINS(output, "samples: 3 x 2\nsize: 60 x 20 m\ncell: 30 x 20 m\n");
    ASSERT_CONTAINS(output, "x 1015.000 to 1075.000, y 1970.000 to 1990.000\nvalues: 0 to 9.5\nholes: 1\n");
    ASSERT_CONTAINS(output, "note: 2 samples are 0;");
}

START_TEST(a_scene_has_its_terrain_roads_and_trees)
{
    scratch_text("a.ini", "[terrain]\nsize = 100 50\nforest = 1\n[road main]\npoints = 0 0, 3 4, 3 14\n");
    const char *output = info("a.ini", 0);
    ASSERT_CONTAINS(output, "  bounds: x -50.000 to 50.000, y -25.000 to 25.000\n  heights: 0 to 0 m\n  trees: 1");
    ASSERT_CONTAINS(output, "  material \"trees/");
    ASSERT_CONTAINS(output, "road \"main\"\n  points: 3\n  length: 15 m\n  width: 7 m\n");
}

START_TEST(a_scene_counts_the_triangles_that_a_signature_has_cut)
{
    scratch_text("a.ini", "[object shed]\nmodel = box\nscale = 6\nsignature = building\n");
    const char *output = info("a.ini", 0), *total = strstr(output, "\ntriangles: ");
    ck_assert_ptr_nonnull(total);
    const long count = strtol(total + strlen("\ntriangles: "), NULL, 10);
    char line[80];
    snprintf(line, sizeof line, "  triangles: %ld, cut by its signature from 12\n", count);
    ck_assert_int_gt(count, 12);
    ASSERT_CONTAINS(output, line);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_height_map_has_its_size_range_and_holes);
    tcase_add_test(tests, a_scene_has_its_terrain_roads_and_trees);
    tcase_add_test(tests, alone_it_describes_the_build);
    tcase_add_test(tests, a_model_has_its_upright_size_and_its_materials);
    tcase_add_test(tests, a_scene_has_its_objects_with_all_layers_applied);
    tcase_add_test(tests, textures_and_libraries_are_described);
    tcase_add_test(tests, a_file_cut_short_gives_status_2);
    tcase_add_test(tests, a_scene_counts_the_triangles_that_a_signature_has_cut);
}
