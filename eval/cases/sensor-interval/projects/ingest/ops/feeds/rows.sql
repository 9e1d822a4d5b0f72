SELECT sensor_id, hour, mean FROM hourly WHERE hour::date = current_date - 1 AND weight >= :grade;
