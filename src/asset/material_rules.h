// Finds the [material] sections that match a material without trying them all.
#pragma once

#include "asset/material.h"

// Brings `patterns` up to date with the sections that were added.
bool rules_index(MaterialLibrary *rules, Report *report);

// The first section from index `from` on that matches, or NO_INDEX. The index must be up to date. `object_name` is NULL
// for an object without a name.
size_t rules_next_match(const MaterialLibrary *rules, const char *object_name, const char *material_name, size_t from);
