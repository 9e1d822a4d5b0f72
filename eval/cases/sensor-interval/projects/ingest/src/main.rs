mod config;
mod peers;
mod store;
mod wire;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let config = config::load("ingest.toml")?;
    let peers = peers::table(&config);
    let db = sqlx::PgPool::connect(&std::env::var("DATABASE_URL")?).await?;
    let socket = wire::listen(&config.listen, peers.clone()).await?;

    while let Some(packet) = socket.next().await {
        let Some(sensor) = peers.get(&packet.peer) else {
            packet.reject_unknown_peer().await?;
            continue;
        };
        for value in packet.body.chunks_exact(2) {
            store::save(&db, sensor, i16::from_le_bytes([value[0], value[1]])).await?;
        }
        packet.ack(config.sensors.period_seconds).await?;
    }
    Ok(())
}
