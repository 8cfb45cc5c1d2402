#include "validators/checkers/device_library/model/lookup.h"

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/model/private.h"

const char *kg_lookup_mapping_stem(struct kg_arena *arena, const char *arch)
{
    return kg_arena_printf(arena, "TensileLiteLibrary_lazy_%s_Mapping", arch);
}

bool kg_lookup_is_lazy(const struct kg_library_arch *arch)
{
    return kg_text_starts_with(arch->master->name, "TensileLibrary_lazy");
}

static struct kg_library_code find_code(const struct kg_library *library,
                                        const struct kg_library_folder *folder, const char *stem,
                                        const char *extension)
{
    struct kg_library_code code = { .stem = stem, .extension = extension };

    for (size_t i = 0; i < KG_VARIANTS; i++) {
        code.variants[i] =
            kg_library_find(folder, stem,
                            kg_arena_printf(library->check->arena, "%s%s",
                                            kg_library_variants[i].suffix, extension));
        code.exists = code.exists || code.variants[i];
    }
    return code;
}

struct kg_library_code kg_lookup_helpers(const struct kg_library *library,
                                         const struct kg_library_arch *arch)
{
    return find_code(library, arch->folder,
                     kg_arena_printf(library->check->arena, KG_HELPERS_PREFIX "%s", arch->name),
                     ".hsaco");
}

struct kg_library_code kg_lookup_code(const struct kg_library *library,
                                      const struct kg_catalog_use *use, enum kg_origin origin)
{
    struct kg_arena *arena = library->check->arena;
    const struct kg_library_arch *arch = use->arch;
    const char *ending = kg_arena_printf(arena, "_%s", arch->name), *stem = use->shard;

    if (!stem && origin == KG_ORIGIN_SOURCE)
        return kg_lookup_helpers(library, arch);
    if (!stem)
        stem = kg_arena_printf(arena, KG_CATALOG_PREFIX "%s", ending);
    else if (origin == KG_ORIGIN_SOURCE && kg_library_is_fallback(stem) &&
             !kg_text_ends_with(stem, ending))
        stem = kg_arena_printf(arena, "%s%s", stem, ending);
    return find_code(library, arch->folder, stem, origin == KG_ORIGIN_SOURCE ? ".hsaco" : ".co");
}

bool kg_use_reaches(const struct kg_catalog_use *use, const struct kg_solution *solution)
{
    return !use->archs || use->archs & solution->archs;
}

size_t kg_use_count(const struct kg_catalog_use *use, enum kg_origin origin)
{
    const struct kg_solutions *solutions = &use->catalog->content.catalog.solutions;
    size_t count = 0;

    for (size_t i = 0; i < solutions->count; i++)
        count += solutions->items[i].origin == origin && kg_use_reaches(use, &solutions->items[i]);
    return count;
}

bool kg_lookup_serves(const struct kg_library_folder *folder, const struct kg_gpu *gpu)
{
    for (size_t i = 0; i < folder->archs.count && folder->xnack & gpu->xnack; i++) {
        const struct kg_library_arch *arch = folder->archs.items[i];
        bool is_for_other_counts = gpu->cu_count && arch->master->sound && arch->uses.count == 0;
        if (kg_arch_overlaps(arch->name, kg_arch_in_file_names(gpu->arch)) && !is_for_other_counts)
            return true;
    }
    return false;
}

void kg_lookup_skip(struct kg_library *library, const char *path)
{
    static const enum kg_library_rule rules[] = {
        KG_LIBRARY_UNREACHED_SHARD, KG_LIBRARY_MISSING_FILE,         KG_LIBRARY_DUPLICATE_INDEX,
        KG_LIBRARY_MAPPING_ROUTE,   KG_LIBRARY_MISSING_KERNEL,       KG_LIBRARY_WORK_GROUP_SIZE,
        KG_LIBRARY_XNACK,           KG_LIBRARY_MISSING_EXTOP_KERNEL, KG_LIBRARY_TRANSFORM_ARCH,
    };

    kg_check_skipped(library->check, library->rule_ids->missing_helpers, path, NULL);
    kg_check_skipped(library->check, library->rule_ids->missing_shard, path, NULL);
    kg_check_skipped(library->check, library->rule_ids->missing_code_object, path, NULL);
    for (size_t i = 0; i < KG_COUNT(rules); i++)
        kg_library_skip(library, rules[i], path);
}

/* Without its catalog, nothing can be said about a shard's code objects. */
static void skip_code(struct kg_library *library, const struct kg_catalog_use *use)
{
    struct kg_arena *arena = library->check->arena;

    for (enum kg_origin origin = KG_ORIGIN_ASSEMBLY; origin <= KG_ORIGIN_SOURCE; origin++) {
        struct kg_library_code code = kg_lookup_code(library, use, origin);
        for (size_t i = 0; i < KG_VARIANTS; i++) {
            const char *path = kg_library_path(
                library, use->arch->folder, code.stem,
                kg_arena_printf(arena, "%s%s", kg_library_variants[i].suffix, code.extension));
            kg_check_skipped(library->check, library->rule_ids->missing_code_object, path, NULL);
            kg_library_skip(library, KG_LIBRARY_MISSING_KERNEL, path);
            kg_library_skip(library, KG_LIBRARY_XNACK, path);
        }
    }
}

/* When no solution says where its kernel is, the names of the files must do. */
static enum kg_origin guess_origin(const struct kg_library *library,
                                   const struct kg_catalog_use *use)
{
    if (use->arch->folder->only_arch || !use->shard)
        return KG_ORIGIN_ASSEMBLY;
    return kg_library_is_fallback(use->shard) ||
                   kg_lookup_code(library, use, KG_ORIGIN_SOURCE).exists
               ? KG_ORIGIN_SOURCE
               : KG_ORIGIN_ASSEMBLY;
}

static void require_code(struct kg_library *library, const struct kg_catalog_use *use)
{
    size_t counts[] = { kg_use_count(use, KG_ORIGIN_UNKNOWN), kg_use_count(use, KG_ORIGIN_ASSEMBLY),
                        kg_use_count(use, KG_ORIGIN_SOURCE) };
    const struct kg_rule *rule = use->shard ? library->rule_ids->missing_code_object
                                            : &kg_library_rules[KG_LIBRARY_MISSING_FILE];

    if (counts[KG_ORIGIN_ASSEMBLY] + counts[KG_ORIGIN_SOURCE] == 0)
        counts[guess_origin(library, use)] = counts[KG_ORIGIN_UNKNOWN];
    for (enum kg_origin origin = KG_ORIGIN_ASSEMBLY; origin <= KG_ORIGIN_SOURCE; origin++) {
        struct kg_library_code code = kg_lookup_code(library, use, origin);
        if (counts[origin] > 0 && !code.exists)
            kg_library_report_missing(
                library, kg_library_path(library, use->arch->folder, code.stem, code.extension),
                rule, 1, "%zu solution%s of %s will find no kernel to launch on %s", counts[origin],
                kg_text_plural(counts[origin]), use->catalog->name, use->arch->name);
    }
}

static void add_use(struct kg_library *library, struct kg_library_arch *arch,
                    struct kg_library_file *file, struct kg_catalog_use use)
{
    KG_PUSH(library->check->arena, &arch->uses, use);
    if (file)
        KG_PUSH(library->check->arena, &file->uses, use);
    if (use.catalog)
        require_code(library, &use);
    else
        skip_code(library, &use);
}

static void follow_shard(struct kg_library *library, struct kg_library_arch *arch, const char *stem,
                         const struct kg_library_file *from)
{
    struct kg_library_file *shard = kg_library_find_dat(arch->folder, stem);

    if (kg_map_get(&arch->folder->for_other_gpus, stem))
        return;
    if (!shard)
        kg_library_report_missing(
            library, kg_library_path(library, arch->folder, stem, ".dat"),
            library->rule_ids->missing_shard, 1,
            "%s names this shard; on %s the process will crash when it first needs it", from->name,
            arch->name);
    add_use(library, arch, shard,
            (struct kg_catalog_use){ arch, stem, shard && shard->sound ? shard : NULL, 0 });
}

/* A master for all architectures sorts its solutions and shards by its top rows. */
static uint64_t bits_of(const struct kg_library_arch *arch)
{
    const struct kg_texts *processors = &arch->master->content.catalog.processors;

    if (arch->master->expected.arch)
        return 0;
    for (size_t i = 0; i < processors->count; i++) {
        if (strcmp(processors->items[i], arch->name) == 0)
            return KG_EVERY_ARCH | UINT64_C(1) << i;
    }
    return KG_EVERY_ARCH;
}

static void follow_master(struct kg_library *library, struct kg_library_arch *arch)
{
    struct kg_arena *arena = library->check->arena;
    const struct kg_catalog *catalog = &arch->master->content.catalog;
    uint64_t bits = bits_of(arch);
    struct kg_map followed = { 0 };

    if (catalog->solutions.count > 0)
        add_use(library, arch, arch->master,
                (struct kg_catalog_use){ arch, NULL, arch->master, bits });
    for (size_t i = 0; i < catalog->placeholders.count; i++) {
        const struct kg_placeholder *placeholder = &catalog->placeholders.items[i];
        if (bits && !(bits & placeholder->archs))
            continue;
        kg_map_add(&followed, arena, placeholder->shard);
        kg_map_add(&arch->folder->named_by_master, arena, placeholder->shard);
        follow_shard(library, arch, placeholder->shard, arch->master);
    }
    /* A shared Mapping also names the shards of architectures that other packages hold. */
    if (!arch->mapping || !arch->mapping->expected.arch)
        return;
    for (size_t i = 0; i < arch->mapping->content.mapping.count; i++) {
        const char *shard = arch->mapping->content.mapping.items[i].shard;
        kg_map_add(&arch->folder->named_by_mapping, arena, shard);
        if (kg_map_add(&followed, arena, shard))
            follow_shard(library, arch, shard, arch->mapping);
    }
}

static void require_helpers(struct kg_library *library, const struct kg_library_arch *arch)
{
    struct kg_library_code helpers = kg_lookup_helpers(library, arch);

    if (!helpers.exists)
        kg_library_report_missing(
            library, kg_library_path(library, arch->folder, helpers.stem, helpers.extension),
            kg_lookup_is_lazy(arch) ? library->rule_ids->missing_helpers
                                    : &kg_library_rules[KG_LIBRARY_MISSING_FILE],
            1,
            "the helper kernels are missing, in every xnack variant; on %s each problem that needs "
            "one will fail",
            arch->name);
}

static void add_arch(struct kg_library *library, struct kg_library_folder *folder,
                     struct kg_library_file *master, const char *name)
{
    struct kg_arena *arena = library->check->arena;
    struct kg_library_arch *arch = kg_arena_alloc(arena, 1, sizeof *arch);
    struct kg_library_file *mapping =
        kg_library_find_dat(folder, kg_lookup_mapping_stem(arena, name));

    *arch = (struct kg_library_arch){ name, folder, master, .mapping = NULL };
    mapping = mapping ? mapping : kg_library_find_dat(folder, KG_SHARED_MAPPING);
    arch->has_mapping_file = mapping != NULL;
    if (mapping && mapping->sound && kg_lookup_is_lazy(arch))
        arch->mapping = mapping;
    KG_PUSH(arena, &folder->archs, arch);
    if (master->is_yaml_master)
        return;
    if (master->sound || folder->only_arch)
        require_helpers(library, arch);
    if (master->sound)
        follow_master(library, arch);
}

/* A top row that names no processor serves each architecture that the build made helpers for. */
static struct kg_texts archs_of_shared_master(struct kg_arena *arena,
                                              const struct kg_library_folder *folder,
                                              const struct kg_library_file *master)
{
    const struct kg_catalog *catalog = &master->content.catalog;
    struct kg_texts archs = { 0 };
    uint64_t bits = master->sound ? 0 : KG_EVERY_ARCH;

    for (size_t i = 0; i < catalog->solutions.count; i++)
        bits |= catalog->solutions.items[i].archs;
    for (size_t i = 0; i < catalog->placeholders.count; i++)
        bits |= catalog->placeholders.items[i].archs;
    for (size_t i = 0; i < catalog->processors.count; i++) {
        if (kg_arch_is_name(catalog->processors.items[i]))
            KG_PUSH(arena, &archs, catalog->processors.items[i]);
    }
    for (size_t i = 0; i < folder->files.count && bits & KG_EVERY_ARCH; i++) {
        const struct kg_library_file *file = folder->files.items[i];
        if (kg_text_starts_with(file->name, KG_HELPERS_PREFIX) && file->expected.arch)
            KG_PUSH(arena, &archs, file->expected.arch);
    }
    kg_text_sort_unique(&archs);
    return archs;
}

static bool stands_as_master(const struct kg_library_folder *folder,
                             const struct kg_library_file *file)
{
    if (!file->is_yaml_master && file->expected.kind != KG_CONTENT_MASTER)
        return false;
    return kg_library_find_dat(folder, file->stem) == (file->is_yaml_master ? NULL : file);
}

/* A GPU whose CU count is not given may have any, so it reaches every row. */
static bool is_reached(const struct kg_library *library, const struct kg_library_file *master,
                       const struct kg_placeholder *placeholder)
{
    for (size_t i = 0; i < library->selected.count; i++) {
        const struct kg_gpu *gpu = &library->selected.items[i];
        if ((!master->expected.arch ||
             kg_arch_overlaps(master->expected.arch, kg_arch_in_file_names(gpu->arch))) &&
            (!gpu->cu_count || !placeholder->cu_count || gpu->cu_count == placeholder->cu_count))
            return true;
    }
    return false;
}

/* The runtime opens the master of all architectures only for a GPU that has no lazy one. */
static bool has_lazy_master(struct kg_library *library, const struct kg_library_folder *folder,
                            const char *arch)
{
    return kg_library_find_dat(
        folder, kg_arena_printf(library->check->arena, KG_LAZY_MASTER_PREFIX "%s", arch));
}

void kg_lookup_leave_out_shared_master(struct kg_library *library, struct kg_library_folder *folder)
{
    struct kg_library_file *shared = kg_library_find_dat(folder, KG_CATALOG_PREFIX);

    for (size_t i = 0; i < library->selected.count; i++) {
        if (!has_lazy_master(library, folder, library->selected.items[i].arch))
            return;
    }
    if (shared && library->selected.count > 0)
        shared->expected.kind = KG_CONTENT_NONE;
}

void kg_lookup_leave_out_others(struct kg_library *library, struct kg_library_folder *folder)
{
    struct kg_arena *arena = library->check->arena;
    struct kg_map reached = { 0 };

    for (size_t i = 0; i < folder->files.count; i++) {
        const struct kg_library_file *master = folder->files.items[i];
        const struct kg_placeholders *shards = &master->content.catalog.placeholders;
        for (size_t j = 0; master->sound && j < shards->count; j++) {
            const char *shard = shards->items[j].shard;
            if (is_reached(library, master, &shards->items[j]))
                kg_map_add(&reached, arena, shard);
            kg_map_put(&folder->for_other_gpus, arena, shard,
                       kg_map_get(&reached, shard) ? NULL : shard);
        }
    }
    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        bool is_shared_shard = file->expected.kind == KG_CONTENT_SHARD && !folder->only_arch &&
                               !kg_arch_last_in(arena, file->name);
        if (file->stem && file->expected.kind != KG_CONTENT_MASTER &&
            !kg_map_get(&reached, file->stem) &&
            (is_shared_shard || kg_map_get(&folder->for_other_gpus, file->stem)))
            file->expected.kind = KG_CONTENT_NONE;
    }
}

void kg_lookup_masters(struct kg_library *library, struct kg_library_folder *folder)
{
    bool followed_all = true;

    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        if (!stands_as_master(folder, file))
            continue;
        KG_PUSH(library->check->arena, &folder->masters, file);
        followed_all = followed_all && file->sound && !file->is_yaml_master;
        if (file->expected.arch) {
            add_arch(library, folder, file, file->expected.arch);
            continue;
        }
        struct kg_texts archs = archs_of_shared_master(library->check->arena, folder, file);
        for (size_t j = 0; j < archs.count; j++) {
            if (kg_library_selected_modes(library, archs.items[j]) &&
                !has_lazy_master(library, folder, archs.items[j]))
                add_arch(library, folder, file, archs.items[j]);
        }
    }
    /* The top of a library that keeps its architectures in folders has no master to miss. */
    bool is_mere_top = library->folders.count > 1 && strcmp(folder->path, ".") == 0;
    if (!followed_all || (folder->masters.count == 0 && !is_mere_top))
        kg_lookup_skip(library, folder->path);
}
