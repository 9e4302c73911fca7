package skills

import (
	"context"
	"slices"

	"cinch/skills/internal/scan"
)

// apartFromTrial takes the trial's skills out of any other source that has their folders, where
// they would count twice in the statistics that rank them. The trial's sources are read first.
func (l *Library) apartFromTrial(source Source, folders []*scan.Folder) []*scan.Folder {
	if source.Kind == trial && source.Location == l.config.Trial[0] {
		l.onTrial = map[string]bool{}
	}
	folders = slices.DeleteFunc(folders, func(folder *scan.Folder) bool { return l.onTrial[folder.Dir] })
	if source.Kind == trial {
		for _, folder := range folders {
			l.onTrial[folder.Dir] = true
		}
	}
	return folders
}

// OnTrial lists the skills in Config.Trial, whatever their status. Open tells whether the model may load one.
func (l *Library) OnTrial(ctx context.Context) ([]Skill, error) {
	if len(l.config.Trial) == 0 {
		return nil, nil
	}
	gate := l.gate(Model)
	gate.Scope = gate.Scope[:len(l.config.Trial)]
	return l.catalog.Skills(ctx, gate, Filter{})
}
