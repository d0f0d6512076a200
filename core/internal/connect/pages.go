package connect

import (
	"context"
	"net"
	"net/url"
	"strconv"
)

// TargetIDs lists what a loopback debugging port offers, in its own order: the last one active first.
func TargetIDs(ctx context.Context, port int) (ids []string, err error) {
	var targets []struct {
		ID string `json:"id"`
	}
	err = getJSON(ctx, url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", strconv.Itoa(port))}, "/json/list", &targets)
	for _, target := range targets {
		ids = append(ids, target.ID)
	}
	return ids, err
}
