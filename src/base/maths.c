#include "base/maths.h"

// ln 2 in two parts; the first has enough trailing zeros that its product with an exponent is exact.
static const double LN2_HIGH = 0x1.62e42fee00000p-1, LN2_LOW = 0x1.a39ef35793c76p-33;

// 1 - x²/(n (n+1)) (1 - x²/((n+2) (n+3)) (...)): the Taylor series of cos x for n = 1, and of sin x / x for n = 2.
static double alternating_series(double x, int n)
{
    double sum = 1;
    for (int k = n + 16; k >= n; k -= 2)
        sum = 1 - x * x / (k * (k + 1)) * sum;
    return sum;
}

// sin(degrees + 90 * quarter_turns)
static double shifted_sine(double degrees, int quarter_turns)
{
    if (!isfinite(degrees))
        return NAN;
    degrees = fmod(degrees, 360);
    double quarters = rint(degrees / 90);
    double x = (degrees - 90 * quarters) * (PI / 180);
    unsigned quadrant = (unsigned)((int)quarters + quarter_turns) & 3;
    double value = quadrant & 1 ? alternating_series(x, 1) : x * alternating_series(x, 2);
    return quadrant & 2 ? 0 - value : value;
}

double sin_degrees(double degrees)
{
    return shifted_sine(degrees, 0);
}

double cos_degrees(double degrees)
{
    return shifted_sine(degrees, 1);
}

// x (1 + q/3 + q²/5 + ...): atanh x for q = x², atan x for q = -x². For |x| < 0.2.
static double odd_series(double x, double q)
{
    double sum = 0;
    for (int k = 25; k >= 1; k -= 2)
        sum = 1.0 / k + q * sum;
    return x * sum;
}

double atan2_degrees(double y, double x)
{
    double larger = max_double(fabs(x), fabs(y));
    if (larger == 0)
        return 0;
    double tangent = min_double(fabs(x), fabs(y)) / larger;
    for (int i = 0; i < 2; i++)
        tangent /= 1 + sqrt(1 + tangent * tangent); // halves the angle
    double angle = 4 * odd_series(tangent, -tangent * tangent) * (180 / PI);
    if (fabs(y) > fabs(x))
        angle = 90 - angle;
    if (x < 0)
        angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

double portable_exp(double x)
{
    if (!(x > -700))
        return isnan(x) ? x : 0;
    if (x > 709)
        return INFINITY;
    double exponent = rint(x / (LN2_HIGH + LN2_LOW));
    double rest = x - exponent * LN2_HIGH - exponent * LN2_LOW;
    double sum = 1;
    for (int k = 14; k >= 1; k--)
        sum = 1 + rest / k * sum;
    return ldexp(sum, (int)exponent);
}

double portable_log(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent * LN2_HIGH + (exponent * LN2_LOW + 2 * odd_series(ratio, ratio * ratio));
}

double portable_pow(double x, double y)
{
    return x > 0 ? portable_exp(y * portable_log(x)) : 0;
}
