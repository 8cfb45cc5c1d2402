#include "validators/checkers/tensile_logic/selection/architectures.h"

#include <ctype.h>

#include "validators/checkers/tensile_logic/document/document.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/formats/builder.h"
#include "validators/formats/number.h"

/* A header is a few lines, under a licence at most. */
enum { START_BYTES = 16 * 1024 };

/* A build target may carry features, as in gfx942:xnack+ and gfx950[cu=64,id=75a0]. Commas and
 * semicolons between brackets separate those. */
static struct kg_texts split_targets(const char *value, struct kg_arena *arena)
{
    char *text = kg_arena_strdup(arena, value);
    bool in_brackets = false;

    for (char *c = text; *c; c++) {
        in_brackets = *c == '[' || (in_brackets && *c != ']');
        if (*c == ',' || *c == ';' || *c == ' ')
            *c = in_brackets ? ',' : ';';
        *c = (char)tolower((unsigned char)*c);
    }
    return kg_text_split(arena, text, ";");
}

const char *kg_logic_architectures_normalise(const char *value, struct kg_arena *arena,
                                             struct kg_error *err)
{
    struct kg_texts items = split_targets(value, arena);

    if (items.count == 0) {
        kg_error_set(err, "expected all, or names such as gfx942,gfx950");
        return NULL;
    }
    for (size_t i = 0; i < items.count; i++) {
        if (strcmp(items.items[i], "all") == 0)
            return "all";
    }
    kg_text_sort_unique(&items);
    return kg_text_join(arena, &items, ";");
}

struct kg_texts kg_logic_architectures_split(const char *value, struct kg_arena *arena)
{
    return kg_text_split(arena, strcmp(value, "all") == 0 ? "" : value, ";");
}

static const char *without_features(const char *target, struct kg_arena *arena)
{
    return kg_arena_strndup(arena, target, strcspn(target, "[:"));
}

/* The start of a file nearly always tells, and saves reading the rest. */
static enum kg_result peek(const struct kg_tree *target, const struct kg_logic_file *file,
                           struct kg_scratch *scratch, const struct kg_node **architecture)
{
    struct kg_buffer *text = &scratch->file;
    struct kg_error unused;

    if (!file->is_streamed &&
        kg_tree_read_start(target, file->name, START_BYTES, text, &unused) != KG_OK)
        return KG_FAILED;
    if (text->length >= START_BYTES) {
        const char *last_break = memrchr(text->data, '\n', START_BYTES);
        struct kg_buffer start = { text->data,
                                   .length = last_break ? (size_t)(last_break - text->data) : 0 };
        if (kg_logic_document_peek(&start, &scratch->arena, architecture) == KG_OK &&
            kg_node_truthy(*architecture))
            return KG_OK;
        if (!file->is_streamed &&
            kg_tree_read(target, file->name, KG_MAX_DOCUMENT_BYTES, text, &unused) != KG_OK)
            return KG_FAILED;
    }
    return kg_logic_document_peek(text, &scratch->arena, architecture);
}

bool kg_logic_architectures_select(const struct kg_logic_run *run, struct kg_logic_file *file,
                                   struct kg_scratch *scratch)
{
    const struct kg_node *architecture;

    if (run->architectures.count == 0 ||
        peek(&run->check->target, file, scratch, &architecture) != KG_OK)
        return true;
    /* The overlay's files say gfx1250, and the build takes them for the target of its name too. */
    struct kg_texts folders = kg_logic_folders_of(&run->outer_folders, file->path, &scratch->arena);
    for (size_t i = 0; i < run->architectures.count && !file->selected_as; i++) {
        const char *target = run->architectures.items[i],
                   *name = without_features(target, &scratch->arena);
        if (kg_node_is_text(architecture, target) || kg_node_is_text(architecture, name) ||
            (strcmp(name, KG_LOGIC_OVERLAY_NAME) == 0 && kg_logic_folders_in_overlay(&folders)))
            file->selected_as = target;
    }
    /* A file that has lost its architecture may have been for any. */
    return file->selected_as ||
           (!architecture && !run->as_upstream &&
            (kg_logic_recognition_is_named_so(file->path) ||
             kg_logic_recognition_look(&scratch->file) != KG_LOOKS_LIKE_OTHER));
}

static bool is_known(const struct kg_logic_tables *tables, const char *name)
{
    struct kg_node node = { .text = name, .size = (uint32_t)strlen(name), .tag = KG_STRING };
    return kg_logic_tables_isa(tables, &node) ||
           kg_logic_tables_has_text(&tables->other_architectures, &node);
}

enum kg_result kg_logic_architectures_check(const struct kg_logic_run *run, struct kg_error *err)
{
    struct kg_arena *arena = run->check->arena;
    struct kg_map seen = { 0 };

    for (size_t i = 0; i < run->files.count; i++) {
        if (run->files.items[i].selected_as && !run->files.items[i].is_misnamed)
            kg_map_add(&seen, arena, without_features(run->files.items[i].selected_as, arena));
    }
    for (size_t i = 0; i < run->architectures.count; i++) {
        const char *name = without_features(run->architectures.items[i], arena);
        if (!kg_map_add(&seen, arena, name))
            continue;
        if (!is_known(run->tables, name))
            return kg_error_set(err,
                                "bad value for architecture: '%.100s' is no known architecture, "
                                "and no file is for it",
                                name);
        kg_check_report(run->check, &kg_logic_rules[KG_LOGIC_ARCHITECTURE_ABSENT],
                        &(struct kg_where){ .path = ".", .subject = name }, "no file is for %s",
                        name);
    }
    return KG_OK;
}
