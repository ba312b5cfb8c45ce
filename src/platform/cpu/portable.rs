//! The path for every processor, written so that the compiler can vectorise it.

use std::ops::{BitAnd, BitOr, Shl, Shr};

use super::{Block, ByteBlock, Cpu, Quad};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Portable;

#[derive(Clone, Copy)]
pub struct Words([u64; 4]);

macro_rules! word_by_word {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Words {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (Self([a, b, c, d]), Self([e, f, g, h])) = (self, other);
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    )+};
}

word_by_word!(BitAnd bitand, BitOr bitor, Shl shl, Shr shr);

impl Quad for Words {
    #[inline(always)]
    fn union(self) -> u64 {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones() + self.0[2].count_ones() + self.0[3].count_ones()
    }
}

impl Cpu for Portable {
    type Quad = Words;

    #[inline(always)]
    fn quad(self, words: [u64; 4]) -> Words {
        Words(words)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[cfg(target_feature = "simd128")]
    #[inline(always)]
    fn screlu_dot(self, values: &[Block], weights: &[Block], ceiling: i16) -> i32 {
        super::wasm::screlu_dot(values, weights, ceiling)
    }

    #[cfg(not(target_feature = "simd128"))]
    #[inline(always)]
    fn screlu_dot(self, values: &[Block], weights: &[Block], ceiling: i16) -> i32 {
        let (values, weights): (&[i16], &[i16]) = (bytemuck::cast_slice(values), bytemuck::cast_slice(weights));
        values.iter().zip(weights).fold(0, |sum: i32, (&value, &weight)| {
            let clamped = value.max(0).min(ceiling);
            sum.wrapping_add(i32::from(clamped.wrapping_mul(weight)) * i32::from(clamped))
        })
    }

    #[cfg(target_feature = "simd128")]
    #[inline(always)]
    fn byte_dot(self, values: &ByteBlock, weights: [&ByteBlock; 2]) -> i32 {
        super::wasm::byte_dot(values, weights)
    }

    #[cfg(not(target_feature = "simd128"))]
    #[inline(always)]
    fn byte_dot(self, values: &ByteBlock, [first, second]: [&ByteBlock; 2]) -> i32 {
        let mut sum = 0;
        for lane in 0..values.0.len() {
            sum += i32::from(values.0[lane]) * i32::from(i16::from(first.0[lane]) + i16::from(second.0[lane]));
        }
        sum
    }
}
