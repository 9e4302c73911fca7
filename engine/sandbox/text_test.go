//go:build unix

package sandbox

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestWeaknessSaysWhatIsNotHeldAndWhy(t *testing.T) {
	s := New(Options{})
	defer s.Close()
	s.probed, s.level, s.weakness = true, Landlock, errors.Join(errors.New("this failed"), errors.New("that too"))
	for _, want := range []string{"level is landlock", "git hooks", "this failed; that too"} {
		if got := s.Weakness(); !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

func TestRulesSettleConflicts(t *testing.T) {
	got := must(newRules(Policy{
		Writable: []string{"/x/work", "/x/keys/open", "/x/both", "/x/work/locked/open", "/x/frozen"},
		ReadOnly: []string{"/x/work/locked", "/x/keys/still-hidden", "/x/frozen"},
		Hidden:   []string{"/x/keys", "/x/both"},
		Readable: []string{"/x/work/docs", "/x/keys/shown"},
	}, nil))
	want := rules{
		"/x/work": writable, "/x/work/locked": readable, "/x/work/locked/open": writable,
		"/x/keys": hidden, "/x/keys/open": writable, "/x/keys/shown": readable, "/x/both": hidden,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExplain(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "fake")
	p := Policy{Writable: []string{"/x/work"}}
	for output, want := range map[string]Refusal{
		"/bin/sh: 1: cannot create /x/out: Read-only file system":           {RefusedPath, "/x/out", true},
		"OSError: [Errno 30] Read-only file system: '/x/my files/a'":        {RefusedPath, "/x/my files/a", true},
		"curl: (6) Could not resolve host: example.com":                     {Kind: RefusedNetwork, Subject: "example.com"},
		"dial tcp: lookup example.com on 127.0.0.53:53: connection refused": {Kind: RefusedNetwork, Subject: "example.com"},
		"OSError: [Errno 101] Network is unreachable":                       {Kind: RefusedNetwork},
		"Error: connect ECONNREFUSED 127.0.0.1:5432":                        {Kind: RefusedLoopback, Subject: "127.0.0.1:5432"},
		"ConnectionRefusedError: [Errno 111] Connection refused":            {Kind: RefusedLoopback},
		"KeyError: 'SHOP_TOKEN'":                                            {Kind: RefusedVariable, Subject: "SHOP_TOKEN"},

		"KeyError: 'NOBODY_HAS_THIS'":                   {},
		"sh: 1: ./run.sh: Permission denied":            {},
		"cat: /x/missing: No such file or directory":    {},
		"--- FAIL: TestRefund: got 3, want 4 (1 unset)": {},
	} {
		if got, ok := Explain(p, output); got != want || ok != (want != Refusal{}) {
			t.Errorf("Explain(%q) = %+v, %v, want %+v", output, got, ok, want)
		}
	}
	if got, ok := Explain(Policy{Network: Loopback}, "connect ECONNREFUSED 127.0.0.1:5432"); ok {
		t.Errorf("blamed a grant that was given: %+v", got)
	}
}

func TestSeatbeltProfile(t *testing.T) {
	const odd = `/x/a") (allow default) ("`
	args := must(seatbeltArgs(Policy{Writable: []string{odd}, ReadOnly: []string{odd + "/.git/hooks"}, Hidden: []string{"/x/keys"}}))
	wantArgs := []string{
		"-D", "P0=" + odd, "-D", "P1=" + odd + "/.git/hooks", "-D", "P2=" + odd + "/.git", "-D", "P3=" + odd, "-D", "P4=/x/keys",
		"-p", seatbeltBase + `(allow file-read* file-write* network-bind network-inbound network-outbound (subpath (param "P0")))
(allow file-read* (subpath (param "P1")))
(deny file-write* (subpath (param "P1")))
(deny file-read* file-write* network-outbound (subpath (param "P4")))
(deny file-write-unlink (literal (param "P2")))
(deny file-write-unlink (literal (param "P3")))
`, "--",
	}
	if !slices.Equal(args, wantArgs) {
		t.Errorf("got %q\nwant %q", args, wantArgs)
	}
	for network, want := range map[Network][2]bool{NoNetwork: {}, Loopback: {true, false}, AnyNetwork: {false, true}} {
		profile := must(seatbeltArgs(Policy{Network: network}))[1]
		if got := [2]bool{strings.Contains(profile, `ip "localhost:*"`), strings.Contains(profile, `ip "*:*"`)}; got != want {
			t.Errorf("network %d: loopback and any are %v, want %v", network, got, want)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
