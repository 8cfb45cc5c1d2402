#include "validators/checkers/tensile_logic/cross_file/cross_file.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/lines.h"
#include "validators/formats/equality.h"
#include "validators/formats/number.h"

struct group {
    KG_VECTOR(const struct kg_logic_file *) members;
    bool differs;
};

/* The nearest folder like gfx950_id75a3, unless the architecture's own folder is nearer. */
static const char *variant_of(const char *architecture, const struct kg_texts *folders)
{
    for (size_t i = folders->count; architecture && i-- > 0;) {
        const char *folder = folders->items[i];
        if (strcmp(folder, architecture) == 0)
            break;
        if (kg_text_starts_with(folder, architecture) && folder[strlen(architecture)] == '_')
            return folder;
    }
    return "";
}

static const char *device_name(const struct kg_node *node, struct kg_arena *arena)
{
    const char *text = kg_node_text(arena, node);

    if (!text)
        return kg_node_describe(arena, node);
    struct kg_logic_span name = { text, text + strlen(text) };
    kg_logic_lines_take(&name, "Device ");
    name = kg_logic_lines_trim(name, KG_LOGIC_SPACES);
    /* A name with a comma is quoted, so that it differs from two names. */
    bool quoted = strchr(text, ',');
    return kg_arena_printf(arena, quoted ? "'%.*s'" : "%.*s", (int)(name.end - name.at), name.at);
}

void kg_logic_siblings_note(struct kg_logic_file *file, const struct kg_logic_document *document,
                            const struct kg_texts *folders, struct kg_arena *arena)
{
    struct kg_logic_sibling *sibling = &file->sibling;
    const struct kg_node *devices = document->device_names;
    struct kg_texts names = { 0 };

    kg_buffer_printf(&sibling->group, "%s/%s/", kg_path_name(file->path),
                     variant_of(kg_node_text(arena, document->architecture), folders));
    kg_equality_key(&sibling->group, document->schedule, KG_AS_PYTHON);
    kg_equality_key(&sibling->group, document->architecture, KG_AS_PYTHON);
    kg_equality_key(&sibling->group, document->cu_count, KG_AS_PYTHON);

    if (kg_node_is_list(devices)) {
        for (size_t i = 0; i < devices->size; i++)
            KG_PUSH(arena, &names, device_name(&devices->items[i], arena));
    } else if (kg_node_truthy(devices)) {
        KG_PUSH(arena, &names, device_name(devices, arena));
    }
    KG_SORT(&names, kg_text_compare);
    kg_buffer_puts(&sibling->devices, kg_text_join(arena, &names, ", "));
    sibling->line = devices ? devices->line : 0;
}

static bool agrees(const struct group *group, const struct kg_logic_file *file)
{
    return strcmp(group->members.items[0]->sibling.devices.data, file->sibling.devices.data) == 0;
}

static void list_member(struct kg_buffer *out, const struct kg_logic_file *file)
{
    kg_buffer_printf(out, "%s%s has [%s]", out->length ? "; " : "", file->path,
                     file->sibling.devices.data);
}

static void report(struct kg_check *check, const struct group *group)
{
    const struct kg_logic_file *first = group->members.items[0];
    struct kg_buffer members = { 0 };

    /* A long message loses its end, so the files that differ from the first go before the rest. */
    for (size_t i = 0; i < group->members.count; i++) {
        if (i == 0 || !agrees(group, group->members.items[i]))
            list_member(&members, group->members.items[i]);
    }
    for (size_t i = 1; i < group->members.count; i++) {
        if (agrees(group, group->members.items[i]))
            list_member(&members, group->members.items[i]);
    }
    kg_check_report(check, &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES],
                    &(struct kg_where){ .path = first->path, .line = first->sibling.line },
                    "expected the same devices in %zu files: %s", group->members.count,
                    members.data);
    kg_buffer_free(&members);
}

static void compare_groups(const struct kg_logic_run *run, struct kg_arena *arena)
{
    KG_VECTOR(struct group *) groups = { 0 };
    struct kg_map by_key = { 0 };

    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_file *file = &run->files.items[i];
        const struct kg_buffer *key = &file->sibling.group;
        if (key->length == 0)
            continue;
        void **slot = kg_map_slot(&by_key, arena, key->data, key->length);
        if (!*slot) {
            *slot = kg_arena_alloc(arena, 1, sizeof(struct group));
            KG_PUSH(arena, &groups, *slot);
        }
        struct group *group = *slot;
        KG_PUSH(arena, &group->members, file);
        group->differs |= !agrees(group, file);
    }
    for (size_t i = 0; i < groups.count; i++) {
        if (groups.items[i]->differs)
            report(run->check, groups.items[i]);
    }
}

/* A file that broke early may be the one that disagreed with the others of its name. */
static void note_unseen_partners(const struct kg_logic_run *run, struct kg_arena *arena)
{
    struct kg_map broken_names = { 0 };

    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_file *file = &run->files.items[i];
        if (file->counts.files && file->sibling.group.length == 0)
            kg_map_add(&broken_names, arena, kg_path_name(file->path));
    }
    for (size_t i = 0; i < run->files.count; i++) {
        const struct kg_logic_file *file = &run->files.items[i];
        if (file->sibling.group.length && kg_map_get(&broken_names, kg_path_name(file->path)))
            kg_check_skipped(run->check, &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES], file->path,
                             NULL);
    }
}

void kg_logic_siblings_check(struct kg_logic_run *run)
{
    struct kg_arena arena = { 0 };

    compare_groups(run, &arena);
    note_unseen_partners(run, &arena);
    kg_arena_free(&arena);
}
