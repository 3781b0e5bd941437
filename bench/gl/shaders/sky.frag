in vec3 ray;

layout(location = 0) out float temperature;

void main()
{
    temperature = sky_temperature(normalize(ray));
}
