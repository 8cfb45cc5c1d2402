#include "validators/checkers/nki_dataset/family/family.h"

#include <string.h>

#include "validators/checkers/nki_dataset/family/private.h"
#include "validators/checkers/nki_dataset/family/published.h"
#include "validators/checkers/nki_dataset/imports/imports.h"
#include "validators/checkers/nki_dataset/root.h"

static const char family_file[] = KG_NKI_FAMILY_FILE;

/* The first node that keeps `shapes` from being a list of mappings with a scalar id, or NULL. */
static const struct kg_node *fault_in_shapes(const struct kg_node *shapes)
{
    if (!kg_node_is_list(shapes))
        return shapes;
    for (size_t i = 0; i < shapes->size; i++) {
        const struct kg_node *id = kg_node_get(&shapes->items[i], "id");
        if (!id || !kg_nki_is_scalar(id))
            return &shapes->items[i];
    }
    return NULL;
}

static void read_shapes(struct kg_nki_family *family, const struct kg_node *shapes)
{
    const struct kg_node *fault = fault_in_shapes(shapes), *repeat = NULL;

    if (fault) {
        kg_nki_report(family, KG_NKI_MALFORMED, family_file, fault,
                      "shapes must be a list of mappings that each have a scalar id; found %s",
                      kg_node_describe(family->arena, fault));
        kg_nki_skip(family, family_file, KG_NKI_DUPLICATE_SHAPE, KG_NKI_DUPLICATE_SHAPE);
        return;
    }
    family->shapes = kg_arena_alloc(family->arena, 1, sizeof *family->shapes);
    for (size_t i = 0; shapes && i < shapes->size; i++) {
        const struct kg_node *id = kg_node_get(&shapes->items[i], "id");
        void **slot = kg_nki_slot(family, family->shapes, id);
        repeat = *slot && !repeat ? id : repeat;
        *slot = &family->shapes;
    }
    if (repeat)
        kg_nki_report(family, KG_NKI_DUPLICATE_SHAPE, family_file, repeat,
                      "an earlier shape also has the id %s",
                      kg_node_describe(family->arena, repeat));
}

static void check_description(struct kg_nki_family *family)
{
    const char *folder_name = kg_tree_name(&family->tree);
    struct kg_nki_file *file = kg_nki_require_file(family, ".", family_file);
    const struct kg_node *root =
        file ? kg_nki_load_mapping(family, file, KG_NKI_KIND_FAMILY, family->arena) : NULL;
    const struct kg_node *name = kg_node_get(root, "family");

    family->name = kg_node_string(family->arena, name);
    if (!family->name && *folder_name)
        family->name = folder_name;
    if (!root) {
        kg_nki_skip(family, family_file, KG_NKI_FAMILY_NAME, KG_NKI_DUPLICATE_SHAPE);
        return;
    }
    if (!*folder_name)
        kg_nki_skip(family, family_file, KG_NKI_FAMILY_NAME, KG_NKI_FAMILY_NAME);
    else if (!kg_node_is_text(name, folder_name))
        kg_nki_report(family, KG_NKI_FAMILY_NAME, family_file, name,
                      "family is %s, but the folder is called '%s'",
                      kg_node_describe(family->arena, name), folder_name);
    read_shapes(family, kg_node_get(root, "shapes"));
}

static void check_versions(struct kg_nki_family *family)
{
    for (size_t i = 0; i < family->file_count; i++) {
        const struct kg_entry *entry = &family->files[i].entry;
        if (entry->kind != KG_FOLDER || entry->is_link || strchr(entry->name, '/') ||
            strcmp(entry->name, "__pycache__") == 0)
            continue;
        family->counts.versions++;
        if (entry->failure)
            kg_nki_skip(family, ".", KG_NKI_DUPLICATE_ORDER, KG_NKI_DUPLICATE_ORDER);
        else
            kg_nki_check_version(family, entry->name);
    }
    if (family->counts.versions == 0)
        kg_nki_report(family, KG_NKI_NO_VERSIONS, ".", NULL, "the family has no subfolder");
}

enum kg_result kg_nki_check_family(struct kg_nki_family *family, bool execute, struct kg_error *err)
{
    if (!kg_nki_list_files(family))
        return KG_OK;
    check_description(family);
    check_versions(family);
    enum kg_result result = kg_nki_check_imports(family, execute, err);
    kg_nki_check_published(family);
    return result;
}
