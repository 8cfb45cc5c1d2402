#include "validators/checkers/nki_dataset/discovery.h"

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/rules.h"

struct walk {
    const struct kg_tree *target;
    struct kg_arena *arena;
    struct kg_check *check;
    struct kg_texts folders, families, orphans;
};

static bool has_schemas(const struct kg_tree *folder)
{
    return kg_tree_kind(folder, KG_NKI_SCHEMA_FOLDER) == KG_FOLDER;
}

/* `tar -c NAME` and source downloads wrap the root in a folder. Its schemas must still apply. */
static struct kg_tree unwrap(const struct kg_tree *top, struct kg_arena *arena)
{
    struct kg_tree folder = *top;
    struct kg_entries entries;
    struct kg_error unused;

    while (kg_tree_list(&folder, ".", arena, &entries, &unused) == KG_OK && entries.count == 1 &&
           entries.items[0].kind == KG_FOLDER && !entries.items[0].is_link) {
        folder = kg_tree_at(&folder, arena, entries.items[0].name);
        if (has_schemas(&folder) || kg_tree_has_entry(&folder, KG_NKI_HYGIENE_FILE))
            return folder;
    }
    return *top;
}

struct kg_tree kg_nki_root(const struct kg_tree *target, bool is_archive, struct kg_arena *arena)
{
    struct kg_tree folder = *target, parent;

    if (has_schemas(target))
        return *target;
    for (; kg_tree_parent(&folder, arena, &parent); folder = parent) {
        if (kg_text_equal(kg_tree_name(&folder), "dataset") && has_schemas(&parent))
            return parent;
    }
    return is_archive ? unwrap(target, arena) : *target;
}

const char *kg_nki_path_of(const struct kg_check *check, const struct kg_tree *place)
{
    const char *path = kg_text_equal(place->boundary, check->target.boundary)
                           ? kg_path_below(check->target.path, place->path)
                           : NULL;
    return path && kg_path_stays_below(path) ? path : ".";
}

static bool is_family(const struct kg_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        if (kg_text_equal(entries->items[i].name, "family.yaml"))
            return entries->items[i].kind != KG_FOLDER;
    }
    return false;
}

static void visit_entry(struct walk *walk, const char *folder, const struct kg_entry *entry)
{
    bool is_manifest = kg_text_equal(entry->name, "manifest.yaml");

    if (entry->kind != KG_FOLDER && !is_manifest)
        return;
    const char *path = kg_path_join(walk->arena, folder, entry->name);
    if (entry->kind != KG_FOLDER)
        KG_PUSH(walk->arena, &walk->orphans, path);
    else if (!entry->is_link)
        KG_PUSH(walk->arena, &walk->folders, path);
    else
        kg_check_report(walk->check, &kg_nki_rules[KG_NKI_LINKED_FOLDER],
                        &(struct kg_where){ .path = path },
                        "no family is looked for behind this link");
}

static void walk_from(struct walk *walk, const char *start)
{
    struct kg_entries entries;
    struct kg_error err;

    KG_PUSH(walk->arena, &walk->folders, start);
    for (size_t i = 0; i < walk->folders.count; i++) {
        const char *folder = walk->folders.items[i];
        if (kg_tree_list(walk->target, folder, walk->arena, &entries, &err) != KG_OK) {
            kg_check_report_input(walk->check, KG_INPUT_UNREADABLE, folder, &err);
        } else if (is_family(&entries)) {
            KG_PUSH(walk->arena, &walk->families, folder);
        } else {
            for (size_t entry = 0; entry < entries.count; entry++)
                visit_entry(walk, folder, &entries.items[entry]);
        }
    }
}

static void report_orphans(struct walk *walk)
{
    struct kg_map above_families = { 0 };

    for (size_t i = 0; walk->orphans.count && i < walk->families.count; i++) {
        const char *folder = walk->families.items[i];
        while (kg_map_add(&above_families, walk->arena, folder))
            folder = kg_path_folder(walk->arena, folder);
    }
    for (size_t i = 0; i < walk->orphans.count; i++) {
        const char *path = walk->orphans.items[i];
        const char *lost_family = kg_path_folder(walk->arena, kg_path_folder(walk->arena, path));
        kg_check_report(walk->check, &kg_nki_rules[KG_NKI_ORPHAN_MANIFEST],
                        &(struct kg_where){ .path = path }, "no folder above holds a family.yaml");
        if (!kg_map_get(&above_families, lost_family))
            kg_check_skipped(walk->check, NULL, lost_family, NULL);
    }
}

struct kg_texts kg_nki_find_families(struct kg_check *check, const struct kg_tree *root)
{
    struct walk walk = { .target = &check->target, .arena = check->arena, .check = check };
    const char *top = kg_nki_path_of(check, root);
    const char *dataset = kg_path_join(check->arena, top, "dataset");
    bool has_dataset =
        kg_tree_kind(walk.target, dataset) == KG_FOLDER &&
        !kg_tree_has_entry(walk.target, kg_path_join(check->arena, top, "family.yaml"));

    walk_from(&walk, has_dataset ? dataset : top);
    report_orphans(&walk);
    return walk.families;
}
