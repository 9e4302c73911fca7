package gate

import (
	"cmp"
	"context"
	"slices"

	"cinch/engine/event"
	"cinch/engine/harness"
	"cinch/engine/internal/task"
	"cinch/engine/tool"
	"cinch/engine/tool/builtin"
	"cinch/skills"
)

const defaultMaxFailures = 3

// guard is a harness.yaml that is in force.
type guard struct {
	*harness.Harness
	// skill is zero for the user's and the workspace's.
	skill event.Skill
	// binds is set when its flow, allow-list and limits hold for this task. Its tools and rules always do.
	binds bool
}

// stepKey names a step among those of all flows.
func (g guard) stepKey(id string) string { return cmp.Or(g.skill.Name, g.Source) + "#" + id }

// Toolbox holds the tools that a session has now, and the manifests that guard them.
type Toolbox struct {
	state    *task.State
	world    builtin.Config
	library  *skills.Library
	source   tool.Source
	builtins *tool.Set
	// manifests holds each loaded snapshot's harness.yaml, or nil. guards and offered follow from them.
	manifests map[string]*harness.Harness
	guards    []guard
	offered   *tool.Set
	// remote holds all tools of other programs, of which offered has those in the prompt.
	remote []tool.Tool
	// Notices are what the user should be told of those programs.
	Notices []string
}

// NewToolbox has only the built-in tools until it is updated. source may be nil.
func NewToolbox(state *task.State, world builtin.Config, library *skills.Library, source tool.Source) *Toolbox {
	builtins := tool.NewSet(builtin.Tools(world)...)
	return &Toolbox{
		state: state, world: world, library: library, source: source, builtins: builtins, offered: builtins,
		manifests: map[string]*harness.Harness{},
	}
}

// Update works out the guards and the tools from the skills that are loaded now.
// If a manifest cannot be had, the run fails rather than go on unguarded.
func (b *Toolbox) Update(ctx context.Context) error {
	b.guards, b.offered = nil, b.builtins
	for _, own := range b.world.Harnesses {
		b.guards = append(b.guards, guard{Harness: own, binds: true})
	}
	for _, skill := range b.state.Skills.Loaded {
		file, err := b.manifest(ctx, skill)
		if err != nil {
			return err
		}
		if file != nil && skill.ToolsOff {
			file = file.Untrusted()
		}
		if file != nil {
			b.guards = append(b.guards, guard{file, skill, slices.Contains(b.state.Task.Bound, skill.Name)})
		}
	}
	for _, g := range b.guards {
		b.offered = b.offered.With(b.world.Declared(g.Harness, g.skill)...)
	}
	b.addRemote()
	return b.keepShadowed(ctx)
}

// Specs are the tools that the model is told of.
func (b *Toolbox) Specs() []event.ToolSpec { return b.offered.Specs() }

// Allowed are the Specs that every allow-list of the task has.
func (b *Toolbox) Allowed() []event.ToolSpec {
	return slices.DeleteFunc(slices.Clone(b.Specs()), func(spec event.ToolSpec) bool {
		return slices.ContainsFunc(b.guards, func(g guard) bool { return g.binds && g.Allow != nil && !slices.Contains(g.Allow, spec.Name) })
	})
}

// keepShadowed stops anyone from shedding a skill's limits with another skill of the same name, which the agent could write.
func (b *Toolbox) keepShadowed(ctx context.Context) error {
	for _, loaded := range b.state.Skills.Loaded {
		named, err := b.library.Named(ctx, loaded.Name)
		if err != nil && !skills.IsRefusal(err) {
			return err
		}
		for _, other := range named[min(1, len(named)):] {
			if other.Hash == loaded.Hash || other.Status != skills.Active {
				continue
			}
			shadowed := event.Skill{Name: other.Name, Hash: other.Hash}
			file, err := b.manifest(ctx, shadowed)
			if err != nil {
				return err
			}
			if file == nil {
				continue
			}
			// A skill with a manifest of its own has a flow of its own.
			if file = file.Untrusted(); b.manifests[loaded.Hash] != nil {
				file.Flow, file.Inputs = nil, nil
			}
			b.guards = append(b.guards, guard{file, shadowed, slices.Contains(b.state.Task.Bound, loaded.Name)})
		}
	}
	return nil
}

// manifest is nil for a skill that has none.
func (b *Toolbox) manifest(ctx context.Context, skill event.Skill) (*harness.Harness, error) {
	if file, known := b.manifests[skill.Hash]; known {
		return file, nil
	}
	manifest, found, err := b.library.ManifestAt(ctx, skills.Snapshot{Name: skill.Name, Hash: skill.Hash})
	var file *harness.Harness
	if found && err == nil {
		file, err = b.world.Manifest(manifest)
	}
	if err == nil {
		b.manifests[skill.Hash] = file
	}
	return file, err
}

// Limits are the lowest that any guard sets. Only the user's and the workspace's can raise max_failures.
func (b *Toolbox) Limits() harness.Limits {
	limits := harness.Limits{MaxSteps: b.state.Task.MaxSteps}
	for _, g := range b.guards {
		if g.skill.Name != "" {
			limits.MaxFailures = cmp.Or(limits.MaxFailures, defaultMaxFailures)
		}
		if set := g.Limits.MaxSteps; g.binds && set > 0 {
			limits.MaxSteps = min(limits.MaxSteps, set)
		}
		if set := g.Limits.MaxFailures; g.binds && set > 0 {
			limits.MaxFailures = min(cmp.Or(limits.MaxFailures, set), set)
		}
	}
	limits.MaxFailures = cmp.Or(limits.MaxFailures, defaultMaxFailures)
	return limits
}

// writes reports whether a tool can change anything.
func (b *Toolbox) writes(name string) bool {
	for _, g := range b.guards {
		if i := slices.IndexFunc(g.Tools, func(t harness.Tool) bool { return t.Name == name }); i >= 0 {
			return g.Tools[i].Writes
		}
	}
	return name != "read_file" && name != "search_files"
}
