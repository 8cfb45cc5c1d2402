# Add to .gitlab-ci.yml, and set LOGIC. It needs the CI/CD variables KERNELGATE_SERVER and
# KERNELGATE_TOKEN (role write; masked, not protected), and an image or runner that has kernelgate.
kernelgate:
  stage: test
  variables:
    LOGIC: library/logic
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH # what merge requests are compared with
  script:
    - >-
      kernelgate submit tensile-logic "$LOGIC" --path-prefix "$LOGIC"
      --gate new --base "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}"
      --also codequality=kernelgate-quality.json --also junit=kernelgate-junit.xml
  artifacts:
    when: always
    reports:
      codequality: kernelgate-quality.json
      junit: kernelgate-junit.xml
