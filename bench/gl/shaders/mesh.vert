// Objects and plants, for the camera and for shadow maps.

layout(location = 0) in vec4 position_and_u;
layout(location = 1) in vec4 normal_and_v;
// For each copy:
layout(location = 2) in mat3x4 to_world; // its columns are the rows of the map
layout(location = 5) in vec4 heat;
layout(location = 6) in vec4 heat_is_temperature;
layout(location = 7) in vec3 scale;
layout(location = 8) in float takes_sun;
// For each vertex of a mesh with SHADES:
layout(location = 9) in float vertex_shade;
// And with HEATS:
layout(location = 10) in vec4 vertex_heats;

out vec3 position, normal, object_position;
out vec2 uv;
out float rounding, albedo_shade;
out vec4 heats;
flat out vec4 rise;
flat out float external_heating;

// The inverse transpose, times a positive number: right for stretched and mirrored copies too.
vec3 turn_normal(vec3 n)
{
    vec3 a = to_world[0].xyz, b = to_world[1].xyz, c = to_world[2].xyz;
    return n * mat3(cross(b, c), cross(c, a), cross(a, b)) * sign(dot(a, cross(b, c)));
}

void main()
{
    vec4 vertex = vec4(position_and_u.xyz, 1.0);
    position = vertex * to_world;
    normal = turn_normal(normal_and_v.xyz);
    object_position = scale * (mesh_to_upright * vertex).xyz;
    uv = vec2(position_and_u.w, normal_and_v.w); // v = 0 is the image's top row, which is uploaded first
    albedo_shade = SHADES ? vertex_shade : 1.0;
    heats = HEATS ? vertex_heats / 255.0 : vec4(1.0);
    rounding = rounding_at(position);
    rise = source_rise(heat, greaterThan(heat_is_temperature, vec4(0.0)));
    external_heating = takes_sun;
    gl_Position = project(position);
}
