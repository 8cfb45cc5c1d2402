#include "server/jobs/allowed.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "validators/base/path.h"

struct folder {
    const char *project; /* or NULL */
    const char *path;    /* real */
};

struct kg_allowed {
    KG_VECTOR(struct folder) folders;
};

struct kg_allowed *kg_allowed_new(const struct kg_texts *flags, struct kg_arena *arena,
                                  struct kg_error *err)
{
    struct kg_allowed *allowed = kg_arena_alloc(arena, 1, sizeof *allowed);
    char resolved[PATH_MAX];

    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        /* A project may hold a slash (owner/name), but does not start like a path. */
        const char *equals = *flag == '/' || *flag == '.' ? NULL : strchr(flag, '=');
        const char *path = equals ? equals + 1 : flag;
        /* The slash makes a file fail. After an empty path, it would allow the root. */
        if (!realpath(*path ? kg_arena_printf(arena, "%s/", path) : path, resolved)) {
            kg_error_set(err, "--allow-path %s: %m", flag);
            return NULL;
        }
        struct folder folder = { equals ? kg_arena_strndup(arena, flag, (size_t)(equals - flag))
                                        : NULL,
                                 kg_arena_strdup(arena, resolved) };
        KG_PUSH(arena, &allowed->folders, folder);
    }
    return allowed;
}

/* Resolves as much of the path as exists. NULL if a dangling link or ".." is in the rest. */
static const char *resolve(const char *path, struct kg_arena *arena)
{
    char resolved[PATH_MAX];
    struct stat status;
    const char *existing = path;

    while (!realpath(existing, resolved)) {
        if (lstat(existing, &status) == 0)
            return NULL;
        existing = kg_path_folder(arena, existing);
    }
    const char *rest = kg_path_below(existing, path);
    return kg_path_stays_below(rest) ? kg_path_join(arena, resolved, rest) : NULL;
}

/* The outermost folder that holds it is the boundary. */
static bool find_boundary(const struct kg_allowed *allowed, const char *token_project,
                          const char *path, struct kg_arena *arena, struct kg_tree *place)
{
    const char *real = resolve(path, arena);

    *place = (struct kg_tree){ 0 };
    for (size_t i = 0; real && i < allowed->folders.count; i++) {
        const struct folder *folder = &allowed->folders.items[i];
        const char *below = kg_path_below(folder->path, real);
        if (below && (!token_project || kg_text_equal(token_project, folder->project)) &&
            (!place->path || strlen(folder->path) < strlen(place->boundary)))
            *place = (struct kg_tree){ folder->path, below, NULL };
    }
    return place->path != NULL;
}

bool kg_allowed_resolve(const struct kg_allowed *allowed, const char *token_project,
                        const char *path, struct kg_arena *arena, struct kg_tree *place)
{
    if (*path != '/')
        return false;
    path = kg_path_normalise(arena, path);
    /* A detour through an outside folder would tell whether that folder exists. */
    for (const char *up = path; (up = strstr(up, "/..")); up++) {
        const char *before = kg_arena_strndup(arena, path, up == path ? 1 : (size_t)(up - path));
        if ((!up[3] || up[3] == '/') &&
            !find_boundary(allowed, token_project, before, arena, place))
            return false;
    }
    return find_boundary(allowed, token_project, path, arena, place);
}

const struct kg_texts *kg_allowed_exclusions(const struct kg_config *config, const char *boundary,
                                             struct kg_arena *arena)
{
    /* The spool may be a link to another disk. */
    const char *own[] = { config->data_dir, kg_path_join(arena, config->data_dir, "spool"),
                          config->tls_key, config->webhook_file };
    struct kg_texts *inside = kg_arena_alloc(arena, 1, sizeof *inside);
    char resolved[PATH_MAX];

    for (size_t i = 0; i < KG_COUNT(own); i++) {
        if (own[i] && realpath(own[i], resolved) && kg_path_below(boundary, resolved))
            KG_PUSH(arena, inside, kg_arena_strdup(arena, resolved));
    }
    return inside->count ? inside : NULL;
}

bool kg_allowed_meets_exclusion(const struct kg_tree *place, struct kg_arena *arena)
{
    const char *path = kg_path_join(arena, place->boundary, place->path);

    for (size_t i = 0; place->excluded && i < place->excluded->count; i++) {
        const char *excluded = place->excluded->items[i];
        if (kg_path_below(path, excluded) &&
            kg_tree_kind(&(struct kg_tree){ .boundary = excluded, .path = "." }, ".") == KG_FOLDER)
            return true;
    }
    return kg_tree_excludes(place, path);
}
