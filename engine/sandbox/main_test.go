package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// TestMain lets the test binary play the small programs that tests confine.
func TestMain(m *testing.M) {
	Enter()
	if len(os.Args) == 4 && os.Args[1] == "play" {
		if err := play(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			syscall.Exit(1)
		}
		syscall.Exit(0) // os.Exit would linger under the race detector.
	}
	os.Exit(m.Run())
}

func play(role, subject string) error {
	switch role {
	case "serve":
		listener, err := net.Listen("tcp", subject)
		if err != nil {
			return err
		}
		fmt.Println(listener.Addr())
		greet(listener)
		return nil
	case "parent":
		return playParent(subject)
	default:
		conn, err := net.Dial(role, subject)
		if err != nil || role == "udp" {
			return err
		}
		_, err = io.Copy(os.Stdout, conn)
		return err
	}
}

// playParent stands in for cinch: it runs a script at $LEVEL until it is killed.
func playParent(script string) error {
	s := New(Options{Unconfined: os.Getenv("LEVEL") == None.String()})
	if s.Level() == Namespaces && os.Getenv("LEVEL") == Landlock.String() {
		s.level = Landlock
	}
	dir, _ := os.Getwd()
	p, err := s.Start(context.Background(), Policy{Writable: []string{dir}, ReadOnly: []string{filepath.Join(dir, ".cinch")}},
		Command{Argv: []string{"sh", "-c", script}, Dir: dir, Stdout: os.Stdout})
	if err != nil {
		return err
	}
	_, err = p.Wait()
	return err
}

func greet(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		fmt.Fprint(conn, "hello")
		conn.Close()
	}
}
