package rule

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// command is a program and its arguments, with quotes removed. A word that
// is known only when the shell runs keeps its source text.
type command []string

// name drops the folder, so that /bin/rm is rm.
func (c command) name() string {
	if path.IsAbs(c[0]) {
		return path.Base(c[0])
	}
	return c[0]
}

func (c command) first() string { return strings.Join(c[:min(len(c), 1)], "") }

func (c command) text() string { return strings.Join(append([]string{c.name()}, c[1:]...), " ") }

// parseCommands finds every command that a line would run, however deeply it is
// nested or wrapped. It fails where that cannot be known without running the line.
func parseCommands(line string) ([]command, error) {
	var p shellParser
	p.line(line)
	return p.commands, p.err
}

type shellParser struct {
	commands []command
	depth    int
	err      error
}

func (p *shellParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *shellParser) line(source string) {
	const maxDepth = 8
	script, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if p.depth++; err != nil || p.depth > maxDepth {
		p.fail(errors.Join(err, errors.New("it is not shell that can be parsed")))
		return
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CallExpr:
			if len(n.Args) > 0 {
				p.call(words(source, n.Args))
			}
		case *syntax.DeclClause:
			p.commands = append(p.commands, strings.Fields(source[n.Pos().Offset():n.End().Offset()]))
		}
		return true
	})
	p.depth--
}

func words(source string, nodes []*syntax.Word) command {
	var c command
	for _, node := range nodes {
		fixed := true
		syntax.Walk(node, func(part syntax.Node) bool {
			switch part.(type) {
			case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst, *syntax.ExtGlob:
				fixed = false
			}
			return fixed
		})
		written := source[node.Pos().Offset():node.End().Offset()]
		if !fixed || strings.HasPrefix(written, "~") {
			c = append(c, written)
		} else if fields, err := expand.Fields(nil, node); err == nil {
			c = append(c, fields...)
		} else {
			c = append(c, written)
		}
	}
	return c
}

// wrappers run the command that follows their options. The letters are those of the options that take a value.
var wrappers = map[string]string{
	"env": "uC", "sudo": "ugpCDhRT", "doas": "uC", "command": "", "builtin": "", "exec": "a", "nohup": "", "setsid": "", "time": "fo",
	"nice": "n", "ionice": "cn", "timeout": "sk", "stdbuf": "ioe", "xargs": "aEdILnPs", "busybox": "", "watch": "n",
}

func (p *shellParser) call(c command) {
	if len(c) == 0 {
		return
	}
	if c[0] != "[" && strings.ContainsAny(c[0], "$`*?[{") {
		p.fail(fmt.Errorf("the program %s is only known when it runs", c[0]))
	}
	p.commands = append(p.commands, c)
	name := path.Base(c[0])
	valued, wraps := wrappers[name]
	switch {
	case name == "env" && slices.ContainsFunc(c, func(w string) bool { return strings.HasPrefix(w, "-S") || strings.HasPrefix(w, "--split") }), name == "alias", name == "hash" && len(c) > 1:
		p.fail(fmt.Errorf("%s can make one command stand for another", name))
	case name == "command" && len(c) > 1 && strings.EqualFold(c[1], "-v"):
	case name == "watch":
		p.line(strings.Join(wrapped(c[1:], valued), " "))
	case wraps:
		p.call(wrapped(c[1:], valued))
	case name == "eval":
		p.line(strings.Join(c[1:], " "))
	case name == "trap" && len(c) > 2:
		p.line(wrapped(c[1:len(c)-1], "").first())
	case name == "find":
		for i, word := range c {
			if slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, word) {
				p.call(c[i+1:])
			}
		}
	case slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "ash", "source", "."}, name):
		p.shell(c)
	}
}

var optionLike = regexp.MustCompile(`^(-|\w+=|[\d.]+[smhd]?$)`)

// wrapped skips a wrapper's options, assignments and durations.
func wrapped(c command, valued string) command {
	for len(c) > 1 && optionLike.MatchString(c[0]) {
		if len(c[0]) == 2 && c[0][0] == '-' && strings.Contains(valued, c[0][1:]) {
			c = c[1:]
		}
		c = c[1:]
	}
	if len(c) == 1 && strings.HasPrefix(c[0], "-") {
		return nil
	}
	return c
}

// shell looks into sh -c. A script file is one command, like any program; a script from a pipe cannot be seen.
func (p *shellParser) shell(c command) {
	inline := slices.IndexFunc(c, regexp.MustCompile(`^-[a-z]*c[a-z]*$`).MatchString)
	operands := slices.DeleteFunc(slices.Clone(c[max(inline, 0)+1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	switch {
	case len(operands) == 0 || slices.Contains(c, "-s") || inline < 0 && regexp.MustCompile(`^(<\(|/dev/|/proc/)`).MatchString(operands[0]):
		p.fail(fmt.Errorf("%s would read its commands from a pipe", c[0]))
	case inline >= 0:
		p.line(operands[0])
	}
}
