// The terrain's maps. Their blur is set in metres and not by derivatives, so it is the same at any level of detail.

layout(binding = 6) uniform sampler2D forest_map;

const float MAP_SCALE = 65535.0 / 32640.0; // Bolo's 16-bit texels reach 1 at 32640

vec4 sample_map(sampler2D map, vec4 placing, vec2 position, float blur)
{
    vec2 texels_per_metre = abs(placing.xy) * vec2(textureSize(map, 0));
    float level = log2(blur * max(texels_per_metre.x, texels_per_metre.y));
    return textureLod(map, position * placing.xy + placing.zw, level) * MAP_SCALE;
}

float forest_density(vec3 position)
{
    return FOREST_MAP ? sample_map(forest_map, forest_placing, position.xy, pixel_size(position)).r : uniform_forest;
}
