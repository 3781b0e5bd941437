// The pavements' triangles. A belt of cells runs round each street, from just within its kerb to the foot of its bank.
// Whatever of a cell lies on a carriageway is cut off, and the cut gets an upright face: the kerb. Belts overlap at
// corners, which does not show, since the ground is shaded from its position alone.
#include "land/terrain_build.h"

#include "base/limits.h"
#include "flora/sketch.h"
#include "land/kerbs.h"

// Metres. The belt is sampled across at each step, and steps that lie in line within the tolerance make one cell.
static const double STEP = 0.5, TOLERANCE = 0.005, LONGEST_CELL = 16;
static const double INSET = 0.1;   // of the belt into its own carriageway
static const double FOOTING = 0.1; // of a face into the terrain, which may be drawn at less detail

enum { CAP_SPOKES = 30, BISECTIONS = 12, MOST_NODES = 90 };

// A line across the belt.
typedef struct Spoke {
    Vec3 kerb, outward; // the second for each metre from the kerb, and so longer than 1 at a mitre
} Spoke;

typedef struct Node {
    Vec3 place;
    double clear; // metres from the nearest carriageway or the terrain's edge; negative beyond them
} Node;

typedef struct Section {
    Node nodes[MOST_NODES];
} Section;

typedef struct Paver {
    const Terrain *terrain;
    Sketch sketch;
    size_t work;     // pieces of road that have been looked at
    double pavement; // of the street in hand, like the next two
    int node_count;
    Spoke reached;
} Paver;

static Node node_at(Paver *paver, Vec3 place)
{
    const Terrain *terrain = paver->terrain;
    const Roadside roadside = roadside_at(&terrain->roads, place.x, place.y);
    const double inside = min_double(min_double(place.x, terrain_size(terrain, 0) - place.x),
                                     min_double(place.y, terrain_size(terrain, 1) - place.y));
    paver->work += roads_near(&terrain->roads, place.x, place.y).count + 1;
    place.z = terrain_height(terrain, place.x, place.y) + roadside.rise;
    return (Node){place, clamp_double(min_double(roadside.past_kerb, inside), -KERB_RAMP, KERB_RAMP)};
}

// ---- One cell -------------------------------------------------------------------------------------------------------

// Two cells that share an edge find the same point on it, and so leave no crack.
static Vec3 find_cut(Paver *paver, Node kept, Node lost)
{
    for (int i = 0; i < BISECTIONS; i++) {
        const Node middle = node_at(paver, vec3_scale(vec3_add(kept.place, lost.place), 0.5));
        *(middle.clear > 0 ? &kept : &lost) = middle;
    }
    return kept.place;
}

static void add_polygon(Paver *paver, PavementPart part, const Vec3 *corners, uint32_t count)
{
    const uint32_t first = (uint32_t)paver->sketch.vertices.count;
    paver->sketch.material = part;
    for (uint32_t i = 0; i < count; i++) {
        sketch_vertex(&paver->sketch, corners[i], (Vec3){0, 0, 1});
        if (i >= 2)
            sketch_triangle(&paver->sketch, first, first + i - 1, first + i);
    }
}

static Vec3 foot_of(const Paver *paver, Vec3 top)
{
    return (Vec3){top.x, top.y, terrain_height(paver->terrain, top.x, top.y) - FOOTING};
}

// Its nodes go counter-clockwise.
static void add_cell(Paver *paver, PavementPart part, const Node nodes[4])
{
    Vec3 corners[6];
    bool starts_cut[6] = {false};
    uint32_t count = 0;
    for (int i = 0; i < 4; i++) {
        const Node from = nodes[i], to = nodes[(i + 1) % 4];
        if (from.clear > 0)
            corners[count++] = from.place;
        if ((from.clear > 0) != (to.clear > 0)) {
            starts_cut[count] = from.clear > 0;
            corners[count++] = from.clear > 0 ? find_cut(paver, from, to) : find_cut(paver, to, from);
        }
    }
    add_polygon(paver, part, corners, count);
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 from = corners[i], to = corners[(i + 1) % count];
        if (starts_cut[i])
            add_polygon(paver, PAVEMENT_SIDES, (Vec3[]){from, foot_of(paver, from), foot_of(paver, to), to}, 4);
    }
}

// ---- From one spoke to the next -------------------------------------------------------------------------------------

// At `share` of the way to the spoke `to`. The nodes are a ramp apart, and the last two are the bank's.
static void take_section(Paver *paver, Spoke to, double share, Section *section)
{
    const Spoke from = paver->reached;
    const Vec3 kerb = vec3_along(vec3_scale(from.kerb, 1 - share), to.kerb, share);
    const Vec3 outward = vec3_along(vec3_scale(from.outward, 1 - share), to.outward, share);
    for (int k = 0, last = paver->node_count - 1; k <= last; k++) {
        const double distance = k == 0          ? -INSET
                                : k == last     ? paver->pavement + PAVEMENT_BANK
                                : k == last - 1 ? paver->pavement
                                                : k * KERB_RAMP;
        section->nodes[k] = node_at(paver, vec3_along(kerb, outward, distance));
    }
}

static void join_sections(Paver *paver, const Section *from, const Section *to)
{
    for (int k = 1; k < paver->node_count; k++)
        add_cell(paver, k + 1 < paver->node_count ? PAVEMENT_TOP : PAVEMENT_SIDES,
                 (Node[]){from->nodes[k - 1], from->nodes[k], to->nodes[k], to->nodes[k - 1]});
}

// Whether `next` goes on as the `steps` from `first` to `last` did, and is cut where they are.
static bool is_in_line(const Paver *paver, const Section *first, const Section *last, int steps, const Section *next)
{
    const double share = (steps + 1.0) / steps, tolerance = 2 * TOLERANCE / steps;
    for (int k = 0; k < paver->node_count; k++) {
        const Node *a = &first->nodes[k], *b = &last->nodes[k], *c = &next->nodes[k];
        if ((a->clear > 0) != (c->clear > 0) || fabs(mix(a->place.z, b->place.z, share) - c->place.z) > tolerance ||
            fabs(mix(a->clear, b->clear, share) - c->clear) > tolerance)
            return false;
    }
    return true;
}

// The carriageway is on the left.
static void pave_to(Paver *paver, Spoke to)
{
    const double length = vec3_length(vec3_sub(to.kerb, paver->reached.kerb));
    const int count = (int)(length / STEP) + 1;
    Section first, last, next;
    take_section(paver, to, 0, &first);
    take_section(paver, to, 1.0 / count, &last);
    for (int i = 2, steps = 1; i <= count && paver->work <= LIMIT_PAVING; i++, steps++) {
        take_section(paver, to, (double)i / count, &next);
        if (steps * STEP >= LONGEST_CELL || !is_in_line(paver, &first, &last, steps, &next)) {
            join_sections(paver, &first, &last);
            first = last;
            steps = 0;
        }
        last = next;
    }
    join_sections(paver, &first, &last);
    paver->reached = to;
}

// ---- Round a street -------------------------------------------------------------------------------------------------

static Vec3 point_on(const RoadPiece *piece, double along)
{
    return (Vec3){piece->start[0] + along * piece->direction[0], piece->start[1] + along * piece->direction[1], 0};
}

// `way` is 1 along the road, and -1 against it.
static Vec3 right_of(const RoadPiece *piece, int way)
{
    return vec3_scale((Vec3){piece->direction[1], -piece->direction[0], 0}, way);
}

static Spoke spoke_from(const RoadPiece *piece, Vec3 centre, Vec3 outward)
{
    return (Spoke){vec3_along(centre, outward, piece->half_width), outward};
}

// From the right of a piece's end to its left.
static void pave_cap(Paver *paver, const RoadPiece *piece, int way)
{
    const double end = way > 0 ? piece->length : 0;
    const Vec3 centre = point_on(piece, end), right = right_of(piece, way), ahead = {-right.y, right.x, 0};
    const bool is_square = way * (piece->ends[way > 0] - end) < STEP;
    for (int side = 1; is_square && side >= -1; side -= 2)
        pave_to(paver, (Spoke){vec3_along(centre, vec3_scale(right, side), piece->half_width),
                               vec3_along(ahead, right, side)});
    for (int i = 1; !is_square && i < CAP_SPOKES; i++) {
        const Vec3 turn = level_direction(180.0 * i / CAP_SPOKES);
        pave_to(paver, spoke_from(piece, centre, vec3_along(vec3_scale(right, turn.x), ahead, turn.y)));
    }
    pave_to(paver, spoke_from(piece, centre, right_of(piece, -way)));
}

// The right side from one piece to another, and then the end.
static void pave_side(Paver *paver, const RoadPiece *piece, const RoadPiece *last, int way)
{
    for (; paver->work <= LIMIT_PAVING; piece += way) {
        const Vec3 before = right_of(piece, way), after = right_of(piece == last ? piece : piece + way, way);
        const Vec3 mitre = vec3_scale(vec3_add(before, after), 1 / max_double(1 + vec3_dot(before, after), 0.5));
        pave_to(paver, spoke_from(piece, point_on(piece, way > 0 ? piece->length : 0), mitre));
        if (piece == last) {
            pave_cap(paver, last, way);
            return;
        }
    }
}

static void pave_street(Paver *paver, const RoadPiece *first, const RoadPiece *last)
{
    paver->pavement = first->pavement;
    paver->node_count = min_int((int)ceil(paver->pavement / KERB_RAMP) + 2, MOST_NODES);
    paver->reached = spoke_from(first, point_on(first, 0), right_of(first, 1));
    pave_side(paver, first, last, 1);
    pave_side(paver, last, first, -1);
}

// A road that leaves the terrain and comes back has a gap.
static bool leads_on(const RoadPiece *piece)
{
    return piece[1].road == piece->road &&
           vec3_length(vec3_sub(point_on(piece + 1, 0), point_on(piece, piece->length))) < STEP;
}

static Model *finish_model(Sketch *sketch, Report *report)
{
    MaterialLibrary *parts = material_library_create(report);
    sketch->failed = sketch->failed || !parts || !material_library_add(parts, "top", report) ||
                     !material_library_add(parts, "sides", report);
    Model *model = sketch_finish(sketch, parts, NULL);
    shared_release(parts);
    return model;
}

bool terrain_build_pavements(Terrain *terrain, Report *report)
{
    Paver paver = {terrain, .sketch = {.report = report}};
    const RoadPiece *pieces = terrain->roads.pieces;
    for (size_t first = 0, i = 0, count = terrain->roads.piece_count; i < count; i++) {
        if (i + 1 < count && leads_on(&pieces[i]))
            continue;
        if (pieces[i].pavement > 0)
            pave_street(&paver, &pieces[first], &pieces[i]);
        first = i + 1;
    }
    if (paver.work > LIMIT_PAVING)
        paver.sketch.failed = !FAIL(report, BOLO_ERROR_LIMIT,
                                    "the pavements are past the limit of about 1000 km of street, or less where they "
                                    "are wide or the roads are crowded");
    if (!paver.sketch.failed && !paver.sketch.vertices.count)
        return true;
    return (terrain->pavements = finish_model(&paver.sketch, report)) != NULL;
}
