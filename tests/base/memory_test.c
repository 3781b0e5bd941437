#include "base/memory.h"

#include "base/shared.h"
#include "support/support.h"

START_TEST(blocks_are_zeroed_aligned_and_padded)
{
    static const char ZEROS[200 + CACHE_LINE];
    Report report = {0};
    for (size_t size = 0; size <= 200; size++) {
        char *block = memory_alloc(size, 1, &report);
        ck_assert_ptr_nonnull(block);
        ck_assert_uint_eq((uintptr_t)block % CACHE_LINE, 0);
        ck_assert_mem_eq(block, ZEROS, size + CACHE_LINE);
        memset(block, 0xff, size);
        memory_free(block);
    }
    memory_free(NULL);
    char *copy = memory_copy_text("text", &report);
    ck_assert_str_eq(copy, "text");
    memory_free(copy);
}
END_TEST

START_TEST(impossible_sizes_are_errors)
{
    Report report = {0};
    ck_assert_ptr_null(memory_alloc(SIZE_MAX / 2 + 2, 2, &report));
    ck_assert_ptr_null(memory_alloc(SIZE_MAX - 10, 1, &report));
    ck_assert_int_eq(report.status, BOLO_ERROR_MEMORY);
    ASSERT_CONTAINS(report.message, "out of memory");
}
END_TEST

START_TEST(arrays_keep_their_items_through_growth_and_failure)
{
    ARRAY(int) array = {0};
    Report report = {0};
    for (int i = 0; i < 1000; i++)
        ASSERT_OK(ARRAY_PUSH(array, 3 * i, &report), report);
    ck_assert(!ARRAY_RESERVE(array, SIZE_MAX / 2, &report));
    ck_assert_uint_eq(array.count, 1000);
    ck_assert_uint_lt(array.capacity, 2000);
    for (int i = 0; i < 1000; i++)
        ck_assert_int_eq(array.items[i], 3 * i);
    ARRAY_FREE(array);
    ck_assert(!array.items && !array.count && !array.capacity);
}
END_TEST

typedef struct Counted {
    Shared shared;
    int destroyed;
} Counted;

static void count_destruction(void *self)
{
    ((Counted *)self)->destroyed++;
}

START_TEST(the_last_owner_destroys)
{
    Counted counted = {0}, *holder = NULL;
    shared_init(&counted.shared, count_destruction);
    SHARED_ASSIGN(holder, &counted);
    shared_release(&counted);
    SHARED_ASSIGN(holder, &counted);
    ck_assert_int_eq(counted.destroyed, 0);
    SHARED_ASSIGN(holder, NULL);
    ck_assert_int_eq(counted.destroyed, 1);
}
END_TEST

START_TEST(long_messages_are_cut_and_keep_their_place)
{
    Report report = {0};
    report_error(&report, BOLO_ERROR_INPUT, "bad%5000d", 1);
    report_prefix(&report, "%s:%d: ", "a.ini", 3);
    ck_assert_mem_eq(report.message, "a.ini:3: bad ", 13);
    ck_assert_uint_eq(strlen(report.message), sizeof report.message - 1);

    report_warning(&report, "dropped");
    report.warning_handler = collect_warning;
    report_warning(&report, "kept %d", 1);
    ck_assert_str_eq(collected_warnings(), "kept 1\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, blocks_are_zeroed_aligned_and_padded);
    tcase_add_test(tests, impossible_sizes_are_errors);
    tcase_add_test(tests, arrays_keep_their_items_through_growth_and_failure);
    tcase_add_test(tests, the_last_owner_destroys);
    tcase_add_test(tests, long_messages_are_cut_and_keep_their_place);
}
