/* Usage: yaml_compare MUTANTS FILE...
 * Reads each file, and so many seeded mutants of it, with the fast reader and with libyaml. Prints
 * for each file its size, whether the fast reader took it, and how many of its mutants it took.
 * At the first difference it prints the text and fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/tools/yaml_readers.h"
#include "validators/formats/builder.h"
#include "validators/input/tree.h"

enum { MAX_EDITS = 3, MAX_EDITED_BYTES = 12 };

/* What means something in YAML, or nearly does, separated by the letter Q. */
static const char pieces[] =
    " Q Q  Q\nQ\nQ\n  Q\n    Q\r\nQ\rQ\tQ-Q- Q\n- Q:Q: Q:\nQ,Q, Q[Q]Q{Q}Q[]Q{}Q#Q #Q # "
    "c\nQ'Q''Q\"Q\\Q"
    "?Q? Q&a Q*aQ!Q!!str Q|Q>Q%Q@Q`Q~Q=Q<<Q<<: Q.Q_Q+Q$Q(Q/QaQ0Qk: vQ---Q\n---\nQ\n--- "
    "Q\n...\nQ\n... Q"
    "0x_Q 0b_Q-0x__Q 2001-02-30Q 2001-02-03Q2001-2-3 25:00:00Q1:30Q.infQnullQtrueQ\x01Q\x7fQ\xffQ"
    "\xc3\xa9Q\xc2\x85Q\xe2\x80\xa8Q\xef\xbb\xbfQ\xef\xbf\xbeQ #\xc2\xa9Q #\xc2\x85Q "
    "#\xe2\x80\xa9Q";

static size_t below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

static void append_piece(struct kg_buffer *out, uint64_t *state)
{
    size_t count = 0;
    const char *piece = pieces;

    for (const char *at = pieces; *at; at++)
        count += *at == 'Q';
    for (size_t skipped = below(state, count); skipped > 0; skipped--)
        piece = strchr(piece, 'Q') + 1;
    kg_buffer_append(out, piece, strcspn(piece, "Q"));
}

static void edit(struct kg_buffer *text, uint64_t *state)
{
    struct kg_buffer out = { 0 };
    size_t at = below(state, text->length + 1), from = below(state, text->length + 1);
    size_t size = below(state, MAX_EDITED_BYTES), kind = below(state, 16);
    size_t left = text->length - at, dropped = 0;

    kg_buffer_append(&out, text->data, at);
    if (kind == 0)
        dropped = left;
    else if (kind == 1)
        kg_buffer_putc(&out, (char)below(state, 256));
    else if (kind < 4)
        kg_buffer_append(&out, text->data + from, from + size < text->length ? size : 0);
    else if (kind < 7)
        dropped = kind == 4 ? size : 1;
    else
        append_piece(&out, state);
    if (kind >= 13)
        dropped = strcspn(text->data + at, ",:]\n");
    if (dropped < left)
        kg_buffer_append(&out, text->data + at + dropped, left - dropped);
    kg_buffer_free(text);
    *text = out;
}

/* Returns whether the fast reader took it. */
static bool compare(const struct kg_buffer *text, struct kg_arena *arena)
{
    kg_arena_reset(arena);
    return yaml_read_both_ways(text->data, text->length, arena);
}

static size_t compare_mutants(const struct kg_buffer *text, size_t count, uint64_t *state,
                              struct kg_arena *arena)
{
    size_t taken = 0;

    for (size_t i = 0; i < count; i++) {
        struct kg_buffer mutant = { 0 };
        kg_buffer_append(&mutant, text->data, text->length);
        for (size_t edits = 1 + below(state, MAX_EDITS); edits > 0; edits--)
            edit(&mutant, state);
        taken += compare(&mutant, arena);
        kg_buffer_free(&mutant);
    }
    return taken;
}

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };
    struct kg_buffer text = { 0 };
    struct kg_error err;
    uint64_t state = 1;

    for (int i = 2; i < argc; i++) {
        struct kg_tree file = kg_tree_local(&arena, argv[i]);
        if (kg_tree_read(&file, ".", KG_MAX_DOCUMENT_BYTES, &text, &err) != KG_OK) {
            fprintf(stderr, "%s: %s\n", argv[i], err.message);
            exit(EXIT_FAILURE);
        }
        bool taken = compare(&text, &arena);
        printf("%zu %d %zu\n", text.length, taken,
               compare_mutants(&text, strtoul(argv[1], NULL, 10), &state, &arena));
    }
    kg_buffer_free(&text);
    kg_arena_free(&arena);
    return 0;
}
