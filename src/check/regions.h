// Near a shadow's edge a pixel may be lit or shaded, but its neighbours cannot all err the same way.
#pragma once

#include "check/comparison.h"
#include "inspect/inspect.h"

// After inspect_begin, with each pixel judged. Where a region has too little shade or light, its pixels lose their
// play: their ranges are narrowed, and some then fail.
bool regions_judge(Comparison *comparison, Camera *camera, Report *report);
