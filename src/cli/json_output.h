// What the commands that write JSON have in common.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// JSON's null for a number that is not finite.
json_t *json_from_number(double number);

// JSON's null for NULL. Text that is not UTF-8 gets a question mark for each byte beyond ASCII.
json_t *json_from_text(const char *text);

// Takes over `json`, which is NULL if memory ran out. False after printing an error.
bool print_json(json_t *json);
