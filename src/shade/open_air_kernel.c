// What the wind shapes: clouds and waves.
#include "shade/lighting_kernel.h"

// ---- Clouds ---------------------------------------------------------------------------------------------------------

// One layer, at this many metres above the eye. The earth's curve keeps its rim from being endlessly far.
static const float CLOUD_HEIGHT = 1300, EARTHS_CURVE = 0.045F;

static const Grain CLOUD_GRAIN = {1900, 7, 0.74F, 0.67F, .seed = 3}; // a deviation of 1 in all

// In deviations of their field: how thick a cloud's edge is, where it can be seen sharply.
static const float CLOUD_EDGE = 0.3F;

// An overcast's base is higher and colder in some places, by this share of what it lacks of the air's warmth.
static const float BASE_SPREAD = 0.09F;

void per_isa(find_sky)(Lighting *lighting, vfloat radiance[BATCH])
{
    const Shading *shading = lighting->shading;
    const Surroundings *around = shading->surroundings;
    const Clouds *clouds = &around->clouds;
    Scratch *scratch = &lighting->scratch;
    const int count = lighting->count;
    for (int i = 0; i < count; i++)
        radiance[i] = sky_radiance(around, lighting->ray[i].z);
    if (clouds->cover <= 0)
        return;

    const float pixel =
        (shading->is_mirrored ? 8.0F : 1.0F) / (shading->view.orthographic ? 1000 : (float)shading->view.focal_length);
    for (int i = 0; i < count; i++) {
        const vfloat3 ray = lighting->ray[i];
        const vfloat slant = 1.0F / (vf_max(ray.z, vf_splat(0)) + EARTHS_CURVE), range = CLOUD_HEIGHT * slant;
        scratch->place[i] = (vfloat3){ray.x * range, ray.y * range, vf_splat(0)};
        scratch->size[i] = range * slant * (0.7F * pixel);
    }
    const Vec3 origin = {shading->view.eye.x - clouds->drift[0], shading->view.eye.y - clouds->drift[1], 0};
    per_isa(find_mottle)(&CLOUD_GRAIN, origin, scratch->place, scratch->size, count, lighting->mottle, scratch->shown);
    const float variance = grain_variance(&CLOUD_GRAIN);
    for (int i = 0; i < count; i++) {
        // What is too fine to see softens the edge, which keeps the mean. A ramp stands for the normal distribution.
        const vfloat softness = vf_sqrt(vf_max(variance - scratch->shown[i], vf_splat(0)) + CLOUD_EDGE * CLOUD_EDGE);
        const vfloat x = vf_clamp(
            vf_fma((lighting->mottle[i].dark - clouds->threshold * 1.044F) / softness, vf_splat(0.24F), vf_splat(0.5F)),
            0, 1);
        const vfloat cloud = x * x * (3.0F - 2.0F * x), overcast = sky_curve(clouds->overcast, lighting->ray[i].z);
        radiance[i] =
            vf_fma(cloud - clouds->cover, overcast - sky_curve(clouds->clear, lighting->ray[i].z), radiance[i]);
        radiance[i] = vf_fma(cloud * BASE_SPREAD * lighting->mottle[i].dense, overcast, radiance[i]);
    }
}

// ---- Waves ----------------------------------------------------------------------------------------------------------

enum { WAVE_OCTAVES = 5 };

// The two fields are the slopes east and north, and time runs along their third axis.
void per_isa(add_waves)(Lighting *lighting)
{
    const Shading *shading = lighting->shading;
    const Surroundings *around = shading->surroundings;
    Scratch *scratch = &lighting->scratch;
    const int count = lighting->count;
    const Grain grain = {
        around->wave_length / 2, shading->is_mirrored ? 0 : WAVE_OCTAVES, 0.4F, 1, .is_solid = true, .seed = 5};
    for (int i = 0; i < count; i++) // crests lie across the westerly wind
        scratch->place[i] =
            (vfloat3){lighting->receivers->position[i].x, 0.5F * lighting->receivers->position[i].y, vf_splat(0)};
    const double travelled = 0.25 * sqrt((double)around->wave_length) * shading->world->time;
    const Vec3 origin = {shading->view.eye.x - travelled, 0.5 * shading->view.eye.y, travelled};
    per_isa(find_mottle)(&grain, origin, scratch->place, lighting->size, count, scratch->mottle[0], scratch->shown);

    for (int i = 0; i < count; i++) {
        const vfloat3 flat = lighting->normal[i], ray = lighting->ray[i];
        const vfloat slope = lighting->waves[i] * around->wave_slope * vf_max(flat.z, vf_splat(0));
        // From low down, the waves' near sides hide their far ones. So the sea mirrors sky from well above the
        // horizon, and stands out against it.
        const vfloat rise = vf_abs(vf3_dot(flat, ray)),
                     lean = slope * slope / vf_fma(slope, vf_splat(0.8F), rise + 1e-9F);
        const vfloat felt = slope * vf_min(vf_fma(0.3F / (slope + 1e-9F), rise, vf_splat(0.4F)), vf_splat(1));
        const vfloat3 normal = {vf_fma(scratch->mottle[0][i].dark, felt, vf_fma(-ray.x, lean, flat.x)),
                                vf_fma(scratch->mottle[0][i].dense, felt, vf_fma(-ray.y, lean, flat.y)), flat.z};
        const vfloat scale = 1.0F / vf3_safe_length(normal);
        const vmask is_wavy = vf_less(vf_splat(0), slope);
        lighting->wavy_normal[i] =
            (vfloat3){vf_select(is_wavy, normal.x * scale, flat.x), vf_select(is_wavy, normal.y * scale, flat.y),
                      vf_select(is_wavy, normal.z * scale, flat.z)};
        lighting->roughness[i] =
            vf_fma(felt, vf_sqrt(vf_max(1.0F - scratch->shown[i], vf_splat(0))), lighting->roughness[i]);
    }
    lighting->normal = lighting->wavy_normal;
}
