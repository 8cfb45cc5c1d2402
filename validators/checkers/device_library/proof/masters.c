#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/proof/private.h"

/* A master that is missing, and the files that the runtime cannot reach without it. */
struct missing_master {
    const char *master, *arch, *first;
    size_t count;
};

struct search {
    struct kg_library *library;
    struct kg_library_folder *folder;
    struct kg_map master_of_arch, missing_by_name;
    KG_VECTOR(struct missing_master *) missing;
    bool has_shared_master, all_masters_read;
};

static bool is_read(const struct kg_library_file *master)
{
    return master->sound && !master->is_yaml_master;
}

/* A build that is not lazy has one code object for each architecture, named like its master. */
static const char *master_to_expect(const struct search *search, const char *arch)
{
    struct kg_arena *arena = search->library->check->arena;
    const char *plain = kg_arena_printf(arena, KG_CATALOG_PREFIX "_%s", arch);

    if (!kg_library_find(search->folder, plain, ".co"))
        return kg_arena_printf(arena, KG_LAZY_MASTER_PREFIX "%s", arch);
    return search->folder->masters.count > 0 ? plain : KG_CATALOG_PREFIX;
}

static struct missing_master *missing_master_of(struct search *search, const char *arch)
{
    struct kg_arena *arena = search->library->check->arena;
    const char *master = master_to_expect(search, arch);
    struct missing_master *missing = kg_map_get(&search->missing_by_name, master);

    if (!missing) {
        missing = kg_arena_copy(arena, &(struct missing_master){ master, arch, NULL, 0 },
                                sizeof *missing);
        kg_map_put(&search->missing_by_name, arena, master, missing);
        KG_PUSH(arena, &search->missing, missing);
    }
    return missing;
}

static void judge_file(struct search *search, struct kg_library_file *file)
{
    const struct kg_library_folder *folder = search->folder;
    const char *arch = folder->only_arch
                           ? folder->only_arch
                           : kg_arch_last_in(search->library->check->arena, file->name);
    const struct kg_library_file *master = arch ? kg_map_get(&search->master_of_arch, arch) : NULL;
    size_t solutions = file->content.catalog.solutions.count;

    if (arch && !master && !search->has_shared_master) {
        struct missing_master *missing = missing_master_of(search, arch);
        if (missing->count++ == 0)
            missing->first = file->name;
        return;
    }
    if (file->expected.kind != KG_CONTENT_SHARD || !kg_library_is_catalog(folder, file) ||
        solutions == 0 || kg_map_get(&folder->named_by_master, file->stem) ||
        (kg_library_is_fallback(file->stem) && !strstr(file->stem, "gfx")))
        return;
    if (master ? is_read(master) : search->all_masters_read && folder->masters.count > 0)
        KG_PROOF_REPORT(
            search->library, file, KG_LIBRARY_UNREACHED_SHARD, solutions,
            "no master names it, so on %s the runtime will never select its %zu solution%s",
            kg_library_gpus_of(search->library, file), solutions, kg_text_plural(solutions));
}

static void report_missing_master(const struct search *search, const struct missing_master *missing)
{
    struct kg_library *library = search->library;
    const char *path = kg_library_path(library, search->folder, missing->master, ".dat");

    kg_lookup_skip(library, search->folder->path);
    if (missing->count == 0)
        KG_PROOF_REPORT_MISSING(library, path, KG_LIBRARY_NO_MASTER, 1,
                                "on %s the runtime looks only in this folder, even if flat files "
                                "lie beside it, and will fail to start",
                                missing->arch);
    else
        KG_PROOF_REPORT_MISSING(library, path, KG_LIBRARY_NO_MASTER, missing->count,
                                "the runtime will fail to start on %s; it cannot reach %zu "
                                "file%s, such as %s",
                                missing->arch, missing->count, kg_text_plural(missing->count),
                                missing->first);
}

/* A folder that holds only an index, or only other folders, needs no master, unless it is where
 * the runtime looks. */
static bool needs_a_master(const struct kg_library *library, const struct kg_library_folder *folder)
{
    bool is_alone = library->folders.count == 1, has_arch_dirs = false;

    /* The GPU that was asked for has a finding already. */
    if (library->selected.count > 0)
        return false;
    for (size_t i = 0; i < folder->files.count; i++) {
        enum kg_content_kind kind = folder->files.items[i]->expected.kind;
        if (kind == KG_CONTENT_SHARD || (is_alone && kind != KG_CONTENT_NONE))
            return true;
        has_arch_dirs = has_arch_dirs || kg_arch_length(folder->files.items[i]->name) > 0;
    }
    return is_alone ? folder->files.count == 0 || (library->install.is_searched && !has_arch_dirs)
                    : strcmp(folder->path, ".") != 0;
}

static void note_master(struct search *search, struct kg_library_file *master)
{
    const char *arch = master->expected.arch;
    const struct kg_library_file *other = arch ? kg_map_get(&search->master_of_arch, arch) : NULL;

    search->all_masters_read = search->all_masters_read && is_read(master);
    search->has_shared_master = search->has_shared_master || !arch;
    if (arch && (!other || is_read(other)))
        kg_map_put(&search->master_of_arch, search->library->check->arena, arch, master);
    if (master->is_yaml_master)
        KG_PROOF_REPORT(search->library, master, KG_LIBRARY_YAML_CATALOG, 1,
                        "its solutions, shards and kernels for %s went unchecked",
                        kg_library_gpus_of(search->library, master));
}

/* A master for all architectures that turns out to serve none leaves its solutions unchecked. */
static bool serves_an_arch(const struct kg_library_folder *folder)
{
    return folder->archs.count > 0 ||
           (folder->masters.count > 0 && !is_read(folder->masters.items[0]));
}

/* The runtime tries ARCH-xnack+ or ARCH-xnack-, then ARCH, then the flat files. */
static bool is_searched_for(const struct kg_library_folder *folder, const char *arch)
{
    return !folder->searched_for || (kg_arch_overlaps(folder->searched_for, arch) &&
                                     !strchr(kg_path_name(folder->path), ':'));
}

/* Gives another folder in which the runtime finds this architecture in all of this folder's modes.
 */
static const struct kg_library_folder *other_folder_of(const struct kg_library *library,
                                                       const struct kg_library_folder *folder,
                                                       const char *arch)
{
    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *other = library->folders.items[i];
        if (other != folder && is_searched_for(other, arch) && !(folder->xnack & ~other->xnack) &&
            kg_lookup_serves(other, &(struct kg_gpu){ arch, .xnack = folder->xnack }))
            return other;
    }
    return NULL;
}

static void check_place(struct kg_library *library, const struct kg_library_arch *arch)
{
    if (!is_searched_for(arch->folder, arch->name) &&
        !other_folder_of(library, arch->folder, arch->name))
        KG_PROOF_REPORT(library, arch->master, KG_LIBRARY_MISPLACED_MASTER, 1,
                        "on %s the runtime never looks in %s, so it will fail to start", arch->name,
                        arch->folder->path);
}

/* Only rocBLAS stops at a folder without a master, and only at the architecture's own. */
static bool is_passed_over(const struct search *search)
{
    const struct kg_library *library = search->library;
    const struct kg_library_folder *folder = search->folder;
    const struct kg_library_folder *other =
        folder->searched_for ? other_folder_of(library, folder, folder->searched_for) : NULL;

    if (!other || search->missing.count > 0)
        return false;
    return folder->xnack != KG_XNACK_ANY || !(other->runtime & KG_ROCBLAS) ||
           kg_text_equal(library->install.product, "hipblaslt");
}

void kg_prove_masters(struct kg_library *library, struct kg_library_folder *folder)
{
    struct search search = { library, folder, .all_masters_read = true };

    for (size_t i = 0; i < folder->masters.count; i++)
        note_master(&search, folder->masters.items[i]);
    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        if (file->expected.kind && kg_text_starts_with(file->name, KG_CATALOG_PREFIX))
            judge_file(&search, file);
    }
    if (folder->only_arch)
        return;
    for (size_t i = 0; i < folder->archs.count; i++)
        check_place(library, folder->archs.items[i]);
    if (is_passed_over(&search))
        return;
    if (folder->searched_for && !search.has_shared_master &&
        !kg_map_get(&search.master_of_arch, folder->searched_for))
        missing_master_of(&search, folder->searched_for);
    for (size_t i = 0; i < search.missing.count; i++)
        report_missing_master(&search, search.missing.items[i]);
    if (search.missing.count == 0 && !serves_an_arch(folder) && needs_a_master(library, folder))
        KG_PROOF_REPORT_MISSING(
            library, folder->path, KG_LIBRARY_NO_MASTER, 1,
            "this folder has no master for any architecture, so on every GPU the runtime "
            "will fail to start");
}
