CREATE TABLE devices (peer bytea PRIMARY KEY, sensor_id bigint UNIQUE NOT NULL, psk bytea NOT NULL, site text NOT NULL);
