// How an FBX node takes on its parent's scale, by the three formulas of Autodesk's SDK, and what makes glass.
#include "io/model/model_checks.h"

#include <stdio.h>

#define PROPERTY(name, values) "P: \"" name "\", \"" name "\", \"\", \"A\"," values "\n"
#define SCALED(xyz) PROPERTY("Lcl Scaling", xyz)
#define MOVED(xyz) PROPERTY("Lcl Translation", xyz)
#define TURNED PROPERTY("Lcl Rotation", "0,0,90")
#define INHERITS(type) "P: \"InheritType\", \"enum\", \"\", \"\"," #type "\n"
#define PIVOT(xyz) "P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\"," xyz "\n"
#define NUMBER(name, value) "P: \"" name "\", \"Number\", \"\", \"A\"," value "\n"
#define TRANSPARENT(rgb) "P: \"TransparentColor\", \"Color\", \"\", \"A\"," rgb "\n"
#define MODEL(id) "Model: " #id ", \"Model::m" #id "\", \"Mesh\" {\nProperties70: {\n%s}\n}\n"

// The start of a file, up to a square from -1 to 1 in x and y.
#define SQUARE                                                                                                   \
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n" \
    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n}\n}\nObjects: {\n"                               \
    "Geometry: 9, \"Geometry::g\", \"Mesh\" {\nVertices: *12 {\na: -1,-1,0,1,-1,0,1,1,0,-1,1,0\n}\n"             \
    "PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\nLayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n" \
    "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"                                 \
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"

// A chain of three nodes, of which the last holds the square.
static const struct {
    const char *nodes[3];
    double low[2], high[2];
} CHAINS[] = {
    {{"", SCALED("2,2,2"), MOVED("5,0,0") INHERITS(1)}, {8, -2}, {12, 2}},
    {{"", SCALED("2,2,2"), MOVED("5,0,0") INHERITS(2)}, {9, -1}, {11, 1}},
    {{SCALED("3,3,3"), SCALED("2,2,2"), MOVED("5,0,0") INHERITS(2)},
     {27, -3},
     {33, 3}}, // only the parent's is left out
    {{SCALED("2,2,2"), MOVED("5,0,0") INHERITS(2), MOVED("3,0,0") INHERITS(1)}, {12, -1}, {14, 1}},
    {{"", SCALED("4,1,1"), TURNED INHERITS(1)}, {-4, -1}, {4, 1}},
    {{"", SCALED("4,1,1"), TURNED INHERITS(0)}, {-1, -4}, {1, 4}},
    {{"", SCALED("2,2,2"), MOVED("5,0,0") TURNED PIVOT("1,0,0") INHERITS(2)}, {11, -3}, {13, -1}},
};

START_TEST(a_node_inherits_scale_as_it_says)
{
    char text[4096];
    snprintf(text, sizeof text,
             SQUARE MODEL(1) MODEL(2)
                 MODEL(3) "}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",3,2\nC: \"OO\",9,3\n}\n",
             CHAINS[_i].nodes[0], CHAINS[_i].nodes[1], CHAINS[_i].nodes[2]);
    Model *model = load_model(scratch_text("m.fbx", text));
    ASSERT_NEAR_VEC3(model->low, CHAINS[_i].low[0], CHAINS[_i].low[1], 0, 1e-5);
    ASSERT_NEAR_VEC3(model->high, CHAINS[_i].high[0], CHAINS[_i].high[1], 0, 1e-5);
    shared_release(model);
}

// As exporters write glass, and paint. What is wholly transparent is rather an exporter's slip.
START_TEST(only_partial_transparency_is_clear)
{
    static const char *const LOOKS[] = {
        NUMBER("Opacity", "0.4"),
        TRANSPARENT("1,1,1") NUMBER("TransparencyFactor", "0.6"),
        TRANSPARENT("0,0,0") NUMBER("TransparencyFactor", "1"),
        TRANSPARENT("1,1,1") NUMBER("TransparencyFactor", "1"),
        NUMBER("Opacity", "1"),
    };
    char text[2048];
    snprintf(text, sizeof text,
             SQUARE MODEL(1) "Material: 8, \"Material::m\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n%s}\n}\n"
                             "}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",9,1\nC: \"OO\",8,1\n}\n",
             "", LOOKS[_i]);
    Model *model = load_model(scratch_text("m.fbx", text));
    ck_assert_str_eq(triangle_material(model, 0)->name, "m");
    ck_assert_int_eq(triangle_material(model, 0)->is_clear, _i < 2);
    shared_release(model);
}

START_TEST(an_old_version_is_named)
{
    assert_model_refused(scratch_text("m.fbx", "FBXHeaderExtension: {\nFBXVersion: 6100\n}\n"),
                         "version 6.1 of FBX is too old; export it as FBX 2011 or later");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_node_inherits_scale_as_it_says, 0, COUNT_OF(CHAINS));
    tcase_add_loop_test(tests, only_partial_transparency_is_clear, 0, 5);
    tcase_add_test(tests, an_old_version_is_named);
}
