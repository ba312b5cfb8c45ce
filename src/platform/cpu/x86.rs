//! Tokens and kernels for x86-64.
#![allow(unsafe_code)]

#[allow(clippy::wildcard_imports, reason = "the intrinsics are only readable unqualified")]
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::{Block, ByteBlock, Cpu, Portable, Quad};

/// Defines a token that exists only where all the listed features do.
macro_rules! token {
    ($token:ident, $kernel:ident, $($feature:tt),+) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct $token(());

        impl $token {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Cpu for $token {
            type Quad = Vector;

            #[inline(always)]
            fn quad(self, words: [u64; 4]) -> Vector {
                Vector(bytemuck::cast(words))
            }

            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: the token comes only from `detect`, which found every feature that is enabled here.
                unsafe { enabled(work) }
            }

            #[inline(always)]
            fn call<S, P, A, B, C, R>(self, state: S, position: P, a: A, b: B, c: C, work: impl FnOnce(S, P, A, B, C) -> R) -> R {
                #[inline(never)]
                $(#[target_feature(enable = $feature)])+
                fn enabled<S, P, A, B, C, R>(state: S, position: P, a: A, b: B, c: C, work: impl FnOnce(S, P, A, B, C) -> R) -> R {
                    work(state, position, a, b, c)
                }
                // SAFETY: as in `run`.
                unsafe { enabled(state, position, a, b, c, work) }
            }

            #[inline(always)]
            fn screlu_dot(self, values: &[Block], weights: &[Block], ceiling: i16) -> i32 {
                $kernel(self, &weights[..values.len()], ceiling, #[inline(always)] |index| values[index])
            }

            #[inline(always)]
            fn fill_and_screlu_dot(self, values: &mut [Block], weights: &[Block], ceiling: i16, value_at: impl Fn(usize) -> Block) -> i32 {
                $kernel(self, &weights[..values.len()], ceiling, #[inline(always)] |index| {
                    values[index] = value_at(index);
                    values[index]
                })
            }

            #[inline(always)]
            fn byte_dot(self, values: &ByteBlock, weights: [&ByteBlock; 2]) -> i32 {
                // SAFETY: every token has AVX2.
                unsafe { byte_dot_avx2(values, weights) }
            }
        }
    };
}

token!(Avx2, squared_dot_avx2, "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");
token!(Avx512, squared_dot_avx512, "avx512f", "avx512bw", "avx512vl", "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");

impl Avx512 {
    /// The first processors with AVX-512, which lack VBMI2, run so much slower under it that AVX2 searches faster.
    pub fn slows_the_clock() -> bool {
        !is_x86_feature_detected!("avx512vbmi2")
    }
}

/// Made only by a token, and every token has AVX2.
#[derive(Clone, Copy)]
pub struct Vector(__m256i);

macro_rules! in_one_instruction {
    ($($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl $operator for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a `Vector` exists only where AVX2 does.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}

in_one_instruction!(
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, Shl shl _mm256_sllv_epi64, Shr shr _mm256_srlv_epi64
);

impl Quad for Vector {
    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `Vector` exists only where AVX2 does.
        unsafe {
            let half = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }

    #[inline(always)]
    fn count(self) -> u32 {
        Portable.quad(bytemuck::cast(self.0)).count()
    }
}

#[inline(always)]
fn squared_dot_avx2(_: Avx2, weights: &[Block], ceiling: i16, mut value_at: impl FnMut(usize) -> Block) -> i32 {
    // SAFETY: the token proves these instructions.
    unsafe {
        let mut sums = _mm256_setzero_si256();
        for (index, &weight) in weights.iter().enumerate() {
            let (value, weight): ([__m256i; 2], [__m256i; 2]) =
                (bytemuck::cast(value_at(index)), bytemuck::cast(weight));
            for half in 0..2 {
                let clamped =
                    _mm256_min_epi16(_mm256_max_epi16(value[half], _mm256_setzero_si256()), _mm256_set1_epi16(ceiling));
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(clamped, weight[half]), clamped));
            }
        }
        total_avx2(sums)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn byte_dot_avx2(values: &ByteBlock, [first, second]: [&ByteBlock; 2]) -> i32 {
    let [values, first, second]: [[__m256i; 2]; 3] = bytemuck::cast([*values, *first, *second]);
    let mut sums = _mm256_setzero_si256();
    for half in 0..2 {
        let products = _mm256_add_epi16(
            _mm256_maddubs_epi16(values[half], first[half]),
            _mm256_maddubs_epi16(values[half], second[half]),
        );
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(products, _mm256_set1_epi16(1)));
    }
    total_avx2(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
fn total_avx2(sums: __m256i) -> i32 {
    let half = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
    let quarter = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
    _mm_cvtsi128_si32(_mm_add_epi32(quarter, _mm_shuffle_epi32::<1>(quarter)))
}

#[inline(always)]
fn squared_dot_avx512(_: Avx512, weights: &[Block], ceiling: i16, mut value_at: impl FnMut(usize) -> Block) -> i32 {
    // SAFETY: the token proves these instructions.
    unsafe {
        let mut sums = _mm512_setzero_si512();
        for (index, &weight) in weights.iter().enumerate() {
            let (value, weight): (__m512i, __m512i) = (bytemuck::cast(value_at(index)), bytemuck::cast(weight));
            let clamped = _mm512_min_epi16(_mm512_max_epi16(value, _mm512_setzero_si512()), _mm512_set1_epi16(ceiling));
            sums = _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mullo_epi16(clamped, weight), clamped));
        }
        _mm512_reduce_add_epi32(sums)
    }
}

#[inline(always)]
pub fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast()) }
}
