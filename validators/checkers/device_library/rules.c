#include "validators/checkers/device_library/rules.h"

const struct kg_rule kg_library_rules[] = {
    [KG_LIBRARY_NO_MASTER] = {
        .id = "library.no-master",
        .severity = KG_ERROR,
        .summary = "Library files are there, but not the master that leads the runtime to them.",
        .remedy = "Install the master from the same build, in this folder. If the architecture is "
                  "not meant to ship, remove its files and its folder.",
        .extra = true,
    },
    [KG_LIBRARY_UNREACHED_SHARD] = {
        .id = "library.unreached-shard",
        .severity = KG_ERROR,
        .summary = "A shard has solutions, but no master names it.",
        .remedy = "Install master and shards from one build, into an empty folder.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_MISSING_FILE] = {
        .id = "library.missing-file",
        .severity = KG_ERROR,
        .summary = "A file that the runtime loads beside the master is missing.",
        .remedy = "Install the file from the same build.",
        .extra = true,
    },
    [KG_LIBRARY_YAML_CATALOG] = {
        .id = "library.yaml-catalog",
        .severity = KG_ERROR,
        .summary = "A master is written in YAML, which is not checked.",
        .remedy = "Build with the MessagePack library format, as releases are. To accept an "
                  "unchecked library, lower this rule with rule-severity.",
        .extra = true,
    },
    [KG_LIBRARY_FIELD_TYPE] = {
        .id = "library.field-type",
        .severity = KG_ERROR,
        .summary = "A field of a catalog is absent, or has a type or value that the runtime cannot "
                   "take.",
        .remedy = "Correct the value in the logic file, often 1 for true, and build the library "
                  "again with the Tensile version that the host library uses.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_DUPLICATE_INDEX] = {
        .id = "library.duplicate-index",
        .severity = KG_ERROR,
        .summary = "Two solutions of one master have the same index.",
        .remedy = "Generate all shards of an architecture in one build, and do not mix the "
                  "files of several.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_DANGLING_INDEX] = {
        .id = "library.dangling-index",
        .severity = KG_ERROR,
        .summary = "A selection table names a solution that its file does not have.",
        .remedy = "Generate the catalog again; look for a step that drops solutions and keeps "
                  "their table rows.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_KEY_ARITY] = {
        .id = "library.key-arity",
        .severity = KG_ERROR,
        .summary = "A table row's key is not as long as the table's list of properties.",
        .remedy = "Correct the size in the logic file, and build the library again.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_UNKNOWN_NODE] = {
        .id = "library.unknown-node",
        .severity = KG_WARNING,
        .summary = "A selection node has a type that kernelgate does not know.",
        .remedy = "Update kernelgate, or confirm that the host library knows this type.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_UNKNOWN_NAME] = {
        .id = "library.unknown-name",
        .severity = KG_WARNING,
        .summary = "A catalog names a predicate, data type or processor that kernelgate does not "
                   "know.",
        .remedy = "Check its spelling. If it is new, update kernelgate, or confirm that the "
                  "host library knows it.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_MAPPING_ROUTE] = {
        .id = "library.mapping-route",
        .severity = KG_ERROR,
        .summary = "The Mapping does not send a solution's index to its own shard.",
        .remedy = "Install the Mapping and the shards from one build.",
        .extra = true,
    },
    [KG_LIBRARY_GENERIC] = {
        .id = "library.generic",
        .severity = KG_ERROR,
        .summary = "A code object has generic code for another family of GPUs.",
        .remedy = "Compile it for this architecture, or for the generic target of its family.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_STRIPPED] = {
        .id = "library.stripped",
        .severity = KG_ERROR,
        .summary = "A code object has no symbol table.",
        .remedy = "Keep .co and .hsaco files out of the strip step of the packaging, and "
                  "install them again.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_XNACK] = {
        .id = "library.xnack",
        .severity = KG_ERROR,
        .summary = "Code is missing for an xnack mode, or is built for another mode than its "
                   "name says.",
        .remedy = "Build and install all code objects of an architecture for the same xnack "
                  "modes.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_LDS_SIZE] = {
        .id = "library.lds-size",
        .severity = KG_ERROR,
        .summary = "A kernel asks for more LDS than its GPU has.",
        .remedy = "Take the solution out of the logic file, or tune it again for this "
                  "architecture.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_WAVEFRONT_SIZE] = {
        .id = "library.wavefront-size",
        .severity = KG_ERROR,
        .summary = "A kernel is built for wavefronts of 32, which its GPU does not have.",
        .remedy = "Set WavefrontSize to 64 in the logic file, and build the library again.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_MISSING_KERNEL] = {
        .id = "library.missing-kernel",
        .severity = KG_ERROR,
        .summary = "A kernel that the runtime will ask for is not in the code object that it "
                   "opens.",
        .remedy = "Install catalog and code object from one build; look for builds that "
                  "overwrite each other, and for kernels that failed to compile.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_WORK_GROUP_SIZE] = {
        .id = "library.work-group-size",
        .severity = KG_ERROR,
        .summary = "A solution's work group does not fit its kernel.",
        .remedy = "Install catalog and code object from one build, or correct WorkGroup in the "
                  "logic file.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_MISSING_EXTOP_KERNEL] = {
        .id = "library.missing-extop-kernel",
        .severity = KG_ERROR,
        .summary = "A kernel that the ExtOp catalog names is not in its code object.",
        .remedy = "Install the ExtOp catalog and the extop files from one build.",
        .extra = true,
    },
    [KG_LIBRARY_TRANSFORM_ARCH] = {
        .id = "library.transform-arch",
        .severity = KG_ERROR,
        .summary = "The matrix transform kernels have no code for an architecture that has a "
                   "master.",
        .remedy = "Build hipblasltTransform.hsaco for all architectures at once: each build for "
                  "one of them overwrites it.",
        .extra = true,
    },
    [KG_LIBRARY_COMPRESSED_CATALOG] = {
        .id = "library.compressed-catalog",
        .severity = KG_ERROR,
        .summary = "A catalog is compressed in a way that its runtime does not read.",
        .remedy = "Install it as a plain .dat file, or ship the host library that it was built "
                  "with.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_BAD_HOST] = {
        .id = "library.bad-host",
        .severity = KG_ERROR,
        .summary = "The host library is empty or damaged.",
        .remedy = "Install it again from the build; look for a cut-short copy, or a link that was "
                  "packed as a file.",
        .extra = true,
    },
    [KG_LIBRARY_HOST_RELEASE] = {
        .id = "library.host-release",
        .severity = KG_ERROR,
        .summary = "The host library and the catalogs are from different releases.",
        .remedy = "Install the host library and its kernel files from one build.",
        .extra = true,
    },
    [KG_LIBRARY_HOST_LACKS_GPU] = {
        .id = "library.host-lacks-gpu",
        .severity = KG_ERROR,
        .summary = "There are kernel files for a GPU that the host library has no code for.",
        .remedy = "Build the host library for that GPU too; adding kernel files is not enough.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_HOST_EXTRA_GPU] = {
        .id = "library.host-extra-gpu",
        .severity = KG_WARNING,
        .summary = "The host library has code for a GPU that has no kernel files.",
        .remedy = "Install the kernel files for that GPU, unless the bundle leaves it out on "
                  "purpose.",
        .extra = true,
        .in_bulk = true,
    },
    [KG_LIBRARY_HOST_WITHOUT_KERNELS] = {
        .id = "library.host-without-kernels",
        .severity = KG_ERROR,
        .summary = "A host library has no kernel folder beside it.",
        .remedy = "Ship the library folder with it, or leave the host library out.",
        .extra = true,
    },
    [KG_LIBRARY_MISPLACED_MASTER] = {
        .id = "library.misplaced-master",
        .severity = KG_ERROR,
        .summary = "A master lies in a folder where the runtime does not look for it.",
        .remedy = "Move it, with its shards and code objects, to its own architecture's folder or "
                  "to the library folder.",
        .extra = true,
    },
    [KG_WORKLOAD_UNSERVED] = {
        .id = "workload.unserved",
        .severity = KG_ERROR,
        .summary = "A problem of the workload has no kernel on a GPU.",
        .remedy = "Pad or convert it to a problem that is served, or use a release that has the "
                  "kernel. If it will not run on that GPU, name the others with architecture.",
        .is_in_option_file = true,
    },
    [KG_WORKLOAD_UNJUDGED] = {
        .id = "workload.unjudged",
        .severity = KG_ERROR,
        .summary = "It cannot be told whether a problem of the workload has a kernel.",
        .remedy = "Try it on the GPU, or with a newer kernelgate. To accept it unjudged, lower this "
                  "rule with rule-severity.",
        .is_in_option_file = true,
    },
    [KG_WORKLOAD_BAD_LINE] = {
        .id = "workload.bad-line",
        .severity = KG_ERROR,
        .summary = "A line of the workload is a GEMM that cannot be read.",
        .remedy = "Correct or remove the line. If several processes wrote to the log at once, give "
                  "each a file of its own.",
        .in_bulk = true,
        .is_in_option_file = true,
    },
    { 0 },
};
