// Tables as spreadsheets and scripts save them: cells apart by commas, semicolons, tabs or spaces, perhaps in quotes.
#pragma once

#include "base/memory.h"

typedef struct Csv {
    char *text, *cursor;
    char delimiter;      // ' ' for runs of spaces
    char decimal_mark;   // the one that the rows clearly use, or 0
    const char *comment; // the latest line that starts with #, or NULL
    size_t line;         // where the current row ends
    ARRAY(char *) cells; // of the current row, trimmed, without the empty ones at its end
} Csv;

// Close it even if this fails.
bool csv_open(Csv *csv, const char *path, Report *report);
void csv_close(Csv *csv);

// Reads the next row that is neither blank nor a # comment. After the last, there are no cells.
bool csv_next_row(Csv *csv, Report *report);

// Whether a cell is a finite number. Its decimal mark is a point or a comma, unless that could group thousands.
bool csv_number(const Csv *csv, const char *cell, double *number);

// The same, with an error that says what is wrong.
bool csv_read_number(const Csv *csv, const char *cell, double *number, Report *report);

// A heading such as "Heat flow.0 (W/m²)" as a name with underscores, and its unit or "".
typedef struct Heading {
    char name[64], unit[64];
} Heading;

Heading csv_heading(const char *cell);

// The same for a cell in a row of units, which needs no brackets.
Heading csv_unit(const char *cell);
