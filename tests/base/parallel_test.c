#include "base/parallel.h"

#include "base/float_mode.h"
#include "base/limits.h"
#include "support/float_modes.h"
#include "support/support.h"

#include <float.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 5, JOBS = 3000 };

typedef struct Tally {
    atomic_int runs[JOBS], busy[THREADS], clashes, arrived, in_default_mode;
} Tally;

static void count_run(void *context, size_t index, int worker)
{
    Tally *tally = context;
    tally->clashes += tally->busy[worker]++;
    tally->runs[index]++;
    tally->busy[worker]--;
}

static bool runs_each_job_once(int threads, size_t count)
{
    Tally tally = {0};
    parallel_for(threads, count, count_run, &tally);
    for (size_t i = 0; i < JOBS; i++)
        if (tally.runs[i] != (i < count))
            return false;
    return tally.clashes == 0;
}

START_TEST(each_job_runs_once)
{
    for (int threads = 1; threads <= THREADS; threads++)
        for (size_t count = 0; count <= JOBS; count = 3 * count + 1)
            ck_assert(runs_each_job_once(threads, count));
}
END_TEST

START_TEST(thread_counts_are_limited)
{
    ck_assert_int_ge(parallel_thread_count(0), 1);
    ck_assert_int_eq(parallel_thread_count(7), 7);
    ck_assert_int_eq(parallel_thread_count(1000000), LIMIT_THREADS);
}
END_TEST

START_TEST(a_forked_child_does_not_wait_for_its_parents_threads)
{
    ck_assert(runs_each_job_once(THREADS, JOBS));
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGALRM, SIG_DFL);
        alarm(20);
        _exit(!runs_each_job_once(parallel_thread_count(THREADS), JOBS));
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}
END_TEST

static void disturb_float_mode(void)
{
    set_float_mode(FE_UPWARD, FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
}

static bool is_default_mode(void)
{
    volatile float one = 1, tiny = FLT_MIN;
    volatile float sum = one + tiny, subnormal = tiny / 4;
    return sum == 1 && subnormal * 4 == tiny;
}

START_TEST(the_float_mode_is_set_and_put_back)
{
    disturb_float_mode();
    FloatMode host = float_mode_enter();
    bool inside = is_default_mode();
    float_mode_leave(&host);
    bool after = is_default_mode();
    int rounding = fegetround();
    fesetenv(FE_DFL_ENV);
    ck_assert(inside && !after && rounding == FE_UPWARD);
}
END_TEST

// Waits a while for the other jobs, so that each gets a thread of its own.
static void check_mode(void *context, size_t index, int worker)
{
    (void)index, (void)worker;
    Tally *tally = context;
    tally->arrived++;
    for (int i = 0; i < 2000 && tally->arrived < THREADS; i++)
        usleep(1000);
    tally->in_default_mode += is_default_mode();
}

START_TEST(workers_compute_in_the_default_mode_and_restore_the_hosts)
{
    int disturbed = 0, restored = 0;
    disturb_float_mode(); // LLVM's threads take the caller's mode, while GNU's keep their own
#pragma omp parallel num_threads(THREADS) reduction(+ : disturbed)
    {
        disturb_float_mode();
        disturbed++;
    }
    FloatMode host = float_mode_enter();
    Tally tally = {0};
    parallel_for(THREADS, THREADS, check_mode, &tally);
    float_mode_leave(&host);
#pragma omp parallel num_threads(THREADS) reduction(+ : restored)
    {
        restored += !is_default_mode();
        fesetenv(FE_DFL_ENV);
    }
    fesetenv(FE_DFL_ENV);
    ck_assert_int_eq(tally.in_default_mode, THREADS);
    ck_assert_int_eq(restored, disturbed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_job_runs_once);
    tcase_add_test(tests, thread_counts_are_limited);
    tcase_add_test(tests, a_forked_child_does_not_wait_for_its_parents_threads);
    tcase_add_test(tests, the_float_mode_is_set_and_put_back);
    tcase_add_test(tests, workers_compute_in_the_default_mode_and_restore_the_hosts);
}
