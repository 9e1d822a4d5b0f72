CREATE TABLE readings (
  sensor_id     bigint NOT NULL,
  at            timestamptz NOT NULL DEFAULT date_trunc('minute', now()),
  centi_celsius smallint NOT NULL,
  PRIMARY KEY (sensor_id, at)
);
