/* kernelgate fix: has a checker mend files in place, and lists what it leaves. */
#include "validators/engine/run/fix.h"
#include "cli/private.h"
#include "validators/engine/run/flags.h"
#include "validators/report/text.h"

enum { MAX_THREADS = 1024 };

struct flags {
    bool dry_run, quiet, help;
    int64_t jobs;
};

static const struct kg_option own_flags[] = {
    { "dry-run", KG_OPTION_SWITCH,
      .help = "Change nothing, and exit 1 if there is something to mend.",
      .field = offsetof(struct flags, dry_run) },
    { "jobs", KG_OPTION_INTEGER, .help = "Threads to mend with. Default: one a core.",
      .value_name = "N", .max = MAX_THREADS, .letter = 'j', .field = offsetof(struct flags, jobs) },
    { "quiet", KG_OPTION_SWITCH, .help = "Do not list the files that are mended.", .letter = 'q',
      .field = offsetof(struct flags, quiet) },
    { "help", KG_OPTION_SWITCH, .help = "Show this help.", .letter = 'h',
      .field = offsetof(struct flags, help) },
    { 0 },
};

static const struct kg_option *const tables[] = { own_flags, NULL };

static enum kg_exit describe(void)
{
    struct kg_buffer help = { 0 };

    kg_buffer_puts(
        &help,
        "Usage: kernelgate fix [CHECKER] PATH [OPTION]...\n"
        "Mends a folder or file in place where that is safe, and lists what it leaves.\n"
        "It takes the files that check takes with the same options. These checkers can mend:");
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if ((*checker)->fix)
            kg_buffer_printf(&help, " %s", (*checker)->name);
    }
    kg_buffer_puts(&help, "\nExit status 0: done; 1: --dry-run found something to mend; 2: a file "
                          "could not be replaced, or a mistake.\n\n");
    kg_arguments_describe_flags(tables, &help);
    return kg_terminal_write(&help, NULL);
}

/* File names and values are the user's text, and a build log is no place to obey them. */
static void add_line(struct kg_buffer *out, const char *line, struct kg_arena *arena)
{
    kg_text_report_defuse(out, kg_arena_printf(arena, "%s\n", kg_text_printable(arena, line)));
}

static void list_left(const struct kg_report *report, struct kg_buffer *out, struct kg_arena *arena)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *left = &report->findings.items[i];
        const char *line = left->line ? kg_arena_printf(arena, ":%u", left->line) : "";
        add_line(
            out,
            kg_arena_printf(arena, "%s%s: cannot be mended: %s", left->path, line, left->message),
            arena);
    }
}

static enum kg_exit tell(const struct kg_fix *fix, const struct kg_report *report, bool quiet)
{
    const char *verb = fix->dry_run ? "would mend" : "mended";
    enum kg_exit status = fix->dry_run && fix->files.count ? KG_EXIT_FAILED : KG_EXIT_PASSED;
    struct kg_buffer out = { 0 };
    size_t values = 0, files = 0;

    for (const struct kg_fixed_file *file = fix->files.items;
         file < fix->files.items + fix->files.count; file++) {
        if (file->failure) {
            status = kg_terminal_complain("%s was not mended: %s", file->path, file->failure);
            continue;
        }
        values += file->values;
        files++;
        if (!quiet)
            add_line(&out,
                     kg_arena_printf(fix->arena, "%s: %s %zu value%s", file->path, verb,
                                     file->values, kg_text_plural(file->values)),
                     fix->arena);
    }
    list_left(report, &out, fix->arena);
    if (report->error)
        status = kg_terminal_complain("%s", report->error);
    else
        kg_buffer_printf(&out, "%s %zu value%s in %zu file%s; %zu left to mend by hand.\n",
                         fix->dry_run ? "Would mend" : "Mended", values, kg_text_plural(values),
                         files, kg_text_plural(files), report->errors + report->warnings);
    return kg_terminal_write(&out, NULL) == KG_EXIT_PASSED ? status : KG_EXIT_ERROR;
}

enum kg_exit kg_command_fix(int argc, char **argv, struct kg_arena *arena)
{
    struct kg_arguments arguments = kg_arguments_parse(argc, argv, tables, arena);
    struct kg_progress progress;
    struct flags flags = { 0 };
    struct kg_error err;

    if (kg_arguments_flag(&arguments, "help"))
        return describe();
    if (arguments.mistake ||
        kg_flags_fill(own_flags, &arguments.flags, &flags, arena, &err) != KG_OK)
        return kg_terminal_complain("%s", arguments.mistake ? arguments.mistake : err.message);
    if (arguments.paths.count != 1)
        return kg_terminal_complain("expected one path; see `kernelgate fix --help`");

    struct kg_job job = kg_request_job(&arguments, &progress, arena);
    struct kg_fix fix = { .arena = arena, .dry_run = flags.dry_run };
    job.threads = (unsigned)flags.jobs;
    job.stands_alone = true;
    struct kg_report *report = kg_fix_run(&fix, &job);
    kg_progress_clear(&progress);
    enum kg_exit status = tell(&fix, report, flags.quiet);
    kg_report_free(report);
    return status;
}
