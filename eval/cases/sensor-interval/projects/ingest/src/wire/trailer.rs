use super::PeerId;

const STRIDE: i32 = 30;
const SLICE: i32 = 64;

pub async fn next(db: &sqlx::PgPool, peer: PeerId) -> sqlx::Result<Vec<u8>> {
    let slice: Option<Option<Vec<u8>>> = sqlx::query_scalar(
        "UPDATE parcels SET turn = turn + 1 WHERE peer = $1
         RETURNING CASE WHEN turn % $2 = 0 THEN substring(content FROM (turn / $2 - 1) * $3 + 1 FOR $3) END",
    )
    .bind(peer)
    .bind(STRIDE)
    .bind(SLICE)
    .fetch_optional(db)
    .await?;
    Ok(slice.flatten().unwrap_or_default())
}
