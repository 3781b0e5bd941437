// The formulas of the classic model, as docs/thermal-models.md has them.

const int OBJECT = 0, GRASS = 1, LEAVES = 2, TRUNK = 3, DIRT = 4, ROAD = 5, WATER = 6, FIXED = 7;

struct Finish {
    int surface;
    int sun; // or -1
    float max_temperature_black, max_temperature_white, temperature;
};

uniform float air, sky_drop, water_temperature, view_falloff, forest_shade;
uniform float ideal_grass_temperature, ideal_tree_temperature, leaves_temperature_deviation, trunk_temperature_deviation;
uniform float dirt_max_temperature, road_max_temperature, road_temperature_offset;

float sky_temperature(vec3 ray)
{
    return air - sky_drop * sqrt(max(0.0, ray.z));
}

// For all but OBJECT and FIXED.
float surface_temperature(int surface, float sunlight, float forest_density)
{
    float forest_coef = 1.0 - forest_shade * forest_density;
    switch (surface) {
    case GRASS: return mix(ideal_grass_temperature, air, leaves_temperature_deviation);
    case LEAVES: return mix(ideal_tree_temperature, air, leaves_temperature_deviation);
    case TRUNK: return mix(ideal_tree_temperature, air, trunk_temperature_deviation);
    case DIRT: return air + dirt_max_temperature * sunlight * forest_coef;
    case ROAD: return air + road_max_temperature * sunlight * forest_coef + road_temperature_offset;
    }
    return water_temperature;
}

// `facing` is n · v.
float object_temperature(Finish finish, vec3 albedo, float sunlight, vec4 ratio, vec4 rise, float facing)
{
    float luminance = dot(albedo, vec3(0.2126, 0.7152, 0.0722));
    float sun = mix(finish.max_temperature_black, finish.max_temperature_white, luminance) * sunlight;
    float internal = air + dot(ratio, rise);
    return (max(internal, air) + sun) * mix(1.0, abs(facing), view_falloff);
}
