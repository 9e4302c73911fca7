package builtin

import (
	"cmp"
	"context"

	"cinch/engine/memory"
	"cinch/engine/tool"
)

type noteArgs struct {
	Text  string       `json:"text"`
	Keep  string       `json:"keep"`
	Scope memory.Scope `json:"scope,omitempty"`
}

func (c Config) note(_ context.Context, _ tool.Request, args noteArgs) (plan tool.Plan, _ error) {
	if args.Keep = cmp.Or(args.Keep, "task"); args.Keep == "always" && args.Scope == memory.User && c.Memory != nil {
		// Otherwise one folder's text could instruct the model in all others.
		plan.Approval = &tool.Approval{Title: "Keep this note for all your workspaces?", Detail: args.Text}
	}
	plan.Run = func(ctx context.Context, _ tool.Run) (tool.Outcome, error) {
		outcome := tool.Outcome{Data: args, View: "Noted.", Summary: "kept for this task"}
		if outcome.Note = args.Text; args.Keep == "task" {
			return outcome, nil
		}
		if outcome.Summary = "kept for later sessions in this workspace"; c.Memory == nil {
			return outcome, c.Keeper.Remember(ctx, args.Text)
		}
		kept, replaced, err := c.Memory.Keep(ctx, args.Text, cmp.Or(args.Scope, memory.Workspace))
		if kept.Scope == memory.User {
			outcome.Summary = "kept for later sessions in all your workspaces"
		}
		for _, old := range replaced {
			outcome.View, outcome.Summary = outcome.View+" It replaces: "+old.Text, outcome.Summary+"; replaces: "+old.Text
			outcome.Replaced = append(outcome.Replaced, old.Text)
		}
		return outcome, err
	}
	return plan, nil
}
