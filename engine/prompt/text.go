// Package prompt turns a session's events into the request that the model sees.
// It does no I/O: the same events always give the same request.
package prompt

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"cinch/engine/event"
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

// System is the one system message, in a window of any ordinary size.
func System(menu []event.MenuEntry, notes []string) string {
	return SystemFor(2*menuBytes, menu, notes)
}

// SystemFor is System with the menu's briefs shortened to an eighth of a small window.
func SystemFor(window int, menu []event.MenuEntry, notes []string) string {
	return renderSystem("system", window, menu, notes)
}

func renderSystem(name string, window int, menu []event.MenuEntry, notes []string) string {
	size := menuBytes
	if window < 8192 {
		size = window / 2
	}
	return render(name, struct {
		Menu  string
		Notes []string
	}{menuLines(menu, size), notes})
}

// Recalled lists the notes that bear on a request.
func Recalled(notes []string) string { return render("recalled", notes) }

// EmptyReply corrects a reply with neither text nor a call.
func EmptyReply() string { return render("empty_reply", nil) }

// BotchedCall corrects a reply that tried to call a tool in text.
func BotchedCall() string { return render("botched_call", nil) }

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

// Pick returns the question and the reply's schema for a choice among candidates.
func Pick(candidates []event.Candidate) (question string, format json.RawMessage) {
	var names []string
	for _, candidate := range candidates {
		names = append(names, candidate.Name)
	}
	allowed, _ := json.Marshal(append(names, NoSkill))
	return render("pick", candidates), fmt.Appendf(nil, `{"type":"object","properties":{"skill":{"type":"string","enum":%s}},"required":["skill"]}`, allowed)
}
