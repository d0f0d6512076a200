package tracefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const header = `{"kind":"header","format":"stagewright-trace","version":2}` + "\n"

func callLine(seq int) string {
	return fmt.Sprintf(`{"kind":"call","seq":%d,"tool":"t%d","ok":true,"estimated_tokens":3,"result":{"text":"%s"}}`+"\n", seq, seq, strings.Repeat("é", 300))
}

func ignore(Header, *Call) error { return nil }

func kept(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("..", "..", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestABadTraceIsRefusedWithItsLine(t *testing.T) {
	footer := `{"kind":"footer","complete":true,"calls":1}` + "\n"
	for text, want := range map[string]string{
		"\n \n":                                           "it is empty",
		"name,age\n":                                      "line 1: not a line of a trace",
		`{"name":"app"}`:                                  "line 1: this is JSON, but not",
		`{"format":"stagewright-replay"}`:                 `line 1: the format is "stagewright-replay"`,
		strings.Replace(header, "2", "3", 1):              "line 1: the trace has version 3",
		header + "\n" + callLine(2):                       "line 3: the call has seq 2 where 1",
		header + `{"kind":"call","seq":1}`:                "line 2: the call names no tool",
		header + `{"kind":"call","seq":"one"}`:            "line 2: not a line",
		header + "{\"kind\":\n" + callLine(1):             "line 2: not a line",
		header + header:                                   `line 2: a line of kind "header"`,
		header + strings.Repeat("\n", 3000) + callLine(2): "line 3002: the call has seq 2",
		header + footer:                                   "line 2: the footer counts 1 calls, but 0",
		header + callLine(1) + footer + footer:            "line 4: more follows the footer",
		header + callLine(1) + footer + `{"ki`:            "line 4: not a line",
		callLine(1) + `{"kind":"ca`:                       "line 2: not a line",
		header + strings.Repeat("x", 33<<20+10):           "line 2: longer than",
	} {
		_, err := Read(t.Context(), strings.NewReader(text), ignore)
		if _, invalid := errors.AsType[*InvalidError](err); !invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100q gives %v, want %q", text, err, want)
		}
	}
}

func TestATraceCutAnywhereAfterItsHeaderLoads(t *testing.T) {
	whole := kept(t, "version-2.jsonl")
	for end := bytes.IndexByte(whole, '\n'); end < len(whole)-1; end++ {
		info, err := Read(t.Context(), bytes.NewReader(whole[:end]), ignore)
		if want := bytes.Count(whole[:end+1], []byte("\n")) - 1; err != nil || info.Calls != want || info.Complete {
			t.Fatalf("cut at %d: %+v, %v; want %d calls", end, info, err, want)
		}
	}
}

func TestATraceSavedByAnEditorReadsTheSame(t *testing.T) {
	clean := string(kept(t, "version-2.jsonl"))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", " \r\n\r\n"), strings.TrimSpace(clean), wide} {
		if info, err := Read(t.Context(), strings.NewReader(text), ignore); err != nil || info.Calls != 5 || !info.Complete || info.Spent != 167 {
			t.Errorf("%.40q: %+v, %v", text, info, err)
		}
	}
}

func TestAHundredThousandCallsAreAddedUpInBoundedMemory(t *testing.T) {
	source, sink := io.Pipe()
	defer source.Close()
	go func() {
		io.WriteString(sink, header)
		for seq := 1; seq <= 100_000; seq++ {
			io.WriteString(sink, callLine(seq))
		}
		sink.Close()
	}()
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var tally Tally
	before, grown := heap(), int64(0)
	info, err := Read(t.Context(), source, func(_ Header, call *Call) error {
		if tally.Add(call); call.Seq == 100_000 {
			grown = heap() - before
		}
		return nil
	})
	if err != nil || info.Calls != 100_000 || tally.Tokens != 300_000 || len(tally.Largest) != 10 || grown > 2<<20 {
		t.Errorf("%+v, %v, %d tokens; the heap grew by %d bytes", info, err, tally.Tokens, grown)
	}
}

// fillingDisk takes half of a write while it is full.
type fillingDisk struct {
	storage
	full bool
}

func (d *fillingDisk) WriteAt(data []byte, at int64) (int, error) {
	if d.full {
		n, _ := d.storage.WriteAt(data[:len(data)/2], at)
		return n, syscall.ENOSPC
	}
	return d.storage.WriteAt(data, at)
}

func TestAFullDiskTearsNothingAndLosesNoCall(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	w, err := Create(Options{Path: path, MaxRecords: 9, Fsync: true})
	if err != nil {
		t.Fatal(err)
	}
	disk := &fillingDisk{storage: w.file}
	w.file = disk
	w.Add(Call{Tool: "before"})
	disk.full = true
	w.Add(Call{Tool: "while full"})
	if err := w.Finish(); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("stopping on a full disk: %v", err)
	}
	if info, err := ReadFile(t.Context(), path+".partial", ignore); err != nil || info.Calls != 1 {
		t.Fatalf("the partial trace: %+v, %v", info, err)
	}
	disk.full = false
	w.Add(Call{Tool: "too long to be read", Result: fmt.Appendf(nil, `"%s"`, bytes.Repeat([]byte("x"), MaxLineBytes))})
	if err := w.Finish(); err != nil {
		t.Fatal(err)
	}
	if info, err := ReadFile(t.Context(), path, ignore); err != nil || info.Calls != 3 || info.Overflowed {
		t.Errorf("the finished trace: %+v, %v", info, err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(kept(f, "version-1.jsonl"))
	f.Add(kept(f, "version-2.jsonl"))
	f.Fuzz(func(t *testing.T, data []byte) {
		seen := 0
		info, err := Read(t.Context(), bytes.NewReader(data), func(_ Header, call *Call) error {
			if seen++; call.Tool == "" || call.Seq != seen {
				t.Errorf("call %d is %+v", seen, call)
			}
			return nil
		})
		if _, invalid := errors.AsType[*InvalidError](err); (err != nil && !invalid) || info.Calls != seen {
			t.Errorf("%d calls, %+v, %v", seen, info, err)
		}
	})
}
