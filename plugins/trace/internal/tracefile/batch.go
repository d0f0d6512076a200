package tracefile

import (
	"bufio"
	"bytes"
	"errors"
	"sync"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

const (
	batchBytes = 128 << 10
	batchLines = 512
	// maxBatches are in memory at once.
	maxBatches = 4
)

// batch is some lines of a trace.
type batch struct {
	text     []byte
	lines    []decoded
	decoding sync.WaitGroup
}

type decoded struct {
	line
	// text has its line end, unless the file ends without one.
	text []byte
	err  error
}

func (d *decoded) blank() bool { return len(bytes.TrimSpace(d.text)) == 0 }

// eachLine passes on the lines in order. Decoding is nearly all the cost of reading, so other cores decode ahead.
// It ends with the error of take or of the source, or with [bufio.ErrTooLong].
func eachLine(in *bufio.Reader, take func(*decoded) error) (end error) {
	var ring [maxBatches]batch
	defer func() {
		for i := range ring {
			ring[i].decoding.Wait()
		}
	}()
	for filled, taken := 0, 0; end == nil || taken < filled; taken++ {
		for ; end == nil && filled < taken+maxBatches; filled++ {
			end = ring[filled%maxBatches].fill(in)
		}
		b := &ring[taken%maxBatches]
		b.decoding.Wait()
		for i := range b.lines {
			if err := take(&b.lines[i]); err != nil {
				return err
			}
		}
	}
	return end
}

func (b *batch) fill(in *bufio.Reader) (end error) {
	b.text, b.lines = b.text[:0], b.lines[:0]
	for end == nil && len(b.text) < batchBytes && len(b.lines) < batchLines {
		end = b.add(in)
	}
	if end == nil {
		b.decoding.Go(b.decode)
	} else {
		b.decode() // A short trace is not worth a goroutine.
	}
	return end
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

func (b *batch) decode() {
	for i := range b.lines {
		if d := &b.lines[i]; !d.blank() {
			d.err = codec.Unmarshal(bytes.TrimSpace(d.text), &d.line)
		}
	}
}
