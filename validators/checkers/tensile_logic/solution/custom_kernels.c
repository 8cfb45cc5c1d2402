#include "validators/checkers/tensile_logic/solution/custom_kernels.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/lines.h"
#include "validators/formats/number.h"
#include "validators/formats/yaml/yaml.h"

/* Each solution of a kernel reads its values again, so their size is limited. */
enum { MAX_VALUE_BYTES = 64 * 1024 };

struct kg_logic_kernels {
    const struct kg_tree *folder;
    const struct kg_logic_keys *keys;
    struct kg_map by_name;
    struct kg_logic_kernel missing;

    pthread_mutex_t lock; /* guards the arena, and each kernel until it is read */
    struct kg_arena arena;
};

/* The folder's own files come first; then name order, folder by folder. */
static bool is_preferred(const char *path, const char *other)
{
    if (!strchr(path, '/') || !strchr(other, '/'))
        return !strchr(path, '/');
    while (*path && *path == *other)
        path++, other++;
    return *path == '/' || (*other != '/' && (unsigned char)*path < (unsigned char)*other);
}

static void add_source(struct kg_logic_kernels *kernels, const char *path)
{
    const char *name = kg_path_name(path);
    void **slot =
        kg_map_slot(&kernels->by_name, &kernels->arena, name, strlen(name) - strlen(".s"));
    struct kg_logic_kernel *kernel = *slot;

    if (!kernel)
        kernel = *slot = kg_arena_alloc(&kernels->arena, 1, sizeof *kernel);
    if (!kernel->path || is_preferred(path, kernel->path))
        kernel->path = path;
}

static enum kg_result list_sources(struct kg_logic_kernels *kernels, struct kg_error *err)
{
    struct kg_entries entries;

    if (kg_tree_walk(kernels->folder, &kernels->arena, &entries, err) != KG_OK)
        return kg_error_set(err, "the custom-kernels folder: %s", err->message);
    for (size_t i = 0; i < entries.count; i++) {
        const struct kg_entry *entry = &entries.items[i];
        if (entry->failure)
            return kg_error_set(err, "%s in the custom-kernels folder: %s", entry->name,
                                entry->failure);
        if (entry->kind == KG_FILE && kg_text_ends_with(entry->name, ".s"))
            add_source(kernels, entry->name);
    }
    return KG_OK;
}

struct kg_logic_kernels *kg_logic_kernels_new(const struct kg_tree *folder,
                                              const struct kg_logic_keys *keys,
                                              struct kg_error *err)
{
    struct kg_logic_kernels *kernels = kg_memory_alloc(1, sizeof *kernels);

    kernels->folder = folder;
    kernels->keys = keys;
    kernels->missing.unresolved = folder ? "the --custom-kernels folder has no .s file of that name"
                                         : "no --custom-kernels folder was given";
    pthread_mutex_init(&kernels->lock, NULL);
    if (!folder || list_sources(kernels, err) == KG_OK)
        return kernels;
    kg_logic_kernels_free(kernels);
    return NULL;
}

void kg_logic_kernels_free(struct kg_logic_kernels *kernels)
{
    pthread_mutex_destroy(&kernels->lock);
    kg_arena_free(&kernels->arena);
    free(kernels);
}

const char *kg_logic_kernels_name(const struct kg_node *const *values, struct kg_arena *arena)
{
    const struct kg_node *custom = values[KG_KEY_CUSTOM_KERNEL];
    const struct kg_node *name = kg_node_get(custom, "name");

    if (!kg_node_truthy(name))
        name = values[KG_KEY_CUSTOM_NAME];
    else if (kg_node_truthy(kg_node_get(custom, "generated")))
        return NULL;
    if (!kg_node_truthy(name))
        return NULL;
    const char *text = kg_node_text(arena, name);
    return text ? text : kg_node_describe(arena, name);
}

static bool line_is(struct kg_logic_span line, const char *text)
{
    return kg_logic_lines_take(&line, text) && line.at == line.end;
}

/* The lines between "---" and "...". Those above are left empty, so that lines keep their numbers.
 */
static void extract_yaml(const struct kg_buffer *source, struct kg_buffer *yaml)
{
    struct kg_logic_span rest = { source->data, source->data + source->length }, line;
    bool inside = false;

    kg_buffer_truncate(yaml, 0);
    while (kg_logic_lines_next(&rest, &line) && !(inside && line_is(line, "..."))) {
        if (inside)
            kg_buffer_append(yaml, line.at, (size_t)(line.end - line.at));
        kg_buffer_putc(yaml, '\n');
        inside = inside || line_is(line, "---");
    }
}

static enum kg_result load_source(struct kg_logic_kernels *kernels, const char *path,
                                  struct kg_document *document, struct kg_error *err)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_TENSILE };
    struct kg_buffer source = { 0 }, yaml = { 0 };

    enum kg_result result =
        kg_tree_read(kernels->folder, path, KG_MAX_DOCUMENT_BYTES, &source, err);
    if (result == KG_OK) {
        extract_yaml(&source, &yaml);
        result = kg_yaml_load(yaml.data, yaml.length, options, &kernels->arena, document, err);
        if (result != KG_OK)
            kg_error_set(err, "line %u: %s", err->line, err->message);
    }
    kg_buffer_free(&source);
    kg_buffer_free(&yaml);
    return result;
}

static enum kg_result read_config(struct kg_logic_kernels *kernels, struct kg_logic_kernel *kernel,
                                  const struct kg_node *config, struct kg_error *err)
{
    const struct kg_logic_keys *keys = kernels->keys;
    const struct kg_node *support = kg_node_get(config, "InternalSupportParams");
    const struct kg_node *problem_type = kg_node_get(config, "ProblemType");

    kernel->kern_args_version = kg_node_get(support, "KernArgsVersion");
    kernel->loop_args_version = kg_node_get(support, "PersistentLoopArgsVersion");
    kernel->has_problem_type = kg_node_is_map(problem_type);
    for (size_t i = 0; i < KG_LOGIC_FEATURES; i++)
        kernel->features[i] = kg_node_get(problem_type, kg_logic_problem_features[i]);
    if (!kernel->kern_args_version)
        return kg_error_set(err,
                            "it has no custom.config with InternalSupportParams.KernArgsVersion");
    kernel->values = kg_arena_alloc(&kernels->arena, keys->count, sizeof *kernel->values);
    kg_logic_keys_gather(keys, config, kernel->values);
    if (kg_logic_keys_value_bytes(keys, kernel->values) > MAX_VALUE_BYTES)
        return kg_error_set(err, "its custom.config has more than %d bytes of values",
                            MAX_VALUE_BYTES);
    return KG_OK;
}

static void resolve(struct kg_logic_kernels *kernels, struct kg_logic_kernel *kernel)
{
    struct kg_document document;
    struct kg_error err;

    if (load_source(kernels, kernel->path, &document, &err) == KG_OK &&
        read_config(kernels, kernel, kg_node_get(document.root, "custom.config"), &err) == KG_OK)
        return;
    kernel->unresolved = kg_arena_printf(&kernels->arena, "%s in the --custom-kernels folder: %s",
                                         kernel->path, err.message);
}

const struct kg_logic_kernel *kg_logic_kernels_find(struct kg_logic_kernels *kernels,
                                                    const char *name)
{
    struct kg_logic_kernel *kernel = kg_map_get(&kernels->by_name, name);

    if (!kernel)
        return &kernels->missing;
    pthread_mutex_lock(&kernels->lock);
    if (!kernel->values && !kernel->unresolved)
        resolve(kernels, kernel);
    pthread_mutex_unlock(&kernels->lock);
    return kernel;
}
