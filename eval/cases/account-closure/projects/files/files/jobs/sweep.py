from .. import db


def run():
    db.run("DELETE FROM files WHERE id IN (SELECT id FROM loose WHERE trashed_at < now() - interval '60 days')")


if __name__ == "__main__":
    run()
