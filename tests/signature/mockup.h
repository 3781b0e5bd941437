// Models of boxes, and what a signature finds on them.
#pragma once

#include "signature/posture.h"
#include "support/models.h"

#include <stdio.h>

static inline const Anatomy *take_apart(const Model *model, SignatureKind kind, Axis up, Axis forward, double scale)
{
    Report report = {0};
    const Mat3 upright = model_upright(up, forward);
    const Anatomy *anatomy = anatomy_of(model, kind, &upright, (Vec3){scale, scale, scale}, &report);
    ASSERT_OK(anatomy, report);
    return anatomy;
}

// Each edge adds a hash of its start and takes off one of its end, mixed so that only the same edge run backward undoes
// it. A crack or a T-junction leaves a rest.
static inline uint64_t open_edges(const Mesh *mesh)
{
    uint64_t rest = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            const Vec3 from = mesh_corner(mesh, i, k), to = mesh_corner(mesh, i, (k + 1) % 3);
            const uint64_t start = hash_bytes(0, &from, sizeof from), end = hash_bytes(0, &to, sizeof to);
            rest += hash_mix(3 * start + end) - hash_mix(3 * end + start);
        }
    }
    return rest;
}

static inline double area_of_part(const Anatomy *anatomy, const char *part)
{
    double area = 0;
    for (const Organ *organ = anatomy->organs.items; organ < anatomy->organs.items + anatomy->organs.count; organ++)
        area += strcmp(PHYSIQUES[anatomy->kind]->parts[organ->part].name, part) == 0 ? organ->area : 0;
    return area;
}

// The text of an OBJ file with z up.
typedef struct Mockup {
    char text[8192];
    int length;
    bool is_inside_out, is_flat;
} Mockup;

#define MOCKUP_ADD(mockup, ...) \
    ((mockup)->length +=        \
     snprintf((mockup)->text + (mockup)->length, sizeof(mockup)->text - (size_t)(mockup)->length, __VA_ARGS__))

// Smooth as careless exports are, unless flat. A texture lies on it by height and by x + y, over 2 by 2 m.
// It is turned so that its x lies along the level `ahead`, and moved to `origin`.
static inline void add_turned_box(Mockup *mockup, const char *material, Vec3 low, Vec3 high, Vec3 origin, Vec3 ahead)
{
    static const int FACES[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    const int sign = mockup->is_inside_out ? -1 : 1;
    for (int i = 0; i < 8; i++) {
        const Vec3 own = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
        const Vec3 at =
            vec3_add(origin, (Vec3){own.x * ahead.x - own.y * ahead.y, own.x * ahead.y + own.y * ahead.x, own.z});
        MOCKUP_ADD(mockup, "v %g %g %g\nvn %d %d %d\nvt %g %g\n", at.x, at.y, at.z, i & 1 ? sign : -sign,
                   i & 2 ? sign : -sign, i & 4 ? sign : -sign, (at.x + at.y + 1) / 2, at.z / 2);
    }
    MOCKUP_ADD(mockup, "usemtl %s\n", material);
    for (int i = 0; i < 6 * 4; i++) {
        const int corner = FACES[i / 4][mockup->is_inside_out ? 3 - i % 4 : i % 4] - 8;
        MOCKUP_ADD(mockup, "%s %d/%d", i % 4 ? "" : "f", corner, corner);
        if (!mockup->is_flat)
            MOCKUP_ADD(mockup, "/%d", corner);
        MOCKUP_ADD(mockup, "%s", i % 4 == 3 ? "\n" : "");
    }
}

static inline void add_box(Mockup *mockup, const char *material, Vec3 low, Vec3 high)
{
    add_turned_box(mockup, material, low, high, (Vec3){0}, (Vec3){1, 0, 0});
}

static inline Model *load_mockup(const Mockup *mockup)
{
    return load_model(scratch_text("mockup.obj", mockup->text));
}

static inline double area_in_mockup(const Mockup *mockup, SignatureKind kind, const char *part)
{
    Model *model = load_mockup(mockup);
    const double area = area_of_part(take_apart(model, kind, AXIS_Z, AXIS_X, 1), part);
    shared_release(model);
    return area;
}

// sRGB, at shares of the width and the height.
typedef Vec3 Painter(double across, double up);

// From 0 to 1, likewise.
typedef double Cutter(double across, double up);

// Each texel is up to `grain` lighter or darker. Without a cutter, it has no alpha.
static inline void paint_and_cut(const char *name, Painter *painter, Cutter *cutter, double grain)
{
    enum { SIDE = 200, HEADER = 18 };
    static uint8_t file[HEADER + 4 * SIDE * SIDE] = {[2] = 2, [12] = SIDE, [14] = SIDE}; // a TGA
    const size_t channels = cutter ? 4 : 3;
    file[16] = (uint8_t)(8 * channels);
    file[17] = cutter ? 8 : 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        const double across = (i % SIDE + 0.5) / SIDE, up = (row + 0.5) / SIDE,
                     alpha = 255 * (cutter ? cutter(across, up) : 1);
        const Vec3 colour =
            vec3_min(vec3_scale(painter(across, up), 1 + random_between(-grain, grain)), (Vec3){255, 255, 255});
        memcpy(&file[HEADER + channels * (size_t)i],
               (uint8_t[]){(uint8_t)colour.z, (uint8_t)colour.y, (uint8_t)colour.x, (uint8_t)alpha}, channels);
    }
    scratch_file(name, file, HEADER + channels * SIDE * SIDE);
}

static inline void paint(const char *name, Painter *painter, double grain)
{
    paint_and_cut(name, painter, NULL, grain);
}

static inline bool is_of_part(const Anatomy *anatomy, size_t triangle, const char *part)
{
    const Organ *organ = &anatomy->organs.items[anatomy->model->mesh.triangles[triangle].material];
    return strcmp(PHYSIQUES[anatomy->kind]->parts[organ->part].name, part) == 0;
}

// Of a part's last material.
typedef struct Coat {
    int texture_width; // 0 without one
    double green;      // of the texture's first texel, from 0 to 1
    Vec3 albedo;
    bool has_holes, has_cutout_map;
} Coat;

static inline Coat coat_in_mockup(const Mockup *mockup, SignatureKind kind, const char *part)
{
    Model *model = load_mockup(mockup);
    const Anatomy *anatomy = take_apart(model, kind, AXIS_Z, AXIS_X, 1);
    Coat coat = {0};
    for (size_t i = 0; i < anatomy->model->mesh.triangle_count; i++) {
        const MaterialSpec *spec = &anatomy->model->materials->specs.items[anatomy->model->mesh.triangles[i].material];
        const Image *image = spec->albedo_map.image;
        if (is_of_part(anatomy, i, part))
            coat = (Coat){image ? image->width : 0, image ? image_value(image, 0, 0, 1) / 65535.0 : 0,
                          material_spec_albedo(spec), material_spec_opacity(spec).image != NULL,
                          spec->cutout_map.image != NULL};
    }
    shared_release(model);
    return coat;
}

// Around one part, or with NULL around the places where the first source is over half its peak.
static inline Extent extent_in_mockup(const Mockup *mockup, SignatureKind kind, const char *part)
{
    Model *model = load_mockup(mockup);
    const Anatomy *anatomy = take_apart(model, kind, AXIS_Z, AXIS_X, 1);
    const Mesh *mesh = &anatomy->model->mesh;
    Extent extent = {0};
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const Triangle *triangle = &mesh->triangles[i / 3];
        if (part ? is_of_part(anatomy, i / 3, part) : heats_share(mesh->heats[triangle->corner[i % 3]], 0) > 0.5)
            extent_add(&extent, corner_position(anatomy->model, i / 3, (int)(i % 3)));
    }
    shared_release(model);
    ck_assert(extent.has_any);
    return extent;
}

#define ASSERT_WITHIN(extent, from, to)                                                                          \
    ck_assert_msg(vec3_equal(vec3_min((extent).low, from), from) && vec3_equal(vec3_max((extent).high, to), to), \
                  "%g %g %g to %g %g %g", (extent).low.x, (extent).low.y, (extent).low.z, (extent).high.x,       \
                  (extent).high.y, (extent).high.z)

// The first is the head.
typedef struct Boxes {
    int count;
    Vec3 corners[10][2];
} Boxes;

static inline Mockup mockup_of(const Boxes *boxes)
{
    Mockup mockup = {0};
    for (int i = 0; i < boxes->count; i++)
        add_box(&mockup, "a", boxes->corners[i][0], boxes->corners[i][1]);
    return mockup;
}

// Saved with y up as most are, and then with z up, in a format that does not say so. Its front is toward y or -y.
static inline void assert_axes_are_found(const Boxes *boxes, SignatureKind kind)
{
    for (int way = 0; way < 4; way++) {
        const Axis up = way < 2 ? AXIS_Y : AXIS_Z, forward = way % 2 ? AXIS_MINUS_Y : AXIS_Y;
        const Mat3 upright = model_upright(up, forward), back = mat3_transpose(&upright);
        Boxes turned = *boxes;
        for (int i = 0; i < boxes->count; i++) {
            const Vec3 a = mat3_apply(&back, boxes->corners[i][0]), b = mat3_apply(&back, boxes->corners[i][1]);
            turned.corners[i][0] = vec3_min(a, b);
            turned.corners[i][1] = vec3_max(a, b);
        }
        const Mockup mockup = mockup_of(&turned);
        Model *model = load_mockup(&mockup);
        Report report = {0};
        Posture posture;
        ASSERT_OK(posture_guess(model, kind, &posture, &report), report);
        ck_assert_int_eq(posture.up, up);
        ck_assert_int_eq(posture.forward, forward);
        shared_release(model);
    }
}
