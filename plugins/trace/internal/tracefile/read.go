package tracefile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

// InvalidError says why a file is no usable trace.
type InvalidError struct {
	// Line counts from 1. It is 0 when the whole file is at fault.
	Line  int
	Cause string
}

func (e *InvalidError) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Visit is given each call in turn, with the header of its trace. The next call overwrites it.
type Visit func(Header, *Call) error

// ReadFile checks the trace at path and passes its calls to visit, holding a few lines at a time.
func ReadFile(ctx context.Context, path string, visit Visit) (Info, error) {
	stat, err := os.Stat(path) // Before opening, which would wait for ever on a named pipe.
	switch {
	case err != nil:
		return Info{}, err
	case !stat.Mode().IsRegular():
		return Info{}, &InvalidError{Cause: "it is not a regular file"}
	case stat.Size() > MaxFileBytes:
		return Info{}, &InvalidError{Cause: fmt.Sprintf("it has %d bytes, and a trace has at most %d", stat.Size(), MaxFileBytes)}
	}
	file, err := os.Open(path)
	if err != nil {
		return Info{}, err
	}
	defer file.Close()
	// The server starts its plugins on one core, which answers short calls soonest.
	if stat.Size() > batchBytes && runtime.GOMAXPROCS(0) == 1 {
		runtime.SetDefaultGOMAXPROCS()
		defer runtime.GOMAXPROCS(1)
	}
	return Read(ctx, bufio.NewReaderSize(file, int(min(stat.Size(), 64<<10))), visit)
}

// Read is [ReadFile] for a stream.
func Read(ctx context.Context, source io.Reader, visit Visit) (Info, error) {
	in := bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	var r reader
	var failure error
	end := eachLine(in, func(d *decoded) error {
		if failure = ctx.Err(); failure == nil {
			failure = r.pass(d, visit)
		}
		return failure
	})
	switch {
	case failure != nil:
		return r.Info, failure
	case errors.Is(end, bufio.ErrTooLong):
		return r.Info, &InvalidError{r.number + 1, fmt.Sprintf("longer than the %d bytes that a line may have", MaxLineBytes)}
	case !errors.Is(end, io.EOF):
		return r.Info, end
	case r.Version == 0:
		return r.Info, &InvalidError{Cause: "it is empty"}
	}
	if r.statedSpent != nil {
		r.Spent = *r.statedSpent
	}
	return r.Info, nil
}

// line has the members of every kind of line, so that each is decoded once.
type line struct {
	Call          `json:",inline"`
	Format        string  `json:"format"`
	Version       int     `json:"version"`
	V             int     `json:"v"`
	CoreVersion   string  `json:"core_version"`
	Budget        int     `json:"budget"`
	WarnThreshold float64 `json:"warn_threshold"`
	Redacted      bool    `json:"redacted"`
	Calls         int     `json:"calls"`
	Overflowed    bool    `json:"overflowed"`
	Spent         *int    `json:"spent"`
	Dropped       int     `json:"dropped"`
}

type reader struct {
	Info
	statedSpent *int
	// number is that of the last line.
	number int
}

// pass checks a line and, if it is a call, gives it to visit.
func (r *reader) pass(d *decoded, visit Visit) error {
	r.number++
	switch {
	case d.blank():
		return nil
	case d.err == nil:
	case !bytes.HasSuffix(d.text, []byte("\n")) && r.Version == version && !r.Complete && !codec.Raw(d.text).IsValid():
		return nil // A recorder that is killed leaves the line that it was writing cut short.
	default:
		return &InvalidError{r.number, fmt.Sprintf("not a line of a trace (%v)", d.err)}
	}
	call, err := r.take(&d.line)
	if err != nil {
		return &InvalidError{r.number, err.Error()}
	}
	if call == nil {
		return nil
	}
	return visit(r.Header, call)
}

func (r *reader) take(l *line) (*Call, error) {
	if r.Version == 0 {
		if err := r.open(l); err != nil || l.Kind != "call" {
			return nil, err
		}
	}
	switch {
	case r.Version == version && r.Complete:
		return nil, errors.New("more follows the footer")
	case l.Kind == "footer" && r.Version == version:
		if l.Calls != r.Calls {
			return nil, fmt.Errorf("the footer counts %d calls, but %d come before it", l.Calls, r.Calls)
		}
		r.Complete, r.Overflowed, r.Dropped, r.statedSpent = true, l.Overflowed, l.Dropped, l.Spent
		return nil, nil
	case l.Kind != "call":
		return nil, fmt.Errorf("a line of kind %.40q where a call belongs", l.Kind)
	case l.Tool == "":
		return nil, errors.New("the call names no tool")
	case r.Version == version && l.Seq != r.Calls+1:
		return nil, fmt.Errorf("the call has seq %d where %d comes next", l.Seq, r.Calls+1)
	}
	r.Calls++
	l.Seq = r.Calls
	if l.Parent == 0 {
		r.Spent += l.Tokens
	}
	return &l.Call, nil
}

// open learns the version from the first line. Version 1 may begin with a call, and has no footer.
func (r *reader) open(l *line) error {
	r.Header = Header{
		Format: format, StartedAt: l.StartedAt, CoreVersion: l.CoreVersion,
		Budget: l.Budget, WarnThreshold: l.WarnThreshold, Redacted: l.Redacted,
	}
	switch {
	case l.Kind == "header" && l.Format == format && l.Version == version:
		r.Version = version
	case l.Kind == "call", l.Kind == "meta" && l.V == 1:
		r.Version, r.Complete, r.Overflowed, r.statedSpent = 1, true, l.Overflowed, l.Spent
	case l.Kind == "meta", l.Format == format:
		return fmt.Errorf("the trace has version %d, and this program reads 1 and 2", max(l.V, l.Version))
	case l.Format != "":
		return fmt.Errorf("the format is %.40q, not %q", l.Format, format)
	default:
		return errors.New("this is JSON, but not the header of a trace")
	}
	return nil
}

// IsTrace reports whether a file that starts with head is a trace.
func IsTrace(head []byte) bool {
	info, _ := Read(context.Background(), bytes.NewReader(head), func(Header, *Call) error { return io.EOF })
	return info.Version != 0
}
