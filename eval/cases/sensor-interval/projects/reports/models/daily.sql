SELECT sensor_id, day, avg(celsius) AS mean, max(celsius) AS peak, sum(over) AS exposure
FROM {{ ref('stg_readings') }}
GROUP BY sensor_id, day
