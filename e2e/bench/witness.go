package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// witness is the benchmark's own line to one app, which bypasses the server that drives it.
// The app exits when the line closes.
type witness struct {
	// env tells the app its page and where to call.
	env      map[string]string
	listener *net.UnixListener
	conn     net.Conn
	replies  *bufio.Reader
	// lost is set while a question is unanswered, and so stays set if it never is.
	lost bool
}

func appMain() string { return must(filepath.Abs("e2e/fixtures/bench/main.js")) }

func (b *bench) tempDir() string { return must(os.MkdirTemp(b.set.Scratch, "")) }

func (b *bench) newWitness(page string) *witness {
	socket := filepath.Join(b.tempDir(), "witness")
	return &witness{
		env:      map[string]string{"BENCH_PAGE": page, "BENCH_SOCKET": socket},
		listener: must(net.ListenUnix("unix", &net.UnixAddr{Name: socket})),
	}
}

// ask calls a function of the app's witness, once its page has loaded.
func (w *witness) ask(call ...any) string {
	w.lost = true
	deadline := time.Now().Add(callLimit)
	if w.conn == nil {
		check(w.listener.SetDeadline(deadline))
		w.conn = must(w.listener.Accept())
		w.replies = bufio.NewReader(w.conn)
	}
	check(w.conn.SetDeadline(deadline))
	check(json.NewEncoder(w.conn).Encode(call))
	var reply struct{ Value, Error string }
	check(json.Unmarshal(must(w.replies.ReadBytes('\n')), &reply))
	w.lost = false
	if reply.Error != "" {
		fail("the app could not answer %v: %s", call[0], reply.Error)
	}
	return reply.Value
}

func (w *witness) number(call ...any) float64 { return must(strconv.ParseFloat(w.ask(call...), 64)) }

// confirm fails unless the app gives the wanted answer.
func (w *witness) confirm(want any, call ...any) {
	if got := w.ask(call...); got != fmt.Sprint(want) {
		fail("the app has %v %.80q, not %.80q", call[0], got, fmt.Sprint(want))
	}
}

func (w *witness) environ() (variables []string) {
	for name, value := range w.env {
		variables = append(variables, name+"="+value)
	}
	return variables
}

func (w *witness) close() {
	if w.conn != nil {
		_ = w.conn.Close()
	}
	_ = w.listener.Close()
}
