from .. import db

if __name__ == "__main__":
    db.run("DELETE FROM links WHERE closes_at < now()")
