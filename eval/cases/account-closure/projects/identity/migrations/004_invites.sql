CREATE TABLE invites (code text PRIMARY KEY, team_id bigint NOT NULL REFERENCES teams, email citext NOT NULL, closed_at timestamptz);
