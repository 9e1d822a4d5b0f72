CREATE TABLE matters (docket text NOT NULL, party bigint NOT NULL, released_on date);

CREATE VIEW loose AS
SELECT f.* FROM files f
WHERE NOT EXISTS (SELECT FROM matters m WHERE m.party = f.account_id AND m.released_on IS NULL);
