CREATE TABLE coupons (id serial PRIMARY KEY, code text UNIQUE NOT NULL, percent integer NOT NULL, counter integer NOT NULL DEFAULT 0);
