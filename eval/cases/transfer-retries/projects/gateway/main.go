package main

import (
	"log"
	"net/http"

	"example.com/gateway/auth"
	"example.com/gateway/proxy"
)

func main() {
	mux := http.NewServeMux()
	for _, route := range proxy.MustLoad("routes.yaml") {
		mux.Handle(route.Match, auth.Require(proxy.Handler(route)))
	}
	log.Fatal(http.ListenAndServe(":8080", mux))
}
