/* The rules of hipblaslt-layout about what the files hold. */
#include <inttypes.h>

#include "validators/checkers/device_library/layout/private.h"
#include "validators/checkers/device_library/model/lookup.h"

const struct kg_library_rule_ids kg_layout_rule_ids = {
    .damage = { [KG_DAMAGE_EMPTY] = &kg_layout_rules[KG_LAYOUT_EMPTY_FILE],
                [KG_DAMAGE_TOO_LARGE] = &kg_layout_rules[KG_LAYOUT_TOO_LARGE],
                [KG_DAMAGE_ZLIB] = &kg_layout_rules[KG_LAYOUT_BAD_ZLIB],
                [KG_DAMAGE_MSGPACK] = &kg_layout_rules[KG_LAYOUT_BAD_MSGPACK],
                [KG_DAMAGE_CATALOG] = &kg_layout_rules[KG_LAYOUT_BAD_CATALOG],
                [KG_DAMAGE_MAPPING] = &kg_layout_rules[KG_LAYOUT_BAD_MAPPING],
                [KG_DAMAGE_CATALOG_ARCH] = &kg_layout_rules[KG_LAYOUT_CATALOG_ARCH_MISMATCH],
                [KG_DAMAGE_CODE_OBJECT] = &kg_layout_rules[KG_LAYOUT_BAD_CODE_OBJECT],
                [KG_DAMAGE_CODE_OBJECT_ARCH] =
                    &kg_layout_rules[KG_LAYOUT_CODE_OBJECT_ARCH_MISMATCH] },
    .missing_helpers = &kg_layout_rules[KG_LAYOUT_MISSING_HELPER_KERNELS],
    .missing_shard = &kg_layout_rules[KG_LAYOUT_MISSING_SHARD],
    .missing_code_object = &kg_layout_rules[KG_LAYOUT_MISSING_CODE_OBJECT],
};

static void skip(struct kg_library *library, enum kg_layout_rule rule, const char *path)
{
    kg_check_skipped(library->check, &kg_layout_rules[rule], path, NULL);
}

static void check_first_index(struct kg_library *library, const struct kg_catalog_use *use)
{
    const struct kg_library_folder *folder = use->arch->folder;
    struct kg_library_file *shard = use->catalog;

    if (!shard) {
        skip(library, KG_LAYOUT_MAPPING_MISMATCH,
             kg_library_path(library, folder, use->shard, ".dat"));
        skip(library, KG_LAYOUT_MAPPING_MISMATCH,
             kg_library_path(library, folder, use->shard, ".dat.zlib"));
        return;
    }
    if (!use->shard || shard->content.catalog.solutions.count == 0)
        return;
    int64_t index = shard->content.catalog.solutions.items[0].index;
    const char *mapped = kg_mapping_shard(&use->arch->mapping->content.mapping, index);
    if (!kg_text_equal(mapped, use->shard))
        kg_library_report(library, shard, &kg_layout_rules[KG_LAYOUT_MAPPING_MISMATCH], 1,
                          "the Mapping sends its first solution, index %" PRId64
                          ", to %s; on %s asking for it by its index will fail",
                          index, mapped ? mapped : "no shard", use->arch->name);
}

static bool is_orphan(struct kg_arena *arena, const struct kg_library_folder *folder,
                      const struct kg_library_file *file)
{
    const char *plain_master = kg_arena_printf(arena, KG_CATALOG_PREFIX "_%s", folder->only_arch);

    return (file->expected.kind == KG_CONTENT_SHARD || kg_text_ends_with(file->name, ".co")) &&
           kg_text_starts_with(file->name, KG_CATALOG_PREFIX "_") &&
           strcmp(file->stem, plain_master) != 0 &&
           !kg_map_get(&folder->named_by_master, file->stem) &&
           !kg_map_get(&folder->named_by_mapping, file->stem);
}

static void check_lazy_master(struct kg_library *library, const struct kg_library_arch *arch)
{
    struct kg_check *check = library->check;
    const struct kg_library_folder *folder = arch->folder;
    const char *mapping = kg_lookup_mapping_stem(check->arena, arch->name);

    if (!kg_library_find_dat(folder, mapping))
        KG_LAYOUT_REPORT(check, KG_LAYOUT_MISSING_MAPPING,
                         kg_library_path(library, folder, mapping, ".dat"),
                         "%s has no Mapping, as .dat or .dat.zlib; on %s finding a solution by its "
                         "index will fail",
                         arch->master->stem, arch->name);
    if (!arch->master->sound || !arch->mapping) {
        skip(library, KG_LAYOUT_MISSING_SHARD, folder->path);
        skip(library, KG_LAYOUT_MISSING_CODE_OBJECT, folder->path);
        skip(library, KG_LAYOUT_MAPPING_MISMATCH, folder->path);
    }
    if (!arch->master->sound) {
        skip(library, KG_LAYOUT_ORPHAN_FILE, folder->path);
        return;
    }
    for (size_t i = 0; arch->mapping && i < arch->uses.count; i++)
        check_first_index(library, &arch->uses.items[i]);
    for (size_t i = 0; i < folder->files.count; i++) {
        if (is_orphan(check->arena, folder, folder->files.items[i]))
            KG_LAYOUT_REPORT(check, KG_LAYOUT_ORPHAN_FILE, folder->files.items[i]->path,
                             "nothing leads the runtime to this file on %s", arch->name);
    }
}

void kg_layout_check_contents(struct kg_library *library, const struct kg_library_folder *folder)
{
    bool has_unknown_master = folder->archs.count == 0;

    for (size_t i = 0; i < folder->archs.count; i++) {
        const struct kg_library_arch *arch = folder->archs.items[i];
        if (!kg_text_starts_with(arch->master->name, KG_LAZY_MASTER_PREFIX))
            continue;
        if (arch->master->is_yaml_master)
            has_unknown_master = true;
        else
            check_lazy_master(library, arch);
    }
    if (!has_unknown_master)
        return;
    skip(library, KG_LAYOUT_MISSING_MAPPING, folder->path);
    skip(library, KG_LAYOUT_MAPPING_MISMATCH, folder->path);
    skip(library, KG_LAYOUT_ORPHAN_FILE, folder->path);
}
