// Objects, as layers of keys (defaults, class, the object's own) and as the instances that are drawn.
#pragma once

#include "asset/model.h"
#include "scene/path.h"
#include "scene/settings.h"
#include "signature/signature.h"

typedef enum HeatKind { HEAT_UNSET, HEAT_TEMPERATURE, HEAT_FLOW } HeatKind;

typedef struct HeatSource {
    HeatKind kind;
    float value; // °C or W/m²
} HeatSource;

// A ball in the object's frame: metres, after `up`, `forward` and `scale`.
typedef struct HeatSpot {
    Vec3 centre;
    double radius;
} HeatSpot;

typedef struct HeatSpots {
    Shared shared;
    size_t count;
    HeatSpot items[];
} HeatSpots;

// A row of an `instances` file. It adds to the object's position, turns after its rotation and multiplies its scale.
typedef struct Placement {
    Vec3 position, rotation;
    double scale;
    double animation_phase; // adds to the object's
} Placement;

typedef struct Placements {
    Shared shared;
    size_t count;
    Placement items[];
} Placements;

typedef struct Name {
    Shared shared;
    char text[];
} Name;

// Zeroed, for the caller to fill.
HeatSpots *heat_spots_create(size_t count, Report *report);
Placements *placements_create(size_t count, Report *report);
Name *name_create(const char *text, Report *report);

#define OBJECT_MODEL FIELD(0)
#define OBJECT_MATERIAL FIELD(1)
#define OBJECT_MATERIALS FIELD(2)
#define OBJECT_CLASS FIELD(3)
#define OBJECT_UP FIELD(4)
#define OBJECT_FORWARD FIELD(5)
#define OBJECT_POSITION FIELD(6)
#define OBJECT_ROTATION FIELD(7)
#define OBJECT_SCALE FIELD(8)
#define OBJECT_ON_GROUND FIELD(9)
#define OBJECT_VISIBLE FIELD(10)
#define OBJECT_EXTERNAL_HEATING FIELD(11)
#define OBJECT_INSTANCES FIELD(12)
#define OBJECT_HEAT_0 FIELD(13)  // shifted left by the source
#define OBJECT_SPOTS_0 FIELD(17) // likewise
#define OBJECT_PATH FIELD(21)
#define OBJECT_ANIMATION FIELD(22)
#define OBJECT_ANIMATION_PHASE FIELD(23)
#define OBJECT_ANIMATION_SPEED FIELD(24)
#define OBJECT_LABEL FIELD(25)
#define OBJECT_LABEL_MIN_AREA FIELD(26)
#define OBJECT_STOOD FIELD(27)
#define OBJECT_SIGNATURE FIELD(28)
#define OBJECT_DRIVEN FIELD(29)
#define OBJECT_ELECTRIC FIELD(30)
#define OBJECT_CLOTHING FIELD(31)
#define OBJECT_INSULATION FIELD(32)
#define OBJECT_HEATED FIELD(33)
#define OBJECT_MOUNTED_ON FIELD(34)
#define OBJECT_NIGHT_ONLY FIELD(35)

// One layer. It is an owner of all that it points to; all zero says nothing.
typedef struct ObjectSpec {
    Fields given; // the OBJECT_ fields that this layer sets
    const Model *model;
    const Name *material;
    const MaterialLibrary *materials;
    const Name *class_name;
    Axis up, forward;
    Vec3 position;
    Mat3 rotation; // any invertible matrix, where it came from `matrix`
    Vec3 scale;    // no component is 0
    GroundContact on_ground;
    bool visible, external_heating, night_only;
    const Placements *instances; // NULL for one copy
    HeatSource heat[BOLO_HEAT_SOURCES];
    const HeatSpots *spots[BOLO_HEAT_SOURCES];
    const Signature *signature;
    Condition condition;
    const Name *animation; // NULL for the rest pose
    double animation_phase, animation_speed;
    const Path *path;
    const Name *mounted_on; // the object in whose frame its pose is given, or NULL
    double stood;           // NaN unless it is given
    Fields off_path;        // the fields that were given after `path`, and so are not left to it
    bool label;             // these two for datasets alone
    int label_min_area;
} ObjectSpec;

// What holds where no layer says otherwise.
ObjectSpec object_spec_defaults(void);

// Lays the given fields of `layer` over `spec`.
void object_spec_apply(ObjectSpec *spec, const ObjectSpec *layer);
void object_spec_free(ObjectSpec *spec);

// After a key has written these fields.
static inline void object_spec_note_given(ObjectSpec *spec, Fields fields)
{
    spec->given |= fields;
    spec->off_path = fields & OBJECT_PATH ? 0 : spec->off_path | fields;
}

// The PathParts that say the same as some OBJECT_ fields.
static inline unsigned path_parts_of(Fields fields)
{
    return (fields & OBJECT_POSITION ? PATH_POSITION : 0) | (fields & OBJECT_ROTATION ? PATH_ROTATION : 0) |
           (unsigned)(fields / OBJECT_HEAT_0 % (1U << BOLO_HEAT_SOURCES)) * PATH_HEAT_0;
}

static inline bool spec_is_labelled(const ObjectSpec *merged)
{
    return merged->class_name && merged->label;
}

// Of the copy for one row of `instances`, when the object has this position or rotation.
Vec3 copy_position(const ObjectSpec *spec, size_t row, Vec3 position);
Mat3 copy_rotation(const ObjectSpec *spec, size_t row, const Mat3 *rotation);

// An [object] section or one bolo_add_objects: what its copies have in common.
typedef struct Object {
    char *name;                 // may be NULL
    ObjectSpec own;             // its own layer
    ObjectSpec merged;          // all layers
    ARRAY(bolo_id) ids;         // of its copies, by row; a removed copy's id stays
    ARRAY(bolo_id) variant_ids; // of an original: those of all its variants' copies
    size_t live_count;
    struct Object *next_member; // of its class: see scene_list_members
    size_t index;               // among the scene's objects
    // A variant is its parent but for some drawn keys. It bears the same name, but is not found by it.
    struct Object *parent; // comes before it; NULL for any other object
    Fields drawn;          // by it or its parents
    uint64_t mark;         // by which the scatter that made it finds it again, or 0
    bool has_variants;
    bool borrows_look; // all that scene_prepare makes is its parent's
    bool knows_foot;
    Box foot; // in its mesh: see vary/footprint.h
    // From scene_prepare:
    bool prepared;
    size_t place;      // the index of the object that owns its look
    uint64_t revision; // new each time the object is prepared
    Mat3 upright;
    const Anatomy *anatomy;     // NULL without a signature
    const Model *model;         // what is drawn: the anatomy's, or else that of its keys. Both are borrowed
    ARRAY(Material) materials;  // by the model's material index
    const Animation *animation; // one of the model's, or NULL
} Object;

static inline bool object_is_needed(const Object *object)
{
    return object->live_count || object->parent || object->has_variants;
}

static inline const Object *object_original(const Object *object)
{
    while (object->parent)
        object = object->parent;
    return object;
}

// The copies that go by an original's name are its own and then its variants'. Removed ones keep their ranks.
static inline size_t object_copy_count(const Object *original)
{
    return original->ids.count + original->variant_ids.count;
}

static inline bolo_id object_copy_id(const Object *original, size_t rank)
{
    size_t own = original->ids.count;
    return rank < own ? original->ids.items[rank] : original->variant_ids.items[rank - own];
}

typedef enum Carriage {
    CARRIAGE_NONE,
    CARRIAGE_MOUNTED, // its pose is in the frame of its object's `mounted_on`
    CARRIAGE_SEATED,  // its pose is in the world, and `on_ground` does not count
} Carriage;

// One copy. Keys of its object reach it when they are set, so the latest key or call wins.
typedef struct Instance {
    Object *object; // NULL once removed
    Vec3 position;
    float rotation[3][3]; // by rows. Floats, since there may be a million instances, and drawing rounds it anyway
    float scale;          // times its object's
    HeatSource heat[BOLO_HEAT_SOURCES];
    float animation_phase; // the share of the loop that has passed at time 0
    bolo_id id;
    uint32_t row; // of its object's `instances`
    bool visible, external_heating;
    bool is_under_way; // a scatter has put it among the traffic, or has it walk
    uint8_t on_path;   // the PathParts for which its path counts instead. Whoever writes one clears its bit
    uint8_t carriage;  // a Carriage
    bool is_original;  // it is only there to be copied, so it takes no room and no key shows it
    uint16_t section;  // 1 + the index of the [scatter] or [row] that placed it, so that no key moves it; else 0
    uint32_t journey;  // its number among the scene's, or 0
} Instance;

// Among the copies of its object's original.
size_t instance_rank(const Instance *instance);

// Whether it follows a path or a mount.
static inline bool instance_is_driven(const Instance *instance)
{
    return instance->on_path || instance->carriage == CARRIAGE_MOUNTED;
}

static inline Affine instance_pose(const Instance *instance)
{
    const float(*row)[3] = instance->rotation;
    return (Affine){{{vec3_from_floats(row[0]), vec3_from_floats(row[1]), vec3_from_floats(row[2])}},
                    instance->position};
}

static inline void instance_set_rotation(Instance *instance, Mat3 rotation)
{
    for (int i = 0; i < 3; i++)
        vec3_to_floats(rotation.row[i], instance->rotation[i]);
}

static inline Vec3 instance_scale(const Instance *instance)
{
    return vec3_scale(instance->object->merged.scale, instance->scale);
}

// From the positions in the model's mesh to the object's frame. The object must be prepared.
static inline Affine instance_mesh_to_object(const Instance *instance)
{
    const Object *object = instance->object;
    const Vec3 *row = object->upright.row;
    Vec3 scale = instance_scale(instance);
    Mat3 linear = {{vec3_scale(row[0], scale.x), vec3_scale(row[1], scale.y), vec3_scale(row[2], scale.z)}};
    return (Affine){linear, mat3_apply(&linear, object->merged.model->origin)};
}

// The name by which [material] sections and libraries know one of the object's materials.
const char *object_material_name(const Object *object, size_t index);

// NULL without a signature.
const char *object_part_name(const Object *object, size_t index);

// The first section from `from` on that reaches one of its materials, by that name or by its part's; or NO_INDEX.
size_t object_next_rule(const Object *object, size_t index, const MaterialLibrary *rules, size_t from);

#define FOR_EACH_RULE(rule, object, index, rules)                                   \
    for (size_t rule = object_next_rule(object, index, rules, 0); rule != NO_INDEX; \
         (rule) = object_next_rule(object, index, rules, (rule) + 1))

// A signature's part, the model's own material, then the object's library, then the scene's sections in order. For the
// caller to free.
MaterialSpec object_material_spec(const Object *object, size_t index, const MaterialLibrary *rules);

// Sets `upright`, `anatomy`, `model`, `materials` and `animation`. `rules` are the scene's [material] sections,
// indexed.
bool object_prepare(Object *object, const MaterialLibrary *rules, TextureCache *textures, Report *report);
void object_destroy(Object *object);
