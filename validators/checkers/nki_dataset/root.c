#include "validators/checkers/nki_dataset/root.h"

#include "validators/base/path.h"

static bool has_schemas(const struct kg_tree *folder)
{
    return kg_tree_kind(folder, KG_NKI_SCHEMA_FOLDER) == KG_FOLDER;
}

static bool is_family_file(const struct kg_entry *entry)
{
    return entry->kind != KG_FOLDER && kg_text_equal(kg_path_name(entry->name), KG_NKI_FAMILY_FILE);
}

/* The nearest folder above, with schemas, whose dataset/ holds this one. */
static bool find_root_above(struct kg_tree folder, struct kg_arena *arena, struct kg_tree *root)
{
    for (; kg_tree_parent(&folder, arena, root); folder = *root) {
        if (kg_text_equal(kg_tree_name(&folder), KG_NKI_DATASET_FOLDER) && has_schemas(root))
            return true;
    }
    return false;
}

/* The deepest folder that holds every family. */
static const char *folder_of_families(const struct kg_tree *target, struct kg_arena *arena)
{
    struct kg_entries entries;
    struct kg_error unused;
    const char *common = NULL;

    kg_tree_walk(target, arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (!is_family_file(&entries.items[i]))
            continue;
        while (!common || !kg_path_below(common, name))
            common = kg_path_folder(arena, common ? common : name);
    }
    return common ? common : ".";
}

/* `tar -c NAME`, source downloads and packages put the root in a folder. Its schemas and its config
 * must still apply. */
static struct kg_tree root_below(const struct kg_tree *target, struct kg_arena *arena)
{
    struct kg_texts way = kg_text_split(arena, folder_of_families(target, arena), "/");
    struct kg_tree folder = *target;

    for (size_t i = 0; !has_schemas(&folder) && !kg_tree_has_entry(&folder, KG_NKI_HYGIENE_FILE);
         i++) {
        if (i == way.count)
            return *target;
        folder = kg_tree_at(&folder, arena, way.items[i]);
    }
    return folder;
}

struct kg_tree kg_nki_root(const struct kg_tree *target, struct kg_arena *arena)
{
    struct kg_tree root;

    if (has_schemas(target))
        return *target;
    return find_root_above(*target, arena, &root) ? root : root_below(target, arena);
}

/* What lies in a family is part of the dataset, whatever else it looks like. */
void kg_nki_claim(struct kg_search *search)
{
    struct kg_texts roots = { 0 };

    for (size_t i = 0; i < search->entries.count; i++) {
        if (!is_family_file(&search->entries.items[i]))
            continue;
        const char *family = kg_path_folder(search->arena, search->entries.items[i].name);
        struct kg_tree root;
        const char *place =
            find_root_above(kg_tree_at(search->top, search->arena, family), search->arena, &root)
                ? kg_path_below(search->top->path, root.path)
                : NULL;
        KG_PUSH(search->arena, &roots, place ? place : ".");
        kg_search_reserve(search, family);
    }
    kg_text_sort_unique(&roots);
    for (size_t i = 0; i < roots.count; i++)
        kg_search_claim(search, roots.count == 1 ? "." : roots.items[i]);
}

const char *kg_nki_path_of(const struct kg_check *check, const struct kg_tree *place)
{
    const char *path = kg_text_equal(place->boundary, check->target.boundary)
                           ? kg_path_below(check->target.path, place->path)
                           : NULL;
    return path && kg_path_stays_below(path) ? path : ".";
}
