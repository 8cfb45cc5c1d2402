#include "validators/checkers/nki_dataset/secrets/config.h"

#include <glob.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/checkers/nki_dataset/secrets/plain_text.h"

static const char registry_key[] = "registry:";

enum kg_result kg_nki_config_read(const struct kg_tree *file, struct kg_arena *arena,
                                  struct kg_nki_config *config, struct kg_error *err)
{
    char *text = kg_nki_read_plain_text(file, ".", arena, err);

    *config = (struct kg_nki_config){ 0 };
    if (!text)
        return KG_FAILED;
    for (uint32_t number = 1; text; number++) {
        char *line = kg_nki_trim(strsep(&text, "\n"));
        if (!*line || *line == '#')
            continue;
        if (!kg_text_starts_with(line, registry_key)) {
            KG_PUSH(arena, &config->lines, (struct kg_nki_config_line){ line, number });
        } else if (!config->registry) {
            config->registry = kg_nki_trim(line + strlen(registry_key));
            config->registry_line = number;
        }
    }
    return KG_OK;
}

static const char *expand_home(const char *path, struct kg_arena *arena)
{
    size_t length = strcspn(path, "/");
    glob_t home;

    if (glob(kg_arena_strndup(arena, path, length), GLOB_TILDE_CHECK, NULL, &home) == 0)
        path = kg_arena_printf(arena, "%s%s", home.gl_pathv[0], path + length);
    globfree(&home);
    return path;
}

bool kg_nki_config_registry(const struct kg_nki_config *config, const struct kg_tree *file,
                            bool trusted, struct kg_arena *arena, struct kg_tree *registry)
{
    const char *path = config->registry;

    if (!path)
        return false;
    if (trusted && *path == '~')
        path = expand_home(path, arena);
    if (*path != '/')
        path = kg_path_join(
            arena, kg_path_folder(arena, kg_path_join(arena, file->boundary, file->path)), path);
    if (strcmp(file->boundary, "/") == 0) {
        *registry = kg_tree_local(arena, path);
        registry->excluded = file->excluded;
        return true;
    }
    /* What ".." or a link leads to is judged when it is opened. */
    *registry = (struct kg_tree){ file->boundary,
                                  kg_path_below(file->boundary, kg_path_normalise(arena, path)),
                                  file->excluded };
    return registry->path != NULL;
}
