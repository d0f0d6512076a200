package production

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/signed.msi was made by wixl and signed by osslsigncode, with a throwaway certificate that nothing trusts.
func FuzzInstaller(f *testing.F) {
	seed, err := os.ReadFile("testdata/signed.msi")
	if err != nil || checkCompound(bytes.NewReader(seed), int64(len(seed))) != nil {
		f.Fatalf("the seed is unusable: %v", err)
	}
	f.Add(uint16(48), []byte{0})
	f.Add(uint16(len(seed)-512), []byte{0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		damaged := bytes.Clone(seed)
		copy(damaged[int(at)%len(seed):], patch)
		path := filepath.Join(t.TempDir(), "damaged.msi")
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		if result, err := validate(t.Context(), path, nil, config{}); err != nil || result.Passed {
			t.Fatalf("want a verdict other than pass, got %+v, %v", result, err)
		}
	})
}

func FuzzKeyFinder(f *testing.F) {
	f.Add([]byte("PRIVATE KEY"), uint16(7))
	f.Add(make([]byte, 3*keySpan), uint16(keySpan))
	f.Fuzz(func(t *testing.T, padding []byte, chunk uint16) {
		content := string(padding) + "-----BEGIN EC PRIVATE KEY-----\n" + strings.Repeat("A", 64) + string(padding)
		var finder keyFinder
		for rest := []byte(content); len(rest) > 0; {
			n, _ := finder.Write(rest[:min(len(rest), 16+int(chunk))])
			rest = rest[n:]
		}
		if !finder.found("file") {
			t.Fatal("the key was missed")
		}
	})
}
