package proxy

import "time"

type Route struct {
	Match    string        `yaml:"match"`
	Upstream string        `yaml:"upstream"`
	Timeout  time.Duration `yaml:"timeout"`
	Attempts int           `yaml:"attempts"`
}
