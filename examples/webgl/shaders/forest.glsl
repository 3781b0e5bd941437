// The terrain's maps, of which objects need only the forest's.

uniform vec3 terrain_eye;
uniform sampler2D forest_map;
uniform vec4 forest_placing; // scale and offset

// For a footprint of `size` metres a side.
vec4 map(sampler2D image, vec4 placing, vec2 p, float size)
{
    vec2 texels = size * abs(placing.xy) * vec2(textureSize(image, 0));
    return textureLod(image, p * placing.xy + placing.zw, log2(max(texels.x, texels.y)));
}

float forest_density(vec3 position)
{
    return map(forest_map, forest_placing, position.xy + terrain_eye.xy, pixel_size(position)).r;
}
