package rule

import (
	"fmt"
	"slices"
	"strings"
)

// optionSyntax says which of a program's options take a value, so that a value is not mistaken for a command.
type optionSyntax struct {
	// valued holds the letters that need a value, and attached those that may have one in the same word.
	valued, attached string
	// long lists the long options that need a value.
	long string
	// A shell also takes +x, and a letter's value is always the next word.
	shell bool
}

// options maps the name of each option that was given, without dashes, to its value.
type options map[string]string

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, given := o[name]; return given })
}

// split reads options up to the first word that is not one.
func (s optionSyntax) split(args command) (options, command, error) {
	found := options{}
	for len(args) > 0 && (strings.HasPrefix(args[0].text, "-") || s.shell && strings.HasPrefix(args[0].text, "+")) {
		if args[0].text == "--" {
			return found, args[1:], nil
		}
		wanting := s.read(args[0].text, found)
		taken := min(1+len(wanting), len(args))
		for i, w := range args[:taken] {
			if err := single(w); err != nil {
				return nil, nil, err
			}
			if i > 0 {
				found[wanting[i-1]] = w.text
			}
		}
		args = args[taken:]
	}
	return found, args, nil
}

// read adds the options in one word, and returns those whose values are the next words.
func (s optionSyntax) read(text string, found options) (wanting []string) {
	if long, ok := strings.CutPrefix(text, "--"); ok {
		name, value, hasValue := strings.Cut(long, "=")
		// A long option may be cut short.
		for full := range strings.FieldsSeq(s.long) {
			if strings.HasPrefix(full, name) && name != "" && wanting == nil {
				name, wanting = full, []string{full}
			}
		}
		if found[name] = value; hasValue {
			return nil
		}
		return wanting
	}
	for i := 1; i < len(text); i++ {
		letter, rest := text[i:i+1], text[i+1:]
		found[letter] = ""
		switch valued := strings.Contains(s.valued, letter); {
		case valued && (rest == "" || s.shell):
			wanting = append(wanting, letter)
		case valued || strings.Contains(s.attached, letter):
			found[letter] = rest
			return nil
		}
	}
	return wanting
}

// single refuses a word that could carry a command along with it.
func single(w word) error {
	switch {
	case w.fed:
		return fmt.Errorf("the words %s could be a command", w.text)
	case w.splits:
		return fmt.Errorf("%s could become several words unless it is in double quotes", w.text)
	}
	return nil
}
