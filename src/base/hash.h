// Hashes with the same value on every machine. Not cryptographic.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A bijection in which every input bit reaches every output bit (the SplitMix64 finaliser).
static inline uint64_t hash_mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t value)
{
    return hash_mix(hash + 0x9e3779b97f4a7c15U + hash_mix(value));
}

// A hash as a number in [0, 1).
static inline double hash_to_unit(uint64_t hash)
{
    return (double)(hash >> 11) * 0x1p-53;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
