#include "label/flow.h"

#include "render/viewpoint.h"

static const double FARTHEST_FLOW = 1e8; // pixels, for what ends up beside the eye

typedef struct Flowing {
    const Camera *camera;
    const World *later;
    View later_view;
    float *flow;
} Flowing;

// How the points of one instance, or of the land, get from the camera's screen space to the later camera's.
typedef struct Carrier {
    bolo_id id;
    Affine to_mesh, from_later_mesh, rigidly;
    const Mesh *mesh, *later_mesh; // NULL unless it changes its pose
} Carrier;

static Carrier carrier_of(const Flowing *flowing, bolo_id id)
{
    const Frame *frame = &flowing->camera->frame;
    const World *world = frame->shot.world;
    Carrier carrier = {.id = id};
    Affine now = {MAT3_IDENTITY, frame->view.eye}, later = now;
    if (id) {
        const size_t index = scene_instance_index(world->scene, id);
        const Model *model = world_model(world, index), *later_model = world_model(flowing->later, index);
        now = world_transform(world, index);
        later = world_transform(flowing->later, index);
        carrier.mesh = model->pose != later_model->pose ? &model->mesh : NULL;
        carrier.later_mesh = &later_model->mesh;
    }
    const Affine to_screen = view_to_screen(&frame->view, &now);
    carrier.to_mesh = affine_inverse(&to_screen);
    carrier.from_later_mesh = view_to_screen(&flowing->later_view, &later);
    carrier.rigidly = affine_mul(&carrier.from_later_mesh, &carrier.to_mesh);
    return carrier;
}

// Within the mesh, as the triangle's nearest point does. A pixel's centre may lie beside the triangle that it sees.
static Vec3 move_with_skin(const Carrier *carrier, size_t triangle, Vec3 point)
{
    Vec3 corners[3], shift = {0};
    for (int k = 0; k < 3; k++)
        corners[k] = mesh_corner(carrier->mesh, triangle, k);
    const Vec3 across = triangle_area_vector(corners[0], corners[1], corners[2]);
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        const double weight =
            max_double(vec3_dot(across, triangle_area_vector(point, corners[(k + 1) % 3], corners[(k + 2) % 3])), 0);
        shift = vec3_along(shift, vec3_sub(mesh_corner(carrier->later_mesh, triangle, k), corners[k]), weight);
        sum += weight;
    }
    return sum > 0 ? vec3_along(point, shift, 1 / sum) : point;
}

// `ray` is pane_ray's. The sky is infinitely far, and so only turns.
static Vec3 carry(const Carrier *carrier, bool orthographic, Vec3 ray, double depth, int32_t triangle)
{
    if (isinf(depth))
        return orthographic ? ray : mat3_apply(&carrier->rigidly.linear, ray);
    const Vec3 point = orthographic ? (Vec3){ray.x, ray.y, depth} : vec3_scale(ray, depth);
    if (!carrier->mesh || triangle == CLAIMED)
        return affine_apply(&carrier->rigidly, point);
    return affine_apply(&carrier->from_later_mesh, move_with_skin(carrier, (size_t)(triangle & ~BACK_FACE),
                                                                  affine_apply(&carrier->to_mesh, point)));
}

// Follows the drawn pixel that gave each of the sensor's its depth.
static void flow_row(void *context, size_t y, int worker)
{
    (void)worker;
    const Flowing *flowing = context;
    const Frame *frame = &flowing->camera->frame;
    const Images *images = &flowing->camera->images;
    const Lens *lens = &frame->lens;
    const Carrier land = carrier_of(flowing, 0);
    Carrier object = land;
    for (int x = 0; x < lens->width; x++) {
        const size_t pixel = y * (size_t)lens->width + (size_t)x;
        const int drawn = (int)lens_map_nearest(&frame->lens_map, lens, x, (int)y), row = drawn / lens->drawn_width;
        const Pane *pane = lens_pane_at(lens, row);
        float *flow = flowing->flow + 2 * pixel;
        flow[0] = flow[1] = NAN;
        if (!pane)
            continue;
        const bolo_id id = images->ids[pixel];
        if (id && id != object.id)
            object = carrier_of(flowing, id);
        const Vec3 ray = pane_ray(lens, pane, pane_place(lens, pane, drawn - row * lens->drawn_width, row));
        Vec3 moved =
            carry(id ? &object : &land, frame->view.orthographic, ray, images->depth[pixel], images->triangles[pixel]);
        moved.z = frame->view.orthographic ? 1 : moved.z;
        ImagePoint from, to;
        if (lens_image(lens, ray, &from) && lens_image(lens, moved, &to)) {
            flow[0] = (float)clamp_double(to.x - from.x, -FARTHEST_FLOW, FARTHEST_FLOW);
            flow[1] = (float)clamp_double(to.y - from.y, -FARTHEST_FLOW, FARTHEST_FLOW);
        }
    }
}

bool flow_find(const Camera *camera, const World *later, float *flow, Report *report)
{
    const Frame *frame = &camera->frame;
    Flowing flowing = {.camera = camera, .later = later};
    flowing.flow = flow;
    if (!camera_view(frame->shot.spec, later->scene, later->time, &flowing.later_view, report))
        return false;
    parallel_for(frame->threads, (size_t)frame->lens.height, flow_row, &flowing);
    return true;
}
