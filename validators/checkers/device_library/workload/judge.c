/* Asks each GPU for each problem of the log, and reports those that have no kernel by their kinds.
 */
#include <unistd.h>

#include "validators/checkers/device_library/selection/select.h"
#include "validators/checkers/device_library/workload/log.h"
#include "validators/checkers/device_library/workload/workload.h"

/* An entry with its kernel's name takes about 700 bytes. */
enum { MAX_LISTED_ANSWERS = 100000 };
/* A finding gives the reasons of its first problems, and then only counts the rest. */
enum { MAX_REASONS = 3, MAX_EXPLAINED = 100 };

struct calls {
    const struct kg_logged_call **items;
    size_t count, capacity;
};

struct verdict {
    enum kg_service service;
    const char *kernel;
};

struct judging {
    struct kg_library *library;
    const char *path, *product;
    struct kg_log log;
    struct calls gemms; /* those for this library, by kind and then by line */
    struct kg_devices devices;
    struct verdict **verdicts; /* by device and call; NULL for a device that was not asked */
};

/* The problems of one kind that have the same service on one GPU, and why. */
struct group {
    const struct kg_logged_call *first;
    struct kg_places places;
    struct reason {
        struct kg_refusal refusal;
        uint32_t line;
    } reasons[MAX_REASONS];
    size_t reason_count;
};

static int compare_kinds(const struct kg_logged_call *a, const struct kg_logged_call *b)
{
    return memcmp(&a->call.problem, &b->call.problem, KG_FACT_M * sizeof *a->call.problem.facts);
}

static int compare_calls(const void *left, const void *right)
{
    const struct kg_logged_call *a = *(const struct kg_logged_call *const *)left,
                                *b = *(const struct kg_logged_call *const *)right;
    int order = compare_kinds(a, b);

    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void add_reason(struct group *group, struct kg_refusal refusal, uint32_t line)
{
    for (size_t i = 0; i < group->reason_count; i++) {
        if (strcmp(group->reasons[i].refusal.condition, refusal.condition) == 0)
            return;
    }
    group->reasons[group->reason_count++] = (struct reason){ refusal, line };
}

static const char *verb_for(enum kg_service service)
{
    return service == KG_UNJUDGED ? "may have no kernel" : "has no kernel";
}

/* `selector` is NULL for a device that could not be asked. */
static void add_to_group(struct group *group, struct kg_selector *selector,
                         const struct kg_device *device, const struct kg_logged_call *call,
                         struct kg_answer answer, struct kg_arena *arena)
{
    const struct kg_problem *problem = &call->call.problem;
    const char *sizes = kg_problem_sizes(problem, arena);
    const char *message =
        group->places.count < KG_MAX_DESCRIBED_PLACES
            ? kg_arena_printf(arena, "%s %s for %s, at %s", device->given, verb_for(answer.service),
                              kg_problem_kind(problem, arena), sizes)
            : NULL;

    group->first = group->first ? group->first : call;
    kg_places_add(&group->places, arena, kg_place_key(NULL, sizes), call->line, message);
    if (group->reason_count == MAX_REASONS || group->places.count > MAX_EXPLAINED)
        return;
    add_reason(group,
               answer.obstacle
                   ? (struct kg_refusal){ .condition = kg_arena_strdup(arena, answer.obstacle),
                                          .mended = *problem }
                   : kg_select_refusal(selector, device, problem, arena),
               call->line);
}

static void report_group(const struct judging *judging, struct kg_selector *selector,
                         const struct kg_device *device, const struct group *group,
                         enum kg_service service, struct kg_arena *arena)
{
    if (!group->first)
        return;
    const struct kg_problem *problem = &group->first->call.problem;
    const struct kg_refusal *refusal = &group->reasons[0].refusal;
    const char *kind = kg_problem_kind(problem, arena);
    size_t count = group->places.count;
    struct kg_where where = { judging->path, group->first->line,
                              .subject = kg_arena_printf(arena, "%s: %s", device->name, kind),
                              .count = (uint32_t)count, .places = &group->places };
    struct kg_buffer text = { 0 };

    kg_buffer_printf(&text, "%s %s for %s", device->given, verb_for(service), kind);
    if (refusal->sizes || refusal->is_of_size)
        kg_buffer_printf(&text, ", %s %s",
                         refusal->sizes && !strstr(kind, ", with ") ? "with" : "at",
                         refusal->sizes ? refusal->sizes : kg_problem_sizes(problem, arena));
    kg_buffer_printf(&text, " (%zu problem%s, %sat line %u); %s.", count, kg_text_plural(count),
                     count > 1 ? "first " : "", where.line, refusal->condition);
    if (selector && service == KG_UNSERVED)
        kg_buffer_puts(&text, kg_select_nearest(selector, device, problem, refusal, arena));
    for (size_t i = 1; i < group->reason_count; i++)
        kg_buffer_printf(&text, " At line %u %s.", group->reasons[i].line,
                         group->reasons[i].refusal.condition);
    kg_check_report(
        judging->library->check,
        &kg_library_rules[service == KG_UNSERVED ? KG_WORKLOAD_UNSERVED : KG_WORKLOAD_UNJUDGED],
        &where, "%s", text.data);
    kg_buffer_free(&text);
}

static struct kg_answer answer_without_master(const struct kg_device *device)
{
    const struct kg_library_file *master = device->arch ? device->arch->master : NULL;

    if (!master)
        return (struct kg_answer){ KG_UNSERVED, NULL, "the library has nothing for this GPU" };
    return (struct kg_answer){ KG_UNJUDGED, NULL, "its master could not be read" };
}

/* Many problems share a kernel, whose name is kept once. */
static const char *keep_name(struct kg_map *names, const char *name, struct kg_arena *arena)
{
    void **kept = kg_map_slot(names, arena, name, strlen(name));

    return *kept = *kept ? *kept : kg_arena_strdup(arena, name);
}

static void ask_device(void *context, size_t index, struct kg_selector *selector,
                       struct kg_arena *arena)
{
    struct judging *judging = context;
    const struct kg_device *device = &judging->devices.items[index];
    const struct calls *gemms = &judging->gemms;
    struct verdict *verdicts = judging->verdicts[index] =
        kg_arena_alloc(arena, judging->log.calls.count, sizeof *verdicts);
    struct kg_arena scratch = { 0 };
    struct kg_map names = { 0 };

    for (size_t first = 0, i = 0; first < gemms->count; first = i) {
        struct group unserved = { 0 }, unjudged = { 0 };
        /* Finding the nearest problem that is served needs the other transposes at hand. */
        if (selector && first > 0 &&
            memcmp(&gemms->items[first - 1]->call.problem, &gemms->items[first]->call.problem,
                   KG_FACT_TRANS_A * sizeof(int64_t)) != 0)
            kg_selector_trim(selector);
        for (; i < gemms->count && compare_kinds(gemms->items[first], gemms->items[i]) == 0; i++) {
            const struct kg_logged_call *call = gemms->items[i];
            struct kg_answer answer = selector ? kg_select(selector, device, &call->call.problem)
                                               : answer_without_master(device);
            verdicts[call->index] =
                (struct verdict){ answer.service,
                                  answer.kernel ? keep_name(&names, answer.kernel, arena) : NULL };
            if (answer.service != KG_SERVED)
                add_to_group(answer.service == KG_UNSERVED ? &unserved : &unjudged, selector,
                             device, call, answer, &scratch);
        }
        report_group(judging, selector, device, &unserved, KG_UNSERVED, &scratch);
        report_group(judging, selector, device, &unjudged, KG_UNJUDGED, &scratch);
        kg_arena_reset(&scratch);
    }
    kg_arena_free(&scratch);
}

/* hipSPARSELt has hipBLASLt's loader, but not its calls. */
static const char *product_of(const struct kg_library *library)
{
    const struct kg_library_folder *telling = &(struct kg_library_folder){ 0 };

    for (size_t i = 0; i < library->folders.count; i++) {
        if (library->folders.items[i]->runtime != KG_EVERY_RUNTIME)
            telling = library->folders.items[i];
    }
    if (library->is_sparse || kg_text_equal(library->install.product, "hipsparselt"))
        return "hipSPARSELt";
    return kg_library_runtime(library, telling) == KG_ROCBLAS ? "rocBLAS" : "hipBLASLt";
}

static bool is_for_library(const struct judging *judging, const struct kg_call *call)
{
    return strcmp(judging->product, call->is_rocblas ? "rocBLAS" : "hipBLASLt") == 0;
}

static struct verdict verdict_of(const struct judging *judging, size_t device,
                                 const struct kg_logged_call *call)
{
    return call->call.kind == KG_CALL_GEMM ? judging->verdicts[device][call->index]
                                           : (struct verdict){ .service = KG_UNJUDGED };
}

static bool has_verdicts(const struct judging *judging, const struct kg_logged_call *call)
{
    return call->call.kind != KG_CALL_UNREADABLE && is_for_library(judging, &call->call);
}

static json_t *count_verdicts(const struct judging *judging)
{
    json_t *gpus = json_object();

    for (size_t device = 0; device < judging->devices.count; device++) {
        json_int_t counts[KG_UNJUDGED + 1] = { 0 };
        for (size_t i = 0; i < judging->log.calls.count; i++) {
            if (has_verdicts(judging, judging->log.calls.items[i]))
                counts[verdict_of(judging, device, judging->log.calls.items[i]).service]++;
        }
        json_object_set_new(gpus, judging->devices.items[device].given,
                            json_pack("{sI sI sI}", "served", counts[KG_SERVED], "unserved",
                                      counts[KG_UNSERVED], "unjudged", counts[KG_UNJUDGED]));
    }
    return gpus;
}

/* The entries share their texts, which saves half of the memory. */
static json_t *shared_text(json_t *texts, const char *text)
{
    if (text && !json_object_get(texts, text))
        json_object_set_new(texts, text, json_string(text));
    return text ? json_object_get(texts, text) : json_null();
}

static json_t *list_answers(const struct judging *judging, json_t *problems)
{
    struct kg_arena arena = { 0 };
    json_t *list = json_array(), *texts = json_object();

    for (size_t i = 0; i < judging->log.lines.count && json_array_size(list) < MAX_LISTED_ANSWERS;
         i++) {
        const struct kg_log_line *line = &judging->log.lines.items[i];
        const struct kg_call *call = &line->call->call;
        if (!has_verdicts(judging, line->call))
            continue;
        if (line->line == line->call->line && call->kind == KG_CALL_GEMM)
            json_object_set_new(problems, kg_arena_printf(&arena, "%u", line->line),
                                json_sprintf("%s: %s", kg_problem_kind(&call->problem, &arena),
                                             kg_problem_sizes(&call->problem, &arena)));
        for (size_t device = 0; device < judging->devices.count; device++) {
            struct verdict verdict = verdict_of(judging, device, line->call);
            json_array_append_new(
                list, json_pack("{sI sO sO sO}", "line", (json_int_t)line->line, "architecture",
                                shared_text(texts, judging->devices.items[device].given), "served",
                                verdict.service == KG_UNJUDGED
                                    ? json_null()
                                    : json_boolean(verdict.service == KG_SERVED),
                                "kernel", shared_text(texts, verdict.kernel)));
        }
        kg_arena_reset(&arena);
    }
    kg_arena_free(&arena);
    json_decref(texts);
    return list;
}

/* Keeps the GEMMs that can be judged, and reports the others. Gives the summary's counts. */
static json_t *sort_out_calls(struct judging *judging)
{
    struct kg_check *check = judging->library->check;
    json_int_t own = 0, others = 0;

    for (size_t i = 0; i < judging->log.calls.count; i++) {
        const struct kg_logged_call *logged = judging->log.calls.items[i];
        const struct kg_call *call = &logged->call;
        struct kg_where where = { judging->path, logged->line, .subject = call->why };
        if (!is_for_library(judging, call)) {
            others++;
            continue;
        }
        own++;
        if (call->kind == KG_CALL_GEMM)
            KG_PUSH(check->arena, &judging->gemms, logged);
        else if (call->kind == KG_CALL_UNREADABLE)
            kg_check_report(check, &kg_library_rules[KG_WORKLOAD_BAD_LINE], &where, "%s",
                            call->why);
        else
            kg_check_report(check, &kg_library_rules[KG_WORKLOAD_UNJUDGED], &where,
                            "kernelgate does not know how the runtime chooses a kernel for %s",
                            call->why);
    }
    KG_SORT(&judging->gemms, compare_calls);
    return json_pack("{ss sI sI sI}", "library", judging->product, "gemms", own, "other_library",
                     others, "other_lines", (json_int_t)judging->log.other_lines);
}

static enum kg_result read_log(const struct kg_tree *file, struct kg_arena *arena,
                               struct kg_log *log, struct kg_error *err)
{
    struct kg_byte_source source = { 0 };
    struct kg_stream stream;

    if (kg_tree_open(file, ".", &source.fd, &source.size, err) != KG_OK)
        return KG_FAILED;
    kg_stream_open(&stream, &source);
    enum kg_result result = kg_log_read(&stream, arena, log, err);
    kg_stream_close(&stream);
    close(source.fd);
    return result;
}

enum kg_result kg_workload_judge(struct kg_library *library, struct kg_error *err)
{
    struct kg_check *check = library->check;
    struct judging judging = { .library = library };

    if (!library->workload) {
        for (enum kg_library_rule rule = KG_WORKLOAD_UNSERVED; rule <= KG_WORKLOAD_BAD_LINE; rule++)
            kg_library_skip(library, rule, NULL);
        return KG_OK;
    }
    judging.product = product_of(library);
    judging.path = kg_tree_name(library->workload);
    if (read_log(library->workload, check->arena, &judging.log, err) != KG_OK)
        return kg_error_set(err, "cannot use the workload %s: %s", judging.path, err->message);
    json_t *about = sort_out_calls(&judging), *problems = json_object();
    judging.devices = kg_select_devices(library);
    judging.verdicts =
        kg_arena_alloc(check->arena, judging.devices.count, sizeof(struct verdict *));
    if (judging.gemms.count > 0)
        kg_select_for_each(library, &judging.devices, ask_device, &judging);
    for (size_t i = 0; i < judging.devices.count; i++) {
        if (!judging.verdicts[i])
            ask_device(&judging, i, NULL, check->arena);
    }
    json_object_set_new(check->summary, "workload", list_answers(&judging, problems));
    json_object_update_new(
        about, json_pack("{so so}", "gpus", count_verdicts(&judging), "problems", problems));
    json_object_set_new(check->summary, "workload_log", about);
    if (judging.devices.count == 0 && judging.gemms.count > 0)
        kg_check_report(check, &kg_library_rules[KG_WORKLOAD_UNJUDGED],
                        &(struct kg_where){ .path = judging.path },
                        "the library has a master for no GPU");
    return KG_OK;
}
