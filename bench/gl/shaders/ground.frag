// The terrain: a blend of dirt, road, grass and water, by weights from maps and from the roads' centre lines.

layout(binding = 7) uniform sampler2D normal_map;
layout(binding = 8) uniform sampler2D cover_map; // road, grass, water
layout(binding = 9) uniform sampler2D detail_map;

// Cell c of a grid lists the pieces road_lists[road_cells[c]] up to road_lists[road_cells[c + 1]].
layout(binding = 10) uniform isamplerBuffer road_cells;
layout(binding = 11) uniform isamplerBuffer road_lists;
layout(binding = 12) uniform samplerBuffer road_pieces; // start and direction, then length, half width and ends

const float ROAD_REACH = 8.0;

in vec3 position;
in float rounding;

layout(location = 0) out float temperature;

vec3 ground_normal()
{
    if (!NORMAL_MAP)
        return vec3(0.0, 0.0, 1.0);
    vec2 level = 2.0 * sample_map(normal_map, normal_placing, position.xy, pixel_size(position)).rg - 1.0;
    return vec3(level, sqrt(max(0.0, 1.0 - dot(level, level))));
}

// The steps on the ground for a pixel to the right and one down: sideways, then along the ray to the tangent plane.
mat2 find_footprint(vec3 normal)
{
    vec3 ray = view_ray(position), right = from_screen[0].xyz, down = from_screen[1].xyz;
    vec2 slide = ray.xy / max(abs(dot(normal, ray)), 1e-3 * (abs(ray.x) + abs(ray.y)) + 1e-12);
    float spread = ORTHOGRAPHIC ? 1.0 : project(position).w;
    return mat2(right.xy + slide * dot(normal, right), down.xy + slide * dot(normal, down)) * spread;
}

// Noise about 0, which fades before its period is only a few dozen pixels.
float detail(vec4 placing, vec2 at, float blur)
{
    return (sample_map(detail_map, placing, at, blur).r - 0.5) * clamp(2.0 - 48.0 * blur * placing.x, 0.0, 1.0);
}

vec3 mapped_cover(mat2 footprint)
{
    float blur = max(0.4 * max(length(footprint[0]), length(footprint[1])), pixel_size(position));
    vec3 cover = sample_map(cover_map, cover_placing, position.xy, blur).rgb;
    if (DETAIL) {
        float coarse = 1.2 * detail(coarse_detail_placing, position.xy, blur);
        float fine = detail(fine_detail_placing, position.xy + vec2(5.0, 3.0) * coarse, blur);
        cover.g = smoothstep(0.35, 0.65, cover.g + coarse + fine);
    }
    return cover;
}

// The share of the pixel that a band across `axis` covers, whose two edges it is so far within.
float band_coverage(float first, float second, vec2 axis, mat2 footprint)
{
    float half_pixel = clamp(0.5 * length(axis * footprint), 1e-6, ROAD_REACH);
    return max(min(first, half_pixel) + min(second, half_pixel), 0.0) / (2.0 * half_pixel);
}

// The share of the pixel that one straight piece of road covers.
float piece_coverage(int piece, vec2 at, mat2 footprint)
{
    vec4 line = texelFetch(road_pieces, 2 * piece), size = texelFetch(road_pieces, 2 * piece + 1);
    vec2 offset = at - line.xy, across = vec2(-line.w, line.z);
    float along = dot(offset, line.zw);
    float away = length(vec2(dot(offset, across), along - clamp(along, 0.0, size.x)));
    float share = band_coverage(size.y - away, size.y + away, across, footprint);
    return all(isinf(size.zw)) ? share : share * band_coverage(along - size.z, size.w - along, line.zw, footprint);
}

float road_coverage(mat2 footprint)
{
    vec2 at = position.xy + eye_on_terrain;
    ivec2 place = clamp(ivec2(at / road_cell), ivec2(0), road_grid - 1);
    int cell = place.y * road_grid.x + place.x, end = texelFetch(road_cells, cell + 1).r;
    float coverage = 0.0;
    for (int i = texelFetch(road_cells, cell).r; i < end; i++)
        coverage = max(coverage, piece_coverage(texelFetch(road_lists, i).r, at, footprint));
    return coverage;
}

float shade_ground()
{
    vec3 normal = ground_normal();
    mat2 footprint = find_footprint(normal);
    vec3 cover = COVER_MAP ? mapped_cover(footprint) : uniform_cover;
    if (ROADS)
        cover = mix(cover, vec3(1.0, 0.0, 0.0), road_coverage(footprint));
    float dirt = max(0.0, 1.0 - cover.r - cover.g - cover.b);

    // The camera and a shadow map each draw hills at their own level of detail.
    Receiver receiver = Receiver(position, normal, NORMAL_MAP ? 0.8 : 0.1, rounding);
    float dirt_light = SUNLIT && SHOWS_DIRT ? sunlight(0, normal, occlusion(0, receiver)) : 0.0;
    float road_light = SUNLIT && SHOWS_ROAD ? sunlight(1, normal, occlusion(1, receiver)) : 0.0;
    float forest = forest_density(position);
    return dirt * dirt_temperature(dirt_light, forest) + cover.r * road_temperature(road_light, forest) +
           cover.g * grass_temperature() + cover.b * water_temperature;
}

void main()
{
    if (!DEPTH_ONLY)
        temperature = SURFACE == WATER ? water_temperature : shade_ground();
}
