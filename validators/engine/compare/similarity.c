#include <string.h>

#include "validators/base/buffer.h"
#include "validators/engine/compare/private.h"

size_t kg_similarity_of_names(const char *a, const char *b)
{
    size_t length_a = strlen(a), length_b = strlen(b), start = 0, end = 0;
    size_t shorter = length_a < length_b ? length_a : length_b;

    while (start < shorter && a[start] == b[start])
        start++;
    while (start + end < shorter && a[length_a - 1 - end] == b[length_b - 1 - end])
        end++;
    return start + end;
}

/* The names of kernels and files have underscores, slashes or an extension. */
static bool is_name(const char *word, size_t length, const struct kg_finding *finding)
{
    const char *file = strrchr(finding->path, '/');

    file = file ? file + 1 : finding->path;
    return memchr(word, '_', length) || memchr(word, '/', length) ||
           (length == strlen(finding->subject) && memcmp(word, finding->subject, length) == 0) ||
           (length == strlen(file) && memcmp(word, file, length) == 0);
}

const char *kg_similarity_wording(const struct kg_finding *finding, struct kg_arena *arena)
{
    static const char between_words[] = " ,;:()'\"";
    char *wording = kg_arena_alloc(arena, strlen(finding->rule) + strlen(finding->message) + 3, 1);
    char *end = stpcpy(wording, finding->rule);

    for (const char *word = finding->message; *word; word += strspn(word, between_words)) {
        size_t length = strcspn(word, between_words);
        if (length > 0 && !is_name(word, length, finding)) {
            *end++ = ' ';
            end = mempcpy(end, word, length);
        }
        word += length;
    }
    return wording;
}

const char *kg_similarity_position(const struct kg_finding *finding, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%u:%u\n%s", finding->line, finding->column,
                           kg_similarity_wording(finding, arena));
}

const char *kg_similarity_subject(const struct kg_finding *finding, struct kg_arena *arena)
{
    return *finding->subject ? kg_arena_printf(arena, "%s\n%s", finding->rule, finding->subject)
                             : NULL;
}
