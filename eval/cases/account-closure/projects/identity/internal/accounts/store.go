package accounts

import (
	"context"
	"database/sql"
	"time"
)

type Account struct {
	ID           int64
	PasswordHash string
	ClosedAt     *time.Time
}

type Store struct{ DB *sql.DB }

func (s Store) ByEmail(ctx context.Context, email string) (a Account, err error) {
	row := s.DB.QueryRowContext(ctx, `SELECT id, password_hash, closed_at FROM accounts WHERE email = $1`, email)
	return a, row.Scan(&a.ID, &a.PasswordHash, &a.ClosedAt)
}

func (s Store) Close(ctx context.Context, id int64) error {
	_, err := s.DB.ExecContext(ctx, `UPDATE accounts SET closed_at = now() WHERE id = $1`, id)
	return err
}
