// Lengths are shares of the animal's longest side.
#include "signature/head.h"

typedef struct Search {
    const Bulk *bulk;
    const Skeleton *skeleton;
    int horn;      // the part's number
    double length; // in metres
} Search;

static Vec3 place_of(const Search *search, const Locus *locus)
{
    return vec3_scale(locus->at, 1 / search->length);
}

static bool may_be_head(const Search *search, const Locus *locus)
{
    const Specimen *specimen = search->bulk->specimen;
    const Limb limb = limb_at(search->skeleton, locus);
    return specimen_named_part(specimen, locus) != search->horn &&
           (limb == LIMB_UNKNOWN ? locus->at.z > 0.15 * specimen->size.z : limb == LIMB_SPINE);
}

// The spur that is a swan's or a heron's neck with its head, or 0. It is the highest thing in front, and ends in a
// bulge, as a raised trunk does not.
static int find_thin_neck(const Search *search)
{
    const Bulk *bulk = search->bulk;
    Vec3 top = {0};
    FOR_EACH_SAMPLE (locus, bulk->specimen)
        top = locus->at.x > 0 && locus->at.z > top.z && may_be_head(search, locus) ? locus->at : top;
    const int spur = spur_at(bulk, top);
    const double length = reach_at(bulk, top);
    Extent extent = {0};
    int middle = 0, end = 0;
    FOR_EACH_SAMPLE (locus, bulk->specimen) {
        if (spur && spur_at(bulk, locus->at) == spur) {
            const double along = reach_at(bulk, locus->at) / length;
            extent_add(&extent, place_of(search, locus));
            middle += along > 0.33 && along <= 0.67;
            end += along > 0.67;
        }
    }
    const bool is_in_middle = fabs(extent_middle(&extent).y) < 0.03 && extent_size(&extent).y < 0.12;
    return length > 0.15 && is_in_middle && end > 1.2 * middle ? spur : 0;
}

// The head is what reaches farthest forward and upward. The taller the animal, the more that is upward: a hen's breast
// and a rearing horse's chest lie ahead of it.
static Vec3 find_brow(const Search *search)
{
    const Vec3 size = search->bulk->specimen->size;
    const double tallness = clamp_double(size.z / max_double(size.x, 1e-9), 1, 2);
    const Vec3 outward = {size.x, 0, 0.6 * size.z * tallness * tallness};
    Vec3 brow = {-1, 0, 0};
    FOR_EACH_SAMPLE (locus, search->bulk->specimen) {
        const Vec3 at = place_of(search, locus);
        if (vec3_dot(vec3_sub(at, brow), outward) > 0 && may_be_head(search, locus) &&
            is_thick_at(search->bulk, locus->at))
            brow = at;
    }
    return brow;
}

// ---- The gaze -------------------------------------------------------------------------------------------------------

// The deepest place near the brow.
static Vec3 find_middle(const Search *search, Vec3 brow)
{
    enum { SIDE = 17, REACH = SIDE / 2 };
    Vec3 middle = brow;
    double least = INFINITY;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const int steps[3] = {i % SIDE - REACH, i / SIDE % SIDE - REACH, i / SIDE / SIDE - REACH};
        const Vec3 offset = vec3_scale((Vec3){steps[0], steps[1], steps[2]}, 0.02), at = vec3_add(brow, offset);
        const double cost = reach_at(search->bulk, vec3_scale(at, search->length)) + 0.5 * vec3_length(offset);
        middle = cost < least ? at : middle;
        least = min_double(least, cost);
    }
    return middle;
}

enum { MOST_POINTS = 1500, POINTS_FOR_A_TRY = 8 };

typedef struct Cloud {
    Vec3 points[MOST_POINTS]; // from its middle
    int count;
    double radius; // of the head with its ears. The points reach half as far again
} Cloud;

static void gather(Cloud *cloud, const Search *search, Vec3 middle)
{
    cloud->radius = 0.11 + clamp_double(-reach_at(search->bulk, vec3_scale(middle, search->length)), 0.05, 0.15);
    FOR_EACH_SAMPLE (locus, search->bulk->specimen)
        cloud->count += vec3_length(vec3_sub(place_of(search, locus), middle)) < 1.5 * cloud->radius;
    const int stride = 1 + cloud->count / MOST_POINTS;
    int seen = cloud->count = 0;
    FOR_EACH_SAMPLE (locus, search->bulk->specimen) {
        const Vec3 offset = vec3_sub(place_of(search, locus), middle);
        if (vec3_length(offset) < 1.5 * cloud->radius && seen++ % stride == 0)
            cloud->points[cloud->count++] = offset;
    }
}

// How far from the surface the head's points come to lie when an upright plane mirrors them, in the mean.
static double asymmetry(const Cloud *cloud, Vec3 gaze, double to_left)
{
    const Vec3 left = {-gaze.y, gaze.x, 0};
    const double far = 0.04;
    double sum = 0, count = 1e-9;
    for (int i = 0; i < cloud->count; i += POINTS_FOR_A_TRY) {
        const Vec3 point = cloud->points[i], image = vec3_along(point, left, 2 * (to_left - vec3_dot(point, left)));
        if (vec3_length(point) > cloud->radius || point.z < -0.4 * cloud->radius) // on the neck
            continue;
        double least = far * far;
        for (const Vec3 *other = cloud->points; other < cloud->points + cloud->count; other++)
            least = min_double(least, vec3_dot(vec3_sub(*other, image), vec3_sub(*other, image)));
        sum += sqrt(least);
        count++;
    }
    return sum / count;
}

static double least_asymmetry(const Cloud *cloud, Vec3 gaze)
{
    double least = INFINITY;
    for (int step = -4; step <= 4; step++)
        least = min_double(least, asymmetry(cloud, gaze, 0.01 * step));
    return least;
}

// Of the whole surface, to the left.
static double mean_y(const Search *search)
{
    const Specimen *specimen = search->bulk->specimen;
    double sum = 0;
    FOR_EACH_SAMPLE (locus, specimen)
        sum += place_of(search, locus).y / (double)specimen->samples.count;
    return sum;
}

// A head is its own mirror image across its gaze, which is forward or to its own side. In doubt it is straight.
static Vec3 find_gaze(const Search *search, Vec3 middle)
{
    enum { WAYS = 18 };
    const Vec3 ahead = {1, 0, 0};
    Cloud cloud = {0};
    gather(&cloud, search, middle);
    if (asymmetry(&cloud, ahead, -middle.y) < 0.009)
        return ahead;
    Vec3 gaze = ahead;
    double least = 0.8 * least_asymmetry(&cloud, ahead);
    for (int way = 1; way < WAYS; way++) {
        const Vec3 turned = {cos_degrees(180.0 * way / WAYS), sin_degrees(180.0 * way / WAYS), 0};
        const double own = least_asymmetry(&cloud, turned);
        gaze = own < least ? turned : gaze;
        least = min_double(least, own);
    }
    return vec3_scale(gaze, (fabs(gaze.x) > 0.25 ? gaze.x : gaze.y * (middle.y - mean_y(search))) < 0 ? -1 : 1);
}

// ---- The snout ------------------------------------------------------------------------------------------------------

static bool may_be_muzzle(const Search *search, const Locus *locus, Vec3 brow)
{
    const Vec3 at = place_of(search, locus);
    return at.z < brow.z + 0.02 && vec3_length(vec3_sub(at, brow)) < 0.24 && may_be_head(search, locus) &&
           reach_at(search->bulk, locus->at) < 0.04 &&
           reach_at(search->bulk, vec3_scale(vec3_add(at, brow), search->length / 2)) < 0.025;
}

// The snout is the middle of the foremost bit, which may be a flat face.
Head head_find(const Bulk *bulk, const Skeleton *skeleton, int horn)
{
    const Search search = {bulk, skeleton, horn, longest_side(bulk->specimen->size)};
    const int neck = find_thin_neck(&search);
    if (neck)
        bulk_take_in_spur(bulk, neck);
    const Vec3 brow = find_brow(&search), middle = find_middle(&search, brow);
    Head head = {
        .middle = vec3_scale(middle, search.length), .gaze = find_gaze(&search, middle), .length = search.length};
    double foremost = vec3_dot(brow, head.gaze);
    FOR_EACH_SAMPLE (locus, bulk->specimen) {
        const Vec3 at = place_of(&search, locus);
        if (vec3_dot(at, head.gaze) > foremost && may_be_muzzle(&search, locus, brow))
            foremost = vec3_dot(at, head.gaze);
        if (locus->at.z > head.skull && at.x > brow.x - 0.3 && is_thick_at(bulk, locus->at))
            head.skull = locus->at.z;
    }
    Extent tip = {0};
    FOR_EACH_SAMPLE (locus, bulk->specimen)
        if (vec3_dot(place_of(&search, locus), head.gaze) > foremost - 0.01 && may_be_muzzle(&search, locus, brow))
            extent_add(&tip, locus->at);
    head.snout = tip.has_any ? extent_middle(&tip) : vec3_scale(brow, search.length);
    return head;
}
