#include "validators/checkers/nki_dataset/rules.h"

const struct kg_rule kg_nki_rules[] = {
    [KG_NKI_FAMILY_SCHEMA] = {
        .id = "nki.family-schema",
        .severity = KG_ERROR,
        .summary = "family.yaml does not satisfy the family schema.",
        .remedy = "Correct the field that the message names, or the schema.",
    },
    [KG_NKI_FAMILY_NAME] = {
        .id = "nki.family-name",
        .severity = KG_ERROR,
        .summary = "The family field is not the name of the family's folder.",
        .remedy = "Rename the folder or correct the field; quote a name that reads as a number.",
    },
    [KG_NKI_DUPLICATE_SHAPE] = {
        .id = "nki.duplicate-shape",
        .severity = KG_WARNING,
        .summary = "Two shapes of a family have the same id.",
        .remedy = "Give each shape its own id.",
    },
    [KG_NKI_NO_VERSIONS] = {
        .id = "nki.no-versions",
        .severity = KG_ERROR,
        .summary = "A family has no version folder.",
        .remedy = "Add a folder with manifest.yaml and kernel.py, or remove the family.",
    },
    [KG_NKI_MALFORMED] = {
        .id = "nki.malformed",
        .severity = KG_ERROR,
        .summary = "A field has a form that the cross-field rules cannot read.",
        .remedy = "Give the field the form that the message names.",
    },
    [KG_NKI_MISSING_FILE] = {
        .id = "nki.missing-file",
        .severity = KG_ERROR,
        .summary = "A file that every family or version needs is absent.",
        .remedy = "Add the file. Every subfolder of a family counts as a version, so move other "
                  "folders out.",
    },
    [KG_NKI_FORBIDDEN_IMPORT] = {
        .id = "nki.forbidden-import",
        .severity = KG_ERROR,
        .summary = "Importing inputs.py or reference.py loads torch, nki, neuronxcc or jax.",
        .remedy = "Write the inputs and the reference with numpy alone.",
    },
    [KG_NKI_MISSING_FUNCTION] = {
        .id = "nki.missing-function",
        .severity = KG_ERROR,
        .summary = "inputs.py lacks make_inputs, or reference.py lacks reference.",
        .remedy = "Define or import the function at the top level of the module.",
    },
    [KG_NKI_IMPORT_FAILED] = {
        .id = "nki.import-failed",
        .severity = KG_ERROR,
        .summary = "inputs.py or reference.py cannot be imported.",
        .remedy = "Correct the fault that the message names. If it is a relative import, drop the "
                  "dots: the family folder is no package.",
    },
    [KG_NKI_LAZY_IMPORT] = {
        .id = "nki.lazy-import",
        .severity = KG_WARNING,
        .summary = "A function imports a forbidden package, which fails only once it is called.",
        .remedy = "Rewrite the function with numpy, or move it out of the modules that inputs.py "
                  "and reference.py import.",
    },
    [KG_NKI_DYNAMIC_IMPORT] = {
        .id = "nki.dynamic-import",
        .severity = KG_WARNING,
        .summary = "A module computes an import or runs generated code, which the scan cannot "
                   "follow.",
        .remedy = "Use a plain import statement, or check with --imports=execute.",
    },
    [KG_NKI_UNKNOWN_IMPORT] = {
        .id = "nki.unknown-import",
        .severity = KG_WARNING,
        .summary = "A module imports a third-party package, which might load a forbidden one.",
        .remedy = "Keep to numpy and the standard library, or check with --imports=execute.",
    },
    [KG_NKI_PYTHON_SYNTAX] = {
        .id = "nki.python-syntax",
        .severity = KG_ERROR,
        .summary = "A Python file does not parse.",
        .remedy = "Correct the line given; python3 -m py_compile shows the same fault.",
    },
    [KG_NKI_MANIFEST_SCHEMA] = {
        .id = "nki.manifest-schema",
        .severity = KG_ERROR,
        .summary = "manifest.yaml does not satisfy the manifest schema.",
        .remedy = "Correct the field that the message names, or the schema.",
    },
    [KG_NKI_RESULT_SCHEMA] = {
        .id = "nki.result-schema",
        .severity = KG_ERROR,
        .summary = "A result file does not satisfy its schema.",
        .remedy = "Run the tool that wrote the file again, or correct the schema.",
    },
    [KG_NKI_OTHER_HOST_RESULT] = {
        .id = "nki.other-host-result",
        .severity = KG_WARNING,
        .summary = "A result file of another host type does not load or does not satisfy its "
                   "schema.",
        .remedy = "Run the tool that wrote the file again, or remove the file.",
    },
    [KG_NKI_DUPLICATE_KEY] = {
        .id = "nki.duplicate-key",
        .severity = KG_WARNING,
        .summary = "A mapping has a key twice, so the first value is lost.",
        .remedy = "Remove or rename one of the two.",
    },
    [KG_NKI_NON_FINITE_NUMBER] = {
        .id = "nki.non-finite-number",
        .severity = KG_WARNING,
        .summary = "A document holds NaN or an infinity; NaN passes every bound of a schema.",
        .remedy = "Find out why the value was not finite, and measure again.",
    },
    [KG_NKI_MANIFEST_IDENTITY] = {
        .id = "nki.manifest-identity",
        .severity = KG_ERROR,
        .summary = "A manifest's id, family or version disagrees with where it lies.",
        .remedy = "Set id to FAMILY/VERSION, and family and version to the two names, as strings.",
    },
    [KG_NKI_DUPLICATE_ORDER] = {
        .id = "nki.duplicate-order",
        .severity = KG_ERROR,
        .summary = "Two versions of a family have the same order.",
        .remedy = "Give each version its own order.",
    },
    [KG_NKI_KERNEL_HASH] = {
        .id = "nki.kernel-hash",
        .severity = KG_ERROR,
        .summary = "port.kernel_sha256 is not the digest of kernel.py.",
        .remedy = "If the edit was meant, record the output of sha256sum kernel.py. Otherwise "
                  "restore the file, line endings included.",
    },
    [KG_NKI_VERBATIM_HASH] = {
        .id = "nki.verbatim-hash",
        .severity = KG_ERROR,
        .summary = "A verbatim kernel's digest is not that of its source.",
        .remedy = "Restore the source's bytes, or set port.status to ported and add notes.",
    },
    [KG_NKI_VERBATIM_NOTES] = {
        .id = "nki.verbatim-notes",
        .severity = KG_ERROR,
        .summary = "A verbatim kernel has port notes.",
        .remedy = "Remove the notes, or set port.status to ported.",
    },
    [KG_NKI_PORTED_NOTES] = {
        .id = "nki.ported-notes",
        .severity = KG_ERROR,
        .summary = "A ported kernel has no port notes.",
        .remedy = "Say in port.notes what was changed.",
    },
    [KG_NKI_ENTRY_NOT_JIT] = {
        .id = "nki.entry-not-jit",
        .severity = KG_ERROR,
        .summary = "entry.function is not a jit function of kernel.py.",
        .remedy = "Name a function that is defined in kernel.py with the @nki.jit decorator.",
    },
    [KG_NKI_DOUBTFUL_ENTRY] = {
        .id = "nki.doubtful-entry",
        .severity = KG_WARNING,
        .summary = "The entry function is nested, or its jit decorator is not NKI's.",
        .remedy = "Define the entry at the top level of kernel.py, with @nki.jit.",
    },
    [KG_NKI_UNKNOWN_SHAPE] = {
        .id = "nki.unknown-shape",
        .severity = KG_ERROR,
        .summary = "A manifest names a shape that its family does not define.",
        .remedy = "List ids from the shapes of family.yaml, or write all.",
    },
    [KG_NKI_SOURCE_ORIGIN] = {
        .id = "nki.source-origin",
        .severity = KG_ERROR,
        .summary = "provenance.source does not go with provenance.origin.",
        .remedy = "Set the source that the message names, or correct the origin.",
    },
    [KG_NKI_WORKSPACE_ORIGIN] = {
        .id = "nki.workspace-origin",
        .severity = KG_ERROR,
        .summary = "provenance.origin names a private workspace.",
        .remedy = "Give the public address of the source, or unpublished.",
    },
    [KG_NKI_LICENSE_TBD] = {
        .id = "nki.license-tbd",
        .severity = KG_WARNING,
        .summary = "A kernel's licence is not settled.",
        .remedy = "Set provenance.license before the dataset is published.",
    },
    [KG_NKI_DEP_PATH] = {
        .id = "nki.dep-path",
        .severity = KG_ERROR,
        .summary = "A dependency's path leaves the deps folder.",
        .remedy = "Copy the file into deps/ and give its path from there.",
    },
    [KG_NKI_DEP_MISMATCH] = {
        .id = "nki.dep-mismatch",
        .severity = KG_ERROR,
        .summary = "A dependency is absent, or has another digest than the manifest records.",
        .remedy = "Restore the file, or record the output of sha256sum for it.",
    },
    [KG_NKI_UNLISTED_DEP] = {
        .id = "nki.unlisted-dep",
        .severity = KG_WARNING,
        .summary = "A file under deps/ is not in the manifest, so no digest guards it.",
        .remedy = "List the file under deps, or remove it.",
    },
    [KG_NKI_BAD_SCHEMA] = {
        .id = "nki.bad-schema",
        .severity = KG_ERROR,
        .summary = "A schema cannot be used.",
        .remedy = "Correct the schema. References must resolve within its folder, and patterns "
                  "must not backtrack without bound.",
    },
    [KG_NKI_BUILTIN_SCHEMA] = {
        .id = "nki.builtin-schema",
        .severity = KG_WARNING,
        .summary = "A built-in schema, which checks very little, stands in for one of the "
                   "dataset's.",
        .remedy = "Check the folder that holds schema/, or give --schema-dir.",
    },
    [KG_NKI_ORPHAN_MANIFEST] = {
        .id = "nki.orphan-manifest",
        .severity = KG_WARNING,
        .summary = "A manifest lies outside every family, so its version is not checked.",
        .remedy = "Add the family's family.yaml, or correct the spelling of its name.",
    },
    [KG_NKI_LINKED_FOLDER] = {
        .id = "nki.linked-folder",
        .severity = KG_WARNING,
        .summary = "A link to a folder is not entered, so nothing behind it is checked.",
        .remedy = "Replace the link with the folder itself, or remove it.",
        .hides_path = true,
    },
    [KG_NKI_UNSCANNED_TEXT] = {
        .id = "nki.unscanned-text",
        .severity = KG_WARNING,
        .summary = "A text file is in UTF-16 or UTF-32, in which no identifier can be found.",
        .remedy = "Save the file as UTF-8.",
        .hides_path = true,
    },
    [KG_NKI_REGISTRY_UNAVAILABLE] = {
        .id = "nki.registry-unavailable",
        .severity = KG_WARNING,
        .summary = "The registry that the hygiene config names cannot be read, so its names are "
                   "not looked for.",
        .remedy = "Correct the registry: line, or give --registry-dir.",
    },
    [KG_NKI_BAD_HYGIENE_CONFIG] = {
        .id = "nki.bad-hygiene-config",
        .severity = KG_ERROR,
        .summary = "A pattern of the hygiene config does not compile, or takes too long to match.",
        .remedy = "Correct the regular expression on that line; avoid a repeat inside a repeat.",
        .unwaivable = true,
    },
    [KG_NKI_INTERNAL_URL] = {
        .id = "nki.internal-url",
        .severity = KG_ERROR,
        .summary = "A file holds an internal URL.",
        .remedy = "Remove the address. Public links on the same domain match too.",
        .unwaivable = true,
    },
    [KG_NKI_INSTANCE_ID] = {
        .id = "nki.instance-id",
        .severity = KG_ERROR,
        .summary = "A file holds an instance id.",
        .remedy = "Remove the id; the instance type says enough.",
        .unwaivable = true,
    },
    [KG_NKI_RESERVATION_ID] = {
        .id = "nki.reservation-id",
        .severity = KG_ERROR,
        .summary = "A file holds a capacity reservation id.",
        .remedy = "Remove the id.",
        .unwaivable = true,
    },
    [KG_NKI_ACCOUNT_ID] = {
        .id = "nki.account-id",
        .severity = KG_ERROR,
        .summary = "A file holds what looks like an account id.",
        .remedy = "Remove the id. If the twelve digits are a measurement, round it or give it its"
                  " own line.",
        .unwaivable = true,
    },
    [KG_NKI_ARN] = {
        .id = "nki.arn",
        .severity = KG_ERROR,
        .summary = "A file holds an ARN.",
        .remedy = "Remove the resource name.",
        .unwaivable = true,
    },
    [KG_NKI_IP_ADDRESS] = {
        .id = "nki.ip-address",
        .severity = KG_ERROR,
        .summary = "A file holds what looks like an IP address.",
        .remedy = "Remove the address. If it is a four-part version number, put a v before it.",
        .unwaivable = true,
    },
    [KG_NKI_TICKET_ID] = {
        .id = "nki.ticket-id",
        .severity = KG_ERROR,
        .summary = "A file holds a ticket id.",
        .remedy = "Remove the id, and describe the problem instead.",
        .unwaivable = true,
    },
    [KG_NKI_CONFIDENTIAL_NAME] = {
        .id = "nki.confidential-name",
        .severity = KG_ERROR,
        .summary = "A file holds a confidential name.",
        .remedy = "Reword the line. The hygiene config and the registry list the names.",
        .unwaivable = true,
    },
    [KG_NKI_IDENTIFIER_ELSEWHERE] = {
        .id = "nki.identifier-elsewhere",
        .severity = KG_WARNING,
        .summary = "A file outside the main hygiene scan holds an identifier or a confidential "
                   "name.",
        .remedy = "Remove it, or leave the file out of what is published.",
        .unwaivable = true,
    },
    { 0 },
};
