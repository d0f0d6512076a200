// Package fuses reads the switches that packagers flip inside an Electron binary.
// It imports only the standard library.
package fuses

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
)

// ErrNotFound means that the file has no fuses: it is not Electron, or it is older than Electron 12.
var ErrNotFound = errors.New("no Electron fuses in the file")

// State is the position of one fuse.
type State string

// The states of a fuse. Unknown also stands for a fuse that this Electron does not have.
const (
	Enabled  State = "enabled"
	Disabled State = "disabled"
	Removed  State = "removed"
	Unknown  State = "unknown"
)

// The fuses that decide how an app can be driven.
const (
	RunAsNode = "RunAsNode"
	Inspect   = "EnableNodeCliInspectArguments"
)

// Names lists the fuses of version 1 in their order in the binary, as @electron/fuses names them.
func Names() []string {
	return []string{
		RunAsNode,
		"EnableCookieEncryption",
		"EnableNodeOptionsEnvironmentVariable",
		Inspect,
		"EnableEmbeddedAsarIntegrityValidation",
		"OnlyLoadAppFromAsar",
		"LoadBrowserProcessSpecificV8Snapshot",
		"GrantFileProtocolExtraPrivileges",
		"WasmTrapHandlers",
	}
}

// Wire is the row of fuses in one binary.
type Wire struct {
	Version int
	States  []State // in the order of Names; a newer Electron may have more
}

// State returns the state of the named fuse.
func (w Wire) State(name string) State {
	at := slices.Index(Names(), name)
	if w.Version != 1 || at < 0 || at >= len(w.States) {
		return Unknown
	}
	return w.States[at]
}

// Off reports whether the named fuse is known to be disabled or removed.
func (w Wire) Off(name string) bool {
	state := w.State(name)
	return state == Disabled || state == Removed
}

// place is where a file has its fuses, which takes a search through tens of megabytes to find.
type place struct {
	file os.FileInfo
	at   int64
}

var lastFound atomic.Pointer[place]

// Read returns the fuses of an executable or a macOS bundle, where they are in the Electron framework.
// Of a universal binary it reads the first architecture.
func Read(path string) (Wire, error) {
	file, err := os.Open(carrier(path))
	if err != nil {
		return Wire{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Wire{}, err
	}
	// Only the place is remembered. The fuses are read anew, and a file that has none there is searched again.
	if last := lastFound.Load(); last != nil && os.SameFile(last.file, info) {
		if wire, _, err := search(file, last.at, min(last.at+int64(longest), info.Size())); err == nil {
			return wire, nil
		}
	}
	wire, at, err := search(file, 0, info.Size())
	if err == nil {
		lastFound.Store(&place{info, at})
	}
	return wire, err
}

func carrier(path string) string {
	const framework = "Frameworks/Electron Framework.framework/Electron Framework"
	for _, contents := range []string{filepath.Join(path, "Contents"), filepath.Dir(filepath.Dir(path))} {
		inside := filepath.Join(contents, filepath.FromSlash(framework))
		if _, err := os.Stat(inside); err == nil {
			return inside
		}
	}
	return path
}

const (
	sentinel  = "dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX"
	chunkSize = 128 << 10 // It stays in the processor's cache.
	// rare is the index of a letter of the sentinel that is seldom in code or text. Looking for it is ten times as fast as for the whole.
	rare    = 25
	longest = len(sentinel) + 2 + 255
)

func search(binary io.ReaderAt, start, end int64) (wire Wire, at int64, err error) {
	buffer := make([]byte, min(max(end-start, 0), int64(chunkSize+longest)))
	for ; start < end; start += chunkSize {
		chunk := buffer[:min(end-start, int64(len(buffer)))]
		if n, err := binary.ReadAt(chunk, start); n < len(chunk) {
			return Wire{}, 0, fmt.Errorf("reading fuses: %w", err)
		}
		for from := 0; from+rare < len(chunk); from++ {
			skip := bytes.IndexByte(chunk[from+rare:], sentinel[rare])
			if skip < 0 {
				break
			}
			from += skip
			if after, found := bytes.CutPrefix(chunk[from:], []byte(sentinel)); found {
				if wire, ok := parse(after); ok {
					return wire, start + int64(from), nil
				}
			}
		}
	}
	return Wire{}, 0, ErrNotFound
}

// parse refuses the sentinel where it is only a string, as it is in any program that reads fuses.
func parse(data []byte) (Wire, bool) {
	if len(data) < 2 || data[0] == 0 || data[0] >= ' ' || data[1] == 0 || len(data) < 2+int(data[1]) {
		return Wire{}, false
	}
	wire := Wire{Version: int(data[0])}
	for _, mark := range data[2 : 2+int(data[1])] {
		state, ok := map[byte]State{'0': Disabled, '1': Enabled, 'r': Removed}[mark]
		if !ok {
			return Wire{}, false
		}
		wire.States = append(wire.States, state)
	}
	return wire, true
}
