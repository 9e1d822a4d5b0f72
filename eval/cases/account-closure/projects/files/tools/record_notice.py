import sys

from files import db

docket = input("Court reference: ")
for party in sys.argv[1:]:
    db.run("INSERT INTO matters (docket, party) VALUES (%s, %s)", docket, int(party))
