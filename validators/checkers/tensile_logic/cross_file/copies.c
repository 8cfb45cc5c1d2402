#include "validators/checkers/tensile_logic/cross_file/cross_file.h"

#include <sys/param.h>

#include "validators/base/path.h"
#include "validators/formats/builder.h"

/* The header and the problem type lie within this many bytes, and they tell most files apart. */
enum { START_BYTES = 2048 };

void kg_logic_copies_note(const struct kg_logic_context *ctx, const struct kg_buffer *text)
{
    struct kg_logic_file *file = ctx->file;

    file->start = text->length + kg_map_hash(text->data, MIN(text->length, START_BYTES));
    /* Hashing every file would slow the check, so the few that may be copies are read again. */
    if (file->is_streamed || ctx->check->job->is_for_diff || ctx->document.sidecar_content)
        file->content = kg_map_hash_long(text->data, text->length) + ctx->document.sidecar_content;
}

static uint64_t content_of(const struct kg_logic_run *run, struct kg_logic_file *file,
                           struct kg_buffer *text)
{
    struct kg_error unused;

    if (!file->content && kg_tree_read(&run->check->target, file->name, KG_MAX_DOCUMENT_BYTES, text,
                                       &unused) == KG_OK)
        file->content = kg_map_hash_long(text->data, text->length);
    return file->content;
}

/* A copy is mostly named after its original, with something added. */
static int shortest_path_first(const void *left, const void *right)
{
    const char *a = (*(struct kg_logic_file *const *)left)->path,
               *b = (*(struct kg_logic_file *const *)right)->path;

    return strlen(a) != strlen(b) ? (strlen(a) > strlen(b) ? 1 : -1) : strcmp(a, b);
}

/* Gives the first file in the same folder that had this hash, which may be the file itself. */
static struct kg_logic_file *first_with(struct kg_map *firsts, struct kg_logic_file *file,
                                        uint64_t hash, struct kg_arena *arena)
{
    const uint64_t key[] = {
        kg_map_hash(file->path, (size_t)(kg_path_name(file->path) - file->path)), hash
    };
    void **first = kg_map_slot(firsts, arena, key, sizeof key);

    return *first = *first ? *first : file;
}

void kg_logic_copies_compare(const struct kg_logic_run *run)
{
    const struct kg_rule *rule = &kg_logic_rules[KG_LOGIC_COPIED_FILE];
    KG_VECTOR(struct kg_logic_file *) files = { 0 };
    struct kg_map by_start = { 0 }, by_content = { 0 };
    struct kg_arena arena = { 0 };
    struct kg_buffer text = { 0 };

    for (size_t i = 0; i < run->files.count && kg_check_severity(run->check, rule) != KG_OFF; i++) {
        if (run->files.items[i].was_read)
            KG_PUSH(&arena, &files, &run->files.items[i]);
    }
    KG_SORT(&files, shortest_path_first);
    for (size_t i = 0; i < files.count; i++) {
        struct kg_logic_file *file = files.items[i],
                             *first = first_with(&by_start, file, file->start, &arena);
        if (first == file || !content_of(run, file, &text))
            continue;
        first_with(&by_content, first, content_of(run, first, &text), &arena);
        first = first_with(&by_content, file, file->content, &arena);
        if (first != file)
            kg_check_report(run->check, rule, &(struct kg_where){ .path = file->path },
                            "the file has the same bytes as %s beside it",
                            kg_path_name(first->path));
    }
    kg_buffer_free(&text);
    kg_arena_free(&arena);
}
