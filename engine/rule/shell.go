package rule

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These bound the work that one line can cause.
const (
	maxDepth = 12
	maxWords = 4096
)

// parseCommands finds every command that a line would run, however deeply it is
// nested or wrapped. It fails where that cannot be known without running the line.
func parseCommands(line string) ([]command, error) {
	var p shellParser
	p.script(word{text: line}, syntax.LangBash)
	if len(p.pending) > 0 {
		p.call(command{{text: ":"}}, nil)
	}
	return p.commands, p.err
}

// shellParser keeps the first fault that it meets.
type shellParser struct {
	commands []command
	// pending holds the redirections of a compound, which go with its first command.
	pending      command
	depth, words int
	err          error
}

func (p *shellParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *shellParser) script(code word, language syntax.LangVariant) {
	if code.dynamic {
		p.fail(fmt.Errorf("the script %q is only known when it runs", code.text))
	}
	// The parser passes over these, and the shell does not.
	if strings.ContainsAny(code.text, "\r\x00") {
		p.fail(errors.New("it holds a carriage return or a NUL"))
	}
	script, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(code.text), "")
	if err != nil {
		p.fail(fmt.Errorf("it is not valid shell (%w)", err))
		return
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok && p.err == nil {
			p.statement(statement)
		}
		return p.err == nil
	})
}

func (p *shellParser) statement(statement *syntax.Stmt) {
	files, err := redirections(statement)
	p.fail(err)
	var c command
	switch n := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		c, err = words(n.Args...)
		p.fail(err)
	case *syntax.DeclClause:
		c = command{{text: n.Variant.Value}}
		for _, assign := range n.Args {
			c = append(c, p.declared(assign)...)
		}
	default:
		p.pending = append(p.pending, files...)
		return
	}
	if len(c) == 0 && len(files) > 0 {
		c = command{{text: ":"}}
	}
	first := len(p.commands)
	p.call(c, hereText(statement))
	// What a wrapper runs inherits its files.
	for i := first; i < len(p.commands) && len(files) > 0 && p.err == nil; i++ {
		p.commands[i] = slices.Concat(p.commands[i], files)
		p.count(files)
	}
}

// declared reads one argument of export, declare and their like.
func (p *shellParser) declared(assign *syntax.Assign) command {
	if assign.Value == nil || assign.Index != nil || assign.Append {
		return command{{text: strings.TrimSpace(source(assign))}}
	}
	parts := assign.Value.Parts
	if assign.Name != nil {
		parts = append([]syntax.WordPart{&syntax.Lit{Value: assign.Name.Value + "="}}, parts...)
	}
	c, err := words(&syntax.Word{Parts: parts})
	p.fail(err)
	for i := range c {
		c[i].splits = c[i].splits && assign.Name == nil
	}
	return c
}

func (p *shellParser) count(c command) {
	if p.words += len(c); p.depth > maxDepth || p.words > maxWords {
		p.fail(errors.New("it is too long or too deeply nested"))
	}
}

// call records a command, and those that it runs in turn. input is its here-document, if it has one.
func (p *shellParser) call(c command, input *word) {
	if len(c) == 0 {
		return
	}
	p.depth++
	defer func() { p.depth-- }()
	p.count(c)
	if program := c[0]; program.dynamic || program.text != "[" && strings.ContainsAny(program.text, "$*?[") {
		p.fail(fmt.Errorf("the program %s is only known when it runs", program.text))
	}
	if p.err != nil {
		return
	}
	p.commands, p.pending = append(p.commands, slices.Concat(c, p.pending)), nil
	switch name := path.Base(c[0].text); name {
	case "sh", "dash", "ash":
		p.shell(c, input, syntax.LangPOSIX)
	case "bash", "zsh", "ksh":
		p.shell(c, input, syntax.LangBash)
	case "source", ".":
		p.scriptFile(name, operands(c), input, syntax.LangBash)
	case "eval":
		p.script(joined(operands(c)), syntax.LangBash)
	case "trap":
		if rest := operands(c); len(rest) > 1 && !strings.HasPrefix(rest[0].text, "-") {
			p.script(rest[0], syntax.LangBash)
		}
	case "alias", "hash":
		if slices.ContainsFunc(c[1:], func(w word) bool {
			return w.dynamic || strings.Contains(w.text, "=") || name == "hash" && strings.HasPrefix(w.text, "-") && strings.Contains(w.text, "p")
		}) {
			p.fail(fmt.Errorf("%s can make one command stand for another", name))
		}
	case "find":
		p.find(c)
	default:
		p.unwrap(name, c[1:], input)
	}
}

// operands returns the arguments of a built-in that takes no option but "--".
func operands(c command) command {
	if len(c) > 1 && c[1].text == "--" {
		return c[2:]
	}
	return c[1:]
}

func joined(c command) word {
	var whole word
	texts := make([]string, len(c))
	for i, w := range c {
		texts[i], whole.dynamic = w.text, whole.dynamic || w.dynamic
	}
	whole.text = strings.Join(texts, " ")
	return whole
}

func (p *shellParser) find(c command) {
	for i := 1; i < len(c); i++ {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, c[i].text) {
			continue
		}
		start := i + 1
		for i = start; i < len(c) && c[i].text != ";" && (c[i].text != "+" || c[i-1].text != "{}"); {
			i++
		}
		p.call(c[start:i].filled("{}"), nil)
	}
}

// shell looks into sh -c, and into a script that is given as a here-document.
func (p *shellParser) shell(c command, input *word, language syntax.LangVariant) {
	options, rest, err := optionSyntax{valued: "oO", long: "init-file rcfile", shell: true}.split(c[1:])
	p.fail(err)
	switch {
	case options.has("version", "help"):
	case options.has("c") && len(rest) > 0:
		p.script(rest[0], language)
	case options.has("s"):
		p.scriptFile(c[0].text, nil, input, language)
	case len(rest) > 0 && rest[0].dynamic && (rest[0].splits || len(rest) > 1 && !strings.Contains(rest[0].text, "/")):
		// It could turn out to be -c.
		p.fail(fmt.Errorf("what %s runs, %s, is only known when it runs", c[0].text, rest[0].text))
	default:
		p.scriptFile(c[0].text, rest, input, language)
	}
}

// scriptFile lets a file pass unread, like any other program. A script from a pipe cannot be seen.
func (p *shellParser) scriptFile(shell string, rest command, input *word, language syntax.LangVariant) {
	file := "/dev/stdin"
	if len(rest) > 0 {
		file = path.Clean(rest[0].text)
	}
	switch {
	case file == "/dev/stdin" && input != nil:
		p.script(*input, language)
	case strings.HasPrefix(file, "<(") || strings.Contains(file, "/proc/") || strings.Contains(file, "/dev/std") || strings.Contains(file, "/dev/fd/"):
		p.fail(fmt.Errorf("%s would read its commands from a pipe", shell))
	}
}
