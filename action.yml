name: MCP contract gate
description: Captures an MCP server's contract, and fails when a change to it breaks callers.

inputs:
  command:
    description: The shell command that runs the server on stdio. With neither this nor `url`, the committed contract is compared.
  url:
    description: The server's streamable HTTP endpoint.
  header-env:
    description: Headers for `url`, as HEADER=VAR with spaces or lines between. Set each VAR in the step's `env`.
  contract:
    description: The committed snapshot.
    default: contract.json
  base:
    description: The branch, tag or commit to compare with. By default the pull request's base, or else the committed snapshot.
  ignore:
    description: An ignore file.
  fail-on:
    description: The least severity that fails the job, `breaking` or `review`.
    default: breaking
  timeout:
    description: The seconds that capturing may take.
    default: '60'
  working-directory:
    description: Where the command runs, and the paths start.
    default: .

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* crates i18n src -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/mcp-contracts
        key: mcp-contracts-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_HEADER_ENV: ${{ inputs.header-env }}
        INPUT_CONTRACT: ${{ inputs.contract }}
        INPUT_BASE: ${{ inputs.base || github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
