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
	return p.commands, p.err
}

// shellParser keeps the first fault that it meets.
type shellParser struct {
	commands     []command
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
	switch n := statement.Cmd.(type) {
	case *syntax.CallExpr:
		c, err := words(n.Args...)
		p.fail(err)
		p.call(c, hereText(statement))
	case *syntax.DeclClause:
		c := command{{text: n.Variant.Value}}
		for _, assign := range n.Args {
			c = append(c, p.declared(assign)...)
		}
		p.call(c, nil)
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
	return c
}

// call records a command, and those that it runs in turn. input is its here-document, if it has one.
func (p *shellParser) call(c command, input *word) {
	if len(c) == 0 {
		return
	}
	p.depth, p.words = p.depth+1, p.words+len(c)
	defer func() { p.depth-- }()
	switch program := c[0]; {
	case p.depth > maxDepth || p.words > maxWords:
		p.fail(errors.New("it is too long or too deeply nested"))
	case program.dynamic || program.text != "[" && strings.ContainsAny(program.text, "$*?["):
		p.fail(fmt.Errorf("the program %s is only known when it runs", program.text))
	}
	if p.err != nil {
		return
	}
	p.commands = append(p.commands, c)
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
