// Rectangles of pixels.
#pragma once

#include "base/maths.h"

#include <stdbool.h>

// From (left, top) up to but not including (right, bottom).
typedef struct Rect {
    int left, top, right, bottom;
} Rect;

static inline Rect rect_sized(int left, int top, int width, int height)
{
    return (Rect){left, top, left + width, top + height};
}

static inline int rect_width(Rect rect)
{
    return rect.right - rect.left;
}

static inline int rect_height(Rect rect)
{
    return rect.bottom - rect.top;
}

static inline bool rect_is_empty(Rect rect)
{
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline bool rect_holds(Rect rect, int x, int y)
{
    return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

// Negative margins grow it.
static inline Rect rect_inset(Rect rect, int x, int y)
{
    return (Rect){rect.left + x, rect.top + y, rect.right - x, rect.bottom - y};
}

static inline Rect rect_intersect(Rect a, Rect b)
{
    return (Rect){max_int(a.left, b.left), max_int(a.top, b.top), min_int(a.right, b.right),
                  min_int(a.bottom, b.bottom)};
}

// Around both, of which neither is empty.
static inline Rect rect_union(Rect a, Rect b)
{
    return (Rect){min_int(a.left, b.left), min_int(a.top, b.top), max_int(a.right, b.right),
                  max_int(a.bottom, b.bottom)};
}

static inline bool rect_overlaps(Rect a, Rect b)
{
    return !rect_is_empty(rect_intersect(a, b));
}
