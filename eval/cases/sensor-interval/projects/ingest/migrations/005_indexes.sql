CREATE INDEX readings_at ON readings USING brin (at);
CREATE INDEX devices_site ON devices (site);
