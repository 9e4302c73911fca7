package skills

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cinch/skills/internal/document"
	"cinch/skills/internal/needs"
	"cinch/skills/internal/scan"
)

// Runner runs a package manager, which may write only in environment.
type Runner func(ctx context.Context, environment string, argv []string) error

// Selection is a skill on its way to the model. Only the gate can stop it: a
// later station that fails is reported beside the body.
type Selection struct {
	Skill       Skill
	document    document.Document
	files       []File
	manifest    Manifest
	needs       needs.Needs
	environment needs.Environment
	jobs        []needs.Job
	problems    []string
}

// Select takes a skill through the gate, checks its hash against its source,
// puts it on the shelf, and finds out which packages it lacks.
func (s *Shelf) Select(ctx context.Context, name string, caller Caller) (*Selection, error) {
	skill, err := s.Lookup(ctx, name, caller)
	if err != nil {
		return nil, err
	}
	selection := &Selection{}
	changed, err := s.recheck(ctx, skill)
	selection.note("hash check", err)
	if changed {
		if skill, err = s.Lookup(ctx, name, caller); err != nil {
			return nil, err
		}
	}
	selection.Skill, selection.environment = skill, s.environment(skill)
	if selection.files, err = s.catalog.Files(ctx, skill.Hash); err != nil {
		return nil, err
	}
	if selection.document, err = document.Parse(scan.Content(selection.files, scan.Main), skill.Key); err != nil {
		return nil, fmt.Errorf("the stored copy of %s is damaged; run `cinch skills sync --force`: %w", skill.Name, err)
	}
	selection.manifest, _ = s.manifestOf(skill, selection.files)
	selection.note("materialise", s.expose(ctx, skill))
	selection.needs = needs.Find(selection.document.Requires, selection.files)
	selection.problems = append(selection.problems, selection.needs.Problems...)
	selection.jobs = selection.environment.Jobs(selection.needs, selection.files, false)
	return selection, nil
}

// recheck syncs a skill whose files no longer have the catalog's hash.
func (l *Library) recheck(ctx context.Context, skill Skill) (changed bool, err error) {
	source := l.SourceOf(skill)
	if !source.live() {
		return false, nil
	}
	folder, err := scan.FindOne(source.Location, skill.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, l.catalog.Deprecate(ctx, source.ID, []string{skill.Path})
	}
	if err != nil {
		return false, err
	}
	found := l.candidate(source, folder)
	if files, err := folder.Read(); err == nil && scan.Hash(files) == skill.Hash {
		return false, nil
	}
	return true, l.update(ctx, source, []candidate{found}, nil, syncMode{}, &Report{})
}

func (s *Shelf) expose(ctx context.Context, skill Skill) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	near, err := s.catalog.Skills(ctx, s.gate(Model), Filter{Open: true, Near: &skill})
	if err != nil {
		return err
	}
	return s.place(ctx, skill.Key, skill, near, true)
}

func (s *Selection) note(station string, err error) {
	if err != nil {
		s.problems = append(s.problems, station+": "+err.Error())
	}
}

// Reinstall makes Install do all of the skill's packages again.
func (s *Selection) Reinstall() { s.jobs = s.environment.Jobs(s.needs, s.files, true) }

// Installs describes what Install would do. It is empty when the skill has all its packages.
func (s *Selection) Installs() []string {
	var shown []string
	for _, job := range s.jobs {
		shown = append(shown, job.Shown)
	}
	return shown
}

// Install puts the missing packages into the skill's own environment. Call it only with the user's approval.
func (s *Selection) Install(ctx context.Context, run Runner) {
	for _, job := range s.jobs {
		s.note("install", s.environment.Install(ctx, job, func(argv []string) error { return run(ctx, string(s.environment), argv) }))
	}
	s.jobs = nil
}

// Loaded is a skill as the model gets it.
type Loaded struct {
	Name string `json:"name"`
	Hash string `json:"hash"`
	Root string `json:"root"`
	Body string `json:"body"`
	// Files are relative to Root. MoreFiles counts those left off the list.
	Files     []string `json:"files"`
	MoreFiles int      `json:"more_files,omitempty"`
	// ToolNames explains the names of other agents' tools that the body uses.
	ToolNames        string `json:"tool_names,omitempty"`
	MaterializeError string `json:"materialize_error,omitempty"`
}

const listedFiles = 20

// Load fills in the body's variables. arguments is what the user wrote after the skill's name,
// and requestFiles are the files that the request names.
func (s *Selection) Load(arguments string, requestFiles ...string) Loaded {
	root := path.Join(Root, s.Skill.Key)
	places := document.Places{Shelf: Root, Root: root, Names: []string{s.Skill.Key, s.document.Name, path.Base(s.Skill.Path)}, Files: requestFiles}
	loaded := Loaded{Name: s.Skill.Name, Hash: s.Skill.Hash, Root: root, Body: s.document.Fill(places, arguments), Files: bundled(s.files), ToolNames: s.document.ToolNames()}
	loaded.Files = slices.DeleteFunc(loaded.Files, func(file string) bool { return IsManifest(file) || slices.Contains(s.manifest.Guarded, file) })
	if len(loaded.Files) > listedFiles {
		// Those that the instructions name matter most.
		unnamed := func(file string) int { return -min(strings.Count(loaded.Body, path.Base(file)), 1) }
		slices.SortStableFunc(loaded.Files, func(a, b string) int { return unnamed(a) - unnamed(b) })
		loaded.Files, loaded.MoreFiles = loaded.Files[:listedFiles], len(loaded.Files)-listedFiles
	}
	problems := slices.Clone(s.problems)
	if len(s.jobs) > 0 {
		problems = append(problems, "packages are not installed: "+strings.Join(s.Installs(), "; "))
	}
	if missing := s.environment.MissingBins(s.needs); len(missing) > 0 {
		problems = append(problems, "programs are not installed: "+strings.Join(missing, ", "))
	}
	loaded.MaterializeError = strings.Join(problems, "; ")
	return loaded
}

// Problem is empty unless a station failed.
func (l Loaded) Problem() string {
	if l.MaterializeError == "" {
		return ""
	}
	return "materialize_error: " + l.MaterializeError
}

// Text is the lean rendering for a prompt.
func (l Loaded) Text() string {
	lines := []string{fmt.Sprintf("<skill name=%q root=%q>", l.Name, l.Root)}
	if len(l.Files) > 0 {
		files := "Its files: " + l.Root + "/" + strings.Join(l.Files, ", "+l.Root+"/")
		if l.MoreFiles > 0 {
			files += fmt.Sprintf(", and %d more", l.MoreFiles)
		}
		lines = append(lines, files)
	}
	lines = append(lines, l.Problem(), l.ToolNames, l.Body, "</skill>")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
