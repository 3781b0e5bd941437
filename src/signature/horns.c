// Lengths are shares of the animal's longest side.
#include "signature/horns.h"

typedef struct Spur {
    Extent extent; // from the snout
    Vec3 colours;  // the sum of its samples', as the eye sees them
    double samples, area;
    double length;
    double to_head; // from the head's middle to its nearest root. A curved horn's tip may touch the back
    bool is_leg;
} Spur;

// They are slender, or else pale. An ear is broad and like the head, a comb is red, and a trunk hangs in the middle.
static bool is_horn(const Spur *spur, const Spur *skull)
{
    const Vec3 middle = extent_middle(&spur->extent);
    const double span = vec3_length(extent_size(&spur->extent)), girth = spur->area / span;
    const Vec3 own = vec3_scale(spur->colours, 1 / spur->samples),
               coat = vec3_scale(skull->colours, 1 / skull->samples);
    const bool is_slender = spur->length > 0.1 && girth < 0.46 * span;
    const bool is_pale = spur->length > 0.045 && own.x > 1.5 * coat.x && own.y > 1.5 * coat.y;
    const bool is_red = own.x > 1.5 * own.y, hangs_in_middle = middle.z < 0 && fabs(middle.y) < 0.02;
    const double farthest = is_pale || middle.z > 0 ? 0.3 : 0.2; // under its head, it may be a raised leg
    return spur->to_head < farthest && girth < 0.12 && (is_slender || is_pale) &&
           !(spur->is_leg || is_red || hangs_in_middle);
}

// The spur nearest to its mirror image, if that is about as long; or else itself.
static int twin_of(const Spur spurs[MOST_SPURS + 1], int own)
{
    const Vec3 image = vec3_mul(extent_middle(&spurs[own].extent), (Vec3){1, -1, 1});
    int twin = own;
    double least = 0.06;
    for (int i = 1; i <= MOST_SPURS; i++) {
        const double distance = vec3_length(vec3_sub(extent_middle(&spurs[i].extent), image));
        if (spurs[i].extent.has_any && !spurs[i].is_leg && distance < least) {
            least = distance;
            twin = i;
        }
    }
    const double ratio = spurs[twin].length / spurs[own].length;
    return ratio > 0.6 && 1 / ratio > 0.6 ? twin : own;
}

Horns horns_find(const Patches *patches, const Bulk *bulk, const Head *head)
{
    const Specimen *specimen = patches->specimen;
    const double length = head->length;
    Spur spurs[MOST_SPURS + 1] = {0}, *skull = spurs;
    FOR_EACH_SAMPLE (locus, specimen) {
        const Vec3 offset = from_snout(head, locus->at), colour = colour_at(patches, locus);
        Spur *spur = &spurs[spur_at(bulk, locus->at)];
        if ((spur == skull && vec3_length(offset) > 0.3) || specimen_named_part(specimen, locus) != UNNAMED)
            continue;
        const double reach = reach_at(bulk, locus->at);
        const double to_head = reach < 0.05 ? vec3_length(vec3_sub(locus->at, head->middle)) / length : INFINITY;
        spur->to_head = min_double(spur->extent.has_any ? spur->to_head : INFINITY, to_head);
        extent_add(&spur->extent, offset);
        spur->colours = vec3_add(spur->colours, colour_as_seen(colour));
        spur->samples++;
        spur->area += specimen->sample_area / (length * length);
        spur->length = max_double(spur->length, reach);
        spur->is_leg |= locus->at.z < 0.05 * length;
    }
    Horns horns = {0};
    for (int i = 1; i <= MOST_SPURS; i++)
        if (spurs[i].extent.has_any && is_horn(&spurs[i], skull))
            horns.has_spur[i] = horns.has_spur[twin_of(spurs, i)] = true;
    return horns;
}
