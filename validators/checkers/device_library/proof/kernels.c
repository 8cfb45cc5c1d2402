#include <inttypes.h>

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/proof/proof.h"

/* What one code object lacks of the kernels that one catalog needs from it. */
struct gap {
    struct kg_library_file *code;
    const char *arch;
    const struct kg_solution *first;
    unsigned parts_of_first;
    size_t missing; /* distinct kernels */
    bool has_others;
};

/* The proof of one catalog, on every architecture that reaches it. */
struct proof {
    struct kg_library *library;
    struct kg_library_file *catalog;
    struct kg_arena scratch;
    KG_VECTOR(struct gap) gaps;
    size_t files_searched;
    struct kg_map misfit_solutions;
    struct kg_flaw misfits;
};

static bool is_new(struct proof *proof, struct kg_map *seen, uint64_t key)
{
    void **slot = kg_map_slot(seen, &proof->scratch, &key, sizeof key);
    bool was_absent = !*slot;

    *slot = proof;
    return was_absent;
}

static void check_work_group(struct proof *proof, const struct kg_solution *solution,
                             const struct kg_kernel *kernel)
{
    bool too_large = kernel->max_threads && solution->threads > kernel->max_threads;
    bool wrong_waves = solution->has_waves && kernel->wavefront &&
                       (uint64_t)solution->waves * kernel->wavefront != solution->threads;

    if (!solution->has_threads || solution->is_custom || !(too_large || wrong_waves) ||
        !is_new(proof, &proof->misfit_solutions, solution->name_at))
        return;
    KG_FLAW_ADD(
        &proof->misfits, &proof->scratch,
        "solution %" PRId64 " has a work group of %u threads, %s, so its launch will %s: %s",
        solution->index, solution->threads,
        too_large
            ? kg_arena_printf(&proof->scratch, "and its kernel allows %u", kernel->max_threads)
            : kg_arena_printf(&proof->scratch, "but %u wavefronts of %u", solution->waves,
                              kernel->wavefront),
        too_large ? "fail" : "go wrong",
        kg_library_kernel_name(proof->library, proof->catalog, solution));
}

static void search_file(struct proof *proof, const struct kg_library_route *route,
                        enum kg_origin origin, struct kg_library_file *file)
{
    const struct kg_solutions *solutions = &proof->catalog->content.catalog.solutions;
    const struct kg_code_object *object = &file->content.code;
    struct gap gap = { file, route->arch->name, .first = NULL };
    struct kg_map missing = { 0 };

    for (size_t entry = 0; entry < object->count; entry++) {
        if (!kg_arch_runs(gap.arch, object, entry))
            continue;
        for (size_t i = 0; i < solutions->count; i++) {
            const struct kg_solution *solution = &solutions->items[i];
            if (solution->origin != origin || !solution->name_at ||
                !kg_routes_reach(route, solution))
                continue;
            const struct kg_kernel *kernel =
                kg_device_code_find(&object->items[entry], solution->kernel);
            if (kernel && kernel->parts == KG_KERNEL_WHOLE) {
                gap.has_others = true;
                check_work_group(proof, solution, kernel);
            } else if (is_new(proof, &missing, solution->kernel) && gap.missing++ == 0) {
                gap.first = solution;
                gap.parts_of_first = kernel ? kernel->parts : 0;
            }
        }
    }
    proof->files_searched++;
    if (gap.missing > 0)
        KG_PUSH(&proof->scratch, &proof->gaps, gap);
}

static void skip_catalog(struct proof *proof)
{
    kg_library_skip(proof->library, KG_LIBRARY_MISSING_KERNEL, proof->catalog->path);
    kg_library_skip(proof->library, KG_LIBRARY_WORK_GROUP_SIZE, proof->catalog->path);
}

static void search_route(struct proof *proof, const struct kg_library_route *route,
                         enum kg_origin origin)
{
    struct kg_library_code code = kg_routes_code(proof->library, route, origin);

    if (!code.exists)
        skip_catalog(proof);
    for (size_t i = 0; i < KG_VARIANTS; i++) {
        struct kg_library_file *file = code.variants[i];
        bool is_served =
            file && file->good && kg_arch_is_served(route->arch->name, &file->content.code);
        if (is_served)
            search_file(proof, route, origin, file);
        else if (file)
            skip_catalog(proof);
        if (file && file->good && !is_served)
            KG_PROOF_REPORT(
                proof->library, file, KG_LIBRARY_MISSING_KERNEL, 1,
                "%s leads %s to this file, which will not load there: it has code for %s",
                route->arch->master->name, route->arch->name,
                kg_arch_describe(&file->content.code, &proof->scratch));
        /* A solution with a field of the wrong type may have been passed over. */
        if (file && proof->catalog->content.catalog.flaws[KG_FLAW_WRONG_TYPE].count > 0)
            kg_library_skip(proof->library, KG_LIBRARY_MISSING_KERNEL, file->path);
    }
}

/* When several code objects agree with each other, it is the catalog that has changed. */
static bool catalog_is_to_blame(const struct proof *proof)
{
    for (size_t i = 0; i < proof->gaps.count; i++) {
        const struct gap *gap = &proof->gaps.items[i];
        if (gap->first != proof->gaps.items[0].first || gap->parts_of_first || !gap->has_others)
            return false;
    }
    return proof->gaps.count > 1 && proof->gaps.count == proof->files_searched;
}

static const char *describe_lack(unsigned parts)
{
    if (parts == 0)
        return "is not in";
    if (!(parts & KG_KERNEL_SYMBOL))
        return "has no symbol in";
    return parts & KG_KERNEL_DESCRIPTOR ? "has no metadata note in" : "has no .kd descriptor in";
}

static void report_gap(struct proof *proof, const struct gap *gap, struct kg_library_file *file)
{
    bool on_catalog = file == proof->catalog;

    KG_PROOF_REPORT(proof->library, file, KG_LIBRARY_MISSING_KERNEL, gap->missing,
                    "%sthe kernel of solution %" PRId64
                    " of %s %s %s, so on %s its launch will fail "
                    "with \"named symbol not found\": %s",
                    kg_prove_first_of(proof->library, gap->missing), gap->first->index,
                    on_catalog ? "this file" : proof->catalog->name,
                    describe_lack(gap->parts_of_first), on_catalog ? gap->code->name : "this file",
                    gap->arch, kg_library_kernel_name(proof->library, proof->catalog, gap->first));
}

static void report(struct proof *proof)
{
    bool blames_catalog = catalog_is_to_blame(proof);

    if (proof->misfits.count > 0)
        KG_PROOF_REPORT(
            proof->library, proof->catalog, KG_LIBRARY_WORK_GROUP_SIZE, proof->misfits.count,
            "%s%s", kg_prove_first_of(proof->library, proof->misfits.count), proof->misfits.first);
    for (size_t i = 0; i < proof->gaps.count; i++) {
        const struct gap *gap = &proof->gaps.items[i];
        if (!blames_catalog || i == 0)
            report_gap(proof, gap, blames_catalog ? proof->catalog : gap->code);
    }
    if (proof->gaps.count > 0)
        kg_library_skip(proof->library, KG_LIBRARY_WORK_GROUP_SIZE, proof->catalog->path);
}

void kg_prove_kernels(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        struct proof proof = { library, .catalog = folder->files.items[i] };
        for (size_t j = 0; j < proof.catalog->routes.count; j++) {
            const struct kg_library_route *route = &proof.catalog->routes.items[j];
            for (enum kg_origin origin = KG_ORIGIN_ASSEMBLY; origin <= KG_ORIGIN_SOURCE; origin++) {
                if (kg_routes_count(route, origin) > 0)
                    search_route(&proof, route, origin);
            }
        }
        report(&proof);
        kg_arena_free(&proof.scratch);
    }
}
