#include "validators/checkers/tensile_logic/selection/links.h"

#include <limits.h>
#include <stdlib.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/sidecar.h"

bool kg_logic_links_read_file(const struct kg_tree *folder, const char *name)
{
    struct kg_buffer text = { 0 };
    bool is_logic = kg_text_ends_with(name, ".yaml") &&
                    (kg_logic_recognition_is_named_so(name) ||
                     kg_logic_recognition_look_at(folder, name, &text) == KG_LOOKS_LIKE_LOGIC);

    kg_buffer_free(&text);
    return is_logic || kg_text_ends_with(name, KG_LOGIC_SIDECAR_SUFFIX);
}

static const char *real_path_of(const struct kg_tree *tree, const char *name,
                                struct kg_arena *arena)
{
    char resolved[PATH_MAX];
    const char *path = kg_path_join(arena, tree->boundary, kg_path_join(arena, tree->path, name));

    return realpath(path, resolved) ? kg_arena_strdup(arena, resolved) : NULL;
}

/* A folder that overlaps one that is walked would give its files twice, or lead in a circle. */
static bool overlaps(const struct kg_texts *walked, const char *folder)
{
    for (size_t i = 0; i < walked->count; i++) {
        if (kg_path_below(walked->items[i], folder) || kg_path_below(folder, walked->items[i]))
            return true;
    }
    return strcmp(folder, "/") == 0;
}

void kg_logic_links_enter(const struct kg_logic_run *run, struct kg_entries *entries)
{
    struct kg_check *check = run->check;
    struct kg_arena *arena = check->arena;
    struct kg_texts walked = { 0 };

    KG_PUSH(arena, &walked, kg_text_or(real_path_of(&check->target, ".", arena), "/"));
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->items[i].name;
        if (entries->items[i].kind != KG_FOLDER || !entries->items[i].is_link)
            continue;
        const char *folder = real_path_of(&check->target, name, arena);
        if (run->as_upstream || run->fix || !folder || overlaps(&walked, folder)) {
            kg_check_skipped(check, NULL, name, NULL);
            continue;
        }
        struct kg_tree linked = kg_tree_at(&check->target, arena, name);
        struct kg_entries below = { 0 };
        struct kg_error err;
        KG_PUSH(arena, &walked, folder);
        if (kg_tree_walk(&linked, arena, &below, &err) != KG_OK)
            entries->items[i].failure = kg_arena_strdup(arena, err.message);
        for (size_t j = 0; j < below.count; j++) {
            if (below.items[j].kind != KG_FOLDER &&
                !kg_logic_links_read_file(&linked, below.items[j].name))
                continue;
            below.items[j].name = kg_path_join(arena, name, below.items[j].name);
            KG_PUSH(arena, entries, below.items[j]);
        }
    }
}
