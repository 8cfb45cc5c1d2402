#include "validators/engine/run/check.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/model/checker_options.h"
#include "validators/engine/model/severity.h"
#include "validators/engine/model/totals.h"

struct kg_check_state {
    const struct kg_option *options; /* the checker's own first */
    const char **values;             /* by option */
    struct kg_severities *severities;
    struct kg_masks *masks;

    pthread_mutex_t lock; /* guards what follows, and the report's counts */
    struct kg_arena texts, marks;
    struct kg_findings findings; /* items are from malloc */
    struct kg_coverage coverage;
    struct kg_presence presence;
};

const char *kg_check_option(const struct kg_check *check, size_t option)
{
    return check->state->values[option];
}

bool kg_check_flag(const struct kg_check *check, size_t option)
{
    return kg_text_equal(kg_check_option(check, option), "true");
}

bool kg_check_was_given(const struct kg_check *check, size_t option)
{
    return kg_settings_find(&check->task->settings, check->checker->options[option].name);
}

const struct kg_tree *kg_check_path(const struct kg_check *check, size_t option)
{
    const struct kg_setting *setting =
        kg_settings_find(&check->task->settings, check->checker->options[option].name);
    return setting ? &setting->place : NULL;
}

void kg_check_add_mask(struct kg_check *check, struct kg_mask mask)
{
    KG_PUSH(&check->state->masks->arena, &check->state->masks->list, mask);
}

const struct kg_masks *kg_check_masks(const struct kg_check *check)
{
    return check->state->masks;
}

static char *publish(const struct kg_check *check, const char *text, bool is_path,
                     struct kg_arena *arena)
{
    return kg_masks_publish(check->state->masks, text, is_path, arena);
}

/* With several targets, a path starts with the name of its own. */
static char *publish_path(const struct kg_check *check, const char *path, struct kg_arena *arena)
{
    if (path && check->task->targets.count > 1)
        path = kg_path_join(arena, kg_path_normalise(arena, check->target_name), path);
    return publish(check, path, true, arena);
}

enum kg_severity kg_check_severity(const struct kg_check *check, const struct kg_rule *rule)
{
    return kg_severities_get(check->state->severities, rule, false, false);
}

void kg_check_set_severity(struct kg_check *check, const struct kg_rule *rule,
                           enum kg_severity severity)
{
    kg_severities_set(check->state->severities, rule, severity);
}

bool kg_check_has_extras(const struct kg_check *check)
{
    const struct kg_rule *tables[] = { check->checker->rules, check->checker->shared_rules };

    for (size_t i = 0; i < KG_COUNT(tables); i++) {
        for (const struct kg_rule *rule = tables[i]; rule && rule->id; rule++) {
            if (rule->extra && kg_check_severity(check, rule) != KG_OFF)
                return true;
        }
    }
    return false;
}

void kg_check_skipped(struct kg_check *check, const struct kg_rule *rule, const char *path,
                      const char *subject)
{
    struct kg_check_state *state = check->state;
    struct kg_arena arena = { 0 };

    if (check->job->stands_alone)
        return;
    path = publish_path(check, path, &arena);
    subject = publish(check, subject, false, &arena);
    pthread_mutex_lock(&state->lock);
    kg_coverage_exclude(&state->coverage, &state->marks, rule ? rule->id : NULL, path, subject);
    pthread_mutex_unlock(&state->lock);
    kg_arena_free(&arena);
}

void kg_check_judged(struct kg_check *check, const char *path, const char *subject)
{
    struct kg_check_state *state = check->state;
    struct kg_arena arena = { 0 };

    if (check->job->stands_alone)
        return;
    path = publish_path(check, path, &arena);
    subject = publish(check, subject, false, &arena);
    pthread_mutex_lock(&state->lock);
    kg_coverage_restrict(&state->coverage, &state->marks);
    if (path)
        kg_coverage_include_path(&state->coverage, &state->marks, path);
    if (subject)
        kg_coverage_include_subject(&state->coverage, &state->marks, subject);
    pthread_mutex_unlock(&state->lock);
    kg_arena_free(&arena);
}

void kg_check_add_inventory(struct kg_check *check, json_t *entry)
{
    pthread_mutex_lock(&check->state->lock);
    kg_totals_add(&check->report->inventory, entry);
    pthread_mutex_unlock(&check->state->lock);
}

void kg_check_list_subjects(struct kg_check *check, const char *path,
                            const struct kg_texts *subjects)
{
    struct kg_check_state *state = check->state;
    struct kg_arena arena = { 0 };

    uint64_t *keys = kg_arena_alloc(&arena, subjects->count + 1, sizeof *keys);
    uint64_t file = kg_presence_key(publish_path(check, path, &arena), KG_PRESENCE_FILE);

    for (size_t i = 0; i < subjects->count; i++)
        keys[i] = file | kg_digest_short(publish(check, subjects->items[i], false, &arena));
    keys[subjects->count] = file | KG_PRESENCE_LISTED;
    pthread_mutex_lock(&state->lock);
    for (size_t i = 0; i <= subjects->count; i++)
        KG_PUSH(&state->marks, &state->presence, keys[i]);
    pthread_mutex_unlock(&state->lock);
    kg_arena_free(&arena);
}

enum kg_result kg_check_walk(const struct kg_check *check, struct kg_arena *arena,
                             struct kg_entries *entries, struct kg_error *err)
{
    return kg_tree_walk_with(&check->target, check->task->streamed_files, arena, entries, err);
}

static void list_file(struct kg_check *check, const char *path, struct kg_arena *arena)
{
    KG_PUSH(&check->state->marks, &check->state->presence,
            kg_presence_key(publish_path(check, path, arena), KG_PRESENCE_FILE));
}

static void list_files(struct kg_check *check)
{
    struct kg_arena arena = { 0 };
    struct kg_entries entries = { 0 };
    struct kg_error unused;

    /* A report with no findings does not hold its files. */
    if (check->job->stands_alone && check->state->findings.count == 0 &&
        check->task->targets.count == 1)
        return;
    list_file(check, ".", &arena);
    if (kg_tree_kind(&check->target, ".") == KG_FOLDER)
        kg_check_walk(check, &arena, &entries, &unused);
    else
        list_file(check, kg_tree_name(&check->target), &arena);
    for (size_t i = 0; i < entries.count; i++)
        list_file(check, entries.items[i].name, &arena);
    kg_arena_free(&arena);
}

/* Drops the findings that can no longer be in the report, so that memory stays bounded. */
static void prune(struct kg_check_state *state)
{
    struct kg_arena kept = { 0 };

    kg_findings_sort(&state->findings);
    for (size_t i = 0; i < state->findings.count; i++)
        state->findings.items[i] = kg_finding_copy(&state->findings.items[i], &kept);
    kg_arena_free(&state->texts);
    state->texts = kept;
}

static void collect(struct kg_check *check, const struct kg_finding *finding)
{
    struct kg_check_state *state = check->state;
    struct kg_findings *findings = &state->findings;

    pthread_mutex_lock(&state->lock);
    ++*(finding->severity == KG_ERROR ? &check->report->errors : &check->report->warnings);
    if (findings->count == KG_MAX_FINDINGS + KG_MAX_FINDINGS / 2)
        prune(state);
    if (findings->count == findings->capacity) {
        findings->capacity = 2 * findings->capacity + 64;
        findings->items = kg_memory_resize(findings->items, findings->capacity, sizeof *finding);
    }
    findings->items[findings->count++] = kg_finding_copy(finding, &state->texts);
    pthread_mutex_unlock(&state->lock);
}

static struct kg_places *publish_places(const struct kg_check *check,
                                        const struct kg_places *places, struct kg_arena *arena)
{
    struct kg_places *copy = kg_places_copy(places, arena);

    for (size_t i = 0; copy && i < copy->count; i++)
        copy->items[i].message = publish(check, copy->items[i].message, false, arena);
    return copy;
}

enum kg_severity kg_check_report(struct kg_check *check, const struct kg_rule *rule,
                                 const struct kg_where *where, const char *format, ...)
{
    enum kg_severity severity =
        kg_severities_get(check->state->severities, rule, where->extra, where->grave);
    struct kg_arena arena = { 0 };
    va_list arguments;

    if (rule->hides_path)
        kg_check_skipped(check, NULL, where->path, NULL);
    if (severity == KG_OFF && where->extra)
        kg_check_skipped(check, rule, where->path, where->subject);
    if (severity == KG_OFF)
        return KG_OFF;
    kg_digest_load(); /* for the fingerprints: now, while the other threads still have work */
    va_start(arguments, format);
    const char *message = kg_arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    collect(
        check,
        &(struct kg_finding){
            .rule = rule->id,
            .severity = severity,
            .path = publish_path(check, where->path, &arena),
            .subject = where->subject ? publish(check, where->subject, false, &arena) : "",
            .message = publish(check, message, false, &arena),
            .line = where->line,
            .column = where->column,
            .count = where->count ? where->count : 1,
            .places = severity == KG_ERROR ? publish_places(check, where->places, &arena) : NULL,
        });
    kg_arena_free(&arena);
    return severity;
}

void kg_check_report_input(struct kg_check *check, enum kg_input_rule rule, const char *path,
                           const struct kg_error *failure)
{
    struct kg_where where = { .path = path, .line = failure->line, .column = failure->column };
    kg_check_report(check, &kg_input_rules[rule], &where, "%s", failure->message);
}

struct watched_loop {
    struct kg_check *check;
    kg_parallel_fn *fn;
    void *context;
    size_t done, count;
};

static void run_watched(void *argument, size_t index, struct kg_scratch *scratch)
{
    struct watched_loop *loop = argument;
    const struct kg_job *job = loop->check->job;

    loop->fn(loop->context, index, scratch);
    if (!job->watcher.tell)
        return;
    pthread_mutex_lock(&loop->check->state->lock);
    kg_watcher_tell(&job->watcher, "checking", ++loop->done, loop->count);
    pthread_mutex_unlock(&loop->check->state->lock);
}

void kg_check_for_each(struct kg_check *check, size_t count, kg_parallel_fn *fn, void *context)
{
    struct watched_loop loop = { .check = check, .fn = fn, .context = context, .count = count };

    kg_parallel_for(kg_job_threads(check->job), count, run_watched, &loop);
}

static void take_options(struct kg_check *check)
{
    const struct kg_option *options = kg_checker_options(check->checker, check->arena);
    size_t count = 0;
    struct kg_error unused; /* the engine has validated them */

    while (options[count].name)
        count++;
    check->state->options = options;
    check->state->values = kg_arena_alloc(check->arena, count, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        const struct kg_setting *given = kg_settings_find(&check->task->settings, options[i].name);
        check->state->values[i] =
            given ? kg_option_normalise(&options[i], given->value, check->arena, &unused)
                  : options[i].default_value;
    }
}

void kg_check_begin(struct kg_check *check, const struct kg_job *job, const struct kg_task *task,
                    struct kg_masks *masks, struct kg_report *report)
{
    *check = (struct kg_check){ .checker = task->checker,
                                .task = task,
                                .job = job,
                                .arena = &report->arena,
                                .summary = report->summary,
                                .report = report,
                                .state = kg_memory_alloc(1, sizeof *check->state) };
    check->state->masks = masks;
    pthread_mutex_init(&check->state->lock, NULL);
    if (job->stands_alone)
        kg_coverage_restrict(&check->state->coverage, &check->state->marks);
    take_options(check);
    check->state->severities = kg_severities_new(&task->settings, job->from_command, check->arena);
}

static void publish_request(struct kg_check *check)
{
    struct kg_report *report = check->report;
    const struct kg_option *options = check->state->options;

    report->target = publish(check, report->target, true, check->arena);
    for (size_t i = 0; options[i].name; i++) {
        if (!kg_settings_find(&check->task->settings, options[i].name))
            continue;
        const char *value = publish(check, kg_check_option(check, i), true, check->arena);
        kg_settings_add(&report->options, check->arena, options[i].name, value);
    }
}

static void skip_rules_that_are_off(struct kg_check *check)
{
    const struct kg_rule *tables[] = { check->checker->rules, check->checker->shared_rules,
                                       kg_input_rules };

    for (size_t i = 0; i < KG_COUNT(tables); i++) {
        for (const struct kg_rule *rule = tables[i]; rule && rule->id; rule++) {
            if (kg_check_severity(check, rule) == KG_OFF)
                kg_check_skipped(check, rule, NULL, NULL);
        }
    }
}

void kg_check_end(struct kg_check *check, const struct kg_error *failure)
{
    struct kg_check_state *state = check->state;
    struct kg_report *report = check->report;

    skip_rules_that_are_off(check);
    kg_findings_sort(&state->findings);
    kg_findings_fingerprint(&state->findings, kg_job_threads(check->job));
    report->findings.count = report->findings.capacity = state->findings.count;
    report->findings.items = kg_arena_copy(check->arena, state->findings.items,
                                           state->findings.count * sizeof(struct kg_finding));
    report->truncated = report->findings.count < report->errors + report->warnings;
    report->status = report->errors ? KG_STATUS_FAILED : KG_STATUS_PASSED;
    report->coverage = state->coverage;
    report->presence = state->presence;
    kg_totals_sort(&report->inventory);
    kg_arena_absorb(check->arena, &state->texts);
    kg_arena_absorb(check->arena, &state->marks);
    publish_request(check);
    if (failure)
        kg_report_fail(report, publish(check, failure->message, false, check->arena));

    pthread_mutex_destroy(&state->lock);
    free(state->findings.items);
    free(state);
}

struct kg_report *kg_check_run_task(const struct kg_job *job, const struct kg_task *task,
                                    struct kg_masks *masks)
{
    struct kg_report *report = kg_report_new(task->checker->name, "");
    enum kg_result result = KG_OK;
    struct kg_check check;
    struct kg_error err;

    report->target = kg_sources_name(&task->targets, &report->arena);
    kg_check_begin(&check, job, task, masks, report);
    for (size_t i = 0; i < task->targets.count && result == KG_OK; i++) {
        check.target = task->targets.items[i].tree;
        check.target_name = task->targets.items[i].name;
        result = task->checker->run(&check, &err);
        if (result == KG_OK)
            list_files(&check);
    }
    kg_check_end(&check, result == KG_OK ? NULL : &err);
    report->folder = kg_masks_publish(masks, task->folder, true, &report->arena);
    if (!task->checker->masks)
        kg_masks_apply_to_results(masks, report);
    return report;
}
