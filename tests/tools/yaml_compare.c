/* Usage: yaml_compare MUTANTS FILE...
 * Reads each file, and so many seeded mutants of it, with the fast reader and with libyaml. Prints
 * for each file its size, whether the fast reader took it, and how many of its mutants it took.
 * At the first difference it prints the text and fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "validators/formats/yaml.h"
#include "validators/formats/yaml_fast.h"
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

static bool same(const struct kg_node *fast, const struct kg_node *slow);

static bool same_items(const struct kg_node *fast, const struct kg_node *slow, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!same(&fast[i], &slow[i]))
            return false;
    }
    return true;
}

static bool same_members(const struct kg_node *fast, const struct kg_node *slow)
{
    if (fast->size == slow->size)
        return same_items(fast->items, slow->items, 2 * (size_t)slow->size);

    struct kg_arena arena = { 0 };
    struct kg_builder unique = { .arena = &arena };
    for (size_t i = 0; i < 2 * (size_t)fast->size; i++)
        kg_builder_push(&unique, fast->items[i]);
    kg_builder_drop_duplicates(&unique, 0);
    bool holds = unique.count == 2 * (size_t)slow->size &&
                 same_items(unique.stack, slow->items, unique.count);
    kg_builder_free(&unique);
    kg_arena_free(&arena);
    return holds;
}

static bool same(const struct kg_node *fast, const struct kg_node *slow)
{
    bool holds = kg_node_type(fast) == kg_node_type(slow) && fast->line == slow->line &&
                 fast->column == slow->column;

    if (holds && slow->tag == KG_MAP)
        holds = same_members(fast, slow);
    else if (holds && slow->tag == KG_LIST)
        holds = fast->size == slow->size && same_items(fast->items, slow->items, slow->size);
    else if (holds)
        holds = fast->size == slow->size && memcmp(fast->text, slow->text, slow->size) == 0;
    if (!holds)
        fprintf(stderr, "%s at %u:%u differs from libyaml's %s at %u:%u\n", kg_node_type_name(fast),
                fast->line, fast->column, kg_node_type_name(slow), slow->line, slow->column);
    return holds;
}

/* Returns whether the fast reader took it. */
static bool compare(const struct kg_buffer *text, struct kg_arena *arena)
{
    struct kg_yaml_options options = { .dialect = KG_YAML_TENSILE, .max_nodes = UINT64_MAX };
    struct kg_error err = { 0 };
    struct kg_document slow;

    kg_arena_reset(arena);
    /* With no more padding than is promised, a sanitizer sees any reading past it. */
    char *padded = kg_arena_alloc(arena, text->length + KG_YAML_FAST_PADDING, 1);
    memcpy(padded, text->data, text->length);
    const struct kg_node *fast = kg_yaml_fast_load(padded, text->length, NULL, arena);
    if (fast && (kg_yaml_load(padded, text->length, options, arena, &slow, &err) != KG_OK ||
                 !same(fast, slow.root))) {
        fprintf(stderr, "%s\n%.4000s", err.message, padded);
        exit(EXIT_FAILURE);
    }
    return fast;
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
