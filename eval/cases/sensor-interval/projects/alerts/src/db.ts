import postgres from "postgres";

export const sql = postgres();

export interface Sensor {
  id: number;
  limit: number;
  phone: string;
}

export const sensors = () => sql<Sensor[]>`SELECT * FROM sensors WHERE state = 'live'`;

export async function latest(id: number): Promise<number[]> {
  const rows = await sql`SELECT centi_celsius FROM readings WHERE sensor_id = ${id} ORDER BY at DESC LIMIT 60`;
  return rows.map((row) => row.centi_celsius);
}
