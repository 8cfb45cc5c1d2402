/* A checker's row, which is all that the engine and the programs know of it. Flags, help, the rule
 * list, the API description and the pages derive from it. A member that is marked optional may be
 * left zero. */
#ifndef KG_ENGINE_MODEL_CHECKER_H
#define KG_ENGINE_MODEL_CHECKER_H

#include <jansson.h>

#include "validators/base/text.h"
#include "validators/engine/model/option.h"
#include "validators/engine/model/rule.h"
#include "validators/engine/model/summary.h"

struct kg_change_tables;
struct kg_changes;
struct kg_check;
struct kg_fix;
struct kg_report;
struct kg_search;
struct kg_task;

/* The files that a checker can take as an archive yields them; see stream.h. */
struct kg_streamed_files {
    const char *suffix;
    /* True only for a text that makes `find` claim the top, wherever it lies. */
    bool (*recognises)(const struct kg_buffer *text);
    /* Optional. A file with this suffix is read together with one of those, so it ends streaming.
     */
    const char *sidecar_suffix;
};

struct kg_checker {
    const char *name;
    const char *summary; /* one line */
    const struct kg_rule *rules;
    /* Optional. These rules are another checker's too. */
    const struct kg_rule *shared_rules;
    /* Optional. Every checker also has kg_severity_options. */
    const struct kg_option *options;
    /* Optional. These are the flags of the script that it replaces, each with `stands_for`. */
    const struct kg_option *upstream_flags;

    /* Claims each target that it recognises in a tree; see search.h. */
    void (*find)(struct kg_search *search);
    /* Reports findings and fills check->summary. A failure is status `error`. */
    enum kg_result (*run)(struct kg_check *check, struct kg_error *err);
    /* The command takes none or several targets. `run` is called for each, with one summary. */
    bool several_targets;
    /* Optional. It can stream from an archive, and its `run` calls kg_stream_take_files. */
    const struct kg_streamed_files *streams;
    /* Optional. Sees its report beside the run's other parts, and may amend its summary or fail it.
     * `whole` is the report itself if there are no others. */
    void (*review)(struct kg_report *report, const struct kg_report *whole);
    /* Optional. Mends files for `kernelgate fix`, and reports what it leaves; see fix.h. */
    enum kg_result (*fix)(struct kg_check *check, struct kg_fix *fix, struct kg_error *err);

    /* Optional. Applies its change rules to a report and its baseline; see compare/change.h.
     * `after` is empty for a part that has gone. Either may come from the database. */
    void (*compare)(struct kg_changes *changes, const struct kg_report *before,
                    const struct kg_report *after);
    /* Optional. These are the rules that only its `compare` can report. */
    const struct kg_rule *change_rules;
    /* Optional. Words what its `compare` has put in a report's `changes`, which may be NULL. */
    void (*describe_changes)(const json_t *changes, struct kg_change_tables *tables,
                             struct kg_arena *arena);
    /* With `compare`. Whether the report has the subject of a `change.lost-*` finding. */
    bool (*has_again)(const struct kg_report *report, const char *subject);

    /* Optional. Appends upstream's lines, which end the text report if the checker was named. It
     * may use only the report, which can come from the database, and never has status `error`. */
    void (*closing_lines)(const struct kg_report *report, struct kg_buffer *out);
    const struct kg_counted *counted;
    /* Optional. These show the summary in the HTML report and on the run's page. */
    const struct kg_figure *figures;
    const struct kg_summary_table *table;
    /* Optional. Words what the summary says that the target holds, with the report's `changes`. */
    void (*describe_summary)(const struct kg_report *report, struct kg_contents *contents,
                             struct kg_arena *arena);
    /* Optional. These keys of the summary and of `changes` may be huge, so lists of runs leave them
     * out. It ends with NULL. */
    const char *const *large_keys;
    /* Its runs add measurements to the trends. */
    bool measures;

    /* Optional. Adds what the check reads outside the target, other than files that options name,
     * so that `kernelgate submit` can send it along. */
    void (*companions)(const struct kg_task *task, struct kg_arena *arena,
                       struct kg_texts *paths_in_boundary);
    /* Optional. For a huge file of which the check reads little, this appends a small one that
     * gives the same report, which `kernelgate submit` sends instead. For any other it appends
     * nothing. */
    void (*excerpt)(const struct kg_tree *file, struct kg_buffer *out);
    /* Optional. Gives the path of the outermost folder around the target whose name has a meaning,
     * or the target's own, so that `kernelgate submit` keeps those names. */
    const char *(*outermost_folder)(const struct kg_tree *target, struct kg_arena *arena);
    /* It enters links to folders, so `kernelgate submit` must send what lies behind them. */
    bool follows_linked_folders;
    /* Optional. It enters them only for the files of which this is true, and no other is sent. */
    bool (*reads_linked_file)(const struct kg_tree *folder, const char *name);

    /* It masks secrets, so no name may be shown or stored before it has run. */
    bool masks;
    /* Optional. These flags of the daemon name files that apply to every run. */
    const struct kg_option *operator_options;
    /* Optional. Adds the files that those name in turn, before a worker is confined to them. */
    void (*complete_operator_settings)(struct kg_settings *settings, struct kg_arena *arena);
};

/* The table, in validators/checkers/table.c. It ends with NULL. */
extern const struct kg_checker *const kg_checkers[];

/* *checker is NULL for "auto". */
enum kg_result kg_checker_find(const char *name, const struct kg_checker **checker,
                               struct kg_error *err);
/* NULL for an unknown name, "auto" included. */
const struct kg_checker *kg_checker_named(const char *name);

/* The rule of any checker, or NULL. */
const struct kg_rule *kg_checker_rule(const char *id);
/* Whether the paths of its findings are relative to the target. */
bool kg_checker_is_in_target(const char *rule_id);

struct kg_rule_set {
    const char *title;
    const struct kg_checker *checker; /* NULL if several have these rules */
    const struct kg_rule *rules;
};

struct kg_rule_sets {
    struct kg_rule_set *items;
    size_t count, capacity;
};

/* Each rule that this checker can report, or with NULL that any can, once. */
struct kg_rule_sets kg_checker_rule_sets(const struct kg_checker *only, struct kg_arena *arena);

#endif
