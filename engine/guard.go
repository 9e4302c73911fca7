package engine

import (
	"cmp"
	"context"
	"slices"

	"cinch/engine/event"
	"cinch/engine/flow"
	"cinch/engine/harness"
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

// regard works out the guards and the tools from the skills that are loaded now.
// If a manifest cannot be had, the run fails rather than go on unguarded.
func (s *Session) regard(ctx context.Context) error {
	s.guards, s.tools = nil, s.builtins
	for _, own := range s.config.Tools.Harnesses {
		s.guards = append(s.guards, guard{Harness: own, binds: true})
	}
	for _, skill := range s.state.loaded {
		file, err := s.manifest(ctx, skill)
		if err != nil {
			return err
		}
		if file != nil && skill.ToolsOff {
			file = file.Untrusted()
		}
		if file != nil {
			s.guards = append(s.guards, guard{file, skill, slices.Contains(s.state.task.bound, skill.Name)})
		}
	}
	for _, g := range s.guards {
		s.tools = s.tools.With(s.config.Tools.Declared(g.Harness, g.skill)...)
	}
	s.regardRemote()
	return s.keepShadowedRules(ctx)
}

// keepShadowedRules stops the agent from shedding a skill's rules by writing another skill of the same name.
// A snapshot that was replaced by an edit is no longer any skill's, and its rules go.
func (s *Session) keepShadowedRules(ctx context.Context) error {
	for _, old := range s.state.replaced {
		named, err := s.config.Skills.Named(ctx, old.Name)
		if err != nil && !skills.IsRefusal(err) {
			return err
		}
		if slices.IndexFunc(named, func(skill skills.Skill) bool { return skill.Hash == old.Hash }) < 1 {
			continue
		}
		file, err := s.manifest(ctx, old)
		if err != nil {
			return err
		}
		if file != nil {
			s.guards = append(s.guards, guard{Harness: &harness.Harness{Source: file.Source, Rules: file.Rules}, skill: old})
		}
	}
	return nil
}

// manifest is nil for a skill that has none.
func (s *Session) manifest(ctx context.Context, skill event.Skill) (*harness.Harness, error) {
	if file, known := s.manifests[skill.Hash]; known {
		return file, nil
	}
	manifest, found, err := s.config.Skills.ManifestAt(ctx, skills.Snapshot{Name: skill.Name, Hash: skill.Hash})
	var file *harness.Harness
	if found && err == nil {
		file, err = s.config.Tools.Manifest(manifest)
	}
	if err == nil {
		s.manifests[skill.Hash] = file
	}
	return file, err
}

func (s *Session) progress(g guard) flow.Progress {
	return g.Flow.At(func(id string) bool { return s.state.task.done[g.stepKey(id)] != nil }, s.state.facts)
}

// flows returns the guards whose flow binds this task.
func (s *Session) flows() []guard {
	return slices.DeleteFunc(slices.Clone(s.guards), func(g guard) bool { return !g.binds || len(g.Flow) == 0 })
}

// limits are the lowest that any guard sets. Only the user's and the workspace's can raise max_failures.
func (s *Session) limits() harness.Limits {
	limits := harness.Limits{MaxSteps: s.state.task.limit}
	for _, g := range s.guards {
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
