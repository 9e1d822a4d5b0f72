package tokens

import (
	"time"

	"example.com/identity/internal/people"
	"github.com/golang-jwt/jwt/v5"
)

func Mint(key []byte, c people.Card, team int64) (string, error) {
	claims := jwt.MapClaims{"sub": c.Handle, "email": c.Email, "team_id": team, "exp": time.Now().Add(time.Hour).Unix()}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(key)
}
