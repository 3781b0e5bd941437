#include "io/os/shipped.h"

#include "base/memory.h"
#include "io/text/path.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char SCHEME[] = "bolo://";

// From an installation's prefix, the build folder or the Python package.
static const char DATA[] = "/share/bolo/data";

bool is_shipped_name(const char *name)
{
    return strncmp(name, SCHEME, strlen(SCHEME)) == 0;
}

// The library or program that holds this code. The kernel has its real path, whatever name it was loaded by.
static void find_own_file(char path[PATH_MAX])
{
    const uintptr_t own = (uintptr_t)SCHEME;
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return;
    for (char line[2 * PATH_MAX], *rest; !*path && fgets(line, sizeof line, maps);) { // FROM-TO ... PATH
        const char *file = strchr(line, '/');
        if (file && strtoull(line, &rest, 16) <= own && own < strtoull(rest + 1, NULL, 16))
            snprintf(path, PATH_MAX, "%.*s", (int)strcspn(file, "\n"), file);
    }
    fclose(maps);
}

// Turns a file's path into that of the data in its folder, or in the nearest one above that has any.
static bool find_data_above(char path[PATH_MAX + sizeof DATA])
{
    for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
        struct stat status;
        memcpy(slash, DATA, sizeof DATA);
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
            return true;
    }
    return false;
}

char *shipped_resolve(const char *name, Report *report)
{
    if (!is_shipped_name(name))
        return memory_copy_text(name, report);
    const char *inside = name + strlen(SCHEME), *chosen = getenv("BOLO_DATA");
    inside += strspn(inside, "/");
    if (chosen && *chosen)
        return path_join(chosen, inside, report);
    char path[PATH_MAX + sizeof DATA] = "";
    find_own_file(path);
    if (find_data_above(path))
        return path_join(path, inside, report);
    report_error(report, BOLO_ERROR_FILE,
                 "cannot find '%s': there is no %s beside Bolo's program or library, or above it; set BOLO_DATA to "
                 "that folder",
                 name, DATA + 1);
    return NULL;
}
