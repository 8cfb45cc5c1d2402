#include "validators/checkers/device_library/support/support.h"

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/model/lookup.h"
#include "validators/checkers/device_library/selection/select.h"

struct matrix {
    json_t *served, *unjudged; /* NULL if the device has no sound master */
    bool is_sparse;
};

struct asking {
    struct kg_devices devices;
    struct matrix *matrices; /* by device */
};

bool kg_support_has(const json_t *cells, const char *types, const char *transposes)
{
    const json_t *list = json_object_get(cells, types);

    for (size_t i = 0; i < json_array_size(list); i++) {
        if (kg_text_equal(json_string_value(json_array_get(list, i)), transposes))
            return true;
    }
    return false;
}

void kg_support_put(json_t *cells, const char *types, const char *transposes)
{
    if (!json_object_get(cells, types))
        json_object_set_new(cells, types, json_array());
    json_array_append_new(json_object_get(cells, types), json_string(transposes));
}

static void fill_matrix(void *context, size_t device, struct kg_selector *selector,
                        struct kg_arena *arena)
{
    const struct asking *asking = context;
    struct matrix *matrix = &asking->matrices[device];
    struct kg_problems problems = kg_select_types(selector, KG_SUPPORT_SIZE, arena);

    *matrix = (struct matrix){ json_object(), json_object(),
                               problems.count && problems.items->facts[KG_FACT_SPARSE] };
    for (size_t i = 0; i < problems.count; i++) {
        const char *types = kg_problem_types(&problems.items[i], arena);
        kg_selector_trim(selector);
        for (const char *const *pair = kg_problem_transposes(&problems.items[i]); *pair; pair++) {
            struct kg_problem problem = kg_problem_transposed(&problems.items[i], *pair);
            enum kg_service service =
                kg_select_any(selector, &asking->devices.items[device], &problem);
            if (service != KG_UNSERVED)
                kg_support_put(service == KG_SERVED ? matrix->served : matrix->unjudged, types,
                               *pair);
        }
    }
}

/* Gives the cells that both have. */
static json_t *in_common(json_t *cells, const json_t *others)
{
    json_t *common = json_object(), *list, *pair;
    const char *types;
    size_t i;

    json_object_foreach(cells, types, list)
    {
        json_array_foreach(list, i, pair)
        {
            if (kg_support_has(others, types, json_string_value(pair)))
                kg_support_put(common, types, json_string_value(pair));
        }
    }
    return common;
}

static bool is_for(const struct kg_library_file *file, const char *name, struct kg_arena *arena)
{
    for (size_t i = 0; i < file->uses.count; i++) {
        if (strcmp(file->uses.items[i].arch->name, name) == 0)
            return true;
    }
    return kg_text_equal(file->folder->only_arch ? file->folder->only_arch
                                                 : kg_arch_last_in(arena, file->name),
                         name);
}

/* A catalog that several GPUs share counts for each. */
static json_t *figures_of(const struct kg_library_arch *arch)
{
    struct kg_arena arena = { 0 };
    uint64_t solutions = 0, bytes = 0;

    for (const struct kg_catalog_use *use = arch->uses.items;
         use != arch->uses.items + arch->uses.count; use++) {
        for (enum kg_origin origin = KG_ORIGIN_UNKNOWN; use->catalog && origin <= KG_ORIGIN_SOURCE;
             origin++)
            solutions += kg_use_count(use, origin);
    }
    for (size_t i = 0; i < arch->folder->files.count; i++) {
        if (is_for(arch->folder->files.items[i], arch->name, &arena))
            bytes += arch->folder->files.items[i]->bytes;
    }
    kg_arena_free(&arena);
    return json_pack("{sI sI}", "solutions", (json_int_t)solutions, "bytes", (json_int_t)bytes);
}

void kg_support_add(struct kg_library *library)
{
    struct kg_arena *arena = library->check->arena;
    struct asking asking = { .devices = kg_select_devices(library) };
    json_t *support = json_object(), *gpus = json_object();

    asking.matrices = kg_arena_alloc(arena, asking.devices.count, sizeof *asking.matrices);
    kg_select_for_each(library, &asking.devices, fill_matrix, &asking);
    for (size_t i = 0; i < asking.devices.count; i++) {
        const struct kg_library_arch *arch = asking.devices.items[i].arch;
        const struct matrix *matrix = &asking.matrices[i];
        if (!matrix->served)
            continue;
        const char *name = kg_text_sanitise(arena, arch->name, strlen(arch->name));
        /* An architecture that is named with several CU counts serves what all of them do. */
        json_t *earlier = json_object_get(support, name);
        json_object_set_new(support, name,
                            in_common(matrix->served, earlier ? earlier : matrix->served));
        if (!earlier)
            json_object_set_new(gpus, name, figures_of(arch));
        if (json_object_size(matrix->unjudged))
            json_object_set(json_object_get(gpus, name), "unjudged", matrix->unjudged);
        library->is_sparse |= matrix->is_sparse;
        json_decref(matrix->served);
        json_decref(matrix->unjudged);
    }
    json_object_update_new(library->check->summary,
                           json_pack("{so so}", "support", support, "gpus", gpus));
}
