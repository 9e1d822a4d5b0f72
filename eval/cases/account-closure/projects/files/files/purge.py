from . import db, objects


def purge_account(account_id):
    """Removes everything that an account has stored."""
    for row in db.all("DELETE FROM files WHERE account_id = %s RETURNING object_key", account_id):
        objects.remove(row.object_key)
