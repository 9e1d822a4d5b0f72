SELECT cron.schedule('fleet-upkeep', '* * * * *', $$
  WITH lost AS (
    UPDATE sensors s SET state = 'swap'
    WHERE state = 'live'
      AND NOT EXISTS (SELECT FROM readings r WHERE r.sensor_id = s.id AND r.at > now() - interval '00:08')
    RETURNING id
  )
  INSERT INTO service_visits (sensor_id) SELECT id FROM lost
$$);
