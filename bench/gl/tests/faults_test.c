// Mistakes that a shader's author might make, planted in a copy of the GLSL. Each must fail on the rule that it breaks,
// and pass on one that it leaves alone.
#include "judge.h"

#include "io/text/text.h"

#include <stdio.h>

typedef struct Fault {
    const char *name;
    const char *broken_rule, *kept_rule; // scenes of the conformance set
    const char *file, *right, *wrong;
    CauseKind cause; // that `compare` must name, unless CAUSE_NONE
} Fault;

static const Fault FAULTS[] = {
    {"swapped heat channels", "heat_channels", "heat_flow", "mesh.frag", "texture(thermal_map, uv)",
     "texture(thermal_map, uv).bgra", CAUSE_SWAPPED_SOURCES},
    {"a thermal map read as sRGB", "thermal_map_as_data", "srgb_albedo", "mesh.frag", "texture(thermal_map, uv)",
     "pow((texture(thermal_map, uv) + 0.055) / 1.055, vec4(2.4))", CAUSE_NONE},
    {"a lag of the wrong sign", "sun_lag", "sun_direction", "classic.glsl", "radians(360.0) * lag",
     "radians(360.0) * -lag", CAUSE_SUN_LAG},
    {"luminance from undecoded colour", "srgb_albedo", "luminance", "mesh.frag", "texture(albedo_map, uv).rgb",
     "(1.055 * pow(texture(albedo_map, uv).rgb, vec3(1.0 / 2.4)) - 0.055)", CAUSE_LUMINANCE},
    {"no max(internal, air)", "never_below_air", "heat_ratio", "classic.glsl", "max(internal, air())", "internal",
     CAUSE_NONE},
    {"a shift of half a pixel", "pixel_centres", "sky", "inputs.glsl", "return to_clip * vec4(position, 1.0);",
     "vec4 clip = to_clip * vec4(position, 1.0); return clip + vec4(clip.w / image_size.x, 0, 0, 0);", CAUSE_SHIFTED},
    {"0.5 K added to rubber", "materials", "heat_flow", "classic.glsl", "max_sun * light;",
     "max_sun * light + (of.max_temperature_black == 38.0 ? 0.5 : 0.0);", CAUSE_NONE},
    {"Rec. 601 luminance", "luminance", "heat_flow", "classic.glsl", "0.2126, 0.7152, 0.0722", "0.299, 0.587, 0.114",
     CAUSE_NONE},
    {"air without the time of day", "air", "heat_flow", "classic.glsl", " + air_temperature_daytime_coef * to_sun.z",
     "", CAUSE_NONE},
    {"a sky without the square root", "sky", "heat_flow", "classic.glsl", "sqrt(max(0.0, ray.z))", "max(0.0, ray.z)",
     CAUSE_SKY},
    {"the leaves' constant for trunks", "surface_kinds", "heat_flow", "classic.glsl",
     "air(), trunk_temperature_deviation", "air(), leaves_temperature_deviation", CAUSE_NONE},
    {"a spot that is not squared", "heat_spots", "heat_flow", "classic.glsl", "inside * inside", "inside", CAUSE_NONE},
    {"no extinction", "sun_attenuation", "sun_direction", "classic.glsl", "-sun_extinction", "0.0", CAUSE_NONE},
    {"the view's axis for each pixel's ray", "view_falloff", "heat_flow", "mesh.frag", "normalize(view_ray(position))",
     "normalize(from_screen[2].xyz)", CAUSE_NONE},
    {"normals turned as positions are", "normals", "sun_direction", "mesh.vert", "turn_normal(normal_and_v.xyz)",
     "normal_and_v.xyz * mat3(to_world)", CAUSE_NONE},
    {"no normal reversed on a back face", "normals", "sun_direction", "mesh.frag", "gl_FrontFacing ? normal : -normal",
     "normal", CAUSE_NONE},
    {"textures upside down", "uv_layout", "heat_flow", "mesh.vert", "normal_and_v.w", "1.0 - normal_and_v.w",
     CAUSE_NONE},
    {"no mip levels", "mip_levels", "thermal_map_as_data", "mesh.frag", "texture(thermal_map, uv)",
     "textureLod(thermal_map, uv, 0.0)", CAUSE_NONE},
    {"an inverted mask", "mask", "heat_flow", "mesh.frag", ".r > 0.5", ".r < 0.5", CAUSE_NONE},
    {"no cut-outs", "cutout", "depth_order", "mesh.frag", "CUTOUT &&", "false &&", CAUSE_NONE},
    {"no shadows", "shadows", "sun_direction", "shadow.glsl", "if (!SHADOWS)", "if (true)", CAUSE_SHADOW},
    {"no shade under forest", "forest", "sun_direction", "classic.glsl", "forest_shade * density", "0.0", CAUSE_NONE},
    {"no offset for roads", "terrain", "sun_direction", "classic.glsl", " + road_temperature_offset", "", CAUSE_NONE},

    // Where terms meet. These keep the rule that isolates one of them.
    {"a view factor that leaves out the sun", "object_terms", "view_falloff", "classic.glsl", "? surface * mix(",
     "? max_sun * light + max(internal, air()) * mix(", CAUSE_NONE},
    {"no heat_ratio under a thermal map", "heat_factors", "heat_channels", "mesh.frag", "ratio *= texture(",
     "ratio = texture(", CAUSE_NONE},
    {"no albedo factor under a texture", "albedo_factors", "srgb_albedo", "mesh.frag", "albedo * texture(", "texture(",
     CAUSE_NONE},
    {"meshes clamped at 0 C", "frost_and_fire", "never_below_air", "mesh.frag", "shade(SURFACE, finish, 0)",
     "max(shade(SURFACE, finish, 0), 0.0)", CAUSE_NONE},
    {"terrain clamped at 0 C", "frost_and_fire", "terrain", "ground.frag", ": shade_ground()",
     ": max(shade_ground(), 0.0)", CAUSE_NONE},
    {"no shadows on textured meshes", "all_terms", "shadows", "shadow.glsl", "if (!SHADOWS)",
     "if (!SHADOWS || ALBEDO_MAP)", CAUSE_NONE},
    {"no forest map", "forest_map", "forest", "maps.glsl", "FOREST_MAP ?", "false ?", CAUSE_NONE},

    // What a host may get wrong, acted out in the shaders. Only plants have a `scale` of 0.
    {"no trees beyond 300 m", "distant_trees", "forest", "mesh.vert", "= project(position)",
     "= scale.x == 0.0 && length(position) > 300.0 ? vec4(0.0) : project(position)", CAUSE_NONE},
    {"cut-outs with solid shadows", "cutout_shadows", "cutout", "mesh.frag", "CUTOUT &&", "CUTOUT && !DEPTH_ONLY &&",
     CAUSE_NONE},
    {"no shadows on dirt", "terrain_shadows", "terrain", "ground.frag", "occlusion(0, receiver)", "1.0", CAUSE_NONE},
    {"no shadows on roads", "terrain_shadows", "terrain", "ground.frag", "occlusion(1, receiver)", "1.0", CAUSE_NONE},
    {"terrain that casts no shadow", "terrain_shadows", "terrain", "ground.vert", "project(vertex)",
     "DEPTH_ONLY ? vec4(0.0) : project(vertex)", CAUSE_NONE},
    {"plants that cast no shadow", "plant_shadows", "shadows", "mesh.vert", "= project(position)",
     "= DEPTH_ONLY && scale.x == 0.0 ? vec4(0.0) : project(position)", CAUSE_NONE},
    {"the nearest mip level", "mip_blend", "uv_layout", "mesh.frag", "texture(thermal_map, uv)",
     "textureLod(thermal_map, uv, round(textureQueryLod(thermal_map, uv).y))", CAUSE_NONE},
    {"the nearest level of the terrain's maps", "night", "roads", "maps.glsl", "placing.zw, level)",
     "placing.zw, round(level))", CAUSE_NONE},
    {"every texture repeated", "albedo_factors", "srgb_albedo", "mesh.frag", "texture(albedo_map, uv)",
     "textureLod(albedo_map, fract(uv), 0.0)", CAUSE_NONE},
    {"only 128 copies a draw", "copies", "materials", "mesh.vert", "= project(position)",
     "= gl_InstanceID > 127 ? vec4(0.0) : project(position)", CAUSE_NONE},
    {"a shadow bias of 12 texels", "close_shadows", "sun_direction", "shadow.glsl", "point.z + DEPTH_STEP",
     "point.z + 12.0", CAUSE_NONE},
};

// Returns the folder with the changed copy.
static const char *plant(const char *file, const char *right, const char *wrong)
{
    Report report = {0};
    char path[128], changed[1 << 14];
    snprintf(path, sizeof path, "bench/gl/shaders/%s", file);
    char *text = text_read(path, &report);
    ASSERT_OK(text, report);
    const char *place = strstr(text, right);
    ck_assert_msg(place && !strstr(place + 1, right), "%s does not have '%s' exactly once", file, right);
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(place - text), text, wrong, place + strlen(right));
    memory_free(text);
    snprintf(path, sizeof path, "shaders/%s", file);
    scratch_text(path, changed);
    return scratch_path("shaders");
}

static Trial begin_rule(const char *rule, const char *shaders)
{
    char path[128];
    snprintf(path, sizeof path, "data/conformance/%s.ini", rule);
    return trial_begin(path, NULL, shaders);
}

START_TEST(a_fault_fails_its_own_rule)
{
    const Fault *fault = &FAULTS[_i];
    const char *shaders = plant(fault->file, fault->right, fault->wrong);
    Trial trial = begin_rule(fault->broken_rule, shaders);
    const Comparison *result = trial_judge(&trial, 0);
    ck_assert_msg(!result->summary.passed, "%s passes %s", fault->name, fault->broken_rule);
    ck_assert_msg(fault->cause == CAUSE_NONE || result->cause.kind == fault->cause, "%s is put down to '%s'",
                  fault->name, CAUSE_NAMES[result->cause.kind]);
    trial_end(&trial);

    trial = begin_rule(fault->kept_rule, shaders);
    trial_assert_passes(&trial, 0, fault->name);
    trial_end(&trial);
}

START_TEST(a_shader_that_does_not_compile_is_named)
{
    Report report = {0};
    Trial trial = begin_rule("sky", plant("sky.frag", "sky_temperature", "no_such_function"));
    ck_assert(!gl_port_draw(trial.port, 0, &report));
    ASSERT_CONTAINS(report.message, "sky.frag");
    ASSERT_CONTAINS(report.message, "no_such_function");
    ck_assert_ptr_null(gl_port_create(NULL, scratch_path("absent"), &report));
    ASSERT_CONTAINS(report.message, "not a folder with shaders");
    trial_end(&trial);
}

void add_tests(TCase *tests)
{
    add_gl_fixture(tests);
    tcase_add_loop_test(tests, a_fault_fails_its_own_rule, 0, COUNT_OF(FAULTS));
    tcase_add_test(tests, a_shader_that_does_not_compile_is_named);
}
