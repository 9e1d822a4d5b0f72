package auth

import (
	"net/http"

	"example.com/gateway/fairness"
)

func Require(next http.Handler) http.Handler {
	next = fairness.Wrap(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		customer, err := verify(bearer(r))
		if err != nil {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.Header.Set("X-Customer", customer)
		next.ServeHTTP(w, r)
	})
}
