// Sunlight, with the shadows that shadows.js drew.

uniform sampler2D suns;     // two items each: direction and attenuation; first cascade, their count, the first's depth
uniform sampler2D cascades; // four items each: the rows of the matrix to the map; a texel's size
uniform sampler2DArrayShadow shadow_maps;

// Enough to lift a point over the four texels around it, at any slope.
const float OFFSET_TEXELS = 1.5;

// The triangle's own normal, on the side that is seen. Call it outside any branch.
vec3 face_normal(vec3 position)
{
    vec3 across = normalize(cross(dFdx(position), dFdy(position)));
    return faceforward(across, ray_to(position), across);
}

float occlusion(int sun, vec3 position, vec3 face)
{
    vec4 series = item(suns, 2 * sun + 1);
    if (series.y == 0.0)
        return 1.0;
    float doublings = log2(max(dot(position, forward()) / series.z, 1.0));
    int layer = int(series.x + min(doublings, series.y - 1.0));
    vec4 point = vec4(position + face * OFFSET_TEXELS * item(cascades, 4 * layer + 3).x, 1);
    vec3 place = point * mat3x4(item(cascades, 4 * layer), item(cascades, 4 * layer + 1), item(cascades, 4 * layer + 2));
    // With four samples, the centre of a pixel on the horizon may lie beyond every map.
    if (place.xy != clamp(place.xy, 0.0, 1.0) || place.z > 1.0)
        return 1.0;
    return textureGrad(shadow_maps, vec4(place.xy, layer, place.z), vec2(0), vec2(0));
}

float sunlight(int sun, vec3 position, vec3 normal, vec3 face)
{
    if (sun < 0)
        return 0.0;
    vec4 light = item(suns, 2 * sun);
    return max(0.0, dot(normal, light.xyz)) * occlusion(sun, position, face) * light.w;
}
