#include "validators/report/extent.h"

#include "validators/engine/model/checker.h"
#include "validators/engine/model/parts.h"

enum { ARCHIVES_NAMED = 3 };

static const char *in_words(const struct kg_texts *pieces, struct kg_arena *arena)
{
    struct kg_buffer text = { 0 };

    for (size_t i = 0; i < pieces->count; i++)
        kg_buffer_printf(&text, "%s%s",
                         i == 0                  ? ""
                         : i + 1 < pieces->count ? ", "
                                                 : " and ",
                         pieces->items[i]);
    return kg_buffer_finish(&text, arena);
}

static size_t count_in_parts(const struct kg_report *report, const struct kg_checker *checker,
                             const char *key)
{
    size_t sum = 0;

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *part = kg_parts_at(report, i);
        const json_t *value = json_object_get(part->summary, key);
        if (kg_text_equal(part->checker, checker->name))
            sum += json_array_size(value) + (size_t)json_integer_value(value);
    }
    return sum;
}

static struct kg_texts counts_of(const struct kg_report *report, bool passed_over,
                                 struct kg_arena *arena)
{
    struct kg_texts pieces = { 0 };

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        for (const struct kg_counted *row = (*checker)->counted; row && row->key; row++) {
            size_t count = count_in_parts(report, *checker, row->key);
            if (!count || row->is_passed_over != passed_over)
                continue;
            if (pieces.count && row->preposition)
                KG_PUSH(arena, &pieces, row->preposition);
            KG_PUSH(arena, &pieces,
                    kg_arena_printf(arena, "%s %s", kg_text_count(arena, count),
                                    count == 1 ? row->one : row->several));
        }
    }
    return pieces;
}

const char *kg_extent_checked(const struct kg_report *report, struct kg_arena *arena)
{
    struct kg_texts pieces = counts_of(report, false, arena);

    return pieces.count ? kg_arena_printf(arena, "Checked %s.", kg_text_join(arena, &pieces, " "))
                        : NULL;
}

static const char *unopened_archives(const json_t *paths, struct kg_arena *arena)
{
    size_t count = json_array_size(paths);
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < count && i < ARCHIVES_NAMED; i++)
        KG_PUSH(arena, &names, kg_text_or(json_string_value(json_array_get(paths, i)), ""));
    if (count > ARCHIVES_NAMED)
        KG_PUSH(arena, &names, kg_arena_printf(arena, "%zu more", count - ARCHIVES_NAMED));
    return kg_arena_printf(arena, "the archive%s %s; check %s by itself to open it",
                           kg_text_plural(count), in_words(&names, arena),
                           count == 1 ? "it" : "one");
}

const char *kg_extent_passed_over(const struct kg_report *report, struct kg_arena *arena)
{
    const json_t *archives = json_object_get(report->summary, KG_UNOPENED_KEY);
    struct kg_texts pieces = counts_of(report, true, arena);

    if (json_array_size(archives))
        KG_PUSH(arena, &pieces, unopened_archives(archives, arena));
    return pieces.count ? kg_arena_printf(arena, "Passed over %s.", in_words(&pieces, arena))
                        : NULL;
}
