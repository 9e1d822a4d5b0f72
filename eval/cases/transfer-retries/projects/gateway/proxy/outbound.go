package proxy

import (
	"bytes"
	"net/http"
)

var passed = []string{"Accept", "Accept-Language", "Content-Type", "X-Customer", "X-Request-Id"}

func outbound(route Route, in *http.Request, body []byte) *http.Request {
	out, _ := http.NewRequest(in.Method, route.Upstream+in.URL.RequestURI(), bytes.NewReader(body))
	for _, name := range passed {
		out.Header[name] = in.Header[name]
	}
	return out
}
