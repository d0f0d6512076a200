package tracefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugins/trace/internal/outfile"
)

const (
	// maxUnwritten is how much is kept in memory while the disk takes nothing.
	maxUnwritten = 16 << 20
	footerRoom   = 1 << 10
)

func kind() outfile.Kind { return outfile.Kind{Name: "a trace", Is: IsTrace} }

// Options describe a recording.
type Options struct {
	Path       string
	Header     Header
	MaxRecords int
	Fsync      bool
}

// storage is the part of *os.File that a Writer needs.
type storage interface {
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

// Writer streams a recording to <path>.partial, a line at a time, so that what is on
// disk always loads. It is for one goroutine.
type Writer struct {
	options Options
	file    storage
	size    int64
	// unwritten holds the lines that the disk refused. They go out with the next one.
	unwritten []byte
	info      Info
	tally     Tally
}

// Create starts a recording.
func Create(options Options) (*Writer, error) {
	if err := kind().Check(options.Path); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(options.Path), 0o755); err != nil {
		return nil, err
	}
	w := &Writer{options: options, info: Info{Header: options.Header}}
	file, err := os.OpenFile(w.partial(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s holds another recording, running or interrupted; move or delete it", w.partial())
	} else if err != nil {
		return nil, err
	}
	w.file = file
	w.info.Kind, w.info.Format, w.info.Version = "header", format, version
	w.unwritten = encodeLine(w.info.Header)
	if err := errors.Join(w.flush(), w.sync()); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(w.partial()))
	}
	return w, nil
}

func (w *Writer) partial() string { return w.options.Path + ".partial" }

// Path is where the finished trace goes.
func (w *Writer) Path() string { return w.options.Path }

// Info describes the recording so far.
func (w *Writer) Info() Info { return w.info }

// Tally adds up the recording so far.
func (w *Writer) Tally() *Tally { return &w.tally }

// Add records a call, or counts it as overflow. After the first overflow no later
// call is kept, because a trace with a hole would replay wrongly.
func (w *Writer) Add(call Call) {
	if call.Parent == 0 {
		w.info.Spent += call.Tokens
	}
	if w.info.Overflowed || w.info.Calls >= w.options.MaxRecords {
		w.overflow()
		return
	}
	call.Kind, call.Seq = "call", w.info.Calls+1
	line := encodeLine(call)
	if len(line) > MaxLineBytes {
		call.Result, call.Screenshot = fmt.Appendf(nil, `{"ok":%t,"omitted_bytes":%d}`, call.OK, len(call.Result)), nil
		line = encodeLine(call)
	}
	pending := len(w.unwritten) + len(line)
	if len(line) == 0 || len(line) > MaxLineBytes || len(w.unwritten) > maxUnwritten || w.size+int64(pending) > MaxFileBytes-footerRoom {
		w.overflow()
		return
	}
	w.info.Calls++
	w.tally.Add(&call)
	w.unwritten = append(w.unwritten, line...)
	_ = w.flush() // The lines are kept, and Finish reports a disk that stays full.
}

func (w *Writer) overflow() {
	w.info.Overflowed = true
	w.info.Dropped++
}

// Finish adds the footer and moves the trace to its path. After a failure the recording goes on.
func (w *Writer) Finish() error {
	if err := kind().Check(w.options.Path); err != nil {
		return err
	}
	if err := w.flush(); err != nil {
		return err
	}
	footer := Footer{Kind: "footer", Complete: true, Calls: w.info.Calls, Overflowed: w.info.Overflowed, Dropped: w.info.Dropped}
	if w.info.Budget > 0 {
		footer.Spent = &w.info.Spent
	}
	_, err := w.file.WriteAt(encodeLine(footer), w.size)
	if err := errors.Join(err, w.sync()); err != nil {
		return errors.Join(err, w.file.Truncate(w.size))
	}
	// Windows does not rename a file that is open.
	if err = w.file.Close(); err == nil {
		if err = os.Rename(w.partial(), w.options.Path); err == nil {
			return nil
		}
	}
	if file, reopenErr := os.OpenFile(w.partial(), os.O_WRONLY, 0); reopenErr == nil {
		w.file = file
		err = errors.Join(err, file.Truncate(w.size))
	}
	return err
}

func (w *Writer) flush() error {
	if _, err := w.file.WriteAt(w.unwritten, w.size); err != nil {
		return errors.Join(err, w.file.Truncate(w.size))
	}
	w.size += int64(len(w.unwritten))
	w.unwritten = nil
	return nil
}

func (w *Writer) sync() error {
	if !w.options.Fsync {
		return nil
	}
	return w.file.Sync()
}

// encodeLine returns nothing for a call nested too deeply to be encoded.
func encodeLine(value any) []byte {
	data, err := codec.Marshal(value)
	if err != nil {
		return nil
	}
	return append(data, '\n')
}
