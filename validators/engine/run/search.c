#include "validators/engine/run/search.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/input/packing.h"

void kg_search_claim(struct kg_search *search, const char *folder)
{
    const char *key = kg_arena_printf(search->arena, "%s/%s", search->checker->name, folder);

    if (kg_map_add(&search->claimed, search->arena, key))
        KG_PUSH(search->arena, &search->claims,
                (struct kg_claim){ search->checker, kg_arena_strdup(search->arena, folder) });
}

void kg_search_reserve(struct kg_search *search, const char *folder)
{
    kg_map_add(&search->reserved, search->arena, folder);
}

bool kg_search_is_reserved(const struct kg_search *search, const char *path)
{
    for (size_t length = strlen(path); length > 0; length--) {
        if ((!path[length] || path[length] == '/') && kg_map_find(&search->reserved, path, length))
            return true;
    }
    return kg_map_get(&search->reserved, ".");
}

static enum kg_result list_entries(struct kg_search *search, struct kg_error *err)
{
    struct kg_entries all = { 0 };

    if (kg_tree_kind(search->top, ".") == KG_FOLDER &&
        kg_tree_walk_with(search->top, search->streamed_files, search->arena, &all, err) != KG_OK)
        return kg_error_set(err, "the target cannot be read: %s", err->message);
    for (size_t i = 0; i < all.count; i++) {
        if (!kg_path_has_component(all.items[i].name, ".git"))
            KG_PUSH(search->arena, &search->entries, all.items[i]);
    }
    return KG_OK;
}

static bool is_in_a_claim(const struct kg_search *search, const char *path)
{
    for (size_t i = 0; i < search->claims.count; i++) {
        if (kg_path_below(search->claims.items[i].folder, path))
            return true;
    }
    return false;
}

/* A folder that cannot be listed may hold anything. Inside a claim, its checker reports it. */
static enum kg_result require_all_seen(const struct kg_search *search, struct kg_error *err)
{
    for (size_t i = 0; i < search->entries.count; i++) {
        const struct kg_entry *entry = &search->entries.items[i];
        if (entry->failure && !is_in_a_claim(search, entry->name))
            return kg_error_set(err, "the folder %s cannot be searched: %s", entry->name,
                                entry->failure);
    }
    return KG_OK;
}

static int by_folder(const void *left, const void *right)
{
    return strcmp(((const struct kg_claim *)left)->folder,
                  ((const struct kg_claim *)right)->folder);
}

enum kg_result kg_search_run(struct kg_search *search, const struct kg_checker *named,
                             struct kg_error *err)
{
    search->named = named;
    if (list_entries(search, err) != KG_OK)
        return KG_FAILED;
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        size_t first = search->claims.count;
        search->checker = *checker;
        if (!named || named == *checker)
            (*checker)->find(search);
        if (search->claims.count > first)
            kg_arena_sort(&search->claims.items[first], search->claims.count - first,
                          sizeof(struct kg_claim), by_folder);
    }
    return named ? KG_OK : require_all_seen(search, err);
}

/* Installed software keeps its documentation, examples and test data in these folders. */
static bool is_installed_data(const char *path)
{
    static const char *const folders[] = { "share/doc/", "usr/share/", "site-packages/",
                                           "dist-packages/", "node_modules/" };

    for (size_t i = 0; i < KG_COUNT(folders); i++) {
        for (const char *at = path; (at = strstr(at, folders[i])); at++) {
            if (at == path || at[-1] == '/')
                return true;
        }
    }
    return false;
}

struct kg_texts kg_search_archives(const struct kg_search *search, struct kg_texts *installed)
{
    struct kg_texts archives = { 0 };

    for (size_t i = 0; i < search->entries.count; i++) {
        const struct kg_entry *entry = &search->entries.items[i];
        bool is_installed = is_installed_data(entry->name);
        if (entry->kind == KG_FOLDER || kg_search_is_reserved(search, entry->name))
            continue;
        if (is_installed ? kg_packing_names_archive(entry->name)
                         : kg_packing_hides_files(search->top, entry->name))
            KG_PUSH(search->arena, is_installed ? installed : &archives, entry->name);
    }
    return archives;
}
