#include "validators/checkers/nki_dataset/family/private.h"

#include <string.h>

#include "validators/formats/equality.h"
#include "validators/formats/number.h"

#define REPORT(manifest, rule, node, ...)                                                          \
    kg_nki_report((manifest)->family, rule, (manifest)->name, node, __VA_ARGS__)

/* A message names this many items, which shows what is wrong and fits one line. */
enum { MAX_NAMED = 10 };

static const char workspace[] = "workspace:";

static const struct {
    const char *origin_start, *source;
} sources[] = {
    { "https://github.com/aws-neuron/", "nki-lib" },
    { "https://huggingface.co/", "hugging-face" },
    { "https://github.com/jimburtoft/", "jburtoft" },
    { workspace, "jburtoft" },
};

static const char *describe(const struct kg_nki_manifest *manifest, const struct kg_node *node)
{
    return kg_node_describe(manifest->family->arena, node);
}

static void skip(const struct kg_nki_manifest *manifest, enum kg_nki_rule first,
                 enum kg_nki_rule last)
{
    kg_nki_skip(manifest->family, manifest->name, first, last);
}

void kg_nki_report_malformed(const struct kg_nki_manifest *manifest, const char *field,
                             const struct kg_node *found, const char *expected)
{
    REPORT(manifest, KG_NKI_MALFORMED, found, "%s must be %s; found %s", field, expected,
           describe(manifest, found));
}

/* An absent section reads as an empty one. NULL, after a finding, if it is no mapping. */
static const struct kg_node *section(const struct kg_nki_manifest *manifest, const char *key)
{
    static const struct kg_node empty = { .tag = KG_MAP };
    const struct kg_node *node = kg_node_get(manifest->root, key);

    if (!node || kg_node_is_map(node))
        return node ? node : &empty;
    kg_nki_report_malformed(manifest, key, node, "a mapping");
    return NULL;
}

static void check_identity(const struct kg_nki_manifest *manifest)
{
    struct kg_arena *arena = manifest->family->arena;
    const char *family = manifest->family->name;
    const char *const fields[][2] = {
        { "id", family ? kg_arena_printf(arena, "%s/%s", family, manifest->version) : NULL },
        { "family", family },
        { "version", manifest->version },
    };
    const struct kg_node *first = NULL;
    struct kg_texts faults = { 0 };

    for (size_t i = 0; i < KG_COUNT(fields); i++) {
        const struct kg_node *node = kg_node_get(manifest->root, fields[i][0]);
        if (!fields[i][1] || kg_node_is_text(node, fields[i][1]))
            continue;
        first = first ? first : node;
        KG_PUSH(arena, &faults,
                kg_arena_printf(arena, "%s is %s, not '%s'", fields[i][0], describe(manifest, node),
                                fields[i][1]));
    }
    if (faults.count)
        REPORT(manifest, KG_NKI_MANIFEST_IDENTITY, first, "%s", kg_text_join(arena, &faults, "; "));
    else if (!family)
        skip(manifest, KG_NKI_MANIFEST_IDENTITY, KG_NKI_MANIFEST_IDENTITY);
}

static void check_order(const struct kg_nki_manifest *manifest)
{
    struct kg_nki_family *family = manifest->family;
    const struct kg_node *order = kg_node_get(manifest->root, "order");

    if (!kg_nki_is_scalar(order)) {
        kg_nki_report_malformed(manifest, "order", order, "a scalar");
        kg_nki_skip(family, ".", KG_NKI_DUPLICATE_ORDER, KG_NKI_DUPLICATE_ORDER);
        return;
    }
    void **earlier = kg_nki_slot(family, &family->orders, order);
    if (*earlier)
        REPORT(manifest, KG_NKI_DUPLICATE_ORDER, order, "order is %s, as in version '%s'",
               describe(manifest, order), (const char *)*earlier);
    else
        *earlier = (void *)manifest->version;
}

static void check_digests(const struct kg_nki_manifest *manifest, const struct kg_node *port,
                          const struct kg_node *provenance)
{
    const struct kg_node *recorded = kg_node_get(port, "kernel_sha256");
    const struct kg_node *source = kg_node_get(provenance, "source_sha256");
    const struct kg_node *status = kg_node_get(port, "status");

    if (!manifest->kernel_digest)
        skip(manifest, KG_NKI_KERNEL_HASH, KG_NKI_KERNEL_HASH);
    else if (!kg_node_is_text(recorded, manifest->kernel_digest))
        REPORT(manifest, KG_NKI_KERNEL_HASH, recorded ? recorded : port,
               "port.kernel_sha256 is %s, but kernel.py has the digest %s",
               describe(manifest, recorded), manifest->kernel_digest);
    if (!provenance)
        skip(manifest, KG_NKI_VERBATIM_HASH, KG_NKI_VERBATIM_HASH);
    else if (kg_node_is_text(status, "verbatim") &&
             !kg_equality_holds(recorded, source, KG_AS_PYTHON))
        REPORT(manifest, KG_NKI_VERBATIM_HASH, status,
               "port.kernel_sha256 is %s, but provenance.source_sha256 is %s",
               describe(manifest, recorded), describe(manifest, source));
}

static void check_notes(const struct kg_nki_manifest *manifest, const struct kg_node *port)
{
    const struct kg_node *status = kg_node_get(port, "status"), *notes = kg_node_get(port, "notes");

    if (kg_node_is_text(status, "verbatim") && kg_node_truthy(notes))
        REPORT(manifest, KG_NKI_VERBATIM_NOTES, notes,
               "port.status is verbatim, but port.notes is not empty");
    if (kg_node_is_text(status, "ported") && !kg_node_truthy(notes))
        REPORT(manifest, KG_NKI_PORTED_NOTES, status, "port.status is ported, but port.notes is %s",
               describe(manifest, notes));
}

static void check_jit(const struct kg_nki_manifest *manifest, const struct kg_node *function)
{
    struct kg_arena *arena = manifest->family->arena;
    struct kg_texts others = { 0 };
    bool is_jit = false;

    for (size_t i = 0; i < manifest->kernel->jit_functions.count; i++) {
        const struct kg_python_jit *jit = &manifest->kernel->jit_functions.items[i];
        bool is_entry = kg_node_is_text(function, jit->name);
        if (is_entry && !jit->nested && !jit->foreign)
            return;
        is_jit |= is_entry;
        if (others.count < MAX_NAMED)
            KG_PUSH(arena, &others, jit->name);
    }
    if (is_jit)
        REPORT(manifest, KG_NKI_DOUBTFUL_ENTRY, function,
               "%s has no definition that is both at top level and decorated with nki.jit",
               describe(manifest, function));
    else
        REPORT(manifest, KG_NKI_ENTRY_NOT_JIT, function,
               "entry.function is %s; jit functions in kernel.py: %s", describe(manifest, function),
               others.count ? kg_text_join(arena, &others, ", ") : "none");
}

static void check_entry(const struct kg_nki_manifest *manifest)
{
    const struct kg_node *entry = section(manifest, "entry");
    const struct kg_node *function = kg_node_get(entry, "function");

    if (!kg_nki_is_scalar(function))
        kg_nki_report_malformed(manifest, "entry.function", function, "a scalar");
    if (entry && kg_nki_is_scalar(function) && manifest->kernel)
        check_jit(manifest, function);
    else
        skip(manifest, KG_NKI_ENTRY_NOT_JIT, KG_NKI_DOUBTFUL_ENTRY);
}

static bool is_list_of_scalars(const struct kg_node *node)
{
    for (size_t i = 0; kg_node_is_list(node) && i < node->size; i++) {
        if (!kg_nki_is_scalar(&node->items[i]))
            return false;
    }
    return kg_node_is_list(node);
}

static void check_shape_ids(const struct kg_nki_manifest *manifest, const struct kg_node *ids)
{
    struct kg_nki_family *family = manifest->family;
    KG_VECTOR(struct kg_node) unknown = { 0 };

    for (size_t i = 0; i < ids->size; i++) {
        if (!*kg_nki_slot(family, family->shapes, &ids->items[i]))
            KG_PUSH(family->arena, &unknown, ids->items[i]);
    }
    struct kg_node list = { .tag = KG_LIST, .items = unknown.items, .size = unknown.count };
    if (unknown.count)
        REPORT(manifest, KG_NKI_UNKNOWN_SHAPE, unknown.items, "family.yaml lacks the shapes %s",
               describe(manifest, &list));
}

static void check_shapes(const struct kg_nki_manifest *manifest)
{
    const struct kg_node *shapes = kg_node_get(manifest->root, "shapes");
    bool is_string = kg_node_type(shapes) == KG_STRING;

    if (!kg_node_truthy(shapes) || kg_node_is_text(shapes, "all"))
        return;
    bool is_usable = is_string || is_list_of_scalars(shapes);
    if (!is_usable)
        kg_nki_report_malformed(manifest, "shapes", shapes, "'all' or a list of ids");
    if (!is_usable || !manifest->family->shapes)
        skip(manifest, KG_NKI_UNKNOWN_SHAPE, KG_NKI_UNKNOWN_SHAPE);
    else if (is_string)
        REPORT(manifest, KG_NKI_UNKNOWN_SHAPE, shapes,
               "shapes is %s; expected 'all' or a list of ids", describe(manifest, shapes));
    else
        check_shape_ids(manifest, shapes);
}

static const char *source_of(const char *origin)
{
    for (size_t i = 0; i < KG_COUNT(sources); i++) {
        if (kg_text_starts_with(origin, sources[i].origin_start))
            return sources[i].source;
    }
    return strcmp(origin, "unpublished") == 0 ? "jburtoft" : NULL;
}

static void check_origin(const struct kg_nki_manifest *manifest, const struct kg_node *provenance)
{
    const struct kg_node *node = kg_node_get(provenance, "origin");
    const struct kg_node *source = kg_node_get(provenance, "source");
    const char *origin = node ? kg_node_string(manifest->family->arena, node) : "";

    if (!origin) {
        kg_nki_report_malformed(manifest, "provenance.origin", node, "a string");
        skip(manifest, KG_NKI_SOURCE_ORIGIN, KG_NKI_WORKSPACE_ORIGIN);
        return;
    }
    const char *expected = source_of(origin);
    if (expected ? !kg_node_is_text(source, expected) : source && kg_node_type(source) != KG_NULL)
        REPORT(manifest, KG_NKI_SOURCE_ORIGIN, source ? source : node,
               "provenance.source is %s, but this origin calls for %s", describe(manifest, source),
               expected ? expected : "none");
    if (kg_text_starts_with(origin, workspace))
        REPORT(manifest, KG_NKI_WORKSPACE_ORIGIN, node, "provenance.origin starts with '%s'",
               workspace);
}

static void check_license(const struct kg_nki_manifest *manifest, const struct kg_node *provenance)
{
    const struct kg_node *license = kg_node_get(provenance, "license");

    if (!license || kg_node_is_text(license, "TBD"))
        REPORT(manifest, KG_NKI_LICENSE_TBD, license ? license : provenance,
               "provenance.license is %s", describe(manifest, license));
}

void kg_nki_check_manifest(const struct kg_nki_manifest *manifest)
{
    const struct kg_node *port = section(manifest, "port");
    const struct kg_node *provenance = section(manifest, "provenance");

    check_identity(manifest);
    check_order(manifest);
    check_entry(manifest);
    check_shapes(manifest);
    if (port) {
        check_digests(manifest, port, provenance);
        check_notes(manifest, port);
    } else {
        skip(manifest, KG_NKI_KERNEL_HASH, KG_NKI_PORTED_NOTES);
    }
    if (provenance) {
        check_origin(manifest, provenance);
        check_license(manifest, provenance);
    } else {
        skip(manifest, KG_NKI_SOURCE_ORIGIN, KG_NKI_LICENSE_TBD);
    }
}
