// Any material of an object or a plant. A map that it lacks is white.

uniform Finish finish, mask_finish;
uniform bool two_sided, shaded;
uniform vec3 albedo;
uniform vec4 heat_ratio, painted_sources, thermal_channels;
uniform sampler2D albedo_map, thermal_map, mask;
uniform sampler2D spots; // those of source 0, then of source 1, and so on
uniform int spot_counts[4];

in vec3 position, normal, spot_position;
in vec2 uv;
in float shade;
in vec4 heats;
flat in vec4 rise;
flat in float external_heating, handedness;

out float temperature;

vec4 spot_shares()
{
    vec4 shares;
    for (int source = 0, next = 0; source < 4; source++) {
        float share = spot_counts[source] == 0 ? 1.0 : 0.0;
        for (int i = 0; i < spot_counts[source]; i++) {
            vec4 spot = item(spots, next++);
            vec3 away = (spot_position - spot.xyz) / spot.w;
            float within = max(0.0, 1.0 - dot(away, away));
            share = max(share, within * within);
        }
        shares[source] = share;
    }
    return shares;
}

void main()
{
    // All that needs derivatives comes before the first branch.
    vec3 colour = albedo * texture(albedo_map, uv).rgb * (shaded ? clamp(shade, 0.0, 1.0) : 1.0);
    vec4 ratio = heat_ratio * texture(thermal_map, uv) * thermal_channels;
    bool is_masked = texture(mask, uv).r > 0.5;
    vec3 face = face_normal(position);
    bool is_front = gl_FrontFacing == (handedness > 0.0);
    if (is_hole(uv) || !(is_front || two_sided))
        discard;

    Finish own = finish;
    if (is_masked)
        own = mask_finish;
    vec3 n = normalize(is_front ? normal : -normal);
    float light = sunlight(own.sun, position, n, face);
    if (own.surface == OBJECT) {
        ratio *= spot_shares() * mix(vec4(1), clamp(heats, 0.0, 1.0), painted_sources);
        temperature = object_temperature(own, colour, light * external_heating, ratio, rise, dot(n, ray_to(position)));
    } else if (own.surface == FIXED) {
        temperature = own.temperature;
    } else {
        temperature = surface_temperature(own.surface, light, forest_density(position));
    }
}
