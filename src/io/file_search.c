// Finds the file that a name written on another computer, or for another program, stands for.
#include "io/file.h"
#include "io/text.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

// Where models keep their images, from the model's folder, the likeliest first. Gazebo has meshes/ beside
// materials/textures/.
static const char *const NEARBY[] = {"", "textures/", "materials/textures/", "../materials/textures/", "../textures/"};

// Respells the last name in `path` as its folder has it. Of several spellings the first in byte order wins, so that
// the result does not depend on the file system's order.
static bool match_case(char *path)
{
    if (access(path, F_OK) == 0)
        return true;
    char *name = path + (path_name(path) - path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (text_equal_fold(entry->d_name, name) && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name));
            found = true;
        }
    }
    closedir(listing);
    return found;
}

// Whether folder/nearby/name is a file in some letter case. If so, `path` holds it.
static bool try_path(const char *folder, const char *nearby, const char *name, char path[PATH_MAX])
{
    size_t length = *name == '/' ? 0 : strlen(folder);
    const char *slash = length && folder[length - 1] != '/' ? "/" : "";
    if (snprintf(path, PATH_MAX, "%.*s%s%s%s", (int)length, folder, slash, nearby, name) >= PATH_MAX || !*name)
        return false;
    for (char *end = strchr(path + length + 1, '/'); end; end = strchr(end + 1, '/')) {
        *end = '\0';
        bool found = match_case(path);
        *end = '/';
        if (!found)
            return false;
    }
    return match_case(path) && file_exists(path);
}

// What follows the first folder, or NULL.
static const char *after_folder(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? slash + strspn(slash, "/") : NULL;
}

// model://car/meshes/a.png counts from the package's root, which holds `folder` or is beside one that does.
static bool search_package(const char *folder, const char *name, char path[PATH_MAX])
{
    static const char *const ABOVE[] = {"", "../", "../../", "../../../"};
    for (const char *const *above = ABOVE; above < ABOVE + COUNT_OF(ABOVE); above++)
        if (try_path(folder, *above, name, path))
            return true;
    const char *inside = after_folder(name);
    for (const char *const *above = ABOVE; inside && above < ABOVE + COUNT_OF(ABOVE); above++)
        if (try_path(folder, *above, inside, path))
            return true;
    return false;
}

static bool search(const char *folder, const char *name, char path[PATH_MAX])
{
    const char *scheme_end = strstr(name, "://");
    const char *rest = scheme_end ? scheme_end + strlen("://") : name;
    if (try_path(folder, "", rest, path) || (scheme_end && search_package(folder, rest, path)))
        return true;
    // The more of the name's folders match, the likelier that it is the file meant.
    for (const char *tail = rest + strspn(rest, "/"); tail; tail = after_folder(tail))
        for (size_t i = 0; i < COUNT_OF(NEARBY); i++)
            if (try_path(folder, NEARBY[i], tail, path))
                return true;
    return false;
}

static int hex_digit(char c)
{
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'f' ? c - 'a' + 10
           : c >= 'A' && c <= 'F' ? c - 'A' + 10
                                  : -1;
}

// Turns %20 and the like into their bytes, and tells whether there were any.
static bool decode_percents(char *text)
{
    const char *from = text;
    for (; *from; text++) {
        int high = *from == '%' ? hex_digit(from[1]) : -1, low = high > 0 ? hex_digit(from[2]) : -1;
        *text = (char)(low < 0 ? *from : high * 16 + low);
        from += low < 0 ? 1 : 3;
    }
    *text = '\0';
    return text != from;
}

char *file_find_asset(const char *folder, const char *name, Report *report)
{
    folder = folder ? folder : "";
    char path[PATH_MAX], tidy[PATH_MAX];
    bool found = try_path(folder, "", name, path);
    if (!found && snprintf(tidy, sizeof tidy, "%s", name) < PATH_MAX) {
        for (char *backslash = tidy; (backslash = strchr(backslash, '\\'));)
            *backslash = '/';
        found = search(folder, tidy, path) || (decode_percents(tidy) && search(folder, tidy, path));
    }
    if (found)
        return memory_copy_text(path, report);
    report_error(report, BOLO_ERROR_FILE, "cannot find the file '%s' (looked in and around '%s')", name,
                 *folder ? folder : ".");
    return NULL;
}
