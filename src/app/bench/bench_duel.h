// `bolo bench --against`: this program and another build take turns, so that both meet the same load.
#pragma once

#include "app/shell/options.h"

enum { MOST_ROUNDS = 1000 };

typedef struct Duel {
    const char *other;         // a program
    const char *const *scenes; // up to a NULL
    const SceneOptions *options;
    size_t frames, rounds; // each turn is a process that times so many frames
    bool as_json;
} Duel;

// Prints a line for each scene and one for their mean. Returns the exit status: a failure if this build is surely the
// slower one in any of them, by over 5%.
int bench_duel(const Duel *duel);
