// Runs the program as a user does, through a shell.
#pragma once

#include "support/support.h"

// Runs `bolo ARGUMENTS`, in which $BOLO is the program and $HERE the test's folder, and fails the test unless it exits
// with `status`. Gives what it printed on both streams, which lasts until the next call.
PRINTF_LIKE(2) const char *run_program(int status, const char *arguments, ...);
