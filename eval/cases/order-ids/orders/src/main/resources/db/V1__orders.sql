CREATE TABLE counters (name text PRIMARY KEY, n bigint NOT NULL);

CREATE TABLE orders (
  id          integer PRIMARY KEY,
  email       text NOT NULL,
  total_cents bigint NOT NULL,
  status      text NOT NULL DEFAULT 'placed'
);
