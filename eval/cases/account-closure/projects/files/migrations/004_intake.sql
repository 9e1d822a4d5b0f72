ALTER TABLE files ADD COLUMN enriched boolean NOT NULL DEFAULT false;

CREATE VIEW backlog AS SELECT id AS doc, name AS title, object_key AS source FROM files WHERE NOT enriched;
