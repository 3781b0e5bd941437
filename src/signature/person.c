// A person who stands at rest, with the arms anywhere below the head. Lengths are for one 1.75 m tall.
#include "signature/complexion.h"
#include "signature/physique.h"
#include "signature/skeleton.h"

#include <string.h>

enum { TOP, SKIN, JUMPER, COAT, TROUSERS, SKIRT, SHOES, FACE, HANDS, HAIR, HAT, BAG, GLASSES, PART_COUNT };
enum { BARE_SKIN, UPPER_CLOTHES, LOWER_CLOTHES, HEAD_AND_FEET };

static const PartKind PARTS[PART_COUNT] = {
    [TOP] = {"top", "cloth", "shirt blouse dress top upper "},
    [SKIN] = {"skin", "skin", "skin arm "},
    [JUMPER] = {"jumper", "cloth", "jumper sweat hoodie "},
    [COAT] = {"coat", "cloth", "coat jacket vest "},
    [TROUSERS] = {"trousers", "cloth", "trouser pant jeans shorts bottom lower "},
    [SKIRT] = {"skirt", "cloth", "skirt "},
    [SHOES] = {"shoes", "cloth", "shoe boot sneaker footwear "},
    [FACE] = {"face", "skin", "face eye teeth lips iris cornea "},
    [HANDS] = {"hands", "skin", "hand "},
    [HAIR] = {"hair", "fur", "hair beard "},
    [HAT] = {"hat", "cloth", "hat cap helmet "},
    [BAG] = {"bag", "canvas", "bag handbag backpack rucksack "},
    [GLASSES] = {"glasses", "glass", "glass "},
};

static const double HEIGHT = 1.75, HAND_LENGTH = 0.18;

typedef struct Person {
    const Specimen *specimen;
    double stature; // against HEIGHT
    Vec3 axis;      // under the top of the head
    double neck, hem;
    Extent head;
    Vec3 chest, fingertips[2];
    bool *is_in_hand; // for each triangle
    Skeleton skeleton;
    Patches patches;
    Complexion complexion;
    bool shows_skin; // its colours tell skin from clothes
} Person;

static Vec3 on_person(const Person *person, Vec3 at)
{
    return vec3_scale(vec3_sub(at, person->axis), 1 / person->stature);
}

static Vec3 find_axis(const Specimen *specimen)
{
    Extent crown = {0};
    FOR_EACH_SAMPLE (locus, specimen)
        if (locus->at.z > 0.95 * specimen->size.z)
            extent_add(&crown, locus->at);
    return vec3_mul(extent_middle(&crown), (Vec3){1, 1, 0});
}

// The narrowest place between the shoulders and the face.
static double find_neck(const Person *person)
{
    enum { SLICES = 16 };
    const double lowest = 1.15, step = 0.028;
    Extent slices[SLICES] = {0};
    FOR_EACH_SAMPLE (locus, person->specimen) {
        const Vec3 at = on_person(person, locus->at);
        const double slice = (at.z - lowest) / step;
        if (slice >= 0 && slice < SLICES && fabs(at.y) < 0.25)
            extent_add(&slices[(int)slice], at);
    }
    double neck = 1.5, least = INFINITY;
    for (int i = 0; i < SLICES; i++) {
        const Vec3 size = extent_size(&slices[i]);
        if (size.y > 0 && size.x + size.y < least) {
            least = size.x + size.y;
            neck = lowest + i * step;
        }
    }
    return neck;
}

// Without a skeleton, anything above the knees but the head.
static bool may_be_arm(const Person *person, const Locus *locus, Vec3 at)
{
    const Limb limb = limb_at(&person->skeleton, locus);
    return (limb == LIMB_ARM || limb == LIMB_UNKNOWN) && at.z > 0.55 && (at.z < person->neck || fabs(at.y) > 0.25);
}

// Of the points that reach farthest in a direction, the farthest from the shoulder on that side.
static Vec3 find_extremity(const Person *person, Vec3 direction)
{
    const Vec3 shoulder = {person->chest.x, copysign(0.18, direction.y), person->neck - 0.08};
    double reach = 0, farthest = 0;
    FOR_EACH_SAMPLE (locus, person->specimen) {
        const Vec3 at = on_person(person, locus->at);
        reach = may_be_arm(person, locus, at) ? max_double(reach, vec3_dot(at, direction)) : reach;
    }
    Vec3 tip = {0};
    FOR_EACH_SAMPLE (locus, person->specimen) {
        const Vec3 at = on_person(person, locus->at);
        const double distance = vec3_length(vec3_sub(at, shoulder));
        if (may_be_arm(person, locus, at) && vec3_dot(at, direction) > 0.8 * reach && distance > farthest) {
            farthest = distance;
            tip = at;
        }
    }
    return tip;
}

static double to_fingertips(const Person *person, Vec3 at)
{
    return min_double(vec3_length(vec3_sub(at, person->fingertips[0])),
                      vec3_length(vec3_sub(at, person->fingertips[1])));
}

// What lies within a hand's length of a point along the surface, so that it cannot leap from a finger to a thigh.
typedef struct Reach {
    const uint32_t *nodes; // for each vertex
    bool *has_node, *has_triangle;
} Reach;

// Whether it has gained a node.
static bool reach_across(const Reach *reach, const Person *person, size_t triangle, Vec3 tip)
{
    const Mesh *mesh = &person->specimen->model->mesh;
    const uint32_t *corners = mesh->triangles[triangle].corner;
    for (int k = 0; k < 3; k++)
        reach->has_triangle[triangle] |= reach->has_node[reach->nodes[corners[k]]];
    bool has_gained = false;
    for (int k = 0; k < 3 && reach->has_triangle[triangle]; k++) {
        bool *has_node = &reach->has_node[reach->nodes[corners[k]]];
        const Vec3 at = on_person(person, specimen_place(person->specimen, mesh->vertices[corners[k]].position));
        if (!*has_node && vec3_length(vec3_sub(at, tip)) < HAND_LENGTH)
            has_gained = *has_node = true;
    }
    return has_gained;
}

static void reach_from(const Reach *reach, const Person *person, Vec3 tip)
{
    const Specimen *specimen = person->specimen;
    const size_t count = specimen->model->mesh.triangle_count;
    memset(reach->has_node, 0, specimen->model->mesh.vertex_count * sizeof(bool));
    memset(reach->has_triangle, 0, count * sizeof(bool));
    FOR_EACH_SAMPLE (locus, specimen)
        reach->has_triangle[locus->triangle] |= vec3_length(vec3_sub(on_person(person, locus->at), tip)) < 0.015;
    for (int round = 0, has_grown = true; has_grown && round < 64; round++) {
        has_grown = false;
        for (size_t i = 0; i < count; i++)
            has_grown |= reach_across(reach, person, round % 2 ? count - 1 - i : i, tip);
    }
}

// A hand has less surface than an elbow or a knee, and faces all ways, as a piece of a skirt does not.
static bool is_hand(const Reach *reach, const Person *person, Vec3 tip)
{
    const double largest = 0.065 * person->stature * person->stature; // m²
    double count = 0;
    Vec3 facing = {0};
    FOR_EACH_SAMPLE (locus, person->specimen) {
        if (reach->has_triangle[locus->triangle] &&
            vec3_length(vec3_sub(on_person(person, locus->at), tip)) < HAND_LENGTH) {
            count++;
            facing = vec3_add(facing, specimen_facing(person->specimen, locus));
        }
    }
    return count * person->specimen->sample_area < largest && vec3_length(facing) < 0.4 * count;
}

// It sticks out sideways or forward. One in a pocket is not found.
static void find_hand(Person *person, const Reach *reach, int side)
{
    const double sign = side ? -1 : 1;
    const Vec3 directions[] = {{0, sign, 0}, {1, 0.4 * sign, 0}, {0.5, sign, 0}};
    person->fingertips[side] = (Vec3){0, 0, -HEIGHT};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        const Vec3 tip = find_extremity(person, directions[i]);
        reach_from(reach, person, tip);
        if (is_hand(reach, person, tip)) {
            person->fingertips[side] = tip;
            for (size_t k = 0; k < person->specimen->model->mesh.triangle_count; k++)
                person->is_in_hand[k] |= reach->has_triangle[k];
            return;
        }
    }
}

static bool find_hands(Person *person, Report *report)
{
    const Mesh *mesh = &person->specimen->model->mesh;
    uint32_t *nodes = mesh_weld_positions(mesh, report);
    const Reach reach = {nodes, memory_alloc(mesh->vertex_count, sizeof(bool), report),
                         memory_alloc(mesh->triangle_count, sizeof(bool), report)};
    person->is_in_hand = memory_alloc(mesh->triangle_count, sizeof(bool), report);
    const bool ok = nodes && reach.has_node && reach.has_triangle && person->is_in_hand;
    for (int side = 0; ok && side < 2; side++)
        find_hand(person, &reach, side);
    memory_free(nodes);
    memory_free(reach.has_node);
    memory_free(reach.has_triangle);
    return ok;
}

// Above a line from the brow to the nape.
static bool is_under_hair(const Person *person, Vec3 at)
{
    const Vec3 size = extent_size(&person->head);
    const double ahead = (at.x - person->head.low.x) / size.x, up = (at.z - person->head.low.z) / size.z;
    return up > 0.3 + 0.5 * smooth_step(0.3, 0.72, ahead);
}

static bool is_front_of_face(const Person *person, Vec3 at)
{
    return at.z > person->neck && fabs(at.y) < 0.05 && at.x > person->head.high.x - 0.07 && !is_under_hair(person, at);
}

// The mean over the front of the face.
static Vec3 find_face_colour(const Person *person)
{
    Vec3 sum = {0};
    double count = 1e-9;
    FOR_EACH_SAMPLE (locus, person->specimen) {
        if (is_front_of_face(person, on_person(person, locus->at))) {
            sum = vec3_add(sum, colour_at(&person->patches, locus));
            count++;
        }
    }
    return vec3_scale(sum, 1 / count);
}

// Colours tell nothing unless the face has the complexion, and the chest and back have not.
static bool colours_tell_skin(const Person *person)
{
    double face = 0, trunk = 0;
    FOR_EACH_SAMPLE (locus, person->specimen) {
        const Vec3 at = on_person(person, locus->at);
        const bool is_skin = complexion_is_at(&person->complexion, locus);
        face += is_front_of_face(person, at) * (is_skin - 0.6);
        trunk += (fabs(at.y) < 0.15 && fabs(at.z - person->chest.z + 0.08) < 0.15) * (is_skin - 0.15);
    }
    return face > 0 && trunk < 0;
}

static bool survey_person(void *survey, const Specimen *specimen, Report *report)
{
    Person *person = survey;
    person->specimen = specimen;
    person->stature = max_double(specimen->size.z, 0.01) / HEIGHT;
    person->axis = find_axis(specimen);
    person->neck = find_neck(person);
    person->hem = 0.6 * person->neck;
    Extent trunk = {0};
    extent_add(&person->head, (Vec3){0, 0, HEIGHT});
    extent_add(&person->head, (Vec3){0.01, 0.01, person->neck});
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 at = on_person(person, locus->at);
        if (fabs(at.y) < 0.15 && at.z > person->hem && specimen_named_part(specimen, locus) != BAG)
            extent_add(at.z > person->neck ? &person->head : &trunk, at);
    }
    person->chest = (Vec3){extent_middle(&trunk).x, 0, person->neck - 0.22};
    if (!skeleton_find(&person->skeleton, specimen, report) || !find_hands(person, report) ||
        !patches_find(&person->patches, specimen, report))
        return false;
    complexion_find(&person->complexion, &person->patches, find_face_colour(person));
    person->shows_skin = !specimen_names(specimen, SKIN) && colours_tell_skin(person);
    return true;
}

static void free_person(void *survey)
{
    Person *person = survey;
    memory_free(person->is_in_hand);
    skeleton_free(&person->skeleton);
    patches_free(&person->patches);
}

static bool is_hair(const Person *person, const Locus *locus, Vec3 at)
{
    return is_under_hair(person, at) ||
           (person->shows_skin && !is_front_of_face(person, at) && !complexion_is_at(&person->complexion, locus));
}

static int part_at(const void *survey, const Locus *locus)
{
    const Person *person = survey;
    const Specimen *specimen = person->specimen;
    const int named = specimen_named_part(specimen, locus);
    if (named != UNNAMED && named != SKIN)
        return named;
    const Vec3 at = on_person(person, locus->at);
    if (at.z > person->neck && fabs(at.y) < 0.25)
        return !specimen_names(specimen, HAIR) && is_hair(person, locus, at) ? HAIR : FACE;
    if (person->is_in_hand[locus->triangle] && to_fingertips(person, at) < HAND_LENGTH)
        return HANDS;
    if (named == SKIN || (person->shows_skin && at.z > 0.09 && complexion_is_at(&person->complexion, locus)))
        return SKIN;
    const Limb limb = limb_at(&person->skeleton, locus);
    const bool is_arm = limb == LIMB_UNKNOWN ? fabs(at.y) > 0.21 && at.z > 0.72 : limb == LIMB_ARM;
    return at.z < 0.09 ? SHOES : at.z < person->hem && !is_arm ? TROUSERS : TOP;
}

// Cloth is warmest where it lies on the skin: over shoulders, chest and the tops of folds. Its hem hangs free.
static double upper_fit(const Person *person, const Locus *locus, Vec3 at)
{
    const double shoulders = bell(at.z - (person->neck - 0.08), 0.15);
    const double is_arm = smooth_step(0.17, 0.24, fabs(at.y));
    const double hem = (1 - is_arm) * smooth_step(person->hem + 0.22, person->hem - 0.05, at.z);
    const double armpits =
        glow_at((Vec3){at.x, fabs(at.y), at.z}, (Vec3){person->chest.x, 0.17, person->chest.z}, (Vec3){0.1, 0.07, 0.1});
    const double fastening = bell(at.y, 0.035) * max_double(locus->normal.x, 0) * (1 - hem);
    const double folds =
        noise_at(1, (Vec3){at.x, at.y, at.z + 0.5 * fabs(at.y)}, mix(0.07, 0.12, is_arm), mix(0.17, 0.07, is_arm));
    return (0.56 + 0.2 * shoulders + 0.25 * armpits + 0.14 * fastening - 0.24 * hem) *
           (1 + 0.85 * folds + 0.22 * locus->normal.z);
}

// Thighs, seat and calves fill the trousers, and the shins do not.
static double lower_fit(const Person *person, const Locus *locus, Vec3 at)
{
    const double thighs = bell(at.z - 0.75 * person->hem, 0.2), cuffs = smooth_step(0.3, 0.1, at.z);
    const double calves = bell(at.z - 0.42 * person->hem, 0.12) * max_double(-locus->normal.x, 0);
    return (0.62 + 0.2 * thighs + 0.2 * calves - 0.17 * cuffs) *
           (1 + 0.55 * noise_at(3, at, 0.08, 0.13) + 0.22 * locus->normal.z);
}

// The eyes' corners, the brow and the neck are warmest, and the nose and cheeks coolest.
static double face_ratio(const Person *person, Vec3 at)
{
    const Vec3 size = extent_size(&person->head);
    const Vec3 nose = {person->head.high.x, 0, person->head.low.z + 0.48 * size.z};
    return 1 - 0.2 * glow_at(at, nose, vec3_mul(size, (Vec3){0.25, 0.5, 0.14}));
}

static BySource ratios_at(const void *survey, int part, const Locus *locus)
{
    const Person *person = survey;
    const Vec3 at = on_person(person, locus->at);
    switch (part) {
    case FACE:
        return (BySource){{[BARE_SKIN] = face_ratio(person, at)}};
    case HANDS:
        return (BySource){{[BARE_SKIN] = 0.86 - 0.2 * bell(to_fingertips(person, at), 0.08)}};
    case SKIN:
        return (BySource){{[BARE_SKIN] = 0.82 + 0.1 * at.z / HEIGHT + 0.08 * noise_at(5, at, 0.1, 0.15)}};
    case GLASSES:
        return (BySource){{[BARE_SKIN] = 0.2}};
    case HAIR:
        return (BySource){{[HEAD_AND_FEET] = 0.8 * (1 + 0.7 * noise_at(7, at, 0.05, 0.09)) *
                                             smooth_step(-0.35, 0.1, at.z - person->neck)}};
    case HAT:
        return (BySource){{[HEAD_AND_FEET] = 0.6}};
    case SHOES:
        return (BySource){{[HEAD_AND_FEET] = 0.35 + 0.5 * smooth_step(0.02, 0.1, at.z)}};
    case BAG:
        return (BySource){{[UPPER_CLOTHES] = 0.08}};
    case TROUSERS:
        return (BySource){{[LOWER_CLOTHES] = lower_fit(person, locus, at)}};
    case SKIRT:
        return (BySource){
            {[LOWER_CLOTHES] = lower_fit(person, locus, at) * mix(0.45, 1, smooth_step(0.55, 0.95, at.z))}};
    default:
        return (BySource){{[UPPER_CLOTHES] = upper_fit(person, locus, at) * (part == COAT ? 0.8 : 1)}};
    }
}

// Clothes and the still air over them are two resistances in a row. That of the air is about 0.7 clo.
static double through_clothes(double air, double clo)
{
    const double skin = 33.5, still_air = 0.7;
    return mix(air, skin, still_air / (still_air + clo));
}

static BySource temperatures(Occasion occasion)
{
    const double air = occasion.air, given = occasion.condition->clothing;
    const double habit = dice_roll(&occasion.dice, 0.7, 1.35), flush = dice_roll(&occasion.dice, -0.8, 0.8);
    const double top = dice_roll(&occasion.dice, 0.7, 1.3), legs = dice_roll(&occasion.dice, 0.7, 1.3);
    const double hair = dice_roll(&occasion.dice, 0.35, 1);
    const double clo = isnan(given) ? habit * clamp_double(0.45 + 0.05 * (24 - air), 0.35, 1.9) : given;
    // Where cloth touches the skin, it has about a third of an outfit's resistance.
    return (BySource){{[BARE_SKIN] = clamp_double(30 + 0.17 * air, 22, 36) + flush,
                       [UPPER_CLOTHES] = through_clothes(air, 0.4 * top * clo),
                       [LOWER_CLOTHES] = through_clothes(air, legs * (0.12 + 0.25 * clo)),
                       [HEAD_AND_FEET] = through_clothes(air, hair)}};
}

static double usual_metres(Vec3 size)
{
    return HEIGHT / max_double(size.z, max_double(size.x, size.y) / 2);
}

const Physique PERSON_PHYSIQUE = {PARTS,
                                  PART_COUNT,
                                  {"bare skin", "upper clothes", "lower clothes", "hair and shoes"},
                                  .moves = true,
                                  .least_metres = 0.8,
                                  .most_metres = 2.4,
                                  .tallest_metres = 2.4,
                                  .usual_metres = usual_metres,
                                  .finest_part = 0.02,
                                  .finest_heat = 0.085,
                                  .heat_slack = 0.07,
                                  .survey_size = sizeof(Person),
                                  .survey = survey_person,
                                  .free_survey = free_person,
                                  .part_at = part_at,
                                  .ratios_at = ratios_at,
                                  .temperatures = temperatures};
