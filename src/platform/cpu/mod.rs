//! Chooses an instruction set at run time, so that a plain `cargo install` is as fast as a native build.
//!
//! Hot code is generic over a [`Cpu`] token and inlined into [`Cpu::run`], which compiles it once for each set. A token
//! can only be had from detection, so holding one proves that its instructions exist.

#[cfg(target_arch = "aarch64")]
mod arm;
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::{
    fmt,
    ops::{BitAnd, BitOr, Shl, Shr},
    str::FromStr,
};

use bytemuck::{Pod, Zeroable};
pub use portable::Portable;

/// The 16-bit values in one [`Block`].
pub const LANES: usize = 32;

/// One cache line of 16-bit values, the unit that vector kernels work on.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

impl Block {
    #[inline(always)]
    pub fn plus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn minus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
        self
    }
}

/// One cache line of 8-bit values.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ByteBlock(pub [i8; 2 * LANES]);

/// Four 64-bit words side by side. Each is shifted by its own count, which is below 64.
pub trait Quad: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Shl<Output = Self> + Shr<Output = Self> {
    /// The bits that any of the four has.
    fn union(self) -> u64;

    /// The bits of all four, counted.
    fn count(self) -> u32;
}

pub trait Cpu: Copy {
    type Quad: Quad;

    fn quad(self, words: [u64; 4]) -> Self::Quad;

    /// Runs `work`, which must be `#[inline(always)]`, compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Like [`Self::run`], as a function of its own. What a closure captures arrives through memory, and the compiler
    /// forgets that references do not alias. So `work` captures nothing but the token, and gets these arguments.
    #[inline(never)]
    fn call<S, P, A, B, C, R>(
        self,
        state: S,
        position: P,
        a: A,
        b: B,
        c: C,
        work: impl FnOnce(S, P, A, B, C) -> R,
    ) -> R {
        work(state, position, a, b, c)
    }

    /// The wrapping sum of `v * v * weight`, with each value `v` first clamped to `0..=ceiling`.
    /// `ceiling * weight` must fit in 16 bits.
    fn screlu_dot(self, values: &[Block], weights: &[Block], ceiling: i16) -> i32;

    /// Fills `values` by index, and gives their [`Self::screlu_dot`]. In one pass, the sum fills the wait for memory.
    #[inline(always)]
    fn fill_and_screlu_dot(
        self,
        values: &mut [Block],
        weights: &[Block],
        ceiling: i16,
        value_at: impl Fn(usize) -> Block,
    ) -> i32 {
        for (index, value) in values.iter_mut().enumerate() {
            *value = value_at(index);
        }
        self.screlu_dot(values, weights, ceiling)
    }

    /// The dot product of `values`, which must lie in `0..=64`, with the sum of two rows of weights.
    fn byte_dot(self, values: &ByteBlock, weights: [&ByteBlock; 2]) -> i32;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InstructionSet {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

/// Evaluates an expression with the token of an [`InstructionSet`] bound to a name.
macro_rules! dispatch {
    ($set:expr, $cpu:ident => $work:expr) => {
        match $set {
            $crate::platform::cpu::InstructionSet::Portable($cpu) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::cpu::InstructionSet::Avx2($cpu) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::cpu::InstructionSet::Avx512($cpu) => $work,
        }
    };
}
pub(crate) use dispatch;

impl InstructionSet {
    /// The sets that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
        ]
        .into_iter()
        .flatten()
    }

    pub fn best() -> Self {
        Self::available().filter(|set| !set.slows_the_clock()).last().unwrap_or(Self::Portable(Portable))
    }

    fn slows_the_clock(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => x86::Avx512::slows_the_clock(),
            _ => false,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for InstructionSet {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::available().find(|set| set.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(Self::name).collect();
            format!("this processor has no instruction set '{name}', only {}", names.join(", "))
        })
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    x86::prefetch(item);
    #[cfg(target_arch = "aarch64")]
    arm::prefetch(item);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::platform::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn every_kernel_matches_plain_arithmetic(lanes in vec((-600..600_i16, -127..=127_i16), 4 * LANES)) {
            let expected: i64 = lanes.iter().map(|&(v, w)| i64::from(v.clamp(0, 255)).pow(2) * i64::from(w)).sum();
            let (values, weights): (Vec<i16>, Vec<i16>) = lanes.into_iter().unzip();
            let (values, weights) = (bytemuck::pod_collect_to_vec(&values), bytemuck::pod_collect_to_vec(&weights));
            for set in InstructionSet::available() {
                let sum = dispatch!(set, cpu => cpu.screlu_dot(&values, &weights, 255));
                prop_assert_eq!(i64::from(sum), expected, "{}", set);
                let mut filled = vec![Block::zeroed(); values.len()];
                let again = dispatch!(set, cpu => cpu.fill_and_screlu_dot(&mut filled, &weights, 255, |at| values[at]));
                prop_assert_eq!((again, &filled), (sum, &values), "{}", set);
            }
        }

        #[test]
        fn every_byte_kernel_matches_plain_arithmetic(
            lanes in vec(prop_oneof![(0..=64_i8, any::<i8>(), any::<i8>()), Just((64, -128, -128))], 2 * LANES),
        ) {
            let expected: i32 = lanes.iter().map(|&(v, a, b)| i32::from(v) * (i32::from(a) + i32::from(b))).sum();
            let block = |part: fn((i8, i8, i8)) -> i8| ByteBlock(std::array::from_fn(|lane| part(lanes[lane])));
            let (values, first, second) = (block(|lane| lane.0), block(|lane| lane.1), block(|lane| lane.2));
            for set in InstructionSet::available() {
                prop_assert_eq!(dispatch!(set, cpu => cpu.byte_dot(&values, [&first, &second])), expected, "{}", set);
            }
        }
    }
}
