package network_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

// site serves the fixture's page and a small API, and passes the test's orders to the page.
type site struct {
	*httptest.Server
	*harness.App
	t      *testing.T
	orders chan []byte
	lastID int
	// hits counts the requests that reached the API.
	hits atomic.Int64
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{t: t, orders: make(chan []byte, 16)}
	mux := http.NewServeMux()
	mux.HandleFunc("/app/page", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, harness.Fixture("network/page.html"))
	})
	mux.HandleFunc("/worker.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, harness.Fixture("network/worker.js"))
	})
	mux.HandleFunc("/orders", s.serveOrders)
	mux.HandleFunc("/api/", s.serveAPI)
	s.Server = httptest.NewServer(mux)
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func launch(t *testing.T, server *harness.Server, more ...A) *site {
	t.Helper()
	s := newSite(t)
	s.App = server.Launch("network/app.js", append(more, A{"env": A{"SITE": s.URL}})...)
	return s
}

func (s *site) serveOrders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		_ = http.NewResponseController(w).Flush()
		select {
		case order := <-s.orders:
			fmt.Fprintf(w, "data: %s\n\n", order)
		case <-r.Context().Done():
			return
		}
	}
}

func (s *site) serveAPI(w http.ResponseWriter, r *http.Request) {
	s.hits.Add(1)
	w.Header().Set("Content-Type", "application/json")
	switch strings.TrimPrefix(r.URL.Path, "/api/") {
	case "login":
		w.Header().Set("Set-Cookie", "sid=hunter2; Path=/")
		http.Redirect(w, r, "/api/me?access_token=hunter2&page=2", http.StatusFound)
	case "echo":
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(body)
	case "empty":
		w.WriteHeader(http.StatusNoContent)
	case "private":
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, `"real"`)
	case "image":
		w.Header().Set("Content-Type", "image/png")
		fmt.Fprint(w, "pixels")
	case "zipped":
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		fmt.Fprint(zipped, `"real"`)
		_ = zipped.Close()
	case "socket":
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
	case "broken":
		panic(http.ErrAbortHandler)
	default:
		fmt.Fprint(w, `"real"`)
	}
}

// order has the app start a request, and returns a way to wait for what the app saw.
func (s *site) order(client, url string, more ...A) (outcome func() string) {
	if strings.HasPrefix(url, "/") {
		url = s.URL + url
	}
	request := A{"url": url}
	for _, extra := range more {
		maps.Copy(request, extra)
	}
	s.lastID++
	id := fmt.Sprintf("#%d", s.lastID)
	order, _ := json.Marshal(A{"id": id, "client": client, "request": request})
	s.orders <- order
	return func() string { s.t.Helper(); return s.After(id + " ") }
}

// want has the app make a request, and checks how the outcome starts.
func (s *site) want(outcome, client, url string, more ...A) {
	s.t.Helper()
	if got := s.order(client, url, more...)(); !strings.HasPrefix(got, outcome) {
		s.t.Errorf("%s %s: the app saw %.200q, want %.200q", client, url, got, outcome)
	}
}

func post(body string) A {
	return A{"method": "POST", "body": body, "headers": A{"Content-Type": "application/json"}}
}

// captured waits for count events, since the browser reports a request's end just after the page has read it.
func captured(t *testing.T, s *harness.Server, count int, more ...A) harness.Reply {
	t.Helper()
	args := A{"limit": 1000}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	harness.Eventually(t, fmt.Sprintf("%d captured requests", count), func() bool { return s.OK("network_captured", args).Int("count") >= count })
	args["clear"] = true
	return s.OK("network_captured", args).Want("count", count)
}
