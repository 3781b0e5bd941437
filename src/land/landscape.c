#include "land/landscape.h"

#include "base/hilbert.h"
#include "base/limits.h"
#include "base/noise.h"
#include "flora/flora.h"
#include "land/habitat.h"
#include "land/terrain_build.h"

// ---- The forest -----------------------------------------------------------------------------------------------------

// Where the trees stand.
// Each cell of a grid is the site of one tree, which grows if its rank is below the forest density there. So a denser
// forest only adds trees.

// In cells. A site keeps SITE_INSET from its cell's edges, and smooth noise then bends the grid, too gently to fold it.
static const double SITE_INSET = 0.14, BEND = 0.9, BEND_LENGTH = 5;

// In metres.
static const double VERGE = 3.5;        // from a trunk to a road, or to water in the cover
static const double BANK = 0.3;         // above `water_level`
static const double STAND_LENGTH = 140; // of the noise that parts conifers from broadleaves
static const double FOOT_RADIUS = 0.4;  // taken for a user's tree

// Steeper ground, of 40 degrees, is a cliff.
static const double STEEPEST_SLOPE = 0.84;

// The side in cells of the squares that are skipped at once where the forest map is empty.
enum { PLOT_CELLS = 32 };

typedef enum Salt { SALT_SITES = 0x7472, SALT_BEND_X, SALT_BEND_Y, SALT_STANDS, SALT_BUSHES, SALT_HEDGES } Salt;

typedef struct Sowing {
    Plants *trees;
    const Terrain *terrain;
    const TerrainSpec *spec;
    double cell;
    double densest;     // in the plot that is being sown
    int first_oak;      // among the species
    const Flora *flora; // for all but the forest
    bool ok;
    Report *report;
} Sowing;

static uint64_t salted(const Sowing *sowing, Salt salt)
{
    return hash_combine(sowing->spec->seed, salt);
}

// The grid starts one cell before the terrain, since sites are bent into it from there too.
static double grid_to_metres(const Sowing *sowing, double cells)
{
    return (cells - 1) * sowing->cell;
}

// An upper bound of the forest density at the sites of a square of cells.
static double densest_in(const Sowing *sowing, int column, int row, int side)
{
    const TerrainMap *map = &sowing->terrain->forest;
    if (!map->texture)
        return sowing->terrain->uniform_forest;
    int first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        int texels = axis ? map->texture->height : map->texture->width, start = axis ? row : column;
        double from = (grid_to_metres(sowing, start - BEND) * map->scale[axis] + map->offset[axis]) * texels;
        double to = (grid_to_metres(sowing, start + side + BEND) * map->scale[axis] + map->offset[axis]) * texels;
        first[axis] = (int)clamp_double(min_double(from, to) - 1, 0, texels - 1);
        last[axis] = (int)clamp_double(max_double(from, to) + 1, 0, texels - 1);
    }
    int most = 0;
    for (int y = first[1]; y <= last[1]; y++)
        for (int x = first[0]; x <= last[0]; x++)
            most = max_int(most, *texture_texel(map->texture, 0, x, y));
    return (double)most / TEXEL_ONE;
}

static bool is_near_barren_cover(const Sowing *sowing, double x, double y)
{
    static const double AROUND[][2] = {{0, 0},     {1, 0},      {0, 1},       {-1, 0},    {0, -1},
                                       {0.7, 0.7}, {-0.7, 0.7}, {-0.7, -0.7}, {0.7, -0.7}};
    size_t count = sowing->spec->cover == COVER_IMAGE ? COUNT_OF(AROUND) : 1;
    for (size_t i = 0; i < count; i++) {
        float weights[COVER_CHANNELS];
        terrain_cover(sowing->terrain, x + VERGE * AROUND[i][0], y + VERGE * AROUND[i][1], weights);
        if (is_barren(weights))
            return true;
    }
    return false;
}

// Sets the foot's height. False where no tree can stand.
static bool find_footing(const Sowing *sowing, double verge, Vec3 *foot)
{
    const Terrain *terrain = sowing->terrain;
    foot->z = terrain_height(terrain, foot->x, foot->y);
    if (foot->z < terrain->water_level + BANK || roads_clearance(&terrain->roads, foot->x, foot->y) < verge ||
        is_near_barren_cover(sowing, foot->x, foot->y))
        return false;
    double rise[2];
    terrain_slope(terrain, foot->x, foot->y, 1, rise);
    double slope = sqrt(rise[0] * rise[0] + rise[1] * rise[1]);
    if (sowing->spec->trees == TREES_MODEL) // its trunk may end at its origin, and would leave a gap downhill
        foot->z -= slope * FOOT_RADIUS;
    return slope <= STEEPEST_SLOPE;
}

static int pick_species(const Sowing *sowing, Vec3 foot, Dice *dice)
{
    int individual = (int)dice_roll(dice, 0, INDIVIDUALS);
    double stray = dice_roll(dice, -0.15, 0.15); // stands mingle at their edges
    const TreeKind kind = sowing->spec->trees;
    if (kind != TREES_MIXED)
        return kind == TREES_MODEL ? 0 : individual + (kind == TREES_BROADLEAF ? sowing->first_oak : 0);
    double stand = noise_value(salted(sowing, SALT_STANDS), foot.x / STAND_LENGTH, foot.y / STAND_LENGTH);
    return individual + (stand > stray ? sowing->first_oak : 0);
}

static bool add_plant(const Sowing *sowing, Plant plant)
{
    if (sowing->trees->plants.count == LIMIT_TREES)
        return FAIL(sowing->report, BOLO_ERROR_LIMIT,
                    "the terrain would pass the limit of %d trees; lower its forest, trees_per_hectare, "
                    "bushes_per_hectare or size",
                    LIMIT_TREES);
    return ARRAY_PUSH(sowing->trees->plants, plant, sowing->report);
}

static bool sow_site(Sowing *sowing, int column, int row)
{
    Dice dice = dice_at(salted(sowing, SALT_SITES), column, row);
    double rank = dice_roll(&dice, 0, 1);
    if (rank >= sowing->densest)
        return true;
    double u = column + dice_roll(&dice, SITE_INSET, 1 - SITE_INSET);
    double v = row + dice_roll(&dice, SITE_INSET, 1 - SITE_INSET);
    double bend_u = noise_value(salted(sowing, SALT_BEND_X), u / BEND_LENGTH, v / BEND_LENGTH);
    double bend_v = noise_value(salted(sowing, SALT_BEND_Y), u / BEND_LENGTH, v / BEND_LENGTH);
    Vec3 foot = {(float)grid_to_metres(sowing, u + BEND * bend_u), (float)grid_to_metres(sowing, v + BEND * bend_v), 0};
    if (!is_on_terrain(sowing->terrain, foot.x, foot.y) || rank >= terrain_forest(sowing->terrain, foot.x, foot.y) ||
        !find_footing(sowing, VERGE, &foot))
        return true;

    double scale = sowing->spec->tree_scale * dice_roll(&dice, 0.7, 1.2);
    int species = pick_species(sowing, foot, &dice);
    return add_plant(sowing, plant_at(foot, scale, species, &dice));
}

static bool sow_square(void *context, int column, int row, int side)
{
    Sowing *sowing = context;
    if (side == PLOT_CELLS)
        sowing->densest = densest_in(sowing, column, row, side);
    if (side == 1 && sowing->ok)
        sowing->ok = sow_site(sowing, column, row);
    return sowing->ok && (side > PLOT_CELLS || sowing->densest > 0);
}

static bool scatter_forest(Sowing *sowing)
{
    const Terrain *terrain = sowing->terrain;
    const TerrainSpec *spec = sowing->spec;
    if (spec->trees == TREES_NONE || spec->trees_per_hectare <= 0 ||
        (!terrain->forest.texture && terrain->uniform_forest <= 0))
        return true;
    const double cell = sowing->cell = 100 / sqrt(spec->trees_per_hectare);
    double columns = ceil(terrain_size(terrain, 0) / cell) + 2, rows = ceil(terrain_size(terrain, 1) / cell) + 2;
    if (columns * rows > LIMIT_TREE_SITES)
        return FAIL(sowing->report, BOLO_ERROR_LIMIT,
                    "the terrain has places for %.0f trees, past the limit of %d; lower its trees_per_hectare or size",
                    columns * rows, LIMIT_TREE_SITES);
    hilbert_walk((int)columns, (int)rows, sow_square, sowing);
    return sowing->ok;
}

// ---- Bushes and hedges ----------------------------------------------------------------------------------------------

// Metres: between thickets, from a road's edge to its hedge, and the length of a hedge's runs and gaps.
static const double THICKET_LENGTH = 45, HEDGE_VERGE = 3.2, HEDGE_RUN = 70;

// Sites are this many times as many as bushes, which leaves room for thickets.
static const double SITES_A_BUSH = 4;

// For a user's tree, which stands in for all other plants.
static double scale_to_height(const Flora *flora, double height)
{
    return height / max_double(flora->species->height, 1e-3);
}

static Plant shrub_at(const Sowing *sowing, Vec3 foot, bool is_hedge, Dice *dice)
{
    const Flora *flora = sowing->flora;
    const double scale = is_hedge ? dice_roll(dice, 0.92, 1.12) : dice_roll(dice, 0.55, 1.5);
    if (!flora->bush_count)
        return plant_at(foot, scale * scale_to_height(flora, PLANT_HEIGHTS[PLANT_BUSH]), 0, dice);
    const int individual = is_hedge ? flora->bush_count : (int)dice_roll(dice, 0, flora->bush_count);
    return plant_at(foot, scale, flora->tree_count + individual, dice);
}

static bool sow_bush(void *context, int column, int row, int side)
{
    Sowing *sowing = context;
    if (side > 1 || !sowing->ok)
        return sowing->ok;
    Dice dice = dice_at(salted(sowing, SALT_BUSHES), column, row);
    Vec3 foot = {(float)((column + dice_roll(&dice, 0, 1)) * sowing->cell), 0, 0};
    foot.y = (float)((row + dice_roll(&dice, 0, 1)) * sowing->cell);
    // The square of noise whose deviation is 0.3 has a mean of 0.09, half of which is above 0.
    const double thicket =
        max_double(noise_value(salted(sowing, SALT_BUSHES), foot.x / THICKET_LENGTH, foot.y / THICKET_LENGTH), 0);
    if (dice_roll(&dice, 0, SITES_A_BUSH) < 0.2 + thicket * thicket * (0.8 / 0.04) &&
        is_on_terrain(sowing->terrain, foot.x, foot.y) && find_footing(sowing, VERGE, &foot))
        sowing->ok = add_plant(sowing, shrub_at(sowing, foot, false, &dice));
    return sowing->ok;
}

static bool scatter_bushes(Sowing *sowing)
{
    if (sowing->spec->bushes_per_hectare <= 0)
        return true;
    sowing->cell = 100 / sqrt(SITES_A_BUSH * sowing->spec->bushes_per_hectare);
    const double columns = ceil(terrain_size(sowing->terrain, 0) / sowing->cell),
                 rows = ceil(terrain_size(sowing->terrain, 1) / sowing->cell);
    if (columns * rows > SITES_A_BUSH * LIMIT_TREES)
        return FAIL(sowing->report, BOLO_ERROR_LIMIT,
                    "the terrain would pass the limit of %d bushes; lower its bushes_per_hectare or size", LIMIT_TREES);
    hilbert_walk((int)columns, (int)rows, sow_bush, sowing);
    return sowing->ok;
}

// `hand` is 1 for its left and -1 for its right. Where another road comes near, there is a gap.
static bool line_piece(const Sowing *sowing, const RoadPiece *piece, int hand)
{
    const double spacing = 0.85 * HEDGE_LENGTH, aside = hand * (road_piece_half_span(piece) + HEDGE_VERGE);
    const uint64_t seed = hash_combine(salted(sowing, SALT_HEDGES), 2 * (uint64_t)piece->road + (hand > 0));
    for (int64_t k = (int64_t)ceil(piece->mileage / spacing);
         (double)k * spacing < (double)piece->mileage + piece->length; k++) {
        const double mileage = (double)k * spacing, along = mileage - piece->mileage;
        Dice run = dice_at(seed, (int64_t)(mileage / HEDGE_RUN), 1), dice = dice_at(seed, k, 0);
        Vec3 foot = {(float)(piece->start[0] + along * piece->direction[0] - aside * piece->direction[1]),
                     (float)(piece->start[1] + along * piece->direction[1] + aside * piece->direction[0]), 0};
        if (dice_roll(&run, 0, 1) >= sowing->spec->hedges || !is_on_terrain(sowing->terrain, foot.x, foot.y) ||
            !find_footing(sowing, 0.9 * HEDGE_VERGE, &foot))
            continue;
        Plant plant = shrub_at(sowing, foot, true, &dice);
        const float way = plant.cos_turn < 0 ? -1 : 1;
        plant.cos_turn = way * piece->direction[0];
        plant.sin_turn = way * piece->direction[1];
        if (!add_plant(sowing, plant))
            return false;
    }
    return true;
}

static bool plant_hedges(const Sowing *sowing)
{
    const Roads *roads = &sowing->terrain->roads;
    for (size_t i = 0; sowing->spec->hedges > 0 && i < 2 * roads->piece_count; i++)
        if (!line_piece(sowing, &roads->pieces[i / 2], i % 2 ? 1 : -1))
            return false;
    return true;
}

// ---- What rows have planted -----------------------------------------------------------------------------------------

static bool has_planted(const TerrainSpec *spec, PlantKind kind)
{
    for (size_t i = 0; spec->planted && i < spec->planted->count; i++)
        if (spec->planted->items[i].kind == kind)
            return true;
    return false;
}

static Plant grow_planted(const Sowing *sowing, const PlantSpec *planted)
{
    const Flora *flora = sowing->flora;
    const Terrain *terrain = sowing->terrain;
    const int firsts[] = {[PLANT_BROADLEAF] = flora->first_lime,
                          [PLANT_CONIFER] = 0,
                          [PLANT_SAPLING] = flora->first_sapling,
                          [PLANT_BUSH] = flora->tree_count};
    const int individual = (int)(planted->individual * (planted->kind == PLANT_BUSH ? BUSH_INDIVIDUALS : INDIVIDUALS));
    const bool is_model = sowing->spec->trees == TREES_MODEL;
    const double x = planted->x - terrain->corner[0], y = planted->y - terrain->corner[1];
    return (Plant){{(float)x, (float)y, (float)terrain_paved_height(terrain, x, y)},
                   (float)(planted->scale * (is_model ? scale_to_height(flora, PLANT_HEIGHTS[planted->kind]) : 1)),
                   (float)cos_degrees(planted->yaw),
                   (float)sin_degrees(planted->yaw),
                   is_model ? 0 : (uint32_t)(firsts[planted->kind] + individual)};
}

static bool add_planted(const Sowing *sowing)
{
    const PlantSpecs *planted = sowing->spec->planted;
    if (!planted)
        return true;
    for (size_t i = 0; i < planted->count; i++)
        if (!add_plant(sowing, grow_planted(sowing, &planted->items[i])))
            return false;
    plants_sort(sowing->trees->plants.items, sowing->trees->plants.count);
    return true;
}

// ---- The landscape --------------------------------------------------------------------------------------------------

// Summed over the ground, a ball hides as much sky as its cross-section.
static float canopy_depth(const Species *species, int count, const TerrainSpec *spec)
{
    const double HALVINGS = 1.4427; // in an optical depth of 1
    double area = 0;
    for (int i = 0; i < count; i++)
        area += PI * species[i].crown.radius * species[i].crown.radius * species[i].crown.opacity / count;
    return (float)(HALVINGS * area * spec->tree_scale * spec->tree_scale * spec->trees_per_hectare / 1e4);
}

// What the forest and the rows need together.
static TreeKind trees_to_grow(const TerrainSpec *spec, bool has_forest)
{
    const TreeKind forest = has_forest ? spec->trees : TREES_NONE;
    const bool has_spruces = forest == TREES_MIXED || forest == TREES_CONIFER || has_planted(spec, PLANT_CONIFER);
    const bool has_oaks = forest == TREES_MIXED || forest == TREES_BROADLEAF;
    if (spec->trees == TREES_MODEL)
        return TREES_MODEL;
    return has_spruces ? (has_oaks ? TREES_MIXED : TREES_CONIFER) : has_oaks ? TREES_BROADLEAF : TREES_NONE;
}

static bool add_trees(Landscape *landscape, const TerrainSpec *spec, Report *report)
{
    Plants *trees = &landscape->trees;
    Sowing sowing = {trees,
                     landscape->terrain,
                     spec,
                     .densest = 1,
                     .first_oak = trees_to_grow(spec, true) == TREES_MIXED ? INDIVIDUALS : 0,
                     .ok = true,
                     .report = report};
    if (!scatter_forest(&sowing))
        return false;
    const bool has_shrubs = spec->bushes_per_hectare > 0 || spec->hedges > 0 || has_planted(spec, PLANT_BUSH);
    if (!trees->plants.count && !has_shrubs && !spec->planted)
        return true;
    const TreeKind kind = trees_to_grow(spec, trees->plants.count);
    const unsigned extras = (has_shrubs ? WITH_BUSHES : 0) | (has_planted(spec, PLANT_SAPLING) ? WITH_SAPLINGS : 0) |
                            (has_planted(spec, PLANT_BROADLEAF) ? WITH_LIMES : 0);
    const Flora *flora = landscape->floras[FLORA_TREES] = flora_create_trees(kind, spec->tree_model, extras, report);
    sowing.flora = flora;
    if (!flora || !scatter_bushes(&sowing) || !plant_hedges(&sowing) || !add_planted(&sowing) ||
        !plants_reserve(trees, trees->plants.count, report))
        return false;
    trees->species = flora->species;
    trees->canopy_depth = canopy_depth(trees->species, flora->tree_count, spec);
    plants_build_boxes(trees);
    plants_find_reach(trees);

    Plants *bare = &landscape->winter_trees;
    *bare = *trees;
    bare->species += flora->first_in_winter;
    bare->canopy_depth = canopy_depth(bare->species, flora->tree_count, spec);
    plants_find_reach(bare);
    return true;
}

static bool add_grass(Landscape *landscape, const TerrainSpec *spec, Report *report)
{
    const Terrain *terrain = landscape->terrain;
    if (spec->tufts_per_square_metre <= 0 ||
        (!terrain->cover.texture && terrain->uniform_cover[COVER_CHANNEL_GRASS] <= 0))
        return true;
    if (spec->tufts_per_square_metre > LIMIT_TUFTS_PER_SQUARE_METRE)
        return FAIL(report, BOLO_ERROR_LIMIT, "tufts_per_square_metre is past the limit of %d",
                    LIMIT_TUFTS_PER_SQUARE_METRE);
    landscape->seed = spec->seed;
    landscape->tufts_per_square_metre = spec->tufts_per_square_metre;
    return (landscape->floras[FLORA_GRASS] = flora_create_grass(report)) != NULL;
}

static void destroy_landscape(void *self)
{
    Landscape *landscape = self;
    plants_free(&landscape->trees);
    for (int kind = 0; kind < FLORA_KINDS; kind++)
        flora_destroy(landscape->floras[kind]);
    shared_release(landscape->terrain);
    memory_free(landscape);
}

Landscape *landscape_create(const TerrainSpec *spec, const RoadSpec *roads, size_t road_count, int threads,
                            Report *report)
{
    Landscape *landscape = memory_alloc(1, sizeof *landscape, report);
    if (!landscape)
        return NULL;
    shared_init(&landscape->shared, destroy_landscape);
    landscape->revision = next_revision();
    landscape->terrain = terrain_create(spec, roads, road_count, threads, report);
    if (landscape->terrain && add_trees(landscape, spec, report) && add_grass(landscape, spec, report))
        return landscape;
    shared_release(landscape);
    return NULL;
}

typedef double HeightOnTerrain(const Terrain *terrain, double x, double y);

static double height_in_world(const Landscape *landscape, HeightOnTerrain *height, double x, double y)
{
    if (!landscape)
        return 0;
    const Terrain *terrain = landscape->terrain;
    return max_double(terrain->water_level, height(terrain, x - terrain->corner[0], y - terrain->corner[1]));
}

double landscape_height(const Landscape *landscape, double x, double y)
{
    return height_in_world(landscape, terrain_paved_height, x, y);
}

double landscape_unpaved_height(const Landscape *landscape, double x, double y)
{
    return height_in_world(landscape, terrain_height, x, y);
}
