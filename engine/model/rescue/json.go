package rescue

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"cinch/engine/model"
)

type jsonCall struct {
	Name                        string
	Arguments, Parameters, Args json.RawMessage
	// Description gives away a tool's definition, which has parameters too.
	Description *string
	Function    *jsonCall
}

// jsonCalls reads {"name": …, "arguments": …} in its several spellings, or a list of them.
func jsonCalls(text string) decoded {
	value, length := firstValue(text)
	var objects []jsonCall
	if !bytes.HasPrefix(value, []byte("[")) {
		value = bytes.Join([][]byte{{'['}, value, {']'}}, nil)
	}
	if json.Unmarshal(value, &objects) != nil {
		return decoded{}
	}
	// A small model often closes one brace too many.
	found := decoded{length: len(text) - len(strings.TrimLeft(text[length:], "}"))}
	for _, object := range objects {
		if object.Function != nil {
			object = *object.Function
		}
		args := argumentsOf(bytes.Join([][]byte{object.Arguments, object.Parameters, object.Args}, nil))
		if args == nil || object.Description != nil {
			return decoded{}
		}
		found.calls = append(found.calls, model.Call{Tool: object.Name, Args: args})
	}
	return found
}

var (
	mistralHead = regexp.MustCompile(`^([\w-]+)(?:\[ARGS\]| )?`)
	harmonyHead = regexp.MustCompile(`^(?:<\|start\|>)?(?:assistant)?(?:<\|channel\|>)?(?:commentary|analysis)? ?to=functions\.([\w-]+)` +
		`(?: ?<\|channel\|>\w+)? ?(?:<\|constrain\|>)?(?:json)? ?(?:<\|message\|>)?`)
)

// namedJSON reads a tool's name followed by its arguments, as Mistral and gpt-oss write it.
func namedJSON(text string) decoded {
	for _, head := range []*regexp.Regexp{harmonyHead, mistralHead} {
		match := head.FindStringSubmatch(text)
		if match == nil || !strings.HasPrefix(text[len(match[0]):], "{") {
			continue
		}
		value, length := firstValue(text[len(match[0]):])
		if args := argumentsOf(value); args != nil {
			return decoded{calls: []model.Call{{Tool: match[1], Args: args}}, length: len(match[0]) + length}
		}
	}
	return decoded{}
}

// firstValue is nil unless text starts with a whole JSON value.
func firstValue(text string) (value json.RawMessage, length int) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&value) != nil {
		return nil, 0
	}
	return value, int(decoder.InputOffset())
}

// argumentsOf is nil unless value is an object, or a string that holds one.
func argumentsOf(value json.RawMessage) json.RawMessage {
	var encoded string
	if json.Unmarshal(value, &encoded) == nil {
		value = []byte(encoded)
	}
	var args bytes.Buffer
	if json.Compact(&args, value) != nil || !bytes.HasPrefix(args.Bytes(), []byte("{")) {
		return nil
	}
	return args.Bytes()
}

// quote leaves <, > and & as the model wrote them, since it reads its calls again.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(quoted.String(), "\n")
}
