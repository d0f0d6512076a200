package secret_test

import (
	"testing"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
)

func TestName(t *testing.T) {
	for _, name := range []string{
		"password", "PassWord", "DB_PASSWORD2", "clientSecret", "access-token", "JWTToken", "user[token]",
		"Proxy-Authorization", "X-Api-Key", "apiKey", "APIKey", "APIKEY", "myAPIkey", "api key", "auth.token",
	} {
		if !secret.Name(name) {
			t.Errorf("%q is a secret name", name)
		}
	}
	for _, name := range []string{"", "key", "budgetTokens", "estimated_tokens", "secretary", "tokenizer", "api", "keyApi", "author"} {
		if secret.Name(name) {
			t.Errorf("%q is no secret name", name)
		}
	}
}

func TestURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.test:8/x@y?q=a%20b&z":        "https://a.test:8/x@y?q=a%20b&z",
		"https://a.test/?page=2&api%5Fkey=k1&x": "https://a.test/?page=2&api%5Fkey=[redacted]&x",
		"https://a.test/#access_token=t&type=b": "https://a.test/#access_token=[redacted]&type=b",
		"https://a.test/#/token/new?secret=s":   "https://a.test/#/token/new?secret=[redacted]",
		"https://me:p@ss@a.test:8/x":            "https://me:[redacted]@a.test:8/x",
		"https://me@a.test:8/x":                 "https://me@a.test:8/x",
	} {
		if got := secret.URL(address); got != want {
			t.Errorf("URL(%q) = %q, want %q", address, got, want)
		}
	}
}
