// Models in odd poses, and with photographs as their textures.
#include "signature/mockup.h"
#include "signature/skeleton.h"

// sRGB, at shares of the width and the height.
typedef Vec3 Painter(double across, double up);

// Each texel is up to `grain` lighter or darker.
static void paint(const char *name, Painter *painter, double grain)
{
    enum { SIDE = 200, HEADER = 18 };
    static uint8_t file[HEADER + 3 * SIDE * SIDE] = {[2] = 2, [12] = SIDE, [14] = SIDE, [16] = 24}; // a TGA
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE;
        const Vec3 colour =
            vec3_scale(painter((i % SIDE + 0.5) / SIDE, (row + 0.5) / SIDE), 1 + random_between(-grain, grain));
        memcpy(&file[HEADER + 3 * i], (uint8_t[]){(uint8_t)colour.z, (uint8_t)colour.y, (uint8_t)colour.x}, 3);
    }
    scratch_file(name, file, sizeof file);
}

static Model *load_mockup(const Mockup *mockup)
{
    return load_model(scratch_text("mockup.obj", mockup->text));
}

static bool is_of_part(const Anatomy *anatomy, size_t triangle, const char *part)
{
    const Organ *organ = &anatomy->organs.items[anatomy->model->mesh.triangles[triangle].material];
    return strcmp(PHYSIQUES[anatomy->kind]->parts[organ->part].name, part) == 0;
}

// Around one part, or with NULL around the places where the first source is over half its peak.
static Extent extent_in_mockup(const Mockup *mockup, SignatureKind kind, const char *part)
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

static Mockup mockup_of(const Boxes *boxes)
{
    Mockup mockup = {0};
    for (int i = 0; i < boxes->count; i++)
        add_box(&mockup, "a", boxes->corners[i][0], boxes->corners[i][1]);
    return mockup;
}

// Saved with y up as most are, and then with z up, in a format that does not say so. Its front is toward y or -y.
static void assert_axes_are_found(const Boxes *boxes, SignatureKind kind)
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

// ---- People ---------------------------------------------------------------------------------------------------------

static const Boxes POSES[] = {
    // On a chair
    {6,
     {{{-0.09, -0.08, 1.1}, {0.09, 0.08, 1.33}},
      {{-0.04, -0.04, 1.04}, {0.04, 0.04, 1.1}},
      {{-0.11, -0.22, 0.45}, {0.11, 0.22, 1.04}},
      {{0.11, -0.18, 0.45}, {0.55, 0.18, 0.6}},
      {{0.43, -0.18, 0}, {0.55, -0.06, 0.45}},
      {{0.43, 0.06, 0}, {0.55, 0.18, 0.45}}}},
    // On the ground
    {5,
     {{{-0.09, -0.08, 0.66}, {0.09, 0.08, 0.89}},
      {{-0.04, -0.04, 0.6}, {0.04, 0.04, 0.66}},
      {{-0.11, -0.22, 0}, {0.11, 0.22, 0.6}},
      {{0.11, -0.19, 0}, {0.95, -0.05, 0.14}},
      {{0.11, 0.05, 0}, {0.95, 0.19, 0.14}}}},
    // Leaning back on the hands, much longer than tall
    {6,
     {{{-0.19, -0.08, 0.6}, {-0.01, 0.08, 0.83}},
      {{-0.12, -0.04, 0.54}, {-0.04, 0.04, 0.6}},
      {{-0.13, -0.22, 0}, {0.11, 0.22, 0.54}},
      {{0.11, -0.19, 0}, {1.1, -0.05, 0.14}},
      {{0.11, 0.05, 0}, {1.1, 0.19, 0.14}},
      {{-0.25, -0.42, 0}, {-0.15, 0.42, 0.03}}}},
    // Lying
    {5,
     {{{-0.23, -0.08, 0.02}, {0, 0.08, 0.2}},
      {{0, -0.04, 0.07}, {0.06, 0.04, 0.15}},
      {{0.06, -0.22, 0}, {0.66, 0.22, 0.22}},
      {{0.66, -0.19, 0}, {1.52, -0.05, 0.14}},
      {{0.66, 0.05, 0}, {1.52, 0.19, 0.14}}}},
};

START_TEST(the_face_is_on_the_head_and_the_shoes_far_from_it_in_any_pose)
{
    const Mockup mockup = mockup_of(&POSES[_i]);
    const Vec3 slack = {0.07, 0.07, 0.07}, *head = POSES[_i].corners[0];
    const Extent face = extent_in_mockup(&mockup, SIGNATURE_PERSON, "face"),
                 shoes = extent_in_mockup(&mockup, SIGNATURE_PERSON, "shoes");
    ASSERT_WITHIN(face, vec3_sub(head[0], slack), vec3_add(head[1], slack));
    ck_assert(shoes.low.x > 0.4 && shoes.high.z < 0.25);
    if (_i < 3)
        assert_axes_are_found(&POSES[_i], SIGNATURE_PERSON);
}

static const Vec3 SKIN = {200, 150, 125}, NAVY = {30, 40, 80}, KHAKI = {185, 150, 110};

// Bare under 0.5 m, with a deep shadow down one side.
static Vec3 in_shorts(double across, double up)
{
    return up > 0.75 ? SKIN : up > 0.25 ? NAVY : vec3_scale(SKIN, across < 0.45 ? 0.62 : 1);
}

static Vec3 in_khaki_trousers(double across, double up)
{
    return up > 0.75 ? SKIN : up > 0.5 ? NAVY : vec3_scale(KHAKI, across < 0.45 ? 0.8 : 1);
}

// The legs have 0.9 m² for each metre, from over the shoes up to the hem. The last has a bare body under its clothes.
START_TEST(photographed_legs_are_wholly_bare_or_wholly_dressed)
{
    paint("photo.tga", _i ? in_shorts : in_khaki_trousers, 0.15);
    scratch_text("photo.mtl", "newmtl a\nmap_Kd photo.tga\nnewmtl b\nKd .58 .3 .2\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib photo.mtl\n");
    add_box(&mockup, "a", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, "a", (Vec3){-0.12, -0.22, 0.8}, (Vec3){0.12, 0.22, 1.49});
    add_box(&mockup, "a", (Vec3){-0.075, -0.15, 0}, (Vec3){0.075, 0.15, 0.8});
    if (_i == 2)
        add_box(&mockup, "b", (Vec3){-0.1, -0.2, 0.9}, (Vec3){0.1, 0.2, 1.4});
    Model *model = load_mockup(&mockup);
    const Anatomy *anatomy = take_apart(model, SIGNATURE_PERSON, AXIS_Z, AXIS_X, 1);
    double bare = 0;
    for (size_t i = 0; i < anatomy->model->mesh.triangle_count; i++)
        if (is_of_part(anatomy, i, "skin") && corner_position(anatomy->model, i, 0).z < 0.89)
            bare += mesh_face_area(&anatomy->model->mesh, i);
    ck_assert_double_eq_tol(bare, (_i ? 0.9 * (0.5 - 0.09) : 0), 0.02);
    shared_release(model);
}

// With a patch of the skin's colour on one shoulder.
static Vec3 in_patched_top(double across, double up)
{
    return up > 0.75 || (across > 0.63 && up > 0.65 && up < 0.7) ? SKIN : NAVY;
}

START_TEST(a_patch_on_a_sleeve_is_no_skin)
{
    paint("photo.tga", in_patched_top, 0.1);
    scratch_text("photo.mtl", "newmtl a\nmap_Kd photo.tga\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib photo.mtl\n");
    add_box(&mockup, "a", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, "a", (Vec3){-0.12, -0.25, 0}, (Vec3){0.12, 0.25, 1.49});
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_PERSON, "skin").low.z, 1.48); // its neck
}

// Its hand lies on the hip, where shape does not find it.
START_TEST(a_hand_is_told_from_a_jacket_of_nearly_its_colour)
{
    scratch_text("tan.mtl", "newmtl a\nKd .6 .35 .25\nnewmtl b\nKd .5 .27 .16\nnewmtl c\nKd .1 .1 .3\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib tan.mtl\n");
    add_box(&mockup, "a", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, "b", (Vec3){-0.12, -0.3, 1}, (Vec3){0.12, 0.3, 1.5});
    add_box(&mockup, "c", (Vec3){-0.075, -0.15, 0}, (Vec3){0.075, 0.15, 1});
    add_box(&mockup, "a", (Vec3){-0.14, 0, 1.05}, (Vec3){-0.12, 0.1, 1.2});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_PERSON, "skin"), 2 * (0.015 + 0.002 + 0.003), 0.005);
}

// As avatars have it: the head alone is named skin.
START_TEST(a_name_for_some_skin_leaves_colour_to_find_the_rest)
{
    static const char *const TOPS[] = {"b", "Armor", "cape"};
    scratch_text("avatar.mtl", "newmtl Skin\nKd .6 .35 .25\nnewmtl Body\nKd .6 .35 .25\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib avatar.mtl\n");
    add_box(&mockup, "Skin", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, TOPS[_i], (Vec3){-0.12, -0.22, 0.5}, (Vec3){0.12, 0.22, 1.5});
    add_box(&mockup, "Body", (Vec3){-0.075, -0.15, 0}, (Vec3){0.075, 0.15, 0.5});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_PERSON, "skin"), 0.9 * (0.5 - 0.09) + 0.15 * 0.3, 0.05);
    ck_assert_double_eq(area_in_mockup(&mockup, SIGNATURE_PERSON, "hat"), 0);
}

// With its arms out, and all of one texture but for `head`. A metre of its trunk has 1.2 m², and of its legs 0.9.
static Mockup painted_figure(Painter *painter, const char *head, const char *body)
{
    paint("photo.tga", painter, 0.05);
    char library[128];
    snprintf(library, sizeof library, "newmtl %s\nmap_Kd photo.tga\nnewmtl %s\nmap_Kd photo.tga\n", head, body);
    scratch_text("photo.mtl", library);
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib photo.mtl\n");
    add_box(&mockup, head, (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, body, (Vec3){-0.12, -0.18, 0.8}, (Vec3){0.12, 0.18, 1.49});
    add_box(&mockup, body, (Vec3){-0.075, -0.15, 0}, (Vec3){0.075, 0.15, 0.8});
    add_box(&mockup, body, (Vec3){-0.03, -0.85, 1.38}, (Vec3){0.03, 0.85, 1.44});
    return mockup;
}

static const Vec3 TAN = {185, 135, 100};

static Vec3 in_boots(double across, double up)
{
    (void)across;
    return up > 0.75 ? SKIN : up < 0.19 ? TAN : NAVY;
}

static Vec3 with_purse(double across, double up)
{
    return up > 0.75 || (fabs(up - 0.55) < 0.04 && across > 0.6) ? SKIN : NAVY;
}

static Vec3 without_shirt(double across, double up)
{
    (void)across;
    return up > 0.55 && up < 0.81 ? SKIN : NAVY;
}

START_TEST(leather_is_no_skin)
{
    const Mockup mockup = painted_figure(_i ? in_boots : with_purse, "a", "b");
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_PERSON, "skin").low.z, 1.48); // its neck
}

START_TEST(a_bare_chest_is_skin)
{
    const Mockup mockup = painted_figure(without_shirt, "a", "b");
    const Extent skin = extent_in_mockup(&mockup, SIGNATURE_PERSON, "skin");
    ck_assert_double_eq_tol(skin.low.z, 1.1, 0.04);
    ck_assert_double_gt(area_in_mockup(&mockup, SIGNATURE_PERSON, "skin"), 1.2 * (1.49 - 1.1));
}

static Vec3 in_tan_armour(double across, double up)
{
    (void)across;
    return up > 0.55 ? TAN : NAVY;
}

// Its helmet, its chest and a plate on its shoulder are all alike.
START_TEST(armour_in_the_skins_colour_is_no_skin)
{
    Mockup mockup = painted_figure(in_tan_armour, "a", "b");
    add_box(&mockup, "b", (Vec3){-0.06, 0.2, 1.45}, (Vec3){0.06, 0.35, 1.47});
    ck_assert_double_lt(area_in_mockup(&mockup, SIGNATURE_PERSON, "skin"), 0.01);
}

START_TEST(a_brim_is_no_face)
{
    Mockup mockup = painted_figure(in_boots, "a", "b");
    add_box(&mockup, "a", (Vec3){-0.24, -0.2, 1.65}, (Vec3){0.24, 0.2, 1.66});
    const Extent face = extent_in_mockup(&mockup, SIGNATURE_PERSON, "face");
    ck_assert(face.high.x > 0.08 && face.high.x < 0.17 && face.low.z < 1.55);
}

START_TEST(halves_named_upper_and_lower_have_a_face_and_hands)
{
    Mockup mockup = {0};
    add_box(&mockup, "upper", (Vec3){-0.09, -0.08, 1.5}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, "upper", (Vec3){-0.12, -0.18, 0.9}, (Vec3){0.12, 0.18, 1.5});
    add_box(&mockup, "upper", (Vec3){-0.03, -0.85, 1.38}, (Vec3){0.03, 0.85, 1.44});
    add_box(&mockup, "lower", (Vec3){-0.12, -0.18, 0}, (Vec3){0.12, 0.18, 0.9});
    ck_assert_double_gt(area_in_mockup(&mockup, SIGNATURE_PERSON, "face"), 0.16 * 0.2);
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_PERSON, "hands"), 2 * 0.047, 0.02);
}

// Games call all of a figure's paint its skin, and a whole head its face.
START_TEST(names_of_textures_leave_clothes_and_hair_to_be_found)
{
    const Mockup plain = painted_figure(in_boots, "a", "b");
    const double hair = area_in_mockup(&plain, SIGNATURE_PERSON, "hair");
    const Mockup named = painted_figure(in_boots, _i ? "face" : "skin1", _i ? "b" : "skin2");
    ck_assert_double_gt(hair, 0.05);
    ck_assert_double_eq_tol(area_in_mockup(&named, SIGNATURE_PERSON, "hair"), hair, 0.005);
    ck_assert_double_lt(area_in_mockup(&named, SIGNATURE_PERSON, "skin"), 0.05); // its neck
}

// Her hair hides the neck, and is thicker than her waist.
START_TEST(a_waist_is_no_neck)
{
    const Mockup mockup = mockup_of(&(Boxes){4,
                                             {{{-0.11, -0.11, 1.45}, {0.11, 0.11, 1.75}},
                                              {{-0.11, -0.2, 1.25}, {0.11, 0.2, 1.45}},
                                              {{-0.08, -0.11, 1.1}, {0.08, 0.11, 1.25}},
                                              {{-0.1, -0.17, 0}, {0.1, 0.17, 1.1}}}});
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_PERSON, "face").low.z, 1.42);
}

// The head is a piece of its own, and grey. Only a bit of neck is in a skin's colour.
START_TEST(a_head_in_any_colour_has_a_face)
{
    scratch_text("grey.mtl", "newmtl a\nKd .5 .5 .5\nnewmtl b\nKd .6 .35 .25\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib grey.mtl\n");
    add_box(&mockup, "a", (Vec3){-0.09, -0.08, 1.52}, (Vec3){0.09, 0.08, 1.75});
    add_box(&mockup, "b", (Vec3){-0.04, -0.04, 1.47}, (Vec3){0.04, 0.04, 1.52});
    add_box(&mockup, "a", (Vec3){-0.12, -0.2, 0}, (Vec3){0.12, 0.2, 1.47});
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_PERSON, "face").high.z, 1.65);
}

static Vec3 in_turban(double across, double up)
{
    (void)across;
    return up > 0.75 && up < 0.825 ? SKIN : NAVY;
}

START_TEST(the_face_ends_at_a_cloth_over_the_brow)
{
    const Mockup mockup = painted_figure(in_turban, "a", "b");
    ck_assert_double_eq_tol(extent_in_mockup(&mockup, SIGNATURE_PERSON, "face").high.z, 1.65, 0.02);
}

// Bare from 0.36 to 0.6 m. Under that, half of the way round is in the skin's colour.
static Vec3 in_shorts_and_boots(double across, double up)
{
    return up > 0.75 || (up < 0.3 && (up > 0.18 || across > 0.5)) ? SKIN : NAVY;
}

START_TEST(boots_under_bare_knees_have_no_patches_of_skin)
{
    const Mockup mockup = painted_figure(in_shorts_and_boots, "a", "b");
    ck_assert_double_eq_tol(extent_in_mockup(&mockup, SIGNATURE_PERSON, "skin").low.z, 0.36, 0.04);
}

START_TEST(wide_hips_are_no_arms)
{
    const Mockup mockup = mockup_of(&(Boxes){3,
                                             {{{-0.09, -0.08, 1.52}, {0.09, 0.08, 1.75}},
                                              {{-0.04, -0.04, 1.47}, {0.04, 0.04, 1.52}},
                                              {{-0.12, -0.25, 0}, {0.12, 0.25, 1.47}}}});
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_PERSON, "top").low.z, 0.85);
}

// The heel behind is off the ground, or else the one ahead.
START_TEST(one_who_strides_faces_where_the_nose_is)
{
    const double behind = _i ? 0.1 : 0, ahead = 0.1 - behind;
    assert_axes_are_found(&(Boxes){8,
                                   {{{-0.09, -0.08, 1.52}, {0.09, 0.08, 1.75}},
                                    {{0.09, -0.01, 1.6}, {0.11, 0.01, 1.64}},
                                    {{-0.04, -0.04, 1.47}, {0.04, 0.04, 1.52}},
                                    {{-0.11, -0.24, 0.8}, {0.11, 0.24, 1.47}},
                                    {{0, 0.03, 0.45}, {0.25, 0.15, 0.8}},
                                    {{0.25, 0.03, ahead}, {0.42, 0.15, 0.45}},
                                    {{-0.25, -0.15, 0.45}, {0, -0.03, 0.8}},
                                    {{-0.42, -0.15, behind}, {-0.25, -0.03, 0.45}}}},
                          SIGNATURE_PERSON);
}

// ---- Animals --------------------------------------------------------------------------------------------------------

static const Boxes ANIMALS[] = {
    // A hen, whose breast is ahead of her beak
    {10,
     {{{0.08, -0.025, 0.42}, {0.15, 0.025, 0.5}},
      {{0.15, -0.005, 0.45}, {0.17, 0.005, 0.46}},
      {{0.1, -0.003, 0.5}, {0.14, 0.003, 0.52}},
      {{0.07, -0.035, 0.3}, {0.14, 0.035, 0.42}},
      {{-0.14, -0.1, 0.12}, {0.15, 0.1, 0.3}},
      {{0.15, -0.05, 0.17}, {0.2, 0.05, 0.22}},
      {{-0.2, -0.02, 0.26}, {-0.12, 0.02, 0.42}},
      {{0, -0.05, 0.01}, {0.01, -0.04, 0.12}},
      {{0, 0.04, 0.01}, {0.01, 0.05, 0.12}},
      {{-0.03, -0.06, 0}, {0.07, 0.06, 0.01}}}},
    // A sitting cat
    {4,
     {{{0.04, -0.045, 0.3}, {0.15, 0.045, 0.4}},
      {{-0.02, -0.06, 0.14}, {0.1, 0.06, 0.3}},
      {{-0.14, -0.08, 0}, {0.04, 0.08, 0.17}},
      {{0.06, -0.05, 0}, {0.1, 0.05, 0.14}}}},
    // A grazing cow
    {7,
     {{{0.95, -0.12, 0.08}, {1.3, 0.12, 0.6}},
      {{0.7, -0.14, 0.6}, {1.05, 0.14, 1}},
      {{-0.9, -0.35, 0.6}, {0.7, 0.35, 1.4}},
      {{0.45, -0.3, 0}, {0.6, -0.15, 0.6}},
      {{0.45, 0.15, 0}, {0.6, 0.3, 0.6}},
      {{-0.85, -0.3, 0}, {-0.7, -0.15, 0.6}},
      {{-0.85, 0.15, 0}, {-0.7, 0.3, 0.6}}}},
};

START_TEST(an_animal_is_stood_up_and_warm_at_its_head_in_any_pose)
{
    const Mockup mockup = mockup_of(&ANIMALS[_i]);
    const Vec3 *head = ANIMALS[_i].corners[0],
               slack = vec3_scale((Vec3){1, 1, 1}, 0.8 * vec3_length(vec3_sub(head[1], head[0])));
    const Extent warm = extent_in_mockup(&mockup, SIGNATURE_ANIMAL, NULL);
    ASSERT_WITHIN(warm, vec3_sub(head[0], slack), vec3_add(head[1], slack));
    assert_axes_are_found(&ANIMALS[_i], SIGNATURE_ANIMAL);
}

// The mean ratio of the coat's source, at the vertices over a height and beside the trunk.
static double warmth_of_sides(const Boxes *boxes, double height)
{
    Mockup mockup = {.is_flat = true};
    for (int i = 0; i < boxes->count; i++)
        add_box(&mockup, "a", boxes->corners[i][0], boxes->corners[i][1]);
    Model *model = load_mockup(&mockup);
    const Anatomy *anatomy = take_apart(model, SIGNATURE_ANIMAL, AXIS_Z, AXIS_X, 1);
    const Mesh *mesh = &anatomy->model->mesh;
    double sum = 0, count = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (mesh->vertices[i].position[2] > height && fabsf(mesh->vertices[i].position[1]) > 0.7F) {
            sum += heats_share(mesh->heats[i], 1);
            count++;
        }
    }
    shared_release(model);
    return sum / count;
}

// Both are thin. An elephant's trunk reaches out low down, far from the top of its skull.
START_TEST(antlers_are_cold_and_an_elephants_ears_are_not)
{
    Boxes elephant = {7,
                      {{{0.9, -0.4, 1.6}, {1.7, 0.4, 2.6}},
                       {{1.7, -0.15, 1.5}, {2.5, 0.15, 1.85}},
                       {{-1.4, -0.6, 1}, {0.9, 0.6, 2.4}},
                       {{0.3, -0.55, 0}, {0.8, 0.55, 1}},
                       {{-1.3, -0.55, 0}, {-0.8, 0.55, 1}},
                       {{1, -1.2, 1.7}, {1.02, -0.4, 2.6}},
                       {{1, 0.4, 1.7}, {1.02, 1.2, 2.6}}}};
    ck_assert_double_gt(warmth_of_sides(&elephant, 2.3), 0.5);
    elephant.corners[5][1].z = elephant.corners[6][1].z = 3.4;
    ck_assert_double_lt(warmth_of_sides(&elephant, 3.1), 0.25);
}

START_TEST(a_skeleton_tells_a_dogs_legs_tail_and_head)
{
    Report report = {0};
    Model *model = load_model("data/cast/dog.glb");
    const Mat3 upright = model_upright(model->up, AXIS_X);
    Specimen specimen;
    Skeleton skeleton;
    ASSERT_OK(specimen_create(&specimen, model, &upright, 1, &report) &&
                  skeleton_find_for_animal(&skeleton, &specimen, &report),
              report);
    FOR_EACH_SAMPLE (locus, &specimen) {
        const double ahead = locus->at.x / specimen.size.x;
        const Limb limb = limb_at(&skeleton, locus);
        ck_assert(locus->at.z > 0.15 || limb == LIMB_LEG);
        ck_assert(ahead > -0.4 || limb == LIMB_TAIL);
        ck_assert(ahead < 0.35 || limb == LIMB_SPINE);
        ck_assert(fabs(ahead) > 0.15 || limb != LIMB_TAIL);
    }
    skeleton_free(&skeleton);
    specimen_free(&specimen);
    shared_release(model);
}

// ---- Buildings and vehicles -----------------------------------------------------------------------------------------

// 10 by 6 m under a flat roof, with the lower part of facade.tga.
static Mockup photographed_wall(void)
{
    scratch_text("facade.mtl", "newmtl Facade\nmap_Kd facade.tga\nnewmtl m\n");
    return (Mockup){.text = "mtllib facade.mtl\nusemtl Facade\nv 0 0 0\nv 10 0 0\nv 10 0 6\nv 0 0 6\n"
                            "vt 0 0\nvt 1 0\nvt 1 .6\nvt 0 .6\nf 1/1 2/2 3/3 4/4\n"
                            "usemtl m\nv 0 4 6\nv 10 4 6\nf 4 3 6 5\n"};
}

// 10 m square, in blue shade: three windows of 1 by 1.5 m with a cross of bars, a drainpipe and a plinth.
static Vec3 facade(double across, double up)
{
    const double x = fabs(fmod(10 * across, 3) - 2), z = fabs(10 * up - 3.25);
    const bool is_glass = x < 0.5 && z < 0.75 && x > 0.05 && z > 0.05, is_pipe = fabs(10 * across - 3.5) < 0.1;
    return is_glass || is_pipe || up < 0.08 ? (Vec3){45, 50, 60} : (Vec3){140, 160, 180};
}

START_TEST(photographed_windows_are_whole_rectangles)
{
    paint("facade.tga", facade, 0.2);
    const Mockup mockup = photographed_wall();
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 3 * 1.5, 0.05);
    const Extent windows = extent_in_mockup(&mockup, SIGNATURE_BUILDING, "window");
    ASSERT_NEAR_VEC3(windows.low, 1.5, 0, 2.5, 0.05);
    ASSERT_NEAR_VEC3(windows.high, 8.5, 0, 4, 0.05);
}

// A band of glass 1.2 m high, of which a pier parts 3 m from the rest, over a glass front that is too
// tall for a shop's.
static Vec3 glass_front(double across, double up)
{
    const bool is_band = fabs(up - 0.51) < 0.06 && across > 0.05 && fabs(across - 0.38) > 0.03;
    return is_band || up < 0.42 ? (Vec3){45, 50, 60} : (Vec3){200, 200, 200};
}

START_TEST(bits_of_a_glass_front_give_way_to_rows)
{
    paint("facade.tga", glass_front, 0.1);
    const Mockup mockup = photographed_wall();
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 2 * 3 * 1.2 * 1.3, 0.2);
}

// The same three windows, with white curtains, in a grey-brown wall that has a red door.
static Vec3 with_curtains(double across, double up)
{
    const bool is_window = fabs(fmod(10 * across, 3) - 2) < 0.5 && fabs(10 * up - 3.25) < 0.75;
    const bool is_door = fabs(10 * across - 3.5) < 0.5 && up < 0.2;
    return is_window ? (Vec3){205, 205, 200} : is_door ? (Vec3){150, 30, 30} : (Vec3){150, 135, 125};
}

START_TEST(windows_lighter_than_their_wall_are_where_they_are_painted)
{
    paint("facade.tga", with_curtains, 0.1);
    const Mockup mockup = photographed_wall();
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 3 * 1.5, 0.05);
    const Extent windows = extent_in_mockup(&mockup, SIGNATURE_BUILDING, "window");
    ASSERT_NEAR_VEC3(windows.low, 1.5, 0, 2.5, 0.05);
    ASSERT_NEAR_VEC3(windows.high, 8.5, 0, 4, 0.05);
}

static Vec3 shop_front(double across, double up)
{
    (void)across;
    return up < 0.25 ? (Vec3){45, 50, 60} : (Vec3){200, 200, 200};
}

START_TEST(a_shop_front_is_glass_down_to_the_ground)
{
    paint("facade.tga", shop_front, 0.1);
    const Mockup mockup = photographed_wall();
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 10 * 2.5, 0.3);
}

// Dark from 3 to 4.5 m all along, and so is a plinth over a light footing.
static Vec3 with_ribbon(double across, double up)
{
    (void)across;
    return fabs(up - 0.375) < 0.075 || (up > 0.02 && up < 0.11) ? (Vec3){45, 50, 60} : (Vec3){200, 200, 200};
}

START_TEST(a_band_of_glass_is_one_window_and_a_plinth_is_none)
{
    paint("facade.tga", with_ribbon, 0.1);
    const Mockup mockup = photographed_wall();
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 10 * 1.5, 0.3);
}

// Its eaves are at 2.2 m, so windows end at 1.95 m there. A garden wall of that height runs on from one corner.
START_TEST(rows_of_windows_fit_under_low_eaves)
{
    const Mockup mockup = {
        .text = "v 0 0 0\nv 7 0 0\nv 7 0 2.2\nv 3.5 0 5.2\nv 0 0 2.2\nv 0 9 0\nv 7 9 0\nv 7 9 2.2\nv 3.5 9 5.2\n"
                "v 0 9 2.2\nf 1 2 3 4 5\nf 10 9 8 7 6\nf 2 7 8 3\nf 3 8 9 4\nf 4 9 10 5\nf 5 10 6 1\n"
                "v 7.1 0 0\nv 14 0 0\nv 14 0 2.2\nv 7.1 0 2.2\nf 11 12 13 14\n"};
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 2 * 1.2 * (2 * 1.3 + 3 * 1), 0.3);
}

// Its gables are 7 m wide, and 3 m high at the eaves. A second storey's windows would reach through the slopes.
START_TEST(rows_of_windows_stay_under_the_roof)
{
    const Mockup mockup = {
        .text = "v 0 0 0\nv 7 0 0\nv 7 0 3\nv 3.5 0 6.5\nv 0 0 3\nv 0 9 0\nv 7 9 0\nv 7 9 3\nv 3.5 9 6.5\n"
                "v 0 9 3\nf 1 2 3 4 5\nf 10 9 8 7 6\nf 2 7 8 3\nf 3 8 9 4\nf 4 9 10 5\nf 5 10 6 1\n"};
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 2 * (2 + 3) * 1.2 * 1.3, 0.2);
}

// Only a floor lies within its walls, as where no sample falls on the roof over them.
START_TEST(a_floor_is_no_roof_that_rows_must_stay_under)
{
    const Mockup mockup = {.text = "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 0 9 0\nv 0 0 3\nv 9 0 3\nv 9 9 3\nv 0 9 3\n"
                                   "v 0 0 .2\nv 9 0 .2\nv 9 9 .2\nv 0 9 .2\n"
                                   "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 9 10 11 12\n"};
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 4 * 3 * 1.2 * 1.3, 0.2);
}

// Windows of 1.2 by 1.3 m in bays of 3 by 2.9 m, or larger in proportion. Ragged ones would have more outline.
START_TEST(a_towers_windows_are_whole)
{
    Mockup mockup = {0};
    add_box(&mockup, "a", (Vec3){0, 0, 0}, (Vec3){58, 39, 160});
    Model *model = load_mockup(&mockup);
    const Anatomy *anatomy = take_apart(model, SIGNATURE_BUILDING, AXIS_Z, AXIS_X, 1);
    const Mesh *mesh = &anatomy->model->mesh;
    const double storey = 2.9 * sqrt(2 * (58 + 39) * 160 / (500 * 3 * 2.9));
    double astray = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        bool is_in_row = true;
        for (int k = 0; k < 3; k++)
            is_in_row &= fabs(2.9 * fmod(corner_position(anatomy->model, i, k).z / storey, 1) - 1.6) < 0.7;
        astray += is_of_part(anatomy, i, "window") && !is_in_row ? mesh_face_area(mesh, i) : 0;
    }
    ck_assert_double_eq_tol(area_of_part(anatomy, "window") / (2 * (58 + 39) * 160), 1.2 * 1.3 / (3 * 2.9), 0.02);
    ck_assert_double_lt(astray, 0.02 * area_of_part(anatomy, "window"));
    shared_release(model);
}

START_TEST(a_name_that_would_make_its_part_too_large_is_passed_over)
{
    Mockup mockup = {0};
    add_box(&mockup, "frame", (Vec3){0, 0, 0}, (Vec3){8, 6, 3});
    add_box(&mockup, "roof", (Vec3){-1, -1, 3}, (Vec3){9, 7, 3.2});
    add_box(&mockup, "window", (Vec3){1, -0.05, 1}, (Vec3){3, 0, 2.2});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "wall"), 2 * (8 + 6) * 3, 0.01);
}

START_TEST(a_pier_that_ends_over_the_roof_is_no_chimney)
{
    Mockup mockup = {0};
    add_box(&mockup, "a", (Vec3){0, 0, 0}, (Vec3){10, 7, 9});
    add_box(&mockup, "a", (Vec3){2, -0.5, 0}, (Vec3){3, 0, 9.5});
    ck_assert_double_le(area_in_mockup(&mockup, SIGNATURE_BUILDING, "chimney"), 0.51); // its cap
}

START_TEST(a_named_door_leaves_photographed_windows_to_be_found)
{
    paint("facade.tga", facade, 0.2);
    Mockup mockup = photographed_wall();
    mockup.length = (int)strlen(mockup.text);
    add_box(&mockup, "door", (Vec3){9, -0.05, 0}, (Vec3){9.9, 0, 2});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 3 * 1.5, 0.05);
}

START_TEST(a_lorry_as_long_as_a_bus_has_glass_in_its_cab_alone)
{
    const Mockup mockup = mockup_of(&(Boxes){4,
                                             {{{5.8, -1.25, 0.4}, {8, 1.25, 3.9}},
                                              {{-8, -1.25, 1.2}, {5.8, 1.25, 3.9}},
                                              {{6, -1.25, 0}, {7, 1.25, 1}},
                                              {{-6, -1.25, 0}, {-5, 1.25, 1}}}});
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_VEHICLE, "glass").low.x, 5.8);
}

// Its back is lower than its bonnet, and overhangs less.
START_TEST(a_bare_chassis_is_at_the_back)
{
    assert_axes_are_found(&(Boxes){5,
                                   {{{0, -1.2, 1}, {2.4, 1.2, 3.4}},
                                    {{2.4, -0.8, 1}, {4, 0.8, 2}},
                                    {{-4, -0.5, 0.6}, {4, 0.5, 1}},
                                    {{2.7, -1.2, 0}, {3.7, 1.2, 1}},
                                    {{-3.9, -1.2, 0}, {-2.9, 1.2, 1}}}},
                          SIGNATURE_VEHICLE);
}

START_TEST(cutting_at_windows_corners_leaves_no_crack)
{
    Mockup mockup = {0};
    add_box(&mockup, "a", (Vec3){0, 0, 0}, (Vec3){random_between(6, 14), random_between(6, 14), random_between(3, 9)});
    Model *model = load_mockup(&mockup);
    const Anatomy *anatomy = take_apart(model, SIGNATURE_BUILDING, AXIS_Z, AXIS_X, 1);
    const double windows = area_of_part(anatomy, "window") / (1.2 * 1.3);
    ck_assert_double_gt(windows, 7.9);
    ck_assert_double_eq_tol(windows, rint(windows), 0.2);
    ck_assert_uint_eq(open_edges(&anatomy->model->mesh), 0);
    ck_assert_double_eq_tol(model_area(anatomy->model), model_area(model), 1e-3);
    shared_release(model);
}

START_TEST(a_low_box_van_has_glass_in_its_cab_alone)
{
    const Mockup mockup = mockup_of(&(Boxes){
        3, {{{0.5, -0.9, 0.3}, {1.6, 0.9, 1.7}}, {{1.6, -0.9, 0.3}, {2.6, 0.9, 1}}, {{-2.6, -1, 0}, {0.5, 1, 2.1}}}});
    ck_assert_double_gt(extent_in_mockup(&mockup, SIGNATURE_VEHICLE, "glass").low.x, 0.45);
}

// Its windows are from 1 to 1.4 m. The back one is even, and reflections speckle the front one.
static Vec3 with_reflections(double across, double up)
{
    const Vec3 glass = vec3_scale((Vec3){45, 50, 60}, across > 0.5 ? random_between(0.3, 1.5) : 1);
    return up > 0.5 && up < 0.7 ? glass : (Vec3){200, 200, 200};
}

START_TEST(photographed_glass_is_whole)
{
    paint("photo.tga", with_reflections, 0);
    scratch_text("photo.mtl", "newmtl a\nmap_Kd photo.tga\nnewmtl b\nKd .6 .6 .6\n");
    Mockup mockup = {.is_flat = true};
    MOCKUP_ADD(&mockup, "mtllib photo.mtl\n");
    add_box(&mockup, "a", (Vec3){-1.2, -0.9, 0.9}, (Vec3){0.8, 0.9, 1.5});
    add_box(&mockup, "b", (Vec3){-2, -0.9, 0}, (Vec3){2, 0.9, 0.9});
    Model *model = load_mockup(&mockup);
    const Anatomy *anatomy = take_apart(model, SIGNATURE_VEHICLE, AXIS_Z, AXIS_X, 1);
    double sides = 0;
    for (size_t i = 0; i < anatomy->model->mesh.triangle_count; i++)
        sides += is_of_part(anatomy, i, "glass") ? fabs(mesh_face_cross(&anatomy->model->mesh, i).y) / 2 : 0;
    ck_assert_double_eq_tol(sides, 2 * 2 * 0.4, 0.15);
    shared_release(model);
}

START_TEST(a_blue_bonnet_is_no_windscreen)
{
    scratch_text("van.mtl", "newmtl a\nKd .6 .6 .6\nnewmtl b\nKd .1 .15 .3\n");
    Mockup mockup = {.is_flat = true};
    MOCKUP_ADD(&mockup,
               "mtllib van.mtl\nusemtl b\nv 2.5 -.9 1\nv 2.5 .9 1\nv 1.5 .9 1.55\nv 1.5 -.9 1.55\nf 1 2 3 4\n");
    add_box(&mockup, "a", (Vec3){-2.5, -0.9, 0}, (Vec3){2.5, 0.9, 1});
    add_box(&mockup, "a", (Vec3){-2.5, -0.9, 1}, (Vec3){1.5, 0.9, 2.1});
    ck_assert_double_lt(extent_in_mockup(&mockup, SIGNATURE_VEHICLE, "glass").high.x, 1.9);
}

START_TEST(a_narrow_car_in_odd_units_is_no_lorry)
{
    const Mockup mockup = mockup_of(&(Boxes){2, {{{-75, 0, -24}, {75, 28, 24}}, {{-45, 28, -21}, {25, 49, 21}}}});
    Model *model = load_mockup(&mockup);
    Report report = {0};
    Posture posture;
    ASSERT_OK(posture_guess(model, SIGNATURE_VEHICLE, &posture, &report), report);
    ck_assert_double_eq_tol(150 * posture.scale, 4.5, 1);
    shared_release(model);
}

START_TEST(a_dark_post_or_bin_is_no_window)
{
    scratch_text("porch.mtl", "newmtl a\nKd .6 .6 .6\nnewmtl b\nKd .05 .05 .05\n");
    Mockup mockup = {0};
    MOCKUP_ADD(&mockup, "mtllib porch.mtl\n");
    add_box(&mockup, "a", (Vec3){0, 0, 0}, (Vec3){8, 6, 3});
    add_box(&mockup, "b", (Vec3){1, -0.05, 1}, (Vec3){3, 0, 2.2});
    add_box(&mockup, "b", (Vec3){9, 0, 0}, (Vec3){9.15, 0.15, 2.5});
    add_box(&mockup, "b", (Vec3){5, -2, 0}, (Vec3){5.8, -1.2, 1.2});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_BUILDING, "window"), 2 * 2 * 1.2, 0.01);
}

START_TEST(a_steering_wheel_and_a_spare_stay_cold)
{
    Mockup mockup = {0};
    add_box(&mockup, "a", (Vec3){-2, -0.8, 0.3}, (Vec3){2, 0.8, 0.9});
    add_box(&mockup, "wheel", (Vec3){1, -0.9, 0}, (Vec3){1.6, 0.9, 0.6});
    add_box(&mockup, "SteeringWheel", (Vec3){0.3, 0.2, 0.9}, (Vec3){0.35, 0.6, 1.3});
    add_box(&mockup, "tyre", (Vec3){-2.2, -0.3, 0.5}, (Vec3){-2, 0.3, 1.1});
    ck_assert_double_eq_tol(area_in_mockup(&mockup, SIGNATURE_VEHICLE, "trim"), 2 * (0.16 + 0.04) + 2 * (0.36 + 0.24),
                            1e-3);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_face_is_on_the_head_and_the_shoes_far_from_it_in_any_pose, 0, COUNT_OF(POSES));
    tcase_add_loop_test(tests, photographed_legs_are_wholly_bare_or_wholly_dressed, 0, 3);
    tcase_add_test(tests, a_patch_on_a_sleeve_is_no_skin);
    tcase_add_test(tests, a_hand_is_told_from_a_jacket_of_nearly_its_colour);
    tcase_add_loop_test(tests, a_name_for_some_skin_leaves_colour_to_find_the_rest, 0, 3);
    tcase_add_loop_test(tests, leather_is_no_skin, 0, 2);
    tcase_add_test(tests, a_bare_chest_is_skin);
    tcase_add_loop_test(tests, names_of_textures_leave_clothes_and_hair_to_be_found, 0, 2);
    tcase_add_test(tests, armour_in_the_skins_colour_is_no_skin);
    tcase_add_test(tests, a_brim_is_no_face);
    tcase_add_test(tests, halves_named_upper_and_lower_have_a_face_and_hands);
    tcase_add_test(tests, a_waist_is_no_neck);
    tcase_add_test(tests, a_head_in_any_colour_has_a_face);
    tcase_add_test(tests, the_face_ends_at_a_cloth_over_the_brow);
    tcase_add_test(tests, boots_under_bare_knees_have_no_patches_of_skin);
    tcase_add_test(tests, wide_hips_are_no_arms);
    tcase_add_loop_test(tests, one_who_strides_faces_where_the_nose_is, 0, 2);
    tcase_add_test(tests, antlers_are_cold_and_an_elephants_ears_are_not);
    tcase_add_loop_test(tests, an_animal_is_stood_up_and_warm_at_its_head_in_any_pose, 0, COUNT_OF(ANIMALS));
    tcase_add_test(tests, a_skeleton_tells_a_dogs_legs_tail_and_head);
    tcase_add_test(tests, photographed_windows_are_whole_rectangles);
    tcase_add_test(tests, bits_of_a_glass_front_give_way_to_rows);
    tcase_add_test(tests, windows_lighter_than_their_wall_are_where_they_are_painted);
    tcase_add_test(tests, a_band_of_glass_is_one_window_and_a_plinth_is_none);
    tcase_add_test(tests, a_shop_front_is_glass_down_to_the_ground);
    tcase_add_test(tests, rows_of_windows_fit_under_low_eaves);
    tcase_add_test(tests, rows_of_windows_stay_under_the_roof);
    tcase_add_test(tests, a_floor_is_no_roof_that_rows_must_stay_under);
    tcase_add_test(tests, a_towers_windows_are_whole);
    tcase_add_test(tests, a_name_that_would_make_its_part_too_large_is_passed_over);
    tcase_add_test(tests, a_pier_that_ends_over_the_roof_is_no_chimney);
    tcase_add_test(tests, a_named_door_leaves_photographed_windows_to_be_found);
    tcase_add_test(tests, a_lorry_as_long_as_a_bus_has_glass_in_its_cab_alone);
    tcase_add_test(tests, a_bare_chassis_is_at_the_back);
    tcase_add_test(tests, cutting_at_windows_corners_leaves_no_crack);
    tcase_add_test(tests, photographed_glass_is_whole);
    tcase_add_test(tests, a_blue_bonnet_is_no_windscreen);
    tcase_add_test(tests, a_narrow_car_in_odd_units_is_no_lorry);
    tcase_add_test(tests, a_dark_post_or_bin_is_no_window);
    tcase_add_test(tests, a_steering_wheel_and_a_spare_stay_cold);
    tcase_add_test(tests, a_low_box_van_has_glass_in_its_cab_alone);
}
