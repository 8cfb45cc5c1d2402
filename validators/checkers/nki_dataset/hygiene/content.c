/* Chooses how each file is scanned. */
#include "validators/checkers/nki_dataset/hygiene/private.h"

#include <string.h>
#include <unistd.h>

#include "validators/base/path.h"

/* Whether a path starts with a folder of compiler or profiler output. */
static bool starts_with_output_folder(const char *path)
{
    static const char *const starts[] = { "__pycache__/", "neff/", "ifmaps/", "profile_",
                                          "multicore_" };

    for (size_t i = 0; i < KG_COUNT(starts); i++) {
        if (kg_text_starts_with(path, starts[i]))
            return strchr(path, '/');
    }
    return false;
}

static bool is_in_output_folder(const char *name)
{
    for (const char *slash = name; (slash = strchr(slash, '/'));) {
        if (starts_with_output_folder(++slash))
            return true;
    }
    return starts_with_output_folder(name);
}

static bool has_text_extension(const char *name)
{
    static const char *const extensions[] = { ".py", ".yaml", ".yml", ".md", ".json", ".txt" };
    const char *extension = strrchr(name + strspn(name, "."), '.');

    for (size_t i = 0; i < KG_COUNT(extensions); i++) {
        if (kg_text_equal(extension, extensions[i]))
            return true;
    }
    return false;
}

bool kg_nki_upstream_scans(const struct kg_nki_family *family, const char *name)
{
    return !family->is_loose && has_text_extension(kg_path_name(name)) &&
           !is_in_output_folder(name);
}

/* Tensors may be of any size, so the file is read in pieces. */
static void scan_binary(struct kg_nki_family *family, const char *name)
{
    struct kg_nki_binary_scan scan = { family, name, .member = "." };
    struct kg_buffer piece = { 0 };
    struct kg_error err;
    uint64_t size;
    int fd;

    enum kg_result result = kg_tree_open(&family->tree, name, &fd, &size, &err);
    if (result == KG_OK) {
        ssize_t got;
        do {
            got = read(fd, kg_buffer_reserve(&piece, KG_NKI_PIECE_BYTES), KG_NKI_PIECE_BYTES);
            piece.length += got > 0 ? (size_t)got : 0;
            if (got >= 0)
                kg_nki_scan_binary_piece(&scan, &piece, got == 0);
        } while (got > 0);
        result = got < 0 ? kg_error_set(&err, "%m") : KG_OK;
        close(fd);
    }
    if (result != KG_OK)
        kg_nki_report(family, KG_NKI_UNSCANNED_TEXT, name, NULL,
                      "the file cannot be read to be scanned: %s", err.message);
    kg_buffer_free(&piece);
}

void kg_nki_scan_content(struct kg_nki_family *family, const char *name)
{
    bool as_upstream = kg_nki_upstream_scans(family, name);

    family->counts.scanned += as_upstream;
    if (as_upstream)
        kg_nki_scan_as_upstream(family, name);
    if (kg_nki_is_packed(family->text))
        kg_nki_scan_packed(family, name);
    else if (!as_upstream && kg_nki_is_binary(family->text))
        scan_binary(family, name);
    else if (!as_upstream)
        kg_nki_scan_beyond_upstream(family, name, ".", family->text);
}

bool kg_nki_is_scanned_in_pieces(const struct kg_buffer *start)
{
    return kg_nki_is_packed(start) || kg_nki_is_binary(start);
}
