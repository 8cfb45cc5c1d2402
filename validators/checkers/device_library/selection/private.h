/* A catalog's tree and predicates in memory, and one walk through them. */
#ifndef KG_DEVICE_LIBRARY_SELECTION_PRIVATE_H
#define KG_DEVICE_LIBRARY_SELECTION_PRIVATE_H

#include "validators/checkers/device_library/selection/select.h"

struct kg_predicate {
    const char *name;
    uint8_t fact, relation;
    uint32_t count;
    union {
        int64_t *values;            /* numbers and words */
        struct kg_predicate *parts; /* of And, Or and Not */
        const char *processor;
    };
};

/* These are the places of a record's members among the values. */
enum { KG_RANGE_MIN, KG_RANGE_MAX };
enum { KG_TILE_A, KG_TILE_B, KG_SHIFT_A, KG_SHIFT_B, KG_RECORD_VALUES };

enum kg_tree_kind {
    KG_TREE_UNKNOWN,
    KG_TREE_ROWS,
    KG_TREE_SHARD,
    KG_TREE_SINGLE,
    KG_TREE_EQUALITY,
    KG_TREE_EUCLIDEAN,
    KG_TREE_GRID,
    KG_TREE_LIST, /* a grid that offers all its solutions, in an order that is not known here */
};

enum { KG_MAX_KEY = 4 };

struct kg_table_row {
    int64_t key[KG_MAX_KEY];
    int32_t index;
    float speed;
};

struct kg_tree_node {
    enum kg_tree_kind kind;
    const char *name; /* of its shard, or of what is unknown about it */
    KG_VECTOR(struct kg_tree_row) rows;
    KG_VECTOR(struct kg_table_row) table;
    uint8_t properties[KG_MAX_KEY], property_count; /* facts */
    bool is_sorted;
};

struct kg_tree_row {
    struct kg_predicate predicate;
    struct kg_tree_node node;
};

/* A solution, as far as its choice depends on it. */
struct kg_candidate {
    struct kg_predicate predicate; /* all three of its own */
    const char *kernel;
    int64_t workspace_per_element;
    uint64_t refused_in; /* the walk that last refused it */
};

/* read.c: the first pass has checked every type, so these take what they find. */
struct kg_tree_reader {
    struct kg_msgpack msgpack;
    struct kg_arena *arena;
    enum kg_runtime runtime;
};

struct kg_tree_node kg_tree_read_node(struct kg_tree_reader *reader, unsigned depth);
struct kg_candidate *kg_tree_read_candidate(struct kg_tree_reader *reader);

/* A problem on its way through the catalogs. */
struct kg_query {
    int64_t facts[KG_FACTS];
    const struct kg_device *device;
    bool is_rocblas;
    int64_t workspace_per_element; /* of the solution that is being tried */
    const char *unknown;           /* the predicate that gave KG_UNJUDGED */
};

/* predicate.c: KG_SERVED means that it holds. */
enum kg_service kg_predicate_test(const struct kg_predicate *predicate, struct kg_query *query);
/* The least value that it takes for its fact, where it sets one. */
int64_t kg_predicate_least(const struct kg_predicate *predicate);

/* call.c: what the host library does before it asks the catalogs. */
struct kg_query kg_query_of(const struct kg_problem *problem, const struct kg_device *device,
                            enum kg_runtime runtime);
/* Whether it returns at once, since there is nothing to compute. */
bool kg_query_is_idle(const struct kg_query *query);
/* Why it refuses the call whatever the catalogs hold, as a clause; or NULL. */
const char *kg_query_refusal(const struct kg_problem *problem, enum kg_runtime runtime);

/* tables.c: gives the first index that `accepts` takes, in the runtime's order; or false. */
typedef bool kg_accepts_fn(void *context, int32_t index);
bool kg_table_search(struct kg_tree_node *node, const int64_t *facts, kg_accepts_fn *accepts,
                     void *context, int32_t *index);

/* select.c: this walks as kg_select does, and shows `watch` each predicate that fails. */
typedef void kg_watch_fn(void *context, const struct kg_predicate *predicate, bool is_solution,
                         struct kg_query *query);
struct kg_answer kg_select_watched(struct kg_selector *selector, const struct kg_device *device,
                                   const struct kg_problem *problem, kg_watch_fn *watch,
                                   void *context);
struct kg_selector *kg_selector_new(const struct kg_library *library,
                                    const struct kg_library_file *master);
void kg_selector_free(struct kg_selector *selector);
const struct kg_tree_node *kg_selector_tree(const struct kg_selector *selector);

#endif
