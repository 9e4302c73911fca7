// Package builtin holds the tools that every session has, and runs those that a harness.yaml declares.
package builtin

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"cinch/engine/checkpoint"
	"cinch/engine/event"
	"cinch/engine/harness"
	"cinch/engine/internal/codemap"
	"cinch/engine/internal/workspace"
	"cinch/engine/memory"
	"cinch/engine/sandbox"
	"cinch/engine/tool"
	"cinch/skills"
)

//go:embed specs
var specs embed.FS

// Config is the world that the tools act on. Its paths are absolute, with no symbolic link in them.
type Config struct {
	Workspace, Home string
	// Trusted is set when the user trusts the workspace's own tools.
	Trusted bool
	// Private paths are cinch's own, and always out of reach. Secrets are the user's, and can be granted.
	Private, Secrets []string
	// Shelf is the model's view of skills, and ToolShelf that of their declared tools.
	Shelf, ToolShelf *skills.Shelf
	// Harnesses are the user's and the workspace's own harness.yaml.
	Harnesses []*harness.Harness
	// Sandbox runs commands. Unconfined records that the user chose to do without its limits.
	Sandbox    *sandbox.Sandbox
	Unconfined bool
	// Grants hold for this run.
	Grants []event.Grant
	// CommandWait is how long a command may take before it becomes a background job.
	CommandWait time.Duration
	Keeper      Keeper
	// Checkpoints keeps what undo needs. If it is nil, that lasts for the process.
	Checkpoints checkpoint.Store
	// Tombstone, if set, is a file that is written whenever a command has ended, even after cinch has been killed.
	Tombstone string
	// Outside lists the files that cinch reads or runs with no sandbox: MCP files, and the programs that they name.
	Outside []string
	// Tracker is set by ForSession.
	Tracker *workspace.Tracker
	// MapFolder, if set, keeps what is known of workspaces' code between runs.
	MapFolder string
	// Memory is nil where notes are only stored, and never replaced or recalled.
	Memory *memory.Book

	// jobs holds each *job by its id, and compiled each skill's compiledManifest.
	jobs, compiled *sync.Map
	code           *codemap.Index
	// readOnly holds what the latest command could not change.
	readOnly *atomic.Pointer[[]string]
}

// ForSession returns the configuration with the memory that one session's tools share.
func (c Config) ForSession() Config {
	c.jobs, c.compiled, c.readOnly = new(sync.Map), new(sync.Map), new(atomic.Pointer[[]string])
	c.code = codemap.New(c.Workspace, c.MapFolder)
	if c.Checkpoints == nil {
		c.Checkpoints = new(checkpoint.Memory)
	}
	options := workspace.Options{Root: c.Workspace, Hidden: slices.Concat(c.Private, c.Secrets), Vast: c.tooWide()}
	if git := c.repository().common; !covered([]string{c.Workspace}, git) {
		options.Git = git
	}
	c.Tracker = workspace.NewTracker(options, c.Checkpoints)
	return c
}

// Keeper stores what outlasts a run and is not part of the conversation.
type Keeper interface {
	// Remember stores a note for later sessions.
	Remember(ctx context.Context, text string) error
	ToolsApproved(ctx context.Context, snapshot string) (bool, error)
	ApproveTools(ctx context.Context, snapshot string) error
	// MarkAgentMade records a manifest that appeared while a command ran.
	MarkAgentMade(ctx context.Context, manifest string) error
	AgentMade(ctx context.Context, manifest string) (bool, error)
	// Grants are those that the user gave the workspace for good.
	Grants(ctx context.Context) ([]event.Grant, error)
	Grant(ctx context.Context, grant event.Grant) error
}

// Tools returns the built-in tools, in the order in which the model sees them. To run them, c must come from ForSession.
func Tools(c Config) []tool.Tool {
	return []tool.Tool{
		fileTool{define("read_file", c.files().readFile), c},
		fileTool{define("write_file", c.files().writeFile), c},
		fileTool{define("edit_file", c.files().editFile), c},
		fileTool{define("search_files", c.files().searchFiles), c},
		define("shell", c.commands().shell),
		define("skill_search", c.skillSearch),
		define("ask_user", askUser),
		define("note", c.note),
	}
}

// Names lists the built-in tools.
func Names() []string {
	var names []string
	for _, t := range Tools(Config{}) {
		names = append(names, t.Spec().Name)
	}
	return names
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
