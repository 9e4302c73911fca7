package trigger

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"

	"cinch/skills"
	"cinch/skills/internal/document"
)

// decoders turn each format into lists and maps, since authors nest their queries in many ways.
// An error starts with a line, or with a space where there is none.
var decoders = map[string]func(text string) (any, error){
	".json": decodeJSON, ".jsonl": decodeJSON, ".yaml": decodeYAML, ".yml": decodeYAML, ".csv": decodeTable, ".tsv": decodeTable,
}

func decoderOf(path string) func(string) (any, error) {
	return decoders[strings.ToLower(filepath.Ext(path))]
}

func decode(path string, content []byte) (any, error) {
	decoder, text := decoderOf(path), document.Decode(content)
	if decoder == nil {
		decoder = decodeJSON
	}
	damaged := strings.IndexRune(text, 0)
	if damaged < 0 && !bytes.Contains(content, []byte(string(utf8.RuneError))) {
		damaged = strings.IndexRune(text, utf8.RuneError)
	}
	if damaged >= 0 {
		return nil, fmt.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", path, lineAt(text, damaged))
	}
	tree, err := decoder(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return tree, nil
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

// decodeJSON takes one value, or one a line.
func decodeJSON(text string) (any, error) {
	var values []any
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value any
		start := int(decoder.InputOffset())
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			// A stream's error does not tell reliably where it is.
			offset := len(text)
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text[start:]), &value)); ok {
				offset = start + max(int(syntax.Offset)-1, 0)
			}
			return nil, fmt.Errorf("%d: this is not valid JSON: %w%s", lineAt(text, offset), err, jsonAdvice(text[:offset], text[offset:]))
		}
		values = append(values, value)
	}
}

// jsonAdvice names the slips of someone who types JSON by hand, for which the parser's words are no help.
func jsonAdvice(before, after string) string {
	switch {
	case strings.HasSuffix(strings.TrimSpace(before), ",") && strings.IndexAny(after, "]}") == 0:
		return "; remove the comma before it"
	case strings.IndexAny(after, "/#") == 0:
		return "; JSON has no comments, but a YAML file may"
	case strings.HasPrefix(after, "```"):
		return "; remove the Markdown fence"
	}
	return ""
}

func decodeYAML(text string) (any, error) {
	if _, err := skills.YAMLText([]byte(text)); err != nil {
		return nil, fmt.Errorf(" it %w", err)
	}
	var values []any
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var value any
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if located, ok := errors.AsType[yaml.Error](err); ok {
			return nil, fmt.Errorf("%d: this is not valid YAML: %s", located.GetToken().Position.Line, located.GetMessage())
		}
		if err != nil {
			return nil, fmt.Errorf(" %w", err)
		}
		values = append(values, value)
	}
}

// tableHeader finds the row that names the label's column, and the separator beside that name.
var tableHeader = regexp.MustCompile(`(?im)^(?:.*([,;\t]))?[ "]*should[ _-]?trigger[ "]*(?:([,;\t]).*)?$`)

func decodeTable(text string) (any, error) {
	at := tableHeader.FindStringSubmatchIndex(text)
	if at == nil || max(at[2], at[4]) < 0 {
		return nil, errors.New("1: no row names the columns query and should_trigger")
	}
	// Blank lines stand in for any title, so that an error's line is the file's.
	reader := csv.NewReader(strings.NewReader(strings.Repeat("\n", lineAt(text, at[0])-1) + text[at[0]:]))
	reader.Comma, reader.FieldsPerRecord = rune(text[max(at[2], at[4])]), -1
	reader.TrimLeadingSpace = reader.Comma != '\t'
	var header []string
	var rows []any
	for {
		cells, err := reader.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%d: %w; put the cell in quotes, and double each quote in it", malformed.StartLine, malformed.Err)
		}
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, fmt.Errorf(" %w", err)
		case header == nil:
			header = cells
		case len(cells) > len(header) && strings.TrimSpace(strings.Join(cells[len(header):], "")) != "":
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("%d: the row has more cells than the header; put a query with %q in it in quotes", line, reader.Comma)
		case strings.TrimSpace(strings.Join(cells, "")) != "":
			row := map[string]any{}
			for i, cell := range cells[:min(len(cells), len(header))] {
				row[header[i]] = cell
			}
			rows = append(rows, row)
		}
	}
}
