package workspace

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"go/parser"
	"go/token"
	"io"
	"path"
	"strings"

	yaml "github.com/goccy/go-yaml/parser"
	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/syntax"
)

// Parser fails for a text that is not of its language.
type Parser func(text string) error

// Broken is the fault of a file that parsed before the change, or is new, and does not parse now.
// Python has no parser in the binary, so the caller brings one.
func (c Change) Broken(python Parser) error {
	var parse Parser
	switch strings.ToLower(path.Ext(c.Path)) {
	case ".py":
		parse = python
	case ".go":
		parse = parseGo
	case ".sh", ".bash":
		parse = ParseShell
	case ".json":
		parse = func(text string) error { return json.Unmarshal([]byte(text), new(any)) }
	case ".toml":
		parse = func(text string) error { return toml.Unmarshal([]byte(text), new(any)) }
	case ".yaml", ".yml":
		parse = parseYAML
	case ".xml", ".svg":
		parse = parseXML
	}
	if parse == nil || !c.HasText || c.New == "" || c.New == c.Old {
		return nil
	}
	const bom = "\uFEFF"
	// A file that did not parse before may be of a dialect that the parser does not know.
	if err := parse(strings.TrimPrefix(c.New, bom)); err != nil && (c.Old == "" || parse(strings.TrimPrefix(c.Old, bom)) == nil) {
		return err
	}
	return nil
}

// ParseShell reads a script as bash would.
func ParseShell(text string) error {
	_, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	return err
}

func parseGo(text string) error {
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	return err
}

func parseYAML(text string) error {
	_, err := yaml.ParseBytes([]byte(text), 0)
	return err
}

func parseXML(text string) error {
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
