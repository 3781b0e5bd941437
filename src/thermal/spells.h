// The sun's past, cut into spells whose shadows can be found one by one.
//
// Spell 0 is the last two minutes. Every other runs back from one mark on the clock to the one before. Marks stand
// still as time passes, so their shadow maps last and nothing jumps. They come in rungs: close together for the last
// minutes, which weigh much, and hours apart for the rest of the day, which stands for the days before it too.
#pragma once

#include "thermal/balance_slab.h"
#include "thermal/weather.h"

enum { SUN_RUNGS = 3, SUN_MARKS = 22, SPELLS = 1 + SUN_MARKS, SPELL_PARTS = 15 };

// Seconds that a thing must have stood for anything but itself to remember its shadow.
#define SHORTEST_STAY 60.0

typedef struct SunMark {
    Vec3 sun;    // unit, and never quite on the horizon
    double stay; // seconds that a thing must have stood to shade it
    int rung;
    int slot; // below SUN_MARKS. A mark keeps its own as it grows older
} SunMark;

// How much of the sunshine of one of the slab's steps falls in one part of one spell.
typedef struct SpellShare {
    uint8_t step, spell, part;
    float share;
} SpellShare;

// Spell 1 + k runs from mark k back to mark k + 1, and is empty where that one begins the next rung. Its parts count
// from its later end.
typedef struct Spells {
    SunMark marks[SUN_MARKS];
    int share_count;
    SpellShare shares[1024];
} Spells;

void spells_lay(Spells *spells, const Step steps[SLAB_STEPS], const Environment *environment, double seconds);
