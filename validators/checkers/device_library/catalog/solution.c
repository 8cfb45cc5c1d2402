#include <sys/param.h>

#include "validators/base/map.h"
#include "validators/checkers/device_library/catalog/private.h"

/* Real operations and type names are half as long. */
enum { MAX_PROBLEM_WORD = 80 };

struct reading {
    struct kg_solution solution;
    const char *operation, *input_type, *output_type;
    uint32_t work_group[3];
    bool has_custom_name, is_generated;
};

static uint32_t clamp(uint64_t number)
{
    return (uint32_t)MIN(number, UINT32_MAX);
}

static const char *word(struct kg_loader *loader, struct kg_msgpack_token token)
{
    return kg_arena_strndup(loader->arena, token.text, MIN(token.length, MAX_PROBLEM_WORD));
}

static void keep(struct kg_loader *loader, const struct kg_loader_type *type,
                 struct kg_msgpack_token token)
{
    struct reading *reading = loader->context;
    struct kg_solution *solution = &reading->solution;
    uint32_t *sizes = reading->work_group;

    kg_loader_read_content(loader, type, token);
    switch (type->role) {
    case KG_ROLE_SOLUTION_INDEX:
        solution->has_index = true;
        solution->index = token.integer;
        break;
    case KG_ROLE_KERNEL_NAME:
        solution->kernel = kg_map_hash(token.text, token.length);
        solution->name_at = loader->name_at;
        break;
    case KG_ROLE_OPERATION:
        reading->operation = word(loader, token);
        break;
    case KG_ROLE_INPUT_TYPE:
        reading->input_type = word(loader, token);
        break;
    case KG_ROLE_OUTPUT_TYPE:
        reading->output_type = word(loader, token);
        break;
    case KG_ROLE_IS_SOURCE:
        solution->origin = token.integer ? KG_ORIGIN_SOURCE : KG_ORIGIN_ASSEMBLY;
        break;
    case KG_ROLE_WORK_GROUP_SIZE:
        /* The runtime puts every size after the second in the third place. */
        sizes[MIN(kg_loader_index(loader), 2)] = clamp((uint64_t)token.integer);
        break;
    case KG_ROLE_WORK_GROUP:
        solution->threads = clamp((uint64_t)clamp((uint64_t)sizes[0] * sizes[1]) * sizes[2]);
        break;
    case KG_ROLE_WAVES:
        solution->has_waves = true;
        solution->waves = clamp((uint64_t)token.integer);
        break;
    case KG_ROLE_CUSTOM_NAME:
        reading->has_custom_name = token.length > 0;
        break;
    case KG_ROLE_IS_GENERATED:
        reading->is_generated = token.integer;
        break;
    case KG_ROLE_RECENT_KEY:
        solution->is_recent = true;
        break;
    default:
        break;
    }
}

struct kg_solution kg_solution_read(struct kg_loader *loader, uint32_t place)
{
    struct reading reading = { .operation = "", .input_type = "", .output_type = "" };

    reading.solution.at = kg_stream_position(loader->reader->stream);
    loader->keep = keep;
    loader->context = &reading;
    loader->path[0].key = "solutions";
    loader->depth = 1;
    kg_loader_read_at(loader, NULL, place, &kg_loader_solution);
    loader->depth = 0;
    loader->context = NULL;
    reading.solution.problem_type = kg_arena_printf(loader->arena, "%s_%s_%s", reading.input_type,
                                                    reading.output_type, reading.operation);
    reading.solution.is_custom = reading.has_custom_name && !reading.is_generated;
    if (!(loader->runtime & KG_ROCBLAS))
        reading.solution.origin = KG_ORIGIN_ASSEMBLY;
    return reading.solution;
}
