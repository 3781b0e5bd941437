#include "base/float_mode.h"

FloatMode float_mode_enter(void)
{
    FloatMode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV); // also clears flush-to-zero, on x86-64 and on AArch64
    return saved;
}

void float_mode_leave(const FloatMode *saved)
{
    fesetenv(saved);
}
