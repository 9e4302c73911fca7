package composer

import (
	"slices"
	"strings"
)

// history walks through earlier requests, and keeps the draft that the walk began from.
type history struct {
	entries []string
	// at is len(entries) while the draft is shown.
	at    int
	draft string
}

func (h *history) add(entry string) {
	entry = strings.TrimSpace(entry)
	if entry != "" && (len(h.entries) == 0 || h.entries[len(h.entries)-1] != entry) {
		h.entries = append(h.entries, entry)
	}
	h.at = len(h.entries)
}

func (h *history) addEarlier(entries []string) {
	known := map[string]bool{}
	for _, entry := range h.entries {
		known[entry] = true
	}
	earlier := slices.Compact(slices.DeleteFunc(entries, func(entry string) bool { return known[entry] }))
	h.entries, h.at = append(earlier, h.entries...), h.at+len(earlier)
}

func (h *history) move(direction int, shown string) (string, bool) {
	to := h.at + direction
	if to < 0 || to > len(h.entries) {
		return "", false
	}
	if h.at == len(h.entries) {
		h.draft = shown
	}
	h.at = to
	if to == len(h.entries) {
		return h.draft, true
	}
	return h.entries[to], true
}
