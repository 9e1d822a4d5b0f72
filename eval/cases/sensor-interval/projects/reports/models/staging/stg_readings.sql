SELECT r.sensor_id, r.at::date AS day, r.centi_celsius / 100.0 AS celsius, (r.centi_celsius > s."limit")::int AS over
FROM {{ source('sensors', 'readings') }} r
JOIN {{ source('sensors', 'sensors') }} s ON s.id = r.sensor_id
