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
    RUSTFLAGS="${RUSTFLAGS:-} $2" cargo build --release --locked --target-dir "$1"
}

readonly COUNTING=target/pgo/counting COUNTS=target/pgo/counts
build "$COUNTING" "-C profile-generate"
rm -rf "$COUNTS"
LLVM_PROFILE_FILE="$COUNTS/%p.profraw" "$COUNTING/release/sprat" bench >/dev/null
# Without --sparse, code that the bench never ran would be compiled for size: the tools, and the search's copies for
# other instruction sets.
"$PROFDATA" merge --sparse --output target/pgo/sprat.profdata "$COUNTS"
# Other crates are compiled in their own folders, so the path must be whole. Git Bash writes it for Windows with -W.
build target/pgo "-C profile-use=$(pwd -W 2>/dev/null || pwd)/target/pgo/sprat.profdata"
