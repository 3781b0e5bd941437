// The measures of a person's body and clothes. Points and lengths are those of the figure's own frame.
#pragma once

#include "signature/figure.h"
#include "signature/patches.h"

typedef struct Build {
    const Specimen *specimen;
    const Patches *patches;
    Figure figure;
    double neck;
    double hem;          // of a long top
    double waistline;    // where the upper clothes end
    double skirt_hem;    // infinite without a skirt
    double stoutness[2]; // how far its thighs reach past a slim one's, to the left and to the right
    Vec3 gaze;           // level, and of unit length
    Extent head;         // turned to face +x
    Extent jaw;          // likewise, its lowest part
    Vec3 chest;
} Build;

// With a long top and trousers. What is named as the part `bag` is none of it. The patches must outlive it.
void build_measure(Build *build, const Patches *patches, bool names_face, int bag);

// For clothes that no name tells.
void build_find_hems(Build *build);

// From the specimen's frame.
static inline Vec3 on_figure(const Build *build, Vec3 at)
{
    return figure_place(&build->figure, at);
}

// From the figure's frame to one in which the head faces +x.
static inline Vec3 on_head(const Build *build, Vec3 at)
{
    return along_gaze(build->gaze, at);
}

// From its middle, as if its hips were slim.
double sideways(const Build *build, Vec3 at);

double from_neck(const Build *build, Vec3 at);
bool is_on_head(const Build *build, Vec3 at);
bool is_front_of_face(const Build *build, Vec3 at);

// Above a line from the brow to the nape, or a brim.
bool is_under_hair(const Build *build, Vec3 at);
