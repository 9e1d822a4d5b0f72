CREATE TABLE links (code text PRIMARY KEY, file_id bigint NOT NULL REFERENCES files ON DELETE CASCADE, closes_at timestamptz);
