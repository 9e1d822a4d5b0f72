from .. import db
from ..find import catalog, extract

if __name__ == "__main__":
    for item in db.all("SELECT * FROM backlog LIMIT 200"):
        catalog.add(item.doc, item.title, extract.words(item.source))
        db.run("UPDATE files SET enriched = true WHERE id = %s", item.doc)
