package eval

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"

	"cinch/engine/event"
	"cinch/engine/form"
	"cinch/engine/model"
	"cinch/engine/tool/builtin"
)

// MaxCapturedFile is the largest file that Capture writes into a case.
const MaxCapturedFile = 32 << 10

// Capture writes a session as a case that expects the same again. original returns a workspace
// file's content at a hash, if that can still be had. The remarks say what the author must add.
func Capture(events []event.Event, original func(path, hash string) ([]byte, bool)) (file []byte, remarks []string, err error) {
	t := traceOf(events)
	if len(t.requests) == 0 {
		return nil, nil, errors.New("the session has no request")
	}
	c := &Case{ID: label(events[0].Session), Files: files{}, ExpectedConstraints: map[string]any{}, Script: t.script()}
	for _, request := range t.requests {
		c.Followups = append(c.Followups, strings.TrimSpace(request.Text+"\n\n"+request.Attachment))
	}
	c.Request, c.Followups, c.Answers.given = c.Followups[0], c.Followups[1:], t.givenAnswers()
	if t.end.Reason == event.Handoff || t.end.Reason == event.StepLimit {
		c.ExpectedEnd = t.end.Reason
	} else if t.end.Reason != event.Done {
		remarks = append(remarks, "The session did not finish, and the case expects it to.")
	}
	checks := c.captureCalls(t)
	more, missing := c.captureFiles(events, original)
	if len(missing) > 0 {
		remarks = append(remarks, "Add these to files by hand, since they are large, binary or no longer as they were: "+strings.Join(missing, ", "))
	}
	if slices.ContainsFunc(c.ExpectedTools, func(name string) bool { return name == "shell" || !slices.Contains(builtin.Names(), name) }) {
		remarks = append(remarks, "Files that only a command used are not in the journal; add those that the case needs.")
	}
	for _, source := range append(checks, more...) {
		c.Checks = append(c.Checks, check{CEL: &condition{source: source}})
	}
	var ordered any
	if err := yaml.UnmarshalWithOptions([]byte(jsonText([]*Case{c})), &ordered, yaml.UseOrderedMap()); err != nil {
		return nil, nil, err
	}
	file, err = yaml.MarshalWithOptions(ordered, yaml.UseLiteralStyleIfMultiline(true))
	if again, _ := documentsOf("", file); len(again) != 1 || !same(decode(again[0]), decode([]byte(jsonText([]*Case{c})))) {
		// Block style cannot hold all text, and JSON is YAML too.
		file = []byte(jsonText([]*Case{c}) + "\n")
	}
	return file, remarks, err
}

// captureCalls expects the model's calls that worked, with the arguments of its writes, and returns a check for each skill.
func (c *Case) captureCalls(t *trace) (checks []string) {
	for _, skill := range t.skills {
		if check := strconv.Quote(skill.Name) + " in skills"; !slices.Contains(checks, check) {
			checks = append(checks, check)
		}
	}
	for _, call := range t.calls {
		if !call.result.Success || call.Origin != event.ByModel {
			continue
		}
		c.ExpectedTools = append(c.ExpectedTools, call.Tool)
		args, _ := decode(call.Args).(map[string]any)
		for name, value := range args {
			if !slices.Contains(builtin.Names(), call.Tool) || name == "path" && strings.HasSuffix(call.Tool, "_file") && call.Tool != "read_file" {
				c.ExpectedConstraints[call.Tool+"."+name] = value
			}
		}
	}
	return checks
}

// captureFiles takes each file as the session first met it, and returns a check for each that it changed.
func (c *Case) captureFiles(events []event.Event, original func(path, hash string) ([]byte, bool)) (checks, missing []string) {
	met := map[string]bool{}
	meet := func(path, hash string) {
		if met[path] || !filepath.IsLocal(path) {
			return
		}
		if met[path] = true; hash == "" {
			return
		}
		if content, ok := original(path, hash); ok && len(content) <= MaxCapturedFile && utf8.Valid(content) {
			c.Files[path] = file{content: string(content)}
		} else {
			missing = append(missing, path)
		}
	}
	for _, e := range events {
		if result, ok := e.Body.(event.Result); ok && result.Seen != nil {
			meet(result.Seen.Path, result.Seen.Hash)
		}
		if start, ok := e.Body.(event.Start); ok && start.Change != nil {
			meet(start.Change.Path, start.Change.Before)
			check := fmt.Sprintf("%q in files", start.Change.Path)
			if before, given := c.Files[start.Change.Path]; given {
				check = fmt.Sprintf("files[%q] != %q", start.Change.Path, before.content)
			}
			if !slices.Contains(checks, check) {
				checks = append(checks, check)
			}
		}
	}
	return checks, missing
}

// script is the model's side of a trace, without the replies that were corrected.
func (t *trace) script() (lines []scriptLine) {
	for _, e := range t.events {
		switch body := e.Body.(type) {
		case event.Choice:
			if body.How == event.Picked && body.Skill != "" {
				lines = append(lines, scriptLine{pick: body.Skill})
			}
		case event.Reply:
			if !body.Partial && !body.Botched && !body.Cut {
				lines = append(lines, scriptLine{Reply: model.Reply{Text: body.Text}})
			}
		case event.Call:
			if body.Origin == event.ByModel && len(lines) > 0 {
				last := &lines[len(lines)-1]
				last.Calls = append(last.Calls, model.Call{Tool: body.Tool, Args: body.Args})
			}
		}
	}
	return lines
}

// givenAnswers leaves out the approvals that a respondent gives anyway, unless a refusal needs them to keep its place.
func (t *trace) givenAnswers() (given []answer) {
	var routine []int
	var ask event.Ask
	for _, e := range t.events {
		switch body := e.Body.(type) {
		case event.Ask:
			ask = body
		case event.Handover:
			ask = event.Ask{Form: body.Form}
		case event.Answer:
			one := answer(body.Values)
			switch {
			case ask.Form.Kind == form.Approval && t.call(ask.Call).Tool == "skill_search":
				continue
			case ask.Form.Kind == form.Approval && !ask.Personal && body.Yes(form.ApproveField):
				one, routine = answer{form.ApproveField: true}, append(routine, len(given))
			case ask.Form.Kind == form.Approval:
				if routine = nil; body.Declined {
					one = answer{form.ApproveField: false}
				}
			case ask.Form.Kind == form.Handover && body.Declined:
				one = answer{form.ActionField: form.Stop}
			case body.Declined:
				one = answer{decline: true}
			}
			given = append(given, one)
		}
	}
	for _, place := range slices.Backward(routine) {
		given = slices.Delete(given, place, place+1)
	}
	return slices.Clip(given)
}
