out float temperature;

void main()
{
    temperature = sky_temperature(ray_to(pixel_frame() * vec3(gl_FragCoord.xy - 0.5 * vec2(width, height), 1)));
}
