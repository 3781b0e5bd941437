#include "trace/outlook.h"

#include "base/parallel.h"

#define LIST_LOOK_OUT(suffix, isa) [isa] = look_out_##suffix,
static ParallelJob *const LOOK_OUT[ISA_COUNT] = {FOR_EACH_BACK_END(LIST_LOOK_OUT)};

void outlooks_find(const Lookouts *lookouts, Crew crew)
{
    Lookouts shared = *lookouts;
    parallel_for(parallel_thread_count(crew.threads), (shared.count + LOOKOUTS_A_JOB - 1) / LOOKOUTS_A_JOB,
                 LOOK_OUT[crew.isa], &shared);
}
