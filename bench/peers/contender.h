// One renderer in the race. Each has its own copy of the scene, so that none finds shadows or grass that another made.
#pragma once

#include "api/renderer.h"

enum { ABOUT_SIZE = 160 };

typedef struct Contender {
    bolo_renderer *renderer;
    int threads;
    Isa isa;                // for Bolo alone
    bolo_frame_def frame;   // the next to draw, for which the scene is posed
    void *state;            // the engine's
    char about[ABOUT_SIZE]; // its name and version, from `open`
} Contender;

// Shares of a picture's pixels, held against Bolo's.
typedef struct Likeness {
    double same;
    double wrong; // those that differ in a way that the engine's known shortcuts do not explain
} Likeness;

// Only `draw` is timed. `prepare` and `close` may be NULL, and `close` may follow an `open` that failed.
typedef struct Engine {
    bool (*open)(Contender *contender, Report *report);
    bool (*draw)(Contender *contender, Report *report);
    bool (*prepare)(Contender *contender, Report *report); // before each `draw`
    bool (*compare)(Contender *contender, const bolo_frame *reference, Likeness *likeness, Report *report);
    void (*close)(Contender *contender);
} Engine;

// The second needs a current OpenGL context.
extern const Engine BOLO_ENGINE, LLVMPIPE_ENGINE, EMBREE_ENGINE;

// Lets threads that spin while they wait for work fall asleep.
void let_threads_rest(void);

static inline size_t frame_pixels(const bolo_frame *frame)
{
    return (size_t)frame->width * (size_t)frame->height;
}
