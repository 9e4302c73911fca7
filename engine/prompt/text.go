// Package prompt turns a session's events into the request that the model sees.
// It does no I/O: the same events always give the same request.
package prompt

import (
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"cinch/engine/event"
	"cinch/engine/model"
	"cinch/engine/model/dialect"
)

//go:embed text
var texts embed.FS

// render panics because its templates and their data are both fixed at build time.
func render(name string, data any) string {
	var text strings.Builder
	if err := template.Must(template.ParseFS(texts, "text/"+name+".txt")).Execute(&text, data); err != nil {
		panic(fmt.Sprintf("prompt text %s: %v", name, err))
	}
	return strings.TrimSpace(text.String())
}

// Word fills in a frame's fixed text. In a small window the menu's briefs are shortened to an eighth of it.
// What differs between projects follows any demonstrations, so that the server keeps those in its cache.
func Word(frame event.Frame, notes []string, instructions string, demonstrates bool) event.Frame {
	size, speech := menuBytes, dialect.Named(frame.Dialect)
	if frame.Window < 8192 {
		size = frame.Window / 2
	}
	var tools []string
	for _, spec := range frame.Tools {
		if line := speech.Describe(spec); line != "" {
			tools = append(tools, line)
		}
	}
	frame.System = render("system", struct {
		Protocol string
		Tools    []string
	}{speech.Protocol(), tools})
	setting := render("setting", struct {
		Menu, Instructions string
		Notes              []string
	}{menuLines(frame.Menu, size), instructions, notes})
	if examples := speech.Demonstrations(); demonstrates && frame.Window >= demonstrationWindow && len(examples) > 0 {
		frame.Examples, frame.Setting = examples, setting
	} else {
		frame.System = strings.TrimSpace(frame.System + "\n\n" + setting)
	}
	return frame
}

// Recalled lists the notes that bear on a request.
func Recalled(notes []string) string { return render("recalled", notes) }

// EmptyReply corrects a reply with neither text nor a call.
func EmptyReply() string { return render("empty_reply", nil) }

// BotchedCall corrects a call that could not be decoded.
func BotchedCall(advice string) string { return render("botched_call", advice) }

// MalformedCall is the advice where the fault is not known.
func MalformedCall() string { return render("malformed_call", nil) }

// QuotedCall corrects a reply that went on after its call.
func QuotedCall() string { return render("quoted_call", nil) }

// placeholder is how usage lines write a value. The shell takes it for two redirections.
var placeholder = regexp.MustCompile(`<\pL[\pL\pN _./-]*>`)

// BadScript corrects a command that does not parse. It is empty unless a placeholder is left in it.
func BadScript(command string) string {
	if left := placeholder.FindString(command); left != "" {
		return render("placeholder", left)
	}
	return ""
}

// RepeatedCall corrects a call that keeps failing.
func RepeatedCall() string { return render("repeated_call", nil) }

// SameResult follows a call that brought nothing new.
func SameResult() string { return render("same_result", nil) }

// InventedResult corrects a reply that began to make up a file or a tool's result.
func InventedResult() string { return render("invented_result", nil) }

// LoopingReply corrects a reply that kept saying the same.
func LoopingReply() string { return render("looping_reply", nil) }

// CutReply corrects a reply that ran into the output cap.
func CutReply(limit int) string { return render("cut_reply", limit) }

// Unloaded tells the model to drop a skill whose text must stay in the conversation.
func Unloaded(skill string) string { return render("unloaded", skill) }

// MenuChanged tells how the menu differs from the one that the model knows.
func MenuChanged(known, current []event.MenuEntry) string {
	var gone []string
	for _, entry := range known {
		if !slices.ContainsFunc(current, func(e event.MenuEntry) bool { return e.Name == entry.Name }) {
			gone = append(gone, entry.Name)
		}
	}
	added := slices.DeleteFunc(slices.Clone(current), func(e event.MenuEntry) bool { return slices.Contains(known, e) })
	return render("menu_changed", struct{ Gone, New string }{strings.Join(gone, ", "), menuLines(added, menuBytes)})
}

// NoSkill is the pick that loads nothing.
const NoSkill = "none"

const pickFormat = `{"type":"object","properties":{"skill":{"type":"string","enum":`

// IsPick reports whether a request is the side request for a skill.
func IsPick(request model.Request) bool { return strings.HasPrefix(string(request.Format), pickFormat) }

// Pick is the side request for a choice among candidates.
func (c *Conversation) Pick(candidates []event.Candidate) model.Request {
	// Most of this is for a model that thinks even when it is told not to.
	const tokens = 1024
	var names []string
	for _, candidate := range candidates {
		names = append(names, candidate.Name)
	}
	allowed, _ := json.Marshal(append(names, NoSkill))
	request := c.Aside(render("pick", candidates), fmt.Appendf(nil, `%s%s}},"required":["skill"]}`, pickFormat, allowed))
	request.MaxTokens = min(tokens, request.MaxTokens)
	return request
}

// SameFailure follows a command that fails as it did before a change.
func SameFailure() string { return render("same_failure", nil) }

// SameCode refuses a function that was written anew exactly as it was.
func SameCode() string { return render("same_code", nil) }
