// Anything that casts a shadow, as a sun sees it.

layout(location = 0) in vec3 vertex_position;
layout(location = 2) in vec2 vertex_uv;
layout(location = 5) in mat4 matrix;

uniform vec4 to_map[3];

out vec2 uv;
out float depth;

void main()
{
    vec3 place = (matrix * vec4(vertex_position, 1)) * mat3x4(to_map[0], to_map[1], to_map[2]);
    uv = vertex_uv;
    // A caster may be any distance toward the sun, so its depth is clamped later and not clipped here.
    depth = place.z;
    gl_Position = vec4(2.0 * place.xy - 1.0, 0, 1);
}
