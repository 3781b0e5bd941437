// Specks are gathered by the axis that they face along and the cell of the hot part that they lie in.
#include "world/embers.h"

#include "thermal/classic_kernel.h"
#include "thermal/physics.h"
#include "trace/box_tree.h"

enum { FACINGS = 6, FEWEST_CELLS = 8, MOST_CELLS = 32 };

// Metres. A longer cell would warm the ground beside it in a blob.
static const double LONGEST_CELL = 1.5;

// An ember with less than this share of the mean one's heat is left out, and the others grow for it.
static const double LEAST_SHARE = 0.3;

typedef struct Hearth {
    const Object *object;
    int source;
    Affine to_object;
} Hearth;

static const Finish *finish_at(const Material *material, const Vertex *point)
{
    bool is_masked = material->mask && texture_nearest(material->mask, point->u, point->v, 0) > MASK_THRESHOLD;
    return is_masked ? &material->mask_finish : &material->finish;
}

static double spot_share(const Hearth *hearth, const Vertex *point)
{
    const HeatSpots *spots = hearth->object->merged.spots[hearth->source];
    const Vec3 place = affine_apply(&hearth->to_object, vec3_from_floats(point->position));
    double share = !spots;
    for (size_t i = 0; spots && i < spots->count; i++) {
        float offset[3];
        vec3_to_floats(vec3_scale(vec3_sub(place, spots->items[i].centre), 1 / spots->items[i].radius), offset);
        share = max_double(share, vf_first(classic_spot(vf3_splat(offset))));
    }
    return share;
}

// The source's ratio at a speck, or what a black body of its fixed temperature emits. 0 where it has none.
static double heat_at(const Hearth *hearth, const Speck *speck)
{
    const Material *material = &hearth->object->materials.items[speck->material];
    const Finish *finish = finish_at(material, &speck->point);
    if (hearth->source == FIXED_SOURCE)
        return finish->surface == SURFACE_FIXED ? black_body_infrared(finish->temperature) : 0;
    if (finish->surface != SURFACE_OBJECT || material->heat_ratio[hearth->source] == 0)
        return 0;
    double mapped =
        material->heat_map ? texture_nearest(material->heat_map, speck->point.u, speck->point.v, hearth->source) : 1;
    double painted = material->painted_sources >> hearth->source & 1 ? speck->heats[hearth->source] : 1;
    return material->heat_ratio[hearth->source] * mapped * painted * spot_share(hearth, &speck->point);
}

// Sums over sides of specks. All but `count` are weighted by their heat.
typedef struct Gathering {
    Vec3 centre, facing;
    double count, heat, squared_heat, emissivity;
} Gathering;

static int facing_of(Vec3 normal)
{
    Vec3 size = vec3_abs(normal);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + ((axis == 0 ? normal.x : axis == 1 ? normal.y : normal.z) < 0);
}

typedef struct Cells {
    Aabb hot;
    int counts[3];
} Cells;

static Cells cut_into_cells(const Hearth *hearth, const Aabb *hot)
{
    Cells cells = {*hot, {1, 1, 1}};
    const Mat3 sides = mat3_scale_columns(&hearth->to_object.linear, aabb_size(hot)), edges = mat3_transpose(&sides);
    for (int count = 1;;) {
        int axis = 0;
        double lengths[3];
        for (int k = 0; k < 3; k++) {
            lengths[k] = vec3_length(edges.row[k]) / cells.counts[k];
            axis = lengths[k] > lengths[axis] ? k : axis;
        }
        const int more = count + count / cells.counts[axis];
        if (more > MOST_CELLS || (count >= FEWEST_CELLS && lengths[axis] <= LONGEST_CELL))
            return cells;
        cells.counts[axis]++;
        count = more;
    }
}

static int cell_of(const Cells *cells, const float position[3])
{
    int cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = cells->hot.low[axis],
                     share = (position[axis] - low) / max_double(cells->hot.high[axis] - low, 1e-30);
        cell = cell * cells->counts[axis] + (int)clamp_double(share * cells->counts[axis], 0, cells->counts[axis] - 1);
    }
    return cell;
}

static void gather_speck(const Hearth *hearth, const Speck *speck, const Cells *cells,
                         Gathering all[MOST_CELLS * FACINGS])
{
    const double heat = heat_at(hearth, speck);
    for (int side = 0; side < 2 && heat > 0; side++) {
        if (!speck->outlook.open[side])
            continue;
        Vec3 normal = vec3_scale(vec3_from_floats(speck->point.normal), side ? -1 : 1);
        Gathering *own = &all[cell_of(cells, speck->point.position) * FACINGS + facing_of(normal)];
        own->centre = vec3_along(own->centre, vec3_from_floats(speck->point.position), heat);
        own->facing = vec3_along(own->facing, normal, heat);
        own->count++;
        own->heat += heat;
        own->squared_heat += heat * heat;
        own->emissivity +=
            heat * finish_at(&hearth->object->materials.items[speck->material], &speck->point)->substance.emissivity;
    }
}

// Emission grows faster than temperature, so a hot spot keeps its peak and not its whole area.
static Ember make_ember(const Gathering *sums, int source, double speck_area)
{
    const bool is_fixed = source == FIXED_SOURCE;
    const double peak = is_fixed ? sums->heat / sums->count : sums->squared_heat / sums->heat;
    Ember ember = {.area = (float)(speck_area * sums->heat / peak),
                   .emissivity = (float)(sums->emissivity / sums->heat),
                   .source = source,
                   .level = (float)(is_fixed ? sqrt(sqrt(peak / STEFAN_BOLTZMANN)) - KELVIN_AT_0_CELSIUS : peak)};
    vec3_to_floats(vec3_scale(sums->centre, 1 / sums->heat), ember.centre);
    vec3_to_floats(vec3_scale(sums->facing, 1 / sums->heat), ember.facing);
    return ember;
}

static bool add_embers(Embers *embers, const Hearth *hearth, const Specks *specks, Report *report)
{
    const Speck *const end = specks->list.items + specks->list.count;
    Aabb hot = EMPTY_AABB;
    double whole = 0;
    for (const Speck *speck = specks->list.items; speck < end; speck++) {
        double heat = heat_at(hearth, speck);
        whole += heat;
        if (heat > 0)
            aabb_widen(&hot, speck->point.position, speck->point.position);
    }
    if (whole <= 0)
        return true;
    const Cells cells = cut_into_cells(hearth, &hot);
    Gathering all[MOST_CELLS * FACINGS] = {0};
    for (const Speck *speck = specks->list.items; speck < end; speck++)
        gather_speck(hearth, speck, &cells, all);
    double outward = 0, count = 0, kept = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        outward += all[i].heat;
        count += all[i].heat > 0;
    }
    const double least = hearth->source == FIXED_SOURCE ? 0 : LEAST_SHARE * outward / max_double(count, 1);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        kept += all[i].heat > least ? all[i].heat : 0;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].heat > least &&
            !ARRAY_PUSH(*embers, make_ember(&all[i], hearth->source, specks->area * outward / kept), report))
            return false;
    return true;
}

bool embers_find(Embers *embers, const Object *object, const Specks *specks, Report *report)
{
    embers->count = 0;
    Hearth hearth = {object, .to_object = instance_mesh_to_object(&(Instance){(Object *)object, .scale = 1})};
    for (; hearth.source <= FIXED_SOURCE; hearth.source++)
        if (!add_embers(embers, &hearth, specks, report))
            return false;
    return true;
}
