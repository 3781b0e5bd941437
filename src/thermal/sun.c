// The sun's place follows the solar coordinates and sidereal time of Meeus's Astronomical Algorithms, with the largest
// pulls of Venus, Jupiter and the Moon added. All angles are degrees.
#include "thermal/sun.h"

#include "base/calendar.h"

enum { DAYS_A_CENTURY = 36525 };

static const double J2000 = 946728000; // 2000-01-01T12:00Z, in seconds since 1970
// How far the orbits' even time runs ahead of the clock. The sun moves 0.0007° a minute, so today's value serves.
static const double DELTA_T = 69;
static const double PARALLAX = 4.26e-5; // the Earth's radius over the sun's distance

// Along the ecliptic from the mean equinox, `t` centuries after J2000.
static double true_longitude(double t)
{
    double mean = 280.46646 + t * (36000.76983 + t * 0.0003032);
    double anomaly = 357.52911 + t * (35999.05029 - t * 0.0001537);
    double centre = (1.914602 - t * (0.004817 + t * 0.000014)) * sin_degrees(anomaly) +
                    (0.019993 - t * 0.000101) * sin_degrees(2 * anomaly) + 0.000289 * sin_degrees(3 * anomaly);
    double venus = 0.00134 * cos_degrees(351.98 + 22518.7541 * t) + 0.00154 * cos_degrees(254.08 + 45037.5082 * t);
    double jupiter = 0.002 * cos_degrees(157.05 + 32964.3577 * t);
    double moon = 0.00179 * sin_degrees(297.85 + 445267.1142 * t);
    return mean + centre + venus + jupiter + moon;
}

static Vec3 turn(Vec3 v, Vec3 unit_axis, double degrees)
{
    Mat3 rotation = mat3_from_axis_angle(unit_axis, degrees);
    return mat3_apply(&rotation, v);
}

static Vec3 sun_at_time(double time, double latitude, double longitude)
{
    double days = (time - J2000) / SECONDS_A_DAY;
    double t = (days + DELTA_T / SECONDS_A_DAY) / DAYS_A_CENTURY;
    double moon_node = 125.04 - 1934.136 * t;
    double nutation = -0.00478 * sin_degrees(moon_node), aberration = -0.00569;
    double along_ecliptic = true_longitude(t) + nutation + aberration;
    double obliquity = 23.439291 - 0.0130042 * t + 0.00256 * cos_degrees(moon_node);
    double sidereal_time =
        280.46061837 + 360.98564736629 * days + 0.000387933 * t * t + nutation * cos_degrees(obliquity);

    // From the ecliptic to the equator, to x east and -y on the meridian, to the horizon.
    const Vec3 x = {1, 0, 0}, z = {0, 0, 1};
    Vec3 sun = {cos_degrees(along_ecliptic), sin_degrees(along_ecliptic), 0};
    sun = turn(sun, x, obliquity);
    sun = turn(sun, z, -(sidereal_time + longitude + 90));
    sun = turn(sun, x, latitude - 90);
    sun.z -= PARALLAX;
    return vec3_normalize(sun);
}

static Vec3 sun_at_angles(double azimuth, double elevation)
{
    double level = cos_degrees(elevation);
    return (Vec3){level * sin_degrees(azimuth), level * cos_degrees(azimuth), sin_degrees(elevation)};
}

// Divides by the largest component first, since the squares of a very long or short vector leave a double's range.
static Vec3 sun_along(Vec3 v)
{
    double largest = max_double(max_double(fabs(v.x), fabs(v.y)), fabs(v.z));
    return vec3_normalize((Vec3){v.x / largest, v.y / largest, v.z / largest});
}

Vec3 sun_direction(const Environment *environment, double seconds)
{
    if (environment->sun_source == SUN_FROM_TIME)
        return sun_at_time(environment->time + seconds, environment->latitude, environment->longitude);
    if (environment->sun_source == SUN_FROM_DIRECTION)
        return sun_along(environment->sun_direction);
    return sun_at_angles(environment->sun_azimuth, environment->sun_elevation);
}

Vec3 sun_lagged(Vec3 sun, double latitude, double lag)
{
    return turn(sun, (Vec3){0, cos_degrees(latitude), sin_degrees(latitude)}, 360 * lag);
}

double sun_attenuation(const Environment *environment, Vec3 sun)
{
    if (sun.z <= 0)
        return 0;
    // In this order, no extinction gives 0 even where 1 / sun.z overflows.
    return environment->sun_strength * portable_exp(-environment->sun_extinction * (1 - sun.z) / sun.z);
}

double air_temperature(const Environment *environment, Vec3 sun)
{
    return environment->air_temperature + environment->air_temperature_daytime_coef * sun.z;
}

Vec3 sun_before(const Environment *environment, double seconds, double before)
{
    Vec3 sun = sun_direction(environment, seconds - before);
    bool stands_still = environment->sun_source != SUN_FROM_TIME;
    return stands_still && before != 0 ? sun_lagged(sun, environment->latitude, before / SECONDS_A_DAY) : sun;
}
