package event

import (
	"bytes"
	"encoding/json"
	"strings"

	"cinch/engine/form"
)

// Frame fixes what every later request starts with. A session has one, and
// another after each change of model or window.
type Frame struct {
	Model  string     `json:"model"`
	Window int        `json:"window"`
	System string     `json:"system"`
	Tools  []ToolSpec `json:"tools"`
	// Menu names the skills that it lists.
	Menu []MenuEntry `json:"menu,omitempty"`
	// Dialect is how the model writes its calls. It is empty in a session from before there were dialects.
	Dialect string `json:"dialect,omitempty"`
	// Examples are demonstrations, which follow System as earlier turns.
	Examples []Example `json:"examples,omitempty"`
	// Setting has the menu, the notes and the project's instructions, where they are a turn among the Examples and not in System.
	Setting string `json:"setting,omitempty"`
	// Vision is set if the model is shown images.
	Vision bool `json:"vision,omitempty"`
	// MaxReply is the most tokens of one reply, where the user set that.
	MaxReply int `json:"max_reply,omitempty"`
}

// Told is all of the fixed text but the examples.
func (f Frame) Told() string { return strings.TrimSpace(f.System + "\n\n" + f.Setting) }

// Example is one turn of a demonstration.
type Example struct {
	User      string `json:"user"`
	Assistant string `json:"assistant"`
}

// ToolSpec is a tool as the model is told of it.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Equal compares as the journal would store them, since a frame that was read back has been through that.
func (t ToolSpec) Equal(other ToolSpec) bool {
	first, _ := json.Marshal(t)
	second, _ := json.Marshal(other)
	return bytes.Equal(first, second)
}

// MenuEntry is one line of the skill menu.
type MenuEntry struct {
	Name   string `json:"name"`
	Domain string `json:"domain"`
	Brief  string `json:"brief"`
}

// User is a request. It starts a task.
type User struct {
	Text string `json:"text"`
	// Attachment is what was piped in with the request.
	Attachment string `json:"attachment,omitempty"`
	MaxSteps   int    `json:"max_steps"`
	// Check is the command that must exit 0 before the task is done.
	Check string `json:"check,omitempty"`

	// Retired.
	Parts []Part   `json:"parts,omitempty"`
	Scope []string `json:"scope,omitempty"`
}

// Resume gives a stopped task a new allowance of steps.
type Resume struct {
	MaxSteps int `json:"max_steps"`
}

// Hint is text that the harness adds for the model. With no Text, the same request is only sampled again.
type Hint struct {
	Cause Cause  `json:"cause"`
	Text  string `json:"text"`
	// Menu is the menu that a SkillsChanged hint told of, so that it is told once.
	Menu []MenuEntry `json:"menu,omitempty"`

	// Retired.
	Part       int         `json:"part,omitempty"`
	Constraint *Constraint `json:"constraint,omitempty"`
	Examples   []Example   `json:"examples,omitempty"`
}

// Compaction replaces all but the Keep newest messages with Text: the ledger, a line for each older step, and the loaded skills.
type Compaction struct {
	Text string `json:"text"`
	Keep int    `json:"keep"`
	// Before and After are estimates of the request's size in tokens.
	Before int `json:"tokens_before"`
	After  int `json:"tokens_after"`
}

// Cause tells why a hint was added.
type Cause string

const (
	EmptyReply     Cause = "empty_reply"
	BotchedCall    Cause = "botched_call"
	InventedResult Cause = "invented_result"
	LoopingReply   Cause = "looping_reply"
	CutReply       Cause = "cut_reply"
	SkillsChanged  Cause = "skills_changed"
	Progress       Cause = "progress"
	Unfinished     Cause = "unfinished"
	Guidance       Cause = "guidance"
	RepeatedCall   Cause = "repeated_call"
	SameResult     Cause = "same_result"
	BadScript      Cause = "bad_script"
	UnknownBlock   Cause = "unknown_block"
	// NoSuchFile follows a reply that was stopped as it began an edit of a file that is not there.
	NoSuchFile Cause = "no_such_file"
	QuotedCall Cause = "quoted_call"
	Steering   Cause = "steering"
	Recalled   Cause = "recalled"
	Instructed Cause = "instructed"
	// LeftOut names the @files of a request that did not fit.
	LeftOut Cause = "left_out"
)

// Discards says why the reply before a hint could not be used. It is empty for any other hint.
func (c Cause) Discards() string {
	return map[Cause]string{
		EmptyReply: "it was empty", BotchedCall: "its call was malformed", InventedResult: "it began to make up a result",
		LoopingReply: "it kept repeating itself", CutReply: "it was cut off", RepeatedCall: "it repeated a call that keeps failing",
		BadScript: "its command does not parse", QuotedCall: "it went on after its call", UnknownBlock: "its block is no call",
		NoSuchFile: "it edited a file that is not there",
	}[c]
}

// SteeringLead comes before the user's words in a Steering hint.
const SteeringLead = "The user adds: "

// Choice is the outcome of a task's skill selection step.
type Choice struct {
	// Skill is empty when none was chosen.
	Skill      string      `json:"skill,omitempty"`
	How        How         `json:"how"`
	Candidates []Candidate `json:"candidates,omitempty"`
	// Offered counts the candidates that the model is shown, where the evidence was too weak to load one.
	Offered int   `json:"offered,omitempty"`
	Millis  int64 `json:"duration_ms"`
}

// How tells who made a choice.
type How string

const (
	Named       How = "named"
	ClearWinner How = "clear_winner"
	NothingFits How = "nothing_fits"
	Picked      How = "picked"
	InvalidPick How = "invalid_pick"
)

// Candidate is a search hit. Lists of them are in rank order.
type Candidate struct {
	Name  string  `json:"name"`
	Brief string  `json:"brief"`
	Score float64 `json:"score"`
}

// Unload drops a loaded skill. Text tells the model.
type Unload struct {
	Skill string `json:"skill"`
	Text  string `json:"text"`
}

// Reply is one answer of the model, and so one step. Its calls follow as Call events.
type Reply struct {
	Step     int    `json:"step"`
	Text     string `json:"text"`
	Thinking string `json:"thinking,omitempty"`
	// Cut is set when the output cap ended the reply, and Partial when an
	// interrupt or an error did. The model is not shown a partial reply again.
	Cut     bool `json:"cut,omitempty"`
	Partial bool `json:"partial,omitempty"`
	// Rescued is set when its calls were written as text and recovered from it, and Botched when
	// it was unusable. The model is not shown a botched reply again, or it would copy it.
	Botched bool  `json:"botched,omitempty"`
	Rescued bool  `json:"rescued,omitempty"`
	Usage   Usage `json:"usage"`
	// Kept, if set, is what later requests hold in place of Text.
	Kept string `json:"kept,omitempty"`
	// CacheMiss says why the server had to read again what it had been sent before.
	CacheMiss string `json:"cache_miss,omitempty"`

	// Retired. A reply with a Purpose was a plan or a draft, and no answer.
	Purpose string     `json:"purpose,omitempty"`
	Steps   []PlanStep `json:"steps,omitempty"`
}

// Usage holds the server's own counts and timings.
type Usage struct {
	PromptTokens  int   `json:"prompt_tokens"`
	OutputTokens  int   `json:"output_tokens"`
	PrefillMillis int64 `json:"prefill_ms"`
	OutputMillis  int64 `json:"output_ms"`
	LoadMillis    int64 `json:"load_ms,omitempty"`
	// CachedTokens are those of PromptTokens that were not read again. It is nil if the server does not say.
	CachedTokens *int `json:"cached_tokens,omitempty"`
}

// Notice tells the user of something degraded or skipped. The model does not see it.
type Notice struct {
	Text string `json:"text"`
}

// End closes a run.
type End struct {
	Reason Reason `json:"reason"`
	// Text is the answer when Reason is Done, and otherwise says why the run stopped.
	Text string     `json:"text"`
	Form *form.Form `json:"form,omitempty"`
	// Facts are set at each end of a task's run.
	Facts *Facts `json:"facts,omitempty"`
	// Checkpoint ends what a job, or a call that waits for a form, has changed.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	// Aside is set after the user's own command or compaction, whose end says nothing of the task.
	Aside bool `json:"aside,omitempty"`
}

// Reason tells why a run ended.
type Reason string

const (
	Done        Reason = "done"
	Waiting     Reason = "waiting"
	Handoff     Reason = "handoff"
	StepLimit   Reason = "step_limit"
	Interrupted Reason = "interrupted"
	Failed      Reason = "error"
)

func (Frame) Type() string  { return "frame" }
func (User) Type() string   { return "user" }
func (Resume) Type() string { return "resume" }
func (Hint) Type() string   { return "hint" }
func (Choice) Type() string { return "choice" }
func (Unload) Type() string { return "unload" }
func (Reply) Type() string  { return "reply" }
func (Notice) Type() string { return "notice" }
func (End) Type() string    { return "end" }

func (Compaction) Type() string { return "compaction" }
