package document

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const byteOrderMark = "\uFEFF"

var flowList = regexp.MustCompile(`^( *)([\w.-]+): *\[([^\[\]{}#]+)\] *$`)

// RawLines splits text where Decode would end a line. Each line keeps the end that it has.
func RawLines(text string) []string {
	var lines []string
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

// Mended tells which rule a mend served, on which line of the file as it was.
type Mended struct {
	Line int
	Rule Rule
}

// Mend rewrites the frontmatter of a UTF-8 file so that it says, validly, what cinch already takes it to say.
// Every other byte stays. It mends only for the given rules.
func Mend(text, folder string, rules []Rule) (string, []Mended) {
	rest, hasMark := strings.CutPrefix(text, byteOrderMark)
	front, err := readFrontmatter(Decode([]byte(text)))
	if err != nil || !front.present {
		return text, nil
	}
	m := &mender{lines: RawLines(rest), want: front, rules: rules}
	m.lineEnd = m.lines[front.opening-1][len(m.text(front.opening)):]
	if front.opening > 1 {
		m.replace(Mended{1, FrontmatterRule}, front.opening-1)
	}
	for _, e := range front.entries {
		m.mendEntry(e)
		if e.key != "argument-hint" { // Its brackets are meant as text.
			m.unfoldLists(e)
		}
	}
	m.mendName(folder)
	if rest = strings.Join(m.lines, ""); hasMark {
		rest = byteOrderMark + rest
	}
	return rest, m.done
}

type mender struct {
	// lines keeps a slot for each line of the file as it was, so that line numbers hold through all edits.
	lines   []string
	lineEnd string
	rules   []Rule
	want    frontmatter
	done    []Mended
}

func (m *mender) text(line int) string { return strings.TrimRight(m.lines[line-1], "\r\n") }

// replace swaps count lines for others, unless the file would then load as anything but what is wanted.
func (m *mender) replace(what Mended, count int, with ...string) {
	if !slices.Contains(m.rules, what.Rule) {
		return
	}
	edited := slices.Clone(m.lines)
	clear(edited[what.Line-1 : what.Line-1+count])
	for _, line := range with {
		edited[what.Line-1] += line + m.lineEnd
	}
	got, err := readFrontmatter(Decode([]byte(strings.Join(edited, ""))))
	if err == nil && got.body == m.want.body && reflect.DeepEqual(got.fields, m.want.fields) {
		m.lines, m.done = edited, append(m.done, what)
	}
}

func (m *mender) mendEntry(e entry) {
	key, value := strings.ToLower(e.key), strings.TrimRight(e.value, " \t\n")
	valid := func(value string) bool {
		parsed, err := parseYAML("key:" + value + "\n")
		return err == nil && len(parsed) == 1
	}
	mended := value
	if !valid(mended) {
		mended = strings.ReplaceAll(value, "\n\t", "\n  ")
	}
	// A broken list or mapping also loads as text, but quoting it would bury the mistake.
	if first := strings.TrimLeft(value, " \t"); !valid(mended) && first != "" && !strings.ContainsAny(first[:1], "\n|>") && !strings.Contains(value, "\n#") {
		mended = " " + strconv.Quote(m.want.text(key))
	}
	if valid(mended) && (mended != value || key != e.key) {
		m.replace(Mended{e.line, FrontmatterRule}, 1+strings.Count(value, "\n"), strings.Split(key+":"+mended, "\n")...)
	}
}

func (m *mender) unfoldLists(e entry) {
	for line := e.line; line <= min(e.line+strings.Count(e.value, "\n"), len(m.lines)); line++ {
		match := flowList.FindStringSubmatch(m.text(line))
		if match == nil {
			continue
		}
		block := []string{match[1] + match[2] + ":"}
		for item := range strings.SplitSeq(match[3], ",") {
			block = append(block, match[1]+"  - "+strings.TrimSpace(item))
		}
		m.replace(Mended{line, ReferenceRule}, 1, block...)
	}
}

// mendName writes the folder's name where the skill already goes by it.
func (m *mender) mendName(folder string) {
	name := m.want.text("name")
	if name == folder || !ValidName(folder) || name != "" && Key(name) != folder {
		return
	}
	line, written := m.want.lines["name"]
	m.want.fields = maps.Clone(m.want.fields)
	m.want.fields["name"] = folder
	if written {
		m.replace(Mended{line, NameRule}, 1, "name: "+folder)
	} else {
		m.replace(Mended{m.want.opening, NameRule}, 1, m.text(m.want.opening), "name: "+folder)
	}
}
