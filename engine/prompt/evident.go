package prompt

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	executable = regexp.MustCompile(`(?i)\bexecutable\b|\bpermission denied\b`)
	unmakes    = regexp.MustCompile(`(?i)\b(?:non-?|not |no longer )(?:be )?executable|\bremove\b`)
	newName    = regexp.MustCompile(`(?i)\b(?:call|name) (?:it|that|the \w+) ([\w./-]+\.\w+)`)
	joinsInto  = regexp.MustCompile(`(?i)\b(?:combine|merge|concatenate|join)\b.*?\b(?:into|as|to) (?:\w+ ){0,4}?([\w./-]+\.csv)`)
	lastCommit = regexp.MustCompile(`(?i)\b(?:what|who|when|which|show)\b.*\b(?:(?:last|latest|most recent) commit|(?:commit|who) last (?:touched|changed|modified|edited))\b`)
	oneHeader  = regexp.MustCompile(`(?i)\bheader`)
)

// Evident is the command that a request comes to, where a small model was seen to reach for another. It is empty for most.
// named holds the files that the request names, and made is the file that the task before it created last.
func Evident(request string, named []string, made string, files func() []string) string {
	if len(named) == 1 && executable.MatchString(request) && !unmakes.MatchString(request) {
		return "chmod +x " + shellWords(named[0])
	}
	if command := Lookup(request, named); command != "" {
		return command
	}
	if m := newName.FindStringSubmatch(request); m != nil && made != "" && len(named) == 0 {
		return "mv " + shellWords(made, path.Join(path.Dir(made), path.Base(m[1])))
	}
	if m := joinsInto.FindStringSubmatch(request); m != nil && oneHeader.MatchString(request) {
		tables := slices.DeleteFunc(files(), func(file string) bool {
			return path.Ext(file) != ".csv" || file == m[1] || !strings.Contains(request, path.Base(file)) && (len(named) > 0 || !strings.Contains(request, " "+path.Dir(file)))
		})
		// Those that it names go in its order, and months in theirs.
		slices.SortStableFunc(tables, func(a, b string) int {
			return cmp.Or(strings.Index(request, path.Base(a))-strings.Index(request, path.Base(b)), month(a)-month(b))
		})
		if len(tables) > 1 && len(tables) <= 12 {
			return "awk 'NR==1 || FNR>1' " + shellWords(tables...) + " > " + shellWords(m[1])
		}
	}
	return ""
}

// Lookup is the command, which changes nothing, for a question that no file answers. It is empty for most.
func Lookup(request string, named []string) string {
	switch {
	case !lastCommit.MatchString(request):
		return ""
	case len(named) > 0:
		return "git log -1 -- " + shellWords(named...)
	}
	return "git log -1 --stat"
}

func month(file string) int {
	return slices.IndexFunc(strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"), func(name string) bool {
		return strings.HasPrefix(strings.ToLower(path.Base(file)), name)
	})
}
