// A Collada file's XML, while it is rewritten into the plain part of the format that Assimp reads rightly.
#pragma once

#include "base/bytes.h"
#include "io/syntax/xml.h"

#include <libxml/hash.h>

typedef struct Collada {
    const char *path;
    xmlNode *root;
    xmlNode *bin;        // holds what is dropped, which can then still be found and read
    xmlHashTable *index; // of elements, by a name and a kind
    size_t id_count;
    bool ran_out; // of memory. The functions below note it here, give NULL, and take NULL for an element
    Report *report;
} Collada;

// Close it even after a failure. Each node gets a new id, and is found by its old one as a "node", and also by its
// "name" and its "sid". Any other element's kind is its tag.
bool collada_open(Collada *collada, const char *text, size_t size);
void collada_close(Collada *collada);

// Appends the element's XML, and puts a NUL after it.
bool collada_write(xmlNode *element, Bytes *text, Report *report);

// Of two with one name, the first counts. A '#' before the name is passed over.
void collada_note(Collada *collada, const char *kind, const char *name, xmlNode *element);
xmlNode *collada_find(const Collada *collada, const char *kind, const char *name);

// At the end of `parent`. `attributes` are names and values in turn.
xmlNode *collada_add(Collada *collada, xmlNode *parent, const char *tag, const char *text,
                     const char *const *attributes);
#define ATTRIBUTES(...) ((const char *const[]){__VA_ARGS__, NULL})
xmlNode *collada_add_copy(Collada *collada, xmlNode *parent, xmlNode *element);

void collada_set(Collada *collada, xmlNode *element, const char *attribute, const char *value);
void collada_set_text(Collada *collada, xmlNode *element, const char *text, size_t size);

// Gives it an id that nothing else has, and returns that.
const char *collada_identify(Collada *collada, xmlNode *element);

// Sets the attribute to "#ID".
void collada_link(Collada *collada, xmlNode *element, const char *attribute, const xmlNode *target);

void collada_move(xmlNode *parent, xmlNode *element);
void collada_drop(Collada *collada, xmlNode *element);
void collada_keep_only(Collada *collada, xmlNode *parent, const char *const *tags); // up to a NULL

// The first with that `semantic`.
xmlNode *collada_child_with(const xmlNode *parent, const char *tag, const char *semantic);

// The number that an attribute or a text starts with.
double collada_number(const char *text, double otherwise);

// The next word of a list, whose length is 0 at the end. Start from {text}.
typedef struct Word {
    const char *text;
    size_t length;
} Word;
bool collada_next_word(Word *word);

#define FAIL_AT_LINE(collada, element, status, ...)        \
    (report_error((collada)->report, status, __VA_ARGS__), \
     FAIL_AT((collada)->report, "line %ld: ", xmlGetLineNo(element)))

// ---- The steps, in their order --------------------------------------------------------------------------------------

// Leaves each effect its albedo, its opacity map and whether it is clear, and adds a material for faces without one.
void collada_mend_materials(Collada *collada);
#define COLLADA_NO_MATERIAL "$none"

// Points each instance in the scene at something that Assimp will find, and needs no bindings.
bool collada_mend_scene(Collada *collada);

// For that: a copy of a <geometry> whose faces name the materials and hold the UV sets that `instance` binds.
xmlNode *collada_bind_geometry(Collada *collada, xmlNode *geometry, const xmlNode *instance);

// Leaves only those copies and the lists that they use.
void collada_drop_unbound_geometry(Collada *collada);
