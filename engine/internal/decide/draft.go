package decide

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/outline"
	"cinch/engine/internal/workspace"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
	"cinch/engine/prompt"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
	"cinch/skills/secret"
)

// requestBytes is how much of the request a second try at a draft repeats.
const requestBytes = 400

// Draft takes the first open call, an edit in words, one move towards its text. A small model says well what should
// change, and rewrites well a text that it is shown, but cannot quote one to replace. The text is read through the gate.
// A change that is itself a whole function needs no draft.
func (d *Decider) Draft(ctx context.Context) ([]event.Body, error) {
	call := d.State.Calls.Open[0]
	edit := prompt.Edit{Path: call.Subject(), Change: builtin.WithoutFooter(call.Described()), Request: tool.Clip(d.State.Task.Request, requestBytes)}
	content := workspace.Text(d.Workspace, edit.Path)
	rewrite, isCode := outline.Rewritten(edit.Path, content, edit.Change)
	if call.Source == nil {
		first, lines := rewrite.First, rewrite.Last-rewrite.First+1
		if !isCode {
			first, lines = workspace.Passage(edit.Path, content, edit.Change, d.State.Task.Request)
		}
		read := builtin.ReadCall(edit.Path, first, lines)
		read.Before = call.ID
		return d.State.Calls.New(read), nil
	}
	if call.Source.ErrorCode == tool.NotFound {
		return []event.Body{tool.Failure(call.Call, tool.Errorf(tool.NotFound, "%s", noFile(d.Workspace, edit.Path)))}, nil
	}
	page, err := builtin.PageOf(*call.Source)
	if err != nil {
		return []event.Body{tool.Failure(call.Call, err)}, nil
	}
	edit.Text, edit.Part = page.Content, page.From > 1 || page.More
	if isCode && page.From == rewrite.First && page.To == rewrite.Last {
		if text := withEdgesOf(edit.Text, rewrite.Text); text != edit.Text {
			return drafted(call.Call, edit.Text, text, event.Usage{})
		}
		return []event.Body{tool.Failure(call.Call, tool.Errorf(tool.NoMatch, "%s", prompt.SameCode()))}, nil
	}
	text, usage, err := d.bestDraft(ctx, edit, content)
	switch {
	case err != nil:
		return nil, err
	case text != edit.Text:
		return drafted(call.Call, edit.Text, text, usage)
	}
	unchanged := tool.Errorf(tool.NoMatch, "%s came back as it was. If it must change, say exactly which line, and to what.", edit.Path)
	return []event.Body{tool.Failure(call.Call, unchanged)}, nil
}

// namesake is the one file of that name in another folder, if there is one.
func namesake(root, name string) string {
	if others := workspace.Alluded(root, path.Base(name)); len(others) == 1 && path.Base(others[0]) == path.Base(name) {
		return others[0]
	}
	return ""
}

func noFile(root, name string) string {
	if other := namesake(root, name); other != "" {
		return fmt.Sprintf("There is no %s. There is %s: if you mean that, send the edit again with its path.", name, other)
	}
	return createInstead(name)
}

func createInstead(name string) string {
	return fmt.Sprintf("There is no %s. If it is new, send its text in a block that opens with ```write_file %[1]s", name)
}

// bestDraft asks once more for a draft that cannot be used, and once for one that may have lost lines. What the model then writes, it means.
// If no draft can be used, the text stays as it is.
func (d *Decider) bestDraft(ctx context.Context, edit prompt.Edit, file string) (string, event.Usage, error) {
	isUsable := func(text string) bool { return text != edit.Text && (!edit.Part || !strays(text, edit.Text, file)) }
	text, usage, err := d.write(ctx, edit)
	if err == nil && !isUsable(text) {
		edit.Again = true
		text, usage, err = d.write(ctx, edit)
	}
	if err != nil || !isUsable(text) {
		return edit.Text, usage, err
	}
	if edit.Dropped = droppedLines(edit.Text, text, edit.Change); edit.Dropped == "" || !d.Repair {
		return text, usage, nil
	}
	edit.Doubted = text
	if text, usage, err = d.write(ctx, edit); !isUsable(text) {
		text = edit.Doubted
	}
	return text, usage, err
}

func drafted(call event.Call, old, text string, usage event.Usage) ([]event.Body, error) {
	// What the model was shown of such lines is not what the file has.
	if strings.Contains(old, "\uFFFD") || strings.Contains(old, secret.Mark) {
		old, text = differingLines(old, text)
	}
	args, err := json.Marshal(struct {
		Path string `json:"path"`
		Old  string `json:"old"`
		New  string `json:"new"`
	}{call.Subject(), old, text})
	return []event.Body{event.Draft{Call: call.ID, Args: args, Usage: usage}}, err
}

// write asks for an edit's text once. If the reply has none, the text stays as it is.
func (d *Decider) write(ctx context.Context, edit prompt.Edit) (string, event.Usage, error) {
	d.Live(event.Live{Phase: event.Reading})
	request := d.State.Conversation.Draft(edit)
	request.Think = d.Think
	streaming, stop := context.WithCancel(ctx)
	defer stop()
	var written strings.Builder
	holdsBlocks := strings.Contains(edit.Text, "```") || slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(edit.Path)))
	reply, err := d.Server.chat(streaming, request, func(delta model.Delta) {
		d.Live(event.Live{Phase: event.Writing})
		written.WriteString(delta.Text)
		if strings.Contains(delta.Text, "\n") && dialect.DraftHasEnded(written.String(), edit.Text, holdsBlocks) {
			stop()
		}
	})
	if stopped := streaming.Err() != nil && ctx.Err() == nil; err != nil && !stopped {
		return "", reply.Usage, err
	}
	text, found := dialect.Drafted(reply.Text, edit.Text, holdsBlocks)
	if !found || reply.Cut {
		return edit.Text, reply.Usage, nil
	}
	return withEdgesOf(edit.Text, builtin.WithoutFooter(text)), reply.Usage, nil
}

// withEdgesOf keeps the line ends around a text, which a block cannot show.
func withEdgesOf(old, text string) string {
	const ends = "\n"
	if text = strings.Trim(text, ends); text == "" {
		return ""
	}
	lead := old[:len(old)-len(strings.TrimLeft(old, ends))]
	return lead + text + old[len(lead)+len(strings.Trim(old, ends)):]
}

// differingLines leaves out the lines at both ends that two texts share, but for one that says where an addition goes.
func differingLines(old, text string) (string, string) {
	a, b := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(text))
	for len(a) > 1 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for len(a) > 1 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	return strings.Join(a, ""), strings.Join(b, "")
}
