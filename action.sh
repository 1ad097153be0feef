#!/usr/bin/env bash
# The work of action.yml, which passes its inputs as INPUT_* variables.
set -euo pipefail

summary() { printf '## MCP contract\n\n%s\n' "$1" >>"$GITHUB_STEP_SUMMARY"; }

give_up() {
    summary 'The contract could not be compared. The log of this step says why.'
    exit 2
}

if [[ -n $INPUT_COMMAND && -n $INPUT_URL ]]; then
    echo "::error::Give either \`command\` or \`url\`."
    give_up
fi

PATH=$PATH:${RUNNER_TEMP:-/nonexistent}/mcp-contracts/bin
if ! command -v mcp-contracts >/dev/null; then
    # From the action's folder, where the caller's own toolchain file has no say.
    (cd "$(dirname "$0")" &&
        cargo install --quiet --locked --path crates/mcp-contracts --root "$RUNNER_TEMP/mcp-contracts") || give_up
fi

server=()
if [[ -n $INPUT_COMMAND ]]; then
    server=(-- bash -c "$INPUT_COMMAND")
elif [[ -n $INPUT_URL ]]; then
    server=("--url=$INPUT_URL")
    set -f
    for pair in $INPUT_HEADER_ENV; do server+=("--header-env=$pair"); done
fi
if ((${#server[@]})); then
    mcp-contracts snapshot "--out=$INPUT_CONTRACT" "--timeout=$INPUT_TIMEOUT" "${server[@]}" || give_up
    if [[ -n $(git status --porcelain --ignored -- "$INPUT_CONTRACT") ]]; then
        echo "::warning::The committed snapshot is out of date. Run \`mcp-contracts snapshot\` and commit the file, or later changes are held against an old contract."
    fi
fi

# A checkout has one commit by default, and so lacks the base.
base=${INPUT_BASE:-HEAD}
if ! git rev-parse --verify --quiet --end-of-options "$base^{commit}" >/dev/null; then
    fetch=(fetch --quiet --no-tags)
    [[ $(git rev-parse --is-shallow-repository) == false ]] || fetch+=(--depth=1)
    if git "${fetch[@]}" --end-of-options origin "${base#origin/}"; then
        base=$(git rev-parse FETCH_HEAD)
    fi
fi

compare=(mcp-contracts diff "--base=$base" "--fail-on=$INPUT_FAIL_ON")
[[ -z $INPUT_IGNORE ]] || compare+=("--ignore=$INPUT_IGNORE")
status=0
"${compare[@]}" --format github -- "$INPUT_CONTRACT" || status=$?
((status < 2)) || give_up

# GitHub drops a summary over 1 MiB. It is cut between lines, so that no code span is left open.
report=$("${compare[@]}" --format markdown -- "$INPUT_CONTRACT" 2>/dev/null |
    LC_ALL=C awk '(size += length + 1) < 1000000; END { if (size >= 1000000) print "\nThe rest is in the log." }') || true
summary "$report"
exit "$status"
