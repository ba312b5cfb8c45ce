#!/usr/bin/env bash
# Builds target/pgo/release/sprat with profile-guided optimisation (PGO).
#
#     rustup component add llvm-tools
#     scripts/build_pgo.sh
#
# LLVM_PROFDATA may name another llvm-profdata, of the LLVM version that `rustc -vV` gives.
set -euo pipefail

cd "$(dirname "$0")/.."
readonly PROFDATA=${LLVM_PROFDATA:-$(dirname "$(rustc --print target-libdir)")/bin/llvm-profdata}
if ! "$PROFDATA" --version >/dev/null; then
    echo "error: llvm-profdata is needed; run 'rustup component add llvm-tools', or set LLVM_PROFDATA" >&2
    exit 1
fi

build() {
    # This form of RUSTFLAGS has a separator of its own, so a path may have spaces.
    read -ra flags <<<"${RUSTFLAGS:-}"
    CARGO_ENCODED_RUSTFLAGS=$(printf '%s\x1f' ${flags[@]+"${flags[@]}"} -C)$2 cargo build --release --locked --target-dir "$1"
}

# The path is whole, since other crates are compiled in their own folders. Git Bash writes it for Windows with -W.
folder=$(pwd -W 2>/dev/null || pwd)/target/pgo
readonly COUNTING=$folder/counting COUNTS=$folder/counts
# Build scripts and macros write counts too, which are thrown away.
export LLVM_PROFILE_FILE=$COUNTS/%p.profraw
build "$COUNTING" "profile-generate"
rm -rf "$COUNTS"
"$COUNTING/release/sprat" bench >/dev/null
# Without --sparse, code that the bench never ran would be compiled for size: the tools, and the search's copies for
# other instruction sets.
"$PROFDATA" merge --sparse --output "$folder/sprat.profdata" "$COUNTS"
build "$folder" "profile-use=$folder/sprat.profdata"
