package proxy

import (
	"io"
	"net/http"

	"example.com/gateway/telemetry"
)

func Handler(route Route) http.Handler {
	client := &http.Client{Timeout: route.Timeout, Transport: telemetry.Wrap(http.DefaultTransport)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		response, err := attempt(route.Attempts, func() (*http.Response, error) {
			return client.Do(outbound(route, r, body))
		})
		if err != nil {
			w.WriteHeader(statusOf(err))
			return
		}
		defer response.Body.Close()
		w.WriteHeader(response.StatusCode)
		io.Copy(w, response.Body)
	})
}
