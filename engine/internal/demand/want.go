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
	exception = regexp.MustCompile(`(?i)\b(?:but|except|without|not|leave|leaving|keep|keeping|so that|because|since (?:it|they|we|i|that|there)|using|based on|according to|like)\b`)
	newValue  = regexp.MustCompile(`(?i)\bto ("[^"]+"|[\w-]*[\d.][\w.-]*\w|\d)`)
	pronoun   = regexp.MustCompile(`(?i)\b(?:this|these|following|below)\b|:`)
	wish      = regexp.MustCompile(`(?i)^(?:i|we)(?: need| want|['’]d like| would like) (?:an?|the) `)
	wholesale = regexp.MustCompile(`(?i)\b(?:contents?|everything|whole|entire|all (?:the |of the )?(?:lines|text))\b`)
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
		case role == object && (lower == "up" || lower == "rid" || lower == "copy" || lower == "backup" || lower == "of"):
		case named && strings.HasPrefix(text[at[1]:], "'s"):
			found, role = append(found, mention{name, "of", exists(name)}), ""
		case slices.Contains([]string{"the", "a", "an", "new", "empty", "file", "files", "folder", "directory", "both", "each"}, lower):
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
func wantsOf(text string, act Act, named []mention, objects []string) (wants []event.Want) {
	edited := paths(named, present, object, "in", "inside", "to", "of", "from", "into")
	isFile := func(m mention) bool { return IsFileName(m.path) }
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
		targets = paths(named, isFile, "into", "to", "as", "called", "named")
	case act == Compute || act == Work || act == Look:
		targets = paths(named, isFile, "into")
	case act == Unknown && wish.MatchString(text):
		targets = paths(named, absent, "into", "in", "to", "as", "called", "named")
	case act == Edit || act == Append || act == Delete || act == Move:
		if within := paths(named, present, "in", "inside", "of", "from"); len(within) > 0 && act != Edit && act != Append {
			edited = within
		} else if act == Delete {
			edited = nil
		}
		targets = slices.DeleteFunc(edited, func(name string) bool { return !IsFileName(name) && name == strings.ToLower(name) })
	}
	for _, name := range targets {
		edits := act >= Append && act != Copy && !wholesale.MatchString(unquoted(text))
		wants = append(wants, event.Want{Path: name, Edits: edits, Appends: edits && act == Append})
	}
	if act == Edit && len(wants) == 1 {
		wants[0].Holds = newValues(text, wants[0].Path)
	}
	// Where a fault is mended, or which files "every script" means, is for the model to find.
	vague := !slices.ContainsFunc(named, isFile) && onDisk.MatchString(unquoted(text)) && !pronoun.MatchString(unquoted(text))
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
