package builtin

import (
	"path/filepath"
	"slices"
	"strings"

	"cinch/engine/harness"
)

// interpreter holds the flags that decide which word is the script.
type interpreter struct {
	// inline flags give the code itself, so that a file after them is only data. valued ones take the next word.
	inline, valued string
}

func interpreterOf(word string) (interpreter, bool) {
	switch strings.TrimRight(filepath.Base(word), "0123456789.") {
	case "sh", "bash", "zsh":
		return interpreter{inline: "-c", valued: "-o -O"}, true
	case "python":
		return interpreter{inline: "-c -m", valued: "-W -X"}, true
	case "node":
		return interpreter{inline: "-e -p --eval --print", valued: "-r --require --import --loader"}, true
	case "ruby":
		return interpreter{inline: "-e", valued: "-I -r"}, true
	case "perl":
		return interpreter{inline: "-e -E", valued: "-I"}, true
	}
	return interpreter{}, false
}

// script is empty if the interpreter is given none.
func (in interpreter) script(args []string) string {
	for i := 0; i < len(args); i++ {
		flag := args[i]
		if !strings.HasPrefix(flag, "-") {
			return flag
		}
		// In a cluster such as -euo, only the last letter can take the next word.
		if len(flag) <= len("-euxo") && !strings.HasPrefix(flag, "--") {
			flag = "-" + flag[len(flag)-1:]
		}
		if slices.Contains(strings.Fields(in.inline), flag) {
			return ""
		}
		if slices.Contains(strings.Fields(in.valued), flag) {
			i++
		}
	}
	return ""
}

// scriptOf is the program of a tool that is not a skill's, or what an interpreter is given to run.
func (c Config) scriptOf(own *harness.Harness, declared harness.Tool) string {
	for i, word := range declared.Run {
		if in, ok := interpreterOf(word); ok {
			return c.beside(own, in.script(declared.Run[i+1:]))
		}
		if program := c.beside(own, word); i == 0 && program != "" && strings.Contains(word, "/") {
			return program
		}
	}
	return ""
}
