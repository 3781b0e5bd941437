// A furred animal with its head in front. Lengths are shares of its longest side.
#include "signature/physique.h"

enum { FUR, HORN, NOSE, EYE, PART_COUNT };
enum { BARE_SKIN, COAT };

static const PartKind PARTS[PART_COUNT] = {
    [FUR] = {"fur", "fur", ""},
    [HORN] = {"horn", "wood", "horn antler hoof hoove claw tusk collar "},
    [NOSE] = {"nose", "skin", "nose "},
    [EYE] = {"eye", "skin", "eye mouth tongue "},
};

typedef struct Animal {
    const Specimen *specimen;
    double length;
    Vec3 snout;
    double belly, rump; // the height of the one, and how far back the hind legs reach
} Animal;

static Vec3 on_animal(const Animal *animal, Vec3 at)
{
    return vec3_scale(at, 1 / animal->length);
}

static bool survey_animal(void *survey, const Specimen *specimen, Report *report)
{
    (void)report;
    Animal *animal = survey;
    const double length = max_double(specimen->size.x, max_double(specimen->size.y, specimen->size.z));
    *animal = (Animal){specimen, length, .snout = {-1, 0, 0}, .belly = specimen->size.z / length};
    Extent feet = {0};
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 at = on_animal(animal, locus->at);
        if (locus->at.z < 0.1 * specimen->size.z)
            extent_add(&feet, at);
        else if (locus->at.z > 0.4 * specimen->size.z && at.x > animal->snout.x &&
                 specimen_named_part(specimen, locus) != HORN)
            animal->snout = at;
    }
    animal->rump = feet.low.x;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 at = on_animal(animal, locus->at);
        if (fabs(at.x - extent_middle(&feet).x) < 0.04)
            animal->belly = min_double(animal->belly, at.z);
    }
    return true;
}

static int part_at(const void *survey, const Locus *locus)
{
    const int named = specimen_named_part(((const Animal *)survey)->specimen, locus);
    return named == UNNAMED ? FUR : named;
}

// The coat is thin on face, legs and belly, and thick on back and tail. A nose is wet.
static BySource ratios_at(const void *survey, int part, const Locus *locus)
{
    const Animal *animal = survey;
    if (part != FUR)
        return (BySource){{[BARE_SKIN] = part == EYE ? 1 : part == NOSE ? 0.4 : 0.12}};
    const Vec3 at = on_animal(animal, locus->at);
    const double to_snout = vec3_length(vec3_sub(at, animal->snout));
    const double face = bell(to_snout - 0.09, 0.09) * smooth_step(0, 0.04, to_snout);
    const double legs = smooth_step(1.3 * animal->belly, 0.8 * animal->belly, at.z) * smooth_step(-0.1, 0.15, at.z);
    const double tail = smooth_step(animal->rump - 0.03, animal->rump - 0.15, at.x);
    const double thinness = 0.6 + 0.3 * legs - 0.14 * locus->normal.z + 0.1 * noise_at(9, at, 0.05, 0.14);
    return (BySource){{[BARE_SKIN] = 0.55 * face, [COAT] = (1 - 0.55 * face) * (1 - 0.6 * tail) * thinness}};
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
    return 1.2 / max_double(size.x, max_double(size.y, size.z));
}

const Physique ANIMAL_PHYSIQUE = {PARTS,
                                  PART_COUNT,
                                  {"face", "coat"},
                                  .moves = true,
                                  .least_metres = 0.3,
                                  .most_metres = 4,
                                  .tallest_metres = 4,
                                  .usual_metres = usual_metres,
                                  .finest_part = 0.05,
                                  .finest_heat = 0.06,
                                  .heat_slack = 0.06,
                                  .survey_size = sizeof(Animal),
                                  .survey = survey_animal,
                                  .part_at = part_at,
                                  .ratios_at = ratios_at,
                                  .temperatures = temperatures};
