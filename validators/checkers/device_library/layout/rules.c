#include "validators/checkers/device_library/layout/rules.h"

#include "validators/checkers/device_library/rules.h"

const struct kg_rule kg_layout_rules[] = {
    [KG_LAYOUT_LIBRARY_DIR_NOT_FOUND] = {
        .id = "layout.library-dir-not-found",
        .severity = KG_ERROR,
        .summary = "The target has no device-library folder.",
        .remedy = "Check the install root, the folder that holds lib/hipblaslt/library, or name "
                  "the library folder with library-dir. In a package of several, name one with "
                  "target.",
        .hides_path = true,
    },
    [KG_LAYOUT_FLAT_ROOT_FILE] = {
        .id = "layout.flat-root-file",
        .severity = KG_ERROR,
        .summary = "A file of the old flat layout, with no architecture in its name, is in the "
                   "library folder.",
        .remedy = "Remove it, and install a build that writes one for each architecture: builds "
                  "for different architectures overwrite this one.",
    },
    [KG_LAYOUT_ROOT_PAYLOAD_FILE] = {
        .id = "layout.root-payload-file",
        .severity = KG_ERROR,
        .summary = "A library file lies directly in the library folder, not in an "
                   "architecture's.",
        .remedy = "Install into an empty folder from a build that writes library/<arch>/. Older "
                  "releases are flat by design: check them with `kernelgate check auto`.",
        .in_bulk = true,
    },
    [KG_LAYOUT_NO_ARCH_DIRS] = {
        .id = "layout.no-arch-dirs",
        .severity = KG_ERROR,
        .summary = "The library folder has no gfx* folder.",
        .remedy = "Build the device libraries, and install them into a folder for each "
                  "architecture, such as library/gfx942.",
    },
    [KG_LAYOUT_ARCH_DIR_NAME] = {
        .id = "layout.arch-dir-name",
        .severity = KG_ERROR,
        .summary = "A gfx* folder is not named for a bare architecture.",
        .remedy = "Name it for the architecture alone, such as gfx942; features such as xnack "
                  "belong in file names. For gfx1250-strict, set allow-steppings.",
        .hides_path = true,
    },
    [KG_LAYOUT_STALE_UNCOMPRESSED_DAT] = {
        .id = "layout.stale-uncompressed-dat",
        .severity = KG_ERROR,
        .summary = "A catalog is there both as .dat and as .dat.zlib.",
        .remedy = "Delete the .dat that an earlier build left, or install into an empty folder.",
        .in_bulk = true,
    },
    [KG_LAYOUT_MISSING_REQUIRED_FILE] = {
        .id = "layout.missing-required-file",
        .severity = KG_ERROR,
        .summary = "An architecture folder lacks a file that the runtime loads.",
        .remedy = "Rebuild the device libraries for that architecture and install again.",
    },
    [KG_LAYOUT_MISSING_MASTER] = {
        .id = "layout.missing-master",
        .severity = KG_ERROR,
        .summary = "An architecture folder has no master catalog.",
        .remedy = "Rebuild the device libraries for that architecture, and check that the "
                  "package takes its TensileLibrary files.",
    },
    [KG_LAYOUT_MISSING_ARCH_SPECIFIC_FILE] = {
        .id = "layout.missing-arch-specific-file",
        .severity = KG_ERROR,
        .summary = "The gfx950 folder lacks its custom kernels.",
        .remedy = "Build the rocRoller custom kernels and install them into library/gfx950.",
    },
    [KG_LAYOUT_MISPLACED_ARCH_SPECIFIC_FILE] = {
        .id = "layout.misplaced-arch-specific-file",
        .severity = KG_ERROR,
        .summary = "The custom kernels for gfx950 are in another architecture's folder.",
        .remedy = "Install the file into library/gfx950 only.",
    },
    [KG_LAYOUT_FILENAME_ARCH_MISMATCH] = {
        .id = "layout.filename-arch-mismatch",
        .severity = KG_ERROR,
        .summary = "A file's name does not carry the architecture of its folder.",
        .remedy = "Move it to its own architecture's folder, or leave it out of the package if "
                  "the runtime does not load it.",
        .in_bulk = true,
    },
    [KG_LAYOUT_MISSING_ARCH] = {
        .id = "layout.missing-arch",
        .severity = KG_ERROR,
        .summary = "An expected architecture has no folder.",
        .remedy = "Add it to the build's GPU_TARGETS and to the package, or take it out of "
                  "that option.",
        .hides_path = true,
    },
    [KG_LAYOUT_IGNORED_DIRECTORY] = {
        .id = "layout.ignored-directory",
        .severity = KG_WARNING,
        .summary = "The runtime never looks in this folder.",
        .remedy = "Move any library files in it to their architecture's folder, and remove it.",
        .extra = true,
    },
    [KG_LAYOUT_DANGLING_SYMLINK] = {
        .id = "layout.dangling-symlink",
        .severity = KG_WARNING,
        .summary = "A link leads to nothing.",
        .remedy = "Ship the file that it points to, or replace the link with the file.",
        .extra = true,
        .hides_path = true,
    },
    [KG_LAYOUT_UNEXPECTED_ARCH] = {
        .id = "layout.unexpected-arch",
        .severity = KG_WARNING,
        .summary = "The library holds an architecture that was not expected.",
        .remedy = "Install into an empty folder, or add the architecture to expect-archs.",
        .extra = true,
    },
    [KG_LAYOUT_EMPTY_FILE] = KG_RULE_EMPTY_FILE("layout."),
    [KG_LAYOUT_TOO_LARGE] = KG_RULE_TOO_LARGE("layout."),
    [KG_LAYOUT_BAD_ZLIB] = KG_RULE_BAD_ZLIB("layout."),
    [KG_LAYOUT_BAD_MSGPACK] = KG_RULE_BAD_MSGPACK("layout."),
    [KG_LAYOUT_BAD_CATALOG] = KG_RULE_BAD_CATALOG("layout."),
    [KG_LAYOUT_BAD_MAPPING] = KG_RULE_BAD_MAPPING("layout."),
    [KG_LAYOUT_CATALOG_ARCH_MISMATCH] = KG_RULE_CATALOG_ARCH_MISMATCH("layout."),
    [KG_LAYOUT_BAD_CODE_OBJECT] = KG_RULE_BAD_CODE_OBJECT("layout."),
    [KG_LAYOUT_CODE_OBJECT_ARCH_MISMATCH] = KG_RULE_CODE_OBJECT_ARCH_MISMATCH("layout."),
    [KG_LAYOUT_MISSING_MAPPING] = {
        .id = "layout.missing-mapping",
        .severity = KG_ERROR,
        .summary = "A lazy master has no Mapping file beside it.",
        .remedy = "Install the Mapping from the same build; finding a solution by its index "
                  "needs it.",
        .extra = true,
    },
    [KG_LAYOUT_MISSING_HELPER_KERNELS] = {
        .id = "layout.missing-helper-kernels",
        .severity = KG_ERROR,
        .summary = "A lazy master has no helper kernels beside it.",
        .remedy = "Install Kernels.so-000-<arch>.hsaco from the same build.",
        .extra = true,
    },
    [KG_LAYOUT_MISSING_SHARD] = {
        .id = "layout.missing-shard",
        .severity = KG_ERROR,
        .summary = "A shard that the master or Mapping names is missing.",
        .remedy = "Install every shard from the master's build; the runtime crashes when it "
                  "first needs one that is absent.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LAYOUT_MISSING_CODE_OBJECT] = {
        .id = "layout.missing-code-object",
        .severity = KG_ERROR,
        .summary = "A shard with solutions has no code object.",
        .remedy = "Install the shard's .co file from the same build.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LAYOUT_MAPPING_MISMATCH] = {
        .id = "layout.mapping-mismatch",
        .severity = KG_ERROR,
        .summary = "The Mapping sends a shard's solutions elsewhere.",
        .remedy = "Install the Mapping and the shards from one build; look for builds that "
                  "overwrite each other's files.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LAYOUT_ORPHAN_FILE] = {
        .id = "layout.orphan-file",
        .severity = KG_WARNING,
        .summary = "Neither the master nor the Mapping names this file.",
        .remedy = "Install into an empty folder, so that an earlier build leaves nothing "
                  "behind.",
        .extra = true,
        .in_bulk = true,
    },
    { 0 },
};
