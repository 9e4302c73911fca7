// Package needs finds out what a skill needs installed, and keeps an environment that has it.
package needs

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"

	"cinch/skills/internal/document"
	"cinch/skills/internal/scan"
)

// Needs is what a skill asks for. A package that starts with ./ is bundled in the skill.
type Needs struct {
	document.Requires
	// Problems lists declarations that could not be understood.
	Problems []string
}

// Find collects the declarations in the frontmatter, harness.yaml, requirements.txt,
// package.json and the PEP 723 headers of scripts.
func Find(declared document.Requires, files []scan.File) Needs {
	n := Needs{Requires: declared}
	for _, file := range files {
		// Lower down, such files belong to templates and examples.
		own := path.Dir(file.Path) == "." || path.Dir(file.Path) == "scripts"
		var err error
		switch base := strings.ToLower(path.Base(file.Path)); {
		case file.Path == "harness.yaml":
			err = n.readHarness(document.Decode(file.Content))
		case own && base == "requirements.txt":
			err = n.readRequirements(files, file.Path, 0)
		case own && base == "package.json":
			err = n.readPackageJSON(path.Dir(file.Path), document.Decode(file.Content))
		case strings.HasSuffix(base, ".py") && (own || strings.HasPrefix(file.Path, "scripts/")):
			err = n.readScript(document.Decode(file.Content))
		}
		if err != nil {
			n.Problems = append(n.Problems, fmt.Sprintf("%s: %s", file.Path, document.OneLine(err.Error())))
		}
	}
	for _, list := range []*[]string{&n.Bins, &n.Python, &n.Npm} {
		*list = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(*list))), func(name string) bool {
			escapes := isBundled(name) && strings.HasPrefix(path.Clean(name), "..")
			if escapes || strings.HasPrefix(name, "-") {
				n.Problems = append(n.Problems, fmt.Sprintf("the requirement %q is neither a package nor a folder of the skill", name))
				return true
			}
			// Some authors give the interpreter's version under this key.
			return !regexp.MustCompile(`[A-Za-z]|^\.$`).MatchString(name)
		})
	}
	return n
}

func isBundled(requirement string) bool { return strings.HasPrefix(requirement, ".") }

func (n *Needs) readHarness(source string) error {
	if err := document.CheckYAML(source); err != nil {
		return fmt.Errorf("it %w", err)
	}
	var harness struct{ Requires document.Requires }
	if err := document.GuardYAML(source, func() error { return yaml.Unmarshal([]byte(source), &harness) }); err != nil {
		return fmt.Errorf("%s", yaml.FormatError(err, false, false))
	}
	n.Bins, n.Python, n.Npm = append(n.Bins, harness.Requires.Bins...), append(n.Python, harness.Requires.Python...), append(n.Npm, harness.Requires.Npm...)
	return nil
}

// readRequirements takes pip's file apart, so that an approval can show every package. Options that change where pip looks are not obeyed.
func (n *Needs) readRequirements(files []scan.File, name string, depth int) error {
	content := scan.Content(files, name)
	if content == nil || depth > 3 {
		return fmt.Errorf("%s is missing, or includes itself", name)
	}
	for line := range strings.Lines(strings.ReplaceAll(document.Decode(content), "\\\n", " ")) {
		line = strings.TrimSpace(regexp.MustCompile(`(^|\s)#.*|\s--hash=\S+`).ReplaceAllString(line, ""))
		line = strings.TrimPrefix(line, "-e ")
		switch included, includes := strings.CutPrefix(line, "-r "); {
		case includes:
			if err := n.readRequirements(files, path.Join(path.Dir(name), strings.TrimSpace(included)), depth+1); err != nil {
				return err
			}
		case isBundled(line), strings.HasSuffix(line, ".whl") && scan.Content(files, path.Join(path.Dir(name), line)) != nil:
			n.Python = append(n.Python, "./"+path.Join(path.Dir(name), line))
		case line != "":
			n.Python = append(n.Python, line)
		}
	}
	return nil
}

func (n *Needs) readPackageJSON(folder, source string) error {
	var manifest struct{ Dependencies map[string]string }
	if err := json.Unmarshal([]byte(source), &manifest); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Dependencies)) {
		if local, ok := strings.CutPrefix(manifest.Dependencies[name], "file:"); ok {
			n.Npm = append(n.Npm, "./"+path.Join(folder, local))
		} else {
			n.Npm = append(n.Npm, name+"@"+manifest.Dependencies[name])
		}
	}
	return nil
}

func (n *Needs) readScript(source string) error {
	block := regexp.MustCompile(`(?ms)^# /// script[ \t]*\n(.*?)^# ///[ \t]*$`).FindStringSubmatch(source)
	if block == nil {
		return nil
	}
	var header struct{ Dependencies []string }
	if err := toml.Unmarshal([]byte(regexp.MustCompile(`(?m)^# ?`).ReplaceAllString(block[1], "")), &header); err != nil {
		return fmt.Errorf("its PEP 723 header: %w", err)
	}
	n.Python = append(n.Python, header.Dependencies...)
	return nil
}
