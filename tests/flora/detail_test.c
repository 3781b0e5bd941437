// Plants in frames: how their detail changes, and how they follow the seasons.
#include "api/renderer.h"
#include "raster/plant_detail.h"
#include "scene/scene.h"
#include "support/physical.h"
#include "support/rendering.h"

enum { SIDE = 128 };

#define LONE_TREE \
    "[terrain]\nsize = 12\ncover = dirt\nforest = 1\ntrees_per_hectare = 80\n[camera]\nwidth = 128\nheight = 128\n"

// From below, against the sky. Returns the tree.
static const Plant *face_tree(bolo_renderer *renderer)
{
    render_frame(renderer);
    const Landscape *landscape = renderer->scene->landscape;
    ck_assert_uint_eq(landscape->trees.plants.count, 1);
    const Plant *tree = landscape->trees.plants.items;
    const double x = tree->position[0] + landscape->terrain->corner[0],
                 y = tree->position[1] + landscape->terrain->corner[1];
    set_key(renderer, "camera.position", "%f %f 9", x, y - 200);
    set_key(renderer, "camera.look_at", "%f %f 9", x, y);
    return tree;
}

// Zooming in by a 500th moves no outline by more than a tenth of a pixel, so about as many pixels change at every step.
START_TEST(no_change_of_detail_pops)
{
    bolo_renderer *renderer = renderer_from(NIGHT "sky_temperature = -40\nextinction = 0\n" LONE_TREE);
    set_key(renderer, "terrain.trees", _i ? "conifer" : "broadleaf");
    const Plant *tree = face_tree(renderer);
    const Species *species = &renderer->scene->landscape->trees.species[tree->species];
    static float before[SIDE * SIDE];
    for (int change = 0; change < 2; change++) {
        int most = 0, covered = 0;
        for (int step = -70; step <= 70; step++) {
            const double pixels = species->details[change].min_pixels * pow(1.002, step);
            set_key(renderer, "camera.fov", "%.9f",
                    2 * atan(SIDE / 2.0 * species->height * tree->scale / pixels / 200) * 180 / PI);
            const float *after = render_frame(renderer)->temperature;
            int changed = covered = 0;
            for (int i = 0; i < SIDE * SIDE; i++) {
                changed += fabsf(after[i] - before[i]) > 5;
                covered += after[i] > -20;
            }
            most = step > -70 ? max_int(most, changed) : 0;
            memcpy(before, after, sizeof before);
        }
        ck_assert_int_lt(most, covered / 12);
    }
    bolo_destroy(renderer);
}

static int pixels_of_tree(bolo_renderer *renderer)
{
    const bolo_frame *frame = render_frame(renderer);
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        count += frame->depth[i] > 150 && frame->depth[i] < 250;
    return count;
}

START_TEST(broadleaf_trees_are_bare_in_winter)
{
    static const struct {
        const char *date, *latitude, *season;
        bool is_bare;
    } CASES[] = {{"01-15", "45", "auto", true},  {"07-15", "-45", "auto", true},   {"01-15", "-45", "auto", false},
                 {"01-15", "10", "auto", false}, {"01-15", "45", "summer", false}, {"07-15", "45", "winter", true}};
    bolo_renderer *renderer = renderer_from(NIGHT LONE_TREE "fov = 6\n");
    set_key(renderer, "terrain.trees", "broadleaf");
    face_tree(renderer);
    const int in_leaf = pixels_of_tree(renderer);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        set_key(renderer, "environment.time", "2024-%sT23:00Z", CASES[i].date);
        set_key(renderer, "environment.latitude", "%s", CASES[i].latitude);
        set_key(renderer, "environment.season", "%s", CASES[i].season);
        const int pixels = pixels_of_tree(renderer);
        ck_assert_msg(CASES[i].is_bare ? pixels > in_leaf / 10 && pixels < in_leaf / 2 : pixels == in_leaf, "case %zu",
                      i);
    }
    bolo_destroy(renderer);
}

START_TEST(bushes_keep_off_a_road_and_hedges_line_it)
{
    bolo_renderer *renderer = renderer_from("[camera]\nwidth = 1\nheight = 1\n[terrain]\nsize = 2000\ncover = "
                                            "grass\nbushes_per_hectare = 10\nhedges = 0.5\n"
                                            "[road r]\npoints = -1000 0, 1000 0\nwidth = 6\n");
    render_frame(renderer);
    const Landscape *landscape = renderer->scene->landscape;
    const Flora *flora = landscape->floras[FLORA_TREES];
    double bushes = 0, hedge = 0;
    for (size_t i = 0; i < landscape->trees.plants.count; i++) {
        const Plant *plant = &landscape->trees.plants.items[i];
        const double aside = fabs(plant->position[1] - 1000.0);
        const bool is_hedge = (int)plant->species == flora->tree_count + flora->bush_count;
        ck_assert(aside > 3.5 && (!is_hedge || aside < 8));
        *(is_hedge ? &hedge : &bushes) += is_hedge ? HEDGE_LENGTH * plant->scale : 1;
    }
    ck_assert_double_eq_tol(bushes / 400, 10, 2);
    ck_assert_double_eq_tol(hedge / 4000, 0.5, 0.15);
    bolo_destroy(renderer);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_change_of_detail_pops, 0, 2);
    tcase_add_test(tests, broadleaf_trees_are_bare_in_winter);
    tcase_add_test(tests, bushes_keep_off_a_road_and_hedges_line_it);
}
