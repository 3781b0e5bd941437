// Patches of terrain, and the sheet of water.

layout(location = 0) in vec3 vertex;

// A ridge is seen edge on, so a pixel's centre that misses it would land far behind it.
centroid out vec3 position;
centroid out float rounding;

void main()
{
    position = vertex;
    rounding = rounding_at(vertex);
    gl_Position = project(vertex);
}
