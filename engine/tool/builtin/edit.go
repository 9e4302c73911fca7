package builtin

import (
	"context"
	"errors"
	"strings"

	"cinch/engine/internal/workspace"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin/internal/edit"
)

type editArgs struct {
	Path, Old, New string
	All            bool
}

func (c Config) editFile(ctx context.Context, request tool.Request, args editArgs) (tool.Plan, error) {
	where, err := c.locateToWrite(ctx, request, args.Path)
	if err != nil {
		return tool.Plan{}, err
	}
	before, err := where.readWhole()
	if err != nil {
		return tool.Plan{}, err
	}
	after, err := args.apply(before)
	var miss *edit.Miss
	var several *edit.Several
	switch {
	case errors.As(err, &miss) && (miss.Nearest == "" || workspace.IsSecret(where.name)):
		return tool.Plan{}, tool.Errorf(tool.NoMatch, "old is not in %s. Call read_file, and copy old from the file.", where.name)
	case errors.As(err, &miss):
		return tool.Plan{}, tool.Errorf(tool.NoMatch, "old is not in %s. Copy it from the nearest lines, which start at line %d:\n%s", where.name, miss.Line, tool.Clip(miss.Nearest, request.Budget))
	case errors.As(err, &several):
		return tool.Plan{}, tool.Errorf(tool.Ambiguous, "In %s, %v. Add neighbouring lines to old, so that it matches once. To change every one, call again with all true.", where.name, several)
	case err != nil:
		return tool.Plan{}, err
	case after == before:
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "old and new are the same, so nothing would change.")
	}
	hash, whole := request.History.ReadWhole(where.name)
	return c.planChange(ctx, change{place: where, before: before, after: after, known: whole && hash == workspace.Hash(before)})
}

func (args editArgs) apply(content string) (string, error) {
	if strings.TrimSpace(args.Old) == "" {
		if strings.TrimSpace(args.New) == "" {
			return "", tool.Errorf(tool.BadArgs, "old is empty. Put a line of the file in old, and what it should become in new.")
		}
		return edit.Append(content, args.New), nil
	}
	if old := edit.WithLineEnds(args.Old, content); args.All && strings.Contains(content, old) {
		return strings.ReplaceAll(content, old, edit.WithLineEnds(args.New, content)), nil
	}
	return edit.Replace(content, args.Old, args.New)
}
