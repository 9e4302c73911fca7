// Package builtin holds the tools that every session has.
package builtin

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"time"

	"cinch/engine/event"
	"cinch/engine/sandbox"
	"cinch/engine/tool"
	"cinch/skills"
)

//go:embed specs
var specs embed.FS

// Config is the world that the tools act on.
type Config struct {
	// Workspace is an absolute path with no symbolic link in it.
	Workspace string
	// Hidden paths are out of reach even inside the workspace.
	Hidden []string
	Shelf  *skills.Shelf
	// Sandbox runs commands. Unconfined records that the user chose to do without its limits.
	Sandbox    *sandbox.Sandbox
	Unconfined bool
	// CommandTimeout ends a command that runs longer.
	CommandTimeout time.Duration
	// Remember stores a note for later sessions.
	Remember func(ctx context.Context, text string) error
}

// Tools returns the built-in tools, in the order in which the model sees them.
func Tools(c Config) []tool.Tool {
	return []tool.Tool{
		define("read_file", c.readFile),
		define("write_file", c.writeFile),
		define("edit_file", c.editFile),
		define("search_files", c.searchFiles),
		define("shell", c.shell),
		define("skill_search", c.skillSearch),
		define("ask_user", askUser),
		define("note", c.note),
	}
}

type planner[Args any] func(context.Context, tool.Request, Args) (tool.Plan, error)

type definition[Args any] struct {
	spec event.ToolSpec
	plan planner[Args]
}

func define[Args any](name string, plan planner[Args]) tool.Tool {
	source, err := specs.ReadFile("specs/" + name + ".json")
	var compact bytes.Buffer
	spec := event.ToolSpec{Name: name}
	if err != nil || json.Compact(&compact, source) != nil || json.Unmarshal(compact.Bytes(), &spec) != nil {
		panic(fmt.Sprintf("the embedded spec of %s is missing or broken", name))
	}
	return definition[Args]{spec, plan}
}

func (d definition[Args]) Spec() event.ToolSpec { return d.spec }

func (d definition[Args]) Plan(ctx context.Context, request tool.Request) (tool.Plan, error) {
	args, err := tool.Decode[Args](request)
	if err != nil {
		return tool.Plan{}, err
	}
	return d.plan(ctx, request, args)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
