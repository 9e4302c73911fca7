package dialect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// shortArgs are the arguments of the built-in tools that have a short form of block.
type shortArgs struct {
	Command  string   `json:"command,omitempty"`
	Path     string   `json:"path,omitempty"`
	Content  *string  `json:"content,omitempty"`
	Old      *string  `json:"old,omitempty"`
	New      *string  `json:"new,omitempty"`
	Change   string   `json:"change,omitempty"`
	Question string   `json:"question,omitempty"`
	Options  []string `json:"options,omitempty"`
}

func (a shortArgs) of(tool string) []model.Call { return []model.Call{{Tool: tool, Args: encode(a)}} }

const (
	runLabel    = "run"
	pythonStart = "python3 - <<'"
)

// startsPython is a command line where a script should be. Python's own error for it tells a small model nothing.
var startsPython = regexp.MustCompile(`^python3? +(-[mc] |\S+\.py\b)`)

var divider = regexp.MustCompile(`(?m)^={7} *$`)

var searchReplace = regexp.MustCompile(`(?ms)^<{5,} ?SEARCH *\n(.*?)^={7} *\n(.*?)^>{5,} ?REPLACE *$`)

// arrow is a pair within one line.
var arrow = regexp.MustCompile("^`([^`\n]+)` *-> *`([^`\n]*)`$")

// marker is any line that only a pair has.
var marker = regexp.MustCompile(`(?m)^(<{5,} ?SEARCH|>{5,} ?REPLACE)`)

// calls is nil for a block that is only text.
func (b block) calls(tools []event.ToolSpec) ([]model.Call, error) {
	label, subject, _ := strings.Cut(b.info, " ")
	subject = strings.Trim(subject, ` "'`)
	args, isJSON := object(b.body)
	code := strings.TrimSuffix(b.body, "\n")
	switch {
	case subject == runLabel && slices.Contains([]string{"sh", "bash", "shell"}, label):
		return shortArgs{Command: code}.of("shell"), nil
	case subject == runLabel && slices.Contains([]string{"python", "python3", "py"}, label):
		if startsPython.MatchString(code) {
			return nil, errors.New(text("block_with_command"))
		}
		return shortArgs{Command: pythonCommand(code)}.of("shell"), nil
	case label == "call" && subject != "":
		return jsonCall(subject, b.body)
	// No language's name has an underscore, so such a label can only be the tool.
	case !strings.Contains(label, "_") || !isTool(label, tools):
		return nil, nil
	case subject == "" && isJSON:
		return []model.Call{{Tool: label, Args: args}}, nil
	case label == "ask_user":
		return question(strings.TrimSpace(subject + "\n" + code)).of(label), nil
	case label == "read_file":
		return shortArgs{Path: cmp.Or(subject, strings.TrimSpace(code))}.of(label), nil
	case label != "write_file" && label != "edit_file":
		return jsonCall(label, cmp.Or(strings.TrimSpace(b.body), subject))
	case subject == "":
		return nil, fmt.Errorf(text("block_without_path"), label)
	case label == "write_file":
		return shortArgs{Path: subject, Content: &b.body}.of(label), nil
	case arrow.MatchString(strings.TrimSpace(code)):
		pair := arrow.FindStringSubmatch(strings.TrimSpace(code))
		return shortArgs{Path: subject, Old: &pair[1], New: &pair[2]}.of(label), nil
	case !marker.MatchString(code) && strings.TrimSpace(code) != "":
		return shortArgs{Path: subject, Change: code}.of(label), nil
	}
	return edits(subject, b.body)
}

// isTool is true also of one that the protocol teaches and the task does not allow, so that the gate refuses its call.
func isTool(name string, tools []event.ToolSpec) bool {
	return slices.Contains(inProtocol, name) || slices.ContainsFunc(tools, func(t event.ToolSpec) bool { return t.Name == name })
}

// imitatesCall is true of a block under a label that is neither a call's nor a language's, in a reply with a call's shape.
func (b block) imitatesCall(reply string) bool {
	label, rest, _ := strings.Cut(b.info, " ")
	isLanguage := !strings.Contains(label, "_") && (rest == "" || strings.ContainsAny(rest, `"{`) || strings.HasPrefix(rest, "title="))
	return !isLanguage && !strings.Contains(strings.TrimSpace(reply[:b.start]), "\n")
}

func jsonCall(tool, body string) ([]model.Call, error) {
	args, ok := object(cmp.Or(strings.TrimSpace(body), "{}"))
	if !ok {
		return nil, fmt.Errorf(text("block_without_json"), tool)
	}
	return []model.Call{{Tool: tool, Args: args}}, nil
}

// pythonCommand ends the script with a word that it does not hold.
func pythonCommand(script string) string {
	end := "PYTHON"
	for strings.Contains(script, end) {
		end += "_"
	}
	return pythonStart + end + "'\n" + script + "\n" + end
}

// question takes a closing list for the options.
func question(written string) shortArgs {
	lines := strings.Split(written, "\n")
	first := len(lines)
	for first > 1 && strings.HasPrefix(lines[first-1], "- ") {
		first--
	}
	args := shortArgs{Question: strings.TrimSpace(strings.Join(lines[:first], "\n"))}
	for _, option := range lines[first:] {
		args.Options = append(args.Options, strings.TrimSpace(option[len("- "):]))
	}
	return args
}

// edits refuses a block with anything beside its pairs, which would otherwise be dropped unseen.
func edits(path, body string) (calls []model.Call, err error) {
	for _, pair := range searchReplace.FindAllStringSubmatch(body, -1) {
		old, replacement := pair[1], pair[2]
		if divider.MatchString(replacement) {
			return nil, errors.New(text("block_with_two_dividers"))
		}
		// With the last line's end, a part of a line would never match. Without it, deleted lines would leave a blank one.
		if replacement != "" {
			old, replacement = strings.TrimSuffix(old, "\n"), strings.TrimSuffix(replacement, "\n")
		}
		calls = append(calls, shortArgs{Path: path, Old: &old, New: &replacement}.of("edit_file")...)
	}
	if calls == nil || strings.TrimSpace(searchReplace.ReplaceAllString(body, "")) != "" {
		return nil, fmt.Errorf(text("block_without_pairs"), path)
	}
	return calls, nil
}

// blockOf writes a call in its short form where that decodes to the very same call, and else as JSON.
func blockOf(call model.Call) string {
	short := shortBlock(call)
	if found := fencedBlocks(short); len(found) == 1 {
		again, _ := found[0].calls([]event.ToolSpec{{Name: call.Tool}})
		if len(again) == 1 && sameJSON(again[0].Args, call.Args) {
			return short
		}
	}
	var spaced bytes.Buffer
	if json.Indent(&spaced, call.Args, "", "") != nil {
		return Fenced("call "+call.Tool, string(call.Args))
	}
	// It is shown on one line, spaced as models write it.
	return Fenced("call "+call.Tool, strings.NewReplacer(",\n", ", ", "\n", "").Replace(spaced.String()))
}

func shortBlock(call model.Call) string {
	var args shortArgs
	if json.Unmarshal(call.Args, &args) != nil {
		return ""
	}
	lines := strings.Split(args.Command, "\n")
	switch {
	case call.Tool == "shell" && len(lines) > 2 && strings.HasPrefix(lines[0], pythonStart+"PYTHON"):
		return Fenced("python "+runLabel, strings.Join(lines[1:len(lines)-1], "\n"))
	case call.Tool == "shell":
		return Fenced("sh "+runLabel, args.Command)
	case call.Tool == "ask_user":
		return Fenced(call.Tool, strings.Join(append([]string{args.Question}, args.Options...), "\n- "))
	case call.Tool == "read_file":
		return Fenced(call.Tool, args.Path)
	case call.Tool == "write_file" && args.Content != nil:
		return Fenced(call.Tool+" "+args.Path, *args.Content)
	case call.Tool == "edit_file" && args.Change != "":
		return Fenced(call.Tool+" "+args.Path, args.Change)
	case call.Tool == "edit_file" && args.Old != nil && args.New != nil:
		if pair := "`" + *args.Old + "` -> `" + *args.New + "`"; arrow.MatchString(pair) {
			return Fenced(call.Tool+" "+args.Path, pair)
		}
		pair := "<<<<<<< SEARCH\n" + asLines(*args.Old) + "=======\n" + asLines(*args.New) + ">>>>>>> REPLACE"
		return Fenced(call.Tool+" "+args.Path, pair)
	}
	return ""
}

func asLines(text string) string {
	if text == "" {
		return ""
	}
	return strings.TrimSuffix(text, "\n") + "\n"
}

func sameJSON(a, b json.RawMessage) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
