package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"cinch/ui/internal/plain"
)

// framesPerSecond is also how often an idle screen wakes. The model needs the cores.
const framesPerSecond = 30

// Run shows the session until the user quits or ctx ends. It returns once a running
// Agent.Run has been cancelled and has returned, and leaves the last answer and the
// resume command on the terminal. SIGINT interrupts a run, and otherwise quits.
func Run(ctx context.Context, o Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newModel(ctx, o)
	program := tea.NewProgram(m, tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond))

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	go m.forward(ctx, signals, program)

	defer mendAfterCrash(os.Stdout)()
	_, err := program.Run()
	cancel()
	if err != nil {
		err = fmt.Errorf("run the terminal interface: %w", err)
	}
	err = errors.Join(err, m.stop())
	m.farewell(os.Stdout)
	return err
}

type sigintMsg struct{}

func (m *model) forward(ctx context.Context, signals <-chan os.Signal, program *tea.Program) {
	for {
		select {
		case <-ctx.Done():
			program.Quit()
			return
		case received := <-signals:
			if received != os.Interrupt {
				program.Quit()
			} else if !m.editing.Load() {
				program.Send(sigintMsg{})
			}
		}
	}
}

func (m *model) farewell(w io.Writer) {
	if answer := strings.TrimSpace(plain.Text(m.state.Answer)); answer != "" {
		fmt.Fprintf(w, "%s\n\n", answer)
	}
	if m.state.Events > 0 {
		fmt.Fprintf(w, "To go on: cinch --resume %s\n", plain.Text(m.options.Session))
	}
}
