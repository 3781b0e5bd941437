#include "base/shared.h"

void *shared_retain(const void *self)
{
    Shared *shared = (Shared *)self;
    if (shared)
        atomic_fetch_add(&shared->owners, 1);
    return shared;
}

void shared_release(const void *self)
{
    Shared *shared = (Shared *)self;
    if (shared && atomic_fetch_sub(&shared->owners, 1) == 1)
        shared->destroy(shared);
}
