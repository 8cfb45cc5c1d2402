#include "cli/submit_upload.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/target.h"
#include "cli/terminal.h"
#include "validators/base/path.h"
#include "validators/input/folder_writer.h"
#include "validators/input/pack.h"

struct upload {
    struct kg_arena *arena;
    struct kg_settings *query;
    struct kg_job job;
    const struct kg_checker *checker;
    struct kg_pack pack;
    /* The folder here that the archive's top stands for. NULL if the target has a name of its own
     * there, and the options' files go beside it. */
    const char *top;
};

static void add_parameter(struct upload *upload, const char *name, const char *value)
{
    KG_PUSH(upload->arena, upload->query, (struct kg_setting){ .name = name, .value = value });
}

static bool names_a_file(const struct kg_setting *setting)
{
    return setting->place.path != NULL;
}

static bool is_overridden(const struct kg_settings *settings, const struct kg_setting *setting)
{
    return kg_settings_find(settings, setting->name) != setting;
}

/* The top lies above each path, not at it, because a folder's own name can matter. */
static void raise_top(struct upload *upload, const char *path)
{
    const char *folder = kg_path_folder(upload->arena, path);

    if (!upload->top)
        upload->top = folder;
    while (!kg_path_below(upload->top, folder))
        upload->top = kg_path_folder(upload->arena, upload->top);
}

/* Packs a folder target, and what its checker reads beside it, below their common ancestor. */
static enum kg_result add_folder(struct upload *upload, const char **name, struct kg_error *err)
{
    const struct kg_tree *target = &upload->job.targets.items[0].tree;
    const struct kg_settings *settings = &upload->job.settings;
    struct kg_texts paths = { 0 };

    KG_PUSH(upload->arena, &paths, target->path);
    if (upload->checker->companions)
        upload->checker->companions(target, upload->arena, &paths);
    for (size_t i = 0; i < paths.count; i++)
        raise_top(upload, paths.items[i]);
    for (size_t i = 0; i < settings->count; i++) {
        if (names_a_file(&settings->items[i]))
            raise_top(upload, settings->items[i].place.path);
    }
    *name = kg_path_below(upload->top, target->path);
    for (size_t i = 0; i < paths.count; i++) {
        struct kg_tree tree = { target->boundary, paths.items[i], NULL };
        const char *place = kg_path_below(upload->top, tree.path);
        if (kg_pack_add(&upload->pack, &tree, &place, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

/* A checker may read a meaning into the folders that a file's path was given with, so the file
 * keeps exactly those. */
static enum kg_result add_file(struct upload *upload, const char **name, struct kg_error *err)
{
    const struct kg_target *target = &upload->job.targets.items[0];
    char *rest = kg_arena_strdup(upload->arena, target->name);

    *name = ".";
    for (const char *part; (part = strsep(&rest, "/"));) {
        if (strcmp(part, "..") != 0)
            *name = kg_path_join(upload->arena, *name, part);
    }
    return kg_pack_add(&upload->pack, &target->tree, name, err);
}

/* All of it goes into a folder, so that the options' files are not checked with it. */
static enum kg_result add_unpacked(struct upload *upload, const char **name, struct kg_error *err)
{
    const struct kg_tree *target = &upload->job.targets.items[0].tree;
    const char *folder = "archive";

    *name = kg_path_join(upload->arena, folder, target->path);
    return kg_pack_add(&upload->pack, &(struct kg_tree){ target->boundary, ".", NULL }, &folder,
                       err);
}

/* A file that is not there is named all the same: what that means is for the checker to say. */
static enum kg_result add_options(struct upload *upload, const struct kg_settings *settings,
                                  struct kg_error *err)
{
    for (size_t i = 0; i < settings->count; i++) {
        const struct kg_setting *setting = &settings->items[i];
        const char *value = setting->value;
        if (is_overridden(settings, setting) || !kg_checker_option(upload->checker, setting->name))
            continue;
        if (names_a_file(setting)) {
            value = upload->top ? kg_path_below(upload->top, setting->place.path) : NULL;
            if (kg_pack_add(&upload->pack, &setting->place, &value, err) != KG_OK)
                return KG_FAILED;
        }
        add_parameter(upload, setting->name, value);
    }
    return KG_OK;
}

static enum kg_result plan(struct upload *upload, bool is_unpacked, struct kg_error *err)
{
    enum kg_kind kind = kg_tree_kind(&upload->job.targets.items[0].tree, ".");
    const char *name;

    if (kind == KG_ABSENT)
        return kg_error_set(err, "the target does not exist");
    upload->checker = kg_checker_named(upload->job.checker);
    if (kg_checker_validate(upload->checker, &upload->job.settings, false, err) != KG_OK)
        return KG_FAILED;
    /* The others enter no link to a folder, so what lies behind one need not leave this machine. */
    upload->pack.takes_linked_folders = upload->checker->follows_linked_folders;
    enum kg_result result = is_unpacked         ? add_unpacked(upload, &name, err)
                            : kind == KG_FOLDER ? add_folder(upload, &name, err)
                                                : add_file(upload, &name, err);
    add_parameter(upload, "checker", upload->checker->name);
    add_parameter(upload, "target", name);
    return result == KG_OK ? add_options(upload, &upload->job.settings, err) : KG_FAILED;
}

/* To a file with no name: a retry must send the same bytes, whatever the tree does meanwhile. */
static int write_archive(struct upload *upload, struct kg_error *err)
{
    struct kg_progress progress = kg_progress_start("packing");
    char *path = kg_target_temporary_name(upload->arena);
    int fd = mkostemp(path, O_CLOEXEC);

    if (fd < 0) {
        kg_error_set(err, "making a temporary file: %m");
        return -1;
    }
    unlink(path);
    upload->pack.progress = kg_progress_update;
    upload->pack.progress_context = &progress;
    enum kg_result result = kg_pack_write(&upload->pack, fd, err);
    kg_progress_clear(&progress);
    if (result == KG_OK)
        return fd;
    close(fd);
    return -1;
}

static bool needs_other_files(const struct kg_settings *options)
{
    for (size_t i = 0; i < options->count; i++) {
        if (names_a_file(&options->items[i]))
            return true;
    }
    return false;
}

int kg_upload_prepare(const struct kg_arguments *arguments, struct kg_arena *arena,
                      struct kg_settings *query, struct kg_error *err)
{
    struct upload upload = { .arena = arena, .query = query, .pack.arena = arena };
    int fd = needs_other_files(&arguments->options) ? -1 : kg_target_open_archive(arguments, arena);
    const char *unpacked;

    if (fd >= 0) {
        add_parameter(&upload, "checker", arguments->checker);
        add_parameter(&upload, "target", kg_arguments_flag(arguments, "target"));
        add_options(&upload, &arguments->options, err);
        return fd;
    }
    if (kg_target_prepare(arguments, arena, &upload.job, &unpacked, err) == KG_OK &&
        plan(&upload, unpacked != NULL, err) == KG_OK)
        fd = write_archive(&upload, err);
    if (unpacked)
        kg_writer_remove(unpacked);
    return fd;
}
