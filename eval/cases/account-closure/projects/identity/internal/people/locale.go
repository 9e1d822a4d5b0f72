package people

import "database/sql"

func SetLocale(conn *sql.DB, id int64, locale string) error {
	_, err := conn.Exec(`INSERT INTO profiles (owner, locale) VALUES ($1, $2) ON CONFLICT (owner) DO UPDATE SET locale = $2`, id, locale)
	return err
}
