#include "server/trends/review.h"

#include <math.h>

#include "server/trends/changes.h"
#include "server/trends/steps.h"

/* As values arrive a change point wanders. Within this many positions it is the same one. */
enum { SAME_CHANGE_POSITIONS = 5 };

/* A change about to leave the searched points has too few before it to be judged again. */
enum { SETTLED_POSITIONS = 50 };

struct review {
    struct kg_arena *arena;
    struct kg_samples samples;
    struct kg_raised_list known;
    size_t *positions; /* of the known changes, among the values of their metrics */
    bool *confirmed;
    size_t first_judged;
    struct kg_raised_list updates;
};

static size_t position_of(const struct kg_samples *samples, const struct kg_shift *shift)
{
    size_t position = 0;

    for (size_t i = 0; i < samples->count; i++) {
        const struct kg_sample *sample = &samples->items[i];
        if (sample->time > shift->time ||
            (sample->time == shift->time && sample->run >= shift->run))
            break;
        position += !isnan(sample->values[shift->metric]);
    }
    return position;
}

/* The index of the nearest known change that this one could be; else their count. */
static size_t match_of(const struct review *review, const struct kg_change *change)
{
    size_t match = review->known.count, nearest = SAME_CHANGE_POSITIONS + 1;

    for (size_t i = 0; i < review->known.count; i++) {
        size_t position = review->positions[i];
        size_t distance =
            position > change->index ? position - change->index : change->index - position;
        if (review->known.items[i].shift.metric == change->shift.metric && !review->confirmed[i] &&
            distance < nearest) {
            nearest = distance;
            match = i;
        }
    }
    return match;
}

static bool is_unchanged(const struct kg_raised *raised, const struct kg_shift *shift)
{
    const struct kg_shift *old = &raised->shift;

    return !raised->vanished && old->result == shift->result &&
           old->previous_result == shift->previous_result && old->before == shift->before &&
           old->after == shift->after;
}

static void confirm(struct review *review, const struct kg_change *change)
{
    size_t match = match_of(review, change);
    struct kg_raised raised = { .shift = change->shift };

    if (match < review->known.count) {
        review->confirmed[match] = true;
        if (is_unchanged(&review->known.items[match], &change->shift))
            return;
        raised.id = review->known.items[match].id;
        raised.alert = review->known.items[match].alert;
    }
    if (change->index >= review->first_judged)
        KG_PUSH(review->arena, &review->updates, raised);
}

static void withdraw_unconfirmed(struct review *review)
{
    for (size_t i = 0; i < review->known.count; i++) {
        struct kg_raised raised = review->known.items[i];
        if (review->confirmed[i] || raised.vanished || review->positions[i] < review->first_judged)
            continue;
        raised.vanished = true;
        KG_PUSH(review->arena, &review->updates, raised);
    }
}

void kg_review_series(struct kg_store *store, struct kg_analysis *analysis, struct kg_arena *arena)
{
    struct kg_arena scratch = { 0 };
    struct kg_span span = kg_span_last(KG_SEARCHED_POINTS);
    struct review review = {
        .arena = arena,
        .known = kg_store_list_raised(store, analysis->series, &scratch),
        .first_judged = analysis->points > KG_SEARCHED_POINTS ? SETTLED_POSITIONS : 0,
    };

    if (analysis->points >= KG_FEWEST_FOR_ALERT)
        review.samples = kg_store_list_samples(store, analysis->series, &span, &scratch);
    review.confirmed = kg_arena_alloc(&scratch, review.known.count, sizeof *review.confirmed);
    review.positions = kg_arena_alloc(&scratch, review.known.count, sizeof *review.positions);
    for (size_t i = 0; i < review.known.count; i++)
        review.positions[i] = position_of(&review.samples, &review.known.items[i].shift);
    for (enum kg_metric metric = 0; metric < KG_METRICS; metric++) {
        struct kg_changes changes = kg_changes_among(&review.samples, metric, &scratch);
        for (size_t i = 0; i < changes.count; i++) {
            if (changes.items[i].alert && changes.items[i].worse)
                confirm(&review, &changes.items[i]);
        }
    }
    withdraw_unconfirmed(&review);
    analysis->updates = review.updates;
    kg_arena_free(&scratch);
}
