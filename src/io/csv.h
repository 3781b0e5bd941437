// Tables as spreadsheets and scripts save them: cells apart by commas, semicolons, tabs or spaces, perhaps in quotes.
#pragma once

#include "base/memory.h"

typedef struct Csv {
    char *text, *cursor;
    char delimiter;      // ' ' for runs of spaces
    size_t line;         // where the current row ends
    ARRAY(char *) cells; // of the current row, trimmed, without the empty ones at its end
} Csv;

// Close it even if this fails.
bool csv_open(Csv *csv, const char *path, Report *report);
void csv_close(Csv *csv);

// Reads the next row that is neither blank nor a # comment. After the last, there are no cells.
bool csv_next_row(Csv *csv, Report *report);

// Whether a cell is a finite number. A comma inside one is its decimal comma, unless it could group thousands.
bool csv_number(const Csv *csv, const char *cell, double *number);
