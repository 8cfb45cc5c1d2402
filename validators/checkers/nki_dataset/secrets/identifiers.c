#include "validators/checkers/nki_dataset/secrets/identifiers.h"

/* A token starts a word, or follows an escape such as \n or %3D. */
#define TOKEN(pattern) "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-F]{2}))(?:" pattern ")"

const struct kg_nki_identifier kg_nki_identifiers[KG_NKI_IDENTIFIER_KINDS] = {
    { KG_NKI_INTERNAL_URL, "an internal URL",
      "git\\.amazon\\.com|code\\.amazon\\.com|gitlab\\.aws\\.dev|\\.corp\\.amazon\\.com|"
      "amazon\\.com/",
      KG_NKI_FRAGMENT_DOMAIN },
    { KG_NKI_INSTANCE_ID, "an instance id", "\\bi-0[0-9a-f]{8,16}\\b", KG_NKI_FRAGMENT_ID_PREFIX },
    { KG_NKI_RESERVATION_ID, "a capacity reservation id", "\\bcr-0[0-9a-f]{8,16}\\b",
      KG_NKI_FRAGMENT_ID_PREFIX },
    { KG_NKI_ACCOUNT_ID, "an account id", "\\b\\d{12}\\b", KG_NKI_FRAGMENT_LONG_NUMBER },
    { KG_NKI_ARN, "an ARN", "\\barn:aws:", KG_NKI_FRAGMENT_ARN },
    { KG_NKI_IP_ADDRESS, "an IP address", "\\b(?:\\d{1,3}\\.){3}\\d{1,3}\\b(?<!0\\.0\\.0\\.0)",
      KG_NKI_FRAGMENT_DOTTED_NUMBER },
    { KG_NKI_TICKET_ID, "a ticket id", "\\b[VPT]\\d{9,10}\\b", KG_NKI_FRAGMENT_LONG_NUMBER },
    { KG_NKI_AWS_KEY, "an AWS access key",
      TOKEN("A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])|"
            "(?i:secret_?access_?key)[\\\\\"' \\t:=]{1,8}[A-Za-z0-9/+]{40}(?![A-Za-z0-9/+])"),
      KG_NKI_FRAGMENT_KEY },
    { KG_NKI_PRIVATE_KEY, "a private key", "-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----",
      KG_NKI_FRAGMENT_KEY },
    { KG_NKI_HUGGING_FACE_TOKEN, "a Hugging Face token", TOKEN("hf_[A-Za-z0-9]{30,}"),
      KG_NKI_FRAGMENT_TOKEN },
    { KG_NKI_GITHUB_TOKEN, "a GitHub token",
      TOKEN("gh[opsru]_[A-Za-z0-9]{30,}|github_pat_[A-Za-z0-9]{20,}"), KG_NKI_FRAGMENT_TOKEN },
};
