#include "validators/engine/model/presence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "validators/base/text.h"

enum { HASH_DIGITS = 8 };

/* The path is the upper half, so the keys of one file sort together. */
uint64_t kg_presence_key(const char *path, uint32_t subject)
{
    return (uint64_t)kg_digest_short(path) << 32 | subject;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool has(struct kg_presence *presence, uint64_t key)
{
    if (!presence->sorted)
        KG_SORT(presence, by_value);
    presence->sorted = true;
    return presence->count && bsearch(&key, presence->items, presence->count, sizeof key, by_value);
}

bool kg_presence_has(struct kg_presence *presence, const char *path, uint32_t subject)
{
    return has(presence, kg_presence_key(path, subject));
}

bool kg_presence_lacks_file(struct kg_presence *presence, const char *path)
{
    return presence->count && !kg_presence_has(presence, path, KG_PRESENCE_FILE);
}

bool kg_presence_lacks_subject(struct kg_presence *presence, const char *path, uint32_t subject)
{
    return kg_presence_has(presence, path, KG_PRESENCE_LISTED) &&
           !kg_presence_has(presence, path, subject);
}

bool kg_presence_has_files_of(struct kg_presence *presence, const struct kg_presence *other)
{
    for (size_t i = 0; i < other->count; i++) {
        if ((uint32_t)other->items[i] == KG_PRESENCE_FILE && !has(presence, other->items[i]))
            return false;
    }
    return other->count;
}

static void add(struct kg_presence *presence, uint64_t key, struct kg_arena *arena)
{
    KG_PUSH(arena, presence, key);
    presence->sorted = false;
}

static void add_subjects(struct kg_presence *presence, const struct kg_findings *findings,
                         struct kg_arena *arena)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct kg_finding *finding = &findings->items[i];
        if (*finding->subject)
            add(presence, kg_presence_key(finding->path, kg_digest_short(finding->subject)), arena);
    }
}

static struct kg_presence keys_to_keep(const struct kg_presence *presence,
                                       const struct kg_findings *findings, struct kg_arena *arena)
{
    struct kg_presence kept = { 0 }, faulty_files = { 0 }, named = { 0 };

    add_subjects(&named, findings, arena);
    for (size_t i = 0; i < findings->count; i++) {
        const struct kg_finding *finding = &findings->items[i];
        uint64_t file = kg_presence_key(finding->path, KG_PRESENCE_FILE);
        bool is_repeat = faulty_files.count && faulty_files.items[faulty_files.count - 1] == file;
        if (finding->severity == KG_ERROR && !is_repeat)
            add(&faulty_files, file, arena);
    }
    for (size_t i = 0; i < presence->count; i++) {
        uint64_t key = presence->items[i], file = key >> 32 << 32;
        if (key == file || (has(&faulty_files, file) && !has(&named, key)))
            add(&kept, key, arena);
    }
    KG_SORT(&kept, by_value);
    return kept;
}

/* Each file is a word: its hash, and if its subjects are listed, a colon and their hashes. */
const char *kg_presence_encode(const struct kg_presence *presence,
                               const struct kg_findings *findings, struct kg_arena *arena)
{
    struct kg_presence kept = keys_to_keep(presence, findings, arena);
    struct kg_buffer text = { 0 };

    for (size_t i = 0; i < kept.count; i++) {
        uint32_t file = (uint32_t)(kept.items[i] >> 32), subject = (uint32_t)kept.items[i];
        if (i == 0 || kept.items[i - 1] >> 32 != file)
            kg_buffer_printf(&text, "%s%08" PRIx32, i ? " " : "", file);
        if (subject == KG_PRESENCE_FILE || (i && kept.items[i - 1] == kept.items[i]))
            continue;
        if (subject == KG_PRESENCE_LISTED)
            kg_buffer_putc(&text, ':');
        else
            kg_buffer_printf(&text, "%08" PRIx32, subject);
    }
    return kept.count ? kg_buffer_finish(&text, arena) : NULL;
}

static bool take_hash(const char **text, uint64_t *hash)
{
    char digits[HASH_DIGITS + 1] = "";

    memccpy(digits, *text, '\0', HASH_DIGITS);
    if (strspn(digits, "0123456789abcdef") != HASH_DIGITS)
        return false;
    *hash = strtoull(digits, NULL, 16);
    *text += HASH_DIGITS;
    return true;
}

void kg_presence_decode(struct kg_presence *presence, const char *text, struct kg_arena *arena)
{
    size_t before = presence->count;

    for (uint64_t file, subject; text && take_hash(&text, &file); text += *text == ' ') {
        add(presence, file << 32 | KG_PRESENCE_FILE, arena);
        if (*text != ':')
            continue;
        add(presence, file << 32 | KG_PRESENCE_LISTED, arena);
        for (text++; take_hash(&text, &subject);)
            add(presence, file << 32 | subject, arena);
    }
    if (text && *text)
        presence->count = before;
}

struct kg_presence kg_presence_complete(const struct kg_presence *decoded,
                                        const struct kg_findings *findings, struct kg_arena *arena)
{
    struct kg_presence complete = { 0 };

    for (size_t i = 0; i < decoded->count; i++)
        add(&complete, decoded->items[i], arena);
    if (complete.count)
        add_subjects(&complete, findings, arena);
    return complete;
}
