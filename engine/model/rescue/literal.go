package rescue

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"cinch/engine/model"
)

const maxNesting = 16

var (
	identifier = regexp.MustCompile(`^[\w-]+`)
	bareValue  = regexp.MustCompile(`^[^,\])}]+`)
	// bareText is a member's value whose quotes were special tokens, and have been stripped.
	bareText = regexp.MustCompile(`(?s)^(.+?)(?:,\s*\w+:|\}\s*(?:$|<|call:)|\}\n)`)
)

// pythonCalls reads [f(k="v"), g()], as Llama 3.2 and LFM write it.
func pythonCalls(text string) decoded {
	s := scanner{rest: text}
	var calls []model.Call
	s.expect("[")
	s.sequence("]", func() string {
		name := s.match(identifier)
		s.expect("(")
		calls = append(calls, model.Call{Tool: name, Args: []byte(s.members("=", ")"))})
		return ""
	})
	return s.decoded(text, calls)
}

// pythonDict reads a JSON call that is written with Python's quotes.
func pythonDict(text string) decoded {
	if !strings.HasPrefix(text, "{'") {
		return decoded{}
	}
	s := scanner{rest: text}
	calls := jsonCalls(s.value()).calls
	return s.decoded(text, calls)
}

// Literal turns a text that is one Python literal into JSON.
func Literal(text string) (asJSON string, ok bool) {
	s := scanner{rest: text}
	asJSON = s.value()
	return asJSON, !s.failed && strings.TrimSpace(s.rest) == ""
}

// gemmaCall reads call:f{k:v}.
func gemmaCall(text string) decoded {
	s := scanner{rest: text, stripped: true}
	s.expect("call:")
	name := s.match(identifier)
	s.expect("{")
	return s.decoded(text, []model.Call{{Tool: name, Args: []byte(s.members(":", "}"))}})
}

// scanner turns literals into JSON. After its first fault it reads nothing.
type scanner struct {
	rest   string
	failed bool
	depth  int
	// stripped allows text without quotes.
	stripped bool
}

func (s *scanner) decoded(text string, calls []model.Call) decoded {
	if s.failed {
		return decoded{}
	}
	return decoded{calls: calls, length: len(text) - len(s.rest)}
}

func (s *scanner) fail() { s.failed, s.rest = true, "" }

func (s *scanner) take(token string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimLeft(s.rest, " \t\r\n"), token)
	return found
}

func (s *scanner) expect(token string) {
	if !s.take(token) {
		s.fail()
	}
}

func (s *scanner) match(pattern *regexp.Regexp) string {
	s.take("")
	found := pattern.FindString(s.rest)
	if s.rest = s.rest[len(found):]; found == "" {
		s.fail()
	}
	return found
}

func (s *scanner) sequence(end string, element func() string) string {
	if s.depth++; s.depth > maxNesting {
		s.fail()
	}
	defer func() { s.depth-- }()
	var elements []string
	for !s.failed && !s.take(end) {
		if elements = append(elements, element()); !s.take(",") {
			s.expect(end)
			break
		}
	}
	return strings.Join(elements, ",")
}

func (s *scanner) members(separator, end string) string {
	return "{" + s.sequence(end, func() string {
		key, isText := s.text()
		if !isText {
			key = s.match(identifier)
		}
		s.expect(separator)
		return quote(key) + ":" + s.value()
	}) + "}"
}

func (s *scanner) value() string {
	if text, ok := s.text(); ok {
		return quote(text)
	}
	switch {
	case s.take("["):
		return "[" + s.sequence("]", s.value) + "]"
	case s.take("{"):
		return s.members(":", "}")
	}
	var word string
	if long := bareText.FindStringSubmatch(s.rest); s.stripped && s.depth == 1 && long != nil {
		word, s.rest = long[1], s.rest[len(long[1]):]
	} else {
		word = s.match(bareValue)
	}
	word = strings.TrimSpace(word)
	if constant, ok := map[string]string{"True": "true", "False": "false", "None": "null"}[word]; ok {
		return constant
	}
	if json.Valid([]byte(word)) {
		return word
	}
	if !s.stripped {
		s.fail()
	}
	return quote(word)
}

func (s *scanner) text() (text string, found bool) {
	for _, mark := range []string{`<|"|>`, "<escape>"} {
		if s.take(mark) {
			if text, s.rest, found = strings.Cut(s.rest, mark); !found {
				s.fail()
			}
			return text, true
		}
	}
	for _, mark := range []string{`"""`, `'''`, `"`, `'`} {
		if s.take(mark) {
			return s.escaped(mark), true
		}
	}
	return "", false
}

func (s *scanner) escaped(mark string) string {
	var text strings.Builder
	for !strings.HasPrefix(s.rest, mark) {
		char, _, tail, err := strconv.UnquoteChar(s.rest, mark[0])
		switch {
		case s.rest == "":
			s.fail()
			return ""
		case strings.HasPrefix(s.rest, `\"`), strings.HasPrefix(s.rest, `\'`):
			char, tail = rune(s.rest[1]), s.rest[2:]
		case err != nil:
			// Python keeps a backslash that escapes nothing, as in a regular expression.
			char, tail = rune(s.rest[0]), s.rest[1:]
		}
		text.WriteRune(char)
		s.rest = tail
	}
	s.rest = s.rest[len(mark):]
	return text.String()
}
