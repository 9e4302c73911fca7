package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cinch/skills/internal/document"
	"cinch/skills/internal/needs"
	"cinch/skills/internal/scan"
	"cinch/skills/secret"
)

// Selection is a skill on its way to the model. Only the gate can stop it: a
// later station that fails is reported beside the body.
type Selection struct {
	Skill Skill
	*Packages
	document document.Document
	places   document.Places
	manifest Manifest
	problems []string
}

// Select takes a skill through the gate, checks its hash against its source,
// puts it on the shelf, and finds out which packages it lacks.
func (s *Shelf) Select(ctx context.Context, name string, caller Caller) (*Selection, error) {
	skill, err := s.Lookup(ctx, name, caller)
	if err != nil {
		return nil, err
	}
	selection := &Selection{Packages: &Packages{}}
	changed, err := s.recheck(ctx, skill)
	selection.note("hash check", err)
	if changed {
		if skill, err = s.Lookup(ctx, name, caller); err != nil {
			return nil, err
		}
	}
	unfetched := s.fetchFiles(ctx, skill)
	files, err := s.catalog.Files(ctx, skill.Hash)
	if err != nil || len(files) == 0 && unfetched != nil {
		return nil, cmp.Or(err, unfetched)
	}
	if selection.document, err = document.Parse(scan.Content(files, scan.Main), skill.Key); err != nil {
		return nil, fmt.Errorf("the stored copy of %s is damaged; run `cinch skills sync --force`: %w", skill.Name, err)
	}
	near, err := s.catalog.Skills(ctx, s.gate(Model), Filter{Open: true, Near: &skill})
	if err != nil {
		return nil, err
	}
	selection.Skill, selection.places = skill, s.places(resident{skill, near}, files)
	selection.places.Names = append(selection.places.Names, selection.document.Name)
	selection.document.TakesArguments = selection.document.TakesArguments || scan.HoldsCommands(s.SourceOf(skill).Location)
	selection.manifest, _ = s.manifestOf(skill, files)
	if selection.note("fetch", unfetched); unfetched == nil {
		selection.note("materialise", s.expose(ctx, skill, near))
		selection.Packages = s.packages(ctx, skill, selection.document.Requires, files)
	}
	return selection, nil
}

// places leaves out the files that the model's shelf does.
func (s *Shelf) places(r resident, files []File) document.Places {
	places := document.Places{
		Shelf: Root, Root: path.Join(Root, r.skill.Key), Names: []string{r.skill.Key, path.Base(r.skill.Path)}, Bundled: bundled(s.shown(r.skill, files)),
		InWorkspace: func(name string) bool {
			_, err := os.Lstat(filepath.Join(s.config.Workspace, name))
			return err == nil && s.config.Workspace != ""
		},
	}
	for _, other := range r.near {
		if other.ID != r.skill.ID && path.Dir(other.Path) == path.Dir(r.skill.Path) {
			places.Siblings = append(places.Siblings, path.Base(other.Path))
		}
	}
	return places
}

// Resolved is the text of a skill's Markdown file, given by its path below Root, with paths as its body has them.
func (s *Shelf) Resolved(ctx context.Context, file, text string) string {
	name, inner, _ := strings.Cut(strings.TrimPrefix(file, Root+"/"), "/")
	found, err := s.visitor(ctx, name, User)
	if err != nil || !strings.EqualFold(path.Ext(file), ".md") {
		return text
	}
	// Without its files, a text stays as it was written.
	files, _ := s.catalog.Files(ctx, found.skill.Hash)
	return s.places(found, files).Resolve(text, path.Dir(inner))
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
	found := l.syncer().candidate(source, folder)
	if files, err := folder.Read(); err == nil && scan.Hash(files) == skill.Hash {
		return false, nil
	}
	return true, l.syncer().update(ctx, source, []candidate{found}, nil, syncMode{}, &Report{})
}

func (s *Shelf) expose(ctx context.Context, skill Skill, near []Skill) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.place(ctx, skill.Key, skill, near, true)
}

func (s *Selection) note(station string, err error) {
	if err != nil {
		s.problems = append(s.problems, station+": "+err.Error())
	}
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
	// Whole is set if its author wants no part left out.
	Whole bool `json:"-"`

	guides []guide
}

const listedFiles = 20

// Load fills in the body's variables. arguments is what the user wrote after the skill's name,
// and requestFiles are the files that the request names.
func (s *Selection) Load(arguments string, requestFiles ...string) Loaded {
	places := s.places
	places.Files = requestFiles
	loaded := Loaded{
		Name: s.Skill.Name, Hash: s.Skill.Hash, Root: places.Root, Body: s.document.Fill(places, arguments), ToolNames: s.document.ToolNames(),
		MaterializeError: strings.Join(slices.Concat(s.problems, s.Problems(s.Skill.Key)), "; "), Whole: s.document.Whole,
	}
	loaded.Files = slices.DeleteFunc(slices.Clone(places.Bundled), func(file string) bool {
		return IsManifest(file) || file == DraftManifest || strings.HasPrefix(file, document.Borrowed+"/")
	})
	if len(loaded.Files) > listedFiles {
		// Those that the instructions name matter most.
		unnamed := func(file string) int { return -min(strings.Count(loaded.Body, path.Base(file)), 1) }
		slices.SortStableFunc(loaded.Files, func(a, b string) int { return unnamed(a) - unnamed(b) })
		loaded.Files, loaded.MoreFiles = loaded.Files[:listedFiles], len(loaded.Files)-listedFiles
	}
	for _, file := range s.files {
		if isGuide(file) && slices.Contains(places.Bundled, file.Path) && strings.Contains(loaded.Body, places.Root+"/"+file.Path) {
			text := secret.Mask(document.Decode(file.Content))
			loaded.guides = append(loaded.guides, guide{path: places.Root + "/" + file.Path, text: places.Resolve(text, path.Dir(file.Path))})
		}
	}
	return loaded
}

// Scripts are the paths of the listed files that the skill runs.
func (l Loaded) Scripts() []string {
	return slices.DeleteFunc(slices.Clone(l.Files), func(file string) bool { return !needs.IsScript(file) })
}

// Problem is empty unless a station failed.
func (l Loaded) Problem() string {
	if l.MaterializeError == "" {
		return ""
	}
	return "materialize_error: " + l.MaterializeError
}

// FilesLead starts the line of Text that lists the files which the body does not name.
const FilesLead = "Its files: "

// Text is the lean rendering for a prompt.
func (l Loaded) Text() string {
	lines := []string{fmt.Sprintf("<skill name=%q root=%q>", l.Name, l.Root)}
	// Shown a folder that is empty, a small model makes up a script in it.
	if len(l.Files) == 0 {
		lines[0] = fmt.Sprintf("<skill name=%q>", l.Name)
	}
	if unnamed := slices.DeleteFunc(slices.Clone(l.Files), func(file string) bool { return strings.Contains(l.Body, l.Root+"/"+file) }); len(unnamed) > 0 {
		files := FilesLead + l.Root + "/" + strings.Join(unnamed, ", "+l.Root+"/")
		if l.MoreFiles > 0 {
			files += fmt.Sprintf(", and %d more", l.MoreFiles)
		}
		lines = append(lines, files)
	}
	lines = append(lines, l.Problem(), l.ToolNames, l.Body, "</skill>")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
