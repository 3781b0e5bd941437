// Input past these is refused at once, with BOLO_ERROR_LIMIT and a message that names the limit.
#pragma once

enum {
    LIMIT_IMAGE_SIDE = 16384,
    LIMIT_HEIGHT_MAP_SIDE = 32768,
    LIMIT_MODEL_TRIANGLES = 200000000,
    LIMIT_MODEL_EXTENT = 1000000000, // in its own units; far past it, areas overflow a float
    LIMIT_OBJECTS = 1000000,
    LIMIT_LINE_BYTES = 1 << 20,
    LIMIT_NESTING = 64,
    LIMIT_THREADS = 1024,
};
