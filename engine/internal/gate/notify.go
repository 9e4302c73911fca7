package gate

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"cinch/engine/event"
)

// Notify tells of a hand-over by each manifest's command. It returns a notice for each that failed.
func (b *Toolbox) Notify(ctx context.Context, report string) (notices []event.Body) {
	for _, g := range b.guards {
		if len(g.Notify) == 0 {
			continue
		}
		if err := notify(ctx, g.Notify, b.world.Workspace, report); err != nil {
			notices = append(notices, event.Notice{Text: fmt.Sprintf("The notify command of %s failed: %v", g.Source, err)})
		}
	}
	return notices
}

// notify runs the user's own command, and so runs it outside the sandbox: it has to reach their desktop or their network.
func notify(ctx context.Context, argv []string, dir, report string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Stdin, command.WaitDelay = dir, strings.NewReader(report), time.Second
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %.200s", err, strings.TrimSpace(string(output)))
	}
	return nil
}
