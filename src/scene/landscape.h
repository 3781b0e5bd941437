// The terrain with its water and plants, ready to draw.
#pragma once

#include "scene/plants.h"
#include "scene/terrain.h"

// Grass is drawn up to this many metres from the eye.
#define TUFT_RANGE 20.0

typedef struct Landscape {
    const Terrain *terrain;
    Plants trees;
    // The grass in a window that holds all within TUFT_RANGE of the eye and moves in steps. A tuft's place and shape
    // depend on the scene alone. `tuft_window` differs whenever the list does.
    Plants tufts;
    uint64_t tuft_window;
} Landscape;

// Moves the window of grass, if need be. `eye` is in the world. Allocates only the first time.
bool landscape_place_tufts(Landscape *landscape, Vec3 eye, int threads, Report *report);

// The height in the world of the ground, or of the water over it. 0 for a NULL landscape.
double landscape_height(const Landscape *landscape, double x, double y);
