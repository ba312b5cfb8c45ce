//! Runs the target that `SPRAT_FUZZ_TARGET` names under libFuzzer. `scripts/fuzz.sh` builds and starts it.
#![no_main]

use std::sync::LazyLock;

use sprat::fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("SPRAT_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("SPRAT_FUZZ_TARGET names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    TARGET(bytes);
});
