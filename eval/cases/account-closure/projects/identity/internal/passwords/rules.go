package passwords

import "unicode/utf8"

func Acceptable(password, email string) bool {
	return utf8.RuneCountInString(password) >= 12 && len(password) <= 72 && password != email
}
