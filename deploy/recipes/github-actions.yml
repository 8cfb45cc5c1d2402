# Copy to .github/workflows/kernelgate.yml, and set KERNELGATE_ARCHIVE, LOGIC and the default
# branch's name. It needs the variable KERNELGATE_SERVER and the secret KERNELGATE_TOKEN (role
# write). Pull requests from forks get no secrets: see github-actions-no-server.yml.
name: kernelgate

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # these runs are what pull requests are compared with

permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  security-events: write

jobs:
  logic:
    runs-on: ubuntu-latest # or any x86-64 Linux runner that can reach the daemon
    env:
      KERNELGATE_ARCHIVE: https://files.example.com/kernelgate-0.3.0-linux-x86_64.tar.gz
      LOGIC: library/logic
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

      - name: Fail on new errors
        id: gate
        env:
          KERNELGATE_SERVER: ${{ vars.KERNELGATE_SERVER }}
          KERNELGATE_TOKEN: ${{ secrets.KERNELGATE_TOKEN }}
        run: |
          status=0
          kernelgate submit tensile-logic "$LOGIC" --path-prefix "$LOGIC" \
            --gate new --format github \
            --also markdown="$GITHUB_STEP_SUMMARY" --also sarif=kernelgate.sarif || status=$?
          # What the change does. The daemon's verdict is the one that counts, as it knows the waivers.
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            kernelgate diff tensile-logic --rev HEAD^1 "$LOGIC" --path-prefix "$LOGIC" \
              --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          fi
          echo "status=$status" >> "$GITHUB_OUTPUT"
          exit "$status"

      # After status 2 there is nothing to upload, and a merge queue's branch may be gone already.
      - if: >-
          always() && github.event_name != 'merge_group' &&
          (steps.gate.outputs.status == '0' || steps.gate.outputs.status == '1')
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: kernelgate.sarif
