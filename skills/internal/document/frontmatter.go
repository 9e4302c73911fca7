package document

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
)

const maxFrontmatter = 64 << 10

// frontmatter is the head of a file. Its keys are in lower case.
type frontmatter struct {
	fields
	// lines tells on which line of the file each top-level key is.
	lines   map[string]int
	entries []entry
	// opening is the line of the first ---.
	opening  int
	present  bool
	body     string
	warnings []Warning
}

var keyLine = regexp.MustCompile(`^["']?([\pL_][\pL\pN_.-]*)["']?[ \t]*:(.*)$`)

func readFrontmatter(text string) (frontmatter, error) {
	front := frontmatter{lines: map[string]int{}, body: text}
	trimmed := strings.TrimLeft(text, " \t\n")
	opening := 1 + strings.Count(text[:len(text)-len(trimmed)], "\n")
	first, rest, _ := strings.Cut(trimmed, "\n")
	if strings.TrimSpace(first) != "---" {
		front.warn(1, "there is no frontmatter", "start the file with ---, a name, a description and ---")
		return front, nil
	}
	if opening > 1 {
		front.warn(1, "blank lines come before the frontmatter", "remove them")
	}
	head, body, closed := cutAtFence(rest)
	if !closed {
		front.warn(opening, "the frontmatter is never closed", "end it with a line of ---")
		head, body, _ = strings.Cut(strings.TrimLeft(rest, "\n"), "\n\n")
	}
	if len(head) > maxFrontmatter {
		return front, fmt.Errorf("its frontmatter is over the limit of %d KiB", maxFrontmatter>>10)
	}
	if err := CheckYAML(head); err != nil {
		return front, fmt.Errorf("its frontmatter %w", err)
	}
	front.present, front.opening, front.body, front.fields = true, opening, body, fields{}
	front.entries = splitEntries(head, opening+1)
	for _, entry := range front.entries {
		front.lines[strings.ToLower(entry.key)] = entry.line
		if entry.key != strings.ToLower(entry.key) {
			front.warn(entry.line, fmt.Sprintf("the key %s is not in lower case", entry.key), "write "+strings.ToLower(entry.key))
		}
	}
	if parsed, err := parseYAML(head); err == nil {
		front.fields = parsed
	} else {
		front.salvage()
	}
	return front, nil
}

func cutAtFence(text string) (head, body string, found bool) {
	offset := 0
	for line := range strings.Lines(text) {
		if fence := strings.TrimRight(line, " \t\n"); fence == "---" || fence == "..." {
			return text[:offset], text[offset+len(line):], true
		}
		offset += len(line)
	}
	return "", "", false
}

// entry is a top-level key with all the text up to the next one.
type entry struct {
	key, value string
	line       int
}

func splitEntries(head string, firstLine int) []entry {
	var entries []entry
	for i, line := range strings.Split(head, "\n") {
		if match := keyLine.FindStringSubmatch(line); match != nil {
			entries = append(entries, entry{match[1], match[2], firstLine + i})
		} else if len(entries) > 0 {
			entries[len(entries)-1].value += "\n" + line
		}
	}
	return entries
}

// salvage reads invalid YAML a key at a time, and takes a value that is still invalid as plain text.
func (f *frontmatter) salvage() {
	explained := len(f.warnings)
	for _, entry := range f.entries {
		key := strings.ToLower(entry.key)
		if f.has(key) {
			f.warn(entry.line, "the key "+key+" is there twice", "keep one")
			continue
		}
		parsed, fault := parseYAML("key:" + entry.value)
		if fault == nil && len(parsed) == 1 {
			f.fields[key] = parsed["key"]
			continue
		}
		if parsed, err := parseYAML("key:" + strings.ReplaceAll(entry.value, "\n\t", "\n  ")); err == nil && len(parsed) == 1 {
			f.fields[key] = parsed["key"]
			f.warn(entry.line, "the value of "+key+" is indented with tabs", "use spaces")
			continue
		}
		f.fields[key] = unquote(OneLine(entry.value))
		line, fix := entry.locate(fault)
		f.warn(line, "the value of "+key+" is not valid YAML, and was read as plain text", fix)
	}
	if len(f.warnings) == explained {
		f.warn(f.opening+1, "the frontmatter is not valid YAML", "write each line as key: value")
	}
}

// locate finds the line of an entry's fault, and its fix. fault is the parser's, and may be nil.
func (e entry) locate(fault error) (line int, fix string) {
	first, _, _ := strings.Cut(e.value, "\n")
	located, isLocated := errors.AsType[yaml.Error](fault)
	switch {
	case first != "" && first[0] != ' ' && first[0] != '\t':
		return e.line, "put a plain space after the colon"
	case strings.TrimSpace(first) == "" && isLocated:
		// Quotes around a whole list or mapping would bury the mistake.
		offset := min(max(located.GetToken().Position.Line-1, 0), strings.Count(e.value, "\n"))
		return e.line + offset, "quote the value here, or mend the indentation (" + OneLine(located.GetMessage()) + ")"
	}
	return e.line, `put it in double quotes, as any value with ": " in it or a sign at its start must be`
}

func unquote(text string) string {
	if len(text) >= 2 && text[0] == text[len(text)-1] && strings.ContainsAny(text[:1], `"'`) {
		return text[1 : len(text)-1]
	}
	return text
}

func (f *frontmatter) warn(line int, problem, fix string) {
	f.warnings = append(f.warnings, Warning{line, problem, fix, FrontmatterRule})
}

func (f frontmatter) metadata() fields { return asFields(f.fields["metadata"]) }

// metadataLine returns the line of a key under metadata, else that of metadata itself.
func (f frontmatter) metadataLine(key string) int {
	for _, e := range f.entries {
		if !strings.EqualFold(e.key, "metadata") {
			continue
		}
		// The first key sets the indentation, and deeper ones belong to another mapping.
		depth := 0
		for i, line := range strings.Split(e.value, "\n")[1:] {
			text := strings.TrimLeft(line, " \t")
			if match := keyLine.FindStringSubmatch(text); match != nil {
				if depth = cmp.Or(depth, len(line)-len(text)); depth == len(line)-len(text) && strings.EqualFold(match[1], key) {
					return e.line + 1 + i
				}
			}
		}
	}
	return max(f.lines["metadata"], 1)
}

// anywhere reads a key at the top level, else under metadata.
func (f frontmatter) anywhere(key string) string { return cmp.Or(f.text(key), f.metadata().text(key)) }
