#include "validators/engine/run/plan.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/engine/model/checker_options.h"
#include "validators/engine/model/parts.h"
#include "validators/engine/run/search.h"
#include "validators/engine/run/stream.h"
#include "validators/input/listing.h"
#include "validators/input/packing.h"

/* A CI artifact is a zip, which may hold a tar of packages. An archive can also hold itself. */
enum { MAX_NESTING = 4 };

struct planner {
    const struct kg_job *job;
    struct kg_arena *arena;
    struct kg_plan *plan;
    const struct kg_checker *named; /* NULL for auto */
    struct kg_settings settings;    /* the job's, each file with its place */
    struct kg_unpacking unpacking;
    bool may_stream;   /* until the first folder is filled */
    const char *clash; /* as in struct kg_unpacked */
};

/* A tree to search: the plan's top, or the content of an archive that was found below it. */
struct root {
    struct kg_source source;
    const char *folder, *archive; /* as in a task */
    int depth;
};

bool kg_plan_withholds_names(const char *checker, bool from_command)
{
    const struct kg_checker *named = kg_checker_named(checker);
    return named ? named->masks : !from_command;
}

/* The plan's top must still be all that was sent. */
static void place_settings(struct planner *planner)
{
    planner->settings.count = 0;
    for (size_t i = 0; i < planner->job->settings.count; i++) {
        struct kg_setting setting = planner->job->settings.items[i];
        const struct kg_option *option = kg_checker_option(NULL, setting.name);
        if (option && option->kind == KG_OPTION_PATH && !setting.place.path)
            setting.place = kg_tree_at(&planner->plan->top.tree, planner->arena, setting.value);
        KG_PUSH(planner->arena, &planner->settings, setting);
    }
}

static struct kg_source source_at(const struct kg_source *source, const char *path,
                                  struct kg_arena *arena)
{
    return (struct kg_source){ kg_tree_at(&source->tree, arena, path),
                               kg_path_join(arena, source->name, path) };
}

/* The job's target within the top, or the top. */
static struct kg_source target_in_top(const struct planner *planner)
{
    const struct kg_source *top = &planner->plan->top;
    const char *target = planner->job->target;

    return target ? source_at(top, kg_path_normalise(planner->arena, target), planner->arena)
                  : *top;
}

static struct kg_task task_for(const struct planner *planner, const struct root *root,
                               const struct kg_claim *claim)
{
    const struct kg_sources *paths = &planner->job->paths;
    struct kg_task task = { .checker = claim->checker,
                            .folder = kg_path_join(planner->arena, root->folder, claim->folder),
                            .archive = root->archive,
                            .detected = !planner->named };

    KG_PUSH(planner->arena, &task.targets, source_at(&root->source, claim->folder, planner->arena));
    for (size_t i = 1; i < paths->count; i++)
        KG_PUSH(planner->arena, &task.targets, paths->items[i]);
    for (size_t i = 0; i < planner->settings.count; i++) {
        if (kg_checker_option(task.checker, planner->settings.items[i].name))
            KG_PUSH(planner->arena, &task.settings, planner->settings.items[i]);
    }
    return task;
}

/* The top is about to be filled. If a checker can stream its files, and would get the whole
 * target, this gives the sink for them. */
static const struct kg_file_sink *start_stream(struct planner *planner)
{
    const struct kg_checker *const *checker = kg_checkers;
    struct kg_error unused;

    planner->may_stream = false;
    while (*checker && !((*checker)->streams && (!planner->named || planner->named == *checker)))
        checker++;
    if (!*checker)
        return NULL;
    place_settings(planner);
    struct kg_task task = task_for(planner, &(struct root){ target_in_top(planner), .folder = "." },
                                   &(struct kg_claim){ *checker, "." });
    if (kg_checker_validate(*checker, &task.settings, planner->job->from_command, &unused) != KG_OK)
        return NULL;
    planner->plan->stream = kg_stream_new(planner->job, &task);
    return kg_stream_sink(planner->plan->stream);
}

static const char *numbered_folder(const struct planner *planner, unsigned number)
{
    const char *work = planner->job->work_folder;

    return kg_arena_printf(planner->arena, "%s/%u", work ? work : planner->plan->temporary.path,
                           number);
}

/* Unpacks into a new folder of the work folder, which *tree is then set to. */
static enum kg_result unpack_once(struct planner *planner, const struct kg_sources *sources,
                                  struct kg_tree *tree, struct kg_unpacked *unpacked,
                                  struct kg_error *err)
{
    struct kg_temporary_folder *temporary = &planner->plan->temporary;

    if (!planner->job->work_folder && !temporary->path &&
        kg_temporary_folder_make(temporary, planner->arena, err) != KG_OK)
        return KG_FAILED;
    const char *folder = numbered_folder(planner, planner->plan->folder_count++);
    /* A confined worker may call mkdirat, but not mkdir. */
    if (mkdirat(AT_FDCWD, folder, 0700) != 0)
        return kg_error_set(err, "making a folder to unpack into: %m");
    *tree = (struct kg_tree){ folder, ".", NULL };
    planner->unpacking.sink = planner->may_stream ? start_stream(planner) : NULL;
    return kg_unpack(&planner->unpacking, sources, folder, planner->arena, unpacked, err);
}

/* Whether a checker that masks would claim any of the names in the archives. */
static bool hold_secrets(struct planner *planner, const struct kg_sources *sources)
{
    struct kg_search search = { &sources->items->tree, &planner->settings,
                                .arena = planner->arena };

    for (size_t i = 0; i < sources->count; i++)
        kg_listing_read(&sources->items[i].tree, planner->unpacking.limits, planner->arena,
                        &search.entries);
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        search.checker = *checker;
        if ((*checker)->masks)
            (*checker)->find(&search);
    }
    return search.claims.count > 0;
}

/* A failure names the entry at fault, before any checker could mask the name. If the archive is for
 * a checker that masks, a second attempt gives the same failure without names. */
static enum kg_result unpack(struct planner *planner, const struct kg_sources *sources,
                             struct kg_tree *tree, struct kg_unpacked *unpacked,
                             struct kg_error *err)
{
    struct kg_unpacking before = planner->unpacking;

    if (unpack_once(planner, sources, tree, unpacked, err) == KG_OK)
        return KG_OK;
    if (before.withholds_names || !hold_secrets(planner, sources))
        return KG_FAILED;
    planner->unpacking = before;
    planner->unpacking.withholds_names = planner->plan->holds_secrets = true;
    return unpack_once(planner, sources, tree, unpacked, err);
}

/* The top becomes what was unpacked. *lone_file is as in struct kg_unpacked. */
static enum kg_result unpack_top(struct planner *planner, const struct kg_sources *sources,
                                 const char **lone_file, struct kg_error *err)
{
    struct kg_unpacked unpacked = { 0 };

    if (unpack(planner, sources, &planner->plan->top.tree, &unpacked, err) != KG_OK)
        return kg_error_set(err, "cannot unpack the archive: %s", err->message);
    planner->plan->unpacked = true;
    planner->clash = planner->clash ? planner->clash : unpacked.clash;
    *lone_file = unpacked.lone_file;
    return KG_OK;
}

static bool is_packed(const struct kg_tree *tree)
{
    return kg_packing_at(tree, ".") != KG_NOT_PACKED;
}

/* The top is one packed file. If that is no archive, its content keeps the folders of its name,
 * since a checker may read a meaning into those. */
static enum kg_result unpack_top_file(struct planner *planner, const char **lone_file,
                                      struct kg_error *err)
{
    struct kg_source file = { planner->plan->top.tree,
                              kg_path_confine(planner->arena, planner->plan->top.name) };

    return unpack_top(planner, &(struct kg_sources){ &file, 1, 1 }, lone_file, err);
}

/* Sets the plan's top. *is_exact tells whether the user has said what in it to check. */
static enum kg_result open_sources(struct planner *planner, bool *is_exact, struct kg_error *err)
{
    const struct kg_job *job = planner->job;
    struct kg_source *top = &planner->plan->top;
    const char *target = job->target, *lone_file = NULL;

    *top = job->uploads.count ? (struct kg_source){ .name = "" } : job->paths.items[0];
    bool is_packed_path = job->paths.count == 1 && is_packed(&top->tree);
    if (target && !job->uploads.count && !is_packed_path && job->from_command)
        return kg_error_set(err, "--target is only for an archive");
    if (target && !kg_path_stays_below(target))
        return kg_error_set(err, "bad value for target: expected a path inside the archive");
    if ((job->uploads.count && unpack_top(planner, &job->uploads, &lone_file, err) != KG_OK) ||
        (is_packed_path && unpack_top_file(planner, &lone_file, err) != KG_OK))
        return KG_FAILED;
    planner->may_stream = false;
    place_settings(planner);
    if (target) {
        *top = target_in_top(planner);
        lone_file = NULL;
        *is_exact = !is_packed(&top->tree);
        if (!*is_exact && unpack_top_file(planner, &lone_file, err) != KG_OK)
            return KG_FAILED;
    }
    if (lone_file)
        *top = (struct kg_source){ kg_tree_at(&top->tree, planner->arena, lone_file),
                                   *top->name ? top->name : lone_file };
    *is_exact |= lone_file || !planner->plan->unpacked;
    return KG_OK;
}

static void add_task(struct planner *planner, const struct root *root, const struct kg_claim *claim)
{
    KG_PUSH(planner->arena, &planner->plan->tasks, task_for(planner, root, claim));
}

/* What a message may call a path. The tasks found so far tell whether it may be a secret. */
static const char *shown_path(const struct planner *planner, const char *path)
{
    const struct kg_plan *plan = planner->plan;
    bool withholds =
        plan->holds_secrets || (planner->unpacking.withholds_names && plan->tasks.count == 0);

    for (size_t i = 0; i < plan->tasks.count; i++)
        withholds |= plan->tasks.items[i].checker->masks;
    return withholds ? KG_REDACTED : path;
}

/* Sets the tree of a root that still names the archive's file. */
static enum kg_result open_root(struct planner *planner, struct root *root, struct kg_error *err)
{
    struct kg_source file = { root->source.tree, kg_tree_name(&root->source.tree) };
    struct kg_unpacked unused;
    uint64_t size;
    int fd;

    if (root->depth > MAX_NESTING)
        return kg_error_set(err, "archives are nested more than %d deep", MAX_NESTING);
    if (kg_tree_open(&file.tree, ".", &fd, &size, err) != KG_OK)
        return KG_FAILED;
    close(fd);
    if (!is_packed(&file.tree))
        return kg_error_set(err, "it is named like an archive or a compressed file, but its "
                                 "content is in no format that kernelgate opens");
    return unpack(planner, &(struct kg_sources){ &file, 1, 1 }, &root->source.tree, &unused, err);
}

/* A named checker gets the whole root if it finds several targets there. */
static void add_claims(struct planner *planner, const struct root *root,
                       const struct kg_search *search)
{
    if (planner->named && search->claims.count > 1) {
        add_task(planner, root, &(struct kg_claim){ planner->named, "." });
        return;
    }
    for (size_t i = 0; i < search->claims.count; i++)
        add_task(planner, root, &search->claims.items[i]);
}

/* Adds a task for each target in the root, and then for those in the archives that it holds. */
static enum kg_result search_root(struct planner *planner, const struct root *root,
                                  struct kg_error *err)
{
    struct kg_search search = { &root->source.tree, &planner->settings, .arena = planner->arena,
                                .streamed_files =
                                    kg_stream_files(planner->plan->stream, &root->source.tree) };

    if (kg_search_run(&search, planner->named, err) != KG_OK)
        return KG_FAILED;
    add_claims(planner, root, &search);
    if (planner->plan->tasks.count > KG_MAX_PARTS)
        return kg_error_set(err, "the target has %zu parts, and the limit is %d; name a checker",
                            planner->plan->tasks.count, KG_MAX_PARTS);
    struct kg_texts installed = { 0 }, archives = kg_search_archives(&search, &installed);
    for (size_t i = 0; i < installed.count; i++)
        KG_PUSH(planner->arena, &planner->plan->unopened,
                kg_path_join(planner->arena, root->folder, installed.items[i]));
    for (size_t i = 0; i < archives.count; i++) {
        const char *path = archives.items[i];
        struct root inner = { source_at(&root->source, path, planner->arena),
                              kg_path_join(planner->arena, root->folder, path),
                              root->archive ? root->archive : path, .depth = root->depth + 1 };
        planner->unpacking.withholds_names |= shown_path(planner, path) != path;
        if (open_root(planner, &inner, err) != KG_OK)
            return kg_error_set(err, "cannot unpack %s, which may hold something to check: %s",
                                shown_path(planner, inner.folder), err->message);
        if (search_root(planner, &inner, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

/* A checker's masks hide secrets in the parts that run after it, so those checkers go first. */
static void put_masking_tasks_first(struct kg_plan *plan)
{
    struct kg_task *tasks = plan->tasks.items;

    for (size_t i = 0, first = 0; i < plan->tasks.count; i++) {
        struct kg_task task = tasks[i];
        if (!task.checker->masks)
            continue;
        memmove(&tasks[first + 1], &tasks[first], (i - first) * sizeof task);
        tasks[first++] = task;
    }
}

/* A checker that masks reads every file of its target, but any other passes archives over. */
static void note_unopened(struct planner *planner)
{
    const struct kg_tree *top = &planner->plan->top.tree;
    struct kg_entries entries = { 0 };
    struct kg_error unused;

    if (planner->named->masks || kg_tree_kind(top, ".") != KG_FOLDER)
        return;
    kg_tree_walk_with(top, NULL, planner->arena, &entries, &unused);
    for (const struct kg_entry *entry = entries.items; entry < entries.items + entries.count;
         entry++) {
        if (entry->kind != KG_FOLDER && kg_packing_names_archive(entry->name))
            KG_PUSH(planner->arena, &planner->plan->unopened, entry->name);
    }
}

/* A named checker gets the top if the user has said so, or if it finds no target. */
static enum kg_result add_tasks(struct planner *planner, bool is_exact, struct kg_error *err)
{
    struct kg_plan *plan = planner->plan;
    struct root top = { .source = plan->top, .folder = "." };

    if (!planner->named && kg_tree_kind(&plan->top.tree, ".") == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    if (planner->named && is_exact)
        note_unopened(planner);
    else if (search_root(planner, &top, err) != KG_OK)
        return KG_FAILED;
    if (planner->named && plan->tasks.count == 0)
        add_task(planner, &top, &(struct kg_claim){ planner->named, "." });
    if (planner->clash)
        return kg_error_set(err,
                            "two of the uploaded files hold %s, so one would go unchecked; send "
                            "them in separate requests, or together in one archive",
                            shown_path(planner, planner->clash));
    if (plan->tasks.count == 0 && plan->unopened.count)
        return kg_error_set(err,
                            "no checker recognises the target, and the archive %s lies among "
                            "installed data; check it by itself to open it",
                            shown_path(planner, plan->unopened.items[0]));
    if (plan->tasks.count == 0)
        return kg_error_set(err, "no checker recognises the target; name the one to use");
    put_masking_tasks_first(plan);
    return KG_OK;
}

static bool some_task_has(const struct kg_plan *plan, const char *option)
{
    for (size_t i = 0; i < plan->tasks.count; i++) {
        if (kg_settings_find(&plan->tasks.items[i].settings, option))
            return true;
    }
    return false;
}

/* An option that nothing takes would otherwise be a demand that was silently not checked. */
static enum kg_result validate_tasks(const struct planner *planner, struct kg_error *err)
{
    const struct kg_plan *plan = planner->plan;
    const struct kg_task *first = plan->tasks.items;

    if (first->targets.count > 1 && (plan->tasks.count > 1 || !first->checker->several_targets))
        return kg_error_set(err, "%s takes one path",
                            plan->tasks.count > 1 ? "auto" : first->checker->name);
    for (size_t i = 0; i < planner->settings.count; i++) {
        const struct kg_setting *setting = &planner->settings.items[i];
        if (!setting->implied && !some_task_has(plan, setting->name))
            return kg_error_set(err, "unknown option '%s' for %s", setting->name,
                                plan->tasks.count > 1 ? "every part found" : first->checker->name);
    }
    for (const struct kg_task *task = first; task < first + plan->tasks.count; task++) {
        if (kg_checker_validate(task->checker, &task->settings, planner->job->from_command, err) !=
            KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

static enum kg_result fill_plan(struct planner planner, struct kg_error *err)
{
    const struct kg_unpack_limits defaults = { KG_DEFAULT_MAX_UNPACKED_BYTES,
                                               KG_DEFAULT_MAX_ENTRIES };
    const struct kg_job *job = planner.job;
    bool is_exact = false;

    planner.unpacking =
        (struct kg_unpacking){ job->limits.max_bytes ? job->limits : defaults,
                               kg_plan_withholds_names(job->checker, job->from_command),
                               .watcher = job->watcher };
    if (kg_checker_find(job->checker, &planner.named, err) != KG_OK ||
        kg_checker_validate(planner.named, &job->settings, job->from_command, err) != KG_OK ||
        open_sources(&planner, &is_exact, err) != KG_OK ||
        add_tasks(&planner, is_exact, err) != KG_OK)
        return KG_FAILED;
    return validate_tasks(&planner, err);
}

enum kg_result kg_plan_make(const struct kg_job *job, struct kg_arena *arena, struct kg_plan *plan,
                            struct kg_error *err)
{
    *plan = (struct kg_plan){ 0 };
    return fill_plan((struct planner){ .job = job, .arena = arena, .plan = plan }, err);
}

enum kg_result kg_plan_make_streaming(const struct kg_job *job, struct kg_arena *arena,
                                      struct kg_plan *plan, struct kg_error *err)
{
    struct planner planner = { .job = job, .arena = arena, .plan = plan, .may_stream = true };

    *plan = (struct kg_plan){ 0 };
    enum kg_result result = fill_plan(planner, err);
    /* A search may have failed for want of the streamed files, but an unpacking has not. */
    struct kg_tasks none = { 0 };
    struct kg_tasks *tasks = result == KG_OK ? &plan->tasks : plan->unpacked ? &none : NULL;
    /* Masks cannot apply to the findings that a streamed task has made already. */
    if (result == KG_OK && plan->tasks.items->checker->masks)
        tasks = &none;
    if (!plan->stream || kg_stream_fits(plan->stream, tasks))
        return result;
    kg_stream_free(plan->stream);
    for (unsigned i = 0; i < plan->folder_count; i++)
        kg_writer_remove(numbered_folder(&planner, i));
    *plan = (struct kg_plan){ .temporary = plan->temporary, .folder_count = plan->folder_count };
    planner.may_stream = false;
    return fill_plan(planner, err);
}

void kg_plan_discard(const struct kg_plan *plan)
{
    kg_stream_free(plan->stream);
    kg_temporary_folder_remove(&plan->temporary);
}
