CREATE TABLE customers (id text PRIMARY KEY, balance bigint NOT NULL CHECK (balance >= 0), hold text);
CREATE TABLE transfers (
  id    bigserial PRIMARY KEY,
  payer text NOT NULL REFERENCES customers,
  payee text NOT NULL,
  cents bigint NOT NULL,
  at    timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE replies (key text PRIMARY KEY, response jsonb NOT NULL);
