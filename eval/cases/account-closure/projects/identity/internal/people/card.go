package people

import "database/sql"

type Card struct {
	Handle int64
	Email  string
}

func Find(conn *sql.DB, id int64) (c Card, err error) {
	err = conn.QueryRow(`SELECT handle, email FROM directory WHERE id = $1`, id).Scan(&c.Handle, &c.Email)
	return c, err
}
