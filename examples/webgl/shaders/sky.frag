out float temperature;

void main()
{
    temperature = sky_temperature(pixel_ray());
}
