package plan

import (
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cinch/engine/event"
)

var (
	quotedCommand = regexp.MustCompile("^(?:command:? )?`([^`]+)`")
	remark        = regexp.MustCompile(`(?::\s+[A-Za-z][^|>]*|\s+\([A-Za-z]+ [^()]*\)\.?|\s+to (?:see|check|verify|confirm|get|find|regenerate|update|ensure) [^|>]+)$`)
	misnamedEdit  = regexp.MustCompile(`(?i)^[\w./-]+\.\w+: (?:change|replace|update|add|remove|set) `)
	twoPaths      = regexp.MustCompile("^[\"'`]?([^\"'`]+?)[\"'`]?:? (?:(?:to|into|as|->) )?[\"'`]?([^\\s\"'`]+?)[\"'`]?\\.?$")
	renames       = regexp.MustCompile("(?i)^(?:rename|move)(?: (?:it|the file|this file|file))? (?:to|into|as) [\"'`]?([^\\s\"'`]+?)[\"'`]?\\.?$")
	removes       = regexp.MustCompile(`(?i)^(?:delete|remove)(?: (?:it|the file|this file|file))?\.?$`)
)

// bareCommand drops the backticks around a command, and the explanation after it.
func bareCommand(text string) string {
	if match := quotedCommand.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	// Where the rest does not parse, the supposed remark was inside a quotation.
	if bare := remark.ReplaceAllString(text, ""); parse(bare) != nil {
		return bare
	}
	return text
}

func parse(command string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	return file
}

// wholeFileCommand is the command for a step that is about a file rather than its text.
func wholeFileCommand(step event.PlanStep, rest string) string {
	pair, renamed := twoPaths.FindStringSubmatch(rest), renames.FindStringSubmatch(step.Text)
	switch {
	case step.Verb == "delete" && step.Text == "", step.Verb == event.EditStep && removes.MatchString(step.Text):
		return "rm -r " + quote(step.Path)
	case step.Verb == event.EditStep && renamed != nil:
		return renameCommand(step.Path, renamed[1])
	case step.Verb == event.CreateStep && strings.HasSuffix(step.Path, "/"):
		return "mkdir -p " + quote(step.Path)
	case pair == nil:
	case step.Verb == "move", step.Verb == "rename":
		return "mv " + quote(pair[1]) + " " + quote(pair[2])
	case step.Verb == "copy":
		return "cp -r " + quote(pair[1]) + " " + quote(pair[2])
	}
	return ""
}

// renameCommand leaves a file in its folder unless the new name has one.
func renameCommand(from, to string) string {
	if !strings.Contains(to, "/") {
		to = path.Join(path.Dir(from), to)
	}
	return "mv " + quote(from) + " " + quote(to)
}

// quote keeps a path from becoming an option or a command.
func quote(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	quoted, _ := syntax.Quote(word, syntax.LangBash)
	return quoted
}

var (
	barePython = regexp.MustCompile(`(^|[;&|]\s*)python\s`)
	compound   = regexp.MustCompile(`; ((?:with|for|if|while|def) [^;]*: )`)
	overwrite  = regexp.MustCompile(`^([^\s;&][^;&]*) > ([\w./-]+)$`)
)

var filters = regexp.MustCompile(`(?:^|[;&|] *)(?:awk|grep|sed|cut|jq) `)

// Fruitless reports whether a command that picks from a text has picked nothing. It exits with 0, but is nearly always wrong.
func Fruitless(command, view string) bool {
	if strings.HasPrefix(command, "awk ") && view == "[No output.]" {
		return true
	}
	return filters.MatchString(command) && Idle(view)
}

var compares = regexp.MustCompile(`^(?:diff|cmp|grep -\w*c\w*) [^;&]*$`)

// Answers reports whether a command's exit code is its answer, and no failure.
func Answers(command string, code int) bool {
	return code == 1 && compares.MatchString(command) && !strings.Contains(command, ">")
}

// Runnable adds what a small model leaves out of a command, such as the folder that it writes into.
func Runnable(command string, exists func(path string) bool) string {
	if _, err := exec.LookPath("python"); err != nil {
		command = barePython.ReplaceAllString(command, "${1}python3 ")
	}
	// Python takes no compound statement after a semicolon.
	if strings.HasPrefix(command, "python") && strings.Contains(command, " -c ") {
		command = compound.ReplaceAllString(command, "\n$1")
	}
	// The shell would empty the file before the command has read it.
	if m := overwrite.FindStringSubmatch(command); m != nil && slices.Contains(strings.Fields(m[1])[1:], m[2]) && !strings.HasPrefix(m[1], "echo") && exists(m[2]) {
		return fmt.Sprintf(`out=$(%s) && printf '%%s\n' "$out" > %s`, m[1], m[2])
	}
	file := parse(command)
	if file == nil || strings.Contains(command, "mkdir") || strings.Contains(command, "cd ") {
		return command
	}
	var folders []string
	syntax.Walk(file, func(node syntax.Node) bool {
		if folder := folderWritten(node); folder != "." && !path.IsAbs(folder) && !strings.ContainsAny(folder, "*~{") && !exists(folder) && !slices.Contains(folders, quote(folder)) {
			folders = append(folders, quote(folder))
		}
		return true
	})
	if len(folders) == 0 {
		return command
	}
	return "mkdir -p " + strings.Join(folders, " ") + " && " + command
}

func folderWritten(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Redirect:
		if n.Op == syntax.RdrOut || n.Op == syntax.AppOut {
			return path.Dir(n.Word.Lit())
		}
	case *syntax.CallExpr:
		words := slices.DeleteFunc(slices.Clone(n.Args), func(w *syntax.Word) bool { return strings.HasPrefix(w.Lit(), "-") })
		if len(words) < 3 || words[0].Lit() != "mv" && words[0].Lit() != "cp" {
			break
		}
		source, target := words[1].Lit(), words[len(words)-1].Lit()
		// Several files, or one whose extension the target lacks, go into a folder.
		if target != "" && (len(words) > 3 || strings.Contains(source, "*") || path.Ext(source) != "" && path.Ext(target) == "" && strings.Contains(target, "/")) {
			return path.Clean(target)
		}
		return path.Dir(target)
	}
	return "."
}

// Blame is what to add to an edit's words when a command has complained of its file since. It is empty for any other file.
func Blame(file, complaint string) string {
	lines := filled(complaint)
	if len(lines) < 2 || !strings.Contains(complaint, path.Base(file)) {
		return ""
	}
	// The very last line gives the exit code.
	cause := lines[len(lines)-2]
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "Error:") }); at >= 0 {
		cause = lines[at]
	}
	return ". It still fails, so mend the cause of: " + cause
}
