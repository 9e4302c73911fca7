package rescue

import (
	"regexp"
	"strings"

	"cinch/engine/model"
)

// These take Qwen's spelling, MiniCPM's, and MiniCPM's with its special tokens stripped.
var (
	functionHead  = regexp.MustCompile(`^(?:<function=([\w-]+)|(?:<function )?name="([\w-]+)")>`)
	parameterHead = regexp.MustCompile(`^\s*(?:<parameter=([\w-]+)|(?:<param )?name="([\w-]+)")>`)
	parameterEnd  = regexp.MustCompile(`</param(?:eter)?>`)
	nextTag       = regexp.MustCompile(`<parameter=|<param name="| name="[\w-]+">|</function>|</?tool_call>|<function[= ]`)
	functionEnd   = regexp.MustCompile(`^\s*</function>`)
)

// xmlCall reads a call whose values are untyped text. The gate gives them their types.
func xmlCall(text string) decoded {
	head := functionHead.FindStringSubmatch(text)
	if head == nil {
		return decoded{}
	}
	var members []string
	rest := text[len(head[0]):]
	for parameter := parameterHead.FindStringSubmatch(rest); parameter != nil; parameter = parameterHead.FindStringSubmatch(rest) {
		var value string
		value, rest = xmlValue(rest[len(parameter[0]):])
		members = append(members, quote(parameter[1]+parameter[2])+":"+quote(value))
	}
	end := functionEnd.FindString(rest)
	if end == "" && len(members) == 0 {
		return decoded{}
	}
	call := model.Call{Tool: head[1] + head[2], Args: []byte("{" + strings.Join(members, ",") + "}")}
	return decoded{[]model.Call{call}, len(text) - len(rest) + len(end), end == "" && strings.TrimSpace(rest) == ""}
}

func xmlValue(text string) (value, rest string) {
	if data, ok := strings.CutPrefix(text, "<![CDATA["); ok {
		value, rest, _ = strings.Cut(data, "]]>")
		return value, strings.TrimPrefix(rest, "</param>")
	}
	value = text
	end := parameterEnd.FindStringIndex(text)
	if next := nextTag.FindStringIndex(text); next != nil && (end == nil || strings.Contains(text[:end[0]], "<param")) {
		end = []int{next[0], next[0]}
	}
	if end != nil {
		value, rest = text[:end[0]], text[end[1]:]
	}
	// One line end on each side belongs to the tags.
	return strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n"), rest
}
