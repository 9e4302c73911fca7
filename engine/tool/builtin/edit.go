package builtin

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"cinch/engine/internal/outline"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin/internal/edit"
)

type editArgs struct {
	Path, New, Name string
	Old             string
	All             bool
}

func (c fileTools) editFile(ctx context.Context, request tool.Request, args editArgs) (tool.Plan, error) {
	if !bytes.Contains(request.Args, []byte(`"old":`)) && args.Name == "" {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "Give old, the text to replace, or name, the definition to replace.")
	}
	where, err := c.locateToWrite(ctx, request, args.Path)
	if err != nil {
		return tool.Plan{}, err
	}
	plan, err := c.planEdit(ctx, request, where, args)
	if failure, ok := errors.AsType[*tool.Error](err); ok && where.secret && failure.Code != tool.NotFound {
		// Whether a guess matches tells what the file holds.
		return tool.Plan{Approval: where.readApproval(), Run: func(context.Context, tool.Run) (tool.Outcome, error) { return tool.Outcome{}, err }}, nil
	}
	return plan, err
}

func (c fileTools) planEdit(ctx context.Context, request tool.Request, where place, args editArgs) (tool.Plan, error) {
	before, err := where.readWhole()
	if err != nil {
		return tool.Plan{}, err
	}
	text, encoding := workspace.Decode(before)
	edited, err := args.apply(where.name, text)
	if harm := harmOf(where.name, before, args); harm != nil {
		return tool.Plan{}, harm
	}
	after := encoding.Encode(edited)
	var miss *edit.Miss
	var several *edit.Several
	switch {
	case errors.As(err, &miss) && miss.Nearest == "":
		return tool.Plan{}, tool.Errorf(tool.NoMatch, "old is not in %s. Call read_file, and copy old from the file.", where.name)
	case errors.As(err, &miss):
		return tool.Plan{}, tool.Errorf(tool.NoMatch, "old is not in %s. Copy it from the nearest lines, which start at line %d:\n%s", where.name, miss.Line,
			tool.Clip(miss.Nearest, request.Budget))
	case errors.As(err, &several):
		return tool.Plan{}, tool.Errorf(tool.Ambiguous,
			"In %s, %v. Add neighbouring lines to old, so that it matches once. To change every one, call again with all true.", where.name, several)
	case err != nil:
		return tool.Plan{}, err
	case !utf8.ValidString(text) && splitsCharacter(text, edited):
		return tool.Plan{}, tool.Errorf(tool.NotText,
			"%s is not UTF-8, and old starts right after a byte that may be half of a character. Start it elsewhere.", where.name)
	case after == before:
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "old and new are the same, so nothing would change.")
	}
	hash, whole := request.History.ReadWhole(where.name)
	return c.planChange(ctx, change{place: where, before: before, after: after, known: whole && hash == workspace.Hash(before)})
}

func (args editArgs) apply(file, content string) (string, error) {
	if args.Name != "" && args.Old == "" {
		return args.replaceDefinition(file, content)
	}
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

const useOld = "Leave out name, and give the text to replace as old."

// replaceDefinition keeps the comments and decorators above it, unless the new text has its own.
func (args editArgs) replaceDefinition(file, content string) (string, error) {
	old, err := definitionIn(file, content, args.Name, 0, useOld)
	if err != nil {
		return "", err
	}
	if fresh := outline.Of(file, args.New); len(fresh) > 0 && fresh[0].Impl && !old.Impl {
		return "", tool.Errorf(tool.Ambiguous, "In %s, %s is the type, and new is an impl block. %s", file, old.Name, useOld)
	}
	if other := outline.Entangled(file, content, old); other != "" {
		return "", tool.Errorf(tool.Ambiguous, "In %s, the lines of %s also hold %s. %s", file, old.Name, other, useOld)
	}
	rewrite, ok := outline.Rewritten(file, content, args.New)
	if !ok || rewrite.Last != old.Last {
		rewrite = outline.Replaced(file, content, old, args.New)
	}
	lines := slices.Collect(strings.Lines(content))
	return strings.Join(lines[:rewrite.First-1], "") + edit.WithLineEnds(rewrite.Text, content) + strings.Join(lines[min(rewrite.Last, len(lines)):], ""), nil
}

// harmOf refuses an edit that would mix two encodings in a file, or lose what could not be decoded.
func harmOf(name, content string, args editArgs) error {
	text, encoding := workspace.Decode(content)
	isASCII := !strings.ContainsFunc(args.Old+args.New, func(r rune) bool { return r >= utf8.RuneSelf })
	switch {
	case encoding.Encode(text) != content:
		return tool.Errorf(tool.NotText, "%s is not valid in the encoding that its byte order mark names, so a change would damage it.", name)
	case !utf8.ValidString(text) && !isASCII:
		return tool.Errorf(tool.NotText, "%s is not UTF-8, and its encoding is not known. Use only ASCII in old and new, or ask the user for the encoding.", name)
	}
	return nil
}

// splitsCharacter is true of a change that starts with a byte which, in Shift JIS, GBK or Big5, could end the character before it.
func splitsCharacter(before, after string) bool {
	at := 0
	for at < min(len(before), len(after)) && before[at] == after[at] {
		at++
	}
	lead := 0
	for lead < at && before[at-1-lead] >= utf8.RuneSelf {
		lead++
	}
	return lead%2 == 1 && at < len(before) && before[at] >= '@'
}
