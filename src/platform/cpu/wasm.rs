//! The kernels for WebAssembly's 128-bit SIMD. They need no token, since the module loads only where that exists.

use std::arch::wasm32::{
    i16x8_add, i16x8_extend_high_i8x16, i16x8_extend_low_i8x16, i16x8_max, i16x8_min, i16x8_mul, i16x8_splat,
    i32x4_add, i32x4_dot_i16x8, i32x4_splat, v128,
};

use super::{Block, ByteBlock};

#[inline(always)]
pub fn screlu_dot(values: &[Block], weights: &[Block], ceiling: i16) -> i32 {
    let (values, weights): (&[v128], &[v128]) = (bytemuck::cast_slice(values), bytemuck::cast_slice(weights));
    let sums = values.iter().zip(weights).fold(i32x4_splat(0), |sums, (&value, &weight)| {
        let clamped = i16x8_min(i16x8_max(value, i16x8_splat(0)), i16x8_splat(ceiling));
        i32x4_add(sums, i32x4_dot_i16x8(i16x8_mul(clamped, weight), clamped))
    });
    total(sums)
}

#[inline(always)]
pub fn byte_dot(values: &ByteBlock, [first, second]: [&ByteBlock; 2]) -> i32 {
    let [values, first, second]: [&[v128; 4]; 3] = [values, first, second].map(bytemuck::cast_ref);
    let mut sums = i32x4_splat(0);
    for part in 0..4 {
        for widened in [i16x8_extend_low_i8x16, i16x8_extend_high_i8x16] {
            let weights = i16x8_add(widened(first[part]), widened(second[part]));
            sums = i32x4_add(sums, i32x4_dot_i16x8(widened(values[part]), weights));
        }
    }
    total(sums)
}

#[inline(always)]
fn total(sums: v128) -> i32 {
    bytemuck::cast::<v128, [i32; 4]>(sums).into_iter().fold(0, i32::wrapping_add)
}
