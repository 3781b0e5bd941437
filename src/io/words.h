// Lines made of words between blanks, as in OBJ, .mtl and PLY files.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define BLANKS " \t"

// Cuts off the word at *cursor, and moves on to the next one. Returns "" at the end.
char *word_next(char **cursor);

// Trims a line and drops its comment. A # inside a name, as in "Material #25", starts none.
char *words_without_comment(char *line);

// Whether the `length` characters at `word` are a finite number. Exporters that follow the locale write it with a
// decimal comma, which is read too.
bool word_to_number(const char *word, size_t length, double *number);

// Whether `word` starts as one of the C libraries' spellings of NaN and infinity.
bool word_is_not_finite(const char *word);
