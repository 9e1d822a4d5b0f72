package telemetry

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/google/uuid"
)

const spanHeader = "X-Request-Id"

type traced struct{ next http.RoundTripper }

func Wrap(next http.RoundTripper) http.RoundTripper { return traced{next} }

func (t traced) RoundTrip(r *http.Request) (*http.Response, error) {
	r, start := r.Clone(r.Context()), time.Now()
	r.Header.Set(spanHeader, uuid.NewString())
	response, err := t.next.RoundTrip(r)
	slog.Info("upstream", "span", r.Header.Get(spanHeader), "took", time.Since(start))
	return response, err
}
