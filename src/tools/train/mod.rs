//! From self-play to a net.

pub mod boost;
pub mod checkpoint;
pub mod datagen;
pub mod dataset;
pub mod export;
mod floats;
mod gradient;
mod growth;
mod identity;
pub mod learn;
mod model;
pub mod nets;
mod optimiser;
pub mod outcomes;
mod passes;
pub mod policy;
mod provenance;
pub mod records;
mod rehearsal;
mod rounding;
pub mod run;
pub mod selfplay;
pub mod shard;
mod stripes;
#[cfg(test)]
mod tests;
pub mod trainer;

pub use model::Model;

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
