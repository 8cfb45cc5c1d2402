#include "validators/checkers/nki_dataset/family/private.h"

#include <limits.h>
#include <string.h>

#include "validators/base/path.h"

static struct kg_nki_file *file_of(struct kg_nki_family *family, const char *folder,
                                   const char *path)
{
    const char *name = kg_path_name(path);

    /* Normalising would turn "a.py/" into the name of a file. */
    if (!*name || strcmp(name, ".") == 0)
        return NULL;
    return kg_nki_file(family, folder, kg_path_normalise(family->arena, path));
}

static void check_dep(const struct kg_nki_manifest *manifest, const char *folder,
                      const struct kg_node *path_node, const struct kg_node *recorded)
{
    struct kg_nki_family *family = manifest->family;
    const struct kg_rule *mismatch = &kg_nki_rules[KG_NKI_DEP_MISMATCH];
    const char *shown = kg_node_describe(family->arena, path_node);
    /* Aliases can repeat one huge string many times over; it could name no file. */
    const char *path = path_node->size < PATH_MAX ? kg_node_text(family->arena, path_node) : shown;
    struct kg_where where = kg_nki_where(family, manifest->name, path_node);

    where.subject = path;
    if (!kg_path_stays_below(path) ||
        (path != shown && memchr(path_node->text, 0, path_node->size))) {
        kg_check_report(family->check, &kg_nki_rules[KG_NKI_DEP_PATH], &where,
                        "%s is not a path inside deps/", shown);
        return;
    }
    struct kg_nki_file *file = file_of(family, folder, path);
    if (!file) {
        kg_check_report(family->check, mismatch, &where, "%s is not a file in deps/", shown);
        return;
    }
    file->listed = true;
    if (!kg_nki_digest(family, file))
        kg_check_skipped(family->check, mismatch, where.path, path);
    else if (!kg_node_is_text(recorded, file->digest))
        kg_check_report(family->check, mismatch, &where, "%s has the digest %s, but sha256 is %s",
                        shown, file->digest, kg_node_describe(family->arena, recorded));
}

/* False if the list, or an item of it, is malformed. */
static bool check_listed(const struct kg_nki_manifest *manifest, const char *folder)
{
    const struct kg_node *deps = kg_node_get(manifest->root, "deps");
    bool sound = true;

    if (deps && !kg_node_is_list(deps)) {
        kg_nki_report_malformed(manifest, "deps", deps, "a list");
        return false;
    }
    for (size_t i = 0; deps && i < deps->size; i++) {
        const struct kg_node *item = &deps->items[i];
        const struct kg_node *path = kg_node_get(item, "path"), *sha = kg_node_get(item, "sha256");
        if (sha && kg_node_type(path) == KG_STRING) {
            check_dep(manifest, folder, path, sha);
        } else {
            kg_nki_report_malformed(manifest, "each item of deps", item,
                                    "a mapping with a string path and a sha256");
            sound = false;
        }
    }
    return sound;
}

void kg_nki_check_deps(const struct kg_nki_manifest *manifest)
{
    struct kg_nki_family *family = manifest->family;
    const char *folder = kg_path_join(family->arena, manifest->version, "deps");
    struct kg_nki_files files = kg_nki_files_below(family, folder);

    if (!check_listed(manifest, folder)) {
        kg_nki_skip(family, manifest->version, KG_NKI_DEP_PATH, KG_NKI_UNLISTED_DEP);
        return;
    }
    for (const struct kg_nki_file *file = files.first; file < files.end; file++) {
        if (!file->listed && file->entry.kind != KG_FOLDER &&
            !kg_path_has_component(file->entry.name, "__pycache__"))
            kg_nki_report(family, KG_NKI_UNLISTED_DEP, file->entry.name, NULL,
                          "no item of the manifest's deps names this file");
    }
}
