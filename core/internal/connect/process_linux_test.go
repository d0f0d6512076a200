package connect

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/electron-stagewright/stagewright-go/core/internal/proctable"
)

func TestAProcessIsReadTruly(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	inherited, _ := listener.(*net.TCPListener).File()
	defer inherited.Close()

	// The child speaks once it has taken its environment on.
	child := exec.Command("sh", "-c", "echo; read line")
	child.Env, child.ExtraFiles = []string{"LAST=1"}, []*os.File{inherited}
	input, _ := child.StdinPipe()
	output, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	output.Read(make([]byte, 1))
	pid := child.Process.Pid
	if got := portsOf(pid); !slices.Equal(got, []int{port}) {
		t.Errorf("it listens on %v, not on %d", got, port)
	}
	if got := commandLineOf(pid); got != "sh -c echo; read line" {
		t.Errorf("its command line is %q", got)
	}
	if !slices.Contains(proctable.Environment(pid), "LAST=1") || !isMine(pid) || !proctable.Alive(pid) || !slices.Equal(proctable.ReadTree().Family(os.Getpid()), []int{os.Getpid(), pid}) {
		t.Error("its environment, owner, state or parent is wrong")
	}
	input.Close()
	child.Wait()
	if proctable.Alive(pid) || executableOf(pid) != "" || portsOf(pid) != nil {
		t.Error("it is still seen after its end")
	}
}
