package fairness

import (
	"os"
	"strconv"
	"strings"
)

func classOf(path string) string {
	if path == "/balances" || strings.HasPrefix(path, "/help") {
		return "LIGHT"
	}
	return "HEAVY"
}

func share(class string) int64 {
	if n, err := strconv.ParseInt(os.Getenv("SHARE_"+class), 10, 64); err == nil {
		return n
	}
	return 1000
}
