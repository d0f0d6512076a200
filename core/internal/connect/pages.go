package connect

import (
	"context"
	"net"
	"net/url"
	"strconv"
)

// Listed is a target as a debugging port lists it.
type Listed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// List returns what a loopback debugging port offers, in its own order: the last one active first.
func List(ctx context.Context, port int) (targets []Listed, err error) {
	err = getJSON(ctx, url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", strconv.Itoa(port))}, "/json/list", &targets)
	return targets, err
}
