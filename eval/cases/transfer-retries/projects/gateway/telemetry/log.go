package telemetry

import (
	"log/slog"
	"os"
)

func init() { slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stdout, nil))) }
