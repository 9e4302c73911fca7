package rule

import (
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// word is a program or an argument, with quotes removed. A part of it
// that is known only when the shell runs keeps its source text.
type word struct {
	text    string
	dynamic bool
	// splits is set when it may become several words.
	splits bool
	// fed stands for the arguments that xargs adds. No rule sees it.
	fed bool
	// holes are the parts of text that are replaced when it runs. globs is set if the names of files may replace it.
	holes []string
	globs bool
	// redirect is the operator, for the file of a redirection. That is no argument unless it is folded in.
	redirect string
	folded   bool
	// unwritten is set for a guess that is left out of the command's text.
	unwritten bool
}

func (w word) unknown() bool { return w.dynamic || w.globs }

func (w word) isArgument() bool { return !w.fed && (w.redirect == "" || w.folded) }

// subject names the word in a sentence.
func (w word) subject() string {
	if w.fed {
		return "a word " + w.text
	}
	return w.text
}

// knownEnds returns what an unknown word starts and ends with in any case.
func (w word) knownEnds() (prefix, suffix string) {
	from, to, holes := len(w.text), 0, w.holes
	if w.globs {
		holes = slices.Concat(holes, []string{"*", "?", "[", "]"})
	}
	for _, hole := range holes {
		if i := strings.Index(w.text, hole); i >= 0 {
			from, to = min(from, i), max(to, strings.LastIndex(w.text, hole)+len(hole))
		}
	}
	if from > to {
		return "", ""
	}
	return w.text[:from], w.text[to:]
}

// command is a program, its arguments, and then the files of its redirections.
type command []word

// name drops a folder outside the current one, so that /bin/rm is rm and ./gradlew stays.
func (c command) name() string {
	if clean := path.Clean(c[0].text); path.IsAbs(clean) || strings.HasPrefix(clean, "../") || strings.HasPrefix(clean, "~") {
		return path.Base(clean)
	}
	return c[0].text
}

func (c command) args() []string {
	args := []string{}
	for _, w := range c[1:] {
		if w.isArgument() {
			args = append(args, w.text)
		}
	}
	return args
}

func (c command) text() string {
	texts := []string{c.name()}
	for _, w := range c[1:] {
		if w.isArgument() && !w.unwritten {
			texts = append(texts, strings.TrimPrefix(w.redirect+" ", " ")+w.text)
		}
	}
	return strings.Join(texts, " ")
}

// fact is the command as CEL sees it.
func (c command) fact() map[string]any {
	return map[string]any{"name": c.name(), "args": c.args(), "text": c.text(), "reads": c.files("<"), "writes": c.files(">")}
}

// filled marks the words in which xargs or find replace a placeholder.
func (c command) filled(placeholder string) command {
	c = slices.Clone(c)
	for i := range c {
		if strings.Contains(c[i].text, placeholder) {
			c[i].dynamic, c[i].holes = true, append(slices.Clone(c[i].holes), placeholder)
		}
	}
	return c
}

// words removes quotes and expands braces, as the shell would.
func words(nodes ...*syntax.Word) (command, error) {
	var c command
	for _, node := range nodes {
		var w word
		parts := w.freeze(node.Parts, false)
		if first, ok := node.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~") {
			// An empty quote in front keeps the tilde as it was written.
			parts = slices.Insert(parts, 0, syntax.WordPart(&syntax.SglQuoted{}))
		}
		for field, err := range expand.FieldsSeq(&expand.Config{}, &syntax.Word{Parts: parts}) {
			if err != nil || len(c) == maxWords {
				return nil, errors.New("it expands to too many words")
			}
			// An empty word that was not quoted, as from {,}, is no word.
			if w.text = field; field != "" || node.Lit() == "" {
				c = append(c, w)
			}
		}
	}
	return c, nil
}

// freeze turns each expansion into its source text, and notes in w that there was one.
func (w *word) freeze(parts []syntax.WordPart, quoted bool) []syntax.WordPart {
	frozen := slices.Clone(parts)
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
		case *syntax.Lit:
			w.globs = w.globs || !quoted && strings.ContainsAny(part.Value, "*?[")
		case *syntax.DblQuoted:
			frozen[i] = &syntax.DblQuoted{Parts: w.freeze(part.Parts, true)}
		default:
			text := source(part)
			_, parameter := part.(*syntax.ParamExp)
			w.dynamic, w.splits = true, w.splits || !quoted || parameter && strings.Contains(text, "@")
			frozen[i], w.holes = &syntax.SglQuoted{Value: text}, append(w.holes, text)
		}
	}
	return frozen
}

func source(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, node) // A builder takes every write.
	return text.String()
}

// hereText returns the here-document or here-string that a statement reads, or nil if it reads anything else.
func hereText(statement *syntax.Stmt) *word {
	var input *word
	for _, r := range statement.Redirs {
		if r.N != nil && r.N.Value != "0" || r.N == nil && !strings.HasPrefix(r.Op.String(), "<") {
			continue
		}
		input = &word{}
		var err error
		switch {
		case r.Op == syntax.WordHdoc:
			input.text, err = expand.Literal(&expand.Config{}, &syntax.Word{Parts: input.freeze(r.Word.Parts, true)})
		case r.Hdoc == nil:
			input = nil
		case strings.ContainsAny(source(r.Word), `'"\`):
			input.text = r.Hdoc.Lit()
		default:
			input.text, err = expand.Document(&expand.Config{}, &syntax.Word{Parts: input.freeze(r.Hdoc.Parts, true)})
		}
		if err != nil {
			return nil
		}
	}
	return input
}
