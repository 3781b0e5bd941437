// Sets the copies and the camera of a draw going, and keeps them clear of each other and of all that stands.
//
// A draw only notes who may travel. Their journeys are worked out when a later time is first asked for, from what was
// noted, so neither the order of frames nor later changes to the scene show in them.
#pragma once

#include "vary/room.h"

// What a scatter says of one traveller.
typedef struct Departure {
    Vec3 start;
    bolo_id id, mount;   // 0 for the camera, and for none
    Footprint footprint; // whose `ahead` is the way that it sets out
    size_t occupant;     // its place in the room, or NO_INDEX
    double speed;        // m/s. NaN leaves it to its animation, or else to
    double usual_speed;
    bool is_by_road;
    Ground ground;
    double lean_reach; // as a Journey's
} Departure;

// Gives it a journey in the scene, and returns that one's number; or 0 after an error.
uint32_t traffic_add(Scene *scene, const Departure *departure, Report *report);

// Once all are added and the scene is prepared. Takes over the room, and leaves it empty.
void traffic_close(Scene *scene, Room *room);

// Makes any journeys of the scene reach `time`. They end at LIMIT_TRAVEL_SECONDS.
bool traffic_run(const Scene *scene, double time, Report *report);
