// The conformance set: scenes that each isolate one rule, and then scenes in which rules meet.
#pragma once

#include "base/memory.h"

typedef struct Rule {
    char *name;      // its file's, without the extension
    char *path;      // of the scene
    char *statement; // the scene's first line, if that is a comment; or else ""
} Rule;

// All zero is none. Free them even after a failure.
typedef ARRAY(Rule) Rules;

// Writes the built-in set into `folder`, and lists it with the rules that others build on first.
bool rules_unpack(const char *folder, Rules *rules, Report *report);

// Lists the .ini files in `folder` by name. A folder without any is an error.
bool rules_read(const char *folder, Rules *rules, Report *report);

void rules_free(Rules *rules);
