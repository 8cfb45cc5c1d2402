/* The search for change points only raises a change. From then on the change is judged by the
 * values around it against its own two levels, so later values can end it, but not move or erase
 * it. */
#include "server/trends/private.h"

#include <math.h>

#include "server/trends/changes.h"

/* A change is known by this many of its first values. It lasts while one of them is included. */
enum { FIRST_VALUES = 6 };

/* The search may miss a true step that is short and interrupted, but not among this many values. */
enum { VALUES_TO_SHOW_CHANCE = 2 * FIRST_VALUES };

/* A change about to leave the searched points has too few before it to be found. */
enum { OLDEST_POSITIONS = 50 };

/* Two levels are the same within this many standard errors, of a mean of at most so many values. */
enum { SAME_LEVEL_SIGMAS = 4, SAME_LEVEL_VALUES = 20 };

/* A change that has raised an alert, and where it lies among the samples. */
struct known {
    const struct kg_raised_change *stored;
    struct kg_raised_change now;
    size_t start, end; /* the end is its recovery, or else the count of samples */
    bool is_found;     /* the search has found it again */
    bool is_supported; /* the search has found that or another step for the worse around it */
};

/* The review of one metric. */
struct review {
    enum kg_metric metric;
    bool is_cut;               /* the series has earlier points than the samples */
    struct kg_samples samples; /* only those with a value of the metric */
    const double *values, *logs;
    double scatter;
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

static double log_of(const struct review *review, double value)
{
    return review->logs == review->values ? value : log(value);
}

static double size_of(const struct review *review, const struct kg_change_point *point)
{
    return fabs(log_of(review, point->after) - log_of(review, point->before));
}

/* Gives how far a value lies from the old level, towards the new one. */
static double excess_at(const struct review *review, const struct kg_change_point *point,
                        size_t index)
{
    double excess = review->logs[index] - log_of(review, point->before);
    return point->after > point->before ? excess : -excess;
}

static bool is_bad(const struct review *review, const struct kg_change_point *point, size_t index)
{
    return excess_at(review, point, index) >= size_of(review, point) / 2;
}

/* One or two good values among bad ones are strays, and no recovery. */
static bool begins_good_values(const struct review *review, const struct kg_change_point *point,
                               size_t first)
{
    for (size_t i = first; i < first + KG_SHORTEST_SEGMENT; i++) {
        if (i >= review->samples.count || is_bad(review, point, i))
            return false;
    }
    return true;
}

/* Whether the values from `end` on are as good as the old level, and better than those from
 * `start`, whose mean excess is `bad`. A small step takes more values to tell. */
static bool recovers_at(const struct review *review, const struct kg_change_point *point,
                        size_t start, size_t end, double bad)
{
    double least = KG_LEAST_PERCENT_FOR_ALERT / 100.0, sum = 0;
    double unit = SAME_LEVEL_SIGMAS * review->scatter;

    least *= review->logs == review->values ? fabs(point->before) : 1;
    for (size_t count = 1; count <= smaller(SAME_LEVEL_VALUES, review->samples.count - end);
         count++) {
        sum += excess_at(review, point, end + count - 1);
        double mean = sum / (double)count;
        if (count >= KG_SHORTEST_SEGMENT && mean < size_of(review, point) / 2 &&
            mean <= fmax(least, unit / sqrt((double)count)) &&
            bad - mean >= unit * sqrt(1 / (double)count + 1 / (double)(end - start)))
            return true;
    }
    return false;
}

/* Gives where a result lies among the samples, or else 0. */
static size_t position_of(const struct review *review, int64_t result)
{
    for (size_t i = 0; result && i < review->samples.count; i++) {
        if (review->samples.items[i].result == result)
            return i;
    }
    return 0;
}

/* A recovery stands while its point is included. */
static void find_recovery(const struct review *review, struct known *known)
{
    const struct kg_change_point *point = &known->now.point;
    size_t count = review->samples.count;
    double bad = 0;

    known->end = position_of(review, known->now.recovery);
    if (known->end > known->start)
        return;
    for (known->end = known->start + 1; known->end < count; known->end++) {
        bad += excess_at(review, point, known->end - 1);
        if (begins_good_values(review, point, known->end) &&
            recovers_at(review, point, known->start, known->end,
                        bad / (double)(known->end - known->start)))
            break;
    }
    known->now.recovery = known->end < count ? review->samples.items[known->end].result : 0;
}

static void set_start(const struct review *review, struct known *known, size_t start)
{
    const struct kg_sample *first = &review->samples.items[start];
    struct kg_change_point *point = &known->now.point;

    known->start = start;
    point->time = first->time;
    point->run = first->run;
    point->result = first->result;
    point->previous_result = first[-1].result;
}

/* Begins a change with its first bad value between `from` and `to`, and the bad ones just before
 * that. False if there is none, or no good one comes before. */
static bool place(const struct review *review, struct known *known, size_t from, size_t to)
{
    const struct kg_change_point *point = &known->now.point;
    size_t start = from;

    while (start < to && !is_bad(review, point, start))
        start++;
    if (start >= to)
        return false;
    while (start > 0 && is_bad(review, point, start - 1))
        start--;
    if (start > 0)
        set_start(review, known, start);
    return start > 0;
}

/* A change moves only when its first bad or last good point goes, or a late one comes between them.
 * False if it has no bad value left, or no good one before. */
static bool find_start(const struct review *review, struct known *known)
{
    const struct kg_raised_change *change = &known->now;
    const struct kg_sample *samples = review->samples.items;
    size_t start = known->start;
    size_t end = count_before(&review->samples, change->reach_time, change->reach_run + 1);

    if (start > 0 && start < review->samples.count &&
        samples[start].result == change->point.result &&
        samples[start - 1].result == change->point.previous_result)
        return true;
    return place(review, known, start, end);
}

static void follow(const struct review *review, struct known *known)
{
    find_recovery(review, known);
    const struct kg_sample *reach =
        &review->samples.items[smaller(known->start + FIRST_VALUES, known->end) - 1];
    known->now.reach_time = reach->time;
    known->now.reach_run = reach->run;
}

static struct known review_stored(const struct review *review,
                                  const struct kg_raised_change *stored)
{
    struct known known = { stored, *stored,
                           .start = count_before(&review->samples, stored->point.time,
                                                 stored->point.run) };

    if (review->is_cut && known.start == 0) {
        /* It began before the samples, so they can only show that it has ended. */
        if (!stored->recovery && !stored->vanished)
            find_recovery(review, &known);
        else
            known.end = position_of(review, stored->recovery);
        return known;
    }
    known.now.vanished = !find_start(review, &known);
    if (!known.now.vanished)
        follow(review, &known);
    return known;
}

static bool is_in_ended_change(const struct review *review, size_t index)
{
    for (size_t i = 0; i < review->known.count; i++) {
        const struct known *known = &review->known.items[i];
        if (!known->now.vanished && known->now.recovery && known->start <= index &&
            index < known->end)
            return true;
    }
    return false;
}

/* Searches without the bad values of the changes that have recovered. So those are not found again,
 * and a new step shows however soon it follows one. */
static struct kg_found_changes search(const struct review *review, struct kg_arena *arena)
{
    struct kg_samples rest = { 0 };

    for (size_t i = 0; review->known.count && i < review->samples.count; i++) {
        if (!is_in_ended_change(review, i))
            KG_PUSH(arena, &rest, review->samples.items[i]);
    }
    struct kg_found_changes found =
        kg_changes_among(review->known.count ? &rest : &review->samples, review->metric, arena);
    for (size_t i = 0; i < found.count; i++)
        found.items[i].index =
            count_before(&review->samples, found.items[i].point.time, found.items[i].point.run);
    return found;
}

/* Gives the open change that the search has found again, or NULL. The search may put it anywhere
 * between its neighbours, `from` and `to`. But an acknowledgement must not pass to a step of
 * another size. */
static struct known *match_of(const struct review *review, const struct known *found, size_t from,
                              size_t to)
{
    struct known *match = NULL;

    for (size_t i = 0; i < review->known.count; i++) {
        struct known *known = &review->known.items[i];
        double ratio = size_of(review, &found->now.point) / size_of(review, &known->now.point);
        if (known->now.vanished || known->now.recovery || known->is_found)
            continue;
        if (known->start == found->start)
            return known;
        if (from < known->start && known->start < to && ratio <= 2 && ratio >= 0.5)
            match = known;
    }
    return match;
}

static void take_found(struct review *review, const struct kg_found_change *found, size_t from,
                       size_t to, struct kg_arena *arena)
{
    struct known added = { .now.point = found->point, .is_found = true, .is_supported = true };

    for (size_t i = 0; i < review->known.count; i++) {
        struct known *known = &review->known.items[i];
        known->is_supported |= from < known->start && known->start < to;
    }
    if (!place(review, &added, found->index, to))
        return;
    struct known *match = match_of(review, &added, from, to);
    if (!match) {
        follow(review, &added);
        KG_PUSH(arena, &review->known, added);
        return;
    }
    match->is_found = true;
    /* A level is known better from many values than from its first few. */
    if (match->start == added.start && found->length > FIRST_VALUES) {
        match->now.point.before = found->point.before;
        match->now.point.after = found->point.after;
    }
}

/* A few values that were good by chance make the usual ones look like a step, which then never
 * recovers. Once more values have come the search finds no step, and the next good value ends it.
 */
static void end_if_chance(const struct review *review, struct known *known)
{
    size_t count = review->samples.count, good = known->start + 1;

    if (known->is_supported || known->now.vanished || known->now.recovery ||
        count < known->start + VALUES_TO_SHOW_CHANCE ||
        (review->is_cut && known->start < OLDEST_POSITIONS))
        return;
    while (good < count && is_bad(review, &known->now.point, good))
        good++;
    if (good < count) {
        known->now.recovery = review->samples.items[good].result;
        follow(review, known);
    }
}

static bool has_changed(const struct known *known)
{
    const struct kg_raised_change *old = known->stored, *now = &known->now;

    return !old || old->vanished != now->vanished || old->recovery != now->recovery ||
           old->reach_time != now->reach_time || old->reach_run != now->reach_run ||
           old->point.result != now->point.result ||
           old->point.previous_result != now->point.previous_result ||
           old->point.before != now->point.before || old->point.after != now->point.after;
}

static void take_values(struct review *review, const struct kg_samples *samples,
                        struct kg_arena *arena)
{
    double *values = kg_arena_alloc(arena, samples->count, sizeof *values);

    for (size_t i = 0; i < samples->count; i++) {
        values[review->samples.count] = samples->items[i].values[review->metric];
        if (!isnan(values[review->samples.count]))
            KG_PUSH(arena, &review->samples, samples->items[i]);
    }
    review->values = values;
}

/* Most series have no change, so this is worked out only for one that has. */
static void measure_scatter(struct review *review, bool has_zero_level, struct kg_arena *arena)
{
    size_t count = review->samples.count;

    review->logs = has_zero_level ? review->values : kg_levels_logs(review->values, count, arena);
    review->scatter = count > 1 ? kg_levels_scatter(review->logs, count, arena) : 0;
}

static void review_metric(struct review *review, const struct kg_raised_changes *stored,
                          struct kg_arena *arena)
{
    for (size_t i = 0; i < stored->count; i++) {
        const struct kg_change_point *point = &stored->items[i].point;
        if (point->metric == review->metric &&
            (!review->logs || !(point->before * point->after > 0)))
            measure_scatter(review, !(point->before * point->after > 0), arena);
    }
    for (size_t i = 0; i < stored->count; i++) {
        if (stored->items[i].point.metric == review->metric)
            KG_PUSH(arena, &review->known, review_stored(review, &stored->items[i]));
    }
    if (review->samples.count == 0)
        return;
    struct kg_found_changes found = search(review, arena);
    for (size_t i = 0; i < found.count; i++) {
        const struct kg_found_change *change = &found.items[i];
        /* A level of two values, a bad one and a stray, may be the start of this step. */
        size_t from = i ? change[-1].index - (change[-1].length < KG_SHORTEST_SEGMENT) : 0;
        size_t to = i + 1 < found.count ? change[1].index : review->samples.count;
        if (!change->alert || !change->worse ||
            (review->is_cut && change->index < OLDEST_POSITIONS))
            continue;
        if (!review->logs)
            measure_scatter(review, false, arena);
        take_found(review, change, from, to, arena);
    }
    for (size_t i = 0; i < review->known.count; i++)
        end_if_chance(review, &review->known.items[i]);
}

void kg_review_series(struct kg_store *store, struct kg_analysis *analysis, struct kg_arena *arena)
{
    struct kg_arena scratch = { 0 };
    struct kg_span span = kg_span_last(KG_SEARCHED_POINTS);
    struct kg_raised_changes stored = kg_store_list_raised(store, analysis->series, &scratch);
    struct kg_samples samples = { 0 };

    if (stored.count || analysis->points >= KG_FEWEST_FOR_ALERT)
        samples = kg_store_list_samples(store, analysis->series, &span, &scratch);
    for (enum kg_metric metric = 0; metric < KG_METRICS; metric++) {
        struct review review = { metric, .is_cut = analysis->points > KG_SEARCHED_POINTS };
        take_values(&review, &samples, &scratch);
        review_metric(&review, &stored, &scratch);
        for (size_t i = 0; i < review.known.count; i++) {
            if (has_changed(&review.known.items[i]))
                KG_PUSH(arena, &analysis->updates, review.known.items[i].now);
        }
    }
    kg_arena_free(&scratch);
}
