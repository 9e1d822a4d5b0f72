CREATE TABLE subscriptions (
  id             bigserial PRIMARY KEY,
  customer_id    text NOT NULL,
  sku            text NOT NULL,
  quantity       integer NOT NULL,
  price_cents    integer NOT NULL,
  shipping_label text NOT NULL,
  card_token     text,
  status         text NOT NULL DEFAULT 'active',
  renews_on      date NOT NULL
);
