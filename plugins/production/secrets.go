package production

import (
	"bytes"
	"crypto/x509"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// isEnvFile matches .env, .env.production and prod.env, but not the templates that are published on purpose.
func isEnvFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	isTemplate := slices.ContainsFunc(strings.Split(name, "."), func(part string) bool {
		return slices.Contains([]string{"example", "sample", "template", "dist"}, part)
	})
	// Modules such as .env.js and .env.d.ts hold code, not variables.
	isCode := slices.Contains([]string{".js", ".cjs", ".mjs", ".ts", ".map"}, path.Ext(name))
	return (strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env")) && !isTemplate && !isCode
}

// keyBody matches what follows a PEM label in a real key, also inside a JSON or JavaScript string.
// Crypto libraries hold the label alone, and are no finding.
var keyBody = sync.OnceValue(func() *regexp.Regexp {
	const gap = `(?:\s|\\+[rn]|["'+,])`
	return regexp.MustCompile(`^(?: BLOCK)?-----` + gap + `*(?:[A-Za-z-]+: [^\r\n\\]*` + gap + `+)*[A-Za-z0-9+/]{40}`)
})

// keySpan is enough for a label, its headers and the start of the body, or for a whole DER key.
const keySpan = 8 << 10

// keyFinder watches a file's bytes for a private key, in bounded memory.
type keyFinder struct {
	tail  []byte
	size  int
	inPEM bool
}

func (k *keyFinder) Write(p []byte) (int, error) {
	k.size += len(p)
	k.tail = append(k.tail, p...)
	for rest := k.tail; !k.inPEM; {
		var labelled bool
		if _, rest, labelled = bytes.Cut(rest, []byte("PRIVATE KEY")); !labelled {
			break
		}
		k.inPEM = keyBody().Match(rest[:min(len(rest), keySpan/2)])
	}
	if extra := len(k.tail) - keySpan; extra > 0 {
		k.tail = append(k.tail[:0], k.tail[extra:]...)
	}
	return len(p), nil
}

// found reports whether the file, now fully written, holds a private key.
func (k *keyFinder) found(file string) bool {
	// A PKCS #12 store is encrypted, so only its name can tell.
	if k.inPEM || (k.size > 0 && (hasExtension(file, ".p12") || hasExtension(file, ".pfx"))) {
		return true
	}
	if k.size > keySpan {
		return false
	}
	_, pkcs8 := x509.ParsePKCS8PrivateKey(k.tail)
	_, pkcs1 := x509.ParsePKCS1PrivateKey(k.tail)
	_, sec1 := x509.ParseECPrivateKey(k.tail)
	return pkcs8 == nil || pkcs1 == nil || sec1 == nil || bytes.HasPrefix(k.tail, []byte("PuTTY-User-Key-File-"))
}
