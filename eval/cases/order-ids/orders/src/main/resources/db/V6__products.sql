CREATE TABLE products (id serial PRIMARY KEY, name text NOT NULL, cents bigint NOT NULL, sort_order integer NOT NULL);
