package web

import "net/http"

func (s *Server) deleteMe(w http.ResponseWriter, r *http.Request) {
	if err := s.Accounts.Close(r.Context(), currentID(r)); err != nil {
		http.Error(w, "try again", http.StatusInternalServerError)
		return
	}
	s.Sessions.EndAll(r.Context(), currentID(r))
	w.WriteHeader(http.StatusNoContent)
}
