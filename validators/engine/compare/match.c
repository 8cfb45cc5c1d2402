#include <string.h>

#include "validators/engine/compare/private.h"
#include "validators/engine/model/checker.h"

/* A finding is held against this many of its like, so that the cost stays linear. */
enum { MAX_CANDIDATES = 64 };

/* Two names that share fewer bytes than this are two things, and not one renamed. */
enum { LEAST_SIMILARITY = 3 };

struct matcher {
    struct kg_report *report;
    const struct kg_findings *baseline;
    struct kg_arena *arena;
    struct kg_matches matches;
};

/* The old findings that share a key, in report order. Those before `first` are all matched. */
struct queue {
    KG_VECTOR(const struct kg_finding *) findings;
    size_t first;
};

/* One way to pair findings: those with equal keys, if they also fit. A NULL key pairs nothing. */
struct way {
    const char *(*key_of)(const struct kg_finding *finding, struct kg_arena *arena);
    bool (*fits)(struct matcher *matcher, const struct kg_finding *old,
                 const struct kg_finding *new);
};

static bool *matched(const struct matcher *matcher, const struct kg_finding *old)
{
    return &matcher->matches.is_matched[old - matcher->baseline->items];
}

static const struct kg_finding **old_of(const struct matcher *matcher, const struct kg_finding *new)
{
    return &matcher->matches.old_of[new - matcher->report->findings.items];
}

static void join(struct matcher *matcher, const struct kg_finding *old,
                 const struct kg_finding *new)
{
    *old_of(matcher, new) = old;
    *matched(matcher, old) = true;
}

static const char *fingerprint_of(const struct kg_finding *finding)
{
    return finding->fingerprint;
}

static void match_exactly(struct matcher *matcher, const char *(*key_of)(const struct kg_finding *))
{
    const struct kg_findings *olds = matcher->baseline, *news = &matcher->report->findings;
    struct kg_map unmatched = { 0 };

    for (const struct kg_finding *old = olds->items; old < olds->items + olds->count; old++) {
        if (!*matched(matcher, old))
            kg_map_put(&unmatched, matcher->arena, key_of(old), old);
    }
    for (size_t i = 0; i < news->count && unmatched.count; i++) {
        const struct kg_finding *new = &news->items[i];
        const struct kg_finding *old = kg_map_get(&unmatched, key_of(new));
        if (old && !*matched(matcher, old) && !*old_of(matcher, new))
            join(matcher, old, new);
    }
}

static void take_from(struct matcher *matcher, struct queue *queue, const struct way *way,
                      const struct kg_finding *new)
{
    const struct kg_finding **olds = queue->findings.items;
    size_t count = queue->findings.count;

    while (queue->first < count && *matched(matcher, olds[queue->first]))
        queue->first++;
    for (size_t at = queue->first; at < count && at < queue->first + MAX_CANDIDATES; at++) {
        if (!*matched(matcher, olds[at]) && way->fits(matcher, olds[at], new)) {
            join(matcher, olds[at], new);
            return;
        }
    }
}

static void match_by(struct matcher *matcher, const struct way *way,
                     const struct kg_leftovers *olds, const struct kg_leftovers *news)
{
    struct kg_arena arena = { 0 };
    struct kg_map queues = { 0 };

    for (size_t i = 0; i < olds->findings.count; i++) {
        const struct kg_finding *old = olds->findings.items[i];
        const char *key = *matched(matcher, old) ? NULL : way->key_of(old, &arena);
        if (!key)
            continue;
        void **slot = kg_map_slot(&queues, &arena, key, strlen(key));
        struct queue *queue = *slot = *slot ? *slot : kg_arena_alloc(&arena, 1, sizeof *queue);
        KG_PUSH(&arena, &queue->findings, old);
    }
    for (size_t i = 0; i < news->findings.count && queues.count; i++) {
        const struct kg_finding *new = news->findings.items[i];
        const char *key = *old_of(matcher, new) ? NULL : way->key_of(new, &arena);
        struct queue *queue = key ? kg_map_get(&queues, key) : NULL;
        if (queue)
            take_from(matcher, queue, way, new);
    }
    kg_arena_free(&arena);
}

static bool is_renamed_file(struct matcher *matcher, const struct kg_finding *old,
                            const struct kg_finding *new)
{
    (void)matcher;
    return strcmp(old->path, new->path) != 0;
}

bool kg_match_is_rename(struct kg_report *report, struct kg_matches *matches, const char *old_path,
                        uint32_t old_subject, const char *new_path, uint32_t new_subject)
{
    return kg_presence_lacks_subject(&report->presence, new_path, old_subject) &&
           kg_presence_lacks_subject(&matches->old_presence, old_path, new_subject);
}

/* A baseline lists the subjects only of files with errors, so a warning's need only have gone. */
static bool has_renamed_subject(struct matcher *matcher, const struct kg_finding *old,
                                const struct kg_finding *new)
{
    uint32_t old_subject = kg_digest_short(old->subject);

    return new->severity == KG_ERROR
               ? kg_match_is_rename(matcher->report, &matcher->matches, old->path, old_subject,
                                    new->path, kg_digest_short(new->subject))
               : kg_presence_lacks_subject(&matcher->report->presence, new->path, old_subject);
}

static bool is_in_the_same_place(struct matcher *matcher, const struct kg_finding *old,
                                 const struct kg_finding *new)
{
    if (!*old->subject || !*new->subject)
        return !*old->subject && !*new->subject &&is_renamed_file(matcher, old, new);
    return has_renamed_subject(matcher, old, new) &&
           (is_renamed_file(matcher, old, new) ||
            kg_similarity_of_names(old->subject, new->subject) >= LEAST_SIMILARITY);
}

/* Where lines have shifted too, only a name that is mostly the same shows a rename. */
static bool has_a_like_name(struct matcher *matcher, const struct kg_finding *old,
                            const struct kg_finding *new)
{
    return is_in_the_same_place(matcher, old, new) &&
           5 * kg_similarity_of_names(old->subject, new->subject) >= 4 * strlen(old->subject);
}

/* The baseline's files are the only evidence that the new file did not have the subject before. */
static bool has_changed_files(struct matcher *matcher, const struct kg_finding *old,
                              const struct kg_finding *new)
{
    struct kg_presence *now = &matcher->report->presence;

    return kg_presence_lacks_file(&matcher->matches.old_presence, new->path) &&
           (kg_presence_lacks_file(now, old->path) ||
            kg_presence_lacks_subject(now, old->path, kg_digest_short(old->subject))) &&
           strcmp(kg_similarity_wording(old, matcher->arena),
                  kg_similarity_wording(new, matcher->arena)) == 0;
}

static const char *rule_if_of_whole_file(const struct kg_finding *finding, struct kg_arena *arena)
{
    (void)arena;
    return *finding->subject ? NULL : finding->rule;
}

static const struct way within_a_file[] = {
    { kg_similarity_subject, is_renamed_file },
    { kg_similarity_position, is_in_the_same_place },
    { kg_similarity_wording, has_a_like_name },
    { rule_if_of_whole_file, is_renamed_file },
};

static const struct way between_files = { kg_similarity_subject, has_changed_files };

/* What is left on one side, as a whole and by file. */
struct side {
    struct kg_leftovers all;
    struct kg_leftover_files files;
    struct kg_map by_path;
};

static void add_leftover(struct side *side, const struct kg_finding *finding,
                         struct kg_arena *arena)
{
    void **slot = kg_map_slot(&side->by_path, arena, finding->path, strlen(finding->path));
    struct kg_leftovers *file = *slot;

    if (!file) {
        file = *slot = kg_arena_alloc(arena, 1, sizeof *file);
        file->path = finding->path;
        KG_PUSH(arena, &side->files, file);
    }
    KG_PUSH(arena, &file->findings, finding);
    KG_PUSH(arena, &side->all.findings, finding);
}

/* A leak's message is masked, so another secret in another file would look just the same. */
static bool can_move(const struct matcher *matcher, const struct kg_finding *old)
{
    const struct kg_rule *rule = kg_checker_rule(old->rule);

    return !(rule && rule->unwaivable) && kg_coverage_reaches(&matcher->report->coverage, old);
}

/* A file that is in both runs is its own partner. Only a vanished one can have been renamed, and
 * only to a path that the baseline did not have. */
static void pair_files(struct matcher *matcher, struct side *olds, struct side *news)
{
    struct kg_leftover_files vanished = { 0 }, appeared = { 0 };

    for (size_t i = 0; i < olds->files.count; i++) {
        struct kg_leftovers *file = olds->files.items[i];
        if (kg_presence_has(&matcher->report->presence, file->path, KG_PRESENCE_FILE))
            file->partner = kg_map_get(&news->by_path, file->path);
        else
            KG_PUSH(matcher->arena, &vanished, file);
    }
    for (size_t i = 0; i < news->files.count; i++) {
        if (kg_presence_lacks_file(&matcher->matches.old_presence, news->files.items[i]->path))
            KG_PUSH(matcher->arena, &appeared, news->files.items[i]);
    }
    kg_renames_find(&vanished, &appeared, matcher->arena);
}

static void match_moves(struct matcher *matcher)
{
    const struct kg_findings *baseline = matcher->baseline, *findings = &matcher->report->findings;
    struct side olds = { 0 }, news = { 0 };

    for (size_t i = 0; i < baseline->count; i++) {
        if (!matcher->matches.is_matched[i] && can_move(matcher, &baseline->items[i]))
            add_leftover(&olds, &baseline->items[i], matcher->arena);
    }
    /* A finding that a file is missing has not moved there. */
    for (size_t i = 0; i < findings->count && olds.files.count; i++) {
        if (!matcher->matches.old_of[i] &&
            kg_presence_has(&matcher->report->presence, findings->items[i].path, KG_PRESENCE_FILE))
            add_leftover(&news, &findings->items[i], matcher->arena);
    }
    if (news.files.count == 0)
        return;
    pair_files(matcher, &olds, &news);
    for (size_t i = 0; i < olds.files.count; i++) {
        const struct kg_leftovers *file = olds.files.items[i];
        for (size_t way = 0; way < KG_COUNT(within_a_file) && file->partner; way++)
            match_by(matcher, &within_a_file[way], file, file->partner);
    }
    match_by(matcher, &between_files, &olds.all, &news.all);
}

struct kg_matches kg_match_findings(struct kg_report *report, const struct kg_report *baseline,
                                    struct kg_arena *arena)
{
    static const struct kg_findings none = { 0 };
    const struct kg_findings *olds = baseline ? &baseline->findings : &none;
    struct matcher matcher = {
        report,
        olds,
        arena,
        .matches = { kg_arena_alloc(arena, report->findings.count, sizeof(struct kg_finding *)),
                     kg_arena_alloc(arena, olds->count, sizeof(bool)) },
    };

    /* What an earlier comparison found is neither continued nor fixed by this one. */
    for (size_t i = 0; i < olds->count; i++)
        matcher.matches.is_matched[i] = kg_finding_is_change(&olds->items[i]);
    if (olds->count == 0)
        return matcher.matches;
    matcher.matches.old_presence = kg_presence_complete(&baseline->presence, olds, arena);
    match_exactly(&matcher, fingerprint_of);
    /* The findings of a stored run remember where they came from. */
    if (report->compared)
        match_exactly(&matcher, kg_finding_identity);
    match_moves(&matcher);
    return matcher.matches;
}
