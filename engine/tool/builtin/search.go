package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"cinch/engine/event"
	"cinch/engine/internal/walk"
	"cinch/engine/internal/workspace"
	"cinch/engine/prompt"
	"cinch/engine/tool"
	"cinch/skills/secret"
)

const (
	maxFound     = 5000
	maxMatchText = 200
)

type searchArgs struct{ Pattern, Path, Glob string }

// findings are file names, or matching lines as file:line: text.
type findings struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
	// More is set when the search stopped early.
	More    bool     `json:"more"`
	Skipped []string `json:"skipped,omitempty"`
}

func (c fileTools) searchFiles(ctx context.Context, request tool.Request, args searchArgs) (tool.Plan, error) {
	if strings.HasPrefix(args.Path, tool.ResultScheme) || strings.HasPrefix(args.Path, jobScheme) {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "%s is not a file, so it cannot be searched. Call read_file with that path.", args.Path)
	}
	if strings.Contains(args.Path, "*") && args.Glob == "" {
		args.Path, args.Glob = "", args.Path
	}
	where, err := c.locateToRead(ctx, request, cmp.Or(args.Path, "."))
	if err != nil {
		return tool.Plan{}, err
	}
	if !where.exists() {
		return tool.Plan{}, tool.Errorf(tool.NotFound, "There is no %s. Leave path out to search the whole workspace.", where.name)
	}
	if !doublestar.ValidatePattern(args.Glob) {
		return tool.Plan{}, tool.Errorf(tool.BadArgs, "%q is not a glob. Write it like *.go or src/**/*.ts.", args.Glob)
	}
	// No regular expression starts with a star, so this is a glob in the wrong argument.
	if strings.HasPrefix(args.Pattern, "*") && args.Glob == "" && doublestar.ValidatePattern(args.Pattern) {
		args.Pattern, args.Glob = "", args.Pattern
	}
	return tool.Plan{Concurrent: true, Approval: where.readApproval(), Run: func(ctx context.Context, _ tool.Run) (tool.Outcome, error) {
		protected, err := c.protected(ctx)
		if err != nil {
			return tool.Outcome{}, err
		}
		root, err := os.OpenRoot(where.root)
		if err != nil {
			return tool.Outcome{}, err
		}
		defer root.Close()
		files := walk.Files(root, filepath.ToSlash(where.rel), func(rel string) bool {
			return slices.Contains(protected, filepath.Join(where.root, rel)) || request.Origin == event.ByHarness && workspace.IsMachinery(rel)
		})
		if info, err := root.Stat(where.rel); err == nil && !info.IsDir() {
			files = slices.Values([]walk.Entry{{Path: filepath.ToSlash(where.rel), Type: info.Mode().Type()}})
		}
		switch {
		case request.Origin == event.ByHarness && args.Pattern == "":
			code, err := c.Code(ctx)
			if code.Empty() {
				return glance(files, ""), err
			}
			return glance(files, code.Overview(prompt.MapBudget(request.Window, request.Speed(ctx)))), nil
		case request.Origin == event.ByHarness && args.Path == "":
			request.Budget, files = min(request.Budget, 2*glanceBytes), firstOf(files, glanceDepth)
		}
		if args.Pattern != "" && !where.secret {
			files = withoutSecrets(where.root, files, c.knownSecrets())
		}
		return search(ctx, request, where, args, files)
	}}, nil
}

// withoutSecrets marks each as skipped. It lists all files first, since a link may make a secret of one that came before it.
func withoutSecrets(root string, files iter.Seq[walk.Entry], known []string) iter.Seq[walk.Entry] {
	all := slices.Collect(files)
	for _, entry := range all {
		if full := filepath.Join(root, entry.Path); secret.Named(full) && secret.File(full) {
			target, _ := filepath.EvalSymlinks(full)
			known = append(known, target)
		}
	}
	for i, entry := range all {
		if slices.Contains(known, filepath.Join(root, entry.Path)) {
			all[i].Err = errors.New("it may hold secrets")
		}
	}
	return slices.Values(all)
}

func search(ctx context.Context, request tool.Request, where place, args searchArgs, files iter.Seq[walk.Entry]) (tool.Outcome, error) {
	pattern, noun := compilePattern(args.Pattern), "matching line"
	if pattern == nil {
		noun = "file"
	}
	var found findings
	var text strings.Builder
	for entry := range files {
		if ctx.Err() != nil {
			return tool.Outcome{}, ctx.Err()
		}
		if found.More = found.Count >= maxFound; found.More {
			break
		}
		below, _ := filepath.Rel(where.rel, entry.Path)
		current := place{root: where.root, rel: entry.Path, name: path.Join(where.name, filepath.ToSlash(below))}
		var lines []string
		switch {
		case !globMatches(args.Glob, current.name, filepath.ToSlash(below)) && entry.Type != fs.ModeDir:
			entry.Err = nil
		case entry.Err != nil:
		case pattern == nil:
			lines = []string{current.name}
		case entry.Type.IsRegular():
			// Lexing is slow, and lines beyond the budget are seldom read.
			lines, entry.Err = current.grep(pattern, where.secret, text.Len() < request.Budget)
		}
		if entry.Err != nil {
			found.Skipped = append(found.Skipped, fmt.Sprintf("%s (%v)", current.name, entry.Err))
		}
		for _, line := range lines {
			text.WriteString(line + "\n")
		}
		found.Count += len(lines)
	}
	outcome := tool.Outcome{Summary: count(found.Count, noun)}
	found.Text, outcome.Full = request.Cut(strings.ToValidUTF8(text.String(), "\uFFFD"))
	outcome.Data, outcome.View = found, found.view(noun)
	return outcome, nil
}

func (f findings) view(noun string) string {
	view := cmp.Or(f.Text, "No "+noun+"s.\n")
	if f.More {
		view += "[There are more. Call search_files with a path or glob.]\n"
	}
	if len(f.Skipped) > 0 {
		view += fmt.Sprintf("[%s could not be searched, such as %s.]\n", count(len(f.Skipped), "path"), f.Skipped[0])
	}
	return strings.TrimSuffix(view, "\n")
}

// compilePattern ignores case for a pattern in lower case, and takes a broken expression, such as "main(", literally.
func compilePattern(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	flags := ""
	if pattern == strings.ToLower(pattern) {
		flags = "(?i)"
	}
	if compiled, err := regexp.Compile(flags + pattern); err == nil {
		return compiled
	}
	return regexp.MustCompile(flags + regexp.QuoteMeta(pattern))
}

func globMatches(glob, name, below string) bool {
	glob = strings.TrimPrefix(glob, "./")
	return glob == "" || doublestar.MatchUnvalidated(glob, path.Base(name)) || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob, below)
}

// grep masks a file before it looks, unless that was approved, or a pattern could spell a token out.
func (p place) grep(pattern *regexp.Regexp, approved, names bool) ([]string, error) {
	f, err := p.open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if f.info.Size() > maxWhole {
		return nil, fmt.Errorf("over %d MiB; use grep in shell", maxWhole>>20)
	}
	content, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	text, _ := workspace.Decode(string(content))
	if f.binary != "" && !utf8.ValidString(text) {
		if pattern.MatchString(text) {
			return []string{p.name + ": a binary file that matches"}, nil
		}
		return nil, nil
	}
	if !approved {
		text = secret.Mask(text)
	}
	var matches []string
	var numbers []int
	number := 0
	for line := range strings.Lines(strings.ReplaceAll(strings.TrimPrefix(text, bom), "\x00", " ")) {
		number++
		line = strings.TrimRight(line, "\r\n")
		if at := pattern.FindStringIndex(line); at != nil {
			if matches = append(matches, fmt.Sprintf("%s:%d: %s", p.name, number, excerpt(line, at[0]))); len(matches) > maxFound {
				return matches, fmt.Errorf("stopped after %d matches", maxFound)
			}
			numbers = append(numbers, number)
		}
	}
	if names && len(numbers) > 0 {
		for i, name := range enclosed(p.name, text, numbers) {
			matches[i] += name
		}
	}
	return matches, nil
}

// excerpt keeps the part of a long line around its match.
func excerpt(line string, match int) string {
	if len(line) <= maxMatchText {
		return line
	}
	from := len(tool.Clip(line, max(match-maxMatchText/2, 0)))
	return "…" + tool.Clip(line[from:], maxMatchText) + "…"
}
