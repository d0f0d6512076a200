package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

const maxRequest = 16 << 20

// tooLong is a request that was skipped. It keeps both ends, where clients put the id.
type tooLong struct{ head, tail []byte }

func (*tooLong) Error() string {
	return fmt.Sprintf("The request is larger than %d MiB.", maxRequest>>20)
}

// id finds the request's id, so that the refusal ends the client's wait. It is nil if there is none.
func (t *tooLong) id() codec.Raw {
	decoder := jsontext.NewDecoder(bytes.NewReader(t.head))
	for _, err := decoder.ReadToken(); err == nil; {
		var name, value codec.Raw
		if name, err = decoder.ReadValue(); err != nil {
			break
		}
		found := string(name) == `"id"`
		if value, err = decoder.ReadValue(); err == nil && found {
			return value
		}
	}
	last := regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(,\s*"\w+"\s*:\s*"[^"\\]*"\s*)*}\s*$`).FindSubmatch(t.tail)
	if last == nil {
		return nil
	}
	return last[1]
}

// readLine returns a copy of the next line. One over the limit is read past, in constant memory.
func readLine(in *bufio.Reader) ([]byte, error) {
	const kept = 1024
	var line []byte
	var skipped *tooLong
	for {
		part, err := in.ReadSlice('\n')
		if skipped == nil && len(line)+len(part) > maxRequest {
			skipped, line = &tooLong{head: bytes.Clone(line[:kept])}, nil
		}
		if skipped != nil {
			line = bytes.Clone(line[max(0, len(line)-kept):])
		}
		line = append(line, part...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case skipped != nil:
			skipped.tail = line
			return nil, skipped
		default:
			return line, err
		}
	}
}
