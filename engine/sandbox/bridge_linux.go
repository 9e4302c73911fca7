package sandbox

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// bridge shows the host's loopback services in a private network: it listens
// there at the same addresses, and relays each connection.
type bridge struct {
	listeners map[netip.AddrPort]net.Listener
}

// mirror makes the listeners match the services. An address that cannot be
// bound, as when a confined server has it, is left out.
func (b *bridge) mirror(services []netip.AddrPort, control *net.UnixConn) {
	kept := map[netip.AddrPort]net.Listener{}
	for service, listener := range b.listeners {
		if slices.Contains(services, service) {
			kept[service] = listener
		} else {
			listener.Close()
		}
	}
	b.listeners = kept
	for _, service := range services {
		if kept[service] != nil {
			continue
		}
		if listener, err := listenInside(control, service); err == nil {
			kept[service] = listener
			go relayAll(listener, service)
		}
	}
}

func listenInside(control *net.UnixConn, at netip.AddrPort) (net.Listener, error) {
	op, address := opSocket6, unix.Sockaddr(&unix.SockaddrInet6{Port: int(at.Port()), Addr: at.Addr().As16()})
	if at.Addr().Is4() {
		op, address = opSocket4, &unix.SockaddrInet4{Port: int(at.Port()), Addr: at.Addr().As4()}
	}
	if err := send(control, op); err != nil {
		return nil, err
	}
	_, files, err := receive(control)
	defer closeAll(files)
	if err != nil || len(files) != 1 {
		return nil, errors.Join(errors.New("the helper sent no socket"), err)
	}
	fd := int(files[0].Fd())
	if err := errors.Join(unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1), unix.Bind(fd, address)); err != nil {
		return nil, err
	}
	if err := unix.Listen(fd, unix.SOMAXCONN); err != nil {
		return nil, err
	}
	return net.FileListener(files[0])
}

func relayAll(listener net.Listener, service netip.AddrPort) {
	for {
		inside, err := listener.Accept()
		if err != nil {
			return
		}
		go relay(inside.(*net.TCPConn), service)
	}
}

func relay(inside *net.TCPConn, service netip.AddrPort) {
	defer inside.Close()
	outside, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(service))
	if err != nil {
		return
	}
	defer outside.Close()
	pour := func(to, from *net.TCPConn) {
		_, _ = io.Copy(to, from) // Either way, the stream has ended.
		_ = to.CloseWrite()
	}
	var upstream sync.WaitGroup
	upstream.Go(func() { pour(outside, inside) })
	pour(inside, outside)
	upstream.Wait()
}

// hostServices lists the loopback addresses at which the host accepts TCP.
func hostServices() ([]netip.AddrPort, error) {
	const listening = "0A"
	// Each table takes the kernel milliseconds to walk.
	var v6 []byte
	var reading sync.WaitGroup
	reading.Go(func() { v6, _ = os.ReadFile("/proc/net/tcp6") }) // missing without IPv6
	v4, err := os.ReadFile("/proc/net/tcp")
	reading.Wait()
	if err != nil {
		return nil, fmt.Errorf("list loopback services: %w", err)
	}
	var services []netip.AddrPort
	for line := range strings.Lines(string(v4) + string(v6)) {
		fields := strings.Fields(line)
		if len(fields) < 4 || fields[3] != listening {
			continue
		}
		address, port := parseProcAddress(fields[1])
		if address.IsLoopback() {
			services = append(services, netip.AddrPortFrom(address, port))
		}
		if address.IsUnspecified() { // IPv6's wildcard usually takes IPv4 too.
			services = append(services, netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port))
		}
		if address == netip.IPv6Unspecified() {
			services = append(services, netip.AddrPortFrom(netip.IPv6Loopback(), port))
		}
	}
	return services, nil
}

// parseProcAddress reads "0100007F:1F90", whose words are in the host's byte
// order. Anything else gives an invalid address.
func parseProcAddress(text string) (netip.Addr, uint16) {
	addressHex, portHex, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(addressHex)
	for word := raw; len(word) >= 4; word = word[4:] {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, _ := netip.AddrFromSlice(raw)
	port, _ := strconv.ParseUint(portHex, 16, 16)
	return address.Unmap(), uint16(port)
}

// hostSockets lists the paths at which the host's Unix sockets are bound.
func hostSockets() ([]string, error) {
	table, err := os.ReadFile("/proc/net/unix")
	if err != nil {
		return nil, fmt.Errorf("list Unix sockets: %w", err)
	}
	var paths []string
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
