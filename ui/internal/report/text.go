// Package report writes a session's steps as plain text, Markdown or one HTML page.
// All that a model, file or skill wrote stays text in each, with its control characters spelled out.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"cinch/ui/internal/plain"
	"cinch/ui/internal/replay"
)

const (
	labelWidth = 11
	// longestLine bounds a heading, which a file could make as long as it likes.
	longestLine = 300
	timeLayout  = time.DateTime + " MST"
)

// Text prints steps of a session that has total of them. Requests are summed up in a line, unless whole is set.
func Text(w io.Writer, steps []*replay.Step, total int, whole bool) error {
	out := bufio.NewWriter(w)
	for i, step := range steps {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "Step %d of %d, %s\n", step.Number, total, step.Time.UTC().Format(timeLayout))
		if request := step.Request; request != nil {
			fmt.Fprintln(out, headingLine(request.Summary()))
			if whole {
				printRequest(out, request)
			}
		}
		for _, section := range step.Sections() {
			fmt.Fprintln(out, headingLine(section.Heading))
			for _, part := range section.Parts {
				label := "  "
				if part.Label != "" {
					label = fmt.Sprintf("  %-*s", labelWidth, part.Label)
				}
				printIndented(out, label, strings.Repeat(" ", len(label)), part.Text)
			}
		}
	}
	return out.Flush()
}

func printRequest(out io.Writer, request *replay.Request) {
	for _, section := range request.Sections() {
		fmt.Fprintln(out, "  "+headingLine(section.Heading))
		for _, part := range section.Parts {
			gutter := "  | "
			if part.New {
				gutter = "  + "
			}
			printIndented(out, gutter, gutter, part.Text)
		}
	}
}

// printIndented leaves the first column to headings, so that no text can pass for one.
func printIndented(out io.Writer, first, rest, text string) {
	for line := range strings.SplitSeq(block(text), "\n") {
		if line == "" {
			first = strings.TrimRight(first, " ")
		}
		fmt.Fprintln(out, first+line)
		first = rest
	}
}

func headingLine(h replay.Heading) string {
	text := strings.TrimSpace(h.Mark + " " + h.Title + " " + line(h.Subject))
	if h.Note != "" {
		text += " (" + line(h.Note) + ")"
	}
	return text
}

func line(text string) string { return plain.Line(text, longestLine) }

func block(text string) string { return strings.TrimSuffix(plain.Text(text), "\n") }
