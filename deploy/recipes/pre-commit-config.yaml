# Add to .pre-commit-config.yaml, with your folder in place of library/logic. For a tree with old
# errors, commit a report made with --format json, and add: --gate new --baseline REPORT.json
# Each developer unpacks kernelgate's archive, and puts its bin folder on the PATH.
repos:
  - repo: local
    hooks:
      - id: kernelgate
        name: kernelgate
        language: system
        entry: kernelgate check tensile-logic library/logic --path-prefix library/logic --quiet
        files: ^library/logic/
        pass_filenames: false # some rules compare files, or read the names of their folders
