#include "support/support.h"

#include "base/hash.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch_root[256], scratch_folder[300];
static char paths[1 << 18], warnings[1 << 16];
static size_t paths_used;
static uint64_t random_state;
static bool skipped;

static char *join_path(const char *folder, const char *name)
{
    char *path = paths + paths_used;
    size_t size = (size_t)snprintf(path, sizeof paths - paths_used, "%s/%s", folder, name) + 1;
    for (char *earlier = paths; earlier < path; earlier += strlen(earlier) + 1)
        if (strcmp(earlier, path) == 0)
            return earlier;
    paths_used += size;
    ck_assert_uint_lt(paths_used, sizeof paths);
    return path;
}

const char *scratch_path(const char *name)
{
    return join_path(scratch_folder, name);
}

const char *scratch_file(const char *name, const void *bytes, size_t size)
{
    char *path = join_path(scratch_folder, name);
    for (char *slash = strchr(path + strlen(scratch_folder) + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_file(name, text, strlen(text));
}

const char *optional_data(const char *name)
{
    const char *folder = getenv("BOLO_TEST_DATA");
    const char *path = join_path(folder ? folder : "../shared/data", name);
    if (access(path, R_OK) == 0)
        return path;
    skip_test(path);
    return NULL;
}

void skip_test(const char *needs)
{
    if (!skipped) // the runner counts these lines
        printf("skipped: %s needs %s\n", tcase_name(), needs);
    fflush(stdout);
    skipped = true;
}

bool can_test_isa(Isa isa)
{
    if (!isa_is_usable(isa)) {
        char needs[32];
        snprintf(needs, sizeof needs, "a CPU with %s", ISA_NAMES[isa]);
        skip_test(needs);
    }
    return isa_is_usable(isa);
}

uint64_t random_bits(void)
{
    return hash_combine(0, ++random_state);
}

double random_between(double low, double high)
{
    return low + (high - low) * hash_to_unit(random_bits());
}

void collect_warning(const char *message, void *user)
{
    (void)user;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

const char *collected_warnings(void)
{
    return warnings;
}

static void begin_test(void)
{
    paths_used = random_state = 0;
    skipped = false;
    warnings[0] = '\0';
    snprintf(scratch_folder, sizeof scratch_folder, "%s/XXXXXX", scratch_root);
    ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch_root, sizeof scratch_root, "%s/bolo-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return EXIT_FAILURE;
    }
    TCase *tests = tcase_create("tests");
    tcase_add_checked_fixture(tests, begin_test, NULL);
    add_tests(tests);
    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    // The library uses one thread in a forked child, so forking for each test would leave its threads untested.
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
