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

static void add_use(struct kg_check *check, const struct kg_catalog_use *use)
{
    const struct kg_solutions *solutions = &use->catalog->content.catalog.solutions;
    const char *shards_type = use->shard ? type_of_shard(check->arena, use->shard) : NULL;
    struct kg_stock stock = { .architecture = use->arch->name };

    /* Solutions of one type lie together, so they are added a stretch at a time. */
    for (size_t i = 0; i < solutions->count; i++) {
        const struct kg_solution *solution = &solutions->items[i];
        const char *type = shards_type ? shards_type : solution->problem_type;
        if (!kg_use_reaches(use, solution))
            continue;
        if (type != stock.problem_type) {
            kg_check_stock(check, stock);
            stock = (struct kg_stock){ use->arch->name, type, 0, 0 };
        }
        stock.solutions++;
        stock.sizes += solution->sizes;
    }
    kg_check_stock(check, stock);
}

void kg_library_add_inventory(const struct kg_library *library)
{
    for (size_t i = 0; i < library->folders.count; i++) {
        const struct kg_library_folder *folder = library->folders.items[i];
        for (size_t j = 0; j < folder->archs.count; j++) {
            const struct kg_library_arch *arch = folder->archs.items[j];
            kg_check_stock(library->check, (struct kg_stock){ .architecture = arch->name });
            for (size_t k = 0; k < arch->uses.count; k++) {
                if (arch->uses.items[k].catalog)
                    add_use(library->check, &arch->uses.items[k]);
            }
        }
    }
}
