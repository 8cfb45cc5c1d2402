#include "validators/checkers/tensile_logic/file/private.h"

#include <inttypes.h>

#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/checkers/tensile_logic/selection/folders.h"

KG_PRINTF(4)
static void report(struct kg_logic_context *ctx, enum kg_logic_rule rule, const struct kg_node *at,
                   const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct kg_logic_fault fault = { rule, kg_arena_vprintf(ctx->arena, format, arguments),
                                    at ? at->line : 0 };
    va_end(arguments);
    kg_logic_report(ctx, fault, (struct kg_where){ 0 });
}

/* Whether both names start with an architecture, and those differ. Either may be NULL. */
static bool are_different_gpus(const char *a, const char *b)
{
    size_t length = a ? kg_logic_folders_architecture_length(a) : 0;
    size_t other = b ? kg_logic_folders_architecture_length(b) : 0;

    return length && other && (length != other || strncmp(a, b, length) != 0);
}

static void check_architecture(struct kg_logic_context *ctx)
{
    const struct kg_logic_document *document = &ctx->document;
    const char *architecture = kg_node_string(ctx->arena, document->architecture);
    const char *folder = kg_logic_folders_architecture(&ctx->folders);
    const char *schedule = kg_node_string(ctx->arena, document->schedule);
    const char *scheduled = schedule ? kg_map_get(&ctx->tables->schedules, schedule) : NULL;

    if (are_different_gpus(architecture, folder))
        report(ctx, KG_LOGIC_ARCHITECTURE_FOLDER, document->architecture,
               "the header says %s, and the file lies in the folder %s", architecture, folder);
    if (are_different_gpus(architecture, scheduled ? scheduled : schedule))
        report(ctx, KG_LOGIC_SCHEDULE, document->schedule,
               "the schedule %s is for %s, and the architecture is %s", schedule,
               scheduled ? scheduled : schedule, architecture);
}

static void check_cu_count(struct kg_logic_context *ctx)
{
    const struct kg_logic_document *document = &ctx->document;
    const char *architecture = kg_node_string(ctx->arena, document->architecture);
    bool names_gpu = architecture && kg_logic_folders_architecture_length(architecture);
    int64_t cus = kg_logic_folders_cus(&ctx->folders);

    if (cus && !kg_logic_value_equals(document->cu_count, cus))
        report(ctx, KG_LOGIC_CU_FOLDER,
               document->cu_count ? document->cu_count : document->architecture,
               "the folder is for %" PRId64 " CUs, and the header's CUCount is %s%s", cus,
               kg_node_describe(ctx->arena, document->cu_count),
               kg_node_truthy(document->cu_count) || !names_gpu
                   ? ""
                   : ", so this tuning is offered to GPUs with any number");
}

static bool suits_folder(const char *type, const char *folder)
{
    if (strcmp(folder, "Origami") == 0 || strcmp(type, "Prediction") == 0)
        return strcmp(folder, "Origami") == 0 && strcmp(type, "Prediction") == 0;
    if (strcmp(type, "Matching") == 0)
        return strcmp(folder, "FreeSize") != 0 && strcmp(folder, "Prediction") != 0;
    return strcmp(type, folder) == 0;
}

static void check_library_type(struct kg_logic_context *ctx)
{
    const char *type = kg_node_string(ctx->arena, ctx->document.library_type);
    const char *folder = kg_logic_folders_library_type(&ctx->folders);

    if (type && folder && !suits_folder(type, folder))
        report(ctx, KG_LOGIC_TYPE_FOLDER, ctx->document.library_type,
               "the library type is %s, and the file lies in the folder %s", type, folder);
}

static void check_overlay_header(struct kg_logic_context *ctx)
{
    const struct kg_node *schedule = ctx->document.schedule,
                         *architecture = ctx->document.architecture;
    bool has_schedule = kg_node_is_text(schedule, KG_LOGIC_OVERLAY_NAME);

    if (!kg_logic_folders_in_overlay(&ctx->folders)) {
        /* A file that came with no folder at all may have been in the overlay. */
        if (has_schedule && ctx->folders.count > 0)
            report(ctx, KG_LOGIC_OVERLAY, schedule,
                   "the schedule is " KG_LOGIC_OVERLAY_NAME
                   ", and the file lies outside asm_full/" KG_LOGIC_OVERLAY_NAME);
    } else if (!has_schedule || !kg_node_is_text(architecture, "gfx1250")) {
        report(ctx, KG_LOGIC_OVERLAY, has_schedule ? architecture : schedule,
               "the schedule is %s and the architecture %s; expected '" KG_LOGIC_OVERLAY_NAME
               "' and 'gfx1250' in this folder",
               kg_node_describe(ctx->arena, schedule), kg_node_describe(ctx->arena, architecture));
    }
}

void kg_logic_placement_check(struct kg_logic_context *ctx)
{
    check_architecture(ctx);
    check_cu_count(ctx);
    check_library_type(ctx);
    check_overlay_header(ctx);
}
