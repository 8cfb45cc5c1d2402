#include "validators/engine/detect.h"

#include "validators/base/path.h"

/* Packages nest a few folders deep. Recognising may walk a folder, so depth multiplies cost. */
enum { MAX_SEARCH_DEPTH = 12 };

struct package {
    const struct kg_tree *top;
    const struct kg_settings *settings;
    struct kg_arena *arena;
};

/* Stops at two. A matching folder is not searched further: it stands for all that is in it. */
static void search_below(const struct package *package, kg_recognise_fn *matches,
                         const char *folder, unsigned depth, struct kg_texts *found)
{
    struct kg_entries entries;
    struct kg_error unused;

    if (depth == MAX_SEARCH_DEPTH ||
        kg_tree_list(package->top, folder, package->arena, &entries, &unused) != KG_OK)
        return;
    for (size_t i = 0; i < entries.count && found->count < 2; i++) {
        if (entries.items[i].kind != KG_FOLDER || entries.items[i].is_link)
            continue;
        const char *path = kg_path_join(package->arena, folder, entries.items[i].name);
        struct kg_tree candidate = kg_tree_at(package->top, package->arena, path);
        if (matches(&candidate, package->settings))
            KG_PUSH(package->arena, found, path);
        else
            search_below(package, matches, path, depth + 1, found);
    }
}

static struct kg_texts folders_matching(const struct package *package, kg_recognise_fn *matches)
{
    struct kg_texts found = { 0 };

    if (matches)
        search_below(package, matches, ".", 0, &found);
    return found;
}

static const struct kg_checker *first_for_top(const struct package *package)
{
    const struct kg_checker *const *checker = kg_checkers;

    while (*checker && !(*checker)->recognises(package->top, package->settings))
        checker++;
    return *checker;
}

/* Tries the checkers before the top's own, if it has one. A stray logic file at any depth must not
 * hide an installed library, nor a source folder called `library` hide the logic. */
static enum kg_result prefer_a_folder(const struct package *package, struct kg_match *match,
                                      struct kg_error *err)
{
    for (const struct kg_checker *const *next = kg_checkers; *next != match->checker; next++) {
        const struct kg_checker *checker = *next;
        if (match->checker && folders_matching(package, checker->is_installed).count == 0)
            continue;
        struct kg_texts found = folders_matching(package, checker->recognises);
        /* A later checker might pass some small part of the package, and leave these unchecked. */
        if (found.count > 1)
            return kg_error_set(err, "%s recognises both %s and %s; name one with target",
                                checker->name, found.items[0], found.items[1]);
        if (found.count == 1) {
            *match = (struct kg_match){ checker, found.items[0] };
            break;
        }
    }
    return KG_OK;
}

static void list_left_out(const struct package *package, const struct kg_checker *chosen,
                          struct kg_matches *left_out)
{
    const struct kg_checker *const *other = kg_checkers;

    while (*other != chosen)
        other++;
    while (*++other) {
        struct kg_texts found = { 0 };
        if ((*other)->recognises(package->top, package->settings))
            KG_PUSH(package->arena, &found, ".");
        else
            found = folders_matching(package, (*other)->is_installed);
        for (size_t i = 0; i < found.count; i++)
            KG_PUSH(package->arena, left_out, (struct kg_match){ *other, found.items[i] });
    }
}

enum kg_result kg_detect(const struct kg_tree *top, const struct kg_settings *settings, bool search,
                         struct kg_arena *arena, struct kg_match *match,
                         struct kg_matches *left_out, struct kg_error *err)
{
    struct package package = { top, settings, arena };

    match->folder = ".";
    if (match->checker) {
        struct kg_texts found = { 0 };
        if (search && !match->checker->recognises(top, settings))
            found = folders_matching(&package, match->checker->recognises);
        if (found.count == 1)
            match->folder = found.items[0];
        return KG_OK;
    }
    if (kg_tree_kind(top, ".") == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    match->checker = first_for_top(&package);
    if (search && prefer_a_folder(&package, match, err) != KG_OK) {
        match->checker = NULL;
        return KG_FAILED;
    }
    if (!match->checker)
        return kg_error_set(err, "no checker recognises the target; name the one to use");
    /* These names would reach the report unmasked. */
    if (search && !match->checker->masks)
        list_left_out(&package, match->checker, left_out);
    return KG_OK;
}
