// Command cinch is an offline terminal agent that makes a small local model dependable with thousands of skills.
package main

import (
	"context"
	"embed"
	"os"
	"os/signal"
	"syscall"

	"cinch/engine/sandbox"
	"cinch/ui/cli"
)

//go:embed examples/refund
var examples embed.FS

func main() {
	sandbox.Enter()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := cli.Main(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, examples)
	stop()
	os.Exit(code)
}
