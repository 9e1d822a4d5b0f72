from . import db, objects


def upload(claims, folder_id, name, data):
    folder = db.one("SELECT * FROM folders WHERE id = %s", folder_id)
    if folder.team_id and folder.team_id != claims["team_id"]:
        raise PermissionError(folder_id)
    db.run(
        "INSERT INTO files (account_id, folder_id, name, object_key) VALUES (%s, %s, %s, %s)",
        claims["sub"], folder_id, name, objects.put(data),
    )


def trash(claims, file_id):
    db.run("UPDATE files SET trashed_at = now() WHERE id = %s AND account_id = %s", file_id, claims["sub"])
