#include "support/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

const char *run_program(int status, const char *arguments, ...)
{
    static char output[1 << 16];
    char filled[2048], command[sizeof filled + 32];
    va_list values;
    va_start(values, arguments);
    vsnprintf(filled, sizeof filled, arguments, values);
    va_end(values);
    const char *program = getenv("BOLO_PROGRAM");
    setenv("BOLO", program ? program : "build/bolo", 1);
    setenv("HERE", scratch_path("."), 1);
    snprintf(command, sizeof command, "\"$BOLO\" %s 2>&1", filled);

    FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c)
    ck_assert_ptr_nonnull(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int result = pclose(pipe);
    ck_assert_msg(WIFEXITED(result) && WEXITSTATUS(result) == status, "bolo %s: %.1500s", filled, output);
    return output;
}
