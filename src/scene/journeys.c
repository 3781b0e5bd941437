#include "scene/journeys.h"

#include "base/maths.h"

Leg journey_leg(const Journeys *journeys, uint32_t number, double time)
{
    const Journey *journey = &journeys->list.items[number - 1];
    const double ticks = min_double(time * TICKS_A_SECOND, (double)(journey->way.count - 1)),
                 share = ticks - floor(ticks);
    const Waypoint *first = journey->way.items, *before = first + (size_t)ticks, *after = before + (share > 0);
    const Vec3 ahead = {mix(before->ahead[0], after->ahead[0], share), mix(before->ahead[1], after->ahead[1], share),
                        0};
    const Vec3 turn = vec3_normalize((Vec3){ahead.x * first->ahead[0] + ahead.y * first->ahead[1],
                                            ahead.y * first->ahead[0] - ahead.x * first->ahead[1], 0});
    const Mat3 rotation = {{{turn.x, -turn.y, 0}, {turn.y, turn.x, 0}, {0, 0, 1}}};
    const Vec3 middle = {mix(before->x, after->x, share), mix(before->y, after->y, share), 0};
    return (Leg){{rotation, vec3_sub(middle, mat3_apply(&rotation, (Vec3){first->x, first->y, 0}))},
                 mix(before->clock, after->clock, share)};
}
