package builtin

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"cinch/engine/event"
	"cinch/engine/sandbox"
	"cinch/engine/tool"
	"cinch/skills"
)

// NoOutput is what the model is shown of a silent command.
const NoOutput = "[No output.]"

type shellArgs struct{ Command string }

// commandResult has no exit code while its Job still runs.
type commandResult struct {
	ExitCode *int   `json:"exit_code"`
	Output   string `json:"output"`
	Job      string `json:"job,omitempty"`
}

func (c Config) shell(ctx context.Context, request tool.Request, args shellArgs) (tool.Plan, error) {
	if strings.ContainsRune(args.Command, 0) {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "A command cannot contain a NUL character.")
	}
	if verb, id, ok := jobCommand(args.Command); ok {
		return c.controlJob(request, verb, id)
	}
	if path, ok := strings.CutPrefix(strings.TrimSpace(args.Command), event.RestorePrefix); ok {
		return c.takeBack(ctx, request, path)
	}
	g, err := c.guards(ctx)
	if err != nil {
		return tool.Plan{}, err
	}
	if err := c.reach(g, args.Command); err != nil {
		return tool.Plan{}, err
	}
	approval := c.commandApproval("Run this command?", args.Command, "shell:"+args.Command, "this exact command")
	return tool.Plan{Writes: true, Approval: approval, Notice: c.Sandbox.Weakness(), Run: func(ctx context.Context, run tool.Run) (tool.Outcome, error) {
		grants, err := c.grants(ctx, run.Grants)
		if err != nil {
			return tool.Outcome{}, err
		}
		policy := c.policy(g, grants, true)
		env, restoreGit := c.spareGit(ctx, policy, g, args.Command)
		defer restoreGit()
		started, err := c.startShell(ctx, request, policy, args.Command, env, run.Output)
		if err != nil {
			return tool.Outcome{}, err
		}
		started.refusal = func(output string) (string, *event.Grant) { return c.refusal(policy, g, output) }
		return c.await(ctx, request, started)
	}}, nil
}

func (c Config) startShell(ctx context.Context, request tool.Request, policy sandbox.Policy, command string, env []string, stream func(string)) (*job, error) {
	stage, err := c.Shelf.Stage(ctx, snapshots(request), command)
	if err != nil {
		return nil, err
	}
	if !c.expose(&policy, stage) {
		if command, err = relocate(command, stage); err != nil {
			return nil, err
		}
	}
	shell := "sh"
	if _, err := exec.LookPath("bash"); err == nil {
		shell = "bash"
	}
	output, recordManifests := &capture{stream: stream}, c.watchManifests(ctx)
	// It may outlive this call as a job; await stops it if the call is interrupted.
	process, err := c.Sandbox.Start(context.WithoutCancel(ctx), policy, sandbox.Command{
		Argv: []string{shell, "-c", command}, Dir: c.Workspace, Env: slices.Concat(unattended(), stage.Env, env), Stdout: output, Stderr: output,
		Ended: recordManifests,
	})
	if err != nil {
		return nil, err
	}
	return newJob(request.ID, process, output, recordManifests), nil
}

// expose lets a command see the shelf, and reports whether that is at skills.Root.
func (c Config) expose(policy *sandbox.Policy, stage skills.Stage) (mounted bool) {
	policy.Readable = append(policy.Readable, stage.Readable...)
	if mounted = c.Sandbox.Level().CanMount(); mounted {
		policy.Mounts = []sandbox.Mount{{From: stage.Folder, At: skills.Root}}
	}
	return mounted
}

// await waits for a command, and leaves it running as a job if it takes too long.
func (c Config) await(ctx context.Context, request tool.Request, j *job) (tool.Outcome, error) {
	patience := time.After(c.CommandWait)
	if request.Origin == event.ByCheck {
		patience = nil // Only its exit code can say whether the task is done.
	}
	select {
	case <-ctx.Done():
		j.stop()
		return tool.Outcome{}, ctx.Err()
	case <-j.done:
	case <-patience:
		c.jobs.Store(j.id, j)
	}
	j.output.mute()
	return j.outcome(request)
}

func (j *job) outcome(request tool.Request) (tool.Outcome, error) {
	finished := j.finished()
	view, full := request.Cut(j.output.String())
	outcome := tool.Outcome{View: cmp.Or(strings.TrimRight(view, "\n"), NoOutput)}
	outcome.Full = full
	if !finished {
		name := jobScheme + j.id
		outcome.Data, outcome.Summary = commandResult{nil, view, name}, "still running, as "+name
		outcome.View += fmt.Sprintf("\n[Still running in the background. Read its output with read_file path %s. Call shell with `wait %[1]s` or `kill %[1]s`.]", name)
		// It has not failed, and may yet get by without what was refused.
		j.nameRefusal(&outcome)
		return outcome, nil
	}
	outcome.Data, outcome.Summary = commandResult{&j.code, view, ""}, fmt.Sprintf("exit %d", j.code)
	if j.code != 0 {
		outcome.View += fmt.Sprintf("\n[Exit code %d.]", j.code)
		outcome.Refusal = j.nameRefusal(&outcome)
	}
	return outcome, j.err
}

func (j *job) nameRefusal(outcome *tool.Outcome) *event.Grant {
	advice, grant := j.refusal(j.output.String())
	if outcome.View += advice; advice != "" {
		outcome.Summary += ", refused by the sandbox"
	}
	return grant
}
