// A building. Windows that its materials do not name are found by colour, then by shape, or else set in rows.
#include "signature/patches.h"
#include "signature/physique.h"

enum { WALL, ROOF, WINDOW, DOOR, FRAME, CHIMNEY, FITTING, PART_COUNT };
enum { WALLS, WINDOWS, LOFT, FLUES };

static const PartKind PARTS[PART_COUNT] = {
    [WALL] = {"wall", "plaster", "wall facade "},
    [ROOF] = {"roof", "roof_tile", "roof shingle dach toit tejado "},
    [WINDOW] = {"window", "glass", "window glas pane skylight fenster fenetre ventana vitre "},
    [DOOR] = {"door", "wood", "door "},
    [FRAME] = {"frame", "wood", "frame "},
    [CHIMNEY] = {"chimney", "brick", "chimney flue vent "},
    [FITTING] = {"fitting", "concrete",
                 "balcon gutter pipe solar plinth step stair rail fence sill sign canopy awning porch parapet panel "
                 "trim ground "},
};

static const double STOREY = 2.9;
enum { CELLS = 24 };

typedef enum Glazing { GLAZING_NAMED, GLAZING_CHOSEN, GLAZING_IN_ROWS } Glazing;

typedef struct Building {
    const Specimen *specimen;
    Patches patches;
    Glazing glazing;
    double roofs[CELLS * CELLS]; // their height over each cell of its plan
} Building;

static size_t cell_of(const Building *building, Vec3 at)
{
    const Vec3 size = building->specimen->size;
    const double column = CELLS * (at.x / max_double(size.x, 0.01) + 0.5),
                 row = CELLS * (at.y / max_double(size.y, 0.01) + 0.5);
    return CELLS * (size_t)clamp_double(row, 0, CELLS - 1) + (size_t)clamp_double(column, 0, CELLS - 1);
}

static bool is_narrow(const Extent *facet)
{
    return max_double(extent_size(facet).x, extent_size(facet).y) < 1.7;
}

static void measure_roofs(Building *building)
{
    FOR_EACH_SAMPLE (locus, building->specimen) {
        double *roof = &building->roofs[cell_of(building, locus->at)];
        if (fabs(specimen_facing(building->specimen, locus).z) > 0.35 &&
            !is_narrow(piece_at(&building->patches.facets, locus)))
            *roof = max_double(*roof, locus->at.z);
    }
}

// The highest within a metre or so.
static double roof_round(const Building *building, Vec3 at)
{
    double highest = 0;
    for (int north = -2; north <= 2; north++)
        for (int east = -2; east <= 2; east++) {
            const Vec3 near = {at.x + 0.6 * east, at.y + 0.6 * north, 0};
            highest = max_double(highest, building->roofs[cell_of(building, near)]);
        }
    return highest;
}

// It is narrow, and rises from high up over the roof round it, as a dormer does not.
static bool is_of_chimney(const Building *building, const Extent *facet)
{
    const double roof = roof_round(building, extent_middle(facet));
    return is_narrow(facet) &&
           facet->high.z > max_double(roof + 0.15, max_double(0.75 * building->specimen->size.z, 3));
}

// Steps lie lower.
static bool may_be_window(const Building *building, const Patch *patch)
{
    return patch->level < 0.3 && patch->fill > 0.6 && patch->sides[0] > 0.13 && patch->sides[1] < 3.5 &&
           patch->extent.high.z > 0.9 && (patch->is_in_texture || !is_of_chimney(building, &patch->extent));
}

// An upright rectangle by itself, off the ground.
static bool is_shaped_like_pane(const Patch *patch)
{
    return !patch->is_in_texture && patch->fill > 0.75 && patch->fill < 1.05 && patch->sides[0] > 0.4 &&
           patch->sides[1] < 2.6 && patch->extent.low.z > 0.5;
}

static bool is_chosen(const Patches *patches, const Locus *locus)
{
    return patch_at(patches, locus)->is_chosen ||
           patches->list.items[patches->facets.of_triangle[locus->triangle]].is_chosen;
}

// About a fortieth of its walls.
static bool has_enough_windows(const Building *building)
{
    const Vec3 size = building->specimen->size;
    double area = 0;
    FOR_EACH_SAMPLE (locus, building->specimen)
        area += is_chosen(&building->patches, locus) ? building->specimen->sample_area : 0;
    return area >= 0.03 * (size.x + size.y) * size.z;
}

// Of one triangle.
static double glazed_area(const Building *building, uint32_t triangle)
{
    enum { POINTS = 24 };
    const Specimen *specimen = building->specimen;
    const Mesh *mesh = &specimen->model->mesh;
    int count = 0;
    for (size_t i = 0; i < POINTS; i++) {
        double second, third;
        triangle_strew(i, &second, &third);
        const Vertex point = mesh_point(mesh, triangle, second, third);
        const Locus locus = specimen_locus(specimen, &point, triangle);
        count += patch_at(&building->patches, &locus)->is_chosen;
    }
    return specimen->metres * specimen->metres * mesh_face_area(mesh, triangle) * count / POINTS;
}

// A small facet with panes painted on it is a window as a whole, with its bars and blinds.
static bool choose_glazed_facets(const Building *building, Report *report)
{
    const Patches *patches = &building->patches;
    const Meshlets *meshlets = &building->specimen->model->meshlets;
    double *areas = memory_alloc(patches->facets.extents.count, sizeof *areas, report);
    for (size_t i = 0; areas && i < meshlets->triangle_numbers.count; i++) {
        const uint32_t triangle = meshlets->triangle_numbers.items[i], facet = patches->facets.of_triangle[triangle];
        if (patches->list.items[facet].has_regions && is_shaped_like_pane(&patches->list.items[facet]))
            areas[facet] += glazed_area(building, triangle);
    }
    for (size_t i = 0; areas && i < patches->facets.extents.count; i++) {
        Patch *facet = &patches->list.items[i];
        facet->is_chosen |= areas[i] > 0.1 * facet->sides[0] * facet->sides[1];
    }
    memory_free(areas);
    return areas != NULL;
}

static bool choose_windows(Building *building, Report *report)
{
    Patch *patches = building->patches.list.items, *end = patches + building->patches.list.count;
    for (Patch *patch = patches; patch < end; patch++)
        patch->is_chosen = patch_looks_like_glass(&building->patches, patch) && may_be_window(building, patch);
    if (!choose_glazed_facets(building, report))
        return false;
    if (!has_enough_windows(building))
        for (Patch *patch = patches; patch < end; patch++)
            patch->is_chosen |= is_shaped_like_pane(patch) && may_be_window(building, patch);
    building->glazing = has_enough_windows(building) ? GLAZING_CHOSEN : GLAZING_IN_ROWS;
    return true;
}

// A model that names its doors and no window has none.
static bool survey_building(void *survey, const Specimen *specimen, Report *report)
{
    Building *building = survey;
    building->specimen = specimen;
    building->glazing = GLAZING_NAMED;
    if (!patches_find(&building->patches, specimen, report))
        return false;
    measure_roofs(building);
    return specimen_names(specimen, WINDOW) || specimen_names(specimen, DOOR) || choose_windows(building, report);
}

static void free_building(void *survey)
{
    patches_free(&((Building *)survey)->patches);
}

// Windows 1.2 m wide and 3 m apart, each wholly within its wall.
static bool is_in_row(const Building *building, const Locus *locus)
{
    const Extent *wall = piece_at(&building->patches.facets, locus);
    const Vec3 size = extent_size(wall), offset = vec3_sub(locus->at, extent_middle(wall));
    const double along = size.x > size.y ? offset.x : offset.y, width = max_double(size.x, size.y);
    const double place = 3 * rint(along / 3), ground = STOREY * floor(locus->at.z / STOREY);
    return fabs(along - place) < 0.6 && fabs(place) < width / 2 - 1 && fabs(locus->at.z - ground - 1.6) < 0.65 &&
           ground + 2.5 < wall->high.z && ground + 0.8 > wall->low.z &&
           fabs(specimen_facing(building->specimen, locus).z) < 0.2;
}

static bool is_window(const Building *building, const Locus *locus)
{
    return building->glazing == GLAZING_IN_ROWS ? is_in_row(building, locus) : is_chosen(&building->patches, locus);
}

static int part_at(const void *survey, const Locus *locus)
{
    const Building *building = survey;
    const int named = specimen_named_part(building->specimen, locus);
    if (named != UNNAMED && named != WALL)
        return named;
    if (is_window(building, locus))
        return WINDOW;
    if (named == WALL)
        return WALL;
    const Extent *facet = piece_at(&building->patches.facets, locus);
    if (building->glazing != GLAZING_NAMED && is_of_chimney(building, facet))
        return CHIMNEY;
    const Vec3 size = extent_size(facet);
    const bool is_slight = size.z < 0.3 ? min_double(size.x, size.y) < 0.3 : max_double(size.x, size.y) < 0.3;
    const double rise = specimen_facing(building->specimen, locus).z;
    if (fabs(rise) < 0.35)
        return is_slight ? FITTING : WALL;
    const bool is_ceiling = rise < -0.97 && locus->at.z < 0.8 * building->specimen->size.z;
    return facet->high.z > 2 && !is_ceiling ? ROOF : FITTING;
}

// Some rooms are warmer than others, and the warm air in each lies under its ceiling.
static double window_ratio(const Building *building, const Locus *locus)
{
    const Extent *pane = piece_at(&building->patches.facets, locus);
    const bool is_own_facet = extent_size(pane).z < 1.2 * STOREY;
    const double up = is_own_facet ? (locus->at.z - pane->low.z) / max_double(extent_size(pane).z, 0.1) : 0.5;
    return (0.68 + 0.6 * noise_at(11, is_own_facet ? extent_middle(pane) : locus->at, 2.7, STOREY)) * (0.85 + 0.3 * up);
}

static BySource ratios_at(const void *survey, int part, const Locus *locus)
{
    const Building *building = survey;
    const Vec3 at = locus->at;
    switch (part) {
    case WALL: // heat leaks at its foot
        return (BySource){{[WALLS] = 0.6 + 0.3 * bell(at.z, 1) + 0.45 * noise_at(13, at, 4, STOREY)}};
    case ROOF:
        return (BySource){{[LOFT] = 0.65 + 0.5 * noise_at(15, at, 5, 3)}};
    case WINDOW:
        return (BySource){{[WINDOWS] = window_ratio(building, locus)}};
    case DOOR:
    case FRAME:
        return (BySource){{[WINDOWS] = 0.5}};
    case CHIMNEY: // warmest at its mouth
        return (BySource){{[FLUES] = 0.2 + 0.45 * bell(piece_at(&building->patches.facets, locus)->high.z - at.z, 0.3) *
                                               (0.6 + 0.4 * fabs(locus->normal.z))}};
    default:
        return (BySource){0};
    }
}

// An outer face is above the air by the heat that passes, times the resistance of the air outside. U-values are in
// W/m² K, from single glass and solid brick to a passive house, where the ratio is 1.
static BySource temperatures(Occasion occasion)
{
    const double air = occasion.air, outer_resistance = 0.1;
    const double room = dice_roll(&occasion.dice, 19, 23), quality = dice_roll(&occasion.dice, -0.15, 0.15);
    const double draught = dice_roll(&occasion.dice, 0.1, 1);
    const double drop = occasion.condition->heated ? max_double(room - air, 0) : 0;
    const double insulation = clamp_double(occasion.condition->insulation + quality, 0, 1);
    return (BySource){{[WALLS] = air + drop * outer_resistance * 3 * portable_pow(0.08, insulation),
                       [WINDOWS] = air + drop * outer_resistance * 8.5 * portable_pow(0.2, insulation),
                       [LOFT] = air + drop * outer_resistance * 1.5 * portable_pow(0.1, insulation),
                       [FLUES] = air + min_double(drop, 40) * draught}};
}

static double usual_metres(Vec3 size)
{
    return 14 / max_double(size.x, max_double(size.y, size.z));
}

const Physique BUILDING_PHYSIQUE = {PARTS,
                                    PART_COUNT,
                                    {"walls", "windows and doors", "roof", "chimneys and vents"},
                                    .least_metres = 2.5,
                                    .most_metres = 400,
                                    .tallest_metres = 400,
                                    .usual_metres = usual_metres,
                                    .finest_part = 0.12,
                                    .finest_heat = 3,
                                    .heat_slack = 0.16,
                                    .survey_size = sizeof(Building),
                                    .survey = survey_building,
                                    .free_survey = free_building,
                                    .part_at = part_at,
                                    .ratios_at = ratios_at,
                                    .temperatures = temperatures};
