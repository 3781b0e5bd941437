#include "io/weather/weather_rows.h"

#include "io/text/text.h"
#include "thermal/physics.h"

typedef struct QuantityRule {
    const char *name, *unit;
    Range credible, kept;
} QuantityRule;

static const QuantityRule RULES[QUANTITY_COUNT] = {
    [QUANTITY_AIR] = {"air_temperature", "°C, unless its heading gives (K) or (°F)", {-95, 70}, {-95, 70}},
    [QUANTITY_GLOBAL] = {"global_horizontal", "W/m²", {-50, 2000}, {0, 2000}},
    [QUANTITY_HUMIDITY] = {"relative_humidity", "percent", {0, 110}, {0, 100}},
    [QUANTITY_WIND] = {"wind_speed", "m/s", {0, 100}, {0, 100}},
    [QUANTITY_CLOUD] = {"cloud_cover", "0 to 1, or percent", {0, 100}, {0, 100}},
    [QUANTITY_DIRECT] = {"direct_normal", "W/m²", {-50, 2000}, {0, 2000}},
    [QUANTITY_DIFFUSE] = {"diffuse_horizontal", "W/m²", {-50, 2000}, {0, 2000}},
    [QUANTITY_SKY_INFRARED] = {"sky_infrared", "W/m²", {20, 800}, {20, 800}},
    [QUANTITY_WATER] = {"water_temperature", "°C, unless its heading gives (K) or (°F)", {-95, 100}, {-95, 100}},
    [QUANTITY_RAIN] = {"rain", "mm an hour", {-1e12, 1e12}, {0, 500}},
};

const char *quantity_name(Quantity quantity)
{
    return RULES[quantity].name;
}

bool weather_add_reading(WeatherFile *file, Quantity quantity, WeatherReading reading, Report *report)
{
    const QuantityRule *rule = &RULES[quantity];
    if (isnan(reading.value))
        return true;
    if (reading.value < rule->credible.low || reading.value > rule->credible.high)
        return FAIL(report, BOLO_ERROR_INPUT, "%s is %s, which no weather has; its unit is %s", rule->name,
                    text_from_number(reading.value).text, rule->unit);
    reading.value = clamp_double(reading.value, rule->kept.low, rule->kept.high);
    return ARRAY_PUSH(file->tracks[quantity], reading, report);
}

double weather_humidity(double air, double dew_point)
{
    if (isnan(air + dew_point))
        return NAN;
    return 100 * saturation_pressure(dew_point) / saturation_pressure(air);
}

// The logarithmic profile over short grass, as FAO Irrigation and Drainage Paper 56 has it.
void weather_lower_wind(Track *wind, double height)
{
    double share = portable_log(67.8 * 2 - 5.42) / portable_log(67.8 * height - 5.42);
    for (size_t i = 0; i < wind->count; i++)
        wind->items[i].value *= share;
}

void weather_set_site(WeatherFile *file, double latitude, double longitude, double elevation)
{
    file->has_site = true;
    file->latitude = latitude;
    file->longitude = longitude;
    file->elevation = elevation > -450 && elevation < 8900 ? elevation : 0;
}
