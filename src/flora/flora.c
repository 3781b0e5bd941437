#include "flora/flora.h"

#include "base/hash.h"
#include "flora/thinning.h"

// The least height in pixels at which each detail is drawn.
static const float TREE_PIXELS[MAX_PLANT_DETAILS] = {300, 110, 30, 9, 0};
static const float TUFT_PIXELS[GROWN_DETAILS] = {40, 14, 0};

// A generated plant whose sprays are this share of its height has those. Others go by their sprays' size.
static const double TREE_SPRAY = 0.15;

// The triangles that a user's tree is thinned to, in place of the generated details after the first.
static const double THINNED_TRIANGLES[GROWN_DETAILS - 1] = {2500, 400};

// A trunk is measured between these shares of its tree's height: above its roots and below its branches. A tree with no
// wood there, such as two crossed cards, gets a trunk of the third as its radius.
static const double TRUNK_FROM = 0.01, TRUNK_TO = 0.08, USUAL_TRUNK = 0.02;

static Flora *create_flora(const char *name, Report *report)
{
    Flora *flora = memory_alloc(1, sizeof *flora, report);
    if (flora)
        *flora = (Flora){name, .library = material_library_create(report)};
    if (flora && flora->library)
        return flora;
    memory_free(flora);
    return NULL;
}

static MaterialSpec *add_surface(MaterialLibrary *library, const char *name, SurfaceKind surface, Report *report)
{
    MaterialSpec *spec = material_library_add(library, name, report);
    if (spec) {
        spec->given = MATERIAL_SURFACE;
        spec->finish.surface = surface;
    }
    return spec;
}

static Species *add_species(Flora *flora, Affine to_plant)
{
    flora->species[flora->count].to_plant = to_plant;
    return &flora->species[flora->count++];
}

// Takes over `model`, which is NULL if it could not be made.
static bool add_detail(Species *species, const Model *model, float min_pixels)
{
    if (!model)
        return false;
    species->details[species->detail_count].model = model;
    species->details[species->detail_count++].min_pixels = min_pixels;
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (int i = 0; i < species->detail_count; i++) {
        // `to_plant` only swaps axes, so two corners tell all.
        const Box *box = &species->details[i].model->meshlets.box;
        for (int sign = -1; sign <= 1; sign += 2) {
            Vec3 corner = vec3_along(vec3_from_floats(box->centre), vec3_from_floats(box->extent), sign);
            low = vec3_min(low, affine_apply(&species->to_plant, corner));
            high = vec3_max(high, affine_apply(&species->to_plant, corner));
        }
    }
    species->box = box_around(low, high);
    if (species->detail_count == 1)
        species->height = (float)(high.z > 0 ? high.z - max_double(low.z, 0) : high.z - low.z);
    return true;
}

// Widens a box by the part of an edge that lies between two heights.
static void bound_edge(Vec3 a, Vec3 b, double bottom, double top, Vec3 *low, Vec3 *high)
{
    if (max_double(a.z, b.z) < bottom || min_double(a.z, b.z) > top)
        return;
    for (int end = 0; end < 2; end++) {
        Vec3 from = end ? b : a, to = end ? a : b;
        double z = clamp_double(from.z, bottom, top);
        Vec3 point = z == from.z ? from : vec3_along(from, vec3_sub(to, from), (z - from.z) / (to.z - from.z));
        *low = vec3_min(*low, point);
        *high = vec3_max(*high, point);
    }
}

static Box measure_trunk(const Species *species, const Tissue *tissues)
{
    const Mesh *mesh = &species->details[0].model->mesh;
    double top = species->box.centre[2] + species->box.extent[2], foot = top - species->height;
    Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (tissues[mesh->triangles[i].material].is_leaves || !mesh_triangle_is_drawable(mesh, i))
            continue;
        Vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = affine_apply(&species->to_plant, mesh_corner(mesh, i, k));
        for (int k = 0; k < 3; k++)
            bound_edge(corners[k], corners[(k + 1) % 3], foot + TRUNK_FROM * species->height,
                       foot + TRUNK_TO * species->height, &low, &high);
    }
    if (low.x > high.x) {
        high.x = high.y = USUAL_TRUNK * species->height;
        low = vec3_scale(high, -1);
    }
    low.z = species->box.centre[2] - species->box.extent[2];
    high.z = top;
    return box_around(low, high);
}

// Ends the latest species, a tree, with its trunk and the details that stand for the outline of the detail `measured`.
static bool add_solids(Flora *flora, int measured, const Tissue *tissues, double pixel_scale, bool is_lacy,
                       Report *report)
{
    Species *species = &flora->species[flora->count - 1];
    const Model *model = species->details[measured].model;
    species->trunk = measure_trunk(species, tissues);
    Outline outline;
    outline_measure(&outline, model, tissues, &species->to_plant, species->box);
    species->stand_in = species->details[species->detail_count - 1].model;
    species->crown = outline.area > 0 ? outline_crown(&outline, is_lacy) : (Crown){1, 1, 0};
    if (outline.area == 0 || is_lacy) {
        species->details[species->detail_count - 1].min_pixels = 0;
        return true;
    }
    species->details[species->detail_count].is_solid = species->details[species->detail_count + 1].is_solid = true;
    Affine to_mesh = affine_inverse(&species->to_plant);
    Sketch sketch = {.report = report};
    outline_sketch_stem(&outline, &sketch);
    outline_sketch_crown(&outline, &sketch, 4, 5);
    if (!add_detail(species, sketch_finish(&sketch, model->materials, &to_mesh),
                    (float)(TREE_PIXELS[GROWN_DETAILS] * pixel_scale)))
        return false;
    species->stand_in = species->details[species->detail_count - 1].model;
    outline_sketch_crown(&outline, &sketch, 2, 3);
    return add_detail(species, sketch_finish(&sketch, model->materials, &to_mesh), 0);
}

static void widen_box(Box *box, const Box *other, const Affine *to_box)
{
    Vec3 low = vec3_sub(vec3_from_floats(box->centre), vec3_from_floats(box->extent));
    Vec3 high = vec3_add(vec3_from_floats(box->centre), vec3_from_floats(box->extent));
    for (int k = 0; k < 8; k++) {
        Vec3 signs = {k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1};
        Vec3 corner = affine_apply(
            to_box, vec3_add(vec3_from_floats(other->centre), vec3_mul(vec3_from_floats(other->extent), signs)));
        low = vec3_min(low, corner);
        high = vec3_max(high, corner);
    }
    *box = box_around(low, high);
}

// The individuals of a habit share their sprays' models, which `sibling` has if it is not NULL.
static bool grow_parts(Flora *flora, const Habit *habit, uint64_t seed, const Species *sibling, Report *report)
{
    Species *species = &flora->species[flora->count - 1];
    for (int part = FIRST_WOOD_PART; part < MAX_PLANT_PARTS; part++) {
        if (part >= FIRST_SPRAY_PART && sibling) {
            species->details[part].model = shared_retain(sibling->details[part].model);
            continue;
        }
        Sketch sketch = {.report = report};
        if (part < FIRST_SPRAY_PART)
            habit->grow_wood(&sketch, &species->sprays->foliage, seed, part - FIRST_WOOD_PART);
        else
            habit->grow_spray(&sketch, (part - FIRST_SPRAY_PART) % SPRAY_SHAPES,
                              (part - FIRST_SPRAY_PART) / SPRAY_SHAPES);
        if (!(species->details[part].model = sketch_finish(&sketch, flora->library, NULL)))
            return false;
    }
    return true;
}

static void bound_sprays(Species *species, Sprays *sprays)
{
    for (int i = 0; i < sprays->foliage.count; i++) {
        const Spray *spray = &sprays->foliage.sprays[i];
        Box box = box_around(spray->to_plant.offset, spray->to_plant.offset);
        for (int level = 0; level < SPRAY_LEVELS; level++)
            widen_box(&box,
                      &species->details[FIRST_SPRAY_PART + level * SPRAY_SHAPES + spray->shape].model->meshlets.box,
                      level < SPRAY_LEVELS - 1 || i % sprays->foliage.merged ? &spray->to_plant : &spray->coarsely);
        box_group_add(&sprays->groups[i / PLANT_GROUP], box);
    }
    for (int i = 0; i * PLANT_GROUP < sprays->foliage.count; i++)
        box_group_add(&sprays->top, box_group_bounds(&sprays->groups[i]));
    // Single leaves stand out a little past their coarser levels.
    for (int axis = 0; axis < 3; axis++)
        species->box.extent[axis] += (float)(0.1 * sprays->foliage.spray_size);
}

static Model *grow_whole(const Flora *flora, const Habit *habit, const Foliage *foliage, uint64_t seed, int detail,
                         Report *report)
{
    const bool is_merged = detail == GROWN_DETAILS - 1;
    Sketch sketch = {.report = report};
    habit->grow_wood(&sketch, foliage, seed, detail);
    for (int i = 0; i < foliage->count; i += is_merged ? foliage->merged : 1) {
        sketch.placing = is_merged ? &foliage->sprays[i].coarsely : &foliage->sprays[i].to_plant;
        habit->grow_spray(&sketch, foliage->sprays[i].shape, 1 + detail);
    }
    return sketch_finish(&sketch, flora->library, NULL);
}

static bool grow_species(Flora *flora, const Habit *habit, int individual, Report *report)
{
    static const Tissue TISSUES[] = {[TREE_TRUNK] = {.is_leaves = false}, [TREE_LEAVES] = {.is_leaves = true}};
    const uint64_t seed = hash_mix((uint64_t)individual + 1);
    Species *species = add_species(flora, (Affine){.linear = MAT3_IDENTITY});
    Sprays *sprays = shared_create_block(sizeof *sprays, 0, 1, report);
    if (!(species->sprays = sprays))
        return false;
    sprays->habit = habit;
    sprays->individual = individual;
    habit->plan(&sprays->foliage, seed);
    double pixel_scale = 1;
    for (int detail = 0; detail < GROWN_DETAILS; detail++) {
        if (!add_detail(species, grow_whole(flora, habit, &sprays->foliage, seed, detail, report), 0))
            return false;
        pixel_scale = min_double(species->height * TREE_SPRAY / sprays->foliage.spray_size, 1);
        species->details[detail].min_pixels = (float)(TREE_PIXELS[detail] * pixel_scale);
    }
    if (!add_solids(flora, 1, TISSUES, pixel_scale, habit->is_lacy, report) ||
        !grow_parts(flora, habit, seed, individual ? species - 1 : NULL, report))
        return false;
    bound_sprays(species, sprays);
    if (habit == &BUSH || habit == &HEDGE)
        species->trunk = species->box;
    return true;
}

static bool grow_individuals(Flora *flora, const Habit *habit, int count, Report *report)
{
    for (int i = 0; i < count; i++)
        if (!grow_species(flora, habit, i, report))
            return false;
    return true;
}

static void add_twin(Flora *flora, const Species *species)
{
    flora->species[flora->count++] = *species;
    shared_retain(species->sprays);
    for (int part = 0; part < MAX_PLANT_PARTS; part++)
        shared_retain(species->details[part].model);
}

// Both seasons' plants stand in one tree of boxes.
static bool add_winter(Flora *flora, Report *report)
{
    const int count = flora->first_in_winter = flora->count;
    for (int i = 0; i < count; i++) {
        const Sprays *sprays = flora->species[i].sprays;
        if (!sprays->habit->in_winter) {
            add_twin(flora, &flora->species[i]);
            continue;
        }
        if (!grow_species(flora, sprays->habit->in_winter, sprays->individual, report))
            return false;
        widen_box(&flora->species[i].box, &flora->species[count + i].box, &flora->species[i].to_plant);
    }
    return true;
}

static bool grow_trees(Flora *flora, TreeKind kind, unsigned extras, Report *report)
{
    MaterialSpec *trunk = add_surface(flora->library, "trunk", SURFACE_TRUNK, report);
    if (!trunk)
        return false;
    trunk->given |= MATERIAL_TWO_SIDED;
    trunk->two_sided = false;
    const bool has_spruces = kind == TREES_MIXED || kind == TREES_CONIFER,
               has_oaks = kind == TREES_MIXED || kind == TREES_BROADLEAF;
    if (!add_surface(flora->library, "leaves", SURFACE_LEAVES, report) ||
        !grow_individuals(flora, &SPRUCE, has_spruces * INDIVIDUALS, report) ||
        !grow_individuals(flora, &OAK, has_oaks * INDIVIDUALS, report))
        return false;
    flora->tree_count = flora->count;
    const bool has_bushes = extras & WITH_BUSHES, has_saplings = extras & WITH_SAPLINGS,
               has_limes = extras & WITH_LIMES;
    flora->bush_count = has_bushes * BUSH_INDIVIDUALS;
    flora->first_sapling = flora->count + flora->bush_count + has_bushes;
    flora->first_lime = flora->first_sapling + has_saplings * INDIVIDUALS;
    return grow_individuals(flora, &BUSH, flora->bush_count, report) &&
           grow_individuals(flora, &HEDGE, has_bushes, report) &&
           grow_individuals(flora, &SAPLING, has_saplings * INDIVIDUALS, report) &&
           grow_individuals(flora, &LIME, has_limes * INDIVIDUALS, report) &&
           (!(has_oaks || has_saplings || has_limes) || add_winter(flora, report));
}

static bool grow_tufts(Flora *flora, int individual, Report *report)
{
    Species *species = add_species(flora, (Affine){.linear = MAT3_IDENTITY});
    for (int detail = 0; detail < GROWN_DETAILS; detail++) {
        Sketch sketch = {.report = report};
        grow_tuft(&sketch, hash_mix((uint64_t)individual + 1), detail);
        if (!add_detail(species, sketch_finish(&sketch, flora->library, NULL), TUFT_PIXELS[detail]))
            return false;
    }
    return true;
}

// Bark often comes with an alpha channel that is opaque all over.
static bool has_holes(const Image *image)
{
    size_t pixels = image ? (size_t)image->width * (size_t)image->height : 0, holes = 0;
    for (size_t i = 0; i < pixels; i++)
        holes += opacity_of(image, i) < 0.5;
    return holes > pixels / 50;
}

static bool looks_like_leaves(const MaterialSpec *spec)
{
    static const char *const PATTERNS[] = {"*leaf*",  "*leaves*", "*foliage*", "*needle*",
                                           "*frond*", "*canopy*", "*crown*"};
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
        if (material_pattern_matches(PATTERNS[i], NULL, spec->name))
            return true;
    MaterialSpec cut = *spec;
    cut.given |= MATERIAL_CUTOUT;
    cut.cutout = true;
    return has_holes(material_spec_opacity(&cut).image);
}

// Lists a surface in the flora's library for each of the materials that names none, and fills `tissues`.
static bool sort_materials(const Flora *flora, const MaterialLibrary *own, Tissue *tissues, Report *report)
{
    for (size_t i = 0; i < own->specs.count; i++) {
        MaterialSpec spec = own->specs.items[i]; // borrows its images
        if (!(spec.given & (MATERIAL_THERMAL | MATERIAL_SURFACE))) {
            spec.finish.surface = looks_like_leaves(&spec) ? SURFACE_LEAVES : SURFACE_TRUNK;
            spec.given |= MATERIAL_SURFACE;
            if (!add_surface(flora->library, *spec.name ? spec.name : flora->name, spec.finish.surface, report))
                return false;
        }
        ImageUse opacity = material_spec_opacity(&spec);
        tissues[i] = (Tissue){opacity.image || material_spec_finish(&spec).surface == SURFACE_LEAVES, opacity};
    }
    return true;
}

static bool add_user_details(Flora *flora, const Model *model, const Tissue *tissues, Report *report)
{
    flora->tree_count = 1;
    Mat3 upright = model_upright(model->up, AXIS_X);
    Species *species = add_species(flora, (Affine){upright, mat3_apply(&upright, model->origin)});
    bool ok = add_detail(species, shared_retain(model), TREE_PIXELS[0]);
    for (int detail = 1; ok && detail < GROWN_DETAILS; detail++) {
        double share = THINNED_TRIANGLES[detail - 1] / (double)model->meshlets.triangles.count;
        if (share < 1.0 / 3)
            ok = add_detail(species, thin_tree(model, tissues, share, report), TREE_PIXELS[detail]);
        else // too little to gain for the change in its looks
            species->details[species->detail_count - 1].min_pixels = TREE_PIXELS[detail];
    }
    return ok && add_solids(flora, 0, tissues, 1, false, report);
}

static bool adopt_tree(Flora *flora, const Model *model, Report *report)
{
    Tissue *tissues = memory_alloc(model->materials->specs.count, sizeof *tissues, report);
    bool ok = tissues && sort_materials(flora, model->materials, tissues, report) &&
              add_user_details(flora, model, tissues, report);
    memory_free(tissues);
    return ok;
}

Flora *flora_create_trees(TreeKind kind, const Model *model, unsigned extras, Report *report)
{
    Flora *flora = create_flora("trees", report);
    if (flora && (kind == TREES_MODEL ? adopt_tree(flora, model, report) : grow_trees(flora, kind, extras, report)))
        return flora;
    flora_destroy(flora);
    return NULL;
}

Flora *flora_create_grass(Report *report)
{
    Flora *flora = create_flora("grass", report);
    bool ok = flora && add_surface(flora->library, "blades", SURFACE_GRASS, report);
    for (int i = 0; ok && i < INDIVIDUALS; i++)
        ok = grow_tufts(flora, i, report);
    if (ok)
        return flora;
    flora_destroy(flora);
    return NULL;
}

void flora_destroy(Flora *flora)
{
    if (!flora)
        return;
    for (int i = 0; i < flora->count; i++) {
        shared_release(flora->species[i].sprays);
        for (int part = 0; part < MAX_PLANT_PARTS; part++)
            shared_release(flora->species[i].details[part].model);
    }
    shared_release(flora->library);
    memory_free(flora);
}
