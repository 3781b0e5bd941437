// Objects and plants, and the terrain, which has only positions and one matrix.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in float vertex_shade;
layout(location = 4) in vec4 vertex_heats;
layout(location = 5) in mat4 matrix;
layout(location = 9) in mat4 spot_matrix;
layout(location = 13) in vec4 copy_rise;
layout(location = 14) in float copy_external_heating;

uniform mat4 view_matrix, projection_matrix;

out vec3 position, normal, spot_position;
out vec2 uv;
out float shade;
out vec4 heats;
flat out vec4 rise;
flat out float external_heating, handedness;

void main()
{
    position = (matrix * vec4(vertex_position, 1)).xyz;
    normal = transpose(inverse(mat3(matrix))) * vertex_normal;
    spot_position = (spot_matrix * vec4(vertex_position, 1)).xyz;
    uv = vertex_uv;
    shade = vertex_shade;
    heats = vertex_heats;
    rise = copy_rise;
    external_heating = copy_external_heating;
    handedness = determinant(mat3(matrix)) * determinant(mat2(projection_matrix)); // either may mirror
    gl_Position = projection_matrix * (view_matrix * vec4(position, 1));
}
