package fuses

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

const wire = sentinel + "\x01\x04" + "1r10"

func scan(data []byte) (Wire, error) {
	wire, _, err := search(bytes.NewReader(data), 0, int64(len(data)))
	return wire, err
}

func TestFusesAreFoundAcrossChunkBoundaries(t *testing.T) {
	for before := chunkSize - len(wire) - 1; before <= chunkSize+1; before++ {
		data := append(append(make([]byte, before), wire...), make([]byte, 999)...)
		got, err := scan(data)
		if err != nil || got.State(RunAsNode) != Enabled || !got.Off(Inspect) || got.States[1] != Removed {
			t.Fatalf("with %d bytes before the wire: %v, %v", before, got, err)
		}
		if state := got.State("OnlyLoadAppFromAsar"); state != Unknown {
			t.Fatalf("a fuse past the end of the wire is %s", state)
		}
	}
}

func TestAStraySentinelIsNoWire(t *testing.T) {
	for _, data := range []string{"", sentinel, sentinel + "\x01\x09101", sentinel + "some other string"} {
		if _, err := scan([]byte(data)); !errors.Is(err, ErrNotFound) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func TestABundleIsReadThroughItsFramework(t *testing.T) {
	bundle := filepath.Join(t.TempDir(), "Notes.app")
	framework := filepath.Join(bundle, "Contents", "Frameworks", "Electron Framework.framework")
	if err := errors.Join(os.MkdirAll(framework, 0o700),
		os.WriteFile(filepath.Join(framework, "Electron Framework"), []byte(wire), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{bundle, filepath.Join(bundle, "Contents", "MacOS", "Notes")} {
		if got, err := Read(path); err != nil || !got.Off(Inspect) {
			t.Errorf("%s: %v, %v", path, got, err)
		}
	}
}

func TestAFileThatChangesIsReadAnew(t *testing.T) {
	path := filepath.Join(t.TempDir(), "electron")
	const flipped = sentinel + "\x01\x04" + "1r11"
	for _, content := range []string{"head" + wire, "head" + flipped, "a longer head" + wire, flipped} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path); err != nil || got.Off(Inspect) != (content[len(content)-1] == '0') {
			t.Errorf("%q: %v, %v", content, got, err)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte(wire))
	f.Add([]byte(sentinel + sentinel + "\x01\xff0"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := scan(data)
		if err == nil && !bytes.Contains(data, append([]byte(sentinel), byte(got.Version), byte(len(got.States)))) {
			t.Errorf("%v is not in %q", got, data)
		}
		if _, err := scan(append(data, wire...)); err != nil {
			t.Errorf("%q hides the wire after it", data)
		}
	})
}
