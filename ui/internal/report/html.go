package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"time"

	"cinch/ui/internal/replay"
)

// foldedLines is the length from which a part starts closed.
const foldedLines = 16

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

type page struct {
	Steps []*replay.Step
	Style template.CSS
	// StyleHash lets the content security policy admit this one style sheet, and nothing else.
	StyleHash string
}

// HTML writes a whole session as a page that has no script and loads nothing.
func HTML(w io.Writer, steps []*replay.Step) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"line": line, "text": block, "diffLines": diffLines, "foldedLength": foldedLength,
		"moment": func(t time.Time) string { return t.UTC().Format(timeLayout) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	// A browser hashes the sheet with LF, whatever a checkout did to the file.
	style := strings.ReplaceAll(pageStyle, "\r\n", "\n")
	hash := sha256.Sum256([]byte(style))
	return parsed.Execute(w, page{steps, template.CSS(style), base64.StdEncoding.EncodeToString(hash[:])})
}

// foldedLength counts the lines of a long text, and is 0 for a short one.
func foldedLength(text string) int {
	if lines := strings.Count(block(text), "\n") + 1; lines > foldedLines {
		return lines
	}
	return 0
}

func diffLines(diff string) (lines []replay.Part) {
	tones := map[byte]replay.Tone{'+': replay.Good, '-': replay.Bad, '@': replay.Accent}
	for line := range strings.Lines(block(diff)) {
		lines = append(lines, replay.Part{Text: line, Tone: tones[line[0]]})
	}
	return lines
}
