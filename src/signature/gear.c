// The body grows from its largest upper piece. Lengths are in metres.
#include "signature/gear.h"

#include <string.h>

// Along its longest side.
enum { CELLS = 64 };

typedef struct Member {
    int samples;
    double volume; // in the samples' unit of area
    bool is_body;
    int on_body, near_body; // of its samples
    Extent contact;         // round those on the body
} Member;

typedef struct Search {
    Specimen *specimen;
    Member *members;                    // for each piece
    uint8_t (*distances)[CELLS][CELLS]; // to the body so far, in cells
} Search;

static Member *member_at(const Search *search, const Locus *locus)
{
    return &search->members[search->specimen->pieces.of_triangle[locus->triangle]];
}

static double cell_side(const Search *search)
{
    return longest_side(search->specimen->size) / CELLS;
}

static uint8_t *distance_at(const Search *search, Vec3 at)
{
    const Vec3 cell = vec3_along((Vec3){CELLS / 2.0, CELLS / 2.0, 0}, at, 1 / cell_side(search));
    return &search->distances[clamp_int((int)cell.x, 0, CELLS - 1)][clamp_int((int)cell.y, 0, CELLS - 1)]
                             [clamp_int((int)cell.z, 0, CELLS - 1)];
}

// Along the axes, from the cells that have the body in them.
static void measure_distances(const Search *search)
{
    enum { COUNT = CELLS * CELLS * CELLS };
    uint8_t *cells = (uint8_t *)search->distances;
    memset(cells, INT8_MAX, COUNT);
    FOR_EACH_SAMPLE (locus, search->specimen)
        if (member_at(search, locus)->is_body)
            *distance_at(search, locus->at) = 0;
    for (int stride = 1; stride < COUNT; stride *= CELLS) {
        for (int i = 0; i < COUNT; i++)
            if (i & (CELLS - 1) * stride)
                cells[i] = (uint8_t)min_int(cells[i], cells[i - stride] + 1);
        for (int i = COUNT; i-- > 0;)
            if (i & (CELLS - 1) * stride)
                cells[i - stride] = (uint8_t)min_int(cells[i - stride], cells[i] + 1);
    }
}

static void measure_members(const Search *search)
{
    const Specimen *specimen = search->specimen;
    FOR_EACH_SAMPLE (locus, specimen) {
        Member *member = member_at(search, locus);
        const Vec3 out = specimen_facing(specimen, locus);
        member->samples++;
        member->volume += vec3_dot(out, vec3_sub(locus->at, extent_middle(piece_at(&specimen->pieces, locus)))) / 3;
    }
}

// A rod's thickness is four times its volume over its area. A wrist is thicker.
static bool is_thin(const Member *member)
{
    return 4 * fabs(member->volume) < 0.045 * member->samples;
}

// Clothes and hair lie on the body, and a shoe is near it. A limb meets it broadly. A hand may be as thin as a stick.
static bool belongs(const Member *member, const Extent *piece)
{
    const Vec3 contact = extent_size(&member->contact);
    const bool is_near = member->near_body > 0.6 * member->samples;
    if (member->on_body > 0.5 * member->samples)
        return true;
    if (is_thin(member))
        return is_near && member->contact.has_any && longest_side(extent_size(piece)) < 0.25;
    return is_near || reached_by((double[]){contact.x, contact.y, contact.z}, 3, 2) > 0.06;
}

// Whether it has gained a piece.
static bool grow(const Search *search)
{
    Member *members = search->members, *end = members + search->specimen->pieces.extents.count;
    measure_distances(search);
    for (Member *member = members; member < end; member++)
        *member = (Member){member->samples, member->volume, .is_body = member->is_body};
    FOR_EACH_SAMPLE (locus, search->specimen) {
        Member *member = member_at(search, locus);
        const int cells = *distance_at(search, locus->at);
        member->on_body += cells <= 2;
        member->near_body += cells * cell_side(search) < 0.2;
        if (cells <= 1)
            extent_add(&member->contact, locus->at);
    }
    bool has_grown = false;
    for (Member *member = members; member < end; member++) {
        const bool joins =
            !member->is_body && belongs(member, &search->specimen->pieces.extents.items[member - members]);
        member->is_body |= joins;
        has_grown |= joins;
    }
    return has_grown;
}

static bool start_at_trunk(const Search *search)
{
    const Specimen *specimen = search->specimen;
    Member *trunk = NULL;
    for (size_t i = 0; i < specimen->pieces.extents.count; i++) {
        Member *member = &search->members[i];
        if (specimen->pieces.extents.items[i].high.z > 0.7 * specimen->size.z && !is_thin(member) &&
            member->samples > (trunk ? trunk->samples : 0))
            trunk = member;
    }
    return trunk && (trunk->is_body = true);
}

// A body that is not whole, from the ground to near the top, has rather fallen apart. Small bits are its own too.
static bool is_parted_well(const Search *search)
{
    const Specimen *specimen = search->specimen;
    Extent body = {0};
    double longest = 0;
    for (size_t i = 0; i < specimen->pieces.extents.count; i++) {
        const Extent *piece = &specimen->pieces.extents.items[i];
        if (search->members[i].is_body)
            extent_join(&body, piece);
        else if (search->members[i].samples)
            longest = max_double(longest, vec3_length(extent_size(piece)));
    }
    return longest > 0.4 && body.low.z < 0.2 * specimen->size.z && body.high.z > 0.7 * specimen->size.z;
}

static bool part_from_gear(const Search *search, Report *report)
{
    enum { MOST_ROUNDS = 12 }; // from the trunk to a fingernail
    Specimen *specimen = search->specimen;
    measure_members(search);
    if (!start_at_trunk(search))
        return true;
    for (int round = 0; grow(search); round++)
        if (round == MOST_ROUNDS)
            return true;
    if (!is_parted_well(search))
        return true;
    for (size_t i = 0; i < specimen->pieces.extents.count; i++) {
        const Member *member = &search->members[i];
        const Vec3 middle = extent_middle(&specimen->pieces.extents.items[i]);
        specimen->is_aside[i] |= member->samples ? !member->is_body : *distance_at(search, middle) > 2;
    }
    return specimen_measure_again(specimen, report);
}

bool gear_set_aside(Specimen *specimen, Report *report)
{
    if (specimen->pieces.extents.count < 2 || !specimen->samples.count)
        return true;
    Search search = {.specimen = specimen};
    const bool ok = (search.members = memory_alloc(specimen->pieces.extents.count, sizeof(Member), report)) &&
                    (search.distances = memory_alloc(CELLS, sizeof *search.distances, report)) &&
                    part_from_gear(&search, report);
    memory_free(search.members);
    memory_free(search.distances);
    return ok;
}
