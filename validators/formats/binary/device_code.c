/* libelf needs a whole decoded file in memory, so this reads a stream; docs/architecture.md has the
 * comparison. */
#include "validators/formats/binary/device_code.h"

#include <elf.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "validators/base/map.h"
#include "validators/formats/binary/msgpack.h"

/* The head is the start of the file, up to the end of its notes and dynamic symbols. The largest
 * seen has 65 MB. */
enum { MIN_HEAD_BYTES = 64 << 10, MAX_HEAD_BYTES = 512 << 20 };

/* These are from LLVM's AMDGPU guide. The xnack flags have this meaning from ABI version 2 on. */
enum { NT_AMDGPU_METADATA = 32, DESCRIPTOR_BYTES = 64, FIRST_ABI_WITH_XNACK_MODES = 2 };
enum { XNACK_FLAGS = 0x300, XNACK_FLAGS_OFF = 0x200, XNACK_FLAGS_ON = 0x300 };

static const char descriptor_suffix[] = ".kd", note_owner[] = "AMDGPU";

struct section {
    uint32_t type, link;
    uint64_t offset, size;
};

struct reading {
    struct kg_elf_reader *reader;
    struct kg_device_code *code;
    struct kg_buffer *head;
    struct kg_arena *scratch;
    KG_VECTOR(struct section) sections;
    KG_VECTOR(struct kg_kernel) parts; /* one for each symbol and each entry of a note */
    uint32_t most_lds_bytes;
    const char *most_lds;
    struct kg_error *err;
};

static enum kg_result extend_head(struct reading *reading, uint64_t end)
{
    struct kg_stream *stream = reading->reader->stream;
    size_t held = reading->head->length;

    if (end <= held)
        return KG_OK;
    if (end > MAX_HEAD_BYTES)
        return kg_error_set(reading->err, "its ELF tables end past the limit of %d bytes",
                            MAX_HEAD_BYTES);
    if (!kg_stream_seek(stream, reading->code->offset + held) ||
        !kg_stream_copy(stream, end - held, reading->head))
        return kg_error_set(reading->err, "it ends inside its ELF tables");
    return KG_OK;
}

static enum kg_result read_header(struct reading *reading, Elf64_Ehdr *elf)
{
    struct kg_error *err = reading->err;
    uint64_t size = reading->code->size;

    if (size < sizeof *elf)
        return kg_error_set(err, "%" PRIu64 " bytes are too few for an ELF header", size);
    if (extend_head(reading, MIN(size, MIN_HEAD_BYTES)) != KG_OK)
        return KG_FAILED;
    memcpy(elf, reading->head->data, sizeof *elf);
    if (memcmp(elf->e_ident, ELFMAG "\2\1", SELFMAG + 2) != 0)
        return kg_error_set(err, "it is not 64-bit little-endian ELF");
    if (le16toh(elf->e_machine) != EM_AMDGPU)
        return kg_error_set(err, "its ELF machine is %u, not %d (AMD GPU)", le16toh(elf->e_machine),
                            EM_AMDGPU);
    if (le16toh(elf->e_type) != ET_DYN)
        return kg_error_set(err, "its ELF type is %u, not %d (a linked shared object)",
                            le16toh(elf->e_type), ET_DYN);
    if (!kg_range_fits(le64toh(elf->e_phoff),
                       (uint64_t)le16toh(elf->e_phentsize) * le16toh(elf->e_phnum), size) ||
        !kg_range_fits(le64toh(elf->e_shoff),
                       (uint64_t)le16toh(elf->e_shentsize) * le16toh(elf->e_shnum), size))
        return kg_error_set(err, "an ELF header table runs past its %" PRIu64 " bytes", size);
    if (elf->e_shnum && le16toh(elf->e_shentsize) != sizeof(Elf64_Shdr))
        return kg_error_set(err, "its ELF section headers are not %zu bytes each",
                            sizeof(Elf64_Shdr));
    return KG_OK;
}

static uint8_t xnack_modes(const Elf64_Ehdr *elf)
{
    uint32_t flags = le32toh(elf->e_flags) & XNACK_FLAGS;

    if (elf->e_ident[EI_ABIVERSION] < FIRST_ABI_WITH_XNACK_MODES || flags < XNACK_FLAGS_OFF)
        return KG_XNACK_ANY;
    return flags == XNACK_FLAGS_ON ? KG_XNACK_ON : KG_XNACK_OFF;
}

/* The section table comes last, so the tables must be kept before their places are known. Linkers
 * put them in the first segment, ahead of the code. */
static enum kg_result keep_first_segment(struct reading *reading, const Elf64_Ehdr *elf)
{
    uint64_t at = le64toh(elf->e_phoff);
    Elf64_Phdr segment;

    for (size_t i = 0;
         i < le16toh(elf->e_phnum) && kg_range_fits(at, sizeof segment, reading->head->length);
         i++, at += sizeof segment) {
        memcpy(&segment, reading->head->data + at, sizeof segment);
        if (le32toh(segment.p_type) != PT_LOAD)
            continue;
        if (!kg_range_fits(le64toh(segment.p_offset), le64toh(segment.p_filesz),
                           reading->code->size))
            return kg_error_set(reading->err, "its first ELF segment runs past its end");
        return extend_head(reading, le64toh(segment.p_offset) + le64toh(segment.p_filesz));
    }
    return KG_OK;
}

static enum kg_result read_section_table(struct reading *reading, const Elf64_Ehdr *elf)
{
    struct kg_stream *stream = reading->reader->stream;
    uint64_t at = le64toh(elf->e_shoff);
    Elf64_Shdr header;

    if (at < reading->head->length &&
        extend_head(reading, at + le16toh(elf->e_shnum) * sizeof header) != KG_OK)
        return KG_FAILED;
    for (size_t i = 0; i < le16toh(elf->e_shnum); i++, at += sizeof header) {
        bool in_head = at < reading->head->length;
        if (!in_head && !(kg_stream_seek(stream, reading->code->offset + at) &&
                          kg_stream_need(stream, sizeof header)))
            return kg_error_set(reading->err, "it ends inside its ELF section table");
        memcpy(&header, in_head ? (const void *)(reading->head->data + at) : stream->next,
               sizeof header);
        struct section section = { le32toh(header.sh_type), le32toh(header.sh_link),
                                   le64toh(header.sh_offset), le64toh(header.sh_size) };
        if (section.type != SHT_NULL && section.type != SHT_NOBITS &&
            !kg_range_fits(section.offset, section.size, reading->code->size))
            return kg_error_set(reading->err, "its ELF section %zu runs past its end", i);
        KG_PUSH(reading->scratch, &reading->sections, section);
    }
    return KG_OK;
}

/* NULL if the symbol table links to no string table. */
static const struct section *strings_of(const struct reading *reading,
                                        const struct section *symbols)
{
    bool linked = symbols->link < reading->sections.count &&
                  reading->sections.items[symbols->link].type == SHT_STRTAB;
    return linked ? &reading->sections.items[symbols->link] : NULL;
}

static enum kg_result keep_tables(struct reading *reading)
{
    uint64_t end = 0, total = 0;

    for (size_t i = 0; i < reading->sections.count; i++) {
        const struct section *section = &reading->sections.items[i];
        if (section->type != SHT_NOTE && section->type != SHT_DYNSYM)
            continue;
        const struct section *strings =
            section->type == SHT_DYNSYM ? strings_of(reading, section) : section;
        if (!strings)
            return kg_error_set(reading->err, "its dynamic symbols have no string table");
        end = MAX(end, MAX(section->offset + section->size, strings->offset + strings->size));
        total += section->size;
        if (total > reading->code->size)
            return kg_error_set(reading->err, "its ELF sections overlap");
    }
    if (end > reading->head->length && reading->reader->rewinds_left-- == 0)
        return kg_error_set(reading->err, "too many entries have their tables after their code");
    return extend_head(reading, end);
}

static bool names_a_descriptor(const char *name, size_t length)
{
    size_t suffix = strlen(descriptor_suffix);
    return length > suffix && memcmp(name + length - suffix, descriptor_suffix, suffix) == 0;
}

static void add_symbol(struct reading *reading, const Elf64_Sym *symbol, const char *name,
                       size_t length)
{
    struct kg_kernel part = { .parts = KG_KERNEL_SYMBOL };

    if (names_a_descriptor(name, length)) {
        if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT ||
            ELF64_ST_BIND(symbol->st_info) == STB_LOCAL ||
            le64toh(symbol->st_size) != DESCRIPTOR_BYTES ||
            le64toh(symbol->st_value) % DESCRIPTOR_BYTES != 0)
            return;
        part.parts = KG_KERNEL_DESCRIPTOR;
        length -= strlen(descriptor_suffix);
    }
    part.id = kg_map_hash(name, length);
    KG_PUSH(reading->scratch, &reading->parts, part);
}

static enum kg_result read_symbols(struct reading *reading, const struct section *section)
{
    const struct section *strings = strings_of(reading, section);
    Elf64_Sym symbol;

    for (uint64_t at = 0; kg_range_fits(at, sizeof symbol, section->size); at += sizeof symbol) {
        memcpy(&symbol, reading->head->data + section->offset + at, sizeof symbol);
        uint32_t name_at = le32toh(symbol.st_name);
        if (symbol.st_shndx == SHN_UNDEF)
            continue;
        if (name_at >= strings->size)
            return kg_error_set(reading->err, "a symbol's name lies outside its string table");
        const char *name = reading->head->data + strings->offset + name_at;
        add_symbol(reading, &symbol, name,
                   strnlen(name, MIN(strings->size - name_at, KG_MSGPACK_MAX_TEXT)));
    }
    return KG_OK;
}

/* A note is in memory, so the text of a token stays, unless the reader had to cut it. */
static void add_noted_kernel(struct reading *reading, struct kg_kernel kernel,
                             struct kg_msgpack_token name, struct kg_msgpack_token symbol)
{
    if (name.type != KG_MSGPACK_STRING || symbol.type != KG_MSGPACK_STRING ||
        !names_a_descriptor(symbol.text, symbol.length) ||
        symbol.length != name.length + strlen(descriptor_suffix) ||
        memcmp(symbol.text, name.text, name.length) != 0)
        return;
    kernel.id = kg_map_hash(name.text, name.length);
    KG_PUSH(reading->scratch, &reading->parts, kernel);
    if (kernel.lds_bytes > reading->most_lds_bytes) {
        reading->most_lds_bytes = kernel.lds_bytes;
        reading->most_lds = kg_arena_strndup(reading->scratch, name.text, name.length);
    }
    if (kernel.wavefront == 32 && !reading->code->first_wave32)
        reading->code->first_wave32 =
            kg_arena_strndup(reading->reader->arena, name.text, name.length);
}

static uint32_t read_size(struct kg_msgpack *note, unsigned depth)
{
    struct kg_msgpack_token value = kg_msgpack_value(note, depth);
    bool is_size = value.type == KG_MSGPACK_INTEGER && value.integer > 0;
    return is_size ? (uint32_t)MIN(value.integer, UINT32_MAX) : 0;
}

static void read_noted_kernel(struct reading *reading, struct kg_msgpack *note)
{
    enum { KERNEL = 2, MEMBER = 3 };
    struct kg_kernel kernel = { .parts = KG_KERNEL_NOTE };
    struct kg_msgpack_token name = { 0 }, symbol = { 0 };
    uint32_t pairs;

    for (kg_msgpack_enter(note, KERNEL, KG_MSGPACK_MAP, &pairs); pairs && !note->failed; pairs--) {
        struct kg_msgpack_token key = kg_msgpack_value(note, MEMBER);
        if (kg_msgpack_is(key, ".name"))
            name = kg_msgpack_value(note, MEMBER);
        else if (kg_msgpack_is(key, ".symbol"))
            symbol = kg_msgpack_value(note, MEMBER);
        else if (kg_msgpack_is(key, ".group_segment_fixed_size"))
            kernel.lds_bytes = read_size(note, MEMBER);
        else if (kg_msgpack_is(key, ".max_flat_workgroup_size"))
            kernel.max_threads = read_size(note, MEMBER);
        else if (kg_msgpack_is(key, ".wavefront_size"))
            kernel.wavefront = read_size(note, MEMBER);
        else
            kg_msgpack_value(note, MEMBER);
    }
    add_noted_kernel(reading, kernel, name, symbol);
}

static enum kg_result read_metadata(struct reading *reading, const char *bytes, size_t length)
{
    struct kg_stream stream = kg_stream_of_bytes(bytes, length);
    struct kg_msgpack note = { .stream = &stream };
    uint32_t pairs, count;

    for (kg_msgpack_enter(&note, 0, KG_MSGPACK_MAP, &pairs); pairs && !note.failed; pairs--) {
        if (!kg_msgpack_is(kg_msgpack_value(&note, 1), "amdhsa.kernels")) {
            kg_msgpack_value(&note, 1);
            continue;
        }
        for (kg_msgpack_enter(&note, 1, KG_MSGPACK_ARRAY, &count); count && !note.failed; count--)
            read_noted_kernel(reading, &note);
    }
    if (note.failed)
        return kg_error_set(reading->err, "a metadata note is not MessagePack: %s",
                            note.failure.message);
    return KG_OK;
}

static enum kg_result read_notes(struct reading *reading, const struct section *section)
{
    const char *notes = reading->head->data + section->offset;
    Elf64_Nhdr note;

    for (uint64_t at = 0; kg_range_fits(at, sizeof note, section->size);) {
        memcpy(&note, notes + at, sizeof note);
        uint64_t owner_bytes = le32toh(note.n_namesz), data_bytes = le32toh(note.n_descsz);
        uint64_t owner = at + sizeof note, data = owner + roundup(owner_bytes, 4);
        if (!kg_range_fits(data, data_bytes, section->size))
            return kg_error_set(reading->err, "an ELF note runs past its section");
        if (le32toh(note.n_type) == NT_AMDGPU_METADATA && owner_bytes == sizeof note_owner &&
            memcmp(notes + owner, note_owner, sizeof note_owner) == 0 &&
            read_metadata(reading, notes + data, data_bytes) != KG_OK)
            return KG_FAILED;
        at = data + roundup(data_bytes, 4);
    }
    return KG_OK;
}

static int compare_ids(const void *left, const void *right)
{
    const struct kg_kernel *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static void join_parts(struct reading *reading)
{
    struct kg_device_code *code = reading->code;
    struct kg_kernel *kernels = reading->parts.items;
    size_t count = 0;

    KG_SORT(&reading->parts, compare_ids);
    for (size_t i = 0; i < reading->parts.count; i++) {
        struct kg_kernel part = kernels[i];
        if (count == 0 || kernels[count - 1].id != part.id)
            kernels[count++] = (struct kg_kernel){ .id = part.id };
        struct kg_kernel *kernel = &kernels[count - 1];
        kernel->parts |= part.parts;
        kernel->lds_bytes = MAX(kernel->lds_bytes, part.lds_bytes);
        kernel->max_threads = MAX(kernel->max_threads, part.max_threads);
        kernel->wavefront = MAX(kernel->wavefront, part.wavefront);
    }
    code->kernels.items = kg_arena_copy(reading->reader->arena, kernels, count * sizeof *kernels);
    code->kernels.count = code->kernels.capacity = count;
    code->most_lds = kg_arena_strdup(reading->reader->arena, reading->most_lds);
}

enum kg_result kg_device_code_read(struct kg_elf_reader *reader, struct kg_device_code *code,
                                   struct kg_error *err)
{
    struct reading reading = { reader, code, &reader->scratch->file, &reader->scratch->arena,
                               .err = err };
    Elf64_Ehdr elf = { 0 };

    kg_buffer_truncate(reading.head, 0);
    if (read_header(&reading, &elf) != KG_OK || keep_first_segment(&reading, &elf) != KG_OK ||
        read_section_table(&reading, &elf) != KG_OK || keep_tables(&reading) != KG_OK)
        return KG_FAILED;
    code->machine = (uint8_t)le32toh(elf.e_flags);
    code->xnack = xnack_modes(&elf);
    code->stripped = true;
    for (size_t i = 0; i < reading.sections.count; i++) {
        const struct section *section = &reading.sections.items[i];
        if (section->type == SHT_SYMTAB && strings_of(&reading, section))
            code->stripped = false;
        if ((section->type == SHT_DYNSYM && read_symbols(&reading, section) != KG_OK) ||
            (section->type == SHT_NOTE && read_notes(&reading, section) != KG_OK))
            return KG_FAILED;
    }
    join_parts(&reading);
    return KG_OK;
}

const struct kg_kernel *kg_device_code_find(const struct kg_device_code *code, uint64_t id)
{
    return bsearch(&(struct kg_kernel){ .id = id }, code->kernels.items, code->kernels.count,
                   sizeof(struct kg_kernel), compare_ids);
}

bool kg_device_code_has_kernels(const struct kg_device_code *code)
{
    for (size_t i = 0; i < code->kernels.count; i++) {
        if (code->kernels.items[i].parts == KG_KERNEL_WHOLE)
            return true;
    }
    return false;
}
