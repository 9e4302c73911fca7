// Package lines talks to the user in whole lines, as a screen reader or a dumb terminal needs.
package lines

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"cinch/ui/internal/plain"
)

// Prompter reads one line at a time, and only when it is asked to.
type Prompter struct {
	in  *bufio.Reader
	out io.Writer
	// pending brings the line that a cancelled Read was waiting for.
	pending chan line
}

type line struct {
	text string
	err  error
}

// New makes a Prompter.
func New(in io.Reader, out io.Writer) *Prompter { return &Prompter{in: bufio.NewReader(in), out: out} }

func (p *Prompter) say(text string) { fmt.Fprintln(p.out, plain.Text(text)) }

// Ring sounds the bell.
func (p *Prompter) Ring() { fmt.Fprint(p.out, "\a") }

// Read returns a line without the space around it. A backslash at its end joins the next.
func (p *Prompter) Read(ctx context.Context, prompt string) (string, error) {
	var text strings.Builder
	for fmt.Fprint(p.out, plain.Text(prompt)); ; {
		if p.pending == nil {
			p.pending = make(chan line, 1)
			go func(into chan<- line) {
				text, err := p.in.ReadString('\n')
				into <- line{text, err}
			}(p.pending)
		}
		select {
		case <-ctx.Done():
			p.say("")
			return "", ctx.Err()
		case got := <-p.pending:
			if p.pending = nil; got.err != nil && got.text == "" {
				p.say("")
				return "", got.err
			}
			part, more := strings.CutSuffix(strings.TrimRight(got.text, "\r\n"), `\`)
			if text.WriteString(part + "\n"); !more {
				return strings.TrimSpace(text.String()), nil
			}
		}
	}
}

// Choose returns the index of an option, given by its number or its text. Nothing is chosen by a bare Enter.
func (p *Prompter) Choose(ctx context.Context, question string, options []string) (int, error) {
	p.list(question, options)
	for {
		typed, err := p.answer(ctx, fmt.Sprintf("Choose 1 to %d: ", len(options)))
		if err != nil {
			return 0, err
		}
		if at := indexOf(typed, options); at >= 0 {
			return at, nil
		}
		p.say("That is no option. Type an option's number, or " + decline + ".")
	}
}

const decline = "/decline"

var errDeclined = errors.New("declined")

// answer is Read for a question, which can be declined, or left with io.EOF.
func (p *Prompter) answer(ctx context.Context, prompt string) (string, error) {
	switch typed, err := p.Read(ctx, prompt); typed {
	case decline:
		return "", errDeclined
	case "/quit", "/exit":
		return "", io.EOF
	default:
		return typed, err
	}
}

func (p *Prompter) list(question string, options []string) {
	if question != "" {
		p.say(question)
	}
	for i, option := range options {
		p.say(fmt.Sprintf("%d. %s", i+1, strings.Join(strings.Fields(option), " ")))
	}
}

// indexOf prefers an option's text, which may itself be a number.
func indexOf(typed string, options []string) int {
	for i, option := range options {
		if strings.EqualFold(option, typed) || (option == "Yes" || option == "No") && strings.EqualFold(option[:1], typed) {
			return i
		}
	}
	if number, err := strconv.Atoi(typed); err == nil && number >= 1 && number <= len(options) {
		return number - 1
	}
	return -1
}
