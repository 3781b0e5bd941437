// Patches of terrain, and the sheet of water.

layout(location = 0) in vec3 vertex;

out vec3 position;
out float rounding;

void main()
{
    position = vertex;
    rounding = rounding_at(vertex);
    gl_Position = project(vertex);
}
