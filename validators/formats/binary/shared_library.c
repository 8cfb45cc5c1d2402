#include "validators/formats/binary/shared_library.h"

#include <elf.h>
#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "validators/formats/binary/code_object.h"

/* rocBLAS has about 1 MB. */
enum { MAX_STRINGS_BYTES = 64 << 20 };

struct reading {
    int fd;
    uint64_t size;
    Elf64_Ehdr elf;
    struct kg_buffer strings;
    struct kg_error *err;
};

static enum kg_result require_within(const struct reading *reading, uint64_t offset,
                                     uint64_t length, const char *what)
{
    if (kg_range_fits(offset, length, reading->size))
        return KG_OK;
    return kg_error_set(reading->err, "it is cut short: its %" PRIu64 " bytes end before %s does",
                        reading->size, what);
}

static enum kg_result read_at(const struct reading *reading, uint64_t offset, void *bytes,
                              size_t length, const char *what)
{
    if (require_within(reading, offset, length, what) != KG_OK)
        return KG_FAILED;
    if (pread(reading->fd, bytes, length, (off_t)offset) != (ssize_t)length)
        return kg_error_set(reading->err, "%s could not be read", what);
    return KG_OK;
}

static enum kg_result read_header(struct reading *reading)
{
    const Elf64_Ehdr *elf = &reading->elf;
    Elf64_Phdr segment = { 0 };

    if (reading->size == 0)
        return kg_error_set(reading->err, "the file has 0 bytes");
    if (read_at(reading, 0, &reading->elf, sizeof *elf, "an ELF header") != KG_OK)
        return KG_FAILED;
    if (memcmp(elf->e_ident, ELFMAG "\2\1", SELFMAG + 2) != 0 || le16toh(elf->e_type) != ET_DYN ||
        (elf->e_phnum && le16toh(elf->e_phentsize) != sizeof segment))
        return kg_error_set(reading->err, "it is not a 64-bit little-endian ELF shared library");
    for (size_t i = 0; i < le16toh(elf->e_phnum); i++) {
        if (read_at(reading, le64toh(elf->e_phoff) + i * sizeof segment, &segment, sizeof segment,
                    "its table of segments") != KG_OK ||
            (le32toh(segment.p_type) == PT_LOAD &&
             require_within(reading, le64toh(segment.p_offset), le64toh(segment.p_filesz),
                            "a segment") != KG_OK))
            return KG_FAILED;
    }
    return KG_OK;
}

static enum kg_result read_section(const struct reading *reading, size_t index, Elf64_Shdr *section)
{
    return read_at(reading, le64toh(reading->elf.e_shoff) + index * sizeof *section, section,
                   sizeof *section, "its table of sections");
}

static bool is_named(const struct reading *reading, const Elf64_Shdr *names,
                     const Elf64_Shdr *section, const char *name)
{
    char found[sizeof ".hip_fatbin"];

    return read_at(reading, le64toh(names->sh_offset) + le32toh(section->sh_name), found,
                   strlen(name) + 1, "a name") == KG_OK &&
           memcmp(found, name, strlen(name) + 1) == 0;
}

static enum kg_result add_strings(struct reading *reading, uint64_t offset, uint64_t length)
{
    struct kg_buffer *strings = &reading->strings;

    if (length >= MAX_STRINGS_BYTES - strings->length)
        return kg_error_set(reading->err, "its strings pass the limit of %d bytes",
                            MAX_STRINGS_BYTES);
    if (read_at(reading, offset, kg_buffer_reserve(strings, length), length, "a section") != KG_OK)
        return KG_FAILED;
    strings->length += length;
    kg_buffer_putc(strings, '\0');
    return KG_OK;
}

/* A library without a table of sections loads, and tells nothing. */
static enum kg_result read_sections(struct reading *reading, struct kg_arena *arena,
                                    struct kg_texts *targets)
{
    size_t count = le16toh(reading->elf.e_shnum);
    Elf64_Shdr names = { 0 }, section = { 0 };
    bool has_bundles = false;

    if (count > 0 && read_section(reading, le16toh(reading->elf.e_shstrndx), &names) != KG_OK)
        return KG_FAILED;
    for (size_t i = 0; i < count; i++) {
        if (read_section(reading, i, &section) != KG_OK)
            return KG_FAILED;
        uint64_t offset = le64toh(section.sh_offset), length = le64toh(section.sh_size);
        enum kg_result result = KG_OK;
        if (le32toh(section.sh_type) == SHT_NOBITS)
            continue;
        if (require_within(reading, offset, length, "a section") != KG_OK)
            return KG_FAILED;
        if (is_named(reading, &names, &section, ".rodata") ||
            is_named(reading, &names, &section, ".dynstr")) {
            result = add_strings(reading, offset, length);
        } else if (!has_bundles && is_named(reading, &names, &section, ".hip_fatbin")) {
            has_bundles = true;
            result =
                kg_code_object_targets(reading->fd, offset, length, arena, targets, reading->err);
        }
        if (result != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

enum kg_result kg_shared_library_read(int fd, uint64_t size, struct kg_arena *arena,
                                      struct kg_shared_library *library, struct kg_error *err)
{
    struct reading reading = { fd, size, .err = err };

    *library = (struct kg_shared_library){ 0 };
    enum kg_result result = read_header(&reading);
    if (result == KG_OK)
        result = read_sections(&reading, arena, &library->targets);
    kg_buffer_puts(&reading.strings, "");
    library->strings_length = reading.strings.length;
    library->strings = kg_arena_copy(arena, reading.strings.data, reading.strings.length + 1);
    kg_buffer_free(&reading.strings);
    return result;
}

static Elf64_Shdr section_at(size_t name, size_t offset, size_t length)
{
    return (Elf64_Shdr){ htole32((uint32_t)name), htole32(SHT_PROGBITS),
                         .sh_offset = htole64(offset), .sh_size = htole64(length) };
}

void kg_shared_library_write(const struct kg_shared_library *library, struct kg_buffer *out)
{
    enum { SECTIONS = 3, NAMES_AT = sizeof(Elf64_Ehdr) + SECTIONS * sizeof(Elf64_Shdr) };
    static const char names[] = "\0.rodata\0.hip_fatbin";
    const Elf64_Ehdr elf = { ELFMAG "\2\1\1", htole16(ET_DYN), .e_shoff = htole64(sizeof elf),
                             .e_shentsize = htole16(sizeof(Elf64_Shdr)),
                             .e_shnum = htole16(SECTIONS) };
    /* The reader adds the last NUL again. */
    size_t length = library->strings_length - (library->strings_length > 0);
    struct kg_buffer bundle = { 0 };

    kg_code_object_write_targets(&library->targets, &bundle);
    const Elf64_Shdr sections[SECTIONS] = {
        section_at(0, NAMES_AT, sizeof names),
        section_at(library->strings_length > 0, NAMES_AT + sizeof names, length),
        section_at(1 + sizeof ".rodata", NAMES_AT + sizeof names + length, bundle.length),
    };
    kg_buffer_append(out, &elf, sizeof elf);
    kg_buffer_append(out, sections, sizeof sections);
    kg_buffer_append(out, names, sizeof names);
    kg_buffer_append(out, library->strings, length);
    kg_buffer_append(out, bundle.data, bundle.length);
    kg_buffer_free(&bundle);
}
