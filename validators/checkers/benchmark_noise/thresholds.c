#include "validators/checkers/benchmark_noise/private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "validators/formats/yaml/yaml.h"

/* Each entry is tried against every pattern, whereas any number of exact names cost one look-up. */
enum { MAX_PATTERNS = 1000, MAX_FILE_BYTES = 16 << 20 };

static const char expected_line[] = "expected lines such as \"BM_copy/*\": 2.5, with the quotes";

double kg_noise_threshold_parse(const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_decimal = *text && !*end && strchr("0123456789.", *text) && !strpbrk(text, "xX");

    return is_decimal && isfinite(percent) ? percent : NAN;
}

static enum kg_result add(struct kg_noise_thresholds *thresholds, const struct kg_member *member,
                          struct kg_arena *arena, struct kg_error *err)
{
    const struct kg_node *key = &member->key, *value = &member->value;
    char *name = kg_node_text(arena, key), *number = kg_node_text(arena, value);
    struct kg_noise_pattern pattern = { .percent =
                                            number ? kg_noise_threshold_parse(number) : NAN };

    if (!name || !*name)
        return kg_error_at(err, key->line, key->column, "the name is missing; %s", expected_line);
    if (isnan(pattern.percent))
        return kg_error_at(err, key->line, key->column,
                           "the threshold is not a number of 0 or more with no sign or unit; %s",
                           expected_line);
    if (!strchr(name, '*')) {
        kg_map_put(&thresholds->by_name, arena, name,
                   kg_arena_copy(arena, &pattern.percent, sizeof pattern.percent));
        return KG_OK;
    }
    if (thresholds->patterns.count == MAX_PATTERNS)
        return kg_error_at(err, key->line, key->column, "more than %d names have a *",
                           MAX_PATTERNS);
    for (const char *piece; (piece = strsep(&name, "*"));)
        KG_PUSH(arena, &pattern.pieces, piece);
    KG_PUSH(arena, &thresholds->patterns, pattern);
    return KG_OK;
}

static enum kg_result parse(const struct kg_buffer *text, struct kg_arena *arena,
                            struct kg_noise_thresholds *thresholds, struct kg_error *err)
{
    struct kg_yaml_options options = { 0 };
    struct kg_document document;

    if (kg_yaml_load(text->data, text->length, options, arena, &document, err) != KG_OK)
        return kg_error_at(err, err->line, err->column, "%s; %s", err->message, expected_line);
    const struct kg_node *root = document.root, *repeat = document.duplicate_key;
    if (kg_node_type(root) == KG_NULL)
        return KG_OK;
    if (!kg_node_is_map(root))
        return kg_error_at(err, root->line, root->column, "%s", expected_line);
    if (repeat)
        return kg_error_at(err, repeat->line, repeat->column, "this name is given twice");
    for (size_t i = 0; i < root->size; i++) {
        if (add(thresholds, &root->members[i], arena, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

enum kg_result kg_noise_thresholds_load(const struct kg_tree *file, struct kg_arena *arena,
                                        struct kg_noise_thresholds *thresholds,
                                        struct kg_error *err)
{
    struct kg_buffer text = { 0 };
    enum kg_result result = kg_tree_read(file, ".", MAX_FILE_BYTES, &text, err);

    if (result != KG_OK)
        result = kg_error_set(err, "the noise-thresholds file cannot be read: %s", err->message);
    else if (parse(&text, arena, thresholds, err) != KG_OK)
        result =
            kg_error_set(err, "line %u of the noise-thresholds file: %s", err->line, err->message);
    kg_buffer_free(&text);
    return result;
}

static bool matches(const struct kg_texts *pieces, const char *name)
{
    if (!kg_text_starts_with(name, pieces->items[0]))
        return false;
    const char *rest = name + strlen(pieces->items[0]);
    for (size_t i = 1; i + 1 < pieces->count; i++) {
        const char *found = strstr(rest, pieces->items[i]);
        if (!found)
            return false;
        rest = found + strlen(pieces->items[i]);
    }
    return kg_text_ends_with(rest, pieces->items[pieces->count - 1]);
}

double kg_noise_thresholds_find(const struct kg_noise_thresholds *thresholds,
                                const char *const *names, size_t count)
{
    for (size_t i = 0; thresholds->by_name.count && i < count; i++) {
        const double *percent = kg_map_get(&thresholds->by_name, names[i]);
        if (percent)
            return *percent;
    }
    for (size_t i = 0; i < thresholds->patterns.count; i++) {
        const struct kg_noise_pattern *pattern = &thresholds->patterns.items[i];
        for (size_t j = 0; j < count; j++) {
            if (matches(&pattern->pieces, names[j]))
                return pattern->percent;
        }
    }
    return NAN;
}
