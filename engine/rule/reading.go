package rule

import (
	"fmt"
	"slices"
	"strings"
)

// maxReadings bounds the guesses for one line.
const maxReadings = 2000

// anyWord stands for a word that no rule spells.
const anyWord = "…"

// reading is another way to take a command, under which a rule must hold too.
type reading struct {
	command
	// doubt says which guess it rests on, if any.
	doubt string
}

// readings returns what else a command amounts to: itself without git's own options, with the files
// of its redirections as arguments, and with the rule's words in place of those that are not known yet.
func (v vocabulary) readings(c command) ([]reading, error) {
	shapes, named := []command{c}, v.names(c.name())
	if c.name() == "git" {
		leading, rest, err := gitSubcommand(c)
		switch {
		case err != nil && named:
			return nil, err
		case err != nil:
			named = true
		case len(rest) > 0 && len(leading) > 0 && !slices.ContainsFunc(leading, func(w word) bool { return v.names(w.text) }):
			shapes = append(shapes, slices.Concat(c[:1], rest))
		}
	}
	if slices.ContainsFunc(c, func(w word) bool { return w.redirect != "" }) {
		shapes = append(shapes, c.folded())
	}
	var all []reading
	for _, shape := range shapes {
		guessed, err := v.guess(shape, named)
		if err != nil {
			return nil, err
		}
		all = append(all, guessed...)
	}
	// The first is the command as it was written.
	return all[1:], nil
}

// guess returns the command, and then each combination of values for its unknown words.
func (v vocabulary) guess(c command, named bool) ([]reading, error) {
	all := []reading{{command: c}}
	// Backwards, since a word may become none or several.
	for i, w := range slices.Backward(c) {
		if i == 0 || !w.unknown() || w.redirect == "" && c.onlyPrints(i, named) {
			continue
		}
		// To a rule that searches the text for one program, any $x after another would look like a match.
		inText := named || w.redirect != ""
		if !inText && !v.reads("args") {
			continue
		}
		values := v.values(w, c.name(), inText)
		if len(all)*(1+len(values)) > maxReadings {
			return nil, fmt.Errorf("too many words of %s are only known when it runs", c.name())
		}
		for _, known := range all {
			for _, value := range values {
				doubt := fmt.Sprintf("%s is only known when it runs, and could be %q", w.subject(), joined(value).text)
				all = append(all, reading{slices.Concat(known.command[:i], value, known.command[i+1:]), doubt})
			}
		}
	}
	return all, nil
}

// values lists what an unknown word could become that the rule might mind.
func (v vocabulary) values(w word, program string, inText bool) []command {
	var values []command
	add := func(inText bool, texts ...string) {
		value := command{}
		for _, text := range texts {
			value = append(value, word{text: text, redirect: w.redirect, folded: w.folded, unwritten: !inText})
		}
		values = append(values, value)
	}
	words := slices.DeleteFunc(slices.Clone(v.words), func(text string) bool { return text == program })
	prefix, suffix := w.knownEnds()
	for _, text := range words {
		if w.splits || strings.HasPrefix(text, prefix) && strings.HasSuffix(text, suffix) {
			add(inText, text)
		}
		if w.dynamic && prefix+suffix != "" {
			add(inText, prefix+text+suffix)
		}
	}
	if !w.splits {
		return values
	}
	add(inText, prefix+anyWord, anyWord+suffix)
	if prefix+suffix == "" {
		add(inText)
	}
	if len(words) > 1 {
		add(false, words...)
	}
	for _, tail := range v.tails {
		add(inText, append(slices.Clone(tail), anyWord)...)
		if len(tail) > 1 {
			add(inText, tail...)
		}
	}
	return values
}

// onlyPrints reports whether the word at i is mere text, whatever it holds.
func (c command) onlyPrints(i int, named bool) bool {
	switch c.name() {
	case "echo", "printf":
		return !named
	case "git":
		return isGitMessage(c, i)
	}
	return false
}
