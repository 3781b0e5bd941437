// Text files that are compiled in.
#pragma once

// Declares `symbol` as the text of a file, whose path counts from the project's root.
#define EMBED_TEXT(symbol, path)                                                                           \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol ":\n.incbin \"" path \
            "\"\n.byte 0\n.popsection");                                                                   \
    extern const char(symbol)[] __attribute__((visibility("hidden")))
