/* What there is to ask about: the GPUs of a library, and the types that a master names. */
#include <sys/param.h>

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/model/lookup.h"
#include "validators/checkers/device_library/selection/private.h"

/* The runtime prefers the GPU's own master to its family's, a folder for the GPU to the flat files,
 * and a lazy master to one that is not. */
static const struct kg_library_arch *master_for(const struct kg_library *library, const char *name,
                                                unsigned xnack)
{
    const struct kg_library_arch *best = NULL;
    const char *in_files = kg_arch_in_file_names(name);
    int best_rank = -1;

    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *folder = library->folders.items[i];
        for (size_t j = 0; j < folder->archs.count && folder->xnack & xnack; j++) {
            const struct kg_library_arch *arch = folder->archs.items[j];
            int rank = 8 * (strcmp(arch->name, in_files) == 0) +
                       4 * (folder->xnack != KG_XNACK_ANY) +
                       2 * kg_text_ends_with(folder->path, name) + kg_lookup_is_lazy(arch);
            if (kg_arch_overlaps(arch->name, in_files) && rank > best_rank) {
                best = arch;
                best_rank = rank;
            }
        }
    }
    return best;
}

struct kg_devices kg_select_devices(const struct kg_library *library)
{
    struct kg_arena *arena = library->check->arena;
    struct kg_texts names = kg_library_arch_names(library);
    struct kg_gpus gpus = library->selected;
    struct kg_devices devices = { 0 };

    for (size_t i = 0; i < names.count && library->selected.count == 0; i++) {
        const char *name = kg_text_sanitise(arena, names.items[i], strlen(names.items[i]));
        KG_PUSH(arena, &gpus,
                (struct kg_gpu){ names.items[i], KG_XNACK_ANY, .text = name, .given = name });
    }
    for (size_t i = 0; i < gpus.count; i++) {
        const struct kg_gpu *gpu = &gpus.items[i];
        KG_PUSH(arena, &devices,
                (struct kg_device){ master_for(library, gpu->arch, gpu->xnack),
                                    kg_arch_processor(arena, kg_arch_in_file_names(gpu->arch)),
                                    gpu->cu_count, gpu->text, gpu->given });
    }
    return devices;
}

struct asking {
    const struct kg_library *library;
    const struct kg_devices *devices;
    kg_ask_fn *ask;
    void *context;
    struct kg_library_files masters;
    struct kg_arena *arenas; /* by master */
};

static void ask_master(void *context, size_t index, struct kg_scratch *scratch)
{
    const struct asking *asking = context;
    const struct kg_library_file *master = asking->masters.items[index];
    struct kg_selector *selector = kg_selector_new(asking->library, master);

    (void)scratch;
    for (size_t i = 0; i < asking->devices->count; i++) {
        const struct kg_library_arch *arch = asking->devices->items[i].arch;
        if (arch && arch->master == master)
            asking->ask(asking->context, i, selector, &asking->arenas[index]);
    }
    kg_selector_free(selector);
}

void kg_select_for_each(const struct kg_library *library, const struct kg_devices *devices,
                        kg_ask_fn *ask, void *context)
{
    struct kg_arena *arena = library->check->arena;
    struct asking asking = { library, devices, ask, .context = context };
    struct kg_map listed = { 0 };

    for (size_t i = 0; i < devices->count; i++) {
        const struct kg_library_arch *arch = devices->items[i].arch;
        if (arch && arch->master->sound && !arch->master->is_yaml_master &&
            kg_map_add(&listed, arena, arch->master->path))
            KG_PUSH(arena, &asking.masters, arch->master);
    }
    asking.arenas = kg_arena_alloc(arena, asking.masters.count, sizeof *asking.arenas);
    kg_check_for_each(library->check, asking.masters.count, ask_master, &asking);
    for (size_t i = 0; i < asking.masters.count; i++)
        kg_arena_absorb(arena, &asking.arenas[i]);
}

struct collection {
    struct kg_arena *arena;
    int64_t size;
    struct kg_problems problems;
    struct kg_map seen;
    bool has_dense, has_sparse;
};

static void add_problem(struct collection *found, const int64_t *types, int64_t compute)
{
    struct kg_problem problem =
        kg_problem_plain(types[0], types[1], types[3], compute, found->size);
    const int64_t key[] = { types[0], types[1], types[3], compute };
    void **seen = kg_map_slot(&found->seen, found->arena, key, sizeof key);

    if (!*seen)
        KG_PUSH(found->arena, &found->problems, problem);
    *seen = found;
}

/* A compute type that only spells the usual one another way, as f32_f16 does for f16, is left out.
 */
static void add_types(struct collection *found, const struct kg_predicate *predicate)
{
    enum { MATRICES = 4 };
    const int64_t *types = predicate->values;

    for (uint32_t i = 0; i < MATRICES; i++) {
        if (i >= predicate->count || types[i] < KG_WORD_F16 || types[i] > KG_WORD_LAST_MATRIX_TYPE)
            return;
    }
    int64_t a = types[0], input = predicate->count > MATRICES ? types[MATRICES] : a;
    if ((input == KG_WORD_F16 || input == KG_WORD_BF16) && (input != a || input != types[1]))
        add_problem(found, types, input == KG_WORD_F16 ? KG_WORD_F32_F16 : KG_WORD_F32_BF16);
    else
        add_problem(found, types, kg_problem_usual_compute(a));
    if (a == KG_WORD_F32 && types[1] == a)
        add_problem(found, types, KG_WORD_XF32);
    if (a == KG_WORD_F16 && types[1] == a && types[3] == a)
        add_problem(found, types, KG_WORD_F16);
}

static void collect_from_predicate(struct collection *found, const struct kg_predicate *predicate)
{
    if (predicate->relation == KG_TEST_TYPES)
        add_types(found, predicate);
    if (predicate->fact == KG_FACT_SPARSE && predicate->count > 0)
        *(predicate->values[0] ? &found->has_sparse : &found->has_dense) = true;
    for (uint32_t i = 0; i < predicate->count &&
                         (predicate->relation == KG_ALL_OF || predicate->relation == KG_ANY_OF);
         i++)
        collect_from_predicate(found, &predicate->parts[i]);
}

static void collect_from_node(struct collection *found, const struct kg_tree_node *node)
{
    for (size_t i = 0; i < node->rows.count; i++) {
        collect_from_predicate(found, &node->rows.items[i].predicate);
        collect_from_node(found, &node->rows.items[i].node);
    }
}

static int compare_problems(const void *left, const void *right)
{
    const struct kg_problem *a = left, *b = right;
    enum kg_fact fact = KG_FACT_A;

    while (fact < KG_FACT_COMPUTE && a->facts[fact] == b->facts[fact])
        fact++;
    return (int)(a->facts[fact] - b->facts[fact]);
}

struct kg_problems kg_select_types(const struct kg_selector *selector, int64_t size,
                                   struct kg_arena *arena)
{
    struct collection found = { arena, .size = size };

    collect_from_node(&found, kg_selector_tree(selector));
    KG_SORT(&found.problems, compare_problems);
    for (size_t i = 0; i < found.problems.count; i++)
        found.problems.items[i].facts[KG_FACT_SPARSE] = found.has_sparse && !found.has_dense;
    return found.problems;
}
