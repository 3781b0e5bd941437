#include "signature/hands.h"

#include <string.h>

static const double HAND_LENGTH = 0.18, ARM_LENGTH = 0.8;

typedef struct Search {
    const Specimen *specimen;
    const Figure *figure;
    const Skeleton *skeleton;
    Vec3 collar;
    // What lies within a hand's length of a tip along the surface, so that it cannot leap from a finger to a thigh.
    bool *has_node, *has_triangle;
} Search;

static double distance_to(const Search *search, Vec3 at, Vec3 tip)
{
    return vec3_length(vec3_sub(figure_place(search->figure, at), tip));
}

// Without a skeleton, anything above the knees but the head.
static bool may_be_arm(const Search *search, const Locus *locus, Vec3 at)
{
    const Limb limb = limb_at(search->skeleton, locus);
    const bool is_head = at.z >= search->collar.z && vec3_length(vec3_sub(at, (Vec3){0, 0, 1.63})) < 0.25;
    return (limb == LIMB_ARM || limb == LIMB_UNKNOWN) && at.z > 0.55 && !is_head;
}

// Of the points that reach farthest in a direction, the farthest from the shoulder.
static Vec3 find_extremity(const Search *search, Vec3 shoulder, Vec3 direction)
{
    const Vec3 start = {0, 0, search->collar.z};
    double reach = 0, farthest = 0;
    FOR_EACH_SAMPLE (locus, search->specimen) {
        const Vec3 at = figure_place(search->figure, locus->at);
        reach = may_be_arm(search, locus, at) ? max_double(reach, vec3_dot(vec3_sub(at, start), direction)) : reach;
    }
    Vec3 tip = {0};
    FOR_EACH_SAMPLE (locus, search->specimen) {
        const Vec3 at = figure_place(search->figure, locus->at);
        const double distance = vec3_length(vec3_sub(at, shoulder));
        if (may_be_arm(search, locus, at) && vec3_dot(vec3_sub(at, start), direction) > 0.8 * reach &&
            distance > farthest) {
            farthest = distance;
            tip = at;
        }
    }
    return tip;
}

// Whether it has gained a node.
static bool reach_across(const Search *search, size_t triangle, Vec3 tip)
{
    const Mesh *mesh = &search->specimen->model->mesh;
    const uint32_t *corners = mesh->triangles[triangle].corner;
    for (int k = 0; k < 3; k++)
        search->has_triangle[triangle] |= search->has_node[search->specimen->nodes[corners[k]]];
    bool has_gained = false;
    for (int k = 0; k < 3 && search->has_triangle[triangle]; k++) {
        bool *has_node = &search->has_node[search->specimen->nodes[corners[k]]];
        if (!*has_node && distance_to(search, specimen_corner(search->specimen, triangle, k), tip) < HAND_LENGTH)
            has_gained = *has_node = true;
    }
    return has_gained;
}

static void reach_from(const Search *search, Vec3 tip)
{
    const Mesh *mesh = &search->specimen->model->mesh;
    const size_t count = mesh->triangle_count;
    memset(search->has_node, 0, mesh->vertex_count * sizeof(bool));
    memset(search->has_triangle, 0, count * sizeof(bool));
    FOR_EACH_SAMPLE (locus, search->specimen)
        search->has_triangle[locus->triangle] |= distance_to(search, locus->at, tip) < 0.015;
    for (int round = 0, has_grown = true; has_grown && round < 64; round++) {
        has_grown = false;
        for (size_t i = 0; i < count; i++)
            has_grown |= reach_across(search, round % 2 ? count - 1 - i : i, tip);
    }
}

// A hand has less surface than an elbow or a knee, and faces all ways, as a piece of a skirt does not.
static bool has_reached_hand(const Search *search, Vec3 tip)
{
    const double largest = 0.065 * search->figure->stature * search->figure->stature; // m²
    double count = 0;
    Vec3 facing = {0};
    FOR_EACH_SAMPLE (locus, search->specimen) {
        if (search->has_triangle[locus->triangle] && distance_to(search, locus->at, tip) < HAND_LENGTH) {
            count++;
            facing = vec3_add(facing, specimen_facing(search->specimen, locus));
        }
    }
    return count * search->specimen->sample_area < largest && vec3_length(facing) < 0.4 * count;
}

// It sticks out sideways, forward or upward. A bent leg's foot does too, but from farther away.
static void find_hand(Hands *hands, const Search *search, int side)
{
    const double sign = side ? -1 : 1;
    const Vec3 shoulder = vec3_add(search->collar, (Vec3){0, 0.18 * sign, -0.08});
    const Vec3 directions[] = {{0, sign, 0}, {1, 0.4 * sign, 0}, {0.5, sign, 0}, {0, 0.4 * sign, 1}};
    hands->tips[side] = (Vec3){0, 0, -FIGURE_HEIGHT};
    for (size_t i = 0; i < COUNT_OF(directions) - search->figure->stands; i++) {
        const Vec3 tip = find_extremity(search, shoulder, directions[i]);
        if (!search->figure->stands && vec3_length(vec3_sub(tip, shoulder)) > ARM_LENGTH)
            continue;
        reach_from(search, tip);
        if (has_reached_hand(search, tip)) {
            hands->tips[side] = tip;
            hands->count++;
            for (size_t k = 0; k < search->specimen->model->mesh.triangle_count; k++)
                hands->has_triangle[k] |= search->has_triangle[k];
            return;
        }
    }
}

bool hands_find(Hands *hands, const Figure *figure, const Skeleton *skeleton, Vec3 collar, Report *report)
{
    const Mesh *mesh = &skeleton->specimen->model->mesh;
    Search search = {skeleton->specimen, figure, skeleton, .collar = collar};
    const bool ok = (search.has_node = memory_alloc(mesh->vertex_count, sizeof(bool), report)) &&
                    (search.has_triangle = memory_alloc(mesh->triangle_count, sizeof(bool), report)) &&
                    (hands->has_triangle = memory_alloc(mesh->triangle_count, sizeof(bool), report));
    for (int side = 0; ok && side < 2; side++)
        find_hand(hands, &search, side);
    memory_free(search.has_node);
    memory_free(search.has_triangle);
    return ok;
}

void hands_free(Hands *hands)
{
    memory_free(hands->has_triangle);
}

double distance_to_fingertips(const Hands *hands, Vec3 at)
{
    return min_double(vec3_length(vec3_sub(at, hands->tips[0])), vec3_length(vec3_sub(at, hands->tips[1])));
}

bool is_on_hand(const Hands *hands, uint32_t triangle, Vec3 at)
{
    return hands->has_triangle[triangle] && distance_to_fingertips(hands, at) < HAND_LENGTH;
}
