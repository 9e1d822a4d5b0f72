package auth

import (
	"os"

	"github.com/golang-jwt/jwt/v5"
)

func verify(raw string) (string, error) {
	key := func(*jwt.Token) (any, error) { return []byte(os.Getenv("TOKEN_KEY")), nil }
	token, err := jwt.Parse(raw, key, jwt.WithValidMethods([]string{"HS256"}))
	if err != nil {
		return "", err
	}
	return token.Claims.GetSubject()
}
