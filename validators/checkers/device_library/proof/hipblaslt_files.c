#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/proof/private.h"

static bool has_kernel(const struct kg_library_file *file, const struct kg_extop_kernel *wanted)
{
    const struct kg_code_object *object = &file->content.code;
    uint64_t id = kg_map_hash(wanted->name, strlen(wanted->name));

    for (size_t i = 0; i < object->count; i++) {
        const struct kg_kernel *kernel = kg_device_code_find(&object->items[i], id);
        if (kg_arch_runs(wanted->arch, object, i) && !(kernel && kernel->parts == KG_KERNEL_WHOLE))
            return false;
    }
    return kg_arch_is_served(wanted->arch, object);
}

/* The kernels that one code object lacks, or all those of one that is absent. */
struct absent_kernels {
    const char *name, *arch;
    struct kg_library_file *file;
    struct kg_faults kernels;
};

struct extop_proof {
    struct kg_library *library;
    struct kg_library_folder *folder;
    struct kg_map absent_by_file;
    KG_VECTOR(struct absent_kernels *) absences;
};

static void look_for(struct extop_proof *proof, const struct kg_extop_kernel *kernel)
{
    struct kg_arena *arena = proof->library->check->arena;
    struct kg_library_file *file = kg_library_find(proof->folder, kernel->path, "");
    struct absent_kernels *absent = kg_map_get(&proof->absent_by_file, kernel->path);

    if (file && file->expected.kind && (!file->sound || has_kernel(file, kernel)))
        return;
    if (!absent) {
        absent = kg_arena_copy(arena,
                               &(struct absent_kernels){ kernel->path, kernel->arch, file, { 0 } },
                               sizeof *absent);
        kg_map_put(&proof->absent_by_file, arena, kernel->path, absent);
        KG_PUSH(arena, &proof->absences, absent);
    }
    KG_FAULTS_ADD(&absent->kernels, arena, "%s", kernel->name);
}

static void report_absent(const struct extop_proof *proof, const struct kg_library_file *catalog,
                          const struct absent_kernels *absent)
{
    struct kg_library *library = proof->library;
    const char *message = kg_arena_printf(
        library->check->arena,
        "%s%s names a kernel that is not here, so that operation will fail on %s: %s",
        kg_library_first_of(library, absent->kernels.count), catalog->name, absent->arch,
        absent->kernels.first);

    if (absent->file)
        KG_PROOF_REPORT_FAULTS(library, absent->file, KG_LIBRARY_MISSING_EXTOP_KERNEL,
                               &absent->kernels, "%s", message);
    else
        KG_PROOF_REPORT_MISSING(library, kg_library_path(library, proof->folder, absent->name, ""),
                                KG_LIBRARY_MISSING_EXTOP_KERNEL, absent->kernels.count, "%s",
                                message);
}

/* A shared catalog may also list architectures that other packages hold. */
static void check_extop(struct kg_library *library, struct kg_library_folder *folder,
                        struct kg_library_file *catalog, const struct kg_map *archs)
{
    struct extop_proof proof = { library, folder, .absences.count = 0 };
    const char *malformed_arch = NULL;
    size_t malformed = 0;

    for (size_t i = 0; i < catalog->content.extop.kernels.count; i++) {
        const struct kg_extop_kernel *kernel = &catalog->content.extop.kernels.items[i];
        if (!kernel->name || !kernel->path ||
            !kg_catalog_is_plain_name(kernel->path, strlen(kernel->path)))
            malformed_arch = malformed++ == 0 ? kernel->arch : malformed_arch;
        else if (kg_map_get(archs, kernel->arch))
            look_for(&proof, kernel);
    }
    if (malformed > 0)
        KG_PROOF_REPORT(library, catalog, KG_LIBRARY_MISSING_EXTOP_KERNEL, malformed,
                        "%san entry has no func_name, or no co_path that names a file beside it; "
                        "that operation will fail on %s",
                        kg_library_first_of(library, malformed), malformed_arch);
    for (size_t i = 0; i < proof.absences.count; i++)
        report_absent(&proof, catalog, proof.absences.items[i]);
}

static void check_transform(struct kg_library *library, const struct kg_library_folder *folder,
                            struct kg_library_file *transform)
{
    struct kg_arena *arena = library->check->arena;
    struct kg_texts unserved = { 0 };
    struct kg_faults faults = { 0 };

    for (size_t i = 0; i < folder->archs.count; i++) {
        if (!kg_arch_is_served(folder->archs.items[i]->name, &transform->content.code))
            KG_PUSH(arena, &unserved, folder->archs.items[i]->name);
    }
    kg_text_sort_unique(&unserved);
    for (size_t i = 0; i < unserved.count; i++)
        KG_FAULTS_ADD(&faults, arena, "hipblasLtMatrixTransform will fail on %s",
                      unserved.items[i]);
    if (unserved.count > 0)
        KG_PROOF_REPORT_FAULTS(library, transform, KG_LIBRARY_TRANSFORM_ARCH, &faults,
                               "hipblasLtMatrixTransform will fail on %s; the file has code for %s",
                               kg_text_join(arena, &unserved, ", "),
                               kg_arch_describe(&transform->content.code, arena));
}

/* Older releases have no Mapping and no Transform file, and only their solutions tell them apart.
 */
static bool is_recent(const struct kg_library_arch *arch)
{
    for (size_t i = 0; i < arch->uses.count; i++) {
        const struct kg_library_file *file = arch->uses.items[i].catalog;
        const struct kg_solutions *solutions = file ? &file->content.catalog.solutions : NULL;
        if (solutions && solutions->count > 0)
            return solutions->items[0].is_recent ||
                   (!(arch->folder->runtime & KG_ROCBLAS) && arch->folder->searched_for);
    }
    return false;
}

static void report_lost(struct kg_library *library, const struct kg_library_arch *arch,
                        const char *stem, const char *suffix, const char *consequence)
{
    KG_PROOF_REPORT_MISSING(library, kg_library_path(library, arch->folder, stem, suffix),
                            KG_LIBRARY_MISSING_FILE, 1, "without it, %s will fail on %s",
                            consequence, arch->name);
}

/* Each file has the architecture in its name where that has a folder of its own. */
static void require_files(struct kg_library *library, const struct kg_library_arch *arch)
{
    struct kg_arena *arena = library->check->arena;
    const struct kg_library_folder *folder = arch->folder;
    const char *extop = kg_arena_printf(arena, KG_EXTOP_PREFIX "_%s", arch->name);
    const char *transform = kg_arena_printf(arena, KG_TRANSFORM_PREFIX "_%s", arch->name);
    bool has_extop =
        kg_library_find_dat(folder, extop) || kg_library_find_dat(folder, KG_EXTOP_PREFIX);
    bool has_transform = kg_library_find(folder, transform, ".hsaco") ||
                         kg_library_find(folder, KG_TRANSFORM_PREFIX, ".hsaco");

    if (!has_extop &&
        kg_library_find(folder, kg_arena_printf(arena, "extop_%s", arch->name), ".co"))
        report_lost(library, arch, folder->searched_for ? extop : KG_EXTOP_PREFIX, ".dat",
                    "softmax, layer norm and amax");
    if (!is_recent(arch))
        return;
    if (has_extop && !has_transform)
        report_lost(library, arch, folder->searched_for ? transform : KG_TRANSFORM_PREFIX, ".hsaco",
                    "hipblasLtMatrixTransform");
    if (!arch->has_mapping_file && kg_lookup_is_lazy(arch))
        report_lost(library, arch,
                    folder->searched_for ? kg_lookup_mapping_stem(arena, arch->name)
                                         : KG_SHARED_MAPPING,
                    ".dat", "finding a solution by its index");
}

void kg_prove_hipblaslt_files(struct kg_library *library, struct kg_library_folder *folder)
{
    struct kg_map archs = { 0 };
    bool read_extop = false;

    for (size_t i = 0; i < folder->archs.count; i++) {
        kg_map_add(&archs, library->check->arena, folder->archs.items[i]->name);
        /* hipblaslt-layout has rules of its own that ask for these files by name. */
        if (!folder->only_arch)
            require_files(library, folder->archs.items[i]);
    }
    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        if (!file->sound)
            continue;
        if (file->expected.kind == KG_CONTENT_EXTOP &&
            kg_library_find_dat(folder, file->stem) == file) {
            check_extop(library, folder, file, &archs);
            read_extop = true;
        } else if (strcmp(file->name, KG_TRANSFORM_PREFIX ".hsaco") == 0) {
            check_transform(library, folder, file);
        }
    }
    if (!read_extop && folder->archs.count > 0)
        kg_library_skip(library, KG_LIBRARY_MISSING_EXTOP_KERNEL, folder->path);
}
