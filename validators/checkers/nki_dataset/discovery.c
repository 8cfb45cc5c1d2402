#include "validators/checkers/nki_dataset/discovery.h"

#include <limits.h>
#include <stdlib.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/root.h"
#include "validators/checkers/nki_dataset/rules.h"

struct walk {
    const struct kg_tree *target;
    struct kg_arena *arena;
    struct kg_check *check;
    const char *dataset; /* families are sought at and below it */
    const char *schemas;
    struct kg_texts folders, families, orphans;
    struct kg_entries loose;
};

static bool has_file(const struct kg_entries *entries, const char *name)
{
    for (size_t i = 0; i < entries->count; i++) {
        if (kg_text_equal(entries->items[i].name, name))
            return entries->items[i].kind != KG_FOLDER;
    }
    return false;
}

static bool resolve(const struct walk *walk, const char *path, char resolved[PATH_MAX])
{
    struct kg_tree place = kg_tree_at(walk->target, walk->arena, path);
    return realpath(kg_path_join(walk->arena, place.boundary, place.path), resolved);
}

static bool leads_into_target(const struct walk *walk, const char *link)
{
    char target[PATH_MAX], destination[PATH_MAX];

    return resolve(walk, ".", target) && resolve(walk, link, destination) &&
           kg_path_below(target, destination);
}

static void visit_entry(struct walk *walk, const char *folder, struct kg_entry entry)
{
    bool is_in_dataset = kg_path_below(walk->dataset, folder);

    if (kg_text_equal(entry.name, ".git"))
        return;
    if (is_in_dataset && entry.kind != KG_FOLDER && kg_text_equal(entry.name, "manifest.yaml"))
        KG_PUSH(walk->arena, &walk->orphans, kg_path_join(walk->arena, folder, entry.name));
    entry.name = kg_path_join(walk->arena, folder, entry.name);
    if (entry.kind == KG_FOLDER) {
        /* The rules read these two even through a link. */
        if (kg_text_equal(entry.name, walk->dataset) || kg_text_equal(entry.name, walk->schemas))
            entry.is_link = false;
        if (!entry.is_link)
            KG_PUSH(walk->arena, &walk->folders, entry.name);
        else if (!is_in_dataset && leads_into_target(walk, entry.name))
            entry.is_link = false;
    }
    KG_PUSH(walk->arena, &walk->loose, entry);
}

static void visit_folder(struct walk *walk, const char *folder)
{
    bool is_in_dataset = kg_path_below(walk->dataset, folder);
    struct kg_where where = { .path = folder, .extra = !is_in_dataset };
    struct kg_entries entries;
    struct kg_error err;

    if (kg_tree_list(walk->target, folder, walk->arena, &entries, &err) != KG_OK) {
        kg_check_report(walk->check, &kg_input_rules[KG_INPUT_UNREADABLE], &where, "%s",
                        err.message);
    } else if (is_in_dataset && has_file(&entries, KG_NKI_FAMILY_FILE)) {
        KG_PUSH(walk->arena, &walk->families, folder);
    } else if (!is_in_dataset && !kg_path_below(folder, walk->dataset) &&
               has_file(&entries, "pyvenv.cfg")) {
        kg_check_report(walk->check, &kg_nki_rules[KG_NKI_VIRTUAL_ENVIRONMENT], &where,
                        "this virtual environment is not scanned");
    } else {
        for (size_t i = 0; i < entries.count; i++)
            visit_entry(walk, folder, entries.items[i]);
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

struct kg_nki_contents kg_nki_discover(struct kg_check *check, const struct kg_tree *root)
{
    struct kg_arena *arena = check->arena;
    const char *top = kg_nki_path_of(check, root);
    const char *dataset = kg_path_join(arena, top, KG_NKI_DATASET_FOLDER);
    bool has_dataset =
        kg_tree_kind(&check->target, dataset) == KG_FOLDER &&
        !kg_tree_has_entry(&check->target, kg_path_join(arena, top, KG_NKI_FAMILY_FILE));
    struct walk walk = { .target = &check->target,
                         .arena = arena,
                         .check = check,
                         .dataset = has_dataset ? dataset : top,
                         .schemas = kg_path_join(arena, top, KG_NKI_SCHEMA_FOLDER) };

    KG_PUSH(arena, &walk.folders, ".");
    for (size_t i = 0; i < walk.folders.count; i++)
        visit_folder(&walk, walk.folders.items[i]);
    report_orphans(&walk);
    return (struct kg_nki_contents){ walk.families, walk.loose };
}
