package launch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/electron-stagewright/stagewright-go/core/internal/link"
	"github.com/electron-stagewright/stagewright-go/core/internal/proctree"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// XvfbHint says how to get the virtual display.
const XvfbHint = "Install Xvfb: apt-get install xvfb, dnf install xorg-x11-server-Xvfb, or pacman -S xorg-server-xvfb."

// NeedsXvfb reports whether apps run on a private display, given a way to read their environment.
func NeedsXvfb(headless bool, getenv func(string) string) bool {
	return runtime.GOOS == "linux" && (headless || getenv("DISPLAY") == "" && getenv("WAYLAND_DISPLAY") == "")
}

// display is the server's one Xvfb. It starts with the first app that needs it, and again if it has died.
type display struct {
	mu   sync.Mutex
	xvfb *proctree.Tree
	env  []string
}

// environment returns the variables that put an app on the display.
func (d *display) environment(ctx context.Context, space *workspace) ([]string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.xvfb != nil && !closed(d.xvfb.Exited()) {
		return d.env, nil
	}
	authority := filepath.Join(space.dir, "Xauthority")
	number, err := d.start(ctx, space.watchdog, authority)
	if err != nil && ctx.Err() != nil {
		return nil, cmp.Or(cancelled(ctx), error(tool.LaunchTimeout.Errorf("The time ran out while the virtual display was starting.")))
	}
	if err != nil {
		return nil, tool.LaunchFailed.Errorf("The app needs a virtual display, and Xvfb did not start: %v.", err).Next(XvfbHint)
	}
	d.env = []string{"DISPLAY=:" + number, "XAUTHORITY=" + authority, "WAYLAND_DISPLAY=", "XDG_SESSION_TYPE=x11", "GDK_BACKEND=x11"}
	return d.env, nil
}

func (d *display) start(ctx context.Context, watchdog *proctree.Watchdog, authority string) (number string, err error) {
	if err := os.WriteFile(authority, newCookie(), 0o600); err != nil {
		return "", err
	}
	announced, announce, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer announced.Close()
	// With -displayfd it picks a free display, and writes the number once it takes connections.
	cmd := exec.Command("Xvfb", "-displayfd", "3", "-auth", authority, "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1080x24")
	var output link.Output
	cmd.ExtraFiles, cmd.Stderr = []*os.File{announce}, output.Writer("stderr")
	xvfb, err := watchdog.StartService(cmd)
	announce.Close()
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { announced.Close() })()
	if number, err = bufio.NewReader(announced).ReadString('\n'); err != nil {
		xvfb.End(politeEnd)
		return "", errors.New(output.Tail("stderr"))
	}
	d.xvfb = xvfb
	return strings.TrimSpace(number), nil
}

// newCookie returns an Xauthority file for any host and display. Without one, every local user could watch and type.
func newCookie() []byte {
	const anyFamily = 0xffff
	file := binary.BigEndian.AppendUint16(nil, anyFamily)
	for _, field := range []string{"", "", "MIT-MAGIC-COOKIE-1", rand.Text()[:16]} {
		file = append(binary.BigEndian.AppendUint16(file, uint16(len(field))), field...)
	}
	return file
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
