# Add to .gitlab-ci.yml, and set KERNELGATE_ARCHIVE and LOGIC. It needs the CI/CD variables
# KERNELGATE_SERVER and KERNELGATE_TOKEN (role write; masked, not protected), and an image or runner
# that has curl, and git for the summary. With kernelgate's own image, leave out before_script.
kernelgate:
  stage: test
  variables:
    KERNELGATE_ARCHIVE: https://files.example.com/kernelgate-0.3.0-linux-x86_64.tar.gz
    LOGIC: library/logic
  rules:
    - if: $CI_MERGE_REQUEST_ID # set in a child pipeline too
    - if: $CI_EXTERNAL_PULL_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH # what merge requests are compared with
  before_script:
    - tools=$(mktemp -d)
    - curl -fsSL "$KERNELGATE_ARCHIVE" | tar -xz --strip-components=1 -C "$tools"
    - export PATH="$tools/bin:$PATH"
  script:
    # What the change does. The daemon's verdict is the one that counts, as it knows the waivers.
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      if [ -n "$base" ]; then
        git cat-file -e "$base" || git fetch --quiet --depth=1 origin "$base" || true
        kernelgate diff tensile-logic --rev "$base" "$LOGIC" --path-prefix "$LOGIC" \
          --also html=kernelgate-diff.html || true
      fi
    - >-
      kernelgate submit tensile-logic "$LOGIC" --path-prefix "$LOGIC" --gate new
      --also codequality=kernelgate-quality.json --also junit=kernelgate-junit.xml
  artifacts:
    when: always
    expose_as: What the change does
    paths: [kernelgate-diff.html]
    reports:
      codequality: kernelgate-quality.json
      junit: kernelgate-junit.xml
