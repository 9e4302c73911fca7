package skills

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
)

// Lend is a skill's text for another agent, which has no Root, and so is given the real folder on the shelf. Call it from one goroutine.
func (s *Shelf) Lend(ctx context.Context, name string) (string, error) {
	selection, err := s.Select(ctx, name, Model)
	if err != nil {
		return "", err
	}
	loaded := selection.Load("")
	// This also puts the siblings that it refers to on the shelf.
	s.lent = append(slices.DeleteFunc(s.lent, func(old Snapshot) bool { return old.Name == loaded.Name }), Snapshot{Name: loaded.Name, Hash: loaded.Hash})
	stage, err := s.Stage(ctx, s.lent, "")
	if err != nil {
		return "", err
	}
	loaded.ToolNames = ""
	text := regexp.MustCompile(`(^|[^\w./~-])`+Root+`/`).ReplaceAllStringFunc(loaded.Text(), func(match string) string {
		return match[:len(match)-len(Root)-1] + filepath.ToSlash(stage.Folder) + "/"
	})
	if slices.ContainsFunc(selection.files, func(f File) bool { return IsManifest(f.Path) }) {
		text += "\nThis skill has a harness.yaml. Its tools and rules work only inside cinch, so their scripts are left out here."
	}
	return text, nil
}
