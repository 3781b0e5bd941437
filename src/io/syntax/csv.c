#include "io/syntax/csv.h"

#include "io/text/text.h"

#include <stdio.h>
#include <string.h>

// Starts with '#', but not as a spreadsheet's #N/A or #DIV/0! does.
static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    size_t word = strspn(line, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ0/");
    return *line == '#' && strncmp(line, "#N/A", 4) != 0 && !(word > 1 && line[word] && strchr("!?", line[word]));
}

// From the last row with a digit, since the first may be a title. Commas come last, since they may be decimal.
static char find_delimiter(const char *text)
{
    const char *row = text;
    for (const char *line = text; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        row = strcspn(line, "0123456789\n") < length && !is_comment(line) ? line : row;
        line += length;
    }
    size_t length = strcspn(row, "\n");
    while (length && strchr(" \t", row[length - 1]))
        length--;
    for (const char *delimiter = ";\t,"; *delimiter; delimiter++) {
        const char *found = memchr(row, *delimiter, length);
        if (found && !(*delimiter == '\t' && found > row && found[-1] == ','))
            return *delimiter;
    }
    return ' ';
}

static const char DIGITS[] = "0123456789";

// Whether the mark in a number stands as in 1,234 or -12.500.
static bool could_group_thousands(const char *number, const char *mark)
{
    number += *number == '-' || *number == '+';
    return *number != '0' && mark > number && mark - number <= 3 && strspn(mark + 1, DIGITS) == 3 &&
           !(mark[4] == 'e' || mark[4] == 'E');
}

// From the last number whose mark cannot group thousands, since a heading may be written otherwise.
static char find_decimal_mark(const char *text, char delimiter)
{
    if (delimiter == ',')
        return '.';
    const char ends[] = {delimiter, '\n', '\0'};
    char found = 0;
    while (*text) {
        const char *number = text + strspn(text, " \"+-"), *mark = number + strspn(number, DIGITS);
        if (mark > number && (*mark == '.' || *mark == ',') && !could_group_thousands(number, mark)) {
            size_t decimals = strspn(mark + 1, DIGITS);
            if (decimals && strchr(";\t\n\" ", mark[1 + decimals]))
                found = *mark;
        }
        text += is_comment(text) ? strcspn(text, "\n") : strcspn(text, ends);
        text += *text != '\0';
    }
    return found;
}

bool csv_open(Csv *csv, const char *path, Report *report)
{
    *csv = (Csv){.text = text_read(path, report)};
    if (!csv->text)
        return false;
    csv->cursor = csv->text;
    csv->delimiter = find_delimiter(csv->text);
    csv->decimal_mark = find_decimal_mark(csv->text, csv->delimiter);
    if (strncmp(csv->text, "sep=", 4) == 0) { // Excel's hint
        text_next_line(&csv->cursor);
        csv->line++;
    }
    return true;
}

void csv_close(Csv *csv)
{
    memory_free(csv->text);
    ARRAY_FREE(csv->cells);
}

// Cuts out the cell at the cursor, without its quotes. *more says whether the row goes on. NULL if a quote is left
// open.
static char *next_cell(Csv *csv, bool *more)
{
    char *in = csv->cursor + strspn(csv->cursor, " "), *cell = in, *out = in;
    bool quoted = *in == '"';
    for (in += quoted; *in && (quoted || (*in != csv->delimiter && *in != '\n')); in++) {
        if (quoted && *in == '"' && in[1] != '"') {
            quoted = false;
            continue;
        }
        in += quoted && *in == '"';
        csv->line += *in == '\n';
        *out++ = *in;
    }
    if (quoted)
        return NULL;
    *more = *in == csv->delimiter;
    csv->cursor = in + (*in != '\0');
    *out = '\0';
    return text_trim(cell);
}

static bool read_cells(Csv *csv, Report *report)
{
    size_t line = csv->line;
    for (bool more = true; more;) {
        char *cell = next_cell(csv, &more);
        if (!cell) {
            csv->line = line;
            return FAIL(report, BOLO_ERROR_INPUT, "a quote on line %zu is never closed", line);
        }
        if (!ARRAY_PUSH(csv->cells, cell, report))
            return false;
    }
    return true;
}

bool csv_next_row(Csv *csv, Report *report)
{
    csv->cells.count = 0;
    while (*csv->cursor && csv->cells.count == 0) {
        csv->line++;
        if (is_comment(csv->cursor)) {
            csv->comment = text_next_line(&csv->cursor);
            continue;
        }
        if (!read_cells(csv, report))
            return false;
        while (csv->cells.count && !*csv->cells.items[csv->cells.count - 1])
            csv->cells.count--;
    }
    return true;
}

bool csv_number(const Csv *csv, const char *cell, double *number)
{
    const char *mark = strpbrk(cell, ".,");
    // Semicolons part the cells where the comma is decimal, which speaks for it if no number does.
    bool is_decimal = mark && (csv->decimal_mark ? *mark == csv->decimal_mark : *mark == '.' || csv->delimiter == ';');
    if (mark && !is_decimal && could_group_thousands(cell, mark))
        return false;
    if (!mark || *mark == '.')
        return text_to_number(cell, number);
    char copy[64];
    if (snprintf(copy, sizeof copy, "%s", cell) >= (int)sizeof copy)
        return false;
    copy[mark - cell] = '.';
    return text_to_number(copy, number);
}

bool csv_read_number(const Csv *csv, const char *cell, double *number, Report *report)
{
    if (csv_number(csv, cell, number))
        return true;
    bool is_grouped = strpbrk(cell, DIGITS) && !cell[strspn(cell, "0123456789+-.,' ")] && strpbrk(cell, ".,' ");
    return FAIL(report, BOLO_ERROR_INPUT, "'%.100s' is not a plain number such as -1234.5%s", cell,
                is_grouped ? "; write it without a thousands separator" : "");
}

Heading csv_heading(const char *cell)
{
    Heading heading;
    int length = (int)strcspn(cell, "([");
    const char *unit = cell + length + (cell[length] != '\0');
    unit += strspn(unit, " ");
    snprintf(heading.name, sizeof heading.name, "%.*s", length, cell);
    snprintf(heading.unit, sizeof heading.unit, "%.*s", (int)strcspn(unit, ")]"), unit);
    text_trim(heading.unit);
    for (char *space = strchr(text_trim(heading.name), ' '); space; space = strchr(space, ' '))
        *space = '_';
    return heading;
}

Heading csv_unit(const char *cell)
{
    Heading heading = csv_heading(cell);
    if (!*heading.unit)
        snprintf(heading.unit, sizeof heading.unit, "%s", cell);
    return heading;
}
