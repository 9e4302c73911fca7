package builtin

import (
	"encoding/json"

	"cinch/engine/event"
)

// callArgs are those of the calls that the harness makes itself.
type callArgs struct {
	Mode    string `json:"mode,omitempty"`
	Query   string `json:"query,omitempty"`
	Command string `json:"command,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	Path    string `json:"path,omitempty"`
	Name    string `json:"name,omitempty"`
	Offset  int    `json:"offset,omitempty"`
	Limit   int    `json:"limit,omitempty"`
}

func (a callArgs) of(tool string, origin event.Origin) event.Call {
	args, _ := json.Marshal(a)
	return event.Call{Tool: tool, Args: args, Origin: origin}
}

// SelectCall loads a skill.
func SelectCall(name string, origin event.Origin) event.Call {
	return callArgs{Mode: "select", Query: name}.of("skill_search", origin)
}

// ShellCall runs a command.
func ShellCall(command string, origin event.Origin) event.Call {
	return callArgs{Command: command}.of("shell", origin)
}

// ReadCall reads a file's lines. With zeros it reads all of them.
func ReadCall(path string, first, lines int) event.Call {
	return callArgs{Path: path, Offset: first, Limit: lines}.of("read_file", event.ByHarness)
}

// DefinitionCall reads the definition of a name that holds a line.
func DefinitionCall(path, name string, line int) event.Call {
	return callArgs{Path: path, Name: name, Offset: line}.of("read_file", event.ByHarness)
}

// ListCall lists a folder.
func ListCall(path string) event.Call {
	return callArgs{Path: path}.of("search_files", event.ByHarness)
}

// SearchCall finds lines in a file, or with no path in the workspace.
func SearchCall(pattern, path string) event.Call {
	return callArgs{Pattern: pattern, Path: path}.of("search_files", event.ByHarness)
}

// ToolSearchCall turns on the tools that fit a request.
func ToolSearchCall(request string) event.Call {
	return callArgs{Query: request}.of(ToolSearch, event.ByHarness)
}
