# Add to .pre-commit-config.yaml, with your folder in place of library/logic. It refuses a commit
# that adds an error, however many the tree already has.
# Each developer unpacks kernelgate's archive, and puts its bin folder on the PATH.
repos:
  - repo: local
    hooks:
      - id: kernelgate
        name: kernelgate
        language: system
        entry: kernelgate diff tensile-logic --rev HEAD library/logic --path-prefix library/logic
        verbose: true # shows what the commit does
        files: ^library/logic/
        pass_filenames: false # some rules compare files, or read the names of their folders
