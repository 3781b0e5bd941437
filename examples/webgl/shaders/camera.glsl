// The camera. Every position is an offset from the eye.

uniform mat4 view_matrix, projection_matrix;
uniform bool orthographic;
uniform float width, height, focal_length;

vec3 forward()
{
    return -transpose(view_matrix)[2].xyz;
}

// The unit ray that meets a position.
vec3 ray_to(vec3 position)
{
    return orthographic ? forward() : normalize(position);
}

// In metres.
float pixel_size(vec3 position)
{
    return (orthographic ? 1.0 : length(position)) / focal_length;
}

// The steps at depth 1 for a pixel to the right and one up, and where the view's centre is there.
mat3 pixel_frame()
{
    mat2 to_eye = inverse(mat2(projection_matrix));
    return transpose(mat3(view_matrix)) *
           mat3(to_eye[0] * 2.0 / width, 0, to_eye[1] * 2.0 / height, 0, to_eye * projection_matrix[2].xy, -1);
}

// One of a list that createList made.
vec4 item(sampler2D list, int index)
{
    int row = textureSize(list, 0).x;
    return texelFetch(list, ivec2(index % row, index / row), 0);
}
