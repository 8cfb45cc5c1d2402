#include "validators/engine/model/coverage.h"

#include <string.h>

#include "validators/base/path.h"

enum mark_kind { EXCLUDED = '-', INCLUDED = '+', RESTRICTED = '!' };

/* A mark is its kind, then rule, path and subject, each ended by '|' and empty for "any". */
static void spell(struct kg_buffer *mark, enum mark_kind kind, const char *rule, const char *path,
                  const char *subject)
{
    const char *parts[] = { rule, kg_text_equal(path, ".") ? NULL : path, subject };

    mark->length = 0;
    kg_buffer_putc(mark, (char)kind);
    for (size_t i = 0; i < KG_COUNT(parts); i++) {
        kg_text_append_url(mark, parts[i] ? parts[i] : "", " /:,=<>()[]{}\"");
        kg_buffer_putc(mark, '|');
    }
}

static void add_spelt(struct kg_coverage *coverage, struct kg_arena *arena, const char *mark)
{
    if (kg_map_add(&coverage->marked, arena, mark))
        KG_PUSH(arena, &coverage->marks, kg_arena_strdup(arena, mark));
}

static void add(struct kg_coverage *coverage, struct kg_arena *arena, enum mark_kind kind,
                const char *rule, const char *path, const char *subject)
{
    struct kg_buffer mark = { 0 };

    spell(&mark, kind, rule, path, subject);
    add_spelt(coverage, arena, mark.data);
    kg_buffer_free(&mark);
}

static bool has(const struct kg_coverage *coverage, enum mark_kind kind, const char *rule,
                const char *path, const char *subject)
{
    struct kg_buffer mark = { 0 };

    spell(&mark, kind, rule, path, subject);
    bool found = kg_map_get(&coverage->marked, mark.data);
    kg_buffer_free(&mark);
    return found;
}

void kg_coverage_exclude(struct kg_coverage *coverage, struct kg_arena *arena, const char *rule,
                         const char *path, const char *subject)
{
    add(coverage, arena, EXCLUDED, rule, path, subject);
}

void kg_coverage_restrict(struct kg_coverage *coverage, struct kg_arena *arena)
{
    add(coverage, arena, RESTRICTED, NULL, NULL, NULL);
}

void kg_coverage_include_path(struct kg_coverage *coverage, struct kg_arena *arena,
                              const char *path)
{
    add(coverage, arena, INCLUDED, NULL, path, NULL);
}

void kg_coverage_include_subject(struct kg_coverage *coverage, struct kg_arena *arena,
                                 const char *subject)
{
    add(coverage, arena, INCLUDED, NULL, NULL, subject);
}

bool kg_coverage_is_partial(const struct kg_coverage *coverage)
{
    return has(coverage, RESTRICTED, NULL, NULL, NULL);
}

struct kg_texts kg_coverage_included(const struct kg_coverage *coverage, bool subjects,
                                     struct kg_arena *arena)
{
    struct kg_texts marks = { 0 };

    for (size_t i = 0; i < coverage->marks.count; i++) {
        const char *mark = coverage->marks.items[i];
        if (*mark == INCLUDED && kg_text_ends_with(mark, "||") != subjects)
            KG_PUSH(arena, &marks, mark);
    }
    return marks;
}

bool kg_coverage_strike(const struct kg_coverage *coverage, struct kg_texts *marks)
{
    size_t before = marks->count;

    marks->count = 0;
    for (size_t i = 0; i < before; i++) {
        if (!kg_map_get(&coverage->marked, marks->items[i]))
            marks->items[marks->count++] = marks->items[i];
    }
    return marks->count < before;
}

static bool excluded_at(const struct kg_coverage *coverage, const struct kg_finding *finding,
                        const char *path)
{
    return has(coverage, EXCLUDED, NULL, path, NULL) ||
           has(coverage, EXCLUDED, finding->rule, path, NULL) ||
           has(coverage, EXCLUDED, NULL, path, finding->subject) ||
           has(coverage, EXCLUDED, finding->rule, path, finding->subject);
}

bool kg_coverage_reaches(const struct kg_coverage *coverage, const struct kg_finding *finding)
{
    struct kg_arena arena = { 0 };
    const char *path = finding->path;

    if (coverage->marks.count == 0 || kg_finding_is_change(finding))
        return true;
    if (kg_coverage_is_partial(coverage) &&
        !has(coverage, INCLUDED, NULL, *finding->subject ? NULL : path, finding->subject))
        return false;
    bool excluded = excluded_at(coverage, finding, NULL);
    for (; !excluded && strcmp(path, ".") != 0 && strcmp(path, "/") != 0;
         path = kg_path_folder(&arena, path))
        excluded = excluded_at(coverage, finding, path);
    kg_arena_free(&arena);
    return !excluded;
}

char *kg_coverage_encode(struct kg_coverage *coverage, struct kg_arena *arena)
{
    KG_SORT(&coverage->marks, kg_text_compare);
    return kg_text_join(arena, &coverage->marks, "\n");
}

struct kg_coverage kg_coverage_decode(const char *text, struct kg_arena *arena)
{
    struct kg_coverage coverage = { .marks = kg_text_split(arena, text, "\n") };

    for (size_t i = 0; i < coverage.marks.count; i++)
        kg_map_add(&coverage.marked, arena, coverage.marks.items[i]);
    return coverage;
}
