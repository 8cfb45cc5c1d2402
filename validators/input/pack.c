#include "validators/input/pack.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/base/text.h"

/* A folder that is packed with all below it. */
struct kg_pack_root {
    const char *real_path, *name;
};

/* The values in pack->names. A parent is a folder that is there only to hold something else. */
static const char is_parent[] = "parent", is_packed[] = "packed", is_link[] = "link";

/* Absolute, so outside any upload. */
static const char nowhere[] = "/dangling";

static const char *path_of(const struct kg_pack *pack, const struct kg_tree *tree)
{
    return kg_path_join(pack->arena, tree->boundary, tree->path);
}

/* A name at the top that nothing else uses. */
static const char *spare_name(struct kg_pack *pack)
{
    const char *name;

    do
        name = kg_arena_printf(pack->arena, ".elsewhere-%u", ++pack->spare_count);
    while (kg_map_get(&pack->names, name));
    return name;
}

static void push(struct kg_pack *pack, struct kg_tar_entry entry)
{
    struct kg_buffer excerpt = { 0 };

    if (entry.type == S_IFREG && pack->excerpt)
        pack->excerpt(&entry.source, &excerpt);
    if (excerpt.length > 0) {
        entry.content = kg_arena_copy(pack->arena, excerpt.data, excerpt.length);
        entry.content_length = excerpt.length;
    }
    kg_buffer_free(&excerpt);
    kg_map_put(&pack->names, pack->arena, entry.name, entry.type == S_IFLNK ? is_link : is_packed);
    KG_PUSH(pack->arena, &pack->entries, entry);
}

static enum kg_result add_folder(struct kg_pack *pack, struct kg_tar_entry folder,
                                 struct kg_error *err)
{
    struct kg_entries found;

    push(pack, folder);
    if (kg_tree_list(&folder.source, ".", pack->arena, &found, err) != KG_OK)
        return kg_tar_cannot_read(&folder, err);
    for (const struct kg_entry *item = found.items; found.count--; item++) {
        struct kg_tar_entry entry = { kg_path_join(pack->arena, folder.name, item->name),
                                      kg_tree_at(&folder.source, pack->arena, item->name),
                                      item->kind == KG_FILE ? S_IFREG : S_IFLNK,
                                      .link = item->kind == KG_FOLDER ? NULL : nowhere };
        const char *taken = kg_map_get(&pack->names, entry.name);
        if (strcmp(item->name, ".git") == 0 || (taken && taken != is_parent))
            continue;
        if (item->kind == KG_FOLDER && (!item->is_link || taken))
            entry.type = S_IFDIR;
        if (entry.type != S_IFDIR)
            push(pack, entry);
        else if (add_folder(pack, entry, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

static const char *real_path_of(struct kg_pack *pack, const struct kg_tar_entry *entry,
                                struct kg_error *err)
{
    char resolved[PATH_MAX];

    if (realpath(path_of(pack, &entry->source), resolved))
        return kg_arena_strdup(pack->arena, resolved);
    kg_error_set(err, "%m");
    kg_tar_cannot_read(entry, err);
    return NULL;
}

static enum kg_result add_root(struct kg_pack *pack, struct kg_tar_entry folder,
                               struct kg_error *err)
{
    const char *real_path = real_path_of(pack, &folder, err);

    if (!real_path)
        return KG_FAILED;
    KG_PUSH(pack->arena, &pack->roots, (struct kg_pack_root){ real_path, folder.name });
    return add_folder(pack, folder, err);
}

static bool passes_through_link(const struct kg_pack *pack, const char *name)
{
    for (; strcmp(name, ".") != 0; name = kg_path_folder(pack->arena, name)) {
        if (kg_map_get(&pack->names, name) == is_link)
            return true;
    }
    return false;
}

enum kg_result kg_pack_add(struct kg_pack *pack, const struct kg_tree *tree, const char **name,
                           struct kg_error *err)
{
    enum kg_kind kind = kg_tree_kind(tree, ".");

    if (!*name || passes_through_link(pack, *name))
        *name = kg_path_join(pack->arena, spare_name(pack), kg_tree_name(tree));
    if (kg_map_get(&pack->names, *name) == is_packed ||
        (kind == KG_ABSENT && !kg_tree_has_entry(tree, ".")))
        return KG_OK;
    for (const char *above = *name; strchr(above, '/');) {
        above = kg_path_folder(pack->arena, above);
        if (!kg_map_get(&pack->names, above))
            kg_map_put(&pack->names, pack->arena, above, is_parent);
    }
    if (kind == KG_FOLDER)
        return add_root(pack, (struct kg_tar_entry){ *name, *tree, .type = S_IFDIR }, err);
    if (kind == KG_ABSENT)
        push(pack, (struct kg_tar_entry){ *name, *tree, S_IFLNK, .link = nowhere });
    else
        push(pack, (struct kg_tar_entry){ *name, *tree, .type = S_IFREG });
    return KG_OK;
}

/* Its links to further folders go along, since those may lead to such files too. */
static enum kg_result add_chosen_files(struct kg_pack *pack, struct kg_tar_entry folder,
                                       const char *real_path, struct kg_error *err)
{
    struct kg_entries found;

    KG_PUSH(pack->arena, &pack->roots, (struct kg_pack_root){ real_path, folder.name });
    if (kg_tree_walk(&folder.source, pack->arena, &found, err) != KG_OK)
        return kg_tar_cannot_read(&folder, err);
    for (const struct kg_entry *item = found.items; found.count--; item++) {
        struct kg_tar_entry entry = { kg_path_join(pack->arena, folder.name, item->name),
                                      kg_tree_at(&folder.source, pack->arena, item->name),
                                      item->kind == KG_FILE ? S_IFREG : S_IFLNK, .link = NULL };
        if (item->failure) {
            kg_error_set(err, "%s", item->failure);
            return kg_tar_cannot_read(&entry, err);
        }
        if (item->kind == KG_FILE ? pack->takes_linked_file(&folder.source, item->name)
                                  : item->kind == KG_FOLDER && item->is_link)
            push(pack, entry);
    }
    return KG_OK;
}

/* Where in the archive the folder is that a link leads to; it is added if need be. */
static const char *destination_of(struct kg_pack *pack, struct kg_tar_entry link,
                                  struct kg_error *err)
{
    const char *real_path = real_path_of(pack, &link, err);

    if (!real_path)
        return NULL;
    for (size_t i = 0; i < pack->roots.count; i++) {
        const char *below = kg_path_below(pack->roots.items[i].real_path, real_path);
        if (below)
            return kg_path_join(pack->arena, pack->roots.items[i].name, below);
    }
    /* A link to what lies above the target could bring the whole disk. */
    bool is_above = kg_path_below(real_path, pack->roots.items[0].real_path);
    struct kg_tar_entry folder = { spare_name(pack), link.source, .type = S_IFDIR };
    if (pack->takes_linked_folders && !is_above)
        return add_root(pack, folder, err) == KG_OK ? folder.name : NULL;
    push(pack, folder);
    if (pack->takes_linked_file && !is_above &&
        add_chosen_files(pack, folder, real_path, err) != KG_OK)
        return NULL;
    return folder.name;
}

static enum kg_result resolve_links(struct kg_pack *pack, struct kg_error *err)
{
    for (size_t i = 0; i < pack->entries.count; i++) {
        struct kg_tar_entry entry = pack->entries.items[i];
        if (entry.type != S_IFLNK || entry.link)
            continue;
        const char *link = destination_of(pack, entry, err);
        if (!link)
            return KG_FAILED;
        for (const char *slash = entry.name; (slash = strchr(slash, '/')); slash++)
            link = kg_path_join(pack->arena, "..", link);
        pack->entries.items[i].link = link;
    }
    return KG_OK;
}

static bool goes_first(const struct kg_pack *pack, const struct kg_tar_entry *entry)
{
    for (size_t i = 0; i < pack->first.count; i++) {
        if (kg_path_below(pack->first.items[i], entry->name))
            return true;
    }
    return false;
}

enum kg_result kg_pack_write(struct kg_pack *pack, int fd, struct kg_error *err)
{
    struct kg_tar_entries ordered = { 0 };

    if (resolve_links(pack, err) != KG_OK)
        return KG_FAILED;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < pack->entries.count; i++) {
            if (goes_first(pack, &pack->entries.items[i]) == (round == 0))
                KG_PUSH(pack->arena, &ordered, pack->entries.items[i]);
        }
    }
    return kg_tar_write(ordered, &pack->watcher, fd, err);
}
