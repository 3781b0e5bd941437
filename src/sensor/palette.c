#include "sensor/palette.h"

enum { STOPS = 18, STOP_SPACING = (PALETTE_SIZE - 1) / (STOPS - 1) };
_Static_assert(STOP_SPACING *(STOPS - 1) == PALETTE_SIZE - 1, "every stop falls on an entry");

// 0xRRGGBB, evenly spaced.
static const uint32_t PALETTE_STOPS[][STOPS] = {
    // Glowing metal: black, violet, red, orange, yellow, white.
    [PALETTE_IRON] = {0x000000, 0x0c0440, 0x280470, 0x4c048e, 0x70049a, 0x920898, 0xb0108c, 0xc62074, 0xd63650,
                      0xe44e26, 0xee660a, 0xf58000, 0xfa9a00, 0xfdb402, 0xffcc14, 0xffe24c, 0xfff3a4, 0xffffff},
    // Navy, blue, cyan, green, yellow, red, white.
    [PALETTE_RAINBOW] = {0x080830, 0x0c1478, 0x0c30c0, 0x0458e8, 0x0084f0, 0x00acdc, 0x00c4a8, 0x14cc60, 0x54d420,
                         0xa0e008, 0xe4e400, 0xfcc400, 0xff9400, 0xfc5c08, 0xf02020, 0xf4486c, 0xfca4b8, 0xffffff},
    // A helix in Oklab, along which lightness and colour both change at a constant rate. For s from 0 to 1:
    // L = 0.28 + 0.64 s, (a, b) = (0.04, 0.045) + 0.135 (cos, sin)(285° - 165° s).
    [PALETTE_UNIFORM] = {0x3b1050, 0x3c225e, 0x3b316a, 0x384174, 0x35507c, 0x315f81, 0x2d6e85, 0x2d7c87, 0x348a87,
                         0x409785, 0x51a481, 0x65b07c, 0x7cbb76, 0x95c56e, 0xaecf66, 0xc9d75d, 0xe4df56, 0xffe651},
};

// The colour `step` entries past `stop`, in the byte order of the picture.
static uint32_t between_stops(const uint32_t stop[2], uint32_t step)
{
    uint32_t colour = 0;
#pragma GCC unroll 3
    for (int shift = 0; shift <= 16; shift += 8) {
        uint32_t sum = (stop[0] >> shift & 0xff) * (STOP_SPACING - step) + (stop[1] >> shift & 0xff) * step;
        colour = colour << 8 | (sum + STOP_SPACING / 2) / STOP_SPACING;
    }
    return colour;
}

void palette_fill(Palette palette, uint32_t colours[PALETTE_SIZE])
{
    // Each span ends on the entry that the next one starts with.
    for (uint32_t span = 0; span < STOPS - 1; span++)
        for (uint32_t step = 0; step <= STOP_SPACING; step++)
            colours[span * STOP_SPACING + step] = between_stops(PALETTE_STOPS[palette] + span, step);
}
