package builtin

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/internal/codemap"
	"cinch/engine/internal/outline"
	"cinch/engine/internal/workspace"
	"cinch/engine/tool"
)

// Code is the workspace's source, less what the file tools would not show.
func (c Config) Code(ctx context.Context) (codemap.Code, error) {
	protected, err := c.protected(ctx)
	if err != nil || c.tooWide() {
		return codemap.Code{}, err
	}
	var hidden []string
	for _, path := range append(protected, c.knownSecrets()...) {
		if rel, inside := within(c.Workspace, path); inside {
			hidden = append(hidden, filepath.ToSlash(rel))
		}
	}
	return c.code.Look(func(name string) bool {
		return slices.ContainsFunc(hidden, func(path string) bool { return name == path || strings.HasPrefix(name, path+"/") })
	}), nil
}

// SaveMap keeps what this session has learnt of the code.
func (c Config) SaveMap() { c.code.Save() }

// definitionIn finds the one definition of a name. Among several, it takes that which holds a line, or else a type
// before its impl blocks. howToChoose is said if there are still several.
func definitionIn(file, text, name string, line int, howToChoose string) (outline.Definition, error) {
	const mostListed = 40
	all := outline.Of(file, text)
	named := outline.Named(all, strings.NewReplacer("::", ".", ".prototype.", ".").Replace(name))
	if at, ok := outline.Around(named, line); ok {
		return at, nil
	}
	if len(named) == 1 {
		return named[0], nil
	}
	if types := slices.DeleteFunc(slices.Clone(named), func(d outline.Definition) bool { return d.Impl }); len(types) == 1 {
		return types[0], nil
	}
	code, problem, advice := tool.Ambiguous, fmt.Sprintf("%s defines %s several times", file, name), " "+howToChoose
	if len(named) == 0 {
		code, problem, advice, named = tool.NotFound, fmt.Sprintf("%s does not define %s", file, name), "", all
	}
	if len(named) == 0 {
		return outline.Definition{}, tool.Errorf(code, "No definition is known in %s. Leave out name.", file)
	}
	var places []string
	for _, d := range named[:min(len(named), mostListed)] {
		places = append(places, fmt.Sprintf("%s (line %d)", d.Name, d.Line))
	}
	return outline.Definition{}, tool.Errorf(code, "%s. It has %s.%s", problem, strings.Join(places, ", "), advice)
}

// enclosed adds to each matching line of a file the name of the definition around it.
func enclosed(file, text string, numbers []int) []string {
	definitions, names := outline.Of(file, text), make([]string, len(numbers))
	for i, number := range numbers {
		if d, ok := outline.Around(definitions, number); ok && d.Line != number {
			names[i] = "  [in " + d.Name + "]"
		}
	}
	return names
}

// whereInCode names the definitions around the lines that a command printed, as grep -n does.
func (c Config) whereInCode(ctx context.Context, output string) string {
	if !codemap.PointsAtLines(output) {
		return ""
	}
	// Without the map, the output stands as it is.
	code, _ := c.Code(ctx)
	if code.Empty() {
		return ""
	}
	if phrases := code.Enclosing(output); len(phrases) > 0 {
		return "\n[" + strings.Join(phrases, "; ") + ".]"
	}
	return ""
}

// textOf is for finding definitions in a file that is then read by its lines.
func (p place) textOf() (string, error) {
	content, err := p.readWhole()
	text, _ := workspace.Decode(content)
	return text, err
}
