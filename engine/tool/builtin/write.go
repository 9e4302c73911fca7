package builtin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"cinch/engine/event"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin/internal/edit"
)

const bom = "\uFEFF"

type writeArgs struct{ Path, Content string }

type editArgs struct{ Path, Old, New string }

// change is a file's content before and after.
type change struct {
	place
	before, after string
	creates       bool
	// known is set when the model will know all of after.
	known bool
}

type written struct {
	Path    string `json:"path"`
	Created bool   `json:"created"`
	Bytes   int    `json:"bytes"`
}

func (c Config) locateToWrite(ctx context.Context, request tool.Request, path string) (place, error) {
	where, err := c.locate(ctx, request, path)
	if err == nil && where.readOnly {
		err = tool.Errorf(tool.Forbidden, "%s belongs to a skill and is read-only. Write inside the workspace instead.", path)
	}
	return where, err
}

func (c Config) writeFile(ctx context.Context, request tool.Request, args writeArgs) (tool.Plan, error) {
	where, err := c.locateToWrite(ctx, request, args.Path)
	if err != nil {
		return tool.Plan{}, err
	}
	if !where.exists() {
		return change{place: where, after: args.Content, creates: true, known: true}.plan(), nil
	}
	before, err := where.readWhole()
	if err != nil {
		return tool.Plan{}, err
	}
	switch hash, whole := request.History.ReadWhole(where.name); {
	case before == "":
	case !whole:
		return tool.Plan{}, tool.Errorf(tool.NotRead, "%s exists, and you have not read all of it. Call read_file on it first, or change a part with edit_file.", where.name)
	case hash != hashOf(before):
		return tool.Plan{}, tool.Errorf(tool.Stale, "%s changed since you read it. Call read_file on it again first.", where.name)
	}
	// The model was shown neither the BOM nor the carriage returns, so it cannot have meant to drop them.
	after := edit.WithLineEnds(args.Content, before)
	if strings.HasPrefix(before, bom) {
		after = bom + strings.TrimPrefix(after, bom)
	}
	return change{place: where, before: before, after: after, known: true}.plan(), nil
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
	if strings.TrimSpace(args.Old) == "" {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "old is empty. To add text, put a line of the file in old, and that line plus your text in new.")
	}
	after, err := edit.Replace(before, args.Old, args.New)
	var miss *edit.Miss
	var several *edit.Several
	switch {
	case errors.As(err, &miss) && miss.Nearest == "":
		return tool.Plan{}, tool.Errorf(tool.NoMatch, "old is not in %s, and nothing there is like it. Call read_file, and copy old from the file.", where.name)
	case errors.As(err, &miss):
		return tool.Plan{}, tool.Errorf(tool.NoMatch, "old is not in %s. Copy it from the nearest lines, which start at line %d:\n%s", where.name, miss.Line, tool.Clip(miss.Nearest, request.Budget))
	case errors.As(err, &several):
		return tool.Plan{}, tool.Errorf(tool.Ambiguous, "In %s, %v. Add neighbouring lines to old, so that it matches once.", where.name, several)
	case after == before:
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "old and new are the same, so nothing would change.")
	}
	hash, whole := request.History.ReadWhole(where.name)
	return change{place: where, before: before, after: after, known: whole && hash == hashOf(before)}.plan(), nil
}

func (c change) plan() tool.Plan {
	verb, past, from := "Change", "Changed", c.name
	if c.creates {
		verb, past, from = "Create", "Created", "/dev/null"
	}
	diff := udiff.Unified(from, c.name, c.before, c.after)
	approval := &tool.Approval{Title: verb + " " + c.name + "?", Detail: diff, Syntax: "diff", Scope: "write", Covers: "all file changes in this workspace"}
	if c.binds() {
		approval.Scope, approval.Covers, approval.Personal = "", "", true
	}
	return tool.Plan{Writes: true, Approval: approval, Run: func(context.Context, tool.Run) (tool.Outcome, error) {
		if err := c.replace(c.after); err != nil {
			return tool.Outcome{}, fmt.Errorf("write %s: %w", c.name, err)
		}
		outcome := tool.Outcome{Data: written{c.name, c.creates, len(c.after)}, View: past + " " + c.name + ".", Summary: diffStat(diff)}
		outcome.Diff = diff
		if c.known {
			outcome.Seen = &event.Seen{Path: c.name, Hash: hashOf(c.after), From: 1, To: 1, Lines: 1}
		}
		return outcome, nil
	}}
}

// binds reports whether the file holds git's or cinch's own settings, through which a write could run commands outside the sandbox.
func (p place) binds() bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(p.name), "/"), func(part string) bool { return part == ".git" || part == ".cinch" })
}

func diffStat(diff string) string {
	_, hunks, _ := strings.Cut(diff, "\n@@")
	return fmt.Sprintf("+%d -%d", strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-"))
}

// replace writes beside the file and renames, so that a crash or a full disk leaves the old content whole.
func (p place) replace(content string) error {
	root, err := os.OpenRoot(p.root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(p.rel), 0o777); err != nil {
		return err
	}
	old, err := root.Stat(p.rel)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil && old.Mode().Perm()&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	temporary := filepath.Join(filepath.Dir(p.rel), ".cinch-"+rand.Text()[:8])
	defer func() { _ = root.Remove(temporary) }()
	f, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		err = f.Chmod(old.Mode().Perm())
	}
	_, writeErr := f.WriteString(content)
	if err := errors.Join(err, writeErr, f.Sync(), f.Close()); err != nil {
		return err
	}
	return root.Rename(temporary, p.rel)
}
