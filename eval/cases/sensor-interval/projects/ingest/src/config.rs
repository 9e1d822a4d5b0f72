use serde::Deserialize;

#[derive(Deserialize)]
pub struct Config {
    pub listen: String,
    pub sensors: Sensors,
    #[serde(default = "default_linger")]
    pub linger: u64,
}

#[derive(Deserialize)]
pub struct Sensors {
    pub period_seconds: u32,
}

fn default_linger() -> u64 {
    600
}

pub fn load(path: &str) -> anyhow::Result<Config> {
    Ok(toml::from_str(&std::fs::read_to_string(path)?)?)
}
