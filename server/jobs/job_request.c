#include "server/jobs/job_request.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "server/files.h"
#include "validators/base/digest.h"
#include "validators/base/path.h"
#include "validators/engine/model/checker_options.h"
#include "validators/input/packing.h"
#include "validators/report/json.h"

static json_t *setting_to_json(const struct kg_setting *setting)
{
    return json_pack("{ss? ss? ss? ss?}", "name", setting->name, "value", setting->value,
                     "boundary", setting->place.boundary, "path", setting->place.path);
}

bool kg_job_request_save(const struct kg_job_request *request, const char *path,
                         struct kg_arena *arena)
{
    json_t *settings = json_array(), *parts = json_array();
    struct kg_buffer text = { 0 };
    bool whole = true;

    for (size_t i = 0; i < request->settings.count; i++)
        whole &= json_array_append_new(settings, setting_to_json(&request->settings.items[i])) == 0;
    for (size_t i = 0; i < request->files.count; i++)
        whole &= json_array_append_new(parts, json_string(request->files.items[i])) == 0;
    json_t *json =
        json_pack("{ss ss? ss? so ss? so so}", "checker", request->checker, "suite", request->suite,
                  "testbed", request->testbed, "settings", settings, "target", request->target,
                  "path", setting_to_json(&request->path), "parts", parts);
    /* A link may have led to a name that is not UTF-8. */
    if (!json || !whole) {
        json_decref(json);
        errno = EILSEQ;
        return false;
    }
    kg_json_append(&text, json);
    return kg_files_create(path, kg_buffer_finish(&text, arena));
}

static const char *text_at(const json_t *object, const char *key, struct kg_arena *arena)
{
    return kg_arena_strdup(arena, json_string_value(json_object_get(object, key)));
}

static struct kg_setting setting_from(const json_t *json, struct kg_arena *arena)
{
    return (struct kg_setting){ text_at(json, "name", arena), text_at(json, "value", arena),
                                .place = { text_at(json, "boundary", arena),
                                           text_at(json, "path", arena), NULL } };
}

enum kg_result kg_job_request_load(struct kg_job_request *request, const char *path,
                                   struct kg_arena *arena, struct kg_error *err)
{
    json_t *json = json_load_file(path, 0, NULL), *item;
    size_t i;

    *request =
        (struct kg_job_request){ .checker = text_at(json, "checker", arena),
                                 .suite = text_at(json, "suite", arena),
                                 .testbed = text_at(json, "testbed", arena),
                                 .target = text_at(json, "target", arena),
                                 .path = setting_from(json_object_get(json, "path"), arena) };
    json_array_foreach(json_object_get(json, "settings"), i, item)
        KG_PUSH(arena, &request->settings, setting_from(item, arena));
    json_array_foreach(json_object_get(json, "parts"), i, item)
        KG_PUSH(arena, &request->files, kg_arena_strdup(arena, json_string_value(item)));
    json_decref(json);
    return request->checker
               ? KG_OK
               : kg_error_set(err, "the request is no longer in the spool; send it again");
}

const char *kg_job_request_target_name(const struct kg_job_request *request, struct kg_arena *arena)
{
    const char *target = request->target ? request->target : "";

    if (!request->path.value)
        return target;
    return kg_path_normalise(arena, kg_path_join(arena, request->path.value, target));
}

const char *kg_job_request_narrowing(const struct kg_job_request *request, struct kg_arena *arena)
{
    struct kg_texts parts = { 0 };
    struct kg_error unused;

    for (size_t i = 0; i < request->settings.count; i++) {
        const struct kg_setting *setting = &request->settings.items[i];
        const struct kg_option *option = kg_checker_option(NULL, setting->name);
        const char *value = kg_option_normalise(option, setting->value, arena, &unused);
        if (option->narrows && value && !kg_text_equal(value, option->default_value))
            KG_PUSH(arena, &parts, kg_arena_printf(arena, "%s=%s", option->name, value));
    }
    kg_text_sort_unique(&parts);
    return kg_text_join(arena, &parts, " ");
}

/* An archive's name often holds a version or a date, and history pays it no heed either. */
static const char *subject_of(const struct kg_job_request *request, struct kg_arena *arena)
{
    const char *target = kg_job_request_target_name(request, arena);

    if (request->suite)
        return request->suite;
    if (*target || request->files.count != 1 || kg_packing_names_archive(request->files.items[0]))
        return target;
    return request->files.items[0];
}

/* The digest is cut short, since a name in it may be a secret that nothing has masked yet. */
int64_t kg_job_request_identity(const struct kg_job_request *request, const char *project,
                                const char *branch, struct kg_arena *arena)
{
    const char *labels[] = { project,
                             branch,
                             request->checker,
                             request->testbed ? request->testbed : "",
                             subject_of(request, arena),
                             kg_job_request_narrowing(request, arena) };
    struct kg_buffer all = { 0 };
    char hex[KG_SHA256_HEX_SIZE];

    for (size_t i = 0; i < KG_COUNT(labels); i++)
        kg_buffer_append(&all, labels[i], strlen(labels[i]) + 1);
    kg_digest_sha256_hex(hex, all.data, all.length);
    kg_buffer_free(&all);
    return strtoll(kg_arena_strndup(arena, hex, 8), NULL, 16);
}
