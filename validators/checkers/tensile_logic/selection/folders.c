#include "validators/checkers/tensile_logic/selection/folders.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "validators/base/path.h"

#define DIGITS "0123456789"

static const char tree_top[] = "asm_full";

struct kg_texts kg_logic_folders_of(const struct kg_texts *outer, const char *path,
                                    struct kg_arena *arena)
{
    struct kg_texts folders = { 0 };

    for (size_t i = 0; outer && i < outer->count; i++)
        KG_PUSH(arena, &folders, outer->items[i]);
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        KG_PUSH(arena, &folders, kg_arena_strndup(arena, path, (size_t)(slash - path)));
    return folders;
}

size_t kg_logic_folders_architecture_length(const char *name)
{
    if (!kg_text_starts_with(name, "gfx"))
        return 0;
    size_t digits = strspn(name + strlen("gfx"), DIGITS "abcdef"), length = strlen("gfx") + digits;
    /* A family, such as gfx12 or gfx110X, is no architecture. */
    return (digits == 3 || digits == 4) && (!name[length] || strchr("_-v", name[length])) ? length
                                                                                          : 0;
}

static bool is_library_type(const char *name)
{
    static const char *const types[] = { "Equality", "GridBased",  "Range",
                                         "FreeSize", "Prediction", "Origami" };

    for (size_t i = 0; i < KG_COUNT(types); i++) {
        if (strcmp(name, types[i]) == 0)
            return true;
    }
    return false;
}

static bool is_cu_count(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    return digits && strcasecmp(text + digits, "cu") == 0;
}

static const char *cu_suffix(const char *name)
{
    const char *underscore = strrchr(name, '_');
    return underscore && is_cu_count(underscore + 1) ? underscore + 1 : NULL;
}

static bool is_of_logic(const char *name)
{
    return kg_logic_folders_architecture_length(name) || is_library_type(name) || cu_suffix(name) ||
           is_cu_count(name) || kg_text_starts_with(name, "Origami_") ||
           strcmp(name, "StreamK") == 0 || strcmp(name, tree_top) == 0;
}

bool kg_logic_folders_are_of_logic(const struct kg_texts *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        if (is_of_logic(folders->items[i]))
            return true;
    }
    return false;
}

struct kg_texts kg_logic_folders_around(const struct kg_tree *target, struct kg_arena *arena)
{
    const char *path = kg_path_join(arena, target->boundary, target->path);
    struct kg_texts all = kg_logic_folders_of(
        NULL, kg_tree_kind(target, ".") == KG_FOLDER ? kg_arena_printf(arena, "%s/", path) : path,
        arena);
    size_t first = all.count;

    while (first > 0 && is_of_logic(all.items[first - 1])) {
        if (strcmp(all.items[--first], tree_top) == 0)
            break;
    }
    return (struct kg_texts){ all.items + first, all.count - first, all.count - first };
}

const char *kg_logic_folders_outermost(const struct kg_tree *target, struct kg_arena *arena)
{
    const char *path = target->path;
    size_t own = kg_tree_kind(target, ".") == KG_FOLDER;

    for (size_t count = kg_logic_folders_around(target, arena).count; count > own; count--)
        path = kg_path_folder(arena, path);
    return path;
}

const char *kg_logic_folders_architecture(const struct kg_texts *folders)
{
    for (size_t i = folders->count; i-- > 0;) {
        if (kg_logic_folders_architecture_length(folders->items[i]))
            return folders->items[i];
    }
    return NULL;
}

const char *kg_logic_folders_library_type(const struct kg_texts *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        if (is_library_type(folders->items[i]))
            return folders->items[i];
    }
    return NULL;
}

int64_t kg_logic_folders_cus(const struct kg_texts *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *suffix = cu_suffix(folders->items[i]);
        if (suffix)
            return strtoll(suffix, NULL, 10);
    }
    return 0;
}

/* It lies directly in asm_full, whose name an upload of that folder's content has lost. */
bool kg_logic_folders_in_overlay(const struct kg_texts *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        if (strcmp(folders->items[i], KG_LOGIC_OVERLAY_NAME) == 0 &&
            (i == 0 || strcmp(folders->items[i - 1], tree_top) == 0))
            return true;
    }
    return false;
}
