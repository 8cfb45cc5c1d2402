#include "validators/checkers/device_library/search.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>

#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/model/library.h"

struct walk {
    const struct kg_tree *top;
    struct kg_arena *arena;
    struct kg_texts candidates; /* folders that may be libraries */
    struct kg_map proposed;
    struct kg_texts links;  /* to folders */
    struct kg_texts walked; /* real paths, the top's first */
    struct kg_map covered;  /* real paths of the folders that a found library stands for */
};

bool kg_library_is_gfx_dir(const struct kg_entry *entry)
{
    return entry->kind == KG_FOLDER && kg_text_starts_with(entry->name, "gfx");
}

static bool is_arch_dir_name(const char *name)
{
    return kg_arch_is_name(name) ||
           (kg_arch_length(name) && fnmatch("*[-:]xnack[-+]", name, 0) == 0);
}

bool kg_library_is_arch_dir(const struct kg_entry *entry)
{
    return entry->kind == KG_FOLDER && is_arch_dir_name(entry->name);
}

static bool is_hipblaslt_file(const char *name)
{
    return fnmatch("@(" KG_TRANSFORM_PREFIX "*.hsaco|" KG_EXTOP_PREFIX "*.dat?(.zlib))", name,
                   FNM_EXTMATCH) == 0;
}

bool kg_library_is_own_file(const char *name)
{
    if (kg_text_starts_with(name, KG_CATALOG_PREFIX))
        return fnmatch("*.@(dat|dat.zlib|co|hsaco)", name, FNM_EXTMATCH) == 0;
    if (kg_text_starts_with(name, KG_HELPERS_PREFIX))
        return kg_text_ends_with(name, ".hsaco");
    return strcmp(name, KG_INDEX_CSV) == 0 ||
           (kg_text_starts_with(name, "hipblaslt") && is_hipblaslt_file(name));
}

bool kg_library_is_not_hipblaslt(const struct kg_tree *library, struct kg_arena *arena)
{
    const char *product = kg_install_of(library, arena).product;
    return product && strcmp(product, "hipblaslt") != 0;
}

/* The folder must be inside the boundary, as every listed one is. */
static const char *real_path(const struct walk *walk, const char *folder)
{
    struct kg_tree tree = kg_tree_at(walk->top, walk->arena, folder);
    const char *spelt = kg_arena_printf(walk->arena, "%s/%s", tree.boundary, tree.path);
    char resolved[PATH_MAX];

    return realpath(spelt, resolved) ? kg_arena_strdup(walk->arena, resolved) : spelt;
}

/* An architecture's folder is part of the library above it, unless it has an index of its own. */
static void propose(struct walk *walk, const char *folder)
{
    const char *index = kg_path_join(walk->arena, folder, KG_INDEX_CSV);

    if (!kg_map_add(&walk->proposed, walk->arena, folder))
        return;
    if (is_arch_dir_name(kg_path_name(folder)) && kg_tree_kind(walk->top, index) != KG_FILE)
        folder = kg_path_folder(walk->arena, folder);
    KG_PUSH(walk->arena, &walk->candidates, folder);
}

/* Tensile's build_tmp has code objects that are not yet part of a library. */
static void scan(struct walk *walk, const char *folder, const struct kg_entries *entries)
{
    struct kg_arena *arena = walk->arena;

    for (size_t i = 0; i < entries->count; i++) {
        const struct kg_entry *entry = &entries->items[i];
        const char *name = kg_path_name(entry->name);
        if (entry->kind == KG_FOLDER && entry->is_link)
            KG_PUSH(arena, &walk->links, kg_path_join(arena, folder, entry->name));
        else if (entry->kind == KG_FOLDER && strcmp(name, KG_BUILT_DIR) == 0)
            propose(walk, kg_path_join(arena, folder, entry->name));
        else if (entry->kind != KG_FOLDER && kg_library_is_own_file(name) &&
                 !(kg_text_ends_with(name, "co") &&
                   kg_path_has_component(entry->name, "build_tmp")))
            propose(walk, kg_path_folder(arena, kg_path_join(arena, folder, entry->name)));
    }
}

/* A link to a folder above the top would lead back to the top, and to all that lies beside it. */
static bool leads_somewhere_new(const struct walk *walk, const char *real)
{
    for (size_t i = 0; i < walk->walked.count; i++) {
        if (kg_path_below(walk->walked.items[i], real))
            return false;
    }
    return !kg_path_below(real, walk->walked.items[0]) && strcmp(real, "/") != 0;
}

static void follow_link(struct walk *walk, const char *link)
{
    static const char *const rests[] = { "hipblaslt/library", "library", "." };
    struct kg_tree tree = kg_tree_at(walk->top, walk->arena, link);
    const char *real = real_path(walk, link);
    struct kg_entries entries;
    struct kg_error unused;

    /* The link may spell a library's usual name, or make it an architecture of the folder above. */
    for (size_t i = 0; i < KG_COUNT(rests); i++) {
        if (kg_tree_kind(&tree, rests[i]) == KG_FOLDER)
            propose(walk, kg_path_join(walk->arena, link, rests[i]));
    }
    if (!leads_somewhere_new(walk, real))
        return;
    KG_PUSH(walk->arena, &walk->walked, real);
    if (kg_tree_walk(&tree, walk->arena, &entries, &unused) == KG_OK)
        scan(walk, link, &entries);
}

/* What the names in a candidate and in its architectures' folders show. */
struct contents {
    bool has_entries, has_build_script, has_flat_files, has_gfx_dirs, has_files_in_dirs,
        has_hipblaslt_files;
    struct kg_texts folders; /* those that hold library files */
};

static void look_into_dir(const struct walk *walk, const char *dir, struct contents *contents)
{
    struct kg_entries entries;
    struct kg_error unused;
    bool holds_files = false;

    kg_tree_list(walk->top, dir, walk->arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (strcmp(name, KG_INDEX_CSV) == 0)
            return;
        holds_files = holds_files || kg_library_is_own_file(name);
        contents->has_hipblaslt_files = contents->has_hipblaslt_files || is_hipblaslt_file(name);
    }
    contents->has_files_in_dirs = contents->has_files_in_dirs || holds_files;
    if (holds_files)
        KG_PUSH(walk->arena, &contents->folders, dir);
}

static struct contents look_into(const struct walk *walk, const char *folder)
{
    struct kg_entries entries;
    struct kg_error unused;
    bool listed = kg_tree_list(walk->top, folder, walk->arena, &entries, &unused) == KG_OK;
    struct contents contents = { .has_entries = !listed || entries.count > 0 };

    for (size_t i = 0; i < entries.count; i++) {
        const struct kg_entry *entry = &entries.items[i];
        contents.has_build_script |= strcmp(entry->name, "CMakeLists.txt") == 0;
        contents.has_gfx_dirs = contents.has_gfx_dirs || kg_library_is_gfx_dir(entry);
        if (kg_library_is_arch_dir(entry))
            look_into_dir(walk, kg_path_join(walk->arena, folder, entry->name), &contents);
        else if (entry->kind != KG_FOLDER && kg_library_is_own_file(entry->name))
            contents.has_flat_files = true;
    }
    if (contents.has_flat_files || !contents.has_files_in_dirs)
        KG_PUSH(walk->arena, &contents.folders, folder);
    return contents;
}

static bool covers_something_new(struct walk *walk, const struct contents *contents)
{
    bool is_new = false;

    for (size_t i = 0; i < contents->folders.count; i++)
        is_new |=
            kg_map_add(&walk->covered, walk->arena, real_path(walk, contents->folders.items[i]));
    return is_new;
}

static bool has_candidate_below(const struct walk *walk, const char *folder)
{
    for (size_t i = 0; i < walk->candidates.count; i++) {
        const char *below = kg_path_below(folder, walk->candidates.items[i]);
        if (below && strcmp(below, ".") != 0)
            return true;
    }
    return false;
}

static void judge(struct walk *walk, const char *folder, struct kg_found_libraries *found)
{
    struct kg_tree tree = kg_tree_at(walk->top, walk->arena, folder);
    struct contents contents = look_into(walk, folder);
    bool of_hipblaslt = kg_text_equal(kg_install_of(&tree, walk->arena).product, "hipblaslt");
    bool of_another = kg_library_is_not_hipblaslt(&tree, walk->arena);
    /* An install that has lost every file, or has them too deep, is known by its path. A source
     * tree has other things. */
    bool is_emptied = (of_hipblaslt || of_another) && !contents.has_flat_files &&
                      strcmp(kg_tree_name(&tree), KG_BUILT_DIR) == 0 &&
                      (contents.has_gfx_dirs || !contents.has_entries ||
                       (!contents.has_build_script && has_candidate_below(walk, folder)));
    bool has_layout = (contents.has_files_in_dirs || is_emptied) &&
                      (of_hipblaslt || (contents.has_hipblaslt_files && !of_another));

    if ((contents.has_flat_files || contents.has_files_in_dirs || is_emptied) &&
        covers_something_new(walk, &contents))
        KG_PUSH(walk->arena, found, (struct kg_found_library){ folder, has_layout });
}

/* Of several names for one library, the one that the runtime uses wins. */
static int rank_of(const char *folder)
{
    if (strcmp(folder, KG_INSTALLED_DIR) == 0 || kg_text_ends_with(folder, "/" KG_INSTALLED_DIR))
        return 0;
    return strcmp(kg_path_name(folder), KG_BUILT_DIR) == 0 ? 1 : 2;
}

struct kg_found_libraries kg_library_search(const struct kg_search *search)
{
    struct walk walk = { search->top, search->arena, .links.count = 0 };
    struct kg_found_libraries found = { 0 };

    if (kg_tree_kind(search->top, ".") != KG_FOLDER)
        return found;
    KG_PUSH(walk.arena, &walk.walked, real_path(&walk, "."));
    propose(&walk, ".");
    scan(&walk, ".", &search->entries);
    for (size_t i = 0; i < walk.links.count; i++)
        follow_link(&walk, walk.links.items[i]);
    for (int rank = 0; rank <= 2; rank++) {
        for (size_t i = 0; i < walk.candidates.count; i++) {
            if (rank_of(walk.candidates.items[i]) == rank)
                judge(&walk, walk.candidates.items[i], &found);
        }
    }
    return found;
}
