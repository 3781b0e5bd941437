// The ground and the water, as docs/export.md has them.

uniform bool is_water, has_detail;
uniform Finish dirt_finish, road_finish;
uniform sampler2D normal_map, cover_map, detail;
uniform vec4 normal_placing, cover_placing;
uniform sampler2D roads; // two items each: start and direction; length, half width and ends
uniform int road_count;

in vec3 position;

out float temperature;

// The columns are dx and dy: a step across the ray, and then along it to the plane with the normal `n`.
mat2 pixel_steps(vec3 n)
{
    mat3 across = pixel_frame() * (orthographic ? 1.0 : dot(position, forward()));
    vec3 ray = ray_to(position);
    vec2 slide = ray.xy / max(abs(dot(n, ray)), 1e-3);
    return mat2(across[0].xy + slide * dot(n, across[0]), across[1].xy + slide * dot(n, across[1]));
}

float noise(vec2 q, float period, float blur)
{
    return (map(detail, vec4(1, 1, 0, 0) / period, q, blur).r - 0.5) * clamp(2.0 - 48.0 * blur / period, 0.0, 1.0);
}

// How much of a pixel lies in a band across `axis`, whose two edges are at these distances.
float band_share(float first, float second, vec2 axis, mat2 steps)
{
    float h = min(0.5 * length(axis * steps), 8.0);
    return max(0.0, min(first, h) + min(second, h)) / (2.0 * h);
}

// An engine would look only at the pieces nearby.
float road_share(vec2 p, mat2 steps)
{
    float share = 0.0;
    for (int i = 0; i < road_count; i++) {
        vec4 line = item(roads, 2 * i), size = item(roads, 2 * i + 1);
        float s = dot(p - line.xy, line.zw), d = distance(p, line.xy + line.zw * clamp(s, 0.0, size.x));
        share = max(share, band_share(size.y - d, size.y + d, vec2(-line.w, line.z), steps) *
                               band_share(s - size.z, size.w - s, line.zw, steps));
    }
    return share;
}

float ground_temperature(vec3 face)
{
    vec2 p = position.xy + terrain_eye.xy;
    float pixel = pixel_size(position);
    vec2 level = 2.0 * map(normal_map, normal_placing, p, pixel).rg - 1.0;
    vec3 n = vec3(level, sqrt(max(0.0, 1.0 - dot(level, level))));
    mat2 steps = pixel_steps(n);
    float blur = max(pixel, 0.4 * max(length(steps[0]), length(steps[1])));

    vec3 cover = map(cover_map, cover_placing, p, blur).rgb; // road, grass and water
    if (has_detail) {
        float coarse = 1.2 * noise(p, 173.0, blur);
        cover.g = smoothstep(0.35, 0.65, cover.g + coarse + noise(p + coarse * vec2(5, 3), 13.7, blur));
    }
    cover = mix(cover, vec3(1, 0, 0), road_share(p, steps));
    float dirt = max(0.0, 1.0 - cover.r - cover.g - cover.b), forest = forest_density(position);

    return dirt * surface_temperature(DIRT, sunlight(dirt_finish.sun, position, n, face), forest) +
           cover.r * surface_temperature(ROAD, sunlight(road_finish.sun, position, n, face), forest) +
           cover.g * surface_temperature(GRASS, 0.0, forest) + cover.b * water_temperature;
}

void main()
{
    vec3 face = face_normal(position);
    temperature = is_water ? water_temperature : ground_temperature(face);
}
