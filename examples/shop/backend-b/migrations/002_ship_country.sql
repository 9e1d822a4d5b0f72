ALTER TABLE subscriptions ADD COLUMN ship_country char(2);
