#include "land/terrain_spec.h"

#include "base/limits.h"

#include <inttypes.h>

bool height_map_check_size(int64_t columns, int64_t rows, Report *report)
{
    if (columns > LIMIT_HEIGHT_MAP_SIDE || rows > LIMIT_HEIGHT_MAP_SIDE)
        return FAIL(report, BOLO_ERROR_LIMIT, "the height map is %" PRId64 "x%" PRId64 ", past the limit of %d a side",
                    columns, rows, LIMIT_HEIGHT_MAP_SIDE);
    if (columns < 2 || rows < 2)
        return FAIL(report, BOLO_ERROR_INPUT, "the height map is %" PRId64 "x%" PRId64 ", but needs 2 samples a side",
                    columns, rows);
    return true;
}

static void destroy_height_map(void *self)
{
    memory_free(((HeightMap *)self)->values);
    memory_free(self);
}

HeightMap *height_map_create(int columns, int rows, Report *report)
{
    HeightMap *map = height_map_check_size(columns, rows, report) ? memory_alloc(1, sizeof *map, report) : NULL;
    if (!map)
        return NULL;
    shared_init(&map->shared, destroy_height_map);
    map->columns = columns;
    map->rows = rows;
    map->values = memory_alloc((size_t)columns * (size_t)rows, sizeof *map->values, report);
    if (map->values)
        return map;
    shared_release(map);
    return NULL;
}

HeightMap *height_map_straighten(const HeightMap *map, float nodata, Report *report)
{
    double width = map->columns + rint(min_double(fabs(map->shear) * (map->rows - 1), INT32_MAX / 2.0));
    HeightMap *square = height_map_create((int)width, map->rows, report);
    if (!square) {
        report_prefix(report, "the height map's grid is out of square on the ground, and once that is mended ");
        return NULL;
    }
    int last = map->columns - 1;
    for (int y = 0; y < map->rows; y++) {
        const float *from = height_map_row(map, y);
        double shift = (width - map->columns) / 2 + map->shear * (y - (map->rows - 1) / 2.0);
        for (int x = 0; x < square->columns; x++) {
            double at = clamp_double(x - shift, 0, last);
            const float *pair = from + min_int((int)at, last - 1);
            bool is_known = fabs(x - shift - at) <= 0.5 && pair[0] != nodata && pair[1] != nodata;
            height_map_row(square, y)[x] = is_known ? (float)mix(pair[0], pair[1], at - (double)(pair - from)) : NAN;
        }
    }
    square->unit = map->unit;
    square->size[0] = map->size[0] * (width - 1) / last;
    square->size[1] = map->size[1];
    return square;
}

float height_of_pixel(const Image *image, size_t pixel)
{
    int colours = image->channels - image_has_alpha(image);
    double sum = 0;
    for (int channel = 0; channel < colours; channel++)
        sum += image_value(image, 0, pixel, channel);
    return (float)(sum / (colours * UINT16_MAX));
}

HeightMap *height_map_from_image(const Image *image, Report *report)
{
    HeightMap *map = height_map_create(image->width, image->height, report);
    if (!map)
        return NULL;
    map->is_normalised = true;
    size_t pixel = 0;
    for (int row = map->rows; row-- > 0;)
        for (int column = 0; column < map->columns; column++)
            height_map_row(map, row)[column] = height_of_pixel(image, pixel++);
    return map;
}

Polyline *polyline_create(size_t count, Report *report)
{
    Polyline *line = shared_create_block(sizeof *line, count, sizeof *line->points, report);
    if (line)
        line->count = count;
    return line;
}

RoadSpec road_spec_unnamed(const RoadSpec *road)
{
    return (RoadSpec){NULL, shared_retain(road->points), road->width, road->pavement, road->layout};
}

void road_spec_free(RoadSpec *road)
{
    memory_free(road->name);
    shared_release(road->points);
    *road = (RoadSpec){0};
}

TerrainSpec terrain_spec_defaults(void)
{
    return (TerrainSpec){.size = {1000, 1000},
                         .seed = 1,
                         .height_range = {0, 120},
                         .height_scale = 1,
                         .water_level = -1000,
                         .trees_per_hectare = 300,
                         .tree_scale = 1,
                         .tufts_per_square_metre = 4};
}

TerrainSpec terrain_spec_copy(const TerrainSpec *spec)
{
    shared_retain(spec->heightmap);
    shared_retain(spec->cover_image);
    shared_retain(spec->forest_image);
    shared_retain(spec->tree_model);
    shared_retain(spec->planted);
    return *spec;
}

void terrain_spec_free(TerrainSpec *spec)
{
    shared_release(spec->heightmap);
    shared_release(spec->cover_image);
    shared_release(spec->forest_image);
    shared_release(spec->tree_model);
    shared_release(spec->planted);
    *spec = (TerrainSpec){0};
}
