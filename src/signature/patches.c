#include "signature/patches.h"

// Metres. A texture whose texels are stretched wider than this is a palette, which gives a facet one colour.
static const double PALETTE_TEXEL = 0.5;

// Neighbours in one region differ by no more than this in any channel, of 255.
enum { EVEN_STEP = 7 };

// A region of fewer texels is an edge or a speck. They all share one patch, which has no size.
enum { FEWEST_TEXELS = 12 };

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

// Gives `patch` to all that is even with the texel in `region[0]`, and lists it there. Returns the count.
static int flood(Chart *chart, uint32_t patch, int *region)
{
    int count = 1;
    chart->texels[region[0]].patch = patch;
    for (int i = 0; i < count; i++) {
        for (int side = 0; side < 4; side++) {
            Texel *next = texel_beside(chart, region[i], side, 1);
            if (next && !next->patch && texel_step(next, &chart->texels[region[i]]) <= EVEN_STEP) {
                next->patch = patch;
                region[count++] = (int)(next - chart->texels);
            }
        }
    }
    return count;
}

static Vec3 linear_colour(Vec3 bytes)
{
    return (Vec3){srgb_to_linear(bytes.x / 255), srgb_to_linear(bytes.y / 255), srgb_to_linear(bytes.z / 255)};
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
    const Vec3 size = vec3_add(extent_size(&box), (Vec3){1, 1, 0});
    return (Patch){linear_colour(vec3_scale(sum, 1.0 / count)),
                   .sides = {min_double(size.x, size.y), max_double(size.x, size.y)}, .fill = count / (size.x * size.y),
                   .framing = dark / outline, .is_in_texture = true};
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

static Chart *make_chart(Patches *patches, const Image *image, int side, Report *report)
{
    const int width = min_int(image->width, side), height = min_int(image->height, side);
    Chart *chart = memory_alloc(1, sizeof *chart + (size_t)width * (size_t)height * sizeof(Texel), report);
    if (!chart || !ARRAY_PUSH(patches->charts, chart, report)) {
        memory_free(chart);
        return NULL;
    }
    chart->image = image;
    chart->width = width;
    chart->height = height;
    shrink_image(chart, image);
    return cut_chart(patches, chart, report) ? chart : NULL;
}

// For the textured materials with at least `fewest` samples that have none yet.
static bool find_charts(Patches *patches, unsigned parts, size_t fewest, int side, Report *report)
{
    const Specimen *specimen = patches->specimen;
    for (size_t i = 0; i < specimen->model->materials->specs.count; i++) {
        const Image *image = specimen->model->materials->specs.items[i].albedo_map.image;
        const Coating *coating = &specimen->coatings[i];
        Chart **chart = &patches->chart_of_material[i];
        if (!image || (coating->named != UNNAMED && !(parts >> coating->named & 1)) || coating->sample_count < fewest)
            continue;
        for (size_t k = 0; k < patches->charts.count && !*chart; k++)
            *chart = patches->charts.items[k]->image == image ? patches->charts.items[k] : NULL;
        if (!*chart && !(*chart = make_chart(patches, image, side, report)))
            return false;
    }
    return true;
}

static bool chain_triangles(Patches *patches, Report *report)
{
    const Mesh *mesh = &patches->specimen->model->mesh;
    patches->next_triangles = memory_alloc(mesh->triangle_count, sizeof *patches->next_triangles, report);
    for (uint32_t i = 0; patches->next_triangles && i < mesh->triangle_count; i++) {
        Chart *chart = patches->chart_of_material[mesh->triangles[i].material];
        if (chart && mesh_triangle_is_drawable(mesh, i)) {
            patches->next_triangles[i] = chart->first_triangle;
            chart->first_triangle = i + 1;
        }
    }
    return patches->next_triangles != NULL;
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

const Texel *texel_at(const Patches *patches, const Locus *locus)
{
    const uint32_t material = specimen_material(patches->specimen, locus->triangle);
    const ImageUse *use = &patches->specimen->model->materials->specs.items[material].albedo_map;
    const Chart *chart = chart_at(patches, locus);
    return chart ? &chart->texels[wrap_texel(locus->v, use->wrap_v, chart->height) * (size_t)chart->width +
                                  wrap_texel(locus->u, use->wrap_u, chart->width)]
                 : NULL;
}

static size_t patch_index(const Patches *patches, const Locus *locus)
{
    const Chart *chart = chart_at(patches, locus);
    const uint32_t facet = patches->facets.of_triangle[locus->triangle];
    const bool is_plain = !chart || (chart_is_palette(chart) && !patches->list.items[facet].is_mottled);
    return !is_plain && texel_side(patches->specimen, chart, locus->triangle) < PALETTE_TEXEL
               ? texel_at(patches, locus)->patch
               : facet;
}

const Patch *patch_at(const Patches *patches, const Locus *locus)
{
    return &patches->list.items[patch_index(patches, locus)];
}

Vec3 colour_at(const Patches *patches, const Locus *locus)
{
    const Specimen *specimen = patches->specimen;
    const Texel *texel = texel_at(patches, locus);
    return texel ? texel_colour(patches, texel) : material_spec_albedo(specimen_spec(specimen, locus->triangle));
}

double lightness_beside(const Patches *patches, const Locus *locus, const Vec3 stretches[2], double along_u,
                        double along_v)
{
    const Locus beside = {.u = locus->u + along_u / vec3_length(stretches[0]),
                          .v = locus->v + along_v / vec3_length(stretches[1]),
                          .triangle = locus->triangle};
    const Vec3 colour = colour_at(patches, &beside);
    return sqrt(luminance_of(colour.x, colour.y, colour.z));
}

double pattern_at(const Patches *patches, const Locus *locus, double metres)
{
    Vec3 stretches[2];
    if (!chart_at(patches, locus) || !facet_at(patches, locus)->is_mottled ||
        !specimen_stretches(patches->specimen, locus->triangle, stretches))
        return 0;
    const double own = lightness_beside(patches, locus, stretches, 0, 0);
    double least = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        double most = 0;
        for (int way = -1; way <= 1; way += 2)
            most = max_double(
                most,
                fabs(lightness_beside(patches, locus, stretches, way * !axis * metres, way * axis * metres) - own));
        least = min_double(least, most);
    }
    return least / (own + 0.1);
}

// Or else in an edge or a speck.
static bool is_in_region(const Patches *patches, const Texel *texel)
{
    return patches->list.items[texel->patch].sides[0] > 0;
}

static void add_area(Patch *patch, const Specimen *specimen, const Locus *locus, double area)
{
    patch->area += area;
    patch->level += (fabs(specimen_facing(specimen, locus).z) - patch->level) * area / patch->area;
}

// What the points looked at on a facet have met.
typedef struct Probe {
    const Texel *first;
    double area, holes;
} Probe;

static void probe_colour(const Patches *patches, Probe *probes, const Locus *locus)
{
    const uint32_t facet = patches->facets.of_triangle[locus->triangle];
    const Texel *texel = texel_at(patches, locus),
                *first = probes[facet].first = probes[facet].first ? probes[facet].first : texel;
    if (texel && texel_step(texel, first) > EVEN_STEP &&
        !(texel->patch == first->patch && is_in_region(patches, texel)))
        patches->list.items[facet].is_mottled = true;
}

static void probe_triangle(const Patches *patches, Probe *probes, uint32_t triangle)
{
    enum { POINTS = 4 };
    Probe *probe = &probes[patches->facets.of_triangle[triangle]];
    const double area = mesh_face_area(&patches->specimen->model->mesh, triangle) / POINTS;
    for (size_t i = 0; i < POINTS; i++) {
        double second, third;
        triangle_strew(i, &second, &third);
        const Locus locus = specimen_point(patches->specimen, triangle, second, third);
        probe_colour(patches, probes, &locus);
        probe->area += area;
        probe->holes += specimen_has_hole(patches->specimen, &locus) ? area : 0;
    }
}

static bool has_texture(const Patches *patches, uint32_t material)
{
    return patches->chart_of_material[material] ||
           material_spec_opacity(&patches->specimen->model->materials->specs.items[material]).image;
}

// The samples see to large facets, and a few points of each triangle to small ones.
static bool probe_facets(const Patches *patches, Report *report)
{
    const Mesh *mesh = &patches->specimen->model->mesh;
    Probe *probes = memory_alloc(patches->facets.extents.count, sizeof *probes, report);
    if (!probes)
        return false;
    FOR_EACH_SAMPLE (locus, patches->specimen)
        probe_colour(patches, probes, locus);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        if (has_texture(patches, mesh->triangles[i].material) && mesh_triangle_is_drawable(mesh, i))
            probe_triangle(patches, probes, i);
    for (size_t i = 0; i < patches->facets.extents.count; i++)
        patches->list.items[i].is_lacy = probes[i].holes > 0.3 * probes[i].area;
    memory_free(probes);
    return true;
}

static void vote_on_palettes(const Patches *patches)
{
    FOR_EACH_SAMPLE (locus, patches->specimen) {
        Chart *chart = patches->chart_of_material[specimen_material(patches->specimen, locus->triangle)];
        if (chart)
            chart->palette_votes += facet_at(patches, locus)->is_mottled ? -20 : 1;
    }
}

static void measure_regions(Patches *patches)
{
    const Specimen *specimen = patches->specimen;
    FOR_EACH_SAMPLE (locus, specimen) {
        Patch *patch = &patches->list.items[patch_index(patches, locus)];
        if (!patch->is_in_texture)
            continue;
        if (!patch->extent.has_any) {
            const double side = texel_side(specimen, chart_at(patches, locus), locus->triangle);
            patch->sides[0] *= side;
            patch->sides[1] *= side;
        }
        extent_add(&patch->extent, locus->at);
        add_area(patch, specimen, locus, specimen->sample_area);
    }
}

// Exactly, since a pane may get no sample. One that is named stays empty.
static void measure_facets(Patches *patches)
{
    const Specimen *specimen = patches->specimen;
    const Mesh *mesh = &specimen->model->mesh;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (!mesh_triangle_is_drawable(mesh, i) || specimen->coatings[specimen_material(specimen, i)].named != UNNAMED)
            continue;
        const Locus locus = specimen_point(specimen, i, 1.0 / 3, 1.0 / 3);
        const double area = specimen->metres * specimen->metres * mesh_face_area(mesh, i);
        Patch *patch = &patches->list.items[patches->facets.of_triangle[i]];
        patch->fill += area;
        patch->facing = vec3_along(patch->facing, specimen_facing(specimen, &locus), area);
        const Texel *texel = texel_at(patches, &locus);
        patch->colour = texel && is_in_region(patches, texel) ? patches->list.items[texel->patch].colour
                                                              : colour_at(patches, &locus);
        patch->has_regions |= patch_at(patches, &locus) != patch;
        add_area(patch, specimen, &locus, area);
    }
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

static void number_swatches(const Patches *patches)
{
    Vec3 colours[MOST_SWATCHES];
    int count = 0;
    for (Patch *facet = patches->list.items; facet < patches->list.items + patches->facets.extents.count; facet++) {
        if (!(facet->area > 0) || facet->has_regions || facet->is_mottled)
            continue;
        int index = 0;
        while (index < count && !vec3_equal(colours[index], facet->colour))
            index++;
        if (index == count && count < MOST_SWATCHES)
            colours[count++] = facet->colour;
        facet->swatch = (uint8_t)(index < count ? index + 1 : 0);
    }
}

static double find_main_luminance(const Patches *patches)
{
    enum { BINS = 100 };
    double areas[BINS + 1] = {0}, rest = 0;
    for (const Patch *patch = patches->list.items; patch < patches->list.items + patches->list.count; patch++) {
        const double area = patch->level < 0.5 && patch->sides[0] > 0 && !patch->has_regions ? patch->area : 0;
        areas[(int)(BINS * sqrt(clamp_double(patch_luminance(patch), 0, 1)))] += area;
        rest += area / 2;
    }
    int bin = BINS;
    while (bin > 0 && (rest -= areas[bin]) > 0)
        bin--;
    return (double)bin * bin / (BINS * BINS);
}

bool patches_find(Patches *patches, const Specimen *specimen, unsigned parts, Report *report)
{
    const size_t material_count = specimen->model->materials->specs.count;
    *patches =
        (Patches){specimen, .chart_of_material = (Chart **)memory_alloc(material_count, sizeof(Chart *), report)};
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        patches->linear[byte] = srgb_to_linear(byte / 255.0);
    if (!patches->chart_of_material || !facets_find(&patches->facets, specimen, report) ||
        !ARRAY_RESIZE(patches->list, patches->facets.extents.count, report) ||
        !find_charts(patches, parts, specimen->samples.count / 100 + 1, CHART_SIDE, report) ||
        !find_charts(patches, parts, 1, SMALL_CHART_SIDE, report) || !chain_triangles(patches, report) ||
        !probe_facets(patches, report))
        return false;
    vote_on_palettes(patches);
    measure_regions(patches);
    measure_facets(patches);
    number_swatches(patches);
    patches->main_luminance = find_main_luminance(patches);
    return true;
}

void patches_free(Patches *patches)
{
    for (size_t i = 0; i < patches->charts.count; i++)
        memory_free(patches->charts.items[i]);
    ARRAY_FREE(patches->charts);
    memory_free((void *)patches->chart_of_material);
    memory_free(patches->next_triangles);
    pieces_free(&patches->facets);
    ARRAY_FREE(patches->list);
}

static void close_line(const Patches *patches, Texel *texels, ptrdiff_t count, ptrdiff_t stride)
{
    for (ptrdiff_t i = 0, last = -1; i < count; i++) {
        const uint32_t patch = texels[i * stride].patch;
        if (!patches->list.items[patch].is_chosen)
            continue;
        for (ptrdiff_t k = last + 1; last >= 0 && texels[last * stride].patch == patch && k < i; k++)
            texels[k * stride].patch = patch;
        last = i;
    }
}

void patches_close_chosen(const Patches *patches)
{
    for (size_t i = 0; i < patches->charts.count; i++) {
        Chart *chart = patches->charts.items[i];
        for (ptrdiff_t row = 0; row < chart->height; row++)
            close_line(patches, chart->texels + row * chart->width, chart->width, 1);
        for (int column = 0; column < chart->width; column++)
            close_line(patches, chart->texels + column, chart->height, chart->width);
    }
}

bool colour_is_warm(Vec3 colour)
{
    return colour.x >= 1.35 * colour.z + 0.008;
}

bool colour_is_sky_blue(Vec3 colour)
{
    return colour.z > 1.45 * colour.x && colour.y > 1.25 * colour.x && colour.z > 0.2 && colour.z > 0.9 * colour.y;
}

bool colour_looks_like_glass(Vec3 colour, double main_luminance)
{
    const bool is_blue = colour.z > 1.45 * colour.x && colour.z > 0.1;
    const bool is_garish = colour.z > 0.2 && colour.z > (colour.y < 1.3 * colour.x ? 3 : 12) * colour.y;
    return !is_garish && !colour_is_warm(colour) &&
           (is_blue || luminance_of(colour.x, colour.y, colour.z) < 0.55 * main_luminance);
}

bool patch_looks_like_glass(const Patches *patches, const Patch *patch)
{
    return patch->area > 0 && !patch->has_regions && colour_looks_like_glass(patch->colour, patches->main_luminance);
}
