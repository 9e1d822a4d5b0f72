package web

import "net/http"

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if s.DB.PingContext(r.Context()) != nil || s.Bus.Channel.IsClosed() {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}
