// Holes, which the camera and the suns both see through.

uniform sampler2D cutout_map;
uniform vec4 cutout_channel; // 1 for the one that counts
uniform float cutout_threshold;

bool is_hole(vec2 uv)
{
    return dot(texture(cutout_map, uv), cutout_channel) < cutout_threshold;
}
