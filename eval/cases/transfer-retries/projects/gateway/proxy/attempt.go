package proxy

import (
	"errors"
	"net/http"
	"time"
)

var errSpent = errors.New("no attempts left")

func attempt(times int, send func() (*http.Response, error)) (*http.Response, error) {
	if times == 1 {
		return send()
	}
	for i := range times {
		if response, err := send(); err == nil {
			return response, nil
		}
		time.Sleep(100 * time.Millisecond << i)
	}
	return nil, errSpent
}
