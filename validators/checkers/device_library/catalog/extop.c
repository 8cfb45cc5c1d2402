#include "validators/checkers/device_library/catalog/extop.h"

/* These say how many arrays and maps surround each level of the catalog. */
enum { OPERATIONS = 1, TYPES, KERNELS, KERNEL, MEMBER };

struct walk {
    struct kg_msgpack *reader;
    struct kg_arena *arena;
    struct kg_extop_catalog *catalog;
    const char *arch;
};

static const char *read_text(const struct walk *walk, unsigned depth)
{
    struct kg_msgpack_token token = kg_msgpack_value(walk->reader, depth);
    return token.type == KG_MSGPACK_STRING ? kg_text_sanitise(walk->arena, token.text, token.length)
                                           : NULL;
}

static void read_kernel(const struct walk *walk)
{
    struct kg_msgpack *reader = walk->reader;
    struct kg_extop_kernel kernel = { .arch = walk->arch };
    uint32_t pairs;

    kg_msgpack_enter(reader, KERNEL, KG_MSGPACK_MAP, &pairs);
    for (; pairs > 0 && !reader->failed; pairs--) {
        struct kg_msgpack_token key = kg_msgpack_value(reader, MEMBER);
        if (kg_msgpack_is(key, "func_name"))
            kernel.name = read_text(walk, MEMBER);
        else if (kg_msgpack_is(key, "co_path"))
            kernel.path = read_text(walk, MEMBER);
        else
            kg_msgpack_value(reader, MEMBER);
    }
    KG_PUSH(walk->arena, &walk->catalog->kernels, kernel);
}

/* A level of another shape counts as one kernel without a name. */
static void read_level(const struct walk *walk, unsigned depth)
{
    uint32_t count;

    if (!kg_msgpack_enter(walk->reader, depth, depth == KERNELS ? KG_MSGPACK_ARRAY : KG_MSGPACK_MAP,
                          &count))
        KG_PUSH(walk->arena, &walk->catalog->kernels,
                (struct kg_extop_kernel){ .arch = walk->arch });
    for (; count > 0 && !walk->reader->failed; count--) {
        if (depth == KERNELS) {
            read_kernel(walk);
        } else {
            kg_msgpack_value(walk->reader, depth + 1);
            read_level(walk, depth + 1);
        }
    }
}

enum kg_result kg_extop_read(struct kg_msgpack *reader, struct kg_arena *arena,
                             struct kg_extop_catalog *catalog, struct kg_error *err)
{
    struct walk walk = { reader, arena, catalog, NULL };
    uint32_t pairs;

    *catalog = (struct kg_extop_catalog){ 0 };
    if (!kg_msgpack_enter(reader, 0, KG_MSGPACK_MAP, &pairs))
        return kg_error_set(err, "it is not a map");
    for (; pairs > 0 && !reader->failed; pairs--) {
        walk.arch = read_text(&walk, OPERATIONS);
        if (walk.arch && kg_text_starts_with(walk.arch, "gfx")) {
            KG_PUSH(arena, &catalog->archs, walk.arch);
            read_level(&walk, OPERATIONS);
        } else {
            kg_msgpack_value(reader, OPERATIONS);
        }
    }
    return KG_OK;
}
