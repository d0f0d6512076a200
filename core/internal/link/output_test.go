package link

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLinesDoNotDependOnHowTheyArrive(t *testing.T) {
	long := strings.Repeat("x", maxLine)
	printed := "première\r\n\n" + long + "and more\nlast"
	want := []string{"première", long + "… (line cut)", "last"}
	for _, size := range []int{1, 7, maxLine, len(printed)} {
		var output Output
		writer := output.Writer("stdout")
		for chunk := range slices.Chunk([]byte(printed), size) {
			writer.Write(chunk)
		}
		writer.Flush()
		var got []string
		output.Listen(func(line Line) { got = append(got, line.Text) })
		if !slices.Equal(got, want) {
			t.Errorf("in chunks of %d: %.40q", size, got)
		}
	}
}

func TestTheTailKeepsTheCauseAndStaysSmall(t *testing.T) {
	output := Output{Plain: true}
	stderr := output.Writer("stderr")
	for line := range 10_000 {
		fmt.Fprintln(stderr, strings.Repeat("é", 40), line)
	}
	fmt.Fprintln(stderr, "\x1b[?25hthe \x1b[1;31mcause")
	for range 2 * backlog {
		fmt.Fprintln(stderr, "[1:0102/030405.6:ERROR:dbus/bus.cc:405] Failed to connect to the bus: no address")
	}
	if tail := output.Tail("stderr"); !strings.HasSuffix(tail, "9999\nthe cause") || len(tail) > maxTail+len("…") {
		t.Errorf("the tail has %d bytes and ends %q", len(tail), tail[len(tail)-80:])
	}
}
