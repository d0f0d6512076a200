package demo

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestTheAppIsWholeAfterARaceAndAfterDamage(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	unpack := func() string {
		dir, err := App()
		if err != nil {
			t.Error(err)
		}
		main := filepath.Join(dir, "js", "main.js")
		if _, err := os.Stat(main); err != nil {
			t.Error(err)
		}
		return main
	}
	var servers sync.WaitGroup
	for range 8 {
		servers.Go(func() { unpack() })
	}
	servers.Wait()

	if err := os.Remove(unpack()); err != nil {
		t.Fatal(err)
	}
	unpack()
}
