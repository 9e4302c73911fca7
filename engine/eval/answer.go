package eval

import (
	"cmp"
	"slices"

	"cinch/engine/event"
	"cinch/engine/form"
)

const decline = "decline"

// answers are what the user says to forms. Each of a list is used once; one that is written alone is used for every form that it fits.
type answers struct {
	given    list[answer]
	reusable bool
}

func (a *answers) UnmarshalJSON(data []byte) error {
	a.reusable = !isList(data)
	return a.given.UnmarshalJSON(data)
}

func (a answers) MarshalJSON() ([]byte, error) {
	if a.reusable && len(a.given) == 1 {
		return []byte(jsonText(a.given[0])), nil
	}
	return []byte(jsonText(a.given)), nil
}

// answer maps fields to values. A value that is written alone answers any question, whatever the model named its field.
type answer form.Values

func (a *answer) UnmarshalJSON(data []byte) error {
	if isMapping(data) {
		return decodeStrictly(data, (*form.Values)(a))
	}
	if *a = (answer{form.QuickField: decode(data)}); (*a)[form.QuickField] == decline {
		*a = answer{decline: true}
	}
	return nil
}

func (a answer) refuses() bool { return a[decline] == true || a[form.ApproveField] == false }

// fill reports whether the answer is meant for such a form.
func (a answer) fill(waiting form.Form) (form.Answer, bool) {
	values := form.Values{}
	for _, field := range waiting.Fields {
		value, named := a[field.Name]
		if !named && waiting.Kind == form.Question {
			value, named = a[form.QuickField]
		}
		if named {
			values[field.Name] = value
		}
	}
	if a[decline] == true {
		return form.Answer{Declined: true}, waiting.Kind == form.Question
	}
	_, err := waiting.Check(values)
	return form.Answer{Values: values}, len(values) > 0 && err == nil
}

// respondent stands in for the user of one run.
type respondent struct {
	answers
	// installs lets skills download their packages.
	installs bool
	// trusting says yes to a rule that asks, where the call will only be served from a recording.
	trusting bool
	// unanswered holds the questions that were declined for want of an answer.
	unanswered []string
}

// respond returns nil to leave a hand-over as the end. With no scripted answer, it approves what --yes would, and declines the rest.
func (r *respondent) respond(t *trace) *form.Answer {
	waiting := *t.end.Form
	for i, scripted := range r.given {
		// One that is used again must not retry a hand-over for ever.
		if filled, fits := scripted.fill(waiting); fits && (!r.reusable || waiting.Kind != form.Handover) {
			if !r.reusable {
				r.given = slices.Delete(slices.Clone(r.given), i, i+1)
			}
			return &filled
		}
	}
	if waiting.Kind == form.Handover {
		return nil
	}
	ask := t.lastAsk()
	if waiting.Kind == form.Approval && (r.trusting || !ask.Personal) && (r.installs || t.call(ask.Call).Tool != "skill_search") {
		return &form.Answer{Values: form.Values{form.ApproveField: true}}
	}
	r.unanswered = append(r.unanswered, cmp.Or(waiting.Title, waiting.Fields[0].Label))
	return &form.Answer{Declined: true}
}

func (t *trace) lastAsk() event.Ask {
	for _, e := range slices.Backward(t.events) {
		if ask, ok := e.Body.(event.Ask); ok {
			return ask
		}
	}
	return event.Ask{}
}
