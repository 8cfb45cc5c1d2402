/* The search of a tree for what to check. Each checker's `find` looks in turn, in the table's
 * order, and claims the targets that it recognises. Paths are relative to the top. */
#ifndef KG_ENGINE_RUN_SEARCH_H
#define KG_ENGINE_RUN_SEARCH_H

#include "validators/base/map.h"
#include "validators/engine/model/checker.h"

struct kg_claim {
    const struct kg_checker *checker;
    const char *folder;
};

struct kg_search {
    const struct kg_tree *top; /* a folder, or a file */
    const struct kg_settings *settings;
    struct kg_arena *arena;
    /* The user named the checker, so it should claim its target even if that is badly broken. */
    bool named;
    /* Everything below the top but .git, sorted. Links to folders are listed and not entered. */
    struct kg_entries entries;

    /* The rest is the engine's. */
    const struct kg_texts *streamed_files; /* as kg_tree_walk_with takes them */
    const struct kg_checker *checker;
    KG_VECTOR(struct kg_claim) claims;
    struct kg_map claimed, reserved;
};

/* Makes this folder, or with "." the top, a target of the checker. Repeats are dropped. */
void kg_search_claim(struct kg_search *search, const char *folder);
/* Keeps later checkers from claiming what lies at or below this folder. Archives in it are not
 * opened. */
void kg_search_reserve(struct kg_search *search, const char *folder);
bool kg_search_is_reserved(const struct kg_search *search, const char *path);

/* For the engine, which sets the first three members. With a NULL checker, all of them look. */
enum kg_result kg_search_run(struct kg_search *search, const struct kg_checker *named,
                             struct kg_error *err);
/* For the engine, after the search: the archives among the entries, which must be searched too.
 * Those in a reserved folder are that checker's. Those among installed software's data are not to
 * be opened, and are added to *installed. */
struct kg_texts kg_search_archives(const struct kg_search *search, struct kg_texts *installed);

#endif
