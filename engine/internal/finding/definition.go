package finding

import (
	"regexp"
	"slices"
	"strings"
)

var (
	seeksDefinition = regexp.MustCompile(`(?i)\b(?:where|which)\b.*\bdefine[sd]\b`)
	name            = regexp.MustCompile(`\w{3,}`)
)

// Definition says which files define the name that a request asks after. A small model takes a use for the definition.
func Definition(request string, files []string, text func(path string) string) string {
	if !seeksDefinition.MatchString(request) {
		return ""
	}
	for _, sought := range name.FindAllString(request, 40) {
		defines := regexp.MustCompile(`(?m)^\s*(?:export |async )*(?:def|class|function|func|const|type) ` + sought + `\b`)
		if homes := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !defines.MatchString(text(file)) }); len(homes) > 0 && !slices.Contains(grammar, sought) {
			return sought + " is defined in " + strings.Join(homes, " and ") + "."
		}
	}
	return ""
}
