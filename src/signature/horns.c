// Lengths are shares of the animal's longest side.
#include "signature/horns.h"

typedef struct Spur {
    Extent extent; // from the snout
    Vec3 colours;  // the sum of its samples', as the eye sees them
    double samples, area;
    double length, to_snout;
    bool is_leg;
} Spur;

// They are slender, or else pale. An ear is broad and like the head, a comb is red, and a trunk hangs in the middle.
static bool is_horn(const Spur *spur, const Spur *head)
{
    const Vec3 middle = extent_middle(&spur->extent);
    const double span = vec3_length(extent_size(&spur->extent)), girth = spur->area / span;
    const Vec3 own = vec3_scale(spur->colours, 1 / spur->samples), coat = vec3_scale(head->colours, 1 / head->samples);
    const bool is_slender = spur->length > 0.1 && girth < 0.46 * span;
    const bool is_pale = spur->length > 0.045 && own.x > 1.5 * coat.x && own.y > 1.5 * coat.y;
    const bool is_red = own.x > 1.5 * own.y, hangs_in_middle = middle.z < 0 && fabs(middle.y) < 0.02;
    return spur->to_snout < 0.33 && girth < 0.12 && (is_slender || is_pale) &&
           !(spur->is_leg || is_red || hangs_in_middle);
}

Horns horns_find(const Patches *patches, const Bulk *bulk, Vec3 snout)
{
    const Specimen *specimen = patches->specimen;
    const double length = longest_side(specimen->size);
    Spur spurs[MOST_SPURS + 1] = {0}, *head = spurs;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 offset = vec3_scale(vec3_sub(locus->at, snout), 1 / length), colour = colour_at(patches, locus);
        Spur *spur = &spurs[spur_at(bulk, locus->at)];
        if ((spur == head && vec3_length(offset) > 0.3) || specimen_named_part(specimen, locus) != UNNAMED)
            continue;
        spur->to_snout = min_double(spur->extent.has_any ? spur->to_snout : INFINITY, vec3_length(offset));
        extent_add(&spur->extent, offset);
        spur->colours = vec3_add(spur->colours, (Vec3){sqrt(colour.x), sqrt(colour.y), sqrt(colour.z)});
        spur->samples++;
        spur->area += specimen->sample_area / (length * length);
        spur->length = max_double(spur->length, reach_at(bulk, locus->at));
        spur->is_leg |= locus->at.z < 0.05 * length;
    }
    Horns horns = {0};
    for (int i = 1; i <= MOST_SPURS; i++)
        horns.has_spur[i] = spurs[i].extent.has_any && is_horn(&spurs[i], head);
    return horns;
}
