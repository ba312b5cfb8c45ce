//! The order in which an epoch keeps the parameters.
//!
//! Apart from the output biases, a model is rows of `width` numbers. A stripe is the same few columns of every row. It
//! fits the processor's nearest caches where the whole model does not, and needs no other stripe's numbers.

use super::floats::Floats;
use crate::{engine::eval::nnue::Shape, platform::cpu::LANES};

/// A fixed length, so that the compiler keeps a stretch of a row in vector registers.
pub type Chunk = [f32; LANES];

/// A row for each input, the hidden biases, and two rows of output weights for each bucket.
pub fn rows(shape: Shape) -> usize {
    shape.inputs() + 1 + 2 * shape.buckets
}

/// Turns values in the order of a net file into stripe after stripe.
pub fn to_stripes(shape: Shape, values: &mut [f32]) {
    transpose(values, rows(shape), shape.width / LANES);
}

pub fn to_rows(shape: Shape, values: &mut [f32]) {
    transpose(values, shape.width / LANES, rows(shape));
}

fn transpose(values: &mut [f32], rows: usize, columns: usize) {
    let before: Floats = values.iter().copied().collect();
    let chunks = values.as_chunks_mut::<LANES>().0;
    for (index, chunk) in before.as_chunks().0[..rows * columns].iter().enumerate() {
        chunks[index % columns * rows + index / columns] = *chunk;
    }
}

#[inline(always)]
pub fn add<const LENGTH: usize>(sums: &mut [f32; LENGTH], other: &[f32; LENGTH]) {
    for lane in 0..LENGTH {
        sums[lane] += other[lane];
    }
}
