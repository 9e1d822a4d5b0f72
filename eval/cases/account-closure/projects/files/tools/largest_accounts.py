from files import db

for row in db.all("SELECT account_id, count(*) AS n FROM files GROUP BY 1 ORDER BY 2 DESC LIMIT 20"):
    print(row.account_id, row.n)
