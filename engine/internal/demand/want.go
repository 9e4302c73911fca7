package demand

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cinch/engine/event"
)

var (
	word     = regexp.MustCompile(quotation.String() + `|[\pL\pN_.+~/-]+|,`)
	fileName = regexp.MustCompile(`^[\pL\pN_./-]*[\pL\pN_]\.[A-Za-z]\w{0,7}$`)
	// Products and sites are spelled like files.
	notAFile  = regexp.MustCompile(`^[A-Z][a-z]+\.js$|\.(?:com|org|net|io|dev|ai)$|^(?:e\.g|i\.e)$`)
	exception = regexp.MustCompile(`(?i)\b(?:but|except|without|not|leave|leaving|keep|keeping|so that|because|since|using|based on|according to|like)\b`)
	newValue  = regexp.MustCompile(`(?i)\bto ("[^"]+"|[\w-]*[\d.][\w.-]*\w|\d)`)
	pronoun   = regexp.MustCompile(`(?i)\b(?:this|these|following|below)\b|:`)
	onDisk    = regexp.MustCompile(`(?i)\b(?:files?|folders?|director(?:y|ies)|scripts?|originals?)\b`)
)

// mention is a path in a clause. role is the word that governs it, or object after the verb itself.
type mention struct {
	path, role string
	exists     bool
}

const object = "object"

// IsFileName reports whether a word is spelled like a file of the workspace.
func IsFileName(word string) bool {
	return fileName.MatchString(word) && !notAFile.MatchString(word) && filepath.IsLocal(word)
}

func mentions(text string, exists func(string) bool) (found []mention) {
	role, listed := "", ""
	verb := len(preamble.FindString(text))
	for _, at := range word.FindAllStringIndex(text, -1) {
		written := text[at[0]:at[1]]
		name := path.Clean(strings.TrimRight(strings.Trim(written, "\"'`“”"), "."))
		// What is in double quotes is text, unless it is a file already or the verb's object.
		named := IsFileName(name) && (written[0] != '"' || role == object || role == "called" || role == "named")
		switch lower := strings.ToLower(written); {
		case at[0] == verb:
			role = object
		case slices.Contains([]string{"the", "a", "an", "new", "empty", "file", "files", "both", "each"}, lower):
		case lower == "," || lower == "and":
			role = listed
		case named || name != "." && filepath.IsLocal(name) && role != "" && exists(name):
			found, listed = append(found, mention{name, role, exists(name)}), role
			role = ""
		default:
			role = lower
		}
	}
	return found
}

func paths(named []mention, fits func(mention) bool, roles ...string) (found []string) {
	for _, m := range named {
		if slices.Contains(roles, m.role) && fits(m) && !slices.Contains(found, m.path) {
			found = append(found, m.path)
		}
	}
	return found
}

func present(m mention) bool { return m.exists }
func absent(m mention) bool  { return !m.exists }
func either(mention) bool    { return true }

// wantsOf lists the changes that one clause cannot be done without.
func wantsOf(text string, act Act, exists func(string) bool) (wants []event.Want) {
	if cut := exception.FindStringIndex(unquoted(text)); cut != nil {
		text = text[:cut[0]]
	}
	named := mentions(text, exists)
	objects, edited := paths(named, present, object), paths(named, present, object, "in", "to", "of", "from", "into")
	var targets []string
	switch {
	case act == Folder:
		return []event.Want{{Path: folderName(text)}}
	case (act == Delete || act == Move) && len(objects) > 0:
		for _, name := range objects {
			wants = append(wants, event.Want{Path: name, Gone: true})
		}
		return wants
	case act == Create:
		targets = append(paths(named, absent, object, "in", "as", "called", "named"), paths(named, either, "into", "to")...)
	case act == Copy:
		targets = paths(named, func(m mention) bool { return IsFileName(m.path) }, "into", "to", "as")
	case act == Compute || act == Work || act == Look:
		targets = paths(named, func(m mention) bool { return IsFileName(m.path) }, "into")
	case act == Edit || act == Append || act == Delete || act == Move:
		targets = slices.DeleteFunc(edited, func(name string) bool { return !IsFileName(name) && name == strings.ToLower(name) })
	}
	for _, name := range targets {
		wants = append(wants, event.Want{Path: name})
	}
	if act == Edit && len(wants) == 1 {
		wants[0].Holds = newValues(text, wants[0].Path)
	}
	// Where a fault is mended, or which files "every script" means, is for the model to find.
	vague := len(named) == 0 && onDisk.MatchString(unquoted(text)) && !pronoun.MatchString(unquoted(text))
	if len(wants) == 0 && act > Folder && (vague || act == Mend && len(edited) > 0) {
		return []event.Want{{}}
	}
	return wants
}

func folderName(text string) string {
	match := regexp.MustCompile(`(?i)\b(?:called|named) ["'` + "`" + `]?([\w./-]*\w)`).FindStringSubmatch(text)
	if match == nil || !filepath.IsLocal(match[1]) {
		return ""
	}
	return path.Clean(match[1])
}

func newValues(text, target string) (values []string) {
	for _, match := range newValue.FindAllStringSubmatch(text, -1) {
		if value := strings.Trim(match[1], `"`); value != target {
			values = append(values, value)
		}
	}
	return values
}

// Missing lists the files that a request takes for granted, and that are not there.
func Missing(request string, exists func(path string) bool) (missing []string) {
	var made []string
	for _, c := range clauses(request[:min(len(request), maxBytes)]) {
		text, roles := request[c.from:c.to], []string{object, "in", "of", "from"}
		for _, want := range wantsOf(text, c.act, exists) {
			made = append(made, want.Path)
		}
		if c.act == Append {
			roles = []string{"to", "of"}
		}
		if c.act != Unknown && c.act != Create && c.act != Folder {
			missing = append(missing, paths(mentions(text, exists), func(m mention) bool { return !m.exists && !slices.Contains(made, m.path) }, roles...)...)
		}
	}
	return missing
}
