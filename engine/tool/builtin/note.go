package builtin

import (
	"cmp"
	"context"

	"cinch/engine/tool"
)

type noteArgs struct {
	Text string `json:"text"`
	Keep string `json:"keep"`
}

func (c Config) note(_ context.Context, _ tool.Request, args noteArgs) (tool.Plan, error) {
	args.Keep = cmp.Or(args.Keep, "task")
	return tool.Plan{Run: func(ctx context.Context, _ tool.Run) (tool.Outcome, error) {
		outcome := tool.Outcome{Data: args, View: "Noted.", Summary: "kept for this task"}
		outcome.Note = args.Text
		if args.Keep == "task" {
			return outcome, nil
		}
		outcome.Summary = "kept for later sessions in this workspace"
		return outcome, c.Keeper.Remember(ctx, args.Text)
	}}, nil
}
