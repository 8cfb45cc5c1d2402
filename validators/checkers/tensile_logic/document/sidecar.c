#include "validators/checkers/tensile_logic/document/sidecar.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/input/archive.h"

/* That is some five million rows, a hundred times those of upstream's largest table. */
enum { MAX_BYTES = 128 << 20 };

static const char heading[] = "M,N,batch,K,solutionIdx\n";

struct kg_tree kg_logic_sidecar_of(const struct kg_tree *target, const char *name,
                                   struct kg_arena *arena)
{
    struct kg_tree file = kg_tree_at(target, arena, name);

    file.path = kg_arena_printf(arena, "%s" KG_LOGIC_SIDECAR_SUFFIX, file.path);
    return file;
}

/* Returns the place after the number and its `end`, or NULL. */
static const char *read_number(const char *at, char end, int64_t *number)
{
    char *after;

    if (!at || (*at != '-' && (*at < '0' || *at > '9')))
        return NULL;
    errno = 0;
    *number = strtoll(at, &after, 10);
    return after > at && *after == end && errno == 0 ? after + 1 : NULL;
}

static enum kg_result read_rows(const struct kg_buffer *text, struct kg_logic_document *document,
                                struct kg_arena *arena, struct kg_error *err)
{
    const char *at = text->data + strlen(heading);
    size_t kept = document->kept_sizes, capacity = 0;
    uint32_t line = document->size_table ? document->size_table->line : 0;

    for (size_t count = 0; at < text->data + text->length; count++) {
        struct kg_logic_row row = { .line = line,
                                    .position_line = line,
                                    .size_count = KG_LOGIC_SIZES,
                                    .whole_count = KG_LOGIC_SIZES,
                                    .has_position = true };
        document->sizes = kg_arena_regrow(arena, document->sizes, count, &capacity,
                                          kept * sizeof *document->sizes);
        for (size_t i = 0; i < KG_LOGIC_SIZES; i++)
            at = read_number(at, ',', &document->sizes[count * kept + i]);
        at = read_number(at, '\n', &row.position);
        if (!at)
            return kg_error_set(err, "its line %zu is not five integers and a line feed",
                                count + 2);
        KG_PUSH(arena, &document->rows, row);
    }
    document->size_table = kg_arena_copy(arena, &(struct kg_node){ .tag = KG_LIST, .line = line },
                                         sizeof(struct kg_node));
    document->sidecar_content = kg_map_hash_long(text->data, text->length);
    return KG_OK;
}

static enum kg_result read_sidecar(int fd, struct kg_logic_document *document,
                                   struct kg_arena *arena, struct kg_error *err)
{
    struct kg_buffer text = { 0 };

    if (kg_logic_value_is_given(document->size_table))
        return kg_error_set(err, "the file has a table of its own too");
    enum kg_result result = kg_archive_read_compressed(fd, MAX_BYTES, &text, err);
    if (result == KG_OK && !(text.length && kg_text_starts_with(text.data, heading)))
        result = kg_error_set(err, "its first line is not M,N,batch,K,solutionIdx");
    if (result == KG_OK)
        result = read_rows(&text, document, arena, err);
    kg_buffer_free(&text);
    return result;
}

enum kg_result kg_logic_sidecar_attach(const struct kg_tree *target, const char *name,
                                       struct kg_logic_document *document, struct kg_arena *arena,
                                       struct kg_error *err)
{
    struct kg_tree sidecar = kg_logic_sidecar_of(target, name, arena);
    uint64_t size;
    int fd;
    enum kg_result result = kg_tree_open(&sidecar, ".", &fd, &size, err);

    if (result != KG_OK)
        return result;
    result = read_sidecar(fd, document, arena, err);
    close(fd);
    return result;
}
