package skills

import (
	"context"
	"slices"

	"cinch/skills/internal/scan"
)

// apartFromTrial takes the trial's skills out of any other source that has their folders, where
// they would count twice in the statistics that rank them. The trial's source is read first.
func (l *Library) apartFromTrial(source Source, folders []*scan.Folder) []*scan.Folder {
	if source.Kind != trial {
		return slices.DeleteFunc(folders, func(folder *scan.Folder) bool { return l.onTrial[folder.Dir] })
	}
	l.onTrial = map[string]bool{}
	for _, folder := range folders {
		l.onTrial[folder.Dir] = true
	}
	return folders
}

// OnTrial lists the skills in Config.Trial, whatever their status. Open tells whether the model may load one.
func (l *Library) OnTrial(ctx context.Context) ([]Skill, error) {
	if l.config.Trial == "" {
		return nil, nil
	}
	gate := l.gate(Model)
	gate.Scope = gate.Scope[:1]
	return l.catalog.Skills(ctx, gate, Filter{})
}
