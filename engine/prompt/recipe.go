package prompt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"cinch/engine/internal/demand"
)

// Recipe spells out the call that does a chore, as far as its wording settles that. It is empty where it settles nothing.
// A small model knows what to do, and fails on the tool or on a command's syntax. firstLine reads that of a file.
func Recipe(chore demand.Chore, firstLine func(path string) string) string {
	if command := cmp.Or(wholeFiles(chore), overLines(chore, firstLine)); command != "" {
		return "shell with command: " + command
	}
	target := ""
	if len(chore.Wants) > 0 {
		target = chore.Wants[0].Path
	}
	old, replacement := replacing(chore)
	switch act := chore.Act; {
	case act == demand.Ask:
		return "ask_user with a question"
	case act == demand.Compute && len(chore.Files) > 0:
		return "shell with a command that computes it"
	case old != "" && chore.Says("all|every|each|everywhere|across|throughout") && (target != "" || len(chore.Wants) > 0):
		return fmt.Sprintf("edit_file with path %s, old %s, new %s and all true", quote(cmp.Or(target, globOf(chore))), quote(old), quote(replacement))
	case target == "":
		return ""
	case chore.Wants[0].Gone:
		return "shell with mv"
	case act == demand.Append && len(chore.Literals) == 1 && chore.Says("append|end|last|bottom"):
		return fmt.Sprintf(`edit_file with path %s, old "" and new %s`, quote(target), quote(chore.Literals[0]))
	case chore.Wants[0].Edits:
		return "edit_file on " + target
	case act == demand.Create && len(chore.Files) == 0:
		return "write_file for " + target
	}
	return ""
}

// Command is the whole command for a chore that computes over a file, if its wording settles one.
func Command(chore demand.Chore, firstLine func(path string) string) string {
	if command := overLines(chore, firstLine); !strings.Contains(command, blank) {
		return command
	}
	return ""
}

// blank stands in a command for what the model is to fill in.
const blank = "CONDITION"

func wholeFiles(chore demand.Chore) string {
	objects, destination := shellWords(chore.Objects...), shellWords(chore.Destination)
	makesFolder := ""
	if folder, _, found := cutLast(chore.Destination, "/"); found {
		makesFolder = "mkdir -p " + shellWords(folder) + " && "
	}
	switch {
	case chore.Act == demand.Folder && chore.Wants[0].Path != "":
		return "mkdir -p " + shellWords(chore.Wants[0].Path)
	case objects == "":
	case chore.Act == demand.Delete && len(chore.Wants) > 0 && slices.ContainsFunc(chore.Objects, func(path string) bool { return !demand.IsFileName(path) }):
		return "rm -r " + objects
	case chore.Act == demand.Delete && len(chore.Wants) > 0:
		return "rm " + objects
	case destination == "":
	case chore.Act == demand.Move:
		return makesFolder + "mv " + objects + " " + destination
	case chore.Act == demand.Copy:
		return makesFolder + "cp -r " + objects + " " + destination
	}
	return ""
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	return text[:max(at, 0)], text[at+1:], at > 0
}

var (
	sought    = regexp.MustCompile("(?i)\\b(?:contain\\w*|mention\\w*|with|having|have|has|include\\w*|including|match\\w*|say\\w*) (?:the (?:word|text|string) )?[\"'`“]?([\\w.:-]*\\w)")
	shouted   = regexp.MustCompile(`\b[A-Z]{3,}\b`)
	someLines = regexp.MustCompile(`\b(first|last) (?:(\d+) )?lines?\b`)
	replaces  = regexp.MustCompile("(?i)(\"[^\"]+\"|'[^']+'|`[^`]+`|[\\w.-]*\\w) (?:to|with) (\"[^\"]*\"|'[^']*'|`[^`]*`|[\\w.-]*\\w)")
)

// overLines is the usual command for a question about a whole file, whose output goes where the chore says.
func overLines(chore demand.Chore, firstLine func(string) string) string {
	sources := slices.DeleteFunc(slices.Clone(chore.Files), func(path string) bool { return path == chore.Destination || !demand.IsFileName(path) })
	if len(sources) == 0 || chore.Act > demand.Create && chore.Act != demand.Copy || chore.Act == demand.Work || strings.Contains(chore.Text, " --") {
		return ""
	}
	files, text, counts := shellWords(sources...), needle(chore), chore.Says("count|how many|number of")
	end, table := someLines.FindStringSubmatch(chore.Words), strings.HasSuffix(sources[0], ".csv")
	var command string
	switch {
	case chore.Says("join|merge|concatenate|combine") && len(sources) > 1 && !table && !chore.Says("sort\\w*|duplicates?|json"):
		command = "cat " + files
	case len(sources) > 1:
	case counts && chore.Says("unique|distinct|different"):
	case counts && text != "":
		command = "grep -c " + shellWords(text) + " " + files
	case counts && chore.Says("words"):
		command = "wc -w < " + files
	case counts && chore.Says("lines") && !chore.Says("that|which|where|with|are (?:not|[a-z]+ed|empty|blank)"):
		command = "wc -l < " + files
	case chore.Says("sum|total|add up|average|mean") && !counts:
		return sum(chore, sources[0], firstLine(sources[0]))
	case chore.Says("sort|sorted") && !table:
		command = "sort" + option(chore, " -u", "duplicates?|unique") + option(chore, " -n", "numbers?|numeric\\w*") + option(chore, " -r", "reverse|descending") + " " + files
	case end != nil:
		command = map[string]string{"first": "head", "last": "tail"}[end[1]] + " -n " + cmp.Or(end[2], "1") + " " + files
	case chore.Says("lines") && text != "" && !chore.Says("not|without|except"):
		command = "grep " + shellWords(text) + " " + files
	}
	return redirected(command, chore)
}

func redirected(command string, chore demand.Chore) string {
	if command == "" || chore.Destination == "" || slices.Contains(chore.Files, chore.Destination) {
		return command
	}
	return command + " > " + shellWords(chore.Destination)
}

func option(chore demand.Chore, flag, words string) string {
	if chore.Says(words) {
		return flag
	}
	return ""
}

// needle is the text that a chore looks for in lines.
func needle(chore demand.Chore) string {
	if len(chore.Literals) == 1 {
		return chore.Literals[0]
	}
	if match := sought.FindStringSubmatch(chore.Text); match != nil && !slices.Contains(chore.Files, match[1]) && !slices.Contains([]string{"a", "an", "the", "in", "no", "more", "into"}, match[1]) {
		return match[1]
	}
	if words := shouted.FindAllString(chore.Text, -1); len(words) == 1 && chore.Says(strings.ToLower(words[0])) && words[0] != "CSV" && words[0] != "README" {
		return words[0]
	}
	return ""
}

// sum numbers a table's columns, since a small model miscounts them. A chore that names two has a condition, which is left to the model.
func sum(chore demand.Chore, file, header string) string {
	result := "s"
	if chore.Says("average|mean") {
		result = "s/n"
	}
	if !strings.Contains(header, ",") {
		if strings.Trim(header, "-0123456789. ") != "" {
			return ""
		}
		return redirected(fmt.Sprintf("awk '{s+=$1; n++} END {print %s}' %s", result, shellWords(file)), chore)
	}
	var named, legend []string
	for i, column := range strings.Split(header, ",") {
		column = strings.Trim(column, `" `)
		if legend = append(legend, fmt.Sprintf("$%d is %.20s", i+1, column)); column != "" && chore.Says(regexp.QuoteMeta(strings.ToLower(column))+"s?") {
			named = append(named, fmt.Sprint(i+1))
		}
	}
	if len(named) == 1 && !chore.Says("where|whose|only|for|per|by|with") {
		return redirected(fmt.Sprintf("awk -F, 'NR>1 {s+=$%s; n++} END {print %s}' %s", named[0], result, shellWords(file)), chore)
	}
	command := redirected(fmt.Sprintf("awk -F, 'NR>1 && %s {s+=$N; n++} END {print %s}' %s", blank, result, shellWords(file)), chore)
	return command + " (fill it in: " + strings.Join(legend[:min(len(legend), 12)], ", ") + ")"
}

// replacing finds the old and the new text of "replace A with B" and "rename A to B".
func replacing(chore demand.Chore) (old, replacement string) {
	match := replaces.FindStringSubmatch(chore.Text)
	if match == nil || len(chore.Objects) > 0 || !chore.Says("replace|rename|swap") || slices.Contains(chore.Files, match[1]) || demand.IsFileName(match[1]) || strings.HasPrefix(match[1], "file") {
		return "", ""
	}
	return strings.Trim(match[1], "\"'`"), strings.Trim(match[2], "\"'`")
}

var extension = regexp.MustCompile(`(?:\s|\*)\.(\w{1,5})\b`)

func globOf(chore demand.Chore) string {
	folder := ""
	if len(chore.Files) == 1 && !demand.IsFileName(chore.Files[0]) {
		folder = chore.Files[0] + "/"
	}
	if match := extension.FindStringSubmatch(chore.Words); match != nil {
		return folder + "**/*." + match[1]
	}
	for _, kind := range [][2]string{{"python", "py"}, {"markdown", "md"}, {"javascript", "js"}, {"typescript", "ts"}, {"text", "txt"}, {"go", "go"}, {"html", "html"}, {"json", "json"}} {
		if chore.Says(kind[0] + " (?:source )?files?") {
			return folder + "**/*." + kind[1]
		}
	}
	return folder + "**/*"
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSpace(quoted.String())
}

// shellWords keeps a request's text from becoming an option or a command.
func shellWords(words ...string) string {
	var quoted []string
	for _, word := range words {
		if strings.HasPrefix(word, "-") {
			word = "./" + word
		}
		if text, err := syntax.Quote(word, syntax.LangBash); err == nil && word != "" {
			quoted = append(quoted, text)
		}
	}
	return strings.Join(quoted, " ")
}
