package web

import (
	"net/http"
	"time"

	"golang.org/x/crypto/bcrypt"
)

const grace = 30 * 24 * time.Hour

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	a, err := s.Accounts.ByEmail(r.Context(), r.FormValue("email"))
	if err != nil || bcrypt.CompareHashAndPassword([]byte(a.PasswordHash), []byte(r.FormValue("password"))) != nil {
		http.Error(w, "wrong email or password", http.StatusUnauthorized)
		return
	}
	if a.ClosedAt != nil && time.Since(*a.ClosedAt) > grace {
		http.Error(w, "contact support", http.StatusForbidden)
		return
	}
	s.DB.ExecContext(r.Context(), `UPDATE accounts SET last_login_at = now(), closed_at = NULL WHERE id = $1`, a.ID)
	s.Sessions.Start(w, a.ID)
}
