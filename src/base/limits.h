// Input past these is refused at once, with BOLO_ERROR_LIMIT and a message that names the limit.
#pragma once

enum {
    LIMIT_IMAGE_SIDE = 16384,
    LIMIT_HEIGHT_MAP_SIDE = 32768,
    LIMIT_TERRAIN_SIZE = 10000000,  // metres a side
    LIMIT_TERRAIN_HEIGHT = 1000000, // metres above or below 0
    LIMIT_ROAD_EXTENT = 1000000000, // metres from the world's origin
    LIMIT_MODEL_TRIANGLES = 200000000,
    LIMIT_MODEL_EXTENT = 1000000000, // in its own units; far past it, areas overflow a float
    LIMIT_GLTF_MEGABYTES = 256,      // that a glTF file may unpack to, and besides
    LIMIT_GLTF_GROWTH = 256,         // this many times its stored size
    LIMIT_OBJECTS = 1000000,
    LIMIT_POSE_GIGABYTES = 8, // of the posed copies of a scene's animated models
    LIMIT_TREES = 10000000,
    LIMIT_TREE_SITES = 1000000000, // the trees that a terrain would hold at a forest density of 1
    LIMIT_TUFTS_PER_SQUARE_METRE = 400,
    LIMIT_DEFINITIONS = 10000, // templates, presets or classes in one file, each found by a search
    LIMIT_CAMERAS = 64,
    LIMIT_CAMERA_NAME = 100, // bytes
    LIMIT_DRAW_SECTIONS = 1000,
    LIMIT_STREET_PAIRS = 10000000, // of a street's piece and another in one cell, each tried for a junction
    LIMIT_PAVING = 40000000,       // points of the pavements that are sampled, each times the pieces of road near it
    LIMIT_TRAVEL_SECONDS = 120,    // for which the copies of a draw move
    LIMIT_TRAVEL_SPEED = 400,      // m/s
    LIMIT_BASE_DEPTH = 16,         // scene files under one
    LIMIT_PRESET_DEPTH = 1000,
    LIMIT_LINE_BYTES = 1 << 20,
    LIMIT_NESTING = 64,
    LIMIT_THREADS = 1024,
};
