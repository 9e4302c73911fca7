package gitroot

import (
	"regexp"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// negatedClass matches git's [!a], which the library knows only as [^a].
var negatedClass = regexp.MustCompile(`(^|[^\\])\[!`)

// IgnorePattern reads a line of the .gitignore in the folder that domain names.
func IgnorePattern(line string, domain []string) gitignore.Pattern {
	return gitignore.ParsePattern(negatedClass.ReplaceAllString(line, "$1[^"), domain)
}
