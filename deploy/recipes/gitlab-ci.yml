# Add to .gitlab-ci.yml, and set KERNELGATE_ARCHIVE and LOGIC. It needs the CI/CD variables
# KERNELGATE_SERVER and KERNELGATE_TOKEN (role write; masked, not protected), and an image or runner
# that has curl. With kernelgate's own image as `image`, leave out before_script.
kernelgate:
  stage: test
  variables:
    KERNELGATE_ARCHIVE: https://files.example.com/kernelgate-0.2.0-linux-x86_64.tar.gz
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
    - >-
      kernelgate submit tensile-logic "$LOGIC" --path-prefix "$LOGIC" --gate new
      --also codequality=kernelgate-quality.json --also junit=kernelgate-junit.xml
  artifacts:
    when: always
    reports:
      codequality: kernelgate-quality.json
      junit: kernelgate-junit.xml
