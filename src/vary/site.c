#include "vary/site.h"

#include "io/text/text.h"
#include "land/road_course.h"

// Beyond the pavement, without `offset`.
static const Range VERGE_OFFSETS = {0.5, 2};

// The share of a pavement's width over which copies spread, without `offset`.
#define WALKED_SHARE 0.7

// Metres: how far outside the picture, and how far above its place, a copy is reckoned to show.
#define VIEW_MARGIN 8.0

enum { GROUND_SAMPLES = 8 };

// Narrows `part`, in metres along a line, to where one of its coordinates is from `low` to `high`.
static void clip(Range *part, double start, double step, double low, double high)
{
    if (step == 0) {
        part->high = start < low || start > high ? part->low : part->high;
        return;
    }
    double a = (low - start) / step, b = (high - start) / step;
    *part = (Range){max_double(part->low, min_double(a, b)), min_double(part->high, max_double(a, b))};
}

// From the eye to a corner of what the camera sees up to a distance along its axis. Each bit picks one side.
static Vec3 view_corner(const View *view, double distance, int corner)
{
    Mat3 to_world = mat3_inverse(&view->to_screen);
    double depth = corner & 4 ? distance : 0, half = view->orthographic ? 0.5 : depth / 2;
    return mat3_apply(&to_world, (Vec3){view->width * (corner & 1 ? half : -half),
                                        view->height * (corner & 2 ? half : -half), depth});
}

// Around all of that, which holds all that is that near.
static void bound_view(const View *view, double distance, Vec3 *low, Vec3 *high)
{
    Vec3 least = {distance, distance, 0}, most = vec3_scale(least, -1), ball = least;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 offset = view_corner(view, distance, corner);
        least = vec3_min(least, offset);
        most = vec3_max(most, offset);
    }
    *low = vec3_max(*low, vec3_add(view->eye, vec3_max(least, vec3_scale(ball, -1))));
    *high = vec3_min(*high, vec3_add(view->eye, vec3_min(most, ball)));
}

// The heights between which copies are, by samples of the ground within the site's bounds.
static Range survey_heights(const Site *site)
{
    Range ground = {INFINITY, -INFINITY}, above = distribution_bounds(&site->scatter->values[SCATTER_HEIGHT]);
    Vec3 step = vec3_scale(vec3_sub(site->high, site->low), 1.0 / GROUND_SAMPLES);
    for (int row = 0; row <= GROUND_SAMPLES; row++) {
        for (int column = 0; column <= GROUND_SAMPLES; column++) {
            double z =
                landscape_height(site->scene->landscape, site->low.x + column * step.x, site->low.y + row * step.y);
            ground = (Range){min_double(ground.low, z), max_double(ground.high, z)};
        }
    }
    double unsampled = (ground.high - ground.low) / 2;
    return (Range){ground.low + above.low - unsampled, ground.high + above.high + unsampled + VIEW_MARGIN};
}

// Around where the view's twelve edges pass through those heights. From the air that is far less than the whole view.
static void bound_seen_ground(Site *site, const View *view)
{
    Range heights = survey_heights(site);
    Vec3 low = {MAX_LENGTH, MAX_LENGTH, 0}, high = vec3_scale(low, -1), margin = {VIEW_MARGIN, VIEW_MARGIN, 0};
    for (int edge = 0; edge < 8 * 3; edge++) { // each from both of its ends
        int corner = edge / 3;
        Vec3 start = view_corner(view, site->scatter->in_view[1], corner);
        Vec3 step = vec3_sub(view_corner(view, site->scatter->in_view[1], corner ^ 1 << edge % 3), start);
        Range part = {0, 1};
        start = vec3_add(view->eye, start);
        clip(&part, start.z, step.z, heights.low, heights.high);
        if (part.low < part.high) {
            low = vec3_min(low, vec3_along(start, step, part.low));
            high = vec3_max(high, vec3_along(start, step, part.low));
        }
    }
    site->low = vec3_max(site->low, vec3_sub(low, margin));
    site->high = vec3_min(site->high, vec3_add(high, margin));
}

// Narrows the bounds to one view's share of them.
static void bound_to_view(Site *site, const View *view)
{
    bound_view(view, site->scatter->in_view[1], &site->low, &site->high);
    for (int pass = 0; site->scatter->fills_view && pass < 2; pass++)
        bound_seen_ground(site, view); // the second samples only the ground that the first has left
}

static void bound_to_sights(Site *site)
{
    Vec3 low = {MAX_LENGTH, MAX_LENGTH, 0}, high = vec3_scale(low, -1);
    for (const Sight *sight = site->sights->items; sight < site->sights->items + site->sights->count; sight++) {
        for (int i = 0; i < sight->lens.pane_count; i++) {
            const View view = sight_pane(sight, i);
            Site seen = *site;
            bound_to_view(&seen, &view);
            if (seen.low.x <= seen.high.x && seen.low.y <= seen.high.y) {
                low = vec3_min(low, seen.low);
                high = vec3_max(high, seen.high);
            }
        }
    }
    site->low = low;
    site->high = high;
}

static void bound_site(Site *site, const Landscape *landscape)
{
    const Scatter *scatter = site->scatter;
    site->high = (Vec3){MAX_LENGTH, MAX_LENGTH, 0};
    site->low = vec3_scale(site->high, -1);
    for (size_t i = 0; i < scatter->area.count; i += 2) {
        Vec3 corner = {scatter->area.items[i], scatter->area.items[i + 1], 0};
        site->low = i ? vec3_min(site->low, corner) : corner;
        site->high = i ? vec3_max(site->high, corner) : corner;
    }
    if (landscape && scatter->ground != GROUND_ANY) {
        const Terrain *terrain = landscape->terrain;
        Vec3 corner = {terrain->corner[0], terrain->corner[1], 0};
        site->low = vec3_max(site->low, corner);
        site->high =
            vec3_min(site->high, vec3_add(corner, (Vec3){terrain_size(terrain, 0), terrain_size(terrain, 1), 0}));
    }
    if (scatter->lines[SCATTER_IN_VIEW])
        bound_to_sights(site);
}

Range site_clip(const Site *site, const RoadSpec *road, Vec3 start, Vec3 direction, double length)
{
    Range offsets = distribution_bounds(&site->scatter->values[SCATTER_OFFSET]), part = {0, length};
    double margin =
        road->width / 2 + road->pavement + max_double(max_double(-offsets.low, offsets.high), VERGE_OFFSETS.high);
    clip(&part, start.x, direction.x, site->low.x - margin, site->high.x + margin);
    clip(&part, start.y, direction.y, site->low.y - margin, site->high.y + margin);
    return part;
}

typedef struct RoadSurvey {
    Site *site;
    const RoadSpec *road;
    Report *report;
} RoadSurvey;

static bool add_stretch(void *context, Vec3 start, Vec3 end)
{
    const RoadSurvey *survey = context;
    Site *site = survey->site;
    Vec3 step = vec3_sub(end, start), direction = vec3_normalize(step);
    Range part = site_clip(site, survey->road, start, direction, vec3_length(step));
    double length = part.high - part.low;
    double before = site->stretches.count ? site->stretches.items[site->stretches.count - 1].end : 0;
    Stretch stretch = {survey->road, vec3_along(start, direction, part.low), direction, length, before + length};
    return length <= 0 || ARRAY_PUSH(site->stretches, stretch, survey->report);
}

bool site_survey(Site *site, const Scatter *scatter, const Staging *staging, Report *report)
{
    *site = (Site){.scatter = scatter, .scene = staging->scene, .sights = &staging->sights};
    bound_site(site, staging->scene->landscape);
    const Distribution *roads = &scatter->values[SCATTER_ROAD];
    for (size_t i = 0; !scatter_has_slots(scatter) && i < roads->alternatives.count; i++) {
        const RoadSpec *road = scatter_road(scatter, site->scene, i);
        if (road && !road_walk_course(road, add_stretch, &(RoadSurvey){site, road, report}))
            return false;
    }
    return true;
}

// By the number of its edges that a ray to the east crosses.
static bool is_in_polygon(const Numbers *corners, Vec3 point)
{
    bool is_inside = false;
    for (size_t i = 0; i < corners->count; i += 2) {
        const double *a = corners->items + i, *b = corners->items + (i + 2) % corners->count;
        if ((a[1] > point.y) != (b[1] > point.y))
            is_inside ^= point.x < a[0] + (point.y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    }
    return is_inside;
}

static const Stretch *find_stretch(const Site *site, double distance)
{
    size_t low = 0, high = site->stretches.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (site->stretches.items[middle].end > distance)
            high = middle;
        else
            low = middle + 1;
    }
    return &site->stretches.items[low];
}

int site_lane_count(const Scatter *scatter, const RoadSpec *road)
{
    return scatter->lanes ? scatter->lanes : road_lane_count(road->width);
}

double site_aside(const Scatter *scatter, const RoadSpec *road, double lane)
{
    int lanes = site_lane_count(scatter, road);
    switch (scatter->along) {
    case ALONG_LANES:
        return fabs(lane + 0.5 - lanes / 2.0) * road->width / lanes;
    case ALONG_VERGES:
        return road->width / 2;
    case ALONG_PAVEMENTS:
        return (road->width + road->pavement) / 2;
    default:
        return (road->width - BAY_DEPTH) / 2;
    }
}

Spot spot_by_road(Vec3 position, Vec3 ahead, Vec3 outward)
{
    return (Spot){position, atan2_degrees(ahead.y, ahead.x), atan2_degrees(outward.y, outward.x), NULL};
}

static double draw_usual_offset(Along along, const RoadSpec *road, Dice *dice)
{
    if (along == ALONG_VERGES)
        return road->pavement + dice_roll(dice, VERGE_OFFSETS.low, VERGE_OFFSETS.high);
    return along == ALONG_PAVEMENTS ? dice_roll(dice, -0.5, 0.5) * WALKED_SHARE * road->pavement : 0;
}

// A lane is drawn as one of its direction's, and a middle lane is shared by both.
static bool draw_on_road(const Site *site, uint64_t stream, Dice *dice, Spot *spot)
{
    const Scatter *scatter = site->scatter;
    double distance = dice_roll(dice, 0, site->stretches.items[site->stretches.count - 1].end);
    const Stretch *stretch = find_stretch(site, distance);
    Vec3 middle = vec3_add(stretch->start, vec3_scale(stretch->direction, distance - stretch->end + stretch->length));
    bool is_forward = dice_roll(dice, 0, 1) < 0.5, in_lane = scatter->along == ALONG_LANES;
    Vec3 ahead = vec3_scale(stretch->direction, is_forward ? 1 : -1), right = {ahead.y, -ahead.x, 0};

    double offset =
        scatter_number(scatter, stream, SCATTER_OFFSET, draw_usual_offset(scatter->along, stretch->road, dice));
    double lane = in_lane ? floor(dice_roll(dice, 0, site_lane_count(scatter, stretch->road))) : 0;
    bool is_left = in_lane ? scatter_keeps_left(scatter, site->scene) : dice_roll(dice, 0, 1) < 0.5;
    Vec3 outward = vec3_scale(right, is_left ? -1 : 1);
    *spot = spot_by_road(vec3_add(middle, vec3_scale(outward, offset + site_aside(scatter, stretch->road, lane))),
                         ahead, outward);
    return site_has_side(scatter, is_left == is_forward);
}

bool site_contains(const Site *site, Vec3 point)
{
    return !site->scatter->area.count || is_in_polygon(&site->scatter->area, point);
}

bool site_turn_spot(const Site *site, uint64_t stream, Spot *spot)
{
    const Scatter *scatter = site->scatter;
    Dice dice = scatter_dice(stream, SCATTER_HEADING);
    Drawn heading = {.text = !scatter->lines[SCATTER_ROAD] ? "random" : scatter->along == ALONG_BAYS ? "away" : "road"};
    if (scatter->lines[SCATTER_HEADING])
        heading = distribution_draw(&scatter->values[SCATTER_HEADING], &dice);
    if (!heading.text)
        spot->heading = heading.numbers[0];
    else if (text_equal_fold(heading.text, "random"))
        spot->heading = dice_roll(&dice, -180, 180);
    else if (!text_equal_fold(heading.text, "road"))
        spot->heading = spot->outward + (text_equal_fold(heading.text, "toward") ? 180 : 0);
    return site_contains(site, spot->position);
}

bool site_draw(const Site *site, uint64_t stream, Spot *spot)
{
    bool on_road = site->scatter->lines[SCATTER_ROAD];
    if (on_road ? !site->stretches.count : site->low.x > site->high.x || site->low.y > site->high.y)
        return false;
    Dice dice = scatter_dice(stream, SCATTER_AREA);
    if (on_road)
        return draw_on_road(site, stream, &dice, spot) && site_turn_spot(site, stream, spot);
    *spot = (Spot){.position.x = dice_roll(&dice, site->low.x, site->high.x)};
    spot->position.y = dice_roll(&dice, site->low.y, site->high.y);
    return site_turn_spot(site, stream, spot);
}

bool site_shows(const Site *site, const Footprint *footprint)
{
    const Scatter *scatter = site->scatter;
    if (!scatter->lines[SCATTER_IN_VIEW])
        return true;
    const double radius = scatter->fills_view ? vec3_length(footprint->half) : 0;
    for (const Sight *sight = site->sights->items; sight < site->sights->items + site->sights->count; sight++) {
        const double distance = vec3_length(vec3_sub(footprint->centre, sight->view.eye));
        if (distance >= scatter->in_view[0] && distance <= scatter->in_view[1] &&
            sight_shows(sight, footprint->centre, radius))
            return true;
    }
    return false;
}

Needs site_needs(const Scatter *scatter)
{
    bool on_road = scatter->lines[SCATTER_ROAD] && !scatter_orbits(scatter);
    return (Needs){scatter->ground, on_road && scatter->along == ALONG_LANES, &scatter->overlooked,
                   .shuns_carriageways = on_road && scatter->along == ALONG_PAVEMENTS,
                   .shuns_paving =
                       scatter_has_slots(scatter) || (scatter->section->is_row && scatter->ground == GROUND_OFF_ROAD)};
}
