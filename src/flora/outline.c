#include "flora/outline.h"

enum { SIDE = OUTLINE_ROWS, VIEWS = 4, MAX_RINGS = 8 };
enum { SEEN_WOOD = 1, SEEN_LEAVES = 2 };

// A small picture without perspective. A point's column and row are the x and y of `from_mesh`.
typedef struct Thumbnail {
    Affine from_mesh;
    uint8_t seen[SIDE][SIDE];
} Thumbnail;

static bool is_solid_at(ImageUse opacity, const Vertex *corners[3], Vec3 weights)
{
    double u = vec3_dot(weights, (Vec3){corners[0]->u, corners[1]->u, corners[2]->u});
    double v = vec3_dot(weights, (Vec3){corners[0]->v, corners[1]->v, corners[2]->v});
    return opacity_at(opacity, u, v) >= 0.5;
}

static double twice_area(Vec3 a, Vec3 b, Vec3 c)
{
    return triangle_area_vector(a, b, c).z;
}

static void draw_triangle(Thumbnail *thumbnail, const Mesh *mesh, const Triangle *triangle, const Tissue *tissue)
{
    const Vertex *corners[3];
    Vec3 at[3];
    for (int k = 0; k < 3; k++) {
        corners[k] = &mesh->vertices[triangle->corner[k]];
        at[k] = affine_apply(&thumbnail->from_mesh, vec3_from_floats(corners[k]->position));
    }
    double area = twice_area(at[0], at[1], at[2]);
    if (!isnormal(area))
        return;
    Vec3 low = vec3_min(at[0], vec3_min(at[1], at[2])), high = vec3_max(at[0], vec3_max(at[1], at[2]));
    for (int y = (int)clamp_double(low.y + 0.5, 0, SIDE); y < SIDE && y + 0.5 <= high.y; y++) {
        for (int x = (int)clamp_double(low.x + 0.5, 0, SIDE); x < SIDE && x + 0.5 <= high.x; x++) {
            Vec3 p = {x + 0.5, y + 0.5, 0};
            Vec3 parts = {twice_area(p, at[1], at[2]), twice_area(at[0], p, at[2]), twice_area(at[0], at[1], p)};
            Vec3 weights = vec3_scale(parts, 1 / area);
            if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && is_solid_at(tissue->opacity, corners, weights))
                thumbnail->seen[y][x] |= tissue->is_leaves ? SEEN_LEAVES : SEEN_WOOD;
        }
    }
}

// `right` and `up` are the picture's axes in the plant's frame, in pixels a metre. `centre` is at its middle.
static Thumbnail shoot(const Model *model, const Tissue *tissues, const Affine *to_plant, Vec3 centre, Vec3 right,
                       Vec3 up)
{
    Affine view = {{{right, up}}, {SIDE / 2.0 - vec3_dot(right, centre), SIDE / 2.0 - vec3_dot(up, centre), 0}};
    Thumbnail thumbnail = {.from_mesh = affine_mul(&view, to_plant)};
    const Mesh *mesh = &model->mesh;
    for (const Triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count; triangle++)
        draw_triangle(&thumbnail, mesh, triangle, &tissues[triangle->material]);
    return thumbnail;
}

typedef struct RowTally {
    int covered, leafy;
    double column_sum; // of the covered pixels, from the middle of the picture
} RowTally;

static RowTally tally_row(const uint8_t seen[SIDE])
{
    RowTally tally = {0};
    for (int x = 0; x < SIDE; x++) {
        tally.covered += seen[x] != 0;
        tally.leafy += seen[x] >= SEEN_LEAVES;
        tally.column_sum += seen[x] ? x + 0.5 - SIDE / 2.0 : 0;
    }
    return tally;
}

// The material of that kind with the most triangles, or failing that of the other kind.
static uint32_t main_material(const Model *model, const Tissue *tissues, bool is_leaves)
{
    uint32_t best = 0, last = 0;
    double best_score = 0, count = 0;
    for (size_t i = 0; i < model->meshlets.clusters.count; i++) {
        const Cluster *cluster = &model->meshlets.clusters.items[i];
        count = cluster->material == last ? count : 0;
        last = cluster->material;
        for (uint32_t k = 0; k < cluster->meshlet_count; k++)
            count += cluster->meshlets[k].triangle_count;
        double score = count + (tissues[last].is_leaves == is_leaves ? (double)model->mesh.triangle_count : 0);
        if (score > best_score) {
            best = last;
            best_score = score;
        }
    }
    return best;
}

void outline_measure(Outline *outline, const Model *model, const Tissue *tissues, const Affine *to_plant, Box box)
{
    Vec3 centre = vec3_from_floats(box.centre), extent = vec3_from_floats(box.extent);
    double pixel = 2 * max_double(extent.x, extent.y) / SIDE, row_height = 2 * extent.z / SIDE;
    *outline = (Outline){centre.z - extent.z, row_height, .crown_material = main_material(model, tissues, true),
                         .stem_material = main_material(model, tissues, false)};
    int leaf_majority[SIDE] = {0};
    for (int view = 0; view < VIEWS; view++) {
        Vec3 right = level_direction(180.0 * view / VIEWS);
        Thumbnail thumbnail =
            shoot(model, tissues, to_plant, centre, vec3_scale(right, 1 / pixel), (Vec3){0, 0, 1 / row_height});
        for (int y = 0; y < SIDE; y++) {
            RowTally tally = tally_row(thumbnail.seen[y]);
            Joint *row = &outline->rows[y];
            row->radius += tally.covered * pixel / (2 * VIEWS);
            // An offset's projections on evenly spread directions average to half of it.
            row->centre =
                vec3_along(row->centre, right, tally.column_sum / max_int(tally.covered, 1) * pixel * 2 / VIEWS);
            leaf_majority[y] += 2 * tally.leafy - tally.covered;
        }
    }
    Thumbnail plan = shoot(model, tissues, to_plant, centre, (Vec3){1 / pixel, 0, 0}, (Vec3){0, 1 / pixel, 0});
    for (int y = SIDE - 1; y >= 0; y--) {
        Joint *row = &outline->rows[y];
        row->centre = vec3_add(row->centre, (Vec3){centre.x, centre.y, outline->bottom + (y + 0.5) * row_height});
        outline->area += 2 * row->radius * row_height;
        outline->plan_area += tally_row(plan.seen[y]).covered * pixel * pixel;
        if (leaf_majority[y] > 0)
            outline->crown_row = y;
    }
}

// The mean of the rows from `first` to `last` that there are. Wide rows count for more toward the centre.
static Joint mean_of_rows(const Outline *outline, int first, int last)
{
    first = max_int(first, 0);
    last = min_int(last, SIDE - 1);
    Joint sum = {0};
    for (const Joint *row = outline->rows + first; row <= outline->rows + last; row++)
        sum = (Joint){vec3_along(sum.centre, row->centre, row->radius), sum.radius + row->radius};
    return (Joint){vec3_scale(sum.centre, sum.radius > 0 ? 1 / sum.radius : 0), sum.radius / (last - first + 1)};
}

// The row by which the crown has gathered this sum of radii.
static int row_at_sum(const Outline *outline, double sum)
{
    int y = outline->crown_row;
    for (; y < SIDE - 1 && sum > outline->rows[y].radius; y++)
        sum -= outline->rows[y].radius;
    return y;
}

// Sizes the rings so that the solid hides the crown's `area` from the side. A crown with gaps hides more from above
// than that solid would, so the widest ring grows toward the plan's size and the others give way.
static void fit_rings(Joint *joints, int rings, double area, double plan_area)
{
    int widest = 1;
    double shares[MAX_RINGS + 1] = {0}, sum = 0;
    for (int i = 1; i <= rings; i++) {
        shares[i] = joints[i].radius * (joints[i + 1].centre.z - joints[i - 1].centre.z);
        sum += shares[i];
        widest = joints[i].radius > joints[widest].radius ? i : widest;
    }
    double even = area / sum, most = (area - 0.7 * even * (sum - shares[widest])) / shares[widest];
    double flare = clamp_double(sqrt(plan_area / PI) / joints[widest].radius, even, min_double(most, 1.5 * even));
    double rest = sum > shares[widest] ? (area - flare * shares[widest]) / (sum - shares[widest]) : even;
    for (int i = 1; i <= rings; i++)
        joints[i].radius *= i == widest ? flare : rest;
}

void outline_sketch_crown(const Outline *outline, Sketch *sketch, int rings, int sides)
{
    int first = outline->crown_row;
    Joint crown = mean_of_rows(outline, first, SIDE - 1), joints[MAX_RINGS + 2] = {{crown.centre, 0}};
    double sum = crown.radius * (SIDE - first);
    joints[rings + 1] = joints[0];
    joints[0].centre.z = outline->bottom + first * outline->row_height;
    joints[rings + 1].centre.z = outline->bottom + SIDE * outline->row_height;
    // Rings part the crown's area evenly, so that they lie low in a spire and around the middle of a dome.
    for (int i = 1; i <= rings; i++) {
        int y = row_at_sum(outline, sum * (i - 0.7) / (rings - 0.4));
        joints[i] = mean_of_rows(outline, max_int(y - 2, first), y + 2);
    }
    fit_rings(joints, rings, 2 * sum * outline->row_height, outline->plan_area);
    sketch->material = outline->crown_material;
    sketch_tube(sketch, joints, rings + 2, sides, 0.5);
}

// The ball is as large as the crown would be without its gaps.
Crown outline_crown(const Outline *outline, bool is_lacy)
{
    const int rows = SIDE - outline->crown_row;
    const Joint mean = mean_of_rows(outline, outline->crown_row, SIDE - 1);
    const double side_area = 2 * mean.radius * rows * outline->row_height;
    const double area = max_double(max_double(side_area, outline->plan_area), 1e-6) / (is_lacy ? 0.25 : 0.8);
    return (Crown){(float)max_double(mean.centre.z, 0), (float)sqrt(area / PI),
                   (float)((side_area + outline->plan_area) / 2 / area)};
}

void outline_sketch_stem(const Outline *outline, Sketch *sketch)
{
    if (outline->crown_row == 0)
        return;
    Joint stem = mean_of_rows(outline, 0, outline->crown_row / 2), joints[] = {stem, stem};
    joints[0].centre.z = outline->bottom;
    joints[1].centre.z = outline->bottom + (outline->crown_row + 3) * outline->row_height;
    sketch->material = outline->stem_material;
    sketch_tube(sketch, joints, 2, 3, 0);
}
