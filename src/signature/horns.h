// Tells an animal's horns, antlers and tusks from the other thin parts of its head.
#pragma once

#include "signature/head.h"
#include "signature/patches.h"

typedef struct Horns {
    bool has_spur[MOST_SPURS + 1]; // by their numbers in its bulk
} Horns;

Horns horns_find(const Patches *patches, const Bulk *bulk, const Head *head);
