package plan

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// mended is a command with the slips put right that the workspace and the request give away.
func (s Scene) mended(command string) string {
	for _, mend := range []func(string) string{s.withQuotedPaths, s.withScriptFolder, s.withTrueSeparator, s.withTrueFields, s.withEveryImage, s.withoutBystanders, s.withOnlyMeant, s.untracking, s.inPlace, s.withHeader, wholeLine, withAlternatives, withoutTotal} {
		command = mend(command)
	}
	return command
}

var commaAwk = regexp.MustCompile(`^awk -F, ('[^']+' (\S+).*)$`)

// withTrueSeparator drops the examples' -F, for a file that has no comma.
func (s Scene) withTrueSeparator(command string) string {
	if m := commaAwk.FindStringSubmatch(command); m != nil && s.Text(m[2]) != "" && !strings.Contains(s.Text(m[2]), ",") {
		return "awk " + m[1]
	}
	return command
}

var (
	sorts     = regexp.MustCompile(`^sort (?:-\S+ )*([\w./-]+)(?: \| uniq)?$`)
	wantsSeen = regexp.MustCompile(`(?i)\b(?:show|print|tell|list|display|give|what|which|who|how|not|don['’]t|without|leave|into|to|as)\b`)
	sameFile  = regexp.MustCompile(`(?i)\bin.place\b|\bsame file\b`)
)

// inPlace keeps what a sort prints, where the user wanted the file sorted.
func (s Scene) inPlace(command string) string {
	if m := sorts.FindStringSubmatch(command); m != nil && (sameFile.MatchString(s.Asked) || !wantsSeen.MatchString(s.Asked)) && strings.Contains(s.Asked, m[1]) {
		return command + " > " + m[1]
	}
	return command
}

var (
	imageGlob = regexp.MustCompile(`(?i) ([\w./-]*/)?\*\.(?:jpe?g|png|gif|webp|heic|bmp|svg)(?: \S*\*\.\w+)*`)
	imageFile = regexp.MustCompile(`(?i)\.(?:jpe?g|png|gif|webp|heic|bmp|svg)$`)
	images    = regexp.MustCompile(`(?i)\bthe (?:images|image files|pictures|photos)\b`)
	imageKind = regexp.MustCompile(`(?i)\b(?:jpe?g|png|gif|webp|heic|bmp|svg)s?\b`)
)

// withEveryImage gives "the images" each extension that they have. A small model names one.
func (s Scene) withEveryImage(command string) string {
	m := imageGlob.FindStringSubmatch(command)
	if m == nil || !images.MatchString(s.Asked) || imageKind.MatchString(s.Asked) || !strings.Contains(" "+command, " mv ") && !strings.Contains(" "+command, " cp ") {
		return command
	}
	globs := ""
	for _, file := range s.Files {
		if glob := " " + m[1] + "*" + path.Ext(file); path.Dir(file) == path.Clean(m[1]) && imageFile.MatchString(file) && !strings.Contains(globs, glob) {
			globs += glob
		}
	}
	return strings.Replace(command, m[0], cmp.Or(globs, m[0]), 1)
}

var (
	awkOnFile = regexp.MustCompile(`^awk (-F, )?'[^']+' ([\w./-]+)`)
	fieldTest = regexp.MustCompile(`\$(\d+) ?== ?"([^"]+)"`)
)

// withTrueFields points a test at the field that has its value, spelled as it is there.
func (s Scene) withTrueFields(command string) string {
	m := awkOnFile.FindStringSubmatch(command)
	if m == nil {
		return command
	}
	text := s.Text(m[2])
	return fieldTest.ReplaceAllStringFunc(command, func(test string) string {
		written, found := fieldTest.FindStringSubmatch(test), map[string]bool{}
		for line := range strings.Lines(text) {
			fields := strings.Fields(line)
			if m[1] != "" {
				fields = strings.Split(strings.TrimSpace(line), ",")
			}
			for i, field := range fields {
				if field == written[2] && fmt.Sprint(i+1) == written[1] {
					return test
				}
				if (strings.EqualFold(field, written[2]) || strings.HasSuffix(field, "="+written[2]) || strings.Trim(field, "[]():,") == written[2]) && !strings.ContainsAny(field, `"'\`) {
					found[fmt.Sprintf(`$%d=="%s"`, i+1, field)] = fmt.Sprint(i+1) == written[1]
				}
			}
		}
		for _, mended := range slices.Sorted(maps.Keys(found)) {
			if sameColumn := found[mended]; sameColumn || len(found) == 1 {
				return mended
			}
		}
		return test
	})
}

func (s Scene) withQuotedPaths(command string) string {
	for _, file := range s.Files {
		if strings.Contains(file, " ") && !strings.ContainsAny(command, `"'`) {
			command = strings.ReplaceAll(command, " "+file, " "+quote(file))
		}
	}
	return command
}

var (
	picksRows = regexp.MustCompile(`^(awk -F\S+ )'(?:NR ?> ?1 && )?([^{}']+?)(?: ?\{ ?print(?: \$0)? ?\})?'( \S+\.[ct]sv > \S+\.[ct]sv)$`)
	headless  = regexp.MustCompile(`(?i)\b(?:no|without(?: the| a)?) header`)
	trimsOne  = regexp.MustCompile(`^([^>]*\| (?:head|tail) -(?:n ?)?1) \| (?:awk|cut|sed) [^>]*$`)
)

// withHeader keeps a table's header above the rows that go to another table.
func (s Scene) withHeader(command string) string {
	if m := picksRows.FindStringSubmatch(command); m != nil && !strings.Contains(m[2], "NR") && !headless.MatchString(s.Asked) {
		return m[1] + "'NR==1 || (" + m[2] + ")'" + m[3]
	}
	return command
}

// wholeLine leaves the one line that a command finds uncut. A small model reads a line better than it cuts one.
func wholeLine(command string) string { return trimsOne.ReplaceAllString(command, "$1") }

var plainGrep = regexp.MustCompile(`\bgrep((?: -[a-z]+)* ['"][\w .-]+(?:\|[\w .-]+)+['"])`)

// withAlternatives makes a bar in grep's pattern mean "or".
func withAlternatives(command string) string { return plainGrep.ReplaceAllString(command, "grep -E$1") }

var ranksCounts = regexp.MustCompile(`(\bwc -[clw] [^|<]+)(\| *sort )`)

// withoutTotal keeps wc's total from ranking as the largest file.
func withoutTotal(command string) string {
	return ranksCounts.ReplaceAllString(command, "$1| grep -v ' total$$' $2")
}

func (s Scene) withScriptFolder(command string) string {
	if m := runsScript.FindStringSubmatch(command); m != nil && s.find(m[1]) != m[1] && !strings.Contains(s.Asked, command) {
		return strings.Replace(command, m[1], quote(s.find(m[1])), 1)
	}
	return command
}
