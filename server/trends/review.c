#include "server/trends/private.h"

#include <math.h>

#include "server/trends/changes.h"
#include "validators/base/statistics.h"

/* As values arrive a change point wanders. Within this many positions it is the same one. */
enum { SAME_CHANGE_POSITIONS = 5 };

/* A change about to leave the searched points has too few before it to be judged again. */
enum { SETTLED_POSITIONS = 50 };

/* A change that has raised an alert, and where its first few values lie among the samples. */
struct known {
    struct kg_raised_change raised;
    size_t start, end;
    bool confirmed;
};

/* The review of one metric. */
struct review {
    struct kg_arena *arena;
    struct kg_raised_changes *updates;
    size_t first_judged;
    struct kg_samples samples; /* only those with a value of the metric */
    struct kg_found_changes changes;
    KG_VECTOR(struct known) known;
};

static size_t count_before(const struct kg_samples *samples, int64_t time, int64_t run)
{
    size_t count = 0;

    while (count < samples->count &&
           (samples->items[count].time < time ||
            (samples->items[count].time == time && samples->items[count].run < run)))
        count++;
    return count;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static double size_of(const struct kg_change_point *point)
{
    return fabs(log(point->after / point->before));
}

/* An acknowledgement must not pass to another step, such as one that follows excluded runs, or a
 * far larger one that swallows the first. */
static bool could_be(const struct known *known, const struct kg_found_change *change)
{
    size_t first_shared = known->start > change->index ? known->start : change->index;

    return first_shared < smaller(known->end, change->index + change->length) &&
           (known->start == change->index ||
            !(size_of(&change->point) > 2 * size_of(&known->raised.point)));
}

/* The nearest known change that this one could be; or NULL. */
static struct known *match_of(const struct review *review, const struct kg_found_change *change)
{
    size_t nearest = SAME_CHANGE_POSITIONS + 1;
    struct known *match = NULL;

    for (size_t i = 0; i < review->known.count; i++) {
        struct known *known = &review->known.items[i];
        size_t distance = known->start > change->index ? known->start - change->index
                                                       : change->index - known->start;
        if (!known->confirmed && distance < nearest && could_be(known, change)) {
            nearest = distance;
            match = known;
        }
    }
    return match;
}

/* How far a value lies from the old level, towards the new one. */
static double excess_of(const struct kg_change_point *point, double value)
{
    return point->after > point->before ? value - point->before : point->before - value;
}

static bool is_nearer_old_level(const struct kg_change_point *point, double value)
{
    return excess_of(point, value) < excess_of(point, point->after) / 2;
}

/* The first result of a later level that is as good as the old one, as far as can be told; or 0. */
static int64_t recovery_of(const struct review *review, const struct kg_change_point *point,
                           size_t start)
{
    for (size_t i = 0; i < review->changes.count; i++) {
        const struct kg_found_change *later = &review->changes.items[i];
        if (later->index > start && is_nearer_old_level(point, later->point.after) &&
            excess_of(point, later->point.after) <= later->tolerance)
            return later->point.result;
    }
    return 0;
}

/* A level of three values stops being a change point once the old level is back. It was there all
 * the same, so its alert resolves and does not vanish. */
static int64_t recovery_of_brief(const struct review *review, const struct known *known)
{
    const struct kg_change_point *point = &known->raised.point;
    const struct kg_sample *samples = review->samples.items;
    double next[KG_SHORTEST_SEGMENT];
    size_t end = known->start;

    while (end < review->samples.count &&
           !is_nearer_old_level(point, samples[end].values[point->metric]))
        end++;
    if (smaller(end, known->end) < known->start + KG_SHORTEST_SEGMENT ||
        end + KG_COUNT(next) > review->samples.count)
        return 0;
    for (size_t i = 0; i < KG_COUNT(next); i++)
        next[i] = samples[end + i].values[point->metric];
    return is_nearer_old_level(point, kg_statistics_median(next, KG_COUNT(next)))
               ? samples[end].result
               : 0;
}

static void update(struct review *review, const struct kg_raised_change *old,
                   struct kg_raised_change raised)
{
    raised.id = old->id;
    raised.alert = old->alert;
    if (!old->id || old->vanished != raised.vanished || old->recovery != raised.recovery ||
        old->reach_time != raised.reach_time || old->reach_run != raised.reach_run ||
        old->point.result != raised.point.result ||
        old->point.previous_result != raised.point.previous_result ||
        old->point.before != raised.point.before || old->point.after != raised.point.after)
        KG_PUSH(review->arena, review->updates, raised);
}

static void confirm(struct review *review, const struct kg_found_change *change)
{
    const struct kg_sample *reach =
        &review->samples.items[change->index + smaller(change->length - 1, SAME_CHANGE_POSITIONS)];
    struct known *match = match_of(review, change);

    if (change->index < review->first_judged)
        return;
    if (match)
        match->confirmed = true;
    update(review, match ? &match->raised : &(struct kg_raised_change){ 0 },
           (struct kg_raised_change){ .point = change->point,
                                      .reach_time = reach->time,
                                      .reach_run = reach->run,
                                      .recovery =
                                          recovery_of(review, &change->point, change->index) });
}

static void judge_unconfirmed(struct review *review, const struct known *known)
{
    struct kg_raised_change raised = known->raised;

    if (known->start >= review->first_judged) {
        raised.recovery = recovery_of_brief(review, known);
        raised.vanished = !raised.recovery;
    } else if (!raised.recovery) {
        raised.recovery = recovery_of(review, &raised.point, known->start);
    }
    update(review, &known->raised, raised);
}

static void review_metric(struct review *review, const struct kg_samples *samples,
                          const struct kg_raised_changes *all, enum kg_metric metric,
                          struct kg_arena *scratch)
{
    for (size_t i = 0; i < samples->count; i++) {
        if (!isnan(samples->items[i].values[metric]))
            KG_PUSH(scratch, &review->samples, samples->items[i]);
    }
    for (size_t i = 0; i < all->count; i++) {
        const struct kg_raised_change *raised = &all->items[i];
        if (raised->point.metric != metric)
            continue;
        struct known known = {
            .raised = *raised,
            .start = count_before(&review->samples, raised->point.time, raised->point.run),
            .end = count_before(&review->samples, raised->reach_time, raised->reach_run + 1),
        };
        KG_PUSH(scratch, &review->known, known);
    }
    if (review->samples.count)
        review->changes = kg_changes_among(&review->samples, metric, scratch);
    for (size_t i = 0; i < review->changes.count; i++) {
        if (review->changes.items[i].alert && review->changes.items[i].worse)
            confirm(review, &review->changes.items[i]);
    }
    for (size_t i = 0; i < review->known.count; i++) {
        if (!review->known.items[i].confirmed && !review->known.items[i].raised.vanished)
            judge_unconfirmed(review, &review->known.items[i]);
    }
}

void kg_review_series(struct kg_store *store, struct kg_analysis *analysis, struct kg_arena *arena)
{
    struct kg_arena scratch = { 0 };
    struct kg_span span = kg_span_last(KG_SEARCHED_POINTS);
    struct kg_raised_changes known = kg_store_list_raised(store, analysis->series, &scratch);
    struct kg_samples samples = { 0 };

    if (analysis->points >= KG_FEWEST_FOR_ALERT)
        samples = kg_store_list_samples(store, analysis->series, &span, &scratch);
    for (enum kg_metric metric = 0; metric < KG_METRICS; metric++) {
        struct review review = {
            .arena = arena,
            .updates = &analysis->updates,
            .first_judged = analysis->points > KG_SEARCHED_POINTS ? SETTLED_POSITIONS : 0,
        };
        review_metric(&review, &samples, &known, metric, &scratch);
    }
    kg_arena_free(&scratch);
}
