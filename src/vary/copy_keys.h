// The keys of [object] that a scatter draws for its copies.
//
// Keys such as `model` or `animation` decide a copy's look: its materials and its figure, which take long to make. So
// each combination of their choices becomes a variant of the original once, at load. A copy is an instance of its look,
// or if it draws yet other values, of a variant of that which borrows all that was made.
#pragma once

#include "vary/vary.h"

typedef struct CopyKey {
    const DrawLine *line;
    KeyUse use;
    Distribution values;
    ARRAY(size_t) kinds;   // the alternatives that looks are made with: each distinct one, or only the first
    ARRAY(size_t) kind_of; // for each alternative, its place among those
} CopyKey;

// All zero is none.
typedef struct CopyKeys {
    ARRAY(CopyKey) keys;
    size_t combinations;
    ARRAY(size_t) first_looks; // for each original, where its looks start among the scene's objects
} CopyKeys;

bool copy_keys_add(CopyKeys *keys, const DrawLine *line, KeyUse use, const KeyContext *context, Report *report);
void copy_keys_free(CopyKeys *keys);

// Takes out those that set any of these fields, if `line` outranks them.
void copy_keys_drop_replaced(CopyKeys *keys, const DrawLine *line, Fields fields);

// Whether one of them sets any of these fields.
bool copy_keys_set(const CopyKeys *keys, Fields fields);

// A hidden object with the first choice of each key, to stand for a missing original.
bool copy_keys_add_original(const CopyKeys *keys, const char *name, Scene *scene, const KeyContext *context,
                            Report *report);

// Finds the looks of the next original in the scene, or adds them and prepares it. `owner` names the scatter.
bool copy_keys_add_looks(CopyKeys *keys, const char *owner, Object *original, Scene *scene, const KeyContext *context,
                         Report *report);

// The object for one copy of original number `original`. *is_new says whether it was added to the scene for that.
Object *copy_keys_draw(const CopyKeys *keys, size_t original, uint64_t stream, Scene *scene, const KeyContext *context,
                       bool *is_new, Report *report);

// Notes the same draws in the object `record`.
bool copy_keys_note(const CopyKeys *keys, uint64_t stream, json_t *record, Report *report);
