package rule

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// gitSubcommand parts git's own options from its subcommand and what follows.
func gitSubcommand(c command) (leading, rest command, err error) {
	_, rest, err = optionSyntax{valued: "Cc", long: "attr-source config-env git-dir namespace work-tree"}.split(c[1:])
	if err == nil && len(rest) > 0 && rest[0].redirect != "" {
		return nil, nil, nil
	}
	if err == nil && len(rest) > 0 && rest[0].unknown() {
		err = fmt.Errorf("git's subcommand, %s, is only known when it runs", rest[0].subject())
	}
	return c[1 : len(c)-len(rest)], rest, err
}

var messageOption = regexp.MustCompile(`^(-[anqsv]*m|--message)$`)

// isGitMessage reports whether the word at i is a commit's message or the like.
func isGitMessage(c command, i int) bool {
	_, rest, err := gitSubcommand(c)
	if err != nil || len(rest) == 0 || c[i].splits || !slices.Contains([]string{"commit", "merge", "notes", "stash", "tag"}, rest[0].text) {
		return false
	}
	return messageOption.MatchString(c[i-1].text) || strings.HasPrefix(c[i].text, "--message=")
}
