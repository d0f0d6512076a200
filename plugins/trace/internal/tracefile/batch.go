package tracefile

import (
	"bufio"
	"bytes"
	"errors"
	"runtime"
	"slices"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

const (
	batchBytes = 512 << 10
	batchLines = 2048
	// leastShare is the fewest lines that are worth waking another core for.
	leastShare = 64
)

// batch is some lines of a trace. Decoding is nearly all the cost of reading, so each core takes a share.
type batch struct {
	text  []byte
	lines []decoded
}

type decoded struct {
	line
	// text has its line end, unless the file ends without one.
	text []byte
	err  error
}

func (d *decoded) blank() bool { return len(bytes.TrimSpace(d.text)) == 0 }

// next reads and decodes more lines. The error is what came after them: [bufio.ErrTooLong], or the source's.
func (b *batch) next(in *bufio.Reader) (err error) {
	b.text, b.lines = b.text[:0], b.lines[:0]
	for err == nil && len(b.text) < batchBytes && len(b.lines) < batchLines {
		err = b.add(in)
	}
	var others sync.WaitGroup
	var own []decoded
	for share := range slices.Chunk(b.lines, max(leastShare, len(b.lines)/runtime.GOMAXPROCS(0)+1)) {
		if own == nil {
			own = share
		} else {
			others.Go(func() { decode(share) })
		}
	}
	decode(own)
	others.Wait()
	return err
}

func (b *batch) add(in *bufio.Reader) error {
	for start := len(b.text); ; {
		piece, err := in.ReadSlice('\n')
		if b.text = append(b.text, piece...); len(b.text)-start > MaxLineBytes+len("\r\n") {
			return bufio.ErrTooLong
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			b.lines = append(b.lines, decoded{text: b.text[start:]})
			return err
		}
	}
}

func decode(lines []decoded) {
	for i := range lines {
		if d := &lines[i]; !d.blank() {
			d.err = codec.Unmarshal(bytes.TrimSpace(d.text), &d.line)
		}
	}
}
