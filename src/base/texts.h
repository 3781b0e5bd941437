// A list of strings that it owns. All zero is an empty one.
#pragma once

#include "base/memory.h"

typedef ARRAY(char *) Texts;

// Appends a copy, and returns it.
static inline const char *texts_add(Texts *texts, const char *text, Report *report)
{
    char *copy = ARRAY_RESERVE(*texts, texts->count + 1, report) ? memory_copy_text(text, report) : NULL;
    return copy ? texts->items[texts->count++] = copy : NULL;
}

static inline void texts_free(Texts *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        memory_free(texts->items[i]);
    ARRAY_FREE(*texts);
}
