package network

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// relayTime is how long the browser has to collect an answer. It may ask twice, as for status 421.
const relayTime = 30 * time.Second

// reply is a response for the browser.
type reply struct {
	status  int
	headers map[string]string
	body    []byte
}

// relay serves stubs' answers over loopback, each under an address that cannot
// be guessed. In a session with any webRequest listener, Electron takes a
// response's status and headers from the network stack alone, so one that
// DevTools fulfils reaches the page with status 0 and no headers.
type relay struct {
	mu      sync.Mutex
	server  *http.Server
	address string
	replies sync.Map
}

// open starts the relay unless it runs.
func (r *relay) open(ctx context.Context) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.server != nil {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: r, ReadHeaderTimeout: relayTime, IdleTimeout: time.Hour}
	r.server, r.address = server, "http://"+listener.Addr().String()+"/"
	go func() { _ = server.Serve(listener) }() // It ends with close.
	return nil
}

func (r *relay) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.server != nil {
		_ = r.server.Close() // Nothing depends on it any more.
	}
}

// offer returns the address at which the browser can collect a reply.
func (r *relay) offer(answer reply) string {
	token := rand.Text()
	r.replies.Store(token, answer)
	time.AfterFunc(relayTime, func() { r.replies.Delete(token) })
	return r.address + token
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	stored, _ := r.replies.Load(strings.TrimPrefix(request.URL.Path, "/"))
	answer, found := stored.(reply)
	if !found {
		http.NotFound(w, request)
		return
	}
	_, _ = io.Copy(io.Discard, request.Body) // An upload that is cut short would fail the request.
	header := w.Header()
	header["Date"], header["Content-Type"] = nil, nil // Nothing that the stub did not say.
	for name, value := range answer.headers {
		header.Set(name, value)
	}
	// The body is sent whole and plain, and a cookie would be stored for this address.
	for _, name := range []string{"Content-Length", "Content-Encoding", "Transfer-Encoding", "Set-Cookie"} {
		header.Del(name)
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // The page may have given up.
}
