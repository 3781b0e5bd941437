// One triangle over the whole image, on the far plane.

out vec3 ray;

void main()
{
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    ray = view_ray(mat3(from_screen) * vec3(corner * vec2(0.5, -0.5) * image_size, 1.0));
    gl_Position = vec4(corner, 0.0, 1.0);
}
