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
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"cinch/engine/event"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin/internal/edit"
)

const bom = "\uFEFF"

type writeArgs struct{ Path, Content string }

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
	if strings.HasSuffix(args.Path, "/") {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "%s names a folder. Give a file's path; its folders are made for you.", args.Path)
	}
	if !where.exists() {
		return c.planChange(ctx, change{place: where, after: args.Content, creates: true, known: true})
	}
	before, err := where.readWhole()
	if err != nil {
		return tool.Plan{}, err
	}
	switch hash, whole := request.History.ReadWhole(where.name); {
	case before == "":
	case !utf8.ValidString(before):
		return tool.Plan{}, tool.Errorf(tool.NotText, "%s is not UTF-8, so writing it whole would lose characters. Change a part with edit_file.", where.name)
	case request.History.Shown(strings.TrimPrefix(before, bom)):
	case !whole:
		return tool.Plan{}, tool.Errorf(tool.NotRead, "%s exists, and you have not read all of it. Call read_file on it first, or change a part with edit_file.", where.name)
	case hash != workspace.Hash(before):
		return tool.Plan{}, tool.Errorf(tool.Stale, "%s changed since you read it. Call read_file on it again first.", where.name)
	}
	// The model was shown neither the BOM nor the carriage returns, so it cannot have meant to drop them.
	after := edit.WithLineEnds(args.Content, before)
	if strings.HasPrefix(before, bom) {
		after = bom + strings.TrimPrefix(after, bom)
	}
	if after == before {
		view := where.name + " held exactly this already, so nothing changed."
		return tool.Immediate(tool.Outcome{Data: written{where.name, false, len(after)}, View: view, Summary: "unchanged"}), nil
	}
	return c.planChange(ctx, change{place: where, before: before, after: after, known: true})
}

func (c Config) planChange(ctx context.Context, ch change) (tool.Plan, error) {
	verb, past, from := "Change", "Changed", ch.name
	record := &event.Change{Path: ch.name, Before: workspace.Hash(ch.before), After: workspace.Hash(ch.after)}
	if ch.creates {
		verb, past, from, record.Before = "Create", "Created", "/dev/null", ""
		record.Folders = ch.missingFolders()
	}
	diff := udiff.Unified(from, ch.name, ch.before, ch.after)
	approval := &tool.Approval{Title: verb + " " + ch.name + "?", Detail: diff, Syntax: "diff", Scope: "write:" + ch.name, Covers: "changes to this file"}
	caution, err := c.caution(ctx, ch.place)
	if caution != "" {
		approval.Title, approval.Scope, approval.Covers, approval.Personal = approval.Title+" "+caution, "", "", true
	}
	return tool.Plan{Writes: true, Change: record, Approval: approval, Run: func(ctx context.Context, _ tool.Run) (tool.Outcome, error) {
		if err := c.Keeper.SaveCheckpoint(ctx, workspace.Hash(ch.before), []byte(ch.before)); err != nil {
			return tool.Outcome{}, fmt.Errorf("checkpoint %s: %w", ch.name, err)
		}
		if err := ch.replace(ch.after); err != nil {
			return tool.Outcome{}, fmt.Errorf("write %s: %w", ch.name, err)
		}
		outcome := tool.Outcome{Data: written{ch.name, ch.creates, len(ch.after)}, View: past + " " + ch.name + ".", Summary: diffStat(diff)}
		outcome.Diff = diff
		if ch.known {
			outcome.Seen = &event.Seen{Path: ch.name, Hash: record.After, From: 1, To: 1, Lines: 1}
		}
		return outcome, nil
	}}, err
}

func (p place) missingFolders() (missing int) {
	for p.rel = filepath.Dir(p.rel); p.rel != "." && !p.exists(); p.rel = filepath.Dir(p.rel) {
		missing++
	}
	return missing
}

// caution says why a write needs the user's own yes, if it does.
func (c Config) caution(ctx context.Context, p place) (string, error) {
	g, err := c.guards(ctx)
	if err != nil {
		return "", err
	}
	grants, err := c.grants(ctx, nil)
	granted := slices.ContainsFunc(grants, func(g event.Grant) bool { return g.Kind == event.GrantWrite && covered([]string{g.Subject}, p.abs()) })
	switch {
	case isBinding(p.name) || covered(c.bindings(g), p.abs()):
		return "It holds rules, settings or hooks that bind the agent.", err
	case workspace.IsSecret(p.name):
		return "It may hold secrets.", err
	case c.tooWide() && !granted:
		return "This workspace holds your whole home folder, so it is read-only.", err
	}
	return "", err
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
