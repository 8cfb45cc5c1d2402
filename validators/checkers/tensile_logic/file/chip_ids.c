#include "validators/checkers/tensile_logic/file/private.h"

#include <string.h>
#include <strings.h>

static bool holds(const struct kg_texts *ids, const char *id)
{
    for (size_t i = 0; i < ids->count; i++) {
        if (strcasecmp(ids->items[i], id) == 0)
            return true;
    }
    return false;
}

static bool is_hex(const char *text)
{
    return *text && text[strspn(text, "0123456789abcdefABCDEF")] == '\0';
}

static const char *unknown_id(const struct kg_logic_chip_ids *known,
                              const struct kg_logic_header *header, struct kg_arena *arena)
{
    const char *found = header->chip_ids.count ? NULL : "no chip ID is listed";

    for (size_t i = 0; i < header->chip_ids.count && !found; i++) {
        const char *id = header->chip_ids.items[i];
        if (!holds(&known->defaults, id) && !holds(&known->variants, id))
            found = kg_arena_printf(arena, "the chip ID %s is unknown", id);
    }
    if (!found)
        return NULL;
    return kg_arena_printf(arena, "%s; %s has %s, and the variants %s", found, header->architecture,
                           kg_text_join(arena, &known->defaults, ", "),
                           kg_text_join(arena, &known->variants, ", "));
}

static const char *misplaced_variant(const struct kg_logic_chip_ids *known,
                                     const struct kg_logic_header *header, const char *folder,
                                     const char *id, struct kg_arena *arena)
{
    if (!holds(&known->variants, id))
        return kg_arena_printf(arena, "the folder %s names no variant; expected one of %s", folder,
                               kg_text_join(arena, &known->variants, ", "));
    if (!holds(&header->chip_ids, id))
        return kg_arena_printf(arena, "the file lists %s; in the folder %s, expected %s too",
                               kg_text_join(arena, &header->chip_ids, ", "), folder, id);
    for (size_t i = 0; i < header->chip_ids.count; i++) {
        if (holds(&known->defaults, header->chip_ids.items[i]))
            return kg_arena_printf(
                arena, "the file lists the default ID %s; in the folder %s, expected only variants",
                header->chip_ids.items[i], folder);
    }
    return NULL;
}

/* The nearest folder that is named for the architecture decides. */
static const char *misplaced(const struct kg_logic_chip_ids *known,
                             const struct kg_logic_header *header, const struct kg_texts *folders,
                             struct kg_arena *arena)
{
    for (size_t i = folders->count; i-- > 0;) {
        const char *folder = folders->items[i];
        if (!kg_text_starts_with(folder, header->architecture))
            continue;
        const char *suffix = folder + strlen(header->architecture);
        if (!*suffix)
            return NULL;
        if (*suffix == '_' && is_hex(suffix + 1))
            return kg_arena_printf(arena, "the folder is named %s; expected %s_id%s", folder,
                                   header->architecture, suffix + 1);
        if (kg_text_starts_with(suffix, "_id") && is_hex(suffix + strlen("_id")))
            return misplaced_variant(known, header, folder, suffix + strlen("_id"), arena);
    }
    return NULL;
}

struct kg_logic_fault kg_logic_chip_ids_check(const struct kg_logic_tables *tables,
                                              const struct kg_logic_header *header,
                                              const struct kg_texts *folders,
                                              struct kg_arena *arena)
{
    const struct kg_logic_chip_ids *known = kg_map_get(&tables->chip_ids, header->architecture);

    if (!known)
        return (struct kg_logic_fault){ 0 };
    const char *message = unknown_id(known, header, arena);
    if (message)
        return (struct kg_logic_fault){ KG_LOGIC_CHIP_ID, message, header->devices_line };
    return (struct kg_logic_fault){ KG_LOGIC_CHIP_ID_PLACEMENT,
                                    misplaced(known, header, folders, arena),
                                    header->devices_line };
}
