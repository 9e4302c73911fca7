package event

import (
	"encoding/json"

	"cinch/engine/form"
)

// Call asks for a tool. Every call gets exactly one Result.
type Call struct {
	ID     string          `json:"call_id"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Origin Origin          `json:"origin"`
	// Arguments is the text after /name, for a skill that the user called.
	Arguments string `json:"skill_arguments,omitempty"`
	// Reloads is set when the harness loads a skill again only because it was edited.
	Reloads bool `json:"reloads,omitempty"`
	// Step is the flow's step, for a call that a flow made. Before is the call that this one must
	// precede, and Undoes the one that it takes back.
	Step   string `json:"step,omitempty"`
	Before string `json:"before,omitempty"`
	Undoes string `json:"undoes,omitempty"`

	// Retired.
	Planned *PlanStep `json:"planned,omitempty"`
}

// TypedByUser reports whether the call is a command of the user's own.
func (c Call) TypedByUser() bool { return c.Origin == ByUser && c.Tool == "shell" }

// UsersOwn reports whether the user wrote the call, and so needs no asking about it.
func (c Call) UsersOwn() bool { return c.TypedByUser() || c.Origin == ByCheck }

// Origin tells who made a call.
type Origin string

const (
	ByModel Origin = "model"
	// ByHarness marks grounding and the loading of a chosen skill.
	ByHarness Origin = "harness"
	ByUser    Origin = "user"
	// ByFlow marks a harness.yaml's own calls: its inputs, reads, probes and undoing.
	ByFlow Origin = "flow"
	// ByCheck marks the command that the user gave to judge the task.
	ByCheck Origin = "check"
)

// Described is the change that an edit asks for in words. It is empty for any other call.
func (c Call) Described() string {
	var args struct{ Change string }
	if c.Tool != "edit_file" || c.Origin != ByModel || json.Unmarshal(c.Args, &args) != nil {
		return ""
	}
	return args.Change
}

// ForDraft reports whether the call reads the text that a described edit is to change.
func (c Call) ForDraft() bool { return c.Origin == ByHarness && c.Before != "" }

// Draft gives an edit that the model described the text that it then wrote for it. The gate judges these arguments.
type Draft struct {
	Call  string          `json:"call_id"`
	Args  json.RawMessage `json:"args"`
	Usage Usage           `json:"usage"`
}

func (Draft) Type() string { return "draft" }

// Ask holds a call until the user answers its form.
type Ask struct {
	Call string    `json:"call_id"`
	Form form.Form `json:"form"`
	// Scope is what a yes for the whole session would cover.
	Scope string `json:"scope,omitempty"`
	// Lasting is what a yes for the workspace would grant.
	Lasting *Grant `json:"lasting,omitempty"`
	// Personal is set for an approval that --yes does not give.
	Personal bool `json:"personal,omitempty"`
	// Midway is set when the call itself asks, after it has started.
	Midway bool `json:"midway,omitempty"`
	// Otherwise is set when the call ran into the sandbox. It is the result unless the user gives its Refusal.
	Otherwise *Result `json:"otherwise,omitempty"`
}

// Answer is the user's reply to the waiting form.
type Answer struct {
	form.Answer
}

// Start is committed after the gate and before a call has any effect.
type Start struct {
	Call   string `json:"call_id"`
	Writes bool   `json:"writes,omitempty"`
	// Approved is "once", "session", "workspace", "edits_mode" or "yes_flag" (also in auto mode) for a call that needed approval.
	Approved string `json:"approved,omitempty"`
	// Args are as they were judged and run, where that differs from how they were written.
	Args json.RawMessage `json:"args,omitempty"`
	// RequestID is set for a write that is safe to run again under that id.
	RequestID string `json:"request_id,omitempty"`
	// Steps names the steps that the call is, as SOURCE#ID.
	Steps      []string    `json:"steps,omitempty"`
	Change     *Change     `json:"change,omitempty"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

// Envelope is the shape of every tool's result.
type Envelope struct {
	Success      bool            `json:"success"`
	Data         json.RawMessage `json:"data"`
	ErrorCode    string          `json:"error_code"`
	ErrorMessage string          `json:"error_message"`
}

// Result ends a call.
type Result struct {
	Call string `json:"call_id"`
	Tool string `json:"tool"`
	Envelope
	// View is what the model is shown.
	View string `json:"view"`
	// Summary is one short line for the screen.
	Summary    string      `json:"summary,omitempty"`
	Millis     int64       `json:"duration_ms"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Effects
}

// Exit tells how a command ended. While it, or anything that it started, still runs, job is its name.
func (r Result) Exit() (code int, job string) {
	var data struct {
		Code int `json:"exit_code"`
		Job  string
	}
	if r.Tool != "shell" && r.Tool != "read_file" || json.Unmarshal(r.Data, &data) != nil {
		return 0, ""
	}
	return data.Code, data.Job
}

// Printed reports whether the call is a command that had any output.
func (r Result) Printed() bool {
	var data struct{ Output string }
	return r.Tool == "shell" && json.Unmarshal(r.Data, &data) == nil && data.Output != ""
}

// Pending reports whether the call is a command that has not exited yet.
func (r Result) Pending() bool {
	var data struct {
		Code *int `json:"exit_code"`
	}
	_, job := r.Exit()
	return job != "" && json.Unmarshal(r.Data, &data) == nil && data.Code == nil
}

// Worked reports whether the call succeeded, and if it was a command, did not exit with an error.
func (r Result) Worked() bool {
	code, _ := r.Exit()
	return r.Success && code == 0
}

// Effects are the parts of a result that outlast it.
type Effects struct {
	// Full is the whole output where View had to be cut. It is read as result://CALL_ID.
	Full   string      `json:"full,omitempty"`
	Diff   string      `json:"diff,omitempty"`
	Seen   *Seen       `json:"seen,omitempty"`
	Note   string      `json:"note,omitempty"`
	Hits   []Candidate `json:"hits,omitempty"`
	Loaded []Skill     `json:"loaded,omitempty"`
	// Image is shown beside View to a model that has vision.
	Image *Image `json:"image,omitempty"`
	// Replaced holds the kept notes that Note contradicts.
	Replaced []string `json:"replaced,omitempty"`
	// Found names the tools that a search brought into the prompt.
	Found []string `json:"found,omitempty"`
	// Retries holds the error of each try that was followed by another.
	Retries []string `json:"retries,omitempty"`
	// Refusal is what a command seems to have wanted of the sandbox.
	Refusal *Grant `json:"sandbox_refusal,omitempty"`
	// Touched lists what a write changed in the workspace. It is nil when that is not known.
	Touched *Touched `json:"touched,omitempty"`
}

// Image is a picture's file.
type Image struct {
	Type    string `json:"type"`
	Content []byte `json:"content"`
}

// Touched holds paths in the workspace. A folder's ends in a slash. Of a large one that came or went, no file is listed.
type Touched struct {
	Created []string `json:"created,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Shrunk holds the files that lost most of their lines. What they held before is kept.
	Shrunk []Change `json:"shrunk,omitempty"`
	// Undefined holds names in code whose definitions the changed files lost.
	Undefined []string `json:"undefined,omitempty"`
	// Repository is set when git's refs, index or settings changed, and Partial when some folders were not watched.
	Repository bool `json:"repository,omitempty"`
	Partial    bool `json:"partial,omitempty"`
}

// NoChange ends what the model is shown of a silent command that changed nothing.
const NoChange = "[No file changed.]"

// RestorePrefix and a path make the command by which a model takes back a shrunk file.
const RestorePrefix = "restore before://"

// Any reports whether a change was seen.
func (t *Touched) Any() bool {
	return t != nil && (len(t.Created)+len(t.Changed)+len(t.Removed) > 0 || t.Repository)
}

// Seen records that the model knows lines From to To of a file's Lines, as it was at Hash.
type Seen struct {
	Path  string `json:"path"`
	Hash  string `json:"hash"`
	From  int    `json:"from"`
	To    int    `json:"to"`
	Lines int    `json:"lines"`
}

// Skill names one snapshot of a skill.
type Skill struct {
	Name string `json:"name"`
	Hash string `json:"hash"`
	// ToolsOff is set when the user did not approve its tools.
	ToolsOff bool `json:"tools_off,omitempty"`
	// HasScripts is set if it has any to run, and HasManifest if it has a harness.yaml.
	HasScripts  bool `json:"has_scripts,omitempty"`
	HasManifest bool `json:"has_manifest,omitempty"`
}

// Subject is the argument that best tells a person what the call is about.
func (c Call) Subject() string {
	var args struct{ Command, Pattern, Glob, Path, Query, Question, Text string }
	// Arguments of the wrong type are left out; the gate reports them.
	_ = json.Unmarshal(c.Args, &args)
	for _, subject := range []string{args.Command, args.Pattern, args.Glob, args.Path, args.Query, args.Question, args.Text} {
		if subject != "" {
			return subject
		}
	}
	if text := string(c.Args); text != "{}" && c.Tool != "ask_user" {
		return text
	}
	return ""
}

func (Call) Type() string   { return "call" }
func (Ask) Type() string    { return "ask" }
func (Answer) Type() string { return "answer" }
func (Start) Type() string  { return "start" }
func (Result) Type() string { return "result" }

// These are the error codes of a call that never ended, and of the user's no. Neither is a failure.
const (
	CodeInterrupted = "INTERRUPTED"
	CodeDenied      = "DENIED"
	CodeDeclined    = "DECLINED"
)
