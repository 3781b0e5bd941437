// Cascaded shadow maps. Level k serves the points at which a pixel spans 2^(k - 1) to 2^k metres.

layout(binding = 4) uniform sampler2DArray shadow_maps[2];

const float DEPTH_TEXELS = 8192.0;              // what a map's depth, from 0 to 1, spans toward the sun
const float DEPTH_STEP = DEPTH_TEXELS / 65535.0; // in texels

struct Receiver {
    vec3 position;
    vec3 normal;     // of its plane
    float slack;     // in texels: how far the map's version of the surface may lie above that plane
    float rounding;  // the same in metres
};

// 1 where the point sees the sun and 0 in its shadow.
float occlusion(int sun, Receiver receiver)
{
    if (!SHADOWS)
        return 1.0;
    float level = float((floatBitsToInt(pixel_size(receiver.position) / magnification) >> 23) - 126);
    float index = clamp(level, suns[sun].first_level, suns[sun].last_level) - suns[sun].first_level;
    float layer = index + suns[sun].first_layer;
    layer -= layer < suns[sun].layers ? 0.0 : suns[sun].layers;
    vec4 cascade = suns[sun].cascades[int(index)];

    // A normal offset, unlike a depth bias, opens no gap at a caster's foot.
    mat3 to_light = mat3(suns[sun].to_light);
    vec3 normal = to_light * receiver.normal;
    vec3 point = to_light * receiver.position * cascade.w + cascade.xyz;
    point += normal * (receiver.slack + receiver.rounding * cascade.w);
    // With four samples, a pixel's centre may lie far beyond a triangle that is seen edge on, where no map reaches.
    if (any(lessThan(point, vec3(0.0))) || any(greaterThan(point.xy, suns[sun].cascade_sizes[int(index)].xy)))
        return 1.0;

    vec2 corner = floor(point.xy + 0.5), weight = point.xy + 0.5 - corner;
    vec2 map_size = vec2(textureSize(shadow_maps[sun], 0).xy);
    vec4 casters = textureGather(shadow_maps[sun], vec3(corner / map_size, layer)) * DEPTH_TEXELS;

    // Percentage-closer filtering, with each texel held against the receiver's own plane there.
    vec2 slope = -normal.xy / max(normal.z, 0.01);
    vec4 plane = slope.x * (vec4(0, 1, 1, 0) - weight.x) + slope.y * (vec4(1, 1, 0, 0) - weight.y);
    vec4 lit = step(casters, point.z + DEPTH_STEP + max(plane, 0.0));
    return mix(mix(lit.w, lit.z, weight.x), mix(lit.x, lit.y, weight.x), weight.y);
}
