// Reference counts for what several owners share and nobody changes: images, models, tables.
#pragma once

#include "base/report.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// The first member of a shared struct.
typedef struct Shared {
    atomic_size_t owners;
    void (*destroy)(void *self);
} Shared;

// The creator is the first owner.
static inline void shared_init(Shared *shared, void (*destroy)(void *self))
{
    atomic_init(&shared->owners, 1);
    shared->destroy = destroy;
}

// A zeroed shared struct that ends in an array and points to nothing.
void *shared_create_block(size_t header_size, size_t count, size_t item_size, Report *report);

// Returns its argument. These all accept NULL.
void *shared_retain(const void *self);
void shared_release(const void *self);

// Then nobody else can come by it again.
static inline bool shared_has_one_owner(const void *self)
{
    return atomic_load_explicit(&((Shared *)self)->owners, memory_order_relaxed) == 1;
}

// A number above 0 and above all that came before, in the whole process. It tells one state of a thing from any other,
// where an address could be used again.
uint64_t next_revision(void);

// Makes `holder`, a pointer to a shared struct, an owner of `value` in place of what it held.
#define SHARED_ASSIGN(holder, value) (shared_retain(value), shared_release(holder), (holder) = (value))
