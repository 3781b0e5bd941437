#include "app/session/session_journal.h"

#include "base/hash.h"
#include "io/scene/scene_keys.h"
#include "io/text/text.h"

#include <stdio.h>
#include <string.h>

// ---- One change -----------------------------------------------------------------------------------------------------

// One change: making it, and telling whether a file has had its own say on it.

CopyName copy_name_of(const Scene *scene, bolo_id id)
{
    const Instance *instance = scene_find_instance(scene, id);
    return instance ? (CopyName){instance->object->name, instance_rank(instance)} : (CopyName){0};
}

bolo_id copy_name_find(const Scene *scene, CopyName name)
{
    const Object *object = name.object ? scene_find_object(scene, name.object) : NULL;
    return object && name.row < object_copy_count(object) ? object_copy_id(object, name.row) : 0;
}

static bool apply_to_copy(const Change *change, bolo_renderer *renderer)
{
    bolo_id id = copy_name_find(renderer->scene, (CopyName){change->name, change->row});
    if (!id)
        return FAIL(&renderer->report, BOLO_ERROR_INPUT, "there is no copy %zu of an object named '%.200s'",
                    change->row, change->name);
    if (change->use.key->type == VALUE_SOURCE_TEMPERATURE)
        return bolo_set_internal_temperature(renderer, id, change->use.source, change->number) == BOLO_OK;
    if (change->use.key->type == VALUE_SOURCE_FLOW)
        return bolo_set_heat_flow(renderer, id, change->use.source, change->number) == BOLO_OK;
    return bolo_enable_external_heating(renderer, id, change->number != 0) == BOLO_OK;
}

bool change_apply(const Change *change, bolo_renderer *renderer)
{
    if (change->is_of_copy)
        return apply_to_copy(change, renderer);
    KeyContext context = renderer_key_context(renderer);
    context.matrices = change->matrices;
    return scene_set_key(renderer->scene, change->use, change->name, change->value, &context, &renderer->report);
}

// A camera's place is of no use without its aim, so these come from the file together.
static bool poses_camera(KeyUse use)
{
    static const char *const KEYS[] = {"position",  "look_at", "rotation",   "quaternion", "view_matrix",
                                       "on_ground", "path",    "mounted_on", NULL};
    return strcmp(use.section->name, "camera") == 0 && text_find_name(KEYS, use.key->name) >= 0;
}

static bool is_same_subject(KeyUse a, KeyUse b)
{
    return (a.key == b.key && a.source == b.source) || key_fields(a) & key_fields(b) ||
           (poses_camera(a) && poses_camera(b));
}

// A sum, so that moving a line changes nothing.
static uint64_t subject_in_block(KeyUse use, const Block *block)
{
    uint64_t sum = 0;
    for (size_t i = 0; block && i < block->entries.count; i++) {
        const Entry *entry = &block->entries.items[i];
        if (is_same_subject(use, entry->use))
            sum += hash_bytes((uint64_t)(entry->use.key - use.section->keys), entry->value, strlen(entry->value));
    }
    return sum;
}

static uint64_t subject_in_object(const Change *change, const Document *document)
{
    const Block *block = name_map_find(&document->objects, change->name);
    const Entry *class_entry = block ? block_find(block, "class") : NULL;
    uint64_t own = subject_in_block(change->use, block);
    return own || !class_entry ? own
                               : subject_in_block(change->use, name_map_find(&document->classes, class_entry->value));
}

uint64_t change_subject_in(const Change *change, const Document *document, const ThermalConstants *thermal)
{
    const Section *section = change->use.section;
    if (section->target == TARGET_OBJECT)
        return subject_in_object(change, document);
    if (strcmp(section->name, "thermal") == 0) // which thermal.cfg may give too
        return hash_bytes(0, (const char *)thermal + (change->use.key->offset - offsetof(Settings, thermal)),
                          sizeof(double));
    uint64_t sum = 0;
    for (size_t i = 0; i < document->blocks.count; i++) {
        const Block *block = document->blocks.items[i];
        if (block->section == section && strcmp(block->name, change->name) == 0)
            sum += subject_in_block(change->use, block);
    }
    return sum;
}

// ---- The journal ----------------------------------------------------------------------------------------------------

bool journal_reserve(Journal *journal, size_t more, Report *report)
{
    return name_map_reserve(&journal->by_key, journal->by_key.count + more, report);
}

JournalEntry *journal_prepare(Journal *journal, const Change *change, Report *report)
{
    char subject[128];
    size_t length = (size_t)snprintf(subject, sizeof subject, "%s %s %zu ", change->use.section->name,
                                     key_name(change->use).text, change->is_of_copy ? change->row + 1 : 0);
    size_t size = length + strlen(change->name) + strlen(change->value) + 2;
    JournalEntry *entry = journal_reserve(journal, 1, report) ? memory_alloc(1, sizeof *entry + size, report) : NULL;
    if (!entry)
        return NULL;
    char *name = stpcpy(entry->key, subject), *value = stpcpy(name, change->name) + 1;
    stpcpy(value, change->value);
    entry->change = *change;
    entry->change.name = name;
    entry->change.value = value;
    return entry;
}

// Links `entry` in before `later`, or at the end for NULL.
static void link_entry(Journal *journal, JournalEntry *entry, JournalEntry *later)
{
    entry->later = later;
    entry->earlier = later ? later->earlier : journal->last;
    *(entry->earlier ? &entry->earlier->later : &journal->first) = entry;
    *(later ? &later->earlier : &journal->last) = entry;
}

void journal_remove(Journal *journal, JournalEntry *entry)
{
    *(entry->earlier ? &entry->earlier->later : &journal->first) = entry->later;
    *(entry->later ? &entry->later->earlier : &journal->last) = entry->earlier;
    name_map_remove(&journal->by_key, entry->key);
    memory_free(entry);
}

// Materials and roads count in the order of their first mention. Of other keys that say the same thing, the last wins.
static bool keeps_its_place(const Change *change)
{
    return change->use.section->target == TARGET_MATERIAL || change->use.section->target == TARGET_ROAD;
}

void journal_add(Journal *journal, JournalEntry *entry)
{
    JournalEntry *old = name_map_find(&journal->by_key, entry->key);
    link_entry(journal, entry, keeps_its_place(&entry->change) ? old : NULL);
    if (old)
        journal_remove(journal, old);
    name_map_insert(&journal->by_key, entry->key, entry, NULL);
}

void journal_absorb(Journal *journal, Journal *later)
{
    for (JournalEntry *entry = later->first, *next; entry; entry = next) {
        next = entry->later;
        journal_add(journal, entry);
    }
    later->first = NULL;
    journal_free(later);
}

void journal_free(Journal *journal)
{
    for (JournalEntry *entry = journal->first, *next; entry; entry = next) {
        next = entry->later;
        memory_free(entry);
    }
    name_map_free(&journal->by_key);
    *journal = (Journal){0};
}
