// Collada 1.4.1 and 1.5, by their specifications and as exporters write them.
#include "io/model/model_checks.h"

#include <stdio.h>

#define PARAMS_2 "<param name='S' type='float'/><param name='T' type='float'/>"
#define PARAMS_3 "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>"
#define SOURCE(id, count, stride, floats, values)                                                            \
    "<source id='" id "'><float_array id='" id "a' count='" #floats "'>" values "</float_array>"             \
    "<technique_common><accessor source='#" id "a' count='" #count "' stride='" #stride "'>" PARAMS_##stride \
        "</accessor></technique_common></source>"
#define INPUT(semantic, id, offset, more) \
    "<input semantic='" semantic "' source='#" id "' offset='" #offset "' " more "/>"
#define CORNERS INPUT("VERTEX", "v", 0, "")
#define POSITIONS "<input semantic='POSITION' source='#p'/>"
#define VERTICES "<vertices id='v'>" POSITIONS "</vertices>"
#define TRIANGLES(inputs, indices) "<triangles count='2' material='s'>" inputs "<p>" indices "</p></triangles>"
#define SQUARE VERTICES TRIANGLES(CORNERS, "0 1 2 0 2 3")

#define EFFECT(id, parameters, shader)                                             \
    "<effect id='" id "'><profile_COMMON>" parameters "<technique sid='t'>" shader \
    "</technique></profile_COMMON></effect>"
#define LAMBERT(diffuse, more) "<lambert><diffuse>" diffuse "</diffuse>" more "</lambert>"
#define TEXTURE(name) "<texture texture='" name "' texcoord='UVMap'/>"
#define SAMPLER(wrap)                                                                      \
    "<newparam sid='su'><surface type='2D'><init_from>im</init_from></surface></newparam>" \
    "<newparam sid='sa'><sampler2D><source>su</source>" wrap "</sampler2D></newparam>"
#define BIND(material, more)                                                                      \
    "<bind_material><technique_common><instance_material symbol='s' target='#" material "'>" more \
    "</instance_material></technique_common></bind_material>"
#define INSTANCE(binding) "<instance_geometry url='#g'>" binding "</instance_geometry>"
#define NODE(contents) "<node>" contents "</node>"

// What is left NULL makes a square of 2 m, with the textured material 'paint'. The material 'red' is there too.
typedef struct Dae {
    const char *image, *effect, *mesh, *libraries, *nodes;
} Dae;

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static const char *write_dae(Dae dae)
{
    static char text[8192];
    scratch_image("a&b.png", 128, true);
    // clang-format off
    snprintf(text, sizeof text,
        "<?xml version='1.0'?>\n<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"
        "<asset><up_axis>Z_UP</up_axis></asset><library_images><image id='im'>%s</image></library_images>\n"
        "<library_effects>%s" EFFECT("redfx", "", LAMBERT("<color>1 0 0</color>", "")) "</library_effects>"
        "<library_materials><material id='paint' name='paint'><instance_effect url='#fx'/></material>"
        "<material id='red' name='red'><instance_effect url='#redfx'/></material></library_materials>\n"
        "<library_geometries><geometry id='g'><mesh>" SOURCE("p", 4, 3, 12, "-1 -1 0 1 -1 0 1 1 0 -1 1 0")
        SOURCE("up", 4, 3, 12, "0 0 1 0 0 1 0 0 1 0 0 1") SOURCE("down", 1, 3, 3, "0 0 -1")
        SOURCE("uv", 4, 2, 8, "0 0 1 0 1 1 0 1") SOURCE("flipped", 4, 2, 8, "1 0 0 0 0 1 1 1")
        "%s</mesh></geometry></library_geometries>\n%s<library_visual_scenes><visual_scene id='w'>%s</visual_scene>"
        "</library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>",
        or_else(dae.image, "<init_from>a&amp;b.png</init_from>"),
        or_else(dae.effect, EFFECT("fx", SAMPLER(""), LAMBERT(TEXTURE("sa"), ""))), or_else(dae.mesh, SQUARE),
        or_else(dae.libraries, ""), or_else(dae.nodes, NODE(INSTANCE(BIND("paint", "")))));
    // clang-format on
    return scratch_text("m.dae", text);
}

// ---- Faces ----------------------------------------------------------------------------------------------------------

static const char *const SQUARES[] = {
    SQUARE,
    "<vertices id='v'><input semantic='NORMAL' source='#up'/>" POSITIONS
    "</vertices>" TRIANGLES(CORNERS, "0 1 2 0 2 3"),
    VERTICES TRIANGLES(INPUT("NORMAL", "up", 0, "") INPUT("VERTEX", "v", 1, ""), "0 0 0 1 0 2 0 0 0 2 0 3"),
    VERTICES TRIANGLES(CORNERS INPUT("TEXTANGENT", "up", 1, ""), "0 9 1 9 2 9 0 9 2 9 3 9"),
    VERTICES TRIANGLES(CORNERS, "\n0 1 2 <!-- and -->\t0 2 3\n"),
    VERTICES "<polylist count='1'>" CORNERS "<vcount>4</vcount><p>0 1 2 3</p></polylist>",
    VERTICES "<polygons count='1'>" CORNERS "<p>0 1 2 3</p></polygons>",
    VERTICES "<polygons count='7'>" CORNERS "<p>0 1 2</p><p>0 2 3</p></polygons>",
    VERTICES "<trifans count='1'>" CORNERS "<p>0 1 2 3</p></trifans>",
    VERTICES "<tristrips count='1'>" CORNERS "<p>0 1 3 2</p></tristrips>",
    // SketchUp's edges, an empty list, and lists that differ in their inputs.
    VERTICES "<lines count='1'>" CORNERS "<p>0 1</p></lines><triangles count='0'/>"
             "<triangles count='1'>" CORNERS "<p>0 1 2</p></triangles>"
             "<triangles count='1'>" CORNERS INPUT("NORMAL", "up", 0, "") "<p>0 2 3</p></triangles>",
    // SketchUp's mirrored components wind the wrong way for their normals.
    VERTICES TRIANGLES(CORNERS INPUT("NORMAL", "up", 0, ""), "0 2 1 0 3 2"),
};

START_TEST(every_kind_of_face_gives_the_square)
{
    Model *model = load_model(write_dae((Dae){.mesh = SQUARES[_i]}));
    ck_assert_uint_eq(model->mesh.triangle_count, 2);
    ck_assert_double_eq_tol(model_area(model), 4, 1e-6);
    for (size_t i = 0; i < 2; i++) {
        ASSERT_NEAR_VEC3(mesh_face_normal(&model->mesh, i), 0, 0, 1, 1e-6);
        ASSERT_NEAR_VEC3(vec3_from_floats(corner_vertex(model, i, 0)->normal), 0, 0, 1, 1e-6);
    }
    shared_release(model);
}

START_TEST(the_bound_uv_set_counts_however_sets_are_numbered)
{
    static const int SETS[][2] = {{0, 1}, {1, 0}, {1, 2}, {7, 3}}; // of 'flipped' and of 'uv'
    char mesh[1024], nodes[1024];
    snprintf(mesh, sizeof mesh,
             VERTICES TRIANGLES(CORNERS INPUT("TEXCOORD", "flipped", 0, "set='%d'")
                                    INPUT("TEXCOORD", "uv", 0, "set='%d'"),
                                "0 1 2 0 2 3"),
             SETS[_i][0], SETS[_i][1]);
#define BOUND_SET \
    NODE(INSTANCE(BIND("paint", "<bind_vertex_input semantic='UVMap' input_semantic='TEXCOORD' input_set='%d'/>")))
    snprintf(nodes, sizeof nodes, BOUND_SET BOUND_SET, SETS[_i][0], SETS[_i][1]);
    Model *model = load_model(write_dae((Dae){.mesh = mesh, .nodes = nodes}));
    ck_assert_float_eq(corner_vertex(model, 0, 0)->u, 1);
    ck_assert_float_eq(corner_vertex(model, 2, 0)->u, 0);
    shared_release(model);
}

// ---- Materials ------------------------------------------------------------------------------------------------------

static const Dae TEXTURED[] = {
    {0},
    {.image = "<init_from>\n a&b.png\n</init_from>"},
    {.image = "<init_from>file:///C:/art/a%26b.png</init_from>"},
    {.image = "<init_from><![CDATA[a&b.png]]></init_from>"},
    {.effect = EFFECT("fx", "", LAMBERT(TEXTURE("im"), ""))},
    {.effect = EFFECT("fx", SAMPLER(""), "<constant><emission>" TEXTURE("sa") "</emission></constant>")},
    {.image = "<init_from><ref>a&amp;b.png</ref></init_from>", // version 1.5
     .effect = EFFECT("fx", "<newparam sid='sa'><sampler2D><instance_image url='#im'/></sampler2D></newparam>",
                      LAMBERT(TEXTURE("sa"), ""))},
};

START_TEST(every_way_to_name_a_texture_finds_it)
{
    Model *model = load_model(write_dae(TEXTURED[_i]));
    ck_assert_str_eq(triangle_material(model, 0)->name, "paint");
    ck_assert_ptr_nonnull(triangle_material(model, 0)->albedo_map.image);
    shared_release(model);
}

START_TEST(an_image_without_a_file_costs_only_its_texture)
{
    static const char *const IMAGES[] = {"", "<init_from/>", "<init_from> </init_from>",
                                         "<init_from><ref/></init_from>"};
    Model *model = load_model(write_dae((Dae){.image = IMAGES[_i]}));
    ck_assert_str_eq(triangle_material(model, 0)->name, "paint");
    ck_assert_ptr_null(triangle_material(model, 0)->albedo_map.image);
    shared_release(model);
}

START_TEST(a_sampler_wraps_and_a_map_of_transparency_cuts_out)
{
    Model *model = load_model(write_dae((Dae){
        .effect = EFFECT("fx", SAMPLER("<wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t>"),
                         LAMBERT(TEXTURE("sa"), "<transparent opaque='A_ONE'>" TEXTURE("sa") "</transparent>"))}));
    const MaterialSpec *paint = triangle_material(model, 0);
    ck_assert_int_eq(paint->albedo_map.wrap_u, WRAP_CLAMP);
    ck_assert_int_eq(paint->albedo_map.wrap_v, WRAP_MIRROR);
    ck_assert(paint->given & MATERIAL_CUTOUT);
    shared_release(model);
}

START_TEST(each_instance_of_a_mesh_binds_its_own_material)
{
    Model *model = load_model(write_dae((Dae){.nodes = NODE(INSTANCE(BIND("red", ""))) NODE(INSTANCE(BIND("paint", "")))
                                                  NODE(INSTANCE("")) NODE(INSTANCE(BIND("red", "")))}));
    static const char *const NAMES[] = {"red", "paint", "default", "red"};
    ck_assert_uint_eq(model->mesh.triangle_count, 8);
    for (size_t i = 0; i < 8; i++)
        ck_assert_str_eq(triangle_material(model, i)->name, NAMES[i / 2]);
    ASSERT_NEAR_VEC3(triangle_material(model, 0)->albedo, 1, 0, 0, 0);
    shared_release(model);
}

START_TEST(vertex_colours_shade_faces_without_a_material)
{
    Model *model = load_model(write_dae((Dae){.mesh = SOURCE("c", 1, 3, 3, "0.2 0.2 0.2") VERTICES TRIANGLES(
                                                  CORNERS INPUT("COLOR", "c", 1, ""), "0 0 1 0 2 0 0 0 2 0 3 0"),
                                              .nodes = NODE(INSTANCE(""))}));
    ASSERT_NEAR_VEC3(material_spec_albedo(triangle_material(model, 0)), 1, 1, 1, 0);
    ck_assert_double_eq_tol(model->mesh.shades[0], LINEAR_51, 1e-6);
    shared_release(model);
}

// ---- Nodes ----------------------------------------------------------------------------------------------------------

#define SHAPE INSTANCE("")
#define MOVE(x) "<translate>" #x " 0 0</translate>"
#define NAMES(id, count, words)                                                                                \
    "<source id='" id "'><Name_array id='" id "a' count='" #count "'>" words "</Name_array><technique_common>" \
    "<accessor source='#" id "a' count='" #count                                                               \
    "'><param name='JOINT' type='name'/></accessor></technique_common></source>"
#define FLOATS(id, count, type, values)                                                                           \
    "<source id='" id "'><float_array id='" id "a' count='" #count "'>" values "</float_array><technique_common>" \
    "<accessor source='#" id "a' count='1' stride='" #count "'><param name='X' type='" type "'/></accessor>"      \
    "</technique_common></source>"
#define CONTROLLER(contents) "<library_controllers><controller id='c'>" contents "</controller></library_controllers>"
#define MORPH(weight)                        \
    CONTROLLER("<morph source='#g'>" FLOATS( \
        "mw", 1, "float", weight) "<targets><input semantic='MORPH_WEIGHT' source='#mw'/></targets></morph>")
#define SKIN                                                                                                        \
    CONTROLLER(                                                                                                     \
        "<skin source='#g'>" NAMES("j", 1, "bone") FLOATS("m", 16, "float4x4", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1")   \
            FLOATS("wt", 1, "float",                                                                                \
                   "1") "<joints><input semantic='JOINT' source='#j'/>"                                             \
                        "<input semantic='INV_BIND_MATRIX' source='#m'/></joints><vertex_weights count='4'>" INPUT( \
                            "JOINT", "j", 0, "")                                                                    \
                            INPUT("WEIGHT", "wt", 1, "") "<vcount>1 1 1 1</vcount>"                                 \
                                                         "<v>0 0 0 0 0 0 0 0</v></vertex_weights></skin>")
#define FIGURE(id, x)                                                                                                  \
    "<node id='" id "' sid='bone' type='JOINT'>" MOVE(x) "</node>" NODE("<instance_controller url='#c'><skeleton>#" id \
                                                                        "</skeleton></instance_controller>")

static const struct {
    Dae dae;
    double low, high; // x
} PLACED[] = {
    {{.nodes = NODE("<rotate>0 0 5 90</rotate><scale>1 3 1</scale>" SHAPE)}, -3, 3},
    {{.libraries = "<library_nodes><node id='outer'>" MOVE(100) "<node id='inner'>" MOVE(5) SHAPE
      "</node></node></library_nodes>",
      .nodes = NODE(MOVE(10) "<instance_node url='#inner'/>") NODE("<instance_node url='#outer'/>")},
     14,
     106},
    {{.nodes = "<node id='first'>" MOVE(2) SHAPE "</node>" NODE(MOVE(10) "<instance_node url='#first'/>")}, 1, 13},
    {{.nodes = "<node name='<3 & more'>" SHAPE "<instance_light url='#gone'/><instance_geometry url='#gone'/></node>"},
     -1,
     1},
    {{.libraries = MORPH("0"), .nodes = NODE(MOVE(4) "<instance_controller url='#c'/>")}, 3, 5},
    {{.libraries = SKIN, .nodes = FIGURE("a", 10) FIGURE("b", 20)}, 9, 21},
};

START_TEST(nodes_and_controllers_place_the_square)
{
    Model *model = load_model(write_dae(PLACED[_i].dae));
    ck_assert_double_eq_tol(model->low.x, PLACED[_i].low, 1e-5);
    ck_assert_double_eq_tol(model->high.x, PLACED[_i].high, 1e-5);
    shared_release(model);
}

static const struct {
    Dae dae;
    const char *cause;
} REFUSED[] = {
    {{.mesh = VERTICES "<polygons count='1'>" CORNERS "<ph><p>0 1 2 3</p><h>0 1 2</h></ph></polygons>"},
     "line 4: a polygon has a hole; triangulate"},
    {{.mesh = VERTICES TRIANGLES("", "0 1 2 0 2 3")}, "line 4: these faces have no positions"},
    {{.mesh = VERTICES TRIANGLES(CORNERS, "0 1 2 0 2 4")}, "a face uses a vertex, a normal or a UV that is not there"},
    {{.mesh = VERTICES TRIANGLES(CORNERS, "0 1 2 0")}, "a list of faces is not as long as it says"},
    {{.nodes = NODE("<instance_node url='wheel.dae#n'/>")}, "line 5: a part of the model is in another file"},
    {{.nodes = NODE("<skew>45 0 1 0 1 0 0</skew>" SHAPE)}, "line 5: a <skew> is not read"},
    {{.libraries = MORPH("0.5"), .nodes = NODE("<instance_controller url='#c'/>")},
     "line 5: a morph target has a weight"},
};

START_TEST(what_is_not_read_is_refused_with_its_cause)
{
    assert_model_refused(write_dae(REFUSED[_i].dae), REFUSED[_i].cause);
}

#define SEEN_THROUGH(mode, colour, factor)                         \
    EFFECT("fx", "",                                               \
           LAMBERT("<color>1 1 1 1</color>",                       \
                   "<transparent opaque='" mode "'><color>" colour \
                   "</color></transparent><transparency><float>" factor "</float></transparency>"))

START_TEST(only_partial_transparency_is_clear)
{
    static const char *const EFFECTS[] = {
        SEEN_THROUGH("A_ONE", "1 1 1 0.4", "1"), SEEN_THROUGH("A_ONE", "0 0 0 1", "0.4"),
        SEEN_THROUGH("RGB_ZERO", "0.6 0.6 0.6 1", "1"), SEEN_THROUGH("A_ONE", "0.5 0.5 0.5 1", "1"),
        SEEN_THROUGH("A_ONE", "1 1 1 1", "0")};
    Model *model = load_model(write_dae((Dae){.effect = EFFECTS[_i]}));
    ck_assert_int_eq(triangle_material(model, 0)->is_clear, _i < 3);
    ck_assert(!triangle_material(model, 0)->cutout);
    shared_release(model);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_kind_of_face_gives_the_square, 0, COUNT_OF(SQUARES));
    tcase_add_loop_test(tests, the_bound_uv_set_counts_however_sets_are_numbered, 0, 4);
    tcase_add_loop_test(tests, every_way_to_name_a_texture_finds_it, 0, COUNT_OF(TEXTURED));
    tcase_add_loop_test(tests, an_image_without_a_file_costs_only_its_texture, 0, 4);
    tcase_add_test(tests, a_sampler_wraps_and_a_map_of_transparency_cuts_out);
    tcase_add_test(tests, each_instance_of_a_mesh_binds_its_own_material);
    tcase_add_test(tests, vertex_colours_shade_faces_without_a_material);
    tcase_add_loop_test(tests, nodes_and_controllers_place_the_square, 0, COUNT_OF(PLACED));
    tcase_add_loop_test(tests, what_is_not_read_is_refused_with_its_cause, 0, COUNT_OF(REFUSED));
    tcase_add_loop_test(tests, only_partial_transparency_is_clear, 0, 5);
}
