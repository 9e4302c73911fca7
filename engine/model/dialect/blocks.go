package dialect

import (
	"fmt"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// blocks has a model write its calls as fenced blocks, in which a small one writes far better code than in JSON.
// A block is a call only under a label that ordinary Markdown never has, and only at the end of a reply.
type blocks struct{ worded }

func (blocks) Protocol() string { return text("blocks") }

func (blocks) Demonstrations() []event.Example { return examplesIn("demonstrations") }

// Lesson demonstrates in blocks how a skill is used that is Loaded, Scripted or Stepwise.
func Lesson(kind Outcome) []event.Example { return examplesIn("lesson_" + string(kind)) }

// examplesIn reads turns that follow each other in one file, each under a line of its own that names who speaks.
func examplesIn(name string) (examples []event.Example) {
	source := text(name)
	for _, outcome := range []Outcome{Printed, Changed, Loaded, Scripted, Stepwise, Guided, Faulty} {
		source = strings.ReplaceAll(source, "{{"+string(outcome)+"}}", blocks{}.Cue(outcome))
	}
	for _, turn := range strings.Split(source, "=== user\n")[1:] {
		user, assistant, _ := strings.Cut(turn, "=== assistant\n")
		examples = append(examples, event.Example{User: strings.TrimRight(user, "\n"), Assistant: strings.TrimSpace(assistant)})
	}
	return examples
}

// inProtocol lists the tools that the protocol tells of.
var inProtocol = []string{"shell", "read_file", "write_file", "edit_file", "search_files", "ask_user", "skill_search", "note"}

func (blocks) Describe(spec event.ToolSpec) string {
	if slices.Contains(inProtocol, spec.Name) {
		return ""
	}
	return spec.Description + "\n" + Fenced("call "+spec.Name, outline(spec.Parameters))
}

func (b blocks) Encode(request model.Request) model.Request { return inWords(b, request) }

func (blocks) Decode(reply model.Reply, tools []event.ToolSpec) Decoded {
	decoded := Decoded{Reply: reply}
	var calls []model.Call
	start, end := 0, 0
	for _, found := range fencedBlocks(reply.Text) {
		more, err := found.calls(tools)
		if more == nil && err == nil {
			if end == 0 && found.imitatesCall(reply.Text) {
				decoded.Imitation = fmt.Sprintf(text("unknown_block"), found.info)
			}
			continue
		}
		if end == 0 {
			start, decoded.Imitation = found.start, ""
		} else if strings.TrimSpace(reply.Text[end:found.start]) != "" {
			break
		}
		if calls, end = append(calls, more...), found.end; err != nil {
			decoded.Malformed = err.Error()
		} else if !found.closed {
			decoded.Malformed = text("unclosed_block")
		}
	}
	switch {
	case end > 0 && strings.TrimSpace(reply.Text[end:]) != "":
		return Decoded{Reply: reply, Quoted: strings.TrimSpace(reply.Text[:end])}
	case end > 0 && decoded.Malformed == "":
		decoded.Text, decoded.Calls = strings.TrimSpace(reply.Text[:start]), slices.Concat(calls, reply.Calls)
	}
	return decoded
}

// EditBegun is the file of a reply whose first block has just opened as an edit. It is empty at any other point.
func EditBegun(reply string) string {
	found := fencedBlocks(reply)
	if len(found) != 1 || found[0].closed || strings.Count(reply[found[0].start:], "\n") != 1 {
		return ""
	}
	path, isEdit := strings.CutPrefix(found[0].info, "edit_file ")
	if !isEdit {
		return ""
	}
	return strings.Trim(path, ` "'`)
}

func (blocks) Write(reply model.Reply) model.Reply {
	parts := []string{strings.TrimSpace(reply.Text)}
	for _, call := range reply.Calls {
		parts = append(parts, blockOf(call))
	}
	reply.Text, reply.Calls = strings.TrimSpace(strings.Join(parts, "\n")), nil
	return reply
}
