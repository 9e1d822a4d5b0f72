pub async fn save(db: &sqlx::PgPool, sensor: i64, centi_celsius: i16) -> sqlx::Result<()> {
    sqlx::query("INSERT INTO readings (sensor_id, centi_celsius) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(sensor)
        .bind(centi_celsius)
        .execute(db)
        .await?;
    Ok(())
}
