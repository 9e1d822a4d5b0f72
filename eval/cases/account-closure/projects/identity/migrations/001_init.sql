CREATE TABLE accounts (
  id            bigserial PRIMARY KEY,
  email         citext UNIQUE NOT NULL,
  password_hash text NOT NULL,
  last_login_at timestamptz NOT NULL DEFAULT now(),
  closed_at     timestamptz
);
