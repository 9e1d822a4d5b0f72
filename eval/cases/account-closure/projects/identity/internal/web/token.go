package web

import (
	"io"
	"net/http"

	"example.com/identity/internal/people"
	"example.com/identity/internal/tokens"
)

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	card, err := people.Find(s.DB, currentID(r))
	if err != nil {
		http.Error(w, "sign in", http.StatusUnauthorized)
		return
	}
	signed, _ := tokens.Mint(s.Key, card, currentTeam(r))
	io.WriteString(w, signed)
}
