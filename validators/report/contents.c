#include "validators/engine/model/checker.h"
#include "validators/engine/model/parts.h"
#include "validators/report/private.h"

struct kg_contents kg_contents_of(const struct kg_report *report, struct kg_arena *arena)
{
    struct kg_contents all = { 0 };

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *part = kg_parts_at(report, i);
        const struct kg_checker *checker = kg_checker_named(part->checker);
        size_t line = all.lines.count, grid = all.grids.count;
        if (checker && checker->describe_summary && part->status <= KG_STATUS_FAILED)
            checker->describe_summary(part, &all, arena);
        if (report->parts.count == 0)
            break;
        if (line < all.lines.count)
            all.lines.items[line] =
                kg_arena_printf(arena, "In %s: %s", part->folder, all.lines.items[line]);
        for (; grid < all.grids.count; grid++)
            all.grids.items[grid].title =
                kg_arena_printf(arena, "%s, in %s", all.grids.items[grid].title, part->folder);
    }
    return all;
}

void kg_contents_write_text(const struct kg_report *report, struct kg_buffer *out,
                            struct kg_arena *arena)
{
    struct kg_texts lines = kg_contents_of(report, arena).lines;

    for (size_t i = 0; i < lines.count; i++)
        kg_buffer_printf(out, "%s\n%s", kg_text_printable(arena, lines.items[i]),
                         i + 1 == lines.count ? "\n" : "");
}
