// A building. Windows that its materials do not name are found by colour, then by shape, or else set in rows.
#include "signature/panes.h"
#include "signature/physique.h"

enum { WALL, ROOF, WINDOW, DOOR, FRAME, CHIMNEY, FITTING, PART_COUNT };
enum { WALLS, WINDOWS, LOFT, FLUES };

static const PartKind PARTS[PART_COUNT] = {
    [WALL] = {"wall", "plaster", .words = "wall facade "},
    [ROOF] = {"roof", "roof_tile", .words = "roof shingle dach toit tejado "},
    [WINDOW] = {"window", "glass", .words = "window glas pane skylight fenster fenetre ventana vitre "},
    [DOOR] = {"door", "wood", .words = "door ", .most_share = 0.3},
    [FRAME] = {"frame", "wood", .words = "frame ", .most_share = 0.3},
    [CHIMNEY] = {"chimney", "brick", .words = "chimney flue vent ", .most_share = 0.3},
    [FITTING] =
        {"fitting", "concrete",
         .words = "balcon gutter pipe solar plinth step stair rail fence sill sign canopy awning porch parapet panel "
                  "trim ground ",
         .most_share = 0.3},
};

static const double STOREY = 2.9, BAY = 3;
enum { CELLS = 24 };

// More would take too many triangles.
enum { MOST_WINDOWS = 500 };

typedef enum Glazing { GLAZING_GIVEN, GLAZING_CHOSEN, GLAZING_IN_ROWS } Glazing;

typedef struct Building {
    const Specimen *specimen;
    Patches patches;
    Panes panes;
    bool is_named; // so well that nothing needs to be guessed
    Glazing glazing;
    double coarseness;           // how many times their usual size the windows in rows are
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
        if (!specimen_is_upright(building->specimen, locus) && !is_narrow(piece_at(&building->patches.facets, locus)))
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

// It is narrow, and rises from high up over the roof round it, as neither a dormer nor a pier does.
static bool is_of_chimney(const Building *building, const Extent *facet)
{
    return is_narrow(facet) && facet->low.z > 0.25 * facet->high.z &&
           facet->high.z > max_double(0.75 * building->specimen->size.z, 3) &&
           facet->high.z > roof_round(building, extent_middle(facet)) + 0.15;
}

// Steps lie lower, and posts are more slender.
static bool may_be_window(const Building *building, const Patch *patch)
{
    return patch->level < 0.3 && patch->fill > 0.6 && patch->sides[0] > 0.13 &&
           patch->sides[1] < min_double(10 * patch->sides[0], 3.5) && patch->extent.high.z > 0.9 &&
           (patch->is_in_texture || !is_of_chimney(building, &patch->extent));
}

// An upright rectangle by itself, off the ground.
static bool is_shaped_like_pane(const Patch *patch)
{
    return !patch->is_in_texture && patch->fill > 0.75 && patch->fill < 1.05 && patch->sides[0] > 0.4 &&
           patch->sides[1] < 2.6 && patch->extent.low.z > 0.5;
}

// A facet of glass.
static bool is_glazed(const Building *building, const Locus *locus)
{
    return specimen_is_clear(building->specimen, locus) ||
           building->patches.list.items[building->patches.facets.of_triangle[locus->triangle]].is_chosen;
}

// Of a wall, in which its windows are rectangles.
static Vec3 place_on_wall(const Building *building, const Locus *locus)
{
    const Extent *wall = piece_at(&building->patches.facets, locus);
    const Vec3 size = extent_size(wall), offset = vec3_sub(locus->at, wall->low);
    return building->glazing == GLAZING_IN_ROWS ? (Vec3){size.x > size.y ? offset.x : offset.y, locus->at.z, 0}
                                                : (Vec3){locus->u, locus->v, 0};
}

// The nearest, if it lies wholly within its wall. Those of the ground floor are shorter under low eaves.
static Extent window_in_row(const Building *building, const Locus *locus)
{
    const double unit = building->coarseness;
    const Extent *wall = piece_at(&building->patches.facets, locus);
    const Vec3 place = vec3_scale(place_on_wall(building, locus), 1 / unit);
    const double length = max_double(extent_size(wall).x, extent_size(wall).y) / unit;
    const double bay = length / max_double(floor(length / BAY + 0.25), 1), width = min_double(bay - 1.2, 1.2);
    const double left = bay * floor(place.x / bay) + (bay - width) / 2, ground = STOREY * floor(place.y / STOREY);
    const double highest = wall->high.z / unit - 0.25,
                 head = ground > 0 ? ground + 2.25 : clamp_double(highest, 1.65, 2.25);
    return (Extent){vec3_scale((Vec3){left, ground + 0.95, 0}, unit), vec3_scale((Vec3){left + width, head, 0}, unit),
                    width > 0.6 && head <= highest && ground + 0.8 > wall->low.z / unit};
}

// A gable's box reaches over its slopes. Where no sample fell on a roof, a floor may have taken its place. But a
// low wall without one is a garden's.
static bool is_under_roof(const Building *building, const Locus *locus, const Extent *window)
{
    const Vec3 size = extent_size(piece_at(&building->patches.facets, locus)),
               out = specimen_facing(building->specimen, locus);
    const Vec3 along = size.x > size.y ? (Vec3){1, -out.x / out.y, 0} : (Vec3){-out.y / out.x, 1, 0};
    const Vec3 start = vec3_along(vec3_along(locus->at, out, -0.3), along, -place_on_wall(building, locus).x);
    const double roof = min_double(building->roofs[cell_of(building, vec3_along(start, along, window->low.x))],
                                   building->roofs[cell_of(building, vec3_along(start, along, window->high.x))]);
    return (roof < 1 && size.z > 2.5) || roof > window->high.y + 0.3;
}

// The one that a locus is in, among those that are only a part of a facet.
static Extent window_at(const Building *building, const Locus *locus)
{
    if (building->glazing == GLAZING_GIVEN || !specimen_is_upright(building->specimen, locus))
        return (Extent){0};
    if (building->glazing == GLAZING_CHOSEN)
        return pane_at(&building->panes, locus);
    const Extent window = window_in_row(building, locus);
    const Vec3 place = place_on_wall(building, locus);
    return window.has_any && place.x > window.low.x && place.x < window.high.x && place.y > window.low.y &&
                   place.y < window.high.y && is_under_roof(building, locus, &window)
               ? window
               : (Extent){0};
}

// m², about.
static double area_of_walls(const Building *building)
{
    const Vec3 size = building->specimen->size;
    return 2 * (size.x + size.y) * size.z;
}

static bool is_window(const Building *building, const Locus *locus)
{
    return is_glazed(building, locus) || window_at(building, locus).has_any;
}

static bool has_enough_windows(const Building *building)
{
    double area = 0;
    FOR_EACH_SAMPLE (locus, building->specimen)
        area += is_window(building, locus) ? building->specimen->sample_area : 0;
    return area >= 0.02 * area_of_walls(building);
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
        const Locus locus = specimen_point(specimen, triangle, second, third);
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

// Whether there is wall round a facet, as there is none round the side of a barrel or a fence. In doubt there is.
static bool is_set_in_wall(const Building *building, uint32_t triangle)
{
    const double margin = 0.8, deepest = 0.4;
    const Specimen *specimen = building->specimen;
    const Locus own = specimen_point(specimen, triangle, 1.0 / 3, 1.0 / 3);
    const Extent *facet = piece_at(&building->patches.facets, &own);
    const Vec3 out = specimen_facing(specimen, &own), along = {-out.y, out.x, 0}, size = extent_size(facet);
    const double width = vec3_length((Vec3){size.x, size.y, 0});
    const double expected = ((width + 2 * margin) * (size.z + 2 * margin) - width * size.z) / specimen->sample_area;
    int count = 0;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 offset = vec3_sub(locus->at, extent_middle(facet));
        const double beyond = max_double(fabs(vec3_dot(offset, along)) - width / 2, fabs(offset.z) - size.z / 2);
        count += beyond > 0 && beyond < margin && fabs(vec3_dot(offset, out)) < deepest &&
                 fabs(vec3_dot(specimen_facing(specimen, locus), out)) > 0.9;
    }
    return expected < 12 || count > 0.45 * expected;
}

// Facets are numbered in the order of their first triangles.
static void drop_loose_facets(const Building *building)
{
    const Patches *patches = &building->patches;
    const uint32_t *facets = patches->facets.of_triangle;
    for (uint32_t i = 0, next = 0; i < building->specimen->model->mesh.triangle_count; i++) {
        if (facets[i] != next)
            continue;
        Patch *facet = &patches->list.items[next++];
        facet->is_chosen = facet->is_chosen && is_set_in_wall(building, i);
    }
}

// On a large building, painted windows give way to fewer and larger ones.
static bool find_panes(Building *building, PaneSign sign, Report *report)
{
    return building->coarseness > 1 || panes_find(&building->panes, &building->patches, sign, report);
}

// Each kind of sign is asked only while the surer ones have shown too few.
static bool choose_windows(Building *building, Report *report)
{
    if (has_enough_windows(building))
        return true;
    Patch *patches = building->patches.list.items, *end = patches + building->patches.list.count;
    for (Patch *patch = patches; patch < end; patch++)
        patch->is_chosen = patch_looks_like_glass(&building->patches, patch) && may_be_window(building, patch);
    building->coarseness = sqrt(max_double(area_of_walls(building) / (STOREY * BAY * MOST_WINDOWS), 1));
    building->glazing = GLAZING_CHOSEN;
    if (!choose_glazed_facets(building, report) || !find_panes(building, PANES_DARK_OR_BLUE, report))
        return false;
    drop_loose_facets(building);
    if (has_enough_windows(building))
        return true;
    for (Patch *patch = patches; patch < end; patch++)
        patch->is_chosen |= is_shaped_like_pane(patch) && may_be_window(building, patch);
    drop_loose_facets(building);
    if (has_enough_windows(building))
        return true;
    for (Patch *patch = patches; patch < end; patch++)
        patch->is_chosen = false;
    for (PaneSign sign = PANES_IN_BANDS; sign <= PANES_UNLIKE_WALL; sign++) {
        if (!find_panes(building, sign, report))
            return false;
        if (has_enough_windows(building))
            return true;
    }
    building->glazing = GLAZING_IN_ROWS;
    return true;
}

// A model that names its doors and no window has none, unless most of it is a texture, which may have them.
static bool names_openings(const Specimen *specimen)
{
    size_t painted = 0, glazed = 0;
    FOR_EACH_SAMPLE (locus, specimen) {
        const int named = specimen_named_part(specimen, locus);
        const MaterialSpec *spec =
            &specimen->model->materials->specs.items[specimen_material(specimen, locus->triangle)];
        painted += (named == UNNAMED || named == WALL) && spec->albedo_map.image;
        glazed += named == WINDOW && specimen_is_upright(specimen, locus);
    }
    return (specimen_names(specimen, WINDOW) || specimen_names(specimen, DOOR)) &&
           (3 * painted < specimen->samples.count || 100 * glazed > specimen->samples.count);
}

static bool survey_building(void *survey, const Specimen *specimen, Report *report)
{
    Building *building = survey;
    building->specimen = specimen;
    building->panes.patches = &building->patches;
    building->glazing = GLAZING_GIVEN;
    if (!patches_find(&building->patches, specimen, 1U << WALL, report))
        return false;
    measure_roofs(building);
    building->is_named = names_openings(specimen);
    return building->is_named || choose_windows(building, report);
}

static void free_building(void *survey)
{
    Building *building = survey;
    panes_free(&building->panes);
    patches_free(&building->patches);
}

// The windows in a triangle are looked for near its corners and edges, and at its middle.
static bool turn_within(const void *survey, const Locus corners[3], double shares[2])
{
    static const double PROBES[][2] = {{0.33, 0.33}, {0.48, 0.04}, {0.04, 0.48}, {0.48, 0.48},
                                       {0.04, 0.04}, {0.92, 0.04}, {0.04, 0.92}};
    const Building *building = survey;
    if (building->glazing == GLAZING_GIVEN || (building->glazing == GLAZING_CHOSEN && !building->panes.list.count))
        return false;
    const Vec3 places[3] = {place_on_wall(building, &corners[0]), place_on_wall(building, &corners[1]),
                            place_on_wall(building, &corners[2])};
    for (size_t i = 0; i < COUNT_OF(PROBES); i++) {
        const Locus probe = locus_between(corners, PROBES[i][0], PROBES[i][1]);
        const Extent window = window_at(building, &probe);
        for (int k = 0; window.has_any && k < 4; k++) {
            const Vec3 corner = {k & 1 ? window.low.x : window.high.x, k & 2 ? window.low.y : window.high.y, 0};
            if (triangle_holds(places, corner, 0.01, shares))
                return true;
        }
    }
    return false;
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
    const double rise = specimen_facing(building->specimen, locus).z;
    const bool is_pitched = rise > 0.35 && rise < 0.95;
    if (!building->is_named && !is_pitched && is_of_chimney(building, facet))
        return CHIMNEY;
    const Vec3 size = extent_size(facet);
    const bool is_slight = size.z < 0.3 ? min_double(size.x, size.y) < 0.3 : max_double(size.x, size.y) < 0.3;
    if (specimen_is_upright(building->specimen, locus))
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
    return 14 / longest_side(size);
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
                                    .turn_within = turn_within,
                                    .ratios_at = ratios_at,
                                    .temperatures = temperatures};
