#include "io/syntax/json_values.h"

#include <stdlib.h>
#include <string.h>

json_t *json_from_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_from_text(const char *text)
{
    json_t *json = text ? json_string(text) : json_null();
    char *ascii = json || !text ? NULL : strdup(text);
    if (!ascii)
        return json;
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127)
            *c = '?';
    json = json_string(ascii);
    free(ascii);
    return json;
}

json_t *json_from_doubles(const double *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(list, json_from_number(numbers[i] + 0.0)) != 0) { // never -0
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *json_from_vec3(Vec3 vector)
{
    return json_from_doubles((double[]){vector.x, vector.y, vector.z}, 3);
}
