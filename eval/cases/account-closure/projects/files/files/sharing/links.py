import secrets

from .. import db


def create(file_id, closes_at=None):
    code = secrets.token_urlsafe(16)
    db.run("INSERT INTO links VALUES (%s, %s, %s)", code, file_id, closes_at)
    return code


def close(code):
    db.run("DELETE FROM links WHERE code = %s", code)
