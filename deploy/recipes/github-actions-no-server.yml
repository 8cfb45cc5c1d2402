# Copy to .github/workflows/kernelgate.yml, and set KERNELGATE_ARCHIVE and LOGIC. It needs no
# daemon or secret: it shows what a pull request does, and fails on the errors that it adds.
name: kernelgate

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  logic:
    runs-on: ubuntu-latest # or any x86-64 Linux runner
    env:
      KERNELGATE_ARCHIVE: https://files.example.com/kernelgate-0.3.0-linux-x86_64.tar.gz
      LOGIC: library/logic
      QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit, whose first parent is the base

      - name: Install kernelgate
        shell: bash
        run: |
          tools=$(mktemp -d -p "$RUNNER_TEMP")
          curl -fsSL "$KERNELGATE_ARCHIVE" | tar -xz --strip-components=1 -C "$tools"
          echo "$tools/bin" >> "$GITHUB_PATH"

      - name: Show the change, and fail on new errors
        run: |
          commit=HEAD^1
          if [ "$GITHUB_EVENT_NAME" = merge_group ]; then
            commit=$QUEUE_BASE # a queue that rebases puts several commits on it
            git fetch --quiet --depth=1 origin "$commit"
          fi
          kernelgate diff tensile-logic --rev "$commit" "$LOGIC" --path-prefix "$LOGIC" \
            --format github --also markdown="$GITHUB_STEP_SUMMARY"
