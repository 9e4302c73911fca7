package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper is a program that runs the command after its own arguments.
type wrapper struct {
	optionSyntax
	// operands counts the words between its options and the command.
	operands int
	// opaque lists the options with which it makes up the command itself, and idle those with which it runs none.
	opaque, idle string
}

var wrappers = map[string]wrapper{
	"builtin": {},
	"busybox": {},
	"chroot":  {optionSyntax: optionSyntax{long: "groups userspec"}, operands: 1},
	"command": {idle: "v V"},
	"doas":    {optionSyntax: optionSyntax{valued: "uC"}, opaque: "s"},
	"env":     {optionSyntax: optionSyntax{valued: "auCPS", long: "argv0 chdir split-string unset"}, opaque: "S split-string"},
	"exec":    {optionSyntax: optionSyntax{valued: "a"}},
	"flock":   {optionSyntax: optionSyntax{valued: "wE", long: "conflict-exit-code timeout wait"}, operands: 1},
	"ionice":  {optionSyntax: optionSyntax{valued: "cn", long: "class classdata"}},
	"nice":    {optionSyntax: optionSyntax{valued: "n", long: "adjustment"}},
	"nohup":   {},
	"setsid":  {},
	"stdbuf":  {optionSyntax: optionSyntax{valued: "ioe", long: "error input output"}},
	"sudo": {
		optionSyntax: optionSyntax{valued: "ughprtCDRTU", long: "chdir chroot close-from command-timeout group host other-user prompt role type user"},
		opaque:       "s i shell login",
	},
	"taskset": {operands: 1},
	"time":    {optionSyntax: optionSyntax{valued: "fo", long: "format output"}},
	"timeout": {optionSyntax: optionSyntax{valued: "sk", long: "kill-after signal"}, operands: 1},
	"watch":   {optionSyntax: optionSyntax{valued: "nq", attached: "d", long: "equexit interval"}},
	"xargs":   {optionSyntax: optionSyntax{valued: "adnsEIJLPRS", attached: "eil", long: "arg-file delimiter max-args max-chars max-procs process-slot-var"}},
}

// unwrap goes on to the command that a wrapper runs.
func (p *shellParser) unwrap(name string, args command, input *word) {
	w, wraps := wrappers[name]
	if !wraps {
		return
	}
	options, rest, err := w.split(args)
	p.fail(err)
	for skip := w.operands; len(rest) > 0 && (skip > 0 || (name == "env" || name == "sudo") && strings.Contains(rest[0].text, "=")); skip-- {
		p.fail(single(rest[0]))
		rest = rest[1:]
	}
	switch {
	case options.has(strings.Fields(w.idle)...):
	case options.has(strings.Fields(w.opaque)...):
		p.fail(fmt.Errorf("with these options, what %s runs is only known when it runs", name))
	case len(rest) == 0:
	case name == "flock" && len(rest) > 1 && (rest[0].text == "-c" || rest[0].text == "--command"):
		p.script(rest[1], syntax.LangBash)
	case name == "watch" && !options.has("x", "exec"):
		p.script(joined(rest), syntax.LangPOSIX)
	case name == "xargs" && options.has("I", "J", "i", "replace"):
		p.call(rest.filled(cmp.Or(options["I"], options["J"], options["i"], options["replace"], "{}")), nil)
	case name == "xargs":
		p.call(append(slices.Clone(rest), word{text: "that xargs reads", dynamic: true, splits: true, fed: true}), nil)
	default:
		p.call(rest, input)
	}
}
