// A ray tracer that knows a scene only from its export, and the model only from the manual.
#pragma once

#include "app/export/exported_files.h"

typedef struct Face {
    Vec3 corner[3];         // from the eye
    const float *vertex[3]; // NULL on terrain
    float shade[3];
    uint32_t heats[3];
    const json_t *draw, *material; // a sheet, and NULL, on terrain
    size_t copy;
    Mat3 linear;
} Face;

static ARRAY(Face) faces;

static Affine affine_of(const float m[16])
{
    return (Affine){{{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}}, {m[12], m[13], m[14]}};
}

static void add_faces(const json_t *draw, size_t copy, Affine to_eye)
{
    const json_t *mesh = GET(draw, "mesh") ? listed("meshes", draw, "mesh") : NULL;
    const float *vertices = table_row(mesh ? mesh : draw, mesh ? "vertices" : "positions", 0, 0);
    const float *shades = mesh && GET(mesh, "shades") ? table_row(mesh, "shades", 1, 0) : NULL;
    const uint32_t *heats = mesh && GET(mesh, "heats") ? table_row(mesh, "heats", 1, 0) : NULL, *row;
    for (size_t i = 0; (row = table_row(mesh ? mesh : draw, "triangles", mesh ? 4 : 3, i)); i++) {
        Face face = {.draw = draw, .copy = copy, .linear = to_eye.linear};
        face.material = mesh ? json_array_get(GET(draw, "materials"), row[3]) : NULL;
        bool is_shaded = shades && json_is_true(GET(face.material, "shaded"));
        for (int k = 0; k < 3; k++) {
            face.vertex[k] = vertices + (size_t)row[k] * (mesh ? 8 : 3);
            face.shade[k] = is_shaded ? shades[row[k]] : 1;
            face.heats[k] = heats ? heats[row[k]] : 0;
            face.corner[k] = affine_apply(&to_eye, vec3_from_floats(face.vertex[k]));
        }
        ck_assert(ARRAY_PUSH(faces, face, &(Report){0}));
    }
}

static void open_export(void)
{
    manifest = json_load_file(scratch_path("out/export.json"), 0, NULL);
    ck_assert_ptr_nonnull(manifest);
    faces.count = 0;
    for (size_t i = 0; i < json_array_size(GET(manifest, "draws")); i++) {
        const json_t *draw = json_array_get(GET(manifest, "draws"), i);
        for (size_t copy = 0; table_row(draw, "matrices", 16, copy); copy++)
            add_faces(draw, copy, affine_of(table_row(draw, "matrices", 16, copy)));
    }
    for (int i = 0; i < 2; i++)
        if (json_is_object(GET(GET(manifest, "terrain"), i ? "water" : "ground")))
            add_faces(GET(GET(manifest, "terrain"), i ? "water" : "ground"), 0, (Affine){.linear = MAT3_IDENTITY});
}

// Each with its steps from one pixel to the next. A pixel's direction is as long as a metre of depth.
typedef struct Ray {
    Footprint from, direction;
} Ray;

static bool is_orthographic(void)
{
    return json_is_true(GET(GET(manifest, "camera"), "orthographic"));
}

static Ray pixel_ray(int x, int y)
{
    const json_t *camera = GET(manifest, "camera"), *p = GET(camera, "projection_matrix");
    Mat3 to_world;
    for (int i = 0; i < 3; i++) {
        const json_t *v = GET(camera, "view_matrix");
        to_world.row[i] = (Vec3){ITEM(v, 4 * i), ITEM(v, 4 * i + 1), ITEM(v, 4 * i + 2)};
    }
    double step_x = 2 / NUMBER(camera, "width"), step_y = -2 / NUMBER(camera, "height");
    Vec3 offset = is_orthographic() ? (Vec3){-ITEM(p, 12), -ITEM(p, 13), 0} : (Vec3){ITEM(p, 8), ITEM(p, 9), -1};
    Vec3 at = {((x + 0.5) * step_x - 1 + offset.x) / ITEM(p, 0), ((y + 0.5) * step_y + 1 + offset.y) / ITEM(p, 5),
               offset.z};
    Footprint moving = {mat3_apply(&to_world, at), mat3_apply(&to_world, (Vec3){step_x / ITEM(p, 0), 0, 0}),
                        mat3_apply(&to_world, (Vec3){0, step_y / ITEM(p, 5), 0})};
    return is_orthographic() ? (Ray){moving, {.at = mat3_apply(&to_world, (Vec3){0, 0, -1})}}
                             : (Ray){.direction = moving};
}

// The second and third barycentric coordinates, and the distance in rays.
static Vec3 meet(const Face *face, Vec3 from, Vec3 ray)
{
    Vec3 a = vec3_sub(face->corner[1], face->corner[0]), b = vec3_sub(face->corner[2], face->corner[0]);
    Vec3 offset = vec3_sub(from, face->corner[0]), p = vec3_cross(ray, b), q = vec3_cross(offset, a);
    return vec3_scale((Vec3){vec3_dot(offset, p), vec3_dot(ray, q), vec3_dot(b, q)}, 1 / vec3_dot(a, p));
}

static Vec3 attribute(const Face *face, Vec3 hit, int first, int count)
{
    double value[3] = {0}, weight[3] = {1 - hit.x - hit.y, hit.x, hit.y};
    for (int i = 0; i < 3 * count; i++)
        value[i / 3] += weight[i % 3] * face->vertex[i % 3][first + i / 3];
    return (Vec3){value[0], value[1], value[2]};
}

static Vec3 uv_step(const Face *face, const Ray *ray, Vec3 from_step, Vec3 step)
{
    Vec3 hit = meet(face, vec3_add(ray->from.at, vec3_scale(from_step, 1e-3)),
                    vec3_add(ray->direction.at, vec3_scale(step, 1e-3)));
    Vec3 here = attribute(face, meet(face, ray->from.at, ray->direction.at), 6, 2);
    return vec3_scale(vec3_sub(attribute(face, hit, 6, 2), here), 1e3);
}

static Footprint find_uv(const Face *face, const Ray *ray)
{
    return (Footprint){attribute(face, meet(face, ray->from.at, ray->direction.at), 6, 2),
                       uv_step(face, ray, ray->from.right, ray->direction.right),
                       uv_step(face, ray, ray->from.down, ray->direction.down)};
}

static bool is_back(const Face *face, Vec3 ray)
{
    Vec3 normal = vec3_cross(vec3_sub(face->corner[1], face->corner[0]), vec3_sub(face->corner[2], face->corner[0]));
    return vec3_dot(normal, ray) * mat3_determinant(&face->linear) > 0;
}

static const Face *trace(const Ray *ray, double near, double far, bool culls)
{
    const Face *nearest = NULL;
    for (const Face *face = faces.items; face < faces.items + faces.count; face++) {
        Vec3 hit = meet(face, ray->from.at, ray->direction.at);
        if (!(hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && hit.z >= near && hit.z < far) ||
            (culls && json_is_false(GET(face->material, "two_sided")) && is_back(face, ray->direction.at)))
            continue;
        if (json_is_object(GET(face->material, "cutout_map"))) {
            Footprint uv = find_uv(face, ray);
            if (sample_map(GET(face->material, "cutout_map"), &uv, 0) < NUMBER(face->material, "cutout_threshold"))
                continue;
        }
        nearest = face;
        far = hit.z;
    }
    return nearest;
}

#define CONSTANT(key) NUMBER(GET(manifest, "thermal"), key)
#define WEATHER(key) NUMBER(GET(manifest, "environment"), key)
#define TERRAIN(key) GET(GET(manifest, "terrain"), key)

typedef struct Point {
    Vec3 position, normal;
    double pixel_size;
} Point;

static double sunlight(const json_t *finish, const Point *point)
{
    const json_t *sun = listed("suns", finish, "sun");
    Ray ray = {{.at = point->position}, {.at = vector_of(GET(sun, "direction"))}};
    double light = fmax(0, vec3_dot(point->normal, ray.direction.at)) * NUMBER(sun, "attenuation");
    bool shadows = light > 0 && json_is_true(GET(GET(manifest, "environment"), "shadows"));
    return shadows && trace(&ray, 0.01, INFINITY, false) ? 0 : light;
}

static Vec3 on_terrain(const Point *point)
{
    return vec3_add(point->position, vector_of(TERRAIN("eye")));
}

static double sample_terrain(const json_t *map, const Point *point, double size, int channel, double without)
{
    if (!json_is_object(map))
        return without;
    Vec3 scale = vector_of(GET(map, "scale"));
    Footprint uv = {vec3_add(vec3_mul(on_terrain(point), scale), vector_of(GET(map, "offset"))),
                    {size * scale.x, 0, 0},
                    {0, size * scale.y, 0}};
    return sample((Sampler){GET(map, "file"), .wrap = {WRAP_CLAMP, WRAP_CLAMP}}, &uv, channel);
}

// Of every surface but objects.
static double plain_temperature(const char *surface, const json_t *finish, const Point *point)
{
    double air = WEATHER("air");
    if (strcmp(surface, "dirt") == 0 || strcmp(surface, "road") == 0) {
        double forest =
            sample_terrain(TERRAIN("forest_map"), point, point->pixel_size, 0, json_number_value(TERRAIN("forest")));
        double light = sunlight(finish, point) * (1 - CONSTANT("forest_shade") * forest);
        return *surface == 'd' ? air + CONSTANT("dirt_max_temperature") * light
                               : air + CONSTANT("road_max_temperature") * light + CONSTANT("road_temperature_offset");
    }
    if (strcmp(surface, "water") == 0 || strcmp(surface, "fixed") == 0)
        return *surface == 'w' ? WEATHER("water_temperature") : NUMBER(finish, "temperature");
    return mix(CONSTANT(*surface == 'g' ? "ideal_grass_temperature" : "ideal_tree_temperature"), air,
               CONSTANT(*surface == 't' ? "trunk_temperature_deviation" : "leaves_temperature_deviation"));
}

static double heat_rise(const Face *face, Vec3 hit, const Footprint *uv, int source)
{
    const json_t *map = GET(face->material, "thermal_map"),
                 *spots = json_array_get(GET(face->draw, "spots"), (size_t)source);
    Affine to_object = affine_of(table_row(face->draw, "spot_matrices", 16, face->copy));
    Vec3 at = affine_apply(&to_object, attribute(face, hit, 0, 3));
    double share = json_array_size(spots) == 0;
    for (size_t i = 0; i < json_array_size(spots); i++) {
        const json_t *spot = json_array_get(spots, i);
        share = fmax(share, pow(fmax(0, 1 - pow(vec3_length(vec3_sub(at, vector_of(spot))) / ITEM(spot, 3), 2)), 2));
    }
    if ((int)NUMBER(face->material, "painted_sources") >> source & 1) {
        Vec3 heats = {face->heats[0] >> 8 * source & 255, face->heats[1] >> 8 * source & 255,
                      face->heats[2] >> 8 * source & 255};
        share *= vec3_dot(heats, (Vec3){1 - hit.x - hit.y, hit.x, hit.y}) / 255;
    }
    return ((const float *)table_row(face->draw, "rises", 4, face->copy))[source] * share *
           ITEM(GET(face->material, "heat_ratio"), source) *
           (json_is_null(map) ? 1 : sample_map(map, uv, "rgba"[source]));
}

static double shade_mesh(const Face *face, const Ray *ray, Vec3 hit, Point point)
{
    Footprint uv = find_uv(face, ray);
    Mat3 to_normal = mat3_inverse_transpose(&face->linear);
    point.normal = vec3_normalize(mat3_apply(&to_normal, attribute(face, hit, 3, 3)));
    point.normal = vec3_scale(point.normal, is_back(face, ray->direction.at) ? -1 : 1);
    const json_t *mask = GET(face->material, "mask"), *map = GET(face->material, "albedo_map");
    const json_t *finish =
        GET(face->material, !json_is_null(mask) && sample_map(mask, &uv, 0) > 0.5 ? "mask_finish" : "finish");
    if (!IS(finish, "surface", "object"))
        return plain_temperature(json_string_value(GET(finish, "surface")), finish, &point);

    double rise = 0, luminance = 0;
    for (int i = 0; i < 4; i++)
        rise += heat_rise(face, hit, &uv, i);
    for (int i = 0; i < 3; i++)
        luminance += (double[]){0.2126, 0.7152, 0.0722}[i] * ITEM(GET(face->material, "albedo"), i) *
                     (json_is_null(map) ? 1 : sample_map(map, &uv, "rgb"[i]));
    luminance *= vec3_dot(vec3_from_floats(face->shade), (Vec3){1 - hit.x - hit.y, hit.x, hit.y});
    double sun = mix(NUMBER(finish, "max_temperature_black"), NUMBER(finish, "max_temperature_white"), luminance) *
                 sunlight(finish, &point) * ((const uint32_t *)table_row(face->draw, "copies", 2, face->copy))[1];
    double facing = fabs(vec3_dot(point.normal, vec3_normalize(ray->direction.at)));
    return (WEATHER("air") + fmax(rise, 0) + sun) * mix(1, facing, CONSTANT("view_falloff"));
}

static double detail_noise(Vec3 at, double size, double period)
{
    Footprint uv = {vec3_scale(at, 1 / period), {size / period, 0, 0}, {0, size / period, 0}};
    double strength = clamp_double(2 - 48 * size / period, 0, 1);
    return strength > 0
               ? strength * (sample((Sampler){TERRAIN("detail"), .wrap = {WRAP_REPEAT, WRAP_REPEAT}}, &uv, 0) - 0.5)
               : 0;
}

static double road_share(const Footprint *ground)
{
    double share = 0;
    const float *piece;
    for (size_t i = 0; json_is_string(TERRAIN("roads")) && (piece = table_row(GET(manifest, "terrain"), "roads", 6, i));
         i++) {
        Vec3 offset = {ground->at.x - piece[0], ground->at.y - piece[1], 0}, along = {piece[2], piece[3], 0};
        Vec3 across = {-along.y, along.x, 0};
        double d = vec3_length(vec3_sub(offset, vec3_scale(along, clamp_double(vec3_dot(offset, along), 0, piece[4]))));
        double h = fmin(0.5 * hypot(vec3_dot(ground->right, across), vec3_dot(ground->down, across)), 8);
        double own = fmax(0, fmin(piece[5] - d, h) + fmin(piece[5] + d, h)) / (2 * h);
        if (json_is_string(TERRAIN("road_ends"))) {
            const float *ends = table_row(GET(manifest, "terrain"), "road_ends", 2, i);
            double s = vec3_dot(offset, along);
            double g = fmin(0.5 * hypot(vec3_dot(ground->right, along), vec3_dot(ground->down, along)), 8);
            own *= fmax(0, fmin(s - ends[0], g) + fmin(ends[1] - s, g)) / (2 * g);
        }
        share = fmax(share, own);
    }
    return share;
}

static Vec3 ground_step(const Point *point, Vec3 ray, Vec3 step)
{
    step = vec3_sub(step, vec3_scale(ray, vec3_dot(point->normal, step) / vec3_dot(point->normal, ray)));
    return vec3_mul(step, (Vec3){1, 1, 0});
}

static double shade_ground(const Ray *ray, double depth, Point point)
{
    Vec3 *n = &point.normal;
    n->x = 2 * sample_terrain(TERRAIN("normal_map"), &point, point.pixel_size, 0, 0.5) - 1;
    n->y = 2 * sample_terrain(TERRAIN("normal_map"), &point, point.pixel_size, 1, 0.5) - 1;
    n->z = sqrt(1 - n->x * n->x - n->y * n->y);
    Footprint ground = {
        on_terrain(&point),
        ground_step(&point, ray->direction.at, vec3_add(ray->from.right, vec3_scale(ray->direction.right, depth))),
        ground_step(&point, ray->direction.at, vec3_add(ray->from.down, vec3_scale(ray->direction.down, depth)))};
    double blur = fmax(0.4 * fmax(vec3_length(ground.right), vec3_length(ground.down)), point.pixel_size), cover[3];
    for (int i = 0; i < 3; i++)
        cover[i] = sample_terrain(TERRAIN("cover_map"), &point, blur, i, ITEM(TERRAIN("cover"), i));
    if (json_is_string(TERRAIN("detail"))) {
        double coarse = 1.2 * detail_noise(ground.at, blur, 173);
        double fine = detail_noise(vec3_add(ground.at, (Vec3){5 * coarse, 3 * coarse, 0}), blur, 13.7);
        double k = clamp_double((cover[1] + coarse + fine - 0.35) / 0.3, 0, 1);
        cover[1] = k * k * (3 - 2 * k);
    }
    double share = road_share(&ground), road = mix(cover[0], 1, share);
    double grass = cover[1] * (1 - share), water = cover[2] * (1 - share);
    return road * plain_temperature("road", TERRAIN("road_finish"), &point) +
           grass * plain_temperature("grass", NULL, &point) + water * WEATHER("water_temperature") +
           fmax(0, 1 - road - grass - water) * plain_temperature("dirt", TERRAIN("dirt_finish"), &point);
}

static double exported_temperature(int x, int y)
{
    const json_t *camera = GET(manifest, "camera");
    Ray ray = pixel_ray(x, y);
    const Face *face = trace(&ray, NUMBER(camera, "near"), NUMBER(camera, "far"), true);
    if (!face)
        return WEATHER("air") - WEATHER("sky_drop") * sqrt(fmax(0, vec3_normalize(ray.direction.at).z));
    Vec3 hit = meet(face, ray.from.at, ray.direction.at);
    Point point = {.position = vec3_add(ray.from.at, vec3_scale(ray.direction.at, hit.z))};
    point.pixel_size = (is_orthographic() ? 1 : vec3_length(point.position)) / NUMBER(camera, "focal_length");
    if (face->material)
        return shade_mesh(face, &ray, hit, point);
    return face->draw == TERRAIN("water") ? WEATHER("water_temperature") : shade_ground(&ray, hit.z, point);
}
