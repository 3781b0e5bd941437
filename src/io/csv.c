#include "io/csv.h"

#include "io/text.h"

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

bool csv_open(Csv *csv, const char *path, Report *report)
{
    *csv = (Csv){.text = text_read(path, report)};
    if (!csv->text)
        return false;
    csv->cursor = csv->text;
    csv->delimiter = find_delimiter(csv->text);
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

// Cuts out the cell at the cursor, without its quotes. *more says whether the row goes on.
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
    *more = *in == csv->delimiter;
    csv->cursor = in + (*in != '\0');
    *out = '\0';
    return text_trim(cell);
}

bool csv_next_row(Csv *csv, Report *report)
{
    csv->cells.count = 0;
    while (*csv->cursor && csv->cells.count == 0) {
        csv->line++;
        if (is_comment(csv->cursor)) {
            text_next_line(&csv->cursor);
            continue;
        }
        for (bool more = true; more;)
            if (!ARRAY_PUSH(csv->cells, next_cell(csv, &more), report))
                return false;
        while (csv->cells.count && !*csv->cells.items[csv->cells.count - 1])
            csv->cells.count--;
    }
    return true;
}

bool csv_number(const Csv *csv, const char *cell, double *number)
{
    const char *comma = strchr(cell, ',');
    if (!comma)
        return text_to_number(cell, number);
    char copy[64];
    bool could_group = csv->delimiter == ',' && strlen(comma) == 4;
    if (could_group || snprintf(copy, sizeof copy, "%s", cell) >= (int)sizeof copy)
        return false;
    copy[comma - cell] = '.';
    return text_to_number(copy, number);
}
