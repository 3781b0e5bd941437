// Any material on a mesh. With DEPTH_ONLY, all that is left is the cut-out.

layout(binding = 0) uniform sampler2D albedo_map; // an sRGB format, so it is decoded and then filtered
layout(binding = 1) uniform sampler2D thermal_map;
layout(binding = 2) uniform sampler2D opacity_map;
layout(binding = 3) uniform sampler2D mask;

in vec3 position, normal, object_position;
in vec2 uv;
in float rounding, albedo_shade;
in vec4 heats;
flat in vec4 rise;
flat in float external_heating;

layout(location = 0) out float temperature;

vec4 heat_ratios()
{
    vec4 ratio = heat_ratio;
    if (HEATS)
        ratio *= mix(vec4(1.0), clamp(heats, 0.0, 1.0), is_painted);
    if (THERMAL_MAP)
        ratio *= texture(thermal_map, uv);
    for (int source = 0; source < 4; source++) {
        int first = source > 0 ? SPOT_ENDS[max(source - 1, 0)] : 0;
        float share = first == SPOT_ENDS[source] ? 1.0 : 0.0;
        for (int i = first; i < SPOT_ENDS[source]; i++)
            share = max(share, spot_share((object_position - spots[i].xyz) * spots[i].w));
        ratio[source] *= share;
    }
    return ratio;
}

// The triangle's own normal, on the side that is seen.
vec3 face_normal()
{
    vec3 across = normalize(cross(dFdx(position), dFdy(position)));
    return faceforward(across, view_ray(position), across);
}

float shade(int surface, Finish of, int sun)
{
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float light = SUNLIT ? sunlight(sun, n, occlusion(sun, Receiver(position, face_normal(), 0.5, rounding))) : 0.0;
    if (surface == OBJECT) {
        vec3 colour = ALBEDO_MAP ? albedo * texture(albedo_map, uv).rgb : albedo;
        if (SHADES)
            colour *= clamp(albedo_shade, 0.0, 1.0); // with four samples, a pixel's centre may lie outside
        vec4 ratio = HEATED ? heat_ratios() : vec4(0.0);
        vec3 to_eye = -normalize(view_ray(position));
        if (INDOORS)
            light *= external_heating;
        return object_temperature(of, colour, light, ratio, HEATED ? rise : vec4(0.0), n, to_eye);
    }
    return surface == GRASS    ? grass_temperature()
           : surface == LEAVES ? leaves_temperature()
           : surface == TRUNK  ? trunk_temperature()
           : surface == DIRT   ? dirt_temperature(light, forest_density(position))
           : surface == ROAD   ? road_temperature(light, forest_density(position))
           : surface == WATER  ? water_temperature
                               : of.temperature;
}

void main()
{
    if (!DEPTH_ONLY) {
        temperature = shade(SURFACE, finish, 0);
        if (MASK) // both sides are shaded, since derivatives do not survive a branch
            temperature = mix(temperature, shade(MASK_SURFACE, mask_finish, 1), texture(mask, uv).r > 0.5);
    }
    if (CUTOUT && texture(opacity_map, uv).r < cutout_threshold)
        discard;
}
