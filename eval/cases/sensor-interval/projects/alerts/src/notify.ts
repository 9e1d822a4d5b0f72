import { type Sensor, sql } from "./db.ts";
import { tuning } from "./tuning.ts";

export async function notify(sensor: Sensor, kind: string) {
  await sql`
    INSERT INTO calls (sensor_id, phone, kind)
    SELECT ${sensor.id}, ${sensor.phone}, ${kind}
    WHERE NOT EXISTS (
      SELECT FROM calls WHERE sensor_id = ${sensor.id} AND at > now() - make_interval(mins => ${tuning.repeatAfterMinutes})
    )`;
}
