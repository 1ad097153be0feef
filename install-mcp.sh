#!/bin/sh
# Installs a released pulse-mcp binary on Linux or macOS.
#
#   PULSE_MCP_RELEASES_URL  the address of the project's releases (required)
#   PULSE_MCP_VERSION       a release's tag, such as v0.1.0 (default: latest)
#   PULSE_MCP_BIN_DIR       where to install (default: ~/.local/bin, else /usr/local/bin)
set -eu

fail() {
    printf 'install-mcp: %s\n' "$1" >&2
    exit 1
}

asset_name() {
    case "$(uname -s) $(uname -m)" in
        'Darwin arm64') echo pulse-mcp-darwin-arm64 ;;
        'Darwin x86_64') echo pulse-mcp-darwin-amd64 ;;
        'Linux x86_64' | 'Linux amd64') echo pulse-mcp-linux-amd64 ;;
        'Linux aarch64' | 'Linux arm64') echo pulse-mcp-linux-arm64 ;;
        'Linux armv7l' | 'Linux armv8l') echo pulse-mcp-linux-armv7 ;;
        *) fail "there is no binary for $(uname -s) on $(uname -m); build one with cargo install" ;;
    esac
}

release_url() {
    releases=${PULSE_MCP_RELEASES_URL:-}
    # The sums come from the same place as the binary, so only TLS protects them.
    case $releases in
        '') fail 'set PULSE_MCP_RELEASES_URL to the address of the releases' ;;
        https://*) ;;
        *) printf '%s\n' "$releases" | grep -Eq '^http://(127\.0\.0\.1|localhost)(:[0-9]+)?(/|$)' ||
            fail 'PULSE_MCP_RELEASES_URL must begin with https://' ;;
    esac
    case ${PULSE_MCP_VERSION:-latest} in
        latest) printf '%s\n' "${releases%/}/latest/download" ;;
        *[!A-Za-z0-9.+-]*) fail 'PULSE_MCP_VERSION must be a tag such as v0.1.0' ;;
        *) printf '%s\n' "${releases%/}/download/v${PULSE_MCP_VERSION#v}" ;;
    esac
}

bin_dir() {
    if [ -n "${PULSE_MCP_BIN_DIR:-}" ]; then
        printf '%s\n' "$PULSE_MCP_BIN_DIR"
    elif [ -n "${HOME:-}" ] && mkdir -p "$HOME/.local/bin" 2>/dev/null && [ -w "$HOME/.local/bin" ]; then
        printf '%s\n' "$HOME/.local/bin"
    else
        echo /usr/local/bin
    fi
}

download() {
    curl --fail --silent --show-error --location --proto-redir '=https' --globoff \
        --output "$staging/$1" --url "$url/$1" || fail "cannot download $1"
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

main() {
    asset=$(asset_name)
    url=$(release_url)
    directory=$(bin_dir)

    # Staged beside its target, so that the last step is one rename.
    staging=$(mkdir -p -- "$directory" && mktemp -d -- "$directory/.pulse-mcp.XXXXXX") ||
        fail "cannot write to $directory; set PULSE_MCP_BIN_DIR"
    trap 'rm -rf -- "$staging"' EXIT
    trap 'exit 1' HUP INT TERM

    download checksums.txt
    download "$asset"
    tr -d '\r' <"$staging/checksums.txt" | grep -Eiq "$(sha256 <"$staging/$asset") [ *]$asset\$" ||
        fail "the SHA-256 sum of $asset is not the one in checksums.txt; nothing was changed"

    [ ! -d "$directory/pulse-mcp" ] || fail "$directory/pulse-mcp is a directory"
    chmod 755 "$staging/$asset"
    mv -f -- "$staging/$asset" "$directory/pulse-mcp"
    printf 'Installed %s\n' "$directory/pulse-mcp"
    case ":$PATH:" in
        *":$directory:"*) ;;
        *) printf '%s is not on your PATH: give your MCP client the whole path.\n' "$directory" ;;
    esac
}

# Last, so that a download cut short runs nothing.
main
