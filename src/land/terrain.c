// What the terrain is like at a point.
#include "land/terrain.h"

#include "land/kerbs.h"

#include <string.h>

double terrain_height(const Terrain *terrain, double x, double y)
{
    double u = clamp_double(x / terrain->cell[0], 0, terrain->columns - 1);
    double v = clamp_double(y / terrain->cell[1], 0, terrain->rows - 1);
    int column = min_int((int)u, terrain->columns - 2), row = min_int((int)v, terrain->rows - 2);
    u -= column;
    v -= row;
    const float *south = &terrain->heights[sample_index(terrain->columns, column, row)];
    const float *north = south + terrain->columns;
    double third = u > v ? south[1] : north[0]; // the corner that is off the diagonal
    return south[0] + max_double(u, v) * (third - south[0]) + min_double(u, v) * (north[1] - third);
}

double terrain_paved_height(const Terrain *terrain, double x, double y)
{
    const double height = terrain_height(terrain, x, y);
    return terrain->pavements && is_on_terrain(terrain, x, y) ? height + pavement_rise(&terrain->roads, x, y) : height;
}

void terrain_slope(const Terrain *terrain, double x, double y, double span, double slope[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double size = terrain_size(terrain, axis), from[2] = {x, y}, to[2] = {x, y};
        double middle = clamp_double(from[axis], 0, size);
        from[axis] = max_double(middle - span, 0);
        to[axis] = min_double(middle + span, size);
        slope[axis] = (terrain_height(terrain, to[0], to[1]) - terrain_height(terrain, from[0], from[1])) /
                      (to[axis] - from[axis]);
    }
}

// The first `count` channels, filtered as the sampler filters level 0.
static void read_map(const TerrainMap *map, double x, double y, float *values, int count)
{
    const Texture *texture = map->texture;
    double u = clamp_double((x * map->scale[0] + map->offset[0]) * texture->width - 0.5, 0, texture->width - 1);
    double v = clamp_double((y * map->scale[1] + map->offset[1]) * texture->height - 0.5, 0, texture->height - 1);
    int column = (int)u, row = (int)v;
    const uint16_t *first = texture_texel(texture, 0, column, row),
                   *second = texture_texel(texture, 0, column, row + 1);
    for (int c = 0, next = texture->channels; c < count; c++, next++)
        values[c] =
            (float)(mix(mix(first[c], first[next], u - column), mix(second[c], second[next], u - column), v - row) /
                    TEXEL_ONE);
}

double terrain_forest(const Terrain *terrain, double x, double y)
{
    float density = terrain->uniform_forest;
    if (terrain->forest.texture)
        read_map(&terrain->forest, x, y, &density, 1);
    return density;
}

void terrain_cover(const Terrain *terrain, double x, double y, float weights[COVER_CHANNELS])
{
    if (terrain->cover.texture)
        read_map(&terrain->cover, x, y, weights, COVER_CHANNELS);
    else
        memcpy(weights, terrain->uniform_cover, sizeof terrain->uniform_cover);
}
