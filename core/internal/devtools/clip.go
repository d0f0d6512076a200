package devtools

import (
	"bytes"
	"fmt"
)

const (
	// logString is how many bytes of one string a log event keeps: 20,000 characters, however they are escaped.
	logString = 256 << 10
	// Past logBytes, a log event keeps only enough of each string to stay well-formed.
	logBytes, shortString = 4 << 20, 64
)

// assembly joins the parts of a long message. An app can log a line of any length, of which
// only the start is wanted, so the strings of a log event are cut as they stream in.
type assembly struct {
	data []byte

	isLog    bool
	inString bool
	kept     int  // Bytes kept of the present string.
	escape   int  // Bytes left of the present escape; -1 just after its backslash.
	skipping bool // The rest of the present string is dropped.
}

func isLogEvent(head []byte) bool {
	for _, method := range []string{"Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded"} {
		if bytes.HasPrefix(head, []byte(`{"method":"`+method+`"`)) {
			return true
		}
	}
	return false
}

func (a *assembly) Write(part []byte) (int, error) {
	if a.data == nil {
		a.isLog = isLogEvent(part)
	}
	if len(a.data) > maxMessage {
		return 0, fmt.Errorf("the app sent a message of over %d MiB", maxMessage>>20)
	}
	if !a.isLog {
		a.data = append(a.data, part...)
		return len(part), nil
	}
	for _, b := range part {
		if a.keeps(b) {
			a.data = append(a.data, b)
		}
	}
	return len(part), nil
}

func (a *assembly) keeps(b byte) bool {
	switch {
	case a.escape < 0 && b == 'u':
		a.escape = 4
	case a.escape != 0:
		a.escape = max(0, a.escape-1)
	case b == '"':
		a.inString, a.kept, a.skipping = !a.inString, 0, false
	case a.inString:
		a.skipping = a.skipping || a.kept >= logString || (a.kept >= shortString && len(a.data) >= logBytes)
		if b == '\\' {
			a.escape = -1
		}
	}
	a.kept++
	return !a.skipping
}
