// Embree's primary hits: one ray a pixel in coherent packets, and only the distance kept.
#include "base/parallel.h"
#include "contender.h"
#include "embree_world.h"
#include "render/viewpoint.h"

#include <stdio.h>
#include <string.h>

#define SAME_DEPTH 0.01F // of the depth

enum { TILE = 32, PACKET_COLUMNS = 4 };

typedef struct Caster {
    EmbreeWorld world;
    int lanes;
    View view;
    float eye[3];
    float to_ray[3][4]; // from (pixel x, pixel y, 0, 1) to a direction one unit of depth long
    int tile_columns, tile_rows;
    float *depth; // of whole tiles
} Caster;

static const int ALL_LANES[16]
    __attribute__((aligned(64))) = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

static inline float *depth_at(const Caster *caster, int x, int y)
{
    return &caster->depth[(size_t)y * (size_t)(caster->tile_columns * TILE) + (size_t)x];
}

// Embree has a type and a call for each width of packet.
#define DEFINE_CAST_PACKET(N)                                                                            \
    static void cast_packet_##N(const Caster *caster, struct RTCIntersectContext *context, int x, int y) \
    {                                                                                                    \
        struct RTCRayHit##N packet;                                                                      \
        const float(*m)[4] = caster->to_ray;                                                             \
        _Pragma("omp simd") for (int i = 0; i < N; i++)                                                  \
        {                                                                                                \
            int column = x + i % PACKET_COLUMNS, row = y + i / PACKET_COLUMNS;                           \
            packet.ray.org_x[i] = caster->eye[0];                                                        \
            packet.ray.org_y[i] = caster->eye[1];                                                        \
            packet.ray.org_z[i] = caster->eye[2];                                                        \
            packet.ray.dir_x[i] = m[0][0] * (float)column + m[0][1] * (float)row + m[0][3];              \
            packet.ray.dir_y[i] = m[1][0] * (float)column + m[1][1] * (float)row + m[1][3];              \
            packet.ray.dir_z[i] = m[2][0] * (float)column + m[2][1] * (float)row + m[2][3];              \
            packet.ray.tnear[i] = caster->view.near;                                                     \
            packet.ray.tfar[i] = caster->view.far;                                                       \
            packet.ray.time[i] = 0;                                                                      \
            packet.ray.flags[i] = 0;                                                                     \
            packet.ray.mask[i] = ~0U;                                                                    \
            packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;                                              \
        }                                                                                                \
        rtcIntersect##N(ALL_LANES, caster->world.top, context, &packet);                                 \
        for (int row = 0; row < N / PACKET_COLUMNS; row++)                                               \
            memcpy(depth_at(caster, x, y + row), &packet.ray.tfar[row * PACKET_COLUMNS],                 \
                   PACKET_COLUMNS * sizeof(float));                                                      \
    }
DEFINE_CAST_PACKET(4)
DEFINE_CAST_PACKET(8)
DEFINE_CAST_PACKET(16)

static void cast_tile(void *user, size_t tile, int worker)
{
    (void)worker;
    const Caster *caster = user;
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    int left = (int)tile % caster->tile_columns * TILE, top = (int)tile / caster->tile_columns * TILE;
    for (int y = top; y < min_int(top + TILE, caster->view.height); y += caster->lanes / PACKET_COLUMNS)
        for (int x = left; x < min_int(left + TILE, caster->view.width); x += PACKET_COLUMNS)
            (caster->lanes == 16  ? cast_packet_16
             : caster->lanes == 8 ? cast_packet_8
                                  : cast_packet_4)(caster, &context, x, y);
}

static bool open_caster(Contender *contender, Report *report)
{
    Caster *caster = contender->state = memory_alloc(1, sizeof *caster, report);
    if (!caster)
        return false;
    RTCDevice device = caster->world.device = rtcNewDevice(NULL);
    if (!device)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "Embree does not start on this CPU");
    caster->lanes = rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED)  ? 16
                    : rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED) ? 8
                                                                                              : 4;
    snprintf(contender->about, sizeof contender->about, "Embree %s, packets of %d", RTC_VERSION_STRING, caster->lanes);
    const CameraSpec *camera = &contender->renderer->scene->settings.camera;
    caster->tile_columns = (camera->width + TILE - 1) / TILE;
    caster->tile_rows = (camera->height + TILE - 1) / TILE;
    caster->depth =
        memory_alloc((size_t)caster->tile_columns * (size_t)caster->tile_rows, sizeof(float[TILE][TILE]), report);
    return caster->depth != NULL;
}

static bool prepare_caster(Contender *contender, Report *report)
{
    Caster *caster = contender->state;
    Scene *scene = contender->renderer->scene;
    View *view = &caster->view;
    Shot shot;
    Scenery scenery;
    if (!renderer_aim(contender->renderer, NULL, contender->frame.time, &shot, report) ||
        !camera_view(shot.spec, scene, shot.world->time, view, report) ||
        !world_scenery(shot.world, &caster->world.meadow, view->eye, 1, &scenery, report))
        return false;
    if (view->orthographic)
        return FAIL(report, BOLO_ERROR_UNSUPPORTED, "the Embree peer needs a perspective camera");
    // Objects move, and plants change their detail, only in scenes with a landscape.
    if (!caster->world.top || scene->landscape) {
        if (!embree_world_build(&caster->world, shot.world, &scenery, view, report))
            return false;
        let_threads_rest();
    }
    Mat3 from_screen = mat3_inverse(&view->to_screen);
    Vec3 first_pixel = {0.5 - 0.5 * view->width, 0.5 - 0.5 * view->height, 1};
    affine_to_rows(&(Affine){from_screen, mat3_apply(&from_screen, first_pixel)}, caster->to_ray);
    vec3_to_floats(vec3_sub(view->eye, caster->world.origin), caster->eye);
    return true;
}

static bool cast_frame(Contender *contender, Report *report)
{
    (void)report;
    Caster *caster = contender->state;
    FloatMode host_mode = float_mode_enter();
    parallel_for(contender->threads, (size_t)caster->tile_columns * (size_t)caster->tile_rows, cast_tile, caster);
    float_mode_leave(&host_mode);
    return true;
}

// Solid leaves and back faces can only bring a hit nearer, so one that is farther than Bolo's is wrong.
static bool compare_hits(Contender *contender, const bolo_frame *reference, Likeness *likeness, Report *report)
{
    (void)report;
    const Caster *caster = contender->state;
    double same = 0, farther = 0, pixels = (double)frame_pixels(reference);
    const float *depth = reference->depth;
    for (int y = 0; y < reference->height; y++)
        for (int x = 0; x < reference->width; x++) {
            float excess = *depth_at(caster, x, y) / fminf(*depth++, caster->view.far) - 1;
            same += fabsf(excess) <= SAME_DEPTH;
            farther += excess > SAME_DEPTH;
        }
    *likeness = (Likeness){same / pixels, farther / pixels};
    return true;
}

static void close_caster(Contender *contender)
{
    Caster *caster = contender->state;
    if (!caster)
        return;
    embree_world_free(&caster->world);
    memory_free(caster->depth);
    memory_free(caster);
}

const Engine EMBREE_ENGINE = {open_caster, cast_frame, prepare_caster, compare_hits, close_caster};
