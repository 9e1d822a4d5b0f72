use crate::{config::Config, wire::PeerId};
use moka::sync::Cache;
use std::time::Duration;

pub fn table(config: &Config) -> Cache<PeerId, i64> {
    Cache::builder()
        .max_capacity(200_000)
        .time_to_idle(Duration::from_secs(config.linger))
        .build()
}
