#include "asset/material_rules.h"
#include "asset/shapes.h"
#include "base/hash.h"
#include "flora/flora.h"
#include "scene/scene.h"
#include "support/models.h"

// Of the flora that was prepared last.
static PlantMaterials *materials;

static const Material *materials_of(const PlantDetail *detail)
{
    return detail->is_solid ? materials->solid.items : materials->owners[FLORA_TREES]->materials.items;
}

// `rule` may be NULL.
static Flora *prepared(Flora *flora, const char *pattern, const MaterialSpec *rule)
{
    Report report = {0};
    ck_assert_ptr_nonnull(flora);
    MaterialLibrary *rules = material_library_create(&report);
    if (rule)
        material_spec_apply(material_library_add(rules, pattern, &report), rule);
    TextureCache textures = {0};
    shared_release(materials);
    ASSERT_OK(rules_index(rules, &report) &&
                  (materials = plant_materials_create((Flora *[FLORA_KINDS]){flora}, rules, &textures, &report)),
              report);
    texture_cache_free(&textures);
    shared_release(rules);
    return flora;
}

static Flora *trees_of(TreeKind kind, const Model *model)
{
    Report report = {0};
    Flora *flora = flora_create_trees(kind, model, 0, &report);
    ASSERT_OK(flora, report);
    return prepared(flora, NULL, NULL);
}

static const Material *material_named(const Flora *flora, int detail, const char *name)
{
    const Material *material = materials_of(&flora->species[0].details[detail]);
    for (size_t i = 0; i < materials->solid.count; i++)
        if (strcmp(material[i].name, name) == 0)
            return &material[i];
    ck_abort_msg("no material '%s'", name);
    return NULL;
}

// The area that a detail hides, without cut-outs, on average over three sides.
static double hidden_area(const Species *species, int detail)
{
    enum { GRID = 300, VIEWS = 3 };
    const PlantDetail *drawn = &species->details[detail];
    double pixel = 2.02 * vec3_length(vec3_from_floats(species->box.extent)) / GRID, area = 0;
    for (int view = 0; view < VIEWS; view++) {
        bool hit[GRID][GRID] = {0};
        Mat3 turn = mat3_from_euler((Vec3){0, 0, 180.0 * view / VIEWS});
        for (size_t i = 0; i < drawn->model->mesh.triangle_count; i++) {
            Vec3 p[3];
            for (int k = 0; k < 3; k++) {
                p[k] = affine_apply(&species->to_plant, vec3_from_floats(corner_vertex(drawn->model, i, k)->position));
                p[k] = vec3_scale(mat3_apply(&turn, vec3_sub(p[k], vec3_from_floats(species->box.centre))), 1 / pixel);
            }
            Vec3 a = vec3_sub(p[1], p[0]), b = vec3_sub(p[2], p[0]), low = vec3_min(p[0], vec3_min(p[1], p[2]));
            Vec3 high = vec3_max(p[0], vec3_max(p[1], p[2]));
            double facing = a.x * b.z - a.z * b.x;
            if (facing < 0 && !materials_of(drawn)[drawn->model->mesh.triangles[i].material].two_sided)
                continue;
            for (int z = (int)ceil(low.z); z <= high.z; z++) {
                for (int x = (int)ceil(low.x); x <= high.x; x++) {
                    double u = ((x - p[0].x) * b.z - (z - p[0].z) * b.x) / facing;
                    double v = (a.x * (z - p[0].z) - a.z * (x - p[0].x)) / facing;
                    bool *seen = &hit[z + GRID / 2][x + GRID / 2];
                    if (u >= 0 && v >= 0 && u + v <= 1 && !*seen) {
                        *seen = true;
                        area += pixel * pixel / VIEWS;
                    }
                }
            }
        }
    }
    return area;
}

static void assert_details_agree(const Species *species, double tolerance)
{
    double area = hidden_area(species, 0);
    for (int k = 1; k < species->detail_count; k++) {
        const PlantDetail *coarse = &species->details[k], *fine = coarse - 1;
        ck_assert_float_lt(coarse->min_pixels, fine->min_pixels);
        ck_assert_double_eq_tol(hidden_area(species, k) / area, 1, tolerance);
    }
    ck_assert_float_eq(species->details[species->detail_count - 1].min_pixels, 0);
}

START_TEST(generated_trees_hide_as_much_at_every_detail)
{
    static const size_t MOST_TRIANGLES[] = {9000, 3000, 500, 50, 12};
    Flora *flora = trees_of(TREES_MIXED, NULL);
    ck_assert_int_eq(flora->tree_count, 6);
    for (const Species *species = flora->species; species < flora->species + flora->tree_count; species++) {
        ck_assert_int_eq(species->detail_count, 5);
        ck_assert(species->height > 12 && species->height < 22);
        assert_details_agree(species, 0.2);
        for (int k = 0; k < 5; k++)
            ck_assert_uint_le(species->details[k].model->mesh.triangle_count, MOST_TRIANGLES[k]);
        ck_assert_double_lt(species->details[3].model->low.z, -0.5);
        ck_assert_uint_eq(species->details[4].model->meshlets.clusters.count, 1);
        ck_assert_double_gt(model_volume(species->details[4].model), 0);
    }
    flora_destroy(flora);
}

START_TEST(bushes_and_bare_trees_do_too)
{
    Flora *flora = prepared(flora_create_trees(TREES_BROADLEAF, NULL, WITH_BUSHES, &(Report){0}), NULL, NULL);
    ck_assert_int_eq(flora->first_in_winter, INDIVIDUALS + BUSH_INDIVIDUALS + 1);
    for (int i = INDIVIDUALS; i < flora->first_in_winter; i++) {
        ck_assert(flora->species[i].height > 1.3F && flora->species[i].height < 3);
        assert_details_agree(&flora->species[i], 0.25);
    }
    for (int i = 0; i < INDIVIDUALS; i++) {
        const Species *bare = &flora->species[flora->first_in_winter + i];
        ck_assert_double_lt(hidden_area(bare, 0), 0.5 * hidden_area(&flora->species[i], 0));
        assert_details_agree(bare, 0.35);
    }
    flora_destroy(flora);
}

START_TEST(street_trees_do_too_in_both_seasons)
{
    Flora *flora = prepared(flora_create_trees(TREES_NONE, NULL, WITH_SAPLINGS | WITH_LIMES, &(Report){0}), NULL, NULL);
    ck_assert_int_eq(flora->first_in_winter, 2 * INDIVIDUALS);
    for (int i = 0; i < flora->first_in_winter; i += 2) {
        const Species *green = &flora->species[i], *bare = green + flora->first_in_winter;
        ck_assert_double_eq_tol(green->height / (i < flora->first_lime ? 7 : 13), 1, 0.15);
        ck_assert_double_lt(hidden_area(bare, 0), 0.5 * hidden_area(green, 0));
        assert_details_agree(green, 0.25);
        assert_details_agree(bare, 0.35);
    }
    flora_destroy(flora);
}

START_TEST(a_tuft_is_one_meshlet_of_grass)
{
    Flora *flora = prepared(flora_create_grass(&(Report){0}), NULL, NULL);
    for (const Species *species = flora->species; species < flora->species + flora->count; species++) {
        ck_assert(species->height > 0.15F && species->height < 0.35F);
        assert_details_agree(species, 0.4);
        ck_assert_uint_eq(species->details[0].model->meshlets.clusters.items[0].meshlet_count, 1);
    }
    ck_assert_int_eq(material_named(flora, 0, "blades")->finish.surface, SURFACE_GRASS);
    flora_destroy(flora);
}

// Not a check of the shapes, but of their being the same with every compiler and CPU.
START_TEST(generated_trees_have_the_same_bits_everywhere)
{
    Flora *flora = trees_of(TREES_MIXED, NULL);
    uint64_t hash = 0;
    for (int i = 0; i < flora->count; i++) {
        for (int k = 0; k < flora->species[i].detail_count; k++) {
            const Mesh *mesh = &flora->species[i].details[k].model->mesh;
            hash = hash_bytes(hash, mesh->vertices, mesh->vertex_count * sizeof(Vertex));
        }
    }
    ck_assert_uint_eq(hash, 10663272298913370778U);
    flora_destroy(flora);
}

START_TEST(rules_reach_every_detail)
{
    Flora *flora = trees_of(TREES_CONIFER, NULL);
    ck_assert_int_eq(material_named(flora, 0, "trunk")->finish.surface, SURFACE_TRUNK);
    prepared(flora, "trees/trunk", &(MaterialSpec){.given = MATERIAL_SURFACE, .finish.surface = SURFACE_FIXED});
    for (int k = 0; k < flora->species[0].detail_count; k++) {
        ck_assert_int_eq(material_named(flora, k, "trunk")->finish.surface, SURFACE_FIXED);
        ck_assert_int_eq(material_named(flora, k, "leaves")->finish.surface, SURFACE_LEAVES);
    }
    flora_destroy(flora);
}

// An image whose right half is `alpha` and whose left half is opaque.
static ImageUse half_alpha(uint8_t alpha)
{
    Image *image = image_create(2, 1, 2, 8, 1, &(Report){0});
    memcpy(image->levels[0], (uint8_t[]){255, 255, 255, alpha}, 4);
    return (ImageUse){.image = image};
}

// A wall 2 m wide and 3 m high, with y up, whose material is `spec`.
static Model *wall_of(const char *name, MaterialSpec spec)
{
    Report report = {0};
    MaterialLibrary *library = material_library_create(&report);
    material_spec_apply(material_library_add(library, name, &report), &spec);
    material_spec_free(&spec);
    Mesh mesh;
    ASSERT_OK(mesh_create(&mesh, 4, 2, &report), report);
    for (int k = 0; k < 4; k++)
        mesh.vertices[k] = (Vertex){{k & 1 ? 1 : -1, k & 2 ? 3 : 0, 0}, .u = (float)(k & 1)};
    memcpy(mesh.triangles, (Triangle[]){{{0, 1, 2}, 0}, {{1, 3, 2}, 0}}, sizeof(Triangle[2]));
    Model *model = model_create(&mesh, library, (Vec3){0}, AXIS_Y, &report);
    shared_release(library);
    return model;
}

START_TEST(a_users_materials_are_sorted_into_leaves_and_trunk)
{
    static const struct {
        const char *name;
        int alpha; // -1 for no texture
        Fields given;
        SurfaceKind surface;
    } CASES[] = {{"Bark", 255, 0, SURFACE_TRUNK},
                 {"Branch", 0, 0, SURFACE_LEAVES},
                 {"Birch_LEAF.001", -1, 0, SURFACE_LEAVES},
                 {"leaf", -1, MATERIAL_SURFACE, SURFACE_OBJECT}};
    MaterialSpec spec = {.given = CASES[_i].given};
    if (CASES[_i].alpha >= 0) {
        spec.given |= MATERIAL_ALBEDO_MAP;
        spec.albedo_map = half_alpha((uint8_t)CASES[_i].alpha);
    }
    Model *model = wall_of(CASES[_i].name, spec);
    Flora *flora = trees_of(TREES_MODEL, model);
    const Species *species = flora->species;
    bool is_cut = CASES[_i].alpha == 0;
    ck_assert_float_eq_tol(species->height, 3, 1e-3F);
    ck_assert_int_eq(material_named(flora, 0, CASES[_i].name)->finish.surface, CASES[_i].surface);
    ck_assert((material_named(flora, 0, CASES[_i].name)->opacity_map != NULL) == is_cut);
    ck_assert_ptr_null(material_named(flora, 1, CASES[_i].name)->opacity_map);
    // From all sides, a wall shows 2 / pi of its area on average.
    ck_assert_double_eq_tol(hidden_area(species, 1) / (6 * 2 / PI), is_cut ? 0.5 : 1, 0.1);
    flora_destroy(flora);
    shared_release(model);
}

START_TEST(a_heavy_model_is_thinned)
{
    Flora *grown = trees_of(TREES_BROADLEAF, NULL), *flora = trees_of(TREES_MODEL, grown->species[0].details[0].model);
    ck_assert_int_eq(flora->species[0].detail_count, 5);
    ck_assert_uint_lt(flora->species[0].details[1].model->mesh.triangle_count, 2800);
    ck_assert_uint_lt(flora->species[0].details[2].model->mesh.triangle_count, 600);
    assert_details_agree(flora->species, 0.25);
    flora_destroy(flora);
    flora_destroy(grown);
}

START_TEST(a_model_without_an_outline_is_drawn_as_it_is)
{
    Model *plane = shape_create("plane", &(Report){0});
    Flora *flora = trees_of(TREES_MODEL, plane);
    ck_assert_int_eq(flora->species[0].detail_count, 1);
    ck_assert_float_eq(flora->species[0].details[0].min_pixels, 0);
    flora_destroy(flora);
    shared_release(plane);
}

START_TEST(real_trees_have_cut_out_leaves)
{
    static const char *const TREES[][3] = {{"models/oak_tree/oak_tree.obj", "Bark", "Branch_1"},
                                           {"models/pine_tree/pine_tree.obj", "Bark_001", "Branch_2"}};
    const char *path = optional_data(TREES[_i][0]);
    if (!path)
        return;
    Model *model = load_model(path);
    Flora *flora = trees_of(TREES_MODEL, model);
    ck_assert_int_eq(material_named(flora, 0, TREES[_i][1])->finish.surface, SURFACE_TRUNK);
    ck_assert_ptr_nonnull(material_named(flora, 0, TREES[_i][2])->opacity_map);
    ck_assert_int_eq(flora->species[0].detail_count, 3);
    flora_destroy(flora);
    shared_release(model);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, generated_trees_hide_as_much_at_every_detail);
    tcase_add_test(tests, bushes_and_bare_trees_do_too);
    tcase_add_test(tests, street_trees_do_too_in_both_seasons);
    tcase_add_test(tests, a_tuft_is_one_meshlet_of_grass);
    tcase_add_test(tests, generated_trees_have_the_same_bits_everywhere);
    tcase_add_test(tests, rules_reach_every_detail);
    tcase_add_loop_test(tests, a_users_materials_are_sorted_into_leaves_and_trunk, 0, 4);
    tcase_add_test(tests, a_heavy_model_is_thinned);
    tcase_add_test(tests, a_model_without_an_outline_is_drawn_as_it_is);
    tcase_add_loop_test(tests, real_trees_have_cut_out_leaves, 0, 2);
}
