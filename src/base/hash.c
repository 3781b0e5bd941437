#include "base/hash.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes, texels and file formats assume little-endian words");

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    hash = hash_combine(hash, size);
    for (size_t left = size; left > 0;) {
        uint64_t word = 0;
        size_t taken = left < sizeof word ? left : sizeof word;
        memcpy(&word, next, taken);
        hash = hash_combine(hash, word);
        next += taken;
        left -= taken;
    }
    return hash;
}
