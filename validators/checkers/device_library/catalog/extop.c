#include "validators/checkers/device_library/catalog/extop.h"

/* These say how many arrays and maps surround each level of the catalog. */
enum { OPERATIONS = 1, TYPES, KERNELS };

struct walk {
    struct kg_arena *arena;
    struct kg_extop_catalog *catalog;
    struct kg_extop_kernel kernel;     /* the one that is being read */
    const struct kg_loader_type *keys; /* of a kernel of the present operation */
};

static const char *text_of(struct kg_arena *arena, struct kg_msgpack_token token)
{
    return token.type == KG_MSGPACK_STRING ? kg_text_sanitise(arena, token.text, token.length)
                                           : NULL;
}

static void keep(struct kg_loader *loader, const struct kg_loader_type *type,
                 struct kg_msgpack_token token)
{
    struct walk *walk = loader->context;

    if (type->role == KG_ROLE_EXTOP_KERNEL)
        walk->kernel.name = text_of(walk->arena, token);
    else if (type->role == KG_ROLE_EXTOP_FILE)
        walk->kernel.path = text_of(walk->arena, token);
    kg_loader_read_content(loader, type, token);
}

static void add_kernel(struct walk *walk)
{
    KG_PUSH(walk->arena, &walk->catalog->kernels, walk->kernel);
    walk->kernel.name = walk->kernel.path = NULL;
}

/* Reads the value of a key. A level of another shape counts as one kernel without a name. */
static void read_level(struct kg_loader *loader, const char *name)
{
    struct walk *walk = loader->context;
    uint32_t count;

    loader->path[loader->depth++].key = name ? name : "*";
    if (!kg_msgpack_enter(loader->reader, loader->depth,
                          loader->depth == KERNELS ? KG_MSGPACK_ARRAY : KG_MSGPACK_MAP, &count))
        add_kernel(walk);
    for (uint32_t i = 0; i < count && !loader->reader->failed; i++) {
        if (loader->depth == KERNELS) {
            kg_loader_read_at(loader, NULL, i, walk->keys);
            add_kernel(walk);
            continue;
        }
        struct kg_msgpack_token key = kg_msgpack_value(loader->reader, loader->depth + 1);
        if (loader->depth == OPERATIONS) {
            const struct kg_loader_row *row =
                kg_loader_find(kg_loader_extop_operations, KG_EVERY_RUNTIME, key);
            walk->keys = row ? row->type : &kg_loader_other_extop_kernel;
        }
        read_level(loader, text_of(loader->arena, key));
    }
    loader->depth--;
}

enum kg_result kg_extop_read(struct kg_loader *loader, struct kg_arena *arena,
                             struct kg_extop_catalog *catalog, struct kg_error *err)
{
    struct kg_msgpack *reader = loader->reader;
    struct walk walk = { arena, catalog, .keys = NULL };
    uint32_t pairs;

    *catalog = (struct kg_extop_catalog){ 0 };
    if (!kg_msgpack_enter(reader, 0, KG_MSGPACK_MAP, &pairs))
        return kg_error_set(err, "it is not a map");
    loader->keep = keep;
    loader->context = &walk;
    for (; pairs > 0 && !reader->failed; pairs--) {
        const char *arch = walk.kernel.arch = text_of(arena, kg_msgpack_value(reader, OPERATIONS));
        if (arch && kg_text_starts_with(arch, "gfx")) {
            KG_PUSH(arena, &catalog->archs, arch);
            read_level(loader, arch);
        } else {
            kg_msgpack_value(reader, OPERATIONS);
        }
    }
    loader->context = NULL;
    return KG_OK;
}
