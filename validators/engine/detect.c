#include "validators/engine/detect.h"

#include "validators/base/path.h"

/* Packages nest a few folders deep. Recognising may walk a folder, so depth multiplies cost. */
enum { MAX_SEARCH_DEPTH = 12 };

struct search {
    const struct kg_checker *checker;
    const struct kg_tree *top;
    const struct kg_settings *settings;
    struct kg_arena *arena;
    struct kg_texts found;
};

/* A recognised folder is not searched further: it stands for all that is in it. */
static void search_below(struct search *search, const char *folder, unsigned depth)
{
    struct kg_entries entries;
    struct kg_error unused;

    if (depth == MAX_SEARCH_DEPTH ||
        kg_tree_list(search->top, folder, search->arena, &entries, &unused) != KG_OK)
        return;
    for (size_t i = 0; i < entries.count && search->found.count < 2; i++) {
        if (entries.items[i].kind != KG_FOLDER || entries.items[i].is_link)
            continue;
        const char *path = kg_path_join(search->arena, folder, entries.items[i].name);
        struct kg_tree candidate = kg_tree_at(search->top, search->arena, path);
        if (search->checker->recognises(&candidate, search->settings))
            KG_PUSH(search->arena, &search->found, path);
        else
            search_below(search, path, depth + 1);
    }
}

const char *kg_detect(const struct kg_tree *top, const struct kg_settings *settings, bool search,
                      struct kg_arena *arena, const struct kg_checker **checker)
{
    const struct kg_checker *const named[] = { *checker, NULL };
    const struct kg_checker *const *candidates = *checker ? named : kg_checkers;

    if (*checker && !search)
        return ".";
    for (const struct kg_checker *const *candidate = candidates; *candidate; candidate++) {
        if ((*candidate)->recognises(top, settings)) {
            *checker = *candidate;
            return ".";
        }
    }
    for (const struct kg_checker *const *candidate = candidates; *candidate && search;
         candidate++) {
        struct search below = { *candidate, top, settings, arena, { 0 } };
        search_below(&below, ".", 0);
        if (below.found.count == 1) {
            *checker = *candidate;
            return below.found.items[0];
        }
        /* A later checker might pass some small part of the package, and leave these unchecked. */
        if (below.found.count > 1)
            break;
    }
    return ".";
}
