package proctable

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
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

	// The environment is longer than one read, and the child speaks once it has taken that on.
	child := exec.Command("sh", "-c", "echo; read line")
	child.Env, child.ExtraFiles = []string{"LONG=" + strings.Repeat("x", 20_000), "LAST=1"}, []*os.File{inherited}
	input, _ := child.StdinPipe()
	output, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	output.Read(make([]byte, 1))
	pid := child.Process.Pid
	if got := Ports(pid); !slices.Equal(got, []int{port}) {
		t.Errorf("it listens on %v, not on %d", got, port)
	}
	if got := CommandLine(pid); got != "sh -c echo; read line" {
		t.Errorf("its command line is %q", got)
	}
	if !slices.Contains(Environment(pid), "LAST=1") || !Mine(pid) || !Alive(pid) || !slices.Equal(Family(os.Getpid()), []int{os.Getpid(), pid}) {
		t.Error("its environment, owner, state or parent is wrong")
	}
	input.Close()
	child.Wait()
	if Alive(pid) || Executable(pid) != "" || Ports(pid) != nil {
		t.Error("it is still seen after its end")
	}

	// Where the kernel answers, it must agree with the files.
	fromKernel := listeners{}
	refusal := fromKernel.askKernel()
	fromFiles := listeners{}
	fromFiles.readFiles()
	link, _ := os.Readlink(pathOf(os.Getpid(), "fd/"+fmt.Sprint(inherited.Fd())))
	if fromFiles[link] != port || refusal == nil && fromKernel[link] != port {
		t.Errorf("%s has the port %d in the files and %d from the kernel, not %d", link, fromFiles[link], fromKernel[link], port)
	}
}
