CREATE VIEW hourly AS
SELECT sensor_id, date_trunc('hour', at) AS hour, avg(centi_celsius) / 100 AS mean, count(*) AS weight
FROM readings GROUP BY 1, 2;
