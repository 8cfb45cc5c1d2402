#include "validators/checkers/device_library/layout/contents.h"

#include <inttypes.h>

#include "validators/checkers/device_library/layout/rules.h"

static const char catalog_prefix[] = "TensileLibrary_";

static const char *mapping_stem(struct kg_arena *arena, const struct kg_arch_dir *dir)
{
    return kg_arena_printf(arena, "TensileLiteLibrary_lazy_%s_Mapping", dir->arch);
}

/* NULL unless the name ends .dat or .dat.zlib. */
static const char *dat_stem(struct kg_arena *arena, const char *name)
{
    return kg_library_stem(arena, name, kg_text_ends_with(name, ".zlib") ? ".dat.zlib" : ".dat");
}

static enum kg_content_kind kind_of_dat(struct kg_arena *arena, const struct kg_arch_dir *dir,
                                        const char *stem)
{
    if (strcmp(stem, dir->master) == 0 || strcmp(stem, dir->lazy_master) == 0)
        return KG_CONTENT_MASTER;
    if (kg_text_starts_with(stem, catalog_prefix))
        return KG_CONTENT_SHARD;
    if (strcmp(stem, kg_arena_printf(arena, "hipblasltExtOpLibrary_%s", dir->arch)) == 0)
        return KG_CONTENT_EXTOP;
    return strcmp(stem, mapping_stem(arena, dir)) == 0 ? KG_CONTENT_MAPPING : KG_CONTENT_MSGPACK;
}

/* False for a file that is not to be opened. */
static bool expect(struct kg_arena *arena, const struct kg_arch_dir *dir,
                   struct kg_library_file *file)
{
    struct kg_expectation *expected = &file->expected;
    const char *stem = dat_stem(arena, file->name);

    if (stem)
        expected->kind = kind_of_dat(arena, dir, stem);
    else if (kg_text_ends_with(file->name, ".co") || kg_text_ends_with(file->name, ".hsaco"))
        expected->kind = KG_CONTENT_CODE_OBJECT;
    else
        return kg_text_ends_with(file->name, ".yaml") && strcmp(file->name, "metadata.yaml") != 0;
    expected->zlib = kg_text_ends_with(file->name, ".zlib");
    expected->arch = expected->kind == KG_CONTENT_SHARD ? NULL : dir->arch;
    expected->arch_alias = dir->arch_alias;
    return true;
}

/* The good file that stands for stem.dat, or NULL. The runtime too tries .zlib first. */
static const struct kg_library_file *known(const struct kg_arch_dir *dir, const char *stem)
{
    const struct kg_library_file *file = kg_library_find(&dir->folder, stem, ".dat.zlib");

    if (!file || !file->good)
        file = kg_library_find(&dir->folder, stem, ".dat");
    return file && file->good ? file : NULL;
}

static void skip(struct kg_check *check, enum kg_layout_rule rule, const char *path)
{
    kg_check_skipped(check, &kg_layout_rules[rule], path, NULL);
}

/* What can be reached from one lazy master. */
struct reach {
    struct kg_check *check;
    const struct kg_arch_dir *dir;
    const struct kg_library_file *mapping; /* NULL if unknown */
    struct kg_map shards;
};

static void check_route(const struct reach *reach, const char *stem,
                        const struct kg_library_file *shard)
{
    int64_t index = shard->content.catalog.lowest_index;
    const char *routed = kg_mapping_route(&reach->mapping->content.mapping, index);

    if (!kg_text_equal(routed, stem))
        KG_LAYOUT_REPORT(reach->check, KG_LAYOUT_MAPPING_MISMATCH, shard->path,
                         "the Mapping sends its first solution, index %" PRId64 ", to %s", index,
                         routed ? routed : "no shard");
}

static void follow(struct reach *reach, const char *stem, const struct kg_library_file *from)
{
    struct kg_check *check = reach->check;
    const struct kg_arch_dir *dir = reach->dir;

    if (!kg_map_add(&reach->shards, check->arena, stem))
        return;
    const struct kg_library_file *shard = known(dir, stem);
    if (!kg_layout_has_dat(dir, stem))
        KG_LAYOUT_REPORT(check, KG_LAYOUT_MISSING_SHARD, kg_layout_path(check, dir, stem, ".dat"),
                         "%s names this shard", from->name);
    if (!shard) {
        skip(check, KG_LAYOUT_MISSING_CODE_OBJECT, kg_layout_path(check, dir, stem, ".co"));
        skip(check, KG_LAYOUT_MAPPING_MISMATCH, kg_layout_path(check, dir, stem, ".dat"));
        skip(check, KG_LAYOUT_MAPPING_MISMATCH, kg_layout_path(check, dir, stem, ".dat.zlib"));
        return;
    }
    uint64_t solutions = shard->content.catalog.solutions;
    if (solutions > 0 && !kg_library_has_variant(&dir->folder, stem, ".co"))
        KG_LAYOUT_REPORT(
            check, KG_LAYOUT_MISSING_CODE_OBJECT, kg_layout_path(check, dir, stem, ".co"),
            "its shard has %" PRIu64 " solution%s to run", solutions, kg_text_plural(solutions));
    if (solutions > 0 && reach->mapping)
        check_route(reach, stem, shard);
}

static void check_orphans(const struct reach *reach)
{
    const struct kg_arch_dir *dir = reach->dir;
    struct kg_arena *arena = reach->check->arena;

    for (size_t i = 0; i < dir->folder.files.count; i++) {
        const struct kg_library_file *file = dir->folder.files.items[i];
        const char *stem = kg_library_stem(arena, file->name, ".co");
        stem = stem ? kg_library_without_variant(arena, stem) : dat_stem(arena, file->name);
        if (stem && kg_text_starts_with(file->name, catalog_prefix) &&
            !kg_map_get(&reach->shards, stem) && strcmp(stem, dir->master) != 0 &&
            strcmp(stem, dir->lazy_master) != 0)
            KG_LAYOUT_REPORT(reach->check, KG_LAYOUT_ORPHAN_FILE, file->path,
                             "nothing leads the runtime to this file");
    }
}

static void follow_lazy_master(struct kg_check *check, const struct kg_arch_dir *dir)
{
    const char *mapping = mapping_stem(check->arena, dir), *path = dir->folder.path;
    const struct kg_library_file *master = known(dir, dir->lazy_master);
    struct reach reach = { .check = check, .dir = dir, .mapping = known(dir, mapping) };

    if (kg_layout_has_dat(dir, dir->lazy_master)) {
        if (!kg_layout_has_dat(dir, mapping))
            KG_LAYOUT_REPORT(check, KG_LAYOUT_MISSING_MAPPING,
                             kg_layout_path(check, dir, mapping, ".dat"),
                             "%s has no Mapping, as .dat or .dat.zlib", dir->lazy_master);
        kg_library_require_helpers(check, &dir->folder, dir->arch,
                                   &kg_layout_rules[KG_LAYOUT_MISSING_HELPER_KERNELS]);
    } else if (dir->has_master && !kg_library_find(&dir->folder, dir->lazy_master, ".yaml")) {
        return; /* nothing is loaded lazily */
    } else {
        skip(check, KG_LAYOUT_MISSING_MAPPING, path);
        skip(check, KG_LAYOUT_MISSING_HELPER_KERNELS, path);
    }
    if (!master || !reach.mapping) {
        skip(check, KG_LAYOUT_MISSING_SHARD, path);
        skip(check, KG_LAYOUT_MISSING_CODE_OBJECT, path);
        skip(check, KG_LAYOUT_MAPPING_MISMATCH, path);
    }
    if (!master) {
        skip(check, KG_LAYOUT_ORPHAN_FILE, path);
        return;
    }
    for (size_t i = 0; i < master->content.catalog.placeholders.count; i++)
        follow(&reach, master->content.catalog.placeholders.items[i], master);
    for (size_t i = 0; reach.mapping && i < reach.mapping->content.mapping.count; i++)
        follow(&reach, reach.mapping->content.mapping.items[i].shard, reach.mapping);
    check_orphans(&reach);
}

static uint64_t count_solutions(struct kg_arena *arena, const struct kg_arch_dir *dir)
{
    uint64_t solutions = 0;

    for (size_t i = 0; i < dir->folder.files.count; i++) {
        const struct kg_library_file *file = dir->folder.files.items[i];
        if (file->content.catalog.solutions > 0 && known(dir, dat_stem(arena, file->name)) == file)
            solutions += file->content.catalog.solutions;
    }
    return solutions;
}

uint64_t kg_layout_check_contents(struct kg_check *check, const struct kg_arch_dirs *dirs,
                                  uint64_t max_decoded)
{
    const struct kg_rule *rules = kg_layout_rules;
    struct kg_library_reader reader = {
        .check = check,
        .max_decoded = max_decoded,
        .rules = { [KG_FAULT_EMPTY] = &rules[KG_LAYOUT_EMPTY_FILE],
                   [KG_FAULT_TOO_LARGE] = &rules[KG_LAYOUT_TOO_LARGE],
                   [KG_FAULT_ZLIB] = &rules[KG_LAYOUT_BAD_ZLIB],
                   [KG_FAULT_MSGPACK] = &rules[KG_LAYOUT_BAD_MSGPACK],
                   [KG_FAULT_CATALOG] = &rules[KG_LAYOUT_BAD_CATALOG],
                   [KG_FAULT_MAPPING] = &rules[KG_LAYOUT_BAD_MAPPING],
                   [KG_FAULT_CATALOG_ARCH] = &rules[KG_LAYOUT_CATALOG_ARCH_MISMATCH],
                   [KG_FAULT_CODE_OBJECT] = &rules[KG_LAYOUT_BAD_CODE_OBJECT],
                   [KG_FAULT_CODE_OBJECT_ARCH] = &rules[KG_LAYOUT_CODE_OBJECT_ARCH_MISMATCH] },
    };
    uint64_t solutions = 0;

    for (size_t i = 0; i < dirs->count; i++) {
        const struct kg_library_files *files = &dirs->items[i].folder.files;
        for (size_t j = 0; j < files->count; j++) {
            if (expect(check->arena, &dirs->items[i], files->items[j]))
                KG_PUSH(check->arena, &reader.files, files->items[j]);
        }
    }
    kg_library_read(&reader);
    for (size_t i = 0; i < dirs->count; i++) {
        follow_lazy_master(check, &dirs->items[i]);
        solutions += count_solutions(check->arena, &dirs->items[i]);
    }
    return solutions;
}
