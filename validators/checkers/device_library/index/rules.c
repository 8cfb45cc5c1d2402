#include "validators/checkers/device_library/index/rules.h"

#include "validators/checkers/device_library/rules.h"

const struct kg_rule kg_index_rules[] = {
    [KG_INDEX_MISSING_INDEX] = {
        .id = "index.missing-index",
        .severity = KG_ERROR,
        .summary = "The library has no TensileMasterSolutionIndex.csv.",
        .remedy = "Build with --write-master-solution-index. Releases ship none: check "
                  "them with `auto`, or set require-index=false.",
        .hides_path = true,
    },
    [KG_INDEX_UNREADABLE_CSV] = {
        .id = "index.unreadable-csv",
        .severity = KG_ERROR,
        .summary = "The index is not CSV in UTF-8.",
        .remedy = "Save the file as UTF-8 CSV with its quotes in pairs, or take it from the "
                  "build again.",
        .hides_path = true,
    },
    [KG_INDEX_MISSING_HEADER] = {
        .id = "index.missing-header",
        .severity = KG_ERROR,
        .summary = "The index has no header that names its architecture and library columns.",
        .remedy = "Put back the first line, "
                  "architectureName,libraryName,libraryIndex,solutionIndex,solutionName.",
        .hides_path = true,
    },
    [KG_INDEX_MALFORMED_ROW] = {
        .id = "index.malformed-row",
        .severity = KG_ERROR,
        .summary = "A record of the index cannot be a row.",
        .remedy = "Correct the line: it needs an architecture and a library name, and quotes "
                  "around any cell that holds the delimiter.",
        .in_bulk = true,
    },
    [KG_INDEX_MISSING_METADATA] = {
        .id = "index.missing-metadata",
        .severity = KG_ERROR,
        .summary = "A library in the index has no .dat file.",
        .remedy = "Install every shard from the build that wrote the index; packaging by "
                  "architecture pattern drops *_fallback.dat.",
        .in_bulk = true,
    },
    [KG_INDEX_EXTRA_METADATA] = {
        .id = "index.extra-metadata",
        .severity = KG_ERROR,
        .summary = "A .dat file is not a library in the index.",
        .remedy = "Check that index and files come from one build. A shard without solutions "
                  "has no rows, yet its master may need it.",
        .in_bulk = true,
    },
    [KG_INDEX_MISSING_CODE_OBJECT] = {
        .id = "index.missing-code-object",
        .severity = KG_ERROR,
        .summary = "A tuned library in the index has no .co file.",
        .remedy = "Install the code object from the build that wrote the index.",
        .in_bulk = true,
    },
    [KG_INDEX_EXTRA_CODE_OBJECT] = {
        .id = "index.extra-code-object",
        .severity = KG_ERROR,
        .summary = "A .co file is not a tuned library in the index.",
        .remedy = "Install into an empty folder, from the build that wrote the index.",
        .in_bulk = true,
    },
    [KG_INDEX_MISSING_LAZY_LIBRARY] = {
        .id = "index.missing-lazy-library",
        .severity = KG_ERROR,
        .summary = "An architecture in the index has no lazy master.",
        .remedy = "Install TensileLibrary_lazy_<arch>.dat from the build that wrote the index.",
    },
    [KG_INDEX_EXTRA_LAZY_LIBRARY] = {
        .id = "index.extra-lazy-library",
        .severity = KG_ERROR,
        .summary = "A lazy master is for no architecture in the index.",
        .remedy = "Install into an empty folder, from the build that wrote the index.",
    },
    [KG_INDEX_MISSING_ARCH] = {
        .id = "index.missing-arch",
        .severity = KG_ERROR,
        .summary = "An expected architecture has no master.",
        .remedy = "Add it to the build's architectures and check that Tensile has logic for it, "
                  "or take it out of that option.",
    },
    [KG_INDEX_NONSTANDARD_CSV] = {
        .id = "index.nonstandard-csv",
        .severity = KG_WARNING,
        .summary = "The index is not as Tensile writes it, and other tools may misread it.",
        .remedy = "Ship the file that the build wrote, not one saved from a spreadsheet.",
        .extra = true,
    },
    [KG_INDEX_EMPTY_INDEX] = {
        .id = "index.empty-index",
        .severity = KG_ERROR,
        .summary = "The index has no rows.",
        .remedy = "Build with lazy library loading, and check that the build found logic files.",
        .extra = true,
    },
    [KG_INDEX_BAD_SOLUTION_INDEX] = {
        .id = "index.bad-solution-index",
        .severity = KG_WARNING,
        .summary = "A row's solution index is not a whole number in range.",
        .remedy = "Take the file from the build again; spreadsheets round long numbers.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_INDEX_DUPLICATE_SOLUTION] = {
        .id = "index.duplicate-solution",
        .severity = KG_WARNING,
        .summary = "Two rows of one architecture have the same solution index.",
        .remedy = "Generate the index in one build, and do not join the indexes of several.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_INDEX_LIBRARY_ARCH_MISMATCH] = {
        .id = "index.library-arch-mismatch",
        .severity = KG_WARNING,
        .summary = "A tuned library is listed under another architecture than its name says.",
        .remedy = "Take the file from the build again; sorting one column alone does this.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_INDEX_LAZY_LIBRARY_NAME] = {
        .id = "index.lazy-library-name",
        .severity = KG_ERROR,
        .summary = "There are as many lazy masters as architectures, but not the same ones.",
        .remedy = "Install the masters from the build that wrote the index.",
        .extra = true,
    },
    [KG_INDEX_SOLUTION_MISMATCH] = {
        .id = "index.solution-mismatch",
        .severity = KG_ERROR,
        .summary = "A shard holds other solutions than the index lists for it.",
        .remedy = "Install shards and index from one build; fallback shards of different builds "
                  "share names and overwrite each other.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_INDEX_NOT_A_FILE] = {
        .id = "index.not-a-file",
        .severity = KG_ERROR,
        .summary = "An entry is named like a library file but is not a file.",
        .remedy = "Replace it with the file from the build; for a link, ship what it points to.",
        .extra = true,
        .hides_path = true,
    },
    [KG_INDEX_EMPTY_FILE] = KG_RULE_EMPTY_FILE("index."),
    [KG_INDEX_TOO_LARGE] = KG_RULE_TOO_LARGE("index."),
    [KG_INDEX_BAD_ZLIB] = KG_RULE_BAD_ZLIB("index."),
    [KG_INDEX_BAD_MAPPING] = KG_RULE_BAD_MAPPING("index."),
    [KG_INDEX_BAD_MSGPACK] = KG_RULE_BAD_MSGPACK("index."),
    [KG_INDEX_BAD_CATALOG] = KG_RULE_BAD_CATALOG("index."),
    [KG_INDEX_CATALOG_ARCH_MISMATCH] = KG_RULE_CATALOG_ARCH_MISMATCH("index."),
    [KG_INDEX_BAD_CODE_OBJECT] = KG_RULE_BAD_CODE_OBJECT("index."),
    [KG_INDEX_CODE_OBJECT_ARCH_MISMATCH] = KG_RULE_CODE_OBJECT_ARCH_MISMATCH("index."),
    [KG_INDEX_MISSING_HELPER_KERNELS] = {
        .id = "index.missing-helper-kernels",
        .severity = KG_ERROR,
        .summary = "A master has no helper kernels beside it.",
        .remedy = "Install Kernels.so-000-<arch>.hsaco from the same build.",
        .extra = true,
    },
    [KG_INDEX_MISSING_SHARD] = {
        .id = "index.missing-shard",
        .severity = KG_ERROR,
        .summary = "A shard that a master names is missing.",
        .remedy = "Install every shard from the master's build; packaging by architecture "
                  "pattern drops *_fallback.dat.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_INDEX_MISSING_SHARD_CODE_OBJECT] = {
        .id = "index.missing-shard-code-object",
        .severity = KG_ERROR,
        .summary = "A shard with solutions has no code object for its master's architecture.",
        .remedy = "Install the shard's .co or .hsaco file from the same build.",
        .extra = true,
        .in_bulk = true,
    },
    { 0 },
};
