package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"cinch/ui/internal/replay"
)

// longestSpan is the length from which a line gets a block of its own.
const longestSpan = 200

// Markdown writes a whole session. Recorded text appears only in code spans and fences, where no markup applies.
func Markdown(w io.Writer, steps []*replay.Step) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "# Session %s\n\nRecorded by cinch, from %s. Steps: %d.\n", span(line(steps[0].Session)), steps[0].Time.UTC().Format(timeLayout), len(steps))
	for _, step := range steps {
		headline := step.Headline()
		fmt.Fprintf(out, "\n%s\n", strings.TrimSpace(fmt.Sprintf("## %d. %s %s", step.Number, headline.Title, span(headline.Subject))))
		if request := step.Request; request != nil {
			writeSection(out, "###", replay.Section{Heading: request.Summary()})
			for _, section := range request.News() {
				section.Mark = "New in"
				writeSection(out, "####", joined(section))
			}
		}
		for _, section := range step.Sections() {
			writeSection(out, "###", section)
		}
	}
	return out.Flush()
}

// joined makes one block of a section's parts.
func joined(section replay.Section) replay.Section {
	var texts []string
	for _, part := range section.Parts {
		texts = append(texts, strings.TrimSuffix(part.Text, "\n"))
	}
	section.Parts = []replay.Part{{Text: strings.Join(texts, "\n"), Syntax: replay.Code}}
	return section
}

func writeSection(out io.Writer, level string, section replay.Section) {
	fmt.Fprintf(out, "\n%s\n", strings.TrimSpace(strings.Join([]string{level, section.Mark, section.Title, span(line(section.Subject))}, " ")))
	if section.Note != "" {
		fmt.Fprintf(out, "\n%s\n", span(line(section.Note)))
	}
	for _, part := range section.Parts {
		text := block(part.Text)
		if part.Label != "" && len(text) < longestSpan && !strings.Contains(text, "\n") {
			fmt.Fprintf(out, "\n**%s** %s\n", part.Label, span(text))
			continue
		}
		if part.Label != "" {
			fmt.Fprintf(out, "\n**%s**\n", part.Label)
		}
		language := "text"
		if part.Syntax == replay.Diff {
			language = "diff"
		}
		fmt.Fprintf(out, "\n%s%s\n%s\n%[1]s\n", ticks(text, 3), language, text)
	}
}

// span takes one line.
func span(text string) string {
	if text == "" {
		return ""
	}
	delimiter := ticks(text, 1)
	if len(delimiter) > 1 {
		text = " " + text + " "
	}
	return delimiter + text + delimiter
}

// ticks is a run of backticks longer than any in text, which therefore cannot close it.
func ticks(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}
