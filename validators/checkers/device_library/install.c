#include "validators/checkers/device_library/install.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "validators/base/path.h"

static const char *const products[] = { "rocblas", "hipblaslt", "hipsparselt" };

struct kg_install kg_install_of(const struct kg_tree *library, struct kg_arena *arena)
{
    struct kg_install install = { .library = *library };
    struct kg_tree *folder = &install.product_folder;

    if (!kg_tree_parent(library, arena, folder))
        return install;
    if (isdigit((unsigned char)*kg_tree_name(folder)))
        kg_tree_parent(folder, arena, folder);
    for (size_t i = 0; i < KG_COUNT(products); i++) {
        if (strcasecmp(kg_tree_name(folder), products[i]) == 0 &&
            kg_tree_parent(folder, arena, &install.host_folder))
            install.product = products[i];
    }
    install.is_searched = install.product && strcmp(kg_tree_name(library), "library") == 0;
    return install;
}

/* Gives what follows libPRODUCT.so in a host library's name, such as ".5.2"; else NULL. */
static const char *version_in(const char *name, const char *product)
{
    if (!kg_text_starts_with(name, "lib") || !kg_text_starts_with(name += strlen("lib"), product) ||
        !kg_text_starts_with(name += strlen(product), ".so"))
        return NULL;
    name += strlen(".so");
    return name[strspn(name, ".0123456789")] ? NULL : name;
}

/* Programs load libNAME.so.5, so that stands for libNAME.so.5.2. A plain libNAME.so is for the
 * linker, unless it is alone. The names are sorted. */
static struct kg_texts host_names(const struct kg_tree *folder, const char *product,
                                  struct kg_arena *arena)
{
    struct kg_texts names = { 0 };
    struct kg_entries entries;
    struct kg_error unused;

    kg_tree_list(folder, ".", arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        const char *last = names.count ? names.items[names.count - 1] : NULL;
        const char *version = version_in(name, product);
        /* A development package has only the linker's name, as a link to another package's file. */
        if (!version || (!*version && entries.items[i].kind == KG_ABSENT))
            continue;
        if (last && !*version_in(last, product))
            names.count--;
        else if (last && kg_text_starts_with(name, last) && name[strlen(last)] == '.')
            continue;
        KG_PUSH(arena, &names, name);
    }
    return names;
}

static struct kg_host read_host(const struct kg_tree *file, struct kg_arena *arena)
{
    struct kg_host host = { .name = kg_tree_name(file), .content.strings = "" };
    struct kg_error err;
    uint64_t size;
    int fd;

    enum kg_result result = kg_tree_open(file, ".", &fd, &size, &err);
    if (result == KG_OK) {
        result = kg_shared_library_read(fd, size, arena, &host.content, &err);
        close(fd);
    }
    if (result != KG_OK)
        host.damage = kg_arena_strdup(arena, err.message);
    host.has_loader = !host.damage && kg_host_has_string(&host, "problemPredicate");
    return host;
}

bool kg_host_has_string(const struct kg_host *host, const char *text)
{
    return memmem(host->content.strings, host->content.strings_length, text, strlen(text) + 1);
}

bool kg_host_mentions(const struct kg_host *host, const char *text)
{
    return memmem(host->content.strings, host->content.strings_length, text, strlen(text));
}

/* Debian installs releases side by side, and each host library names its own folder. */
static bool is_for_another_version(const struct kg_host *host, const struct kg_install *install,
                                   struct kg_arena *arena)
{
    struct kg_entries versions;
    struct kg_error unused;

    kg_tree_list(&install->product_folder, ".", arena, &versions, &unused);
    for (size_t i = 0; i < versions.count; i++) {
        const char *folder = kg_arena_printf(arena, "%s/library", versions.items[i].name);
        struct kg_tree other = kg_tree_at(&install->product_folder, arena, folder);
        if (isdigit((unsigned char)*folder) && kg_tree_kind(&other, ".") == KG_FOLDER &&
            kg_host_has_string(host, kg_arena_printf(arena, "/%s/%s", install->product, folder)))
            return strcmp(other.path, install->library.path) != 0;
    }
    return false;
}

struct kg_host kg_install_host(const struct kg_install *install, struct kg_arena *arena)
{
    /* More releases than this are never side by side, and each costs its strings. */
    enum { MAX_TRIED = 8 };
    struct kg_texts names = { 0 };

    if (install->is_searched)
        names = host_names(&install->host_folder, install->product, arena);
    for (size_t i = names.count; i-- > 0 && names.count - i <= MAX_TRIED;) {
        struct kg_tree file = kg_tree_at(&install->host_folder, arena, names.items[i]);
        struct kg_host host = read_host(&file, arena);
        if (!is_for_another_version(&host, install, arena))
            return host;
    }
    return (struct kg_host){ 0 };
}

static bool has_kernel_folder(const struct kg_tree *host_folder, const char *product,
                              struct kg_arena *arena)
{
    struct kg_tree folder = kg_tree_at(host_folder, arena, product);
    struct kg_entries entries;
    struct kg_error unused;

    kg_tree_list(&folder, ".", arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        const char *version = isdigit((unsigned char)*name) ? name : ".";
        if (kg_tree_kind(&folder, kg_path_join(arena, version, "library")) == KG_FOLDER)
            return true;
    }
    return false;
}

struct kg_texts kg_install_hosts_without_kernels(const struct kg_install *install,
                                                 const struct kg_task *task, struct kg_arena *arena)
{
    struct kg_texts found = { 0 }, none = { 0 };
    const char *first_installed = NULL;

    if (!install->product)
        return none;
    const char *a_host = kg_path_relative(arena, task->targets.items->tree.path,
                                          kg_path_join(arena, install->host_folder.path, "host"));
    if (!kg_path_stays_below(kg_path_follow(arena, task->folder, a_host)))
        return none;
    for (size_t i = 0; i < KG_COUNT(products); i++) {
        if (has_kernel_folder(&install->host_folder, products[i], arena)) {
            first_installed = first_installed ? first_installed : products[i];
            continue;
        }
        struct kg_texts names = host_names(&install->host_folder, products[i], arena);
        if (names.count > 0)
            KG_PUSH(arena, &found, names.items[names.count - 1]);
    }
    return !first_installed || first_installed == install->product ? found : none;
}

void kg_install_companions(const struct kg_tree *library, const struct kg_task *task,
                           struct kg_arena *arena, struct kg_texts *paths)
{
    struct kg_install install = kg_install_of(library, arena);
    struct kg_texts names = kg_install_hosts_without_kernels(&install, task, arena);
    const char *own = kg_install_host(&install, arena).name;

    if (own)
        KG_PUSH(arena, &names, own);
    for (size_t i = 0; i < names.count; i++)
        KG_PUSH(arena, paths, kg_path_join(arena, install.host_folder.path, names.items[i]));
}

const char *kg_install_outermost_folder(const struct kg_tree *library, struct kg_arena *arena)
{
    struct kg_install install = kg_install_of(library, arena);
    return install.product ? install.product_folder.path : library->path;
}

static bool is_host_library(const struct kg_tree *file, struct kg_arena *arena)
{
    bool is_named = false, has_kernels_beside = false;
    struct kg_tree folder;

    for (size_t i = 0; i < KG_COUNT(products); i++)
        is_named = is_named || version_in(kg_tree_name(file), products[i]);
    for (size_t i = 0; i < KG_COUNT(products) && is_named && kg_tree_parent(file, arena, &folder);
         i++)
        has_kernels_beside = has_kernels_beside || has_kernel_folder(&folder, products[i], arena);
    return has_kernels_beside;
}

/* A damaged file goes as it is, so that the daemon finds the same damage. */
void kg_install_excerpt(const struct kg_tree *file, struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };

    if (is_host_library(file, &arena)) {
        struct kg_host host = read_host(file, &arena);
        if (!host.damage)
            kg_shared_library_write(&host.content, out);
    }
    kg_arena_free(&arena);
}
