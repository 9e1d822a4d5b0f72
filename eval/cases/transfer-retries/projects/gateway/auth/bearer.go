package auth

import (
	"net/http"
	"strings"
)

func bearer(r *http.Request) string { return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") }
