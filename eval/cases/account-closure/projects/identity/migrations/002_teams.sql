CREATE TABLE teams (
  id   bigserial PRIMARY KEY,
  name text NOT NULL
);

CREATE TABLE memberships (
  account_id bigint NOT NULL REFERENCES accounts,
  team_id    bigint NOT NULL REFERENCES teams,
  role       text NOT NULL DEFAULT 'member',
  PRIMARY KEY (account_id, team_id)
);
