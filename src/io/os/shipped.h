// The files that come with Bolo, which a scene names as bolo://street.ini.
#pragma once

#include "base/report.h"

bool is_shipped_name(const char *name);

// Where such a name leads, whether or not a file is there; for any other name, a copy of it. Fails if Bolo's data
// folder cannot be found. Free the result with memory_free.
char *shipped_resolve(const char *name, Report *report);
