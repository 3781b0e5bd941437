// The key `like`, by which a [scatter] or a [row] starts from another.
#pragma once

#include "scene/draw_sections.h"

// Gives a section the lines of the one named, as a base would, and moves it in front of that. `folder` is that
// of the file being read. Returns the section's new address, or NULL.
DrawSection *draw_section_liken(DrawSections *all, DrawSection *section, const char *name, const char *folder,
                                Report *report);
