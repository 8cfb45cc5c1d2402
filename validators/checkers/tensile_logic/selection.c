#include "validators/checkers/tensile_logic/selection.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document.h"
#include "validators/formats/builder.h"

/* A header is a few lines, under a licence at most. */
enum { START_BYTES = 16 * 1024 };
/* A mapping with sorted keys has its version after the size table. */
enum { RECOGNISED_BYTES = 64 << 20 };

static const char suffix[] = ".yaml";

/* A dangling link may stand for a file that was meant to be checked. */
static bool is_candidate(const struct kg_entry *entry)
{
    return (entry->kind == KG_FILE || entry->kind == KG_ABSENT) &&
           kg_text_ends_with(entry->name, suffix);
}

static bool holds_version(const struct kg_tree *target, const char *name, struct kg_buffer *text)
{
    static const char key[] = "MinimumRequiredVersion";
    struct kg_error unused;

    return kg_tree_read_start(target, name, RECOGNISED_BYTES, text, &unused) == KG_OK &&
           memmem(text->data, text->length, key, strlen(key));
}

void kg_logic_selection_find(struct kg_search *search)
{
    const struct kg_tree *top = search->top;
    struct kg_buffer text = { 0 };
    bool found = kg_text_ends_with(kg_tree_name(top), suffix) && holds_version(top, ".", &text);

    for (size_t i = 0; i < search->entries.count && !found; i++) {
        const struct kg_entry *entry = &search->entries.items[i];
        found = is_candidate(entry) && !kg_search_is_taken(search, entry->name) &&
                holds_version(top, entry->name, &text);
    }
    if (found)
        kg_search_claim(search, ".");
    kg_buffer_free(&text);
}

bool kg_logic_selection_is_experimental(const char *path)
{
    return kg_path_has_component(path, "Experimental");
}

static void add_entry(struct kg_logic_run *run, const struct kg_entry *entry)
{
    struct kg_check *check = run->check;

    if (entry->failure && !kg_logic_selection_is_experimental(entry->name)) {
        kg_check_report(check, &kg_input_rules[KG_INPUT_UNREADABLE],
                        &(struct kg_where){ .path = entry->name }, "%s", entry->failure);
        /* Any file may have had a sibling in there. */
        kg_check_skipped(check, &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES], NULL, NULL);
    }
    if (entry->kind == KG_FOLDER && entry->is_link)
        kg_check_skipped(check, NULL, entry->name, NULL);
    if (is_candidate(entry))
        KG_PUSH(check->arena, &run->files,
                (struct kg_logic_file){ .path = entry->name, .name = entry->name });
}

enum kg_result kg_logic_selection_list(struct kg_logic_run *run, struct kg_error *err)
{
    struct kg_check *check = run->check;
    enum kg_kind kind = kg_tree_kind(&check->target, ".");
    const char *name = kg_tree_name(&check->target);
    struct kg_entries entries;

    if (kind == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    if (kind != KG_FOLDER) {
        if (!kg_text_ends_with(name, suffix))
            return kg_error_set(err, "the target is neither a folder nor a %s file", suffix);
        KG_PUSH(check->arena, &run->files, (struct kg_logic_file){ .path = name, .name = "." });
        return KG_OK;
    }
    if (kg_tree_walk(&check->target, check->arena, &entries, err) != KG_OK)
        return kg_error_set(err, "the target cannot be listed: %s", err->message);
    for (size_t i = 0; i < entries.count; i++)
        add_entry(run, &entries.items[i]);
    return KG_OK;
}

const char *kg_logic_selection_normalise(const char *value, struct kg_arena *arena,
                                         struct kg_error *err)
{
    struct kg_texts items = kg_text_split(arena, value, ";");

    if (items.count == 0) {
        kg_error_set(err, "expected all, or names such as gfx942;gfx950");
        return NULL;
    }
    for (size_t i = 0; i < items.count; i++) {
        if (strcmp(items.items[i], "all") == 0)
            return "all";
    }
    kg_text_sort_unique(&items);
    return kg_text_join(arena, &items, ";");
}

struct kg_texts kg_logic_selection_architectures(const char *value, struct kg_arena *arena)
{
    struct kg_texts names = kg_text_split(arena, strcmp(value, "all") == 0 ? "" : value, ";");

    /* A build target may carry features: gfx942:xnack+, gfx950[cu=64]. */
    for (size_t i = 0, count = names.count; i < count; i++) {
        const char *item = names.items[i];
        KG_PUSH(arena, &names, kg_arena_strndup(arena, item, strcspn(item, "[:")));
    }
    return names;
}

/* The start of a file nearly always tells, and saves reading the rest. */
static enum kg_result peek(const struct kg_tree *target, const char *name,
                           struct kg_scratch *scratch, const struct kg_node **architecture)
{
    struct kg_buffer *text = &scratch->file;
    struct kg_error unused;

    if (kg_tree_read_start(target, name, START_BYTES, text, &unused) != KG_OK)
        return KG_FAILED;
    if (text->length == START_BYTES) {
        const char *last_break = memrchr(text->data, '\n', text->length);
        text->length = last_break ? (size_t)(last_break - text->data) : 0;
        if (kg_logic_document_peek(text, &scratch->arena, architecture) == KG_OK &&
            kg_node_truthy(*architecture))
            return KG_OK;
        if (kg_tree_read(target, name, KG_MAX_DOCUMENT_BYTES, text, &unused) != KG_OK)
            return KG_FAILED;
    }
    return kg_logic_document_peek(text, &scratch->arena, architecture);
}

bool kg_logic_selection_wants(const struct kg_logic_run *run, const struct kg_logic_file *file,
                              struct kg_scratch *scratch)
{
    const struct kg_node *architecture;

    if (run->architectures.count == 0 ||
        peek(&run->check->target, file->name, scratch, &architecture) != KG_OK)
        return true;
    for (size_t i = 0; i < run->architectures.count; i++) {
        if (kg_node_is_text(architecture, run->architectures.items[i]))
            return true;
    }
    return false;
}

struct kg_texts kg_logic_selection_folders(const char *path, struct kg_arena *arena)
{
    struct kg_texts folders = { 0 };

    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        KG_PUSH(arena, &folders, kg_arena_strndup(arena, path, (size_t)(slash - path)));
    return folders;
}
