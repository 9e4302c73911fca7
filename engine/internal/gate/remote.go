package gate

import (
	"context"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/internal/task"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

// Other programs' tools are all in the prompt while they are few and this small. Past that, only the latest that search found are.
const maxRemoteBytes = 3000

// addRemote adds the other programs' tools that the model is to be told of. Any of them can be called.
func (b *Toolbox) addRemote() {
	if b.source == nil {
		return
	}
	b.remote, b.Notices = b.source.Tools()
	b.remote = slices.DeleteFunc(b.remote, func(t tool.Tool) bool { return b.offered.Has(t.Spec().Name) })
	if !b.searchesTools() {
		b.offered = b.offered.With(b.remote...)
		return
	}
	b.offered = b.offered.With(b.world.ToolFinder(b.remote))
	for _, name := range b.state.Skills.Found {
		b.offered = b.withRemote(name)
	}
}

func (b *Toolbox) searchesTools() bool {
	size := 0
	for _, t := range b.remote {
		size += len(t.Spec().Description) + len(t.Spec().Parameters)
	}
	return len(b.remote) > task.MaxFound || size > maxRemoteBytes
}

// withRemote is the offered tools, and the other program's of that name.
func (b *Toolbox) withRemote(name string) *tool.Set {
	if i := slices.IndexFunc(b.remote, func(t tool.Tool) bool { return t.Spec().Name == name }); i >= 0 {
		return b.offered.With(b.remote[i])
	}
	return b.offered
}

// Search is the call that turns on the tools which search finds for a request, since a small model does not look for them.
func (b *Toolbox) Search(ctx context.Context, request string) []event.Call {
	isNew := func(spec event.ToolSpec) bool { return !slices.Contains(b.state.Skills.Found, spec.Name) }
	if !b.searchesTools() || !slices.ContainsFunc(b.world.FindTools(ctx, b.remote, request, true), isNew) {
		return nil
	}
	return []event.Call{builtin.ToolSearchCall(request)}
}

// Spelled decodes a name that is no tool's: another spelling of one other program's tool, or a skill, which it loads.
func (b *Toolbox) Spelled(ctx context.Context, call event.Call) event.Call {
	if b.offered.Has(call.Tool) {
		return call
	}
	plain := strings.NewReplacer(tool.Separator, "_", "-", "_", ".", "_", "/", "_").Replace
	written := plain(strings.TrimPrefix(call.Tool, "mcp"+tool.Separator))
	var meant []string
	for _, t := range b.remote {
		if _, own, _ := strings.Cut(t.Spec().Name, tool.Separator); written == plain(own) || written == plain(t.Spec().Name) {
			meant = append(meant, t.Spec().Name)
		}
	}
	if len(meant) == 1 {
		call.Tool = meant[0]
	} else if b.world.NotLoaded(ctx, call.Tool, b.state.Skills.Loaded) == nil {
		if skill, err := b.library.Lookup(ctx, strings.ReplaceAll(call.Tool, "_", "-"), skills.Model); err == nil {
			return builtin.SelectCall(skill.Name, event.ByModel)
		}
	}
	return call
}
