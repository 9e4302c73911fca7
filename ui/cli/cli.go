// Package cli is the command line: its commands, its settings, and the one place where cinch's parts are wired together.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"

	"github.com/spf13/cobra"

	"cinch/engine"
	"cinch/engine/setup"
)

// version is set by the release build.
var version string

// Exit codes, which scripts rely on.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitWaiting     = 3
	exitStopped     = 4
	exitInterrupted = 130
)

// exitCode ends a command that has already said why.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// usageError is a mistake in how a command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs a command line and returns its exit code. examples holds the folder examples/refund.
func Main(ctx context.Context, args []string, streams Streams, examples fs.FS) int {
	a := &app{Streams: streams, examples: examples}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	command, err := root.ExecuteContextC(ctx)
	a.close()

	var code exitCode
	var usage usageError
	var refused *engine.InputError
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		a.tell("Interrupted.")
		return exitInterrupted
	case errors.As(err, &refused):
		a.tell("cinch: %v", err)
		return exitFailed
	case errors.As(err, &usage) || !a.started:
		a.tell("cinch: %v\nSee `%s --help`.", err, command.CommandPath())
		return exitUsage
	}
	a.tell("cinch: %v", err)
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	var which sessionChoice
	root := &cobra.Command{
		Use:           "cinch",
		Short:         "An offline agent that makes a small local model dependable with thousands of skills",
		Long:          "cinch is an offline terminal agent. With no command it opens the terminal interface in the current folder.",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		// Cobra has checked flags and arguments by now, so later errors are not about usage.
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := command.ValidateFlagGroups()
			a.started = err == nil
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error { return a.chat(command.Context(), which, "") },
	}
	which.bind(root)
	a.flags = root.PersistentFlags()
	defineSharedFlags(a.flags)
	root.AddCommand(a.doctorCommand(), a.modelsCommand(), a.mcpCommand(), a.manCommand())
	defer a.addCompletions(root)
	root.AddCommand(a.runCommand(), a.sessionsCommand(), a.replayCommand(), a.evalCommand(), a.shadowSessionsCommand(), a.skillsCommand(), a.memoryCommand(), a.trustCommand(), a.demoCommand(), &cobra.Command{
		Use:                setup.KeeperCommand,
		Hidden:             true,
		DisableFlagParsing: true,
		RunE:               func(command *cobra.Command, args []string) error { return setup.Keep(command.Context(), args) },
	})
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// leaf makes a command that runs with the workspace's settings loaded and the database open.
func (a *app) leaf(use, short string, args cobra.PositionalArgs, run func(context.Context, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, args []string) error {
		if err := a.enter(command.Context(), ""); err != nil {
			return err
		}
		return run(command.Context(), args)
	}}
}

// group makes a command that lists when it is given no subcommand.
func group(use, short string, list *cobra.Command, others ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: list.RunE}
	command.AddCommand(append(others, list)...)
	return command
}
