//! Rounds rows of weights so that their errors cancel: Babai's nearest plane, as GPTQ uses it.
//!
//! The weights of a row are multiplied by factors that rise and fall together. So once one weight is rounded, those
//! that are left can make up for most of its error.

/// Added to each factor's own share of the error, so that a chance likeness in few samples moves no weight far.
const DAMPING: f64 = 0.03;

/// The sums of the products of each two factors, over some samples.
pub struct GramMatrix {
    size: usize,
    sums: Vec<f32>,
}

impl GramMatrix {
    pub fn new(size: usize) -> Self {
        Self { size, sums: vec![0.0; size * size] }
    }

    pub fn add(&mut self, factors: &[f32]) {
        for (row, factor) in self.sums.chunks_mut(self.size).zip(factors).filter(|&(_, &factor)| factor != 0.0) {
            for (sum, other) in row.iter_mut().zip(factors) {
                *sum += factor * other;
            }
        }
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.sums[row * self.size + column].into()
    }

    /// The lower triangle of the Cholesky factor, with rows and columns in this order.
    fn cholesky(&self, order: &[usize]) -> Vec<Vec<f64>> {
        let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for &own in order {
            let mut row = Vec::new();
            for (earlier, &other) in rows.iter().zip(order) {
                row.push((self.at(own, other) - dot(&row, earlier)) / earlier[row.len()]);
            }
            // The floor is for a factor that is always zero.
            row.push((self.at(own, own) * (1.0 + DAMPING) - dot(&row, &row)).max(1e-9).sqrt());
            rows.push(row);
        }
        rows
    }

    /// Rows of `weights`, each times `unit`, as whole numbers up to `limit` in size.
    pub fn round(&self, weights: &[f32], unit: f32, limit: i16) -> Vec<i16> {
        // The weightiest go first, while the most are left to make up for them.
        let mut order: Vec<usize> = (0..self.size).collect();
        order.sort_by(|&one, &other| self.at(one, one).total_cmp(&self.at(other, other)));
        let (factor, mut rounded) = (self.cholesky(&order), vec![0; weights.len()]);
        for (row, rounded) in weights.chunks(self.size).zip(rounded.chunks_mut(self.size)) {
            let mut debts = vec![0.0; self.size];
            for (place, (&index, shares)) in order.iter().zip(&factor).enumerate().rev() {
                let exact = f64::from(row[index] * unit);
                rounded[index] = ((exact - debts[place] / shares[place]).round() as i16).clamp(-limit, limit);
                let error = f64::from(rounded[index]) - exact;
                for (debt, share) in debts.iter_mut().zip(shares) {
                    *debt += error * share;
                }
            }
        }
        rounded
    }
}

#[cfg(test)]
mod tests {
    use super::GramMatrix;

    fn matrix(samples: &[[f32; 4]]) -> GramMatrix {
        let mut matrix = GramMatrix::new(4);
        for factors in samples {
            matrix.add(factors);
        }
        matrix
    }

    #[test]
    fn weights_with_one_factor_keep_their_sum() {
        let rounded = matrix(&[[1.0; 4]]).round(&[0.3, 0.3, 1.3, 0.2], 1.0, 9);
        assert_eq!(rounded.iter().sum::<i16>(), 2);
    }

    #[test]
    fn unrelated_and_unused_weights_go_to_the_nearest_within_the_limit() {
        let unrelated = matrix(&[[1.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 0.5, 0.0]]);
        assert_eq!(unrelated.round(&[0.14, -0.26, 3.0, 0.44], 10.0, 9), [1, -3, 9, 4]);
    }

    #[test]
    fn whole_weights_stay_as_they_are() {
        let related = matrix(&[[1.0, 0.9, 0.2, 0.5], [0.3, 0.4, 0.1, 0.0]]);
        assert_eq!(related.round(&[0.25, -1.0, 0.5, 0.0, 1.5, 0.75, 0.0, -0.5], 4.0, 9), [1, -4, 2, 0, 6, 3, 0, -2]);
    }
}
