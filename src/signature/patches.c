#include "signature/patches.h"

#include <stdlib.h>

enum { CHART_SIDE = 512 }; // at most

// Neighbours in one region differ by no more than this in any channel, of 255.
enum { EVEN_STEP = 7 };

// A region of fewer texels is an edge or a speck. They all share one patch, which has no size.
enum { FEWEST_TEXELS = 12 };

typedef struct Texel {
    uint8_t colour[3]; // sRGB
    uint32_t patch;    // 0 until it is found
} Texel;

// A texture, shrunk and cut into regions.
typedef struct Chart {
    Shared shared;
    ImageUse source;
    int width, height;
    Texel texels[];
} Chart;

static void shrink_image(Chart *chart, const Image *image)
{
    for (int i = 0; i < chart->width * chart->height; i++) {
        const int x = i % chart->width, y = i / chart->width;
        const int left = x * image->width / chart->width, right = (x + 1) * image->width / chart->width;
        const int top = y * image->height / chart->height, bottom = (y + 1) * image->height / chart->height;
        for (int channel = 0; channel < 3; channel++) {
            unsigned sum = 0;
            for (int row = top; row < bottom; row++)
                for (int column = left; column < right; column++)
                    sum += image_value(image, 0, (size_t)row * (size_t)image->width + (size_t)column,
                                       image->channels < 3 ? 0 : channel);
            chart->texels[i].colour[channel] = (uint8_t)(sum / (unsigned)((right - left) * (bottom - top)) >> 8);
        }
    }
}

static bool are_even(const Texel *a, const Texel *b)
{
    return abs(a->colour[0] - b->colour[0]) <= EVEN_STEP && abs(a->colour[1] - b->colour[1]) <= EVEN_STEP &&
           abs(a->colour[2] - b->colour[2]) <= EVEN_STEP;
}

// NULL past the chart's edge.
static Texel *texel_beside(Chart *chart, int place, int side, int distance)
{
    static const int STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int x = place % chart->width + distance * STEPS[side][0],
              y = place / chart->width + distance * STEPS[side][1];
    return x >= 0 && y >= 0 && x < chart->width && y < chart->height ? &chart->texels[y * chart->width + x] : NULL;
}

// Gives `patch` to all that is even with the texel in `region[0]`, and lists it there. Returns the count.
static int flood(Chart *chart, uint32_t patch, int *region)
{
    int count = 1;
    chart->texels[region[0]].patch = patch;
    for (int i = 0; i < count; i++) {
        for (int side = 0; side < 4; side++) {
            Texel *next = texel_beside(chart, region[i], side, 1);
            if (next && !next->patch && are_even(next, &chart->texels[region[i]])) {
                next->patch = patch;
                region[count++] = (int)(next - chart->texels);
            }
        }
    }
    return count;
}

// Its sides are in texels as yet.
static Patch measure_region(Chart *chart, const int *region, int count)
{
    Vec3 sum = {0};
    Extent box = {0};
    double outline = 1e-9, dark = 0;
    for (int i = 0; i < count; i++) {
        const Texel *texel = &chart->texels[region[i]];
        const int row = region[i] / chart->width;
        sum = vec3_add(sum, (Vec3){texel->colour[0], texel->colour[1], texel->colour[2]});
        extent_add(&box, (Vec3){region[i] % chart->width, row, 0});
        for (int side = 0; side < 4; side++) {
            const Texel *next = texel_beside(chart, region[i], side, 1), *far = texel_beside(chart, region[i], side, 2);
            if (!far || next->patch == texel->patch || far->patch == texel->patch)
                continue;
            outline++;
            dark += min_int(next->colour[1], far->colour[1]) < 0.6 * texel->colour[1];
        }
    }
    const Vec3 mean = vec3_scale(sum, 1 / (255.0 * count)), size = vec3_add(extent_size(&box), (Vec3){1, 1, 0});
    return (Patch){{srgb_to_linear(mean.x), srgb_to_linear(mean.y), srgb_to_linear(mean.z)},
                   .sides = {min_double(size.x, size.y), max_double(size.x, size.y)},
                   .fill = count / (size.x * size.y),
                   .framing = dark / outline,
                   .is_in_texture = true};
}

static bool cut_chart(Patches *patches, Chart *chart, Report *report)
{
    const int texel_count = chart->width * chart->height;
    const uint32_t specks = (uint32_t)patches->list.count;
    int *region = memory_alloc((size_t)texel_count, sizeof *region, report);
    bool ok = region && ARRAY_PUSH(patches->list, (Patch){.is_in_texture = true}, report);
    for (int start = 0; ok && start < texel_count; start++) {
        if (chart->texels[start].patch)
            continue;
        region[0] = start;
        const int count = flood(chart, (uint32_t)patches->list.count, region);
        if (count >= FEWEST_TEXELS)
            ok = ARRAY_PUSH(patches->list, measure_region(chart, region, count), report);
        for (int i = 0; count < FEWEST_TEXELS && i < count; i++)
            chart->texels[region[i]].patch = specks;
    }
    memory_free(region);
    return ok;
}

static bool find_chart(Patches *patches, size_t material, Report *report)
{
    const ImageUse use = patches->specimen->model->materials->specs.items[material].albedo_map;
    if (!use.image || patches->specimen->named[material] != UNNAMED)
        return true;
    for (size_t i = 0; i < material; i++)
        if (patches->charts[i] && patches->charts[i]->source.image == use.image)
            return (patches->charts[material] = shared_retain(patches->charts[i])) != NULL;
    const int width = min_int(use.image->width, CHART_SIDE), height = min_int(use.image->height, CHART_SIDE);
    Chart *chart = shared_create_block(sizeof *chart, (size_t)width * (size_t)height, sizeof(Texel), report);
    if (!(patches->charts[material] = chart))
        return false;
    chart->source = use;
    chart->width = width;
    chart->height = height;
    shrink_image(chart, use.image);
    return cut_chart(patches, chart, report);
}

static size_t patch_index(const Patches *patches, const Locus *locus)
{
    const Chart *chart = patches->charts[specimen_material(patches->specimen, locus->triangle)];
    if (!chart)
        return patches->facets.of_triangle[locus->triangle];
    return chart
        ->texels[wrap_texel(locus->v, chart->source.wrap_v, chart->height) * (size_t)chart->width +
                 wrap_texel(locus->u, chart->source.wrap_u, chart->width)]
        .patch;
}

const Patch *patch_at(const Patches *patches, const Locus *locus)
{
    return &patches->list.items[patch_index(patches, locus)];
}

// Of a chart's texel, in metres.
static double texel_side(const Specimen *specimen, const Chart *chart, uint32_t triangle)
{
    const Mesh *mesh = &specimen->model->mesh;
    Vec3 uv[3];
    for (int k = 0; k < 3; k++) {
        const Vertex *corner = &mesh->vertices[mesh->triangles[triangle].corner[k]];
        uv[k] = (Vec3){(double)corner->u * chart->width, (double)corner->v * chart->height, 0};
    }
    const double texels = vec3_length(triangle_area_vector(uv[0], uv[1], uv[2]));
    return specimen->metres * sqrt(vec3_length(mesh_face_cross(mesh, triangle)) / max_double(texels, 1e-9));
}

static void add_sample(Patches *patches, const Locus *locus)
{
    const Specimen *specimen = patches->specimen;
    const uint32_t material = specimen_material(specimen, locus->triangle);
    Patch *patch = &patches->list.items[patch_index(patches, locus)];
    if (patch->area == 0 && patch->is_in_texture) {
        const double side = texel_side(specimen, patches->charts[material], locus->triangle);
        patch->sides[0] *= side;
        patch->sides[1] *= side;
    } else if (patch->area == 0) {
        patch->colour = material_spec_albedo(&specimen->model->materials->specs.items[material]);
    }
    extent_add(&patch->extent, locus->at);
    patch->area += specimen->sample_area;
    patch->level += (fabs(locus->normal.z) - patch->level) * specimen->sample_area / patch->area;
}

// Exactly, since a pane may get only a few samples.
static void measure_facets(Patches *patches)
{
    const Mesh *mesh = &patches->specimen->model->mesh;
    const double metres = patches->specimen->metres;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        if (mesh_triangle_is_drawable(mesh, i))
            patches->list.items[patches->facets.of_triangle[i]].fill += metres * metres * mesh_face_area(mesh, i);
    for (size_t i = 0; i < patches->facets.extents.count; i++) {
        Patch *patch = &patches->list.items[i];
        patch->extent = patches->facets.extents.items[i];
        const Vec3 size = extent_size(&patch->extent);
        const double width = vec3_length((Vec3){size.x, size.y, 0});
        patch->sides[0] = min_double(width, size.z);
        patch->sides[1] = max_double(width, size.z);
        patch->fill /= max_double(width * size.z, 1e-9);
    }
}

static double find_main_luminance(const Patches *patches)
{
    enum { BINS = 100 };
    double areas[BINS + 1] = {0}, rest = 0;
    for (const Patch *patch = patches->list.items; patch < patches->list.items + patches->list.count; patch++) {
        const double area = patch->level < 0.5 && patch->sides[0] > 0 ? patch->area : 0;
        areas[(int)(BINS * sqrt(clamp_double(patch_luminance(patch), 0, 1)))] += area;
        rest += area / 2;
    }
    int bin = BINS;
    while (bin > 0 && (rest -= areas[bin]) > 0)
        bin--;
    return (double)bin * bin / (BINS * BINS);
}

bool patches_find(Patches *patches, const Specimen *specimen, Report *report)
{
    const size_t material_count = specimen->model->materials->specs.count;
    *patches = (Patches){specimen, .charts = memory_alloc(material_count, sizeof(Chart *), report)};
    bool ok = patches->charts && pieces_find(&patches->facets, specimen, PIECE_FACET, report) &&
              ARRAY_RESIZE(patches->list, patches->facets.extents.count, report);
    for (size_t i = 0; ok && i < material_count; i++)
        ok = find_chart(patches, i, report);
    if (!ok)
        return false;
    FOR_EACH_SAMPLE (locus, specimen)
        if (specimen_named_part(specimen, locus) == UNNAMED)
            add_sample(patches, locus);
    measure_facets(patches);
    patches->main_luminance = find_main_luminance(patches);
    return true;
}

void patches_free(Patches *patches)
{
    for (size_t i = 0; patches->charts && i < patches->specimen->model->materials->specs.count; i++)
        shared_release(patches->charts[i]);
    memory_free(patches->charts);
    pieces_free(&patches->facets);
    ARRAY_FREE(patches->list);
}

bool patch_looks_like_glass(const Patches *patches, const Patch *patch)
{
    const Vec3 colour = patch->colour;
    const bool is_blue = colour.z > 1.45 * colour.x && colour.z > 0.1;
    const bool is_garish = colour.z > 0.2 && colour.z > 12 * colour.y;
    return !is_garish && colour.x < 1.35 * colour.z + 0.02 &&
           (is_blue || patch_luminance(patch) < 0.55 * patches->main_luminance);
}
