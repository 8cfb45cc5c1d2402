#include "validators/engine/model/parts.h"

#include <ctype.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/model/timing.h"
#include "validators/engine/model/totals.h"

size_t kg_parts_count(const struct kg_report *report)
{
    return report->parts.count ? report->parts.count : 1;
}

struct kg_report *kg_parts_at(const struct kg_report *report, size_t index)
{
    return report->parts.count ? report->parts.items[index] : (struct kg_report *)report;
}

void kg_parts_lift(const struct kg_report *whole, size_t index, const struct kg_finding *finding,
                   struct kg_findings *list, struct kg_arena *arena)
{
    struct kg_finding lifted = *finding;

    if (whole->parts.count) {
        if (kg_checker_is_in_target(finding->rule))
            lifted.path = kg_path_follow(arena, whole->parts.items[index]->folder, finding->path);
        lifted.part = (uint16_t)(index + 1);
    }
    KG_PUSH(arena, list, lifted);
}

static void add_part(struct kg_report *whole, size_t index)
{
    const struct kg_report *part = whole->parts.items[index];

    if (part->error && !whole->error)
        whole->error = kg_arena_printf(&whole->arena, "%s in %s: %s", part->checker, part->folder,
                                       part->error);
    whole->status = part->status > whole->status ? part->status : whole->status;
    whole->errors += part->errors;
    whole->warnings += part->warnings;
    whole->compared |= part->compared;
    whole->new_count += part->new_count;
    whole->fixed_count += part->fixed_count;
    whole->waived_count += part->waived_count;
    kg_totals_add(&whole->changes, json_incref(part->changes));
    kg_timing_add(whole, part->timing);
    for (size_t i = 0; i < part->findings.count; i++)
        kg_parts_lift(whole, index, &part->findings.items[i], &whole->findings, &whole->arena);
}

void kg_parts_gather(struct kg_report *whole)
{
    if (whole->parts.count == 0)
        return;
    whole->status = KG_STATUS_PASSED;
    whole->error = NULL;
    json_decref(whole->changes);
    whole->changes = NULL;
    whole->timing = NULL;
    whole->errors = whole->warnings = whole->findings.count = 0;
    whole->new_count = whole->fixed_count = whole->waived_count = 0;
    for (size_t i = 0; i < whole->parts.count; i++)
        add_part(whole, i);
    kg_findings_sort(&whole->findings);
    whole->truncated = whole->findings.count < whole->errors + whole->warnings;
}

void kg_parts_scatter(struct kg_report *whole)
{
    for (size_t i = 0; i < whole->findings.count; i++) {
        struct kg_finding finding = whole->findings.items[i];
        if (finding.part == 0)
            continue;
        struct kg_report *part = whole->parts.items[finding.part - 1];
        if (kg_checker_is_in_target(finding.rule))
            finding.path = kg_path_relative(&part->arena, part->folder, finding.path);
        finding.part = 0;
        KG_PUSH(&part->arena, &part->findings, finding);
    }
    for (size_t i = 0; i < whole->parts.count; i++) {
        struct kg_report *part = whole->parts.items[i];
        part->truncated = part->findings.count < part->errors + part->warnings;
    }
}

/* A version is digits with a dot among them, and it runs to the end of its name. */
static size_t length_without_version(const char *name)
{
    for (size_t i = 0; name[i]; i++) {
        const char *digits = name + i + (name[i] == '-' || name[i] == '_');
        size_t count = strspn(digits, "0123456789");
        if ((i == 0 || digits > name + i) && count > 0 && digits[count] == '.' &&
            isdigit((unsigned char)digits[count + 1]))
            return i;
    }
    return strlen(name);
}

const char *kg_parts_location(const char *path, struct kg_arena *arena)
{
    struct kg_texts names = kg_text_split(arena, path, "/");

    for (size_t i = 0; i < names.count; i++)
        names.items[i] =
            kg_arena_strndup(arena, names.items[i], length_without_version(names.items[i]));
    const char *joined = kg_text_join(arena, &names, "/");
    return kg_path_normalise(arena, joined + strspn(joined, "/"));
}

const char *kg_parts_name(const struct kg_report *whole, size_t index, struct kg_arena *arena)
{
    const struct kg_report *part = whole->parts.items[index];
    const char *location = kg_parts_location(part->folder, arena);

    /* Two releases side by side differ only by their versions. */
    for (size_t i = 0; i < whole->parts.count && strcmp(location, part->folder) != 0; i++) {
        const struct kg_report *other = whole->parts.items[i];
        if (i != index && strcmp(other->checker, part->checker) == 0 &&
            strcmp(kg_parts_location(other->folder, arena), location) == 0)
            return part->folder;
    }
    return location;
}

/* A lone report knows only its target, which ends with the folder that it had as a part. */
static bool ends_with_location(const char *target, const char *name, struct kg_arena *arena)
{
    return kg_text_ends_with(kg_arena_printf(arena, "/%s", kg_parts_location(target, arena)),
                             kg_arena_printf(arena, "/%s", name));
}

static bool is_same_location(const struct kg_report *a, size_t in_a, const struct kg_report *b,
                             size_t in_b)
{
    struct kg_arena arena = { 0 };
    const char *name_a = a->parts.count ? kg_parts_name(a, in_a, &arena) : NULL;
    const char *name_b = b->parts.count ? kg_parts_name(b, in_b, &arena) : NULL;
    bool same = name_a && name_b ? strcmp(name_a, name_b) == 0
                : name_a         ? ends_with_location(b->target, name_a, &arena)
                                 : name_b && ends_with_location(a->target, name_b, &arena);

    kg_arena_free(&arena);
    return same;
}

/* The last two names of a part's folder, such as rocblas/library. */
static const char *end_of(const char *folder)
{
    const char *last = strrchr(folder, '/');
    const char *before = last ? memrchr(folder, '/', (size_t)(last - folder)) : NULL;

    return before ? before + 1 : folder;
}

/* The report's only part of that checker, and if `end` is given with that end; else NULL. */
static struct kg_report *only_part(const struct kg_report *report, const char *checker,
                                   const char *end)
{
    struct kg_report *found = NULL;

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        struct kg_report *part = kg_parts_at(report, i);
        if (strcmp(part->checker, checker) != 0 || (end && strcmp(end_of(part->folder), end) != 0))
            continue;
        if (found)
            return NULL;
        found = part;
    }
    return found;
}

struct kg_report *kg_parts_counterpart(const struct kg_report *report, size_t index,
                                       const struct kg_report *other)
{
    const struct kg_report *part = kg_parts_at(report, index);
    const char *end = report->parts.count && other->parts.count ? end_of(part->folder) : NULL;

    for (size_t i = 0; i < kg_parts_count(other); i++) {
        if (strcmp(kg_parts_at(other, i)->checker, part->checker) == 0 &&
            is_same_location(report, index, other, i))
            return kg_parts_at(other, i);
    }
    return only_part(report, part->checker, end) ? only_part(other, part->checker, end) : NULL;
}
