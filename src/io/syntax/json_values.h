// Numbers and text as JSON. Each returns NULL without memory.
#pragma once

#include "base/linear.h"

#include <jansson.h>

// JSON's null for a number that is not finite.
json_t *json_from_number(double number);
json_t *json_from_doubles(const double *numbers, size_t count);
json_t *json_from_vec3(Vec3 vector);

// JSON's null for NULL. Text that is not UTF-8 gets a question mark for each byte beyond ASCII.
json_t *json_from_text(const char *text);
