#include "cli/json_output.h"

#include "cli/options.h"

#include <math.h>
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

bool print_json(json_t *json)
{
    // Nine digits hold every bit of a float.
    char *text = json ? json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) : NULL;
    json_decref(json);
    if (!text) {
        print_error("out of memory");
        return false;
    }
    puts(text);
    free(text);
    return true;
}
