package engine

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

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
