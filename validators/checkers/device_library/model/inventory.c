#include "validators/engine/compare/inventory.h"
#include "validators/checkers/device_library/model/lookup.h"
#include "validators/checkers/device_library/model/private.h"

/* A shard is named for its problem type, and then for the devices that it serves. */
static const char *type_of_shard(struct kg_arena *arena, const char *shard)
{
    static const char *const devices[] = { "_CU", "_ID", "_fallback", "_gfx" };
    const char *prefix = KG_CATALOG_PREFIX "_";
    char *type =
        kg_arena_strdup(arena, shard + (kg_text_starts_with(shard, prefix) ? strlen(prefix) : 0));

    for (size_t i = 0; i < KG_COUNT(devices); i++) {
        char *device = strstr(type, devices[i]);
        if (device)
            *device = '\0';
    }
    return type;
}

static void add_entry(struct kg_check *check, const struct kg_library_arch *arch, const char *type,
                      uint64_t solutions, uint64_t sizes)
{
    const char *name = kg_text_sanitise(check->arena, arch->name, strlen(arch->name));

    type = type ? kg_text_sanitise(check->arena, type, strlen(type)) : NULL;
    kg_check_add_inventory(check, kg_inventory_entry(name, type, solutions, sizes));
}

static void add_use(struct kg_check *check, const struct kg_catalog_use *use)
{
    const struct kg_solutions *solutions = &use->catalog->content.catalog.solutions;
    const char *shards_type = use->shard ? type_of_shard(check->arena, use->shard) : NULL;
    const char *last_type = NULL;
    uint64_t count = 0, sizes = 0;

    /* Solutions of one type lie together, so they are added a stretch at a time. */
    for (size_t i = 0; i < solutions->count; i++) {
        const struct kg_solution *solution = &solutions->items[i];
        const char *type = shards_type ? shards_type : solution->problem_type;
        if (!kg_use_reaches(use, solution))
            continue;
        if (type != last_type) {
            add_entry(check, use->arch, last_type, count, sizes);
            last_type = type;
            count = sizes = 0;
        }
        count++;
        sizes += solution->sizes;
    }
    add_entry(check, use->arch, last_type, count, sizes);
}

void kg_library_add_inventory(const struct kg_library *library)
{
    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *folder = library->folders.items[i];
        for (size_t j = 0; j < folder->archs.count; j++) {
            const struct kg_library_arch *arch = folder->archs.items[j];
            add_entry(library->check, arch, NULL, 0, 0);
            for (size_t k = 0; k < arch->uses.count; k++) {
                if (arch->uses.items[k].catalog)
                    add_use(library->check, &arch->uses.items[k]);
            }
        }
    }
}
