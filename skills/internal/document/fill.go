package document

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Places tells where a skill is now.
type Places struct {
	// Shelf holds all skills, and Root this one.
	Shelf, Root string
	// Names are those that the skill may know itself by.
	Names []string
	// Files are those that the user's request names.
	Files []string
}

// variable matches, in order: a skill's folder where another agent installs it,
// a variable for this skill's own folder, the arguments, and the request's files.
const variable = `(\$\{?CLAUDE_PLUGIN_ROOT\}?|(?:~/|\$HOME/|\$\{HOME\}/|\./)?\.(?:claude|agents|codex))/skills/([\w.-]+)` +
	`|(\$\{(?:CLAUDE_SKILL_DIR|SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}|\$(?:CLAUDE_SKILL_DIR|SKILL_DIR|CLAUDE_PLUGIN_ROOT)\b|\{baseDir\})` +
	`|\$ARGUMENTS\[(\d)\]|(\$\{ARGUMENTS\}|\$ARGUMENTS\b)|\$([1-9])([.,]?\w+)?|(\$REQUEST_FILES\b)`

// Fill returns the body with its path variables and arguments filled in. It makes
// one pass, so nothing in the arguments is itself expanded.
func (d Document) Fill(places Places, arguments string) string {
	pattern, words := regexp.MustCompile(variable), splitWords(arguments)
	word := func(digit string, first int, otherwise string) string {
		if n, _ := strconv.Atoi(digit); n-first < len(words) {
			return words[n-first]
		}
		return otherwise
	}
	var filled strings.Builder
	inCode := false
	for line := range strings.Lines(d.Body) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		}
		// In a script $1 is the script's own, and in $1,000 it is money.
		positional := (!inCode || d.TakesArguments) && !strings.Contains(line, "awk")
		filled.WriteString(pattern.ReplaceAllStringFunc(line, func(text string) string {
			switch match := pattern.FindStringSubmatch(text); {
			case match[2] != "" && slices.Contains(places.Names, match[2]):
				return places.Root
			case strings.Contains(match[1], "PLUGIN"):
				return places.Shelf + "/" + match[2]
			case match[3] != "":
				return places.Root
			case match[4] != "":
				return word(match[4], 0, "")
			case match[5] != "":
				return cmp.Or(arguments, "(see the user's request)")
			case match[6] != "" && positional && !strings.ContainsAny(match[7][:min(2, len(match[7]))], "0123456789"):
				return word(match[6], 1, "$"+match[6]) + match[7]
			case match[8] != "":
				return cmp.Or(shellWords(places.Files), "FILE")
			}
			return text
		}))
	}
	return filled.String()
}

// shellWords writes paths so that a shell reads each as one word, and no program as an option.
func shellWords(paths []string) string {
	var words []string
	for _, path := range paths {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		if word, err := syntax.Quote(path, syntax.LangPOSIX); err == nil {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// splitWords keeps a quoted phrase together, and expands nothing.
func splitWords(arguments string) []string {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(arguments)) {
		if err != nil {
			return strings.Fields(arguments)
		}
		words = append(words, unquote(arguments[word.Pos().Offset():word.End().Offset()]))
	}
	return words
}

// ToolNames says what the tools of other agents that the body names are called here.
func (d Document) ToolNames() string {
	var pairs []string
	for _, pair := range [][2]string{
		{"Bash", "shell"}, {"Read", "read_file"}, {"Write", "write_file"}, {"Edit", "edit_file"},
		{"Grep", "search_files"}, {"Glob", "search_files"}, {"AskUserQuestion", "ask_user"}, {"TodoWrite", "note"}, {"Skill", "skill_search"},
	} {
		name := pair[0]
		// Read, Write, Edit and Skill are ordinary words too.
		forms := "`" + name + "[`(]|\\*\\*" + name + "\\*\\* tool|\\b" + name + "( tool|\\()|\\b(?i:use|using|with|via|call) (the )?" + name + `\b`
		if !slices.Contains([]string{"Read", "Write", "Edit", "Skill"}, name) {
			forms = `\b` + name + `\b`
		}
		if strings.Contains(d.Body, name) && regexp.MustCompile(forms).MatchString(d.Body) {
			pairs = append(pairs, name+" is "+pair[1])
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return "Tools have other names here: " + strings.Join(pairs, ", ") + "."
}
