#include <inttypes.h>

#include "validators/checkers/device_library/proof/proof.h"

static const struct {
    enum kg_library_rule rule;
    const char *consequence;
} flaw_rules[] = {
    [KG_FLAW_WRONG_TYPE] = { KG_LIBRARY_FIELD_TYPE,
                             "loading this file will fail, with std::bad_cast for a wrong type" },
    [KG_FLAW_DUPLICATE_INDEX] = { KG_LIBRARY_DUPLICATE_INDEX,
                                  "the runtime will lose the earlier one, or refuse the file" },
    [KG_FLAW_DANGLING_INDEX] = { KG_LIBRARY_DANGLING_INDEX,
                                 "the runtime will refuse the whole file, and then crash" },
    [KG_FLAW_KEY_ARITY] = { KG_LIBRARY_KEY_ARITY,
                            "the runtime cannot match a problem's sizes against it" },
};

static void report_flaws(struct kg_library *library, struct kg_library_file *file)
{
    for (size_t kind = 0; kind < KG_COUNT(flaw_rules); kind++) {
        const struct kg_flaw *flaw = &file->content.catalog.flaws[kind];
        if (flaw->count > 0)
            KG_PROOF_REPORT(library, file, flaw_rules[kind].rule, flaw->count, "%s%s; %s",
                            kg_prove_first_of(library, flaw->count), flaw->first,
                            flaw_rules[kind].consequence);
    }
}

/* One solution's index, and the place of its catalog among the master's routes. */
struct claim {
    int64_t index;
    size_t route;
};

/* The indices that one catalog shares with earlier ones. */
struct clash {
    size_t count;
    struct claim first; /* the earlier catalog's */
};

static int compare_claims(const void *left, const void *right)
{
    const struct claim *a = left, *b = right;

    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->route > b->route) - (a->route < b->route);
}

static struct clash *find_clashes(const struct kg_library_routes *routes, struct kg_arena *scratch)
{
    struct clash *clashes = kg_arena_alloc(scratch, routes->count, sizeof *clashes);
    KG_VECTOR(struct claim) claims = { 0 };

    for (size_t i = 0; i < routes->count; i++) {
        const struct kg_library_file *file = routes->items[i].catalog;
        for (size_t j = 0; file && j < file->content.catalog.solutions.count; j++) {
            const struct kg_solution *solution = &file->content.catalog.solutions.items[j];
            /* A repeat within one file is that file's own flaw. */
            if (kg_routes_reach(&routes->items[i], solution) &&
                (j == 0 || solution[-1].index != solution->index))
                KG_PUSH(scratch, &claims, (struct claim){ solution->index, i });
        }
    }
    KG_SORT(&claims, compare_claims);
    for (size_t i = 1; i < claims.count; i++) {
        struct clash *clash = &clashes[claims.items[i].route];
        if (claims.items[i].index == claims.items[i - 1].index && clash->count++ == 0)
            clash->first = claims.items[i - 1];
    }
    return clashes;
}

static void check_indices_across_shards(struct kg_library *library,
                                        const struct kg_library_arch *arch)
{
    struct kg_arena scratch = { 0 };
    const struct clash *clashes = find_clashes(&arch->routes, &scratch);

    for (size_t i = 0; i < arch->routes.count; i++) {
        if (!arch->routes.items[i].catalog)
            kg_library_skip(library, KG_LIBRARY_DUPLICATE_INDEX, arch->folder->path);
        else if (clashes[i].count > 0)
            KG_PROOF_REPORT(library, arch->routes.items[i].catalog, KG_LIBRARY_DUPLICATE_INDEX,
                            clashes[i].count,
                            "%sindex %" PRId64 " is also in %s; asked for it, the runtime may give "
                            "the wrong solution",
                            kg_prove_first_of(library, clashes[i].count), clashes[i].first.index,
                            arch->routes.items[clashes[i].first.route].catalog->name);
    }
    kg_arena_free(&scratch);
}

/* A shard that already has a finding is the likelier cause, so it is left out. */
static void find_misrouted(struct kg_library *library, const struct kg_library_route *route,
                           struct kg_flaw *misrouted)
{
    const struct kg_library_file *mapping = route->arch->mapping, *shard = route->catalog;

    if (!shard || shard->reported) {
        kg_library_skip(library, KG_LIBRARY_MAPPING_ROUTE, mapping->path);
        return;
    }
    for (size_t i = 0; route->shard && i < shard->content.catalog.solutions.count; i++) {
        int64_t index = shard->content.catalog.solutions.items[i].index;
        const char *routed = kg_mapping_route(&mapping->content.mapping, index);
        if (!kg_text_equal(routed, route->shard))
            KG_FLAW_ADD(misrouted, library->check->arena, "index %" PRId64 " of %s leads to %s",
                        index, shard->name, routed ? routed : "no shard");
    }
}

static void check_mapping(struct kg_library *library, const struct kg_library_folder *folder,
                          struct kg_library_file *mapping)
{
    struct kg_flaw misrouted = { 0 };

    for (size_t i = 0; i < folder->archs.count; i++) {
        const struct kg_library_arch *arch = folder->archs.items[i];
        for (size_t j = 0; arch->mapping == mapping && j < arch->routes.count; j++)
            find_misrouted(library, &arch->routes.items[j], &misrouted);
    }
    if (misrouted.count > 0)
        KG_PROOF_REPORT(library, mapping, KG_LIBRARY_MAPPING_ROUTE, misrouted.count,
                        "%s%s; asking for that solution by its index will fail",
                        kg_prove_first_of(library, misrouted.count), misrouted.first);
}

void kg_prove_catalogs(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        if (kg_library_is_catalog(folder, folder->files.items[i]))
            report_flaws(library, folder->files.items[i]);
    }
    for (size_t i = 0; i < folder->archs.count; i++)
        check_indices_across_shards(library, folder->archs.items[i]);
    for (size_t i = 0; i < folder->files.count; i++) {
        if (folder->files.items[i]->expected.kind == KG_CONTENT_MAPPING)
            check_mapping(library, folder, folder->files.items[i]);
    }
}

void kg_prove_nodes_known(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        const struct kg_flaw *unknown = &file->content.catalog.flaws[KG_FLAW_UNKNOWN_NODE];
        if (!kg_library_is_catalog(folder, file) || unknown->count == 0)
            continue;
        kg_library_skip(library, KG_LIBRARY_DANGLING_INDEX, file->path);
        kg_library_skip(library, KG_LIBRARY_KEY_ARITY, file->path);
        KG_PROOF_REPORT(library, file, KG_LIBRARY_UNKNOWN_NODE, unknown->count,
                        "%sthe indices and keys in a node of type %s went unchecked",
                        kg_prove_first_of(library, unknown->count), unknown->first);
    }
}
