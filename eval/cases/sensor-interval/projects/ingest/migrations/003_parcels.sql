CREATE TABLE parcels (peer bytea PRIMARY KEY REFERENCES devices, content bytea NOT NULL, turn integer NOT NULL DEFAULT 0);
