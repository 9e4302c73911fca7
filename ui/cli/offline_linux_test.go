package cli_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"cinch/ui/internal/mockollama"
)

func TestAWholeSessionNeedsOnlyLoopback(t *testing.T) {
	if os.Getenv(builtVariable) == "" {
		runInNetworkNamespace(t)
		return
	}
	raiseLoopback(t)
	interfaces, err := net.Interfaces()
	check(t, err)
	if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }) {
		t.Fatalf("the namespace has %v", interfaces)
	}
	n := newNewcomer(t, binary, t.TempDir())
	embedder := mockollama.StartLlama(mockollama.Llama{Model: "embed"})
	defer embedder.Close()
	n.env = []string{"CINCH_EMBED_HOST=" + embedder.URL}
	n.doesTheMainJob()
	n.finds(strings.Join(embedder.Requests(), "\n"), "csv anomalies")

	// A try that failed in silence would show here: a connection as a missing route, and a name's lookup as that or a datagram.
	counts := networkCounts(t)
	for _, name := range []string{"Ip:OutNoRoutes", "Udp:OutDatagrams", "Tcp:AttemptFails"} {
		if counts[name] != "0" {
			t.Errorf("%s is %q", name, counts[name])
		}
	}
	if counts["Tcp:ActiveOpens"] == "0" {
		t.Error("the counters missed the connections to the model server")
	}
}

func runInNetworkNamespace(t *testing.T) {
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
	again.Env = append(os.Environ(), builtVariable+"="+binary)
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran || strings.Contains(string(output), "--- SKIP") {
		t.Skipf("this machine offers no network namespace: %v\n%s", err, output)
	}
	if err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Fatalf("%v\n%s", err, output)
	}
}

func raiseLoopback(t *testing.T) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	check(t, err)
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	check(t, err)
	loopback.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback); err != nil {
		t.Skipf("raise loopback: %v", err)
	}
}

// networkCounts reads the namespace's counters, which come as a line of names and a line of values for each protocol.
func networkCounts(t *testing.T) map[string]string {
	content, err := os.ReadFile("/proc/net/snmp")
	check(t, err)
	counts := map[string]string{}
	for pair := range slices.Chunk(strings.Split(strings.TrimSpace(string(content)), "\n"), 2) {
		names, values := strings.Fields(pair[0]), strings.Fields(pair[1])
		for i, name := range names {
			counts[names[0]+name] = values[i]
		}
	}
	return counts
}
