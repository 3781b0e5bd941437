#include "shade/ground_kernel.h"

void per_isa(sample_terrain_map)(const Shading *shading, Doubt doubt, const TerrainMap *map,
                                 const vfloat3 position[BATCH], const vfloat size[BATCH], int count,
                                 vfloat out[][BATCH])
{
    float scale_x = (float)map->scale[0], scale_y = (float)map->scale[1];
    vfloat eye_u = vf_splat((float)(shading->eye_on_terrain.x * map->scale[0] + map->offset[0]));
    vfloat eye_v = vf_splat((float)(shading->eye_on_terrain.y * map->scale[1] + map->offset[1]));
    TextureCoordinates coordinates[BATCH];
    ASSUME(count > 0);
    for (int i = 0; i < count; i++)
        coordinates[i] = (TextureCoordinates){vf_fma(position[i].x, vf_splat(scale_x), eye_u),
                                              vf_fma(position[i].y, vf_splat(scale_y), eye_v),
                                              .du_dx = size[i] * scale_x, .dv_dy = size[i] * scale_y};
    sample_map(shading->leeway, doubt, map->texture, coordinates, count, out);
}

// ---- Slope ----------------------------------------------------------------------------------------------------------

static void find_normals(const Shading *shading, int count, GroundPoints *ground)
{
    Receivers *points = &ground->points;
    if (!shading->terrain->normals.texture) {
        for (int i = 0; i < count; i++)
            points->normal[i] = (vfloat3){vf_splat(0), vf_splat(0), vf_splat(1)};
        return;
    }
    vfloat size[BATCH], stored[2][BATCH];
    int i = 0;
    do
        size[i] = pixel_sizes(&shading->view, points->position[i]);
    while (++i < count);
    per_isa(sample_terrain_map)(shading, DOUBT_NORMAL_MAP_0, &shading->terrain->normals, points->position, size, count,
                                stored);
    for (i = 0; i < count; i++) {
        vfloat x = 2.0F * stored[0][i] - 1.0F, y = 2.0F * stored[1][i] - 1.0F;
        points->normal[i] = (vfloat3){x, y, vf_sqrt(vf_max(1.0F - vf_fma(x, x, y * y), vf_splat(0)))};
    }
}

// A step of one pixel moves the ray sideways, and the point then slides along the ray back onto its tangent plane.
static void find_footprints(const Shading *shading, int count, GroundPoints *ground)
{
    const float(*m)[4] = shading->from_screen;
    const float right[3] = {m[0][0], m[1][0], m[2][0]}, down[3] = {m[0][1], m[1][1], m[2][1]};
    const float ahead[3] = {m[0][2], m[1][2], m[2][2]};
    for (int i = 0; i < count; i++) {
        vfloat3 normal = ground->points.normal[i];
        vfloat3 ray = shading->view.orthographic ? vf3_splat(ahead) : ground->points.position[i];
        vfloat least = 1e-3F * (vf_abs(ray.x) + vf_abs(ray.y)) + 1e-12F;
        vfloat inverse = 1.0F / vf_max(vf_abs(vf3_dot(normal, ray)), least);
        vfloat slide_x = vf3_dot(normal, vf3_splat(right)) * inverse,
               slide_y = vf3_dot(normal, vf3_splat(down)) * inverse;
        ground->east_dx[i] = vf_fma(ray.x, slide_x, vf_splat(right[0])) * ground->spread[i];
        ground->north_dx[i] = vf_fma(ray.y, slide_x, vf_splat(right[1])) * ground->spread[i];
        ground->east_dy[i] = vf_fma(ray.x, slide_y, vf_splat(down[0])) * ground->spread[i];
        ground->north_dy[i] = vf_fma(ray.y, slide_y, vf_splat(down[1])) * ground->spread[i];
    }
}

// ---- Cover ----------------------------------------------------------------------------------------------------------

// The detail texture is laid over the ground at two sizes. So that no repeat shows, the coarse layer bends the fine
// one, and a layer fades out before its period is only a few dozen pixels.
typedef struct DetailLayer {
    double period; // metres
    float strength;
} DetailLayer;

static const DetailLayer COARSE_DETAIL = {173, 1.2F}, FINE_DETAIL = {13.7, 1};

// One layer's noise about 0, times its strength.
static void sample_detail(const Shading *shading, const DetailLayer *layer, const vfloat3 position[BATCH],
                          const vfloat size[BATCH], int count, vfloat noise[1][BATCH])
{
    vfloat strength[BATCH];
    bool shows = false;
    for (int i = 0; i < count; i++) {
        strength[i] = vf_clamp(2.0F - size[i] * (float)(48 / layer->period), 0, 1) * layer->strength;
        shows |= vm_any(vf_less(vf_splat(0), strength[i]));
    }
    if (shows) {
        double scale = 1 / layer->period;
        Vec3 eye = vec3_scale(shading->eye_on_terrain, scale);
        TerrainMap map = {shading->terrain->detail, {scale, scale}, {-floor(eye.x), -floor(eye.y)}};
        per_isa(sample_terrain_map)(shading, DOUBT_DETAIL_MAP, &map, position, size, count, noise);
    }
    int i = 0;
    do
        noise[0][i] = shows ? (noise[0][i] - 0.5F) * strength[i] : vf_splat(0);
    while (++i < count);
}

// Turns the leaning toward grass into patches with edges.
static void add_detail(const Shading *shading, const GroundPoints *ground, const vfloat size[BATCH], int count,
                       vfloat grass[BATCH])
{
    vfloat coarse[1][BATCH], fine[1][BATCH];
    vfloat3 bent[BATCH];
    sample_detail(shading, &COARSE_DETAIL, ground->points.position, size, count, coarse);
    int i = 0;
    do
        bent[i] = vf3_fma(vf3_splat((float[]){5, 3, 0}), coarse[0][i], ground->points.position[i]);
    while (++i < count);
    sample_detail(shading, &FINE_DETAIL, bent, size, count, fine);
    for (i = 0; i < count; i++) {
        vfloat x = vf_clamp((grass[i] + coarse[0][i] + fine[0][i] - 0.35F) * (1 / 0.3F), 0, 1);
        grass[i] = x * x * (3.0F - 2.0F * x);
    }
}

// The share of each pixel that one piece of road covers, from its distance and the pixel's width across the road.
SIMD_INLINE vfloat piece_coverage(const RoadPiece *piece, vfloat x, vfloat y, const GroundPoints *ground, int i)
{
    const OnPiece on = place_on_piece(piece, x, y);
    const RoadOutline outline = road_piece_outline(piece);
    const vfloat east = vf_splat(piece->direction[0]), north = vf_splat(piece->direction[1]);
    const vfloat across = band_coverage(vf_sqrt(on.squared_distance), vf_splat(outline.half_width),
                                        vf_min(half_footprint(ground, i, -north, east), vf_splat(ROAD_REACH)));
    if (!road_piece_has_square_end(piece))
        return across;
    return across * span_coverage(on.along - outline.ends[0], outline.ends[1] - on.along,
                                  vf_min(half_footprint(ground, i, east, north), vf_splat(ROAD_REACH)));
}

SIMD_INLINE vfloat road_coverage(const Shading *shading, const GroundPoints *ground, int i)
{
    const Roads *roads = &shading->terrain->roads;
    vfloat x = ground->points.position[i].x + (float)shading->eye_on_terrain.x;
    vfloat y = ground->points.position[i].y + (float)shading->eye_on_terrain.y;
    uint32_t cells[LANES];
    vfloat coverage = vf_splat(0);
    for (unsigned left = find_road_cells(roads, x, y, cells); left;) { // nearly always, one cell has them all
        uint32_t cell = cells[__builtin_ctz(left)];
        vmask in_cell = vi_equal(vi_load(cells), vi_splat((int32_t)cell));
        vfloat most = vf_splat(0);
        for (uint32_t k = roads->first[cell]; k < roads->first[cell + 1]; k++)
            most = vf_max(most, piece_coverage(&roads->pieces[roads->listed[k]], x, y, ground, i));
        coverage = vf_select(in_cell, most, coverage);
        left &= ~vm_bits(in_cell);
    }
    return coverage;
}

static void find_cover(const Shading *shading, int count, GroundPoints *ground)
{
    vfloat(*weights)[BATCH] = ground->weights;
    const Terrain *terrain = shading->terrain;
    if (terrain->cover.texture) {
        vfloat size[BATCH];
        int i = 0;
        do
            size[i] = blur_size(&shading->view, ground, i);
        while (++i < count);
        per_isa(sample_terrain_map)(shading, DOUBT_MAP_0, &terrain->cover, ground->points.position, size, count,
                                    weights);
        if (terrain->detail)
            add_detail(shading, ground, size, count, weights[COVER_CHANNEL_GRASS]);
    } else {
        for (int channel = 0; channel < COVER_CHANNELS; channel++)
            for (int i = 0; i < count; i++)
                weights[channel][i] = vf_splat(terrain->uniform_cover[channel]);
    }
    for (int i = 0; i < count && terrain->roads.piece_count; i++) {
        vfloat road = road_coverage(shading, ground, i);
        for (int channel = 0; channel < COVER_CHANNELS; channel++)
            weights[channel][i] =
                vf_fma(weights[channel][i], 1.0F - road, channel == COVER_CHANNEL_ROAD ? road : vf_splat(0));
    }
    for (int i = 0; i < count; i++)
        weights[COVER_CHANNEL_DIRT][i] = vf_max(1.0F - weights[COVER_CHANNEL_ROAD][i] -
                                                    weights[COVER_CHANNEL_GRASS][i] - weights[COVER_CHANNEL_WATER][i],
                                                vf_splat(0));
}

void per_isa(find_ground)(const Shading *shading, int count, GroundPoints *ground)
{
    const Terrain *terrain = shading->terrain;
    // Camera and shadow map each have their own level of detail, and floats round the corners of a large node.
    bool hilly = terrain->normals.texture;
    receivers_init(&ground->points, hilly ? 0.8F : 0.1F,
                   hilly ? (float)(4e-7 * PATCH_CELLS * (terrain->cell[0] + terrain->cell[1])) : 0);
    find_normals(shading, count, ground);
    if (terrain->cover.texture || terrain->roads.piece_count || HAS_LEEWAY(shading))
        find_footprints(shading, count, ground);
    if (HAS_LEEWAY(shading)) {
        per_isa(shift_ground)(shading, count, ground);
        find_normals(shading, count, ground);
    }
    find_cover(shading, count, ground);
    for (int i = 0; i < count; i++)
        note_normal(shading, i, ground->points.normal[i]);
}
