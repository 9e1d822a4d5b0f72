package teams

import "database/sql"

func CloseInvite(conn *sql.DB, code string) error {
	_, err := conn.Exec(`UPDATE invites SET closed_at = now() WHERE code = $1`, code)
	return err
}
