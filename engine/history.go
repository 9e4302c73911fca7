package engine

import (
	"slices"

	"cinch/engine/event"
	"cinch/engine/tool"
)

// history is the session as a tool sees it.
type history struct {
	*state
	guards    []guard
	workspace string
}

var _ tool.History = history{}

func (h history) NamedFiles() []string { return namedFiles(h.workspace, h.task.request) }

func (h history) Tools() map[string]string {
	owners := map[string]string{}
	for _, g := range h.guards {
		for _, t := range g.Tools {
			owners[t.Name] = g.skill.Name
		}
	}
	return owners
}

func (s *state) ReadWhole(path string) (hash string, whole bool) {
	spans := slices.SortedFunc(slices.Values(s.seen[path]), func(a, b event.Seen) int { return a.From - b.From })
	known := 0
	for _, span := range spans {
		if span.From > known+1 {
			break
		}
		if known = max(known, span.To); span.To >= span.Lines {
			return span.Hash, true
		}
	}
	return "", false
}

func (s *state) Stored(call string) (string, bool) {
	if call == historyID {
		return s.diary.text(), true
	}
	full, ok := s.stored[call]
	return full, ok
}

func (s *state) Loaded() []event.Skill { return s.loaded }
