package db

import (
	"context"
	"database/sql"
)

func IDs(ctx context.Context, conn *sql.DB, query string) (ids []int64) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var id int64
		rows.Scan(&id)
		ids = append(ids, id)
	}
	return ids
}
