#include "validators/base/path.h"

#include <string.h>

#include "validators/base/text.h"

static bool is_empty(const char *path)
{
    return !*path || strcmp(path, ".") == 0;
}

char *kg_path_join(struct kg_arena *arena, const char *folder, const char *name)
{
    if (is_empty(name))
        return kg_arena_strdup(arena, *folder ? folder : ".");
    if (is_empty(folder))
        return kg_arena_strdup(arena, name);
    char *path = kg_arena_alloc(arena, strlen(folder) + strlen(name) + 2, 1);
    stpcpy(stpcpy(stpcpy(path, folder), kg_text_ends_with(folder, "/") ? "" : "/"), name);
    return path;
}

const char *kg_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *kg_path_folder(struct kg_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    if (!slash)
        return kg_arena_strdup(arena, ".");
    return kg_arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

char *kg_path_normalise(struct kg_arena *arena, const char *path)
{
    struct kg_buffer normal = { 0 };

    kg_buffer_puts(&normal, *path == '/' ? "/" : "");
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        if (length != 1 || *path != '.') {
            if (normal.length && normal.data[normal.length - 1] != '/')
                kg_buffer_putc(&normal, '/');
            kg_buffer_append(&normal, path, length);
        }
        path += length;
    }
    kg_buffer_puts(&normal, normal.length ? "" : ".");
    return kg_buffer_finish(&normal, arena);
}

char *kg_path_confine(struct kg_arena *arena, const char *path)
{
    char *rest = kg_arena_strdup(arena, path), *confined = kg_arena_strdup(arena, ".");

    for (const char *part; (part = strsep(&rest, "/"));) {
        if (strcmp(part, "..") != 0)
            confined = kg_path_join(arena, confined, part);
    }
    return confined;
}

bool kg_path_has_component(const char *path, const char *component)
{
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        if (length == strlen(component) && memcmp(path, component, length) == 0)
            return true;
        path += length;
    }
    return false;
}

bool kg_path_stays_below(const char *path)
{
    return *path != '/' && !kg_path_has_component(path, "..");
}

const char *kg_path_below(const char *folder, const char *path)
{
    if (strcmp(folder, path) == 0)
        return ".";
    if (is_empty(folder))
        return *path == '/' ? NULL : path;
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *kg_path_relative(struct kg_arena *arena, const char *folder, const char *path)
{
    const char *up = ".", *below;

    while (!(below = kg_path_below(folder, path)) && !is_empty(folder) && *folder != '/') {
        folder = kg_path_folder(arena, folder);
        up = kg_path_join(arena, up, "..");
    }
    return below ? kg_path_join(arena, up, below) : path;
}

char *kg_path_follow(struct kg_arena *arena, const char *folder, const char *path)
{
    for (; strncmp(path, "../", 3) == 0 && !is_empty(folder); path += 3)
        folder = kg_path_folder(arena, folder);
    return kg_path_join(arena, folder, path);
}
