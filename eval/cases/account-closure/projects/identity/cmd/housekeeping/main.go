package main

import (
	"context"
	"log"

	"example.com/identity/internal/accounts"
	"example.com/identity/internal/db"
)

func main() {
	ctx, conn := context.Background(), db.MustOpen()
	conn.ExecContext(ctx, `DELETE FROM sessions WHERE expires_at < now()`)

	store := accounts.Store{DB: conn}
	for _, id := range db.IDs(ctx, conn, `SELECT id FROM accounts WHERE closed_at IS NULL AND last_login_at < now() - interval '180 days'`) {
		if err := store.Close(ctx, id); err != nil {
			log.Print(err)
		}
	}
}
