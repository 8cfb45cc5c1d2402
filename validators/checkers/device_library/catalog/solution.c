#include <sys/param.h>

#include "validators/base/map.h"
#include "validators/checkers/device_library/catalog/private.h"

/* Real operations and type names are half as long. */
enum { MAX_PROBLEM_WORD = 80 };

enum type { STRING, BOOLEAN, INT32, UNSIGNED, MAP, TRIPLE, UP_TO_THREE, ANYTHING };

static const char *const type_names[] = {
    [STRING] = "a string",
    [BOOLEAN] = "a boolean",
    [INT32] = "a 32-bit integer",
    [UNSIGNED] = "an integer from 0 up",
    [MAP] = "a map",
    [TRIPLE] = "three integers from 0 up",
    [UP_TO_THREE] = "up to three integers from 0 up",
};

/* These are the fields whose values are kept. */
enum use {
    UNUSED,
    OPERATION,
    INPUT,
    OUTPUT,
    NAME,
    KERNEL_NAME,
    INDEX,
    SOURCE,
    THREADS,
    WAVES,
    CUSTOM,
    GENERATED,
    RECENT
};

/* A table of fields ends with a NULL name, and has at most 64. */
struct field {
    const char *name;
    size_t length;
    enum type type;
    bool required; /* by every version of the runtime */
    enum use use;
    const struct field *members;
};

#define FIELD(name, ...)                                                                           \
    {                                                                                              \
        name, sizeof name - 1, __VA_ARGS__                                                         \
    }

static const struct field custom_kernel[] = {
    FIELD("name", ANYTHING, .use = CUSTOM),
    FIELD("generated", ANYTHING, .use = GENERATED),
    { 0 },
};

static const struct field size_mapping[] = {
    FIELD("sourceKernel", BOOLEAN, .required = true, .use = SOURCE),
    FIELD("workGroup", TRIPLE, .required = true, .use = THREADS),
    FIELD("waveNum", UNSIGNED, .use = WAVES),
    FIELD("threadTile", .type = UP_TO_THREE),
    FIELD("macroTile", .type = UP_TO_THREE),
    FIELD("activationFused", .type = BOOLEAN),
    FIELD("persistentKernelAlongBatch", .type = BOOLEAN),
    FIELD("globalSplitUCoalesced", .type = BOOLEAN),
    FIELD("globalSplitUWorkGroupMappingRoundRobin", .type = BOOLEAN),
    FIELD("SourceSwap", .type = BOOLEAN),
    FIELD("DirectToVgprA", .type = BOOLEAN),
    FIELD("DirectToVgprB", .type = BOOLEAN),
    FIELD("DirectToLdsA", .type = BOOLEAN),
    FIELD("DirectToLdsB", .type = BOOLEAN),
    FIELD("depthU", .type = UNSIGNED),
    FIELD("staggerU", .type = UNSIGNED),
    FIELD("staggerStrideShift", .type = UNSIGNED),
    FIELD("workspaceSizePerElemC", .type = UNSIGNED),
    FIELD("globalSplitU", .type = INT32),
    FIELD("workGroupMapping", .type = INT32),
    FIELD("globalAccumulation", .type = INT32),
    FIELD("streamK", .type = INT32),
    FIELD("streamKAtomic", .type = INT32),
    FIELD("workGroupMappingXCC", .type = INT32),
    FIELD("workGroupMappingXCCGroup", .type = INT32),
    FIELD("CUOccupancy", .type = INT32),
    FIELD("PrefetchGlobalRead", .type = INT32),
    FIELD("customKernel", ANYTHING, .members = custom_kernel),
    { 0 },
};

static const struct field problem_type[] = {
    FIELD("operationIdentifier", STRING, .required = true, .use = OPERATION),
    FIELD("aType", STRING, .required = true, .use = INPUT),
    FIELD("bType", STRING, .required = true),
    FIELD("cType", STRING, .required = true),
    FIELD("dType", STRING, .required = true, .use = OUTPUT),
    FIELD("useBeta", BOOLEAN, .required = true),
    FIELD("useScaleAB", .type = STRING),
    FIELD("useBias", .type = INT32),
    FIELD("useScaleAlphaVec", .type = INT32),
    FIELD("sparse", .type = INT32),
    FIELD("transA", .type = BOOLEAN),
    FIELD("transB", .type = BOOLEAN),
    FIELD("useE", .type = BOOLEAN),
    FIELD("useGradient", .type = BOOLEAN),
    FIELD("useScaleCD", .type = BOOLEAN),
    FIELD("highPrecisionAccumulate", .type = BOOLEAN),
    FIELD("stridedBatched", .type = BOOLEAN),
    FIELD("groupedGemm", .type = BOOLEAN),
    FIELD("outputAmaxD", .type = BOOLEAN),
    FIELD("swizzleTensorA", .type = BOOLEAN),
    FIELD("swizzleTensorB", .type = BOOLEAN),
    { 0 },
};

static const struct field internal_args[] = {
    FIELD("version", .type = INT32),
    FIELD("gsu", .type = BOOLEAN),
    FIELD("wgm", .type = BOOLEAN),
    FIELD("staggerU", .type = BOOLEAN),
    FIELD("useUniversalArgs", .type = BOOLEAN),
    FIELD("useSFC", BOOLEAN, .use = RECENT),
    { 0 },
};

static const struct field solution_fields[] = {
    FIELD("name", STRING, .required = true, .use = NAME),
    FIELD("kernelName", STRING, .use = KERNEL_NAME),
    FIELD("index", INT32, .required = true, .use = INDEX),
    FIELD("libraryLogicIndex", .type = INT32),
    FIELD("debugKernel", BOOLEAN, .required = true),
    FIELD("hardwarePredicate", MAP, .required = true),
    FIELD("problemPredicate", MAP, .required = true),
    FIELD("taskPredicate", .type = MAP),
    FIELD("sizeMapping", MAP, .required = true, .members = size_mapping),
    FIELD("problemType", MAP, .required = true, .members = problem_type),
    FIELD("internalArgsSupport", MAP, .members = internal_args),
    FIELD("customKernel", ANYTHING, .members = custom_kernel),
    { 0 },
};

struct reading {
    struct kg_msgpack *reader;
    size_t place;
    struct kg_arena *arena;
    struct kg_faults *wrong_types;
    struct kg_solution solution;
    const char *problem_words[OUTPUT + 1]; /* by use */
    bool has_custom_name, is_generated;
};

/* A value that has been read to its end. */
struct value {
    struct kg_msgpack_token token;
    uint64_t at;      /* for a name, where it starts */
    bool is_sizes;    /* it is an array of integers from 0 up */
    uint32_t product; /* of those, at most UINT32_MAX */
};

static bool is_unsigned(struct kg_msgpack_token token)
{
    return token.type == KG_MSGPACK_INTEGER && token.integer >= 0;
}

static bool has_type(const struct value *value, enum type type)
{
    struct kg_msgpack_token token = value->token;

    switch (type) {
    case STRING:
        return token.type == KG_MSGPACK_STRING;
    case BOOLEAN:
        return token.type == KG_MSGPACK_BOOLEAN;
    case INT32:
        return token.type == KG_MSGPACK_INTEGER && token.integer == (int32_t)token.integer;
    case UNSIGNED:
        return is_unsigned(token);
    case MAP:
        return token.type == KG_MSGPACK_MAP;
    case TRIPLE:
        return value->is_sizes && token.length == 3;
    case UP_TO_THREE:
        return value->is_sizes && token.length <= 3;
    default:
        return true;
    }
}

static uint32_t clamp(uint64_t number)
{
    return (uint32_t)MIN(number, UINT32_MAX);
}

static void read_sizes(struct kg_msgpack *reader, unsigned depth, struct value *value)
{
    value->is_sizes = true;
    value->product = 1;
    for (uint32_t i = 0; i < value->token.length && !reader->failed; i++) {
        struct kg_msgpack_token size = kg_msgpack_value(reader, depth);
        if (is_unsigned(size))
            value->product = clamp((uint64_t)value->product * clamp((uint64_t)size.integer));
        else
            value->is_sizes = false;
    }
}

/* The value has its field's type. */
static void keep(struct reading *reading, enum use use, const struct value *value)
{
    struct kg_solution *solution = &reading->solution;
    struct kg_msgpack_token token = value->token;

    if (use <= OUTPUT) {
        reading->problem_words[use] =
            kg_arena_strndup(reading->arena, token.text, MIN(token.length, MAX_PROBLEM_WORD));
    } else if (use == KERNEL_NAME || (use == NAME && !solution->is_lite)) {
        solution->is_lite = use == KERNEL_NAME;
        solution->kernel = kg_map_hash(token.text, token.length);
        solution->name_at = value->at;
    } else if (use == SOURCE) {
        solution->origin = token.integer ? KG_ORIGIN_SOURCE : KG_ORIGIN_ASSEMBLY;
    } else if (use == THREADS) {
        solution->has_threads = true;
        solution->threads = value->product;
    } else if (use == WAVES) {
        solution->has_waves = true;
        solution->waves = clamp((uint64_t)token.integer);
    } else if (use == CUSTOM) {
        reading->has_custom_name = token.type == KG_MSGPACK_STRING && token.length > 0;
    } else if (use == GENERATED) {
        reading->is_generated = token.type == KG_MSGPACK_BOOLEAN && token.integer;
    } else if (use == RECENT) {
        solution->is_recent = true;
    }
}

static const char *describe(struct kg_arena *arena, struct kg_msgpack_token token)
{
    if (token.type == KG_MSGPACK_INTEGER)
        return kg_arena_printf(arena, "the integer %lld", (long long)token.integer);
    if (token.type == KG_MSGPACK_ARRAY)
        return kg_arena_printf(arena, "an array of %u", token.length);
    return kg_msgpack_type_name(token);
}

static void read_fields(struct reading *reading, unsigned depth, uint32_t pairs,
                        const struct field *owner);

static void read_field(struct reading *reading, unsigned depth, const struct field *owner,
                       const struct field *field)
{
    struct kg_msgpack *reader = reading->reader;
    struct value value = { .at = field->use ? kg_stream_position(reader->stream) : 0 };

    value.token = kg_msgpack_next(reader, depth);
    if (value.token.type == KG_MSGPACK_MAP && field->members)
        read_fields(reading, depth + 1, value.token.length, field);
    else if (value.token.type == KG_MSGPACK_ARRAY)
        read_sizes(reader, depth + 1, &value);
    else
        kg_msgpack_skip(reader, depth, value.token);
    if (field->use == INDEX) {
        reading->solution.has_index = value.token.type == KG_MSGPACK_INTEGER;
        reading->solution.index = reading->solution.has_index ? value.token.integer : 0;
    }
    if (!has_type(&value, field->type))
        KG_FAULTS_ADD(reading->wrong_types, reading->arena, "solutions[%zu]%s%s.%s is %s, not %s",
                      reading->place, *owner->name ? "." : "", owner->name, field->name,
                      describe(reading->arena, value.token), type_names[field->type]);
    else if (field->use)
        keep(reading, field->use, &value);
}

static const struct field *field_named(const struct field *fields, struct kg_msgpack_token key)
{
    for (; fields->name && key.type == KG_MSGPACK_STRING; fields++) {
        if (fields->length == key.length && *fields->name == *key.text &&
            memcmp(fields->name, key.text, key.length) == 0)
            return fields;
    }
    return NULL;
}

static void read_fields(struct reading *reading, unsigned depth, uint32_t pairs,
                        const struct field *owner)
{
    const struct field *fields = owner->members;
    uint64_t seen = 0;

    for (; pairs > 0 && !reading->reader->failed; pairs--) {
        const struct field *field = field_named(fields, kg_msgpack_value(reading->reader, depth));
        if (field) {
            seen |= UINT64_C(1) << (field - fields);
            read_field(reading, depth, owner, field);
        } else {
            kg_msgpack_value(reading->reader, depth);
        }
    }
    for (size_t i = 0; fields[i].name; i++) {
        if (fields[i].required && !(seen >> i & 1))
            KG_FAULTS_ADD(reading->wrong_types, reading->arena, "solutions[%zu]%s%s has no %s",
                          reading->place, *owner->name ? "." : "", owner->name, fields[i].name);
    }
}

struct kg_solution kg_solution_read(struct kg_msgpack *reader, unsigned depth, size_t place,
                                    struct kg_arena *arena, struct kg_faults *wrong_types)
{
    static const struct field whole = FIELD("", MAP, .members = solution_fields);
    struct reading reading = { reader, place, arena, .wrong_types = wrong_types,
                               .problem_words = { "", "", "", "" } };
    uint32_t pairs;

    kg_msgpack_enter(reader, depth, KG_MSGPACK_MAP, &pairs);
    read_fields(&reading, depth + 1, pairs, &whole);
    reading.solution.problem_type =
        kg_arena_printf(arena, "%s_%s_%s", reading.problem_words[INPUT],
                        reading.problem_words[OUTPUT], reading.problem_words[OPERATION]);
    reading.solution.is_custom = reading.has_custom_name && !reading.is_generated;
    if (reading.solution.is_lite)
        reading.solution.origin = KG_ORIGIN_ASSEMBLY;
    return reading.solution;
}
