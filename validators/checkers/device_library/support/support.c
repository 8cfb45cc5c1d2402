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

static uint64_t *bytes_of(struct kg_map *sizes, const struct kg_library_folder *folder,
                          const char *arch, struct kg_arena *arena)
{
    const char *key = kg_arena_printf(arena, "%s/%s", folder->path, arch);
    void **bytes = kg_map_slot(sizes, arena, key, strlen(key));

    return *bytes = *bytes ? *bytes : kg_arena_alloc(arena, 1, sizeof(uint64_t));
}

/* A file counts for the GPU that it is named for, or else for each that uses it. */
static struct kg_map add_up_sizes(const struct kg_library *library, struct kg_arena *arena)
{
    struct kg_map sizes = { 0 };

    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *folder = library->folders.items[i];
        for (size_t j = 0; j < folder->files.count; j++) {
            const struct kg_library_file *file = folder->files.items[j];
            const char *arch =
                folder->only_arch ? folder->only_arch : kg_arch_last_in(arena, file->name);
            if (arch)
                *bytes_of(&sizes, folder, arch, arena) += file->bytes;
            for (size_t k = 0; k < file->uses.count && !arch; k++)
                *bytes_of(&sizes, folder, file->uses.items[k].arch->name, arena) += file->bytes;
        }
    }
    return sizes;
}

static json_t *figures_of(const struct kg_library_arch *arch, uint64_t bytes)
{
    uint64_t solutions = 0;

    for (size_t i = 0; i < arch->uses.count; i++) {
        const struct kg_catalog_use *use = &arch->uses.items[i];
        for (enum kg_origin origin = KG_ORIGIN_UNKNOWN; use->catalog && origin <= KG_ORIGIN_SOURCE;
             origin++)
            solutions += kg_use_count(use, origin);
    }
    return json_pack("{sI sI}", "solutions", (json_int_t)solutions, "bytes", (json_int_t)bytes);
}

void kg_support_add(struct kg_library *library)
{
    struct kg_arena *arena = library->check->arena;
    struct asking asking = { .devices = kg_select_devices(library) };
    struct kg_map sizes = add_up_sizes(library, arena);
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
            json_object_set_new(
                gpus, name, figures_of(arch, *bytes_of(&sizes, arch->folder, arch->name, arena)));
        if (json_object_size(matrix->unjudged))
            json_object_set(json_object_get(gpus, name), "unjudged", matrix->unjudged);
        library->is_sparse |= matrix->is_sparse;
        json_decref(matrix->served);
        json_decref(matrix->unjudged);
    }
    json_object_update_new(library->check->summary,
                           json_pack("{so so}", "support", support, "gpus", gpus));
}
