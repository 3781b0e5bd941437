// The values of [vary] and [scatter] keys: `uniform`, `normal`, `choice` or a constant.
#pragma once

#include "base/dice.h"
#include "io/text/value.h"

enum { MAX_DRAWN_NUMBERS = 4 };

typedef enum Unit {
    UNIT_TEXT, // only constants and choices
    UNIT_REAL,
    UNIT_WHOLE,
    UNIT_DATE,    // days since 1970-01-01
    UNIT_CLOCK,   // whole seconds since midnight, which a range may pass
    UNIT_INSTANT, // whole seconds since 1970-01-01T00:00Z
} Unit;

// What a key takes.
typedef struct Domain {
    Unit unit;
    Range range;
    size_t count;             // of numbers
    bool one_for_all;         // a single number will do too
    bool takes_text;          // a constant stays as it was written, for the key's own reader
    bool is_scale;            // numbers must keep clear of 0
    const char *const *words; // constants that stay text in any case, up to a NULL. May be NULL
    int year;                 // of a date that names none
} Domain;

// One of the things that a choice is made from.
typedef struct Alternative {
    const char *text; // of a constant that is not held as numbers; or NULL
    size_t count;
    bool is_normal;
    int time_zone; // that its first instant was written in
    double low[MAX_DRAWN_NUMBERS], high[MAX_DRAWN_NUMBERS];
    double mean[MAX_DRAWN_NUMBERS], deviation[MAX_DRAWN_NUMBERS];
} Alternative;

// All zero is one that was not given.
typedef struct Distribution {
    Unit unit;
    char *source; // what the texts point into
    ARRAY(Alternative) alternatives;
} Distribution;

typedef struct Drawn {
    const char *text; // or else the numbers hold
    size_t count;
    int time_zone;
    double numbers[MAX_DRAWN_NUMBERS];
    size_t alternative; // that it came from
} Drawn;

// Fills a zeroed distribution, which needs freeing even after a failure. Errors leave naming the key to the caller.
bool distribution_read(Distribution *distribution, const char *text, const Domain *domain, Report *report);
// Likewise, from what would follow the word `choice` for a key that takes names.
bool distribution_read_list(Distribution *distribution, const char *text, Report *report);
void distribution_free(Distribution *distribution);

Drawn distribution_draw(const Distribution *distribution, Dice *dice);

// The lower or the upper end of one alternative.
Drawn distribution_extreme(const Distribution *distribution, size_t alternative, bool is_upper);

// The first number of a draw, or `otherwise` from a distribution that was not given.
double distribution_number(const Distribution *distribution, Dice *dice, double otherwise);

// The least and greatest first number that it can give. 0 to 0 if it was not given.
Range distribution_bounds(const Distribution *distribution);

// The dice of one named thing within `stream`, which no other name's rolls disturb.
uint64_t stream_of(uint64_t stream, const char *name);
