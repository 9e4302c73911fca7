package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cinch/engine"
	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/ui/tui"
)

const maxPiped = 1 << 20

var errBadTimeout = usagef("--timeout must be a time such as 90s or 10m")

type runOptions struct {
	sessionChoice
	answer, form string
	decline      bool
	timeout      time.Duration
}

func (a *app) runCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run [PROMPT]",
		Short: "Do one task without the terminal interface",
		Long: `Do one task. The answer goes to standard output and progress to standard error. Piped input is added to the prompt.

Exit codes: 0 done, 1 error, 2 usage, 3 waiting for an answer, 4 stopped by the harness, 130 interrupted.`,
		Example: `  cinch run "check orders.csv for anomalies"
  git diff | cinch run "summarise this change"
  cinch run --resume ID --answer '{"approve": true}'`,
		RunE: func(command *cobra.Command, args []string) error {
			if options.timeout < 0 {
				return errBadTimeout
			}
			input, err := a.readInput(command.Context(), options, command.Flags().Changed("answer"), strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.run(command.Context(), options, input)
		},
	}
	options.bind(command)
	command.Flags().StringVar(&options.answer, "answer", "", "fill in the waiting form with this `JSON` object")
	command.Flags().BoolVar(&options.decline, "decline", false, "decline the waiting form")
	command.Flags().StringVar(&options.form, "form", "", "refuse the answer unless the waiting form has this `ID`")
	command.Flags().DurationVar(&options.timeout, "timeout", 0, "stop a task that has worked for this `time`")
	command.MarkFlagsMutuallyExclusive("answer", "decline")
	return command
}

func (a *app) readInput(ctx context.Context, options runOptions, hasAnswer bool, prompt string) (engine.Input, error) {
	input := engine.Input{Text: strings.TrimSpace(prompt)}
	switch answers := hasAnswer || options.decline; {
	case answers && !options.resumes():
		return input, usagef("--answer and --decline need --resume ID or --continue")
	case !answers && options.form != "":
		return input, usagef("--form needs --answer or --decline")
	case answers:
		input.Answer = &form.Answer{Form: options.form, Declined: options.decline}
		if hasAnswer && json.Unmarshal([]byte(options.answer), &input.Answer.Values) != nil {
			return input, usagef(`--answer takes a JSON object of field names and values, such as '{"answer": "yes"}', and got: %s`, options.answer)
		}
		return input, nil
	}
	piped, err := a.readPiped(ctx)
	if input.Attachment = piped; input.Text == "" {
		input.Text, input.Attachment = piped, ""
	}
	if err == nil && input.Text == "" && !options.resumes() {
		err = usagef("give a prompt, as an argument or on standard input")
	}
	return input, err
}

// readPiped can be interrupted, since a pipe may never close.
func (a *app) readPiped(ctx context.Context) (string, error) {
	if isTerminal(a.In) {
		return "", nil
	}
	var piped []byte
	done := make(chan error, 1)
	go func() {
		var err error
		piped, err = io.ReadAll(io.LimitReader(transform.NewReader(a.In, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxPiped+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("read standard input: %w", err)
		}
	}
	if len(piped) > maxPiped {
		return "", fmt.Errorf("standard input is over the limit of %d MiB; save it as a file in the workspace, and name that in the prompt", maxPiped>>20)
	}
	return strings.TrimSpace(strings.ReplaceAll(string(piped), "\r\n", "\n")), nil
}

func (a *app) run(ctx context.Context, options runOptions, input engine.Input) error {
	s, err := a.openSession(ctx, options.sessionChoice)
	if err != nil {
		return err
	}
	narrator := &narrator{Streams: a.Streams, json: a.settings.JSON, spoken: a.settings.Plain}
	defer narrator.pulse.stop()
	for _, e := range s.history {
		narrator.describe(e.Body) // A call that waited is named when its result comes.
	}
	for {
		// A waiting form is in the journal, so showing it again needs no server.
		if s.model == nil && s.NeedsModel(input) {
			if err := a.connect(ctx, s); err != nil {
				return err
			}
		}
		// Set-up and the time that a form waits do not count.
		limited, cancel := engine.WithTimeout(ctx, options.timeout)
		end, err := s.Run(limited, input, narrator)
		cancel()
		if errors.Is(err, engine.ErrJournal) {
			return fmt.Errorf("%s: %w\nAll that was shown is stored. Mend that, and go on with: cinch run --resume %s", a.places.database(), err, s.id)
		}
		if err != nil {
			return err
		}
		if end.Form == nil || a.settings.JSON || !a.canAsk() {
			return a.conclude(s.id, end)
		}
		answer, err := a.ask(ctx, *end.Form)
		if err != nil {
			a.tell("The form still waits. To go on: cinch run --resume %s", s.id)
			return err
		}
		input = engine.Input{Answer: &answer}
	}
}

func (a *app) ask(ctx context.Context, f form.Form) (form.Answer, error) {
	if a.plain() {
		return a.lines().Ask(ctx, f)
	}
	return tui.Ask(ctx, f, a.In, a.Err)
}

// conclude prints how a run ended, and maps that to the exit code.
func (a *app) conclude(session string, end event.End) error {
	code := map[event.Reason]exitCode{
		event.Waiting: exitWaiting, event.Handoff: exitStopped, event.StepLimit: exitStopped, event.Interrupted: exitInterrupted, event.Failed: exitFailed,
	}[end.Reason]
	switch {
	case a.settings.JSON && end.Reason != event.Failed:
	case end.Reason == event.Done:
		a.say("%s", end.Text)
	case end.Reason == event.Waiting:
		a.say("%s\n\nTo answer: cinch run --resume %s --form %s --answer %s\nTo decline: cinch run --resume %[2]s --decline",
			describeForm(*end.Form), session, end.Form.ID, exampleAnswer(*end.Form))
	case end.Form != nil:
		a.tell("cinch: the task keeps failing, so it is handed over.\n%s\n\nTo retry: cinch run --resume %s\nTo guide it: cinch run --resume %[2]s \"what to do\"", end.Text, session)
	default:
		a.tell("cinch: %s\nTo go on: cinch run --resume %s", end.Text, session)
	}
	a.tellFacts(end)
	if code == exitDone {
		return nil
	}
	return code
}
