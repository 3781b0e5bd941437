// What the host gives every shader. Names are Bolo's scene keys, and positions are world offsets from the eye.
//
// The host puts a variant's switches before this file (see Variant in programs.h). They are constants, so the compiler
// drops whatever a material does not use.

const int OBJECT = 0, GRASS = 1, LEAVES = 2, TRUNK = 3, DIRT = 4, ROAD = 5, WATER = 6, FIXED = 7;

layout(std140, binding = 0) uniform View {
    mat4 to_clip;
    mat4 from_screen; // from (pixels right, pixels down, distance along the axis)
    vec2 image_size;
    float focal_length;
    float magnification; // what a wide lens adds toward its edges, which shadows must be sharp enough for
};

layout(std140, binding = 1) uniform Climate {
    vec3 to_sun;
    float latitude;
    float air_temperature, air_temperature_daytime_coef, water_temperature, sky_drop;
    float sun_strength, sun_extinction, view_falloff, heat_transfer_coef;
    float ideal_grass_temperature, ideal_tree_temperature, leaves_temperature_deviation, trunk_temperature_deviation;
    float road_max_temperature, road_temperature_offset, dirt_max_temperature, forest_shade;
};

struct Finish {
    float temperature, max_temperature_black, max_temperature_white, unused;
};

layout(std140, binding = 2) uniform Material {
    Finish finish, mask_finish;
    vec4 heat_ratio;
    vec4 is_painted; // 1 for a source whose ratio the vertices' heats multiply
    vec3 albedo;
    float cutout_threshold;
};

// Balls in the object's frame: the centre, and 1 / radius. Source i has those from SPOT_ENDS[i - 1] to SPOT_ENDS[i].
layout(std140, binding = 3) uniform Spots {
    mat4 mesh_to_upright; // into that frame, but for the copy's scale
    vec4 spots[max(SPOT_ENDS[3], 1)];
};

// A draw has two lagged suns: for its finish and its mask's, or on terrain for dirt and for roads.
layout(std140, binding = 4) uniform Sun {
    vec3 direction;
    float attenuation;
    mat4 to_light;                                        // a rotation, with z toward this sun
    float first_level, last_level, first_layer, layers;   // of its cascades
    vec4 cascades[32];                                    // the eye's place in texels, and texels per metre
    vec4 cascade_sizes[32];                               // in texels
} suns[2];

// Texture coordinates are position.xy * map.xy + map.zw.
layout(std140, binding = 6) uniform Ground {
    vec4 normal_placing, cover_placing, forest_placing, coarse_detail_placing, fine_detail_placing;
    vec3 uniform_cover;
    float uniform_forest;
    vec2 eye_on_terrain;
    ivec2 road_grid;
    float road_cell;
};

vec4 project(vec3 position)
{
    return to_clip * vec4(position, 1.0);
}

// The metres that a pixel spans.
float pixel_size(vec3 position)
{
    return (ORTHOGRAPHIC ? 1.0 : length(position)) / focal_length;
}

// Away from the eye, of any length.
vec3 view_ray(vec3 position)
{
    return ORTHOGRAPHIC ? from_screen[2].xyz : position;
}

// How far floats may misplace a vertex. Spread over a large triangle, it is what shadows must allow for.
float rounding_at(vec3 position)
{
    return dot(abs(position), vec3(4e-7));
}
