// Reading whole files, and finding the files that other files name.
#pragma once

#include "base/bytes.h"
#include "io/text/path.h"

// Overwrites *bytes, which is empty after a failure. A NUL follows the contents. Pipes work too. Messages name the
// path.
bool file_read(const char *path, Bytes *bytes, Report *report);

// Reads up to `size` bytes from a regular file's start, and returns the whole file's size. Gives 0 for anything else:
// a look into a pipe would end its writer.
size_t file_peek(const char *path, void *start, size_t size);

// Whether there is something other than a folder at `path`.
bool file_exists(const char *path);

// The path of the file that a model or scene in `folder` (NULL or "" for the current one) calls `name`. Forgives
// backslashes, letter case, %20, file:// and model:// URIs, absolute paths from another computer, and files that sit
// in a textures or materials/textures folder nearby. A bolo:// name is taken as it stands: see shipped.h. Fails with
// BOLO_ERROR_FILE and a message that has `name` in it.
char *file_find_asset(const char *folder, const char *name, Report *report);

// Whether both paths lead to one file that is there.
bool file_is_same(const char *a, const char *b);

// Whether it is a path such as /dev/fd/1, which stands for a file that is open already.
bool file_names_descriptor(const char *path);

// Follows links, up to such a path, also to a file that is not there. Free the result with memory_free.
char *file_follow_links(const char *path, Report *report);
