package proctable

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// listeners maps a socket, as the link of a descriptor names it, to the port on which it listens.
type listeners map[string]int

func (all listeners) add(inode uint32, port uint16) {
	all[fmt.Sprintf("socket:[%d]", inode)] = int(port)
}

// Ports lists the TCP ports on which a process listens. Those in another network namespace
// are left out: here the same numbers would lead to other programs.
func Ports(pid int) (ports []int) {
	open := listeners{}
	if open.askKernel() != nil { // gVisor and WSL 1 have only the files.
		open.readFiles()
	}
	var link [32]byte
	inFolder(pathOf(pid, "fd"), func(folder int, name string) bool {
		n, _ := unix.Readlinkat(folder, name, link[:])
		if socket := link[:max(n, 0)]; open[string(socket)] != 0 {
			ports = append(ports, open[string(socket)])
			delete(open, string(socket))
		}
		return len(open) > 0
	})
	return ports
}

// askKernel uses sock_diag(7), which walks only the table of listeners. The files take 5 ms each to walk all connections.
func (all listeners) askKernel() error {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	// Unlike its successor, the request TCPDIAG_GETSOCK covers IPv4 and IPv6 in one walk.
	const getSockets = 18
	const requestSize, statesAt = 60, 52 // inet_diag_req
	const portAt, inodeAt = 4, 68        // inet_diag_msg
	var request [unix.NLMSG_HDRLEN + requestSize]byte
	binary.NativeEndian.PutUint32(request[0:], uint32(len(request)))
	binary.NativeEndian.PutUint16(request[4:], getSockets)
	binary.NativeEndian.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_DUMP)
	binary.NativeEndian.PutUint32(request[unix.NLMSG_HDRLEN+statesAt:], 1<<unix.BPF_TCP_LISTEN)
	if _, err := unix.Write(fd, request[:]); err != nil {
		return err
	}
	for buffer := make([]byte, 8192); ; {
		n, err := unix.Read(fd, buffer)
		if err != nil {
			return err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:n])
		if err != nil {
			return err
		}
		for _, message := range messages {
			switch data := message.Data; {
			case len(data) >= inodeAt+4 && message.Header.Type == getSockets:
				all.add(binary.NativeEndian.Uint32(data[inodeAt:]), binary.BigEndian.Uint16(data[portAt:]))
			case len(data) >= 4 && message.Header.Type == unix.NLMSG_DONE && binary.NativeEndian.Uint32(data) == 0:
				return nil
			default:
				return errors.ErrUnsupported
			}
		}
	}
}

func (all listeners) readFiles() {
	for _, path := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(path)
		for line := range strings.Lines(string(table)) {
			if fields := strings.Fields(line); len(fields) > 9 && fields[3] == "0A" {
				var port uint16
				var inode uint32
				_, hex, _ := strings.Cut(fields[1], ":")
				if _, err := fmt.Sscanf(hex+" "+fields[9], "%x %d", &port, &inode); err == nil {
					all.add(inode, port)
				}
			}
		}
	}
}
