#include <inttypes.h>

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/model/read.h"
#include "validators/checkers/device_library/proof/private.h"

/* What one code object lacks of the kernels that one catalog needs from it. */
struct absent_kernels {
    struct kg_library_file *code;
    const char *arch;
    const struct kg_solution *first;
    unsigned parts_of_first;
    struct kg_faults missing; /* distinct kernels */
    bool has_others;
};

/* The proof of one catalog, on every architecture that reaches it. */
struct proof {
    struct kg_library *library;
    struct kg_library_file *catalog;
    struct kg_arena scratch;
    KG_VECTOR(struct absent_kernels) absences;
    size_t files_searched;
    struct kg_map wrong_group_solutions;
    struct kg_faults wrong_groups;
};

static bool is_new(struct proof *proof, struct kg_map *seen, uint64_t key)
{
    void **slot = kg_map_slot(seen, &proof->scratch, &key, sizeof key);
    bool was_absent = !*slot;

    *slot = proof;
    return was_absent;
}

static void check_work_group(struct proof *proof, const struct kg_solution *solution,
                             const struct kg_kernel *kernel, const char *arch)
{
    bool too_large = kernel->max_threads && solution->threads > kernel->max_threads;
    bool wrong_waves = solution->has_waves && kernel->wavefront &&
                       (uint64_t)solution->waves * kernel->wavefront != solution->threads;

    if (!solution->threads || solution->is_custom || !(too_large || wrong_waves) ||
        !is_new(proof, &proof->wrong_group_solutions, solution->name_at))
        return;
    KG_FAULTS_ADD(
        &proof->wrong_groups, &proof->scratch,
        "solution %" PRId64 " has a work group of %u threads, %s, so on %s its launch will %s: %s",
        solution->index, solution->threads,
        too_large
            ? kg_arena_printf(&proof->scratch, "and its kernel allows %u", kernel->max_threads)
            : kg_arena_printf(&proof->scratch, "but %u wavefronts of %u", solution->waves,
                              kernel->wavefront),
        arch, too_large ? "fail" : "go wrong",
        kg_library_kernel_name(proof->library, proof->catalog, solution));
}

static void note_absent(struct proof *proof, struct absent_kernels *absent,
                        const struct kg_solution *solution, unsigned parts)
{
    if (absent->missing.count == 0) {
        absent->first = solution;
        absent->parts_of_first = parts;
    }
    KG_FAULTS_ADD(&absent->missing, &proof->scratch,
                  "the kernel of solution %" PRId64
                  " of %s is not whole in %s, so on %s its launch will fail",
                  solution->index, proof->catalog->name, absent->code->name, absent->arch);
}

static void search_file(struct proof *proof, const struct kg_catalog_use *use,
                        enum kg_origin origin, struct kg_library_file *file)
{
    const struct kg_solutions *solutions = &proof->catalog->content.catalog.solutions;
    const struct kg_code_object *object = &file->content.code;
    struct absent_kernels absent = { file, use->arch->name, .first = NULL };
    struct kg_map missing = { 0 };

    for (size_t entry = 0; entry < object->count; entry++) {
        if (!kg_arch_runs(absent.arch, object, entry))
            continue;
        for (size_t i = 0; i < solutions->count; i++) {
            const struct kg_solution *solution = &solutions->items[i];
            if (solution->origin != origin || !solution->name_at || !kg_use_reaches(use, solution))
                continue;
            const struct kg_kernel *kernel =
                kg_device_code_find(&object->items[entry], solution->kernel);
            if (kernel && kernel->parts == KG_KERNEL_WHOLE) {
                absent.has_others = true;
                check_work_group(proof, solution, kernel, absent.arch);
            } else if (is_new(proof, &missing, solution->kernel)) {
                note_absent(proof, &absent, solution, kernel ? kernel->parts : 0);
            }
        }
    }
    proof->files_searched++;
    if (absent.missing.count > 0)
        KG_PUSH(&proof->scratch, &proof->absences, absent);
}

static void skip_catalog(struct proof *proof)
{
    kg_library_skip(proof->library, KG_LIBRARY_MISSING_KERNEL, proof->catalog->path);
    kg_library_skip(proof->library, KG_LIBRARY_WORK_GROUP_SIZE, proof->catalog->path);
}

static void search_use(struct proof *proof, const struct kg_catalog_use *use, enum kg_origin origin)
{
    struct kg_library_code code = kg_lookup_code(proof->library, use, origin);

    if (!code.exists)
        skip_catalog(proof);
    for (size_t i = 0; i < KG_VARIANTS; i++) {
        struct kg_library_file *file = code.variants[i];
        bool is_served =
            file && file->sound && kg_arch_is_served(use->arch->name, &file->content.code);
        if (is_served)
            search_file(proof, use, origin, file);
        else if (file)
            skip_catalog(proof);
        if (file && file->sound && !is_served)
            KG_PROOF_REPORT(
                proof->library, file, KG_LIBRARY_MISSING_KERNEL, 1,
                "%s leads %s to this file, which will not load there: it has code for %s",
                use->arch->master->name, use->arch->name,
                kg_arch_describe(&file->content.code, &proof->scratch));
        /* A solution with a field of the wrong type may have been passed over. */
        if (file && proof->catalog->content.notes.faults.count > 0)
            kg_library_skip(proof->library, KG_LIBRARY_MISSING_KERNEL, file->path);
    }
}

/* When several code objects agree with each other, it is the catalog that has changed. */
static bool catalog_is_to_blame(const struct proof *proof)
{
    for (size_t i = 0; i < proof->absences.count; i++) {
        const struct absent_kernels *absent = &proof->absences.items[i];
        if (absent->first != proof->absences.items[0].first || absent->parts_of_first ||
            !absent->has_others)
            return false;
    }
    return proof->absences.count > 1 && proof->absences.count == proof->files_searched;
}

static const char *describe_absence(unsigned parts)
{
    if (parts == 0)
        return "is not in";
    if (!(parts & KG_KERNEL_SYMBOL))
        return "has no symbol in";
    return parts & KG_KERNEL_DESCRIPTOR ? "has no metadata note in" : "has no .kd descriptor in";
}

static void report_absent(struct proof *proof, const struct absent_kernels *absent,
                          struct kg_library_file *file)
{
    bool on_catalog = file == proof->catalog;

    KG_PROOF_REPORT_FAULTS(
        proof->library, file, KG_LIBRARY_MISSING_KERNEL, &absent->missing,
        "%sthe kernel of solution %" PRId64 " of %s %s %s, so on %s its launch will fail "
        "with \"named symbol not found\": %s",
        kg_library_first_of(proof->library, absent->missing.count), absent->first->index,
        on_catalog ? "this file" : proof->catalog->name, describe_absence(absent->parts_of_first),
        on_catalog ? absent->code->name : "this file", absent->arch,
        kg_library_kernel_name(proof->library, proof->catalog, absent->first));
}

static void report(struct proof *proof)
{
    bool blames_catalog = catalog_is_to_blame(proof);

    if (proof->wrong_groups.count > 0)
        KG_PROOF_REPORT_FAULTS(proof->library, proof->catalog, KG_LIBRARY_WORK_GROUP_SIZE,
                               &proof->wrong_groups, "%s%s",
                               kg_library_first_of(proof->library, proof->wrong_groups.count),
                               proof->wrong_groups.first);
    for (size_t i = 0; i < proof->absences.count; i++) {
        const struct absent_kernels *absent = &proof->absences.items[i];
        if (!blames_catalog || i == 0)
            report_absent(proof, absent, blames_catalog ? proof->catalog : absent->code);
    }
    if (proof->absences.count > 0)
        kg_library_skip(proof->library, KG_LIBRARY_WORK_GROUP_SIZE, proof->catalog->path);
}

void kg_prove_kernels(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        struct proof proof = { library, .catalog = folder->files.items[i] };
        for (size_t j = 0; proof.catalog->sound && j < proof.catalog->uses.count; j++) {
            const struct kg_catalog_use *use = &proof.catalog->uses.items[j];
            for (enum kg_origin origin = KG_ORIGIN_ASSEMBLY; origin <= KG_ORIGIN_SOURCE; origin++) {
                if (kg_use_count(use, origin) > 0)
                    search_use(&proof, use, origin);
            }
        }
        report(&proof);
        kg_arena_free(&proof.scratch);
    }
}
