from .. import db


def star(claims, file_id):
    db.run("INSERT INTO stars SELECT id FROM files WHERE id = %s AND account_id = %s", file_id, claims["sub"])
