// What a scene file, its bases and its overrides say, with sections and keys looked up but values still as text.
#pragma once

#include "base/limits.h"
#include "io/keys/keys.h"

// Where something was said: on a line of a file, or in an override.
typedef struct Origin {
    size_t line;
    int depth; // of the file: 0 for the scene's own, 1 for its base, and so on
    const char *override;
} Origin;

typedef struct Entry {
    KeyUse use;
    const char *value;
    Origin origin;
} Entry;

// All the sections with one heading; but each [material] section is a block of its own, since their order counts.
typedef struct Block {
    const Section *section;
    const char *name;
    Origin origin, latest; // its first heading, and its last in a file
    ARRAY(Entry) entries;
} Block;

typedef struct SceneSource {
    const char *path, *folder;
} SceneSource;

// Adds what a prepared scene's [row] and [scatter] sections need from the start, and leaves it prepared.
typedef bool Furnish(struct Scene *scene, const KeyContext *context, Report *report);

// Start from {.path = PATH}.
typedef struct Document {
    const char *path;
    SceneSource sources[LIMIT_BASE_DEPTH + 1]; // by depth
    int source_count;
    bool is_whole;         // no objects will be added to its scene, so an override that reaches none is a mistake
    bool is_physical;      // by the file alone, whatever model an override chooses
    ARRAY(char *) texts;   // what the blocks' names and values point into
    ARRAY(Block *) blocks; // in order
    // The last block with each name; and for sections without one, with each section's name.
    NameMap objects, classes, roads, patterns, cameras, sensors, unnamed;
    struct DrawSections *draw_sections; // NULL without [vary] and [scatter] sections
    Furnish *furnish;                   // from vary/, which reads those; or NULL to leave them out
} Document;

void document_free(Document *document);

// A copy of `text` that lasts as long as the document.
char *document_keep(Document *document, const char *text, Report *report);

// Notes the scene's own file, or the base of the last. The document takes over `path`, even on failure.
bool document_add_source(Document *document, char *path, Report *report);

// The block that a heading continues, or else a new one. A file's second [object] or [road] of one name is an error.
Block *document_begin_block(Document *document, const Section *section, const char *name, Origin origin,
                            Report *report);

// An entry takes the place of those of its file's bases that say no more than it does. To repeat what its own file says
// is an error.
bool document_add_entry(Block *block, Entry entry, Report *report);

// `override` is "SECTION.KEY=VALUE", and must outlast the document. It takes the place of entries that say no more
// than it does, and follows the rest.
bool document_override(Document *document, const char *override, Report *report);

// What a block, or a section without a name, says of the key; or NULL.
const Entry *block_find(const Block *block, const char *key);
const Entry *document_find(const Document *document, const char *section, const char *key);

typedef struct Place {
    char text[512];
} Place;

// To start a message with: "scene.ini:12: " or "override 'camera.fov=0': ".
Place document_place(const Document *document, Origin origin);

// For `return FAIL_IN(...)`, after a callee left its message.
#define FAIL_IN(document, origin, report) FAIL_AT(report, "%s", document_place(document, origin).text)

// Reads the document's last source into it, with any bases.
bool ini_read(Document *document, Report *report);
