// The console's calls. Their names and arguments are frozen: scripts depend on them.
#include "api/renderer.h"
#include "api/set_keys.h"
#include "app/console/console_lua.h"
#include "io/text/path.h"
#include "io/text/text.h"

#include <string.h>

// ---- How Lua reaches the calls --------------------------------------------------------------------------------------

// Makes the table of calls into Lua functions, methods and help; and the dot commands, which hand out their owners.

#define HANDLE_TYPE "handle"

static const struct {
    const char *prefix, *noun;
} OWNERS[] = {
    [OWNER_NONE] = {"", ""},
    [OWNER_FRAME_BUFFER] = {"f.", "frame buffer"},
    [OWNER_OBJECT] = {"c.", "object"},
    [OWNER_INSTANCE] = {"g.", "instance"},
};

enum { DOT_BIND, DOT_CURRENT };
const char *const DOT_COMMANDS[] = {[DOT_BIND] = "bind", [DOT_CURRENT] = "current", NULL};

static const struct {
    const char *usage, *help;
} DOT_HELP[] = {
    [DOT_BIND] = {".bind f fb", "Names the frame buffer f."},
    [DOT_CURRENT] = {".current c", "Names the selected object c, or the scene's first if none is selected."},
};

void binding_push_handle(lua_State *lua, Owner owner, const char *name, size_t copy)
{
    size_t size = strlen(name) + 1;
    Handle *handle = lua_newuserdatauv(lua, sizeof *handle + size, 0);
    handle->owner = owner;
    handle->copy = copy;
    memcpy(handle->name, name, size);
    luaL_setmetatable(lua, HANDLE_TYPE);
}

const Handle *binding_to_handle(lua_State *lua, int index)
{
    return luaL_testudata(lua, index, HANDLE_TYPE);
}

static const char *push_usage(lua_State *lua, const Call *call)
{
    return lua_pushfstring(lua, "%s%s(%s)", OWNERS[call->owner].prefix, call->name, call->parameters);
}

// What the argument should have been, or NULL if it is. Strict, since Lua would take 0 and "false" for true.
static const char *find_mismatch(lua_State *lua, int index, char letter)
{
    int type = lua_type(lua, index), is_whole;
    lua_Integer whole = lua_tointegerx(lua, index, &is_whole);
    switch (letter) {
    case 'n':
        return type == LUA_TNUMBER ? NULL : "a number";
    case 'i':
        return type == LUA_TNUMBER && is_whole && whole == (int)whole ? NULL : "a whole number of 32 bits";
    case 'b':
        return type == LUA_TBOOLEAN ? NULL : "true or false";
    case 's':
        return type == LUA_TSTRING && strlen(lua_tostring(lua, index)) == lua_rawlen(lua, index) ? NULL : "a string";
    default:
        return type > LUA_TNIL ? NULL : "a value";
    }
}

static void check_arguments(lua_State *lua, const Call *call)
{
    int index = 0;
    bool is_optional = false;
    for (const char *letter = call->types; *letter; letter++) {
        if (*letter == '|') {
            is_optional = true;
            continue;
        }
        const char *wanted = find_mismatch(lua, ++index, *letter);
        if (wanted && !(is_optional && lua_isnoneornil(lua, index))) {
            const char *given = lua_isnone(lua, index)                ? "nothing"
                                : lua_type(lua, index) == LUA_TSTRING ? "a string"
                                                                      : luaL_tolstring(lua, index, NULL);
            luaL_error(lua, "%s: argument %d must be %s, but is %s", push_usage(lua, call), index, wanted, given);
        }
    }
    if (lua_gettop(lua) > index)
        luaL_error(lua, "%s: too many arguments", push_usage(lua, call));
}

// Its upvalues are the Call and the handle, so f.call() needs no self. That of f:call() is taken off the stack.
static int dispatch(lua_State *lua)
{
    const Call *call = lua_touserdata(lua, lua_upvalueindex(1));
    const Handle *first = binding_to_handle(lua, 1);
    if (first && first->owner == call->owner && lua_rawequal(lua, 1, lua_upvalueindex(2)))
        lua_remove(lua, 1);
    sandbox_check_interrupt(lua); // one call can take as long as millions of instructions
    check_arguments(lua, call);
    return call->run(lua, lua_touserdata(lua, lua_upvalueindex(2)));
}

static void push_call(lua_State *lua, const Call *call, int handle)
{
    lua_pushlightuserdata(lua, (void *)call);
    lua_pushvalue(lua, handle);
    lua_pushcclosure(lua, dispatch, 2);
}

static int index_handle(lua_State *lua)
{
    const Handle *handle = luaL_checkudata(lua, 1, HANDLE_TYPE);
    Suggestion suggestion = {.wrong = luaL_checkstring(lua, 2)};
    for (const Call *call = CONSOLE_CALLS; call->name; call++) {
        if (call->owner != handle->owner)
            continue;
        if (strcmp(call->name, suggestion.wrong) == 0) {
            push_call(lua, call, 1);
            return 1;
        }
        suggestion_offer(&suggestion, call->name);
    }
    return luaL_error(lua, "the %s has no '%s'%s", OWNERS[handle->owner].noun, suggestion.wrong,
                      suggestion_hint(&suggestion));
}

static int describe_handle(lua_State *lua)
{
    const Handle *handle = luaL_checkudata(lua, 1, HANDLE_TYPE);
    lua_pushstring(lua, OWNERS[handle->owner].noun);
    if (handle->owner == OWNER_OBJECT)
        lua_pushfstring(lua, "object '%s'", handle->name);
    if (handle->owner == OWNER_INSTANCE)
        lua_pushfstring(lua, "instance %d of object '%s'", (int)handle->copy, handle->name);
    return 1;
}

int binding_open(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {{"__index", index_handle}, {"__tostring", describe_handle}, {NULL, NULL}};
    luaL_newmetatable(lua, HANDLE_TYPE);
    luaL_setfuncs(lua, METHODS, 0);
    lua_pushnil(lua);
    int no_handle = lua_gettop(lua);
    for (const Call *call = CONSOLE_CALLS; call->name; call++) {
        if (call->owner == OWNER_NONE) {
            push_call(lua, call, no_handle);
            lua_setglobal(lua, call->name);
        }
    }
    return 0;
}

bool binding_is_call(lua_State *lua, int index)
{
    return lua_tocfunction(lua, index) == dispatch;
}

// What the usages that help(topic) lists have in them. The topic is a name, a handle or one of the calls.
static const char *help_filter(lua_State *lua)
{
    const Handle *handle = binding_to_handle(lua, 1);
    if (handle)
        return OWNERS[handle->owner].prefix;
    if (binding_is_call(lua, 1) && lua_getupvalue(lua, 1, 1))
        return push_usage(lua, lua_touserdata(lua, -1));
    return lua_isnoneornil(lua, 1) ? "" : luaL_tolstring(lua, 1, NULL);
}

static bool explain(lua_State *lua, const char *filter, const char *usage, const char *help)
{
    if (!strstr(usage, filter))
        return false;
    const ConsoleHost *host = &console_of(lua)->host;
    host->write(lua_pushfstring(lua, "%s\n    %s", usage, help), false, host->user);
    lua_pop(lua, 1);
    return true;
}

int binding_help(lua_State *lua, const Handle *self)
{
    (void)self;
    Suggestion suggestion = {.wrong = help_filter(lua)};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(DOT_HELP); i++)
        found |= explain(lua, suggestion.wrong, DOT_HELP[i].usage, DOT_HELP[i].help);
    for (const Call *call = CONSOLE_CALLS; call->name; call++) {
        found |= explain(lua, suggestion.wrong, push_usage(lua, call), call->help);
        lua_pop(lua, 1);
        suggestion_offer(&suggestion, call->name);
    }
    return found ? 0 : luaL_error(lua, "no help for '%s'%s", suggestion.wrong, suggestion_hint(&suggestion));
}

// "" at the end of the line, or at a comment.
static const char *push_next_word(lua_State *lua, const char **cursor)
{
    static const char SPACES[] = " \t\r\n;";
    const char *word = *cursor + strspn(*cursor, SPACES);
    size_t length = strncmp(word, "--", 2) == 0 ? 0 : strcspn(word, SPACES);
    *cursor = word + length;
    return lua_pushlstring(lua, word, length);
}

void binding_run_dot_command(lua_State *lua, const char *line, size_t length)
{
    const char *cursor = strchr(lua_pushlstring(lua, line, length), '.') + 1;
    Suggestion suggestion = {.wrong = push_next_word(lua, &cursor)};
    int command = text_find_name(DOT_COMMANDS, suggestion.wrong);
    if (command < 0) {
        suggestion_offer_all(&suggestion, DOT_COMMANDS);
        luaL_error(lua, "unknown command '.%s'%s", suggestion.wrong, suggestion_hint(&suggestion));
        return;
    }
    const char *name = push_next_word(lua, &cursor), *target = push_next_word(lua, &cursor);
    if (!scope_is_name(name) || strcmp(target, command == DOT_BIND ? "fb" : "") != 0 || *push_next_word(lua, &cursor))
        luaL_error(lua, "write it as '%s', with a name of your choice", DOT_HELP[command].usage);
    if (command == DOT_BIND)
        binding_push_handle(lua, OWNER_FRAME_BUFFER, "", 0);
    else
        calls_push_current_object(lua);
    scope_set_global(lua, name);
}

// ---- The calls ------------------------------------------------------------------------------------------------------

static Session *session_of(lua_State *lua)
{
    return console_of(lua)->session;
}

static bolo_renderer *renderer_of(lua_State *lua)
{
    return session_renderer(session_of(lua));
}

// These two raise the error of a call that failed, and else return a count of no results.
static int check_session(lua_State *lua, bool succeeded)
{
    return succeeded ? 0 : luaL_error(lua, "%s", session_error(session_of(lua)));
}

static int check_status(lua_State *lua, bolo_status status)
{
    return status ? luaL_error(lua, "%s", bolo_error_message(renderer_of(lua))) : 0;
}

// ---- Keys

static void push_key_text(lua_State *lua, int index)
{
    int type = lua_type(lua, index);
    if (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN)
        luaL_error(lua, "a key takes a string, a number, a boolean or a list of them, not %s", lua_typename(lua, type));
    if (type == LUA_TNUMBER && !lua_isinteger(lua, index))
        lua_pushstring(lua, text_from_number(lua_tonumber(lua, index)).text); // Lua would drop digits
    else
        luaL_tolstring(lua, index, NULL);
}

static void push_list_text(lua_State *lua, int list)
{
    lua_Integer count = (lua_Integer)lua_rawlen(lua, list);
    if (!count)
        luaL_error(lua, "the list is empty; write one as {0, -10, 2}");
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer i = 1; i <= count; i++) {
        luaL_addstring(&text, i > 1 ? " " : "");
        lua_rawgeti(lua, list, i);
        push_key_text(lua, lua_gettop(lua));
        lua_remove(lua, -2);
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
}

static int set(lua_State *lua, const Handle *self)
{
    (void)self;
    (lua_istable(lua, 2) ? push_list_text : push_key_text)(lua, 2);
    return check_session(lua, session_set(session_of(lua), lua_tostring(lua, 1), lua_tostring(lua, -1)));
}

static bool check_key_number(const char *key, double number, Report *report)
{
    char *path = memory_copy_text(key, report);
    KeyUse use;
    const char *name;
    bool ok = path && key_parse_path(path, &use, &name, report) && key_check_number(use, number, report);
    memory_free(path);
    return ok;
}

// Gives each argument to its key. All are checked first, since a script may catch the error and go on.
static int set_each(lua_State *lua, const char *const *keys)
{
    Report report = {0};
    for (int i = 0; keys[i]; i++)
        if (!check_key_number(keys[i], lua_tonumber(lua, i + 1), &report))
            return luaL_error(lua, "%s", report.message);
    for (int i = 0; keys[i]; i++)
        check_session(lua, session_set_numbers(session_of(lua), keys[i], &(double){lua_tonumber(lua, i + 1)}, 1));
    return 0;
}

static int set_switch(lua_State *lua, const char *key)
{
    return check_session(lua, session_set(session_of(lua), key, lua_toboolean(lua, 1) ? "true" : "false"));
}

// ---- The frame buffer

static int set_thermal_params(lua_State *lua, const Handle *self)
{
    (void)self;
    if (lua_rawequal(lua, 1, 2))
        return luaL_error(lua, "black and white are both %s, but must differ", luaL_tolstring(lua, 1, NULL));
    return set_each(lua, THERMAL_PARAM_KEYS);
}

static int set_ir_params(lua_State *lua, const Handle *self)
{
    (void)self;
    return set_each(lua, IR_PARAM_KEYS);
}

static int enable_autogain(lua_State *lua, const Handle *self)
{
    (void)self;
    return set_switch(lua, "sensor.autogain");
}

static int enable_scientific_mode(lua_State *lua, const Handle *self)
{
    (void)self;
    return set_switch(lua, "sensor.scientific_mode");
}

static const bolo_frame *current_frame(lua_State *lua)
{
    const bolo_frame *frame = session_frame(session_of(lua));
    if (!frame) {
        check_session(lua, false);
        __builtin_unreachable();
    }
    return frame;
}

static int get_size(lua_State *lua, const Handle *self)
{
    (void)self;
    const bolo_frame *frame = current_frame(lua);
    lua_pushinteger(lua, frame->width);
    lua_pushinteger(lua, frame->height);
    return 2;
}

static int get_temperature(lua_State *lua, const Handle *self)
{
    (void)self;
    const bolo_frame *frame = current_frame(lua);
    lua_Integer x = lua_tointeger(lua, 1), y = lua_tointeger(lua, 2);
    if (x < 0 || x >= frame->width || y < 0 || y >= frame->height)
        return luaL_error(lua, "pixel %I, %I is outside the picture, which runs from 0, 0 to %d, %d", x, y,
                          frame->width - 1, frame->height - 1);
    lua_pushnumber(lua, frame->temperature[y * frame->width + x]);
    return 1;
}

static int describe_histogram(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    return 1;
}

static void push_histogram_summary(lua_State *lua, const bolo_histogram *histogram)
{
    size_t first = 0, end = histogram->bin_count;
    while (first < end && !histogram->counts[first])
        first++;
    while (end > first && !histogram->counts[end - 1])
        end--;
    lua_pushfstring(lua, "histogram of %f to %f C: low = %f, bin_width = %f, counts[1..%d]",
                    histogram->low + (double)first * histogram->bin_width,
                    histogram->low + (double)end * histogram->bin_width, histogram->low, histogram->bin_width,
                    (int)histogram->bin_count);
}

static int get_histogram(lua_State *lua, const Handle *self)
{
    (void)self;
    const bolo_histogram *histogram;
    current_frame(lua);
    check_status(lua, bolo_get_temperature_histogram(renderer_of(lua), &histogram));
    lua_newtable(lua);
    lua_pushnumber(lua, histogram->low);
    lua_setfield(lua, -2, "low");
    lua_pushnumber(lua, histogram->bin_width);
    lua_setfield(lua, -2, "bin_width");
    lua_createtable(lua, (int)histogram->bin_count, 0);
    for (size_t i = 0; i < histogram->bin_count; i++) {
        lua_pushinteger(lua, histogram->counts[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "counts");

    lua_newtable(lua);
    push_histogram_summary(lua, histogram);
    lua_pushcclosure(lua, describe_histogram, 1);
    lua_setfield(lua, -2, "__tostring");
    lua_setmetatable(lua, -2);
    return 1;
}

static bolo_output usual_output(const char *path)
{
    static const char *const ARRAYS[] = {".npy", ".tif", ".tiff", ".exr", NULL};
    if (text_equal_fold(path_extension(path), ".csv"))
        return BOLO_OUTPUT_HISTOGRAM;
    return text_find_name(ARRAYS, path_extension(path)) >= 0 ? BOLO_OUTPUT_TEMPERATURE : BOLO_OUTPUT_IMAGE;
}

static int save(lua_State *lua, const Handle *self)
{
    (void)self;
    // By bolo_output.
    static const char *const OUTPUTS[] = {"image",     "temperature",         "depth", "ids",
                                          "histogram", "surface_temperature", NULL};
    const char *path = lua_tostring(lua, 1), *name = lua_tostring(lua, 2);
    int output = name ? text_find_name(OUTPUTS, name) : (int)usual_output(path);
    if (output < 0) {
        Suggestion suggestion = {.wrong = name};
        suggestion_offer_all(&suggestion, OUTPUTS);
        return luaL_error(lua, "unknown output '%s'%s", name, suggestion_hint(&suggestion));
    }
    if (output == BOLO_OUTPUT_SURFACE_TEMPERATURE)
        check_session(lua, session_frame_with_surface(session_of(lua)) != NULL);
    else
        current_frame(lua);
    return check_status(lua, bolo_save(renderer_of(lua), (bolo_output)output, path));
}

// ---- Objects

static const Object *object_named(lua_State *lua, const char *name)
{
    const Scene *scene = renderer_of(lua)->scene;
    const Object *object = scene_find_object(scene, name);
    if (object)
        return object;
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < scene->objects.count; i++)
        if (scene->objects.items[i]->name)
            suggestion_offer(&suggestion, scene->objects.items[i]->name);
    luaL_error(lua, "the scene has no object '%s'%s", name, suggestion_hint(&suggestion));
    __builtin_unreachable();
}

void calls_push_current_object(lua_State *lua)
{
    bolo_id selected = session_selected(session_of(lua));
    bolo_id id = selected ? selected : session_first_object(session_of(lua));
    const Instance *instance = scene_find_instance(renderer_of(lua)->scene, id);
    if (!instance || !instance->object->name) {
        luaL_error(lua, "the scene has no object");
        return;
    }
    binding_push_handle(lua, OWNER_OBJECT, instance->object->name, instance_rank(instance));
}

static int find_object(lua_State *lua, const Handle *self)
{
    (void)self;
    binding_push_handle(lua, OWNER_OBJECT, object_named(lua, lua_tostring(lua, 1))->name, 0);
    return 1;
}

static int get_geomob_count(lua_State *lua, const Handle *self)
{
    lua_pushinteger(lua, (lua_Integer)object_copy_count(object_named(lua, self->name)));
    return 1;
}

static size_t check_copy(lua_State *lua, const Object *object, lua_Integer copy)
{
    lua_Integer count = (lua_Integer)object_copy_count(object);
    if (copy < 0 || copy >= count)
        luaL_error(lua, "object '%s' has no instance %I: it has %I, counted from 0", object->name, copy, count);
    return (size_t)copy;
}

// Counts on from the copy that was selected, so that 0 is the one that was clicked.
static int get_geomob(lua_State *lua, const Handle *self)
{
    const Object *object = object_named(lua, self->name);
    size_t copy = self->copy + check_copy(lua, object, lua_tointeger(lua, 1));
    binding_push_handle(lua, OWNER_INSTANCE, self->name, copy % object_copy_count(object));
    return 1;
}

static bolo_id id_of(lua_State *lua, const Handle *instance)
{
    const Object *object = object_named(lua, instance->name);
    return object_copy_id(object, check_copy(lua, object, (lua_Integer)instance->copy));
}

static int source_argument(lua_State *lua)
{
    return (int)lua_tointeger(lua, 1);
}

static int set_internal_temperature(lua_State *lua, const Handle *self)
{
    return check_session(lua, session_set_internal_temperature(session_of(lua), id_of(lua, self), source_argument(lua),
                                                               lua_tonumber(lua, 2)));
}

static int set_heat_flow(lua_State *lua, const Handle *self)
{
    return check_session(
        lua, session_set_heat_flow(session_of(lua), id_of(lua, self), source_argument(lua), lua_tonumber(lua, 2)));
}

static int get_internal_temperature(lua_State *lua, const Handle *self)
{
    double celsius;
    check_status(lua,
                 bolo_get_internal_temperature(renderer_of(lua), id_of(lua, self), source_argument(lua), &celsius));
    lua_pushnumber(lua, celsius);
    return 1;
}

static int enable_external_heating(lua_State *lua, const Handle *self)
{
    return check_session(lua,
                         session_enable_external_heating(session_of(lua), id_of(lua, self), lua_toboolean(lua, 1)));
}

const Call CONSOLE_CALLS[] = {
    {OWNER_FRAME_BUFFER, "enable_thermal_autogain", "on", "b", enable_autogain,
     "Whether black and white follow the frame."},
    {OWNER_FRAME_BUFFER, "set_thermal_params", "black, white, air, water, daytime_coef", "nnnnn", set_thermal_params,
     "Temperatures in C. Black above white gives black-hot."},
    {OWNER_FRAME_BUFFER, "set_ir_params", "contrast, amplify, noise", "nnn", set_ir_params,
     "picture = colour * amplify + random * noise + contrast"},
    {OWNER_FRAME_BUFFER, "enable_thermal_scientific_mode", "on", "b", enable_scientific_mode,
     "Whether the picture has the palette's colours."},
    {OWNER_FRAME_BUFFER, "get_temperature_histogram", "", "", get_histogram,
     "A table: counts[i] pixels lie from low + (i - 1) * bin_width C up."},
    {OWNER_FRAME_BUFFER, "get_temperature", "x, y", "ii", get_temperature,
     "A pixel's temperature in C. 0, 0 is the top left."},
    {OWNER_FRAME_BUFFER, "get_size", "", "", get_size, "The picture's width and height."},
    {OWNER_FRAME_BUFFER, "save", "path [, output]", "s|s", save,
     "Writes the image (.png), temperature (.npy, .tif, .exr), histogram (.csv) or a named output."},
    {OWNER_OBJECT, "get_geomob", "index", "i", get_geomob, "One of the object's instances, g. The first is 0."},
    {OWNER_OBJECT, "get_geomob_count", "", "", get_geomob_count, "How many instances it has."},
    {OWNER_INSTANCE, "set_internal_temperature", "source, celsius", "in", set_internal_temperature,
     "Holds heat source 0 to 3 at a temperature."},
    {OWNER_INSTANCE, "set_heat_flow", "source, watts_per_m2", "in", set_heat_flow,
     "Gives a heat source a flow instead."},
    {OWNER_INSTANCE, "get_internal_temperature", "source", "i", get_internal_temperature,
     "A heat source's temperature in C: the air's, if it was never set."},
    {OWNER_INSTANCE, "enable_external_heating", "on", "b", enable_external_heating, "Whether the sun warms it."},
    {OWNER_NONE, "find_object", "name", "s", find_object, "The object, c, of the section [object NAME]."},
    {OWNER_NONE, "set", "key, value", "sv", set, "Sets any scene key, as in set(\"camera.position\", {0, -10, 2})."},
    {OWNER_NONE, "help", "[name]", "|v", binding_help, "Lists the calls, or those with the name in theirs."},
    {0},
};
