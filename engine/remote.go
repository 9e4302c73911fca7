package engine

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/demand"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
)

// Other programs' tools are all in the prompt while they are this few and this small. Past that, only the latest that search found are.
const (
	maxRemoteTools = 8
	maxRemoteBytes = 3000
)

// regardRemote adds the other programs' tools that the model is to be told of. Any of them can be called.
func (s *Session) regardRemote() {
	if s.config.Remote == nil {
		return
	}
	own := s.tools.Specs()
	s.remote, s.remoteNotices = s.config.Remote.Tools()
	s.remote = slices.DeleteFunc(s.remote, func(t tool.Tool) bool {
		return slices.ContainsFunc(own, func(spec event.ToolSpec) bool { return spec.Name == t.Spec().Name })
	})
	if !s.searchesTools() {
		s.tools = s.tools.With(s.remote...)
		return
	}
	s.tools = s.tools.With(s.config.Tools.ToolFinder(s.remote))
	for _, name := range s.state.found {
		s.tools = s.withRemote(name)
	}
}

// searchesTools is always so for a model that plans, which tools in the prompt would stop.
func (s *Session) searchesTools() bool {
	size := 0
	for _, t := range s.remote {
		size += len(t.Spec().Description) + len(t.Spec().Parameters)
	}
	return len(s.remote) > maxRemoteTools || size > maxRemoteBytes || len(s.remote) > 0 && s.model != nil && s.suitsPlans()
}

// withRemote is the session's tools, and the other program's of that name.
func (s *Session) withRemote(name string) *tool.Set {
	if i := slices.IndexFunc(s.remote, func(t tool.Tool) bool { return t.Spec().Name == name }); i >= 0 {
		return s.tools.With(s.remote[i])
	}
	return s.tools
}

// remoteMeant is the one tool that a name stands for, as its server or another agent spells it.
func (s *Session) remoteMeant(written string) (name string, ok bool) {
	plain := strings.NewReplacer(tool.Separator, "_", "-", "_", ".", "_", "/", "_").Replace
	written = plain(strings.TrimPrefix(written, "mcp"+tool.Separator))
	var meant []string
	for _, t := range s.remote {
		if _, own, _ := strings.Cut(t.Spec().Name, tool.Separator); written == plain(own) || written == plain(t.Spec().Name) {
			meant = append(meant, t.Spec().Name)
		}
	}
	return strings.Join(meant, ""), len(meant) == 1
}

// toolSearch is the call that turns on the tools that a request is evidently about, since a small model does not look for them.
func (s *Session) toolSearch(ctx context.Context, request string) []event.Call {
	if fact, _ := demand.Fact(request); fact != "" || !s.searchesTools() || !s.aids(aidSelection) {
		return nil
	}
	if !slices.ContainsFunc(s.config.Tools.FindTools(ctx, s.remote, request, true), func(spec event.ToolSpec) bool { return !slices.Contains(s.state.found, spec.Name) }) {
		return nil
	}
	args, _ := json.Marshal(struct {
		Query string `json:"query"`
	}{request})
	return []event.Call{{Tool: builtin.ToolSearch, Args: args, Origin: event.ByHarness}}
}

// noteFound keeps a tool's place, so that finding it again leaves the prefix alone.
func (s *state) noteFound(names []string) {
	for _, name := range names {
		if !slices.Contains(s.found, name) {
			s.found = append(s.found, name)
		}
		if len(s.found) > maxRemoteTools {
			oldest := slices.IndexFunc(s.found, func(old string) bool { return !slices.Contains(names, old) })
			s.found = slices.Delete(s.found, max(oldest, 0), max(oldest, 0)+1)
		}
	}
}
