#include "base/parallel.h"

#include "base/float_mode.h"
#include "base/limits.h"
#include "base/maths.h"

#include <omp.h>
#include <stdatomic.h>
#include <unistd.h>

// OpenMP's threads do not survive a fork, and a child that waits for them hangs. The host may have started them, so
// every child of the process that loaded the library works on one thread. Written once, before main.
static pid_t loading_process;

__attribute__((constructor)) static void note_loading_process(void)
{
    loading_process = getpid();
}

int parallel_thread_count(int requested)
{
    if (getpid() != loading_process)
        return 1;
    return min_int(requested > 0 ? requested : omp_get_max_threads(), LIMIT_THREADS);
}

void parallel_for(int threads, size_t count, ParallelJob *job, void *context)
{
    if (threads <= 1 || count <= 1) {
        for (size_t i = 0; i < count; i++)
            job(context, i, 0);
        return;
    }
    atomic_size_t next = 0;
#pragma omp parallel num_threads(threads)
    {
        FloatMode host_mode = float_mode_enter();
        int worker = omp_get_thread_num();
        for (size_t i; (i = atomic_fetch_add_explicit(&next, 1, memory_order_relaxed)) < count;)
            job(context, i, worker);
        float_mode_leave(&host_mode);
    }
}
