// Places the terrain, finds its heights and runs the other steps of building it.
#include "land/terrain_build.h"

#include "base/limits.h"
#include "land/junctions.h"

// ---- The quadtree ---------------------------------------------------------------------------------------------------

// Measures each node's bounds, and how far its patch strays from the samples.

// Sample numbers, with both ends included.
typedef struct SampleRange {
    int west, south, east, north;
} SampleRange;

// `side` cells each way, or as many as the terrain has left.
static SampleRange block_at(const Terrain *terrain, int west, int south, int side)
{
    return (SampleRange){west, south, min_int(west + side, terrain->columns - 1),
                         min_int(south + side, terrain->rows - 1)};
}

static const float *row_of(const Terrain *terrain, int y)
{
    return &terrain->heights[sample_index(terrain->columns, 0, y)];
}

static const TerrainNode NO_SAMPLES = {INFINITY, -INFINITY, 0, {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}}};

static inline void include_node(TerrainNode *node, const TerrainNode *part)
{
    node->low = (float)min_double(node->low, part->low);
    node->high = (float)max_double(node->high, part->high);
    node->error = (float)max_double(node->error, part->error);
    for (int axis = 0; axis < 2; axis++) {
        node->slopes[axis][0] = (float)min_double(node->slopes[axis][0], part->slopes[axis][0]);
        node->slopes[axis][1] = (float)max_double(node->slopes[axis][1], part->slopes[axis][1]);
    }
}

static void measure_bounds(const Terrain *terrain, SampleRange block, TerrainNode *node)
{
    const double per_metre[2] = {1 / terrain->cell[0], 1 / terrain->cell[1]};
    for (int y = block.south; y <= block.north; y++) {
        const float *row = row_of(terrain, y), *beside = row_of(terrain, y < block.north ? y + 1 : y - 1);
        for (int x = block.west; x <= block.east; x++) {
            int next = x < block.east ? x + 1 : x - 1;
            float east = (float)(((double)row[next] - row[x]) * (next - x) * per_metre[0]);
            float north = (float)(((double)beside[x] - row[x]) * (y < block.north ? 1 : -1) * per_metre[1]);
            include_node(node, &(TerrainNode){row[x], row[x], 0, {{east, east}, {north, north}}});
        }
    }
}

// The farthest that samples first..last of a row are from the line start + step * x.
static double line_error(const float *row, int first, int last, double start, double step)
{
    double error = 0;
    for (int x = first; x <= last; x++)
        error = max_double(fabs(row[x] - (start + step * x)), error);
    return error;
}

// Against the square's two triangles. Each row crosses the north-west one first.
static double square_error(const Terrain *terrain, SampleRange square)
{
    int width = square.east - square.west, height = square.north - square.south;
    const float *south = row_of(terrain, square.south) + square.west,
                *north = row_of(terrain, square.north) + square.west;
    double south_step = ((double)south[width] - south[0]) / width,
           north_step = ((double)north[width] - north[0]) / width;
    double west_step = ((double)north[0] - south[0]) / height,
           east_step = ((double)north[width] - south[width]) / height;
    double error = 0;
    for (int y = 0; y <= height; y++) {
        const float *row = row_of(terrain, square.south + y) + square.west;
        int diagonal = width == height ? y : y * width / height;
        error =
            max_double(error, max_double(line_error(row, 0, diagonal, south[0] + west_step * y, north_step),
                                         line_error(row, diagonal + 1, width, south[0] + east_step * y, south_step)));
    }
    return error;
}

static double patch_error(const Terrain *terrain, SampleRange patch, int step)
{
    double error = 0;
    for (int y = patch.south; y < patch.north; y += step)
        for (int x = patch.west; x < patch.east; x += step)
            error = max_double(error, square_error(terrain, block_at(terrain, x, y, step)));
    return error;
}

// The rows of all levels make one list, from the root down. Every level reads every sample, so the longest jobs start
// first.
static void measure_row(void *context, size_t index, int worker)
{
    (void)worker;
    const Terrain *terrain = context;
    int level = terrain->level_count - 1, row = (int)index;
    while (row >= terrain->levels[level].rows)
        row -= terrain->levels[level--].rows;
    int columns = terrain->levels[level].columns, side = PATCH_CELLS << level;
    for (int column = 0; column < columns; column++) {
        TerrainNode *node = &terrain->levels[level].nodes[sample_index(columns, column, row)];
        SampleRange patch = block_at(terrain, column * side, row * side, side);
        *node = NO_SAMPLES;
        if (level == 0)
            measure_bounds(terrain, patch, node);
        else
            node->error = (float)patch_error(terrain, patch, 1 << level);
    }
}

static void include_children(const TerrainLevel *parents, const TerrainLevel *children)
{
    const TerrainNode *child = children->nodes;
    for (int row = 0; row < children->rows; row++)
        for (int column = 0; column < children->columns; column++)
            include_node(&parents->nodes[sample_index(parents->columns, column / 2, row / 2)], child++);
}

static bool terrain_build_quadtree(Terrain *terrain, Report *report)
{
    int all_rows = 0;
    for (size_t node_count = 0; node_count != 1;) {
        int side = PATCH_CELLS << terrain->level_count;
        TerrainLevel *level = &terrain->levels[terrain->level_count++];
        level->columns = divide_up(terrain->columns - 1, side);
        level->rows = divide_up(terrain->rows - 1, side);
        node_count = sample_index(level->columns, 0, level->rows);
        if (!(level->nodes = memory_alloc(node_count, sizeof *level->nodes, report)))
            return false;
        all_rows += level->rows;
    }
    for_each_row(terrain, all_rows, measure_row, terrain);
    for (int level = 1; level < terrain->level_count; level++)
        include_children(&terrain->levels[level], &terrain->levels[level - 1]);
    return true;
}

// ---- Normals --------------------------------------------------------------------------------------------------------

// The map of normals, which keeps the light on the ground the same at every level of detail.

typedef struct Normals {
    const Terrain *terrain;
    Texture *texture;
    int step[2]; // samples from one texel to the next
} Normals;

// Central differences, and one-sided ones at the edges.
static void fill_row(void *context, size_t row, int worker)
{
    (void)worker;
    const Normals *normals = context;
    const Terrain *terrain = normals->terrain;
    int columns = terrain->columns, y = (int)row * normals->step[1];
    int south = max_int(y - normals->step[1], 0), north = min_int(y + normals->step[1], terrain->rows - 1);
    const float *heights = terrain->heights;
    uint16_t *texel = texture_texel(normals->texture, 0, 0, (int)row);
    for (int x = 0; x < columns; x += normals->step[0], texel += 2) {
        int west = max_int(x - normals->step[0], 0), east = min_int(x + normals->step[0], columns - 1);
        double fall_x = (double)heights[sample_index(columns, west, y)] - heights[sample_index(columns, east, y)];
        double fall_y = (double)heights[sample_index(columns, x, south)] - heights[sample_index(columns, x, north)];
        double run_x = (east - west) * terrain->cell[0], run_y = (north - south) * terrain->cell[1];
        Vec3 normal = {fall_x * run_y, fall_y * run_x, run_x * run_y};
        double scale = 0.5 / sqrt(vec3_dot(normal, normal));
        texel[0] = to_texel(0.5 + normal.x * scale);
        texel[1] = to_texel(0.5 + normal.y * scale);
    }
}

static bool terrain_build_normals(Terrain *terrain, Report *report)
{
    if (terrain_root(terrain)->low == terrain_root(terrain)->high)
        return true;
    Normals normals = {.terrain = terrain};
    int samples[2] = {terrain->columns, terrain->rows}, texels[2];
    for (int axis = 0; axis < 2; axis++) {
        normals.step[axis] = divide_up(samples[axis], LIMIT_IMAGE_SIDE);
        texels[axis] = divide_up(samples[axis], normals.step[axis]);
        terrain->normals.scale[axis] = 1 / (terrain->cell[axis] * normals.step[axis] * texels[axis]);
        terrain->normals.offset[axis] = 0.5 / texels[axis];
    }
    if (!(terrain->normals.texture = normals.texture = texture_create(texels[0], texels[1], 2, WRAP_CLAMP, report)))
        return false;
    for_each_row(terrain, texels[1], fill_row, &normals);
    texture_finish(normals.texture);
    return true;
}

// ---- All steps ------------------------------------------------------------------------------------------------------

// A generated grid has cells of about this many metres, as long as its longer side stays within these counts.
#define GENERATED_CELL 2.0
enum { MIN_GENERATED_CELLS = 256, MAX_GENERATED_CELLS = 1024 };

#define MIN_SIZE 0.001

static bool is_flat(const TerrainSpec *spec)
{
    return !spec->heightmap && spec->relief == 0;
}

// Flat ground is level already, unless the roads must rise out of water.
static bool needs_levelling(const TerrainSpec *spec, size_t road_count)
{
    return road_count > 0 && (!is_flat(spec) || spec->water_level > spec->offset.z);
}

// Whole patches, and a power of two of them along the longer side, so that the quadtree is full.
static void choose_grid(Terrain *terrain, const double size[2])
{
    double longer = max_double(size[0], size[1]);
    int cells = MIN_GENERATED_CELLS;
    while (cells < MAX_GENERATED_CELLS && cells * GENERATED_CELL < longer)
        cells *= 2;
    terrain->columns = PATCH_CELLS * (int)ceil(size[0] / longer * cells / PATCH_CELLS) + 1;
    terrain->rows = PATCH_CELLS * (int)ceil(size[1] / longer * cells / PATCH_CELLS) + 1;
}

static bool place(Terrain *terrain, const TerrainSpec *spec, size_t road_count, Report *report)
{
    const HeightMap *map = spec->heightmap;
    if (spec->origin == ORIGIN_FILE && !(map && map->is_projected && (spec->has_size || !map->is_distorted)))
        return FAIL(report, BOLO_ERROR_INPUT,
                    "'origin = file' needs a heightmap that is a GeoTIFF in projected coordinates at about true scale, "
                    "such as UTM; use 'origin = centre'");
    const double *size = !map || !(map->size[0] > 0) || spec->has_size ? spec->size
                         : spec->origin == ORIGIN_FILE                 ? map->map_size
                                                                       : map->size;
    for (int axis = 0; axis < 2; axis++) {
        if (!(size[axis] >= MIN_SIZE && size[axis] <= LIMIT_TERRAIN_SIZE))
            return FAIL(report, BOLO_ERROR_LIMIT, "the terrain's size is past the limits of 1 mm and %d m a side",
                        LIMIT_TERRAIN_SIZE);
        terrain->corner[axis] = spec->origin == ORIGIN_FILE ? map->south_west[axis] : -size[axis] / 2;
    }
    terrain->corner[0] += spec->offset.x;
    terrain->corner[1] += spec->offset.y;
    terrain->columns = map ? map->columns : 2;
    terrain->rows = map ? map->rows : 2;
    if (!map && (!is_flat(spec) || needs_levelling(spec, road_count)))
        choose_grid(terrain, size);
    terrain->cell[0] = size[0] / (terrain->columns - 1);
    terrain->cell[1] = size[1] / (terrain->rows - 1);
    return true;
}

static bool takes_declared_unit(const TerrainSpec *spec)
{
    return spec->heightmap->unit.is_declared && !(spec->given & TERRAIN_HEIGHT_SCALE);
}

// NaN for no data.
static double height_in_metres(const TerrainSpec *spec, float value)
{
    const HeightMap *map = spec->heightmap;
    if (spec->has_nodata && value == (float)spec->nodata)
        return NAN;
    if (map->is_normalised)
        return mix(spec->height_range[0], spec->height_range[1], value);
    return takes_declared_unit(spec) ? value * map->unit.scale + map->unit.offset : value * spec->height_scale;
}

// Checks every height, and tells whether the map's values are the heights as they stand.
static bool survey_map(const Terrain *terrain, const TerrainSpec *spec, bool *is_ready, Report *report)
{
    const HeightMap *map = spec->heightmap;
    if (takes_declared_unit(spec) && isnan(map->unit.scale))
        return FAIL(report, BOLO_ERROR_INPUT,
                    "the height map declares a unit that is no known length, as gdalinfo shows; set height_scale to "
                    "the metres that a value of 1 stands for");
    if (map->unit.is_doubtful && !(spec->given & TERRAIN_HEIGHT_SCALE))
        report_warning(report, "the height map's coordinates are not in metres, and it declares no unit of height, so "
                               "its heights are taken for metres; set height_scale to 0.3048 for feet, or to 1");
    bool has_data = false;
    *is_ready = true;
    for (size_t i = 0; i < terrain_sample_count(terrain); i++) {
        double height = height_in_metres(spec, map->values[i]);
        if (fabs(height) > LIMIT_TERRAIN_HEIGHT)
            return FAIL(report, BOLO_ERROR_LIMIT,
                        "the height map's column %zu, row %zu is past the limit of %d m above or below 0; check %s",
                        i % (size_t)map->columns, (size_t)map->rows - 1 - i / (size_t)map->columns,
                        LIMIT_TERRAIN_HEIGHT,
                        map->is_normalised ? "height_range" : "height_scale, or set nodata if it marks a hole");
        has_data |= !isnan(height);
        *is_ready &= height == map->values[i];
    }
    return has_data || FAIL(report, BOLO_ERROR_INPUT, "the height map has no heights: every sample is no data");
}

static bool convert_map(const Terrain *terrain, float *heights, const TerrainSpec *spec, Report *report)
{
    for (size_t i = 0; i < terrain_sample_count(terrain); i++)
        heights[i] = (float)height_in_metres(spec, spec->heightmap->values[i]);
    return terrain_fill_holes(terrain, heights, report);
}

static bool find_heights(Terrain *terrain, const TerrainSpec *spec, const RoadSpec *roads, size_t road_count,
                         Report *report)
{
    bool is_ready = false, is_levelled = needs_levelling(spec, road_count);
    if (!(fabs(spec->relief) <= LIMIT_TERRAIN_HEIGHT && spec->water_level <= LIMIT_TERRAIN_HEIGHT))
        return FAIL(report, BOLO_ERROR_LIMIT, "relief or water_level is past the limit of %d m", LIMIT_TERRAIN_HEIGHT);
    if (spec->heightmap && !survey_map(terrain, spec, &is_ready, report))
        return false;
    if (is_ready && !is_levelled && spec->offset.z == 0) {
        terrain->lender = shared_retain(spec->heightmap);
        terrain->heights = spec->heightmap->values;
        return true;
    }
    float *heights = memory_alloc(terrain_sample_count(terrain), sizeof *heights, report);
    if (!(terrain->heights = heights))
        return false;
    bool ok = spec->heightmap
                  ? convert_map(terrain, heights, spec, report)
                  : is_flat(spec) || terrain_generate_hills(terrain, heights, spec->relief, spec->seed, report);
    for (size_t i = 0; spec->offset.z != 0 && i < terrain_sample_count(terrain); i++)
        heights[i] = (float)(heights[i] + spec->offset.z);
    return ok && (!is_levelled || terrain_level_roads(terrain, heights, roads, road_count, report));
}

static bool lay_roads(Terrain *terrain, Traffic traffic, const RoadSpec *roads, size_t road_count, Report *report)
{
    RoadBounds bounds = terrain_road_bounds(terrain, ROAD_REACH, INFINITY);
    bool ok = roads_create(&terrain->roads, roads, road_count, &bounds, report) &&
              roads_find_junctions(&terrain->roads, &bounds, report);
    terrain->roads.traffic = traffic;
    return ok;
}

static void destroy_terrain(void *self)
{
    Terrain *terrain = self;
    if (terrain->lender)
        shared_release(terrain->lender);
    else
        memory_free(terrain->heights);
    for (int level = 0; level < terrain->level_count; level++)
        memory_free(terrain->levels[level].nodes);
    shared_release(terrain->normals.texture);
    shared_release(terrain->cover.texture);
    shared_release(terrain->detail);
    shared_release(terrain->forest.texture);
    roads_free(&terrain->roads);
    shared_release(terrain->pavements);
    memory_free(terrain);
}

static Terrain *build(const TerrainSpec *spec, const RoadSpec *roads, size_t road_count, int threads, Report *report)
{
    Terrain *terrain = memory_alloc(1, sizeof *terrain, report);
    if (!terrain)
        return NULL;
    shared_init(&terrain->shared, destroy_terrain);
    terrain->build_threads = parallel_thread_count(threads);
    terrain->water_level = spec->water_level;
    if (place(terrain, spec, road_count, report) && lay_roads(terrain, spec->traffic, roads, road_count, report) &&
        find_heights(terrain, spec, roads, terrain->roads.piece_count ? road_count : 0, report) &&
        terrain_build_quadtree(terrain, report) && terrain_build_normals(terrain, report) &&
        terrain_build_pavements(terrain, report) && terrain_build_cover(terrain, spec, report))
        return terrain;
    destroy_terrain(terrain);
    return NULL;
}

Terrain *terrain_create(const TerrainSpec *spec, const RoadSpec *roads, size_t road_count, int threads, Report *report)
{
    if (!spec->heightmap || spec->heightmap->shear == 0 || spec->has_size)
        return build(spec, roads, road_count, threads, report);
    TerrainSpec square = *spec;
    square.heightmap = height_map_straighten(spec->heightmap, spec->has_nodata ? (float)spec->nodata : NAN, report);
    Terrain *terrain = square.heightmap ? build(&square, roads, road_count, threads, report) : NULL;
    shared_release(square.heightmap);
    return terrain;
}
