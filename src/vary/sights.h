// What a scene's cameras see at time 0, for the scatters that fill their pictures.
#pragma once

#include "raster/view.h"
#include "scene/scene.h"
#include "sensor/optics.h"

typedef struct Sight {
    View view; // before distortion
    Lens lens;
    bool is_carried; // it goes where [camera] goes, and so needs no room of its own
} Sight;

// One for each camera that takes frames, with [camera] first.
typedef ARRAY(Sight) Sights;

// Free them even after a failure.
bool sights_survey(Sights *sights, const Scene *scene, Report *report);

// One of the `lens.pane_count` pinhole views that together hold all of the picture.
View sight_pane(const Sight *sight, int index);

// Whether a point is in the picture. With a radius, whether a part of that ball may be.
bool sight_shows(const Sight *sight, Vec3 centre, double radius);
