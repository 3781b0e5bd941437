#include "land/meadow.h"

#include "base/hilbert.h"
#include "base/parallel.h"
#include "land/habitat.h"

#include <string.h>

// The window reaches REACH blocks to each side of the eye's block.
enum { BLOCK_METRES = 4, REACH = ((int)TUFT_RANGE + BLOCK_METRES - 1) / BLOCK_METRES, WINDOW = 2 * REACH + 1 };

// Metres from a tuft to a road, and above `water_level`.
static const double VERGE = 0.3, BANK = 0.05;

typedef struct TuftBlock {
    int64_t column, row; // from the world's origin
    bool is_sown;
    Plant *tufts;
    size_t count;
} TuftBlock;

typedef struct Sward {
    uint64_t revision; // of the landscape that it is for
    const Terrain *terrain;
    uint64_t seed;
    int sites;        // along a block's side
    double occupancy; // the share of the sites that hold a tuft where the cover is all grass
    // By row and column modulo WINDOW, so that a block keeps its place as the window moves.
    TuftBlock blocks[WINDOW][WINDOW];
    int64_t column, row; // of the eye's block
    double highest;      // of the ground in the window; NaN before the first
    TuftBlock *listed[WINDOW * WINDOW], *unsown[WINDOW * WINDOW];
    size_t listed_count, unsown_count;
    Plant storage[];
} Sward;

// From blocks in the world to metres in the terrain's frame.
static double block_to_metres(const Sward *sward, int axis, double blocks)
{
    return blocks * BLOCK_METRES - sward->terrain->corner[axis];
}

typedef struct Sowing {
    const Sward *sward;
    TuftBlock *block;
    uint64_t seed;
} Sowing;

static bool sow_site(void *context, int column, int row, int side)
{
    if (side > 1)
        return true;
    const Sowing *sowing = context;
    const Sward *sward = sowing->sward;
    const Terrain *terrain = sward->terrain;
    TuftBlock *block = sowing->block;
    Dice dice = dice_at(sowing->seed, column, row);
    double u = (column + dice_roll(&dice, 0, 1)) / sward->sites, v = (row + dice_roll(&dice, 0, 1)) / sward->sites;
    Vec3 foot = {(float)block_to_metres(sward, 0, (double)block->column + u),
                 (float)block_to_metres(sward, 1, (double)block->row + v), 0};
    if (!is_on_terrain(terrain, foot.x, foot.y))
        return false;
    float weights[COVER_CHANNELS];
    terrain_cover(terrain, foot.x, foot.y, weights);
    if (dice_roll(&dice, 0, 1) >= sward->occupancy * weights[COVER_CHANNEL_GRASS] || is_barren(weights))
        return false;
    foot.z = terrain_paved_height(terrain, foot.x, foot.y);
    if (foot.z < terrain->water_level + BANK || roads_clearance(&terrain->roads, foot.x, foot.y) < VERGE)
        return false;
    double scale = dice_roll(&dice, 0.6, 1.25);
    int species = (int)dice_roll(&dice, 0, INDIVIDUALS);
    block->tufts[block->count++] = plant_at(foot, scale, species, &dice);
    return false;
}

static void sow_block(void *context, size_t index, int worker)
{
    (void)worker;
    const Sward *sward = context;
    TuftBlock *block = sward->unsown[index];
    Sowing sowing = {sward, block, dice_at(sward->seed, block->column, block->row).state};
    hilbert_walk(sward->sites, sward->sites, sow_site, &sowing);
}

static size_t place_in_window(int64_t block)
{
    return (size_t)((block % WINDOW + WINDOW) % WINDOW);
}

static bool list_block(void *context, int x, int y, int side)
{
    Sward *sward = context;
    int gap_x = max_int(max_int(x - REACH, REACH - x) - 1, 0), gap_y = max_int(max_int(y - REACH, REACH - y) - 1, 0);
    if (side > 1 || gap_x * gap_x + gap_y * gap_y > REACH * REACH)
        return true;
    int64_t column = sward->column + x - REACH, row = sward->row + y - REACH;
    TuftBlock *block = &sward->blocks[place_in_window(row)][place_in_window(column)];
    if (!block->is_sown || block->column != column || block->row != row) {
        *block = (TuftBlock){column, row, .is_sown = true, .tufts = block->tufts};
        sward->unsown[sward->unsown_count++] = block;
    }
    sward->listed[sward->listed_count++] = block;
    return false;
}

static void gather_tufts(Sward *sward, int threads, Plants *tufts)
{
    sward->listed_count = sward->unsown_count = 0;
    hilbert_walk(WINDOW, WINDOW, list_block, sward);
    parallel_for(threads, sward->unsown_count, sow_block, sward);
    for (size_t i = 0; i < sward->listed_count; i++) {
        const TuftBlock *block = sward->listed[i];
        memcpy(tufts->plants.items + tufts->plants.count, block->tufts, block->count * sizeof(Plant));
        tufts->plants.count += block->count;
    }
}

static double highest_in_window(const Sward *sward)
{
    const Terrain *terrain = sward->terrain;
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        double block = (double)(axis ? sward->row : sward->column), cell = terrain->cell[axis];
        int end = (axis ? terrain->rows : terrain->columns) - 1;
        first[axis] = (int)clamp_double(block_to_metres(sward, axis, block - REACH) / cell, 0, end);
        last[axis] = (int)clamp_double(ceil(block_to_metres(sward, axis, block + REACH + 1) / cell), 0, end);
    }
    double highest = -INFINITY;
    for (ptrdiff_t y = first[1]; y <= last[1]; y++)
        for (int x = first[0]; x <= last[0]; x++)
            highest = max_double(highest, terrain->heights[y * terrain->columns + x]);
    return highest;
}

// Moves the window to the eye, and returns its name, or 0 if no ground is in range.
static uint64_t move_window(Sward *sward, Vec3 eye)
{
    const Terrain *terrain = sward->terrain;
    double x = eye.x - terrain->corner[0], y = eye.y - terrain->corner[1];
    bool in_range = fabs(x - clamp_double(x, 0, terrain_size(terrain, 0))) <= TUFT_RANGE &&
                    fabs(y - clamp_double(y, 0, terrain_size(terrain, 1))) <= TUFT_RANGE;
    if (!in_range || max_double(fabs(eye.x), fabs(eye.y)) > 0x1p53) // past that, blocks cannot be told apart
        return 0;
    int64_t column = (int64_t)floor(eye.x / BLOCK_METRES), row = (int64_t)floor(eye.y / BLOCK_METRES);
    if (column != sward->column || row != sward->row || isnan(sward->highest)) {
        sward->column = column;
        sward->row = row;
        sward->highest = highest_in_window(sward);
    }
    return eye.z - sward->highest <= TUFT_RANGE ? dice_at(sward->seed, column, row).state | 1 : 0;
}

static bool start_meadow(Meadow *meadow, const Landscape *landscape, Report *report)
{
    meadow_free(meadow);
    double per_block = landscape->tufts_per_square_metre * BLOCK_METRES * BLOCK_METRES, sites = ceil(sqrt(per_block));
    size_t room = (size_t)(sites * sites), blocks = (size_t)WINDOW * WINDOW;
    if (!plants_reserve(&meadow->tufts, blocks * room, report))
        return false;
    Sward *sward = meadow->sward = memory_alloc(1, sizeof *sward + blocks * room * sizeof(Plant), report);
    if (!sward)
        return false;
    *sward = (Sward){landscape->revision, landscape->terrain,          hash_combine(landscape->seed, 0x6772),
                     (int)sites,          per_block / (sites * sites), .highest = NAN};
    for (size_t i = 0; i < blocks; i++)
        sward->blocks[i / WINDOW][i % WINDOW].tufts = sward->storage + i * room;
    meadow->tufts.species = landscape->floras[FLORA_GRASS]->species;
    return true;
}

bool meadow_follow(Meadow *meadow, const Landscape *landscape, Vec3 eye, int threads, Report *report)
{
    if (!landscape->floras[FLORA_GRASS]) {
        meadow_free(meadow);
        return true;
    }
    if ((!meadow->sward || meadow->sward->revision != landscape->revision) && !start_meadow(meadow, landscape, report))
        return false;
    uint64_t window = move_window(meadow->sward, eye);
    if (window == meadow->window)
        return true;
    meadow->window = window;
    meadow->tufts.plants.count = 0;
    if (window)
        gather_tufts(meadow->sward, threads, &meadow->tufts);
    plants_build_boxes(&meadow->tufts);
    return true;
}

void meadow_free(Meadow *meadow)
{
    plants_free(&meadow->tufts);
    memory_free(meadow->sward);
    *meadow = (Meadow){0};
}
