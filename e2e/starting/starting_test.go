// Package starting tests every way into an app, starts that fail, and that nothing is left when it ends.
package starting

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

const notes = "starting/notes.js"

func button(name string) A { return A{"selector": `role=button[name="` + name + `"]`} }

func numbers(t *testing.T, text string) (all []int) {
	t.Helper()
	for word := range strings.FieldsSeq(text) {
		number, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, number)
	}
	return all
}

func alive(pid int) bool {
	status, err := (&process.Process{Pid: int32(pid)}).Status()
	if exists, _ := process.PidExists(int32(pid)); !exists {
		return false
	}
	return err != nil || !slices.Contains(status, process.Zombie)
}

func gone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		harness.Eventually(t, "the end of process "+strconv.Itoa(pid), func() bool { return !alive(pid) })
	}
}

func descendants(pid int) (pids []int) {
	all, _ := process.Processes()
	children := map[int][]int{}
	for _, each := range all {
		parent, _ := each.Ppid()
		children[int(parent)] = append(children[int(parent)], int(each.Pid))
	}
	pids = children[pid]
	for at := 0; at < len(pids); at++ {
		pids = append(pids, children[pids[at]]...)
	}
	return pids
}

func listening(t *testing.T, pid int) (ports []int) {
	t.Helper()
	connections, err := (&process.Process{Pid: int32(pid)}).Connections()
	if err != nil {
		t.Fatal(err)
	}
	for _, connection := range connections {
		if connection.Status == "LISTEN" {
			ports = append(ports, int(connection.Laddr.Port))
		}
	}
	return ports
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func symlink(t *testing.T, target, path string) string {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Fatal(err)
	}
	return path
}

// launch is for what harness.Launch cannot say: a launch with no main, or with one outside the fixtures.
func launch(t *testing.T, s *harness.Server, args A) (*harness.Witness, harness.Reply) {
	t.Helper()
	app := harness.NewWitness(t)
	env, _ := args["env"].(A)
	if env == nil {
		env = A{}
	}
	env["WITNESS"], args["env"] = app.Path, env
	return app, s.Call("electron_launch", args)
}
