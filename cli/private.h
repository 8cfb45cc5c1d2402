/* What the command's files share, from the bottom up. */
#ifndef KG_CLI_PRIVATE_H
#define KG_CLI_PRIVATE_H

#include <jansson.h>
#include <stdio.h>

#include "validators/base/arena.h"
#include "validators/base/buffer.h"
#include "validators/engine/compare/gate.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/model/report.h"
#include "validators/engine/run/job.h"
#include "validators/input/temporary.h"
#include "validators/report/format.h"

/* terminal.c: writes the command's output, its messages and its progress line. */

enum kg_exit { KG_EXIT_PASSED, KG_EXIT_FAILED, KG_EXIT_ERROR };

/* Prints "kernelgate: ..." on standard error, and returns KG_EXIT_ERROR. */
KG_PRINTF(1) enum kg_exit kg_terminal_complain(const char *format, ...);

bool kg_terminal_wants_colour(FILE *stream);

/* Writes and frees the text. A NULL path means standard output. */
enum kg_exit kg_terminal_write(struct kg_buffer *text, const char *path);

/* One line on standard error that rewrites itself. It shows only on a terminal, and only once
 * the work has taken long enough to wonder. */
struct kg_progress {
    double due;
    bool enabled, shown;
};

struct kg_progress kg_progress_start(void);
/* For a kg_watcher. */
void kg_progress_update(void *progress, const char *stage, uint64_t done, uint64_t total);
/* Shows the stage alone and at once, before a wait of unknown length. */
void kg_progress_show(struct kg_progress *progress, const char *stage);
void kg_progress_clear(struct kg_progress *progress);

/* arguments.c: reads a subcommand's command line: its own flags, and for those that check, CHECKER,
 * the paths, the checkers' options and the flags of the scripts that kernelgate replaces. */

struct kg_arguments {
    const char *command, *checker; /* the checker is "auto" unless `has_checker` */
    bool has_checker;
    struct kg_texts paths;
    struct kg_settings flags;
    /* The checkers' options, with their defaults from the environment. Those that name files
     * have their place set. */
    struct kg_settings options;
    const char *mistake; /* the first, or NULL */
};

/* argv[0] is the subcommand. `tables` holds its own flags, and ends with NULL. */
struct kg_arguments kg_arguments_parse(int argc, char **argv, const struct kg_option *const *tables,
                                       struct kg_arena *arena);
/* For a subcommand with no checker and no paths: only `flags` and `mistake` are set. */
struct kg_arguments kg_arguments_parse_flags(int argc, char **argv,
                                             const struct kg_option *const *tables,
                                             struct kg_arena *arena);
/* A flag's value, or NULL. */
const char *kg_arguments_flag(const struct kg_arguments *arguments, const char *name);

/* Appends help for the flags. */
void kg_arguments_describe_flags(const struct kg_option *const *tables, struct kg_buffer *out);
/* Appends a line for each checker. */
void kg_arguments_describe_checkers(struct kg_buffer *out);
/* Appends help for the options of the named checker; for `auto`, of all; else lists the checkers.
 */
void kg_arguments_describe_options(const struct kg_arguments *arguments, struct kg_buffer *out);

/* request.c: turns a command line into a job for the engine. */

extern const struct kg_option kg_request_flags[], kg_request_thread_flags[];

/* The job shows its work on *progress, which the caller clears afterwards. */
struct kg_job kg_request_job(const struct kg_arguments *arguments, struct kg_progress *progress,
                             struct kg_arena *arena);
/* Reads --jobs. */
enum kg_result kg_request_threads(const struct kg_arguments *arguments, struct kg_job *job,
                                  struct kg_error *err);

/* If the job's one path is "-", this copies the standard input to a file named stdin, which becomes
 * the path. The caller removes the folder, which is zero at first. */
enum kg_result kg_request_read_input(struct kg_job *job, struct kg_temporary_folder *folder,
                                     struct kg_arena *arena, struct kg_error *err);

/* baseline.c: compares with the JSON report of --baseline, in place of a daemon's history. */

extern const struct kg_option kg_baseline_flags[];

/* *baseline is NULL without the flag. The caller frees it, even on failure. */
enum kg_result kg_baseline_read(const struct kg_arguments *arguments, struct kg_report **baseline,
                                struct kg_error *err);

/* Marks what is new, or fails the report if the baseline is another checker's. */
void kg_baseline_apply(const struct kg_report *baseline, const struct kg_job *job,
                       struct kg_report *report);

/* output.c: writes the report as asked, and gives the exit status. */

extern const struct kg_option kg_output_flags[];

struct kg_copy {
    const struct kg_format *format;
    const char *file;
};

struct kg_output {
    const struct kg_format *format;
    struct kg_format_options options;
    const char *file; /* NULL for standard output */
    KG_VECTOR(struct kg_copy) copies;
    bool quiet;
};

/* Prints the usage, the flags, the formats, and the checkers or their options. */
enum kg_exit kg_output_help(const char *usage, const struct kg_option *const *tables,
                            const struct kg_arguments *arguments);

/* Whether the report or a copy of it is in JSON. */
bool kg_output_has_json(const struct kg_output *output);

/* Also fails for a mistake in the arguments. *output is usable either way. */
enum kg_result kg_output_from(const struct kg_arguments *arguments, struct kg_output *output,
                              struct kg_arena *arena, struct kg_error *err);

/* Writes the report and gives the exit status. */
enum kg_exit kg_output_deliver(const struct kg_output *output, const struct kg_report *report);

/* git.c: asks the `git` program about a checkout. Each answer is NULL where git, the repository
 * or the commits are not there. */

struct kg_git_head {
    const char *commit, *first_parent, *second_parent;
};

/* The nearest folder at or above `path` that has a .git. */
const char *kg_git_checkout(const char *path, struct kg_arena *arena);

/* `checkout` is the folder that has the .git. The parents are known in a shallow clone too. */
struct kg_git_head kg_git_read_head(const char *checkout, struct kg_arena *arena);

/* The branch that is checked out. A detached checkout has none. */
const char *kg_git_branch(const char *checkout, struct kg_arena *arena);

/* A fetched ref of a pull request, such as refs/pull/8/merge, that is at the checked-out commit. */
const char *kg_git_pull_ref(const char *checkout, struct kg_arena *arena);

/* The newest commit that `commit` shares with either tip. `other_tip` may be NULL. */
const char *kg_git_merge_base(const char *checkout, const char *commit, const char *tip,
                              const char *other_tip, struct kg_arena *arena);

/* Sets the id of a revision's tree, or says why there is none. */
enum kg_result kg_git_find_tree(const char *checkout, const char *revision, struct kg_arena *arena,
                                const char **tree, struct kg_error *err);
/* What the tree calls a path of the checkout: the same, unless git has since moved it whole. */
const char *kg_git_former_path(const char *checkout, const char *tree, const char *path,
                               struct kg_arena *arena);
/* Writes those of the paths that the tree has below an empty folder, as a checkout would, and sets
 * *top to the folder that stands for the checkout. The repository stays as it is. */
enum kg_result kg_git_copy(const char *checkout, const char *tree, const struct kg_texts *paths,
                           const char *folder, struct kg_arena *arena, const char **top,
                           struct kg_error *err);

/* submit_labels.c: chooses a run's labels, from the flags, the CI and the checkout. */

extern const struct kg_option kg_labels_flags[];

/* Adds the labels that are known, and the gate, as query parameters. The gate `new` becomes
 * `error` for a proposed change whose target is not known. */
enum kg_result kg_labels_add(const struct kg_arguments *arguments, enum kg_gate *gate,
                             struct kg_arena *arena, struct kg_settings *query,
                             struct kg_error *err);

/* Names what is checked alike for `check` and `submit`, in every checkout and every version of a
 * package: --suite, else PATH in the checkout without its version numbers; then any --target. */
const char *kg_labels_place(const struct kg_arguments *arguments, struct kg_arena *arena);

/* submit_upload.c: packs the upload, so that the daemon finds what `check` would. */

/* Returns an archive's descriptor for the caller to close, or -1. Adds the query parameters that
 * go with it: the checker, its options and the target. */
int kg_upload_prepare(const struct kg_job *job, struct kg_arena *arena, struct kg_settings *query,
                      struct kg_error *err);

/* client.c: calls the daemon's REST API. It follows no redirect, so the token goes nowhere
 * else. */

/* --server, --ca-file and --retry-seconds. */
extern const struct kg_option kg_client_flags[];

struct kg_client;

/* From those flags and the environment; it does not connect yet. NULL on failure. */
struct kg_client *kg_client_new(const struct kg_arguments *arguments, struct kg_error *err);
void kg_client_free(struct kg_client *client);

/* The server's URL with no slash at its end, to put before a page's path. */
const char *kg_client_server(const struct kg_client *client);

/* `route` lies under /api/v1, as "/series" does. `query` may be NULL, and a setting with a NULL
 * value is left out. Transient failures are retried. Returns a new reference to the reply's
 * object, or NULL and a message for the user. */
json_t *kg_client_get(struct kg_client *client, const char *route, const struct kg_settings *query,
                      struct kg_error *err);

/* These give a report with a `run`, which the caller frees. The run may not have ended, or may have
 * failed its gate. */
struct kg_report *kg_client_get_run(struct kg_client *client, int64_t id,
                                    const struct kg_settings *query, struct kg_error *err);
/* Sends the whole of a regular file, under one Idempotency-Key however often it is retried. */
struct kg_report *kg_client_post_run(struct kg_client *client, const struct kg_settings *query,
                                     int fd, struct kg_error *err);

/* trends_text.c: writes the answer of `kernelgate trends` for a terminal. */

/* `answer` is what the json format prints: `series`, `times`, `alerts` and `pending`. */
void kg_trends_text_write(json_t *answer, struct kg_buffer *out, struct kg_arena *arena);

/* The subcommands each have a file. argv[0] is the subcommand's name. */

enum kg_exit kg_command_check(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_diff(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_fix(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_submit(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_trends(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_rules(int argc, char **argv, struct kg_arena *arena);

#endif
