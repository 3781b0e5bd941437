#include "vary/site.h"

#include "io/text/text.h"
#include "land/road_course.h"

// For a road whose `lanes` are not given.

static const Range VERGE_OFFSETS = {0.5, 2};

// Around what the camera sees up to a distance along its axis, which holds all that is that near.
static void bound_view(const View *view, double distance, Vec3 *low, Vec3 *high)
{
    Mat3 to_world = mat3_inverse(&view->to_screen);
    Vec3 least = {distance, distance, 0}, most = vec3_scale(least, -1), ball = least;
    for (int corner = 0; corner < 8; corner++) {
        double depth = corner & 4 ? distance : 0, half = view->orthographic ? 0.5 : depth / 2;
        Vec3 offset = mat3_apply(&to_world, (Vec3){view->width * (corner & 1 ? half : -half),
                                                   view->height * (corner & 2 ? half : -half), depth});
        least = vec3_min(least, offset);
        most = vec3_max(most, offset);
    }
    *low = vec3_max(*low, vec3_add(view->eye, vec3_max(least, vec3_scale(ball, -1))));
    *high = vec3_min(*high, vec3_add(view->eye, vec3_min(most, ball)));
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
    if (scatter->lines[SCATTER_IN_VIEW])
        bound_view(site->view, scatter->in_view[1], &site->low, &site->high);
    if (landscape && scatter->ground != GROUND_ANY) {
        const Terrain *terrain = landscape->terrain;
        Vec3 corner = {terrain->corner[0], terrain->corner[1], 0};
        site->low = vec3_max(site->low, corner);
        site->high =
            vec3_min(site->high, vec3_add(corner, (Vec3){terrain_size(terrain, 0), terrain_size(terrain, 1), 0}));
    }
}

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

typedef struct RoadSurvey {
    Site *site;
    const RoadSpec *road;
    Report *report;
} RoadSurvey;

// As much of the part as a lane or a verge can reach into the site's bounds from.
static bool add_stretch(void *context, Vec3 start, Vec3 end)
{
    const RoadSurvey *survey = context;
    Site *site = survey->site;
    Range offsets = distribution_bounds(&site->scatter->values[SCATTER_OFFSET]);
    double margin = survey->road->width / 2 + max_double(max_double(-offsets.low, offsets.high), VERGE_OFFSETS.high);
    Vec3 step = vec3_sub(end, start), direction = vec3_normalize(step);
    Range part = {0, vec3_length(step)};
    clip(&part, start.x, direction.x, site->low.x - margin, site->high.x + margin);
    clip(&part, start.y, direction.y, site->low.y - margin, site->high.y + margin);
    double length = part.high - part.low;
    double before = site->stretches.count ? site->stretches.items[site->stretches.count - 1].end : 0;
    Stretch stretch = {survey->road, vec3_along(start, direction, part.low), direction, length, before + length};
    return length <= 0 || ARRAY_PUSH(site->stretches, stretch, survey->report);
}

bool site_survey(Site *site, const Scatter *scatter, const Staging *staging, Report *report)
{
    *site = (Site){.scatter = scatter, .view = &staging->view};
    bound_site(site, staging->scene->landscape);
    const Distribution *roads = &scatter->values[SCATTER_ROAD];
    for (size_t i = 0; i < roads->alternatives.count; i++) {
        const RoadSpec *road = scene_find_road(staging->scene, roads->alternatives.items[i].text);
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

// Metres from the centre line to the middle of a lane, towards the side that its traffic keeps to. The lanes of one
// direction are drawn, and a middle lane is shared by both.
static double draw_lane(const Scatter *scatter, double width, Dice *dice)
{
    int lanes = scatter->lanes ? scatter->lanes : road_lane_count(width);
    return fabs(floor(dice_roll(dice, 0, lanes)) + 0.5 - lanes / 2.0) * width / lanes;
}

static Spot draw_on_road(const Site *site, uint64_t stream, Dice *dice)
{
    const Scatter *scatter = site->scatter;
    double distance = dice_roll(dice, 0, site->stretches.items[site->stretches.count - 1].end);
    const Stretch *stretch = find_stretch(site, distance);
    Vec3 middle = vec3_add(stretch->start, vec3_scale(stretch->direction, distance - stretch->end + stretch->length));
    Vec3 ahead = vec3_scale(stretch->direction, dice_roll(dice, 0, 1) < 0.5 ? 1 : -1);

    Dice offset_dice = scatter_dice(stream, SCATTER_OFFSET);
    double usual = scatter->on_verges ? dice_roll(dice, VERGE_OFFSETS.low, VERGE_OFFSETS.high) : 0;
    double aside = distribution_number(&scatter->values[SCATTER_OFFSET], &offset_dice, usual) +
                   (scatter->on_verges ? stretch->road->width / 2 : draw_lane(scatter, stretch->road->width, dice));
    bool is_left = scatter->on_verges ? dice_roll(dice, 0, 1) < 0.5 : scatter->keeps_left;
    Vec3 right = {ahead.y, -ahead.x, 0};
    return (Spot){vec3_add(middle, vec3_scale(right, is_left ? -aside : aside)), atan2_degrees(ahead.y, ahead.x)};
}

bool site_draw(const Site *site, uint64_t stream, Spot *spot)
{
    const Scatter *scatter = site->scatter;
    bool on_road = scatter->lines[SCATTER_ROAD];
    if (on_road ? !site->stretches.count : site->low.x > site->high.x || site->low.y > site->high.y)
        return false;
    Dice dice = scatter_dice(stream, SCATTER_AREA);
    if (on_road) {
        *spot = draw_on_road(site, stream, &dice);
    } else {
        *spot = (Spot){.position.x = dice_roll(&dice, site->low.x, site->high.x)};
        spot->position.y = dice_roll(&dice, site->low.y, site->high.y);
    }

    dice = scatter_dice(stream, SCATTER_HEADING);
    Drawn heading = {.text = on_road ? "road" : "random"};
    if (scatter->lines[SCATTER_HEADING])
        heading = distribution_draw(&scatter->values[SCATTER_HEADING], &dice);
    if (!heading.text)
        spot->heading = heading.numbers[0];
    else if (text_equal_fold(heading.text, "random"))
        spot->heading = dice_roll(&dice, -180, 180);
    return !scatter->area.count || is_in_polygon(&scatter->area, spot->position);
}

bool site_shows(const Site *site, Vec3 point)
{
    if (!site->scatter->lines[SCATTER_IN_VIEW])
        return true;
    const View *view = site->view;
    Vec3 offset = vec3_sub(point, view->eye), screen = mat3_apply(&view->to_screen, offset);
    double distance = vec3_length(offset), half = view->orthographic ? 0.5 : screen.z / 2;
    return screen.z > 0 && fabs(screen.x) <= half * view->width && fabs(screen.y) <= half * view->height &&
           distance >= site->scatter->in_view[0] && distance <= site->scatter->in_view[1];
}

Needs site_needs(const Scatter *scatter)
{
    return (Needs){scatter->ground, scatter->lines[SCATTER_ROAD] && !scatter->on_verges, &scatter->overlooked};
}
