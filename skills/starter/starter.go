// Package starter holds the skills that are built into cinch.
package starter

import (
	"embed"
	"io/fs"
	"strings"

	"cinch/skills/internal/scan"
)

//go:embed */SKILL.md */scripts
var folders embed.FS

// Bundle is one skill's files.
type Bundle struct {
	Name  string
	Files []scan.File
}

// Bundles returns the starter skills.
func Bundles() ([]Bundle, error) {
	var bundles []Bundle
	err := fs.WalkDir(folders, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, inner, _ := strings.Cut(path, "/")
		if len(bundles) == 0 || bundles[len(bundles)-1].Name != name {
			bundles = append(bundles, Bundle{Name: name})
		}
		content, err := folders.ReadFile(path)
		last := &bundles[len(bundles)-1]
		last.Files = append(last.Files, scan.NewFile(inner, content, false))
		return err
	})
	return bundles, err
}
