import os

import psycopg
from psycopg.rows import namedtuple_row

db = psycopg.connect(os.environ["DATABASE_URL"], autocommit=True, row_factory=namedtuple_row)


def due_today():
    return db.execute("SELECT * FROM subscriptions WHERE status = 'active' AND renews_on <= current_date").fetchall()


def advance(subscription):
    db.execute("UPDATE subscriptions SET renews_on = renews_on + 30 WHERE id = %s", [subscription.id])


def cancel(subscription):
    db.execute("UPDATE subscriptions SET status = 'cancelled', card_token = NULL WHERE id = %s", [subscription.id])
