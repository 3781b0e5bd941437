#include "io/os/file.h"

#include "base/ascii.h"
#include "io/os/file_log.h"
#include "io/os/shipped.h"
#include "io/text/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- Reading --------------------------------------------------------------------------------------------------------

// Only a regular file says how long it is. The limit stops one such as /dev/zero before it takes all memory.
enum { FIRST_READ_BYTES = 1 << 16, STREAM_LIMIT_MIB = 512 };

static bool fail_to_read(const char *path, const char *cause, Report *report)
{
    return FAIL(report, BOLO_ERROR_FILE, "cannot read '%s': %s", path, cause);
}

static bool read_to_end(int descriptor, const char *path, Bytes *bytes, Report *report)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_to_read(path, strerror(errno), report);
    if (S_ISDIR(status.st_mode))
        return fail_to_read(path, "it is a folder, not a file", report);
    bool regular = S_ISREG(status.st_mode);

    // Two spare bytes: one to find the end with, and the NUL.
    size_t expected = regular ? (size_t)status.st_size : FIRST_READ_BYTES;
    while (ARRAY_RESERVE(*bytes, (bytes->count > expected ? bytes->count : expected) + 2, report)) {
        ssize_t got = read(descriptor, bytes->items + bytes->count, bytes->capacity - bytes->count - 1);
        if (got == 0)
            return true;
        if (got > 0)
            bytes->count += (size_t)got;
        else if (errno != EINTR)
            return fail_to_read(path, strerror(errno), report);
        if (!regular && bytes->count >> 20 >= STREAM_LIMIT_MIB)
            return FAIL(report, BOLO_ERROR_LIMIT, "cannot read '%s': past the limit of %d MiB for a pipe or device",
                        path, STREAM_LIMIT_MIB);
    }
    return FAIL_AT(report, "cannot read '%s': ", path);
}

bool file_read(const char *path, Bytes *bytes, Report *report)
{
    *bytes = (Bytes){0};
    file_log_note(report->files, path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_read(path, strerror(errno), report);
    bool ok = read_to_end(descriptor, path, bytes, report);
    close(descriptor);
    if (!ok)
        ARRAY_FREE(*bytes);
    return ok;
}

size_t file_peek(const char *path, void *start, size_t size)
{
    struct stat status;
    int descriptor = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return 0;
    bool is_read = read(descriptor, start, size) > 0;
    close(descriptor);
    return is_read ? (size_t)status.st_size : 0;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_names_descriptor(const char *path)
{
    return strncmp(path, "/proc/", strlen("/proc/")) == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

char *file_follow_links(const char *path, Report *report)
{
    enum { MAX_LINKS = 40 };
    char *target = memory_copy_text(path, report);
    for (int links = 0; target && links < MAX_LINKS && !file_names_descriptor(target); links++) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0)
            break;
        char *next = path_beside(target, link, report);
        memory_free(target);
        target = next;
    }
    return target;
}

// ---- Finding --------------------------------------------------------------------------------------------------------

// Finds the file that a name written on another computer, or for another program, stands for.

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

typedef struct Search {
    const char *folder;
    FileLog *log;
    char path[PATH_MAX]; // the latest one tried
} Search;

// Whether folder/nearby/name is a file in some letter case.
static bool try_path(Search *search, const char *nearby, const char *name)
{
    const char *folder = search->folder;
    char *path = search->path;
    size_t length = *name == '/' ? 0 : strlen(folder);
    const char *slash = length && folder[length - 1] != '/' ? "/" : "";
    if (snprintf(path, PATH_MAX, "%.*s%s%s%s", (int)length, folder, slash, nearby, name) >= PATH_MAX || !*name)
        return false;
    file_log_note(search->log, path);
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
static bool search_package(Search *search, const char *name)
{
    static const char *const ABOVE[] = {"", "../", "../../", "../../../"};
    for (const char *const *above = ABOVE; above < ABOVE + COUNT_OF(ABOVE); above++)
        if (try_path(search, *above, name))
            return true;
    const char *inside = after_folder(name);
    for (const char *const *above = ABOVE; inside && above < ABOVE + COUNT_OF(ABOVE); above++)
        if (try_path(search, *above, inside))
            return true;
    return false;
}

static bool search_around(Search *search, const char *name)
{
    const char *scheme_end = strstr(name, "://");
    const char *rest = scheme_end ? scheme_end + strlen("://") : name;
    if (try_path(search, "", rest) || (scheme_end && search_package(search, rest)))
        return true;
    // The more of the name's folders match, the likelier that it is the file meant.
    for (const char *tail = rest + strspn(rest, "/"); tail; tail = after_folder(tail))
        for (size_t i = 0; i < COUNT_OF(NEARBY); i++)
            if (try_path(search, NEARBY[i], tail))
                return true;
    return false;
}

// Turns %20 and the like into their bytes, and tells whether there were any.
static bool decode_percents(char *text)
{
    const char *from = text;
    for (; *from; text++) {
        int high = *from == '%' ? ascii_hex_digit(from[1]) : -1, low = high > 0 ? ascii_hex_digit(from[2]) : -1;
        *text = (char)(low < 0 ? *from : high * 16 + low);
        from += low < 0 ? 1 : 3;
    }
    *text = '\0';
    return text != from;
}

static char *find_shipped(const char *name, Report *report)
{
    char *path = shipped_resolve(name, report);
    if (!path)
        return NULL;
    file_log_note(report->files, path);
    if (file_exists(path))
        return path;
    report_error(report, BOLO_ERROR_FILE, "cannot find the file '%s' (looked for '%s')", name, path);
    memory_free(path);
    return NULL;
}

char *file_find_asset(const char *folder, const char *name, Report *report)
{
    if (is_shipped_name(name))
        return find_shipped(name, report);
    Search search = {.folder = folder ? folder : "", .log = report->files};
    char tidy[PATH_MAX];
    bool found = try_path(&search, "", name);
    if (!found && snprintf(tidy, sizeof tidy, "%s", name) < PATH_MAX) {
        for (char *backslash = tidy; (backslash = strchr(backslash, '\\'));)
            *backslash = '/';
        found = search_around(&search, tidy) || (decode_percents(tidy) && search_around(&search, tidy));
    }
    if (found)
        return memory_copy_text(search.path, report);
    char *path = path_join(search.folder, name, report);
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        report_error(report, BOLO_ERROR_FILE, "'%s' is a folder, not a file", name);
    else if (path)
        report_error(report, BOLO_ERROR_FILE, "cannot find the file '%s' (looked in and around '%s')", name,
                     *search.folder ? search.folder : ".");
    memory_free(path);
    return NULL;
}
