// An animal with fur or feathers, and its head in front. Lengths are shares of its longest side.
#include "signature/eyes.h"
#include "signature/horns.h"
#include "signature/physique.h"

enum { FUR, MANE, HORN, NOSE, EYE, PART_COUNT };
enum { BARE_SKIN, COAT };

static const PartKind PARTS[PART_COUNT] = {
    [FUR] = {"fur", "fur", .words = ""},
    [MANE] = {"mane", "fur", .words = "mane. hair wool fleece "},
    [HORN] = {"horn", "wood", .words = "horn antler hoof hoove claw tusk collar "},
    [NOSE] = {"nose", "skin", .words = "nose ", .most_share = 0.25},
    [EYE] = {"eye", "skin", .words = "eye mouth tongue ", .most_share = 0.25},
};

typedef struct Animal {
    const Specimen *specimen;
    Skeleton skeleton;
    Bulk bulk;
    Patches patches;
    Head head;
    Eyes eyes;
    Horns horns;
    double belly, rump;            // the height of the one, and how far back the hind legs reach
    bool is_plume[MOST_SPURS + 1]; // for each spur of its bulk, whether it is a tail or a wing
} Animal;

static Vec3 on_animal(const Animal *animal, Vec3 at)
{
    return vec3_scale(at, 1 / animal->head.length);
}

// The belly is the lowest that is thick, between the feet.
static void find_legs(Animal *animal)
{
    const Specimen *specimen = animal->specimen;
    Extent feet = {0};
    FOR_EACH_SAMPLE (locus, specimen)
        if (locus->at.z < 0.1 * specimen->size.z && limb_at(&animal->skeleton, locus) != LIMB_TAIL)
            extent_add(&feet, on_animal(animal, locus->at));
    animal->rump = min_double(feet.low.x, -0.3 * specimen->size.x / animal->head.length);
    animal->belly = specimen->size.z / animal->head.length;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 at = on_animal(animal, locus->at);
        if (fabs(at.x - extent_middle(&feet).x) < 0.04 && at.z < animal->belly && is_thick_at(&animal->bulk, locus->at))
            animal->belly = at.z;
    }
}

// A tail is at the back, in the middle and off the ground. A wing is to one side, and broader than a leg.
static void find_plumes(Animal *animal)
{
    Extent spurs[MOST_SPURS + 1] = {0};
    FOR_EACH_SAMPLE (locus, animal->specimen)
        extent_add(&spurs[spur_at(&animal->bulk, locus->at)], on_animal(animal, locus->at));
    for (int i = 1; i <= MOST_SPURS; i++) {
        const Vec3 middle = extent_middle(&spurs[i]), size = extent_size(&spurs[i]);
        const bool is_tail = spurs[i].low.z > 0.04 && middle.x < -0.2 && fabs(middle.y) < 0.02 + size.y / 2;
        animal->is_plume[i] = is_tail || (size.y > 0.25 && size.x > 0.12 && spurs[i].low.y * spurs[i].high.y > 0);
    }
}

static bool survey_animal(void *survey, const Specimen *specimen, Report *report)
{
    Animal *animal = survey;
    animal->specimen = specimen;
    if (!skeleton_find_for_animal(&animal->skeleton, specimen, report) ||
        !bulk_measure(&animal->bulk, specimen, report) || !patches_find(&animal->patches, specimen, 0, report))
        return false;
    animal->head = head_find(&animal->bulk, &animal->skeleton, HORN);
    find_legs(animal);
    find_plumes(animal);
    animal->horns = horns_find(&animal->patches, &animal->bulk, &animal->head);
    return eyes_find(&animal->eyes, &animal->patches, &animal->bulk, &animal->head, report);
}

static void free_animal(void *survey)
{
    Animal *animal = survey;
    skeleton_free(&animal->skeleton);
    bulk_free(&animal->bulk);
    patches_free(&animal->patches);
}

static int part_at(const void *survey, const Locus *locus)
{
    const Animal *animal = survey;
    const int named = specimen_named_part(animal->specimen, locus);
    if (named != UNNAMED)
        return named;
    if (facet_at(&animal->patches, locus)->is_lacy)
        return MANE;
    if (animal->horns.has_spur[spur_at(&animal->bulk, locus->at)])
        return HORN;
    return distance_to_eyes(&animal->eyes, locus->at) < animal->eyes.radius && animal->eyes.are_sure ? EYE : FUR;
}

// From 0 to 1 on what is far from the blood: a tail, feet, and the ends of all that is thin, most of all over the head.
static double remoteness(const Animal *animal, const Locus *locus, Vec3 at)
{
    const double tail = max_double(smooth_step(animal->rump - 0.03, animal->rump - 0.15, at.x),
                                   limb_at(&animal->skeleton, locus) == LIMB_TAIL ? 0.5 : 0);
    const double reach = reach_at(&animal->bulk, locus->at), is_thin = smooth_step(0.005, 0.04, reach);
    const double height = specimen_names(animal->specimen, HORN)
                              ? 0
                              : smooth_step(0, 0.14, at.z - animal->head.skull / animal->head.length);
    const double ends = max_double(0.8 * height, 0.35 * smooth_step(0.08, 0.01, at.z));
    const double outer = animal->is_plume[spur_at(&animal->bulk, locus->at)] ? 0.65 * smooth_step(0.03, 0.16, reach)
                                                                             : 0.3 * smooth_step(0.05, 0.3, reach);
    return max_double(max_double(0.6 * tail, is_thin * ends), outer);
}

// The coat is thin on face, legs and belly, thinnest round the eyes, and thick on back and tail. A nose is wet.
static BySource ratios_at(const void *survey, int part, const Locus *locus)
{
    const Animal *animal = survey;
    if (part != FUR && part != MANE)
        return (BySource){{[BARE_SKIN] = part == EYE ? 1 : part == NOSE ? 0.4 : 0.12}};
    const Vec3 at = on_animal(animal, locus->at);
    const double to_snout = vec3_length(from_snout(&animal->head, locus->at));
    const double face = 0.52 * bell(to_snout - 0.09, 0.1) * smooth_step(0.01, 0.05, to_snout);
    const double socket =
        0.65 * bell(distance_to_eyes(&animal->eyes, locus->at), animal->eyes.radius + 0.025 * animal->head.length);
    const double bare = mix(face, 1, socket);
    const double legs = smooth_step(1.3 * animal->belly, 0.8 * animal->belly, at.z) * smooth_step(-0.1, 0.15, at.z) *
                        smooth_step(animal->rump - 0.1, animal->rump - 0.03, at.x);
    const double thinness = 0.6 + 0.3 * legs - 0.14 * locus->normal.z + 0.14 * noise_at(9, at, 0.05, 0.14);
    const double blood = 1 - remoteness(animal, locus, at), coat = part == MANE ? 0.45 * thinness : thinness;
    return (BySource){{[BARE_SKIN] = bare * blood, [COAT] = (1 - bare) * blood * coat}};
}

// The coat grows thicker for the cold.
static BySource temperatures(Occasion occasion)
{
    const double air = occasion.air, body = 37;
    const double thinness = dice_roll(&occasion.dice, 0.8, 1.2) * clamp_double(0.5 + 0.008 * air, 0.35, 0.75);
    return (BySource){{[BARE_SKIN] = mix(air, body, 0.88), [COAT] = mix(air, body, thinness)}};
}

static double usual_metres(Vec3 size)
{
    return 1.2 / longest_side(size);
}

const Physique ANIMAL_PHYSIQUE = {PARTS,
                                  PART_COUNT,
                                  {"face", "coat"},
                                  .moves = true,
                                  .least_metres = 0.3,
                                  .most_metres = 4,
                                  .tallest_metres = 4,
                                  .usual_metres = usual_metres,
                                  .finest_part = 0.008,
                                  .finest_heat = 0.06,
                                  .heat_slack = 0.06,
                                  .survey_size = sizeof(Animal),
                                  .survey = survey_animal,
                                  .free_survey = free_animal,
                                  .part_at = part_at,
                                  .ratios_at = ratios_at,
                                  .temperatures = temperatures};
