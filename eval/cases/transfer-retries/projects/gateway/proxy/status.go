package proxy

import (
	"errors"
	"net/http"
	"os"
	"syscall"
)

func statusOf(err error) int {
	switch {
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, errSpent):
		return http.StatusServiceUnavailable
	case os.IsTimeout(err):
		return http.StatusGatewayTimeout
	}
	return http.StatusBadGateway
}
