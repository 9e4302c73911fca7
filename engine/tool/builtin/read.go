package builtin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"cinch/engine/event"
	"cinch/engine/tool"
	"cinch/skills"
	"cinch/skills/secret"
)

type readArgs struct {
	Path, Name    string
	Offset, Limit int
}

// Page is a run of lines. Lines is 0 when the file was too large to count.
type Page struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	From    int    `json:"from"`
	To      int    `json:"to"`
	Lines   int    `json:"lines"`
	More    bool   `json:"more"`
}

// fileTools read, search and change the files of the workspace.
type fileTools struct{ Config }

func (c Config) files() fileTools { return fileTools{c} }

// PageOf is the text that a read_file gave, or the reason that it gave none.
func PageOf(result event.Result) (Page, error) {
	var read Page
	switch {
	case result.ErrorCode == tool.Denied:
		return read, tool.Errorf(tool.NotRead, "This file is shown only with the user's yes. Read it with read_file, and edit it with SEARCH and REPLACE.")
	case !result.Success:
		return read, tool.Errorf(result.ErrorCode, "%s", result.ErrorMessage)
	case json.Unmarshal(result.Data, &read) != nil || read.From == 0:
		return read, tool.Errorf(tool.NotText, "%s", result.View)
	}
	return read, nil
}

// lineSpan is how the parts that were left out of a skill's text are asked for.
var lineSpan = regexp.MustCompile(`^((?:` + tool.ResultScheme + `|` + skills.Root + `/).+):(\d{1,9})(?:-(\d{1,9}))?$`)

func (c fileTools) readFile(ctx context.Context, request tool.Request, args readArgs) (tool.Plan, error) {
	if span := lineSpan.FindStringSubmatch(args.Path); span != nil {
		args.Path = span[1]
		args.Offset, _ = strconv.Atoi(span[2])
		last, _ := strconv.Atoi(span[3])
		args.Limit = max(last-args.Offset+1, 0)
	}
	if id, ok := strings.CutPrefix(args.Path, tool.ResultScheme); ok {
		stored, ok := request.History.Stored(id)
		if !ok {
			return tool.Plan{}, tool.Errorf(tool.NotFound, "Nothing is stored as %s. Copy the path from the result that was cut.", args.Path)
		}
		read, err := readPage(strings.NewReader(stored), args, request.Budget, true)
		return tool.Immediate(read.outcome(true)), err
	}
	if id, ok := strings.CutPrefix(args.Path, jobScheme); ok {
		return c.controlJob(request, "read", id)
	}
	where, err := c.locateToRead(ctx, request, args.Path)
	if err != nil {
		return tool.Plan{}, err
	}
	args.Path = where.name
	return tool.Plan{Concurrent: true, Approval: where.readApproval(), Run: func(ctx context.Context, _ tool.Run) (tool.Outcome, error) {
		outcome, err := where.read(args, request)
		if where.readOnly && strings.HasPrefix(where.name, skills.Root+"/") {
			outcome.View = c.Shelf.Resolved(ctx, where.name, outcome.View)
		}
		return outcome, err
	}}, nil
}

func (p place) read(args readArgs, request tool.Request) (tool.Outcome, error) {
	f, err := p.open()
	if err != nil {
		return tool.Outcome{}, err
	}
	defer f.Close()
	if f.binary != "" {
		return p.readBinary(f, request)
	}
	if args.Name != "" {
		text, err := p.textOf()
		if err != nil {
			return tool.Outcome{}, err
		}
		found, err := definitionIn(p.name, text, args.Name, args.Offset, "Call again with the line of one as offset.")
		if err != nil {
			return tool.Outcome{}, err
		}
		args.Offset, args.Limit, request.Budget = found.First, found.Last-found.First+1, max(request.Budget, request.Window)
	}
	hash, toEnd := sha256.New(), f.info.Size() <= maxWhole
	text := f.encoding.Codec().NewDecoder().Reader(io.TeeReader(f, hash))
	// A page could start in the middle of a key.
	if toEnd && !p.secret {
		whole, err := io.ReadAll(text)
		if err != nil {
			return tool.Outcome{}, err
		}
		text = strings.NewReader(secret.Mask(string(whole)))
	}
	read, err := readPage(text, args, request.Budget, toEnd)
	if err != nil {
		return tool.Outcome{}, err
	}
	outcome := read.outcome(request.Origin != event.ByHarness && (args.Name == "" || read.To-read.From+1 < args.Limit))
	// What a draft is shown does not stay in the conversation.
	if toEnd && !p.readOnly && !request.ForDraft() {
		outcome.Seen = &event.Seen{Path: p.name, Hash: hex.EncodeToString(hash.Sum(nil)), From: read.From, To: read.To, Lines: read.Lines}
	}
	return outcome, nil
}

// readPage takes whole lines up to the limit and the budget. With toEnd it reads on to count the rest.
func readPage(r io.Reader, args readArgs, budget int, toEnd bool) (Page, error) {
	p := Page{Path: args.Path, From: max(args.Offset, 1)}
	p.To = p.From - 1
	var content strings.Builder
	scanner, line := tool.Lines(r), 0
	for (toEnd || !p.More) && scanner.Scan() {
		line++
		switch {
		case line < p.From || p.More:
		case args.Limit > 0 && line-p.From >= args.Limit, line > p.From && content.Len()+len(scanner.Bytes()) > budget:
			p.More = true
		default:
			content.Write(scanner.Bytes())
			p.To = line
		}
	}
	if err := scanner.Err(); err != nil {
		return Page{}, err
	}
	if p.From > max(line, 1) {
		return Page{}, tool.Errorf(tool.BadArgs, "%s has only %s. Use a smaller offset.", args.Path, count(line, "line"))
	}
	if toEnd {
		p.Lines = line
	}
	p.Content = strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(content.String(), bom), "\r\n", "\n"), "\uFFFD")
	return p, nil
}

// outcome says how to read on, if advises is set.
func (p Page) outcome(advises bool) tool.Outcome {
	if p.From == 1 && !p.More {
		return tool.Outcome{Data: p, View: cmp.Or(p.Content, "[The file is empty.]"), Summary: count(p.To, "line")}
	}
	total := "a very large file"
	if p.Lines > 0 {
		total = fmt.Sprint(p.Lines)
	}
	span := fmt.Sprintf("lines %d-%d of %s", p.From, p.To, total)
	footer := "[These are " + span + ".]"
	if p.More && advises {
		footer = fmt.Sprintf("[Only %s. For more, call read_file with offset %d.]", span, p.To+1)
	}
	return tool.Outcome{Data: p, View: strings.TrimSuffix(p.Content, "\n") + "\n" + footer, Summary: span}
}

var closingFooter = regexp.MustCompile(`\n\[These are lines \d+-\d+ of \d+\.\]\s*$`)

// WithoutFooter takes from a text the line that ends a page, which a model copies along with the page.
func WithoutFooter(text string) string { return closingFooter.ReplaceAllString(text, "") }
