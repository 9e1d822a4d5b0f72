from .. import db

MOST_FILES = 50_000


def has_room(account_id):
    return db.one("SELECT count(*) AS n FROM files WHERE account_id = %s", account_id).n < MOST_FILES
