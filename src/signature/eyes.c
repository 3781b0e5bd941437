#include "signature/eyes.h"

typedef struct Candidate {
    Vec3 at;
    double radius, merit;
} Candidate;

typedef struct Search {
    const Patches *patches;
    const Bulk *bulk;
    const Head *head;
    Candidate best[2]; // to the left and to the right
} Search;

// From 0 to 1. Nostrils lie nearer to the snout, tusks no higher, the ears stand out of the skull, and the jaw has much
// of that over it.
static double fitness_of_place(const Search *search, Vec3 at)
{
    const Vec3 offset = from_snout(search->head, at);
    const double distance = vec3_length(offset);
    const double fitness = smooth_step(0.04, 0.08, distance) * smooth_step(0.32, 0.14, distance) *
                           smooth_step(0, 0.035, offset.z) * smooth_step(0.012, 0.025, fabs(offset.y));
    if (fitness == 0)
        return 0;
    const Vec3 over = {at.x, at.y, at.z + 0.07 * search->head->length};
    const double headroom = over.z > search->patches->specimen->size.z ? 1 : reach_at(search->bulk, over);
    return fitness * smooth_step(0.025, 0.008, reach_at(search->bulk, at)) *
           mix(0.5, 1, smooth_step(0, 0.02, headroom));
}

static void propose(Search *search, Candidate candidate)
{
    Candidate *best = &search->best[from_snout(search->head, candidate.at).y < 0];
    *best = candidate.merit > best->merit ? candidate : *best;
}

// From 0 to 1, how much darker a disc is than nearly all round it, as a stripe is not.
static double darkness_of_spot(const Search *search, const Locus *locus, const Vec3 stretches[2], double radius)
{
    enum { WAYS = 8 };
    static const double SINES[WAYS] = {0, 0.7, 1, 0.7, 0, -0.7, -1, -0.7};
    double inside = 0, around[WAYS];
    for (int i = 0; i < WAYS; i++) {
        const double along_u = radius * SINES[i], along_v = radius * SINES[(i + 2) % WAYS];
        inside += lightness_beside(search->patches, locus, stretches, 0.55 * along_u, 0.55 * along_v) / WAYS;
        around[i] = lightness_beside(search->patches, locus, stretches, 2 * along_u, 2 * along_v);
    }
    const double outside = reached_by(around, WAYS, WAYS - 1);
    return (outside - inside) / (outside + 0.08);
}

static void try_spot(void *context, const Locus *locus)
{
    static const double RADII[] = {0.006, 0.01, 0.017, 0.03}; // in lengths
    Search *search = context;
    const double facing = vec3_dot(locus->normal, search->head->gaze); // the back of an ear may be dark too
    const double fitness = fitness_of_place(search, locus->at) * smooth_step(-0.4, -0.05, facing);
    Vec3 stretches[2];
    if (fitness == 0 || !chart_at(search->patches, locus) || !facet_at(search->patches, locus)->is_mottled ||
        !specimen_stretches(search->patches->specimen, locus->triangle, stretches))
        return;
    for (size_t i = 0; i < COUNT_OF(RADII); i++) {
        const double radius = RADII[i] * search->head->length;
        const double merit = fitness * darkness_of_spot(search, locus, stretches, radius) * (1 - 15 * RADII[i]);
        propose(search, (Candidate){locus->at, radius, merit});
    }
}

// A small piece in the skull that is about as high as it is long. It counts twice what a black spot would.
static void try_bead(Search *search, const Extent *piece)
{
    const Vec3 size = extent_size(piece);
    const double side = longest_side(size), share = side / search->head->length;
    const Vec3 middle = extent_middle(piece);
    const bool is_sunk = reach_at(search->bulk, (Vec3){middle.x, middle.y, piece->high.z}) < 0.02;
    if (is_sunk && share > 0.006 && share < 0.08 && size.z > 0.5 * side && max_double(size.x, size.y) > 0.5 * side)
        propose(search, (Candidate){middle, 0.55 * side, 2 * fitness_of_place(search, middle)});
}

bool eyes_find(Eyes *eyes, const Patches *patches, const Bulk *bulk, const Head *head, Report *report)
{
    const Specimen *specimen = patches->specimen;
    Search search = {patches, bulk, .head = head};
    Pieces pieces = {0};
    const bool ok = pieces_find_by_material(&pieces, specimen, report);
    for (size_t i = 0; ok && i < pieces.extents.count; i++)
        try_bead(&search, &pieces.extents.items[i]);
    pieces_free(&pieces);
    if (patches->charts.count)
        specimen_strew(specimen, 0.004 * head->length, try_spot, &search);
    const Candidate *left = &search.best[0], *right = &search.best[1];
    const Vec3 apart = vec3_scale(vec3_sub(from_snout(head, left->at), from_snout(head, right->at)), head->length);
    const bool is_pair =
        min_double(left->merit, right->merit) > 0.28 && vec3_length((Vec3){apart.x, 0, apart.z}) < 0.35 * apart.y;
    *eyes = (Eyes){{left->at, right->at},
                   is_pair ? min_double((left->radius + right->radius) / 2, 0.25 * apart.y) : 0,
                   min_double(left->merit, right->merit) > 0.5};
    return ok;
}
