CREATE TABLE folders (
  id      bigserial PRIMARY KEY,
  name    text NOT NULL,
  team_id bigint
);

CREATE TABLE files (
  id         bigserial PRIMARY KEY,
  account_id bigint NOT NULL,
  folder_id  bigint NOT NULL REFERENCES folders,
  name       text NOT NULL,
  object_key text NOT NULL,
  trashed_at timestamptz
);
