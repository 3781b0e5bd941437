// Parts of scenes for tests of the physical model.
#pragma once

#define PHYSICAL "[environment]\nmodel = physical\nlatitude = 45\nlongitude = 0\n"
#define NOON PHYSICAL "time = 2024-06-21T12:00Z\n"
#define NIGHT PHYSICAL "time = 2024-06-21T23:30Z\n"
#define ROAD "[terrain]\ncover = road\n"
#define EVEN "[material terrain/*]\nunevenness = 0\n"
