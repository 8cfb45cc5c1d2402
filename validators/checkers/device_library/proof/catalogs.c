#include <inttypes.h>

#include "validators/checkers/device_library/proof/private.h"

static const struct {
    enum kg_library_rule rule;
    const char *consequence;
} fault_rules[] = {
    [KG_FAULT_DUPLICATE_INDEX] = { KG_LIBRARY_DUPLICATE_INDEX,
                                   "the runtime will lose the earlier one, or refuse the file" },
    [KG_FAULT_DANGLING_INDEX] = { KG_LIBRARY_DANGLING_INDEX,
                                  "the runtime will refuse the whole file, and then crash" },
    [KG_FAULT_KEY_ARITY] = { KG_LIBRARY_KEY_ARITY,
                             "the runtime cannot match a problem's sizes against it" },
};

static void report_faults(struct kg_library *library, struct kg_library_file *file)
{
    for (size_t kind = 0; kind < KG_COUNT(fault_rules); kind++) {
        const struct kg_faults *faults = &file->content.catalog.faults[kind];
        if (faults->count > 0)
            KG_PROOF_REPORT_FAULTS(library, file, fault_rules[kind].rule, faults, "%s%s; on %s %s",
                                   kg_library_first_of(library, faults->count), faults->first,
                                   kg_library_gpus_of(library, file),
                                   fault_rules[kind].consequence);
    }
}

/* One solution's index, and the place of its catalog among the architecture's uses. */
struct held_index {
    int64_t index;
    size_t use;
};

static int compare_held_indices(const void *left, const void *right)
{
    const struct held_index *a = left, *b = right;

    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return (a->use > b->use) - (a->use < b->use);
}

/* Gives, for each use, the indices that its catalog shares with earlier ones. */
static struct kg_faults *find_duplicates(const struct kg_catalog_uses *uses,
                                         struct kg_arena *scratch)
{
    struct kg_faults *duplicates_of_use =
        kg_arena_alloc(scratch, uses->count, sizeof *duplicates_of_use);
    KG_VECTOR(struct held_index) indices = { 0 };

    for (size_t i = 0; i < uses->count; i++) {
        const struct kg_library_file *file = uses->items[i].catalog;
        for (size_t j = 0; file && j < file->content.catalog.solutions.count; j++) {
            const struct kg_solution *solution = &file->content.catalog.solutions.items[j];
            /* A repeat within one file is that file's own fault. */
            if (kg_use_reaches(&uses->items[i], solution) &&
                (j == 0 || solution[-1].index != solution->index))
                KG_PUSH(scratch, &indices, (struct held_index){ solution->index, i });
        }
    }
    KG_SORT(&indices, compare_held_indices);
    for (size_t i = 1; i < indices.count; i++) {
        const struct held_index *held = &indices.items[i];
        if (held->index == held[-1].index)
            KG_FAULTS_ADD(&duplicates_of_use[held->use], scratch, "index %" PRId64 " is also in %s",
                          held->index, uses->items[held[-1].use].catalog->name);
    }
    return duplicates_of_use;
}

static void check_indices_across_shards(struct kg_library *library,
                                        const struct kg_library_arch *arch)
{
    struct kg_arena scratch = { 0 };
    const struct kg_faults *duplicates_of_use = find_duplicates(&arch->uses, &scratch);

    for (size_t i = 0; i < arch->uses.count; i++) {
        if (!arch->uses.items[i].catalog)
            kg_library_skip(library, KG_LIBRARY_DUPLICATE_INDEX, arch->folder->path);
        else if (duplicates_of_use[i].count > 0)
            KG_PROOF_REPORT_FAULTS(
                library, arch->uses.items[i].catalog, KG_LIBRARY_DUPLICATE_INDEX,
                &duplicates_of_use[i],
                "%s%s; asked for it on %s, the runtime may give the wrong solution",
                kg_library_first_of(library, duplicates_of_use[i].count),
                duplicates_of_use[i].first, arch->name);
    }
    kg_arena_free(&scratch);
}

/* A shard that already has a finding is the likelier cause, so it is left out. */
static void find_wrongly_mapped(struct kg_library *library, const struct kg_catalog_use *use,
                                struct kg_faults *wrongly_mapped)
{
    const struct kg_library_file *mapping = use->arch->mapping, *shard = use->catalog;

    if (!shard || shard->reported) {
        kg_library_skip(library, KG_LIBRARY_MAPPING_ROUTE, mapping->path);
        return;
    }
    for (size_t i = 0; use->shard && i < shard->content.catalog.solutions.count; i++) {
        int64_t index = shard->content.catalog.solutions.items[i].index;
        const char *mapped = kg_mapping_shard(&mapping->content.mapping, index);
        if (!kg_text_equal(mapped, use->shard))
            KG_FAULTS_ADD(wrongly_mapped, library->check->arena,
                          "index %" PRId64 " of %s leads on %s to %s", index, shard->name,
                          use->arch->name, mapped ? mapped : "no shard");
    }
}

static void check_mapping(struct kg_library *library, const struct kg_library_folder *folder,
                          struct kg_library_file *mapping)
{
    struct kg_faults wrongly_mapped = { 0 };

    for (size_t i = 0; i < folder->archs.count; i++) {
        const struct kg_library_arch *arch = folder->archs.items[i];
        for (size_t j = 0; arch->mapping == mapping && j < arch->uses.count; j++)
            find_wrongly_mapped(library, &arch->uses.items[j], &wrongly_mapped);
    }
    if (wrongly_mapped.count > 0)
        KG_PROOF_REPORT_FAULTS(library, mapping, KG_LIBRARY_MAPPING_ROUTE, &wrongly_mapped,
                               "%s%s; asking for that solution by its index will fail",
                               kg_library_first_of(library, wrongly_mapped.count),
                               wrongly_mapped.first);
}

void kg_prove_catalogs(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        if (kg_library_is_catalog(folder, folder->files.items[i]))
            report_faults(library, folder->files.items[i]);
    }
    for (size_t i = 0; i < folder->archs.count; i++)
        check_indices_across_shards(library, folder->archs.items[i]);
    for (size_t i = 0; i < folder->files.count; i++) {
        if (folder->files.items[i]->expected.kind == KG_CONTENT_MAPPING)
            check_mapping(library, folder, folder->files.items[i]);
    }
}
