package survey

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sections is an INI file of five lines a section, in which only the 42nd has a name of its own.
func sections() string {
	var text strings.Builder
	for i := range 100 {
		name := fmt.Sprintf("shelf_%03d", i)
		if i == 41 {
			name = "cellar"
		}
		fmt.Fprintf(&text, "[%s]\nwidth = 2\ndepth = 3\nload = 60\n\n", name)
	}
	return text.String()
}

func TestSurveyShowsWhatARequestIsAbout(t *testing.T) {
	workspace := t.TempDir()
	for name, text := range map[string]string{
		"bin/launch.sh": ". conf/garden.env\n", "conf/garden.env": "HOSE=1\n", "conf/attic.env": "LAMP=1\n",
		".agents/skills/mow/SKILL.md": "Call mow_lawn.", "shed.py": "def mow_lawn(): pass\n", "photo.png": "\x00mow_lawn", "shelves.ini": sections(),
	} {
		path := filepath.Join(workspace, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		request string
		recent  []string
		want    []Excerpt
	}{
		{"What does launch.sh load?", nil, []Excerpt{{Path: "bin/launch.sh"}, {Path: "conf/garden.env"}}},
		{"Rename mow_lawn", nil, []Excerpt{{Path: "shed.py"}}},
		{"How deep is the cellar in shelves.ini?", nil, []Excerpt{{"shelves.ini", 1, 4}, {"shelves.ini", 206, 4}}},
		{"Make it 2", []string{"conf/attic.env"}, []Excerpt{{Path: "conf/attic.env"}}},
		{"Good morning", nil, nil},
	} {
		if got := Survey(workspace, c.request, c.recent); !slices.Equal(got, c.want) {
			t.Errorf("%q shows %v, want %v", c.request, got, c.want)
		}
	}
}

func TestPassageIsThePlaceOfAChange(t *testing.T) {
	text := sections()
	for change, want := range map[string]string{
		"set the cellar's depth to 9": "[cellar]\nwidth = 2\ndepth = 3\nload = 60\n",
		"put a comment at the top":    "[shelf_000]\nwidth = 2\ndepth = 3\n",
		"append a note":               "[shelf_099]\nwidth = 2\ndepth = 3\nload = 60\n\n",
		"paint the fence":             "",
	} {
		got := ""
		if at, found := Passage("shelves.ini", text, change, ""); found {
			got = strings.Join(splitLines(text)[at.From-1:][:at.Lines], "")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", change, got, want)
		}
	}
}
