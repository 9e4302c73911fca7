//go:build unix

package cli_test

import (
	"flag"
	"fmt"
	"net"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"cinch/ui/internal/mockollama"
)

// startLlama is `llama NAME [-model M] [-key K] [-window N] [-toolless] REPLY...`. It sets $NAME to the server's URL, and $NAME_PORT.
func startLlama(ts *testscript.TestScript, _ bool, args []string) {
	var l mockollama.Llama
	flags := flag.NewFlagSet("llama", flag.ContinueOnError)
	flags.StringVar(&l.Model, "model", "tiny.gguf", "")
	flags.StringVar(&l.Key, "key", "", "")
	flags.IntVar(&l.Window, "window", 8192, "")
	flags.BoolVar(&l.Toolless, "toolless", false, "")
	ts.Check(flags.Parse(args[1:]))
	server := mockollama.StartLlama(l, flags.Args()...)
	ts.Defer(server.Close)
	ts.Value("llamas").(map[string]*mockollama.Server)[args[0]] = server
	ts.Setenv(args[0], server.URL)
	ts.Setenv(args[0]+"_PORT", fmt.Sprint(server.Listener.Addr().(*net.TCPAddr).Port))
}

// printHeard is `heard NAME`, which prints what that llama-server was sent, one request a line.
func printHeard(ts *testscript.TestScript, _ bool, args []string) {
	_, err := fmt.Fprint(ts.Stdout(), strings.Join(ts.Value("llamas").(map[string]*mockollama.Server)[args[0]].Requests(), "\n"))
	ts.Check(err)
}
