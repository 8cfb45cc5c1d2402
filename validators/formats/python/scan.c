/* Follows the blocks of a module, and its decorators. */
#include "validators/formats/python/scan.h"

#include "validators/formats/python/statements.h"

/* Python's own limit. */
enum { MAX_BLOCKS = 100 };

enum decoration { UNDECORATED, FOREIGN_JIT, NKI_JIT };

struct block {
    size_t indent;
    enum kg_python_reach reach;
    bool nested;   /* in a def or class */
    bool is_match; /* its lines are `case` headers */
};

struct scan {
    struct kg_python_lines lines;
    struct kg_python_notes notes;
    bool everything;
    struct block blocks[MAX_BLOCKS + 1];
    size_t depth;
    const char *open_header; /* the line whose block, blocks[depth + 1], must come next */
    enum decoration decoration;
    struct kg_error *err;
};

static enum kg_result fail(const struct scan *scan, const char *at, const char *problem)
{
    return kg_python_lines_fail(&scan->lines, at, problem, scan->err);
}

static enum decoration decoration_of(struct kg_python_span expression)
{
    struct kg_python_span last[3], token;

    for (bool may_be_call = true;; may_be_call = false) {
        struct kg_python_span rest = expression = kg_python_unwrap(expression);
        last[0] = last[1] = last[2] = (struct kg_python_span){ rest.start, rest.start };
        while (!kg_python_is_empty(token = kg_python_take(&rest)))
            last[2] = last[1], last[1] = last[0], last[0] = token;
        if (!may_be_call || kg_python_is_empty(last[0]) || *last[0].start != '(')
            break;
        expression.end = last[0].start;
    }
    if (!kg_python_is(last[0], "jit"))
        return UNDECORATED;
    if (!kg_python_is(last[1], "."))
        return kg_python_is_empty(last[1]) ? NKI_JIT : UNDECORATED;
    return kg_python_is(last[2], "nki") ? NKI_JIT : FOREIGN_JIT;
}

static bool is_never_true(struct kg_python_span condition)
{
    struct kg_python_span rest = kg_python_unwrap(condition);
    struct kg_python_span left = kg_python_take(&rest), middle = kg_python_take(&rest);
    struct kg_python_span right = kg_python_take(&rest);

    if (!kg_python_is_empty(kg_python_take_token(&rest)))
        return false;
    if (kg_python_is_empty(middle))
        return kg_python_is(left, "False") || kg_python_is(left, "0") ||
               kg_python_is(left, "TYPE_CHECKING");
    if (kg_python_is(middle, "."))
        return kg_python_is(left, "typing") && kg_python_is(right, "TYPE_CHECKING");
    return kg_python_is(middle, "==") &&
           ((kg_python_is(left, "__name__") && kg_python_is_string(right)) ||
            (kg_python_is_string(left) && kg_python_is(right, "__name__")));
}

static bool starts_header(struct kg_python_span word)
{
    return kg_python_is(word, "if") || kg_python_is(word, "elif") || kg_python_is(word, "else") ||
           kg_python_is(word, "for") || kg_python_is(word, "while") || kg_python_is(word, "try") ||
           kg_python_is(word, "except") || kg_python_is(word, "finally") ||
           kg_python_is(word, "with") || kg_python_is(word, "def") || kg_python_is(word, "class") ||
           kg_python_is(word, "async");
}

static void note_definition(struct scan *scan, struct kg_python_span name, bool is_plain_def)
{
    const struct block *block = &scan->blocks[scan->depth];
    struct kg_python_notes *notes = &scan->notes;

    if (is_plain_def && scan->decoration != UNDECORATED)
        KG_PUSH(notes->arena, &notes->module->jit_functions,
                (struct kg_python_jit){ .name = kg_python_name(notes, name),
                                        .nested = block->nested,
                                        .foreign = scan->decoration == FOREIGN_JIT });
    scan->decoration = UNDECORATED;
    if (scan->everything && block->reach == KG_PYTHON_TOP_LEVEL)
        kg_python_note_binding(notes, name);
}

/* Returns the block that a header, given without its colon, opens. */
static struct block read_header(struct scan *scan, struct kg_python_span header)
{
    struct block body = scan->blocks[scan->depth];
    struct kg_python_span word = kg_python_take_token(&header);
    bool is_async = kg_python_is(word, "async");

    word = is_async ? kg_python_take_token(&header) : word;
    body.is_match = kg_python_is(word, "match");
    bool is_def = kg_python_is(word, "def");
    if (is_def || kg_python_is(word, "class")) {
        enum kg_python_reach reach = is_def ? KG_PYTHON_IN_FUNCTION : KG_PYTHON_IN_CLASS;
        note_definition(scan, kg_python_take_token(&header), is_def && !is_async);
        body.reach = reach > body.reach ? reach : body.reach;
        body.nested = true;
    } else if (scan->everything && (kg_python_is(word, "if") || kg_python_is(word, "elif")) &&
               is_never_true(header)) {
        body.reach = KG_PYTHON_DEAD;
    }
    return body;
}

static void note_calls(struct scan *scan, struct kg_python_span code, enum kg_python_reach reach)
{
    if (scan->everything && reach != KG_PYTHON_DEAD)
        kg_python_note_dynamic_import(&scan->notes, code);
}

static void read_statements(struct scan *scan, struct kg_python_span code,
                            enum kg_python_reach reach)
{
    note_calls(scan, code, reach);
    if (scan->everything)
        kg_python_note_statements(&scan->notes, code, reach);
}

static enum kg_result read_line(struct scan *scan, struct kg_python_span text)
{
    const struct block *block = &scan->blocks[scan->depth];
    struct kg_python_span rest = text, header = { text.start, text.end - 1 };

    if (*text.start == '<' || *text.start == '>' || *text.start == '=')
        return fail(scan, text.start, "no statement starts like this; is it a merge conflict?");
    struct kg_python_span first = kg_python_take_token(&rest);
    if (text.end[-1] == ':') {
        note_calls(scan, header, block->reach);
        scan->blocks[scan->depth + 1] = read_header(scan, header);
        scan->open_header = text.start;
    } else if (*text.start == '@') {
        enum decoration decoration = decoration_of(rest);
        scan->decoration = decoration > scan->decoration ? decoration : scan->decoration;
        note_calls(scan, text, block->reach);
    } else if (block->is_match || starts_header(first)) {
        rest = text;
        if (!kg_python_take_until(&rest, ":", &header))
            return fail(scan, text.start, "this statement lacks its colon");
        note_calls(scan, header, block->reach);
        read_statements(scan, rest, read_header(scan, header).reach);
    } else {
        read_statements(scan, text, block->reach);
    }
    return KG_OK;
}

static enum kg_result follow_indent(struct scan *scan, const struct kg_python_line *line)
{
    bool deeper = line->indent > scan->blocks[scan->depth].indent;

    if (scan->open_header && !deeper)
        return fail(scan, scan->open_header, "expected an indented block after this line");
    if (deeper && !scan->open_header)
        return fail(scan, line->text.start, "unexpected indent");
    if (deeper && scan->depth + 1 == MAX_BLOCKS)
        return fail(scan, line->text.start, "blocks are nested deeper than Python allows");
    if (deeper)
        scan->blocks[++scan->depth].indent = line->indent;
    scan->open_header = NULL;
    while (line->indent < scan->blocks[scan->depth].indent)
        scan->depth--;
    if (line->indent != scan->blocks[scan->depth].indent)
        return fail(scan, line->text.start, "this indent matches no open block");
    return KG_OK;
}

static enum kg_result read_lines(struct scan *scan)
{
    struct kg_python_line line;
    enum kg_result result;

    while ((result = kg_python_lines_next(&scan->lines, &line, scan->err)) == KG_OK) {
        if (follow_indent(scan, &line) != KG_OK || read_line(scan, line.text) != KG_OK)
            return KG_FAILED;
    }
    /* The end of the file closes every block, as an unindented line would. */
    return result == KG_FAILED ? KG_FAILED : follow_indent(scan, &(struct kg_python_line){ 0 });
}

enum kg_result kg_python_scan(const char *text, size_t length, enum kg_python_detail detail,
                              struct kg_arena *arena, struct kg_python_module *module,
                              struct kg_error *err)
{
    struct scan scan = { .notes = { .module = module, .arena = arena },
                         .everything = detail == KG_PYTHON_EVERYTHING,
                         .err = err };

    *module = (struct kg_python_module){ 0 };
    if (kg_python_lines_open(&scan.lines, text, length, err) != KG_OK)
        return KG_FAILED;
    scan.notes.locator = kg_locator_start(scan.lines.source);
    enum kg_result result = read_lines(&scan);
    kg_buffer_free(&scan.notes.name);
    if (result != KG_OK)
        *module = (struct kg_python_module){ 0 };
    return result;
}
