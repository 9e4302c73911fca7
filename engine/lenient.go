package engine

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"cinch/engine/event"
	"cinch/skills"
)

// maxGlobbed is the most files that one call's glob may stand for.
const maxGlobbed = 12

// These bound the look for the files that a globbed edit is about.
const (
	maxSearched      = 2000
	maxSearchedBytes = 1 << 20
)

// meant turns a call into those that the model evidently meant. They pass the gate like any other.
func (s *Session) meant(ctx context.Context, call event.Call) []event.Call {
	if !s.aids(aidLeniency) {
		return []event.Call{call}
	}
	if name, ok := s.remoteMeant(call.Tool); ok && !slices.Contains(s.toolsBut(), call.Tool) {
		call.Tool = name
		return []event.Call{call}
	}
	if !slices.Contains(s.toolsBut(), call.Tool) && s.config.Tools.NotLoaded(ctx, call.Tool, s.state.loaded) == nil {
		if skill, err := s.config.Skills.Lookup(ctx, strings.ReplaceAll(call.Tool, "_", "-"), skills.Model); err == nil {
			return []event.Call{selectCall(skill.Name, event.ByModel)}
		}
	}
	if globbed := s.globbed(call); len(globbed) > 0 {
		return globbed
	}
	return []event.Call{call}
}

// holding keeps the files that have a text.
func holding(root *os.Root, paths []string, text string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		if info, err := root.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSearchedBytes {
			return true
		}
		content, _ := root.ReadFile(path)
		return !strings.Contains(string(content), text)
	})
}

// globbed is one call for each file that a read's or an edit's path matches.
func (s *Session) globbed(call event.Call) (calls []event.Call) {
	var args map[string]json.RawMessage
	var pattern string
	if call.Tool != "read_file" && call.Tool != "edit_file" || json.Unmarshal(s.tools.Guess(call), &args) != nil || json.Unmarshal(args["path"], &pattern) != nil {
		return nil
	}
	if !strings.Contains(pattern, "*") || s.exists(pattern) {
		return nil
	}
	root, err := os.OpenRoot(s.config.Tools.Workspace)
	if err != nil {
		return nil
	}
	defer root.Close()
	matches, _ := doublestar.Glob(root.FS(), strings.TrimPrefix(pattern, "./"), doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithNoHidden())
	var old string
	if json.Unmarshal(args["old"], &old) == nil && old != "" && len(matches) <= maxSearched {
		matches = holding(root, matches, old)
	}
	if len(matches) > maxGlobbed {
		return nil
	}
	slices.Sort(matches)
	for _, path := range matches {
		args["path"], _ = json.Marshal(path)
		call.Args, _ = json.Marshal(args)
		calls = append(calls, call)
	}
	return calls
}
