// Turns each lag into its sun, once for all pixels. The host reads the result to aim the shadow maps.

layout(local_size_x = 1) in;

layout(std430, binding = 0) buffer Lags {
    vec4 lags[]; // in: the lag in x. Out: the direction and the attenuation
};

void main()
{
    vec3 sun = lagged_sun(lags[gl_GlobalInvocationID.x].x);
    lags[gl_GlobalInvocationID.x] = vec4(sun, attenuation(sun));
}
