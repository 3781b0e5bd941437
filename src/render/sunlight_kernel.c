#include "render/sunlight_kernel.h"

#include "thermal/classic_kernel.h"

void KERNEL(find_shade)(const Frame *frame, Worker *worker, const Sun *sun, const Receivers *receivers,
                        const vfloat3 normal[BATCH], const unsigned wanted[BATCH], int count, vfloat occlusion[BATCH])
{
    unsigned facing[BATCH] = {0}, any = 0;
    for (int i = 0; i < count && sun->shadow_map != NO_SHADOW_MAP; i++) {
        facing[i] = wanted[i] & vm_bits(vf_less(vf_splat(0), vf3_dot(normal[i], vf3_splat(sun->light.direction))));
        any |= facing[i];
    }
    if (any)
        KERNEL(find_occlusion)(frame->shadows, &worker->shadows, sun->shadow_map, receivers, facing, count, occlusion);
    else
        for (int i = 0; i < count; i++)
            occlusion[i] = vf_splat(1);
}

void KERNEL(sample_terrain_map)(const Frame *frame, const TerrainMap *map, const vfloat3 position[BATCH],
                                const vfloat size[BATCH], int count, vfloat out[][BATCH])
{
    float scale_x = (float)map->scale[0], scale_y = (float)map->scale[1];
    vfloat eye_u = vf_splat((float)(frame->eye_on_terrain.x * map->scale[0] + map->offset[0]));
    vfloat eye_v = vf_splat((float)(frame->eye_on_terrain.y * map->scale[1] + map->offset[1]));
    TextureCoordinates coordinates[BATCH];
    int i = 0;
    do {
        coordinates[i] = (TextureCoordinates){vf_fma(position[i].x, vf_splat(scale_x), eye_u),
                                              vf_fma(position[i].y, vf_splat(scale_y), eye_v),
                                              .du_dx = size[i] * scale_x, .dv_dy = size[i] * scale_y};
    } while (++i < count);
    KERNEL(sample_texture)(map->texture, coordinates, count, out);
}

void KERNEL(find_forest_coef)(const Frame *frame, const vfloat3 position[BATCH], int count, vfloat coef[BATCH])
{
    const Terrain *terrain = frame->terrain;
    vfloat density[1][BATCH], size[BATCH];
    if (terrain && terrain->forest.texture) {
        int i = 0;
        do
            size[i] = pixel_sizes(&frame->view, position[i]);
        while (++i < count);
        KERNEL(sample_terrain_map)(frame, &terrain->forest, position, size, count, density);
    } else {
        for (int i = 0; i < count; i++)
            density[0][i] = vf_splat(terrain ? terrain->uniform_forest : 0);
    }
    for (int i = 0; i < count; i++)
        coef[i] = classic_forest_coef((float)frame->climate.constants->forest_shade, density[0][i]);
}
