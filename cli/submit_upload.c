#include "cli/private.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/engine/model/checker_options.h"
#include "validators/engine/run/plan.h"
#include "validators/input/pack.h"
#include "validators/input/packing.h"

struct upload {
    struct kg_arena *arena;
    struct kg_settings *query;
    const struct kg_job *job;
    struct kg_plan plan;
    struct kg_settings settings; /* those to send */
    struct kg_pack pack;
    /* The folder here that the archive's top stands for. NULL if the target has a name of its own
     * there, and the options' files go beside it. */
    const char *top;
};

static void add_parameter(struct upload *upload, const char *name, const char *value)
{
    kg_settings_add(upload->query, upload->arena, name, value);
}

static bool names_a_file(const struct kg_setting *setting)
{
    return setting->place.path != NULL;
}

/* The top lies above each path, not at it, because a folder's own name can matter. */
static void widen_top(struct upload *upload, const char *path)
{
    const char *folder = kg_path_folder(upload->arena, path);

    if (!upload->top)
        upload->top = folder;
    while (!kg_path_below(upload->top, folder))
        upload->top = kg_path_folder(upload->arena, upload->top);
}

/* Gives what the tasks read: their targets, and whatever their checkers read beside those. A target
 * inside an archive is sent as that archive. */
static struct kg_texts paths_to_send(struct upload *upload)
{
    struct kg_texts paths = { 0 };

    for (size_t i = 0; i < upload->plan.tasks.count; i++) {
        const struct kg_task *task = &upload->plan.tasks.items[i];
        if (task->archive) {
            KG_PUSH(upload->arena, &paths,
                    kg_path_join(upload->arena, upload->plan.top.tree.path, task->archive));
            continue;
        }
        KG_PUSH(upload->arena, &paths, task->targets.items->tree.path);
        if (task->checker->companions)
            task->checker->companions(task, upload->arena, &paths);
    }
    /* These go too, so that the daemon's report says that they were passed over. */
    for (size_t i = 0; i < upload->plan.unopened.count; i++) {
        const struct kg_tree *top = &upload->plan.top.tree;
        if (kg_tree_kind(top, upload->plan.unopened.items[i]) == KG_FILE)
            KG_PUSH(upload->arena, &paths,
                    kg_path_join(upload->arena, top->path, upload->plan.unopened.items[i]));
    }
    kg_text_sort_unique(&paths);
    return paths;
}

/* Gives the outermost folder around the top whose name means something to a checker, or the top. */
static const char *outermost_folder(struct upload *upload)
{
    const char *outermost = upload->plan.top.tree.path;

    for (size_t i = 0; i < upload->plan.tasks.count; i++) {
        const struct kg_task *task = &upload->plan.tasks.items[i];
        if (!task->checker->outermost_folder || task->archive)
            continue;
        const char *folder =
            task->checker->outermost_folder(&task->targets.items->tree, upload->arena);
        outermost = kg_path_below(folder, outermost) ? folder : outermost;
    }
    return outermost;
}

/* With what it reads beside its target at hand, a checker can start while the rest is unpacked. */
static void send_first(struct upload *upload, const char *name)
{
    KG_PUSH(upload->arena, &upload->pack.first, name);
}

/* Packs those paths below their common ancestor with the options' files. */
static enum kg_result add_in_place(struct upload *upload, const char **name, struct kg_error *err)
{
    const struct kg_tree *target = &upload->plan.top.tree;
    struct kg_texts paths = paths_to_send(upload);

    widen_top(upload, outermost_folder(upload));
    for (size_t i = 0; i < paths.count; i++)
        widen_top(upload, paths.items[i]);
    for (size_t i = 0; i < upload->settings.count; i++) {
        if (names_a_file(&upload->settings.items[i]))
            widen_top(upload, upload->settings.items[i].place.path);
    }
    *name = kg_path_below(upload->top, target->path);
    for (size_t i = 0; i < paths.count; i++) {
        struct kg_tree tree = { target->boundary, paths.items[i], NULL };
        const char *place = kg_path_below(upload->top, tree.path);
        if (kg_pack_add(&upload->pack, &tree, &place, err) != KG_OK)
            return KG_FAILED;
        if (!kg_path_below(target->path, tree.path))
            send_first(upload, place);
    }
    return KG_OK;
}

/* Whether a lone file needs nothing from around it but the folders that its path was given with. */
static bool is_named_in_full(struct upload *upload)
{
    const struct kg_source *target = &upload->plan.top;
    const char *outside = kg_path_folder(upload->arena, outermost_folder(upload));
    const char *given = kg_path_confine(upload->arena, target->name);

    return paths_to_send(upload).count == 1 &&
           kg_text_ends_with(given, kg_path_below(outside, target->tree.path));
}

/* A checker may read a meaning into the folders that a file's path was given with, so the file
 * keeps exactly those. */
static enum kg_result add_file(struct upload *upload, const char **name, struct kg_error *err)
{
    const struct kg_source *target = &upload->plan.top;

    *name = kg_path_confine(upload->arena, target->name);
    return kg_pack_add(&upload->pack, &target->tree, name, err);
}

/* All of it goes into a folder, so that the options' files are not checked with it. */
static enum kg_result add_unpacked(struct upload *upload, const char **name, struct kg_error *err)
{
    const struct kg_task *task = upload->plan.tasks.items;
    /* A named checker is told its target, and `auto` finds the same parts again. */
    const struct kg_tree *target =
        task->detected || task->archive ? &upload->plan.top.tree : &task->targets.items->tree;
    const char *folder = "archive";

    *name = kg_path_join(upload->arena, folder, target->path);
    return kg_pack_add(&upload->pack, &(struct kg_tree){ target->boundary, ".", NULL }, &folder,
                       err);
}

/* A file that is not there is named all the same: what that means is for the checker to say. */
static enum kg_result add_options(struct upload *upload, struct kg_error *err)
{
    for (size_t i = 0; i < upload->settings.count; i++) {
        const struct kg_setting *setting = &upload->settings.items[i];
        const char *value = setting->value;
        if (names_a_file(setting)) {
            value = upload->top ? kg_path_below(upload->top, setting->place.path) : NULL;
            if (kg_pack_add(&upload->pack, &setting->place, &value, err) != KG_OK)
                return KG_FAILED;
            send_first(upload, value);
        }
        add_parameter(upload, setting->name, value);
    }
    return KG_OK;
}

/* Of settings with one name, the last counts. */
static void choose_settings(struct upload *upload, const struct kg_settings *settings)
{
    for (size_t i = settings->count; i-- > 0;) {
        if (!kg_settings_find(&upload->settings, settings->items[i].name))
            KG_PUSH(upload->arena, &upload->settings, settings->items[i]);
    }
}

/* The daemon stores the suite of an `auto` run at once, so a lone checker that masks is named. */
static const char *checker_to_send(const struct upload *upload)
{
    const struct kg_checker *first = upload->plan.tasks.items->checker;
    return upload->plan.tasks.count == 1 && first->masks ? first->name : upload->job->checker;
}

/* A named checker opens no archive below its target, so there the archive has to be the target. */
static enum kg_result add_target(struct upload *upload, const char *top, struct kg_error *err)
{
    const char *checker = checker_to_send(upload), *archive = NULL;

    if (kg_checker_named(checker)) {
        archive = upload->plan.tasks.items->archive;
        for (size_t i = 1; i < upload->plan.tasks.count; i++) {
            if (!kg_text_equal(upload->plan.tasks.items[i].archive, archive))
                return kg_error_set(err, "the targets lie in several archives; choose one with "
                                         "--target, or use auto");
        }
    }
    add_parameter(upload, "checker", checker);
    add_parameter(upload, "target", archive ? kg_path_join(upload->arena, top, archive) : top);
    return KG_OK;
}

static enum kg_result lay_out(struct upload *upload, struct kg_error *err)
{
    enum kg_kind kind = kg_tree_kind(&upload->plan.top.tree, ".");
    const char *name;

    if (kind == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    for (size_t i = 0; i < upload->plan.tasks.count; i++) {
        const struct kg_task *task = &upload->plan.tasks.items[i];
        choose_settings(upload, &task->settings);
        upload->pack.takes_linked_folders |= task->checker->follows_linked_folders;
        if (task->checker->reads_linked_file)
            upload->pack.takes_linked_file = task->checker->reads_linked_file;
        if (task->checker->excerpt)
            upload->pack.excerpt = task->checker->excerpt;
    }
    if (kg_checker_validate(NULL, &upload->settings, false, err) != KG_OK)
        return KG_FAILED;
    enum kg_result result = upload->plan.unpacked ? add_unpacked(upload, &name, err)
                            : kind == KG_FOLDER || !is_named_in_full(upload)
                                ? add_in_place(upload, &name, err)
                                : add_file(upload, &name, err);
    return result == KG_OK && add_target(upload, name, err) == KG_OK ? add_options(upload, err)
                                                                     : KG_FAILED;
}

/* It goes to a file with no name, since a retry must send the same bytes whatever the tree does. */
static int write_archive(struct upload *upload, struct kg_error *err)
{
    char *path = kg_temporary_name(upload->arena);
    int fd = mkostemp(path, O_CLOEXEC);

    if (fd < 0) {
        kg_error_set(err, "making a temporary file: %m");
        return -1;
    }
    unlink(path);
    if (kg_pack_write(&upload->pack, fd, err) == KG_OK)
        return fd;
    close(fd);
    return -1;
}

/* An archive goes as it is, unless an option names a file that must go with it. */
static bool goes_as_it_is(const struct kg_job *job)
{
    for (size_t i = 0; i < job->settings.count; i++) {
        if (names_a_file(&job->settings.items[i]))
            return false;
    }
    enum kg_packing packing = kg_packing_at(&job->paths.items->tree, ".");
    return packing != KG_NOT_PACKED && packing != KG_PACKED_ALONE;
}

static int open_archive(struct upload *upload, struct kg_error *err)
{
    uint64_t size;
    int fd;

    add_parameter(upload, "checker", upload->job->checker);
    add_parameter(upload, "target", upload->job->target);
    choose_settings(upload, &upload->job->settings);
    add_options(upload, err);
    return kg_tree_open(&upload->job->paths.items->tree, ".", &fd, &size, err) == KG_OK ? fd : -1;
}

int kg_upload_prepare(const struct kg_job *job, struct kg_arena *arena, struct kg_settings *query,
                      struct kg_error *err)
{
    struct upload upload = { .arena = arena,
                             .query = query,
                             .job = job,
                             .pack = { .arena = arena, .watcher = job->watcher } };
    int fd = -1;

    if (goes_as_it_is(job))
        return open_archive(&upload, err);
    if (kg_plan_make(job, arena, &upload.plan, err) == KG_OK && lay_out(&upload, err) == KG_OK)
        fd = write_archive(&upload, err);
    kg_plan_discard(&upload.plan);
    return fd;
}
