package rule

import (
	"slices"
	"strings"
)

// Victims lists the paths and globs that a line would evidently remove, move or overwrite.
// It is empty for a line that cannot be read, or that changes its folder.
func Victims(line string) (victims []string) {
	commands, err := parseCommands(line)
	if err != nil || slices.ContainsFunc(commands, func(c command) bool { return c.name() == "cd" }) {
		return nil
	}
	for _, c := range commands {
		operands := slices.DeleteFunc(c.args(), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		inPlace := slices.ContainsFunc(c.args(), func(arg string) bool { return strings.HasPrefix(arg, "-i") })
		switch name := c.name(); {
		case len(operands) == 0:
		case name == "cp":
			victims = append(victims, operands[len(operands)-1])
		case slices.Contains([]string{"rm", "unlink", "mv", "truncate", "tee"}, name), name == "sed" && inPlace:
			victims = append(victims, operands...)
		}
		victims = append(victims, c.files(">")...)
	}
	return victims
}
