#include "validators/engine/model/finding.h"

#include <string.h>

#include "validators/base/buffer.h"
#include "validators/base/map.h"
#include "validators/base/parallel.h"
#include "validators/base/text.h"

/* This is hashed first, so that another recipe can never produce an old fingerprint. */
static const char fingerprint_version[] = "kernelgate-1";

const char *kg_finding_identity(const struct kg_finding *finding)
{
    return finding->origin ? finding->origin : finding->fingerprint;
}

bool kg_finding_is_change(const struct kg_finding *finding)
{
    return kg_text_starts_with(finding->rule, "change.");
}

bool kg_finding_is_loss(const struct kg_finding *finding)
{
    return finding->severity == KG_ERROR && kg_text_starts_with(finding->rule, "change.lost-");
}

struct kg_finding kg_finding_copy(const struct kg_finding *finding, struct kg_arena *arena)
{
    struct kg_finding copy = *finding;

    copy.rule = kg_arena_strdup(arena, finding->rule);
    copy.path = kg_arena_strdup(arena, finding->path);
    copy.subject = kg_arena_strdup(arena, finding->subject);
    copy.message = kg_arena_strdup(arena, finding->message);
    copy.origin = kg_arena_strdup(arena, finding->origin);
    copy.places = kg_places_copy(finding->places, arena);
    return copy;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int in_report_order(const void *left, const void *right)
{
    const struct kg_finding *a = left, *b = right;
    int order = strcmp(a->path, b->path);

    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : strcmp(a->rule, b->rule);
    order = order ? order : strcmp(a->subject, b->subject);
    order = order ? order : compare_numbers(a->column, b->column);
    order = order ? order : compare_numbers(a->part, b->part);
    order = order ? order : strcmp(a->message, b->message);
    return order ? order : compare_numbers(a->count, b->count);
}

static int errors_first(const void *left, const void *right)
{
    const struct kg_finding *a = left, *b = right;
    return a->severity != b->severity ? compare_numbers(b->severity, a->severity)
                                      : in_report_order(a, b);
}

void kg_findings_sort(struct kg_findings *findings)
{
    if (findings->count > KG_MAX_FINDINGS) {
        KG_SORT(findings, errors_first);
        findings->count = KG_MAX_FINDINGS;
    }
    KG_SORT(findings, in_report_order);
}

/* Occurrences are numbered within a path, so the call for a path's first finding does all of that
 * path's. */
static void fingerprint_path(void *context, size_t first, struct kg_scratch *scratch)
{
    const struct kg_findings *findings = context;
    const char *path = findings->items[first].path;
    struct kg_buffer *key = &scratch->file;
    struct kg_map occurrences = { 0 };

    if (first > 0 && strcmp(findings->items[first - 1].path, path) == 0)
        return;
    for (size_t i = first; i < findings->count && strcmp(findings->items[i].path, path) == 0; i++) {
        struct kg_finding *finding = &findings->items[i];
        const char *parts[] = { fingerprint_version, finding->rule, path, finding->subject };
        key->length = 0;
        for (size_t part = 0; part < KG_COUNT(parts); part++)
            kg_buffer_append(key, parts[part], strlen(parts[part]) + 1);
        void **slot = kg_map_slot(&occurrences, &scratch->arena, key->data, key->length);
        size_t *seen = *slot = *slot ? *slot : kg_arena_alloc(&scratch->arena, 1, sizeof *seen);
        kg_buffer_printf(key, "%zu", ++*seen);
        kg_digest_sha256_hex(finding->fingerprint, key->data, key->length);
    }
}

void kg_findings_fingerprint(struct kg_findings *findings, unsigned threads)
{
    kg_parallel_for(threads, findings->count, fingerprint_path, findings);
}
