#include "ground.h"

#include "textures.h"

typedef struct GroundBlock {
    float placings[5][4]; // normals, cover, forest, coarse and fine detail
    float uniform_cover[COVER_CHANNELS], uniform_forest;
    float eye_on_terrain[2];
    int32_t road_grid[2];
    float road_cell, unused[3];
} GroundBlock;

static void upload_table(Ground *ground, int unit, GLenum format, const void *data, size_t size)
{
    GLuint *texture = &ground->textures[unit - UNIT_FOREST], *buffer = &ground->road_buffers[unit - UNIT_ROAD_CELLS];
    *buffer = buffer_create(data, size ? size : 1);
    glCreateTextures(GL_TEXTURE_BUFFER, 1, texture);
    glTextureBuffer(*texture, format, *buffer);
}

static bool upload_roads(Ground *ground, const Roads *roads, Report *report)
{
    RoadOutline *outlines = memory_alloc(roads->piece_count, sizeof *outlines, report);
    if (!outlines)
        return false;
    for (size_t i = 0; i < roads->piece_count; i++)
        outlines[i] = road_piece_outline(&roads->pieces[i]);
    size_t cells = (size_t)roads->columns * (size_t)roads->rows;
    upload_table(ground, UNIT_ROAD_CELLS, GL_R32I, roads->first, (cells + 1) * sizeof *roads->first);
    upload_table(ground, UNIT_ROAD_LISTS, GL_R32I, roads->listed, roads->first[cells] * sizeof *roads->listed);
    upload_table(ground, UNIT_ROAD_PIECES, GL_RGBA32F, outlines, roads->piece_count * sizeof *outlines);
    memory_free(outlines);
    return true;
}

static bool cover_has_road(const Terrain *terrain)
{
    const Texture *cover = terrain->cover.texture;
    for (int y = 0; cover && y < cover->height; y++)
        for (int x = 0; x < cover->width; x++)
            if (texture_texel(cover, 0, x, y)[COVER_CHANNEL_ROAD])
                return true;
    return !cover && terrain->uniform_cover[COVER_CHANNEL_ROAD] > 0;
}

bool ground_upload(Ground *ground, const Terrain *terrain, Report *report)
{
    if (ground->terrain == terrain)
        return true;
    glDeleteTextures(COUNT_OF(ground->textures), ground->textures);
    glDeleteBuffers(COUNT_OF(ground->road_buffers), ground->road_buffers);
    shared_release(ground->terrain);
    *ground = (Ground){0};
    if (!terrain)
        return true;

    *ground = (Ground){shared_retain(terrain), .cover_has_road = cover_has_road(terrain),
                       .textures = {upload_map(terrain->forest.texture), upload_map(terrain->normals.texture),
                                    upload_map(terrain->cover.texture), upload_map(terrain->detail)}};
    if (terrain->roads.piece_count && !upload_roads(ground, &terrain->roads, report)) {
        SHARED_ASSIGN(ground->terrain, NULL); // so that the next call starts over
        return false;
    }
    const float *cover = terrain->uniform_cover;
    ground->features = FEATURE_IF(FOREST_MAP, terrain->forest.texture) |
                       FEATURE_IF(NORMAL_MAP, terrain->normals.texture) |
                       FEATURE_IF(COVER_MAP, terrain->cover.texture) | FEATURE_IF(DETAIL, terrain->detail) |
                       FEATURE_IF(ROADS, terrain->roads.piece_count) |
                       FEATURE_IF(SHOWS_DIRT, terrain->cover.texture || cover[0] + cover[1] + cover[2] < 1) |
                       FEATURE_IF(SHOWS_ROAD, ground->cover_has_road || terrain->roads.piece_count);
    return true;
}

// A repeating map, laid so that its coordinates are small near the eye.
static TerrainMap detail_layer(double period, Vec3 eye)
{
    return (TerrainMap){NULL, {1 / period, 1 / period}, {-floor(eye.x / period), -floor(eye.y / period)}};
}

void ground_bind(const Ground *ground, Vec3 eye, GLuint *block)
{
    GroundBlock values = {0};
    const Terrain *terrain = ground->terrain;
    if (terrain) {
        eye = vec3_sub(eye, (Vec3){terrain->corner[0], terrain->corner[1], 0});
        values = (GroundBlock){.uniform_forest = terrain->uniform_forest,
                               .eye_on_terrain = {(float)eye.x, (float)eye.y},
                               .road_grid = {terrain->roads.columns, terrain->roads.rows},
                               .road_cell = terrain->roads.cell};
        vec3_to_floats(vec3_from_floats(terrain->uniform_cover), values.uniform_cover);
        const TerrainMap maps[] = {terrain->normals, terrain->cover, terrain->forest, detail_layer(173, eye),
                                   detail_layer(13.7, eye)};
        for (size_t i = 0; i < COUNT_OF(maps); i++) {
            for (int axis = 0; axis < 2; axis++) {
                values.placings[i][axis] = (float)maps[i].scale[axis];
                values.placings[i][2 + axis] =
                    (float)((axis ? eye.y : eye.x) * maps[i].scale[axis] + maps[i].offset[axis]);
            }
        }
    }
    buffer_stream(block, &values, sizeof values);
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_GROUND, *block);
    glBindTextures(UNIT_FOREST, COUNT_OF(ground->textures), ground->textures);
}

static int road_cell_at(const Roads *roads, double position, int count)
{
    return (int)clamp_double(position / roads->cell, 0, count - 1);
}

bool ground_has_road(const Ground *ground, Vec3 low, Vec3 high)
{
    const Roads *roads = &ground->terrain->roads;
    if (ground->cover_has_road || !roads->piece_count)
        return ground->cover_has_road;
    int west = road_cell_at(roads, low.x, roads->columns), east = road_cell_at(roads, high.x, roads->columns);
    for (int row = road_cell_at(roads, low.y, roads->rows); row <= road_cell_at(roads, high.y, roads->rows); row++)
        if (roads->first[row * roads->columns + west] != roads->first[row * roads->columns + east + 1])
            return true;
    return false;
}
