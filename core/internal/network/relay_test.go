package network

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAStubsAnswerIsServedOnlyAtItsOwnAddress(t *testing.T) {
	var r relay
	if err := r.open(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer r.close()
	first, second := r.offer(reply{status: 201}), r.offer(reply{status: 202})
	if !strings.HasPrefix(first, "http://127.0.0.1:") || len(first)-len(r.address) < 26 {
		t.Errorf("%s is not on loopback, or is too short to hold 128 random bits", first)
	}
	for address, want := range map[string]int{first: 201, second: 202, r.address: 404, first[:len(first)-1]: 404} {
		answer := httptest.NewRecorder()
		if r.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)); answer.Code != want {
			t.Errorf("%s gives %d, want %d", address, answer.Code, want)
		}
	}
}
