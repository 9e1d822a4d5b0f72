package db

import (
	"database/sql"
	"os"
)

func MustOpen() *sql.DB {
	conn, err := sql.Open("pgx", os.Getenv("DATABASE_URL"))
	if err != nil {
		panic(err)
	}
	return conn
}
